//! A scene as a file that is pleasant to edit.

use super::{rewrite_paths, utf8};
use crate::{Error, ErrorKind, Result, scene::Scene};
use std::path::{Path, PathBuf};
use toml::{Table, Value};

impl Scene {
    /// The text of a scene file, with paths as they are here.
    pub fn to_toml(&self) -> Result<String> {
        self.check_is_writable()?;
        self.to_toml_with(|path| Ok(path.to_owned()))
    }

    /// Refuses a scene that no file can describe.
    pub(crate) fn check_is_writable(&self) -> Result<()> {
        if self.has_data_in_memory() {
            return Err(Error::new("a scene file cannot hold data that is in memory")
                .with_kind(ErrorKind::Unsupported)
                .help("save the data to a file, and name that in its place"));
        }
        Ok(())
    }

    /// The text of a scene file, with each path as `relocate` gives it.
    pub(crate) fn to_toml_with(&self, mut relocate: impl FnMut(&Path) -> Result<PathBuf>) -> Result<String> {
        let mut root = Value::try_from(self).map_err(Error::new)?;
        rewrite_paths(&mut root, &mut |path| utf8(&relocate(path)?))?;
        let mut blocks = Vec::new();
        for (name, value) in root.as_table().into_iter().flatten() {
            match value {
                Value::Array(entries) => blocks.extend(entries.iter().map(|entry| block(&format!("[{name}]"), entry))),
                Value::Table(named) if name == "materials" => {
                    blocks.extend(named.iter().map(|(key, entry)| block(&format!("{name}.{}", bare(key)), entry)));
                }
                _ => blocks.push(block(name, value)),
            }
        }
        Ok(blocks.join("\n"))
    }
}

fn block(header: &str, table: &Value) -> String {
    let lines: String = table.as_table().into_iter().flat_map(pairs).map(|pair| pair + "\n").collect();
    format!("[{header}]\n{lines}")
}

fn pairs(table: &Table) -> impl Iterator<Item = String> {
    table.iter().map(|(key, value)| format!("{} = {}", bare(key), inline(value)))
}

fn bare(key: &str) -> String {
    let is_bare = !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-');
    if is_bare {
        return key.to_owned();
    }
    Table::from_iter([(key.to_owned(), Value::from(0))]).to_string().trim_end_matches(" = 0\n").to_owned()
}

fn inline(value: &Value) -> String {
    match value {
        Value::Float(number) => real(*number),
        Value::Table(table) => format!("{{ {} }}", pairs(table).collect::<Vec<_>>().join(", ")),
        Value::Array(entries) if entries.iter().any(Value::is_table) => {
            format!("[\n{}]", entries.iter().map(|entry| format!("    {},\n", inline(entry))).collect::<String>())
        }
        Value::Array(entries) => format!("[{}]", entries.iter().map(inline).collect::<Vec<_>>().join(", ")),
        other => other.to_string(),
    }
}

/// The shortest text that reads back as `number`.
pub(super) fn real(number: f64) -> String {
    let text = format!("{number:?}");
    text.strip_suffix(".0").filter(|&whole| whole != "-0").unwrap_or(&text).to_owned()
}
