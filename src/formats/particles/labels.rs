//! Columns of names, each stored once.

use super::Labels;
use crate::formats::text;
use std::collections::HashMap;

/// Which of a frame's columns of names.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Label {
    Element,
    Type,
    Chain,
    Residue,
    Subunit,
    /// The element that a mass suggests.
    Mass,
}

/// A column of names being read.
#[derive(Default)]
pub(super) struct Names {
    names: Vec<Vec<u8>>,
    lookup: HashMap<Vec<u8>, u32>,
    /// Short names packed into a word, and their indices: most rows need no other lookup.
    recent: Vec<(u64, u32)>,
    indices: Vec<u32>,
}

impl Names {
    /// Adds a row.
    #[inline]
    pub fn push(&mut self, name: &[u8]) {
        let index = if name.len() < 8 { self.index_of_short(name) } else { self.index_of(name) };
        self.indices.push(index);
    }

    /// Adds the rows of `other`.
    pub fn append(&mut self, other: &Self) {
        let own: Vec<u32> = other.names.iter().map(|name| self.index_of(name)).collect();
        self.indices.extend(other.indices.iter().map(|&index| own[index as usize]));
    }

    /// The column, unless no row has a name.
    pub fn finish(mut self) -> Option<Labels> {
        self.indices.shrink_to_fit();
        let names: Vec<String> = self.names.iter().map(|name| text::printable(name)).collect();
        names.iter().any(|name| !name.is_empty()).then_some(Labels { names, indices: self.indices })
    }

    #[inline]
    fn index_of_short(&mut self, name: &[u8]) -> u32 {
        let key = name.iter().fold(1, |key: u64, &byte| key << 8 | u64::from(byte));
        let slot = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as usize;
        if self.recent.is_empty() {
            self.recent = vec![(0, 0); 256];
        }
        if self.recent[slot].0 != key {
            self.recent[slot] = (key, self.index_of(name));
        }
        self.recent[slot].1
    }

    fn index_of(&mut self, name: &[u8]) -> u32 {
        self.lookup.get(name).copied().unwrap_or_else(|| {
            let index = self.names.len() as u32;
            self.lookup.insert(name.to_vec(), index);
            self.names.push(name.to_vec());
            index
        })
    }
}

impl Labels {
    /// The same rows with `names[i]` changed to `new[i]`, and names that have become equal merged.
    pub(crate) fn renamed(mut self, new: &[&str]) -> Self {
        let mut distinct = Names::default();
        new.iter().for_each(|name| distinct.push(name.as_bytes()));
        if distinct.names.len() < new.len() {
            self.indices.iter_mut().for_each(|index| *index = distinct.indices[*index as usize]);
        }
        Self { names: distinct.finish().unwrap_or_default().names, indices: self.indices }
    }
}
