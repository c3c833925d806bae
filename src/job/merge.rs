//! From the parts of a still, or from a checkpoint, to a picture.

use super::{
    Observer,
    archive::{Archive, Header, Kind},
};
use crate::{
    Error, Result,
    output::PictureFile,
    render::{Film, Goals},
};
use std::path::{Path, PathBuf};

/// Writes to `output` the picture that one machine would have rendered, from all its `parts` in any order.
///
/// A checkpoint gives the picture that it holds, alone or in the place of its shard's part.
pub fn merge(parts: &[PathBuf], output: &Path) -> Result<()> {
    merge_observed(parts, output, &())
}

/// As [`merge`], and warns `observer` if checkpoints leave the picture unfinished.
pub fn merge_observed(parts: &[PathBuf], output: &Path, observer: &dyn Observer) -> Result<()> {
    // Each file is opened twice, as there may be more of them than a process can hold open.
    let headers = parts.iter().map(|part| Ok(Archive::open(part, None)?.header)).collect::<Result<Vec<_>>>()?;
    let header = check_complete(parts, &headers)?;
    let picture = PictureFile::new(output, &header.look)?;
    picture.destination().spare(parts)?;
    let mut film = header.film()?;
    let mut goals = Goals::new(&film, header.samples, header.adaptive);
    for (part, checked) in parts.iter().zip(&headers) {
        let archive = Archive::open(part, None)?;
        if archive.header != *checked {
            return Err(Error::new("it changed during the merge").in_file(part).help("wait until its render ends"));
        }
        archive.read_into(&mut film, &mut goals.plans)?;
    }
    if headers.iter().any(is_checkpoint) {
        shortfall(&film, &goals, header).iter().for_each(|warning| observer.warn(warning));
    }
    picture.write(&film, &header.look)
}

fn is_checkpoint(header: &Header) -> bool {
    header.kind == Kind::Checkpoint
}

/// What `film` lacks of the picture that was asked for.
fn shortfall(film: &Film, goals: &Goals, header: &Header) -> Option<String> {
    let window = film.window();
    let counts = || (window.y..window.y + window.height).flat_map(|y| film.row(y)).map(|pixel| pixel.samples());
    let pixels = u64::from(window.width) * u64::from(window.height);
    let empty = counts().filter(|&samples| samples == 0).count();
    if empty > 0 {
        let others = if header.shard.count() > 1 { "; name the files of all shards to fill them" } else { "" };
        return Some(format!("{empty} of the {pixels} pixels have no sample yet, and are black{others}"));
    }
    let mean = counts().map(u64::from).sum::<u64>() / pixels;
    if goals.is_adaptive() {
        let lacking_in = |y| {
            let pixels = (window.x..).zip(film.row(y));
            pixels.filter(|&(x, pixel)| pixel.samples() < goals.planned(x, y).unwrap_or(header.samples)).count()
        };
        let lacking: usize = (window.y..window.y + window.height).map(lacking_in).sum();
        return (lacking > 0).then(|| {
            format!("the picture has {mean} samples on average, and {lacking} of its {pixels} pixels need more")
        });
    }
    // A noise level stops pixels early on purpose.
    (header.noise.is_none() && mean < u64::from(header.samples))
        .then(|| format!("the picture has {mean} samples on average, of the {} asked for", header.samples))
}

/// The header of one part, if no shard is there twice and nothing else is. Only beside a checkpoint may one be missing.
fn check_complete<'a>(parts: &[PathBuf], headers: &'a [Header]) -> Result<&'a Header> {
    // The picture that most parts belong to is taken to be the one meant, so that the odd one is named.
    let mut meant = 0;
    let mut lead = 0;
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
    let Some(first) = named.first().filter(|_| !headers.iter().any(is_checkpoint)) else { return Ok(ours) };
    let more =
        if missing.len() > named.len() { format!(" and {} more", missing.len() - named.len()) } else { String::new() };
    Err(Error::new(format!("missing shard {}{more}", named.join(", ")))
        .help(format!("render each, as with --shard {first}, and name its part too")))
}
