//! The arrays that apply to one frame: its own, or else those of frame 0.

use super::file::{Chunk, Index, damaged, string};
use crate::{Result, formats::input::Input};

pub(super) struct Snapshot<'a> {
    pub index: &'a Index,
    pub input: &'a mut Input,
    pub frame: u64,
}

impl Snapshot<'_> {
    pub fn find(&self, name: &str) -> Option<Chunk> {
        self.index.find(self.frame, name).or_else(|| self.index.find(0, name))
    }

    /// The small array `name` of `N` numbers.
    pub fn numbers<const N: usize>(&mut self, name: &str) -> Result<Option<[f64; N]>> {
        let Some(chunk) = self.find(name) else { return Ok(None) };
        let numbers = chunk.every(self.input, 0, 1)?.try_into();
        numbers.map(Some).map_err(|_| damaged(format!("`{name}` of frame {} does not have {N} numbers", self.frame)))
    }

    /// How many members the `group` has, such as `particles` or `bonds`.
    pub fn count(&mut self, group: &str) -> Result<u64> {
        Ok(self.numbers(&format!("{group}/N"))?.map_or(0, |[count]| count as u64))
    }

    /// The rows of the array `name`, each of which is text.
    pub fn strings(&mut self, name: &str) -> Result<Vec<String>> {
        let Some(chunk) = self.find(name) else { return Ok(Vec::new()) };
        Ok(chunk.bytes(self.input)?.chunks(chunk.width as usize).map(string).collect())
    }

    /// The array `name` of `rows` rows of `width`. That of frame 0 applies only if it has as many rows.
    pub fn table(&self, name: &str, rows: u64, width: usize) -> Result<Option<Chunk>> {
        let fits = |chunk: &Chunk| chunk.rows == rows && chunk.width as usize == width;
        match self.index.find(self.frame, name) {
            Some(own) if !fits(&own) => Err(damaged(format!(
                "`{name}` of frame {} has {} rows of {}, not {rows} of {width}",
                self.frame, own.rows, own.width
            ))),
            own => Ok(own.or_else(|| self.index.find(0, name).filter(fits))),
        }
    }
}
