//! What camera rays hit first: for the film's layers, and for the `normals` integrator.

use super::{renderer::Pass, wave::Wave};
use crate::{
    math::{Vector, Width, kernel},
    shading::{Kind, MaterialTag},
    stage::Rgb,
};

/// One path's share of a pixel's layers.
#[derive(Clone, Copy, Default)]
pub(super) struct FirstHits {
    /// Normal, hits, albedo and depth, as the film sums them.
    pub sums: [f32; 8],
    /// The shape and the instance.
    pub hit: Option<(u32, u32)>,
}

impl FirstHits {
    /// Adds `length` to the depth of a hit.
    pub fn move_back(&mut self, length: f32) {
        self.sums[7] += length * self.sums[3];
    }
}

impl Wave {
    /// Gives every path the background's albedo, which those that hit something then replace.
    pub(super) fn record_misses<W: Width>(&mut self, w: W, pass: &Pass) {
        self.first_hits.clear();
        self.first_hits.resize(self.paths.rays.count, FirstHits::default());
        if !pass.planes.alpha {
            self.look_at_sky(w, pass, 1);
            for (path, first_hit) in self.first_hits.iter_mut().enumerate() {
                self.shadows.light.one(path).min(Rgb::ONE).write_to_slice(&mut first_hit.sums[4..7]);
            }
        }
    }

    pub(super) fn record_first_hits<W: Width>(&mut self, w: W, pass: &Pass) {
        let paths = &*self.paths;
        let points = &*self.points;
        let first_hits = &mut self.first_hits;
        let world = pass.renderer.world;
        kernel!(w, {
            for at in w.groups(paths.rays.count) {
                let normal = points.normal_to_shade(at, world.features.smooth);
                let one = Vector::all(w.splat(1.0));
                let albedo =
                    MaterialTag::is(points.material.uint(at), Kind::Black).select(one, points.color.get(at).min(one));
                let depth = paths.rays.distance.get(at) + pass.lens.skipped(paths.rays.direction.get(at));
                let sums = [
                    normal.x,
                    normal.y,
                    normal.z,
                    one.x,
                    albedo.x,
                    albedo.y,
                    albedo.z,
                    depth * (1.0 / world.space.scale) as f32,
                ];
                for lane in at.within(paths.rays.count).lanes() {
                    let path = at.index() + lane;
                    let hit = Some((paths.rays.shape.0[path], paths.rays.instance.0[path]));
                    first_hits[paths.number.0[path] as usize] =
                        FirstHits { sums: std::array::from_fn(|channel| sums[channel].lane(lane)), hit };
                }
            }
        });
    }

    /// Gives each path `(normal + 1) / 2`, for the normal on the surface's front.
    pub(super) fn show_normals<W: Width>(&mut self, w: W, pass: &Pass) {
        let paths = &mut *self.paths;
        let points = &*self.points;
        kernel!(w, {
            for at in w.groups(paths.rays.count) {
                let normal = points.normal_to_shade(at, pass.renderer.world.features.smooth).flipped(!points.front(at));
                paths.radiance.set(at, Vector::all(w.splat(0.5)).along(normal, w.splat(0.5)));
            }
        });
    }
}
