//! The keys of `[[particles]]` that say how a frame becomes a figure.

use super::{Color, MaterialRef, Selection};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de};
use std::{collections::BTreeMap, fmt};

/// Names for the lengths of vectors, and the columns that they are computed from.
pub(crate) const MAGNITUDES: [(&str, [&str; 3]); 2] = [("speed", ["vx", "vy", "vz"]), ("force", ["fx", "fy", "fz"])];

/// Names for the column that numbers molecules.
pub(crate) const MOLECULE_COLUMNS: [&str; 6] =
    ["mol", "molecule", "mol_id", "mol-id", "molecule_id", "Molecule Identifier"];
/// The column that numbers residues.
pub(crate) const RESIDUE_COLUMN: &str = "residue_number";
/// The column that numbers the alternatives of a disordered crystal. It is 0 for the atoms that all of them share.
pub(crate) const DISORDER_COLUMN: &str = "disorder_group";

/// How particles are drawn.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Style {
    /// What stands for atoms and bonds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub style: Option<Representation>,
    /// Which of the file's columns holds what, where the file does not say or is misread.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub columns: Option<Columns>,
    /// Says that the particles are atoms, and in which unit they are placed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<Unit>,
    /// Whether the models of a PDB file stand together in one frame; by default in `.pdb1` and the like.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub merge_models: Option<bool>,
    /// The `atom_style` of a LAMMPS data file, such as `"full"` or `"hybrid sphere dipole"`, in place of its own hint.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub atom_style: Option<String>,
    /// Draws virtual sites, lone pairs and Drude particles too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub virtual_sites: Option<bool>,
    /// The value of a full channel in the file's colours; by default 1, 255 or 65535, as the values suggest.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("exclusiveMinimum" = 0), range(max = 1e30))]
    pub color_max: Option<f64>,
    /// One colour for all particles.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color: Option<Color>,
    /// `element`, `type`, `chain`, `residue`, `rainbow`, `plddt`, `file`, `x`, `y`, `z`, `radius`, `speed`, `force` or the name of a numeric column.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color_by: Option<String>,
    /// The colours that numbers map to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color_map: Option<ColorMap>,
    /// The numbers at the two ends of the colour map; by default the least and the greatest, without wild values.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color_range: Option<[f64; 2]>,
    /// Whether a colour map is explained by a bar; it is by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color_bar: Option<bool>,
    /// The title of the colour bar; by default the column's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color_label: Option<String>,
    /// One radius for all particles.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("exclusiveMinimum" = 0), range(max = 1e30))]
    pub radius: Option<f64>,
    /// A factor on every particle's radius.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("exclusiveMinimum" = 0), range(max = 1e30))]
    pub radius_scale: Option<f64>,
    /// The radius of the sticks.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("exclusiveMinimum" = 0), range(max = 1e30))]
    pub bond_radius: Option<f64>,
    /// Joins all particles nearer than this, whatever they are; 0 leaves only the file's bonds.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0, max = 1e30))]
    pub bond_cutoff: Option<f64>,
    /// The radius of the ball that rolls over a `surface`; by default 1.4 Å.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0, max = 1e30))]
    pub probe: Option<f64>,
    /// The size of a `surface`'s triangles; by default finer for small molecules than for large ones.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("exclusiveMinimum" = 0), range(max = 1e30))]
    pub surface_spacing: Option<f64>,
    /// How much a `surface` or `polyhedra` hide of what lies behind them, from 0 to 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("exclusiveMinimum" = 0), range(max = 1))]
    pub opacity: Option<f64>,
    /// How vectors are drawn.
    #[serde(flatten)]
    pub arrows: super::Arrows,
    /// Which columns make particles ellipsoids.
    #[serde(flatten)]
    pub ellipsoids: super::Ellipsoids,
    /// Leaves out water molecules.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hide_water: Option<bool>,
    /// Whether the edges of the cell are drawn; by default for a simulation box, but not for a protein's crystal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cell: Option<bool>,
    /// The colour of the cell's edges.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cell_color: Option<Color>,
    /// The radius of the cell's edges.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("exclusiveMinimum" = 0), range(max = 1e30))]
    pub cell_radius: Option<f64>,
    /// Wraps the atoms into the cell, and shows those on its faces, edges and corners; by default for a crystal's CIF or POSCAR.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub complete_cell: Option<bool>,
    /// How many periodic copies stand along each edge of the cell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repeat: Option<[u32; 3]>,
    /// The biological assembly to build.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub assembly: Option<Name>,
    /// Keeps only the particles that meet all of these conditions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub select: Option<Selection>,
    /// Leaves out the particles that meet any of these conditions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hide: Option<Selection>,
    /// Planes, in front of which particles are left out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cut: Vec<Cut>,
    /// What differs for the particles of each type.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub types: BTreeMap<String, Override>,
    /// What differs for the atoms of each element.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub elements: BTreeMap<String, Override>,
    /// What differs for the atoms of each chain.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub chains: BTreeMap<String, Override>,
    /// What differs for the atoms of each kind of residue.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub residues: BTreeMap<String, Override>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// What stands for atoms and bonds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Representation {
    /// Spheres of full size.
    #[default]
    Spheres,
    /// Small spheres, joined by sticks.
    BallAndStick,
    /// Sticks alone.
    Sticks,
    /// Helices, strands and loops along the backbone, with ligands and ions as balls and sticks.
    Cartoon,
    /// The solvent-excluded surface.
    Surface,
    /// The polyhedron of each cation's neighbours.
    Polyhedra,
    /// Only the `arrows`.
    Arrows,
}

