//! The data files that LAMMPS reads with `read_data` and writes with `write_data`.

mod guess;
mod header;
mod ids;
mod sections;
mod styles;
mod types;

use super::{
    Column, Frame, ParticleFormat, Wanted,
    builder::{check_rows, too_many_rows},
    hints::Hints,
    layout::Layout,
    reader::{Request, Step, Stop},
    topology::with_column,
};
use crate::{
    Error, Notice, Result,
    formats::{Content, Format, Sign, input::Input, source::check_whole},
    scene::Axis,
};
use header::Header;
use ids::Ids;
use sections::{Heading, Table, next_row};
use types::Types;

pub(super) const FORMAT: Format = Format {
    name: "LAMMPS data",
    extensions: &["data", "lmp"],
    up: Axis::Z,
    sign: Sign::Line(header::is_header),
    content: Content::Particles(ParticleFormat {
        id_column: Some(ID),
        ..ParticleFormat::new(|_, _| Ok(Box::new(read)))
    }),
};

const ID: &str = "id";

/// A section with a row for some or all atoms, each of which starts with its id.
struct PerAtom {
    /// Its columns, and the value of an atom that has no row.
    columns: &'static [(&'static str, f64)],
    /// Its rows, if any of those is wanted.
    table: Option<Table>,
}

const VELOCITIES: &[(&str, f64)] = &[("vx", 0.0), ("vy", 0.0), ("vz", 0.0)];
const ELLIPSOIDS: &[(&str, f64)] = &[
    ("shapex", 0.0),
    ("shapey", 0.0),
    ("shapez", 0.0),
    ("quatw", 1.0),
    ("quati", 0.0),
    ("quatj", 0.0),
    ("quatk", 0.0),
];

/// The sections, which may come in any order.
#[derive(Default)]
struct Body {
    atoms: Option<Frame>,
    types: Types,
    bonds: Option<Table>,
    per_atom: Vec<PerAtom>,
}

fn read(input: &mut Input, request: Request<'_>) -> Step<Frame> {
    if request.index > 0 {
        return Err(Stop::End);
    }
    let Some(wanted) = request.wanted else { return Ok(Frame::default()) };
    let header = Header::read(input)?;
    let mut body = Body::default();
    let start = input.mark();
    while let Some(heading) = Heading::next(input)? {
        match heading.name.as_str() {
            "atoms" if body.atoms.is_some() => return Err(heading.error("this is a second Atoms section").into()),
            "atoms" if header.atoms > 0 => {
                check_rows(input, header.atoms, header.atoms_line)?;
                let names = styles::choose(input, start, &header, &heading, request.hints, request.notices)?;
                body.atoms = Some(atoms(input, &header, &names, wanted)?);
            }
            "masses" => body.types.read_masses(input)?,
            "atom type labels" => body.types.read_labels(input)?,
            "bonds" if header.bonds > 0 => body.bonds = Some(Table::read(input, header.bonds, "bonds", 2..4)?),
            "velocities" => body.per_atom.push(PerAtom::read(
                input,
                header.atoms,
                "velocities",
                VELOCITIES,
                wanted,
                request.notices,
            )?),
            "ellipsoids" => {
                body.per_atom.push(PerAtom::read(
                    input,
                    header.ellipsoids,
                    "ellipsoids",
                    ELLIPSOIDS,
                    wanted,
                    request.notices,
                )?);
            }
            _ => {}
        }
    }
    check_whole(input)?;
    if header.bonds > 0 && body.bonds.is_none() {
        let warning = format!("the header states {} bonds, but there is no Bonds section", header.bonds);
        request.notices.push(Notice::Warning(warning));
    }
    body.finish(input, &header, wanted)
}

