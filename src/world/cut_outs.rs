//! Sends rays on through cut-outs and through the backs of culled faces.
//!
//! Rays are traced as if all were opaque, and only those whose hit may let them pass go on, side by side. Whether a
//! hit stops a ray depends on that ray and that hit alone, so any one that does so settles a shadow ray.

use super::{Tracer, World, for_each_set, set::Set};
use crate::{
    bvh::{Beams, NO_HIT, Query, Rays},
    math::{At, Column, Mask, Uint, Width, kernel},
    shading::{Interior, Lens, MaterialTag, Points, hashed},
    shapes::{Gathered, Shape},
};
use bytemuck::Zeroable;

/// What decides whether a ray stops at a surface that is not opaque from both sides.
#[derive(Clone, Copy)]
pub(crate) struct Filter<'a> {
    /// Random bits for each ray, in a world with cut-outs. With none, a ray stops at what is at least half opaque.
    pub alpha_random: Option<&'a Column>,
    pub lens: &'a Lens,
    /// As [`World::has_cut_outs_for`].
    pub has_cut_outs: bool,
    /// The solids that the rays are inside, if that is known. A ray leaves one however transparent its face is.
    pub interior: Option<&'a Interior>,
    /// Not zero for the rays that the camera sees along, if there are any.
    pub lines_of_sight: Option<&'a Column>,
}

/// Rays on their way through surfaces that are not opaque.
#[derive(Zeroable)]
pub(super) struct CutOuts {
    /// How far each ray of the wave may go.
    reach: Column,
    /// Not zero where one of those has hit what is surely the front of a face.
    fronts: Column,
    rays: Rays,
    /// Which of the wave each of `rays` is.
    numbers: Column,
    points: Points,
    /// Whether most of the last shadow rays met a cut-out, so that looking for any hit first was in vain.
    is_crowded: bool,
}

impl Filter<'_> {
    /// Which of the rays with these numbers the camera sees along.
    #[inline(always)]
    fn is_seen<W: Width>(&self, numbers: Uint<W>) -> Mask<W> {
        match self.lines_of_sight {
            Some(sight) => !numbers.gather(&sight.0).as_float().eq(0.0),
            None => numbers.w().mask(false),
        }
    }
}

impl World {
    /// As [`Self::trace`], where some surfaces may let rays pass.
    pub(super) fn trace_through<W: Width>(
        &self,
        w: W,
        rays: &mut Rays,
        (tracer, cut_outs): (&mut Tracer, &mut CutOuts),
        (query, beams): (Query, Option<Beams>),
        filter: Filter,
    ) {
        let first_query = if cut_outs.is_crowded { Query::Nearest } else { query };
        cut_outs.reach.0[..rays.count].copy_from_slice(&rays.distance.0[..rays.count]);
        self.trace_solid(w, rays, tracer, first_query, beams);
        if filter.lines_of_sight.is_some() {
            self.find_fronts(w, rays, tracer, &mut cut_outs.fronts);
        }
        let hits = self.take_unsettled(w, rays, cut_outs, filter);
        let mut are_nearest = first_query == Query::Nearest;
        let mut passed = None;
        while cut_outs.rays.count > 0 {
            self.find_surfaces(w, &cut_outs.rays, &mut cut_outs.points, tracer.inside.as_deref_mut());
            self.pass_cut_outs(w, cut_outs, rays, filter);
            passed.get_or_insert(cut_outs.rays.count);
            // Something nearer may lie before just any hit, so such a ray starts over.
            cut_outs.rays.resumed = std::mem::replace(&mut are_nearest, true);
            let beams = beams.filter(|_| 2 * cut_outs.rays.count > rays.count);
            self.trace_solid(w, &mut cut_outs.rays, tracer, Query::Nearest, beams);
        }
        if query == Query::Any {
            cut_outs.is_crowded = 3 * passed.unwrap_or(0) > hits.max(rays.count / 2);
        }
    }

    fn find_fronts<W: Width>(&self, w: W, rays: &Rays, tracer: &mut Tracer, fronts: &mut Column) {
        fronts.0[..rays.count].fill(0);
        for geometry in &self.geometries {
            let local = geometry.take_inside(w, rays, tracer.inside.as_deref_mut());
            for_each_set!(geometry, set => set.find_fronts(w, local, fronts));
        }
    }

    /// Copies the `rays` whose hits may let them pass, and returns how many of all have a hit.
    fn take_unsettled<W: Width>(&self, w: W, rays: &Rays, cut_outs: &mut CutOuts, filter: Filter) -> usize {
        let CutOuts { fronts, rays: going, numbers, points, .. } = cut_outs;
        for geometry in &self.geometries {
            for_each_set!(geometry, set => {
                let numbers = (set.bvh.first_number, set.sources.len() as u32);
                find_materials(w, rays, numbers, &set.materials, &mut points.material);
            });
        }
        going.resumed = false;
        kernel!(w, {
            let mut hits = 0;
            let mut count = 0;
            for at in w.groups(rays.count) {
                let hit = at.within(rays.count) & !rays.shape.uint(at).eq(NO_HIT);
                let mut material = points.material.uint(at);
                for instances in self.geometries.iter().filter_map(|geometry| geometry.instances.as_ref()) {
                    let own = instances.material(rays.instance.uint(at));
                    material = material.replace(!own.eq(0), own);
                }
                let mut may_pass = MaterialTag::has(material, MaterialTag::CUT_OUT) & w.mask(filter.has_cut_outs);
                if let Some(sight) = filter.lines_of_sight {
                    let is_culled = MaterialTag::has(material, MaterialTag::CULLED) & !sight.get(at).eq(0.0);
                    may_pass = may_pass | is_culled & fronts.uint(at).eq(0);
                }
                let keep = hit & may_pass;
                if keep.any() {
                    let to = w.at(count);
                    going.origin.pack(to, rays.origin.get(at), keep);
                    going.direction.pack(to, rays.direction.get(at), keep);
                    going.time.pack(to, rays.time.uint(at), keep);
                    if self.features.translucent {
                        going.opacity_threshold.pack(to, rays.opacity_threshold.uint(at), keep);
                    }
                    going.distance.pack(to, rays.distance.get(at).abs().bits(), keep);
                    going.shape.pack(to, rays.shape.uint(at), keep);
                    going.instance.pack(to, rays.instance.uint(at), keep);
                    going.local_distance.pack(to, rays.local_distance.uint(at), keep);
                    numbers.pack(to, at.indices(), keep);
                    count += keep.count();
                }
                hits += hit.count();
            }
            going.count = count;
            hits
        })
    }

