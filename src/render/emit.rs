//! What happens along a segment and at its end before light is sampled: collisions, absorption and emission.

use super::{renderer::Pass, wave::Wave};
use crate::{
    bvh::NO_HIT,
    math::{Vector, Width, kernel},
    shading::{Dimension, Kind, MaterialTag, lights::mis_weight},
};

impl Wave {
    /// Cuts each ray short at its first collision in a volume, if it has one.
    pub(super) fn collide<W: Width>(&mut self, w: W, pass: &Pass, bounce: u32) {
        let paths = &mut *self.paths;
        let world = pass.renderer.world;
        kernel!(w, {
            for at in w.groups(paths.rays.count) {
                let ray = paths.rays.get(at);
                let sampler = paths.sampler(at, bounce);
                for (medium, index) in world.media.iter().zip(0..) {
                    let (entry, length) = medium.stretch(ray.origin, ray.direction, paths.rays.distance.get(at));
                    if length.gt(0.0).any() {
                        let free_path =
                            (1.0 - sampler.single(Dimension::FreePath(index))).ln() * (-1.0 / medium.density);
                        let collides = free_path.lt(length) & length.gt(0.0);
                        paths.rays.distance.set_where(at, collides, entry + free_path.max(0.0));
                        paths.rays.shape.set_uint_where(at, collides, w.uint(world.first_medium + index));
                        paths.rays.instance.set_uint_where(at, collides, w.uint(NO_HIT));
                    }
                }
            }
        });
    }

    /// Dims the paths that came through tinted glass, and adds the light of the surfaces that they hit.
    pub(super) fn absorb_and_emit<W: Width>(&mut self, w: W, pass: &Pass, bounce: u32) {
        let paths = &mut *self.paths;
        let points = &*self.points;
        let world = pass.renderer.world;
        let absorbs = world.features.uses(MaterialTag::ABSORBS);
        let emits = world.features.uses(MaterialTag::EMITS);
        if !(absorbs || emits) {
            return;
        }
        kernel!(w, {
            for at in w.groups(paths.rays.count) {
                let material = points.material.uint(at);
                let distance = paths.rays.distance.get(at);
                if absorbs {
                    let inside = paths.interior.innermost(at);
                    let length = distance + pass.lens.skipped(paths.rays.direction.get(at)).only(w.mask(bounce == 1));
                    paths.throughput.set(at, paths.throughput.get(at) * world.materials.transmittance(inside, length));
                }
                let glows = at.within(paths.rays.count) & MaterialTag::has(material, MaterialTag::EMITS);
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
                let is_unlit = MaterialTag::is(material, Kind::Unlit);
                let is_seen = is_unlit & !paths.sight.get(at).eq(0.0);
                let throughput = paths.throughput.get(at);
                paths.radiance.set_where(at, is_seen, paths.radiance.get(at) + throughput * points.color.get(at));
                paths.throughput.set_where(at, is_seen, Vector::all(w.splat(0.0)));
                points.material.set_uint_where(at, is_unlit, MaterialTag::with_kind(material, Kind::Diffuse));
            }
        });
    }
}
