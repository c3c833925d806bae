//! Changes to a material of a mesh file.

use super::{Material, Principled};
use crate::{Error, ErrorKind, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::str::FromStr;
use toml::{Table, Value};

/// Some keys of a principled material. Each takes the place of the file's value and its texture.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Adjustment(#[schemars(with = "Principled")] Table);

impl Adjustment {
    /// Whether it gives this key.
    pub(crate) fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    /// Whether it gives no key but these.
    pub(crate) fn has_only(&self, keys: &[&str]) -> bool {
        self.0.keys().all(|key| keys.contains(&key.as_str()))
    }

    /// The principled material with its keys, and the defaults of all others.
    pub(crate) fn material(&self) -> Result<Material> {
        let mut keys = self.0.clone();
        keys.insert("type".into(), "principled".into());
        Value::Table(keys).try_into().map_err(refusal)
    }
}

impl FromStr for Adjustment {
    type Err = Error;

    /// Reads lines of TOML, such as `roughness = 0.2`.
    fn from_str(text: &str) -> Result<Self> {
        text.parse().map(Self).map_err(refusal)
    }
}

fn refusal(error: toml::de::Error) -> Error {
    Error::new(error.message()).with_kind(ErrorKind::Scene)
}
