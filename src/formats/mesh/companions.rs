//! The files that a mesh file names: material libraries, buffers and textures.

use super::Model;
use crate::{
    formats::picture::{self, Encoding},
    parallel,
    stage::Picture,
};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    sync::Arc,
};
use unicode_normalization::UnicodeNormalization;

/// Finds the companions of a mesh file, and remembers which were used and which were missed.
pub(crate) struct Companions {
    /// Where to look, the likeliest first.
    folders: Vec<PathBuf>,
    used: BTreeSet<PathBuf>,
    warnings: Vec<String>,
}

/// Decoded textures, by the names that the mesh file gives them.
pub(crate) struct Pictures(BTreeMap<(String, Encoding), Arc<Picture>>);

impl Pictures {
    pub fn get(&self, name: &str, encoding: Encoding) -> Option<Arc<Picture>> {
        self.0.get(&(name.to_owned(), encoding)).cloned()
    }
}

impl Companions {
    pub fn beside(file: &Path) -> Self {
        let mut companions = Self { folders: Vec::new(), used: BTreeSet::new(), warnings: Vec::new() };
        companions.look_beside(file);
        companions
    }

    /// Looks in the folder of `file` before any other.
    pub fn look_beside(&mut self, file: &Path) {
        let folder = file.parent().unwrap_or(Path::new("")).to_owned();
        self.folders.retain(|other| *other != folder);
        self.folders.insert(0, folder);
    }

    /// Finds a regular file by a name that may have been written on another machine.
    pub fn find(&mut self, name: &str) -> Option<PathBuf> {
        let name = name.trim().trim_matches('"').trim().replace('\\', "/");
        // On Windows a leading `//` would name another host.
        let name = if name.starts_with("//") { name.trim_start_matches('/') } else { &name };
        let steps: Vec<&str> = name.split('/').filter(|step| !matches!(*step, "" | ".")).collect();
        let as_written = self.folders.iter().map(|folder| folder.join(name));
        // A path from the author's disk often ends as the files now lie.
        let tails = (0..steps.len()).map(|skip| steps[skip..].to_vec());
        let tails = tails.chain(steps.last().map(|file| vec!["textures", file]));
        let moved = tails.flat_map(|tail| self.folders.iter().filter_map(move |folder| follow(folder, &tail)));
        let path = as_written.chain(moved).find(|path| path.is_file())?;
        self.used.insert(path.clone());
        Some(path)
    }

    /// Decodes textures in parallel, each once. One that is missing or damaged is left out, with a warning.
    pub fn pictures<'a>(&mut self, wanted: impl Iterator<Item = (&'a str, Encoding)>) -> Pictures {
        let mut names = BTreeMap::<_, Vec<_>>::new();
        for (name, encoding) in wanted.collect::<BTreeSet<_>>() {
            match self.find(name) {
                Some(path) => names.entry((path, encoding)).or_default().push(name),
                None => self.warn(format!("the texture `{name}` is missing, and is left out")),
            }
        }
        let decoded = parallel::each(names.keys(), |(path, encoding)| picture::read(path, *encoding));
        let mut pictures = BTreeMap::new();
        for (((_, encoding), names), picture) in names.into_iter().zip(decoded) {
            match picture.map(Arc::new) {
                Ok(picture) => {
                    pictures.extend(names.iter().map(|&name| ((name.to_owned(), encoding), picture.clone())))
                }
                Err(error) => self.warn(format!("a texture is left out: {error}")),
            }
        }
        Pictures(pictures)
    }

    pub fn warn(&mut self, warning: String) {
        // Names from a file must not send control codes to the terminal.
        self.warnings.push(warning.replace(|it: char| it.is_control() && it != '\n', " "));
    }

    pub fn report(mut self, model: &mut Model) {
        let mut seen = BTreeSet::new();
        self.warnings.retain(|warning| seen.insert(warning.clone()));
        model.companions.extend(self.used);
        model.warnings.extend(self.warnings);
    }
}

/// Follows `steps` from `folder`, taking a name in another letter case or spacing where the exact one is absent.
fn follow(folder: &Path, steps: &[&str]) -> Option<PathBuf> {
    steps.iter().try_fold(folder.to_owned(), |folder, step| {
        let exact = folder.join(step);
        if exact.exists() {
            return Some(exact);
        }
        let names = Path::new(".").join(&folder).read_dir().ok()?.flatten().map(|entry| entry.file_name());
        let ranked = names.filter_map(|name| Some((difference(&name.to_string_lossy(), step)?, name)));
        ranked.min().map(|(_, name)| folder.join(name))
    })
}

/// How far `written` is from `actual`, if it could mean that name: not at all, or by its spaces.
fn difference(actual: &str, written: &str) -> Option<u8> {
    let [bare_actual, bare_written] = [actual, written].map(without_stray_spaces);
    is_same_name(actual, written).then_some(0).or_else(|| is_same_name(&bare_actual, &bare_written).then_some(1))
}

/// A name with no spaces at its ends or beside a dot, and only single ones elsewhere.
fn without_stray_spaces(name: &str) -> String {
    Vec::from_iter(name.split('.').map(|part| Vec::from_iter(part.split_whitespace()).join(" "))).join(".")
}

/// Whether `written` could be `actual`. Letters that were not UTF-8 are lost, so then only the others count.
fn is_same_name(actual: &str, written: &str) -> bool {
    let ascii = |name: &str| name.replace(|it: char| !it.is_ascii(), "").to_ascii_lowercase();
    let is_damaged = written.contains(char::REPLACEMENT_CHARACTER) && !actual.is_ascii();
    // macOS stores an accent apart from its letter.
    actual.to_lowercase().nfd().eq(written.to_lowercase().nfd()) || is_damaged && ascii(actual) == ascii(written)
}
