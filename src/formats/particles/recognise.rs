//! Telling particle formats apart by their first lines.

use super::{hints::Hints, layout::Role, pdb, psf, table::Table, xyz};
use crate::{
    Error, Result,
    formats::{Format, Sign, input::Input},
};
use std::path::Path;

const PDB_RECORDS: [&[u8]; 8] =
    [b"HEADER", b"TITLE ", b"COMPND", b"REMARK", b"SEQRES", b"CRYST1", b"MODEL ", b"JRNL  "];

/// The format that the first telling line of `head` shows. Tables have no such line.
pub(crate) fn text_format(head: &[u8]) -> Result<Option<&'static Format>> {
    if psf::is_psf(head) {
        return Err(Error::new("a PSF file has no positions").help("give it with --topology beside a DCD file"));
    }
    let lines: Vec<&[u8]> = head.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end).collect();
    let mut records = 0;
    let mut numeric_rows = 0;
    for (index, &line) in lines.iter().enumerate() {
        let is_shown = |format: &&Format| matches!(format.sign, Sign::Line(shows) if shows(&lines[index..]));
        if let Some(format) = Format::all().find(is_shown) {
            return Ok(Some(format));
        }
        records += usize::from(PDB_RECORDS.iter().any(|name| line.starts_with(name)));
        numeric_rows += usize::from(records == 0 && !line.trim_ascii_start().starts_with(b"#") && xyz::is_atom(line));
        if numeric_rows > 2 {
            break;
        }
    }
    Ok((records > 2).then_some(&pdb::FORMAT))
}

/// The lines with text that follow the first of `lines` closely.
pub(super) fn below<'a>(lines: &[&'a [u8]]) -> impl Iterator<Item = &'a [u8]> {
    lines.iter().skip(1).take(100).copied().filter(|line| !line.is_empty())
}

/// Whether the file at `path` is surely a table, or `None` if it cannot be read as one.
pub(crate) fn is_surely_table(path: &Path) -> Option<bool> {
    let is_certain = |hints: &Hints| Some(Table::open(&mut Input::text(path).ok()?, hints).ok()?.is_certain);
    // Rows of numbers are a table even if it takes `columns` to say which is which.
    let placed = Hints { columns: vec![(Role::Axis(0), "1".into()), (Role::Axis(1), "2".into())], ..Hints::default() };
    is_certain(&Hints::default()).or_else(|| is_certain(&placed)?.then_some(false))
}
