//! Translucent parts. Those of each opacity have trees of their own, which the rays that pass them never enter.

use super::{Geometry, World, pools::glows};
use crate::{
    bvh::Rays,
    math::{Column, Float, Uint, Width},
    shading::Materials,
    stage::Stage,
};
use std::{collections::BTreeMap, iter::zip};

/// Moves the translucent parts of `stage` to one stage for each opacity.
pub(super) fn split_off(stage: &mut Stage, materials: &Materials) -> Vec<(f32, Stage)> {
    let mut stages = BTreeMap::<u32, Stage>::new();
    let parts =
        stage.parts.extract_if(.., |part| part.opacity < 1.0 && !glows(&part.materials, &part.placements, materials));
    for part in parts {
        stages.entry(part.opacity.to_bits()).or_default().parts.push(part);
    }
    stages.into_iter().map(|(opacity, stage)| (f32::from_bits(opacity), stage)).collect()
}

impl World {
    /// The opacity of each shape's part; 1 for no shape.
    #[inline(always)]
    pub(crate) fn opacity_of<W: Width>(&self, shape: Uint<W>) -> Float<W> {
        let mut opacity = shape.w().splat(1.0);
        for geometry in &self.geometries {
            let is_own = (shape - geometry.numbers.start).lt(geometry.numbers.len() as u32);
            opacity = opacity.replace(is_own, geometry.opacity);
        }
        opacity
    }
}

impl Geometry {
    /// Calls `trace` while the rays that pass this geometry are switched off, with their distances in `paused`.
    pub(super) fn with_its_rays(&self, rays: &mut Rays, paused: Option<&mut Column>, trace: &mut dyn FnMut(&mut Rays)) {
        let Some(paused) = paused.filter(|_| self.opacity < 1.0) else { return trace(rays) };
        let count = rays.count;
        let passes = |threshold: u32| f32::from_bits(threshold) >= self.opacity;
        paused.0[..count].copy_from_slice(&rays.distance.0[..count]);
        for (distance, &threshold) in zip(&mut rays.distance.0[..count], &rays.opacity_threshold.0) {
            *distance = if passes(threshold) { (-1.0_f32).to_bits() } else { *distance };
        }
        trace(rays);
        for ((distance, &threshold), &before) in
            zip(&mut rays.distance.0[..count], &rays.opacity_threshold.0).zip(&paused.0)
        {
            *distance = if passes(threshold) { before } else { *distance };
        }
    }
}
