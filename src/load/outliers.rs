//! The few particles that lie so far from the rest that framing them would make a speck of it.

use crate::{math::median, parallel};
use glam::{DVec3, Vec3};

/// The bulk's place and size are estimated from this many particles.
const SAMPLE: usize = 4096;
/// At most one particle in this many is an outlier.
const RARITY: usize = 10;
/// Of fewer particles than this, one in [`RARITY_AMONG_FEW`] may be, if it lies past [`FARTHEST_BODY`].
const FEW: usize = 40;
const RARITY_AMONG_FEW: usize = 4;
/// Any number of rows may have a code for no data as a coordinate, if it is this many median distances away.
const FAR_CODE: f64 = 20.0;
/// The core's radius over that of the bulk. It holds all of any normal distribution.
const CORE: f64 = 2.5;
/// Outliers are left out only if the farthest is this many core radii away.
const WORTH_LEAVING: f64 = 2.4;
/// This many of the far particles are asked whether they belong to a body.
const PROBES: usize = 128;
/// Past this many bulk radii a second body is left out too, as a picture of both would show neither.
const FARTHEST_BODY: f64 = 100.0;
/// Two spheres touch if their distance is within this factor of the sum of their radii.
const CONTACT: f32 = 1.25;
/// This many far particles with exactly one value of a coordinate are rows of no data, and no flat molecule.
const NO_DATA_ROWS: usize = 16;
/// A sphere of this many typical radii is a body by itself.
const LARGE: f64 = 4.0;

type Sphere = [f32; 4];

/// A ball that reaches all particles of a cloud but its outliers.
#[derive(Clone, Copy)]
pub(super) struct Core {
    center: DVec3,
    radius: f64,
}

impl Core {
    /// The core of `cloud`, if that has outliers. One that has none costs a single pass.
    pub fn of(cloud: &[Sphere]) -> Option<Self> {
        let some = without_missing_data(sample(cloud, SAMPLE).filter(is_finite).collect())?;
        let center = middle(&some)?;
        let typical_radius = median(some.iter().map(|sphere| sphere[3].abs().into()))?;
        let distance = |sphere: &Sphere| place(sphere).as_dvec3().distance(center);
        let mut distances: Vec<_> = some.iter().map(distance).collect();
        let mut reach_without = |rarity: usize| {
            *distances.select_nth_unstable_by(some.len() - 1 - some.len() / rarity, f64::total_cmp).1 + typical_radius
        };
        let [usual, least] = [RARITY, RARITY_AMONG_FEW].map(&mut reach_without);
        let bulk = if cloud.len() < FEW && usual > FARTHEST_BODY * least { least } else { usual };

        let core = Self { center, radius: CORE * bulk };
        let far = core.outliers(cloud);
        let farthest = far.iter().map(distance).fold(0.0, f64::max);
        if farthest <= WORTH_LEAVING * core.radius {
            return None;
        }
        let bodies = parallel::each(sample(&far, PROBES), |probe| {
            let is_large = f64::from(probe[3].abs()) > LARGE * typical_radius;
            let is_body = distance(&probe) < FARTHEST_BODY * bulk && (is_large || core.is_in_cluster(&probe, &far));
            // The body may go on beyond its probes.
            if is_body { 1.5 * distance(&probe) } else { 0.0 }
        });
        let radius = bodies.into_iter().fold(core.radius, f64::max);
        (farthest > WORTH_LEAVING * radius).then_some(Self { center, radius })
    }

    #[inline]
    pub fn misses(&self, sphere: &Sphere) -> bool {
        let reach = self.radius + f64::from(sphere[3].abs());
        place(sphere).as_dvec3().distance_squared(self.center) > reach * reach
    }

    /// The spheres of `cloud` that it does not reach.
    pub fn outliers(&self, cloud: &[Sphere]) -> Vec<Sphere> {
        let of_run = |run: &[Sphere]| Vec::from_iter(run.iter().filter(|it| self.misses(it) && is_finite(it)).copied());
        parallel::join(parallel::each(cloud.chunks(parallel::RUN), of_run))
    }

    /// Whether it touches two `others`, as in a molecule. Rows of no data, which lie on top of each other or all have
    /// the same value for a missing coordinate, do not count.
    fn is_in_cluster(&self, sphere: &Sphere, others: &[Sphere]) -> bool {
        let axis = (place(sphere).as_dvec3() - self.center).abs().max_position();
        let is_level = |other: &&Sphere| other[axis] == sphere[axis];
        let is_missing = others.iter().filter(is_level).nth(NO_DATA_ROWS - 1).is_some();
        let touches = |other: &&Sphere| {
            let contact = CONTACT * (sphere[3].abs() + other[3].abs());
            let distance_squared = place(sphere).distance_squared(place(other));
            distance_squared > 0.0 && distance_squared < contact * contact && !(is_missing && is_level(other))
        };
        others.iter().filter(touches).nth(1).is_some()
    }
}

/// The median along each axis.
fn middle(spheres: &[Sphere]) -> Option<DVec3> {
    let along = |axis: usize| median(spheres.iter().map(|sphere| sphere[axis].into()));
    Some(DVec3::new(along(0)?, along(1)?, along(2)?))
}

/// `spheres` with each place once and without those that share one far value of a coordinate, if several are left.
fn without_missing_data(mut spheres: Vec<Sphere>) -> Option<Vec<Sphere>> {
    spheres.sort_unstable_by_key(|sphere| sphere.map(f32::to_bits));
    spheres.dedup_by_key(|sphere| place(sphere));
    let center = middle(&spheres)?;
    let far = FAR_CODE * median(spheres.iter().map(|sphere| place(sphere).as_dvec3().distance(center)))?;
    for axis in 0..3 {
        let is_far = |value: &f32| (f64::from(*value) - center[axis]).abs() > far;
        let mut values: Vec<_> = spheres.iter().map(|sphere| sphere[axis]).filter(is_far).collect();
        values.sort_unstable_by(f32::total_cmp);
        for run in values.chunk_by(|a, b| a == b).filter(|run| run.len() >= NO_DATA_ROWS.max(values.len() / 4)) {
            spheres.retain(|sphere| sphere[axis] != run[0]);
        }
    }
    (spheres.len() >= RARITY_AMONG_FEW).then_some(spheres)
}

/// All of `spheres`, or `size` of them at steps of the golden ratio, which no period in a file can follow.
fn sample(spheres: &[Sphere], size: usize) -> impl Iterator<Item = Sphere> {
    let scattered = |step: usize| {
        let fraction = (step as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        ((u128::from(fraction) * spheres.len() as u128) >> 64) as usize
    };
    (0..size.min(spheres.len())).map(move |step| spheres[if spheres.len() <= size { step } else { scattered(step) }])
}

#[inline]
pub(super) fn place(sphere: &Sphere) -> Vec3 {
    Vec3::from_slice(sphere)
}

fn is_finite(sphere: &Sphere) -> bool {
    sphere.iter().all(|value| value.is_finite())
}
