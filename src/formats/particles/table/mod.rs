//! CSV and plain columns, with or without headings.

mod cells;
mod sniff;
pub(super) mod unnamed;

use super::{
    Frame, ParticleFormat,
    elements::{self, Numbers},
    layout::{Decimal, Field, Layout},
    reader::{Reader, Request, Step, Stop},
};
use crate::{
    Error, Notice,
    formats::{Content, Format, Sign, input::Input},
    scene::Axis,
};
use cells::{Separator, Splitter, has_cells};

pub(in crate::formats) const FORMAT: Format = Format {
    name: "columns",
    extensions: &["csv", "tsv", "txt", "dat"],
    up: Axis::Z,
    sign: Sign::None,
    content: Content::Particles(ParticleFormat {
        takes_columns: true,
        ..ParticleFormat::new(|input, hints| Ok(Box::new(Table::open(input, hints)?)))
    }),
};

/// A table, whose first row the input has reached.
pub(super) struct Table {
    separator: Separator,
    decimal: Decimal,
    fields: Vec<Field>,
    /// Whether the file names its coordinates, or is all numbers: such text is no other format.
    pub is_certain: bool,
    /// A count of rows alone on a line above them, and that line.
    stated: Option<(u64, u64)>,
    /// How the columns were taken, where the file leaves room for doubt.
    note: Option<Notice>,
}

impl Reader for Table {
    fn next(&mut self, input: &mut Input, request: Request<'_>) -> Step<Frame> {
        let wanted = match request.wanted {
            _ if request.index > 0 => return Err(Stop::End),
            None => return Ok(Frame::default()),
            Some(wanted) => wanted,
        };
        let (mut layout, mut builder) = Layout::new(&self.fields, wanted, request.hints)?;
        layout.decimal = self.decimal;
        builder.gather(
            || input.block(u64::MAX),
            |block| {
                let mut rows = layout.rows(block.count);
                let mut splitter = Splitter::new(self.separator);
                for line in block.lines().filter(|line| has_cells(line.text)) {
                    let unclosed =
                        || line.error("a quote is not closed on this line").help("keep each row on one line");
                    let cells = splitter.split(line.text).ok_or_else(unclosed)?;
                    layout.read(cells, &mut rows).map_err(|error| error.at_line(line.number))?;
                }
                Ok(rows)
            },
        )?;
        if input.is_cut_off() {
            return Err(Stop::cut(input, "within its gzip data"));
        }
        if let Some((stated, line)) = self.stated.filter(|&(stated, _)| stated != builder.count()) {
            let error = Error::new(format!("this line states {stated} particles, but there are {}", builder.count()));
            return Err(error
                .at_line(line)
                .help("fix the count or remove it; XYZ needs a comment line after it")
                .into());
        }
        request.notices.extend(self.note.clone());
        let mut frame = layout.finish(builder);
        elements::settle(&mut frame, Numbers::Types, request.hints);
        Ok(frame)
    }
}
