//! Gzip data, unpacked for as long as it grows no more than real data does, and again from any place that it has passed.

use super::inflate::Inflate;
use crate::{
    Error,
    limits::{GZIP_GRACE_BYTES, MAX_GZIP_RATIO},
};
use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read, Seek, SeekFrom},
};

pub(super) const MAGIC: &[u8] = b"\x1f\x8b";

/// The unpacked bytes between two bookmarks, until there are too many.
const LEAST_SPACING: u64 = 1 << 18;
/// Each takes about 45 kB.
const MOST_BOOKMARKS: usize = 256;

/// A reader of a gzipped file's content. Past the limit, its error holds an [`Error`].
pub(super) struct Gzip {
    file: BufReader<File>,
    place: Place,
    /// In rising order.
    bookmarks: Vec<Place>,
    spacing: u64,
}

/// All that it takes to go on from some place.
#[derive(Default)]
struct Place {
    packed: u64,
    unpacked: u64,
    /// None between members.
    member: Option<Inflate>,
}

impl Place {
    fn try_clone(&self) -> io::Result<Self> {
        Ok(Self { member: self.member.as_ref().map(Inflate::try_clone).transpose()?, ..*self })
    }
}

impl Gzip {
    pub fn new(file: File) -> Self {
        let file = BufReader::with_capacity(1 << 16, file);
        Self { file, place: Place::default(), bookmarks: Vec::new(), spacing: LEAST_SPACING }
    }

    /// Goes as near before `offset` as it can without unpacking anything, and says where that is, if it has moved.
    pub fn approach(&mut self, offset: u64) -> io::Result<Option<u64>> {
        let start = Place::default();
        let nearest = self.bookmarks.iter().rfind(|place| place.unpacked <= offset).unwrap_or(&start);
        if (nearest.unpacked..=offset).contains(&self.place.unpacked) {
            return Ok(None);
        }
        self.place = nearest.try_clone()?;
        self.file.seek(SeekFrom::Start(self.place.packed))?;
        Ok(Some(self.place.unpacked))
    }

    fn leave_bookmark(&mut self) -> io::Result<()> {
        if self.place.unpacked < self.bookmarks.last().map_or(0, |last| last.unpacked) + self.spacing {
            return Ok(());
        }
        if self.bookmarks.len() == MOST_BOOKMARKS {
            self.bookmarks = std::mem::take(&mut self.bookmarks).into_iter().skip(1).step_by(2).collect();
            self.spacing *= 2;
            return Ok(());
        }
        self.bookmarks.push(self.place.try_clone()?);
        Ok(())
    }

    fn pass(&mut self, packed: usize) {
        self.file.consume(packed);
        self.place.packed += packed as u64;
    }
}

impl Read for Gzip {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.place.unpacked > (self.place.packed * MAX_GZIP_RATIO).max(GZIP_GRACE_BYTES) {
            let error = Error::new(format!("this gzip data grows past the limit of {MAX_GZIP_RATIO} times its size"));
            return Err(io::Error::other(
                error.with_kind(crate::ErrorKind::Limit).help("if it is what you meant to read, unpack it with gunzip"),
            ));
        }
        self.leave_bookmark()?;
        loop {
            let input = self.file.fill_buf()?;
            let member = match (&mut self.place.member, input) {
                _ if buffer.is_empty() => return Ok(0),
                (Some(member), _) => member,
                (None, []) => return Ok(0),
                // Tapes and archives pad a file with zeros.
                (None, [0, ..]) => {
                    self.pass(1);
                    continue;
                }
                (none, _) => none.insert(Inflate::new()?),
            };
            let step = member.run(input, buffer)?;
            self.pass(step.read);
            self.place.unpacked += step.written as u64;
            self.place.member.take_if(|_| step.is_finished);
            if step.written > 0 {
                return Ok(step.written);
            }
            if step.read == 0 && !step.is_finished {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
        }
    }
}
