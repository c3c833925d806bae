//! The arrays of one frame in memory, as the columns of a table.

use crate::{
    Error, Notice, Result,
    data::{Meaning, Points},
    formats::{
        array::{Kind, View},
        particles::{
            headings,
            hints::Hints,
            labels::Label,
            layout::{Field, Role, hex_color},
            npy::{self, Arrangement, SAMPLE_ROWS},
        },
        text::expected,
    },
};

/// The most numbers in a row of values.
const MAX_WIDTH: usize = 256;

/// Arrays of one axis and one length, and what each holds.
pub(super) struct Columns<'a> {
    pub frames: usize,
    pub rows: usize,
    pub views: Vec<View<'a>>,
    pub fields: Vec<Field>,
    pub note: Option<Notice>,
    /// Whether the colours are bytes, which run to 255 however dark they are.
    pub has_byte_colors: bool,
    is_stack: bool,
}

impl<'a> Columns<'a> {
    /// The columns of `frame`, which must exist unless it is 0.
    pub fn of(points: &'a Points, frame: usize, hints: &Hints) -> Result<Self> {
        let mut given = Vec::new();
        for (meaning, name, array) in &points.columns {
            given.push((*meaning, View::new(name, array)?));
        }
        let (headed, stated): (Vec<_>, Vec<_>) = given.into_iter().partition(|it| it.0 == Meaning::ByHeading);
        let mut columns = Self {
            frames: 1,
            rows: headed.iter().find_map(|(_, view)| view.shape.first().copied()).unwrap_or(0),
            views: Vec::new(),
            fields: Vec::new(),
            note: None,
            has_byte_colors: false,
            is_stack: false,
        };
        if let Some(positions) = &points.positions {
            columns.add_positions(View::new("positions", positions)?, frame, hints)?;
        }
        let headed = headed.iter().map(|(_, view)| columns.single(&columns.in_frame(view, frame)));
        columns.add_headed(headed.collect::<Result<_>>()?, hints)?;
        let has_elements = stated.iter().any(|(meaning, _)| *meaning == Meaning::Elements);
        for (meaning, view) in stated {
            columns.add_stated(meaning, columns.in_frame(&view, frame))?;
        }
        if has_elements {
            columns.take_role(|role| role == Role::Mass);
        }
        Ok(columns)
    }

    fn add_positions(&mut self, array: View<'a>, frame: usize, hints: &Hints) -> Result<()> {
        let lengths: Vec<u64> = array.shape.iter().map(|&length| length as u64).collect();
        let Arrangement { frames, rows, width, is_stack, is_transposed } =
            Arrangement::of(&lengths, matches!(array.kind, Kind::Record(_)))
                .filter(|_| !array.is_text())
                .ok_or_else(|| array.mismatch("numbers in a shape such as (N, 3), (N, 4) or (frames, N, 3)"))?;
        self.frames = frames as usize;
        self.rows = if frames == 0 { 0 } else { rows as usize };
        self.is_stack = is_stack;
        let array = if is_stack { array.row(frame) } else { array };
        (self.fields, self.note) = if let Kind::Record(numbers) = &array.kind {
            self.views.extend(numbers.iter().map(|number| array.field(number)));
            npy::named_fields(numbers, hints)?
        } else {
            self.views.extend((0..width).map(|at| if is_transposed { array.row(at) } else { array.column(at) }));
            let sample = || Ok(self.views.iter().map(|view| view.numbers(0..self.rows.min(SAMPLE_ROWS))).collect());
            npy::unnamed_fields(width, &sample, hints)?
        };
        Ok(())
    }

