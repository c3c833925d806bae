//! A piece of the picture with its margin, as planes that fit a core's cache, and the filter's steps on it.

use super::regression::{self, PASSES};
use crate::{
    math::{Float, MAX_LANES, Vector, Width, kernel},
    render::{Film, Window},
};
use bytemuck::Zeroable;
use glam::{Vec3, Vec4};

pub(super) const WIDTH: usize = 96;
pub(super) const HEIGHT: usize = 96;
/// The variance is averaged over one pixel to each side before the passes, and their change over two after them.
pub(super) const MARGIN: usize = 1 + PASSES[0].reach() + PASSES[1].reach() + PASSES[2].reach() + CHANGE_REACH;
const CHANGE_REACH: usize = 2;
/// From one row of a plane to the next. It has room for a group of lanes that overruns the row.
pub(super) const STRIDE: usize = (WIDTH + 2 * MARGIN + MAX_LANES).next_multiple_of(MAX_LANES);
const LENGTH: usize = STRIDE * (HEIGHT + 2 * MARGIN);

/// How many times its expected noise the change to a pixel may be at 8 samples, before it is cut back.
const TOLERANCE: f32 = 1.2;
/// In standard errors.
const GLOSSY_CHANGE: f32 = 0.6;
/// The weight of the plain variance in that noise at 1 sample. Few samples make the effective one too rough alone.
const PLAIN_VARIANCE: f32 = 20.0;

/// One number for each pixel.
#[derive(Zeroable)]
#[repr(C, align(64))]
pub(super) struct Plane([f32; LENGTH + MAX_LANES]);

/// The means of [`Guides`](crate::render::Guides). All are zero in a pixel without hits, or outside the film.
#[derive(Zeroable)]
pub(super) struct Features {
    /// Its square root.
    pub albedo: [Plane; 3],
    /// The normal, the depth and the sunlight.
    pub regressors: [Plane; 5],
    pub id: Plane,
    pub gloss: Plane,
    pub hits: Plane,
}

/// Scattered radiance over albedo, and the variance of its error.
#[derive(Zeroable)]
pub(super) struct Light {
    pub color: [Plane; 3],
    pub variance: Plane,
}

#[derive(Zeroable)]
pub(super) struct Patch {
    features: Features,
    raw: Light,
    /// After the last pass, and the one before.
    smooth: Light,
    spare: Light,
    /// Of one sample, times the hits.
    variance: Plane,
    effective_variance: Plane,
    /// The square of what the passes changed, times the hits.
    change: Plane,
}

/// The pixels of a window in its patch, and some around them.
#[derive(Clone, Copy)]
pub(super) struct Area {
    width: usize,
    height: usize,
    margin: usize,
}

impl Area {
    /// Where each group of lanes starts.
    #[inline(always)]
    pub fn groups<W: Width>(self) -> impl Iterator<Item = usize> {
        let first = MARGIN - self.margin;
        let across = (self.width + 2 * self.margin).div_ceil(W::LANES);
        (first..first + self.height + 2 * self.margin)
            .flat_map(move |y| (0..across).map(move |group| y * STRIDE + first + group * W::LANES))
    }
}

impl Plane {
    #[inline(always)]
    pub fn get<W: Width>(&self, w: W, at: usize) -> Float<W> {
        Float::load(w, &self.0[at.min(LENGTH)..])
    }

    #[inline(always)]
    pub fn set<W: Width>(&mut self, at: usize, value: Float<W>) {
        value.store(&mut self.0[at.min(LENGTH)..]);
    }

    /// The least of the nine pixels around `at`.
    #[inline(always)]
    fn least_around<W: Width>(&self, w: W, at: usize) -> Float<W> {
        let mut least = self.get(w, at);
        for tap in 0..9 {
            least = least.min(self.get(w, at + tap / 3 * STRIDE + tap % 3 - (STRIDE + 1)));
        }
        least
    }

    /// The sum of the pixels around `at`, with these `weights` along each axis.
    #[inline(always)]
    fn around<W: Width, const N: usize>(&self, w: W, at: usize, weights: [f32; N]) -> Float<W> {
        let mut sum = w.splat(0.0);
        for (y, of_row) in weights.into_iter().enumerate() {
            let mut row = w.splat(0.0);
            for (x, weight) in weights.into_iter().enumerate() {
                row = row + self.get(w, at + y * STRIDE + x - N / 2 * (STRIDE + 1)) * weight;
            }
            sum = sum + row * of_row;
        }
        sum
    }
}

#[inline(always)]
pub(super) fn vector<W: Width>(w: W, [x, y, z]: &[Plane; 3], at: usize) -> Vector<W> {
    Vector::new(x.get(w, at), y.get(w, at), z.get(w, at))
}

/// How much each channel's light counts, given the square root of the albedo. That of a dark one is mostly noise.
#[inline(always)]
pub(super) fn channel_weights<W: Width>(root: Vector<W>) -> Vector<W> {
    root * root * (3.0 / root.length_squared().max(1e-9))
}

