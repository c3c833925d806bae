//! Leaves, and the four ways in which their fields get into lanes.

use crate::math::{Float, MAX_LANES, Row, Uint, Vector, Width};

/// Eight shapes of `N` fields each. A lane with no shape is NaN.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(crate) struct Leaf<const N: usize>([Row; N]);

/// A [`Leaf`] of any size.
pub(crate) trait Rows: Copy + Send + Sync {
    const EMPTY: Self;
    fn rows(&self) -> &[Row];
    fn set(&mut self, lane: usize, fields: &[f32]);
}

impl<const N: usize> Rows for Leaf<N> {
    const EMPTY: Self = Self([Row([f32::NAN; 8]); N]);

    #[inline(always)]
    fn rows(&self) -> &[Row] {
        &self.0
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, fields: &[f32]) {
        self.0.iter_mut().zip(fields).for_each(|(row, field)| row.0[lane] = *field);
    }
}

/// The fields of a shape in each lane.
pub(crate) trait Fields<W: Width>: Copy {
    fn get(self, field: usize) -> Float<W>;

    #[inline(always)]
    fn vector(self, first: usize) -> Vector<W> {
        Vector::new(self.get(first), self.get(first + 1), self.get(first + 2))
    }

    /// As [`Self::vector`], with the axes turned as [`shear`](super::shear) turned the ray's.
    #[inline(always)]
    fn turned(self, first: usize) -> Vector<W> {
        self.vector(first)
    }
}

/// The eight shapes of a leaf, for one ray that runs mostly along `axis`.
#[derive(Clone, Copy)]
pub(crate) struct WholeLeaf<'a, W> {
    pub eight: W,
    pub rows: &'a [Row],
    pub axis: u32,
}

impl<W: Width> Fields<W> for WholeLeaf<'_, W> {
    #[inline(always)]
    fn get(self, field: usize) -> Float<W> {
        Float::load(self.eight, &self.rows[field].0)
    }

    #[inline(always)]
    fn turned(self, first: usize) -> Vector<W> {
        let z = self.axis.min(2) as usize;
        let x = (z + 1) % 3;
        let y = (z + 2) % 3;
        Vector::new(self.get(first + x), self.get(first + y), self.get(first + z))
    }
}

/// One shape of a leaf, for a group of rays that each run mostly along their `axis`.
#[derive(Clone, Copy)]
pub(crate) struct OneShape<'a, W: Width> {
    pub rows: &'a [Row],
    pub lane: usize,
    pub axis: Uint<W>,
}

impl<W: Width> Fields<W> for OneShape<'_, W> {
    #[inline(always)]
    fn get(self, field: usize) -> Float<W> {
        self.axis.w().splat(self.rows[field].0[self.lane % 8])
    }

    #[inline(always)]
    fn turned(self, first: usize) -> Vector<W> {
        super::triangle::turn(self.vector(first), self.axis)
    }
}

/// For each of a group of rays, as in [`OneShape`], the shape in its own one of the `lanes` of a leaf.
#[derive(Clone, Copy)]
pub(crate) struct OwnShapes<'a, W: Width> {
    pub rows: &'a [Row],
    pub lanes: Uint<W>,
    pub axis: Uint<W>,
}

impl<W: Width> Fields<W> for OwnShapes<'_, W> {
    #[inline(always)]
    fn get(self, field: usize) -> Float<W> {
        self.axis.w().look_up([&self.rows[field]; 2], self.lanes)
    }

    #[inline(always)]
    fn turned(self, first: usize) -> Vector<W> {
        super::triangle::turn(self.vector(first), self.axis)
    }
}

/// Room for the fields of another shape in each lane.
#[derive(Default)]
#[repr(C, align(64))]
pub(crate) struct Gathered([[f32; MAX_LANES]; 16]);

impl Gathered {
    /// The first `count` fields of the shapes in `slots`. Slots past the end give some other shape.
    #[inline(always)]
    pub fn fill<W: Width>(&mut self, leaves: &[impl Rows], slots: Uint<W>, count: usize) -> impl Fields<W> {
        let w = slots.w();
        let last = leaves.len() - 1;
        if last < 2 {
            for field in 0..count {
                w.look_up([&leaves[0].rows()[field], &leaves[last].rows()[field]], slots).store(&mut self.0[field]);
            }
        } else if slots.is_uniform() {
            let slot = slots.lane(0) as usize;
            let rows = leaves[(slot / 8).min(last)].rows();
            for (field, row) in self.0.iter_mut().zip(&rows[..count]) {
                w.splat(row.0[slot % 8]).store(field);
            }
        } else {
            let slots = slots.min(last as u32 * 8 + 7);
            for lane in 0..W::LANES {
                let slot = slots.lane(lane) as usize;
                let rows = leaves[slot / 8].rows();
                (0..count).for_each(|field| self.0[field][lane] = rows[field].0[slot % 8]);
            }
        }
        (w, &*self)
    }
}

impl<W: Width> Fields<W> for (W, &Gathered) {
    #[inline(always)]
    fn get(self, field: usize) -> Float<W> {
        Float::load(self.0, &self.1.0[field])
    }
}
