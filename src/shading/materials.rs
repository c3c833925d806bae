//! The table of materials, and their values at the points that rays hit.

use super::{
    Points, Space,
    parameters::{Derived, ParameterMap, ParameterTable},
    texture::{Texture, TexturePoint},
};
use crate::{
    math::{At, Float, Mask, PREFETCH_AHEAD, Uint, Vector, Width, kernel},
    stage::{self, Culling, Material, MaterialId, Principled, Rgb, Textured},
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
    /// It shows its colour to the camera and to mirrors, and is diffuse to all else.
    Unlit,
}

/// A material's index, under a number for its [`Kind`] and one for each of these.
pub(crate) struct MaterialTag;

impl MaterialTag {
    const INDEX_BITS: u32 = 22;
    pub const INDEX: u32 = (1 << Self::INDEX_BITS) - 1;
    const KIND: u32 = 15 << Self::INDEX_BITS;
    pub const TRANSMITS: u32 = 1 << 26;
    /// The camera does not see its back.
    pub const CULLED: u32 = 1 << 27;
    pub const TEXTURED: u32 = 1 << 28;
    pub const EMITS: u32 = 1 << 29;
    pub const CUT_OUT: u32 = 1 << 30;
    pub const ABSORBS: u32 = 1 << 31;

    /// No kind is 0, so a tag of 0 is no material.
    const fn of(kind: Kind) -> u32 {
        (kind as u32 + 1) << Self::INDEX_BITS
    }

    /// The lanes of `tags` that are of this `kind`.
    #[inline(always)]
    pub fn is<W: Width>(tags: Uint<W>, kind: Kind) -> Mask<W> {
        (tags & Self::KIND).eq(Self::of(kind))
    }

    /// The same materials, scattering as `kind` does.
    #[inline(always)]
    pub fn with_kind<W: Width>(tags: Uint<W>, kind: Kind) -> Uint<W> {
        tags & !Self::KIND | Self::of(kind)
    }

    /// The lanes of `tags` that have any of `bits`.
    #[inline(always)]
    pub fn has<W: Width>(tags: Uint<W>, bits: u32) -> Mask<W> {
        !(tags & bits).eq(0)
    }
}

/// What only some materials have.
#[derive(Default)]
struct Details {
    thin: bool,
    /// The last is 1 if the back emits too.
    emission: [f32; 4],
    /// The last is [`Materials::brightness`].
    absorption: [f32; 4],
    opacity: f32,
    opacity_cutoff: Option<f32>,
    vertex_opacity: bool,
    culling: Culling,
    normal_tilt: f32,
    maps: Option<Box<Maps>>,
}

#[derive(Default)]
struct Maps {
    color: Option<Texture>,
    parameters: Vec<ParameterMap>,
    emission: Option<Texture>,
    opacity: Option<Texture>,
    normal: Option<Texture>,
    /// The large pictures among those that [`Materials::apply_textures`] reads, once each.
    cold: Vec<Texture>,
}

#[derive(Default)]
pub(crate) struct Materials {
    tags: Vec<u32>,
    /// The colour and [`Points::fuzz_or_ior`].
    basics: Vec<[f32; 4]>,
    details: Vec<Details>,
    pub(super) parameters: ParameterTable,
    /// A bit for each [`Kind`] that any has.
    kinds: u32,
    has_cold_maps: bool,
    /// Whether any has a normal map.
    pub bumpy: bool,
    /// Whether any reads the opacities of vertices.
    pub faded: bool,
    /// Whether any is not opaque.
    pub has_opacity: bool,
    /// Whether any has [`Culling::Light`].
    pub has_shells: bool,
    /// Whether any has a picture.
    pub pictured: bool,
    /// Whether any reads a second set of UVs.
    pub uses_second_uvs: bool,
}

impl Materials {
    pub fn new(materials: &[Material], space: &Space) -> Self {
        let mut table = Self::default();
        let mut values = Vec::new();
        let mut derived = Derived::default();
        for material in materials {
            let plain = Principled::default();
            let (kind, fuzz_or_ior, all) = match material.clone() {
                Material::Diffuse { color } => (Kind::Diffuse, 0.0, Principled { color, ..plain }),
                Material::Metal { color, fuzz } => (Kind::Metal, fuzz, Principled { color, ..plain }),
                Material::Glass { ior, absorption } => (
                    Kind::Glass,
                    ior,
                    Principled { color: Rgb::ONE.into(), transmission: 1.0.into(), absorption, ..plain },
                ),
                Material::Light { emission } => (Kind::Black, 0.0, Principled { emission, ..plain }),
                Material::Principled(all) if all.unlit => {
                    let Principled { color, opacity, opacity_cutoff, vertex_opacity, culling, .. } = *all;
                    (Kind::Unlit, 0.0, Principled { color, opacity, opacity_cutoff, vertex_opacity, culling, ..plain })
                }
                Material::Principled(all) => (Kind::Principled, 0.0, *all),
            };
            table.add(kind, fuzz_or_ior, &all, space);
            values.push(matches!(kind, Kind::Principled).then(|| derived.values(&all)));
        }
        let maps = table.details.iter().filter_map(|details| details.maps.as_ref()).flat_map(|maps| &maps.parameters);
        table.parameters = ParameterTable::new(&values, &Vec::from_iter(maps.flat_map(|map| map.columns.clone())));
        table
    }

