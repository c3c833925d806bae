//! The sizes of the ions in a salt or an oxide.
//!
//! They are Shannon's crystal radii of 1976 for six neighbours and a common charge, from mendeleev 1.4.0.

use crate::{
    figure::elements::{Atoms, Element},
    formats::particles::Frame,
};

/// In picometres. That of nitrogen is for four neighbours.
const ANIONS: &str = "N 132 O 126 F 119 S 170 Cl 167 Se 184 Br 182 Te 207 I 206";
const CATIONS: &str = "\
    Li 90 Na 116 Mg 86 Al 68 K 152 Ca 114 Sc 88 Ti 74 V 72 Cr 76 Mn 78 Fe 78 Co 88 Ni 83 Cu 87 Zn 88 Ga 76 Ge 67 Rb 166 \
    Sr 132 Y 104 Zr 86 Nb 78 Mo 73 Tc 78 Ru 76 Rh 80 Pd 100 Ag 129 Cd 109 In 94 Sn 83 Sb 90 Te 70 Cs 181 Ba 149 La 117 \
    Ce 115 Pr 113 Nd 112 Pm 111 Sm 110 Eu 109 Gd 108 Tb 106 Dy 105 Ho 104 Er 103 Tm 102 Yb 101 Lu 100 Hf 85 Ta 78 W 74 \
    Re 77 Os 77 Ir 76 Pt 76 Au 99 Hg 116 Tl 164 Pb 133 Bi 117 Po 108 Fr 194 Ac 126 Th 108 Pa 104 U 103 Np 101 Pu 100 \
    Am 112 Cm 111 Bk 110 Cf 109";
/// For smaller cations, such as carbon, which would not show between their anions.
const LEAST_RADIUS: f32 = 0.6;
/// With a smaller share of anions, as on a metal's surface, a crystal is not ionic. Li₃N has a quarter.
const LEAST_ANIONS: f64 = 0.24;
/// With more oxygens than this for each, nitrogen or a chalcogen is the cation of a nitrate or a sulphate.
const OXYGENS_OF_CATION: f64 = 2.4;

/// The radius in ångström for each element of `frame`, if it is a crystal of metals and anions without organic parts.
pub(in crate::figure) fn ionic_radii(frame: &Frame) -> Option<Vec<f32>> {
    let atoms = Atoms::new(frame.elements.as_ref().filter(|_| frame.is_crystal())?);
    let mut is_counted = vec![false; frame.spheres.len()];
    let mut counts = vec![0.0; atoms.kinds.len()];
    for atom in 0..frame.spheres.len() {
        let original = frame.originals.get(atom).map_or(atom, |&row| row as usize);
        counts[atoms.kind(atom)] += f64::from(!std::mem::replace(&mut is_counted[original], true));
    }
    let total = |is_meant: &dyn Fn(&Element) -> bool| -> f64 {
        atoms.kinds.iter().zip(&counts).filter(|(kind, _)| is_meant(kind)).map(|(_, count)| count).sum()
    };
    let count = |symbol: &str| total(&|kind| kind.symbol == symbol);
    let as_anion = |kind: &Element| {
        let may_be_cation = matches!(kind.symbol, "N" | "S" | "Se" | "Te");
        radius(ANIONS, kind).filter(|_| !(may_be_cation && count("O") > OXYGENS_OF_CATION * count(kind.symbol)))
    };
    let is_inorganic = count("C") == 0.0 || count("O") > OXYGENS_OF_CATION * count("C");
    let has_anions = total(&|kind| as_anion(kind).is_some()) >= LEAST_ANIONS * total(&|_| true);
    let of_ion = |kind: &&Element| as_anion(kind).or_else(|| radius(CATIONS, kind)).unwrap_or(LEAST_RADIUS);
    (is_inorganic && has_anions && total(&|kind| kind.is_metal) > 0.0).then(|| atoms.kinds.iter().map(of_ion).collect())
}

fn radius(table: &str, element: &Element) -> Option<f32> {
    let picometres = table.split(' ').skip_while(|&word| word != element.symbol).nth(1)?;
    Some(picometres.parse::<f32>().ok()? / 100.0)
}
