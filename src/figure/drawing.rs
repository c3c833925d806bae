//! Puts the layers of a figure on a stage.

use super::{
    Context, CutForm, Figure, Sight,
    bonds::{self, Bonds, Rule},
    clearing::Clearing,
    copies::{self, Copies},
    cut,
    error::AtKey,
    focus::Opening,
    layers::{self, Layer},
    model::{Kept, Model, Piece},
    overrides::Overrides,
    paint::Paint,
    palette,
    scheme::Scheme,
    sizes::Sizes,
    styles::{self, Draw, Look, Told},
};
use crate::{
    Notice, Result,
    formats::particles::Frame,
    scene::{KeyError, MaterialRef, Particles, Representation},
    stage::{Material, Materials, Part, Stage},
};

/// Past this many particles a highlight is smaller than a pixel, and not worth its time.
const MOST_GLOSSY: usize = 200_000;

/// What all layers of a figure share.
pub(super) struct Drawing<'a> {
    pub copies: &'a Copies,
    pub clearing: Clearing<'a>,
    pub resolve: &'a mut dyn FnMut(&MaterialRef) -> Result<Material>,
    pub figure: &'a mut Figure,
    /// The guesses, which a movie tells once.
    pub notes: &'a mut Vec<Notice>,
    /// The note for a layer in the file's colours.
    pub color_note: Option<Notice>,
    pub sight: Sight<'a>,
    pub stage: &'a mut Stage,
}

/// A layer's shapes.
pub(super) struct Drawn {
    parts: Vec<Part>,
    balls: Option<Balls>,
    opacity: Option<f64>,
}

/// Spheres and sticks that lack only the frame's spheres, so that the last layer can take those without a copy.
struct Balls {
    kept: Kept,
    sizes: Sizes,
    materials: Materials,
    colors: Vec<[u8; 3]>,
    bonds: Vec<Bonds>,
}

impl Drawing<'_> {
    /// Draws the `layers` of `given`, without what is in the `opening` of a figure with one copy.
    pub fn add_all(
        &mut self,
        context: &Context,
        given: &Particles,
        layers: &[Layer],
        opening: Option<&Opening>,
    ) -> Result<Vec<Drawn>, KeyError> {
        let shared = layers::union(layers.iter().filter(|layer| layer.shares_colors), context.frame.spheres.len());
        let add = |layer: &Layer| {
            let context = Context { style: &layer.style, ..*context };
            let shown = opening.map_or_else(|| layer.kept.clone(), |opening| opening.clear(&context, &layer.kept));
            let colored = if layer.shares_colors { &shared } else { &layer.kept };
            let drawn = self.add(&context, layer, colored, shown).map_err(|error| layer.locate(given, error))?;
            if self.sight == Sight::Counted {
                self.figure.facts.add(&context, &drawn.parts);
            }
            Ok(drawn)
        };
        layers.iter().map(add).collect()
    }

    /// Draws the `shown` particles of `layer`. Its colour scale suits those that are `colored`.
    fn add(&mut self, context: &Context, layer: &Layer, colored: &Kept, shown: Kept) -> Result<Drawn, KeyError> {
        let Context { frame, style, .. } = *context;
        let overrides = Overrides::new(context, &mut self.figure.notices)?;
        let mut sizes = Sizes::new(context, &overrides);
        let fixed = self.figure.fixed.of_layer(&layer.name);
        styles::make_room(context, &mut sizes, &mut Told { fixed, notes: self.notes });
        let scheme = Scheme::new(context, colored, layer.material.is_some(), fixed)?;
        let glossy = *fixed.glossy.get_or_insert(frame.spheres.len() * self.copies.count() <= MOST_GLOSSY);
        let finish = layer.material.clone().unwrap_or_else(|| palette::finish(glossy));
        let paint = Paint::new(frame, &scheme, finish, &overrides, self.resolve)?;
        self.figure.notices.extend(scheme.note.clone());
        self.figure.scale_notices.extend(scheme.note.clone());
        let look = Look { context, scheme: &scheme, paint: &paint, sizes: &sizes };
        self.figure.annotations.add_layer(&look, &layer.kept);
        self.figure.annotations.add_labels(&look, &shown, self.copies, self.clearing.planes);

        // The balls of polyhedra stay solid.
        let opacity = style.opacity.filter(|_| style.style != Some(Representation::Polyhedra));
        let mut drawn = Drawn { parts: Vec::new(), balls: None, opacity };
        if self.sight == Sight::Framing {
            return Ok(drawn);
        }
        let representation = style.style.unwrap_or_default();
        let has_stand_ins = self.sight == Sight::Measured
            && matches!(representation, Representation::Cartoon | Representation::Surface);
        let body = styles::body(context).filter(|_| !has_stand_ins);
        for (draw, key) in [(body, styles::body_key(context)), (styles::glyphs(context), "arrows")] {
            if let Some(draw) = draw {
                drawn.parts.extend(self.build(draw, &look, &layer.name, &shown).at(&[key])?);
            }
        }
        if body.is_none() {
            let materials = paint.materials(2.0 * sizes.typical(frame), self.stage);
            let bonds = if representation == Representation::Spheres || has_stand_ins {
                Vec::new()
            } else {
                self.bonds(context, &shown)?
            };
            self.notes.extend(sizes.note.take());
            drawn.balls = Some(Balls { kept: shown, sizes, materials, colors: paint.file_colors(), bonds });
        }
        self.notes.extend(self.color_note.take_if(|_| scheme.uses_file_colors()));
        Ok(drawn)
    }

    /// The parts that `draw` makes of all copies of the `shown` particles.
    fn build(&mut self, draw: Draw, look: &Look, layer: &str, shown: &Kept) -> Result<Vec<Part>> {
        let Frame { spheres, origin, .. } = look.context.frame;
        let mut told = Told { fixed: self.figure.fixed.of_layer(layer), notes: self.notes };
        let first = self.stage.parts.len();
        let groups = self.copies.groups(shown, spheres.len()).into_iter().filter(|(members, _)| !members.is_empty());
        for (members, copies) in groups.flat_map(|group| self.clearing.split(spheres, *origin, group)) {
            let first = self.stage.parts.len();
            draw(look, &members, &mut told, self.stage)?;
            copies::multiply(&mut self.stage.parts[first..], &copies);
        }
        Ok(self.stage.parts.split_off(first))
    }

    fn bonds(&mut self, context: &Context, shown: &Kept) -> Result<Vec<Bonds>, KeyError> {
        let cutoff = context.style.bond_cutoff;
        let rule = Rule::choose(context.frame, cutoff, context.spacing(), self.figure.fixed.is_trace == Some(true));
        self.notes.extend(rule.note());
        bonds::find(context, shown, &rule, self.copies.joined()).at(&[cutoff.map_or("style", |_| "bond_cutoff")])
    }
}

