//! The keys of `[[particles]]` that say how a frame becomes a figure.

use crate::Error;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de};
use std::{collections::BTreeMap, fmt};

/// How particles are drawn. `C` is a colour and `M` a material, as a scene spells them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, bound(deserialize = "C: Deserialize<'de>, M: Deserialize<'de>"))]
#[schemars(bound = "C: JsonSchema + Serialize, M: JsonSchema + Serialize")]
pub struct Style<C, M> {
    /// What stands for atoms and bonds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub style: Option<Representation>,
    /// One colour for all particles.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color: Option<C>,
    /// `element`, `type`, `chain`, `residue`, `file`, `x`, `y`, `z`, `radius` or the name of a numeric column.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color_by: Option<String>,
    /// The colours that numbers map to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color_map: Option<ColorMap>,
    /// The numbers at the two ends of the colour map; by default the least and the greatest.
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
    pub radius: Option<f64>,
    /// A factor on every particle's radius.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub radius_scale: Option<f64>,
    /// The radius of the sticks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bond_radius: Option<f64>,
    /// Joins all particles nearer than this, whatever they are; 0 leaves only the file's bonds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bond_cutoff: Option<f64>,
    /// Leaves out water molecules.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hide_water: Option<bool>,
    /// Whether the edges of the cell are drawn; by default for a simulation box, but not for a protein's crystal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cell: Option<bool>,
    /// The colour of the cell's edges.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cell_color: Option<C>,
    /// The radius of the cell's edges.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cell_radius: Option<f64>,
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
    pub types: BTreeMap<String, Override<C, M>>,
    /// What differs for the atoms of each element.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub elements: BTreeMap<String, Override<C, M>>,
    /// What differs for the atoms of each chain.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub chains: BTreeMap<String, Override<C, M>>,
    /// What differs for the atoms of each kind of residue.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub residues: BTreeMap<String, Override<C, M>>,
}

/// What stands for atoms and bonds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Representation {
    /// Spheres of full size.
    #[default]
    Spheres,
    /// Small spheres, joined by sticks.
    BallAndStick,
    /// Sticks alone.
    Sticks,
}

/// Colours for numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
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

/// Conditions on particles.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Selection {
    /// Of one of these types.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub types: Vec<Name>,
    /// Of one of these elements.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub elements: Vec<Name>,
    /// In one of these chains.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub chains: Vec<Name>,
    /// In one of these kinds of residue.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub residues: Vec<Name>,
    /// With a coordinate, radius or column between two numbers, both included.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub ranges: BTreeMap<String, [f64; 2]>,
}

/// A plane. Particles whose centres lie on the side that `normal` points to are left out.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Cut {
    /// Points to the side that is cut away.
    pub normal: [f64; 3],
    /// A point on the plane; by default the middle of the cell, or else of the particles.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub point: Option<[f64; 3]>,
}

/// What differs for some particles.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Override<C, M> {
    /// Their colour.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color: Option<C>,
    /// Their radius.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub radius: Option<f64>,
    /// Their material.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub material: Option<M>,
}

/// A name in a file, which may be written as a whole number.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[schemars(extend("type" = ["string", "integer"]))]
pub struct Name(pub String);

/// An error, and the key of the style that it is about.
#[derive(Debug, Clone, PartialEq)]
pub struct KeyError {
    /// The way from `[[particles]]` to the key, such as `["cut", "0", "normal"]`; empty for the whole table.
    pub key: Vec<String>,
    /// What is wrong.
    pub error: Error,
}

impl<C, M> Default for Style<C, M> {
    fn default() -> Self {
        Self {
            style: None,
            color: None,
            color_by: None,
            color_map: None,
            color_range: None,
            color_bar: None,
            color_label: None,
            radius: None,
            radius_scale: None,
            bond_radius: None,
            bond_cutoff: None,
            hide_water: None,
            cell: None,
            cell_color: None,
            cell_radius: None,
            repeat: None,
            assembly: None,
            select: None,
            hide: None,
            cut: Vec::new(),
            types: BTreeMap::new(),
            elements: BTreeMap::new(),
            chains: BTreeMap::new(),
            residues: BTreeMap::new(),
        }
    }
}

impl<C, M> Style<C, M> {
    /// The names that may be numeric columns, which a reader must not skip.
    pub fn columns(&self) -> Vec<String> {
        let ranges = self.select.iter().chain(&self.hide).flat_map(|selection| selection.ranges.keys());
        let built_in =
            |name: &str| ["x", "y", "z", "radius", "element", "type", "chain", "residue", "file"].contains(&name);
        self.color_by.iter().chain(ranges).filter(|name| !built_in(&name.to_lowercase())).cloned().collect()
    }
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

impl KeyError {
    pub(crate) fn new(key: &[&str], error: Error) -> Self {
        Self { key: key.iter().map(|&part| part.to_owned()).collect(), error }
    }
}

impl From<Error> for KeyError {
    fn from(error: Error) -> Self {
        Self::new(&[], error)
    }
}
