//! Whether a doubtful column holds radii, or masses, intensities or distances.

use super::{
    Fixed,
    data::{Kind, center},
    error::brief,
    spacing::{Spacing, sample},
};
use crate::{
    Notice,
    formats::particles::Frame,
    math::median,
    parallel,
    scene::{Representation, Style},
    stage::Bounds,
};

/// A typical sphere that holds the centres of so many others has no real radius. Those of a clump hold a few.
const SWALLOWED: f64 = 32.0;
/// Fewer particles than this may well lie within each other.
const LEAST_JUDGED: usize = 5;
/// How many spheres are looked into.
const PROBES: usize = 127;
/// Spheres whose radii are under this share of their spacing would not be seen.
const LEAST_SHARE: f64 = 0.005;
/// Whole numbers of over this share of the spacing would merge the spheres, and are types or counts.
const MERGING_SHARE: f64 = 0.75;
/// A column that is zero in one row of so many is a flag or a count.
const ZERO_SHARE: usize = 10;
/// A radius may be wild if it is this many times the typical one.
const WILD: f32 = 20.0;

/// The note on a doubtful column, and whether it is taken as the radius.
fn judge(frame: &Frame) -> Option<(bool, Notice)> {
    let name = frame.doubtful_radius.as_ref().filter(|_| !frame.spheres.is_empty())?;
    let fault = if !frame.has_radius {
        "has values that no radius has"
    } else if frame.spheres.len() >= LEAST_JUDGED && is_distance(frame) {
        "is the distance from the origin"
    } else if frame.spheres.len() >= LEAST_JUDGED && dwarfs_spacing(frame) {
        "dwarfs the spacing"
    } else if frame.spheres.len() >= LEAST_JUDGED && is_dwarfed(frame) {
        "is tiny beside the spacing"
    } else if is_unnamed(frame) && is_often_zero(frame) {
        "is often zero"
    } else if is_unnamed(frame) && frame.spheres.len() >= LEAST_JUDGED && is_type(frame) {
        "has whole numbers that would merge the spheres"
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
    !has_radii || is_unnamed(frame)
}

fn is_unnamed(frame: &Frame) -> bool {
    frame.doubtful_radius.as_ref().is_some_and(|name| name.starts_with("column_"))
}

/// Gives the typical radius to the few spheres that would hide all others inside them, unless they may be of glass.
pub(super) fn replace_wild(frame: &mut Frame, style: &Style) -> Option<Notice> {
    let is_told = style.columns.as_ref().is_some_and(|told| told.radius.is_some() || told.diameter.is_some());
    let has_materials = Kind::overrides(style).any(|(_, table)| table.values().any(|keys| keys.material.is_some()));
    let is_used = frame.has_radius && style.radius.is_none() && style.style != Some(Representation::Sticks);
    if !is_used || is_told || has_materials || frame.spheres.len() < LEAST_JUDGED {
        return None;
    }
    let typical = median(some_radii(frame)).filter(|&radius| radius > 0.0)? as f32;
    let places: Vec<_> = sample(frame.spheres.len(), PROBES).map(|at| center(&frame.spheres[at])).collect();
    let scale = style.radius_scale.unwrap_or(1.0) as f32;
    let wild = parallel::gather(frame.spheres.len(), |at| {
        let sphere = &frame.spheres[at];
        let mut outside = places.iter().filter(|place| place.distance(center(sphere)) > scale * sphere[3]);
        (sphere[3] > WILD * typical && outside.nth(places.len() / 10).is_none()).then_some(at)
    });
    wild.iter().for_each(|&at| frame.spheres[at][3] = typical);
    let subject = match wild.len() {
        0 => return None,
        1 => "1 wild radius".to_owned(),
        count => format!("{count} wild radii"),
    };
    let chosen = format!("{subject} would hide all other particles, so {} is used instead", brief(typical.into()));
    Some(Notice::guess(chosen, "`columns.radius`"))
}

fn some_radii(frame: &Frame) -> impl Iterator<Item = f64> {
    sample(frame.spheres.len(), PROBES).map(|at| frame.spheres[at][3].into())
}

/// The share of the spacing that `radius` is.
fn share_of_spacing(frame: &Frame, radius: f64) -> Option<f64> {
    let spacing = Spacing::of(frame, None);
    spacing.is_measured.then(|| radius / f64::from(spacing.diameter))
}

fn is_dwarfed(frame: &Frame) -> bool {
    let count = frame.spheres.len();
    let largest = some_radii(frame).fold(0.0, f64::max);
    // The spacing is at most that of an even cloud, which spares real radii the measuring.
    let around = Bounds::around(sample(count, PROBES).map(|at| center(&frame.spheres[at]).as_dvec3()));
    largest < LEAST_SHARE * around.size().length() / (count as f64).cbrt()
        && share_of_spacing(frame, largest).is_some_and(|share| share < LEAST_SHARE)
}

fn is_often_zero(frame: &Frame) -> bool {
    ZERO_SHARE * some_radii(frame).filter(|&radius| radius == 0.0).count() >= some_radii(frame).count()
}

fn is_type(frame: &Frame) -> bool {
    let share = || share_of_spacing(frame, median(some_radii(frame))?);
    some_radii(frame).all(|radius| radius.fract() == 0.0) && share().is_some_and(|share| share > MERGING_SHARE)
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
