//! Rays against the whole world.

use super::{World, for_each_set, instances::Inside};
use crate::{
    bvh::{Beams, NO_HIT, Query, Rays, Walker},
    math::{Column, Width, kernel},
    shading::{Interior, Lens, MaterialTag, Points, hashed, lights::FAR},
};
use bytemuck::{Zeroable, zeroed_box};
use glam::{Vec3, Vec4};

/// A worker's buffers for tracing one world.
pub(crate) struct Tracer {
    walker: Walker,
    pub(super) inside: Option<Box<Inside>>,
    cut_outs: Option<Box<CutOuts>>,
}

/// Rays on their way through surfaces that are not opaque.
#[derive(Zeroable)]
struct CutOuts {
    rays: Rays,
    points: Points,
}

/// What decides whether a ray stops at a surface that is not opaque from both sides.
#[derive(Clone, Copy)]
pub(crate) struct Filter<'a> {
    /// Random bits for each ray, in a world with cut-outs.
    pub alpha_random: &'a Column,
    pub lens: &'a Lens,
    /// As [`World::has_cut_outs_for`].
    pub has_cut_outs: bool,
    /// The solids that the rays are inside, if that is known. A ray leaves one however transparent its face is.
    pub interior: Option<&'a Interior>,
    /// Not zero for the rays that the camera sees along, if there are any.
    pub lines_of_sight: Option<&'a Column>,
}

impl World {
    pub(crate) fn tracer(&self) -> Tracer {
        let depth = self.features.depth;
        Tracer {
            walker: Walker::new(depth),
            inside: self.features.instanced.then(|| Box::new(Inside::new(depth))),
            cut_outs: self.features.uses(MaterialTag::CUT_OUT | MaterialTag::CULLED).then(zeroed_box),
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
        let Tracer { walker, inside, cut_outs } = tracer;
        let may_pass = filter.has_cut_outs || filter.lines_of_sight.is_some();
        let Some(cut_outs) = cut_outs.as_mut().filter(|_| may_pass) else {
            return self.trace_solid(w, rays, (walker, inside.as_deref_mut()), query, beams);
        };
        rays.shape.0[..rays.count].fill(NO_HIT);
        rays.instance.0[..rays.count].fill(NO_HIT);
        cut_outs.rays.copy_from(rays);
        let mut beams = beams;
        loop {
            self.trace_solid(w, &mut cut_outs.rays, (walker, inside.as_deref_mut()), Query::Nearest, beams.take());
            self.find_surfaces(w, &cut_outs.rays, &mut cut_outs.points, inside.as_deref_mut());
            if !self.pass_cut_outs(w, cut_outs, rays, filter) {
                return;
            }
        }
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
            rays.origin.set_one(0, origin);
            rays.direction.set_one(0, direction);
            self.trace_solid(w, rays, (&mut tracer.walker, tracer.inside.as_deref_mut()), Query::Nearest, None);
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

    fn trace_solid<W: Width>(
        &self,
        w: W,
        rays: &mut Rays,
        (walker, inside): (&mut Walker, Option<&mut Inside>),
        query: Query,
        beams: Option<Beams>,
    ) {
        rays.shape.0[..rays.count].fill(NO_HIT);
        for geometry in &self.geometries {
            for_each_set!(geometry, set => set.bvh.trace(w, rays, walker, query, beams));
        }
        let Some(inside) = inside else { return };
        rays.instance.0[..rays.count].fill(NO_HIT);
        for geometry in &self.geometries {
            if let Some(instances) = &geometry.instances {
                instances.trace(w, geometry, rays, (walker, inside), query);
            }
        }
    }

    /// Gives `rays` the hits at which they stop, and sends the others on. Returns whether any goes on.
    fn pass_cut_outs<W: Width>(&self, w: W, cut_outs: &mut CutOuts, rays: &mut Rays, filter: Filter) -> bool {
        let CutOuts { rays: going, points } = cut_outs;
        going.resumed = true;
        kernel!(w, {
            let mut any_passes = false;
            for at in w.groups(rays.count) {
                let shape = going.shape.uint(at);
                let instance = going.instance.uint(at);
                let distance = going.distance.get(at);
                let hit = at.within(rays.count) & !shape.eq(NO_HIT);
                // The distance tells apart the two sides of one sphere.
                let random = hashed(filter.alpha_random.uint(at), shape + distance.bits());
                let material = points.material.uint(at);
                let back = !points.front(at);
                let is_seen = match filter.lines_of_sight {
                    Some(sight) => !sight.get(at).eq(0.0),
                    None => w.mask(false),
                };
                let to_eye = is_seen.select(-going.direction.get(at), filter.lens.towards_eye(points.point.get(at)));
                let mut passes = hit & random.ge(self.materials.opacity_at(points, at, to_eye, hit));
                if let Some(interior) = filter.interior {
                    passes = passes & !(back & interior.innermost(at).eq(material));
                }
                passes = passes | hit & is_seen & back & MaterialTag::has(material, MaterialTag::CULLED);
                going.passed.set_uint(at, shape);
                going.starts[0].set(at, distance);
                going.starts[1].set_uint(at, distance.bits() - 1);
                going.distance.set(at, passes.select(rays.distance.get(at), w.splat(-1.0)));
                rays.distance.set_where(at, hit & !passes, distance);
                rays.shape.set_uint_where(at, hit & !passes, shape);
                rays.instance.set_uint_where(at, hit & !passes, instance);
                any_passes |= passes.any();
            }
            any_passes
        })
    }
}
