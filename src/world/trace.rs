//! Rays against the whole world.

use super::{Filter, World, cut_outs::CutOuts, for_each_set, instances::Inside};
use crate::{
    bvh::{Beams, NO_HIT, Query, Rays, Walker},
    math::{Column, Width},
    shading::{Lens, MaterialTag, Points, lights::FAR},
};
use bytemuck::zeroed_box;
use glam::{Vec3, Vec4};

/// A worker's buffers for tracing one world.
pub(crate) struct Tracer {
    pub(super) walker: Walker,
    pub(super) inside: Option<Box<Inside>>,
    cut_outs: Option<Box<CutOuts>>,
    /// With translucent parts: the distances of the rays that leave one out.
    paused: Option<Box<Column>>,
    /// With a tree of volumes: each shadow ray's optical depth so far, and that at which it is dropped.
    pub(super) depths: Option<Box<[Column; 2]>>,
}

impl World {
    pub(crate) fn tracer(&self) -> Tracer {
        let depth = self.features.depth;
        Tracer {
            walker: Walker::new(depth.max(self.media.depth().unwrap_or(0))),
            inside: self.features.instanced.then(|| Box::new(Inside::new(depth))),
            cut_outs: self.features.uses(MaterialTag::CUT_OUT | MaterialTag::CULLED).then(zeroed_box),
            paused: self.features.translucent.then(zeroed_box),
            depths: self.media.depth().map(|_| zeroed_box()),
        }
    }

    /// Whether light passes some surface, as seen through `lens`. A shell that faces the camera is merely opaque.
    pub(crate) fn has_cut_outs_for(&self, lens: &Lens) -> bool {
        let shows_a_back = |planes: &Vec<Vec4>| planes.iter().any(|plane| plane.dot(lens.eye) <= 0.0);
        let mut shells = self.geometries.iter().map(|geometry| geometry.shell_planes.as_ref());
        self.features.uses(MaterialTag::CUT_OUT)
            && (self.materials.has_opacity || shells.any(|planes| planes.is_none_or(shows_a_back)))
    }

    /// Finds what each ray hits within its distance.
    pub(crate) fn trace<W: Width>(
        &self,
        w: W,
        rays: &mut Rays,
        tracer: &mut Tracer,
        query: Query,
        beams: Option<Beams>,
        filter: Filter,
    ) {
        let may_pass = filter.has_cut_outs || filter.lines_of_sight.is_some();
        let Some(mut cut_outs) = tracer.cut_outs.take_if(|_| may_pass) else {
            return self.trace_solid(w, rays, tracer, query, beams);
        };
        self.trace_through(w, rays, (tracer, &mut cut_outs), (query, beams), filter);
        tracer.cut_outs = Some(cut_outs);
    }

    /// The tags of the transmitting solids around `point`, from the innermost. An open pane is around nothing.
    pub(crate) fn surroundings<W: Width>(
        &self,
        w: W,
        point: Vec3,
        (rays, points): (&mut Rays, &mut Points),
        tracer: &mut Tracer,
    ) -> Vec<u32> {
        // Askew, so that no probe runs along a wall or through an edge.
        let ways = [Vec3::new(1.0, 0.13, 0.07), Vec3::new(-0.11, 1.0, 0.05), Vec3::new(-0.09, -0.03, 1.0)];
        let ways = ways.into_iter().flat_map(|way| [way, -way]);
        let exits = ways.map(|way| self.exits(w, (point, way.normalize()), (rays, points), tracer));
        exits.min_by_key(Vec::len).unwrap_or_default()
    }

    /// The tags of the solids that a ray leaves without having entered them.
    fn exits<W: Width>(
        &self,
        w: W,
        (mut origin, direction): (Vec3, Vec3),
        (rays, points): (&mut Rays, &mut Points),
        tracer: &mut Tracer,
    ) -> Vec<u32> {
        let mut exits = Vec::new();
        let mut entered = 0;
        for _ in 0..1000 {
            rays.count = 1;
            rays.distance.0[0] = FAR.to_bits();
            rays.time.0[0] = 0;
            rays.opacity_threshold.0[0] = 0;
            rays.origin.set_one(0, origin);
            rays.direction.set_one(0, direction);
            self.trace_solid(w, rays, tracer, Query::Nearest, None);
            if rays.shape.0[0] == NO_HIT {
                break;
            }
            self.find_surfaces(w, rays, points, tracer.inside.as_deref_mut());
            let material = points.material.0[0];
            let error_bound = points.error_bound.one(0);
            if self.materials.is_solid(material) {
                match (error_bound > 0.0, entered) {
                    (true, _) => entered += 1,
                    (false, 0) => exits.push(material),
                    (false, _) => entered -= 1,
                }
            }
            origin = points.point.one(0) - points.normal.one(0) * error_bound.abs();
        }
        exits
    }

    /// As [`Self::trace`], with every surface opaque.
    pub(super) fn trace_solid<W: Width>(
        &self,
        w: W,
        rays: &mut Rays,
        Tracer { walker, inside, paused, .. }: &mut Tracer,
        query: Query,
        beams: Option<Beams>,
    ) {
        rays.shape.0[..rays.count].fill(NO_HIT);
        for geometry in &self.geometries {
            geometry.with_its_rays(rays, paused.as_deref_mut(), &mut |rays| {
                for_each_set!(geometry, set => set.bvh.trace(w, rays, walker, query, beams));
            });
        }
        let Some(inside) = inside else { return };
        rays.instance.0[..rays.count].fill(NO_HIT);
        for geometry in &self.geometries {
            if let Some(instances) = &geometry.instances {
                geometry.with_its_rays(rays, paused.as_deref_mut(), &mut |rays| {
                    instances.trace(w, geometry, rays, (walker, inside), query);
                });
            }
        }
    }
}
