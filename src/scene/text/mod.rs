//! The TOML form of a scene.
//!
//! Text becomes a plain table, overrides edit it, and the JSON Schema checks it. So the types state every
//! key and range once, and an error has the way to its key, which serde loses inside tagged enums.

mod check;
mod overrides;
mod schema;
mod source;
mod write;

pub(super) use check::{Keys, check_as};
pub use overrides::assignment;
pub use schema::json_schema;
pub use source::Source;

use super::Scene;
use crate::{Error, ErrorKind, Result};
use overrides::Override;
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    str::FromStr,
};
use toml::Value;

impl Scene {
    /// Reads the scene `text` of `file`, then applies `KEY=VALUE` overrides in order.
    ///
    /// Paths in the text are relative to the file, and those in overrides to the current folder.
    pub fn parse(text: &str, file: &Path, overrides: &[impl AsRef<str>]) -> Result<Self> {
        let source = Source::new(file, text);
        let mut root = Value::Table(text.parse().map_err(|error| source.syntax_error(&error))?);
        if let Some(folder) = file.parent().filter(|folder| !folder.as_os_str().is_empty()) {
            rewrite_paths(&mut root, &mut |path| utf8(&folder.join(path)))?;
        }
        Self::from_value(root, source, overrides)
    }

    /// This scene with `KEY=VALUE` overrides applied in order. An entry keeps its `data` unless it gets a `file`.
    pub fn with_overrides(mut self, overrides: &[impl AsRef<str>]) -> Result<Self> {
        self.check_sources().map_err(|error| self.source.blame(error))?;
        let particles = set_aside(self.particles.iter_mut().map(|given| (&mut given.file, &mut given.data)));
        let meshes = set_aside(self.meshes.iter_mut().map(|mesh| (&mut mesh.file, &mut mesh.data)));
        let mut scene = Self::from_value(Value::try_from(&self).map_err(Error::new)?, self.source, overrides)?;
        put_back(scene.particles.iter_mut().map(|given| (&mut given.file, &mut given.data)), particles);
        put_back(scene.meshes.iter_mut().map(|mesh| (&mut mesh.file, &mut mesh.data)), meshes);
        Ok(scene)
    }

    /// Whether nobody chose `render.samples`: it is that of a data file's automatic scene.
    pub(crate) fn has_default_samples(&self) -> bool {
        self.source.text().is_empty()
            && self.render.samples == super::Render::default().samples
            && !self.source.sets(&["render", "samples"])
    }

    fn from_value(mut root: Value, mut source: Source, overrides: &[impl AsRef<str>]) -> Result<Self> {
        for text in overrides {
            let change = Override::parse(text.as_ref()).and_then(|change| change.apply(&mut root).map(|()| change));
            source.overrides.push(change.map_err(|error| error.with_kind(ErrorKind::Scene))?);
        }
        let notes = check::check(&mut root).map_err(|error| source.blame(error))?;
        source.notes.extend(notes);
        // `Animation::frame` cannot tell a 0 that was asked for from its default.
        if root.get("mesh").is_some()
            && let Some(Value::Table(keys)) = root.get_mut("animation")
            && keys.get("frame") == Some(&0.into())
        {
            keys.entry("posed").or_insert(true.into());
        }
        let scene: Self = root.try_into().map_err(|error: toml::de::Error| source.syntax_error(&error))?;
        let scene = Self { source, ..scene };
        scene.check_sense().map_err(|error| scene.source.blame(error))?;
        Ok(scene)
    }
}

impl FromStr for Scene {
    type Err = Error;

    /// Reads scene text whose paths are relative to the current folder.
    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, Path::new(""), &[""; 0])
    }
}

/// Takes the data of `entries`, which TOML cannot hold, and leaves a name that no file can have in its place.
fn set_aside<'a, T: 'a>(entries: impl Iterator<Item = (&'a mut PathBuf, &'a mut Option<T>)>) -> BTreeMap<PathBuf, T> {
    let take = |(at, (file, data)): (usize, (&mut PathBuf, &mut Option<T>))| {
        let data = data.take()?;
        *file = format!("\0{at}").into();
        Some((file.clone(), data))
    };
    entries.enumerate().filter_map(take).collect()
}

fn put_back<'a, T: 'a>(
    entries: impl Iterator<Item = (&'a mut PathBuf, &'a mut Option<T>)>,
    mut held: BTreeMap<PathBuf, T>,
) {
    for (file, data) in entries {
        *data = held.remove(file).inspect(|_| file.clear());
    }
}

/// Replaces every path in `value` with what `rewrite` makes of it.
fn rewrite_paths(value: &mut Value, rewrite: &mut dyn FnMut(&Path) -> Result<String>) -> Result<()> {
    match value {
        Value::Array(entries) => entries.iter_mut().try_for_each(|entry| rewrite_paths(entry, rewrite)),
        Value::Table(table) => table.iter_mut().try_for_each(|(key, value)| match value {
            Value::String(path) if key == "file" || key == "topology" => {
                rewrite(Path::new(path)).map(|new| *path = new)
            }
            _ => rewrite_paths(value, rewrite),
        }),
        _ => Ok(()),
    }
}

fn utf8(path: &Path) -> Result<String> {
    let refuse = || {
        Error::new("a scene can only name paths that are UTF-8")
            .with_kind(ErrorKind::Unsupported)
            .in_file(path)
            .help("rename it")
    };
    path.to_str().map(str::to_owned).ok_or_else(refuse)
}
