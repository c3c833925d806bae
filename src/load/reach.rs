//! How far the copies of a part reach in some directions.

use super::{framing::both_ways, outliers::Core};
use crate::{
    parallel,
    shapes::{ShapeList, match_list},
    stage::{Bounds, Part, Placement, Shapes},
};
use glam::{DMat3, DVec3};
use std::ops::Range;

/// Past this many shapes over all copies of a part, the box around it stands in for it.
const MOST_COPIED_SHAPES: usize = 30_000_000;
/// Directions are measured this many at a time, which the compiler keeps in lanes.
const LANES: usize = 8;

/// The greatest `point · direction` in `part` for each of `directions`, with its radii multiplied by `radius_scale`.
pub(super) fn of_part(part: &Part, core: Option<Core>, directions: &[DVec3], radius_scale: f32) -> Vec<f64> {
    let measure = |directions: &[DVec3], radius_scale: f32| {
        let of_task = |directions: &[DVec3]| {
            let each = directions.chunks(LANES).flat_map(|some| of_shapes(&part.shapes, core, some, radius_scale));
            Vec::from_iter(each.map(f64::from))
        };
        let per_task = LANES * parallel::RUN.div_ceil(part.shapes.count().max(1));
        if directions.len() <= per_task {
            of_task(directions)
        } else {
            parallel::each(directions.chunks(per_task), of_task).concat()
        }
    };
    if let [copy] = &part.placements[..] {
        let turned: Vec<_> = directions.iter().map(|&direction| turned(copy, direction)).collect();
        let local = directions.iter().zip(measure(&turned, radius_scale));
        return local.map(|(&direction, local)| of_origin(part, copy, direction) + local).collect();
    }
    let mut reach = vec![f64::NEG_INFINITY; directions.len()];
    let bounds = match core {
        Some(_) => box_within(&measure(&both_ways(DVec3::AXES), 1.0)),
        None => part.shapes.bounds(),
    };
    if !bounds.is_finite() {
        return reach;
    }
    let is_boxed = part.placements.len().saturating_mul(part.shapes.count()) > MOST_COPIED_SHAPES;
    let local = |turned: &[DVec3]| match is_boxed {
        true => turned.iter().map(|&direction| of_box(&bounds, direction)).collect(),
        false => measure(turned, radius_scale),
    };
    // The copy whose ball leads in a direction is measured first, and then only those whose balls reach past it.
    let balls = parallel::each(part.placements.chunks(parallel::RUN), |run| Balls::new(part, run, &bounds));
    let leaders = parallel::each(directions, |&direction| {
        let leaders = balls.iter().filter_map(|balls| balls.leader(direction));
        leaders.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, copy)| copy)
    });
    let leaders: Vec<_> = leaders.into_iter().enumerate().filter_map(|(at, copy)| Some((at, copy?))).collect();
    widen(&mut reach, part, directions, &leaders, &local);
    for balls in &balls {
        let past = |at: usize| Vec::from_iter(balls.past(directions[at], reach[at]).map(|copy| (at, copy)));
        let rivals = parallel::each(0..directions.len(), past).concat();
        widen(&mut reach, part, directions, &rivals, &local);
    }
    reach
}

/// Makes `reach` hold each copy in the direction that is numbered with it. `local` measures the shapes in their own axes.
fn widen(
    reach: &mut [f64],
    part: &Part,
    directions: &[DVec3],
    copies: &[(usize, &Placement)],
    local: &dyn Fn(&[DVec3]) -> Vec<f64>,
) {
    let turn = |&(at, copy): &(usize, &Placement)| turned(copy, directions[at]);
    let alike = || copies.chunk_by(|a, b| turn(a) == turn(b));
    let distinct: Vec<_> = alike().map(|copies| turn(&copies[0])).collect();
    for (copies, local) in alike().zip(local(&distinct)) {
        for &(at, copy) in copies {
            reach[at] = reach[at].max(of_origin(part, copy, directions[at]) + local);
        }
    }
}

/// The shapes stay where they are, and each copy turns a direction into their axes.
fn turned(copy: &Placement, direction: DVec3) -> DVec3 {
    copy.transform.matrix3.transpose() * direction
}

fn of_origin(part: &Part, copy: &Placement, direction: DVec3) -> f64 {
    copy.transform.transform_point3(part.origin).dot(direction)
}