    /// Adds the material of a volume, and returns its tag.
    pub fn add_isotropic(&mut self, color: Rgb, space: &Space) -> u32 {
        self.add(Kind::Isotropic, 0.0, &Principled { color: color.into(), ..Principled::default() }, space)
    }

    fn add(&mut self, kind: Kind, fuzz_or_ior: f32, all: &Principled, space: &Space) -> u32 {
        let mut textured = false;
        let mut map = |texture: &Option<_>| {
            textured |= texture.is_some();
            self.pictured |= matches!(texture, Some(stage::Texture::Image(_)));
            self.uses_second_uvs |= matches!(texture, Some(stage::Texture::Image(image)) if image.uses_second_uvs);
            texture.as_ref().map(|texture| Texture::new(texture, space))
        };
        let mut maps = Maps {
            color: map(&all.color.texture),
            parameters: Vec::from_iter(all.parameters().zip((0..).step_by(3)).filter_map(|(parameter, first)| {
                Some(ParameterMap {
                    columns: first..first + parameter.channels.len(),
                    texture: map(parameter.texture)?,
                })
            })),
            emission: map(&all.emission.texture),
            opacity: map(&all.opacity.texture),
            normal: map(&all.normal.texture),
            cold: Vec::new(),
        };
        let applied = maps.color.iter().chain(maps.parameters.iter().map(|map| &map.texture)).chain(&maps.normal);
        maps.cold.extend(applied.filter(|map| map.is_cold()).cloned());
        maps.cold.dedup_by(|map, before| map.has_texels_of(before));
        self.has_cold_maps |= !maps.cold.is_empty();
        self.bumpy |= maps.normal.is_some();
        let Textured { value: opacity, texture: ref opacity_map } = all.opacity;
        let is_shell = all.culling == Culling::Light;
        let has_opacity = opacity < all.opacity_cutoff.unwrap_or(1.0) || opacity_map.is_some() || all.vertex_opacity;
        let transmits = all.transmission.value > 0.0 && (all.metallic.value < 1.0 || all.metallic.texture.is_some());
        let traits = [
            (MaterialTag::TEXTURED, textured),
            (MaterialTag::EMITS, all.emission.value.max_element() > 0.0),
            (MaterialTag::CUT_OUT, has_opacity || is_shell),
            (MaterialTag::TRANSMITS, transmits),
            (MaterialTag::ABSORBS, transmits && all.absorption.max_element() > 0.0 && !all.thin),
            (MaterialTag::CULLED, all.culling != Culling::None),
        ];
        let tag = self.tags.len() as u32 | MaterialTag::of(kind);
        let tag = traits.iter().filter(|(_, has)| *has).fold(tag, |tag, (bit, _)| tag | bit);
        // A light sample cannot tell how opaque such a surface is, or what its coat holds back, so only bounces find its light.
        let is_unsampled = all.vertex_opacity || is_shell || all.clearcoat.value > 0.0;
        let brightness = if is_unsampled { 0.0 } else { all.emission.value.element_sum() / 3.0 };
        self.has_opacity |= has_opacity;
        self.has_shells |= is_shell;
        self.faded |= all.vertex_opacity;
        self.kinds |= 1 << kind as u32;
        self.tags.push(tag);
        self.basics.push(all.color.value.extend(fuzz_or_ior).to_array());
        self.details.push(Details {
            thin: all.thin,
            emission: all.emission.value.extend(all.emits_both_sides.into()).to_array(),
            absorption: (all.absorption.as_dvec3() / space.scale).as_vec3().extend(brightness).to_array(),
            vertex_opacity: all.vertex_opacity,
            culling: all.culling,
            opacity,
            opacity_cutoff: all.opacity_cutoff,
            normal_tilt: all.normal.value,
            maps: textured.then(|| Box::new(maps)),
        });
        tag
    }

