//! The cross-sections of tubes and ribbons. All have the same number of points, so that one can turn into another.

use super::{detail::Detail, forms::Form};
use glam::Vec2;
use std::f32::consts::FRAC_PI_2;

/// Radii, in ångström.
const LOOP: f32 = 0.24;
const TRACE: f32 = 0.45;
const NUCLEIC: f32 = 0.7;
/// Half the width and half the thickness.
const HELIX: Vec2 = Vec2::new(1.25, 0.25);
const STRAND: Vec2 = Vec2::new(1.1, 0.25);
const ARROWHEAD: Vec2 = Vec2::new(1.8, STRAND.y);
/// The radius of a strand's edges.
const BEVEL: f32 = 0.08;

/// A closed curve, counter-clockwise, with x across the ribbon.
#[derive(PartialEq)]
pub(super) struct Profile {
    /// With the normal at each.
    pub points: Vec<(Vec2, Vec2)>,
    /// How far the dome that closes it stands out. A flat end has none.
    pub dome: f32,
}

pub(super) struct Profiles {
    tube: Profile,
    trace: Profile,
    nucleic: Profile,
    helix: Profile,
    strand: Profile,
    arrowhead: Profile,
}

impl Profile {
    pub fn ellipse(radii: Vec2, detail: Detail) -> Self {
        let step = FRAC_PI_2 / detail.quarter as f32;
        // The curve runs between the corners and the sides of a coarse polygon.
        let radii = radii / libm::cosf(step / 2.0).sqrt();
        let point = |at: usize| {
            let unit = direction((at as f32 + 0.5) * step);
            (unit * radii, (unit / radii).normalize_or(unit))
        };
        Self::mirrored((0..detail.quarter).map(point).collect(), radii.y)
    }

    fn rectangle(half: Vec2, bevel: f32, detail: Detail) -> Self {
        let point = |at: usize| {
            let share = if detail.quarter == 1 { 0.8 } else { at as f32 / (detail.quarter - 1) as f32 };
            let normal = direction(share * FRAC_PI_2);
            (half - bevel + bevel * normal, normal)
        };
        Self::mirrored((0..detail.quarter).map(point).collect(), 0.0)
    }

    /// From its first quarter.
    fn mirrored(mut points: Vec<(Vec2, Vec2)>, dome: f32) -> Self {
        for mirror in [Vec2::new(-1.0, 1.0), Vec2::new(1.0, -1.0)] {
            let image: Vec<_> = points.iter().rev().map(|&(place, normal)| (place * mirror, normal * mirror)).collect();
            points.extend(image);
        }
        Self { points, dome }
    }
}

/// The cosine and sine of `angle`.
pub(super) fn direction(angle: f32) -> Vec2 {
    Vec2::new(libm::cosf(angle), libm::sinf(angle))
}

impl Profiles {
    pub fn new(detail: Detail, scale: f32) -> Self {
        let ellipse = |radii: Vec2| Profile::ellipse(radii * scale, detail);
        let rectangle = |half: Vec2| Profile::rectangle(half * scale, BEVEL * scale, detail);
        Self {
            tube: ellipse(Vec2::splat(LOOP)),
            trace: ellipse(Vec2::splat(TRACE)),
            nucleic: ellipse(Vec2::splat(NUCLEIC)),
            helix: ellipse(HELIX),
            strand: rectangle(STRAND),
            arrowhead: rectangle(ARROWHEAD),
        }
    }

    /// Those at the start and the end of a residue.
    pub fn of(&self, form: Form) -> [&Profile; 2] {
        match form {
            Form::Loop => [&self.tube; 2],
            Form::HelixStart => [&self.tube, &self.helix],
            Form::Helix => [&self.helix; 2],
            Form::HelixEnd => [&self.helix, &self.tube],
            Form::Strand => [&self.strand; 2],
            Form::Arrowhead => [&self.arrowhead, &self.tube],
            Form::Trace => [&self.trace; 2],
            Form::Nucleic => [&self.nucleic; 2],
        }
    }
}
