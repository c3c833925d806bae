//! Finds the light of a sky map that is worth shadow rays, and picks its texels.

use crate::{
    math::{Float, Width, kernel},
    parallel,
    stage::Picture,
};
use glam::{DVec3, IVec2};
use std::f64::consts::{PI, TAU};

/// Light up to this many times the mean is left to bounces. Each such mean is that of the map clipped at that level.
const FLOOR: f64 = 1.3;
/// Beside a sun the sky matters less, and a shorter list of its texels stays in the cache.
const FLOOR_UNDER_GLARE: f64 = 2.0;
/// Light above this many times the mean is that of a sun or of lamps, which would take all rays from the rest.
const GLARE: f64 = 16.0;
/// It is a band of its own if it adds this share to the rest.
const GLARE_SHARE: f64 = 0.1;
/// A sky that stays below this many times its mean is even, and bounces find all of it well enough.
const EVEN: f64 = 3.0;
/// It is so even if what exceeds that adds this share.
const UNEVEN_SHARE: f64 = 0.005;

/// The [`Band::first_rays`] of lamps that lie apart, and of the rest. Stratified together, they pay for themselves.
const GLARE_RAYS: u32 = 2;
const SKY_RAYS: u32 = 3;

/// A histogram has a bin for each value of a brightness's bits above this one: eight in an octave.
const BIN_SHIFT: u32 = 20;
const BINS: usize = 1 << (31 - BIN_SHIFT);

/// How many texels after the one that the guide names are searched without a branch.
const WINDOW: usize = 8;

/// The light of a map between two brightnesses: of each texel, what it has above the one and up to the other.
pub(crate) struct Band {
    pub(super) floor: f32,
    ceiling: f32,
    /// The integral of [`Self::excess`] over all directions.
    pub(super) power: f32,
    /// Whether nearly all of it comes from within two degrees or so.
    pub is_narrow: bool,
    /// The shadow rays that it gets from a path's first point, where noise shows most. Later ones send one.
    pub first_rays: u32,
    /// Times a texel's excess, this is the density of those rays there.
    pub(super) density: f32,
    /// The column and the row, in the low and the high half, of each texel that has any. They follow a Hilbert curve,
    /// so that numbers that are spread evenly give directions that are.
    places: Vec<u32>,
    /// The number from which on each is picked, and then [`WINDOW`] ones.
    starts: Vec<f32>,
    /// For each of a power of two of even steps from 0 to 1, the texel that this number picks.
    guide: Vec<u32>,
}

/// A square of texels, which a Hilbert curve enters at `corner` and leaves at `corner + second`.
#[derive(Clone, Copy)]
struct Square {
    corner: IVec2,
    first: IVec2,
    second: IVec2,
}

/// A map in tiles, with what one pass over it tells.
struct Survey<'a> {
    picture: &'a Picture,
    /// The solid angle of a texel in each row.
    areas: Vec<f64>,
    /// Along the curve, each with the brightness of its brightest texel.
    tiles: Vec<(Square, f32)>,
    /// The solid angle that the brightnesses of each bin cover.
    histogram: Vec<f64>,
}

/// The bands of `picture`, from the brightest down: none, one, or a sun's and another.
pub(super) fn find(picture: &Picture) -> Vec<Band> {
    let survey = Survey::new(picture);
    let mean_below = |ceiling| survey.clipped_mean(ceiling);
    let glare = survey.level(GLARE);
    let has_glare = mean_below(f32::MAX) > mean_below(glare) * (1.0 + GLARE_SHARE);
    let floor = survey.level(if has_glare { FLOOR_UNDER_GLARE } else { FLOOR });
    let ceiling = if has_glare { glare } else { f32::MAX };
    let is_even = mean_below(ceiling) <= mean_below(survey.level(EVEN)) * (1.0 + UNEVEN_SHARE);
    let limits = [has_glare.then_some((glare, f32::MAX, GLARE_RAYS)), (!is_even).then_some((floor, ceiling, SKY_RAYS))];
    limits.into_iter().flatten().filter_map(|(floor, ceiling, rays)| survey.band(floor, ceiling, rays)).collect()
}

