//! Which lamps share a shadow ray.

use super::{Lamp, Lamps, PrototypeLamps};
use crate::shading::Materials;
use std::slice;

/// Up to this many points and spots each get a ray from a path's first point, where choosing among them would be all the noise.
const FEW_POINTS: usize = 8;

/// All the lamps of a world.
pub(crate) struct LampSets {
    /// The glowing shapes, and the points and spots unless those are few.
    pub shared: Option<Lamps>,
    /// The few, together and one by one.
    points: Option<Lamps>,
    each_point: Vec<Lamps>,
}

impl LampSets {
    pub fn new(given: &[Lamp], prototypes: PrototypeLamps, materials: &Materials) -> Self {
        let mut points = Vec::from_iter(given.iter().copied().filter(Lamp::is_point).take(FEW_POINTS + 1));
        if points.len() > FEW_POINTS {
            points.clear();
        }
        let of_points = |points: &[Lamp]| Lamps::new(points, true, PrototypeLamps::default(), materials);
        Self {
            shared: Lamps::new(given, points.is_empty(), prototypes, materials),
            points: of_points(&points),
            each_point: points.iter().map(slice::from_ref).filter_map(of_points).collect(),
        }
    }

    /// The sets that get a shadow ray at this bounce.
    pub fn at(&self, bounce: u32) -> impl Iterator<Item = &Lamps> {
        self.shared.iter().chain(if bounce > 1 { self.points.as_slice() } else { &self.each_point })
    }
}