    /// Gives `rays` the hits at which they stop, and keeps the others, ready to go on.
    fn pass_cut_outs<W: Width>(&self, w: W, cut_outs: &mut CutOuts, rays: &mut Rays, filter: Filter) {
        kernel!(w, {
            let mut count = 0;
            for at in w.groups(cut_outs.rays.count) {
                let passes = self.passes(cut_outs, at, filter);
                let CutOuts { reach, rays: going, numbers, .. } = cut_outs;
                for index in (at.within(going.count) & !passes).lanes().map(|lane| at.index() + lane) {
                    let ray = numbers.0[index] as usize;
                    rays.distance.0[ray] = going.distance.0[index];
                    rays.shape.0[ray] = going.shape.0[index];
                    rays.instance.0[ray] = going.instance.0[index];
                }
                let to = w.at(count);
                let distance = going.distance.uint(at);
                going.passed.pack(to, going.shape.uint(at), passes);
                let mut tied = distance;
                if self.features.instanced {
                    // The world's own shapes rank after all instances.
                    tied = distance.replace(!going.instance.uint(at).eq(NO_HIT), distance - 1);
                    going.passed_instance.pack(to, going.instance.uint(at), passes);
                    going.passed_local_distance.pack(to, going.local_distance.uint(at), passes);
                }
                going.starts[0].pack(to, tied, passes);
                going.starts[1].pack(to, distance - 1, passes);
                going.distance.pack(to, numbers.uint(at).gather(&reach.0), passes);
                going.origin.compact(at, to, passes);
                going.direction.compact(at, to, passes);
                going.time.compact(at, to, passes);
                if self.features.translucent {
                    going.opacity_threshold.compact(at, to, passes);
                }
                numbers.compact(at, to, passes);
                count += passes.count();
            }
            cut_outs.rays.count = count;
        });
    }

    /// Which of a group of rays pass what they have hit.
    #[inline(always)]
    fn passes<W: Width>(&self, cut_outs: &CutOuts, at: At<W>, filter: Filter) -> Mask<W> {
        let CutOuts { rays, numbers, points, .. } = cut_outs;
        let numbers = numbers.uint(at);
        let hit = at.within(rays.count) & !rays.shape.uint(at).eq(NO_HIT);
        let instance = (rays.instance.uint(at) + 1).only(at.w.mask(self.features.instanced));
        // The distance tells apart the two sides of one sphere.
        let subject = rays.shape.uint(at) + instance * 0x9e37_79b9 + rays.distance.uint(at);
        let random = match filter.alpha_random {
            Some(bits) => hashed(numbers.gather(&bits.0), subject),
            None => at.w.splat(0.5_f32.next_down()),
        };
        let material = points.material.uint(at);
        let back = !points.front(at);
        let is_seen = filter.is_seen(numbers);
        let to_eye = is_seen.select(-rays.direction.get(at), filter.lens.towards_eye(points.point.get(at)));
        let mut passes = hit & random.ge(self.materials.opacity_at(points, at, to_eye, hit));
        if let Some(interior) = filter.interior {
            passes = passes & !(back & interior.innermost_of(numbers).eq(material));
        }
        passes | hit & is_seen & back & MaterialTag::has(material, MaterialTag::CULLED)
    }
}

/// Writes the tags of `table` to `found`, for the rays that hit one of the `count` shapes from the number `first` on.
fn find_materials<W: Width>(w: W, rays: &Rays, (first, count): (u32, u32), table: &[u32], found: &mut Column) {
    if count == 0 {
        return;
    }
    kernel!(w, {
        for at in w.groups(rays.count) {
            let slots = rays.shape.uint(at) - first;
            let mine = slots.lt(count);
            if mine.any() {
                found.set_uint_where(at, mine, slots.gather(table));
            }
        }
    });
}

impl<K: Shape> Set<K> {
    /// Marks the rays that hit the front of one of its shapes, if those are flat. It costs far less than their points.
    fn find_fronts<W: Width>(&self, w: W, rays: &Rays, fronts: &mut Column) {
        if !K::IS_FLAT || self.sources.is_empty() {
            return;
        }
        kernel!(w, {
            let mut room = Gathered::default();
            for at in w.groups(rays.count) {
                let Some((slots, mine)) = self.hits(rays, at) else { continue };
                let shape = room.fill(&self.bvh.leaves, slots, K::SURFACE_FIELDS);
                let ray = rays.get(at);
                let normal = K::surface(shape, ray, rays.distance.get(at).abs()).normal;
                fronts.set_uint_where(at, mine & normal.dot(ray.direction).lt(0.0), w.uint(1));
            }
        });
    }
}
