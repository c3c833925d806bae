//! The framebuffer: sums of samples, laid out tile by tile.

use super::Guides;
use crate::{Error, Result, SimdLevel, limits, memory, parallel};
use glam::Vec3;
use rayon::prelude::*;

/// A rectangle of pixels, counted from the top left of the whole picture.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Window {
    /// Its leftmost column.
    pub x: u32,
    /// Its top row.
    pub y: u32,
    /// Its columns.
    pub width: u32,
    /// Its rows.
    pub height: u32,
}

/// The piece of the picture that a worker takes at a time. It never changes the result.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tile {
    /// Rectangles of this width and height.
    Size(u32, u32),
    /// Whole rows.
    Rows,
}

/// What a film records beside colour.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Planes {
    /// Coverage. Camera rays that hit nothing then add no colour, so colour is premultiplied.
    pub alpha: bool,
    /// Squared luminance, from which noise is estimated.
    pub variance: bool,
    /// Depth, normal, albedo and id at the first hit.
    pub layers: bool,
    /// What the built-in noise filter goes by.
    pub guides: bool,
    #[doc(hidden)]
    pub _non_exhaustive: (),
}

/// The sums of the samples taken so far in a window of a picture.
///
/// Each pixel knows how many samples it holds, and samples are added in order. So a film is whole
/// whenever rendering stops, and going on gives the bytes of a render that never stopped.
#[derive(Debug, Clone)]
pub struct Film {
    size: [u32; 2],
    window: Window,
    tile: [u32; 2],
    planes: Planes,
    sums: Vec<f64>,
    pub(super) simd: SimdLevel,
}

/// A view of one pixel's sums.
#[derive(Debug, Clone, Copy)]
pub struct Pixel<'a> {
    sums: &'a [f64],
    planes: Planes,
}

/// A pixel's sums start with red, green, blue and the number of samples.
pub(super) const COUNT: usize = 3;
/// The layers are: normal, hits, albedo, depth, id.
pub(super) const LAYER_CHANNELS: usize = 9;
/// The guides come last, two f32 in the place of each f64.
const GUIDE_CHANNELS: usize = size_of::<Guides>() / 8;

impl Window {
    /// `crop`, or else the whole, of a picture of `size`, if both can be.
    pub(crate) fn checked(crop: Option<Self>, size: [u32; 2]) -> Result<Self> {
        let [width, height] = size;
        if !size.iter().all(|side| (1..=limits::MAX_SIDE).contains(side)) {
            return Err(Error::new(format!("a picture cannot be {width}x{height} pixels"))
                .with_kind(crate::ErrorKind::Scene)
                .help(format!("each side must be from 1 to {}", limits::MAX_SIDE)));
        }
        let window = crop.unwrap_or(Window { x: 0, y: 0, width, height });
        let fits = |start: u32, length: u32, side: u32| length > 0 && start.saturating_add(length) <= side;
        if !fits(window.x, window.width, width) || !fits(window.y, window.height, height) {
            let Window { x, y, width: across, height: down } = window;
            return Err(Error::new(format!("a crop of {across}x{down} at {x},{y} is empty or outside the picture"))
                .with_kind(crate::ErrorKind::Scene)
                .help(format!("keep it within {width}x{height}")));
        }
        Ok(window)
    }

    /// With `margin` more pixels on each side, as far as a picture of `size` goes.
    pub(crate) fn grown(self, margin: u32, [width, height]: [u32; 2]) -> Self {
        let x = self.x.saturating_sub(margin);
        let y = self.y.saturating_sub(margin);
        let grown = Self { x, y, width: self.x - x + self.width + margin, height: self.y - y + self.height + margin };
        grown.within(Self { x: 0, y: 0, width, height })
    }

    /// What it shares with `other`, which it must overlap.
    pub(crate) fn within(self, other: Self) -> Self {
        let x = self.x.max(other.x);
        let y = self.y.max(other.y);
        let right = (self.x + self.width).min(other.x + other.width);
        let bottom = (self.y + self.height).min(other.y + other.height);
        Self { x, y, width: right - x, height: bottom - y }
    }
}

