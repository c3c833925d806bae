//! The bonds of CONECT records.

use crate::formats::{particles::molecule, text};

/// The bonds so far, between the keys of atoms.
#[derive(Default)]
pub(super) struct Links {
    pub ends: Vec<[u64; 2]>,
    pub orders: Vec<u8>,
}

impl Links {
    /// Takes in one record. An atom that lists another twice has a double bond to it.
    pub fn add(&mut self, line: &[u8]) {
        // Fields after the fifth held hydrogen bonds and salt bridges.
        let fields = line[6..].trim_ascii_end().chunks(5).take(5);
        let is_aligned = fields.clone().all(|field| field.len() == 5 && text::words(field).count() <= 1);
        let serials: Vec<&[u8]> = if is_aligned {
            fields.map(<[u8]>::trim_ascii).collect()
        } else {
            text::words(&line[6..]).take(5).collect()
        };
        let mut keys = serials.iter().filter(|serial| !serial.is_empty()).map(|serial| molecule::key(&[serial]));
        let Some(from) = keys.next() else { return };
        for to in keys {
            // An atom's list may go on in the next record, but a list that is repeated later says nothing new.
            let mut own = self.ends.iter().enumerate().rev().take(8).take_while(|(_, ends)| ends[0] == from);
            match own.find(|(_, ends)| ends[1] == to) {
                Some((at, _)) => self.orders[at] = (self.orders[at] + 1).min(3),
                None => {
                    self.ends.push([from, to]);
                    self.orders.push(1);
                }
            }
        }
    }
}