/// The parts of all layers of `frame`. Of two shapes in one place the first is seen, so the last layer leads.
pub(super) fn into_parts(
    mut layers: Vec<Drawn>,
    mut frame: Frame,
    copies: &Copies,
    clearing: Clearing,
    form: CutForm,
) -> Result<Vec<Part>, KeyError> {
    let mut all = Vec::new();
    while let Some(Drawn { mut parts, balls, opacity }) = layers.pop() {
        if let Some(balls) = balls {
            let is_last = layers.iter().all(|earlier| earlier.balls.is_none());
            let spheres = if is_last { std::mem::take(&mut frame.spheres) } else { frame.spheres.clone() };
            parts.extend(balls.into_parts(&frame, spheres, copies, clearing, form)?);
        }
        if let Some(opacity) = opacity {
            parts.iter_mut().for_each(|part| part.opacity = opacity as f32);
        }
        all.extend(parts);
    }
    Ok(all)
}

impl Balls {
    /// Its parts, given the `spheres` of `frame`.
    fn into_parts(
        self,
        frame: &Frame,
        mut spheres: Vec<[f32; 4]>,
        copies: &Copies,
        clearing: Clearing,
        form: CutForm,
    ) -> Result<Vec<Part>, KeyError> {
        let Self { kept, sizes, materials, colors, bonds } = self;
        sizes.apply(frame, &mut spheres);
        let multiples = bonds::Multiples::of(frame, &spheres, &bonds, sizes.stick);
        let model = Model { spheres, materials, colors, bonds: Vec::new(), multiples, shows_spheres: true };
        let mut pieces = copies.place(model, &kept, bonds);
        if clearing.opening.is_some() {
            pieces = pieces.into_iter().flat_map(|piece| opened(piece, frame, clearing)).collect();
        }
        let mut parts = Vec::new();
        for Piece { model, copies } in cut::apply(pieces, frame.origin, clearing.planes, form).at(&["cut"])? {
            model.into_parts(frame.origin, &copies, sizes.stick, &mut parts);
        }
        Ok(parts)
    }
}

/// What the opening of `clearing` leaves of `piece`.
fn opened(Piece { model, copies }: Piece, frame: &Frame, clearing: Clearing) -> Vec<Piece> {
    let groups = Clearing { planes: &[], ..clearing }.split(&model.spheres, frame.origin, (Kept::All, copies));
    let trimmed = |(kept, copies)| {
        let mut model = model.clone();
        model.retain(&kept);
        Piece { model, copies }
    };
    groups.into_iter().map(trimmed).collect()
}
