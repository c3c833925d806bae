//! How far a camera's rays are sure to run before they can meet anything.
//!
//! f32 cannot aim a ray from a million sizes away, so rays start at the end of that stretch.

use crate::math::Bounds;
use glam::DVec3;

/// Something that holds shapes, in the world's coordinates.
#[derive(Clone)]
pub(crate) enum Obstacle {
    Box(Bounds),
    /// The surface of a sphere: its centre and radius.
    Shell(DVec3, f64),
    /// The part of a box that lies in the plane through a point with a unit normal.
    Sheet(Bounds, DVec3, DVec3),
}

impl Obstacle {
    /// No more than the distance from `point` to it.
    fn distance(&self, point: DVec3) -> f64 {
        let to_box = |bounds: &Bounds| point.distance(point.clamp(bounds.min, bounds.max));
        match self {
            Self::Box(bounds) => to_box(bounds),
            Self::Shell(center, radius) => (point.distance(*center) - radius.abs()).abs(),
            Self::Sheet(bounds, on, normal) => to_box(bounds).max((point - on).dot(*normal).abs()),
        }
    }
}

/// A distance along the unit `axis` up to which nothing lies within `radius + slope * distance` of it.
pub(crate) fn free_distance(obstacles: &[Obstacle], (from, axis): (DVec3, DVec3), radius: f64, slope: f64) -> f64 {
    // Rays are most precise where they pass the world's origin, so there is no gain in going on from there.
    let mut free = 0.0;
    let enough = -from.dot(axis);
    for _ in 0..1000 {
        let point = from + axis * free;
        let room = obstacles.iter().map(|obstacle| obstacle.distance(point)).fold(f64::INFINITY, f64::min);
        let step = ((room - radius - slope * free - 1e-4 * point.length()) / (2.0 + slope)).min(enough - free);
        if step <= 0.01 * room || !step.is_finite() {
            break;
        }
        free += step;
    }
    free
}