/// The Atoms section, whose columns are `names`.
fn atoms(input: &mut Input, header: &Header, names: &[String], wanted: &Wanted) -> Step<Frame> {
    let fields = styles::fields(names, input.peek_row()?.map(|line| line.text).unwrap_or_default());
    // Other sections refer to ids and types.
    let needs_ids = header.bonds > 0 || [VELOCITIES, ELLIPSOIDS].iter().any(|columns| is_any_wanted(columns, wanted));
    let wanted = Wanted { skip_labels: false, ..with_column(wanted, needs_ids.then_some(ID)) };
    let (layout, builder) = Layout::new(&fields, &wanted, &Hints::default())?;
    let frame = layout.read_frame(builder, input, header.atoms)?;
    match input.peek_row()? {
        Some(line) if Heading::of(line).is_none() => Err(too_many_rows(header.atoms, line.number).into()),
        _ => Ok(frame),
    }
}

fn is_any_wanted(columns: &[(&str, f64)], wanted: &Wanted) -> bool {
    columns.iter().any(|(name, _)| wanted.has_column(name))
}

impl PerAtom {
    fn read(
        input: &mut Input,
        count: u64,
        what: &'static str,
        columns: &'static [(&'static str, f64)],
        wanted: &Wanted,
        notices: &mut Vec<Notice>,
    ) -> Step<Self> {
        if is_any_wanted(columns, wanted) {
            return Ok(Self { columns, table: Some(Table::read(input, count, what, 0..columns.len() + 1)?) });
        }
        let mut rows = 0;
        while next_row(input)?.is_some() {
            rows += 1;
        }
        if rows < count {
            notices
                .push(Notice::Warning(format!("the file has only {rows} of its {count} {what}, and may be cut off")));
        }
        Ok(Self { columns, table: None })
    }

    fn add_to(&self, frame: &mut Frame, ids: &Ids, wanted: &Wanted) -> Result<()> {
        frame.column_names.extend(self.columns.iter().map(|&(name, _)| name.to_owned()));
        let Some(table) = &self.table else { return Ok(()) };
        let atoms = ids.atoms_in(table, 0)?;
        for (place, &(name, absent)) in self.columns.iter().enumerate().filter(|(_, (name, _))| wanted.has_column(name))
        {
            let mut values = vec![absent; frame.spheres.len()];
            atoms.iter().enumerate().for_each(|(row, &atom)| values[atom as usize] = table.value(row, place + 1));
            frame.columns.push(Column { name: name.to_owned(), values });
        }
        Ok(())
    }
}

impl Body {
    fn finish(self, input: &Input, header: &Header, wanted: &Wanted) -> Step<Frame> {
        let mut frame = match self.atoms {
            Some(frame) => frame,
            None if header.atoms == 0 => return Err(Stop::End),
            None => return Err(Stop::cut(input, "before its Atoms section")),
        };
        let ids = frame.columns.iter().find(|column| column.name == ID);
        let is_referred_to = self.bonds.is_some() || self.per_atom.iter().any(|section| section.table.is_some());
        let ids = Ids::new(ids.filter(|_| is_referred_to).map_or(&[], |ids| &ids.values))?;
        if let Some(bonds) = &self.bonds {
            let ends = ids.atoms_in(bonds, 0)?.into_iter().zip(ids.atoms_in(bonds, 1)?);
            frame.bonds = ends.filter(|(a, b)| a != b).map(|(a, b)| [a.min(b), a.max(b)]).collect();
            frame.has_all_bonds = true;
        }
        self.per_atom.iter().try_for_each(|section| section.add_to(&mut frame, &ids, wanted))?;
        frame.columns.retain(|column| wanted.has_column(&column.name));
        self.types.apply(&mut frame, wanted);
        Ok(Frame { cell: header.cell(), in_angstrom: header.units.in_angstrom, step: header.step, ..frame })
    }
}

fn not_a_data_file() -> Error {
    Error::new("the header has no line such as `100 atoms`")
        .help("give the file that `read_data` reads or `write_data` writes, not an input script or a molecule template")
}