    /// Adds columns whose headings say what they hold. They hold the coordinates too, unless an array has.
    fn add_headed(&mut self, views: Vec<View<'a>>, hints: &Hints) -> Result<()> {
        let axes: &[&str] = if self.fields.is_empty() { &[] } else { &["x", "y", "z"] };
        let names: Vec<String> =
            axes.iter().copied().chain(views.iter().map(|view| view.name)).map(Into::into).collect();
        let is_numeric = |at: usize| at < axes.len() || !views[at - axes.len()].is_text();
        let mut fields = headings::fields_or_unassigned(&names, &is_numeric, hints).ok_or_else(|| {
            expected("columns for x, y and z", names.join(" ").as_bytes()).help("name them so, or set `columns`")
        })?;
        if axes.is_empty() {
            self.note = headings::check(&fields, hints)?;
        }
        let mut fields = fields.split_off(axes.len());
        for (field, view) in fields.iter_mut().zip(&views) {
            let sample = view.words(0..self.rows.min(SAMPLE_ROWS));
            if field.role == Role::None && view.is_text() && sample.iter().all(|word| hex_color(word).is_some()) {
                field.role = Role::HexColor;
            }
            // What only its place suggested gives way to a heading.
            self.take_role(|role| role == field.role || role.is_size() && field.role.is_size());
        }
        self.fields.extend(fields);
        self.views.extend(views);
        Ok(())
    }

    fn add_stated(&mut self, meaning: Meaning, view: View<'a>) -> Result<()> {
        let role = match meaning {
            Meaning::Colors => return self.add_colors(view),
            Meaning::ByHeading | Meaning::Values => return self.add_values(view),
            Meaning::Radii => Role::Radius,
            Meaning::Masses => Role::Mass,
            Meaning::Elements => Role::Label(Label::Element),
            Meaning::Types => Role::Label(Label::Type),
            Meaning::Residues => Role::Label(Label::Residue),
            Meaning::Chains => Role::Label(Label::Chain),
        };
        let view = self.single(&view)?;
        self.take_role(|other| other == role || other.is_size() && role.is_size());
        self.push(Field::new(view.name, role, !view.is_text()), view);
        Ok(())
    }

    fn add_values(&mut self, view: View<'a>) -> Result<()> {
        match (&view.kind, view.shape) {
            (Kind::Number(_), &[rows, width @ 2..=MAX_WIDTH]) if rows == self.rows => {
                for at in 0..width {
                    self.push(Field::new(format!("{}_{at}", view.name), Role::None, true), view.column(at));
                }
            }
            (Kind::Number(_), _) => self.push(Field::new(view.name, Role::None, true), self.single(&view)?),
            _ => return Err(view.mismatch("numbers")),
        }
        Ok(())
    }

    fn add_colors(&mut self, view: View<'a>) -> Result<()> {
        self.take_role(|role| matches!(role, Role::Color(_) | Role::HexColor));
        match (&view.kind, view.shape) {
            (Kind::Text(_), _) => self.push(Field::new(view.name, Role::HexColor, false), self.single(&view)?),
            (Kind::Number(_), &[rows, 3 | 4]) if rows == self.rows => {
                self.has_byte_colors = view.has_type("u1");
                for (channel, name) in ["red", "green", "blue"].into_iter().enumerate() {
                    self.push(Field::new(name, Role::Color(channel), true), view.column(channel));
                }
            }
            _ => return Err(self.wrong_shape(&view, "rows of red, green and blue")),
        }
        Ok(())
    }

    /// The part of `view` that belongs to `frame`, if it changes from frame to frame.
    fn in_frame(&self, view: &View<'a>, frame: usize) -> View<'a> {
        if self.is_stack && view.shape.starts_with(&[self.frames, self.rows]) { view.row(frame) } else { view.clone() }
    }

    /// `view` as one value for each particle.
    fn single(&self, view: &View<'a>) -> Result<View<'a>> {
        match (&view.kind, view.shape) {
            (Kind::Number(_) | Kind::Text(_), &[rows]) if rows == self.rows => Ok(view.clone()),
            (Kind::Number(_) | Kind::Text(_), &[rows, 1]) if rows == self.rows => Ok(view.column(0)),
            _ => Err(self.wrong_shape(view, "values")),
        }
    }

    fn wrong_shape(&self, view: &View, what: &str) -> Error {
        view.mismatch(&format!("{} {what}", self.rows)).help("give one for each particle")
    }

    fn take_role(&mut self, is_taken: impl Fn(Role) -> bool) {
        self.fields.iter_mut().filter(|field| is_taken(field.role)).for_each(|field| field.role = Role::None);
    }

    fn push(&mut self, field: Field, view: View<'a>) {
        self.fields.push(field);
        self.views.push(view);
    }
}