impl Patch {
    /// The filtered pixels of `window`, row by row; or one, if all are alike.
    pub fn filter<W: Width>(&mut self, w: W, film: &Film, window: Window) -> Vec<Vec4> {
        let pixels = || (window.y..window.y + window.height).flat_map(|y| film.part_of_row(window.x, y, window.width));
        let first = film.pixel(window.x, window.y);
        let plain = first.color().extend(first.alpha());
        if pixels().all(|pixel| pixel.guides().hits == 0.0 && pixel.color().extend(pixel.alpha()) == plain) {
            return vec![plain];
        }
        let area = |margin| Area { width: window.width as usize, height: window.height as usize, margin };
        self.gather(film, window);
        self.average_variance(w, area(MARGIN - 1));
        let [first, second, third] = &PASSES;
        let Self { features, raw, smooth, spare, .. } = self;
        regression::run(w, first, area(CHANGE_REACH + third.reach() + second.reach()), features, raw, smooth);
        regression::run(w, second, area(CHANGE_REACH + third.reach()), features, smooth, spare);
        regression::run(w, third, area(CHANGE_REACH), features, spare, smooth);
        self.measure_change(w, area(CHANGE_REACH));
        self.limit_change(w, area(0));

        let mut filtered = Vec::with_capacity(window.width as usize * window.height as usize);
        for y in 0..window.height {
            let start = (MARGIN + y as usize) * STRIDE + MARGIN;
            film.part_of_row(window.x, window.y + y, window.width).zip(start..).for_each(|(pixel, at)| {
                let change = Vec3::from(self.smooth.color.each_ref().map(|plane| plane.0[at]));
                let albedo = Vec3::from(pixel.guides().albedo) / pixel.samples().max(1) as f32;
                filtered.push((pixel.color() + albedo * change).max(Vec3::ZERO).extend(pixel.alpha()));
            });
        }
        filtered
    }

    fn gather(&mut self, film: &Film, window: Window) {
        let read = window.grown(MARGIN as u32, film.size()).within(film.window());
        if read.width < (WIDTH + 2 * MARGIN) as u32 || read.height < (HEIGHT + 2 * MARGIN) as u32 {
            bytemuck::write_zeroes(self);
        }
        let Self { features, raw: light, variance, effective_variance, .. } = self;
        for y in read.y..read.y + read.height {
            let start =
                (MARGIN + y as usize - window.y as usize) * STRIDE + MARGIN + read.x as usize - window.x as usize;
            film.part_of_row(read.x, y, read.width).zip(start..).for_each(|(pixel, at)| {
                let at = at.min(LENGTH);
                let guides = pixel.guides();
                let per_hit = 1.0 / guides.hits.max(1.0);
                for axis in 0..3 {
                    features.albedo[axis].0[at] = guides.albedo[axis];
                    features.regressors[axis].0[at] = guides.normal[axis] * per_hit;
                    light.color[axis].0[at] = guides.scattered[axis];
                }
                features.regressors[3].0[at] = guides.depth * per_hit;
                features.regressors[4].0[at] = guides.sunlight * per_hit;
                features.id.0[at] = guides.object();
                features.gloss.0[at] = guides.gloss();
                features.hits.0[at] = guides.hits;
                variance.0[at] = guides.variance() * guides.hits;
                effective_variance.0[at] = guides.effective_variance();
            });
        }
    }

    /// Divides light by albedo, and gives it the variance of its neighbours, since a few samples say little of their own.
    fn average_variance<W: Width>(&mut self, w: W, area: Area) {
        let Self { features, raw: light, variance, .. } = self;
        kernel!(w, {
            for at in area.groups::<W>() {
                let hits = features.hits.get(w, at).max(1.0);
                for axis in 0..3 {
                    let albedo = features.albedo[axis].get(w, at);
                    light.color[axis].set(at, light.color[axis].get(w, at) / albedo.max(1e-9));
                    features.albedo[axis].set(at, (albedo / hits).sqrt());
                }
                let all_hits = features.hits.around(w, at, [1.0; 3]).max(1.0);
                light.variance.set(at, variance.around(w, at, [1.0; 3]) / (all_hits * hits));
            }
        });
    }

    fn measure_change<W: Width>(&mut self, w: W, area: Area) {
        let Self { features, raw, smooth, change, effective_variance, .. } = self;
        kernel!(w, {
            for at in area.groups::<W>() {
                let hits = features.hits.get(w, at);
                let channels = channel_weights(vector(w, &features.albedo, at));
                let difference = (vector(w, &smooth.color, at) - vector(w, &raw.color, at)).only(hits.gt(0.0));
                change.set(at, (difference * channels).length_squared() * hits * (1.0 / 3.0));
                let plain = (raw.variance.get(w, at) * PLAIN_VARIANCE).only(hits.gt(0.0));
                effective_variance.set(at, effective_variance.get(w, at) + plain);
            }
        });
    }

    /// Leaves in `smooth` what is to be added to `raw`. A change greater than the noise is partly blur.
    fn limit_change<W: Width>(&mut self, w: W, area: Area) {
        const TENT: [f32; 2 * CHANGE_REACH + 1] = [1.0, 2.0, 3.0, 2.0, 1.0];
        let Self { features, raw, smooth, change, variance, effective_variance, .. } = self;
        kernel!(w, {
            for at in area.groups::<W>() {
                let hits = features.hits.get(w, at);
                let tolerance = TOLERANCE * (8.0 / hits.max(1.0)).sqrt();
                let share = tolerance * effective_variance.around(w, at, TENT) / (change.around(w, at, TENT) + 1e-20);
                // A glint is noisy, and would run into the pixels around it. So a glossy one moves by its own noise at most.
                let gloss = features.gloss.get(w, at);
                let most = variance.get(w, at).sqrt() * GLOSSY_CHANGE / (hits * gloss.squared()).max(1e-20);
                let most = most.replace(gloss.eq(0.0), f32::MAX);
                for axis in 0..3 {
                    // Beside a highlight a fit can overshoot, and dig a hole darker than any pixel there.
                    let fitted = smooth.color[axis].get(w, at).max(raw.color[axis].least_around(w, at));
                    let difference = fitted - raw.color[axis].get(w, at);
                    smooth.color[axis]
                        .set(at, (difference * share.clamp(0.0, 1.0)).min(most).max(-most).only(hits.gt(0.0)));
                }
            }
        });
    }
}