/// The sum of a texel's channels; never a negative zero.
#[inline]
pub(super) fn brightness(picture: &Picture, place: IVec2) -> f32 {
    let color = picture.texel(place.y as usize * picture.width as usize + place.x as usize);
    (color.x + color.y + color.z).abs()
}

impl<'a> Survey<'a> {
    fn new(picture: &'a Picture) -> Self {
        let size = IVec2::new(picture.width as i32, picture.height as i32);
        let step = PI / f64::from(size.y);
        let area = |row| libm::sin((f64::from(row) + 0.5) * step) * step * TAU / f64::from(size.x);
        let areas: Vec<f64> = (0..size.y).map(area).collect();
        let whole = Square::around(size);
        let mut tiles = Vec::new();
        whole.walk(size, (whole.side() / 64).max(16), &mut |tile| tiles.push((tile, 0f32)));
        let histograms = parallel::each(tiles.chunks_mut(64), |tiles| {
            let mut histogram = vec![0.0; BINS];
            for (tile, brightest) in tiles {
                let end = (tile.start() + tile.side()).min(size);
                for row in tile.start().y..end.y {
                    for column in tile.start().x..end.x {
                        let brightness = brightness(picture, IVec2::new(column, row));
                        histogram[(brightness.to_bits() >> BIN_SHIFT) as usize] += areas[row as usize];
                        *brightest = brightest.max(brightness);
                    }
                }
            }
            histogram
        });
        let histogram = (0..BINS).map(|bin| histograms.iter().map(|part| part[bin]).sum()).collect();
        Self { picture, areas, tiles, histogram }
    }

    /// The mean brightness, if the map is clipped at `ceiling`.
    fn clipped_mean(&self, ceiling: f32) -> f64 {
        let bins = self.histogram.iter().zip(0..).filter(|(area, _)| **area > 0.0);
        let middle = |bin: u32| if bin == 0 { 0.0 } else { f32::from_bits(bin << BIN_SHIFT | 1 << (BIN_SHIFT - 1)) };
        bins.map(|(area, bin)| area * f64::from(middle(bin).min(ceiling))).sum::<f64>() / (2.0 * TAU)
    }

    /// The brightness that is `ratio` times the mean of the map once that is clipped there.
    fn level(&self, ratio: f64) -> f32 {
        let levels = Vec::from_iter((0..f32::MAX.to_bits() >> BIN_SHIFT).map(|bin| f32::from_bits(bin << BIN_SHIFT)));
        levels[levels.partition_point(|&level| f64::from(level) <= ratio * self.clipped_mean(level)) - 1]
    }

    /// None if it has no light. If all of it lies close together, it gets one ray in place of `rays`.
    fn band(&self, floor: f32, ceiling: f32, rays: u32) -> Option<Band> {
        let size = IVec2::new(self.picture.width as i32, self.picture.height as i32);
        let tiles = Vec::from_iter(self.tiles.iter().filter(|(_, brightest)| *brightest > floor));
        let found = parallel::each(tiles.chunks(16), |tiles| {
            let mut found = Vec::new();
            for (tile, _) in tiles {
                tile.walk(size, 1, &mut |texel| {
                    let place = texel.start();
                    let excess = brightness(self.picture, place).min(ceiling) - floor;
                    if excess > 0.0 {
                        found.push((place, f64::from(excess) * self.areas[place.y as usize]));
                    }
                });
            }
            found
        });
        let found = || found.iter().flatten();
        let power: f64 = found().map(|(_, power)| power).sum();
        if !(power as f32).is_normal() {
            return None;
        }
        let places = Vec::from_iter(found().map(|(place, _)| (place.y << 16 | place.x) as u32));
        let mut sum = 0.0;
        let starts = found().map(|(_, own)| {
            let start = sum / power;
            sum += own;
            start as f32
        });
        let starts = Vec::from_iter(starts.chain([1.0; WINDOW]));
        let steps = (places.len() / 2).next_power_of_two().clamp(1 << 8, 1 << 22);
        let mut texel = 0;
        let guide = Vec::from_iter((0..=steps).map(|step| {
            while texel + 1 < places.len() && starts[texel + 1] <= step as f32 / steps as f32 {
                texel += 1;
            }
            texel as u32
        }));
        let direction = |texel: &u32| {
            let place = places[*texel as usize];
            let (east, south) = libm::sincos(f64::from(place & 0xffff) * TAU / f64::from(size.x));
            let (sine, up) = libm::sincos((f64::from(place >> 16) + 0.5) * PI / f64::from(size.y));
            DVec3::new(east * sine, up, south * sine)
        };
        let mean = guide[steps >> 8..].iter().step_by(steps >> 7).map(direction).sum::<DVec3>() / 128.0;
        let is_narrow = mean.length() > 0.9997;
        let first_rays = if mean.length() > 0.99 { 1 } else { rays };
        let density = (f64::from(first_rays) / power) as f32;
        Some(Band { floor, ceiling, power: power as f32, is_narrow, first_rays, density, places, starts, guide })
    }
}