    pub fn tag(&self, material: MaterialId) -> u32 {
        self.tags[material as usize]
    }

    /// Whether any is of this `kind`.
    #[inline(always)]
    pub fn has(&self, kind: Kind) -> bool {
        self.kinds & 1 << kind as u32 != 0
    }

    /// As [`Points::is_solid`].
    pub fn is_solid(&self, tag: u32) -> bool {
        tag & MaterialTag::TRANSMITS != 0 && !self.details[(tag & MaterialTag::INDEX) as usize].thin
    }

    /// The weight of a material among lamps, which is the mean of its emission, and whether its back emits too.
    pub fn brightness(&self, tag: u32) -> (f32, bool) {
        let details = &self.details[(tag & MaterialTag::INDEX) as usize];
        (details.absorption[3], details.emission[3] > 0.0)
    }

    /// As [`Self::brightness`], in lanes.
    #[inline(always)]
    pub(super) fn brightness_of<W: Width>(&self, tags: Uint<W>) -> Float<W> {
        (tags & MaterialTag::INDEX).gather_row(&self.details, |all| all.absorption)[3]
    }

    /// Room for the points of a wave.
    pub fn new_points(&self) -> Box<Points> {
        let mut points = bytemuck::zeroed_box::<Points>();
        self.parameters.prepare(&mut points.parameters);
        points
    }

    /// Fills in the values of the materials at `count` points; with `tinted`, these have colours already.
    pub fn resolve<W: Width>(&self, w: W, points: &mut Points, count: usize, tinted: bool) {
        kernel!(w, {
            for at in w.groups(count) {
                let tags = points.material.uint(at);
                let (color, fuzz_or_ior) =
                    Vector::from_row((tags & MaterialTag::INDEX).gather_row(&self.basics, |row| *row));
                points.color.set(at, if tinted { color * points.color.get(at) } else { color });
                points.fuzz_or_ior.set(at, fuzz_or_ior);
                self.parameters.gather(&mut points.parameters, at, tags & MaterialTag::INDEX);
            }
        });
    }

    /// Multiplies the values that [`Self::resolve`] gave by their textures.
    pub fn apply_textures<W: Width>(&self, w: W, points: &mut Points, count: usize) {
        if self.bumpy {
            points.keep_unbumped_normals();
        }
        kernel!(w, {
            for at in w.groups(count) {
                if self.has_cold_maps {
                    let ahead = w.at(at.index() + PREFETCH_AHEAD);
                    self.prefetch_maps(points, ahead, ahead.within(count));
                }
                self.apply_maps(points, at, at.within(count));
            }
        });
    }

    #[inline(always)]
    fn prefetch_maps<W: Width>(&self, points: &Points, at: At<W>, wanted: Mask<W>) {
        for (details, mask) in self.distinct(points.material.uint(at), wanted, MaterialTag::TEXTURED) {
            let (Some(maps), site) = (&details.maps, points.site(at, mask, self.uses_second_uvs)) else { continue };
            for map in &maps.cold {
                map.prefetch(&site);
            }
        }
    }

