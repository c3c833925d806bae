//! Protein Data Bank files, as the archive has them and as simulation programs write them.

mod atoms;
mod chains;
mod links;
mod proteins;
mod remarks;

use super::{
    Cell, Frame, ParticleFormat, Proteins,
    builder::torn,
    hints::Hints,
    molecule::Molecule,
    reader::{Reader, Request, Step, Stop},
};
use crate::{
    Notice, Result,
    formats::{
        Content, Format, Sign,
        detect::extension,
        input::{Input, Line, Mark},
        text,
    },
    scene::Axis,
};
use atoms::Dialect;
use links::Links;
use memchr::memmem;
use remarks::Assemblies;
use std::path::Path;

pub(super) const FORMAT: Format = Format {
    name: "PDB",
    extensions: &["pdb", "ent", "pqr", "pdb1"],
    up: Axis::Z,
    sign: Sign::Line(|lines| is_atom(lines[0].trim_ascii_start())),
    content: Content::Particles(ParticleFormat {
        has_models: true,
        ..ParticleFormat::new(|input, hints| Ok(Box::new(Pdb::new(input.path(), hints))))
    }),
};

/// The largest gzipped file that is searched to its end for bonds that will not be drawn.
const MAX_SEARCHED: u64 = 16 << 20;

/// A PDB file being read, and what its first frame says of them all.
#[derive(Default)]
pub(super) struct Pdb {
    first: Header,
    proteins: Proteins,
    first_count: u64,
    is_first_closed: bool,
    /// The first atom's record up to its position, if no other atom's starts so. It marks the start of a model.
    first_atom: Option<Vec<u8>>,
    /// Whether the models are the copies in an assembly, and so make one frame.
    merges_models: bool,
    is_named_pqr: bool,
    /// The bonds after the last model, once they have been looked for.
    closing_links: Option<Links>,
}

#[derive(Default)]
struct Header {
    cell: Option<Cell>,
    is_archived: bool,
    has_symmetry: bool,
    assemblies: Assemblies,
}

#[derive(Clone, Copy, PartialEq)]
enum Record {
    Atom,
    Bonds,
    Cell,
    Header,
    Title,
    Remark,
    /// Another record that may say how the structure was found.
    Method,
    Helix,
    Sheet,
    Model,
    End,
    ChainEnd,
    Other,
}

/// The columns `first` to `last` of `line`, counting from 1 as the format's guide does, without padding.
fn columns(line: &[u8], first: usize, last: usize) -> &[u8] {
    line.get(first - 1..last.min(line.len())).unwrap_or_default().trim_ascii()
}

fn record(line: &[u8]) -> Record {
    const NAMES: [(&str, Record); 15] = [
        ("ATOM", Record::Atom),
        ("HETATM", Record::Atom),
        ("CONECT", Record::Bonds),
        ("CRYST1", Record::Cell),
        ("HEADER", Record::Header),
        ("REMARK", Record::Remark),
        ("TITLE", Record::Title),
        ("EXPDTA", Record::Method),
        ("PARENT", Record::Method),
        ("HELIX", Record::Helix),
        ("SHEET", Record::Sheet),
        ("MODEL", Record::Model),
        ("ENDMDL", Record::End),
        ("END", Record::End),
        ("TER", Record::ChainEnd),
    ];
    // A serial number may have grown into the name.
    let ends = |rest: &[u8]| rest.first().is_none_or(|byte| !byte.is_ascii_alphabetic());
    let is = |name: &str| text::after(line, name).is_some_and(|rest| name.len() == 6 || ends(rest));
    NAMES.iter().find(|(name, _)| is(name)).map_or(Record::Other, |&(_, record)| record)
}

/// Whether `line` is a well-formed atom.
pub(super) fn is_atom(line: &[u8]) -> bool {
    record(line) == Record::Atom && atoms::is_well_formed(line)
}

impl Pdb {
    /// The archive calls the files of assemblies `.pdb1`, `.pdb2` and so on.
    pub fn new(path: &Path, hints: &Hints) -> Self {
        let extension = extension(path);
        let is_assembly = extension.strip_prefix("pdb").is_some_and(|number| text::count(number.as_bytes()).is_some());
        Self {
            merges_models: hints.merge_models.unwrap_or(is_assembly),
            is_named_pqr: extension == "pqr",
            ..Self::default()
        }
    }

