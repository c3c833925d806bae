//! The layers that are not means: the depth, the part and the material that one ray through each pixel's centre finds.

use super::{
    film::CENTER_CHANNELS,
    pinhole::Pinhole,
    renderer::Pass,
    wave::{Paths, Wave},
};
use crate::{
    bvh::NO_HIT,
    math::Width,
    shading::{Lens, MaterialTag},
    stage::Projection,
    world::Filter,
};
use glam::UVec2;

/// A pixel of the picture, and where its sums start in the tile.
pub(super) type Place = (UVec2, usize);

impl Wave {
    /// Records the centres of up to a wave of `pixels` in their tile's `sums`, as a `lens` with no aperture sees them.
    pub(super) fn record_centers<W: Width>(
        &mut self,
        w: W,
        (pass, lens): (&Pass, &Lens),
        pixels: &[Place],
        sums: &mut [f64],
    ) {
        let world = pass.renderer.world;
        let Paths { rays, sight, .. } = &mut *self.paths;
        let middle = UVec2::from(pass.size).as_vec2() / 2.0;
        for (ray, (pixel, _)) in pixels.iter().enumerate() {
            Pinhole::aim(rays, ray, pixel.as_vec2() + 0.5 - middle);
        }
        rays.count = pixels.len();
        // As with cut-outs, what is at least half opaque counts.
        rays.opacity_threshold.0.fill(0.5_f32.next_down().to_bits());
        sight.0.fill(1.0_f32.to_bits());
        let lines_of_sight = world.features.uses(MaterialTag::CULLED).then_some(&*sight);
        let filter =
            Filter { alpha_random: None, lens, has_cut_outs: pass.has_cut_outs, interior: None, lines_of_sight };
        let mut pinhole = Pinhole::new(world, lens, pass.shadow_catcher());
        pinhole.trace(w, rays, &mut self.tracer, filter);
        world.shade_points(w, rays, &mut self.points, &mut self.tracer);
        pinhole.measure_from_camera(w, rays);

        let has_axis = !matches!(pass.renderer.camera.projection, Projection::Angular(_));
        for (ray, (_, offset)) in pixels.iter().enumerate().filter(|&(ray, _)| rays.shape.0[ray] != NO_HIT) {
            let cosine = if has_axis { rays.direction.one(ray).dot(lens.axes.z_axis) } else { 1.0 };
            let depth = f64::from(rays.distance.one(ray) * cosine) / world.space.scale;
            let [part, material] = world.ids_of(rays.shape.0[ray], rays.instance.0[ray], self.points.material.0[ray]);
            let center: [f64; CENTER_CHANNELS] = [depth, part.into(), material.into()];
            sums[offset + pass.planes.centers_at()..][..CENTER_CHANNELS].copy_from_slice(&center);
        }
    }
}
