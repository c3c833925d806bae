//! Finding a table's separator, headings and first row.

use super::{
    Table,
    cells::{SEPARATORS, Separator, Splitter, has_cells, uncommented},
    unnamed,
};
use crate::{
    Error, Result,
    formats::{
        input::{Input, Mark},
        particles::{
            headings,
            hints::Hints,
            layout::{Decimal, Field, Role, hex_color},
            units::Unit,
        },
        text::{self, expected},
    },
};
use std::iter;

/// The lines, not counting comments, that show what a table is like.
const SAMPLE_LINES: usize = 200;
const SAMPLE_BYTES: usize = 1 << 18;
/// How far above the first row its headings may be, in lines, and how long they may be, in bytes.
const HEADINGS_LINES: usize = 16;
const HEADINGS_BYTES: usize = 1 << 16;
const HEADINGS_HELP: &str = "start the file with a row of headings such as x,y,z,radius";

struct SampleLine {
    start: Mark,
    text: Vec<u8>,
    /// The last comments between this line and the one before.
    comments: Vec<Vec<u8>>,
}

impl SampleLine {
    fn number(&self) -> u64 {
        self.start.lines + 1
    }
}

type Row = Vec<String>;

fn is_number(cell: &str) -> bool {
    Decimal::Either.number(cell.as_bytes()).is_some()
}

fn numbers(row: &[String]) -> usize {
    row.iter().filter(|cell| is_number(cell)).count()
}

/// The number of cells, without empty ones at the end.
fn width(row: &[String]) -> usize {
    row.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
}

/// Whether column `index` has a number, or nothing but gaps and truth values.
fn is_numeric(rows: &[Row], index: usize) -> bool {
    let mut cells = rows.iter().filter_map(|row| row.get(index));
    cells.clone().any(|cell| is_number(cell)) || cells.all(|cell| Decimal::Point.value(cell.as_bytes()).is_some())
}

impl Table {
    /// Looks at the first lines, and moves `input` to the first row.
    pub fn open(input: &mut Input, hints: &Hints) -> Result<Self> {
        let lines = sample(input)?;
        let nothing = || Error::new("there are no rows of coordinates").help(HEADINGS_HELP);
        let (separator, typical) = typical_row(&lines).ok_or_else(nothing)?;
        let mut splitter = Splitter::new(separator);
        let all: Vec<Row> = lines.iter().map(|line| splitter.strings(&line.text)).collect();
        let mut first = first_row(&all, typical);
        first += usize::from(is_numbering(&all[first..]));
        let (above, rows) = all.split_at(first);
        let stated = lines[..first].last().and_then(|line| Some((text::count(line.text.trim_ascii())?, line.number())));
        let named = named_fields(&lines[..=first], rows, separator);
        let is_certain = named.is_some() || numbers(&rows[0]) == width(&rows[0]);
        let (mut fields, note) = if let Some((mut fields, below)) = named {
            let note = headings::check(&fields, hints).map_err(|error| error.at_line(lines[below].start.lines))?;
            // Under the headings only units or a count may be passed; anything else is a damaged row.
            let is_row = |at: usize| all[at].is_empty() || numbers(&all[at]) > 0 && all[at].len() > 1;
            first = (below..first).find(|&at| is_row(at)).unwrap_or(first);
            for units in
                all[below.min(first)..first].iter().filter(|row| width(row) <= fields.len()).collect::<Vec<_>>()
            {
                iter::zip(&mut fields, units).for_each(|(field, unit)| field.unit = field.unit.or(Unit::named(unit)));
            }
            (fields, note)
        } else if hints.has(Role::Axis(0)) {
            let heading = above.last().filter(|row| numbers(row) == 0 && width(row) >= width(&rows[0]));
            let field = |index: usize| match heading {
                Some(heading) => headings::unassigned(&heading[index], is_numeric(rows, index)),
                None => Field::by_place(index, is_numeric(rows, index)),
            };
            ((0..width(heading.unwrap_or(&rows[0]))).map(field).collect(), None)
        } else {
            let kinds: Vec<bool> = (0..width(&rows[0])).map(|index| is_numeric(rows, index)).collect();
            let heading = above.last().filter(|row| width(row) == kinds.len());
            if let Some(heading) =
                heading.filter(|row| numbers(row) == 0 && numbers(&rows[0]) > 3 && !row[0].is_empty())
            {
                let error = expected("headings for x, y and z", heading.join(" ").as_bytes());
                return Err(error
                    .at_line(lines[first - 1].number())
                    .help("rename them, say which is which with `columns`, or put `#` before a title"));
            }
            let has_index = heading.is_some_and(|row| row.first().is_some_and(String::is_empty));
            unnamed::fields(&kinds, rows, has_index, stated.is_some(), hints)
                .map_err(|error| error.at_line(lines[first].number()))?
        };
        hints.assign(&mut fields)?;
        let decimal = decimal(rows, &fields, separator).map_err(|error| error.at_line(lines[first].number()))?;
        input.seek(lines[first].start)?;
        Ok(Self { separator, decimal, fields, is_certain, stated, note })
    }
}

