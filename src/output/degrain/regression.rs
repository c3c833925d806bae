//! One pass of the filter: a weighted linear regression of each pixel's neighbours on their features.
//!
//! A plain mean flattens what curves. Here the light may follow the place, the normal, the depth and the sun's highlight
//! within the window, and only what follows none of them is averaged away. After Bitterli and others, "Nonlinearly Weighted
//! First-order Regression for Denoising Monte Carlo Renderings".

#![expect(clippy::needless_range_loop, reason = "the indices are those of the formulas")]

use super::patch::{Area, Features, Light, STRIDE, channel_weights, vector};
use crate::math::{Float, Vector, Width, kernel};

const RADIUS: usize = 2;
const SIDE: usize = 2 * RADIUS + 1;
/// A constant, the place, and [`Features::regressors`].
const TERMS: usize = 8;

/// The constants were fitted to figures and scenes at 4 to 256 samples, for the least error.
pub(super) struct Pass {
    /// Pixels from one tap to the next.
    step: usize,
    /// What a tap's squared difference from the centre counts against it: in the place,
    place: f32,
    /// in each regressor,
    regressors: [f32; TERMS - 3],
    albedo: f32,
    id: f32,
    /// and in light, over the centre's variance and this share of its own.
    light: f32,
    own_variance: f32,
    /// For each term, how strongly its slope is held to zero; and the relative variance at which that is halved.
    ridge: [f32; TERMS],
    ridge_noise: f32,
}

pub(super) const PASSES: [Pass; 3] = [
    Pass {
        step: 1,
        place: 0.057,
        regressors: [0.52, 0.52, 0.52, 0.0000014, 0.4],
        albedo: 1.5,
        id: 0.0005,
        light: 0.0027,
        own_variance: 0.14,
        ridge: [0.0, 6.2, 6.2, 0.33, 0.33, 0.33, 2.0, 0.00061],
        ridge_noise: 0.051,
    },
    Pass {
        step: 2,
        place: 0.000035,
        regressors: [0.094, 0.094, 0.094, 0.0000047, 6.3],
        albedo: 50.0,
        id: 0.000029,
        light: 0.01,
        own_variance: 0.19,
        ridge: [0.0, 2.4, 2.4, 0.05, 0.05, 0.05, 250.0, 0.00043],
        ridge_noise: 0.0017,
    },
    Pass {
        step: 4,
        place: 0.0073,
        regressors: [2.7, 2.7, 2.7, 0.000018, 1.5],
        albedo: 18.0,
        id: 0.0015,
        light: 0.0089,
        own_variance: 0.28,
        ridge: [0.0, 5.1, 5.1, 0.12, 0.12, 0.12, 34.0, 0.0003],
        ridge_noise: 0.004,
    },
];

impl Pass {
    /// How many pixels it reads to each side.
    pub const fn reach(&self) -> usize {
        RADIUS * self.step
    }
}

/// The features of a tap, less those of the centre.
#[inline(always)]
fn terms<W: Width>(w: W, features: &Features, centre: &[Float<W>; TERMS], tap: usize, at: usize) -> [Float<W>; TERMS] {
    let mut terms = [w.splat(1.0); TERMS];
    terms[1] = w.splat((tap % SIDE) as f32 - RADIUS as f32);
    terms[2] = w.splat((tap / SIDE) as f32 - RADIUS as f32);
    for term in 3..TERMS {
        terms[term] = features.regressors[term - 3].get(w, at) - centre[term];
    }
    terms
}

/// Adds `terms` times their transpose to the lower half of `matrix`. The loops are written out, as none would be unrolled.
#[inline(always)]
fn add_products<W: Width>(matrix: &mut [[Float<W>; TERMS]; TERMS], terms: [Float<W>; TERMS], weight: Float<W>) {
    macro_rules! rows {
        ($($row:literal)*) => {$(
            let weighted = terms[$row] * weight;
            for column in 0..$row + 1 {
                matrix[$row][column] = weighted.mul_add(terms[column], matrix[$row][column]);
            }
        )*};
    }
    rows!(0 1 2 3 4 5 6 7);
}

