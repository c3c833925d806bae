//! What each field of a row means, for the formats that are columns.

use super::{
    Frame, Wanted,
    builder::{Builder, MAX_LENGTH, Rows},
    hints::Hints,
    labels::Label,
    masses,
    reader::Step,
    units::Unit,
};
use crate::{
    Error, Result,
    formats::{
        array::Words,
        input::Input,
        text::{self, expected},
    },
};
use glam::{DAffine3, DVec3};
use std::{iter, ops::Range};

/// What a column is for, besides being a number to colour or select by.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Role {
    None,
    Axis(usize),
    Radius,
    Diameter,
    Color(usize),
    /// A whole colour, written `#rrggbb`.
    HexColor,
    Label(Label),
    /// In daltons, perhaps, and then it tells the element.
    Mass,
}

impl Role {
    pub fn is_size(self) -> bool {
        matches!(self, Self::Radius | Self::Diameter)
    }
}

/// A run of one column's values.
pub(super) enum Values {
    Numbers(Vec<f64>),
    Text(Words),
}

/// Why a column may not be what its role says.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Doubt {
    None,
    /// Its heading has other meanings too.
    Heading,
    /// It was chosen for its place alone.
    Place,
}

/// One column of a file.
#[derive(Debug, Clone)]
pub(super) struct Field {
    pub name: String,
    pub role: Role,
    pub is_numeric: bool,
    pub doubt: Doubt,
    pub unit: Option<Unit>,
}

impl Field {
    pub fn new(name: impl Into<String>, role: Role, is_numeric: bool) -> Self {
        Self { name: name.into(), role, is_numeric, doubt: Doubt::None, unit: None }
    }

    /// The column at `index`, which has no heading.
    pub fn by_place(index: usize, is_numeric: bool) -> Self {
        Self::new(format!("column_{}", index + 1), Role::None, is_numeric)
    }

    fn is_offered(&self) -> bool {
        self.is_numeric && !self.name.is_empty() && !matches!(self.role, Role::Axis(_))
    }
}

/// The decimal mark of a file's numbers.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Decimal {
    Point,
    Comma,
    /// Not seen yet.
    Either,
}

impl Decimal {
    /// `word` as a number.
    #[inline(always)]
    pub fn number(self, word: &[u8]) -> Option<f64> {
        if self == Self::Point { text::number(word) } else { self.number_with_comma(word) }
    }

    #[inline(never)]
    fn number_with_comma(self, word: &[u8]) -> Option<f64> {
        match word.iter().position(|&byte| byte == b',' || byte == b'.') {
            None => text::number(word),
            // Beside decimal commas, a point groups thousands or is a slip.
            Some(at) if word[at] == b'.' => text::number(word).filter(|_| self == Self::Either),
            Some(at) if word.get(at + 1).is_some_and(u8::is_ascii_digit) => {
                let mut copy = [0; 64];
                let copy = copy.get_mut(..word.len())?;
                copy.copy_from_slice(word);
                copy[at] = b'.';
                text::number(copy)
            }
            Some(_) => None,
        }
    }

    /// `word` as a value of a numeric column: a number, a truth value, or NaN for a missing one.
    pub fn value(self, word: &[u8]) -> Option<f64> {
        let is_any = |spellings: &[&str]| spellings.iter().any(|known| word.eq_ignore_ascii_case(known.as_bytes()));
        self.number(word)
            .or_else(|| is_any(&["t", "true"]).then_some(1.0))
            .or_else(|| is_any(&["f", "false"]).then_some(0.0))
            .or_else(|| is_any(&["", "na", "n/a", "#n/a", "null", "none", "-"]).then_some(f64::NAN))
    }
}

/// `#rrggbb` or `#rrggbbaa`, from 0 to 1.
pub(super) fn hex_color(word: &[u8]) -> Option<[f32; 3]> {
    let digits = word.strip_prefix(b"#").filter(|digits| matches!(digits.len(), 6 | 8))?;
    let [_, channels @ ..] = u32::from_str_radix(str::from_utf8(&digits[..6]).ok()?, 16).ok()?.to_be_bytes();
    Some(channels.map(|channel| f32::from(channel) / 255.0))
}

