//! Rays through given points of the picture, with no chance in them: for outlines, and for the layers that are not means.

use crate::{
    World,
    bvh::{Beams, Query, Rays},
    math::{Width, kernel},
    shading::{Lens, Sampler},
    world::{Filter, Floor, Tracer},
};
use glam::Vec2;

/// Runs of this many rays should lie close together.
pub(super) const BEAM: usize = 64;

/// A camera without an aperture, halfway through the exposure.
pub(super) struct Pinhole<'a> {
    world: &'a World,
    lens: &'a Lens,
    /// A floor that it does not see.
    hidden: Option<&'a Floor>,
    lifts: Vec<f32>,
}

impl<'a> Pinhole<'a> {
    pub fn new(world: &'a World, lens: &'a Lens, hidden: Option<&'a Floor>) -> Self {
        Self { world, lens, hidden, lifts: Vec::new() }
    }

    /// Sends one of the `rays` through a `place`, in pixels right of and below the middle of the picture.
    pub fn aim(rays: &mut Rays, ray: usize, place: Vec2) {
        rays.origin.set_one(ray, place.with_y(-place.y).extend(0.0));
    }

    /// Finds what the `rays` hit, once they are aimed.
    pub fn trace<W: Width>(&mut self, w: W, rays: &mut Rays, tracer: &mut Tracer, filter: Filter) {
        start(w, self.lens, rays);
        self.hidden.inspect(|floor| floor.lift(rays, self.lens, &mut self.lifts));
        self.world.trace(w, rays, tracer, Query::Nearest, Some(Beams { rays: BEAM, waist: 0.0 }), filter);
        self.hidden.inspect(|floor| floor.hide(rays));
    }

    /// Makes the distances of the `rays` that were traced count from the camera.
    pub fn measure_from_camera<W: Width>(&self, w: W, rays: &mut Rays) {
        for (distance, lift) in rays.distance.0.iter_mut().zip(&self.lifts) {
            *distance = (f32::from_bits(*distance) + lift).to_bits();
        }
        kernel!(w, {
            for at in w.groups(rays.count) {
                rays.distance.set(at, rays.distance.get(at) + self.lens.skipped(rays.direction.get(at)));
            }
        });
    }
}

/// Starts the `rays`, whose places in the picture wait in their origins.
fn start<W: Width>(w: W, lens: &Lens, rays: &mut Rays) {
    kernel!(w, {
        for at in w.groups(rays.count) {
            let place = rays.origin.get(at);
            let sampler = Sampler { key: w.uint(0), reversed_index: w.uint(0), bounce: 0 };
            let (origin, direction) = lens.ray(place.x, place.y, sampler);
            rays.origin.set(at, origin);
            rays.direction.set(at, direction);
            rays.distance.set(at, lens.reach(direction));
            rays.time.set(at, w.splat(0.5));
        }
    });
}