fn sample(input: &mut Input) -> Result<Vec<SampleLine>> {
    let mut lines = Vec::new();
    let mut comments = Vec::new();
    let mut bytes = 0;
    while lines.len() < SAMPLE_LINES && (bytes < SAMPLE_BYTES || lines.len() < 2) {
        let start = input.mark();
        let Some(line) = input.line()? else { break };
        if has_cells(line.text) {
            bytes += line.text.len();
            lines.push(SampleLine { start, text: line.text.to_vec(), comments: std::mem::take(&mut comments) });
        } else if let Some(text) = uncommented(line.text).filter(|text| text.len() <= HEADINGS_BYTES) {
            if comments.len() == HEADINGS_LINES {
                comments.remove(0);
            }
            comments.push(text.to_vec());
        }
    }
    Ok(lines)
}

/// The separator, and the index of a line that is a row. Titles are at the top, so it looks from the bottom.
fn typical_row(lines: &[SampleLine]) -> Option<(Separator, usize)> {
    let mut splitters = SEPARATORS.map(Splitter::new);
    let mut found = lines.iter().enumerate().rev().filter_map(|(index, line)| {
        let counts = splitters.each_mut().map(|splitter| numbers(&splitter.strings(&line.text)).min(3));
        let best = counts.into_iter().max().filter(|&best| best >= 2)?;
        Some((best, SEPARATORS[counts.iter().position(|&count| count == best)?], index))
    });
    // The very last line may be cut or a footer.
    let last = found.next()?;
    let (_, separator, index) = found.next().filter(|before| before.0 > last.0 && before.2 > 1).unwrap_or(last);
    // Tabs that only line columns up leave empty cells that no heading stands over.
    let mut splitter = Splitter::new(separator);
    let rows: Vec<Row> = lines[..=index].iter().map(|line| splitter.strings(&line.text)).collect();
    let has_gaps = |row: &Row| row[..width(row)].iter().any(String::is_empty);
    let is_over_all = |heading: &Row| numbers(heading) == 0 && width(heading) >= width(&rows[index]);
    let is_padded = separator == Separator::Byte(b'\t')
        && rows.iter().any(has_gaps)
        && !rows.iter().any(|row| is_over_all(row) && !row[1..width(row)].contains(&String::new()));
    Some((if is_padded { Separator::Blank } else { separator }, index))
}

/// The first line that is a row, even a damaged one, given a `typical` row.
fn first_row(rows: &[Row], typical: usize) -> usize {
    let model = &rows[typical];
    let is_row = |row: &Row| {
        let alike = iter::zip(row, model).filter(|(cell, model)| is_number(cell) && is_number(model)).count();
        let start = row.first().filter(|cell| is_number(cell));
        // A title may start with a count, but hardly with a fraction.
        start.is_some_and(|cell| text::count(cell.as_bytes()).is_none())
            || alike >= 2 && (start.is_some() || row.len() == model.len() || alike == numbers(model))
    };
    rows[..typical].iter().position(is_row).unwrap_or(typical)
}

/// Whether the first of `rows` is the 0, 1, 2 that pandas writes above unnamed columns.
fn is_numbering(rows: &[Row]) -> bool {
    let [first, others @ ..] = rows else { return false };
    let skipped = usize::from(first.first().is_some_and(String::is_empty));
    let has_fractions = |row: &Row| row.iter().all(|cell| cell.contains(['.', ',', 'e']));
    first[skipped..].iter().enumerate().all(|(index, cell)| *cell == index.to_string())
        && (skipped == 1 && !others.is_empty() || others.len() > 2 && others.iter().all(has_fractions))
}

