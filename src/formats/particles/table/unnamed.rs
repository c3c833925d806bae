//! What the columns of a table with no headings hold, judged by their number and values.

use crate::{
    Error, Notice, Result,
    formats::particles::{
        hints::Hints,
        labels::Label,
        layout::{Decimal, Doubt, Field, Role},
    },
    notice::undecided,
};

/// Rows enough to tell a count from coordinates that happen to rise by one.
pub(super) const LEAST_COUNTED: usize = 8;
/// The highest number that passes for a type. It takes in atomic numbers.
const LAST_TYPE: f64 = 118.0;
const KEY: &str = "a row of headings, or a key such as `columns = { x = 2, y = 3, z = 4 }`";

/// The columns, and a note where the choice is in doubt. `kinds` says which are numeric; `has_index` that the
/// first numbers the rows; `is_scan` that the file is laid out as a laser scan, whose fourth column is an intensity.
pub(in crate::formats::particles) fn fields(
    kinds: &[bool],
    rows: &[Vec<String>],
    has_index: bool,
    is_scan: bool,
    hints: &Hints,
) -> Result<(Vec<Field>, Option<Notice>)> {
    let mut fields: Vec<_> = kinds.iter().enumerate().map(|(index, &kind)| Field::by_place(index, kind)).collect();
    if hints.has(Role::Axis(0)) {
        return Ok((fields, None));
    }
    let numeric: Vec<usize> = (usize::from(has_index)..kinds.len()).filter(|&index| kinds[index]).collect();
    let number = |row: &Vec<String>, column: usize| Decimal::Either.number(row.get(column)?.as_bytes());
    let values: Vec<Vec<f64>> =
        numeric.iter().map(|&at| rows.iter().filter_map(|row| number(row, at)).collect()).collect();
    if values.len() < 2 {
        return Err(Error::new("expected columns of x, y and z").help("give each particle a row of its coordinates"));
    }
    let leading = if rows.len() >= LEAST_COUNTED { leading_columns(&values)? } else { &[] };
    let values = &values[leading.len()..];
    let color = first_channel(values, is_scan);

    let mut assign = |at: usize, name: &str, role| fields[numeric[at]] = Field::new(name, role, true);
    for (at, &name) in leading.iter().enumerate() {
        assign(at, name, if name == "type" { Role::Label(Label::Type) } else { Role::None });
    }
    for (axis, name) in ["x", "y", "z"].into_iter().enumerate().take(values.len()) {
        assign(leading.len() + axis, name, Role::Axis(axis));
    }
    for (channel, name) in ["red", "green", "blue"].into_iter().enumerate() {
        color.into_iter().for_each(|start| assign(leading.len() + start + channel, name, Role::Color(channel)));
    }
    // Whether it is a radius depends on the spacing, so the figure decides that and says so.
    if (values.len() == 4 || values.len() == 7 && color == Some(4)) && !is_scan {
        let field = &mut fields[numeric[leading.len() + 3]];
        field.role = Role::Radius;
        field.doubt = Doubt::Place;
    }
    if let Some(names) = fields.iter_mut().find(|field| !field.is_numeric) {
        names.role = Role::Label(Label::Element);
    }
    let is_plain = leading.is_empty() && (values.len() == 3 || values.len() == 4 && !is_scan);
    let names: Vec<&str> = fields.iter().take(12).map(|field| field.name.as_str()).collect();
    let note = Notice::guess(format!("its columns are taken as {}", names.join(" ")), "`columns`");
    Ok((fields, (!is_plain && hints.columns.is_empty()).then_some(note)))
}

/// The names of the columns of whole numbers that stand before the coordinates.
fn leading_columns(values: &[Vec<f64>]) -> Result<&'static [&'static str]> {
    let [first, second, _, _, ..] = values else { return Ok(&[]) };
    let is_whole = |column: &[f64]| column.iter().all(|value| value.fract() == 0.0);
    let is_type = |column: &[f64]| {
        is_whole(column)
            && column.iter().all(|value| (0.0..=LAST_TYPE).contains(value))
            && 2 * distinct(column) <= column.len()
    };
    // The z of flat data is all one number.
    let is_position = |start: usize| {
        values.get(start..start + 3).is_some_and(|axes| {
            !is_whole(&axes[0]) && !is_whole(&axes[1]) && (!is_whole(&axes[2]) || distinct(&axes[2]) == 1)
        })
    };
    let is_id = is_whole(first) && distinct(first) == first.len();
    if is_id && is_type(second) && is_position(2) {
        return Ok(&["id", "type"]);
    }
    let counts_up = first.windows(2).all(|pair| pair[1] == pair[0] + 1.0);
    if counts_up && distinct(&values[values.len() - 1]) > 1 || is_id && is_position(1) {
        return Err(undecided("the first column", ["an id", "x"], KEY));
    }
    if !is_type(first) || !is_position(1) {
        return Ok(&[]);
    }
    // Planes at whole values of x, with radii after z, look the same but for the size of the fourth column.
    let widest = spread(&values[1]).max(spread(&values[2]));
    if values[3].iter().all(|&value| value > 0.0 && value < widest / 4.0) {
        return Err(undecided("the first four columns", ["type x y z", "x y z radius"], KEY));
    }
    Ok(&["type"])
}

/// Where three columns start that could be a colour.
fn first_channel(values: &[Vec<f64>], is_scan: bool) -> Option<usize> {
    let is_byte = |column: &Vec<f64>| column.iter().all(|value| value.fract() == 0.0 && (0.0..=255.0).contains(value));
    let is_fraction = |column: &Vec<f64>| column.iter().all(|value| (0.0..=1.01).contains(value));
    let starts: &[usize] = match values.len() {
        // Red, green, blue and alpha would otherwise pass for a radius and a colour.
        7 if !is_scan && values[3..].iter().all(is_byte) && values[6].iter().all(|&alpha| alpha == 255.0) => &[3],
        6 => &[3],
        7 => &[4],
        9 => &[3, 6],
        10 => &[3, 4, 6],
        _ => &[],
    };
    starts.iter().copied().find(|&start| {
        let channels = &values[start..start + 3];
        channels.iter().all(is_byte) || values.len() < 9 && channels.iter().all(is_fraction)
    })
}

fn distinct(column: &[f64]) -> usize {
    let mut sorted = column.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted.dedup();
    sorted.len()
}

fn spread(column: &[f64]) -> f64 {
    column.iter().copied().fold(f64::MIN, f64::max) - column.iter().copied().fold(f64::MAX, f64::min)
}
