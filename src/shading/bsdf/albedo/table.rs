//! A constant function of up to three numbers from 0 to 1, interpolated on a grid.

use crate::math::{Float, Uint, Width, kernel};

/// A value is `code * STEP + LEAST`.
pub(super) const STEP: f32 = 1.0 / 16_384.0;
pub(super) const LEAST: f32 = -0.5;

/// The codes at the corners of a cell of the grid, in pairs along x.
pub(super) type Cell = [u32; 4];

#[derive(Clone, Copy)]
pub(super) struct Table {
    /// The number of points along x, y and z.
    pub size: [usize; 3],
    /// Little-endian u16, with x running fastest.
    pub codes: &'static [u8],
}

impl Table {
    /// How many cells there are, by the index of their first corner.
    pub const fn cell_count(&self) -> usize {
        let [x, y, z] = self.size;
        x * y * if z > 1 { z - 1 } else { 1 } - x - 1
    }

    /// All cells, for [`Self::lookup_in_cells`].
    pub const fn cells<const COUNT: usize>(&self) -> [Cell; COUNT] {
        let mut cells = [[0; 4]; COUNT];
        let mut index = 0;
        while index < COUNT {
            cells[index] = self.cell(index);
            index += 1;
        }
        cells
    }

    #[inline(always)]
    const fn cell(&self, index: usize) -> Cell {
        let [x, y, z] = self.size;
        let above = if z > 1 { index + x * y } else { index };
        [self.pair(index), self.pair(index + x), self.pair(above), self.pair(above + x)]
    }

    #[inline(always)]
    const fn pair(&self, index: usize) -> u32 {
        u32::from_le_bytes(*self.codes.split_at(2 * index).1.first_chunk().expect("the cell is in the table"))
    }

    #[inline(never)]
    pub fn at<W: Width>(&self, place: [Float<W>; 3]) -> Float<W> {
        let w = place[0].w();
        kernel!(w, {
            let (index, shares) = self.locate(place);
            let corners = w.transpose(
                #[inline(always)]
                |lane| bytemuck::cast(self.cell(index.lane(lane) as usize)),
            );
            self.blend(corners, shares)
        })
    }

    /// The same as [`Self::at`], with one load for each lane.
    #[inline(always)]
    pub fn lookup_in_cells<W: Width>(&self, cells: &[Cell], place: [Float<W>; 3]) -> Float<W> {
        let (index, shares) = self.locate(place);
        self.blend(index.gather_row(cells, |cell| bytemuck::cast(*cell)), shares)
    }

    /// The index of the cell, and the place within it.
    #[inline(always)]
    fn locate<W: Width>(&self, mut place: [Float<W>; 3]) -> (Uint<W>, [Float<W>; 3]) {
        let mut index = place[0].w().uint(0);
        for axis in (0..if self.size[2] > 1 { 3 } else { 2 }).rev() {
            let position = place[axis].clamp(0.0, 0.999_99) * (self.size[axis] - 1) as f32;
            let whole = position.to_whole();
            place[axis] = position - whole.to_float();
            index = index * self.size[axis] as u32 + whole;
        }
        (index, place)
    }

    #[inline(always)]
    fn blend<W: Width>(&self, mut pairs: [Float<W>; 4], [x, y, z]: [Float<W>; 3]) -> Float<W> {
        for pair in &mut pairs {
            *pair = (pair.bits() & 0xffff).to_float().lerp((pair.bits() >> 16).to_float(), x);
        }
        let below = pairs[0].lerp(pairs[1], y);
        let code = if self.size[2] > 1 { below.lerp(pairs[2].lerp(pairs[3], y), z) } else { below };
        code.mul_add(STEP, LEAST)
    }
}
