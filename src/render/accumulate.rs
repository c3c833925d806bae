//! Adds a wave's paths to their pixels: in f64, in the order of their samples.

use super::{
    film::LAYER_CHANNELS,
    renderer::Pass,
    wave::{Run, Wave},
};
use crate::{
    math::{Vector, WAVE, Width, kernel},
    stage::{Rgb, color::luminance},
};

impl Wave {
    pub(super) fn accumulate<W: Width>(&mut self, w: W, pass: &Pass, sums: &mut [f64]) {
        if pass.shadow_catcher().is_some() {
            self.release_from_floor();
        }
        self.add_colors(w, pass.renderer.settings.clamp, sums);
        let planes = pass.planes;
        if planes == Default::default() {
            return;
        }
        for (run, paths) in with_paths(&self.runs) {
            let pixel = &mut sums[run.offset..][..planes.channels()];
            if planes.alpha {
                let covered = paths.clone().map(|path| f64::from(self.covered.one(path)));
                pixel[planes.alpha_at()] = covered.fold(pixel[planes.alpha_at()], |sum, share| sum + share);
            }
            if planes.variance {
                let squares =
                    self.totals[paths.clone()].iter().map(|total| f64::from(luminance(Rgb::from_slice(total))).powi(2));
                pixel[planes.variance_at()] = squares.fold(pixel[planes.variance_at()], |sum, square| sum + square);
            }
            if planes.shadow {
                let sums = bytemuck::from_bytes_mut(bytemuck::cast_slice_mut(&mut pixel[planes.shadow_in()]));
                self.catcher.add_to(sums, paths.clone());
            }
            if planes.guides {
                let sums = bytemuck::from_bytes_mut(bytemuck::cast_slice_mut(&mut pixel[planes.guides_at()..]));
                self.guides.add_to(sums, paths.clone(), &self.totals, pass);
            }
            if planes.layers {
                let layers = &mut pixel[planes.layers_at()..];
                let first_hits = &self.first_hits[paths];
                for first_hit in first_hits {
                    layers.iter_mut().zip(first_hit.sums).for_each(|(sum, value)| *sum += f64::from(value));
                }
                if let (0, Some((shape, instance))) = (run.first, first_hits[0].hit) {
                    layers[LAYER_CHANNELS - 1] = pass.renderer.world.object(shape, instance).into();
                }
            }
        }
    }

    fn add_colors<W: Width>(&mut self, w: W, clamp: Option<f32>, sums: &mut [f64]) {
        let finished = &mut *self.finished;
        let totals = &mut self.totals[..WAVE];
        let runs = &self.runs[..];
        kernel!(w, {
            for at in w.groups(finished.count) {
                // One path that left the range of f32 must not spoil its pixel for good.
                let mut radiance =
                    finished.radiance.get(at).max(Vector::all(w.splat(0.0))).min(Vector::all(w.splat(f32::MAX)));
                if let Some(limit) = clamp {
                    radiance = radiance * (limit / radiance.max_component()).min(1.0);
                }
                finished.radiance.set(at, radiance);
            }
            for index in 0..finished.count.min(WAVE) {
                totals[finished.number.0[index] as usize % WAVE] = finished.radiance.one(index).extend(1.0).to_array();
            }
            for (run, paths) in with_paths(runs) {
                let pixel: &mut [f64; 4] = sums[run.offset..].first_chunk_mut().expect("a pixel has four sums");
                *pixel = totals[paths]
                    .iter()
                    .fold(*pixel, |sums, total| std::array::from_fn(|at| sums[at] + f64::from(total[at])));
            }
        });
    }
}

/// Each run with the numbers of its paths.
#[inline(always)]
fn with_paths(runs: &[Run]) -> impl Iterator<Item = (&Run, std::ops::Range<usize>)> {
    runs.iter().scan(0, |first, run| {
        let paths = *first..*first + run.count as usize;
        *first = paths.end;
        Some((run, paths))
    })
}
