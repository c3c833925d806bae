//! How much light each lobe returns after one bounce, by which the lobes share the light and make up for later bounces.
//!
//! `tests.rs` derives the tables. An index of refraction n is given as the fourth root of its *contrast*,
//! |n - 1| / (n + 1), and a cosine mostly as its square root, so that points crowd where the albedo changes fastest.

#[cfg(test)]
mod integrals;
mod table;
#[cfg(test)]
mod tests;

use super::ggx::{Ggx, LEAST_ROUGHNESS};
use crate::math::{Float, Mask, Width, shared};
use table::{Cell, Table};

/// The roots of the contrasts of the indices 1.005, 4 and 100.
const LEAST_ROOT: f32 = 0.22;
pub(in crate::shading) const MOST_COAT_ROOT: f32 = 0.881;
const MOST_GLASS_ROOT: f32 = 0.995;
const CROWDING: f32 = 0.6;
/// Sheen that is smoother than this would be a line along the outline.
pub(super) const LEAST_SHEEN_ROUGHNESS: f32 = 0.07;

const MIRROR: Table = Table { size: [24, 24, 1], codes: include_bytes!("mirror.u16") };
const FRESNEL: Table = Table { size: [22, 20, 17], codes: include_bytes!("fresnel.u16") };
static SCHLICK: Table = Table { size: [32, 32, 1], codes: include_bytes!("schlick.u16") };
static GLASS: Table = Table { size: [24, 24, 40], codes: include_bytes!("glass.u16") };
static BARE_GLASS: Table = Table { size: [20, 16, 28], codes: include_bytes!("bare-glass.u16") };
static SHEEN: Table = Table { size: [32, 32, 1], codes: include_bytes!("sheen.u16") };

// Every principled material reads these two.
static MIRROR_CELLS: [Cell; MIRROR.cell_count()] = MIRROR.cells();
static FRESNEL_CELLS: [Cell; FRESNEL.cell_count()] = FRESNEL.cells();

/// Where `value` lies, from 0 at `least` to 1 at `most`.
#[inline(always)]
fn between<W: Width>(value: Float<W>, least: f32, most: f32) -> Float<W> {
    (value - least) * (1.0 / (most - least))
}

/// The reflectance of a smooth dielectric that is seen face on.
#[inline(always)]
pub(super) fn face_on_reflectance<W: Width>(contrast_root: Float<W>) -> Float<W> {
    contrast_root.squared().squared().squared()
}

impl<W: Width> Ggx<W> {
    /// The albedo if the facets are perfect mirrors.
    #[inline(always)]
    pub(super) fn mirror_albedo(&self) -> Float<W> {
        shared!(W, {
            // Most is lost where the cosine is near alpha, however small that is.
            let cosine = self.outgoing.z;
            let steepness = cosine.mul_add(self.alpha, cosine) / (cosine + self.alpha);
            MIRROR.lookup_in_cells(&MIRROR_CELLS, [steepness, between(self.roughness, LEAST_ROUGHNESS, 1.0), cosine])
        })
    }

    /// The mean reflectance of a dielectric's facets, weighted as in [`Self::mirror_albedo`].
    #[inline(always)]
    pub(super) fn mean_fresnel(&self, contrast_root: Float<W>) -> Float<W> {
        shared!(W, {
            let [x, y, z] = self.place(between(contrast_root, LEAST_ROOT, MOST_COAT_ROOT));
            // At grazing angles a little roughness changes much, so the rows crowd towards smooth facets.
            let rise = FRESNEL.lookup_in_cells(&FRESNEL_CELLS, [x, y * y.mul_add(-CROWDING, 1.0 + CROWDING), z]);
            face_on_reflectance(contrast_root).lerp(1.0, rise).only(contrast_root.gt(0.0))
        })
    }

    /// The same for Schlick's `(1 - cosine)⁵`.
    #[inline(always)]
    pub(super) fn mean_schlick(&self) -> Float<W> {
        SCHLICK.at(self.place(self.alpha))
    }

    /// What glass reflects and refracts together. Where it is `denser`, the higher index lies behind the surface.
    #[inline(always)]
    pub(super) fn glass_albedo(&self, contrast_root: Float<W>, denser: Mask<W>) -> Float<W> {
        self.on_either_side(&GLASS, contrast_root, denser)
    }

    /// The same for glass whose only reflections are total ones.
    #[inline(always)]
    pub(super) fn bare_glass_albedo(&self, contrast_root: Float<W>, denser: Mask<W>) -> Float<W> {
        self.on_either_side(&BARE_GLASS, contrast_root, denser)
    }

    /// The second half of such a `table` is for light that enters the denser medium.
    #[inline(always)]
    fn on_either_side(&self, table: &Table, contrast_root: Float<W>, denser: Mask<W>) -> Float<W> {
        let half = (table.size[2] / 2) as f32;
        let slice = between(contrast_root, LEAST_ROOT, MOST_GLASS_ROOT).min(1.0) * (half - 1.0);
        table.at(self.place(slice.replace(denser, slice + half) * (1.0 / (2.0 * half - 1.0))))
    }

    #[inline(always)]
    fn place(&self, z: Float<W>) -> [Float<W>; 3] {
        [self.outgoing.z.sqrt(), between(self.roughness, LEAST_ROUGHNESS, 1.0), z]
    }
}

/// That of white sheen. It exceeds 1 where smooth sheen is seen along the surface.
#[inline(always)]
pub(super) fn sheen_albedo<W: Width>(cosine: Float<W>, roughness: Float<W>) -> Float<W> {
    SHEEN.at([cosine.sqrt(), between(roughness, LEAST_SHEEN_ROUGHNESS, 1.0).sqrt(), cosine])
}
