//! What a job stores as TOML. It goes by way of `toml::Value`, as scenes do, so that serde's code for it exists once.

use crate::{Error, Result};
use serde::{Serialize, de::DeserializeOwned};
use toml::{Table, Value};

pub(super) fn to_text(keys: &impl Serialize) -> Result<String> {
    toml::to_string(&Value::try_from(keys).map_err(Error::new)?).map_err(Error::new)
}

pub(super) fn from_text<T: DeserializeOwned>(text: &[u8]) -> Result<T, toml::de::Error> {
    Value::Table(toml::from_slice::<Table>(text)?).try_into()
}
