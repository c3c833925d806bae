//! The values of principled materials' parameters at the points that rays hit.

use super::{Points, bsdf::mean_coat_passage, texture::Texture};
use crate::{
    math::{At, Column, Float, Mask, Uint, Vector, Width},
    stage::{Principled, with_parameters},
};
use bytemuck::Zeroable;
use std::collections::BTreeMap;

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

/// What is worked out from parameters, once for each distinct value.
#[derive(Default)]
pub(super) struct Derived {
    coat_passages: BTreeMap<u32, f32>,
}

impl Derived {
    pub fn values(&mut self, material: &Principled) -> Values {
        let mut values = [0.0; COLUMNS];
        for (columns, parameter) in values.chunks_mut(3).zip(material.parameters()) {
            columns[..parameter.channels.len()].copy_from_slice(parameter.channels);
        }
        // Light passes unbent between equal indices, near which the formulas of refraction break down.
        let ior = if (material.ior - 1.0).abs() < 0.005 { 1.0 } else { material.ior };
        let coat_passage = *self.coat_passages.entry(ior.to_bits()).or_insert_with(|| mean_coat_passage(ior));
        values[OPTICS..].copy_from_slice(&[if material.thin { -ior } else { ior }, coat_passage]);
        values
    }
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
