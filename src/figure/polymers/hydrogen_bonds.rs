//! The hydrogen bonds of a protein's backbone, by the electrostatic energy of Kabsch and Sander.

use super::{Monomer, NamedAtoms, Polymer};
use crate::{
    figure::bonds::{Point, near_pairs},
    parallel,
};
use glam::Vec3;

/// Residues whose alpha carbons are farther apart than this, in ångström, have no bond.
const REACH: f32 = 9.0;
/// The product of the partial charges on C=O and N–H, in kcal Å/mol.
const COUPLING: f32 = 0.42 * 0.20 * 332.0;
/// The energy of the weakest bond, in kcal/mol.
const WEAKEST: f32 = -0.5;
const NONE: u32 = u32::MAX;

/// The backbone of one amino acid, in ångström.
struct Peptide {
    alpha: Vec3,
    nitrogen: Vec3,
    /// Proline has none.
    hydrogen: Option<Vec3>,
    carbon: Vec3,
    oxygen: Vec3,
}

/// The bonds among monomers, which are known by their indices.
pub(super) struct HydrogenBonds {
    /// For each N–H, the two C=O that bind it most strongly, and their energies.
    acceptors: Vec<[(f32, u32); 2]>,
    /// The first monomer of each one's unbroken stretch of whole backbone.
    stretches: Vec<usize>,
}

impl HydrogenBonds {
    pub fn of(atoms: &NamedAtoms, monomers: &[Monomer]) -> Self {
        let peptides = peptides(atoms, monomers);
        let mut stretches = Vec::with_capacity(monomers.len());
        for (at, monomer) in monomers.iter().enumerate() {
            let goes_on = monomer.is_joined && peptides[at].is_some() && peptides[at - 1].is_some();
            stretches.push(if goes_on { stretches[at - 1] } else { at });
        }
        let point = |at: usize| Some(Point::new(at, peptides[at].as_ref()?.alpha, REACH / 2.0));
        // Only residues that are piled on each other have too many neighbours, and they have no structure.
        let pairs = near_pairs(parallel::gather(peptides.len(), point)).unwrap_or_default();
        let bond = |[donor, acceptor]: [u32; 2]| {
            let energy = energy(peptides[donor as usize].as_ref()?, peptides[acceptor as usize].as_ref()?)?;
            (energy < WEAKEST && donor != acceptor + 1).then_some((donor, energy, acceptor))
        };
        let both_ways = |&[a, b]: &[u32; 2]| [[a, b], [b, a]];
        let bonds = parallel::map(pairs.len(), |run| {
            pairs[run].iter().flat_map(both_ways).filter_map(bond).collect::<Vec<_>>()
        });
        let mut acceptors = vec![[(0.0, NONE); 2]; monomers.len()];
        for (donor, energy, acceptor) in bonds.into_iter().flatten() {
            let best = &mut acceptors[donor as usize];
            let found = (energy, acceptor);
            if found < best[1] {
                *best = if found < best[0] { [found, best[0]] } else { [best[0], found] };
            }
        }
        Self { acceptors, stretches }
    }

    /// The number of monomers.
    pub fn count(&self) -> usize {
        self.stretches.len()
    }

    /// The monomers whose C=O binds the N–H of `donor`.
    pub fn acceptors(&self, donor: usize) -> impl Iterator<Item = usize> {
        self.acceptors[donor].into_iter().filter(|&(_, it)| it != NONE).map(|(_, it)| it as usize)
    }

    /// Whether the C=O of `acceptor` binds the N–H of `donor`.
    pub fn has(&self, acceptor: usize, donor: usize) -> bool {
        self.acceptors(donor).any(|own| own == acceptor)
    }

    /// Whether both monomers exist, with a whole backbone from one to the other.
    pub fn is_unbroken(&self, a: usize, b: usize) -> bool {
        self.stretches.get(a).is_some_and(|stretch| self.stretches.get(b) == Some(stretch))
    }
}

/// A chain that the cell splits is followed through its faces.
fn peptides(atoms: &NamedAtoms, monomers: &[Monomer]) -> Vec<Option<Peptide>> {
    let mut peptides: Vec<Option<Peptide>> = Vec::with_capacity(monomers.len());
    let mut alpha = Vec3::ZERO;
    for monomer in monomers {
        alpha = if monomer.is_joined { atoms.place_near(monomer.guide, alpha) } else { atoms.place(monomer.guide) };
        let last = peptides.last().and_then(Option::as_ref).filter(|_| monomer.is_joined);
        peptides.push(peptide(atoms, monomer, alpha, last));
    }
    peptides
}

fn peptide(atoms: &NamedAtoms, monomer: &Monomer, alpha: Vec3, last: Option<&Peptide>) -> Option<Peptide> {
    let nitrogen = atoms.find(&monomer.atoms, "N").filter(|_| monomer.kind == Polymer::Protein)?;
    let nitrogen = atoms.place_near(nitrogen, alpha);
    let [carbon, oxygen] = atoms.carbonyl(&monomer.atoms)?.map(|atom| atoms.place_near(atom, alpha));
    let names = atoms.frame.residues.as_ref()?;
    let name = &names.names[names.indices[monomer.guide] as usize];
    let is_proline = ["PRO", "CPRO", "HYP"].iter().any(|own| name.eq_ignore_ascii_case(own));
    // Whatever hydrogens the file has, this one is put 1 Å from the nitrogen, opposite the oxygen.
    let hydrogen = last.filter(|_| !is_proline).map(|last| nitrogen + (last.carbon - last.oxygen).normalize_or_zero());
    Some(Peptide { alpha, nitrogen, hydrogen, carbon, oxygen })
}

/// In kcal/mol, rounded as DSSP rounds it.
fn energy(donor: &Peptide, acceptor: &Peptide) -> Option<f32> {
    let potential = |place: Vec3| place.distance(acceptor.oxygen).recip() - place.distance(acceptor.carbon).recip();
    Some((1000.0 * COUPLING * (potential(donor.nitrogen) - potential(donor.hydrogen?))).round() / 1000.0)
}
