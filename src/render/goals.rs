//! How many samples each pixel gets, if the noise filter is to make up for the rest.
//!
//! All get a few. From those, each block is planned once, by its own sums alone: so that it is, filtered, as clean as it
//! would be raw with the most samples. The filter does well within a surface and badly across edges and on shapes of a
//! few pixels, so those get more. A plan does not depend on tiles, shards, crops or interruptions.

use super::{BLOCK, Film, Grid, Pixel, Renderer, Tile, Window};
use crate::parallel;
use glam::{Vec3A, Vec4};

/// The samples that a block is planned from.
pub(crate) const PILOT_SAMPLES: u32 = 4;
const PIXELS: usize = (BLOCK * BLOCK) as usize;
/// The shares that a pixel can get, of [`WHOLE`]. These counts are better stratified than those between.
const SHARES: [u8; 8] = [4, 8, 12, 16, 24, 32, 48, WHOLE];
const WHOLE: u8 = 64;

// These were fitted to fifteen figures of molecules, particles and models, for the fewest samples that keep the promise.
/// How much a bend in the normals or in the depth, and a spread of normals within the pixel, make it an edge.
const EDGE_OF_NORMALS: f32 = 0.33;
const EDGE_OF_DEPTH: f32 = 0.06;
const EDGE_OF_SPREAD: f32 = 1.5;
/// What the filter leaves of the variance away from edges; of a contrast in colour; of one in what is shown, at an
/// edge; and of one in the sun's shading.
const LEFT_OF_VARIANCE: f32 = 0.019;
const LEFT_OF_COLOR: f32 = 0.028;
const LEFT_OF_SHOWN: f32 = 0.053;
const LEFT_OF_SHADING: f32 = 0.13;
/// The raw variance that a contrast in colour stands for, and one that nobody sees.
const RAW_OF_COLOR: f32 = 0.028;
const UNSEEN_VARIANCE: f32 = 0.012;
/// The share of a pixel in which the filter leaves all of its block's raw variance.
const SHARE_OF_LEFT: f32 = 39.0;
/// Normals spread within pixels where shapes are only a few wide. A block of those gets this share for its spread.
const SHARE_OF_SPREAD: f32 = 250.0;
/// Out in the open, below this variance, raw samples stratify so well that the filter needs this share to match them.
const OPEN_VARIANCE: f32 = 0.021;
const SHARE_IN_OPEN: f32 = 6.8;
/// Well below this variance a block needs neither.
const QUIET_VARIANCE: f32 = 0.0029;

/// The share of a block of an unseen floor, for the standard deviation of its samples' shadow.
const SHARE_OF_SHADOW: f32 = 110.0;

/// The plan of a block: each pixel's share of the most samples, row by row. All are zero until it is made.
pub(crate) type Plan = [u8; PIXELS];

/// A number of samples for each pixel of a film.
pub(crate) struct Goals {
    most: u32,
    grid: Grid,
    /// By block; none if all pixels get the most.
    pub plans: Vec<Plan>,
}

impl Goals {
    /// Tiles that suit the passes of an adaptive render.
    pub const TILE: Tile = Tile::Size(32, 16);

    /// `most` samples for every pixel of `film`, or up to that if it `is_adaptive` and has guides.
    pub fn new(film: &Film, most: u32, is_adaptive: bool) -> Self {
        let grid = Grid::new(film.window());
        let is_adaptive = is_adaptive && film.planes().guides && most > PILOT_SAMPLES;
        Self { most, grid, plans: vec![[0; PIXELS]; if is_adaptive { grid.len() } else { 0 }] }
    }

    pub fn is_adaptive(&self) -> bool {
        !self.plans.is_empty()
    }

    /// The samples that a pixel gets in the end; none until that is planned.
    #[inline]
    pub fn planned(&self, x: u32, y: u32) -> Option<u32> {
        let Some(plan) = self.plans.get(self.grid.block_at(x, y)) else { return Some(self.most) };
        let share = plan[self.grid.place_in_block(x, y)];
        (share > 0).then(|| self.samples_of(share))
    }

    /// The samples that a pixel is to have by now.
    #[inline]
    pub fn at(&self, x: u32, y: u32) -> u32 {
        self.planned(x, y).unwrap_or(PILOT_SAMPLES)
    }

