//! What an mmCIF entry says of its proteins.

use super::entry::{Category, number};
use crate::formats::{
    particles::{Proteins, ResidueId, Segment, Structure},
    text,
};

/// From the categories `struct_conf`, `struct_sheet_range` and `ma_qa_metric`.
pub(super) fn interpret(conformations: &Category, strands: &Category, metrics: &Category) -> Proteins {
    let conformations = conformations.rows().filter_map(|row| segment(structure(row("conf_type_id"))?, &row));
    let strands = strands.rows().filter_map(|row| segment(Structure::Strand, &row));
    let has_plddt = metrics.rows().any(|row| ["type", "name"].into_iter().any(|item| text::holds(row(item), "plddt")));
    Proteins { has_plddt, segments: conformations.chain(strands).collect() }
}

/// Turns and bends are none, nor is a polyproline helix, which is as extended as a strand.
fn structure(kind: &[u8]) -> Option<Structure> {
    match text::after(kind, "HELX") {
        Some(rest) => (!text::holds(rest, "_pp_")).then_some(Structure::Helix),
        None => text::after(kind, "STRN").map(|_| Structure::Strand),
    }
}

/// Its residues are named as those of the atoms are: by the authors, or else by the archive.
fn segment<'a>(structure: Structure, row: &impl Fn(&str) -> &'a [u8]) -> Option<Segment> {
    let item = |end: &str, name: &str| {
        ["auth", "label"].into_iter().map(|scheme| row(&format!("{end}_{scheme}_{name}"))).find(|it| !it.is_empty())
    };
    let residue =
        |end: &str| Some(ResidueId::new(number(item(end, "seq_id")?)?, row(&format!("pdbx_{end}_pdb_ins_code"))));
    let chain = text::printable(item("beg", "asym_id").unwrap_or_default());
    Some(Segment { structure, chain, first: residue("beg")?, last: residue("end")? })
}