/// A ball around each of some copies.
struct Balls<'a> {
    copies: &'a [Placement],
    balls: Vec<(DVec3, f64)>,
}

impl<'a> Balls<'a> {
    fn new(part: &Part, copies: &'a [Placement], bounds: &Bounds) -> Self {
        // With room for the rounding of shapes in f32.
        let radius = bounds.size().length() / 2.0 + 1e-5 * bounds.min.abs().max(bounds.max.abs()).length();
        let around = |copy: &Placement| {
            let center = copy.transform.transform_point3(part.origin + bounds.center());
            (center, radius * greatest_stretch(copy.transform.matrix3) + 1e-14 * center.abs().element_sum())
        };
        Self { copies, balls: copies.iter().map(around).collect() }
    }

    fn reaches(&self, direction: DVec3) -> impl Iterator<Item = (f64, &'a Placement)> {
        let length = direction.length();
        self.balls.iter().map(move |&(center, radius)| center.dot(direction) + radius * length).zip(self.copies)
    }

    fn leader(&self, direction: DVec3) -> Option<(f64, &'a Placement)> {
        let mut leader = None;
        let mut farthest = f64::NEG_INFINITY;
        for ball in self.reaches(direction) {
            if ball.0 > farthest {
                farthest = ball.0;
                leader = Some(ball);
            }
        }
        leader
    }

    fn past(&self, direction: DVec3, reach: f64) -> impl Iterator<Item = &'a Placement> {
        self.reaches(direction).filter(move |ball| ball.0 > reach).map(|(_, copy)| copy)
    }
}

/// At least the factor by which `matrix` lengthens any vector, and exactly that if it keeps angles.
fn greatest_stretch(matrix: DMat3) -> f64 {
    ((matrix.transpose() * matrix).abs() * DVec3::ONE).max_element().sqrt()
}

/// The reach of two things together.
pub(super) fn greatest(reach: &[f64], other: &[f64]) -> Vec<f64> {
    reach.iter().zip(other).map(|(a, b)| a.max(*b)).collect()
}

/// The box that reaches so far both ways along each axis.
pub(super) fn box_within(reach: &[f64]) -> Bounds {
    Bounds { min: -DVec3::new(reach[1], reach[3], reach[5]), max: DVec3::new(reach[0], reach[2], reach[4]) }
}

pub(super) fn of_box(bounds: &Bounds, direction: DVec3) -> f64 {
    (bounds.min * direction).max(bounds.max * direction).element_sum()
}

/// The reach along up to [`LANES`] directions.
fn of_shapes(shapes: &Shapes, core: Option<Core>, directions: &[DVec3], radius_scale: f32) -> [f32; LANES] {
    let mut axes = [[0.0; LANES]; 4];
    for (lane, direction) in directions.iter().enumerate() {
        let row = direction.as_vec3().extend(direction.length() as f32 * radius_scale);
        (0..4).for_each(|axis| axes[axis][lane] = row[axis]);
    }
    let of_run = |run: Range<usize>| match shapes.spheres().zip(core) {
        Some((spheres, core)) => {
            match_list!(shapes, list: L => of_list::<L>(list, run.filter(|&at| !core.misses(&spheres[at])), &axes))
        }
        None => match_list!(shapes, list: L => of_list::<L>(list, run, &axes)),
    };
    if shapes.count() <= parallel::RUN {
        return of_run(0..shapes.count());
    }
    let runs = parallel::map(shapes.count(), of_run);
    runs.into_iter().fold([f32::NEG_INFINITY; LANES], |a, b| std::array::from_fn(|lane| a[lane].max(b[lane])))
}

/// `axes` holds x, y and z of each direction, and the factor on radii. Plain loops let the compiler keep them in lanes.
#[inline(never)]
fn of_list<L: ShapeList>(list: &L, indices: impl Iterator<Item = usize>, axes: &[[f32; LANES]; 4]) -> [f32; LANES] {
    let [x, y, z, length] = *axes;
    let mut reach = [f32::NEG_INFINITY; LANES];
    for index in indices {
        for (center, radius) in list.hull(index) {
            for lane in 0..LANES {
                let ball = center.x * x[lane] + center.y * y[lane] + center.z * z[lane] + radius.abs() * length[lane];
                // Adding `0 * ball` makes infinity NaN, so both lose the comparison.
                let ball = ball + 0.0 * ball;
                reach[lane] = if ball > reach[lane] { ball } else { reach[lane] };
            }
        }
    }
    reach
}
