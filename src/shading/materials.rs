//! The table of materials, and their values at the points that rays hit.

use super::{
    Points, Space,
    texture::{Site, Texture},
};
use crate::{
    math::{At, Float, Mask, Uint, Vector, Width, kernel},
    stage::{self, Material, MaterialId, Principled, Rgb, Textured},
};

/// How a material scatters light.
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Diffuse,
    Metal,
    Glass,
    Principled,
    /// Alike in all directions, inside a volume.
    Isotropic,
    /// Not at all.
    Black,
}

/// A material's index, under one bit for its [`Kind`] and one for each of these.
pub(crate) struct Code;

impl Code {
    const INDEX_BITS: u32 = 22;
    pub const INDEX: u32 = (1 << Self::INDEX_BITS) - 1;
    pub const TEXTURED: u32 = 1 << 28;
    pub const EMITS: u32 = 1 << 29;
    pub const CUT_OUT: u32 = 1 << 30;
    pub const ABSORBS: u32 = 1 << 31;

    pub const fn of(kind: Kind) -> u32 {
        1 << (Self::INDEX_BITS + kind as u32)
    }

    /// The lanes of `codes` that have any of `bits`.
    #[inline(always)]
    pub fn has<W: Width>(codes: Uint<W>, bits: u32) -> Mask<W> {
        !(codes & bits).eq(0)
    }
}

/// What only some materials have.
#[derive(Default)]
struct Details {
    /// Metallic, transmission, and the index, negative if thin.
    principled: [f32; 4],
    /// The last is 1 if the back emits too.
    emission: [f32; 4],
    absorption: [f32; 4],
    opacity: f32,
    opacity_cutoff: Option<f32>,
    normal_tilt: f32,
    maps: Option<Box<Maps>>,
}

#[derive(Default)]
struct Maps {
    color: Option<Texture>,
    roughness: Option<Texture>,
    metallic: Option<Texture>,
    transmission: Option<Texture>,
    emission: Option<Texture>,
    opacity: Option<Texture>,
    normal: Option<Texture>,
}

#[derive(Default)]
pub(crate) struct Materials {
    codes: Vec<u32>,
    /// The colour and [`Points::parameter`].
    basics: Vec<[f32; 4]>,
    details: Vec<Details>,
    /// Whether any has a normal map.
    pub bumpy: bool,
    /// Whether any has a picture.
    pub pictured: bool,
}

impl Materials {
    pub fn new(materials: &[Material], space: &Space) -> Self {
        let mut table = Self::default();
        for material in materials {
            let plain = Principled::default();
            let (kind, parameter, all) = match material.clone() {
                Material::Diffuse { color } => (Kind::Diffuse, 0.0, Principled { color, ..plain }),
                Material::Metal { color, fuzz } => (Kind::Metal, fuzz, Principled { color, ..plain }),
                Material::Glass { ior, absorption } => {
                    (Kind::Glass, ior, Principled { color: Rgb::ONE.into(), absorption, ..plain })
                }
                Material::Light { emission } => (Kind::Black, 0.0, Principled { emission, ..plain }),
                Material::Principled(all) => (Kind::Principled, all.roughness.value, *all),
            };
            table.add(kind, parameter, &all, space);
        }
        table
    }

    /// Adds the material of a volume, and returns its code.
    pub fn add_isotropic(&mut self, color: Rgb, space: &Space) -> u32 {
        self.add(Kind::Isotropic, 0.0, &Principled { color: color.into(), ..Principled::default() }, space)
    }

