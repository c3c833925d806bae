//! The framebuffer: sums of samples, laid out tile by tile.

use super::{
    Guides, IdNames, Shadow,
    layout::{Layout, Span},
};
use crate::{Error, Result, SimdLevel, limits, memory, parallel};
use glam::Vec3;
use rayon::prelude::*;
use std::sync::Arc;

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
    /// With `alpha`, the shadows on the [floor](crate::stage::Stage::floor), which then covers nothing itself.
    pub shadow: bool,
    /// With `layers`, the depth, the part and the material at each pixel's centre.
    pub centers: bool,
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
    layout: Layout,
    planes: Planes,
    /// It has room for every pixel. What plain tiles leave over, at its end, is never touched.
    sums: Vec<f64>,
    /// Whether nothing has been written to the sums.
    is_blank: bool,
    pub(super) simd: SimdLevel,
    /// The width of the outline's lines in pixels, if it has one.
    pub(super) outline_width: Option<f32>,
    /// Then the share of each pixel of the window that those cover, row by row.
    outline: Vec<u8>,
    /// If it has centres.
    pub(crate) names: Arc<IdNames>,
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
/// A centre is: depth, part, material.
pub(super) const CENTER_CHANNELS: usize = 3;
const SHADOW_CHANNELS: usize = size_of::<Shadow>() / 8;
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

    #[inline]
    pub(super) fn area(self) -> usize {
        self.width as usize * self.height as usize
    }

    /// The place of one of its pixels among all, row by row.
    fn index(self, x: u32, y: u32) -> usize {
        (y - self.y) as usize * self.width as usize + (x - self.x) as usize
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
        self.shadow_in().end
    }

    pub(super) fn shadow_in(self) -> std::ops::Range<usize> {
        let start = self.centers_at() + usize::from(self.centers) * CENTER_CHANNELS;
        start..start + usize::from(self.shadow) * SHADOW_CHANNELS
    }

    pub(super) fn centers_at(self) -> usize {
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
        let length = window.area() * planes.channels();
        // Writing the picture takes up to as much again as the sums do.
        limits::check_memory(2 * 8 * length as u64, &format!("a picture of {}x{}", window.width, window.height))?;
        // Zeroed pages are not touched here, so each lands near the worker that first writes it.
        let sums = memory::zeroed(length);
        Ok(Self {
            size,
            layout: Layout::new(window, tile),
            planes,
            sums,
            is_blank: true,
            simd: SimdLevel::default(),
            outline_width: None,
            outline: Vec::new(),
            names: Arc::default(),
        })
    }

    /// The same with room for an outline of this `width`.
    pub(crate) fn with_outline(self, width: Option<f32>) -> Self {
        Self { outline: vec![0; width.map_or(0, |_| self.window().area())], outline_width: width, ..self }
    }

    /// How much of each pixel the outline covers, from `x`, `y` of the whole picture on; nothing if it has none.
    pub(crate) fn outline_from(&self, x: u32, y: u32) -> &[u8] {
        self.outline.get(self.window().index(x, y)..).unwrap_or_default()
    }

    /// It does nothing to a film with no outline.
    pub(crate) fn set_outline(&mut self, x: u32, y: u32, share: u8) {
        let index = self.window().index(x, y);
        self.outline.get_mut(index).into_iter().for_each(|own| *own = share);
    }

    /// The width and height of the whole picture.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The part of the picture that this film holds.
    pub fn window(&self) -> Window {
        self.layout.window
    }

    /// What it records beside colour.
    pub fn planes(&self) -> Planes {
        self.planes
    }

    /// What the ids of parts and materials stand for, if it records centres.
    pub fn names(&self) -> Option<&IdNames> {
        self.planes.centers.then_some(&self.names)
    }

    /// The pixel at `x`, `y` of the whole picture, which must lie in the window.
    #[inline]
    pub fn pixel(&self, x: u32, y: u32) -> Pixel<'_> {
        self.pixel_at(self.layout.span(x, y).place)
    }

    #[inline]
    fn pixel_at(&self, place: usize) -> Pixel<'_> {
        let channels = self.planes.channels();
        Pixel { sums: &self.sums[place * channels..][..channels], planes: self.planes }
    }

    /// The window's pixels in row `y` of the whole picture, from left to right.
    pub fn row(&self, y: u32) -> impl Iterator<Item = Pixel<'_>> {
        self.part_of_row(self.window().x, y, self.window().width)
    }

    /// `length` of those, from column `x` on.
    #[inline]
    pub(crate) fn part_of_row(&self, mut x: u32, y: u32, length: u32) -> impl Iterator<Item = Pixel<'_>> {
        let end = x + length;
        let spans = std::iter::from_fn(move || {
            let Span { place, step, length } = (x < end).then(|| self.layout.span(x, y))?;
            let length = length.min(end - x);
            x += length;
            Some((0..length as usize).map(move |at| place + at * step))
        });
        spans.flatten().map(|place| self.pixel_at(place))
    }

    /// The instruction set that it was last rendered with, and is developed with.
    pub(crate) fn simd(&self) -> SimdLevel {
        self.simd
    }

    /// The sums of one pixel, to restore what [`Pixel::sums`] gave.
    pub fn sums_mut(&mut self, x: u32, y: u32) -> &mut [f64] {
        self.expand();
        self.is_blank = false;
        let offset = self.layout.span(x, y).place * self.planes.channels();
        &mut self.sums[offset..][..self.planes.channels()]
    }

    /// The linear colour of every pixel in the window, top row first.
    pub fn colors(&self) -> Vec<Vec3> {
        let rows = self.window().y..self.window().y + self.window().height;
        parallel::join(parallel::each(rows, |y| self.row(y).map(Pixel::color).collect()))
    }

    /// Makes ready for a pass that adds the same to all pixels of each tile that `is_even`. Only those stay or become plain.
    pub(super) fn arrange(&mut self, is_even: &(dyn Fn(Window) -> bool + Sync)) {
        let layout = &self.layout;
        let tiles = 0..layout.tiles();
        let in_bands = |test: &(dyn Fn(usize) -> bool + Sync)| {
            let of_band = |first| (first..first + layout.across).map(test).collect();
            parallel::join(parallel::each(tiles.clone().step_by(layout.across), of_band))
        };
        if self.is_blank {
            self.layout = layout.with_plain(&in_bands(&|tile| is_even(layout.window_of(tile))));
        } else if layout.has_plain_tiles()
            && in_bands(&|tile| layout.is_plain(tile) && !is_even(layout.window_of(tile))).contains(&true)
        {
            self.expand();
        }
    }

    /// Gives every pixel sums of its own.
    pub(super) fn expand(&mut self) {
        if !self.layout.has_plain_tiles() {
            return;
        }
        let channels = self.planes.channels();
        let full = self.layout.with_plain(&[]);
        // Tiles only move towards the end, so none that is yet to move is overwritten.
        for tile in (0..full.tiles()).rev() {
            let old = self.layout.start(tile) * channels..self.layout.start(tile + 1) * channels;
            for to in (full.start(tile) * channels..full.start(tile + 1) * channels).step_by(old.len()).rev() {
                self.sums.copy_within(old.clone(), to);
            }
        }
        self.layout = full;
    }

    /// Gives `work` each tile and its sums, on the current rayon pool: its pixels row by row, or one if it is plain.
    pub(super) fn for_each_tile(&mut self, work: &(dyn Fn(Window, &mut [f64]) + Sync)) {
        self.is_blank = false;
        let layout = &self.layout;
        let channels = self.planes.channels();
        let length = |first, tiles| (layout.start(first + tiles) - layout.start(first)) * channels;
        let firsts = (0..layout.tiles()).step_by(layout.across);
        let bands = split(&mut self.sums, firsts.map(|first| (first, length(first, layout.across))));
        bands.into_par_iter().with_max_len(1).for_each(|(first, sums)| {
            let tiles = split(sums, (first..first + layout.across).map(|tile| (tile, length(tile, 1))));
            tiles.into_par_iter().with_max_len(1).for_each(|(tile, sums)| work(layout.window_of(tile), sums));
        });
    }
}

