//! Three arrows along the axes.

use super::{
    Theme,
    bitmap::{self, Bitmap, Mask},
    panels::Drawing,
    text,
};
use glam::{IVec2, Vec2, Vec3};

/// The length of an arrow that lies in the plane of the picture, and other measures of it, in ems.
const ARM: f32 = 1.9;
const SHAFT_RADIUS: f32 = 0.05;
const HEAD_LENGTH: f32 = 0.55;
const HEAD_RADIUS: f32 = 0.2;
/// From an arrow's tip to the middle of its letter.
const LETTER_GAP: f32 = 0.5;
const ON_LIGHT: [[u8; 3]; 3] = [[200, 45, 40], [30, 135, 60], [35, 90, 200]];
const ON_DARK: [[u8; 3]; 3] = [[255, 110, 100], [95, 205, 115], [110, 160, 255]];

/// It has room for the `axes` to turn any way, about its middle.
pub(super) fn drawing(axes: [[f32; 3]; 3], em: f32, theme: Theme) -> Drawing<'static> {
    let half = bitmap::pixels(ARM + LETTER_GAP + 0.35, em) + bitmap::halo_room(em);
    let size = IVec2::splat(2 * half);
    Drawing::new(size, move || {
        let origin = Vec2::splat(half as f32);
        let axes = axes.map(|[right, up, towards]| Vec3::new(right, -up, towards));
        let colors = if theme.is_dark() { ON_DARK } else { ON_LIGHT };
        let mut order = [0, 1, 2];
        order.sort_by(|&a, &b| axes[a].z.total_cmp(&axes[b].z));
        let mut shapes = Vec::new();
        for axis in order {
            shapes.extend(arrow(origin, axes[axis], em, colors[axis]));
        }
        for (axis, letter) in ["x", "y", "z"].into_iter().enumerate() {
            let middle = origin + letter_place(axes, axis) * em;
            let baseline = middle + Vec2::new(-text::width(letter, em) / 2.0, 0.23 * em);
            shapes.push((text::mask(letter, em).moved(baseline.round().as_ivec2()), colors[axis]));
        }
        Bitmap::with_halo(size, em, theme.paper, &shapes)
    })
}

/// A shaft and a cone. The cone's base is darker, and shows on an arrow that points away.
fn arrow(origin: Vec2, axis: Vec3, em: f32, color: [u8; 3]) -> Vec<(Mask, [u8; 3])> {
    let seen = axis.truncate();
    let along = seen.try_normalize().unwrap_or(Vec2::X);
    let tip = origin + seen * ARM * em;
    let neck = origin + seen * (ARM - HEAD_LENGTH) * em;
    let shaft = along.perp() * (SHAFT_RADIUS * em).max(0.6);
    let across = along.perp() * HEAD_RADIUS * em;
    let base = Mask::ellipse(neck, across, along * axis.z.abs() * HEAD_RADIUS * em);
    let shade = if axis.z < -0.05 { color.map(|channel| channel - channel / 3) } else { color };
    vec![
        (Mask::polygon([neck + across, tip, neck - across]), color),
        (base, shade),
        (Mask::polygon([origin + shaft, neck + shaft, neck - shaft, origin - shaft]), color),
        (Mask::disc(origin, shaft.length()), color),
    ]
}

/// In ems from the origin: past the arrow's tip, or away from the other two as it turns towards the camera.
fn letter_place(axes: [Vec3; 3], axis: usize) -> Vec2 {
    let seen = axes[axis].truncate();
    let others = axes.iter().map(|other| other.truncate()).sum::<Vec2>() - seen;
    let end_on = (1.0 - 3.0 * seen.length()).max(0.0);
    let away = (seen - others.normalize_or_zero() * end_on).try_normalize().unwrap_or(Vec2::Y);
    seen * ARM + away * (LETTER_GAP + end_on * HEAD_RADIUS)
}