    /// The sum of [`Self::at`] over the film.
    pub fn total(&self) -> u64 {
        let Window { x, y, width, height } = self.grid.window;
        if !self.is_adaptive() {
            return u64::from(width) * u64::from(height) * u64::from(self.most);
        }
        let of_row = |y| (x..x + width).map(|x| u64::from(self.at(x, y))).sum::<u64>();
        parallel::each(y..y + height, of_row).into_iter().sum()
    }

    #[inline]
    fn samples_of(&self, share: u8) -> u32 {
        ((u64::from(self.most) * u64::from(share) / u64::from(WHOLE)) as u32).clamp(PILOT_SAMPLES, self.most)
    }

    /// Plans the blocks that have no plan, but the samples for one.
    pub fn plan(&mut self, renderer: &Renderer, film: &Film) {
        if self.plans.iter().all(|plan| plan[0] > 0) {
            return;
        }
        let grid = self.grid;
        let empty = renderer.empty_blocks(film);
        let catcher = renderer.shadow_catcher(film.planes());
        let thin = renderer.blocks_with_thin_shapes(film);
        parallel::each(self.plans.chunks_mut(grid.across).enumerate(), |(band, plans)| {
            for (number, plan) in (band * grid.across..).zip(plans).filter(|(_, plan)| plan[0] == 0) {
                let block = grid.block(number);
                let is_empty = empty.as_ref().is_some_and(|empty| empty.contains(block.x, block.y));
                if is_empty && renderer.plain_backdrop(film.planes()).is_some() {
                    *plan = [SHARES[0]; PIXELS];
                } else if thin.contains(block.x, block.y) {
                    // The first samples of a pixel may all have missed them, and hit what lies behind.
                    *plan = [WHOLE; PIXELS];
                } else if let Some(share) = catcher.and_then(|_| share_of_shadow(film, block)) {
                    *plan = [share; PIXELS];
                } else if let Some(surveys) = survey(film, block) {
                    *plan = plan_block(&surveys, block, is_empty);
                }
            }
        });
    }
}

/// What the plan needs of a pixel. Colours are under a gamma of 2, much as they are seen.
#[derive(Clone, Copy, Default)]
struct Survey {
    /// What it would show in an even light.
    color: Vec3A,
    shown: Vec3A,
    normal: Vec3A,
    /// Its linear brightness, the variance of one sample's, and its depth.
    scalars: Vec3A,
    /// How bright it would be with no shadows.
    shading: f32,
    /// How much its normals differ.
    spread: f32,
    gloss: f32,
    has_hits: bool,
}

/// Row by row; none if a pixel lacks samples.
fn survey(film: &Film, block: Window) -> Option<[Survey; PIXELS]> {
    let mut surveys = [Survey::default(); PIXELS];
    for (row, y) in surveys.chunks_mut(BLOCK as usize).zip(block.y..block.y + block.height) {
        for (survey, pixel) in row.iter_mut().zip(film.part_of_row(block.x, y, block.width)) {
            *survey = (pixel.samples() >= PILOT_SAMPLES).then(|| Survey::of(pixel))?;
        }
    }
    Some(surveys)
}

impl Survey {
    fn of(pixel: Pixel) -> Self {
        const EVEN_LIGHT: f32 = 0.7;
        const SKY_LIGHT: f32 = 0.35;
        let guides = pixel.guides();
        let gamma = |color: Vec3A| Vec3A::from(color.max(Vec3A::ZERO).min(Vec3A::ONE).to_array().map(f32::sqrt));
        let per_sample = 1.0 / pixel.samples() as f32;
        let per_hit = 1.0 / guides.hits.max(1.0);
        // With alpha, what the pixel leaves uncovered counts as white.
        let radiance = Vec3A::from(pixel.color()).min(Vec3A::splat(1e10)) + (1.0 - pixel.alpha());
        let albedo = Vec3A::from(guides.albedo) * per_sample;
        let normal = Vec3A::from(guides.normal) * per_hit;
        let reflectance = sum(albedo) / 3.0;
        let variance = guides.variance() * reflectance * reflectance;
        let seen = radiance - Vec3A::from(guides.scattered) * per_sample;
        Self {
            color: gamma(seen + albedo * EVEN_LIGHT),
            shading: (sum(seen) / 3.0 + reflectance * (SKY_LIGHT + guides.sunlight * per_hit)).clamp(0.0, 1.0).sqrt(),
            shown: gamma(radiance),
            normal,
            scalars: Vec3A::new(sum(radiance) / 3.0, variance, guides.depth * per_hit),
            spread: if guides.hits > 0.0 { (1.0 - sum(normal * normal)).max(0.0) } else { 0.0 },
            gloss: guides.gloss(),
            has_hits: guides.hits > 0.0,
        }
    }
}

