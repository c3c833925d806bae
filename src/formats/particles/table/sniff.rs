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
            layout::{Decimal, Field, Role},
        },
        text::{self, expected},
    },
};

/// The lines, not counting comments, that show what a table is like.
const SAMPLE_LINES: usize = 200;
const SAMPLE_BYTES: usize = 1 << 18;
const HEADINGS_HELP: &str = "start the file with a row of headings such as x,y,z,radius";

struct SampleLine {
    start: Mark,
    text: Vec<u8>,
    /// The last comment between this line and the one before.
    comment: Option<Vec<u8>>,
}

impl SampleLine {
    fn number(&self) -> u64 {
        self.start.lines + 1
    }
}

fn is_number(cell: &str) -> bool {
    Decimal::Either.number(cell.as_bytes()).is_some()
}

fn numbers(cells: &[String]) -> usize {
    cells.iter().filter(|cell| is_number(cell)).count()
}

impl Table {
    /// Looks at the first lines, and moves `input` to the first row.
    pub fn open(input: &mut Input) -> Result<Self> {
        let lines = sample(input)?;
        let nothing = || Error::new("there are no rows of coordinates").help(HEADINGS_HELP);
        let (separator, typical) = typical_row(&lines).ok_or_else(nothing)?;
        let mut splitter = Splitter::new(separator);
        let mut rows: Vec<Vec<String>> = lines.iter().map(|line| splitter.strings(&line.text)).collect();
        let mut first = first_row(&rows, typical);
        if is_numbering(&rows[first..]) {
            first += 1;
        }
        let (above, rows) = rows.split_at_mut(first);
        input.seek(lines[first].start)?;

        // A column is numeric if it has a number, or nothing but gaps.
        let is_numeric = |index: usize| {
            let mut cells = rows.iter().filter_map(|row| row.get(index));
            cells.clone().any(|cell| is_number(cell))
                || cells.all(|cell| Decimal::Point.value(cell.as_bytes()).is_some())
        };
        let stated =
            first.checked_sub(1).and_then(|at| Some((text::count(lines[at].text.trim_ascii())?, lines[at].number())));
        let named = named_fields(&lines[..=first], separator, is_numeric);
        let is_certain = named.is_some() || numbers(&rows[0]) == width(&rows[0]);
        let (fields, warning) = match named {
            Some(fields) => {
                let warning = check_headings(&fields).map_err(|error| error.at_line(lines[first].number() - 1))?;
                (fields, warning)
            }
            None => {
                let kinds: Vec<bool> = (0..rows.iter().map(|row| width(row)).min().unwrap_or(0).max(width(&rows[0])))
                    .map(is_numeric)
                    .collect();
                let heading = above.last().filter(|cells| width(cells) == kinds.len() && numbers(cells) == 0);
                if let Some(heading) = heading.filter(|_| kinds.iter().filter(|&&is_numeric| is_numeric).count() > 3) {
                    let error = expected("headings for x, y and z", heading.join(" ").as_bytes());
                    return Err(error
                        .at_line(lines[first - 1].number())
                        .help("rename them, or put `#` before a title"));
                }
                let has_index = above.last().is_some_and(|cells| cells[0].is_empty() && width(cells) == kinds.len());
                unnamed::fields(&kinds, rows, has_index, stated.is_some())
                    .map_err(|error| error.at_line(lines[first].number()).help(HEADINGS_HELP))?
            }
        };
        let decimal = decimal(rows, &fields, separator).map_err(|error| error.at_line(lines[first].number()))?;
        Ok(Self { separator, decimal, fields, is_certain, stated, warning })
    }
}

fn sample(input: &mut Input) -> Result<Vec<SampleLine>> {
    let (mut lines, mut comment, mut bytes) = (Vec::new(), None, 0);
    while lines.len() < SAMPLE_LINES && (bytes < SAMPLE_BYTES || lines.len() < 4) {
        let start = input.mark();
        let Some(line) = input.line()? else { break };
        if has_cells(line.text) {
            bytes += line.text.len();
            lines.push(SampleLine { start, text: line.text.to_vec(), comment: comment.take() });
        } else if let Some(text) = uncommented(line.text) {
            // Rules and remarks may follow the headings.
            let has_x = |text: &[u8]| text.iter().any(|byte| byte.eq_ignore_ascii_case(&b'x'));
            let is_headings =
                |text: &[u8]| has_x(text) && SEPARATORS.iter().any(|&with| heading_row(text, with, |_| true).is_some());
            if lines.len() < 4 && is_headings(text) {
                comment = Some(text.to_vec());
            }
        }
    }
    Ok(lines)
}

/// The number of cells, without empty ones at the end.
fn width(cells: &[String]) -> usize {
    cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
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
    // Tabs that line columns up come in runs, unlike tabs that part cells.
    let cells = Splitter::new(separator).strings(&lines[index].text);
    let has_gaps = cells[..width(&cells)].iter().any(String::is_empty);
    let is_padding = |line: &SampleLine| Splitter::new(separator).strings(&line.text).len() != cells.len();
    let is_padded = separator == Separator::Byte(b'\t')
        && (has_gaps && lines[..index].iter().rev().take(50).any(is_padding) || has_gaps && index == 0);
    Some((if is_padded { Separator::Blank } else { separator }, index))
}

