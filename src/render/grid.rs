//! The fixed grid on which shards are dealt and noise is judged, whatever the tiles are.

use super::Window;

/// The side of a block in pixels. Stored files depend on it.
pub(crate) const BLOCK: u32 = 8;

/// The blocks of a window, numbered row by row from its top left corner.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Grid {
    pub(super) window: Window,
    pub(crate) across: usize,
}

impl Grid {
    pub(crate) fn new(window: Window) -> Self {
        Self { window, across: window.width.div_ceil(BLOCK) as usize }
    }

    /// `window` grown to whole blocks of a picture of `size`.
    pub(crate) fn aligned(window: Window, size: [u32; 2]) -> Window {
        let x = window.x - window.x % BLOCK;
        let y = window.y - window.y % BLOCK;
        let right = (window.x + window.width).next_multiple_of(BLOCK).min(size[0]);
        let bottom = (window.y + window.height).next_multiple_of(BLOCK).min(size[1]);
        Window { x, y, width: right - x, height: bottom - y }
    }

    pub(crate) fn len(self) -> usize {
        self.across * self.window.height.div_ceil(BLOCK) as usize
    }

    /// The number of the block that holds a pixel.
    #[inline]
    pub(crate) fn block_at(self, x: u32, y: u32) -> usize {
        ((y - self.window.y) / BLOCK) as usize * self.across + ((x - self.window.x) / BLOCK) as usize
    }

    /// Where a pixel lies in its block, row by row, if that is whole.
    #[inline]
    pub(super) fn place_in_block(self, x: u32, y: u32) -> usize {
        ((y - self.window.y) % BLOCK * BLOCK + (x - self.window.x) % BLOCK) as usize
    }

    pub(crate) fn block(self, number: usize) -> Window {
        let left = (number % self.across) as u32 * BLOCK;
        let top = (number / self.across) as u32 * BLOCK;
        let width = BLOCK.min(self.window.width - left);
        let height = BLOCK.min(self.window.height - top);
        Window { x: self.window.x + left, y: self.window.y + top, width, height }
    }

    /// The x and y of every pixel in a block, row by row.
    pub(crate) fn pixels(self, number: usize) -> impl Iterator<Item = (u32, u32)> {
        let Window { x, y, width, height } = self.block(number);
        (y..y + height).flat_map(move |y| (x..x + width).map(move |x| (x, y)))
    }
}