    fn add(&mut self, kind: Kind, parameter: f32, all: &Principled, space: &Space) -> u32 {
        let mut textured = false;
        let mut map = |texture: &Option<_>| {
            textured |= texture.is_some();
            self.pictured |= matches!(texture, Some(stage::Texture::Image(_)));
            texture.as_ref().map(|texture| Texture::new(texture, space))
        };
        let maps = Maps {
            color: map(&all.color.texture),
            roughness: map(&all.roughness.texture),
            metallic: map(&all.metallic.texture),
            transmission: map(&all.transmission.texture),
            emission: map(&all.emission.texture),
            opacity: map(&all.opacity.texture),
            normal: map(&all.normal.texture),
        };
        self.bumpy |= maps.normal.is_some();
        let Textured { value: opacity, texture: ref opacity_map } = all.opacity;
        let traits = [
            (Code::TEXTURED, textured),
            (Code::EMITS, all.emission.value.max_element() > 0.0),
            (Code::CUT_OUT, opacity < all.opacity_cutoff.unwrap_or(1.0) || opacity_map.is_some()),
            (Code::ABSORBS, all.absorption.max_element() > 0.0 && !all.thin),
        ];
        let code = self.codes.len() as u32 | Code::of(kind);
        let code = traits.iter().filter(|(_, has)| *has).fold(code, |code, (bit, _)| code | bit);
        // Light passes unbent between equal indices, where the formulas of refraction break down.
        let thin = all.thin || (all.ior - 1.0).abs() < 0.005;
        self.codes.push(code);
        self.basics.push(all.color.value.extend(parameter).to_array());
        self.details.push(Details {
            principled: [all.metallic.value, all.transmission.value, if thin { -all.ior } else { all.ior }, 0.0],
            emission: all.emission.value.extend(all.emits_both_sides.into()).to_array(),
            absorption: (all.absorption.as_dvec3() / space.scale).as_vec3().extend(0.0).to_array(),
            opacity,
            opacity_cutoff: all.opacity_cutoff,
            normal_tilt: all.normal.value,
            maps: textured.then(|| Box::new(maps)),
        });
        code
    }

    pub fn code(&self, material: MaterialId) -> u32 {
        self.codes[material as usize]
    }

    /// The mean of the channels of a material's emission, and whether its back emits too.
    pub fn brightness(&self, code: u32) -> (f32, bool) {
        let emission = self.details[(code & Code::INDEX) as usize].emission;
        (Rgb::from_slice(&emission).element_sum() / 3.0, emission[3] > 0.0)
    }

    /// Fills in the values of the materials at `count` points; with `tinted`, these have colours already.
    pub fn resolve<W: Width>(&self, w: W, points: &mut Points, count: usize, principled: bool, tinted: bool) {
        kernel!(w, {
            for at in w.groups(count) {
                let codes = points.material.uint(at);
                let (color, parameter) = Vector::from_row((codes & Code::INDEX).gather_row(&self.basics, |row| *row));
                points.color.set(at, if tinted { color * points.color.get(at) } else { color });
                points.parameter.set(at, parameter);
                if principled {
                    let [metallic, transmission, ior, _] =
                        (codes & Code::INDEX).gather_row(&self.details, |all| all.principled);
                    points.metallic.set(at, metallic);
                    points.transmission.set(at, transmission);
                    points.ior.set(at, ior);
                }
            }
        });
    }

    /// Multiplies the values that [`Self::resolve`] gave by their textures.
    pub fn apply_textures<W: Width>(&self, w: W, points: &mut Points, count: usize) {
        kernel!(w, {
            for at in w.groups(count) {
                self.apply_maps(points, at, at.within(count));
            }
        });
    }

    #[inline(always)]
    fn apply_maps<W: Width>(&self, points: &mut Points, at: At<W>, wanted: Mask<W>) {
        let each = self.distinct(points.material.uint(at), wanted, Code::TEXTURED);
        for (details, mask) in each {
            let (Some(maps), site) = (&details.maps, points.site(at, mask)) else { continue };
            if let Some(map) = &maps.color {
                points.color.set_where(at, mask, points.color.get(at) * map.color(&site));
            }
            let Points { parameter, metallic, transmission, .. } = points;
            for (map, column) in
                [(&maps.roughness, parameter), (&maps.metallic, metallic), (&maps.transmission, transmission)]
            {
                if let Some(map) = map {
                    column.set_where(at, mask, (column.get(at) * map.number(&site)).clamp(0.0, 1.0));
                }
            }
            if let Some(map) = &maps.normal {
                let bumped = bump(points, at, map.color(&site), details.normal_tilt);
                points.shading_normal.set_where(at, mask & bumped.dot(points.normal.get(at)).gt(0.0), bumped);
            }
        }
    }

