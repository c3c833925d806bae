//! Which files a path with a `*` stands for, and in what order.

use super::{numerals::Numeral, order};
use crate::{Error, ErrorKind, Notice, Result, formats::detect};
use std::{
    collections::BTreeMap,
    ffi::OsStr,
    fs,
    path::{Path, PathBuf},
};

/// Stands for a number in the form of a name.
const NUMBER: char = '\0';
/// How many of a form's files are looked into. The first may be empty.
const PROBES: usize = 3;

/// The files that a pattern matches.
pub(crate) struct Matches {
    /// Those of the series, in order. There is at least one.
    pub members: Vec<PathBuf>,
    /// Other particle files, such as backups.
    pub left_out: Vec<PathBuf>,
    /// How the numbers were read, if that decided the order.
    pub order_note: Option<Notice>,
}

/// A file, and what the stars stand for in its path.
struct Match {
    starred: String,
    /// The names that have stars, each up to the end of its last. A star may stand for only a part of a number.
    numbered: String,
    path: PathBuf,
}

/// Whether `path` has a `*`, and is not the name of a file.
pub(crate) fn is_pattern(path: &Path) -> bool {
    has_star(path.as_os_str()) && path.symlink_metadata().is_err()
}

fn has_star(name: &OsStr) -> bool {
    name.as_encoded_bytes().contains(&b'*')
}

/// The files that `path` stands for: those of its series, or else itself.
pub(crate) fn files_of(path: &Path) -> Vec<PathBuf> {
    let matches = is_pattern(path).then(|| Matches::of(path).ok()).flatten();
    matches.map_or_else(|| vec![path.to_owned()], |matches| matches.members)
}

impl Matches {
    /// A series is the largest set of particle files whose names differ only in their numbers. If no two are so alike,
    /// it is all of them.
    pub fn of(pattern: &Path) -> Result<Self> {
        let found = expand(pattern);
        let example = found.first().map(|first| first.path.display().to_string());
        let mut forms = BTreeMap::<String, Vec<Match>>::new();
        found.into_iter().for_each(|found| forms.entry(form(&found.starred)).or_default().push(found));
        forms.retain(|_, files| files.iter().take(PROBES).any(|file| holds_particles(&file.path)));
        let numbered = || forms.iter().filter(|(form, _)| form.contains(NUMBER));
        // A name that goes on after that of another, as `dump.100.bak` does, is a copy.
        let is_copy = |form: &str| {
            (1..form.len())
                .filter_map(|end| form.get(..end))
                .any(|start| start.contains(NUMBER) && forms.contains_key(start))
        };
        let best = numbered().rev().filter(|(form, _)| !is_copy(form)).max_by_key(|(_, files)| files.len());
        let best = best.filter(|(form, files)| files.len() > 1 || !form.contains(char::is_alphabetic));
        let best = best.map(|(form, _)| form.clone());
        // `run.xtc` comes before `run.part0002.xtc`.
        let is_member = |form: &String| form.is_empty() || best.as_ref().is_none_or(|best| best == form);
        let (members, others): (Vec<_>, Vec<_>) = forms.into_iter().partition(|(form, _)| is_member(form));
        let files =
            |forms: Vec<(String, Vec<Match>)>| in_order(forms.into_iter().flat_map(|(_, files)| files).collect());
        let (members, order_note) = files(members);
        if members.is_empty() {
            return Err(nothing_matches(pattern, example));
        }
        Ok(Self { members, left_out: files(others).0, order_note })
    }
}

fn holds_particles(path: &Path) -> bool {
    detect(path).is_ok_and(|format| format.particles().is_some())
}

fn nothing_matches(pattern: &Path, example: Option<String>) -> Error {
    let pattern = pattern.display();
    match example {
        Some(example) => Error::new(format!("`{pattern}` matches no particle file, only others such as {example}"))
            .with_kind(ErrorKind::Unsupported)
            .help("a series is of particle files; give that file by itself to see what it is"),
        None => Error::new(format!("no file matches `{pattern}`"))
            .with_kind(ErrorKind::NotFound)
            .help("a `*` stands for any part of a name; check the folder and the rest of the name"),
    }
}

/// Every file that `pattern` matches. A folder's name may have stars too.
fn expand(pattern: &Path) -> Vec<Match> {
    let mut found = vec![Match { starred: String::new(), numbered: String::new(), path: PathBuf::new() }];
    for part in pattern.iter() {
        let step = |Match { starred, numbered, path }: Match| {
            if !has_star(part) || path.join(part).exists() {
                return vec![Match { starred, numbered, path: path.join(part) }];
            }
            let part = part.to_string_lossy();
            let entries = fs::read_dir(Path::new(".").join(&path)).into_iter().flatten().flatten();
            let matched = |name: &OsStr| {
                let text = name.to_string_lossy();
                let own = starred_parts(&part, &text)?;
                let start = text.strip_suffix(part.rsplit('*').next()?)?.trim_end_matches(".gz");
                let joined =
                    |old: &str, new: &str| if old.is_empty() { new.to_owned() } else { format!("{old}/{new}") };
                Some(Match {
                    starred: joined(&starred, &own),
                    numbered: joined(&numbered, start),
                    path: path.join(name),
                })
            };
            entries.filter_map(|entry| matched(&entry.file_name())).collect()
        };
        found = found.into_iter().flat_map(step).collect();
    }
    found.retain(|found| found.path.is_file());
    found.sort_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
    found
}

/// What the stars of `pattern` stand for in `name`, without any `.gz`. As in a shell, none stands for a first dot.
fn starred_parts(pattern: &str, name: &str) -> Option<String> {
    let (first, rest) = pattern.split_once('*')?;
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let mut left =
        name.strip_prefix(first)?.strip_suffix(last).filter(|_| !first.is_empty() || !name.starts_with('.'))?;
    let mut parts = Vec::new();
    for piece in middle.split('*').filter(|piece| !piece.is_empty()) {
        let (part, after) = left.split_once(piece)?;
        parts.push(part);
        left = after;
    }
    parts.push(left.trim_end_matches(".gz"));
    Some(parts.join("/"))
}

/// `starred` with one mark for each number, even one with a sign, points or an exponent.
fn form(starred: &str) -> String {
    let mut form = String::new();
    for numeral in Numeral::all(starred) {
        form.push_str(numeral.before);
        form.extend((!numeral.digits.is_empty()).then_some(NUMBER));
    }
    form
}

/// The paths by their numbers, and any note on that. Of a file and its gzipped copy, only the first stays.
fn in_order(mut files: Vec<Match>) -> (Vec<PathBuf>, Option<Notice>) {
    files.sort_by(|a, b| (&a.numbered, &a.path).cmp(&(&b.numbered, &b.path)));
    files.dedup_by(|a, b| a.numbered == b.numbered);
    let (order, note) = order::of(&files.iter().map(|file| file.numbered.as_str()).collect::<Vec<_>>());
    (order.into_iter().map(|at| std::mem::take(&mut files[at].path)).collect(), note)
}
