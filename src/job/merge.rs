//! From the parts of a still to its picture.

use super::archive::{Archive, Header, Kind};
use crate::{Error, Result, output::PictureFile};
use std::path::{Path, PathBuf};

/// Writes to `output` the picture that one machine would have rendered, from all its `parts` in any order.
pub fn merge(parts: &[PathBuf], output: &Path) -> Result<()> {
    // Each file is opened twice, as there may be more of them than a process can hold open.
    let headers = parts.iter().map(|part| Ok(Archive::open(part, Kind::Part)?.header)).collect::<Result<Vec<_>>>()?;
    let header = check_complete(parts, &headers)?;
    let picture = PictureFile::new(output, &header.look)?;
    picture.destination().spare(parts)?;
    let mut film = header.film()?;
    for (part, checked) in parts.iter().zip(&headers) {
        let archive = Archive::open(part, Kind::Part)?;
        if archive.header != *checked {
            return Err(Error::new("it changed during the merge").in_file(part).help("wait until its render ends"));
        }
        archive.read_into(&mut film)?;
    }
    picture.write(&film, &header.look)
}

/// The header of one part, if each of its shards is there once and nothing else is.
fn check_complete<'a>(parts: &[PathBuf], headers: &'a [Header]) -> Result<&'a Header> {
    // The picture that most parts belong to is taken to be the one meant, so that the odd one is named.
    let (mut meant, mut lead) = (0, 0);
    for (at, header) in headers.iter().enumerate() {
        match (header.other_picture_than(&headers[meant]), lead) {
            (None, _) => lead += 1,
            (Some(_), 0) => (meant, lead) = (at, 1),
            (Some(_), _) => lead -= 1,
        }
    }
    let ours = headers.get(meant).ok_or_else(|| Error::new("there are no parts to merge"))?;
    let mut holders: Vec<Option<&PathBuf>> = vec![None; ours.shard.count() as usize];
    for (part, header) in parts.iter().zip(headers) {
        if let Some(other) = header.other_picture_than(ours) {
            return Err(Error::new(format!("this part is foreign to {}: it is from {other}", parts[meant].display()))
                .in_file(part)
                .help("render it again with the arguments of the other parts, or leave it out"));
        }
        if let Some(first) = holders[header.shard.index() as usize].replace(part) {
            return Err(Error::new(format!("shard {} is repeated: {} holds it too", header.shard, first.display()))
                .in_file(part)
                .help("name each part once"));
        }
    }
    let missing: Vec<_> = (0..holders.len()).filter(|&index| holders[index].is_none()).collect();
    let named: Vec<_> = missing.iter().take(20).map(|index| format!("{index}/{}", holders.len())).collect();
    let Some(first) = named.first() else { return Ok(ours) };
    let more =
        if missing.len() > named.len() { format!(" and {} more", missing.len() - named.len()) } else { String::new() };
    Err(Error::new(format!("missing shard {}{more}", named.join(", ")))
        .help(format!("render each, as with --shard {first}, and name its part too")))
}