    /// Whether another model starts in `line`, which follows `count` atoms whose records have the `usual` length.
    #[inline]
    fn is_interrupted(&self, line: &[u8], count: u64, usual: usize) -> bool {
        let Some(first) = &self.first_atom else { return false };
        count > 0 && line.starts_with(first) || line.len() > usual && memmem::find(&line[1..], first).is_some()
    }
}

impl Reader for Pdb {
    fn next(&mut self, input: &mut Input, request: Request<'_>) -> Step<Frame> {
        let mut molecule = request.wanted.map(Molecule::new);
        let mut header = Header::default();
        let mut links = Links::default();
        let mut records = proteins::Records::default();
        let mut title = String::new();
        let mut count = 0;
        let mut has_begun = false;
        let mut is_closed = false;
        let mut dialect = Dialect::default();
        dialect.is_pqr = self.is_named_pqr.then_some(true);
        let mut chain_ends = Vec::new();
        let mut models = 0;
        let mut last_length = 0;
        // Where the next frame would start.
        let mut end = input.mark();
        let is_last = loop {
            let Some(line) = input.line()? else { break true };
            // An indent, or the byte order mark of a joined file, must not hide an atom.
            let indent = line.text.iter().take_while(|byte| !byte.is_ascii_graphic()).count();
            let line = Line { text: &line.text[indent..], ..line };
            let kind = record(line.text);
            if count == 0 && request.index == 0 && matches!(kind, Record::Title | Record::Remark | Record::Method) {
                records.add_text(line.text);
            }
            match kind {
                Record::Atom
                | Record::Model
                | Record::Cell
                | Record::Header
                | Record::Title
                | Record::Helix
                | Record::Sheet
                    if is_closed && !self.merges_models =>
                {
                    break false;
                }
                Record::Model if count > 0 && !self.merges_models => {
                    if request.index > 0 && self.is_first_closed && count < self.first_count {
                        return Err(torn(line.number));
                    }
                    break false;
                }
                _ if (request.index > 0 || is_closed && !self.merges_models)
                    && self.is_interrupted(line.text, count, last_length) =>
                {
                    if is_closed {
                        break false;
                    }
                    return Err(torn(line.number));
                }
                Record::Atom => {
                    if request.index == 0 && count == 0 {
                        self.first_atom = line.text.get(..27).map(<[u8]>::to_vec);
                    } else if request.index == 0 {
                        self.first_atom.take_if(|first| line.text.starts_with(first));
                    }
                    if count == 0 && (records.has_plddt() || self.proteins.has_plddt) {
                        molecule = request.wanted.map(Molecule::with_b_factors);
                    }
                    count += 1;
                    last_length = line.text.len();
                    is_closed = false;
                    if let Some(molecule) = &mut molecule {
                        dialect.add_atom(line, molecule)?;
                    }
                }
                Record::ChainEnd => chain_ends.extend(molecule.as_ref().map(Molecule::count)),
                Record::Bonds if molecule.is_some() => links.add(line.text),
                Record::Cell => (header.cell, header.has_symmetry) = cell(line.text),
                Record::Header => header.is_archived = columns(line.text, 63, 66).len() == 4,
                // The title of an entry may have any words in it, and that of a frame from GROMACS has this.
                Record::Title if count == 0 && text::holds(line.text, " t=") => title = text::printable(line.text),
                Record::Remark if request.index == 0 => header.assemblies.read(line),
                Record::Helix => records.add_helix(line.text),
                Record::Sheet => records.add_strand(line.text),
                Record::Model => {
                    has_begun = true;
                    models += 1;
                }
                Record::End => (is_closed, has_begun) = (count > 0, false),
                _ => {}
            }
            end = input.mark();
        };
        input.seek(end)?;
        if is_last && !is_closed {
            let is_short = request.index > 0 && count < self.first_count && (count > 0 || has_begun);
            if is_short || input.is_cut_off() {
                return Err(Stop::cut(input, "within a model"));
            }
            if request.index == 0 && (has_begun || header.is_archived) {
                request
                    .notices
                    .push(Notice::Warning("there is no END or ENDMDL after the atoms, so some may be missing".into()));
            }
        }
        if count == 0 {
            return Err(Stop::End);
        }
        let cell = header.cell.or(self.first.cell);
        let mut proteins = records.finish();
        if request.index == 0 {
            self.proteins = proteins.clone();
            request.notices.extend(header.assemblies.warning().map(Notice::Warning));
            if self.merges_models && models > 1 && request.hints.merge_models.is_none() {
                let chosen = format!("its {models} models are drawn together, as one assembly");
                request.notices.push(Notice::guess(chosen, "`merge_models = false`"));
            }
            self.first = header;
            self.first_count = count;
            self.is_first_closed = is_closed;
        }
        let Some(molecule) = molecule else { return Ok(Frame::default()) };
        // The models of one entry share its head.
        proteins.has_plddt = self.proteins.has_plddt;
        if proteins.segments.is_empty() && count == self.first_count {
            proteins.segments = self.proteins.segments.clone();
        }
        if links.ends.is_empty() && !is_last && self.closing_links.is_none() {
            self.closing_links = Some(closing_links(input.path(), count, request.hints)?);
        }
        let links = self.closing_links.as_ref().filter(|_| links.ends.is_empty()).unwrap_or(&links);
        let mut frame = Frame {
            cell,
            cell_is_crystal: cell.is_some() && (self.first.is_archived || self.first.has_symmetry),
            assemblies: if self.merges_models && models > 1 { Vec::new() } else { self.first.assemblies.whole() },
            has_radius: dialect.is_pqr == Some(true),
            proteins,
            ..molecule.finish(&links.ends, &links.orders)?
        };
        frame.read_moment(&title);
        frame.timed_in("ps");
        chains::name(&mut frame, &chain_ends);
        frame.centre_cell_if_atoms_are();
        Ok(frame)
    }