    /// The radiance that leaves the points at `at` towards the rays that hit them.
    #[inline(always)]
    pub fn emission_at<W: Width>(&self, points: &Points, at: At<W>, mask: Mask<W>) -> Vector<W> {
        self.emission(points.material.uint(at), points.front(at), &points.site(at, mask))
    }

    #[inline(always)]
    pub(super) fn emission<W: Width>(&self, codes: Uint<W>, front: Mask<W>, site: &Site<W>) -> Vector<W> {
        let (mut emission, both_sides) =
            Vector::from_row((codes & Code::INDEX).gather_row(&self.details, |all| all.emission));
        let each = self.distinct(codes, site.mask, Code::TEXTURED);
        for (details, mask) in each {
            if let Some(map) = details.maps.as_ref().and_then(|maps| maps.emission.as_ref()) {
                emission = mask.select(emission * map.color(&Site { mask, ..*site }), emission);
            }
        }
        emission.only(site.mask & (front | both_sides.gt(0.0)))
    }

    /// The chance that a ray stops at the points at `at`; 1 outside `mask`.
    #[inline(always)]
    pub fn opacity<W: Width>(&self, points: &Points, at: At<W>, mask: Mask<W>) -> Float<W> {
        let (mut opacity, each) = (at.w.splat(1.0), self.distinct(points.material.uint(at), mask, Code::CUT_OUT));
        for (details, mask) in each {
            let mut own = at.w.splat(details.opacity);
            if let Some(map) = details.maps.as_ref().and_then(|maps| maps.opacity.as_ref()) {
                own = own * map.number(&points.site(at, mask));
            }
            if let Some(cutoff) = details.opacity_cutoff {
                own = at.w.splat(1.0).only(own.ge(cutoff));
            }
            opacity = opacity.replace(mask, own);
        }
        opacity
    }

    /// The share of light that is left after `distance` inside each material; 1 where a code is 0.
    #[inline(always)]
    pub fn transmittance<W: Width>(&self, codes: Uint<W>, distance: Float<W>) -> Vector<W> {
        let (absorption, _) = Vector::from_row((codes & Code::INDEX).gather_row(&self.details, |all| all.absorption));
        (absorption * -distance).only(Code::has(codes, Code::ABSORBS)).exp()
    }

    #[inline(always)]
    fn distinct<W: Width>(&self, codes: Uint<W>, mask: Mask<W>, bit: u32) -> Distinct<'_, W> {
        Distinct { details: &self.details, codes, left: mask & Code::has(codes, bit) }
    }
}

/// Each material that some lanes have, with those lanes.
struct Distinct<'a, W: Width> {
    details: &'a [Details],
    codes: Uint<W>,
    left: Mask<W>,
}

impl<'a, W: Width> Iterator for Distinct<'a, W> {
    type Item = (&'a Details, Mask<W>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let code = self.codes.lane(self.left.lanes().next()?);
        let mask = self.left & self.codes.eq(code);
        self.left = self.left & !mask;
        Some((&self.details[(code & Code::INDEX) as usize], mask))
    }
}

/// The shading normal after a normal map's `texel`; NaN where the surface has no tangents.
#[inline(always)]
fn bump<W: Width>(points: &Points, at: At<W>, texel: Vector<W>, tilt: f32) -> Vector<W> {
    let back = !points.front(at);
    let (normal, along_u) = (points.shading_normal.get(at).flipped(back), points.tangents[0].get(at));
    let tangent = along_u.along(normal, -along_u.dot(normal)).normalized();
    let bitangent = normal.cross(tangent);
    let bitangent = bitangent.flipped(bitangent.dot(points.tangents[1].get(at)).lt(0.0));
    let local = texel * 2.0 - Vector::all(at.w.splat(1.0));
    (normal * local.z).along(tangent, local.x * tilt).along(bitangent, local.y * tilt).normalized().flipped(back)
}
