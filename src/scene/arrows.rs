//! The keys of `[[particles]]` that draw a vector at each particle.

use super::{Color, components};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Words for vectors, and the stems that LAMMPS and the readers give them.
const STEMS: [(&[&str], &str); 5] = [
    (&["velocity", "velocities", "velo", "vel"], "v"),
    (&["force", "forces"], "f"),
    (&["dipole"], "mu"),
    (&["torque"], "tq"),
    (&["spin"], "sp"),
];

/// How vectors are drawn.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Arrows {
    /// `velocity`, `force`, the stem of three columns, or their names between commas.
    pub arrows: Option<String>,
    /// The length of the arrow of a vector of size 1; by default it suits the spacing.
    #[schemars(extend("exclusiveMinimum" = 0), range(max = 1e30))]
    pub arrow_scale: Option<f64>,
    /// The radius of an arrow's shaft.
    #[schemars(extend("exclusiveMinimum" = 0), range(max = 1e30))]
    pub arrow_radius: Option<f64>,
    /// One colour for all arrows.
    pub arrow_color: Option<Color>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

impl Arrows {
    /// The vector's name. The style `arrows` shows the velocity unless another is named.
    pub(crate) fn name(style: &super::Style) -> Option<&str> {
        style.arrows.arrows.as_deref().or((style.style == Some(super::Representation::Arrows)).then_some("velocity"))
    }

    /// The columns that the vector `name` may have, best first.
    pub(crate) fn spellings(name: &str) -> Vec<Vec<String>> {
        let known = STEMS.into_iter().find(|(words, _)| words.iter().any(|word| word.eq_ignore_ascii_case(name)));
        let others = known.into_iter().flat_map(|(words, stem)| [stem].into_iter().chain(words.iter().copied()));
        [name].into_iter().chain(others).flat_map(components::of_vector).collect()
    }
}

/// The numeric columns that arrows may read.
pub(super) fn columns(style: &super::Style) -> Vec<String> {
    Arrows::name(style).into_iter().flat_map(Arrows::spellings).flatten().collect()
}
