//! What decides each particle's colour.

mod chains;
mod key;
mod numbers;

use super::{
    Context, Fixed, Legend,
    data::{Kind, Values, column, sorted},
    elements::Atoms,
    error::AtKey,
    fixed::{extend_order, late_place},
    model::Kept,
    palette, scale,
};
use crate::{
    Error, Notice,
    formats::particles::{Frame, Labels, residues},
    scene::{KeyError, Representation},
    stage::Rgb,
};
use chains::ByResidue;
use numbers::class_place;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

/// How many colours a map is cut into.
const SHADES: usize = 256;
/// In a chain of more atoms than this, element colours are only speckle.
const MOST_BY_ELEMENT: usize = 10_000;
/// How much darker than carbon the other atoms of a chain are.
const HETEROATOM: f32 = 0.72;

/// A few colours, and which of them each particle has.
pub(super) struct Scheme<'a> {
    /// `None` leaves a material its own colour.
    pub colors: Vec<Option<Rgb>>,
    pub legend: Option<Legend>,
    /// Says so if the scale of the colours is a guess, or does not suit this frame.
    pub note: Option<Notice>,
    rule: Rule<'a>,
}

/// What decides the colours when no key does.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Coloring {
    Complex,
    Element,
    Chain,
    Residue,
    Type,
    #[serde(untagged)]
    ByResidue(ByResidue),
}

