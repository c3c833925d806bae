//! Tells the same particle in two frames.

use crate::{Error, Result, figure::data::column, formats::particles::Frame, parallel, scene::ID_COLUMN};

/// What the particles of a frame are known by.
#[derive(Clone, Default)]
pub(super) struct Ids {
    count: usize,
    /// Each id and its row, in rising order; none if they are missing or repeat, and rows stand in for them.
    sorted: Option<Vec<(i64, u32)>>,
}

/// The row of a particle that a frame lacks.
pub(super) const ABSENT: u32 = u32::MAX;

impl Ids {
    pub fn of(frame: &Frame) -> Self {
        let sorted = column(frame, ID_COLUMN).map(|ids| {
            let mut sorted: Vec<_> = ids.iter().map(|&id| id as i64).zip(0..).collect();
            sorted.sort_unstable();
            sorted
        });
        let sorted = sorted.filter(|sorted| sorted.windows(2).all(|pair| pair[0].0 != pair[1].0));
        Self { count: frame.spheres.len(), sorted }
    }

    /// For each of its rows, that of the same particle in `other`, or [`ABSENT`].
    pub fn rows_in(&self, other: &Self) -> Result<Vec<u32>> {
        let mut rows = vec![ABSENT; self.count];
        match self.sorted.as_ref().zip(other.sorted.as_ref()) {
            Some((own, other)) => {
                let mut other = other.iter().peekable();
                for &(id, row) in own {
                    while other.next_if(|other| other.0 < id).is_some() {}
                    rows[row as usize] = other.next_if(|other| other.0 == id).map_or(ABSENT, |other| other.1);
                }
            }
            None if self.count == other.count => parallel::update(&mut rows, |at, row| *row = at as u32),
            None if self.count == 0 || other.count == 0 => {}
            None => {
                let counts = format!("one frame has {} particles and another has {}", self.count, other.count);
                return Err(Error::new(format!("{counts}, and nothing tells which is which"))
                    .help("save a column `id` with a number of its own for each particle"));
            }
        }
        Ok(rows)
    }
}
