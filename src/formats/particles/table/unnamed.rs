//! What the columns of a table with no headings hold, judged by their number and values.

use crate::{
    Error, Result,
    formats::particles::{
        labels::Label,
        layout::{Decimal, Field, Role},
    },
};

/// Rows enough to tell a count from coordinates that happen to rise by one.
pub(super) const LEAST_COUNTED: usize = 8;

/// The columns, and a warning where the choice is in doubt. `kinds` says which are numeric; `has_index` that the
/// first numbers the rows; `is_scan` that the file is laid out as a laser scan, whose fourth column is an intensity.
pub(in crate::formats::particles) fn fields(
    kinds: &[bool],
    rows: &[Vec<String>],
    has_index: bool,
    is_scan: bool,
) -> Result<(Vec<Field>, Option<String>)> {
    let field = |(index, &is_numeric)| Field::new(format!("column_{}", index + 1), Role::None, is_numeric);
    let mut fields: Vec<Field> = kinds.iter().enumerate().map(field).collect();
    let numeric: Vec<usize> = (usize::from(has_index)..kinds.len()).filter(|&index| kinds[index]).collect();
    let values = |at: usize| {
        let column = numeric[at];
        rows.iter().filter_map(move |row| Decimal::Either.number(row.get(column)?.as_bytes()))
    };
    let count = numeric.len();
    if count < 2 {
        return Err(Error::new("expected columns of x, y and z"));
    }
    let counts_up = rows.len() >= LEAST_COUNTED && values(0).zip(values(0).skip(1)).all(|(a, b)| b == a + 1.0);
    if count > 3 && counts_up && values(count - 1).zip(values(count - 1).skip(1)).any(|(a, b)| a != b) {
        return Err(Error::new("the first column counts up, so it may be an id rather than x"));
    }
    let is_byte = |at| values(at).all(|value| value.fract() == 0.0 && (0.0..=255.0).contains(&value));
    let is_fraction = |at| values(at).all(|value| (0.0..=1.0).contains(&value));
    let starts: &[usize] = match count {
        6 => &[3],
        7 => &[4],
        9 => &[3, 6],
        10 => &[3, 4, 6],
        _ => &[],
    };
    // Red, green, blue and alpha would otherwise pass for a radius and a colour.
    let has_alpha = count == 7 && (3..7).all(is_byte) && values(6).all(|value| value == 255.0) && !is_scan;
    let is_color = |&start: &usize| (start..start + 3).all(is_byte) || count < 9 && (start..start + 3).all(is_fraction);
    let color = if has_alpha { Some(3) } else { starts.iter().copied().find(is_color) };
    let has_radius = (count == 4 || count == 7 && color == Some(4)) && !is_scan && values(3).all(|value| value >= 0.0);

    let mut assign = |at: usize, name: &str, role| fields[numeric[at]] = Field::new(name, role, true);
    (0..count.min(3)).for_each(|axis| assign(axis, ["x", "y", "z"][axis], Role::Axis(axis)));
    if has_radius {
        assign(3, "radius", Role::Radius);
    }
    if let Some(start) = color {
        (0..3).for_each(|channel| assign(start + channel, ["red", "green", "blue"][channel], Role::Color(channel)));
    }
    if let Some(names) = fields.iter_mut().find(|field| !field.is_numeric) {
        names.role = Role::Label(Label::Element);
    }
    let is_plain = count == 3 || count == 4 && has_radius || count == 6 && color.is_some();
    let names: Vec<&str> = fields.iter().take(12).map(|field| field.name.as_str()).collect();
    let warning = format!("its columns are taken as {}", names.join(" "));
    Ok((fields, (!is_plain).then_some(warning)))
}
