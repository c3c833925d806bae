//! Whether a doubtful column holds radii, or masses, intensities or distances.

use super::{Fixed, data::center, spacing::sample};
use crate::{
    Notice,
    formats::particles::Frame,
    math::median,
    parallel,
    scene::{Representation, Style},
};

/// A typical sphere that holds the centres of so many others has no real radius. Those of a clump hold a few.
const SWALLOWED: f64 = 32.0;
/// Fewer particles than this may well lie within each other.
const LEAST_JUDGED: usize = 5;
/// How many spheres are looked into.
const PROBES: usize = 127;

/// The note on a doubtful column, and whether it is taken as the radius.
fn judge(frame: &Frame) -> Option<(bool, Notice)> {
    let name = frame.doubtful_radius.as_ref().filter(|_| !frame.spheres.is_empty())?;
    let fault = if !frame.has_radius {
        "has values that no radius has"
    } else if frame.spheres.len() >= LEAST_JUDGED && is_distance(frame) {
        "is the distance from the origin"
    } else if frame.spheres.len() >= LEAST_JUDGED && dwarfs_spacing(frame) {
        "dwarfs the spacing"
    } else {
        return Some((true, Notice::guess(format!("`{name}` is taken as the radius"), "`radius`")));
    };
    let key = if frame.has_radius { format!("`columns.radius = \"{name}\"`") } else { "`radius`".to_owned() };
    Some((false, Notice::guess(format!("`{name}` {fault}, so it is not taken as the radius"), key)))
}

/// Takes the radii from `frame` if they are none.
pub(crate) fn settle(frame: &mut Frame, style: &Style, fixed: &mut Fixed, notes: &mut Vec<Notice>) {
    if style.radius.is_some() || style.style == Some(Representation::Sticks) {
        return;
    }
    if fixed.has_radii.is_none()
        && let Some((has_radii, note)) = judge(frame)
    {
        fixed.has_radii = Some(has_radii);
        notes.extend(is_news(frame, has_radii).then_some(note));
    }
    if fixed.has_radii == Some(false) && frame.has_radius {
        frame.drop_radii();
    }
}

/// Whether the verdict needs telling. A column called `r` that is drawn as the radius surprises nobody.
fn is_news(frame: &Frame, has_radii: bool) -> bool {
    !has_radii || frame.doubtful_radius.as_ref().is_some_and(|name| name.starts_with("column_"))
}

/// Whether it is the r of spherical or cylindrical coordinates.
fn is_distance(frame: &Frame) -> bool {
    let spheres = || sample(frame.spheres.len(), PROBES).map(|at| &frame.spheres[at]);
    let is_varied = spheres().any(|sphere| (sphere[3] - frame.spheres[0][3]).abs() > 0.05 * sphere[3]);
    let fits = |length: fn(glam::DVec3) -> f64| {
        let error = |sphere: &[f32; 4]| length(frame.origin + center(sphere).as_dvec3()) / f64::from(sphere[3]) - 1.0;
        10 * spheres().filter(|sphere| error(sphere).abs() < 0.02).count() >= 9 * spheres().count()
    };
    is_varied && (fits(|place| place.length()) || fits(|place| place.truncate().length()))
}

fn dwarfs_spacing(frame: &Frame) -> bool {
    let count = frame.spheres.len();
    let limit = SWALLOWED.min(0.75 * (count - 1) as f64);
    // Real radii show in a small sample, so they cost next to nothing.
    let rough = centers_held(frame, 256);
    rough.iter().sum::<f64>() >= limit / 8.0 * PROBES.min(count) as f64
        && median(centers_held(frame, 8).into_iter()).is_some_and(|held| held >= limit)
}

/// For some of the spheres, how many other centres each holds, judging by one particle in `step`.
fn centers_held(frame: &Frame, step: usize) -> Vec<f64> {
    let count = frame.spheres.len();
    let others: Vec<_> =
        sample(count, (count / step).max(1024)).map(|at| center(&frame.spheres[at]).as_dvec3()).collect();
    parallel::each(sample(count, PROBES), |probe| {
        let sphere = &frame.spheres[probe];
        let place = center(sphere).as_dvec3();
        let inside = f64::MIN_POSITIVE..f64::from(sphere[3]).powi(2);
        let held = others.iter().filter(|other| inside.contains(&other.distance_squared(place))).count();
        held as f64 * count as f64 / others.len() as f64
    })
}
