//! Chooses the origin and the unit in which f32 is most precise for a stage's small shapes.

use crate::{
    Error, ErrorKind, Result,
    math::median,
    shading::Space,
    shapes::Aabb,
    stage::{Bounds, Material, MaterialId, Part, Quad, Shapes, Sphere, Stage},
};
use glam::{DAffine3, DVec3};

/// About how many shapes of each list are looked at.
const SAMPLES: usize = 1024;

/// The space of a stage in which nothing has a size.
pub(super) const UNCHANGED: Space = Space { origin: DVec3::ZERO, scale: 1.0 };

/// The space that suits some shapes.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub space: Space,
    /// The size of a typical small shape, in the scene's unit.
    pub typical: f64,
    /// How far from the small shapes an origin serves about as well.
    leeway: f64,
}

impl Choice {
    /// A space for these shapes and those that chose `other`. It changes only if those are the smaller ones, and then
    /// in steps so large that it stays the same while they move about.
    pub fn beside(self, other: Option<Self>) -> Space {
        let Some(other) = other.filter(|other| other.typical < self.typical) else { return self.space };
        let step = libm::scalbn(4.0, libm::ilogb(other.leeway));
        let origin = self.space.origin + ((other.space.origin - self.space.origin) / step).round() * step;
        let is_in_range = libm::ilogb(other.typical * self.space.scale) >= -24;
        Space { origin, scale: if is_in_range { self.space.scale } else { other.space.scale } }
    }
}

/// Nothing, if nothing on `stage` has a size.
pub(super) fn choose(stage: &Stage) -> Option<Choice> {
    let glows = |material: MaterialId| matches!(stage.materials[material as usize], Material::Light { .. });
    let spheres = stage.spheres.iter().map(|sphere| (sphere.bounds(), glows(sphere.material)));
    let singles: Vec<_> = spheres.chain(stage.quads.iter().map(|quad| (quad.bounds(), glows(quad.material)))).collect();
    let sampled = || sample(singles.len(), SAMPLES).map(|index| singles[index]);
    let parts = stage.parts.iter().flat_map(|part| sample_part(part, (SAMPLES / stage.parts.len()).max(1)));
    let volumes = stage.volumes.iter().map(|volume| volume.bounds());
    // A lamp may be a speck far from what it lights, so lamps only count when there is nothing else.
    let mut boxes: Vec<Bounds> =
        sampled().filter(|single| !single.1).map(|single| single.0).chain(volumes).chain(parts).collect();
    if boxes.is_empty() {
        boxes.extend(sampled().map(|single| single.0));
    }
    let holds_zero = boxes.iter().any(|bounds| anchor(bounds).length() <= 1e-3 * bounds.size().max_element());
    let typical = keep_small(&mut boxes)?;

    let anchors: Vec<DVec3> = boxes.iter().map(anchor).collect();
    let middle =
        DVec3::from_array([0, 1, 2].map(|axis| median(anchors.iter().map(|anchor| anchor[axis])).unwrap_or(0.0)));
    let spread = median(anchors.iter().map(|anchor| (anchor - middle).abs().max_element())).unwrap_or(0.0) + typical;
    // An origin that the bulk data has already is as good if it is near, and saves moving them. The scene's own may
    // lie farther off if some shape is there, as the ground of a planet is while its moon is the small shape.
    let largest = stage.parts.iter().max_by_key(|part| part.shapes.count()).map(|part| (part.origin, 2.0 * spread));
    let zero = (DVec3::ZERO, (2.0 * spread).max(if holds_zero { 256.0 * typical } else { 0.0 }));
    let near =
        largest.into_iter().chain([zero]).find(|(origin, limit)| (origin - middle).abs().max_element() <= *limit);
    let space = Space { origin: near.map_or(middle, |near| near.0), scale: scale_for(typical) };
    Some(Choice { space, typical, leeway: (8.0 * spread).max(1024.0 * typical) })
}

/// Refuses a sphere or quad that f32 cannot hold in `space`.
pub(super) fn check_range(stage: &Stage, space: &Space, typical: f64) -> Result<()> {
    let mut singles = stage.spheres.iter().map(Sphere::bounds).chain(stage.quads.iter().map(Quad::bounds));
    let reach = |bounds: &Bounds| space.point(bounds.min).abs().max(space.point(bounds.max).abs()).max_element();
    match singles.find(|bounds| bounds.is_finite() && reach(bounds) >= 0.99 * f64::from(Aabb::RANGE)) {
        Some(bounds) => Err(Error::new(format!(
            "a shape {:e} across and {:e} from the origin cannot be traced with others of size {typical:e}",
            bounds.size().max_element(),
            bounds.center().length()
        ))
        .with_kind(ErrorKind::Limit)
        .help("keep all shapes within 1e14 times the size of the small ones")),
        None => Ok(()),
    }
}

/// The part of a shape that is likeliest to be looked at if it is large: that nearest the scene's own origin.
fn anchor(bounds: &Bounds) -> DVec3 {
    DVec3::ZERO.max(bounds.min).min(bounds.max)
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
