//! Colours that vary over a surface.

use super::{Space, noise::Lattice};
use crate::{
    math::{Float, Mask, Uint, Vector, Width, kernel},
    stage::{self, ImageTexture, Picture, Rgb, Texels, Wrap, color::SRGB_TO_LINEAR},
};
use glam::{IVec3, Vec3};
use std::{
    f64::consts::TAU,
    sync::{Arc, LazyLock},
};

/// A texture in the world's coordinates.
pub(super) enum Texture {
    Image(ImageTexture),
    Checker(Grid, [Rgb; 2]),
    Noise(Grid, [Rgb; 2]),
    Marble { veins: Grid, grain: Grid, colors: [Rgb; 2] },
}

/// A lattice of the scene, seen from the world's origin.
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

    #[inline(never)]
    pub fn rgba<W: Width>(&self, site: &TexturePoint<W>) -> [Float<W>; 4] {
        let w = site.point.x.w();
        kernel!(w, {
            let (share, [low, high]) = match self {
                Self::Image(image) => {
                    let [a, b, c, d, across, upward] = image.transform.to_cols_array();
                    let [u, v] = site.uvs[usize::from(image.uses_second_uvs)];
                    let (u, v) = (u.mul_add(a, v.mul_add(c, across)), u.mul_add(b, v.mul_add(d, upward)));
                    return look_up(&image.picture, [u, 1.0 - v], image.wrap, image.nearest);
                }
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
        let mut texels = [[x.w().splat(0.0); 4]; 4];
        for (texel, index) in texels.iter_mut().zip(&[top + left, top + right, bottom + left, bottom + right]) {
            *texel = gather_texels(picture, *index);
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
    static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| std::array::from_fn(|code| code as f32 / 255.0));
    match &picture.texels {
        Texels::Float(texels) => index.gather_row(texels, |texel| *texel),
        Texels::Linear8(texels) => {
            let codes = index.gather_with(texels, |texel| u32::from_le_bytes(*texel));
            let [r, g, b, a] = [codes & 255, (codes >> 8) & 255, (codes >> 16) & 255, codes >> 24];
            let white = index.w().splat(255.0);
            [r.to_float() / white, g.to_float() / white, b.to_float() / white, a.to_float() / white]
        }
        Texels::Srgb8(texels) => {
            let linear = &*LINEAR;
            let curve = &*SRGB_TO_LINEAR;
            index.gather_row(
                texels,
                #[inline(always)]
                |&[r, g, b, a]| {
                    [curve[usize::from(r)], curve[usize::from(g)], curve[usize::from(b)], linear[usize::from(a)]]
                },
            )
        }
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
