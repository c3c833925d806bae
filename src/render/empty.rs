//! The blocks of a picture in which no camera ray can hit anything.

use super::{Grid, Window};
use crate::{World, shading::Lens};

/// One box stands for the shapes of a tree for every so many pixels. More leave less backdrop around the subject.
const PIXELS_PER_BOX: usize = 128;
const MOST_BOXES: usize = 1 << 14;

/// It errs only towards calling a block occupied, and depends on neither tiles nor crops of whole blocks.
pub(super) struct EmptyBlocks {
    grid: Grid,
    is_empty: Vec<bool>,
}

impl EmptyBlocks {
    /// Those in `window` of a picture of `size`; none if any pixel may see something.
    pub fn find(world: &World, lens: &Lens, size: [u32; 2], window: Window) -> Option<Self> {
        let grid = Grid::new(window);
        let mut is_empty = vec![true; grid.len()];
        let first = glam::UVec2::new(window.x, window.y).as_dvec2();
        let last = first + glam::UVec2::new(window.width - 1, window.height - 1).as_dvec2();
        for bounds in world.cover((size[0] as usize * size[1] as usize / PIXELS_PER_BOX).clamp(64, MOST_BOXES))? {
            let [low, high] = lens.project(&bounds, size)?;
            if low.cmpgt(last).any() || high.cmplt(first).any() {
                continue;
            }
            let low = low.max(first).as_uvec2();
            let high = high.min(last).as_uvec2();
            let columns = grid.block_at(high.x, low.y) - grid.block_at(low.x, low.y) + 1;
            for start in (grid.block_at(low.x, low.y)..=grid.block_at(low.x, high.y)).step_by(grid.across) {
                is_empty[start..][..columns].fill(false);
            }
        }
        Some(Self { grid, is_empty })
    }

    /// Whether the block of this pixel is one.
    #[inline]
    pub fn contains(&self, x: u32, y: u32) -> bool {
        self.is_empty[self.grid.block_at(x, y)]
    }
}
