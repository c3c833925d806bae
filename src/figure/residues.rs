//! What the names of residues mean.

/// Water, as the Protein Data Bank and the common force fields name it.
const WATER: &str = "HOH DOD H2O D2O WAT SOL TIP TIP3 TIP4 TIP5 TP3 TP4 TP5 T3P T4P T5P SPC SPCE OPC";
/// Amino acids, with the names that force fields give to their charged states and caps.
const AMINO_ACIDS: &str = "ALA ARG ASN ASP CYS GLN GLU GLY HIS ILE LEU LYS MET PHE PRO SER THR TRP TYR VAL \
    MSE SEC PYL UNK HID HIE HIP HSD HSE HSP CYX CYM ASH GLH LYN ACE NME";
const NUCLEOTIDES: &str = "A C G U T I N DA DC DG DT DU DI RA RC RG RU ADE CYT GUA THY URA";

pub(super) fn is_water(residue: &str) -> bool {
    is_among(WATER, residue)
}

/// Whether it is a link in a protein or a nucleic acid.
pub(super) fn is_polymer(residue: &str) -> bool {
    is_among(AMINO_ACIDS, residue) || is_among(NUCLEOTIDES, residue)
}

fn is_among(names: &str, residue: &str) -> bool {
    names.split(' ').any(|name| name.eq_ignore_ascii_case(residue))
}
