//! What decides each particle's colour.

use super::{
    Context, Fixed, Legend,
    data::{Kind, Values, position, sorted},
    elements::Atoms,
    error::AtKey,
    model::Kept,
    palette, residues,
};
use crate::{
    Error,
    formats::particles::{Frame, Labels},
    scene::{ColorMap, KeyError, Representation},
    stage::{Rgb, color::from_srgb8},
};
use std::collections::{HashMap, HashSet};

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
    rule: Rule<'a>,
}

enum Rule<'a> {
    Same,
    /// The file's colours multiply the only one.
    File,
    /// A colour for each name.
    Named(&'a Labels, Vec<u32>),
    /// The stored value at the start of the map, and the shades per unit.
    Mapped(Values<'a>, f64, f64),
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
        let (frame, style) = (context.frame, context.style);
        let scheme = match (&style.color_by, style.color) {
            (Some(_), Some(_)) => {
                let error = Error::new("`color` and `color_by` both set the colour").help("keep one of them");
                return Err(error).at(&["color_by"]);
            }
            (Some(name), None) => Self::by(context, name, kept, fixed).at(&["color_by"])?,
            (None, Some(color)) => Self::of([color.into()], Rule::Same),
            (None, None) if has_material => Self { colors: vec![None], legend: None, rule: Rule::Same },
            (None, None) if !frame.colors.is_empty() => Self::of([palette::UNDER_FILE_COLORS], Rule::File),
            (None, None) => Self::automatic(context, fixed),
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
            Rule::Mapped(values, start, density) => match f64::from(values.stored(particle)) {
                value if value.is_nan() => SHADES as u32,
                value => (((value - start) * density) as u32).min(SHADES as u32 - 1),
            },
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
        Self { colors: colors.into_iter().map(Some).collect(), legend: None, rule }
    }

    fn by(context: &Context<'a>, name: &str, kept: &Kept, fixed: &mut Fixed) -> crate::Result<Self> {
        let frame = context.frame;
        match Kind::ALL.into_iter().find(|kind| kind.singular().eq_ignore_ascii_case(name)) {
            Some(Kind::Element) => Ok(Self::by_element(Kind::Element.require(frame)?)),
            Some(kind) => Ok(Self::by_name(kind.require(frame)?, fixed)),
            None if !name.eq_ignore_ascii_case("file") => Self::by_value(context, name, kept, fixed),
            None if frame.colors.is_empty() => Err(Error::new("the file has no colours").help("leave out `color_by`")),
            None => Ok(Self::of([palette::UNDER_FILE_COLORS], Rule::File)),
        }
    }

    fn automatic(context: &Context<'a>, fixed: &mut Fixed) -> Self {
        let frame = context.frame;
        let fills_space = context.style.style.unwrap_or_default() == Representation::Spheres;
        match frame.elements.as_ref().filter(|_| !frame.elements_guessed || context.spacing().atomic) {
            Some(elements) => {
                let complex = fills_space.then(|| Self::complex(frame, elements, fixed));
                complex.flatten().unwrap_or_else(|| Self::by_element(elements))
            }
            None => {
                let mut names = [&frame.chains, &frame.residues, &frame.types].into_iter().flatten();
                let names = names.find(|labels| labels.names.len() > 1).or(frame.types.as_ref());
                names.map_or_else(|| Self::of([palette::named(0)], Rule::Same), |names| Self::by_name(names, fixed))
            }
        }
    }

    fn by_element(elements: &'a Labels) -> Self {
        let rule = Rule::Named(elements, (0..elements.names.len() as u32).collect());
        Self::of(Atoms::new(elements).kinds.into_iter().map(palette::of_element), rule)
    }

    fn by_name(labels: &'a Labels, fixed: &mut Fixed) -> Self {
        let places = places(labels, &mut fixed.names);
        let count = places.iter().max().map_or(1, |&last| last as usize + 1);
        Self::of((0..count).map(palette::named), Rule::Named(labels, places))
    }

    /// The scheme for a protein or nucleic acid that is large or has several chains, whose shape element colours would hide.
    fn complex(frame: &'a Frame, elements: &'a Labels, fixed: &mut Fixed) -> Option<Self> {
        let residues = frame.residues.as_ref()?;
        let is_polymer: Vec<_> = residues.names.iter().map(|name| residues::is_polymer(name)).collect();
        if !is_polymer.contains(&true) {
            return None;
        }
        let polymer = (0..frame.spheres.len()).filter(|&atom| is_polymer[residues.indices[atom] as usize]);
        let mut chains = polymer.map(|atom| frame.chains.as_ref().map(|chains| chains.indices[atom]));
        let first = chains.next()?;
        (1..).zip(chains).any(|(count, chain)| count >= MOST_BY_ELEMENT || chain != first).then(|| {
            let atoms = Atoms::new(elements);
            let shades = (0..palette::DISTINCT).map(palette::named).flat_map(|color| [color, color * HETEROATOM]);
            let is_carbon = atoms.kinds.iter().map(|kind| matches!(kind.symbol, "C" | "H")).collect();
            let is_water = residues.names.iter().map(|name| residues::is_water(name)).collect();
            let chains = frame.chains.as_ref().map(|chains| (chains, places(chains, &mut fixed.names)));
            let rule = Rule::Complex { residues, elements, is_polymer, is_water, chains, is_carbon };
            Self::of(shades.chain([palette::WATER]).chain(atoms.kinds.into_iter().map(palette::of_element)), rule)
        })
    }

    fn by_value(context: &Context<'a>, name: &str, kept: &Kept, fixed: &mut Fixed) -> crate::Result<Self> {
        let (frame, style) = (context.frame, context.style);
        let values = Values::find(frame, name)?;
        let map = style.color_map.unwrap_or_default();
        let range = match style.color_range {
            Some([low, high]) if low == high => {
                return Err(Error::new("the two ends of `color_range` are the same").help("give two different numbers"));
            }
            Some(range) => range,
            None => {
                fixed.range = fixed.range.or_else(|| values.range(frame.spheres.len(), kept));
                span(fixed.range.unwrap_or([0.0, 1.0]), map)
            }
        };
        let shade = |at: usize| from_srgb8(palette::mapped(map, at as f64 / (SHADES - 1) as f64));
        let start = range[0] - values.offset();
        let rule = Rule::Mapped(values, start, SHADES as f64 / (range[1] - range[0]));
        let own_name =
            || position(frame.column_names.iter(), name).map_or(name, |at| &frame.column_names[at]).to_owned();
        let legend = Legend { label: style.color_label.clone().unwrap_or_else(own_name), range, map };
        let legend = (style.color_bar != Some(false)).then_some(legend);
        Ok(Self { legend, ..Self::of((0..SHADES).map(shade).chain([palette::NO_VALUE]), rule) })
    }
}

/// The ends of a map for values from `low` to `high`.
fn span([low, high]: [f64; 2], map: ColorMap) -> [f64; 2] {
    let most = low.abs().max(high.abs());
    match map {
        _ if most == 0.0 => [-1.0, 1.0],
        ColorMap::BlueRed | ColorMap::PurpleOrange if low < 0.0 && high > 0.0 => [-most, most],
        _ if low == high => [low - most / 10.0, high + most / 10.0],
        _ => [low, high],
    }
}

/// The place of each name in the palette. Names that `order` lacks are added to it.
fn places(labels: &Labels, order: &mut Vec<String>) -> Vec<u32> {
    // Type 3 keeps its colour in a frame that has no type 2.
    let numbers: Option<Vec<u8>> = labels.names.iter().map(|name| name.parse().ok()).collect();
    let last = numbers.iter().flatten().max().copied().unwrap_or(0);
    let mut names = labels.names.clone();
    names.extend((1..last).map(|number| number.to_string()));
    extend_order(order, &sorted(&names));
    let places: HashMap<_, _> = order.iter().zip((0..palette::DISTINCT as u32).cycle()).collect();
    labels.names.iter().map(|name| places[name]).collect()
}

/// Appends the names that `order` lacks.
pub(super) fn extend_order(order: &mut Vec<String>, names: &[String]) {
    let mut known: HashSet<_> = order.iter().cloned().collect();
    order.extend(names.iter().filter(|&name| known.insert(name.clone())).cloned());
}
