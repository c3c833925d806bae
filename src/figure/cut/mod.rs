//! Cuts with planes. The copies that no plane passes through stay instances.

mod crossed;

use super::{
    Fixed,
    clearing::Group,
    copies::Copies,
    data::center,
    error::AtKey,
    model::{Kept, Piece},
};
use crate::{
    Error, Result,
    formats::particles::Frame,
    scene::{Cut, KeyError},
    stage::Bounds,
};
use crossed::Way;
use glam::{DAffine3, DVec3};

/// Particles this share of the figure's size in front of a plane stay, so that rounding does not fray a lattice plane.
const TOLERANCE: f64 = 1e-6;

/// How the copies that a plane passes through are stored. It changes the fingerprint, and the framing a little.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum CutForm {
    /// Many of them share what is left.
    #[default]
    Shared,
    /// Each has particles of its own, as in the figures of older checkpoints.
    Apart,
}

/// Keeps the points whose product with `normal` is at most `limit`.
#[derive(Clone, Copy)]
pub(super) struct Plane {
    normal: DVec3,
    limit: f64,
    /// The share of `limit` that allows for rounding.
    tolerance: f64,
}

/// The planes of `cuts`. One without a point goes through the middle of the particles that are `drawn`.
pub(super) fn planes(
    cuts: &[Cut],
    frame: &Frame,
    drawn: &Kept,
    copies: &Copies,
    fixed: &mut Fixed,
) -> Result<Vec<Plane>, KeyError> {
    if cuts.is_empty() || drawn.is_empty() {
        return Ok(Vec::new());
    }
    let [min, max] = *fixed.uncut.get_or_insert_with(|| {
        let Bounds { min, max } = bounds(frame, drawn, copies);
        [min.into(), max.into()]
    });
    let whole = Bounds { min: min.into(), max: max.into() };
    let tolerance = TOLERANCE * whole.size().length();
    let plane = |(at, cut): (usize, &Cut)| {
        let no_direction =
            || Error::new("the normal of a cut has no direction").help("point it to the side to cut away");
        let normal =
            DVec3::from(cut.normal).try_normalize().ok_or_else(no_direction).at(&["cut", &at.to_string(), "normal"])?;
        let limit = normal.dot(cut.point.map_or(whole.center(), DVec3::from)) + tolerance;
        Ok(Plane { normal, limit, tolerance })
    };
    cuts.iter().enumerate().map(plane).collect()
}

/// A box around the centres in all copies.
fn bounds(frame: &Frame, drawn: &Kept, copies: &Copies) -> Bounds {
    let count = frame.spheres.len();
    let around = |(members, copies): Group| {
        let own = members.bounds(count, |at| Bounds::around([center(&frame.spheres[at]).as_dvec3()]));
        let shift = DAffine3::from_translation(frame.origin);
        copies.iter().map(|&copy| own.transformed(&(copy * shift))).fold(Bounds::EMPTY, Bounds::union)
    };
    copies.groups(drawn, count).into_iter().map(around).fold(Bounds::EMPTY, Bounds::union)
}

/// What `planes` leave of `pieces`.
pub(super) fn apply(pieces: Vec<Piece>, origin: DVec3, planes: &[Plane], form: CutForm) -> Result<Vec<Piece>> {
    let Some(&Plane { tolerance, .. }) = planes.first() else { return Ok(pieces) };
    let mut left = Vec::new();
    for Piece { model, copies } in pieces {
        let way = |copy: DAffine3| {
            let to_scene = copy * DAffine3::from_translation(origin);
            Way { planes: planes.iter().map(|plane| plane.before(&to_scene)).collect(), copies: vec![copy] }
        };
        left.extend(crossed::cut(model, copies.into_iter().map(way).collect(), origin, tolerance / 1e3, form)?);
    }
    left.retain(|piece| !piece.model.spheres.is_empty() && !piece.copies.is_empty());
    Ok(left)
}

/// The error for cuts that leave nothing.
pub(super) fn left_nothing(fixed: &Fixed) -> KeyError {
    let [min, max] = fixed.uncut.unwrap_or_default().map(|corner| DVec3::from(corner).as_vec3());
    let help = format!("each normal points to the side that goes; the particles lie between {min} and {max}");
    KeyError::at(&["cut"], "the cuts leave no particles", help)
}

impl Plane {
    /// How far `point` is on the side that goes.
    #[inline]
    pub fn depth(&self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.limit
    }

    #[inline]
    fn keeps(&self, point: DVec3) -> bool {
        self.normal.dot(point) <= self.limit
    }

    /// The plane that `transform` maps to this one.
    fn before(&self, transform: &DAffine3) -> Self {
        let normal = transform.matrix3.transpose() * self.normal;
        Self { normal, limit: self.limit - self.normal.dot(transform.translation), ..*self }
    }
}
