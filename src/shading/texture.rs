//! Colours that vary over a surface.

use super::{Space, noise::Lattice};
use crate::{
    math::{Float, Mask, Uint, Vector, Width, kernel},
    stage::{self, ImageTexture, Picture, Rgb, Texels, Wrap},
};
use glam::{IVec3, Vec3};
use std::{f64::consts::TAU, sync::Arc};

/// More texels than this seldom stay in a core's own cache.
const WARM_TEXELS: usize = 256 * 256;

/// A texture in the world's coordinates.
#[derive(Clone)]
pub(super) enum Texture {
    Image(ImageTexture),
    Checker(Grid, [Rgb; 2]),
    Noise(Grid, [Rgb; 2]),
    Marble { veins: Grid, grain: Grid, colors: [Rgb; 2] },
}

/// A lattice of the scene, seen from the world's origin.
#[derive(Clone)]
pub(super) struct Grid {
    cell: IVec3,
    offset: Vec3,
    density: f32,
}

/// Where textures are read.
#[derive(Clone, Copy)]
pub(super) struct TexturePoint<W: Width> {
    pub point: Vector<W>,
    /// The first set and the second.
    pub uvs: [[Float<W>; 2]; 2],
    /// The lanes that matter.
    pub mask: Mask<W>,
}

impl<W: Width> TexturePoint<W> {
    /// Its place on the picture of `image`, as [`look_up`] takes it.
    #[inline(always)]
    fn on(&self, image: &ImageTexture) -> [Float<W>; 2] {
        let [a, b, c, d, across, upward] = image.transform.to_cols_array();
        let [u, v] = self.uvs[usize::from(image.uses_second_uvs)];
        [u.mul_add(a, v.mul_add(c, across)), 1.0 - u.mul_add(b, v.mul_add(d, upward))]
    }
}

impl Grid {
    fn new(size: f64, space: &Space) -> Self {
        let origin = space.origin / size;
        let cell = origin.floor().as_i64vec3().as_ivec3();
        let offset = (origin - origin.floor()).as_vec3();
        Self { cell, offset, density: (1.0 / (size * space.scale)) as f32 }
    }

    #[inline(always)]
    fn offset_of<W: Width>(&self, point: Vector<W>) -> Vector<W> {
        Vector::splat(point.x.w(), self.offset).along(point, point.x.w().splat(self.density))
    }

    #[inline(always)]
    fn locate<W: Width>(&self, point: Vector<W>) -> Lattice<W> {
        let w = point.x.w();
        let cell = self.cell.as_uvec3();
        Lattice::new([w.uint(cell.x), w.uint(cell.y), w.uint(cell.z)], self.offset_of(point))
    }
}

impl Texture {
    pub fn new(texture: &stage::Texture, space: &Space) -> Self {
        match *texture {
            stage::Texture::Image(ref image) => Self::Image(image.clone()),
            stage::Texture::Checker { size, colors } => Self::Checker(Grid::new(size, space), colors),
            stage::Texture::Noise { size, colors } => Self::Noise(Grid::new(size, space), colors),
            stage::Texture::Marble { size, grain, colors } => {
                Self::Marble { veins: Grid::new(size * TAU, space), grain: Grid::new(grain, space), colors }
            }
        }
    }

    #[inline(always)]
    pub fn color<W: Width>(&self, site: &TexturePoint<W>) -> Vector<W> {
        Vector::from_row(self.rgba(site)).0
    }

    #[inline(always)]
    pub fn number<W: Width>(&self, site: &TexturePoint<W>) -> Float<W> {
        self.rgba(site)[self.channel()]
    }

    /// Whether both are one picture laid out alike, as glTF's maps of metal and roughness are.
    pub fn has_texels_of(&self, other: &Self) -> bool {
        let layout = |image: &ImageTexture| {
            (Arc::as_ptr(&image.picture), image.transform, image.wrap, image.nearest, image.uses_second_uvs)
        };
        matches!((self, other), (Self::Image(own), Self::Image(other)) if layout(own) == layout(other))
    }

    /// What is read where a number is wanted.
    #[inline(always)]
    pub fn channel(&self) -> usize {
        if let Self::Image(image) = self { image.channel.min(3) } else { 0 }
    }

