//! The values of principled materials' parameters at the points that rays hit.

use super::{Points, texture::Texture};
use crate::{
    math::{At, Column, Float, Mask, Uint, Vector, Width},
    stage::with_parameters,
};
use bytemuck::Zeroable;

type Amount<W> = Float<W>;
type Paint<W> = Vector<W>;

/// What is read from a parameter's columns.
trait Channels<W: Width> {
    fn read(columns: &[Column], at: At<W>) -> Self;
}

impl<W: Width> Channels<W> for Amount<W> {
    #[inline(always)]
    fn read(columns: &[Column], at: At<W>) -> Self {
        columns[0].get(at)
    }
}

impl<W: Width> Channels<W> for Paint<W> {
    #[inline(always)]
    fn read(columns: &[Column], at: At<W>) -> Self {
        Self::new(columns[0].get(at), columns[1].get(at), columns[2].get(at))
    }
}

macro_rules! define {
    ($($(#[$doc:meta])* $name:ident: $Type:ident = $default:literal,)*) => {
        /// Each has three columns, of which a number uses one.
        #[expect(non_camel_case_types)]
        enum Slot {
            $($name,)*
            /// The index of refraction, and the mean passage of the coat.
            Optics,
        }

        impl Points {
            $($(#[$doc])*
            #[inline(always)]
            pub fn $name<W: Width>(&self, at: At<W>) -> $Type<W> {
                Channels::read(&self.parameters.0[3 * Slot::$name as usize..], at)
            })*
        }
    };
}
with_parameters!(define);

const OPTICS: usize = 3 * Slot::Optics as usize;
const COLUMNS: usize = OPTICS + 2;

/// They mean something only at points on a principled material.
#[derive(Zeroable)]
pub(crate) struct ParameterColumns([Column; COLUMNS]);

/// One material's value for each column.
pub(super) type Values = [f32; COLUMNS];

/// The values of all materials.
#[derive(Default)]
pub(super) struct ParameterTable {
    /// The columns in which all principled materials agree, with the value. They are filled only once.
    uniform: Vec<(usize, f32)>,
    /// The others, up to four at a time, with each material's row.
    varying: Vec<(Vec<usize>, Vec<[f32; 4]>)>,
}

/// A texture, and the columns that it multiplies.
pub(super) struct ParameterMap {
    pub columns: std::ops::Range<usize>,
    pub texture: Texture,
}

impl Points {
    /// A principled material's index of refraction; negative if it is thin.
    #[inline(always)]
    pub fn ior<W: Width>(&self, at: At<W>) -> Float<W> {
        self.parameters.0[OPTICS].get(at)
    }

    /// The share of diffuse light that passes its coat.
    #[inline(always)]
    pub fn coat_passage<W: Width>(&self, at: At<W>) -> Float<W> {
        self.parameters.0[OPTICS + 1].get(at)
    }
}

/// The values of a material with these `parameters`, each given as its channels, and these `optics`.
pub(super) fn values<'a>(parameters: impl Iterator<Item = &'a [f32]>, optics: [f32; 2]) -> Values {
    let mut values = [0.0; COLUMNS];
    for (columns, channels) in values.chunks_mut(3).zip(parameters) {
        columns[..channels.len()].copy_from_slice(channels);
    }
    values[OPTICS..].copy_from_slice(&optics);
    values
}

impl ParameterTable {
    /// `materials` has the values of those that are principled. `mapped` are the columns that some texture multiplies.
    pub fn new(materials: &[Option<Values>], mapped: &[usize]) -> Self {
        let Some(first) = materials.iter().flatten().next() else { return Self::default() };
        let varies = |column: &usize| {
            mapped.contains(column) || materials.iter().flatten().any(|values| values[*column] != first[*column])
        };
        let (varying, uniform): (Vec<usize>, Vec<usize>) = (0..COLUMNS).partition(varies);
        let rows = |columns: &[usize]| {
            let row = |values: &Option<Values>| {
                std::array::from_fn(|at| values.zip(columns.get(at)).map_or(0.0, |(values, &column)| values[column]))
            };
            (columns.to_vec(), materials.iter().map(row).collect())
        };
        // Columns start as zeros.
        let uniform = uniform.into_iter().map(|column| (column, first[column])).filter(|(_, value)| *value != 0.0);
        Self { uniform: uniform.collect(), varying: varying.chunks(4).map(rows).collect() }
    }

    /// Fills the new `columns` that never change.
    pub fn prepare(&self, columns: &mut ParameterColumns) {
        for &(column, value) in &self.uniform {
            columns.0[column].0.fill(value.to_bits());
        }
    }

    /// Fills the others, for the materials with these `indices`.
    #[inline(always)]
    pub fn gather<W: Width>(&self, columns: &mut ParameterColumns, at: At<W>, indices: Uint<W>) {
        for (varying, rows) in &self.varying {
            for (&column, value) in varying.iter().zip(indices.gather_row(rows, |row| *row)) {
                columns.0[column].set(at, value);
            }
        }
    }
}

impl ParameterColumns {
    /// Multiplies the lanes of `mask` in the columns of `map` by `factors`.
    #[inline(always)]
    pub(super) fn multiply<W: Width>(&mut self, map: &ParameterMap, at: At<W>, mask: Mask<W>, factors: [Float<W>; 4]) {
        for (column, factor) in self.0[map.columns.clone()].iter_mut().zip(factors) {
            column.set_where(at, mask, (column.get(at) * factor).clamp(0.0, 1.0));
        }
    }
}
