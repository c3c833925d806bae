//! Names that tell objects apart, and their ids.
//!
//! An id is a hash of a name. So it stays the same whatever else is on the stage, and however that is compiled.

use std::collections::BTreeMap;
use xxhash_rust::xxh3::xxh3_64;

/// Hashes stay below this, so that programs which read ids as f32 lose nothing.
const HASHES: u64 = 1 << 24;

/// Gives every object a name of its own.
#[derive(Default)]
pub(super) struct Namer<'a> {
    /// The names that files give, and how often each has been asked for.
    uses: BTreeMap<&'a str, usize>,
    /// How many of each kind had none.
    unnamed: BTreeMap<&'a str, usize>,
}

impl<'a> Namer<'a> {
    /// Keeps a `name` that a file gives from being made up for another object.
    pub fn reserve(&mut self, name: &'a str) {
        self.uses.insert(name, 0);
    }

    /// `Wheel` the first time, then `Wheel.1` and so on.
    pub fn unique(&mut self, name: &'a str) -> String {
        if name.is_empty() {
            return self.numbered("part");
        }
        loop {
            let number = next(&mut self.uses, name);
            let own = if number == 0 { name.to_owned() } else { format!("{name}.{number}") };
            if number == 0 || !self.uses.contains_key(own.as_str()) {
                return own;
            }
        }
    }

    /// `sphere 0`, `sphere 1` and so on.
    pub fn numbered(&mut self, kind: &'a str) -> String {
        loop {
            let own = format!("{kind} {}", next(&mut self.unnamed, kind));
            if !self.uses.contains_key(own.as_str()) {
                return own;
            }
        }
    }
}

/// Counts one more of `key`, and gives the count before.
fn next<'a>(counts: &mut BTreeMap<&'a str, usize>, key: &'a str) -> usize {
    let count = counts.entry(key).or_default();
    *count += 1;
    *count - 1
}

/// The name of each id, and the id of each name in `lists`. Of two names with one hash, the later in the alphabet takes
/// the next free id.
pub(super) fn assign_ids(lists: &[Vec<String>]) -> (BTreeMap<u32, String>, Vec<Vec<u32>>) {
    let mut ids = BTreeMap::new();
    for name in lists.iter().flatten() {
        ids.insert(name.as_str(), 0);
    }
    // Ids are searched for one by one, so they must stay sparse.
    let hashes = HASHES.max(4 * ids.len() as u64).min(u64::from(u32::MAX / 2));
    let mut names = BTreeMap::new();
    for (name, id) in &mut ids {
        *id = (xxh3_64(name.as_bytes()) % hashes) as usize;
        while *id == 0 || names.contains_key(&(*id as u32)) {
            *id += 1;
        }
        names.insert(*id as u32, (*name).to_owned());
    }
    (names, lists.iter().map(|list| list.iter().map(|name| ids[name.as_str()] as u32).collect()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_with_one_hash_get_ids_of_their_own() {
        // Of so many, about thirty pairs collide.
        let lists = [Vec::from_iter((0..1 << 15).map(|number| format!("bolt {number}")))];
        let (names, ids) = assign_ids(&lists);
        assert_eq!(names.len(), lists[0].len());
        assert!(ids[0].iter().zip(&lists[0]).all(|(id, name)| names[id] == *name));
    }
}
