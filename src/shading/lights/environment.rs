//! A map of longitude and latitude at infinity.
//!
//! Its dim parts are left to bounces, as a plain sky is. What exceeds a brightness is taken out as a [`Band`], a light
//! of its own. Blending makes each texel a tent two texels wide, so a texel that is picked by its power and a point
//! that is picked under its tent sample the band exactly: all shadow rays to a sun carry the same light.

use super::{
    FAR, LightSample,
    bands::{self, Band},
    mis_weight,
};
use crate::{
    math::{Float, Uint, Vector, Width},
    shading::{
        hashed,
        texture::{Corners, gather_texels, nearby_texel},
    },
    stage::{Picture, Wrap},
};
use glam::{DMat3, DQuat, Mat3};
use std::{f32::consts::PI, sync::Arc};

const WRAP: [Wrap; 2] = [Wrap::Repeat, Wrap::Clamp];

/// A lobe that spreads over this many texels is wide.
const WIDE_LOBE: f32 = 20_000.0;

pub(crate) struct Environment {
    picture: Arc<Picture>,
    strength: f32,
    to_world: Mat3,
    /// The greatest density of a bounce whose lobe is wide.
    most_blurred_pdf: f32,
    /// Each gets shadow rays of its own. They go from the brightest down.
    pub bands: Vec<Band>,
}

impl Environment {
    pub fn new(picture: Arc<Picture>, rotation: DQuat, strength: f32) -> Self {
        let bands = if strength > 0.0 { bands::find(&picture) } else { Vec::new() };
        let most_blurred_pdf = picture.width as f32 * picture.height as f32 / (4.0 * PI * WIDE_LOBE);
        Self { picture, strength, to_world: DMat3::from_quat(rotation).as_mat3(), most_blurred_pdf, bands }
    }

    /// The radiance along `direction`, less what shadow rays have counted if a bounce of the density `pdf` leads there.
    #[inline(always)]
    pub fn radiance<W: Width>(&self, direction: Vector<W>, pdf: Float<W>) -> Vector<W> {
        let local = direction.transformed(&self.to_world.transpose());
        let [x, y] = [local.x.atan2_turns(-local.z) + 0.5, local.colatitude()];
        // A wide lobe blurs the map far more than blending does, so one of the four texels will do, picked by its share.
        let is_blurred = pdf.gt(0.0) & pdf.lt(self.most_blurred_pdf);
        let mut radiance = Vector::all(x.w().splat(0.0));
        if is_blurred.any() {
            let random = hashed(direction.x.bits(), direction.z.bits());
            let second = random * 4096.0;
            let index = nearby_texel(&self.picture, [x, y], WRAP, [random, second - second.floor()]);
            radiance = self.uncounted(Vector::from_row(gather_texels(&self.picture, index)).0, pdf);
        }
        if (!is_blurred).any() {
            let mut corners = Corners::new(&self.picture, [x, y], WRAP, false);
            if (!is_blurred & pdf.gt(0.0)).any() {
                for texel in &mut corners.texels {
                    let Vector { x, y, z } = self.uncounted(Vector::from_row(*texel).0, pdf);
                    *texel = [x, y, z, texel[3]];
                }
            }
            radiance = is_blurred.select(radiance, Vector::from_row(corners.blend()).0);
        }
        radiance * self.strength
    }

    /// What shadow rays leave of a texel's `color` to a bounce of the density `pdf`.
    #[inline(always)]
    fn uncounted<W: Width>(&self, color: Vector<W>, pdf: Float<W>) -> Vector<W> {
        let Some(dimmest) = self.bands.last() else { return color };
        let brightness = brightness(color);
        let mut left = brightness.min(dimmest.floor);
        for band in &self.bands {
            let excess = band.excess(brightness);
            left = excess.mul_add(mis_weight(pdf, excess * band.density), left);
        }
        color * (left / brightness).replace(!(brightness.gt(dimmest.floor) & pdf.gt(0.0)), 1.0)
    }

    /// A way to the texel at a `place` that [`Band::pick`] gave for one of `parts` rays.
    ///
    /// The density is that of the whole texel, as [`Self::radiance`] takes it.
    #[inline(always)]
    pub fn sample<W: Width>(
        &self,
        (band, parts): (&Band, u32),
        place: Uint<W>,
        [across, down]: [Float<W>; 2],
    ) -> LightSample<W> {
        let Picture { width, height, .. } = *self.picture;
        let column = place & 0xffff;
        let row = place >> 16;
        let color = Vector::from_row(gather_texels(&self.picture, row * width + column)).0;
        let middle = row.to_float() + 0.5;
        let x = (column.to_float() + 0.5 + tent(across)) * (1.0 / width as f32);
        // What a tent has beyond a pole is folded back, since the map is clamped there.
        let y = ((middle + tent(down)) * (1.0 / height as f32)).abs();
        let (east, south) = (x - 0.5).sin_cos_turns();
        let (sine, up) = (y * 0.5).sin_cos_turns();
        let sine = sine.abs();
        let (middle_sine, _) = (middle * (0.5 / height as f32)).sin_cos_turns();
        let brightness = brightness(color);
        LightSample {
            direction: Vector::new(east * sine, up, -south * sine).transformed(&self.to_world).renormalized(),
            distance: down.w().splat(FAR),
            weight: color * (sine * (band.power * self.strength / parts as f32) / (middle_sine * brightness)),
            pdf: band.excess(brightness) * band.density,
        }
    }
}

/// As [`bands::brightness`], in lanes.
#[inline(always)]
fn brightness<W: Width>(color: Vector<W>) -> Float<W> {
    color.x + color.y + color.z
}

/// A number between -1 and 1 whose density falls evenly from the middle, from a uniform one.
#[inline(always)]
fn tent<W: Width>(random: Float<W>) -> Float<W> {
    let signed = random.mul_add(2.0, -1.0);
    (1.0 - (1.0 - signed.abs()).max(0.0).sqrt()).copysign(signed)
}