    fn find_next(&mut self, input: &mut Input) -> Result<bool> {
        let Some(first) = &self.first_atom else { return Ok(false) };
        let mut has_atoms = false;
        loop {
            let start = input.mark();
            let Some(line) = input.line()? else { return Ok(false) };
            let kind = record(line.text);
            // The next model may start in the middle of a torn line.
            let own = usize::from(!has_atoms).min(line.text.len());
            let inside = [&first[..], b"CRYST1"].into_iter().find_map(|start| memmem::find(&line.text[own..], start));
            if let Some(at) = inside.or((has_atoms && kind == Record::Model).then_some(0)) {
                return input.seek(Mark { offset: start.offset + (own + at) as u64, ..start });
            }
            has_atoms |= kind == Record::Atom;
        }
    }
}

/// The bonds after the last model of a file whose models have `atoms` atoms, without reading the models between.
fn closing_links(path: &Path, atoms: u64, hints: &Hints) -> Result<Links> {
    let mut input = Input::text(path)?;
    let mut links = Links::default();
    match input.remaining() {
        // Room for two full lines an atom.
        Some(length) => _ = input.seek(Mark { offset: length.saturating_sub(164 * (atoms + 10)), lines: 0 })?,
        None if hints.skips_bonds && path.metadata()?.len() > MAX_SEARCHED => return Ok(links),
        None => {}
    }
    while let Some(line) = input.line()? {
        match record(line.text) {
            Record::Atom => links = Links::default(),
            Record::Bonds => links.add(line.text),
            _ => {}
        }
    }
    Ok(links)
}

/// The cell in a CRYST1 record, and whether its space group has any symmetry.
fn cell(line: &[u8]) -> (Option<Cell>, bool) {
    let fields = [(7, 15), (16, 24), (25, 33), (34, 40), (41, 47), (48, 54)];
    let numbers = text::finite_numbers(text::words(&line[6..]).take(6))
        .or_else(|| text::finite_numbers(fields.into_iter().map(|(first, last)| columns(line, first, last))));
    let cell = match numbers.as_deref() {
        Some(&[a, b, c, alpha, beta, gamma]) => Cell::from_angles([a, b, c], [alpha, beta, gamma]),
        _ => None,
    };
    (cell, !matches!(columns(line, 56, 66), b"" | b"P 1" | b"P1"))
}