/// How to turn the fields of a row into a particle.
pub(super) struct Layout {
    /// Each field, and its index in [`Rows::columns`] if it is kept.
    fields: Vec<(Field, Option<usize>)>,
    kept: usize,
    has_colors: bool,
    has_radius: bool,
    /// From the numbers in the column of sizes to radii in the unit of x.
    to_radius: f64,
    allows_more: bool,
    pub decimal: Decimal,
    /// From the coordinates in a row to real ones, if those differ.
    pub to_real: Option<DAffine3>,
}

impl Layout {
    /// The layout of rows of `fields`, and a builder for them. Of two fields with one role, the first has it.
    pub fn new(fields: &[Field], wanted: &Wanted, hints: &Hints) -> Result<(Self, Builder)> {
        let mut fields = fields.to_vec();
        hints.assign(&mut fields)?;
        let names: Vec<_> = fields.iter().filter(|field| field.is_offered()).map(|field| &field.name).collect();
        let wanted = &wanted.among(&names);
        let mut builder = Builder::new(&names, wanted);
        let has_size = fields.iter().any(|field| field.role.is_size());
        let has_radius = fields.iter().any(|field| field.role == Role::Radius);
        let has_colors = (0..3).all(|channel| fields.iter().any(|field| field.role == Role::Color(channel)));
        let may_be_atoms = masses::may_be_daltons(&fields);
        let mut roles = Vec::new();
        let mut slots = 0..;
        let fields = fields.iter().cloned().map(|mut field| {
            let slot = if field.is_offered() && wanted.has_column(&field.name) { slots.next() } else { None };
            match field.role {
                Role::Diameter if has_radius => field.role = Role::None,
                Role::Color(_) if !has_colors => field.role = Role::None,
                Role::HexColor if has_colors => field.role = Role::None,
                Role::Mass if has_size || !may_be_atoms => field.role = Role::None,
                Role::Label(_) | Role::Mass if wanted.skip_labels => field.role = Role::None,
                role if roles.contains(&role) => field.role = Role::None,
                role => roles.push(role),
            }
            (field, slot)
        });
        let fields: Vec<_> = fields.collect();
        let with_role = |role: Role| fields.iter().map(|(field, _)| field).find(|field| field.role == role);
        let to_x = |role: Role| in_unit_of(with_role(role), with_role(Role::Axis(0)));
        let scale = DVec3::new(1.0, to_x(Role::Axis(1))?, to_x(Role::Axis(2))?);
        let to_radius = if has_radius { to_x(Role::Radius)? } else { to_x(Role::Diameter)? / 2.0 };
        builder.white = if roles.contains(&Role::HexColor) { Some(1.0) } else { hints.color_max.map(|max| max as f32) };
        let layout = Self {
            fields,
            to_radius,
            kept: builder.kept.len(),
            has_colors: has_colors || roles.contains(&Role::HexColor),
            has_radius: has_size,
            allows_more: false,
            decimal: Decimal::Point,
            to_real: (scale != DVec3::ONE).then(|| DAffine3::from_scale(scale)),
        };
        Ok((layout, builder))
    }

    /// Lets rows differ after the last field that is used.
    pub fn ignore_unused_fields(&mut self) {
        let last = self.fields.iter().rposition(|(field, slot)| field.role != Role::None || slot.is_some());
        self.fields.truncate(last.map_or(0, |last| last + 1));
        self.allows_more = true;
    }

    /// Empty rows of this layout.
    pub fn rows(&self, capacity: u64) -> Rows {
        Rows::new(self.kept, capacity)
    }

    /// Reads a frame of `count` rows whose fields are parted by white space.
    pub fn read_frame(&self, mut builder: Builder, input: &mut Input, count: u64) -> Step<Frame> {
        builder.gather_rows(input, count, |block| {
            let mut rows = self.rows(block.count);
            for line in block.lines().filter(|line| line.is_row()) {
                self.read(text::tokens(line.text), &mut rows).map_err(|error| error.at_line(line.number))?;
            }
            Ok(rows)
        })?;
        Ok(self.finish(builder))
    }

