//! All the volumes of a world, and rays against them.
//!
//! Each volume draws a free path of its own and the shortest wins, so the order in which they are met cannot matter.

use super::{Tracer, World};
use crate::{
    bvh::{self, NO_HIT, Node, Rays, Root},
    math::{At, Column, Column3, Float, Mask, Uint, Vector, Width, kernel},
    shading::{Dimension, Medium, MediumLanes, Sampler, lights::FAR},
    shapes::Aabb,
};
use std::{ops::Deref, slice};

/// What a tree costs a ray, and each volume that the ray meets in it, in tests of one volume without a tree.
const TREE_COST: f32 = 24.0;
const CROSSING_COST: f32 = 10.0;

/// Past this optical depth a shadow ray in the tree plays Russian roulette, so that it need not cross all of a cloud.
const ROULETTE_DEPTH: f32 = 4.0;

/// Optical depths are summed as whole numbers of steps, which add up alike in any order.
const STEPS_PER_DEPTH: f32 = (1 << 24) as f32;

pub(crate) struct Media {
    /// By leaf, if there is a tree.
    media: Vec<Medium>,
    tree: Option<(Vec<Node>, Root)>,
}

/// Where the random numbers of a wave's rays come from.
#[derive(Clone, Copy)]
pub(crate) struct Samplers<'a> {
    pub key: &'a Column,
    pub reversed_index: &'a Column,
    pub bounce: u32,
}

impl Samplers<'_> {
    #[inline(always)]
    pub fn at<W: Width>(self, at: At<W>) -> Sampler<W> {
        Sampler { key: self.key.uint(at), reversed_index: self.reversed_index.uint(at), bounce: self.bounce }
    }
}

/// A ray and a volume whose box it has entered, in each lane of `mask`. Several may have the same ray.
struct Crossing<W: Width> {
    ray: Uint<W>,
    volume: Uint<W>,
    medium: MediumLanes<W>,
    origin: Vector<W>,
    direction: Vector<W>,
    mask: Mask<W>,
}

impl Deref for Media {
    type Target = [Medium];

    fn deref(&self) -> &[Medium] {
        &self.media
    }
}

impl Media {
    pub(super) fn new(media: Vec<Medium>) -> Self {
        let around = media.iter().fold(Aabb::EMPTY, |all, medium| all.union(medium.bounds));
        let crossings = media.iter().map(|medium| medium.bounds.area()).sum::<f32>() / around.area();
        if media.is_empty() || media.len() as f32 <= TREE_COST + CROSSING_COST * crossings {
            return Self { media, tree: None };
        }
        let all = 0..media.len() as u32;
        let layout = bvh::build::<1>(0..0, &[all], |index| media[index].bounds);
        let media = layout.slots.iter().map(|&index| media[index as usize]).collect();
        Self { media, tree: layout.roots[0].map(|root| (layout.nodes, root)) }
    }

    /// About `most` boxes that hold them all.
    pub(super) fn cover(&self, most: usize) -> Vec<Aabb> {
        match &self.tree {
            Some((nodes, root)) => bvh::cover(nodes, root, most, &|_, bounds| vec![bounds]),
            None => self.media.iter().map(|medium| medium.bounds).collect(),
        }
    }

    /// The most stack entries that a ray needs in its tree; none without one.
    pub(super) fn depth(&self) -> Option<usize> {
        self.tree.as_ref().map(|(_, root)| root.depth)
    }

    /// Calls `cross` with each ray and each volume that it may reach.
    #[inline(always)]
    fn walk<W: Width>(
        &self,
        w: W,
        rays: &mut Rays,
        tracer: &mut Tracer,
        mut cross: impl FnMut(Crossing<W>, &mut Rays),
    ) {
        let Some((nodes, root)) = &self.tree else { return };
        tracer.walker.visit_all(w, (nodes, &self.media, root), rays, &mut |visits, rays| {
            let cross = &mut cross;
            kernel!(w, {
                for at in w.groups(visits.count) {
                    let (ray, volume) = visits.get(at);
                    let crossing = Crossing {
                        ray,
                        volume,
                        medium: MediumLanes::new(&self.media, volume),
                        origin: gather_vectors(&rays.origin, ray),
                        direction: gather_vectors(&rays.direction, ray),
                        mask: at.within(visits.count),
                    };
                    cross(crossing, rays);
                }
            });
        });
    }
}

impl World {
    /// Cuts each ray short at its first collision in a volume, if it has one.
    pub(crate) fn collide<W: Width>(&self, w: W, rays: &mut Rays, tracer: &mut Tracer, samplers: Samplers) {
        if self.media.tree.is_some() {
            return self.collide_in_tree(w, rays, tracer, samplers);
        }
        kernel!(w, {
            for at in w.groups(rays.count) {
                let ray = rays.get(at);
                let sampler = samplers.at(at);
                for (medium, volume) in self.media.iter().zip(0..) {
                    let medium = MediumLanes::new(slice::from_ref(medium), w.uint(0));
                    let (entry, length) = medium.stretch(ray.origin, ray.direction, rays.distance.get(at));
                    if length.gt(0.0).any() {
                        let free_path = free_depth(sampler, w.uint(volume), 0) / medium.density;
                        let collides = free_path.lt(length);
                        rays.distance.set_where(at, collides, entry + free_path);
                        rays.shape.set_uint_where(at, collides, w.uint(self.first_medium + volume));
                        rays.instance.set_uint_where(at, collides, w.uint(NO_HIT));
                    }
                }
            }
        });
    }

