//! From a frame of particles to spheres, sticks and materials on a stage.

mod style;

pub use style::{ColorMap, Cut, KeyError, Name, Override, Representation, Selection, Style};

use crate::{
    Result,
    formats::particles::Frame,
    stage::{Material, Part, Rgb, Shapes, Stage},
};

/// What a figure settled from its data, to hold the other frames of a movie to.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Fixed {}

/// A colour map and the numbers that it stands for.
#[derive(Debug, Clone, PartialEq)]
pub struct ColorBar {}

/// What [`draw`] leaves for its caller.
#[derive(Debug, Clone, Default)]
pub struct Figure {
    /// To give to [`draw`] for the other frames of a movie.
    pub fixed: Fixed,
    /// To draw over the finished picture.
    pub color_bar: Option<ColorBar>,
    /// What the user should be told.
    pub notes: Vec<String>,
}

/// Appends the parts of `frame` and their materials to `stage`.
pub fn draw<C: Copy + Into<Rgb>, M>(
    frame: Frame,
    _style: &Style<C, M>,
    material: Option<Material>,
    _resolve: &mut dyn FnMut(&M) -> Result<Material>,
    _fixed: Option<&Fixed>,
    stage: &mut Stage,
) -> Result<Figure, KeyError> {
    let material = stage.add_material(material.unwrap_or_default());
    stage.parts.push(Part { origin: frame.origin, ..Part::new(Shapes::Cloud(frame.spheres), material) });
    Ok(Figure::default())
}
