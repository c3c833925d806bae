//! The surface of one residue: a cross-section that is swept along the path, and closed where nothing follows.

use super::{
    Stretch,
    detail::Detail,
    forms::Form,
    path::{Path, Station},
    profile::{Profile, Profiles, direction},
    strips::Strips,
};
use crate::{figure::styles::Look, stage::Rgb};
use glam::{Vec2, Vec3};
use std::f32::consts::FRAC_PI_2;

/// How far a chain goes on past the node of its last residue, in residues.
const OVERHANG: f32 = 0.3;
/// A strand starts late on the way from the residue before, once the path has turned into it.
const STRAND_START: f32 = 0.75;
/// Colours whose square roots differ by less than this are shades of a gradient, and blend.
const SHADE: f32 = 0.08;
/// The share of a residue over which the slope of its surface is measured.
const SLOPE_STEP: f32 = 0.02;

/// The part of a cartoon that belongs to one residue.
pub(super) struct Piece<'a> {
    pub color: Rgb,
    path: &'a Path,
    residue: usize,
    form: Form,
    /// This and the next three are at its start and its end.
    offsets: [f32; 2],
    profiles: [&'a Profile; 2],
    colors: [Rgb; 2],
    /// The cross-sections with which its neighbours meet it, if they are drawn.
    neighbours: [Option<&'a Profile>; 2],
}

impl<'a> Piece<'a> {
    pub fn new(stretch: &'a Stretch, residue: usize, profiles: &'a Profiles, look: &Look) -> Self {
        let color = look.color(stretch.monomers[residue].guide);
        let beside = [residue.checked_sub(1), Some(residue + 1).filter(|&next| next < stretch.monomers.len())];
        let drawn = beside.map(|other| other.filter(|&other| stretch.is_kept[other]));
        let blended = |other: Option<usize>| {
            let other = other.map_or(color, |other| look.color(stretch.monomers[other].guide));
            if other.map(f32::sqrt).abs_diff_eq(color.map(f32::sqrt), SHADE) { color.midpoint(other) } else { color }
        };
        // Where the residue `next` takes over from the one before it.
        let border = |next: usize| match stretch.forms[next - 1..=next] {
            [before, Form::Strand] if before != Form::Strand => STRAND_START,
            _ => 0.5,
        };
        let before = beside[0].map_or(OVERHANG, |_| 1.0 - border(residue));
        let after = beside[1].map_or(OVERHANG, border);
        let form = stretch.forms[residue];
        Self {
            color,
            path: &stretch.path,
            residue,
            form,
            offsets: [-before, after],
            profiles: profiles.of(form),
            colors: drawn.map(blended),
            neighbours: [0, 1].map(|end| drawn[end].map(|other| profiles.of(stretch.forms[other])[1 - end])),
        }
    }

    pub fn sweep(&self, detail: Detail, strips: &mut Strips) {
        let [start, end] = self.offsets.map(|offset| self.path.at(self.residue, offset));
        match self.neighbours[0] {
            None => cap(self.profiles[0], start, -1.0, detail.quarter, self.colors[0], strips),
            // The back of a strand or of an arrowhead.
            Some(narrower) if narrower != self.profiles[0] => {
                strips.restart();
                for profile in [narrower, self.profiles[0]] {
                    strips.ring(
                        profile.points.iter().map(|&(place, _)| (start.point(place), -start.tangent)),
                        self.color,
                    );
                }
            }
            Some(_) => {}
        }
        strips.restart();
        for step in 0..=detail.steps {
            let share = step as f32 / detail.steps as f32;
            let color = self.color.lerp(self.colors[usize::from(share > 0.5)], (2.0 * share - 1.0).abs());
            strips.ring(self.ring(share), color);
        }
        if self.neighbours[1].is_none() {
            cap(self.profiles[1], end, 1.0, detail.quarter, self.colors[1], strips);
        }
    }

    /// The vertices at `share` of the way from its start to its end.
    fn ring(&self, share: f32) -> impl Iterator<Item = (Vec3, Vec3)> {
        let [behind, here, ahead] = [share - SLOPE_STEP, share, share + SLOPE_STEP].map(|share| {
            let station = self.path.at(self.residue, self.offsets[0] * (1.0 - share) + self.offsets[1] * share);
            let change = if self.form == Form::Arrowhead { share } else { share * share * (3.0 - 2.0 * share) };
            (station, change)
        });
        let [from, to] = self.profiles;
        from.points.iter().zip(&to.points).map(move |(from, to)| {
            let place = |change: f32| from.0.lerp(to.0, change);
            let (station, change) = here;
            let outward = station.offset(from.1.lerp(to.1, change));
            let along =
                ahead.0.place - behind.0.place + (ahead.0.offset(place(ahead.1)) - behind.0.offset(place(behind.1)));
            let normal = station.tangent.cross(outward).cross(along);
            // On the inside of a sharp turn, the surface folds over itself.
            let normal = if normal.dot(outward) > 0.0 { normal } else { outward };
            (station.point(place(change)), normal.normalize_or_zero())
        })
    }
}

impl Station {
    /// A vector of the cross-section in space.
    #[inline]
    pub fn offset(&self, vector: Vec2) -> Vec3 {
        vector.x * self.side + vector.y * self.tangent.cross(self.side)
    }

    #[inline]
    pub fn point(&self, place: Vec2) -> Vec3 {
        self.place + self.offset(place)
    }
}

/// Closes the start of a sweep if `sign` is -1, and its end if it is 1. A dome takes `steps` from rim to tip.
pub(super) fn cap(profile: &Profile, station: Station, sign: f32, steps: usize, color: Rgb, strips: &mut Strips) {
    let outward = sign * station.tangent;
    let is_flat = profile.dome == 0.0;
    let steps = if is_flat { 1 } else { steps };
    strips.restart();
    for step in 0..=steps {
        let step = if sign < 0.0 { steps - step } else { step };
        let latitude = if step == steps { Vec2::Y } else { direction(FRAC_PI_2 * step as f32 / steps as f32) };
        let vertex = |&(place, normal): &(Vec2, Vec2)| {
            let normal = if is_flat { outward } else { station.offset(normal * latitude.x) + outward * latitude.y };
            (station.point(place * latitude.x) + outward * (profile.dome * latitude.y), normal)
        };
        strips.ring(profile.points.iter().map(vertex), color);
    }
}
