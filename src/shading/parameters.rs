//! The values of principled materials' parameters at the points that rays hit.

use super::{
    Points,
    bsdf::{MOST_COAT_ROOT, mean_reflectance},
    texture::Texture,
};
use crate::{
    math::{At, Column, Column3, Float, Mask, Uint, Vector, Width},
    stage::{Principled, with_parameters},
};
use bytemuck::Zeroable;
use std::{collections::BTreeMap, ops::Range};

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
            /// The index of refraction, the root of its contrast, and its mean reflectance.
            Optics,
        }

        impl Points {
            $($(#[$doc])*
            #[inline(always)]
            #[allow(dead_code, reason = "`glossiness` acts through `roughness`")]
            pub fn $name<W: Width>(&self, at: At<W>) -> $Type<W> {
                Channels::read(&self.parameters.values[3 * Slot::$name as usize..], at)
            })*
        }
    };
}
with_parameters!(define);

const OPTICS: usize = 3 * Slot::Optics as usize;
const COLUMNS: usize = OPTICS + 3;
const ROUGHNESS: usize = Slot::roughness.columns().start;
const GLOSSINESS: usize = Slot::glossiness.columns().start;
const SPECULAR: Range<usize> = Slot::specular.columns().start..Slot::specular_color.columns().end;
/// glTF writes an infinite index as this or as 0.
const INFINITE_IOR: f32 = 1000.0;

impl Slot {
    const fn columns(self) -> Range<usize> {
        let first = 3 * self as usize;
        first..first + 3
    }
}

/// The parts of the model that some material of a world uses. The others are skipped.
#[derive(Clone, Copy, Default, Zeroable)]
pub(super) struct Lobes {
    /// Without it, the columns of `specular` and `specular_color` are not filled.
    pub specular: bool,
    pub clearcoat: bool,
    pub sheen: bool,
}

impl Lobes {
    #[inline(always)]
    pub fn has_layers(self) -> bool {
        self.clearcoat | self.sheen
    }
}

/// They mean something only at points on a principled material.
#[derive(Zeroable)]
pub(crate) struct ParameterColumns {
    lobes: Lobes,
    has_unbumped_normals: bool,
    values: [Column; COLUMNS],
    unbumped_normals: Column3,
}

/// One material's value for each column.
pub(super) type Values = [f32; COLUMNS];

/// The values of all materials.
#[derive(Default)]
pub(super) struct ParameterTable {
    lobes: Lobes,
    /// The columns in which all principled materials agree, with the value. They are filled only once.
    uniform: Vec<(usize, f32)>,
    /// The others, up to four at a time, with each material's row.
    varying: Vec<(Vec<usize>, Vec<[f32; 4]>)>,
}

/// A texture, and the columns that it multiplies.
pub(super) struct ParameterMap {
    pub columns: Range<usize>,
    pub texture: Texture,
}

impl Points {
    /// A principled material's index of refraction; negative if it is thin.
    #[inline(always)]
    pub fn ior<W: Width>(&self, at: At<W>) -> Float<W> {
        self.parameters.values[OPTICS].get(at)
    }

    /// The fourth root of |n - 1| / (n + 1) for that index.
    #[inline(always)]
    pub(super) fn contrast_root<W: Width>(&self, at: At<W>) -> Float<W> {
        self.parameters.values[OPTICS + 1].get(at)
    }

    /// As [`mean_reflectance`].
    #[inline(always)]
    pub(super) fn mean_reflectance<W: Width>(&self, at: At<W>) -> Float<W> {
        self.parameters.values[OPTICS + 2].get(at)
    }

    #[inline(always)]
    pub(super) fn lobes(&self) -> Lobes {
        self.parameters.lobes
    }

    /// Keeps the shading normals for clear coats, before normal maps change them.
    pub(super) fn keep_unbumped_normals(&mut self) {
        if self.parameters.lobes.clearcoat {
            self.parameters.unbumped_normals = self.shading_normal;
            self.parameters.has_unbumped_normals = true;
        }
    }

    /// None unless the world has both clear coats and normal maps.
    #[inline(always)]
    pub(super) fn unbumped_normals(&self) -> Option<&Column3> {
        self.parameters.has_unbumped_normals.then_some(&self.parameters.unbumped_normals)
    }
}

/// What is worked out from parameters, once for each distinct value.
#[derive(Default)]
pub(super) struct Derived {
    mean_reflectances: BTreeMap<u32, f32>,
}