impl Tile {
    /// Tiles that hold a few waves of paths at this many samples a pass, and still leave work for many cores.
    pub fn for_samples(samples: u32) -> Self {
        match samples {
            0..4 => Self::Size(64, 32),
            4..16 => Self::Size(32, 16),
            16..64 => Self::Size(16, 16),
            64..256 => Self::Size(8, 8),
            _ => Self::Size(4, 4),
        }
    }
}

impl Planes {
    /// How many sums a pixel has.
    #[inline]
    pub fn channels(self) -> usize {
        self.guides_at() + usize::from(self.guides) * GUIDE_CHANNELS
    }

    pub(super) fn guides_at(self) -> usize {
        self.layers_at() + usize::from(self.layers) * LAYER_CHANNELS
    }

    pub(super) fn alpha_at(self) -> usize {
        COUNT + 1
    }

    pub(super) fn variance_at(self) -> usize {
        self.alpha_at() + usize::from(self.alpha)
    }

    pub(super) fn layers_at(self) -> usize {
        self.variance_at() + usize::from(self.variance)
    }
}

impl Film {
    /// An empty film for `crop`, or for the whole, of a picture of `size` pixels across and down.
    pub fn new(size: [u32; 2], crop: Option<Window>, tile: Tile, planes: Planes) -> Result<Self> {
        let window = Window::checked(crop, size)?;
        let tile = match tile {
            Tile::Size(across, down) => [across.clamp(1, window.width), down.clamp(1, window.height)],
            Tile::Rows => [window.width, 1],
        };
        let length = window.width as usize * window.height as usize * planes.channels();
        // Writing the picture takes up to as much again as the sums do.
        limits::check_memory(2 * 8 * length as u64, &format!("a picture of {}x{}", window.width, window.height))?;
        // Zeroed pages are not touched here, so each lands near the worker that first writes it.
        Ok(Self { size, window, tile, planes, sums: memory::zeroed(length), simd: SimdLevel::default() })
    }

    /// The width and height of the whole picture.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The part of the picture that this film holds.
    pub fn window(&self) -> Window {
        self.window
    }

    /// What it records beside colour.
    pub fn planes(&self) -> Planes {
        self.planes
    }

    /// The pixel at `x`, `y` of the whole picture, which must lie in the window.
    #[inline]
    pub fn pixel(&self, x: u32, y: u32) -> Pixel<'_> {
        Pixel { sums: &self.sums[self.offset(x, y)..][..self.planes.channels()], planes: self.planes }
    }

    /// The window's pixels in row `y` of the whole picture, from left to right.
    pub fn row(&self, y: u32) -> impl Iterator<Item = Pixel<'_>> {
        self.part_of_row(self.window.x, y, self.window.width)
    }

    /// `length` of those, from column `x` on.
    #[inline]
    pub(crate) fn part_of_row(&self, mut x: u32, y: u32, length: u32) -> impl Iterator<Item = Pixel<'_>> {
        let end = x + length;
        let channels = self.planes.channels();
        let runs = std::iter::from_fn(move || {
            let in_tile = (x < end).then(|| (self.tile[0] - (x - self.window.x) % self.tile[0]).min(end - x))?;
            let run = &self.sums[self.offset(x, y)..][..in_tile as usize * channels];
            x += in_tile;
            Some(run)
        });
        runs.flat_map(move |run| run.chunks_exact(channels)).map(|sums| Pixel { sums, planes: self.planes })
    }

    /// The instruction set that it was last rendered with, and is developed with.
    pub(crate) fn simd(&self) -> SimdLevel {
        self.simd
    }

    /// The sums of one pixel, to restore what [`Pixel::sums`] gave.
    pub fn sums_mut(&mut self, x: u32, y: u32) -> &mut [f64] {
        let offset = self.offset(x, y);
        &mut self.sums[offset..][..self.planes.channels()]
    }

    /// The linear colour of every pixel in the window, top row first.
    pub fn colors(&self) -> Vec<Vec3> {
        let rows = self.window.y..self.window.y + self.window.height;
        parallel::join(parallel::each(rows, |y| self.row(y).map(Pixel::color).collect()))
    }

    /// Each tile with its own slice of the sums, in which its pixels lie row by row.
    pub(super) fn tiles(&mut self) -> impl ParallelIterator<Item = (Window, &mut [f64])> {
        let window = self.window;
        let [across, down] = self.tile;
        let channels = self.planes.channels();
        let band_length = window.width as usize * down as usize * channels;
        self.sums.par_chunks_mut(band_length).with_max_len(1).enumerate().flat_map(move |(band, sums)| {
            let top = band as u32 * down;
            let height = down.min(window.height - top);
            let tiles = sums.par_chunks_mut(across as usize * height as usize * channels).with_max_len(1);
            tiles.enumerate().map(move |(column, sums)| {
                let left = column as u32 * across;
                (Window { x: window.x + left, y: window.y + top, width: across.min(window.width - left), height }, sums)
            })
        })
    }

    #[inline]
    fn offset(&self, x: u32, y: u32) -> usize {
        let x = x.wrapping_sub(self.window.x);
        let y = y.wrapping_sub(self.window.y);
        assert!(x < self.window.width && y < self.window.height, "the pixel is outside the film's window");
        let left = x - x % self.tile[0];
        let top = y - y % self.tile[1];
        let width = self.tile[0].min(self.window.width - left);
        let height = self.tile[1].min(self.window.height - top);
        let before = top as usize * self.window.width as usize + left as usize * height as usize;
        (before + (y - top) as usize * width as usize + (x - left) as usize) * self.planes.channels()
    }
}

