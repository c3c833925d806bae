//! MOL files, and SDF files of many such records.

mod record;
mod v2000;
mod v3000;

use super::{
    Frame, ParticleFormat,
    reader::{Request, Step, Stop},
};
use crate::{
    Error, Notice,
    formats::{
        Content, Format, Sign,
        input::{Input, Line},
        text,
    },
    scene::Axis,
};
use record::Record;

pub(super) const FORMAT: Format = Format {
    name: "SDF",
    extensions: &["sdf", "sd", "mol", "mdl"],
    up: Axis::Z,
    sign: Sign::Start(is_sdf),
    content: Content::Particles(ParticleFormat::new(|_, _| Ok(Box::new(read)))),
};

/// The lines of free text above the counts.
const TITLE_LINES: usize = 3;
/// Editors drop and add empty lines there, so the counts are looked for in this many.
const MOST_TITLE_LINES: usize = 12;

/// Whether `line` has a record's counts. Old files name no version, and then only its `place` in the record tells.
fn is_counts(line: &[u8], place: usize) -> bool {
    let has_version = line.trim_ascii_end().ends_with(b"V2000") || is_v3000(line);
    (has_version || place == TITLE_LINES) && v2000::integers(line).is_some()
}

fn is_v3000(counts: &[u8]) -> bool {
    counts.trim_ascii_end().ends_with(b"V3000")
}

fn is_sdf(head: &[u8], _: u64) -> bool {
    let lines = || head.split(|&byte| byte == b'\n');
    let place = |at: usize| if at == TITLE_LINES && lines().any(is_table_end) { at } else { 0 };
    lines().take(MOST_TITLE_LINES).enumerate().any(|(at, line)| is_counts(line, place(at)))
}

fn is_table_end(line: &[u8]) -> bool {
    line.starts_with(b"M") && text::words(line).eq([&b"M"[..], b"END"])
}

fn is_record_end(line: &[u8]) -> bool {
    line.trim_ascii() == b"$$$$"
}

fn read(input: &mut Input, request: Request<'_>) -> Step<Frame> {
    let counts = counts(input)?;
    let mut record = Record::default();
    match request.wanted {
        Some(_) if is_v3000(&counts) => v3000::read(input, &mut record)?,
        Some(_) => v2000::read(input, &counts, &mut record)?,
        None => {}
    }
    // The oldest files of one molecule have no mark at their end.
    let mut has_ended = false;
    let mut has_data_items = false;
    loop {
        let start = input.mark();
        let Some(line) = input.line()? else { break };
        has_data_items |= has_ended && line.text.starts_with(b">");
        if !has_ended {
            v2000::read_property(line.text, &mut record);
        } else if !has_data_items && is_counts(line.text, 0) {
            // MOL files that were joined have no `$$$$` between them.
            input.seek(start)?;
            break;
        }
        has_ended |= is_table_end(line.text) || is_record_end(line.text);
        if is_record_end(line.text) {
            break;
        }
    }
    if !has_ended && request.index > 0 {
        return Err(Stop::cut(input, "before `M  END`"));
    }
    if record.lacks_coordinates() {
        let warning = format!("all atoms of record {} are at one place: it has no coordinates", request.index);
        request.notices.push(Notice::Warning(warning));
    }
    Ok(request.wanted.map(|wanted| record.finish(wanted)).transpose()?.unwrap_or_default())
}

/// Passes the title of a record, and gives its line of counts.
fn counts(input: &mut Input) -> Step<Vec<u8>> {
    let mut first_row = None;
    for place in 0.. {
        let Some(line) = input.line()? else { break };
        if is_counts(line.text, place) {
            return Ok(line.text.to_vec());
        }
        first_row = first_row.or((line.is_row() && !is_record_end(line.text)).then_some(line.number));
        if let Some(first) = first_row.filter(|first| line.number - first > MOST_TITLE_LINES as u64) {
            let error = Error::new("this record has no line of counts").at_line(first);
            return Err(error.help("its fourth line should be like `  3  2  0  0  0  0  0  0  0  0999 V2000`").into());
        }
    }
    Err(if first_row.is_some() { Stop::cut(input, "before the counts of a record") } else { Stop::End })
}

/// The next line of a record's atoms and bonds.
fn row(input: &mut Input) -> Step<Line<'_>> {
    if input.peek_row()?.is_none() {
        return Err(Stop::cut(input, "within the atoms and bonds"));
    }
    input.line()?.ok_or(Stop::End)
}
