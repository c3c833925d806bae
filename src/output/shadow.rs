//! From the sums of a floor that catches shadows to the alpha that they add.
//!
//! The share of light that is taken is split into scales by ever wider blurs, and each scale is kept as far as it stands
//! out from the noise that the pixels measured. The light that is taken and the open light are blurred apart and then
//! divided, so what hides the floor does not blur into it. A pixel's result depends only on those within [`REACH`].

use crate::{
    parallel,
    render::{Film, Window},
};

/// The variance at each scale, of white noise with a variance of 1.
const NOISE_BY_SCALE: [f64; 4] = [0.64, 0.0745, 0.0141, 0.0033];
/// Detail that is no stronger than this many times its noise is dropped.
const LEAST_SIGNAL: f64 = 2.5;
/// Once this many of a pixel's samples are blocked, their mean varies less than that of independent ones.
const STRATIFIED_FROM: f64 = 2.0;
/// How many pixels to each side of one are read for it: by each blur, and by the last once more.
pub(super) const REACH: u32 = (1 << NOISE_BY_SCALE.len()) - 1 + (1 << (NOISE_BY_SCALE.len() - 1));
/// A model takes a little of the sky from all of the floor. Below the first of these shares the floor is clear, and
/// from the second on it is exact.
const TOE: [f64; 2] = [0.004, 0.016];
/// The rows that a worker takes at a time.
const BAND: u32 = 128;

/// A number for each pixel of a window.
struct Plane {
    values: Vec<f64>,
    width: usize,
}

/// What the shadows add to the alpha of each pixel of `window`, row by row. They fade out over this `fade` of the
/// picture's shorter side, towards its border.
pub(super) fn alpha(film: &Film, window: Window, fade: f32) -> Vec<f32> {
    let size = film.size();
    let fade = f64::from(fade) * f64::from(size[0].min(size[1]));
    let faded = |place: u32, side: u32| match fade > 0.0 {
        true => smoothstep(f64::from(place.min(side - 1 - place)) / fade),
        false => 1.0,
    };
    let bottom = window.y + window.height;
    parallel::join(parallel::each((window.y..bottom).step_by(BAND as usize), |top| {
        let band = Window { y: top, height: BAND.min(bottom - top), ..window };
        let read = band.grown(REACH, size).within(film.window());
        let shares = filtered_shares(film, read);
        let mut alphas = Vec::with_capacity(band.width as usize * band.height as usize);
        for y in top..top + band.height {
            let row = &shares[(y - read.y) as usize * read.width as usize + (band.x - read.x) as usize..];
            for ((pixel, share), x) in film.part_of_row(band.x, y, band.width).zip(row).zip(band.x..) {
                let share = share.clamp(0.0, 1.0) * smoothstep((share - TOE[0]) / (TOE[1] - TOE[0]));
                let seen = pixel.shadow().paths / f64::from(pixel.samples().max(1));
                alphas.push((seen * share * faded(x, size[0]) * faded(y, size[1])) as f32);
            }
        }
        alphas
    }))
}

/// The share of the floor's light that is taken in each pixel of `window`, with its noise removed.
fn filtered_shares(film: &Film, window: Window) -> Vec<f64> {
    let width = window.width as usize;
    let length = width * window.height as usize;
    let [mut taken, mut open, mut variance] = [(); 3].map(|()| Plane { values: Vec::with_capacity(length), width });
    for y in window.y..window.y + window.height {
        for pixel in film.part_of_row(window.x, y, window.width) {
            let sums = pixel.shadow();
            let per_sample = 1.0 / f64::from(pixel.samples().max(1));
            let light = sums.open * per_sample;
            taken.values.push(sums.taken * per_sample);
            open.values.push(light);
            let blocked = if sums.open > 0.0 { sums.paths * sums.taken.abs() / sums.open } else { 0.0 };
            let stratification = (STRATIFIED_FROM / blocked).min(1.0).sqrt();
            variance.values.push(sums.variance() * stratification / sums.paths.max(1.0) * light * light);
        }
    }
    let mut shares = vec![0.0; length];
    if taken.values.iter().all(|taken| *taken == 0.0) {
        return shares;
    }
    let mut is_lit = Vec::new();
    for (scale, noise) in NOISE_BY_SCALE.into_iter().enumerate() {
        let step = 1 << scale;
        let [wider_taken, wider_open, wider_variance] = [&taken, &open, &variance].map(|plane| plane.blurred(step));
        let detail = |at: usize| match open.values[at] > 0.0 {
            true => taken.values[at] / open.values[at] - wider_taken.values[at] / wider_open.values[at],
            false => 0.0,
        };
        let details = Vec::from_iter((0..length).map(detail));
        let energies = details.iter().zip(&open.values).map(|(detail, open)| detail * detail * open);
        let energy = Plane { values: energies.collect(), width }.blurred(step);
        for at in 0..length {
            let signal = energy.values[at] * wider_open.values[at];
            let least = LEAST_SIGNAL * noise * wider_variance.values[at];
            if signal > least {
                shares[at] += details[at] * (1.0 - least / signal);
            }
        }
        if scale == 0 {
            is_lit.extend(wider_open.values.iter().map(|open| *open > 0.0));
        }
        [taken, open, variance] = [wider_taken, wider_open, wider_variance];
    }
    for at in 0..length {
        shares[at] = if is_lit[at] { shares[at] + taken.values[at] / open.values[at] } else { 0.0 };
    }
    shares
}

impl Plane {
    /// Under a tent of three by three taps, `step` pixels apart. All is zero outside.
    fn blurred(&self, step: usize) -> Self {
        let mut across = vec![0.0; self.values.len()];
        for (to, from) in across.chunks_mut(self.width).zip(self.values.chunks(self.width)) {
            tent(to, from, step);
        }
        let mut values = vec![0.0; self.values.len()];
        tent(&mut values, &across, step * self.width);
        Self { values, width: self.width }
    }
}

fn tent(to: &mut [f64], from: &[f64], step: usize) {
    let step = step.min(from.len());
    to.iter_mut().zip(from).for_each(|(to, own)| *to = 0.5 * own);
    to[step..].iter_mut().zip(from).for_each(|(to, before)| *to += 0.25 * before);
    to.iter_mut().zip(&from[step..]).for_each(|(to, after)| *to += 0.25 * after);
}

fn smoothstep(x: f64) -> f64 {
    let x = x.clamp(0.0, 1.0);
    x * x * (3.0 - 2.0 * x)
}