impl<'a> Pixel<'a> {
    /// The raw sums, [`Planes::channels`] of them.
    pub fn sums(self) -> &'a [f64] {
        self.sums
    }

    /// How many samples it holds.
    #[inline]
    pub fn samples(self) -> u32 {
        self.sums[COUNT] as u32
    }

    /// The mean radiance; black before the first sample.
    #[inline]
    pub fn color(self) -> Vec3 {
        self.mean(0)
    }

    /// The share of the background that is hidden; 1 if the film has no alpha.
    #[inline]
    pub fn alpha(self) -> f32 {
        if self.planes.alpha {
            (self.sums[self.planes.alpha_at()] / self.sums[COUNT].max(1.0)).max(0.0) as f32
        } else {
            1.0
        }
    }

    /// The mean of the samples' squared luminance, if the film records it.
    pub fn mean_square(self) -> Option<f64> {
        self.planes.variance.then(|| self.sums[self.planes.variance_at()] / self.sums[COUNT].max(1.0))
    }

    /// What camera rays hit first, if the film records it.
    pub fn layers(self) -> Option<Layers> {
        let at = self.planes.layers_at();
        self.planes.layers.then(|| {
            let hits = self.sums[at + 3];
            let depth = self.sums[at + 7];
            let depth = if hits > 0.0 { (depth / hits) as f32 } else { f32::INFINITY };
            Layers { normal: self.mean(at), albedo: self.mean(at + 4), depth, id: self.sums[at + 8] as u32 }
        })
    }

    /// The film must record them.
    #[inline]
    pub(crate) fn guides(self) -> &'a Guides {
        bytemuck::cast_ref::<[f64; GUIDE_CHANNELS], _>(self.sums.last_chunk().expect("the film has guides"))
    }

    #[inline]
    fn mean(self, at: usize) -> Vec3 {
        (glam::DVec3::from_slice(&self.sums[at..]) / self.sums[COUNT].max(1.0)).as_vec3()
    }
}

/// What a pixel's camera rays hit first.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Layers {
    /// The mean shading normal, in the scene's axes and facing the camera; a miss adds zero.
    pub normal: Vec3,
    /// The mean colour of the surface, or of the background, at most 1.
    pub albedo: Vec3,
    /// The mean distance from the camera along the rays that hit; infinite if none did.
    pub depth: f32,
    /// The number of the object that the first sample hit; 0 for none.
    pub id: u32,
}
