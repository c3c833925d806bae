//! One style of some of a frame's particles.

use super::{
    Context, Figure, Fixed,
    bonds::{self, Bonds, Rule},
    copies::Copies,
    cut::{self, CutForm},
    error::AtKey,
    model::{Kept, Model, Piece},
    overrides::Overrides,
    paint::Paint,
    palette,
    scheme::Scheme,
    sizes::Sizes,
    styles::{self, Look, Told},
};
use crate::{
    Notice, Result,
    formats::particles::Frame,
    scene::{Cut, KeyError, MaterialRef, Representation},
    stage::{Material, Materials, Stage},
};

/// Past this many particles a highlight is smaller than a pixel, and not worth its time.
const MOST_GLOSSY: usize = 200_000;

/// What all layers of a figure share.
pub(super) struct Drawing<'a> {
    pub copies: &'a Copies,
    pub resolve: &'a mut dyn FnMut(&MaterialRef) -> Result<Material>,
    pub figure: &'a mut Figure,
    /// The guesses, which a movie tells once.
    pub notes: &'a mut Vec<Notice>,
    pub uses_file_colors: bool,
    pub stage: &'a mut Stage,
}

/// A layer of spheres and sticks that lacks only the frame's spheres, so that the last one can take them.
pub(super) struct Balls {
    kept: Kept,
    sizes: Sizes,
    materials: Materials,
    colors: Vec<[u8; 3]>,
    bonds: Vec<Bonds>,
}

impl Drawing<'_> {
    /// Draws the `kept` particles, or prepares them if they are spheres and sticks.
    pub fn add(
        &mut self,
        context: &Context,
        kept: Kept,
        material: Option<Material>,
    ) -> Result<Option<Balls>, KeyError> {
        let Context { frame, style, .. } = *context;
        let figure = &mut *self.figure;
        let overrides = Overrides::new(context, &mut figure.notices)?;
        let mut sizes = Sizes::new(context, &overrides);
        let scheme = Scheme::new(context, &kept, material.is_some(), &mut figure.fixed)?;
        let glossy = *figure.fixed.glossy.get_or_insert(frame.spheres.len() * self.copies.count() <= MOST_GLOSSY);
        let finish = material.unwrap_or_else(|| palette::finish(glossy));
        let paint = Paint::new(frame, &scheme, finish, &overrides, self.resolve)?;
        self.uses_file_colors |= scheme.uses_file_colors();
        figure.notices.extend(scheme.note.clone());
        figure.scale_notices.extend(scheme.note.clone());

        let look = Look { context, scheme: &scheme, paint: &paint, sizes: &sizes };
        figure.annotations.add_layer(&look, &kept);
        let body = styles::body(context);
        for (draw, key) in [(body, "style"), (styles::glyphs(context), "arrows")] {
            let Some(draw) = draw else { continue };
            let mut told = Told { fixed: &mut figure.fixed, notes: self.notes };
            for (members, copies) in self.copies.groups(&kept, frame.spheres.len()) {
                let first = self.stage.parts.len();
                draw(&look, &members, &mut told, self.stage).at(&[key])?;
                super::copies::multiply(&mut self.stage.parts[first..], &copies);
            }
        }
        if body.is_some() {
            return Ok(None);
        }
        let materials = paint.materials(2.0 * sizes.typical(frame), self.stage);
        let bonds = match style.style.unwrap_or_default() {
            Representation::Spheres => Vec::new(),
            _ => {
                let is_trace = figure.fixed.is_trace == Some(true);
                let rule = Rule::choose(frame, style.bond_cutoff, context.spacing(), is_trace);
                self.notes.extend(rule.note());
                let key = style.bond_cutoff.map_or("style", |_| "bond_cutoff");
                bonds::find(context, &kept, &rule, self.copies.joined()).at(&[key])?
            }
        };
        self.notes.extend(sizes.note.take());
        Ok(Some(Balls { kept, sizes, materials, colors: paint.file_colors(), bonds }))
    }
}

impl Balls {
    /// Gives it the `spheres` of `frame`.
    pub fn pieces(self, frame: &Frame, mut spheres: Vec<[f32; 4]>, copies: &Copies) -> (Vec<Piece>, f32) {
        self.sizes.apply(frame, &mut spheres);
        let model =
            Model { spheres, materials: self.materials, colors: self.colors, bonds: Vec::new(), shows_spheres: true };
        (copies.place(model, &self.kept, self.bonds), self.sizes.stick)
    }
}

pub(super) fn finish(
    (pieces, stick): (Vec<Piece>, f32),
    origin: glam::DVec3,
    cuts: &[Cut],
    strict: bool,
    form: CutForm,
    fixed: &mut Fixed,
    stage: &mut Stage,
) -> Result<(), KeyError> {
    for Piece { model, copies } in cut::apply(pieces, origin, cuts, strict, form, fixed)? {
        model.into_parts(origin, &copies, stick, &mut stage.parts);
    }
    Ok(())
}
