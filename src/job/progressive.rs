//! A film and the plan for filling it, pass by pass.

use super::{Options, Shard, archive::Header, noise};
use crate::{
    Result,
    output::Look,
    parallel,
    render::{BLOCK, Film, Goals, Grid, PILOT_SAMPLES, Planes, Progress, Renderer, Tile},
    scene::{Degrain, Scene},
};
use std::{ops::ControlFlow, time::Duration};

/// A render that nobody watches still goes in passes, so that an interrupted one is even. Smaller ones cost speed.
const FIRST_PASS: u32 = 128;
/// How many times as many samples a pixel may have after a pass as before it.
const GROWTH: u32 = 4;

pub(super) struct ProgressiveFilm {
    pub(super) film: Film,
    /// The most samples that a pixel gets.
    pub(super) samples: u32,
    /// Whether that is a default, which a checkpoint may exceed.
    pub(super) has_default_samples: bool,
    pub(super) goals: Goals,
    /// Whether the scene asks for the noise filter, whatever a checkpoint allows.
    pub(super) wanted_guides: bool,
    /// Whether it goes on from a checkpoint that the first release began.
    pub(super) is_from_first_release: bool,
    /// Whether it therefore has no shadows or centres, though the scene asks for them.
    pub(super) lacks_planes: bool,
    pub(super) noise: Option<f32>,
    pub(super) shard: Shard,
    first_pass: u32,
    grid: Grid,
    blocks: Vec<Block>,
}

#[derive(Clone, Copy)]
struct Block {
    owned: bool,
    clean: bool,
    pixels: u8,
    /// The fewest samples in a pixel that is to get more.
    least: u32,
    most: u32,
    samples: u64,
    lacking: u64,
}

/// The state of a shard's pixels at the last survey.
#[derive(Default)]
pub(super) struct Tally {
    pub(super) pixels: u64,
    /// Pixels that are not yet clean enough.
    pub(super) open_pixels: u64,
    /// Samples in all pixels.
    pub(super) samples: u64,
    /// Samples that open pixels still lack.
    pub(super) lacking: u64,
    /// The fewest samples in an open pixel, if there is one.
    pub(super) least: Option<u32>,
    /// The most samples in any pixel.
    pub(super) most: u32,
}

impl ProgressiveFilm {
    /// An empty one, which suits the checkpoint with the header `saved`.
    pub(super) fn new(scene: &Scene, options: &Options, shard: Shard, saved: Option<&Header>) -> Result<Self> {
        let look = Look::new(&scene.image, &[]);
        let samples = scene.render.samples;
        let noise = options.noise;
        let size = [scene.image.width, scene.image.height];
        let is_from_first_release = saved.is_some_and(Header::is_from_first_release);
        let mut planes = look.planes_for(scene);
        let lacks_planes = is_from_first_release && (planes.shadow || planes.centers);
        if lacks_planes {
            // Its floor is opaque, and its pixels have had their first samples.
            planes = Planes { shadow: false, centers: false, ..planes };
        }
        // A checkpoint goes on with the planes that it has, as formats and defaults may differ from run to run.
        let saved = saved.filter(|_| look.degrain != Degrain::On);
        let guides = saved.map_or(look.planes().guides, |saved| saved.guides);
        let planes = Planes { variance: noise.is_some(), guides, ..planes };
        let is_adaptive = scene.render.adaptive && guides && look.planes().guides && noise.is_none();
        let first_pass = if options.preview || options.time.is_some() { 1 } else { FIRST_PASS };
        let typical_pass = match (first_pass, noise) {
            (1, _) => samples.min(16),
            (_, Some(_)) => samples.min(64),
            _ => samples,
        };
        let tile = options.tile.unwrap_or(if is_adaptive { Goals::TILE } else { Tile::for_samples(typical_pass) });
        let film = look.film_with(size, tile, planes)?;
        let goals = Goals::new(&film, samples, is_adaptive);
        let grid = Grid::new(film.window());
        let blocks = (0..grid.len()).map(|number| {
            let window = grid.block(number);
            let owned = shard.owns_block(number);
            let pixels = (window.width * window.height) as u8;
            let lacking = u64::from(pixels) * u64::from(samples);
            Block { owned, clean: false, pixels, least: 0, most: 0, samples: 0, lacking }
        });
        let has_default_samples = scene.has_default_samples();
        let wanted_guides = look.planes().guides;
        Ok(Self {
            film,
            samples,
            has_default_samples,
            goals,
            is_from_first_release,
            lacks_planes,
            wanted_guides,
            noise,
            shard,
            first_pass,
            grid,
            blocks: blocks.collect(),
        })
    }

    /// Plans the blocks that are ready for it, and surveys the film.
    pub(super) fn plan(&mut self, renderer: &Renderer) {
        self.goals.plan(renderer, &self.film);
        self.survey();
    }

