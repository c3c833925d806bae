//! One value for each path of a wave.

use super::{Float, MAX_LANES, Mask, Uint, Vector, Width};
use bytemuck::Zeroable;

/// The most paths that a worker runs together.
pub const WAVE: usize = 2048;

/// A loop over a column asks the cache for what it will need this many entries later.
pub const PREFETCH_AHEAD: usize = 32;

/// 32 bits for each path, with room for one more group of lanes so that no access needs a check.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub struct Column(pub [u32; WAVE + MAX_LANES]);

/// A vector for each path.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Column3(pub [Column; 3]);

/// A group of lanes in a column.
#[derive(Clone, Copy)]
pub struct At<W> {
    pub w: W,
    pub(super) index: usize,
}

impl<W: Width> At<W> {
    /// The entry of the first lane.
    #[inline(always)]
    pub fn index(self) -> usize {
        self.index
    }

    /// The entry of each lane.
    #[inline(always)]
    pub fn indices(self) -> Uint<W> {
        self.w.lane_numbers() + self.index as u32
    }

    /// The lanes that are among the first `length` entries.
    #[inline(always)]
    pub fn within(self, length: usize) -> Mask<W> {
        self.indices().lt(length as u32)
    }
}

impl Column {
    #[inline(always)]
    pub fn uint<W: Width>(&self, at: At<W>) -> Uint<W> {
        Uint::load(at.w, &self.0[at.index..])
    }

    #[inline(always)]
    pub fn get<W: Width>(&self, at: At<W>) -> Float<W> {
        self.uint(at).as_float()
    }

    /// One path's value.
    #[inline(always)]
    pub fn one(&self, index: usize) -> f32 {
        f32::from_bits(self.0[index])
    }

    #[inline(always)]
    pub fn set_uint<W: Width>(&mut self, at: At<W>, value: Uint<W>) {
        value.store(&mut self.0[at.index..]);
    }

    #[inline(always)]
    pub fn set<W: Width>(&mut self, at: At<W>, value: Float<W>) {
        self.set_uint(at, value.bits());
    }

    #[inline(always)]
    pub fn set_uint_where<W: Width>(&mut self, at: At<W>, mask: Mask<W>, value: Uint<W>) {
        self.set_uint(at, mask.select(value, self.uint(at)));
    }

    #[inline(always)]
    pub fn set_where<W: Width>(&mut self, at: At<W>, mask: Mask<W>, value: Float<W>) {
        self.set_uint_where(at, mask, value.bits());
    }

    /// Writes the lanes of `keep` side by side from `to` on, and may spoil the rest of that group.
    #[inline(always)]
    pub fn pack<W: Width>(&mut self, to: At<W>, value: Uint<W>, keep: Mask<W>) {
        self.set_uint(to, value.compress(keep));
    }

    /// Packs the lanes of `keep` at `from` to `to`, which is no later.
    #[inline(always)]
    pub fn compact<W: Width>(&mut self, from: At<W>, to: At<W>, keep: Mask<W>) {
        self.pack(to, self.uint(from), keep);
    }
}

impl Column3 {
    #[inline(always)]
    pub fn get<W: Width>(&self, at: At<W>) -> Vector<W> {
        Vector::new(self.0[0].get(at), self.0[1].get(at), self.0[2].get(at))
    }

    /// One path's value.
    #[inline(always)]
    pub fn one(&self, index: usize) -> glam::Vec3 {
        glam::Vec3::new(self.0[0].one(index), self.0[1].one(index), self.0[2].one(index))
    }

    pub fn set_one(&mut self, index: usize, value: glam::Vec3) {
        (0..3).for_each(|axis| self.0[axis].0[index] = value[axis].to_bits());
    }

    #[inline(always)]
    pub fn set<W: Width>(&mut self, at: At<W>, value: Vector<W>) {
        self.0[0].set(at, value.x);
        self.0[1].set(at, value.y);
        self.0[2].set(at, value.z);
    }

    #[inline(always)]
    pub fn set_where<W: Width>(&mut self, at: At<W>, mask: Mask<W>, value: Vector<W>) {
        self.set(at, mask.select(value, self.get(at)));
    }

    /// As [`Column::pack`].
    #[inline(always)]
    pub fn pack<W: Width>(&mut self, to: At<W>, value: Vector<W>, keep: Mask<W>) {
        self.0[0].pack(to, value.x.bits(), keep);
        self.0[1].pack(to, value.y.bits(), keep);
        self.0[2].pack(to, value.z.bits(), keep);
    }

    /// As [`Column::compact`].
    #[inline(always)]
    pub fn compact<W: Width>(&mut self, from: At<W>, to: At<W>, keep: Mask<W>) {
        self.pack(to, self.get(from), keep);
    }
}