/// The first line that is a row, even a damaged one, given a `typical` row.
fn first_row(rows: &[Vec<String>], typical: usize) -> usize {
    let model = &rows[typical];
    let is_row = |cells: &Vec<String>| {
        let alike = cells.iter().zip(model).filter(|(cell, model)| is_number(cell) && is_number(model)).count();
        let starts_alike = cells.first().is_some_and(|cell| is_number(cell)) && is_number(&model[0]);
        alike >= 2 && (starts_alike || cells.len() == model.len() || alike == numbers(model))
    };
    rows.iter().position(is_row).unwrap_or(typical)
}

/// Whether the first of `rows` is the 0, 1, 2 that pandas writes above unnamed columns.
fn is_numbering(rows: &[Vec<String>]) -> bool {
    let [first, others @ ..] = rows else { return false };
    let skipped = usize::from(first[0].is_empty());
    let has_points = |row: &Vec<String>| row.iter().skip(skipped).all(|cell| cell.contains(['.', ',', 'e']));
    first[skipped..].iter().enumerate().all(|(index, cell)| *cell == index.to_string())
        && !others.is_empty()
        && (skipped == 1 || others.len() > 2 && others.iter().all(has_points))
}

/// The columns, from the nearest line or comment above the last of `lines` that names x and y.
fn named_fields(
    lines: &[SampleLine],
    separator: Separator,
    is_numeric: impl Fn(usize) -> bool + Copy,
) -> Option<Vec<Field>> {
    let row = Splitter::new(separator).strings(&lines.last()?.text);
    let mut above = lines.iter().rev().flat_map(|line| [Some(&line.text), line.comment.as_ref()]).skip(1).flatten();
    // The headings may be parted otherwise than the rows, or follow a word such as `columns:`.
    let readings = |text: &Vec<u8>| {
        let after_colon = text.iter().position(|&byte| byte == b':').map(|at| &text[at + 1..]);
        let texts = [Some(&text[..]), after_colon].into_iter().flatten();
        let all = texts.flat_map(|text| [separator].into_iter().chain(SEPARATORS).map(move |with| (text, with)));
        all.filter_map(|(text, with)| heading_row(text, with, is_numeric)).collect::<Vec<_>>()
    };
    let candidates: Vec<Vec<Field>> = above.by_ref().take(8).flat_map(readings).collect();
    let fitting = candidates.iter().find(|fields| (width(&row)..=row.len()).contains(&fields.len()));
    // Headings that do not fit still count if they are no comment; the rows then get the error.
    let plain = || lines.iter().rev().nth(1).and_then(|line| heading_row(&line.text, separator, is_numeric));
    fitting.cloned().or_else(plain)
}

fn heading_row(text: &[u8], separator: Separator, is_numeric: impl Fn(usize) -> bool) -> Option<Vec<Field>> {
    let mut cells = Splitter::new(separator).strings(text);
    if separator == Separator::Blank {
        // A unit is part of the heading before it.
        cells.retain(|cell| !cell.starts_with(['(', '[']));
    }
    headings::fields(&cells[..width(&cells)], is_numeric)
}

/// Refuses a coordinate that is named twice, and gives a warning if z is not named at all.
fn check_headings(fields: &[Field]) -> Result<Option<String>> {
    for axis in fields.iter().filter(|field| matches!(field.role, Role::Axis(_) | Role::Radius)) {
        if fields.iter().any(|other| other.role == Role::None && other.name == axis.name) {
            return Err(Error::new(format!("two columns are named {}", axis.name)).help("rename or remove one"));
        }
    }
    let is_flat = !fields.iter().any(|field| field.role == Role::Axis(2));
    Ok(is_flat.then(|| "no column is named z, so the particles lie at z = 0".into()))
}

fn decimal(rows: &[Vec<String>], fields: &[Field], separator: Separator) -> Result<Decimal> {
    let used = rows.iter().flat_map(|row| row.iter().zip(fields)).filter(|(_, field)| field.role != Role::None);
    let cells = used.map(|(cell, _)| cell).filter(|cell| is_number(cell));
    let with = |mark: char| cells.clone().filter(move |cell| cell.contains(mark));
    if with('.').count() > with(',').count() {
        return Ok(Decimal::Point);
    }
    let Some(example) = with(',').next() else { return Ok(Decimal::Either) };
    let could_group_thousands = |cell: &String| {
        cell.trim_start_matches('-')
            .split_once(',')
            .is_some_and(|(whole, rest)| (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3)
    };
    if separator == Separator::Byte(b',') && with(',').all(could_group_thousands) {
        return Err(Error::new(format!("the comma in {example} may mark decimals or thousands"))
            .help("save the file with decimal points and no thousands separators"));
    }
    Ok(Decimal::Comma)
}