    /// The frame that `builder` has gathered.
    pub fn finish(&self, builder: Builder) -> Frame {
        let size = self.fields.iter().find(|(field, _)| field.role.is_size());
        let doubtful_radius = size.filter(|(field, _)| field.doubt != Doubt::None).map(|(field, _)| field.name.clone());
        let has_false_radius = builder.has_false_radius;
        let mut frame = Frame { has_radius: self.has_radius, doubtful_radius, ..builder.finish() };
        if has_false_radius {
            frame.drop_radii();
        }
        frame
    }

    /// Adds the particle that `words` describe to `rows`.
    #[inline]
    pub fn read<'a>(&self, mut words: impl Iterator<Item = &'a [u8]>, rows: &mut Rows) -> Result<()> {
        let mut position = [0.0; 3];
        let mut radius = 0.0;
        let mut color = [0.0; 3];
        for (index, (field, slot)) in self.fields.iter().enumerate() {
            let Some(word) = words.next() else { return Err(self.wrong_width(index)) };
            match field.role {
                Role::None => {}
                Role::Label(label) => rows.label(label, text::unquoted(word)),
                Role::HexColor => color = hex_color(word).ok_or_else(|| self.wrong_number(field, word))?,
                Role::Mass => rows.weigh(|| self.decimal.number(word).unwrap_or(f64::NAN)),
                role => match (role, self.decimal.number(word).filter(|value| value.abs() <= MAX_LENGTH)) {
                    (Role::Axis(axis), Some(value)) => position[axis] = value,
                    (Role::Radius | Role::Diameter, Some(value @ 0.0..)) => radius = value * self.to_radius,
                    (Role::Radius, _) if field.doubt == Doubt::Place && self.decimal.value(word).is_some() => {
                        rows.has_false_radius = true;
                    }
                    (Role::Color(channel), Some(value @ 0.0..)) => color[channel] = value as f32,
                    _ => return Err(self.wrong_number(field, word)),
                },
            }
            if let Some(slot) = *slot {
                let value = self.decimal.value(word).ok_or_else(|| self.wrong_number(field, word))?;
                rows.columns[slot].push(value);
            }
        }
        if !self.allows_more
            && let Some(next) = words.next()
        {
            let more = iter::once(next).chain(words).take_while(|word| !word.starts_with(b"#")).enumerate();
            if let Some((last, _)) = more.filter(|(_, word)| !word.is_empty()).last() {
                return Err(self.wrong_width(self.fields.len() + last + 1));
            }
        }
        if let Some(to_real) = self.to_real {
            position = to_real.transform_point3(DVec3::from(position)).into();
            if !position.iter().all(|value| value.abs() <= MAX_LENGTH) {
                return Err(Error::new("this atom is too far outside the box").help("check the box"));
            }
        }
        rows.spheres.push([position[0], position[1], position[2], radius]);
        rows.colors.extend(self.has_colors.then_some(color));
        Ok(())
    }

    /// Whether the field at `index` is read at all.
    pub fn uses(&self, index: usize) -> bool {
        let (field, slot) = &self.fields[index];
        field.role != Role::None || slot.is_some()
    }

    /// The particles `numbers` of a frame, from their values of each field.
    pub fn read_columns(&self, columns: &[Values], numbers: Range<usize>) -> Result<Rows> {
        let count = numbers.len();
        let mut rows = self.rows(0);
        rows.spheres = vec![[0.0; 4]; count];
        rows.colors = vec![[0.0; 3]; if self.has_colors { count } else { 0 }];
        for ((field, slot), values) in iter::zip(&self.fields, columns) {
            let values = match values {
                Values::Numbers(values) => values,
                Values::Text(words) => {
                    read_words(field, words, numbers.start, &mut rows)?;
                    continue;
                }
            };
            let spheres = iter::zip(&mut rows.spheres, values);
            match field.role {
                Role::None | Role::HexColor => {}
                Role::Axis(axis) => spheres.for_each(|(sphere, value)| sphere[axis] = *value),
                Role::Radius
                    if field.doubt == Doubt::Place && !values.iter().all(|it| (0.0..=MAX_LENGTH).contains(it)) =>
                {
                    rows.has_false_radius = true;
                }
                Role::Radius | Role::Diameter => spheres.for_each(|(sphere, value)| sphere[3] = value * self.to_radius),
                Role::Mass => values.iter().for_each(|&mass| rows.weigh(|| mass)),
                Role::Color(channel) => {
                    iter::zip(&mut rows.colors, values).for_each(|(color, value)| color[channel] = *value as f32);
                }
                Role::Label(label) => values.iter().for_each(|&value| rows.label_by_number(label, value)),
            }
            if let Some(slot) = *slot {
                rows.columns[slot].clone_from(values);
            }
        }
        if let Some(to_real) = self.to_real {
            for sphere in &mut rows.spheres {
                to_real.transform_point3(DVec3::from_slice(sphere)).write_to_slice(sphere);
            }
        }
        check_values(&rows, numbers.start).map(|()| rows)
    }

    #[cold]
    fn wrong_width(&self, found: usize) -> Error {
        let names: Vec<&str> = self.fields.iter().take(20).map(|(field, _)| field.name.as_str()).collect();
        Error::new(format!("expected {} columns ({}), found {found}", self.fields.len(), names.join(" ")))
            .help("check this row, and any count of atoms above it")
    }

    #[cold]
    fn wrong_number(&self, field: &Field, word: &[u8]) -> Error {
        let kind = match field.role {
            Role::Axis(_) => "a finite number",
            Role::Radius | Role::Diameter | Role::Color(_) => "a number of zero or more",
            Role::HexColor => "a colour such as #ff8000",
            _ => "a number",
        };
        let error = expected(&format!("{kind} for {}", field.name), word);
        let has_other_mark = word.contains(if self.decimal == Decimal::Comma { &b'.' } else { &b',' });
        error.help(if has_other_mark {
            "use one decimal mark throughout, and no thousands separators"
        } else {
            "check this row, and any count of atoms above it"
        })
    }
}

