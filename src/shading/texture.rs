//! Colours that vary over a surface.

use super::{Space, noise::Lattice};
use crate::{
    math::{Float, MAX_LANES, Mask, Uint, Vector, Width, kernel},
    stage::{self, ImageTexture, Picture, Rgb, Wrap},
};
use glam::{IVec3, Vec3};
use std::f64::consts::TAU;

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
pub(super) struct Site<W: Width> {
    pub point: Vector<W>,
    pub uv: [Float<W>; 2],
    /// The lanes that matter.
    pub mask: Mask<W>,
}

impl Grid {
    fn new(size: f64, space: &Space) -> Self {
        let origin = space.origin / size;
        let (cell, offset) = (origin.floor().as_i64vec3().as_ivec3(), (origin - origin.floor()).as_vec3());
        Self { cell, offset, density: (1.0 / (size * space.scale)) as f32 }
    }

    #[inline(always)]
    fn offset_of<W: Width>(&self, point: Vector<W>) -> Vector<W> {
        Vector::splat(point.x.w(), self.offset).along(point, point.x.w().splat(self.density))
    }

    #[inline(always)]
    fn locate<W: Width>(&self, point: Vector<W>) -> Lattice<W> {
        let (w, cell) = (point.x.w(), self.cell.as_uvec3());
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
    pub fn color<W: Width>(&self, site: &Site<W>) -> Vector<W> {
        Vector::from_row(self.rgba(site)).0
    }

    #[inline(always)]
    pub fn number<W: Width>(&self, site: &Site<W>) -> Float<W> {
        self.rgba(site)[if let Self::Image(image) = self { image.channel.min(3) } else { 0 }]
    }

    #[inline(never)]
    fn rgba<W: Width>(&self, site: &Site<W>) -> [Float<W>; 4] {
        let w = site.point.x.w();
        kernel!(w, {
            let (share, [low, high]) = match self {
                Self::Image(image) => {
                    let ([a, b, c, d, across, upward], [u, v]) = (image.transform.to_cols_array(), site.uv);
                    let (u, v) = (u.mul_add(a, v.mul_add(c, across)), u.mul_add(b, v.mul_add(d, upward)));
                    return look_up(&image.picture, [u, 1.0 - v], image.wrap, image.nearest, site.mask);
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

/// The RGBA of `picture` in the lanes of `mask`, at shares of its width from the left and of its height from the top.
#[inline(always)]
pub(super) fn look_up<W: Width>(
    picture: &Picture,
    [x, y]: [Float<W>; 2],
    wrap: [Wrap; 2],
    nearest: bool,
    mask: Mask<W>,
) -> [Float<W>; 4] {
    let ([left, right], rightward) = neighbours(x, picture.width, wrap[0], nearest);
    let ([top, bottom], downward) = neighbours(y, picture.height, wrap[1], nearest);
    let mut texels = [[0.0; 4]; MAX_LANES];
    for lane in mask.lanes() {
        let (columns, rows) = ([left.lane(lane), right.lane(lane)], [top.lane(lane), bottom.lane(lane)]);
        texels[lane] = picture.blend(columns, rows, [rightward.lane(lane), downward.lane(lane)]);
    }
    x.w().transpose(
        #[inline(always)]
        |lane| texels[lane],
    )
}

/// The two texels on either side of `share` of the way along `count`, and the weight of the second.
#[inline(always)]
fn neighbours<W: Width>(share: Float<W>, count: u32, wrap: Wrap, nearest: bool) -> ([Uint<W>; 2], Float<W>) {
    let share = match wrap {
        Wrap::Repeat => share - share.floor(),
        Wrap::Mirror => 1.0 - ((share * 0.5).floor().mul_add(-2.0, share) - 1.0).abs(),
        Wrap::Clamp => share,
    };
    let (last, position) = (count as f32 - 1.0, share.clamp(0.0, 1.0).mul_add(count as f32, -0.5));
    let (before, after) = (position.floor(), position.floor() + 1.0);
    let (past_start, past_end) = if wrap == Wrap::Repeat { (last, 0.0) } else { (0.0, last) };
    let weight = if nearest { (position - before + 0.5).floor() } else { position - before };
    (
        [before.replace(before.lt(0.0), past_start).to_whole(), after.replace(after.gt(last), past_end).to_whole()],
        weight,
    )
}
