//! From a frame of particles to spheres, sticks and materials on a stage.

mod annotations;
mod bonds;
mod cell;
mod classes;
mod clearing;
mod context;
mod contour;
mod copies;
mod crystal;
mod cut;
mod data;
mod drawing;
mod elements;
mod error;
mod facts;
mod file_radii;
mod fixed;
mod focus;
mod funnel;
mod identity;
mod isosurface;
mod layers;
mod legend;
mod model;
mod overrides;
mod paint;
mod palette;
mod polymers;
mod residues;
mod scale;
mod scheme;
mod select;
mod selection;
mod sizes;
mod spacing;
mod steady;
mod styles;
mod water;

pub use annotations::Annotations;
pub use copies::assembly_extent;
pub use cut::CutForm;
pub(crate) use file_radii::settle as settle_radii;
pub use fixed::Fixed;
pub use legend::Legend;
pub(crate) use steady::Steadier;

use crate::{
    Notice, Result,
    formats::particles::Frame,
    scene::{KeyError, MaterialRef, Particles},
    stage::{Material, Part, Stage},
};
use clearing::Clearing;
use context::{Context, Known};
use copies::Copies;
use cut::Plane;
use drawing::Drawing;
use error::AtKey;
pub use facts::Facts;
use focus::{Focus, Opening};
pub use funnel::SeenFocus;
use model::Kept;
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
    /// What to frame in place of its parts, if it has a focus.
    pub focus: Option<Part>,
    /// Only for [`Sight::Counted`].
    pub facts: Facts,
}

/// What a figure is drawn for.
#[derive(Debug, Clone, Copy, Default)]
pub struct Occasion<'a> {
    /// With it, the frame is one of a movie: it keeps that colour range, radius and palette, and a selection may come up
    /// empty.
    pub fixed: Option<&'a Fixed>,
    /// What the frames surveyed so far have settled. The frame takes from it only what decides its extent.
    pub surveyed: Option<&'a Fixed>,
    /// How cut copies are stored.
    pub cut_form: CutForm,
    /// Who looks at it.
    pub sight: Sight<'a>,
}

/// Who looks at a figure, which decides what becomes of the particles in front of its focus.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Sight<'a> {
    /// No camera is placed yet, so all are drawn.
    #[default]
    Open,
    /// All are drawn, and their [`Facts`] are wanted.
    Counted,
    /// Only the focus and the annotations are wanted, to place the camera.
    Framing,
    /// Its extent is wanted too, so spheres stand in for cartoons and surfaces.
    Measured,
    /// A camera that must see this.
    Through(&'a SeenFocus),
}

impl Figure {
    /// The guesses of a movie are told by the frame that settles them.
    fn tell_once(&mut self, notes: Vec<Notice>) {
        if !std::mem::replace(&mut self.fixed.is_settled, true) {
            self.notices.extend(notes);
        }
    }
}

