//! The bytes of a file after unpacking and recoding, and how far they can be skipped without reading them.

use super::gzip::{self, Gzip};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
};

pub(super) struct Stream {
    file: File,
    content: Content,
    /// The length of the byte order mark before offset 0.
    lead: u64,
}

enum Content {
    /// The file's own bytes, up to this length. What a simulation adds later is not read.
    Plain(u64),
    Gzip(Gzip),
    /// UTF-16 as UTF-8.
    Recoded(Box<dyn Read + Send>),
}

impl Stream {
    /// In text, a byte order mark is honoured and dropped.
    pub fn new(mut file: File, is_text: bool) -> io::Result<Self> {
        file.rewind()?;
        let is_gzip = head(&mut file).starts_with(gzip::MAGIC);
        file.rewind()?;
        let content =
            if is_gzip { Content::Gzip(Gzip::new(file.try_clone()?)) } else { Content::Plain(file.metadata()?.len()) };
        let mut stream = Self { file, content, lead: 0 };
        if !is_text {
            return Ok(stream);
        }
        let encoding = Encoding::for_bom(&head(&mut stream));
        if let Some((_, length)) = encoding.filter(|(encoding, _)| *encoding == UTF_8) {
            stream.lead = length as u64;
            return Ok(stream);
        }
        stream.file.rewind()?;
        if is_gzip {
            stream.content = Content::Gzip(Gzip::new(stream.file.try_clone()?));
        }
        if encoding.is_none() {
            return Ok(stream);
        }
        let file = stream.file.try_clone()?;
        let recoded = DecodeReaderBytesBuilder::new().strip_bom(true).build(stream);
        Ok(Self { file, content: Content::Recoded(Box::new(recoded)), lead: 0 })
    }

    /// Its length, if that is known without reading it.
    pub fn length(&self) -> Option<u64> {
        if let Content::Plain(length) = self.content { Some(length.saturating_sub(self.lead)) } else { None }
    }

    /// Goes from `now` as near before `offset` as it can at no cost, and says where that is, if it has moved.
    pub fn approach(&mut self, offset: u64, now: u64) -> io::Result<Option<u64>> {
        let wanted = offset.saturating_add(self.lead);
        let reached = match &mut self.content {
            Content::Plain(length) => Some(self.file.seek(SeekFrom::Start(wanted.min(*length)))?),
            Content::Gzip(gzip) => gzip.approach(wanted)?,
            Content::Recoded(_) if offset >= now => None,
            Content::Recoded(_) => {
                *self = Self::new(self.file.try_clone()?, true)?;
                return Ok(Some(0));
            }
        };
        if reached == Some(0) && self.lead > 0 {
            head(self);
        }
        Ok(reached.map(|reached| reached.saturating_sub(self.lead)))
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match &mut self.content {
            Content::Plain(_) => self.file.read(buffer),
            Content::Gzip(gzip) => gzip.read(buffer),
            Content::Recoded(recoded) => recoded.read(buffer),
        }
    }
}

/// The next three bytes, which hold any byte order mark. An error is left for the reads that follow.
fn head(reader: &mut impl Read) -> Vec<u8> {
    let mut head = Vec::new();
    reader.take(3).read_to_end(&mut head).ok();
    head
}
