//! Which atoms and residues get a label, what it says and where it points.

use crate::{
    Result,
    figure::{Context, clearing::Group, cut::Plane, data::center, residues, selection, styles::Look},
    formats::particles::{Frame, Labels},
    overlay::{Label, MOST_LABELS},
    scene::{Expression, Representation},
};
use glam::DVec3;
use std::ops::Range;

/// The atoms through which the backbone of a protein or a nucleic acid is drawn.
const BACKBONE: [&str; 3] = ["CA", "C4'", "BB"];
/// These are written as in print, close to their numbers.
const AMINO_ACIDS: &str = "Ala Arg Asn Asp Cys Gln Glu Gly His Ile Leu Lys Met Phe Pro Ser Thr Trp Tyr Val";
/// So many copies are searched for one that no cut removes.
const MOST_COPIES: usize = 1000;

/// The atoms and residues that are selected for a label.
#[derive(Debug, Clone, Default)]
pub(super) struct Labeller {
    /// Those that no layer has drawn yet.
    waiting: Vec<Target>,
    /// One for each label.
    labelled: Vec<Target>,
}

#[derive(Debug, Clone, Copy)]
struct Target {
    /// Its first atom, and how many it has.
    atom: u32,
    count: u32,
    residue: u32,
    is_residue: bool,
}

impl Labeller {
    pub fn new(context: &Context, expression: &Expression) -> Result<Self> {
        let selected = selection::matching(context, expression)?;
        let mut waiting = Vec::new();
        let mut add = |atoms: Range<usize>, residue: u32, is_residue: bool| {
            if is_residue && selected[atoms.clone()].iter().all(|&is_selected| is_selected) {
                waiting.push(Target { atom: atoms.start as u32, count: atoms.len() as u32, residue, is_residue });
            } else {
                let single = |atom: usize| Target { atom: atom as u32, count: 1, residue, is_residue: false };
                waiting.extend(atoms.filter(|&atom| selected[atom]).map(single));
            }
        };
        // A small molecule that is stored as one residue has only atoms to tell apart.
        match context.residues().filter(|residues| residues.count() > 1) {
            Some(residues) => residues.iter().zip(0..).for_each(|(atoms, residue)| add(atoms, residue, true)),
            None => add(0..selected.len(), 0, false),
        }
        Ok(Self { waiting, labelled: Vec::new() })
    }

    pub fn is_done(&self) -> bool {
        self.waiting.is_empty()
    }

    /// Labels those that a layer draws in `groups`. One more than [`MOST_LABELS`] tells that there are too many.
    pub fn label_drawn(&mut self, look: &Look, groups: &[Group], cuts: &[Plane], labels: &mut Vec<Label>) {
        let frame = look.context.frame;
        let style = look.context.style.style.unwrap_or_default();
        let has_balls =
            matches!(style, Representation::Spheres | Representation::BallAndStick | Representation::Sticks);
        let label_of = |target: &Target, (members, copies): &Group| {
            let atoms = (target.atom as usize..).take(target.count as usize);
            let drawn: Vec<_> = atoms.filter(|&atom| members.has(atom)).collect();
            let own = frame.origin + center(&frame.spheres[pointed_at(look.context, &drawn)?]).as_dvec3();
            let mut places = copies.iter().take(MOST_COPIES).map(|copy| copy.transform_point3(own));
            Some(Label {
                place: places.find(|&place| cuts.iter().all(|cut| cut.depth(place) <= 0.0))?,
                radius: if has_balls && drawn.len() == 1 { look.radius(drawn[0]).into() } else { 0.0 },
                text: String::new(),
            })
        };
        self.waiting.retain(|target| {
            if labels.len() > MOST_LABELS {
                return false;
            }
            let Some(label) = groups.iter().find_map(|group| label_of(target, group)) else { return true };
            labels.push(label);
            self.labelled.push(*target);
            false
        });
        self.write(frame, labels);
    }

    /// Gives the `labels` as much text as tells them apart: `His87`, `A:HEM 142`, `His87 NE2`, `C12` or `Cu #1024`.
    fn write(&self, frame: &Frame, labels: &mut [Label]) {
        let chain_of = |target: &Target| name(&frame.chains, target.atom as usize);
        let names_chain = self.labelled.windows(2).any(|pair| chain_of(&pair[0]) != chain_of(&pair[1]));
        let names_residue = self.labelled.windows(2).any(|pair| pair[0].residue != pair[1].residue);
        for (label, target) in labels.iter_mut().zip(&self.labelled) {
            let chain = chain_of(target).filter(|_| names_chain).map(|chain| format!("{chain}:"));
            let residue = (target.is_residue || names_residue).then(|| residue_name(frame, target.atom as usize));
            let own = (!target.is_residue).then(|| atom_name(frame, target.atom as usize));
            label.text = chain.unwrap_or_default() + &Vec::from_iter(residue.into_iter().chain(own)).join(" ");
        }
    }
}

fn name(labels: &Option<Labels>, atom: usize) -> Option<&str> {
    labels.as_ref().map(|labels| labels.names[labels.indices[atom] as usize].trim()).filter(|name| !name.is_empty())
}

fn residue_name(frame: &Frame, atom: usize) -> String {
    let number = residues::numbers(frame).map(|numbers| numbers[atom].to_string()).unwrap_or_default();
    let number = number + name(&frame.insertions, atom).unwrap_or_default();
    let residue = name(&frame.residues, atom).unwrap_or_default();
    match AMINO_ACIDS.split(' ').find(|acid| acid.eq_ignore_ascii_case(residue)) {
        Some(acid) => format!("{acid}{number}"),
        None => format!("{residue} {number}").trim().to_owned(),
    }
}

/// Its own name. An element or a type is shared with others, so it gets the atom's `index` too.
fn atom_name(frame: &Frame, atom: usize) -> String {
    let element = name(&frame.elements, atom).filter(|&element| element != "X");
    match name(&frame.types, atom).filter(|name| name.parse::<f64>().is_err()) {
        Some(own) if frame.residues.is_some() || element.is_some_and(|element| element != own) => own.to_owned(),
        kind => kind.or(element).map_or_else(|| format!("#{atom}"), |kind| format!("{kind} #{atom}")),
    }
}

/// The one of `atoms` that their label points at: that of the backbone, which every style passes through, or else the
/// most central. In a movie that would change from frame to frame, so there it is the middle one in the file.
fn pointed_at(context: &Context, atoms: &[usize]) -> Option<usize> {
    let frame = context.frame;
    let place = |&atom: &usize| center(&frame.spheres[atom]).as_dvec3();
    let mean = atoms.iter().map(place).sum::<DVec3>() / atoms.len() as f64;
    let central = || match context.strict {
        true => atoms.iter().min_by(|a, b| place(a).distance(mean).total_cmp(&place(b).distance(mean))),
        false => atoms.get(atoms.len() / 2),
    };
    let is_backbone = |&&atom: &&usize| name(&frame.types, atom).is_some_and(|name| BACKBONE.contains(&name));
    atoms.iter().find(is_backbone).or_else(central).copied()
}