/// Appends the parts of `frame` and their materials to `stage`. The frame's spheres are moved, not copied.
///
/// `material` is the one that the user gave, if any, and `resolve` looks up all others.
pub fn draw(
    mut frame: Frame,
    given: &Particles,
    material: Option<Material>,
    resolve: &mut dyn FnMut(&MaterialRef) -> Result<Material>,
    Occasion { fixed, surveyed, cut_form, sight }: Occasion,
    stage: &mut Stage,
) -> Result<Figure, KeyError> {
    let style = &given.style;
    let mut figure = Figure { fixed: fixed.cloned().unwrap_or_default(), ..Figure::default() };
    if let Some(surveyed) = surveyed {
        figure.fixed.take_extent(surveyed);
    }
    let mut notes = Vec::new();
    let mut color_note = None;
    if cut_form == CutForm::Apart {
        // Those checkpoints also have a colour map for a few whole numbers.
        figure.fixed.classes = Some(Vec::new());
    }
    if !frame.spheres.is_empty() {
        selection::keep_indices(&mut frame, given);
        identity::settle_elements(&mut frame, style, &mut figure.fixed, &mut notes)?;
        identity::drop_sites(&mut frame, style, &mut figure.fixed, &mut notes);
        file_radii::settle(&mut frame, style, &mut figure.fixed, &mut notes);
        figure.notices.extend(file_radii::replace_wild(&mut frame, style));
        color_note = paint::settle_file_colors(&mut frame, &mut figure.fixed);
        crystal::complete(&mut frame, given, &mut Told { fixed: &mut figure.fixed, notes: &mut notes })?;
    }
    isosurface::settle_cell(&mut frame, style);
    let known = Known::of(&figure.fixed);
    let context = Context::new(&frame, style, fixed.is_none(), &known);
    let copies = Copies::new(&context)?;
    let mut told = Told { fixed: &mut figure.fixed, notes: &mut notes };
    let levels = isosurface::draw(&context, given, &copies, resolve, &mut told, stage)?;
    let mut cell_belongs = || {
        *figure.fixed.shows_cell.get_or_insert_with(|| cell::belongs_in_picture(&context))
            && !cell::is_stretched_by_strays(&frame)
    };
    if style.cell.unwrap_or_else(|| frame.cell.is_some() && !steady::leaves_cell(&frame, given) && cell_belongs()) {
        cell::draw(&frame, style, stage).at(&["cell"])?;
    }
    figure.annotations.add_frame(&context, given)?;
    let add_levels = |planes: &[Plane], opening: Option<&Opening>, stage: &mut Stage| {
        let left = isosurface::clip(levels, planes, opening, &stage.materials).at(&["cut"])?;
        let facts = if sight == Sight::Counted { Facts::new(&frame, &left) } else { Facts::default() };
        stage.parts.extend(left);
        Ok::<_, KeyError>(facts)
    };
    // A simulation that pours its particles in starts with none.
    if frame.spheres.is_empty() {
        if let Some(grid) = &frame.grid {
            let planes = cut::planes(&style.cut, &isosurface::corners(grid), &Kept::All, &copies, &mut figure.fixed)?;
            figure.facts = add_levels(&planes, None, stage)?;
            figure.tell_once(notes);
            figure.notices.extend(known.into_warnings());
        }
        return Ok(figure);
    }
    notes.extend(
        copies::assembly_note(&context).into_iter().chain(select::water_note(&context, given)).map(Notice::Note),
    );

    let count = frame.spheres.len();
    let layers = layers::plan(&context, given, material, resolve, &mut notes)?;
    let all = layers::union(&layers, count);
    let planes = cut::planes(&style.cut, &frame, &all, &copies, &mut figure.fixed)?;
    let focus =
        given.focus.as_ref().map(|focus| Focus::new(&context, focus, &all, &planes, &copies)).transpose()?.flatten();
    let open = |seen| Opening::new(&context, seen, &layers, given.transform.affine(), focus.as_ref(), &copies);
    let opening = if let Sight::Through(seen) = sight { Some(open(seen)?) } else { None };
    figure.facts = add_levels(&planes, opening.as_ref(), stage)?;
    // The only copy is opened before it is drawn, as residues are still known then.
    let (opening, among_copies) = if copies.count() == 1 { (opening.as_ref(), None) } else { (None, opening.as_ref()) };
    let clearing = Clearing { planes: &planes, opening: among_copies };
    let drawn = Drawing {
        copies: &copies,
        clearing,
        resolve,
        figure: &mut figure,
        notes: &mut notes,
        color_note,
        sight,
        stage,
    }
    .add_all(&context, given, &layers, opening)?;
    notes.extend(identity::elements_note(&frame).filter(|_| known.spacing.get().is_some_and(|spacing| spacing.atomic)));
    figure.tell_once(notes);
    figure.fixed.spacing = known.spacing.get().copied();
    figure.scale_notices.extend(known.take_scale_notices().into_iter().inspect(|it| figure.notices.push(it.clone())));
    figure.notices.extend(known.into_warnings());

    let first = stage.parts.len();
    stage.parts.extend(drawing::into_parts(drawn, frame, &copies, clearing, cut_form)?);
    figure.focus = focus.map(|focus| focus.part);
    if fixed.is_none() && sight != Sight::Framing && !planes.is_empty() && stage.parts.len() == first {
        return Err(cut::left_nothing(&figure.fixed));
    }
    Ok(figure)
}
