//! Conditions on particles, as text or as a table.

use super::{Expression, Name, style::columns_of_number};
use schemars::{JsonSchema, Schema, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::collections::BTreeMap;

/// Conditions on particles. In a scene file, text stands for a table with only an `expression`.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Self", default, deny_unknown_fields)]
#[schemars(transform = or_text)]
pub struct Selection {
    /// Matched by these words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expression: Option<Expression>,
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
    #[schemars(with = "BTreeMap<String, [super::Limit; 2]>")]
    pub ranges: BTreeMap<String, [f64; 2]>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

impl Selection {
    /// The numeric columns that it may read.
    pub(super) fn columns(&self) -> impl Iterator<Item = String> {
        let of_ranges = self.ranges.keys().flat_map(|name| columns_of_number(name)).map(str::to_owned);
        of_ranges.chain(self.expression.iter().flat_map(Expression::columns))
    }
}

impl From<&str> for Selection {
    fn from(text: &str) -> Self {
        Self { expression: Some(text.into()), ..Self::default() }
    }
}

impl Serialize for Selection {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.expression {
            Some(Expression(text)) if *self == text.as_str().into() => text.serialize(serializer),
            _ => Self::serialize(self, serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Selection {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Form {
            Text(String),
            Table(#[serde(with = "Selection")] Selection),
        }
        Ok(match Form::deserialize(deserializer)? {
            Form::Text(text) => text.as_str().into(),
            Form::Table(table) => table,
        })
    }
}

fn or_text(schema: &mut Schema) {
    *schema = json_schema!({ "anyOf": [schema, { "type": "string" }] });
}