/// Cuts numbered pieces of these lengths from the start of `sums`.
fn split(mut sums: &mut [f64], pieces: impl Iterator<Item = (usize, usize)>) -> Vec<(usize, &mut [f64])> {
    pieces.map(|(number, length)| (number, sums.split_off_mut(..length).expect("the layout fits the sums"))).collect()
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

    /// The share of the background that is hidden; 1 if the film has no alpha. A picture adds the floor's shadows to it.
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
            let center = self.sums[self.planes.centers_at()..].first_chunk().filter(|_| self.planes.centers);
            let [center_depth, part, material] = center.copied().unwrap_or([0.0; CENTER_CHANNELS]);
            Layers {
                normal: self.mean(at),
                albedo: self.mean(at + 4),
                depth,
                id: self.sums[at + 8] as u32,
                center_depth: if material > 0.0 { center_depth as f32 } else { f32::INFINITY },
                part: part as u32,
                material: material as u32,
            }
        })
    }

    /// The film must record it.
    #[inline]
    pub(crate) fn shadow(self) -> &'a Shadow {
        bytemuck::from_bytes(bytemuck::cast_slice(&self.sums[self.planes.shadow_in()]))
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
    /// With [`Planes::centers`], how far along the camera's axis the surface at the pixel's centre lies; infinite for none.
    pub center_depth: f32,
    /// The id of that surface's part, as in [`Film::names`]; 0 for none.
    pub part: u32,
    /// The same for its material.
    pub material: u32,
}
