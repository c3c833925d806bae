//! What happens along a segment and at its end before light is sampled: collisions, absorption and emission.

use super::{renderer::Job, wave::Wave};
use crate::{
    bvh::NO_HIT,
    math::{Vector, Width, kernel},
    shading::{Code, Dimension, Kind, lights::mis_weight},
};

/// A bounce of a greater density than this is as good as a mirror's.
const SHARP_PDF: f32 = 4.0;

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
                    let inside = paths.interior.innermost(at);
                    let length = distance + job.lens.skipped(paths.rays.direction.get(at)).only(w.mask(bounce == 1));
                    paths.throughput.set(at, paths.throughput.get(at) * world.materials.transmittance(inside, length));
                }
                let glows = at.within(paths.rays.count) & Code::has(material, Code::EMITS);
                if glows.any() {
                    let mut light = paths.throughput.get(at) * world.materials.emission_at(points, at, glows);
                    if let Some(lamps) = &world.lamps {
                        light = light
                            * mis_weight(
                                paths.pdf.get(at),
                                lamps.pdf(&world.materials, (points, at), paths.rays.get(at), distance),
                            );
                    }
                    paths.radiance.set_where(at, glows, paths.radiance.get(at) + light);
                }
            }
        });
    }

    /// Ends the paths that see an unlit surface, with its colour. For the others it turns diffuse, so it lights nothing.
    pub(super) fn show_unlit<W: Width>(&mut self, w: W) {
        let paths = &mut *self.paths;
        let points = &mut *self.points;
        kernel!(w, {
            for at in w.groups(paths.rays.count) {
                let material = points.material.uint(at);
                let is_unlit = Code::is(material, Kind::Unlit);
                let pdf = paths.pdf.get(at);
                let is_seen = is_unlit & (paths.sight.get(at).gt(0.0) | pdf.eq(0.0) | pdf.gt(SHARP_PDF));
                let throughput = paths.throughput.get(at);
                paths.radiance.set_where(at, is_seen, paths.radiance.get(at) + throughput * points.color.get(at));
                paths.throughput.set_where(at, is_seen, Vector::all(w.splat(0.0)));
                points.material.set_uint_where(at, is_unlit, Code::with_kind(material, Kind::Diffuse));
            }
        });
    }
}
