//! Starts a path for each sample of a wave.

use super::{renderer::Pass, wave::Wave};
use crate::{
    math::{Vector, Width, kernel},
    shading::Dimension,
};

impl Wave {
    pub(super) fn generate<W: Width>(&mut self, w: W, pass: &Pass) {
        let world = pass.renderer.world;
        let tracks_interior = pass.tracks_interior();
        let probe =
            || world.surroundings(w, pass.lens.start(), (&mut self.paths.rays, &mut self.points), &mut self.tracer);
        let surroundings = if tracks_interior { &pass.surroundings.get_or_init(probe)[..] } else { &[] };
        let paths = &mut *self.paths;
        let runs = &self.runs[..];
        let traced = &mut self.traced;
        let renderer = pass.renderer;
        let [width, height] = pass.size;
        let gathers = pass.gathers();
        let has_lines_of_sight = pass.has_lines_of_sight();
        self.finished.count = 0;
        kernel!(w, {
            let mut count = 0;
            for run in runs {
                // The pixel's corner waits in the origin. What overruns this run, the next overwrites.
                for done in (0..run.count).step_by(W::LANES) {
                    let at = w.at(count + done as usize);
                    paths.rays.origin.0[0].set(at, w.splat(run.x as f32 - width as f32 / 2.0));
                    paths.rays.origin.0[1].set(at, w.splat(height as f32 / 2.0 - run.y as f32));
                    paths.key.set_uint(at, w.uint(run.key));
                    paths.reversed_index.set_uint(at, w.lane_numbers() + (run.first + done));
                }
                count += run.count as usize;
            }
            paths.rays.count = count;
            *traced = count as u64;

            for at in w.groups(count) {
                paths.reversed_index.set_uint(at, paths.reversed_index.uint(at).reverse_bits());
                let sampler = paths.sampler(at, 0);
                let corner = paths.rays.origin.get(at);
                let [right, down] =
                    if renderer.settings.antialias { sampler.pair(Dimension::Pixel) } else { [w.splat(0.5); 2] };
                let (origin, direction) = pass.lens.ray(corner.x + right, corner.y - down, sampler);
                paths.rays.origin.set(at, origin);
                paths.rays.direction.set(at, direction);
                paths.rays.distance.set(at, pass.lens.reach(direction));
                paths.throughput.set(at, Vector::all(w.splat(1.0)));
                paths.number.set_uint(at, at.indices());
                if tracks_interior {
                    paths.interior.reset(at, surroundings);
                    paths.sun_pdf.set(at, w.splat(0.0));
                }
                if has_lines_of_sight {
                    paths.sight.set(at, w.splat(1.0));
                }
                if gathers {
                    paths.radiance.set(at, Vector::all(w.splat(0.0)));
                    paths.pdf.set(at, w.splat(0.0));
                }
                if renderer.world.features.moving {
                    paths.rays.time.set(at, sampler.single(Dimension::Time));
                }
            }
        });
    }
}
