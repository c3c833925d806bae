//! What happens along a segment and at its end before light is sampled: collisions, absorption and emission.

use super::{
    renderer::Pass,
    wave::{Paths, Wave},
};
use crate::{
    math::{Vector, Width, kernel},
    shading::{Kind, MaterialTag, bsdf::Interaction, lights::mis_weight},
    world::Samplers,
};

impl Wave {
    /// Cuts each ray short at its first collision in a volume, if it has one.
    pub(super) fn collide<W: Width>(&mut self, w: W, pass: &Pass, bounce: u32) {
        let Paths { rays, key, reversed_index, .. } = &mut *self.paths;
        pass.renderer.world.collide(w, rays, &mut self.tracer, Samplers { key, reversed_index, bounce });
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
                    let surface =
                        Interaction::new(points, at, glows, paths.rays.direction.get(at), world.features.smooth);
                    let emission = surface.through_clearcoat(world.materials.emission_at(points, at, glows));
                    let mut light = paths.throughput.get(at) * emission;
                    if let Some(lamps) = &world.lamps.shared {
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