impl Band {
    /// What it has of a texel of this brightness.
    #[inline(always)]
    pub(super) fn excess<W: Width>(&self, brightness: Float<W>) -> Float<W> {
        (brightness.min(self.ceiling) - self.floor).max(0.0)
    }

    /// Picks a texel by its power for each of the `numbers`, from the `part` of the band that this one of so many rays
    /// has. It gives their places, and stretches the numbers to be used again.
    ///
    /// The tables may be far larger than the cache, so each is read in a short loop, whose misses overlap.
    pub fn pick<W: Width>(&self, w: W, (numbers, places): (&mut [u32], &mut [u32]), (part, parts): (u32, u32)) {
        let steps = (self.guide.len() - 1) as f32;
        let step = move |number: f32| (number * steps) as u32 as usize;
        let share = 1.0 / parts as f32;
        kernel!(w, {
            for (bits, texel) in numbers.iter_mut().zip(&mut *places) {
                let number = ((f32::from_bits(*bits) + part as f32) * share).min(1f32.next_down());
                *bits = number.to_bits();
                *texel = self.guide[step(number)];
            }
            for (bits, texel) in numbers.iter_mut().zip(&mut *places) {
                let number = f32::from_bits(*bits);
                let passed = Float::load(w.eight(), &self.starts[*texel as usize + 1..]).le(number).count();
                *texel += passed as u32;
                if passed == WINDOW {
                    let rest = &self.starts[*texel as usize + 1..=self.guide[step(number) + 1] as usize];
                    *texel += rest.partition_point(|start| *start <= number) as u32;
                }
            }
            for (bits, texel) in numbers.iter_mut().zip(&*places) {
                let start = self.starts[*texel as usize];
                *bits = ((f32::from_bits(*bits) - start) / (self.starts[*texel as usize + 1] - start)).to_bits();
            }
            places[..numbers.len()].iter_mut().for_each(|place| *place = self.places[*place as usize]);
        });
    }
}

impl Square {
    fn around(size: IVec2) -> Self {
        let side = (size.max_element() as u32).next_power_of_two() as i32;
        Self { corner: IVec2::ZERO, first: IVec2::Y * side, second: IVec2::X * side }
    }

    fn side(self) -> i32 {
        (self.first.x + self.first.y).abs()
    }

    /// Its top left texel.
    fn start(self) -> IVec2 {
        self.corner.min(self.corner + self.first + self.second)
    }

    /// Visits its squares of this `side` that reach into a picture of this `size`, along the curve.
    fn walk(self, size: IVec2, side: i32, visit: &mut dyn FnMut(Self)) {
        if self.start().cmpge(size).any() {
            return;
        }
        if self.side() <= side {
            return visit(self);
        }
        let corner = self.corner;
        let first = self.first / 2;
        let second = self.second / 2;
        for quarter in [
            Self { corner, first: second, second: first },
            Self { corner: corner + first, first, second },
            Self { corner: corner + first + second, first, second },
            Self { corner: corner + first + self.second, first: -second, second: -first },
        ] {
            quarter.walk(size, side, visit);
        }
    }
}
