//! Colours for the residues of proteins and nucleic acids. All other atoms keep those of their elements.

use super::{Rule, Scheme};
use crate::{
    Error, Result,
    figure::{Context, data::column, elements::Atoms, palette, polymers::Polymer},
    formats::particles::Structure,
    parallel,
    stage::Rgb,
};
use serde::{Deserialize, Serialize};

/// How many hues a rainbow has.
const HUES: usize = 256;
/// AlphaFold's bands of confidence, each with the pLDDT that it lies above and its colour in sRGB.
const BANDS: [(&str, f64, u32); 4] = [
    ("very high (> 90)", 90.0, 0x0053d6),
    ("confident (70–90)", 70.0, 0x65cbf3),
    ("low (50–70)", 50.0, 0xffdb13),
    ("very low (< 50)", f64::NEG_INFINITY, 0xff7d45),
];
const STRUCTURES: [(&str, u32); 4] =
    [("helix", 0xe0646e), ("strand", 0xf0c850), ("loop", 0xc4cad2), ("nucleic acid", 0x7f8fe0)];

/// What the colour of a residue shows.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(in crate::figure) enum ByResidue {
    /// Its place in its chain.
    Rainbow,
    Secondary,
    Plddt,
}

impl ByResidue {
    /// The one that `color_by` calls `name`.
    pub(super) fn named(name: &str) -> Option<Self> {
        let all = [("rainbow", Self::Rainbow), ("secondary", Self::Secondary), ("plddt", Self::Plddt)];
        all.into_iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, coloring)| coloring)
    }

    /// The title of its legend, and the names of its first colours.
    pub(super) fn names(self) -> Option<(&'static str, [&'static str; 4])> {
        match self {
            Self::Rainbow => None,
            Self::Secondary => Some(("structure", STRUCTURES.map(|(name, _)| name))),
            Self::Plddt => Some(("pLDDT", BANDS.map(|(name, ..)| name))),
        }
    }

    pub(super) fn scheme<'a>(self, context: &Context<'a>) -> Result<Scheme<'a>> {
        let frame = context.frame;
        let polymers = context.polymers();
        if polymers.monomers.is_empty() {
            return Err(Error::new("the file has no protein or nucleic acid").help("colour it by `element` or `type`"));
        }
        let elements = frame.elements.as_ref().map(Atoms::new);
        let scheme = |colors: Vec<Rgb>, of_residue: &(dyn Fn(usize) -> Option<usize> + Sync)| {
            let of_element = |atom: usize| colors.len() + elements.as_ref().map_or(0, |elements| elements.kind(atom));
            let indices =
                parallel::tabulate(frame.spheres.len(), |at| of_residue(at).unwrap_or_else(|| of_element(at)) as u32);
            let others = elements.iter().flat_map(|elements| &elements.kinds).map(|kind| palette::of_element(kind));
            Scheme::of(colors.iter().copied().chain(others).chain([palette::NO_VALUE]), Rule::ByResidue(self, indices))
        };
        Ok(match self {
            Self::Rainbow => {
                let last = (HUES - 1) as f32;
                let hues = (0..HUES).map(|hue| palette::rainbow(hue as f32 / last)).collect();
                scheme(hues, &|atom| Some((polymers.along_chain(atom)? * last + 0.5) as usize))
            }
            Self::Secondary => {
                // DSSP runs in parallel, so it must not start in the loop.
                polymers.secondary(frame);
                let class = |atom: usize| match (polymers.kind(atom)?, polymers.structure(frame, atom)) {
                    (Polymer::Nucleic, _) => Some(3),
                    (_, Some(Structure::Helix)) => Some(0),
                    (_, Some(Structure::Strand)) => Some(1),
                    _ => Some(2),
                };
                scheme(STRUCTURES.map(|(_, code)| palette::from_code(code)).into(), &class)
            }
            Self::Plddt => {
                let none = || Error::new("the file has no B-factors, where a predicted model keeps its pLDDT");
                let values = column(frame, "b_factor").ok_or_else(|| none().help("give its PDB or mmCIF file"))?;
                // ESMFold writes a share, and AlphaFold a percentage.
                let factor = if values.iter().any(|&value| value > 1.0) { 1.0 } else { 100.0 };
                let band = |atom: usize| BANDS.iter().position(|&(_, above, _)| factor * values[atom] > above);
                let colors = BANDS.map(|(.., code)| palette::as_pigment(palette::from_code(code)));
                scheme(colors.into(), &|atom| polymers.kind(atom).and_then(|_| band(atom)))
            }
        })
    }
}
