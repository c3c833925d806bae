//! Where the pixels of a film lie in its buffer: tile by tile, and in each row by row.

use super::Window;

/// A plain tile is one whose pixels are all alike. It stores only one, so the backdrop takes hardly any memory.
#[derive(Debug, Clone)]
pub(super) struct Layout {
    pub window: Window,
    tile: [u32; 2],
    /// The tiles in a band.
    pub across: usize,
    /// The place of each tile's first pixel, and the end of the last; none unless a tile is plain.
    starts: Vec<usize>,
}

/// The pixels from one to the end of its tile's row.
pub(super) struct Span {
    pub place: usize,
    /// From one place to the next: 0 in a plain tile, or else 1.
    pub step: usize,
    pub length: u32,
}

impl Layout {
    /// With no plain tile.
    pub fn new(window: Window, tile: [u32; 2]) -> Self {
        Self { window, tile, across: window.width.div_ceil(tile[0]) as usize, starts: Vec::new() }
    }

    /// The same tiles, of which those are plain that `is_plain` says.
    pub fn with_plain(&self, is_plain: &[bool]) -> Self {
        let mut layout = Self::new(self.window, self.tile);
        if is_plain.contains(&true) {
            let ends = is_plain.iter().enumerate().scan(0, |end, (tile, &is_plain)| {
                *end += if is_plain { 1 } else { self.window_of(tile).area() };
                Some(*end)
            });
            layout.starts = std::iter::once(0).chain(ends).collect();
        }
        layout
    }

    pub fn tiles(&self) -> usize {
        self.across * self.window.height.div_ceil(self.tile[1]) as usize
    }

    pub fn has_plain_tiles(&self) -> bool {
        !self.starts.is_empty()
    }

    pub fn is_plain(&self, tile: usize) -> bool {
        self.has_plain_tiles() && self.start(tile + 1) - self.start(tile) < self.window_of(tile).area()
    }

    pub fn window_of(&self, tile: usize) -> Window {
        let left = (tile % self.across) as u32 * self.tile[0];
        let top = (tile / self.across) as u32 * self.tile[1];
        let width = self.tile[0].min(self.window.width - left);
        let height = self.tile[1].min(self.window.height - top);
        Window { x: self.window.x + left, y: self.window.y + top, width, height }
    }

    /// The place of a tile's first pixel; for the tile after the last, the end.
    pub fn start(&self, tile: usize) -> usize {
        match self.starts.get(tile) {
            Some(&start) => start,
            None if tile == self.tiles() => self.window.area(),
            None => {
                let Window { x, y, .. } = self.window_of(tile);
                self.span(x, y).place
            }
        }
    }

    /// That of the pixel at `x`, `y` of the whole picture.
    #[inline]
    pub fn span(&self, x: u32, y: u32) -> Span {
        let x = x.wrapping_sub(self.window.x);
        let y = y.wrapping_sub(self.window.y);
        assert!(x < self.window.width && y < self.window.height, "the pixel is outside the film's window");
        let column = x / self.tile[0];
        let band = y / self.tile[1];
        let left = column * self.tile[0];
        let top = band * self.tile[1];
        let width = self.tile[0].min(self.window.width - left);
        let height = self.tile[1].min(self.window.height - top);
        let tile = band as usize * self.across + column as usize;
        let (start, step) = match self.starts.get(tile..) {
            Some(&[start, end, ..]) => (start, usize::from(end - start > 1)),
            _ => (top as usize * self.window.width as usize + left as usize * height as usize, 1),
        };
        let inside = (y - top) as usize * width as usize + (x - left) as usize;
        Span { place: start + inside * step, step, length: left + width - x }
    }
}