    /// The same for a film that may be from a checkpoint.
    pub(super) fn plan_resumed(&mut self, renderer: &Renderer) {
        if self.goals.is_adaptive() && self.tally().samples > 0 {
            self.plan(renderer);
        }
    }

    /// Learns from the film alone how far each block is, so that a film read from a checkpoint is like any other.
    pub(super) fn survey(&mut self) {
        let film = &self.film;
        let window = self.film.window();
        let is_adaptive = self.goals.is_adaptive();
        parallel::each(self.blocks.chunks_mut(self.grid.across).enumerate(), |(band, blocks)| {
            for block in &mut *blocks {
                *block = Block { clean: true, least: u32::MAX, most: 0, samples: 0, lacking: 0, ..*block };
            }
            for y in (band as u32 * BLOCK..window.height).take(BLOCK as usize) {
                film.row(window.y + y).enumerate().for_each(|(x, pixel)| {
                    let block = &mut blocks[x / BLOCK as usize];
                    let samples = pixel.samples();
                    let goal = self.goals.planned(window.x + x as u32, window.y + y).unwrap_or(self.samples);
                    if samples < goal || !is_adaptive {
                        block.least = block.least.min(samples);
                    }
                    block.lacking += u64::from(goal.saturating_sub(samples));
                    block.most = block.most.max(samples);
                    block.samples += u64::from(samples);
                    block.clean = block.clean && self.noise.is_some_and(|level| noise::is_clean(level, pixel));
                });
            }
            for block in blocks {
                let is_due = self.noise.is_some_and(|level| noise::is_judged_at(level, block.most));
                block.clean &= is_due && block.least == block.most;
                block.clean |= is_adaptive && block.lacking == 0;
            }
        });
    }

    pub(super) fn tally(&self) -> Tally {
        let mut tally = Tally::default();
        for block in self.blocks.iter().filter(|block| block.owned) {
            let pixels = u64::from(block.pixels);
            tally.pixels += pixels;
            tally.samples += block.samples;
            tally.most = tally.most.max(block.most);
            if !block.clean {
                tally.open_pixels += pixels;
                tally.lacking += block.lacking;
                tally.least = Some(tally.least.map_or(block.least, |least| least.min(block.least)));
            }
        }
        tally
    }

    /// The count that the next pass brings open pixels to, if one is needed. `budget` is the time left, and
    /// the seconds that one sample of one pixel takes, or 0 if that is not known yet.
    pub(super) fn next_goal(&self, tally: &Tally, budget: Option<(Duration, f64)>) -> Option<u32> {
        let reached = tally.least.filter(|&least| least < self.samples)?;
        let mut goal = reached.saturating_mul(GROWTH).max(self.first_pass);
        if let Some((left, cost)) = budget {
            let fits = (left.as_secs_f64() / (cost * tally.open_pixels as f64)) as u32;
            goal = match fits {
                _ if reached == 0 => 1,
                // One count must reproduce the picture, so a pass that has begun is finished.
                _ if tally.most > reached => tally.most,
                0 => return None,
                _ if cost == 0.0 => reached + 1,
                // Aiming at half of what fits leaves room for a wrong estimate.
                _ => goal.min(reached.saturating_add(fits.div_ceil(2))),
            };
        } else if goal > self.samples / 2 {
            goal = self.samples;
        }
        if self.goals.is_adaptive() && reached < PILOT_SAMPLES {
            goal = goal.min(PILOT_SAMPLES);
        }
        Some(goal.min(self.samples).min(self.noise.map_or(u32::MAX, |level| noise::next_verdict(level, reached))))
    }

    /// Brings open pixels up to `goal` samples, unless `watch` breaks first.
    pub(super) fn pass(
        &mut self,
        renderer: &Renderer,
        goal: u32,
        watch: impl Fn(Progress) -> ControlFlow<()> + Sync,
    ) -> Progress {
        let goal_at = |x, y| {
            let block = &self.blocks[self.grid.block_at(x, y)];
            if block.owned && !block.clean { goal.min(self.goals.at(x, y)) } else { 0 }
        };
        renderer.render_with(&mut self.film, goal_at, watch)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_resumed_render_measures_its_speed_before_it_spends_its_time() {
        let scene = "render.samples = 1000000".parse().unwrap();
        let progressive = ProgressiveFilm::new(&scene, &Options::default(), Shard::WHOLE, None).unwrap();
        let tally = Tally { open_pixels: 4, least: Some(1000), most: 1000, ..Tally::default() };
        let goal = |seconds, cost| progressive.next_goal(&tally, Some((Duration::from_secs(seconds), cost)));
        assert_eq!([goal(100, 0.0), goal(100, 0.25), goal(0, 0.0)], [Some(1001), Some(1050), None]);
    }
}
