//! The shares of a job.

use crate::Error;
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

/// One of several equal shares of a job, written `I/N`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    index: u32,
    count: u32,
}

impl Shard {
    /// The whole job.
    pub const WHOLE: Self = Self { index: 0, count: 1 };
    /// The most shares that a job can have.
    pub const MAX_COUNT: u32 = 1_000_000;

    /// Share `index` of `count`, counting from 0.
    pub fn new(index: u32, count: u32) -> crate::Result<Self> {
        if !(1..=Self::MAX_COUNT).contains(&count) {
            return Err(Error::new(format!("a job has from 1 to {} shards", Self::MAX_COUNT)));
        }
        if index >= count {
            return Err(Error::new(format!("shards count from 0, so the last of {count} is {}/{count}", count - 1)));
        }
        Ok(Self { index, count })
    }

    /// Which share it is.
    pub fn index(self) -> u32 {
        self.index
    }

    /// How many shares there are.
    pub fn count(self) -> u32 {
        self.count
    }

    /// Its share of a movie's frames.
    pub(super) fn share_of(self, frames: &[usize]) -> impl Iterator<Item = usize> {
        frames.iter().copied().skip(self.index() as usize).step_by(self.count() as usize)
    }

    /// Each run of `count` blocks is dealt out from another shard, so that no shard gets a column of the picture.
    pub(super) fn owns_block(self, block: usize) -> bool {
        let block = block as u64;
        let count = u64::from(self.count);
        let first = (block / count).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32;
        (block + first) % count == u64::from(self.index)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> crate::Result<Self> {
        let numbers = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
        let (index, count) = numbers.ok_or_else(|| Error::new("expected I/N, such as 0/4"))?;
        Self::new(index, count)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
