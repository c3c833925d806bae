//! What happens along a segment and at its end before light is sampled: collisions, absorption and emission.

use super::{renderer::Job, wave::Wave};
use crate::{
    bvh::NO_HIT,
    math::{Width, kernel},
    shading::{Code, Dimension, lights::mis_weight},
};

impl Wave {
    /// Cuts each ray short at its first collision in a volume, if it has one.
    pub(super) fn collide<W: Width>(&mut self, w: W, job: &Job, bounce: u32) {
        let (paths, world) = (&mut *self.paths, job.renderer.world);
        kernel!(w, {
            for at in w.groups(paths.rays.count) {
                let (ray, sampler) = (paths.rays.get(at), paths.sampler(at, bounce));
                for (medium, index) in world.media.iter().zip(0..) {
                    let (entry, length) = medium.stretch(ray.origin, ray.direction, paths.rays.distance.get(at));
                    if length.gt(0.0).any() {
                        let flight = (1.0 - sampler.single(Dimension::Flight(index))).ln() * (-1.0 / medium.density);
                        let collides = flight.lt(length) & length.gt(0.0);
                        paths.rays.distance.set_where(at, collides, entry + flight.max(0.0));
                        paths.rays.shape.set_uint_where(at, collides, w.uint(world.first_medium + index));
                        paths.rays.instance.set_uint_where(at, collides, w.uint(NO_HIT));
                    }
                }
            }
        });
    }

    /// Dims the paths that came through tinted glass, and adds the light of the surfaces that they hit.
    pub(super) fn absorb_and_emit<W: Width>(&mut self, w: W, job: &Job, bounce: u32) {
        let (paths, points, world) = (&mut *self.paths, &*self.points, job.renderer.world);
        let (absorbs, emits) = (world.features.uses(Code::ABSORBS), world.features.uses(Code::EMITS));
        if !(absorbs || emits) {
            return;
        }
        kernel!(w, {
            for at in w.groups(paths.rays.count) {
                let (material, distance) = (points.material.uint(at), paths.rays.distance.get(at));
                if absorbs {
                    // A ray that reaches the back of such a surface was inside it, however it got there.
                    let inside = paths.inside[0]
                        .uint(at)
                        .replace(Code::has(material, Code::ABSORBS) & !points.front(at), material);
                    let length = distance + job.lens.skipped(paths.rays.direction.get(at)).only(w.mask(bounce == 1));
                    paths.throughput.set(at, paths.throughput.get(at) * world.materials.transmittance(inside, length));
                    paths.inside[0].set_uint(at, inside);
                }
                let glows = at.within(paths.rays.count) & Code::has(material, Code::EMITS);
                if glows.any() {
                    let mut light = paths.throughput.get(at) * world.materials.emission_at(points, at, glows);
                    if let Some(lamps) = &world.lamps {
                        light = light
                            * mis_weight(
                                paths.pdf.get(at),
                                lamps.pdf(points.lamp.uint(at), paths.rays.get(at), distance),
                            );
                    }
                    paths.radiance.set_where(at, glows, paths.radiance.get(at) + light);
                }
            }
        });
    }
}