    /// Whether it is a picture so large that its texels are worth asking for early.
    pub fn is_cold(&self) -> bool {
        matches!(self, Self::Image(image) if image.picture.width as usize * image.picture.height as usize > WARM_TEXELS)
    }

    /// Asks the cache for the rows of texels that [`Self::rgba`] will read.
    #[inline(never)]
    pub fn prefetch<W: Width>(&self, site: &TexturePoint<W>) {
        let Self::Image(image) = self else { return };
        kernel!(site.point.x.w(), {
            let Picture { width, height, ref texels } = *image.picture;
            let [x, y] = site.on(image);
            let ([left, _], _) = neighbours(x, width, image.wrap[0], false);
            for row in neighbours(y, height, image.wrap[1], false).0 {
                let index = (row * width + left).only(site.mask);
                match texels {
                    Texels::Float(texels) => index.prefetch(texels),
                    Texels::Linear8(texels) | Texels::Srgb8(texels) => index.prefetch(texels),
                }
            }
        });
    }

    #[inline(never)]
    pub fn rgba<W: Width>(&self, site: &TexturePoint<W>) -> [Float<W>; 4] {
        let w = site.point.x.w();
        kernel!(w, {
            let (share, [low, high]) = match self {
                Self::Image(image) => return look_up(&image.picture, site.on(image), image.wrap, image.nearest),
                Self::Checker(grid, colors) => {
                    let [i, j, k] = grid.locate(site.point).cell;
                    (((i + j + k) & 1).to_float(), *colors)
                }
                Self::Noise(grid, colors) => (grid.locate(site.point).octaves(1).mul_add(0.5, 0.5), *colors),
                Self::Marble { veins, grain, colors } => {
                    let swirl = grain.locate(site.point).octaves(7).abs();
                    let (sin, _) = swirl.mul_add((10.0 / TAU) as f32, veins.offset_of(site.point).z).sin_cos_turns();
                    (sin.mul_add(0.5, 0.5), *colors)
                }
            };
            let color = Vector::splat(w, low).lerp(Vector::splat(w, high), share.clamp(0.0, 1.0));
            [color.x, color.y, color.z, w.splat(1.0)]
        })
    }
}

/// The RGBA of `picture` at shares of its width from the left and of its height from the top.
#[inline(never)]
pub(super) fn look_up<W: Width>(
    picture: &Picture,
    place: [Float<W>; 2],
    wrap: [Wrap; 2],
    nearest: bool,
) -> [Float<W>; 4] {
    kernel!(place[0].w(), Corners::gather(picture, place, wrap, nearest).blend())
}

/// The four texels that [`look_up`] blends.
pub(super) struct Corners<W: Width> {
    /// Top left, top right, bottom left and bottom right.
    pub texels: [[Float<W>; 4]; 4],
    rightward: Float<W>,
    downward: Float<W>,
}

impl<W: Width> Corners<W> {
    #[inline(never)]
    pub fn new(picture: &Picture, place: [Float<W>; 2], wrap: [Wrap; 2], nearest: bool) -> Self {
        kernel!(place[0].w(), Self::gather(picture, place, wrap, nearest))
    }

    #[inline(always)]
    fn gather(picture: &Picture, [x, y]: [Float<W>; 2], wrap: [Wrap; 2], nearest: bool) -> Self {
        let ([left, right], rightward) = neighbours(x, picture.width, wrap[0], nearest);
        let ([top, bottom], downward) = neighbours(y, picture.height, wrap[1], nearest);
        let top = top * picture.width;
        let bottom = bottom * picture.width;
        let mut corners = [top + left, top + right, bottom + left, bottom + right];
        let mut texels = [[x.w().splat(0.0); 4]; 4];
        match &picture.texels {
            Texels::Srgb8(codes) | Texels::Linear8(codes) => {
                corners = gather_codes(codes, corners);
                for (texel, codes) in texels.iter_mut().zip(&corners) {
                    *texel = decode(picture, *codes);
                }
            }
            Texels::Float(values) => {
                for (texel, index) in texels.iter_mut().zip(&corners) {
                    *texel = index.gather_row(values, |texel| *texel);
                }
            }
        }
        Self { texels, rightward, downward }
    }

