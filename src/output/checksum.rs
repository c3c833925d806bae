//! The checksum by which a PNG file is known to be as spherule wrote it.
//!
//! Editors keep text chunks such as `Software`, so those prove nothing. The last chunk before the end therefore
//! holds a hash of all the bytes before it.

use png::chunk::ChunkType;
use std::{
    cell::RefCell,
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    path::Path,
};
use xxhash_rust::xxh3::Xxh3;

/// By the cases of its letters, it is optional, private, and not to be copied into an edited picture.
pub(super) const CHUNK: ChunkType = ChunkType(*b"spHR");
/// The chunk's length, type, hash and CRC, and then the empty IEND chunk.
const TAIL_BYTES: usize = 4 + 4 + 8 + 4 + 12;

/// Hashes what passes through it. The hash can be read while an encoder still owns the writer.
pub(super) struct HashingWriter<'a, W> {
    pub out: W,
    pub hasher: &'a RefCell<Xxh3>,
}

impl<W: Write> Write for HashingWriter<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.out.write(bytes)?;
        self.hasher.borrow_mut().update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Whether the file at `path` is a PNG picture that spherule wrote, and that nothing has changed since.
pub fn is_own_picture(path: &Path) -> bool {
    path.is_file() && File::open(path).and_then(matches_its_checksum).unwrap_or(false)
}

fn matches_its_checksum(mut file: File) -> io::Result<bool> {
    let hashed_bytes = file.seek(SeekFrom::End(-(TAIL_BYTES as i64)))?;
    let mut tail = [0; TAIL_BYTES];
    file.read_exact(&mut tail)?;
    let Some(stored) = tail[4..].strip_prefix(&CHUNK.0) else { return Ok(false) };
    file.rewind()?;
    let hasher = RefCell::default();
    io::copy(&mut file.take(hashed_bytes), &mut HashingWriter { out: io::sink(), hasher: &hasher })?;
    Ok(stored.starts_with(&hasher.into_inner().digest().to_be_bytes()))
}
