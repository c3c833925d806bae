//! A file's bytes, for many threads to read at once.

use super::{
    foreign,
    input::{Input, make_room, open_file},
};
use crate::{Error, ErrorKind, Result, limits, parallel};
use std::{fs::File, io, ops::Range, path::Path};

/// The content of a file, after any gzip or byte order mark.
pub(crate) enum Source {
    /// Read in place.
    File(File, u64),
    /// Decoded ahead, because a decoded stream has no places to jump to.
    Memory(Vec<u8>),
}

impl Source {
    /// The content of `input`, which is newly opened from `path`.
    pub fn new(mut input: Input, path: &Path) -> Result<Self> {
        if let Some(len) = input.remaining() {
            let source = Self::File(File::open(path)?, len);
            // They differ if the input rewrites line ends.
            if input.peek(4096)? == source.read(0..len.min(4096), &mut Vec::new())? {
                return Ok(source);
            }
        }
        Ok(Self::Memory(read_all(input)?))
    }

    pub fn len(&self) -> u64 {
        match self {
            Self::File(_, len) => *len,
            Self::Memory(bytes) => bytes.len() as u64,
        }
    }

    /// The bytes in `range`, which must lie within the content. They may be put in `buffer`.
    pub fn read<'a>(&'a self, range: Range<u64>, buffer: &'a mut Vec<u8>) -> Result<&'a [u8]> {
        match self {
            Self::File(file, _) => {
                buffer.resize((range.end - range.start) as usize, 0);
                read_at(file, buffer, range.start)?;
                Ok(buffer)
            }
            Self::Memory(bytes) => Ok(&bytes[range.start as usize..range.end as usize]),
        }
    }
}

/// The bytes of a file as they are, unless they only stand in for it.
pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>> {
    const PIECE: usize = 1 << 20;
    let read = || -> Result<_> {
        let file = open_file(path)?;
        let len = file.metadata()?.len();
        limits::check_memory(len, "this file")?;
        let mut bytes = crate::memory::zeroed(len as usize);
        let pieces = bytes.chunks_mut(PIECE).enumerate();
        parallel::try_each(pieces, |(at, piece)| Ok(read_at(&file, piece, (at * PIECE) as u64)?))?;
        foreign::refuse_placeholder(&bytes)?;
        Ok(bytes)
    };
    read().map_err(|error| error.in_file(path))
}

/// Fills `buffer` from `offset` on, whatever other threads read meanwhile.
#[cfg(unix)]
fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, buffer, offset)
}

/// Fills `buffer` from `offset` on, whatever other threads read meanwhile.
#[cfg(windows)]
fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    let mut filled = 0;
    while filled < buffer.len() {
        match std::os::windows::fs::FileExt::seek_read(file, &mut buffer[filled..], offset + filled as u64)? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            count => filled += count,
        }
    }
    Ok(())
}

/// All that is left of `input`.
pub(crate) fn read_all(mut input: Input) -> Result<Vec<u8>> {
    let expected = input.remaining().unwrap_or(0);
    limits::check_memory(expected, "this file")?;
    let mut content = crate::memory::with_capacity(expected as usize);
    while let bytes @ [_, ..] = input.bytes(1 << 18)? {
        let length = content.len() + bytes.len();
        make_room(&mut content, length)?;
        content.extend_from_slice(bytes);
    }
    check_whole(&input)?;
    Ok(content)
}

/// Refuses an input that has ended because its gzip data stops midway.
pub(crate) fn check_whole(input: &Input) -> Result<()> {
    if input.is_cut_off() {
        Err(Error::new("the gzip data is cut off").with_kind(ErrorKind::Data).help("copy the file again"))
    } else {
        Ok(())
    }
}