/// In an order that is the same on every CPU.
fn sum(vector: Vec3A) -> f32 {
    vector.x + vector.y + vector.z
}

fn square(value: f32) -> f32 {
    value * value
}

fn plan_block(surveys: &[Survey; PIXELS], block: Window, is_empty: bool) -> Plan {
    const SIDE: usize = BLOCK as usize;
    /// A bend in the depth of this many pixels is a whole edge, and a pixel darker than this hides no more noise.
    const STEP: f32 = 10.0;
    const DARK: f32 = 0.02;
    let width = block.width as usize;
    let height = block.height as usize;
    // The block is mirrored at its rim.
    let beside = |at: usize, length: usize| {
        let before = if at > 0 { at - 1 } else { 1.min(length - 1) };
        [before, if at + 1 < length { at + 1 } else { before }]
    };
    let mut left_over = [0.0; PIXELS];
    let mut totals = Vec4::ZERO;
    for y in 0..height {
        for x in 0..width {
            let own = &surveys[y * SIDE + x];
            let [left, right] = beside(x, width).map(|x| &surveys[y * SIDE + x]);
            let [above, below] = beside(y, height).map(|y| &surveys[y * SIDE + x]);
            let bend = |of: fn(&Survey) -> Vec3A| {
                let across = of(own) * 2.0 - of(left) - of(right);
                let down = of(own) * 2.0 - of(above) - of(below);
                across * across + down * down
            };
            let mean = (own.scalars + left.scalars + right.scalars + above.scalars + below.scalars) / 5.0;
            let variance = mean.y / (mean.x + DARK);
            let color = sum(bend(|it| it.color));
            let edge = EDGE_OF_NORMALS * sum(bend(|it| it.normal)).min(1.0)
                + EDGE_OF_DEPTH * (bend(|it| it.scalars).z / square(STEP)).min(1.0)
                + EDGE_OF_SPREAD * own.spread;
            let edge = edge.min(1.0);
            left_over[y * SIDE + x] = variance * (LEFT_OF_VARIANCE + edge)
                + LEFT_OF_COLOR * color
                + LEFT_OF_SHOWN * edge * sum(bend(|it| it.shown))
                + LEFT_OF_SHADING * bend(|it| Vec3A::splat(it.shading)).x;
            totals += Vec4::new(variance, color, own.spread, 1.0);
        }
    }
    let [variance, color, spread, _] = (totals / totals.w).to_array();
    let per_raw = square(SHARE_OF_LEFT) / (variance + RAW_OF_COLOR * color + UNSEEN_VARIANCE);
    let noisiness = variance / (variance + QUIET_VARIANCE);
    let openness = 1.0 / (1.0 + square(variance / OPEN_VARIANCE));
    let of_block = square(SHARE_OF_SPREAD * spread * noisiness) + square(SHARE_IN_OPEN) * noisiness * openness;
    std::array::from_fn(|at| {
        // No filter helps a pixel without a rough surface, and its first samples may have missed something thin.
        if !(surveys[at].has_hits || is_empty) {
            return WHOLE;
        }
        // The filter would smear reflections, so those are sampled as if there were none.
        nearest_share(left_over[at] * per_raw + of_block + square(f32::from(WHOLE) * surveys[at].gloss))
    })
}

/// The share of a block whose first samples have seen nothing but a floor that catches shadows.
fn share_of_shadow(film: &Film, block: Window) -> Option<u8> {
    let mut variance = 0.0;
    for pixel in (block.y..block.y + block.height).flat_map(|y| film.part_of_row(block.x, y, block.width)) {
        if pixel.samples() < PILOT_SAMPLES || pixel.alpha() > 0.0 || pixel.guides().hits > 0.0 {
            return None;
        }
        variance += pixel.shadow().variance() as f32;
    }
    Some(nearest_share(square(SHARE_OF_SHADOW) * variance / block.area() as f32))
}

/// The one of [`SHARES`] whose square is nearest to `squared`.
fn nearest_share(squared: f32) -> u8 {
    let is_below = |pair: &&[u8]| f32::from(pair[0]) * f32::from(pair[1]) < squared;
    SHARES[SHARES.windows(2).filter(is_below).count()]
}
