//! A name of its own for each input of a batch.

use crate::{job::fingerprint, load};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

/// File systems allow 255 bytes, and extensions and records add to a name.
const LONGEST: usize = 200;
const HASH_DIGITS: usize = 12;

/// The names of distinct absolute `paths`. Those that are alike gain their folders, then their formats, then a hash.
pub(super) fn distinct(paths: &[PathBuf]) -> Vec<String> {
    let mut names: Vec<_> = paths.iter().map(|path| harmless(load::name_of(path))).collect();
    for group in alike(&names) {
        let folders: Vec<Vec<_>> = group.iter().map(|&at| folders_of(&paths[at])).collect();
        let shared = (0..folders[0].len())
            .take_while(|&depth| folders.iter().all(|other| other.get(depth) == folders[0].get(depth)))
            .count();
        for (&at, folders) in group.iter().zip(&folders) {
            let prefix: String = folders[shared..].iter().map(|folder| format!("{folder}-")).collect();
            names[at] = harmless(prefix + &names[at]);
        }
    }
    for at in alike(&names).concat() {
        names[at].extend(paths[at].extension().map(|extension| format!("-{}", extension.display())));
    }
    let too_long = (0..names.len()).filter(|&at| names[at].len() > LONGEST).collect();
    for at in [alike(&names).concat(), too_long].concat() {
        let name = &names[at][..names[at].floor_char_boundary(LONGEST - HASH_DIGITS - 1)];
        let hash = fingerprint::of_bytes(paths[at].as_os_str().as_encoded_bytes());
        names[at] = format!("{name}-{}", &hash[..HASH_DIGITS]);
    }
    names
}

/// The groups of names that a file system may take for one.
fn alike(names: &[String]) -> Vec<Vec<usize>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (at, name) in names.iter().enumerate() {
        groups.entry(name.to_lowercase()).or_default().push(at);
    }
    groups.into_values().filter(|group| group.len() > 1).collect()
}

fn folders_of(path: &Path) -> Vec<String> {
    let folders = path.parent().into_iter().flatten();
    folders.map(|folder| folder.to_string_lossy().replace(['/', '\\', ':'], "")).collect()
}

/// `name`, so that it is not hidden, leaves no folder, and is not taken for another's unfinished picture.
fn harmless(name: String) -> String {
    let name = name.replace(".partial", "-partial");
    if name.starts_with('.') { format!("_{name}") } else { name }
}