/// Adds a column of text to `rows`, whose first is row `first` of the frame.
fn read_words(field: &Field, words: &Words, first: usize, rows: &mut Rows) -> Result<()> {
    for (at, word) in words.iter().enumerate() {
        let wrong = |kind: &str| expected(&format!("{kind} in row {} of `{}`", first + at, field.name), word);
        match field.role {
            Role::None | Role::Mass => break,
            Role::Label(label) => rows.label(label, word),
            Role::HexColor => rows.colors[at] = hex_color(word).ok_or_else(|| wrong("a colour such as #ff8000"))?,
            _ => return Err(wrong("a number, not text,").help("convert the column to numbers, or rename it")),
        }
    }
    Ok(())
}

/// Refuses `rows`, whose first is row `first` of the frame, if any is no particle.
fn check_values(rows: &Rows, first: usize) -> Result<()> {
    let is_sound = |sphere: &[f64; 4]| sphere.iter().all(|value| value.abs() <= MAX_LENGTH) && sphere[3] >= 0.0;
    if let Some(at) = rows.spheres.iter().position(|sphere| !is_sound(sphere)) {
        return Err(Error::new(format!("row {} has the x, y, z and radius {:?}", first + at, rows.spheres[at]))
            .help("coordinates must be finite, and a radius zero or more"));
    }
    match rows.colors.iter().position(|color| !color.iter().all(|value| (0.0..f32::INFINITY).contains(value))) {
        Some(at) => Err(Error::new(format!("row {} has the colour {:?}", first + at, rows.colors[at]))
            .help("a colour is three numbers from 0 to 1, or from 0 to 255")),
        None => Ok(()),
    }
}

/// The factor that takes `field` to the unit of `x`. Columns that name no unit are taken to share one.
fn in_unit_of(field: Option<&Field>, x: Option<&Field>) -> Result<f64> {
    let (Some(field @ Field { unit: Some(own), .. }), Some(x @ Field { unit: Some(unit), .. })) = (field, x) else {
        return Ok(1.0);
    };
    own.measured_in(*unit).ok_or_else(|| {
        Error::new(format!(
            "`{}` and `{}` are in pixels and in a length, and a pixel's size is not known",
            x.name, field.name
        ))
        .help("give both in one unit")
    })
}
