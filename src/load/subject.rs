//! What a picture is of, and how far that reaches in any direction.

use super::framing::both_ways;
use crate::{
    parallel,
    stage::{Bounds, Part, Quad, Shapes, Sphere, Stage, Volume},
};
use glam::{DVec3, Vec3};
use std::ops::Range;

/// Past this many shapes over all copies of a part, the box around it stands in for it.
const MOST_COPIED_SHAPES: usize = 30_000_000;
/// Scenery is at least this many times the size of the subject.
const SCENERY_SIZE: f64 = 4.0;
/// At most this many shapes are scenery.
const MOST_SCENERY: usize = 4;
/// Directions are measured this many at a time, which the compiler keeps in lanes.
const LANES: usize = 8;

/// A stage without its scenery: a huge ground under the rest, or a huge dome or fog around it.
pub(super) struct Subject<'a> {
    singles: Vec<Single<'a>>,
    parts: &'a [Part],
}

#[derive(Clone, Copy)]
enum Single<'a> {
    Sphere(&'a Sphere),
    Quad(&'a Quad),
    Volume(&'a Volume),
}

impl<'a> Subject<'a> {
    pub fn of(stage: &'a Stage, up: DVec3) -> Self {
        let (spheres, quads) = (stage.spheres.iter().map(Single::Sphere), stage.quads.iter().map(Single::Quad));
        let mut singles: Vec<_> = spheres.chain(quads).chain(stage.volumes.iter().map(Single::Volume)).collect();
        if !singles.is_empty() {
            singles.sort_by_cached_key(|single| single.bounds().size().length().to_bits());
            let largest = singles.len().saturating_sub(MOST_SCENERY);
            let others = stage.parts.iter().map(Part::bounds).chain(singles[..largest].iter().map(Single::bounds));
            let mut rest = others.fold(Bounds::EMPTY, Bounds::union);
            for first in largest..singles.len() {
                if singles[first..].iter().all(|single| single.is_scenery(&rest, up)) {
                    singles.truncate(first);
                    break;
                }
                rest = rest.union(singles[first].bounds());
            }
        }
        Self { singles, parts: &stage.parts }
    }

    pub fn is_empty(&self) -> bool {
        self.singles.is_empty() && self.parts.is_empty()
    }

    pub fn is_all_particles(&self) -> bool {
        self.singles.is_empty() && self.parts.iter().all(|part| !matches!(part.shapes, Shapes::Mesh(_)))
    }

    /// The greatest `point · direction` for each of `directions`; minus infinity if there is no point.
    pub fn reach(&self, directions: &[DVec3]) -> Vec<f64> {
        self.measure(directions, 1.0)
    }

    /// Its size along the axes, with particles as points and without their cell.
    pub fn core_size(&self) -> DVec3 {
        let reach = self.measure(&both_ways(DVec3::AXES), 0.0);
        DVec3::from_array([0, 2, 4].map(|at| (reach[at] + reach[at + 1]).max(0.0)))
    }

    /// As [`Self::reach`], with the radii in parts multiplied by `plumpness`.
    fn measure(&self, directions: &[DVec3], plumpness: f32) -> Vec<f64> {
        let greatest = |reach: Vec<f64>, other: Vec<f64>| reach.iter().zip(other).map(|(a, b)| a.max(b)).collect();
        let of_singles =
            |&direction| self.singles.iter().map(|one| one.reach(direction)).fold(f64::NEG_INFINITY, f64::max);
        let start: Vec<f64> = directions.iter().map(of_singles).collect();
        let counted = self.parts.iter().filter(|part| plumpness > 0.0 || !matches!(part.shapes, Shapes::Sticks(_)));
        parallel::each(counted, |part| part_reach(part, directions, plumpness)).into_iter().fold(start, greatest)
    }
}

impl Single<'_> {
    fn bounds(&self) -> Bounds {
        match self {
            Self::Sphere(sphere) => sphere.bounds(),
            Self::Quad(quad) => quad.bounds(),
            Self::Volume(volume) => volume.bounds(),
        }
    }

    fn reach(&self, direction: DVec3) -> f64 {
        let along = |edge: DVec3| edge.dot(direction).max(0.0);
        match self {
            Self::Sphere(sphere) => {
                sphere.center.dot(direction) + along(sphere.motion) + sphere.radius.abs() * direction.length()
            }
            Self::Quad(quad) => quad.corner.dot(direction) + along(quad.u) + along(quad.v),
            Self::Volume(_) => box_reach(&self.bounds(), direction),
        }
    }

    fn is_scenery(&self, rest: &Bounds, up: DVec3) -> bool {
        let (own, size) = (self.bounds(), rest.size().length());
        if !rest.is_finite() || own.size().length() < SCENERY_SIZE * size {
            return false;
        }
        let is_ground = (-box_reach(rest, -up) - size..=rest.center().dot(up)).contains(&self.reach(up));
        let is_hollow = matches!(self, Self::Volume(_)) || matches!(self, Self::Sphere(sphere) if sphere.radius < 0.0);
        is_ground || (is_hollow && own.union(*rest) == own)
    }
}

fn box_reach(bounds: &Bounds, direction: DVec3) -> f64 {
    (bounds.min * direction).max(bounds.max * direction).element_sum()
}

fn part_reach(part: &Part, directions: &[DVec3], plumpness: f32) -> Vec<f64> {
    // The shapes stay where they are; each copy turns the directions into their axes.
    let turned =
        part.placements.iter().flat_map(|copy| directions.iter().map(|&d| copy.transform.matrix3.transpose() * d));
    let turned: Vec<DVec3> = turned.collect();
    let copies = part.placements.len();
    let local: Vec<f64> = if copies > 1 && copies.saturating_mul(part.shapes.count()) > MOST_COPIED_SHAPES {
        let bounds = Some(part.shapes.bounds()).filter(Bounds::is_finite);
        turned.iter().map(|&d| bounds.map_or(f64::NEG_INFINITY, |bounds| box_reach(&bounds, d))).collect()
    } else {
        parallel::each(turned.chunks(LANES), |some| shapes_reach(&part.shapes, some, plumpness).map(f64::from))
            .into_flattened()
    };
    let mut reach = vec![f64::NEG_INFINITY; directions.len()];
    for (copy, local) in part.placements.iter().zip(local.chunks(directions.len().max(1))) {
        let origin = copy.transform.transform_point3(part.origin);
        for ((reach, &direction), local) in reach.iter_mut().zip(directions).zip(local) {
            *reach = reach.max(origin.dot(direction) + local);
        }
    }
    reach
}

/// The reach along up to [`LANES`] directions.
fn shapes_reach(shapes: &Shapes, directions: &[DVec3], plumpness: f32) -> [f32; LANES] {
    let direction = |lane: usize| directions.get(lane).copied().unwrap_or_default();
    let [x, y, z] = [0, 1, 2].map(|axis| std::array::from_fn::<_, LANES, _>(|lane| direction(lane)[axis] as f32));
    let length: [f32; LANES] = std::array::from_fn(|lane| direction(lane).length() as f32 * plumpness);
    let widen = |reach: [f32; LANES], (center, radius): (Vec3, f32)| {
        std::array::from_fn(|i| {
            let ball = center.x * x[i] + center.y * y[i] + center.z * z[i] + radius * length[i];
            // Adding `0 * ball` makes infinity NaN, so both lose the comparison.
            if ball + 0.0 * ball > reach[i] { ball } else { reach[i] }
        })
    };
    let none = [f32::NEG_INFINITY; LANES];
    let of_run = |range: Range<usize>| match shapes {
        Shapes::Cloud(cloud) => {
            cloud[range].iter().map(|&[x, y, z, r]| (Vec3::new(x, y, z), r.abs())).fold(none, widen)
        }
        Shapes::Sticks(sticks) => {
            sticks.ends[range].iter().flatten().map(|&end| (end, sticks.radius)).fold(none, widen)
        }
        Shapes::Mesh(mesh) => {
            mesh.triangles[range].iter().flatten().map(|&at| (mesh.positions[at as usize], 0.0)).fold(none, widen)
        }
    };
    let runs = parallel::map(shapes.count(), of_run);
    runs.into_iter().fold(none, |a, b| std::array::from_fn(|lane| a[lane].max(b[lane])))
}