enum Rule<'a> {
    Same,
    /// The file's colours multiply the only one.
    File,
    /// A colour for each name.
    Named(&'a Labels, Vec<u32>),
    /// The stored value at the start of the map, and the shades per unit.
    Mapped(Values<'a>, f64, f64),
    /// A colour for each of a few whole numbers.
    Classes(Values<'a>, Vec<i64>),
    /// Each particle's colour.
    ByResidue(ByResidue, Vec<u32>),
    /// Polymers in two shades for each chain, water pale, and all else by element, so that ligands stand out.
    Complex {
        residues: &'a Labels,
        elements: &'a Labels,
        is_polymer: Vec<bool>,
        is_water: Vec<bool>,
        /// Each chain's place in the palette, if the file names chains.
        chains: Option<(&'a Labels, Vec<u32>)>,
        is_carbon: Vec<bool>,
    },
}

impl<'a> Scheme<'a> {
    pub fn new(context: &Context<'a>, kept: &Kept, has_material: bool, fixed: &mut Fixed) -> Result<Self, KeyError> {
        let frame = context.frame;
        let style = context.style;
        let scheme = match (&style.color_by, style.color) {
            (Some(_), Some(_)) => {
                let error = Error::new("`color` and `color_by` both set the colour").help("keep one of them");
                return Err(error).at(&["color_by"]);
            }
            (Some(name), None) => Self::by(context, name, kept, fixed).at(&["color_by"])?,
            (None, Some(color)) => Self::of([color.into()], Rule::Same),
            (None, None) if has_material => Self { colors: vec![None], legend: None, note: None, rule: Rule::Same },
            (None, None) if !frame.colors.is_empty() => Self::of([palette::UNDER_FILE_COLORS], Rule::File),
            (None, None) => Self::automatic(context, kept, fixed),
        };
        let of_map = [("color_map", style.color_map.is_some()), ("color_range", style.color_range.is_some())];
        if let Some((key, _)) = of_map.into_iter().find(|&(_, given)| given && !matches!(scheme.rule, Rule::Mapped(..)))
        {
            let error = Error::new(format!("`{key}` has no numbers to act on"));
            return Err(error.help("name a numeric column or a coordinate in `color_by`")).at(&[key]);
        }
        Ok(scheme)
    }

    pub fn uses_file_colors(&self) -> bool {
        matches!(self.rule, Rule::File)
    }

    /// The particle's index into `colors`.
    #[inline]
    pub fn index(&self, particle: usize) -> u32 {
        let label = |labels: &Labels| labels.indices[particle] as usize;
        match &self.rule {
            Rule::Same | Rule::File => 0,
            Rule::Named(labels, colors) => colors[label(labels)],
            Rule::Mapped(values, start, density) => match values.stored(particle) {
                value if value.is_nan() => SHADES as u32,
                value => (((value - start) * density) as u32).min(SHADES as u32 - 1),
            },
            Rule::Classes(values, classes) => scale::whole(values.stored(particle))
                .map_or(palette::DISTINCT as u32, |class| class_place(class, classes)),
            Rule::ByResidue(_, colors) => colors[particle],
            Rule::Complex { residues, elements, is_polymer, is_water, chains, is_carbon } => {
                if is_polymer[label(residues)] {
                    let place = chains.as_ref().map_or(0, |(chains, places)| places[label(chains)]);
                    2 * place + u32::from(!is_carbon[label(elements)])
                } else if is_water[label(residues)] {
                    2 * palette::DISTINCT as u32
                } else {
                    (2 * palette::DISTINCT + 1 + label(elements)) as u32
                }
            }
        }
    }

    fn of(colors: impl IntoIterator<Item = Rgb>, rule: Rule<'a>) -> Self {
        Self { colors: colors.into_iter().map(Some).collect(), legend: None, note: None, rule }
    }

    fn by(context: &Context<'a>, name: &str, kept: &Kept, fixed: &mut Fixed) -> crate::Result<Self> {
        let frame = context.frame;
        if let Some(coloring) = ByResidue::named(name).filter(|_| column(frame, name).is_none()) {
            return coloring.scheme(context);
        }
        match Kind::ALL.into_iter().find(|kind| kind.singular().eq_ignore_ascii_case(name)) {
            Some(Kind::Element) => Ok(Self::by_element(Kind::Element.require(frame)?)),
            Some(kind) => Ok(Self::by_name(kind.require(frame)?, fixed)),
            None if !name.eq_ignore_ascii_case("file") => Self::by_value(context, name, kept, fixed),
            None if frame.colors.is_empty() => Err(Error::new("the file has no colours").help("leave out `color_by`")),
            None => Ok(Self::of([palette::UNDER_FILE_COLORS], Rule::File)),
        }
    }

    fn automatic(context: &Context<'a>, kept: &Kept, fixed: &mut Fixed) -> Self {
        let frame = context.frame;
        let coloring = *fixed.coloring.get_or_insert_with(|| Coloring::choose(context, kept));
        let by_name = |labels: &'a Option<Labels>, fixed: &mut Fixed| Some(Self::by_name(labels.as_ref()?, fixed));
        let scheme = match coloring {
            Coloring::Complex => Self::complex(context, fixed),
            Coloring::Element => frame.elements.as_ref().map(Self::by_element),
            Coloring::Chain => by_name(&frame.chains, fixed),
            Coloring::Residue => by_name(&frame.residues, fixed),
            Coloring::Type => None,
            Coloring::ByResidue(coloring) => coloring.scheme(context).ok(),
        };
        scheme
            .or_else(|| {
                Kind::Type
                    .labels(frame)
                    .filter(|_| frame.types.is_some() || fixed.is_settled)
                    .map(|types| Self::by_name(types, fixed))
            })
            .unwrap_or_else(|| Self::of([palette::named(0)], Rule::Same))
    }

    fn by_element(elements: &'a Labels) -> Self {
        let rule = Rule::Named(elements, (0..elements.names.len() as u32).collect());
        Self::of(Atoms::new(elements).kinds.into_iter().map(palette::of_element), rule)
    }

    fn by_name(labels: &'a Labels, fixed: &mut Fixed) -> Self {
        let places = places(labels, fixed);
        let count = places.iter().max().map_or(1, |&last| last as usize + 1);
        Self::of((0..count).map(palette::named), Rule::Named(labels, places))
    }

    /// The scheme for a protein or nucleic acid whose shape element colours would hide.
    fn complex(context: &Context<'a>, fixed: &mut Fixed) -> Option<Self> {
        let frame = context.frame;
        let residues = frame.residues.as_ref()?;
        let elements = frame.elements.as_ref()?;
        let is_polymer = residues::polymers(frame);
        let atoms = Atoms::new(elements);
        // On a surface, darker atoms would be blotches.
        let darker = if context.style.style == Some(Representation::Surface) { 1.0 } else { HETEROATOM };
        let shades = (0..palette::DISTINCT).map(palette::named).flat_map(|color| [color, color * darker]);
        let is_carbon = atoms.kinds.iter().map(|kind| matches!(kind.symbol, "C" | "H")).collect();
        let chains = frame.chains.as_ref().map(|chains| (chains, places(chains, fixed)));
        let rule =
            Rule::Complex { residues, elements, is_polymer, is_water: context.water().to_vec(), chains, is_carbon };
        Some(Self::of(shades.chain([palette::WATER]).chain(atoms.kinds.into_iter().map(palette::of_element)), rule))
    }
}

impl Coloring {
    fn choose(context: &Context, kept: &Kept) -> Self {
        let frame = context.frame;
        let style = context.style.style.unwrap_or_default();
        let shows_residues =
            matches!(style, Representation::Spheres | Representation::Surface | Representation::Cartoon);
        // A simulation that starts from a predicted model keeps its title, and writes one B-factor for all atoms.
        let has_confidence = || column(frame, "b_factor").is_some_and(|all| all.iter().any(|&own| own != all[0]));
        if frame.proteins.has_plddt && shows_residues && has_confidence() {
            return Self::ByResidue(ByResidue::Plddt);
        }
        if style == Representation::Cartoon {
            let chains = |chains: &Labels| {
                let monomers = context.polymers().monomers.iter();
                let drawn = monomers.filter(|monomer| monomer.atoms.clone().any(|atom| kept.has(atom)));
                let mut own = drawn.map(|monomer| chains.indices[monomer.guide]);
                own.next().is_some_and(|first| own.any(|chain| chain != first))
            };
            return if frame.chains.as_ref().is_some_and(chains) {
                Self::Chain
            } else {
                Self::ByResidue(ByResidue::Rainbow)
            };
        }
        let varies = |labels: &Option<Labels>| labels.as_ref().is_some_and(|labels| labels.names.len() > 1);
        match frame.elements.is_some() && (!frame.elements_guessed || context.spacing().atomic) {
            true if style == Representation::Spheres && is_complex(frame) => Self::Complex,
            true if style == Representation::Surface && residues::polymers(frame).contains(&true) => Self::Complex,
            true => Self::Element,
            false if varies(&frame.chains) => Self::Chain,
            false if varies(&frame.residues) => Self::Residue,
            false => Self::Type,
        }
    }
}

/// Whether it has a protein or nucleic acid that is large or has several chains.
fn is_complex(frame: &Frame) -> bool {
    let Some(residues) = &frame.residues else { return false };
    let is_polymer = residues::polymers(frame);
    if !is_polymer.contains(&true) {
        return false;
    }
    let polymer = (0..frame.spheres.len()).filter(|&atom| is_polymer[residues.indices[atom] as usize]);
    let mut chains = polymer.map(|atom| frame.chains.as_ref().map(|chains| chains.indices[atom]));
    chains
        .next()
        .is_some_and(|first| (1..).zip(chains).any(|(count, chain)| count >= MOST_BY_ELEMENT || chain != first))
}

/// The place of each name in the palette. The first frame settles their order.
fn places(labels: &Labels, fixed: &mut Fixed) -> Vec<u32> {
    let number = |name: &String| name.parse::<u8>().ok();
    if !fixed.is_settled {
        // Type 3 keeps its colour in a frame that has no type 2.
        let numbers: Option<Vec<u8>> = labels.names.iter().map(number).collect();
        let last = numbers.iter().flatten().max().copied().unwrap_or(0);
        let mut names = labels.names.clone();
        names.extend((1..last).map(|number| number.to_string()));
        extend_order(&mut fixed.names, &sorted(&names));
    }
    let order = &fixed.names;
    let places: HashMap<_, _> = order.iter().zip((0..palette::DISTINCT as u32).cycle()).collect();
    let last = order.iter().map(number).try_fold(0, |last: u8, number| Some(last.max(number?)));
    let late = |name: &String| match number(name).zip(last).filter(|(number, last)| number > last) {
        Some((number, last)) => ((order.len() + usize::from(number - last - 1)) % palette::DISTINCT) as u32,
        None => late_place(name.as_bytes(), order.len()),
    };
    labels.names.iter().map(|name| places.get(name).copied().unwrap_or_else(|| late(name))).collect()
}
