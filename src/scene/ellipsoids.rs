//! The keys of `[[particles]]` that give each particle three diameters and an orientation.

use super::{Representation, Style, components};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The stems that are looked for. LAMMPS writes a compute's name after `c_`.
const SHAPES: [&str; 8] =
    ["shape", "c_shape", "c_shapes", "c_diameter", "c_diameters", "c_diam", "aspherical_shape", "AsphericalShape"];
const QUATERNIONS: [&str; 9] =
    ["quat", "c_quat", "c_q", "c_quaternion", "quaternion", "c_orient", "c_orientation", "orientation", "q"];

/// Which columns make particles ellipsoids.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Ellipsoids {
    /// Whether particles with a shape are drawn as ellipsoids; they are by default.
    pub ellipsoids: Option<bool>,
    /// The columns of the three diameters: their stem, or their names between commas.
    pub diameters: Option<String>,
    /// The columns of the orientation: their stem, or their names between commas with the real part first.
    pub quaternion: Option<String>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

impl Ellipsoids {
    /// The columns that the shape may have, best first; none if `style` draws no ellipsoids.
    pub(crate) fn shapes(style: &Style) -> Vec<Vec<String>> {
        let keys = &style.ellipsoids;
        let are_drawn = style.style.unwrap_or_default() == Representation::Spheres
            && keys.ellipsoids.unwrap_or(style.radius.is_none());
        stems(&keys.diameters, &SHAPES).filter(|_| are_drawn).flat_map(components::of_vector).collect()
    }

    /// The columns that the quaternion may have, best first, and whether their names tell their order.
    pub(crate) fn quaternions(&self) -> Vec<(Vec<String>, bool)> {
        let all = || stems(&self.quaternion, &QUATERNIONS);
        let named = all().flat_map(components::of_named_quaternion).map(|columns| (columns, true));
        named.chain(all().flat_map(components::of_numbered_quaternion).map(|columns| (columns, false))).collect()
    }
}

fn stems<'a>(given: &'a Option<String>, usual: &'a [&str]) -> impl Iterator<Item = &'a str> {
    given.as_deref().into_iter().chain(usual.iter().copied().filter(|_| given.is_none()))
}
