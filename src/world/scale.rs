//! Chooses the origin and the unit in which f32 is most precise for a stage's small shapes.

use crate::{
    shading::Space,
    stage::{Bounds, Part, Quad, Shapes, Sphere, Stage},
};
use glam::{DAffine3, DVec3};

/// About how many shapes of each list are looked at.
const SAMPLES: usize = 1024;

/// The world's space, and the size of a typical small shape in the scene's unit.
pub(super) fn choose(stage: &Stage) -> (Space, f64) {
    let per_part = (SAMPLES / stage.parts.len().max(1)).max(1);
    let spheres = sample(stage.spheres.len(), SAMPLES).map(|index| Sphere::bounds(&stage.spheres[index]));
    let quads = sample(stage.quads.len(), SAMPLES).map(|index| Quad::bounds(&stage.quads[index]));
    let volumes = stage.volumes.iter().map(|volume| volume.bounds());
    let parts = stage.parts.iter().flat_map(|part| sample_part(part, per_part));
    let mut boxes: Vec<Bounds> = spheres.chain(quads).chain(volumes).chain(parts).collect();
    let Some(typical) = keep_small(&mut boxes) else {
        return (Space { origin: DVec3::ZERO, scale: 1.0 }, 1.0);
    };

    // Of a large shape, the part nearest the scene's own origin is the likeliest to be looked at.
    let anchors: Vec<DVec3> = boxes.iter().map(|bounds| DVec3::ZERO.clamp(bounds.min, bounds.max)).collect();
    let middle = DVec3::from_array([0, 1, 2].map(|axis| median(anchors.iter().map(|anchor| anchor[axis]).collect())));
    let spread = median(anchors.iter().map(|anchor| (anchor - middle).abs().max_element()).collect()) + typical;
    // An origin that the bulk data has already is as good if it is near, and saves moving them.
    let largest = stage.parts.iter().max_by_key(|part| part.shapes.count()).map(|part| part.origin);
    let near = |origin: &DVec3| (origin - middle).abs().max_element() <= 2.0 * spread;
    let origin = largest.into_iter().chain([DVec3::ZERO]).find(near).unwrap_or(middle);
    (Space { origin, scale: scale_for(typical) }, typical)
}

/// The scale at which to store shapes that are instanced.
pub(super) fn of_prototype(shapes: &Shapes) -> f64 {
    keep_small(&mut sample(shapes.count(), 64).map(|index| shapes.bounds_of(index)).collect()).map_or(1.0, scale_for)
}

/// A power of two that brings `size` near 1. It changes no rounding, so it only matters near the ends of f32's range.
fn scale_for(size: f64) -> f64 {
    let exponent = libm::ilogb(size);
    if exponent.abs() <= 12 { 1.0 } else { libm::scalbn(1.0, -exponent) }
}

fn sample(count: usize, wanted: usize) -> impl Iterator<Item = usize> + Clone {
    (0..count).step_by(count.div_ceil(wanted).max(1))
}

fn sample_part(part: &Part, wanted: usize) -> impl Iterator<Item = Bounds> {
    let copies = sample(part.placements.len(), wanted).cycle();
    sample(part.shapes.count(), wanted).zip(copies).map(|(index, copy)| {
        let transform = part.placements[copy].transform * DAffine3::from_translation(part.origin);
        part.shapes.bounds_of(index).transformed(&transform)
    })
}

/// Keeps the small boxes, and gives their typical size.
fn keep_small(boxes: &mut Vec<Bounds>) -> Option<f64> {
    let size = |bounds: &Bounds| bounds.size().max_element();
    boxes.retain(|bounds| bounds.is_finite() && size(bounds).is_normal());
    boxes.sort_by(|a, b| size(a).total_cmp(&size(b)));
    let typical = size(boxes.get(boxes.len() / 10)?);
    boxes.retain(|bounds| size(bounds) <= 8.0 * typical);
    Some(typical)
}

fn median(mut values: Vec<f64>) -> f64 {
    let middle = values.len() / 2;
    *values.select_nth_unstable_by(middle, f64::total_cmp).1
}