/// The first column of the inverse of a positive definite matrix, given its lower half.
#[inline(always)]
fn first_of_inverse<W: Width>(mut matrix: [[Float<W>; TERMS]; TERMS]) -> [Float<W>; TERMS] {
    for last in (1..TERMS).rev() {
        let per_pivot = 1.0 / matrix[last][last];
        for row in (0..last).rev() {
            let factor = -matrix[last][row] * per_pivot;
            for column in 0..row + 1 {
                matrix[row][column] = factor.mul_add(matrix[last][column], matrix[row][column]);
            }
            matrix[last][row] = factor;
        }
    }
    let mut solution = [1.0 / matrix[0][0]; TERMS];
    for row in 1..TERMS {
        solution[row] = matrix[row][0] * solution[0];
        for column in 1..row {
            solution[row] = matrix[row][column].mul_add(solution[column], solution[row]);
        }
    }
    solution
}

/// Gives each pixel of `area` the value of the fit at its own features, and the variance of that.
pub(super) fn run<W: Width>(w: W, pass: &Pass, area: Area, features: &Features, from: &Light, to: &mut Light) {
    kernel!(w, {
        let zero = w.splat(0.0);
        for at in area.groups::<W>() {
            let own_hits = features.hits.get(w, at);
            let has_hits = own_hits.gt(0.0);
            let mut color = Vector::all(zero);
            let mut variance = zero;
            if has_hits.any() {
                let corner = at - pass.reach() * (STRIDE + 1);
                let mut centre = [zero; TERMS];
                centre = terms(w, features, &centre, 0, at);
                let own_albedo = vector(w, &features.albedo, at);
                let channels = channel_weights(own_albedo);
                let own_color = vector(w, &from.color, at);
                let own_variance = from.variance.get(w, at) + 1e-12;
                let own_id = features.id.get(w, at);

                let mut weights = [zero; SIDE * SIDE];
                let mut matrix = [[zero; TERMS]; TERMS];
                for (tap, weight) in weights.iter_mut().enumerate() {
                    let there = corner + (tap / SIDE * STRIDE + tap % SIDE) * pass.step;
                    let terms = terms(w, features, &centre, tap, there);
                    let noise = from.variance.get(w, there).mul_add(pass.own_variance, own_variance);
                    let of_light = ((vector(w, &from.color, there) - own_color) * channels).length_squared() / noise;
                    let of_albedo = (vector(w, &features.albedo, there) - own_albedo).length_squared();
                    let mut distance = terms[1].mul_add(terms[1], terms[2].squared()).mul_add(pass.place, 1.0);
                    distance = of_light.mul_add(pass.light, of_albedo.mul_add(pass.albedo, distance));
                    distance = distance + w.splat(pass.id).only(!features.id.get(w, there).eq(own_id));
                    for term in 3..TERMS {
                        distance = terms[term].squared().mul_add(pass.regressors[term - 3], distance);
                    }
                    // The bound keeps weights clear of subnormal numbers, which are slow.
                    *weight = features.hits.get(w, there) / distance.min(100.0).squared().squared();
                    add_products(&mut matrix, terms, *weight);
                }
                matrix[0][0] = matrix[0][0] + 1e-12;
                // Where there is little noise, even a faint crease is real.
                let noise = own_variance * own_hits / (own_color.length_squared() + 1e-12);
                let strength = noise / (noise + pass.ridge_noise) + 0.001;
                for term in 1..TERMS {
                    // The factor keeps terms that depend on each other from a pivot of rounding errors.
                    matrix[term][term] = matrix[term][term].mul_add(1.001, strength * pass.ridge[term]);
                }

                let solution = first_of_inverse(matrix);
                for (tap, weight) in weights.iter().enumerate() {
                    let there = corner + (tap / SIDE * STRIDE + tap % SIDE) * pass.step;
                    let terms = terms(w, features, &centre, tap, there);
                    let mut share = solution[0];
                    for term in 1..TERMS {
                        share = solution[term].mul_add(terms[term], share);
                    }
                    share = share * *weight;
                    color = color.along(vector(w, &from.color, there), share);
                    variance = share.squared().mul_add(from.variance.get(w, there), variance);
                }
            }
            let color = color.max(Vector::all(zero)).only(has_hits);
            for (plane, value) in to.color.iter_mut().zip([color.x, color.y, color.z]) {
                plane.set(at, value);
            }
            to.variance.set(at, variance.only(has_hits));
        }
    });
}
