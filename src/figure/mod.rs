//! From a frame of particles to spheres, sticks and materials on a stage.

mod annotations;
mod bonds;
mod cell;
mod classes;
mod context;
mod copies;
mod crystal;
mod cut;
mod data;
mod elements;
mod error;
mod file_radii;
mod fixed;
mod identity;
mod isosurface;
mod layer;
mod legend;
mod model;
mod overrides;
mod paint;
mod palette;
mod residues;
mod scale;
mod scheme;
mod select;
mod selection;
mod sizes;
mod spacing;
mod styles;
mod water;

pub use annotations::Annotations;
pub use copies::assembly_extent;
pub use cut::CutForm;
pub(crate) use file_radii::settle as settle_radii;
pub use fixed::Fixed;
pub use legend::{Legend, Overlay};

use crate::{
    Notice, Result,
    formats::particles::Frame,
    scene::{KeyError, MaterialRef, Particles},
    stage::{Material, Stage},
};
use context::{Context, Known};
use copies::Copies;
use error::AtKey;
use layer::Drawing;
use std::mem::take;
use styles::Told;

/// What [`draw`] leaves for its caller.
#[derive(Debug, Clone, Default)]
pub struct Figure {
    /// To give to [`draw`] for the other frames of a movie.
    pub fixed: Fixed,
    /// To draw over the finished picture.
    pub annotations: Annotations,
    /// What the user should be told.
    pub notices: Vec<Notice>,
    /// Those of `notices` that are about colour scales, which other frames of a movie may yet change.
    pub(crate) scale_notices: Vec<Notice>,
    /// The secondary structure of a cartoon.
    pub(crate) secondary: String,
}

/// Appends the parts of `frame` and their materials to `stage`. The frame's spheres are moved, not copied.
///
/// `material` is the one that the user gave, if any, and `resolve` looks up those of the overrides. With `fixed`, the
/// frame is one of a movie: it keeps that colour range, radius and palette, and a selection may come up empty.
pub fn draw(
    mut frame: Frame,
    given: &Particles,
    material: Option<Material>,
    resolve: &mut dyn FnMut(&MaterialRef) -> Result<Material>,
    fixed: Option<&Fixed>,
    cut_form: CutForm,
    stage: &mut Stage,
) -> Result<Figure, KeyError> {
    let style = &given.style;
    let mut figure = Figure { fixed: fixed.cloned().unwrap_or_default(), ..Figure::default() };
    let mut notes = Vec::new();
    let mut color_note = None;
    if !frame.spheres.is_empty() {
        selection::keep_indices(&mut frame, given);
        identity::settle_elements(&mut frame, style, &mut figure.fixed, &mut notes)?;
        identity::drop_sites(&mut frame, style, &mut figure.fixed, &mut notes);
        file_radii::settle(&mut frame, style, &mut figure.fixed, &mut notes);
        figure.notices.extend(file_radii::replace_wild(&mut frame, style));
        color_note = paint::settle_file_colors(&mut frame, &mut figure.fixed);
        crystal::complete(&mut frame, given, &mut Told { fixed: &mut figure.fixed, notes: &mut notes })?;
    }
    let known = Known::with_spacing(figure.fixed.spacing);
    let context = Context::new(&frame, style, fixed.is_none(), &known);
    let copies = Copies::new(&context)?;
    let mut cell_belongs = || {
        *figure.fixed.shows_cell.get_or_insert_with(|| cell::belongs_in_picture(&context))
            && !cell::is_stretched_by_strays(&frame)
    };
    if style.cell.unwrap_or_else(|| frame.cell.is_some() && cell_belongs()) {
        cell::draw(&frame, style, stage).at(&["cell"])?;
    }
    let first = stage.parts.len();
    isosurface::draw(&context, given, resolve, &mut Told { fixed: &mut figure.fixed, notes: &mut notes }, stage)?;
    copies::multiply(&mut stage.parts[first..], &copies.moves(glam::IVec3::ZERO));
    figure.annotations.add_frame(&context, given)?;
    // A simulation that pours its particles in starts with none.
    if frame.spheres.is_empty() {
        return Ok(figure);
    }
    notes.extend(copies::assembly_note(&context).into_iter().chain(select::water_note(&context)).map(Notice::Note));

    let kept = select::kept(&context)?;
    let companions = styles::companions(&context, &kept).at(&["style"])?;
    if style.style == Some(crate::scene::Representation::Cartoon) {
        figure.secondary = styles::secondary(&context);
    }
    let mut drawing =
        Drawing { copies: &copies, resolve, figure: &mut figure, notes: &mut notes, uses_file_colors: false, stage };
    let mut layers = Vec::from_iter(drawing.add(&context, kept, material.clone())?);
    for companion in companions {
        let context = Context { style: &companion.style, ..context };
        layers.extend(drawing.add(&context, companion.kept, material.clone())?);
    }
    let color_note = color_note.filter(|_| drawing.uses_file_colors);
    notes.extend(identity::elements_note(&frame).filter(|_| known.spacing.get().is_some_and(|spacing| spacing.atomic)));
    notes.extend(color_note);
    // The guesses of a movie are told once, by the frame that settles them.
    if !std::mem::replace(&mut figure.fixed.is_settled, true) {
        figure.notices.extend(notes);
    }
    figure.fixed.spacing = known.spacing.get().copied();
    figure.notices.extend(known.into_warnings());

    let origin = frame.origin;
    let mut layers = layers.into_iter().peekable();
    while let Some(balls) = layers.next() {
        let spheres = if layers.peek().is_some() { frame.spheres.clone() } else { take(&mut frame.spheres) };
        let pieces = balls.pieces(&frame, spheres, &copies);
        layer::finish(pieces, origin, &style.cut, fixed.is_none(), cut_form, &mut figure.fixed, stage)?;
    }
    Ok(figure)
}