/// The columns of `rows`, which start at the last of `lines`, from the nearest line or comment above them that
/// names x and y; and the index of the line below that.
fn named_fields(lines: &[SampleLine], rows: &[Row], separator: Separator) -> Option<(Vec<Field>, usize)> {
    let above = lines.iter().enumerate().rev().flat_map(|(index, line)| {
        let comments = line.comments.iter().rev().map(move |text| (text, index, true));
        iter::once((&line.text, index + 1, false)).chain(comments)
    });
    above.skip(1).take(HEADINGS_LINES).find_map(|(text, below, is_comment)| {
        let read = |text, separator| headings_in(text, separator, rows);
        // The headings may be parted otherwise than the rows, or follow a word such as `columns:`.
        let after_colon = text.iter().position(|&byte| byte == b':').map(|at| &text[at + 1..]);
        let fitting = iter::once(&text[..])
            .chain(after_colon)
            .flat_map(|text| iter::once(separator).chain(SEPARATORS).filter_map(move |with| read(text, with)))
            .find(|fields| (width(&rows[0])..=rows[0].len()).contains(&fields.len()));
        // Headings that do not fit still count, and the rows get the error; a comment may be mere prose.
        Some((fitting.or_else(|| read(text, separator).filter(|_| !is_comment))?, below))
    })
}

fn headings_in(text: &[u8], separator: Separator, rows: &[Row]) -> Option<Vec<Field>> {
    let mut cells = Splitter::new(separator).strings(&text[..text.len().min(HEADINGS_BYTES)]);
    let mut units = Vec::new();
    if separator == Separator::Blank {
        // A unit is part of the heading before it.
        cells.dedup_by(|cell, before| {
            let is_unit = cell.starts_with(['(', '[']);
            if is_unit && Unit::named(cell).is_some() {
                units.push((before.clone(), Unit::named(cell)));
            }
            is_unit
        });
        cells.retain(|cell| !cell.starts_with(['(', '[']));
    }
    cells.truncate(width(&cells));
    if rows.iter().map(|row| width(row)).max() == Some(cells.len() + 1) && are_numbered(rows) {
        cells.insert(0, String::new());
    }
    let mut fields = headings::fields(&cells, |index| is_numeric(rows, index))?;
    for (name, unit) in units {
        fields.iter_mut().filter(|field| field.name == name).for_each(|field| field.unit = unit);
    }
    for (index, field) in fields.iter_mut().enumerate().filter(|(_, field)| field.role == Role::None) {
        let is_color = |row: &Row| row.get(index).is_some_and(|cell| hex_color(cell.as_bytes()).is_some());
        if rows.iter().all(is_color) {
            field.role = Role::HexColor;
        }
    }
    Some(fields)
}

/// Whether the first column numbers the rows, as pandas and R do under no heading.
fn are_numbered(rows: &[Row]) -> bool {
    let counts_from = |start: usize| iter::zip(rows, start..).all(|(row, at)| row.first() == Some(&at.to_string()));
    rows.len() >= unnamed::LEAST_COUNTED && (counts_from(0) || counts_from(1))
}

fn decimal(rows: &[Row], fields: &[Field], separator: Separator) -> Result<Decimal> {
    let used = rows.iter().flat_map(|row| iter::zip(row, fields)).filter(|(_, field)| field.role != Role::None);
    let cells = used.map(|(cell, _)| cell).filter(|cell| is_number(cell));
    let with = |mark: char| cells.clone().filter(move |cell| cell.contains(mark));
    if with('.').count() > with(',').count() {
        return Ok(Decimal::Point);
    }
    let Some(example) = with(',').next() else { return Ok(Decimal::Either) };
    let could_group_thousands = |cell: &String| {
        let (whole, rest) = cell.trim_start_matches('-').split_once(',').unwrap_or_default();
        (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3
    };
    if separator == Separator::Byte(b',') && with(',').all(could_group_thousands) {
        return Err(Error::new(format!("the comma in {example} may mark decimals or thousands"))
            .help("save the file with decimal points and no thousands separators"));
    }
    Ok(Decimal::Comma)
}
