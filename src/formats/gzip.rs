//! Gzip data, unpacked for as long as it grows no more than real data does.

use crate::{
    Error,
    limits::{GZIP_GRACE_BYTES, MAX_GZIP_RATIO},
};
use flate2::read::MultiGzDecoder;
use std::{
    fs::File,
    io::{self, Read, Take},
};

pub(super) const MAGIC: &[u8] = b"\x1f\x8b";

/// A reader of a gzipped file's content. Past the limit, its error holds an [`Error`].
pub(super) struct Gzip {
    /// `Take` counts the bytes that the decoder has had.
    decoder: MultiGzDecoder<Take<File>>,
    unpacked: u64,
}

impl Gzip {
    pub fn new(file: File) -> Self {
        Self { decoder: MultiGzDecoder::new(file.take(u64::MAX)), unpacked: 0 }
    }
}

impl Read for Gzip {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let packed = u64::MAX - self.decoder.get_ref().limit();
        if self.unpacked > (packed * MAX_GZIP_RATIO).max(GZIP_GRACE_BYTES) {
            let error = Error::new(format!("this gzip data grows past the limit of {MAX_GZIP_RATIO} times its size"));
            return Err(io::Error::other(
                error.with_kind(crate::ErrorKind::Limit).help("if it is what you meant to read, unpack it with gunzip"),
            ));
        }
        let length = self.decoder.read(buffer)?;
        self.unpacked += length as u64;
        Ok(length)
    }
}
