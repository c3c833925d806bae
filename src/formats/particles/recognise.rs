//! Telling particle formats apart by their first bytes.

use super::{dcd, gro, headings, hints::Hints, lammps, layout::Role, npy, pdb, psf, table::Table, xtc, xyz};
use crate::{
    Error, Result,
    formats::{Format, input::Input, text},
};
use std::path::Path;

const PDB_RECORDS: [&[u8]; 8] =
    [b"HEADER", b"TITLE ", b"COMPND", b"REMARK", b"SEQRES", b"CRYST1", b"MODEL ", b"JRNL  "];

/// The binary format of a file that starts with `head`.
pub(crate) fn binary_format(head: &[u8]) -> Option<Format> {
    (head.starts_with(npy::MAGIC).then_some(Format::Npy))
        .or(xtc::is_xtc(head).then_some(Format::Xtc))
        .or(dcd::Records::of(head).map(|_| Format::Dcd))
}

/// The format that the first telling line of `head` shows. Tables have no such line.
pub(crate) fn text_format(head: &[u8]) -> Result<Option<Format>> {
    if psf::is_psf(head) {
        return Err(Error::new("a PSF file has no positions").help("give it with --topology beside a DCD file"));
    }
    let lines: Vec<&[u8]> = head.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end).collect();
    let mut records = 0;
    let mut numeric_rows = 0;
    for (index, &line) in lines.iter().enumerate() {
        let start = line.trim_ascii_start();
        let mut below = lines[index + 1..].iter().take(100).filter(|line| !line.is_empty());
        let is_block = text::after(start, "data_").is_some() || start.eq_ignore_ascii_case(b"loop_");
        let format = if lammps::item(line).is_some() && below.clone().any(|line| lammps::item(line).is_some()) {
            Format::Lammps
        } else if is_block && below.clone().any(|line| line.trim_ascii_start().starts_with(b"_")) {
            Format::Mmcif
        } else if pdb::is_atom(start) {
            Format::Pdb
        } else if xyz::count(line).is_some() && below.next().is_some_and(|line| gro::number_width(line).is_some()) {
            Format::Gro
        } else if is_xyz(&lines[index..]) {
            Format::Xyz
        } else {
            records += usize::from(PDB_RECORDS.iter().any(|name| line.starts_with(name)));
            numeric_rows += usize::from(records == 0 && !start.starts_with(b"#") && xyz::is_atom(line));
            if numeric_rows > 2 {
                break;
            }
            continue;
        };
        return Ok(Some(format));
    }
    Ok((records > 2).then_some(Format::Pdb))
}

/// Whether `lines` start with a count, a comment and an atom.
fn is_xyz(lines: &[&[u8]]) -> bool {
    let [count_line, comment, rest @ ..] = lines else { return false };
    let Some(count) = xyz::count(count_line) else { return false };
    let first = rest.iter().take(100).find(|line| !line.is_empty() && line[0] != b'#').copied().unwrap_or_default();
    let starts_with_number = |line| text::words(line).next().and_then(text::number).is_some();
    let words = |line| text::words(line).count();
    // A laser scan has a count and no comment, and a title may start with a number.
    let is_scan = starts_with_number(comment) && xyz::is_atom(comment) && words(comment) == words(first);
    let is_title = words(count_line) > 1 && (starts_with_number(first) || is_headings(comment));
    let is_extended = memchr::memmem::find(&comment.to_ascii_lowercase(), b"properties=").is_some();
    is_extended
        || count > 0 && xyz::is_atom(first) && !is_scan && !is_title
        || count == 0 && xyz::count(first).is_some()
}

fn is_headings(line: &[u8]) -> bool {
    headings::fields(&text::words(line).map(text::printable).collect::<Vec<_>>(), |_| true).is_some()
}

/// Whether the file at `path` is surely a table, or `None` if it cannot be read as one.
pub(crate) fn is_surely_table(path: &Path) -> Option<bool> {
    let is_certain = |hints: &Hints| Some(Table::open(&mut Input::text(path).ok()?, hints).ok()?.is_certain);
    // Rows of numbers are a table even if it takes `columns` to say which is which.
    let placed = Hints { columns: vec![(Role::Axis(0), "1".into()), (Role::Axis(1), "2".into())], ..Hints::default() };
    is_certain(&Hints::default()).or_else(|| is_certain(&placed)?.then_some(false))
}
