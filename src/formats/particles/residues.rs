//! What the names of residues mean.

use super::Frame;
use std::sync::LazyLock;

/// Water, as the Protein Data Bank and the atomistic force fields name it.
const WATER: &str = "HOH DOD H2O D2O OH2 HHO OHH HO4 HO5 WAT WTR WATER SOL TIP TIP2 TIP3 TIP4 TIP5 TIPS TIP3P TIP4P \
    TIP5P TIP4E TIP4D TP3 TP4 TP5 TP3M TP3E TP3F TP4E T3P T4P T5P T4E T4D SPC SPCE SPCF SPE SPF OPC OPC3 FB3 FB4 PL3 \
    SWM4 SWM6 ST2 ICE";
/// Beads of several waters, in Martini and SIRAH.
const COARSE_WATER: &str = "W WF WN PW SW TW BMW WT4 WLS";
/// Amino acids, with the names that force fields give to their charged states and caps.
const AMINO_ACIDS: &str = "ALA ARG ASN ASP CYS GLN GLU GLY HIS ILE LEU LYS MET PHE PRO SER THR TRP TYR VAL \
    MSE SEC PYL UNK HID HIE HIP HSD HSE HSP CYX CYM ASH GLH LYN LSN ACE NME \
    ARGN ASPH ASPP CYS1 CYS2 CYSH GLUH GLUP HIS1 HISA HISB HISD HISE HISH HISP LYSH LYSN";
const NUCLEOTIDES: &str = "A C G U T I N DA DC DG DT DU DI RA RC RG RU ADE CYT GUA THY URA";
/// Ions of one atom or bead, under the names that force fields give them.
const IONS: &str = "ION NA NA+ SOD K K+ POT LI LI+ LIT RB RB+ CS CS+ CES MG MG2 MG2+ CA CA2 CA2+ CAL ZN ZN2 ZN2+ CL CL- CLA \
    BR BR- F- I- IOD";

/// Names in a form that is quick to look up, since readers ask about single atoms.
struct Set(Vec<u64>);

impl Set {
    fn new(names: impl Iterator<Item = impl AsRef<[u8]>>) -> Self {
        let mut keys: Vec<_> = names.filter_map(|name| key(name.as_ref())).collect();
        keys.sort_unstable();
        Self(keys)
    }

    fn has(&self, name: &[u8]) -> bool {
        key(name).is_some_and(|key| self.0.binary_search(&key).is_ok())
    }
}

fn key(name: &[u8]) -> Option<u64> {
    (name.len() <= 8).then(|| name.iter().fold(0, |key, byte| key << 8 | u64::from(byte.to_ascii_uppercase())))
}

/// Whether some force field calls its water so. A few of these names are also codes of ligands.
pub(crate) fn is_water(residue: impl AsRef<[u8]>) -> bool {
    static NAMES: LazyLock<Set> = LazyLock::new(|| Set::new(WATER.split(' ').chain(COARSE_WATER.split(' '))));
    NAMES.has(residue.as_ref())
}

/// Whether it is a link in a protein or a nucleic acid. AMBER marks those at the ends of a chain: `NALA`, `DG5`.
pub(crate) fn is_polymer(residue: impl AsRef<[u8]>) -> bool {
    static NAMES: LazyLock<Set> = LazyLock::new(|| {
        let amino_acids = AMINO_ACIDS.split(' ').flat_map(|name| ["", "N", "C"].map(|end| format!("{end}{name}")));
        Set::new(amino_acids.chain(nucleotides()))
    });
    NAMES.has(residue.as_ref())
}

pub(crate) fn is_nucleotide(residue: impl AsRef<[u8]>) -> bool {
    static NAMES: LazyLock<Set> = LazyLock::new(|| Set::new(nucleotides()));
    NAMES.has(residue.as_ref())
}

fn nucleotides() -> impl Iterator<Item = String> {
    NUCLEOTIDES.split(' ').flat_map(|name| ["", "3", "5"].map(|end| format!("{name}{end}")))
}

pub(crate) fn is_ion(residue: &str) -> bool {
    IONS.split(' ').any(|name| name.eq_ignore_ascii_case(residue))
}

/// The same without `UNK`, which is an unknown amino acid in the archive and any matter at all in a simulation.
pub(super) fn is_named_polymer(residue: &[u8]) -> bool {
    is_polymer(residue) && !residue.eq_ignore_ascii_case(b"UNK")
}

/// For each name of a residue in `frame`, whether it is a link in a polymer. `UNK` is one beside alpha carbons.
pub(crate) fn polymers(frame: &Frame) -> Vec<bool> {
    let has_backbone = frame.types.as_ref().is_some_and(|types| types.names.iter().any(|name| name == "CA"));
    let is_link = |name: &String| if has_backbone { is_polymer(name) } else { is_named_polymer(name.as_bytes()) };
    frame.residues.iter().flat_map(|residues| &residues.names).map(is_link).collect()
}
