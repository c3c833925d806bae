//! What a picture is of, and how far that reaches in any direction.

use super::{
    framing::both_ways,
    outliers::{self, Core},
    reach,
};
use crate::{
    parallel, scene,
    stage::{Bounds, Part, Quad, Shapes, Sphere, Stage, Volume},
};
use glam::DVec3;

/// Scenery is at least this many times the size of the subject.
const SCENERY_SIZE: f64 = 4.0;
/// At most this many shapes are scenery.
const MOST_SCENERY: usize = 4;
/// Outliers are left out only if they make the subject this many times larger.
const OUTLIER_GROWTH: f64 = 2.0;

/// A stage without its scenery: a huge ground under the rest, or a huge dome or fog around it.
pub(super) struct Subject<'a> {
    singles: Vec<Single<'a>>,
    parts: &'a [Part],
    /// For each part, what of it counts, if not all does.
    cores: Vec<Option<Core>>,
    /// The height of the ground that was left out, if any was.
    pub ground: Option<f64>,
}

#[derive(Clone, Copy)]
enum Single<'a> {
    Sphere(&'a Sphere),
    Quad(&'a Quad),
    Volume(&'a Volume),
}

impl<'a> Subject<'a> {
    pub fn of(stage: &'a Stage, up: DVec3) -> Self {
        let spheres = stage.spheres.iter().map(Single::Sphere);
        let quads = stage.quads.iter().map(Single::Quad);
        let mut singles: Vec<_> = spheres.chain(quads).chain(stage.volumes.iter().map(Single::Volume)).collect();
        let mut ground = None;
        if !singles.is_empty() {
            singles.sort_by_cached_key(|single| single.bounds().size().length().to_bits());
            let largest = singles.len().saturating_sub(MOST_SCENERY);
            let others = stage.parts.iter().map(Part::bounds).chain(singles[..largest].iter().map(Single::bounds));
            let mut rest = others.fold(Bounds::EMPTY, Bounds::union);
            for first in largest..singles.len() {
                if singles[first..].iter().all(|single| single.is_scenery(&rest, up)) {
                    let grounds = singles[first..].iter().filter(|single| single.is_ground(&rest, up));
                    ground = grounds.map(|single| single.reach(up)).reduce(f64::max);
                    singles.truncate(first);
                    break;
                }
                rest = rest.union(singles[first].bounds());
            }
        }
        Self { singles, ground, ..Self::of_parts(&stage.parts) }
    }

    pub fn of_parts(parts: &'a [Part]) -> Self {
        Self { singles: Vec::new(), parts, cores: vec![None; parts.len()], ground: None }
    }

    /// The subject without its far outliers, unless `camera` asks for them or its other shapes reach about as far.
    pub fn framed_by(self, camera: &scene::Camera) -> Self {
        if camera.frame_outliers {
            return self;
        }
        let cores = parallel::each(self.parts, |part| part.shapes.spheres().and_then(Core::of));
        if cores.iter().all(Option::is_none) {
            return self;
        }
        let trimmed = Self { singles: self.singles.clone(), cores, ..self };
        let [whole, left] = [&self, &trimmed].map(|subject| subject.bounds(1.0).size().length());
        if whole > OUTLIER_GROWTH * left { trimmed } else { self }
    }

    /// How many particles were left out and lie outside its box. The copies of one count once.
    pub fn outliers(&self) -> usize {
        if self.cores.iter().all(Option::is_none) {
            return 0;
        }
        let bounds = self.bounds(1.0);
        let outside = |(part, core): (&Part, &Option<Core>)| {
            let transform = part.placements.first()?.transform;
            let far = core.as_ref()?.outliers(part.shapes.spheres()?);
            let places = far.iter().map(|it| transform.transform_point3(part.origin + outliers::place(it).as_dvec3()));
            Some(places.filter(|&place| place.max(bounds.min).min(bounds.max) != place).count())
        };
        self.parts.iter().zip(&self.cores).filter_map(outside).sum()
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
        self.bounds(0.0).size().max(DVec3::ZERO)
    }

    fn bounds(&self, radius_scale: f32) -> Bounds {
        reach::box_within(&self.measure(&both_ways(DVec3::AXES), radius_scale))
    }

    /// As [`Self::reach`], with the radii in parts multiplied by `radius_scale`.
    fn measure(&self, directions: &[DVec3], radius_scale: f32) -> Vec<f64> {
        let of_singles =
            |&direction| self.singles.iter().map(|one| one.reach(direction)).fold(f64::NEG_INFINITY, f64::max);
        let start: Vec<f64> = directions.iter().map(of_singles).collect();
        let parts = self.parts.iter().zip(&self.cores);
        let counted = parts.filter(|(part, _)| radius_scale > 0.0 || !matches!(part.shapes, Shapes::Sticks(_)));
        parallel::each(counted, |(part, &core)| reach::of_part(part, core, directions, radius_scale))
            .into_iter()
            .fold(start, |all, other| reach::greatest(&all, &other))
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
            Self::Volume(_) => reach::of_box(&self.bounds(), direction),
        }
    }

    fn is_scenery(&self, rest: &Bounds, up: DVec3) -> bool {
        let own = self.bounds();
        let size = rest.size().length();
        if !rest.is_finite() || own.size().length() < SCENERY_SIZE * size {
            return false;
        }
        let is_hollow = matches!(self, Self::Volume(_)) || matches!(self, Self::Sphere(sphere) if sphere.radius < 0.0);
        self.is_ground(rest, up) || (is_hollow && own.union(*rest) == own)
    }

    fn is_ground(&self, rest: &Bounds, up: DVec3) -> bool {
        (-reach::of_box(rest, -up) - rest.size().length()..=rest.center().dot(up)).contains(&self.reach(up))
    }
}