    fn collide_in_tree<W: Width>(&self, w: W, rays: &mut Rays, tracer: &mut Tracer, samplers: Samplers) {
        let Samplers { key, reversed_index, bounce } = samplers;
        self.media.walk(
            w,
            rays,
            tracer,
            #[inline(always)]
            |Crossing { ray, volume, medium, origin, direction, mask }, rays| {
                let (entry, length) = medium.stretch(origin, direction, w.splat(FAR));
                let sampler =
                    Sampler { key: ray.gather(&key.0), reversed_index: ray.gather(&reversed_index.0), bounce };
                let free_path = free_depth(sampler, volume, 0) / medium.density;
                let distance = entry + free_path;
                for lane in (mask & free_path.lt(length)).lanes() {
                    let ray = ray.lane(lane) as usize;
                    let found = (distance.lane(lane), self.first_medium + volume.lane(lane));
                    if found < (rays.distance.one(ray), rays.shape.0[ray]) {
                        rays.distance.0[ray] = found.0.to_bits();
                        rays.shape.0[ray] = found.1;
                        rays.instance.0[ray] = NO_HIT;
                    }
                }
            },
        );
    }

    /// Dims the `light` along the shadow rays to a `source` by the volumes on their way, and may drop faint ones.
    pub(crate) fn attenuate<W: Width>(
        &self,
        w: W,
        (rays, light): (&mut Rays, &mut Column3),
        tracer: &mut Tracer,
        (samplers, source): (Samplers, u32),
    ) {
        let Some(mut depths) = tracer.depths.take() else {
            return kernel!(w, {
                for at in w.groups(rays.count) {
                    let ray = rays.get(at);
                    let mut depth = w.splat(0.0);
                    for medium in self.media.iter() {
                        let medium = MediumLanes::new(slice::from_ref(medium), w.uint(0));
                        let (_, length) = medium.stretch(ray.origin, ray.direction, rays.distance.get(at));
                        depth = length.mul_add(medium.density, depth);
                    }
                    light.set(at, light.get(at) * (-depth).exp());
                }
            });
        };
        let [sums, limits] = &mut *depths;
        self.draw_limits(w, rays.count, (sums, limits), (samplers, source));
        self.media.walk(
            w,
            rays,
            tracer,
            #[inline(always)]
            |Crossing { ray, medium, origin, direction, mask, .. }, rays| {
                let (_, length) = medium.stretch(origin, direction, ray.gather(&rays.distance.0).as_float());
                let steps = (length * medium.density).min(64.0).mul_add(STEPS_PER_DEPTH, 0.5).to_whole();
                for lane in (mask & length.gt(0.0)).lanes() {
                    let ray = ray.lane(lane) as usize;
                    sums.0[ray] = sums.0[ray].saturating_add(steps.lane(lane));
                    if sums.0[ray] > limits.0[ray] {
                        rays.distance.0[ray] = (-1f32).to_bits();
                    }
                }
            },
        );
        kernel!(w, {
            for at in w.groups(rays.count) {
                let depth = (sums.uint(at).to_float() * (1.0 / STEPS_PER_DEPTH)).min(ROULETTE_DEPTH);
                light.set(at, light.get(at) * (-depth).exp().only(rays.distance.get(at).ge(0.0)));
            }
        });
        tracer.depths = Some(depths);
    }

    /// Starts the sum of each shadow ray's optical depth, and draws the one at which it is dropped.
    fn draw_limits<W: Width>(
        &self,
        w: W,
        count: usize,
        (sums, limits): (&mut Column, &mut Column),
        (samplers, source): (Samplers, u32),
    ) {
        kernel!(w, {
            for at in w.groups(count) {
                let sampler = samplers.at(at);
                let limit = free_depth(sampler, w.uint(0), source + 1) + ROULETTE_DEPTH;
                limits.set_uint(at, (limit * STEPS_PER_DEPTH).to_whole());
                sums.set_uint(at, w.uint(0));
            }
        });
    }
}

/// The optical depth after which a ray collides in `volume`. The path's own ray is 0, and shadow rays follow.
#[inline(always)]
fn free_depth<W: Width>(sampler: Sampler<W>, volume: Uint<W>, ray: u32) -> Float<W> {
    let own = Sampler { key: sampler.key + volume * 0x2c1b_3c6d, ..sampler };
    (-(1.0 - own.single(Dimension::FreePath(ray))).ln()).max(0.0)
}

#[inline(always)]
fn gather_vectors<W: Width>(column: &Column3, index: Uint<W>) -> Vector<W> {
    let [x, y, z] = &column.0;
    Vector::new(index.gather(&x.0).as_float(), index.gather(&y.0).as_float(), index.gather(&z.0).as_float())
}
