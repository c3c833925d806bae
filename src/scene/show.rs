//! Several styles of one file.

use super::{KeyError, MaterialRef, Representation, Selection, Style};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

/// The keys that say how a file is read and where its copies stand, which all its styles share.
const OF_THE_FILE: [&str; 13] = [
    "columns",
    "unit",
    "merge_models",
    "atom_style",
    "virtual_sites",
    "color_max",
    "cell",
    "cell_color",
    "cell_radius",
    "complete_cell",
    "repeat",
    "assembly",
    "cut",
];
/// The keys that choose colours. A style that sets the first or the second takes none of them from its table.
const OF_COLORS: [&str; 5] = ["color", "color_by", "color_map", "color_range", "color_label"];

/// One style of some of a file's particles. What it leaves open is as in its `[[particles]]` table.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct Show {
    /// What these particles are made of.
    pub material: Option<MaterialRef>,
    /// Which of those that the table keeps are drawn, and how.
    #[serde(flatten)]
    pub style: Style,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

impl Show {
    /// The particles that `select` matches, in the usual look of `style`.
    pub fn new(style: Representation, select: impl Into<Selection>) -> Self {
        let style = Style { style: Some(style), select: Some(select.into()), ..Style::default() };
        Self { style, ..Self::default() }
    }

    /// Whether its colours are chosen by its own keys.
    pub(crate) fn has_own_colors(&self) -> bool {
        self.style.color.is_some() || self.style.color_by.is_some() || self.material.is_some()
    }

    /// Its keys over those of `table`.
    pub(crate) fn over(&self, table: &Style) -> Style {
        let mut keys = keys_of(table);
        keys.retain(|key, _| !(self.has_own_colors() && OF_COLORS.contains(&key)));
        merge(&mut keys, keys_of(&self.style));
        let Style { select, hide, .. } = &self.style;
        let merged = Value::Table(keys).try_into().expect("the keys of two styles make a style");
        Style { select: select.clone(), hide: hide.clone(), ..merged }
    }

    /// Whether it sets `key` itself.
    pub(crate) fn has(&self, key: &str) -> bool {
        Value::try_from(self).is_ok_and(|keys| keys.get(key).is_some())
    }

    pub(super) fn check(&self) -> Result<(), KeyError> {
        OF_THE_FILE.into_iter().find(|key| self.has(key)).map_or(Ok(()), |key| {
            Err(KeyError::at(&[key], format!("all styles of a file share `{key}`"), "move it up to [[particles]]"))
        })
    }
}

fn keys_of(style: &Style) -> Table {
    let style = Style { select: None, hide: None, ..style.clone() };
    Value::try_from(style).ok().and_then(|keys| keys.as_table().cloned()).expect("a style is a table")
}

/// Adds `more` to `keys`, down to the keys of each override but not into a material.
fn merge(keys: &mut Table, more: Table) {
    for (key, value) in more {
        match (keys.get_mut(&key), value) {
            (Some(Value::Table(own)), Value::Table(more)) if key != "material" => merge(own, more),
            (_, value) => _ = keys.insert(key, value),
        }
    }
}
