//! The keys of `[[particles]]` that draw a level of its grid.

use super::{Color, MaterialRef, Name};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How a grid of numbers is drawn.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Isosurface {
    /// The level, which is drawn with both signs if the grid has both.
    #[schemars(range(min = -1e38, max = 1e38))]
    pub iso: Option<f64>,
    /// Which of the grid's fields is drawn, such as the number of an orbital; by default the first.
    pub iso_field: Option<Name>,
    /// The colour of the positive level, and that of the negative one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 2))]
    pub iso_colors: Vec<Color>,
    /// How much the isosurface hides of what lies behind it; by default `opacity`, or else 0.7 around particles.
    #[schemars(extend("exclusiveMinimum" = 0), range(max = 1))]
    pub iso_opacity: Option<f64>,
    /// What the isosurface is made of.
    pub iso_material: Option<MaterialRef>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

impl Isosurface {
    /// The first of its keys that has a value.
    pub(crate) fn first_given(&self) -> Option<&'static str> {
        let keys = [
            ("iso", self.iso.is_some()),
            ("iso_field", self.iso_field.is_some()),
            ("iso_colors", !self.iso_colors.is_empty()),
            ("iso_opacity", self.iso_opacity.is_some()),
            ("iso_material", self.iso_material.is_some()),
        ];
        keys.into_iter().find_map(|(key, is_given)| is_given.then_some(key))
    }
}
