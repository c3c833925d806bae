//! The fixed grid on which shards are dealt and noise is judged, whatever the tiles are.

use crate::{Error, render::Window};
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

/// The side of a block in pixels. Stored files depend on it.
pub(super) const BLOCK: u32 = 8;

/// One of several equal shares of a job, written `I/N`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    index: u32,
    count: u32,
}

/// The blocks of a window, numbered row by row from its top left corner.
#[derive(Debug, Clone, Copy)]
pub(super) struct Grid {
    window: Window,
    pub(super) across: usize,
}

impl Shard {
    /// The whole job.
    pub const WHOLE: Self = Self { index: 0, count: 1 };
    /// The most shares that a job can have.
    pub const MAX_COUNT: u32 = 1_000_000;

    /// Share `index` of `count`, counting from 0.
    pub fn new(index: u32, count: u32) -> crate::Result<Self> {
        if !(1..=Self::MAX_COUNT).contains(&count) {
            return Err(Error::new(format!("a job has from 1 to {} shards", Self::MAX_COUNT)));
        }
        if index >= count {
            return Err(Error::new(format!("shards count from 0, so the last of {count} is {}/{count}", count - 1)));
        }
        Ok(Self { index, count })
    }

    /// Which share it is.
    pub fn index(self) -> u32 {
        self.index
    }

    /// How many shares there are.
    pub fn count(self) -> u32 {
        self.count
    }

    /// Its share of a movie's frames.
    pub(super) fn share_of(self, frames: &[usize]) -> impl Iterator<Item = usize> {
        frames.iter().copied().skip(self.index() as usize).step_by(self.count() as usize)
    }

    /// Each run of `count` blocks is dealt out from another shard, so that no shard gets a column of the picture.
    pub(super) fn owns_block(self, block: usize) -> bool {
        let block = block as u64;
        let count = u64::from(self.count);
        let first = (block / count).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32;
        (block + first) % count == u64::from(self.index)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> crate::Result<Self> {
        let numbers = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
        let (index, count) = numbers.ok_or_else(|| Error::new("expected I/N, such as 0/4"))?;
        Self::new(index, count)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl Grid {
    pub(super) fn new(window: Window) -> Self {
        Self { window, across: window.width.div_ceil(BLOCK) as usize }
    }

    /// `window` grown to whole blocks of a picture of `size`.
    pub(super) fn aligned(window: Window, size: [u32; 2]) -> Window {
        let x = window.x - window.x % BLOCK;
        let y = window.y - window.y % BLOCK;
        let right = (window.x + window.width).next_multiple_of(BLOCK).min(size[0]);
        let bottom = (window.y + window.height).next_multiple_of(BLOCK).min(size[1]);
        Window { x, y, width: right - x, height: bottom - y }
    }

    pub(super) fn len(self) -> usize {
        self.across * self.window.height.div_ceil(BLOCK) as usize
    }

    /// The number of the block that holds a pixel.
    #[inline]
    pub(super) fn block_at(self, x: u32, y: u32) -> usize {
        ((y - self.window.y) / BLOCK) as usize * self.across + ((x - self.window.x) / BLOCK) as usize
    }

    pub(super) fn block(self, number: usize) -> Window {
        let left = (number % self.across) as u32 * BLOCK;
        let top = (number / self.across) as u32 * BLOCK;
        let width = BLOCK.min(self.window.width - left);
        let height = BLOCK.min(self.window.height - top);
        Window { x: self.window.x + left, y: self.window.y + top, width, height }
    }

    /// The x and y of every pixel in a block, row by row.
    pub(super) fn pixels(self, number: usize) -> impl Iterator<Item = (u32, u32)> {
        let Window { x, y, width, height } = self.block(number);
        (y..y + height).flat_map(move |y| (x..x + width).map(move |x| (x, y)))
    }
}
