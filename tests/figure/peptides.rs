//! Ideal peptides and nucleotides, as PDB files.

use spherule::{
    glam::{Mat3, Vec3},
    internals::formats::particles::{Frame, Trajectory, Wanted},
};

/// φ and ψ in degrees.
pub type Torsions = [f32; 2];
pub const ALPHA: Torsions = [-57.0, -47.0];
pub const ANTIPARALLEL: Torsions = [-139.0, 135.0];
pub const PARALLEL: Torsions = [-119.0, 113.0];

/// The N, CA, C and O of each residue.
#[derive(Clone)]
pub struct Peptide(pub Vec<[Vec3; 4]>);

/// The atom that is bonded to the last of three, with this length, angle and torsion.
fn next_atom([a, b, c]: [Vec3; 3], length: f32, angle: f32, torsion: f32) -> Vec3 {
    let along = (c - b).normalize();
    let normal = (b - a).cross(along).normalize();
    let [angle, torsion] = [angle, torsion].map(f32::to_radians);
    c + length * (angle.sin() * (torsion.cos() * normal.cross(along) + torsion.sin() * normal) - angle.cos() * along)
}

impl Peptide {
    pub fn new(torsions: &[Torsions]) -> Self {
        let mut last = [Vec3::new(-0.6, 1.2, 0.0), Vec3::ZERO, Vec3::X * 1.458];
        let residue = |&[phi, psi]: &Torsions| {
            let own = [last[1], last[2], next_atom(last, 1.525, 111.0, phi)];
            let nitrogen = next_atom(own, 1.329, 116.2, psi);
            last = [own[2], nitrogen, next_atom([own[1], own[2], nitrogen], 1.458, 121.7, 180.0)];
            [own[0], own[1], own[2], next_atom(own, 1.231, 120.5, psi + 180.0)]
        };
        Self(torsions.iter().map(residue).collect())
    }

    /// Two strands and a turn of type II′, with torsions that are fitted to hydrogen bonds of 2.9 Å.
    pub fn hairpin() -> Self {
        let phi = [-125, -125, -126, -126, -128, 57, -89, -112, -124, -127, -124, -127];
        let psi = [135, 134, 135, 133, 126, -132, 12, 140, 132, 137, 133, 134];
        Self::new(&std::array::from_fn::<_, 12, _>(|at| [phi[at] as f32, psi[at] as f32]))
    }

    /// Seven residues along x, with the middle one at zero and its carbonyl along y.
    pub fn strand(torsions: Torsions) -> Self {
        let strand = Self::new(&[torsions; 7]);
        let [_, middle, carbon, oxygen] = strand.0[3];
        let x = (strand.0[6][1] - strand.0[0][1]).normalize();
        let y = (oxygen - carbon).reject_from(x).normalize();
        strand.moved(|atom| Mat3::from_cols(x, y, x.cross(y)).transpose() * (atom - middle))
    }

    pub fn moved(&self, mut to: impl FnMut(Vec3) -> Vec3) -> Self {
        Self(self.0.iter().map(|residue| residue.map(&mut to)).collect())
    }

    /// Alanines that are numbered from 1.
    pub fn pdb(&self, chain: char) -> String {
        let residue = |(number, atoms): (i32, &[Vec3; 4])| {
            let named = ["N", "CA", "C", "O"].into_iter().zip(*atoms);
            named.map(move |(name, place)| atom(name, "ALA", chain, number, place))
        };
        (1..).zip(&self.0).flat_map(residue).collect()
    }
}

pub fn atom(name: &str, residue: &str, chain: char, number: i32, Vec3 { x, y, z }: Vec3) -> String {
    format!("ATOM      1  {name:<3} {residue:>3} {chain}{number:4}    {x:8.3}{y:8.3}{z:8.3}  1.00  0.00\n")
}

/// Each as a chain, from A on.
pub fn chains(peptides: &[Peptide]) -> String {
    peptides.iter().zip('A'..).map(|(peptide, chain)| peptide.pdb(chain) + "TER\n").collect()
}

/// Cytidines 6 Å apart along z, whose rings lie flat around x = 4.5.
pub fn oligonucleotide(count: i32) -> String {
    let backbone = [("P", [-1.0, -1.0, -2.4]), ("C4'", [0.0; 3]), ("O3'", [-1.0, -1.0, 2.0]), ("C1'", [1.7, 0.0, 0.0])];
    let ring = ["N1", "C2", "N3", "C4", "C5", "C6"].into_iter().zip(0..).map(|(name, at)| {
        let angle = (60.0 * at as f32).to_radians();
        (name, [4.5 - 1.4 * angle.cos(), 1.4 * angle.sin(), 0.0])
    });
    let atoms: Vec<_> = backbone.into_iter().chain(ring).collect();
    let residue = |number: i32| {
        let shift = Vec3::Z * 6.0 * number as f32;
        atoms.iter().map(move |&(name, place)| atom(name, "C", 'A', number, Vec3::from(place) + shift))
    };
    (0..count).flat_map(residue).collect()
}

/// The frame in the text of a PDB file.
pub fn read(text: &str) -> Frame {
    let folder = tempfile::TempDir::new().unwrap();
    let path = folder.path().join("a.pdb");
    std::fs::write(&path, text).unwrap();
    let wanted = Wanted { columns: vec!["residue_number".into()], ..Wanted::default() };
    Trajectory::open(&path, None).unwrap().frame(0, &wanted).unwrap()
}

/// `text` without the lines that hold any of `words`.
pub fn without(text: &str, words: &[&str]) -> String {
    text.split_inclusive('\n').filter(|line| !words.iter().any(|word| line.contains(word))).collect()
}
