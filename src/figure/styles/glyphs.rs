//! What arrows and ellipsoids share: finding their columns, and painting them as their particles.

use super::{Look, arrows, ellipsoids};
use crate::{
    figure::data::position,
    formats::particles::Frame,
    parallel,
    scene::Particles,
    stage::{Form, Materials, Part, Quadrics, Shapes, Stage},
};
use glam::{DQuat, DVec3, Vec3};
use std::collections::BTreeSet;

/// The materials and colours of some particles, as a [`Part`] holds them.
pub(super) type Coat = (Materials, Vec<[u8; 3]>);

/// Where `frame` has the columns `names`, if it has them all.
pub(super) fn find_columns(frame: &Frame, names: &[String]) -> Option<Vec<usize>> {
    names.iter().map(|name| position(frame.columns.iter().map(|column| &column.name), name)).collect()
}

/// The values of `particle` in the columns at `places`, and zero for those that it lacks.
#[inline]
pub(super) fn row<const N: usize>(frame: &Frame, places: &[usize], particle: usize) -> [f64; N] {
    std::array::from_fn(|axis| places.get(axis).map_or(0.0, |&place| frame.columns[place].values[particle]))
}

/// Turns the vectors and quaternions that any style of `given` draws.
pub(in crate::figure) fn turn(frame: &mut Frame, given: &Particles, rotation: DQuat) {
    let vectors: BTreeSet<_> = given.styles().filter_map(|style| arrows::columns(frame, &style)).collect();
    let shapes = given.styles().filter_map(|style| ellipsoids::Columns::find(frame, &style));
    let quaternions: BTreeSet<_> = shapes.map(|columns| columns.quaternion).collect();
    for places in vectors {
        change_rows(frame, &places, |row| (rotation * DVec3::from(row)).to_array());
    }
    for places in quaternions {
        change_rows(frame, &places, |row| (rotation * ellipsoids::orientation(row)).to_array());
    }
}

/// Gives the columns at `places` the values that `change` makes of each row.
fn change_rows<const N: usize>(frame: &mut Frame, places: &[usize], change: impl Fn([f64; N]) -> [f64; N] + Sync) {
    let count = frame.spheres.len();
    let changed = |axis: usize| parallel::tabulate(count, |at| change(row(frame, places, at))[axis]);
    let columns: Vec<_> = (0..places.len()).map(changed).collect();
    places.iter().zip(columns).for_each(|(&place, values)| frame.columns[place].values = values);
}

/// What the spheres of `particles` would be painted with.
pub(super) fn coat_of(look: &Look, particles: &[u32], stage: &mut Stage) -> Coat {
    let materials = match look.paint.materials(2.0 * look.sizes.typical(look.context.frame), stage) {
        Materials::Each(each) => Materials::Each(parallel::mapped(particles, |&at| each[at as usize])),
        same => same,
    };
    let colors = look.paint.file_colors();
    let colored = if colors.is_empty() { &[] } else { particles };
    (materials, parallel::mapped(colored, |&at| colors[at as usize]))
}

/// A solid of one `form` for each of `particles`. `solid` gives its centre and its three axes.
pub(super) fn part(
    frame: &Frame,
    form: Form,
    particles: &[u32],
    (materials, colors): Coat,
    solid: &(dyn Fn(usize) -> (Vec3, [Vec3; 3]) + Sync),
) -> Part {
    let mut axes = parallel::mapped(particles, |&at| solid(at as usize).1);
    let spheres = parallel::tabulate(particles.len(), |at| {
        let size = axes[at].iter().map(|axis| axis.as_dvec3().length()).fold(0.0, f64::max);
        solid(particles[at] as usize).0.extend(size as f32).to_array()
    });
    parallel::update(&mut axes, |at, axes| *axes = axes.map(|axis| axis / spheres[at][3]));
    let shapes = Shapes::Quadrics(Quadrics { form, spheres, axes, _non_exhaustive: () });
    Part { origin: frame.origin, materials, colors, ..Part::new(shapes, 0) }
}