    #[inline(always)]
    pub fn blend(&self) -> [Float<W>; 4] {
        let [mut blend, top_right, bottom_left, bottom_right] = self.texels;
        for channel in 0..4 {
            let below = bottom_left[channel].lerp(bottom_right[channel], self.rightward);
            blend[channel] = blend[channel].lerp(top_right[channel], self.rightward).lerp(below, self.downward);
        }
        blend
    }
}

/// The index of one of the [`Corners`], which two uniform numbers pick by its share of the blend.
#[inline(always)]
pub(super) fn nearby_texel<W: Width>(
    picture: &Picture,
    [x, y]: [Float<W>; 2],
    wrap: [Wrap; 2],
    random: [Float<W>; 2],
) -> Uint<W> {
    let ([left, right], rightward) = neighbours(x, picture.width, wrap[0], false);
    let ([top, bottom], downward) = neighbours(y, picture.height, wrap[1], false);
    random[1].lt(downward).select(bottom, top) * picture.width + random[0].lt(rightward).select(right, left)
}

/// As [`Picture::texel`], in lanes.
#[inline(always)]
pub(super) fn gather_texels<W: Width>(picture: &Picture, index: Uint<W>) -> [Float<W>; 4] {
    match &picture.texels {
        Texels::Float(values) => index.gather_row(values, |texel| *texel),
        Texels::Srgb8(codes) | Texels::Linear8(codes) => {
            decode(picture, index.gather_with(codes, |texel| u32::from_le_bytes(*texel)))
        }
    }
}

/// The texels of bytes at the indices of four [`Corners`].
#[inline(always)]
fn gather_codes<W: Width>(codes: &[[u8; 4]], mut corners: [Uint<W>; 4]) -> [Uint<W>; 4] {
    let [top, top_right, bottom, _] = corners;
    if (!top_right.eq(top + 1)).any() {
        for corner in &mut corners {
            *corner = corner.gather_with(codes, |texel| u32::from_le_bytes(*texel));
        }
        return corners;
    }
    // Away from the edges, one load gets a texel and the next.
    let pair = |index: u32| -> [f32; 2] { bytemuck::pod_read_unaligned(codes[index as usize..][..2].as_flattened()) };
    let [a, b, c, d] = top.w().transpose(
        #[inline(always)]
        |lane| bytemuck::cast([pair(top.lane(lane)), pair(bottom.lane(lane))]),
    );
    [a.bits(), b.bits(), c.bits(), d.bits()]
}

/// The RGBA of texels of bytes from `picture`.
#[inline(always)]
fn decode<W: Width>(picture: &Picture, codes: Uint<W>) -> [Float<W>; 4] {
    const STEP: f32 = 1.0 / 255.0;
    let [r, g, b] = [(codes & 255).to_float(), (codes >> 8 & 255).to_float(), (codes >> 16 & 255).to_float()];
    let alpha = (codes >> 24).to_float() * STEP;
    match picture.texels {
        Texels::Srgb8(_) => [r.decode_srgb(), g.decode_srgb(), b.decode_srgb(), alpha],
        _ => [r * STEP, g * STEP, b * STEP, alpha],
    }
}

/// The two texels on either side of `share` of the way along `count`, and the weight of the second.
#[inline(always)]
fn neighbours<W: Width>(share: Float<W>, count: u32, wrap: Wrap, nearest: bool) -> ([Uint<W>; 2], Float<W>) {
    let share = match wrap {
        Wrap::Repeat => share - share.floor(),
        Wrap::Mirror => 1.0 - ((share * 0.5).floor().mul_add(-2.0, share) - 1.0).abs(),
        Wrap::Clamp => share,
    };
    let last = count as f32 - 1.0;
    let position = share.clamp(0.0, 1.0).mul_add(count as f32, -0.5);
    let before = position.floor();
    let after = position.floor() + 1.0;
    let (past_start, past_end) = if wrap == Wrap::Repeat { (last, 0.0) } else { (0.0, last) };
    let weight = if nearest { (position - before + 0.5).floor() } else { position - before };
    (
        [before.replace(before.lt(0.0), past_start).to_whole(), after.replace(after.gt(last), past_end).to_whole()],
        weight,
    )
}
