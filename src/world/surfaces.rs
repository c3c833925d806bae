//! From hits to the points, normals and materials there.

use super::{Features, Geometry, Tracer, World, for_each_set, instances::Inside, set::Set};
use crate::{
    bvh::Rays,
    math::{At, Mask, Uint, Vector, Width, kernel},
    shading::{MaterialTag, Points, lights::NO_LAMP},
    shapes::{Gathered, Shape},
    stage::color::SRGB_TO_LINEAR,
};

impl World {
    /// Fills in `points` for the rays that hit something: their geometry, and their materials' values.
    pub(crate) fn shade_points<W: Width>(&self, w: W, rays: &Rays, points: &mut Points, tracer: &mut Tracer) {
        self.find_surfaces(w, rays, points, tracer.inside.as_deref_mut());
        if !self.media.is_empty() {
            self.find_collisions(w, rays, points);
        }
        self.materials.resolve(w, points, rays.count, self.features.tinted);
        if self.features.uses(MaterialTag::TEXTURED) {
            self.materials.apply_textures(w, points, rays.count);
        }
    }

    pub(super) fn find_surfaces<W: Width>(
        &self,
        w: W,
        rays: &Rays,
        points: &mut Points,
        mut inside: Option<&mut Inside>,
    ) {
        if self.materials.uses_second_uvs {
            points.second_uv[0].0[..rays.count].fill(f32::NAN.to_bits());
        }
        for geometry in &self.geometries {
            self.find_surfaces_in(w, geometry, rays, points, inside.as_deref_mut());
        }
    }

    fn find_surfaces_in<W: Width>(
        &self,
        w: W,
        geometry: &Geometry,
        rays: &Rays,
        points: &mut Points,
        inside: Option<&mut Inside>,
    ) {
        let features = &self.features;
        let local = geometry.take_inside(w, rays, inside);
        // An instance's own material is not known yet, and vertices are blended by the patch.
        let always_patch = features.instanced && features.pictured || geometry.vertices.is_some();
        for_each_set!(geometry, set => set.find_surfaces(w, local, points, features, always_patch));
        if let Some(vertices) = &geometry.vertices {
            vertices.blend(w, &geometry.lists.Mesh, local, points);
        }
        if let Some(instances) = &geometry.instances {
            instances.take_outside(w, rays, points, features.smooth);
        }
    }

    fn find_collisions<W: Width>(&self, w: W, rays: &Rays, points: &mut Points) {
        kernel!(w, {
            for at in w.groups(rays.count) {
                let medium = rays.shape.uint(at) - self.first_medium;
                let mine = medium.lt(self.media.len() as u32);
                let direction = rays.direction.get(at);
                let material = medium.gather_row(&self.media, |medium| [f32::from_bits(medium.material); 4])[0];
                points.point.set_where(at, mine, rays.origin.get(at).along(direction, rays.distance.get(at)));
                points.normal.set_where(at, mine, -direction);
                points.shading_normal.set_where(at, mine, -direction);
                points.bulge.set_where(at, mine, w.splat(0.0));
                points.error_bound.set_where(at, mine, w.splat(0.0));
                points.material.set_where(at, mine, material);
                points.color.set_where(at, mine, Vector::all(w.splat(1.0)));
                points.lamp.set_uint_where(at, mine, w.uint(NO_LAMP));
            }
        });
    }
}

impl Geometry {
    /// The `rays`, each in the space of the instance that it hit.
    pub(super) fn take_inside<'a, W: Width>(&self, w: W, rays: &'a Rays, inside: Option<&'a mut Inside>) -> &'a Rays {
        let Some((instances, inside)) = self.instances.as_ref().zip(inside) else { return rays };
        inside.rays.copy_from(rays);
        instances.take_inside(w, inside, 1.0);
        &inside.rays
    }
}

impl<K: Shape> Set<K> {
    /// The lanes whose shape is in this set, if its kind is flat.
    #[inline(always)]
    pub(super) fn is_flat<W: Width>(&self, shape: Uint<W>) -> Mask<W> {
        (shape - self.bvh.first_number).lt(if K::IS_FLAT { self.sources.len() as u32 } else { 0 })
    }

    /// The slots that a group of rays hit, and which of the rays did hit this set; none if none did.
    #[inline(always)]
    pub(super) fn hits<W: Width>(&self, rays: &Rays, at: At<W>) -> Option<(Uint<W>, Mask<W>)> {
        let slots = rays.shape.uint(at) - self.bvh.first_number;
        let mine = slots.lt(self.sources.len() as u32) & at.within(rays.count);
        if mine.any() { Some((slots, mine)) } else { None }
    }

    fn find_surfaces<W: Width>(&self, w: W, rays: &Rays, points: &mut Points, features: &Features, always_patch: bool) {
        if self.sources.is_empty() {
            return;
        }
        kernel!(w, {
            let mut room = Gathered::default();
            for at in w.groups(rays.count) {
                let Some((slots, mine)) = self.hits(rays, at) else { continue };
                let shape = room.fill(&self.bvh.leaves, slots, K::SURFACE_FIELDS);
                let ray = rays.get(at);
                let surface = K::surface(shape, ray, rays.distance.get(at));
                let material = slots.gather(&self.materials);
                let back = surface.normal.dot(ray.direction).gt(0.0);
                let normal = surface.normal.flipped(back);
                points.point.set_where(at, mine, surface.point);
                points.normal.set_where(at, mine, normal);
                points.error_bound.set_where(at, mine, back.select(-surface.error_bound, surface.error_bound));
                points.material.set_uint_where(at, mine, material);
                if features.smooth {
                    points.shading_normal.set_where(at, mine, normal);
                    points.bulge.set_where(at, mine, w.splat(0.0));
                }
                if features.faded {
                    points.opacity.set_where(at, mine, w.splat(1.0));
                }
                if features.tinted {
                    let codes = slots.gather(&self.colors);
                    let linear = bytemuck::cast_slice(&*SRGB_TO_LINEAR);
                    let [r, g, b] = [
                        (codes & 255).gather(linear),
                        (codes >> 8 & 255).gather(linear),
                        (codes >> 16 & 255).gather(linear),
                    ];
                    points.color.set_where(at, mine, Vector::new(r.as_float(), g.as_float(), b.as_float()));
                }
                if (mine & MaterialTag::has(material, MaterialTag::EMITS)).any() {
                    points.lamp.set_uint_where(at, mine, slots.gather(&self.lamps));
                }
                if always_patch || features.pictured && (mine & MaterialTag::has(material, MaterialTag::TEXTURED)).any()
                {
                    let patch = K::patch(shape, &surface);
                    for side in 0..2 {
                        points.uv[side].set_where(at, mine, patch.uv[side]);
                        points.tangents[side].set_where(at, mine, patch.tangents[side]);
                    }
                }
            }
        });
    }
}
