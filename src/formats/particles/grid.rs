//! Numbers throughout a volume.

use crate::{Error, Result, limits, parallel};
use glam::{DMat3, DVec3, IVec3};

/// A number at each point of a lattice, in the file's coordinates.
#[derive(Debug, Clone, PartialEq)]
pub struct Grid {
    /// The first point.
    pub corner: DVec3,
    /// From a point to the next along each axis.
    pub steps: [DVec3; 3],
    /// How many points there are along each axis.
    pub size: [usize; 3],
    /// All finite. The first axis runs fastest. Several fields, such as orbitals, come one after the other.
    pub values: Vec<f32>,
    /// A name for each field, or none if there is only one.
    pub names: Vec<String>,
    /// Whether the first point of each axis follows its last.
    pub is_periodic: bool,
}

impl Grid {
    /// The values of the field at `index`.
    pub fn field(&self, index: usize) -> &[f32] {
        let points: usize = self.size.iter().product();
        &self.values[index * points..][..points]
    }

    /// The least and the greatest value of the first field.
    pub fn range(&self) -> [f32; 2] {
        self.range_of(0)
    }

    /// The same of the field at `index`.
    pub fn range_of(&self, index: usize) -> [f32; 2] {
        let values = self.field(index);
        let of_runs = parallel::map(values.len(), |run| value_range(values[run].iter().copied()));
        value_range(of_runs.into_iter().flatten())
    }

    /// From steps along its axes to offsets from the corner.
    pub fn matrix(&self) -> DMat3 {
        DMat3::from_cols(self.steps[0], self.steps[1], self.steps[2])
    }

    /// The steps along each axis of its box. A periodic grid has one more, back to its first point.
    pub fn extent(&self) -> IVec3 {
        self.size.map(|points| points as i32 - i32::from(!self.is_periodic)).into()
    }

    /// The edges of its box.
    pub fn edges(&self) -> [DVec3; 3] {
        [0, 1, 2].map(|axis| self.steps[axis] * f64::from(self.extent()[axis]))
    }

    /// Points that are one apart, whose values are yet to be read. It refuses so many `fields` of a `size` that memory
    /// cannot hold twice, as it must while they are put in order.
    pub(super) fn with_size(size: [u64; 3], fields: u64) -> Result<Self> {
        let count = size.into_iter().fold(fields, u64::saturating_mul);
        if count == 0 {
            return Err(Error::new("the grid has no points"));
        }
        limits::check_shapes(count, 2 * size_of::<f32>() as u64, "values of a grid")?;
        Ok(Self {
            corner: DVec3::ZERO,
            steps: DVec3::AXES,
            size: size.map(|length| length as usize),
            values: Vec::new(),
            names: Vec::new(),
            is_periodic: false,
        })
    }

    /// Takes `values` in which the first axis runs slowest, with all `fields` of a point side by side.
    pub(super) fn set_row_major(&mut self, values: &[f32], fields: usize) {
        let [nx, ny, nz] = self.size;
        self.values = crate::memory::zeroed(values.len());
        parallel::each(self.values.chunks_mut(nx * ny).enumerate(), |(plane, entries)| {
            let first = plane % nz * fields + plane / nz;
            for (y, row) in entries.chunks_mut(nx).enumerate() {
                row.iter_mut().zip(0..).for_each(|(entry, x)| *entry = values[(x * ny + y) * nz * fields + first]);
            }
        });
    }

    /// Refuses steps that span no volume, and values that are not finite.
    pub(super) fn checked(self) -> Result<Self> {
        if !(self.corner.is_finite() && self.matrix().determinant().is_normal()) {
            let [a, b, c] = self.steps;
            return Err(Error::new(format!("the grid starts at {} and has the steps {a}, {b} and {c}", self.corner))
                .help("they must be finite, and span a volume"));
        }
        let Some(at) = self.values.iter().position(|value| !value.is_finite()) else { return Ok(self) };
        let [nx, ny, nz] = self.size;
        let point = [at % nx, at / nx % ny, at / (nx * ny) % nz];
        Err(Error::new(format!("the grid has {} at {point:?}", self.values[at]))
            .help("give finite numbers below 1e38, as `numpy.nan_to_num(values.astype('f4'))` does"))
    }
}

/// The least and the greatest of `values`.
pub(crate) fn value_range(values: impl Iterator<Item = f32>) -> [f32; 2] {
    values.fold([f32::INFINITY, f32::NEG_INFINITY], |[least, most], value| [least.min(value), most.max(value)])
}