impl Derived {
    pub fn values(&mut self, material: &Principled) -> Values {
        let mut values = [0.0; COLUMNS];
        for (columns, parameter) in values.chunks_mut(3).zip(material.parameters()) {
            columns[..parameter.channels.len()].copy_from_slice(parameter.channels);
        }
        if material.glossiness.texture.is_none() {
            values[ROUGHNESS] *= 1.0 - std::mem::take(&mut values[GLOSSINESS]);
        }
        // Light passes unbent between equal indices, near which the formulas of refraction break down.
        let ior = if (material.ior - 1.0).abs() < 0.005 { 1.0 } else { material.ior };
        let root = if ior < INFINITE_IOR { ((ior - 1.0).abs() / (ior + 1.0)).sqrt().sqrt() } else { 1.0 };
        let reflectance = *self.mean_reflectances.entry(ior.to_bits()).or_insert_with(|| mean_reflectance(ior, root));
        values[OPTICS..].copy_from_slice(&[if material.thin { -ior } else { ior }, root, reflectance]);
        values
    }
}

impl ParameterTable {
    /// `materials` has the values of those that are principled. `mapped` are the columns that some texture multiplies.
    pub fn new(materials: &[Option<Values>], mapped: &[usize]) -> Self {
        let Some(first) = materials.iter().flatten().next() else { return Self::default() };
        let varies = |column: &usize| {
            mapped.contains(column)
                || *column == ROUGHNESS && mapped.contains(&GLOSSINESS)
                || materials.iter().flatten().any(|values| values[*column] != first[*column])
        };
        let any = |holds: fn(&Values) -> bool| materials.iter().flatten().any(holds);
        let lobes = Lobes {
            specular: mapped.iter().any(|column| SPECULAR.contains(column))
                || any(|values| {
                    values[SPECULAR] != [1.0, 0.0, 0.0, 1.0, 1.0, 1.0] || values[OPTICS + 1] > MOST_COAT_ROOT
                }),
            clearcoat: any(|values| values[Slot::clearcoat.columns()] != [0.0; 3]),
            sheen: any(|values| values[Slot::sheen.columns()] != [0.0; 3]),
        };
        let used = (0..COLUMNS).filter(|column| lobes.specular || !SPECULAR.contains(column));
        let (varying, uniform): (Vec<usize>, Vec<usize>) = used.partition(varies);
        let rows = |columns: &[usize]| {
            let row = |values: &Option<Values>| {
                std::array::from_fn(|at| values.zip(columns.get(at)).map_or(0.0, |(values, &column)| values[column]))
            };
            (columns.to_vec(), materials.iter().map(row).collect())
        };
        // Columns start as zeros.
        let uniform = uniform.into_iter().map(|column| (column, first[column])).filter(|(_, value)| *value != 0.0);
        Self { lobes, uniform: uniform.collect(), varying: varying.chunks(4).map(rows).collect() }
    }

    /// Fills the new `columns` that never change.
    pub fn prepare(&self, columns: &mut ParameterColumns) {
        columns.lobes = self.lobes;
        for &(column, value) in &self.uniform {
            columns.values[column].0.fill(value.to_bits());
        }
    }

    /// Fills the others, for the materials with these `indices`.
    #[inline(always)]
    pub fn gather<W: Width>(&self, columns: &mut ParameterColumns, at: At<W>, indices: Uint<W>) {
        for (varying, rows) in &self.varying {
            for (&column, value) in varying.iter().zip(indices.gather_row(rows, |row| *row)) {
                columns.values[column].set(at, value);
            }
        }
    }
}

impl ParameterColumns {
    /// Multiplies the lanes of `mask` in the columns of `map` by `factors`.
    #[inline(always)]
    pub(super) fn multiply<W: Width>(&mut self, map: &ParameterMap, at: At<W>, mask: Mask<W>, factors: [Float<W>; 4]) {
        let most = if map.columns == Slot::specular_color.columns() { f32::MAX } else { 1.0 };
        for (column, factor) in self.values[map.columns.clone()].iter_mut().zip(factors) {
            column.set_where(at, mask, (column.get(at) * factor).clamp(0.0, most));
        }
        if map.columns.start == GLOSSINESS {
            let roughness = self.values[ROUGHNESS].get(at) * (1.0 - self.values[GLOSSINESS].get(at));
            self.values[ROUGHNESS].set_where(at, mask, roughness);
        }
    }
}