    #[inline(always)]
    fn apply_maps<W: Width>(&self, points: &mut Points, at: At<W>, wanted: Mask<W>) {
        let each = self.distinct(points.material.uint(at), wanted, MaterialTag::TEXTURED);
        for (details, mask) in each {
            let (Some(maps), site) = (&details.maps, points.site(at, mask, self.uses_second_uvs)) else { continue };
            if let Some(map) = &maps.color {
                // A float picture may be brighter than white, and no surface reflects more than it gets.
                let color = (points.color.get(at) * map.color(&site)).min(Vector::all(at.w.splat(1.0)));
                points.color.set_where(at, mask, color);
            }
            let mut texels = [at.w.splat(0.0); 4];
            for (index, map) in maps.parameters.iter().enumerate() {
                if index == 0 || !map.texture.has_texels_of(&maps.parameters[index - 1].texture) {
                    texels = map.texture.rgba(&site);
                }
                let mut factors = texels;
                if map.columns.len() == 1 {
                    factors[0] = texels[map.texture.channel()];
                }
                points.parameters.multiply(map, at, mask, factors);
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
        self.emission(points.material.uint(at), points.front(at), &points.site(at, mask, self.uses_second_uvs))
    }

    #[inline(always)]
    pub(super) fn emission<W: Width>(&self, tags: Uint<W>, front: Mask<W>, site: &TexturePoint<W>) -> Vector<W> {
        let (mut emission, both_sides) =
            Vector::from_row((tags & MaterialTag::INDEX).gather_row(&self.details, |all| all.emission));
        let each = self.distinct(tags, site.mask, MaterialTag::TEXTURED);
        for (details, mask) in each {
            if let Some(map) = details.maps.as_ref().and_then(|maps| maps.emission.as_ref()) {
                emission = mask.select(emission * map.color(&TexturePoint { mask, ..*site }), emission);
            }
        }
        emission.only(site.mask & (front | both_sides.gt(0.0)))
    }

    /// The chance that a ray stops at `site`, but for what depends on the vertices or the camera; 1 outside its mask.
    #[inline(always)]
    pub(super) fn opacity<W: Width>(&self, tags: Uint<W>, site: &TexturePoint<W>) -> Float<W> {
        let mut opacity = tags.w().splat(1.0);
        for (details, mask) in self.distinct(tags, site.mask, MaterialTag::CUT_OUT) {
            opacity = opacity.replace(mask, details.opacity(&TexturePoint { mask, ..*site }, tags.w().splat(1.0)));
        }
        opacity
    }

    /// The chance that a ray stops at the points at `at`, from which `to_eye` leads to the camera; 1 outside `mask`.
    #[inline(always)]
    pub fn opacity_at<W: Width>(&self, points: &Points, at: At<W>, to_eye: Vector<W>, mask: Mask<W>) -> Float<W> {
        let mut opacity = at.w.splat(1.0);
        for (details, mask) in self.distinct(points.material.uint(at), mask, MaterialTag::CUT_OUT) {
            let of_vertices = if details.vertex_opacity { points.opacity.get(at) } else { at.w.splat(1.0) };
            let mut own = details.opacity(&points.site(at, mask, self.uses_second_uvs), of_vertices);
            if details.culling == Culling::Light {
                own = own.only(to_eye.dot(points.normal.get(at)).lt(0.0) ^ points.front(at));
            }
            opacity = opacity.replace(mask, own);
        }
        opacity
    }

    /// The share of light that is left after `distance` inside each material; 1 where a tag is 0.
    #[inline(always)]
    pub fn transmittance<W: Width>(&self, tags: Uint<W>, distance: Float<W>) -> Vector<W> {
        let (absorption, _) =
            Vector::from_row((tags & MaterialTag::INDEX).gather_row(&self.details, |all| all.absorption));
        (absorption * -distance).only(MaterialTag::has(tags, MaterialTag::ABSORBS)).exp()
    }

    #[inline(always)]
    fn distinct<W: Width>(&self, tags: Uint<W>, mask: Mask<W>, bit: u32) -> Distinct<'_, W> {
        Distinct { details: &self.details, tags, left: mask & MaterialTag::has(tags, bit) }
    }
}

impl Details {
    #[inline(always)]
    fn opacity<W: Width>(&self, site: &TexturePoint<W>, of_vertices: Float<W>) -> Float<W> {
        let mut opacity = of_vertices * self.opacity;
        if let Some(map) = self.maps.as_ref().and_then(|maps| maps.opacity.as_ref()) {
            opacity = opacity * map.number(site);
        }
        match self.opacity_cutoff {
            Some(cutoff) => opacity.w().splat(1.0).only(opacity.ge(cutoff)),
            None => opacity.min(1.0),
        }
    }
}

/// Each material that some lanes have, with those lanes.
struct Distinct<'a, W: Width> {
    details: &'a [Details],
    tags: Uint<W>,
    left: Mask<W>,
}

impl<'a, W: Width> Iterator for Distinct<'a, W> {
    type Item = (&'a Details, Mask<W>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let tag = self.tags.lane(self.left.lanes().next()?);
        let mask = self.left & self.tags.eq(tag);
        self.left = self.left & !mask;
        Some((&self.details[(tag & MaterialTag::INDEX) as usize], mask))
    }
}

/// The shading normal after a normal map's `texel`; NaN where the surface has no tangents.
#[inline(always)]
fn bump<W: Width>(points: &Points, at: At<W>, texel: Vector<W>, tilt: f32) -> Vector<W> {
    let back = !points.front(at);
    let normal = points.shading_normal.get(at).flipped(back);
    let along_u = points.tangents[0].get(at);
    let tangent = along_u.along(normal, -along_u.dot(normal)).normalized();
    let bitangent = normal.cross(tangent);
    let bitangent = bitangent.flipped(bitangent.dot(points.tangents[1].get(at)).lt(0.0));
    let local = texel * 2.0 - Vector::all(at.w.splat(1.0));
    (normal * local.z).along(tangent, local.x * tilt).along(bitangent, local.y * tilt).normalized().flipped(back)
}
