//! The blocks of a picture in which no camera ray can hit anything, and those in which a few may miss something.

use super::{BLOCK, Grid, Window};
use crate::{
    World,
    shading::{Lens, MaterialTag},
    shapes::Aabb,
};
use glam::{DVec2, UVec2};

/// One box stands for the shapes of a tree for every so many pixels. More leave less backdrop around the subject.
const PIXELS_PER_BOX: usize = 128;
const MOST_BOXES: usize = 1 << 14;
/// A shape narrower than this many pixels may slip between the first samples.
const THIN: f32 = 1.25;

/// Some of the blocks in a window. Which they are depends on neither tiles nor crops of whole blocks.
pub(super) struct BlockSet {
    grid: Grid,
    has: Vec<bool>,
}

impl BlockSet {
    /// Those in `window` of a picture of `size` that surely see nothing; none if any pixel may see something.
    pub fn empty(world: &World, lens: &Lens, size: [u32; 2], window: Window) -> Option<Self> {
        let mut empty = Self::new(window, true);
        let mut all = Aabb::EMPTY;
        for bounds in world.cover(most_boxes(size)) {
            empty.fill(lens.project(&bounds, size)?, false);
            all = all.union(bounds);
        }
        // From inside a solid that is not closed, even a ray that hits nothing is dimmed.
        let may_be_inside = all.union(Aabb::point(lens.start())) == all;
        (!(may_be_inside && world.features.uses(MaterialTag::ABSORBS))).then_some(empty)
    }

    /// Those that may see spheres or sticks narrower than about a pixel.
    pub fn with_thin_shapes(world: &World, lens: &Lens, size: [u32; 2], window: Window) -> Self {
        let mut thin = Self::new(window, false);
        let is_thin = |width: f32, bounds: &Aabb| width < THIN * lens.pixel_width(bounds);
        let mut sweeps = world.sweeps(most_boxes(size));
        sweeps.retain(|sweep| is_thin(sweep.width, &sweep.piece(0, 1)));
        let long = sweeps.iter().filter(|sweep| sweep.ends[0] != sweep.ends[1]).count();
        let most_pieces = (MOST_BOXES / long.max(1)).clamp(1, 512);
        for sweep in sweeps {
            let Some([low, high]) = lens.project(&sweep.piece(0, 1), size) else { continue };
            // A slanting stick fills little of its box.
            let blocks_across = ((high - low).min_element() / f64::from(BLOCK)) as usize;
            let pieces = if sweep.ends[0] == sweep.ends[1] { 1 } else { blocks_across.clamp(1, most_pieces) };
            for piece in (0..pieces).map(|at| sweep.piece(at, pieces)).filter(|piece| is_thin(sweep.width, piece)) {
                lens.project(&piece, size).into_iter().for_each(|seen| thin.fill(seen, true));
            }
        }
        thin
    }

    fn new(window: Window, has_all: bool) -> Self {
        let grid = Grid::new(window);
        Self { grid, has: vec![has_all; grid.len()] }
    }

    /// Adds or removes the blocks of the pixels from `low` to `high`.
    fn fill(&mut self, [low, high]: [DVec2; 2], has: bool) {
        let grid = self.grid;
        let first = UVec2::new(grid.window.x, grid.window.y).as_dvec2();
        let last = first + UVec2::new(grid.window.width - 1, grid.window.height - 1).as_dvec2();
        // Rounded down, as a pixel's column and row are, so that a crop ends where a block does.
        if low.floor().cmpgt(last).any() || high.cmplt(first).any() {
            return;
        }
        let low = low.max(first).as_uvec2();
        let high = high.min(last).as_uvec2();
        let columns = grid.block_at(high.x, low.y) - grid.block_at(low.x, low.y) + 1;
        for start in (grid.block_at(low.x, low.y)..=grid.block_at(low.x, high.y)).step_by(grid.across) {
            self.has[start..][..columns].fill(has);
        }
    }

    /// Whether the block of this pixel is one.
    #[inline]
    pub fn contains(&self, x: u32, y: u32) -> bool {
        self.has[self.grid.block_at(x, y)]
    }
}

fn most_boxes(size: [u32; 2]) -> usize {
    (size[0] as usize * size[1] as usize / PIXELS_PER_BOX).clamp(64, MOST_BOXES)
}
