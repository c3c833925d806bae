//! Cuts with planes. The copies that no plane passes through stay instances.

mod crossed;

use super::{Fixed, error::AtKey, model::Piece};
use crate::{
    Error, Result,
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
struct Plane {
    normal: DVec3,
    limit: f64,
}

/// A box around the centres in all copies of all pieces.
fn bounds(pieces: &[Piece], origin: DVec3) -> Bounds {
    let around = |piece: &Piece| {
        let own = piece.model.bounds();
        let shift = DAffine3::from_translation(origin);
        piece.copies.iter().map(|&copy| own.transformed(&(copy * shift))).fold(Bounds::EMPTY, Bounds::union)
    };
    pieces.iter().map(around).fold(Bounds::EMPTY, Bounds::union)
}

/// What `cuts` leave of `pieces`. If `strict`, that must be something.
pub(super) fn apply(
    pieces: Vec<Piece>,
    origin: DVec3,
    cuts: &[Cut],
    strict: bool,
    form: CutForm,
    fixed: &mut Fixed,
) -> Result<Vec<Piece>, KeyError> {
    if cuts.is_empty() || pieces.iter().all(|piece| piece.model.spheres.is_empty()) {
        return Ok(pieces);
    }
    let [min, max] = *fixed.uncut.get_or_insert_with(|| {
        let Bounds { min, max } = bounds(&pieces, origin);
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
        Ok(Plane { normal, limit })
    };
    let planes: Vec<_> = cuts.iter().enumerate().map(plane).collect::<Result<_, KeyError>>()?;
    let mut left = Vec::new();
    for Piece { model, copies } in pieces {
        let way = |copy: DAffine3| {
            let to_scene = copy * DAffine3::from_translation(origin);
            Way { planes: planes.iter().map(|plane| plane.before(&to_scene)).collect(), copies: vec![copy] }
        };
        left.extend(
            crossed::cut(model, copies.into_iter().map(way).collect(), origin, tolerance / 1e3, form).at(&["cut"])?,
        );
    }
    left.retain(|piece| !piece.model.spheres.is_empty() && !piece.copies.is_empty());
    if strict && left.is_empty() {
        let [min, max] = [whole.min, whole.max].map(|corner| corner.as_vec3());
        let help = format!("each normal points to the side that goes; the particles lie between {min} and {max}");
        return Err(Error::new("the cuts leave no particles").help(help)).at(&["cut"]);
    }
    Ok(left)
}

impl Plane {
    #[inline]
    fn keeps(&self, point: DVec3) -> bool {
        self.normal.dot(point) <= self.limit
    }

    /// The plane that `transform` maps to this one.
    fn before(&self, transform: &DAffine3) -> Self {
        let normal = transform.matrix3.transpose() * self.normal;
        Self { normal, limit: self.limit - self.normal.dot(transform.translation) }
    }
}
