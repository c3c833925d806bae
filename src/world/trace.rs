//! Rays against the whole world.

use super::{World, for_each_set, instances::Inside};
use crate::{
    bvh::{Beams, Flight, NO_HIT, Query, Rays},
    math::{Column, Width, kernel},
    shading::{Code, Points, hashed, lights::FAR},
};
use bytemuck::{Zeroable, zeroed_box};
use glam::Vec3;

/// A worker's buffers for tracing one world.
pub(crate) struct Tracer {
    flight: Box<Flight>,
    pub(super) inside: Option<Box<Inside>>,
    cut_outs: Option<Box<CutOuts>>,
}

/// Rays on their way through surfaces that are not opaque.
#[derive(Zeroable)]
struct CutOuts {
    rays: Rays,
    points: Points,
}

impl World {
    pub(crate) fn tracer(&self) -> Tracer {
        let (mut flight, mut inside) = (zeroed_box::<Flight>(), self.features.instanced.then(zeroed_box::<Inside>));
        flight.prepare(self.features.depth);
        inside.iter_mut().for_each(|inside| inside.flight.prepare(self.features.depth));
        Tracer { flight, inside, cut_outs: self.features.uses(Code::CUT_OUT).then(zeroed_box) }
    }

    /// Finds what each ray hits within its distance.
    ///
    /// In a world with cut-outs, `luck` holds random bits for each ray, from which it is decided where it stops.
    pub(crate) fn trace<W: Width>(
        &self,
        w: W,
        rays: &mut Rays,
        tracer: &mut Tracer,
        query: Query,
        beams: Option<Beams>,
        luck: &Column,
    ) {
        let Tracer { flight, inside, cut_outs } = tracer;
        let Some(cut_outs) = cut_outs else {
            return self.trace_solid(w, rays, (flight, inside.as_deref_mut()), query, beams);
        };
        rays.shape.0[..rays.count].fill(NO_HIT);
        rays.instance.0[..rays.count].fill(NO_HIT);
        cut_outs.rays.copy_from(rays);
        let mut beams = beams;
        loop {
            self.trace_solid(w, &mut cut_outs.rays, (flight, inside.as_deref_mut()), Query::Nearest, beams.take());
            self.find_surfaces(w, &cut_outs.rays, &mut cut_outs.points, inside.as_deref_mut());
            if !self.pass_cut_outs(w, cut_outs, rays, luck) {
                return;
            }
        }
    }

    /// The code of the absorbing material that a ray starts inside, or 0: the first that it leaves without having entered.
    pub(crate) fn surroundings<W: Width>(
        &self,
        w: W,
        (mut origin, direction): (Vec3, Vec3),
        (rays, points): (&mut Rays, &mut Points),
        tracer: &mut Tracer,
    ) -> u32 {
        let mut entered = 0;
        for _ in 0..1000 {
            (rays.count, rays.distance.0[0], rays.time.0[0]) = (1, FAR.to_bits(), 0);
            rays.origin.set_one(0, origin);
            rays.direction.set_one(0, direction);
            self.trace_solid(w, rays, (&mut tracer.flight, tracer.inside.as_deref_mut()), Query::Nearest, None);
            if rays.shape.0[0] == NO_HIT {
                break;
            }
            self.find_surfaces(w, rays, points, tracer.inside.as_deref_mut());
            let (material, gap) = (points.material.0[0], points.gap.one(0));
            if material & Code::ABSORBS != 0 {
                entered += if gap > 0.0 { 1 } else { -1 };
                if entered < 0 {
                    return material;
                }
            }
            origin = points.point.one(0) - points.normal.one(0) * gap.abs();
        }
        0
    }

    fn trace_solid<W: Width>(
        &self,
        w: W,
        rays: &mut Rays,
        (flight, inside): (&mut Flight, Option<&mut Inside>),
        query: Query,
        beams: Option<Beams>,
    ) {
        rays.shape.0[..rays.count].fill(NO_HIT);
        for_each_set!(self.geometry, set => set.forest.trace(w, rays, flight, query, beams));
        if let Some((instances, inside)) = self.geometry.instances.as_ref().zip(inside) {
            rays.instance.0[..rays.count].fill(NO_HIT);
            instances.trace(w, &self.geometry, rays, (flight, inside), query);
        }
    }

    /// Gives `rays` the hits at which they stop, and sends the others on. Returns whether any goes on.
    fn pass_cut_outs<W: Width>(&self, w: W, cut_outs: &mut CutOuts, rays: &mut Rays, luck: &Column) -> bool {
        let CutOuts { rays: going, points } = cut_outs;
        going.resumed = true;
        kernel!(w, {
            let mut any_passes = false;
            for at in w.groups(rays.count) {
                let (shape, instance, distance) =
                    (going.shape.uint(at), going.instance.uint(at), going.distance.get(at));
                let hit = at.within(rays.count) & !shape.eq(NO_HIT);
                // The distance tells apart the two sides of one sphere.
                let random = hashed(luck.uint(at), shape + distance.bits());
                let passes = hit & random.ge(self.materials.opacity(points, at, hit));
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
