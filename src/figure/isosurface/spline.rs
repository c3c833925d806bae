//! A grid's values between its points, by Catmull-Rom splines.

use crate::formats::particles::{Grid, value_range};
use glam::Vec3;

/// Places are counted in the grid's steps from its corner.
pub(super) struct Spline<'a> {
    pub grid: &'a Grid,
    pub values: &'a [f32],
}

/// The four points along one axis that a value is blended from, as offsets into the values and their weights.
pub(super) type Taps = [(usize, f32); 4];

impl Spline<'_> {
    pub fn taps(&self, axis: usize, along: f32) -> Taps {
        let cell = (along.floor() as i32).clamp(-1, self.grid.extent()[axis] - i32::from(!self.grid.is_periodic));
        let t = along - cell as f32;
        let s = 1.0 - t;
        let mut weights =
            [-0.5 * t * s * s, s * (1.0 + t - 1.5 * t * t), t * (1.0 + s - 1.5 * s * s), -0.5 * s * t * t];
        // Past an end, the values go on in a straight line.
        let is_last = cell + 1 == self.grid.extent()[axis];
        for (is_outside, [ghost, end, inner]) in [(cell == 0, [0, 1, 2]), (is_last, [3, 2, 1])] {
            if is_outside && !self.grid.is_periodic {
                let weight = std::mem::take(&mut weights[ghost]);
                weights[end] += 2.0 * weight;
                weights[inner] -= weight;
            }
        }
        std::array::from_fn(|tap| (self.offset(axis, cell - 1 + tap as i32), weights[tap]))
    }

    #[inline]
    pub fn blend(&self, [xs, ys, zs]: [&Taps; 3]) -> f32 {
        let mut sum = 0.0;
        // On a plane of the grid's own points, one tap has all the weight.
        for &(z, of_z) in zs.iter().filter(|tap| tap.1 != 0.0) {
            for &(y, of_y) in ys.iter().filter(|tap| tap.1 != 0.0) {
                let row = &self.values[z + y..];
                sum += of_z * of_y * xs.iter().map(|&(x, of_x)| row[x] * of_x).sum::<f32>();
            }
        }
        sum
    }

    /// The change per step. It is measured across a step, which hides the seams between the pieces of the splines.
    pub fn gradient(&self, place: Vec3) -> Vec3 {
        let taps = [0, 1, 2].map(|axis| self.taps(axis, place[axis]));
        Vec3::from([0, 1, 2].map(|axis| {
            let mut ends = [-0.5, 0.5].map(|shift| place[axis] + shift);
            if !self.grid.is_periodic {
                ends = ends.map(|end| end.clamp(0.0, self.grid.extent()[axis] as f32));
            }
            let [low, high] = ends.map(|end| {
                let mut moved = taps;
                moved[axis] = self.taps(axis, end);
                self.blend(moved.each_ref())
            });
            (high - low) / (ends[1] - ends[0])
        }))
    }

    /// Values that none between the places `low` and `high` lies outside of.
    pub fn bounds(&self, low: Vec3, high: Vec3) -> [f32; 2] {
        /// More than the negative weights of a blend add up to.
        const OVERSHOOT: f32 = 0.5;
        let [xs, ys, zs] = [0, 1, 2]
            .map(|axis| Vec::from_iter((low[axis] as i32 - 1..=high[axis] as i32 + 2).map(|at| self.offset(axis, at))));
        let rows = zs.iter().flat_map(|z| ys.iter().map(move |y| z + y));
        let [least, most] = value_range(rows.flat_map(|row| xs.iter().map(move |x| self.values[row + x])));
        [least - OVERSHOOT * (most - least), most + OVERSHOOT * (most - least)]
    }

    fn offset(&self, axis: usize, point: i32) -> usize {
        let points = self.grid.size[axis] as i32;
        let point = if self.grid.is_periodic { point.rem_euclid(points) } else { point.clamp(0, points - 1) };
        point as usize * self.grid.size[..axis].iter().product::<usize>()
    }
}
