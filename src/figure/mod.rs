//! From a frame of particles to spheres, sticks and materials on a stage.

mod bonds;
mod cell;
mod copies;
mod cut;
mod data;
mod elements;
mod error;
mod file_radii;
mod fixed;
mod identity;
mod legend;
mod model;
mod overrides;
mod paint;
mod palette;
mod scale;
mod scheme;
mod select;
mod sizes;
mod spacing;
mod water;

pub use copies::assembly_extent;
pub use cut::CutForm;
pub(crate) use file_radii::settle as settle_radii;
pub use fixed::Fixed;
pub use legend::{Legend, Overlay};

use crate::{
    Notice, Result,
    formats::particles::Frame,
    scene::{KeyError, MaterialRef, Representation, Style},
    stage::{Material, Stage},
};
use bonds::Rule;
use copies::Copies;
use error::AtKey;
use model::{Model, Piece};
use overrides::Overrides;
use paint::Paint;
use scheme::Scheme;
use sizes::Sizes;
use spacing::Spacing;
use std::{mem::take, sync::OnceLock};

/// Past this many particles a highlight is smaller than a pixel, and not worth its time.
const MOST_GLOSSY: usize = 200_000;

/// What [`draw`] leaves for its caller.
#[derive(Debug, Clone, Default)]
pub struct Figure {
    /// To give to [`draw`] for the other frames of a movie.
    pub fixed: Fixed,
    /// To draw over the finished picture.
    pub legend: Option<Legend>,
    /// What the user should be told.
    pub notices: Vec<Notice>,
    /// The one of `notices` that is about the colour scale, which other frames of a movie may yet change.
    pub(crate) scale_notice: Option<Notice>,
}

/// What every step reads.
struct Context<'a> {
    frame: &'a Frame,
    style: &'a Style,
    /// Whether a selection must find something. In a movie, particles come and go.
    strict: bool,
    spacing: &'a OnceLock<Spacing>,
    water: OnceLock<Vec<bool>>,
}

impl Context<'_> {
    /// It is measured only if something needs it.
    fn spacing(&self) -> Spacing {
        *self.spacing.get_or_init(|| Spacing::of(self.frame, self.style.unit))
    }

    /// For each name of a residue, whether it is water.
    fn water(&self) -> &[bool] {
        self.water.get_or_init(|| water::by_residue(self.frame))
    }
}

/// Appends the parts of `frame` and their materials to `stage`. The frame's spheres are moved, not copied.
///
/// `material` is the one that the user gave, if any, and `resolve` looks up those of the overrides. With `fixed`, the
/// frame is one of a movie: it keeps that colour range, radius and palette, and a selection may come up empty.
pub fn draw(
    mut frame: Frame,
    style: &Style,
    material: Option<Material>,
    resolve: &mut dyn FnMut(&MaterialRef) -> Result<Material>,
    fixed: Option<&Fixed>,
    cut_form: CutForm,
    stage: &mut Stage,
) -> Result<Figure, KeyError> {
    let mut figure = Figure { fixed: fixed.cloned().unwrap_or_default(), ..Figure::default() };
    let mut notes = Vec::new();
    let mut color_note = None;
    if !frame.spheres.is_empty() {
        identity::settle_elements(&mut frame, style, &mut figure.fixed, &mut notes)?;
        identity::drop_sites(&mut frame, style, &mut figure.fixed, &mut notes);
        file_radii::settle(&mut frame, style, &mut figure.fixed, &mut notes);
        figure.notices.extend(file_radii::replace_wild(&mut frame, style));
        color_note = paint::settle_file_colors(&mut frame, &mut figure.fixed);
    }
    let spacing = figure.fixed.spacing.map_or_else(OnceLock::new, OnceLock::from);
    let context = Context { frame: &frame, style, strict: fixed.is_none(), spacing: &spacing, water: OnceLock::new() };
    let copies = Copies::new(&context)?;
    let mut cell_belongs = || {
        *figure.fixed.shows_cell.get_or_insert_with(|| cell::belongs_in_picture(&context))
            && !cell::is_stretched_by_strays(&frame)
    };
    if style.cell.unwrap_or_else(|| frame.cell.is_some() && cell_belongs()) {
        cell::draw(&frame, style, stage).at(&["cell"])?;
    }
    // A simulation that pours its particles in starts with none.
    if frame.spheres.is_empty() {
        return Ok(figure);
    }
    notes.extend(copies::assembly_note(&context).into_iter().chain(select::water_note(&context)).map(Notice::Note));

    let kept = select::kept(&context)?;
    let overrides = Overrides::new(&context, &mut figure.notices)?;
    let mut sizes = Sizes::new(&context, &overrides);
    let scheme = Scheme::new(&context, &kept, material.is_some(), &mut figure.fixed)?;
    let glossy = *figure.fixed.glossy.get_or_insert(frame.spheres.len() * copies.count() <= MOST_GLOSSY);
    let paint = Paint::new(&frame, &scheme, material.unwrap_or_else(|| palette::finish(glossy)), &overrides, resolve)?;
    let materials = paint.materials(2.0 * sizes.typical(&frame), stage);
    let colors = paint.file_colors();
    let bonds = match style.style.unwrap_or_default() {
        Representation::Spheres => Vec::new(),
        _ => {
            let rule = Rule::choose(&frame, style.bond_cutoff, context.spacing(), figure.fixed.is_trace == Some(true));
            notes.extend(rule.note());
            bonds::find(&context, &kept, &rule, copies.joined())
                .at(&[style.bond_cutoff.map_or("style", |_| "bond_cutoff")])?
        }
    };
    notes.extend(identity::elements_note(&frame).filter(|_| spacing.get().is_some_and(|spacing| spacing.atomic)));
    notes.extend([sizes.note.take(), color_note.filter(|_| scheme.uses_file_colors())].into_iter().flatten());
    // The guesses of a movie are told once, by the frame that settles them.
    if !std::mem::replace(&mut figure.fixed.is_settled, true) {
        figure.notices.extend(notes);
    }
    figure.notices.extend(scheme.note.clone());
    figure.scale_notice = scheme.note;
    figure.legend = scheme.legend;
    figure.fixed.spacing = spacing.get().copied();

    let origin = frame.origin;
    let mut spheres = take(&mut frame.spheres);
    sizes.apply(&frame, &mut spheres);
    drop(frame);
    let model = Model { spheres, materials, colors, bonds: Vec::new(), shows_spheres: true };
    let pieces = copies.place(model, &kept, bonds);
    for Piece { model, copies } in cut::apply(pieces, origin, &style.cut, fixed.is_none(), cut_form, &mut figure.fixed)?
    {
        model.into_parts(origin, &copies, sizes.stick, &mut stage.parts);
    }
    Ok(figure)
}