/// The column for each meaning, by its heading or by its number from 1.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Columns {
    /// The first coordinate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub x: Option<Name>,
    /// The second coordinate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub y: Option<Name>,
    /// The third coordinate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub z: Option<Name>,
    /// The radius.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub radius: Option<Name>,
    /// Twice the radius.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diameter: Option<Name>,
    /// The red of the colour.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub red: Option<Name>,
    /// Its green.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub green: Option<Name>,
    /// Its blue.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blue: Option<Name>,
    /// The name or number of the type.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub r#type: Option<Name>,
    /// The chemical symbol or atomic number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element: Option<Name>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// A unit in which atoms are placed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Unit {
    /// Ångström.
    Angstrom,
    /// Atomic units.
    Bohr,
    /// Picometres.
    Pm,
    /// Nanometres.
    Nm,
    /// Metres.
    M,
}

/// Colours for numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ColorMap {
    /// Purple, green, yellow.
    #[default]
    Viridis,
    /// Blue, magenta, yellow.
    Plasma,
    /// Black, red, yellow.
    Inferno,
    /// Black, pink, cream.
    Magma,
    /// Blue, grey, yellow.
    Cividis,
    /// A rainbow.
    Turbo,
    /// Blue, white, red, with zero in the middle.
    BlueRed,
    /// Purple, white, orange, with zero in the middle.
    PurpleOrange,
}

/// A plane. Particles whose centres lie on the side that `normal` points to are left out.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Cut {
    /// Points to the side that is cut away.
    pub normal: [f64; 3],
    /// A point on the plane; by default the middle of the particles.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub point: Option<[f64; 3]>,
}

/// What differs for some particles.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Override {
    /// Their colour.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color: Option<Color>,
    /// Their radius.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("exclusiveMinimum" = 0), range(max = 1e30))]
    pub radius: Option<f64>,
    /// What a legend calls them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Their chemical symbol, or `virtual` for sites that are not atoms.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element: Option<String>,
    /// Their material.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub material: Option<MaterialRef>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// A name in a file, which may be written as a whole number.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[schemars(extend("type" = ["string", "integer"]))]
pub struct Name(pub String);

impl Cut {
    /// The plane through the middle of the particles.
    pub fn new(normal: [f64; 3]) -> Self {
        Self { normal, point: None }
    }
}

impl Unit {
    /// The length of an ångström in this unit.
    pub(crate) fn angstrom(self) -> f32 {
        match self {
            Self::Angstrom => 1.0,
            Self::Bohr => 1.889_726,
            Self::Pm => 100.0,
            Self::Nm => 0.1,
            Self::M => 1e-10,
        }
    }
}

impl Style {
    /// The names that may be numeric columns, which a reader must not skip.
    pub fn columns(&self) -> Vec<String> {
        let color = self.color_by.iter().flat_map(|name| match name.to_lowercase().as_str() {
            "element" | "type" | "chain" | "residue" | "file" => Vec::new(),
            "plddt" => vec![name, "b_factor", RESIDUE_COLUMN],
            "rainbow" | "secondary" => vec![name, RESIDUE_COLUMN],
            _ => columns_of_number(name).collect(),
        });
        let style = self.style.unwrap_or_default();
        let knows_molecules = style != Representation::Spheres
            && (self.bond_cutoff.is_none() || matches!(style, Representation::Cartoon | Representation::Surface));
        let groups = MOLECULE_COLUMNS.into_iter().chain([RESIDUE_COLUMN, DISORDER_COLUMN]).filter(|_| knows_molecules);
        let selected = self.select.iter().chain(&self.hide).flat_map(Selection::columns);
        color.chain(groups).map(str::to_owned).chain(selected).chain(super::arrows::columns(self)).collect()
    }
}

/// The columns that the number `name` may be read from.
pub(super) fn columns_of_number(name: &str) -> impl Iterator<Item = &str> {
    let is_column = !["x", "y", "z", "radius"].iter().any(|own| own.eq_ignore_ascii_case(name));
    let axes = MAGNITUDES.into_iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, axes)| axes);
    axes.into_iter().flatten().chain(is_column.then_some(name))
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;
        impl de::Visitor<'_> for Visitor {
            type Value = Name;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a name or a whole number")
            }

            fn visit_str<E>(self, name: &str) -> Result<Name, E> {
                Ok(Name(name.to_owned()))
            }

            fn visit_i64<E>(self, number: i64) -> Result<Name, E> {
                Ok(Name(number.to_string()))
            }

            fn visit_u64<E>(self, number: u64) -> Result<Name, E> {
                Ok(Name(number.to_string()))
            }
        }
        deserializer.deserialize_any(Visitor)
    }
}
