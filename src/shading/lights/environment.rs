//! A map of longitude and latitude at infinity, sampled by its brightness.

use super::{FAR, LightSample, choose};
use crate::{
    math::{Float, Uint, Vector, Width},
    parallel,
    shading::texture::look_up,
    stage::{Picture, Wrap},
};
use glam::{DMat3, DQuat, Mat3};
use std::{f32::consts::PI, sync::Arc};

pub(crate) struct Environment {
    picture: Arc<Picture>,
    strength: f32,
    to_world: Mat3,
    /// A quadtree over the map. Each entry holds the chances of the lower half of a square, and then of the
    /// right quarter within its upper and its lower half. Level `n` has 4ⁿ entries, row by row.
    levels: Vec<Vec<[f32; 4]>>,
    /// The bits of the density over the unit square, in each of the finest cells.
    densities: Vec<u32>,
}

impl Environment {
    pub fn new(picture: Arc<Picture>, rotation: DQuat, strength: f32) -> Self {
        let side = picture.height.next_power_of_two().clamp(16, 1024) as usize;
        let mut weights = cell_weights(&picture, side);
        let mean = weights.iter().sum::<f64>() / weights.len() as f64;
        let densities = weights.iter().map(|weight| ((weight / mean) as f32).to_bits()).collect();
        let mut levels = Vec::new();
        for side in (0..side.ilog2()).rev().map(|level| 1 << level) {
            let squares = parallel::tabulate(side * side, |square| {
                let first = square / side * 4 * side + square % side * 2;
                let [a, b, c, d] = [0, 1, 2 * side, 2 * side + 1].map(|step| weights[first + step]);
                let sum = a + b + c + d;
                [sum, (c + d) / sum, b / (a + b), d / (c + d)]
            });
            weights = squares.iter().map(|square| square[0]).collect();
            levels.insert(0, squares.iter().map(|&[_, a, b, c]| [a as f32, b as f32, c as f32, 0.0]).collect());
        }
        Self { picture, strength, to_world: DMat3::from_quat(rotation).as_mat3(), levels, densities }
    }

    #[inline(always)]
    pub fn radiance<W: Width>(&self, direction: Vector<W>) -> Vector<W> {
        self.radiance_at(self.place(direction).0)
    }

    #[inline(always)]
    pub fn pdf<W: Width>(&self, direction: Vector<W>) -> Float<W> {
        let ([x, y], sine) = self.place(direction);
        let side = (1 << self.levels.len()) as f32;
        self.pdf_in((x * side).clamp(0.0, side - 1.0).to_whole(), (y * side).clamp(0.0, side - 1.0).to_whole(), sine)
    }

    #[inline(always)]
    pub fn sample<W: Width>(&self, [mut across, mut down]: [Float<W>; 2]) -> LightSample<W> {
        let w = across.w();
        let mut column = w.uint(0);
        let mut row = w.uint(0);
        for (level, squares) in (0..).zip(&self.levels) {
            let [lower, upper_right, lower_right, _] =
                ((row << level) + column).gather_row(squares, |chances| *chances);
            let lower = choose(&mut down, lower);
            let right = choose(&mut across, lower.select(lower_right, upper_right));
            column = (column << 1) + w.uint(1).only(right);
            row = (row << 1) + w.uint(1).only(lower);
        }
        let cell = 1.0 / (1 << self.levels.len()) as f32;
        let x = (column.to_float() + across) * cell;
        let y = (row.to_float() + down) * cell;
        let (east, south) = (x - 0.5).sin_cos_turns();
        let (sine, up) = (y * 0.5).sin_cos_turns();
        let direction = Vector::new(east * sine, up, -south * sine).transformed(&self.to_world).renormalized();
        let pdf = self.pdf_in(column, row, sine);
        LightSample { direction, distance: w.splat(FAR), weight: self.radiance_at([x, y]) * (1.0 / pdf), pdf }
    }

    /// The shares of the map's width and height at which `direction` lies, and the sine of its colatitude.
    #[inline(always)]
    fn place<W: Width>(&self, direction: Vector<W>) -> ([Float<W>; 2], Float<W>) {
        let local = direction.transformed(&self.to_world.transpose());
        ([local.x.atan2_turns(-local.z) + 0.5, local.colatitude()], local.x.mul_add(local.x, local.z.squared()).sqrt())
    }

    #[inline(always)]
    fn radiance_at<W: Width>(&self, place: [Float<W>; 2]) -> Vector<W> {
        Vector::from_row(look_up(&self.picture, place, [Wrap::Repeat, Wrap::Clamp], false)).0 * self.strength
    }

    #[inline(always)]
    fn pdf_in<W: Width>(&self, column: Uint<W>, row: Uint<W>, sine: Float<W>) -> Float<W> {
        ((row << self.levels.len() as u32) + column).gather(&self.densities).as_float()
            / (sine.max(1e-9) * (2.0 * PI * PI))
    }
}

/// The light in each of `side` by `side` cells, from the blended texels that rays will see; never zero.
fn cell_weights(picture: &Picture, side: usize) -> Vec<f64> {
    let width = picture.width as usize;
    let height = picture.height as usize;
    // A texel's light reaches half a texel past its edges.
    let reaching = |cell: usize, count: usize| {
        let edge = |cell: usize| (cell * count) as f64 / side as f64 - 0.5;
        let from = edge(cell);
        let to = edge(cell + 1);
        let tent_below = |x: f64| 0.5 + x.clamp(-1.0, 1.0) * (1.0 - x.clamp(-1.0, 1.0).abs() / 2.0);
        let share = move |texel: i64| tent_below(to - texel as f64) - tent_below(from - texel as f64);
        (from.floor() as i64..=to.ceil() as i64).map(move |texel| (texel, share(texel)))
    };
    let columns: Vec<Vec<_>> = (0..side).map(|column| reaching(column, width).collect()).collect();
    let rows = parallel::each(0..side, |row| {
        let mut band = vec![0.0; width];
        for (y, share) in reaching(row, height) {
            let first = y.clamp(0, height as i64 - 1) as usize * width;
            for (x, sum) in band.iter_mut().enumerate() {
                *sum += f64::from(picture.texel(first + x).truncate().element_sum()) * share;
            }
        }
        let sine = libm::sin((row as f64 + 0.5) / side as f64 * std::f64::consts::PI);
        columns
            .iter()
            .map(move |texels| {
                let light: f64 =
                    texels.iter().map(|(x, share)| band[x.rem_euclid(width as i64) as usize] * share).sum();
                (light + 1e-30) * sine
            })
            .collect()
    });
    parallel::join(rows)
}
