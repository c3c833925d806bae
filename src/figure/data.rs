//! Finds the names and numbers of a frame that a style refers to.

use super::{error::list, model::Kept, scale::cover};
use crate::{
    Error, Result,
    formats::particles::{Frame, Labels, is_alias},
    parallel,
    scene::{MAGNITUDES, MOLECULE_COLUMNS, Override, Style},
};
use glam::{DVec3, Vec3};
use std::collections::BTreeMap;

/// A way to name particles.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Type,
    Element,
    Residue,
    Chain,
}

/// A number for each particle.
pub(super) enum Values<'a> {
    /// One of x, y, z and radius, plus an offset.
    Sphere(&'a [[f32; 4]], usize, f64),
    Column(&'a [f64]),
    /// Of a vector. In flat data its last column may be empty.
    Length([&'a [f64]; 3]),
    /// A column in single precision.
    Rounded(&'a [f64]),
    RoundedLength([&'a [f64]; 3]),
    /// The particle's row.
    Index,
}

/// The middle of a sphere.
#[inline]
pub(super) fn center(sphere: &[f32; 4]) -> Vec3 {
    Vec3::from_slice(sphere)
}

/// The position of `name`, preferring a match in the same letter case, and any match to an alias.
pub(super) fn position<'a>(mut names: impl Iterator<Item = &'a String> + Clone, name: &str) -> Option<usize> {
    let exact = names.clone().position(|own| own == name);
    exact
        .or_else(|| names.clone().position(|own| own.eq_ignore_ascii_case(name)))
        .or_else(|| names.position(|own| is_alias(name, own)))
}

/// The numeric column `name`, if the file has it and it was read.
pub(super) fn column<'a>(frame: &'a Frame, name: &str) -> Option<&'a [f64]> {
    position(frame.columns.iter().map(|column| &column.name), name).map(|at| &frame.columns[at].values[..])
}

pub(super) fn molecule_numbers(frame: &Frame) -> Option<&[f64]> {
    MOLECULE_COLUMNS.into_iter().find_map(|name| column(frame, name))
}

/// Whether all particles have one z, as in a simulation in two dimensions.
pub(super) fn is_flat(frame: &Frame) -> bool {
    frame.spheres.windows(2).all(|pair| pair[0][2] == pair[1][2])
}

/// Names in the order in which people list them: numbers by value, then the rest.
pub(super) fn sorted(names: &[String]) -> Vec<String> {
    let mut names = names.to_vec();
    names.sort_by_cached_key(|name| (name.parse().unwrap_or(i64::MAX), name.clone()));
    names
}

impl Kind {
    pub const ALL: [Self; 4] = [Self::Type, Self::Element, Self::Residue, Self::Chain];

    /// Each kind's table of overrides, the most particular first.
    pub fn overrides(style: &Style) -> impl Iterator<Item = (Self, &BTreeMap<String, Override>)> {
        Self::ALL.into_iter().zip([&style.types, &style.elements, &style.residues, &style.chains])
    }

    /// Its name as a key: `types`.
    pub fn plural(self) -> &'static str {
        ["types", "elements", "residues", "chains"][self as usize]
    }

    /// Its name as a value of `color_by`: `type`.
    pub fn singular(self) -> &'static str {
        self.plural().trim_end_matches('s')
    }

    /// Each particle's name. Where a file has only elements, those are its types.
    pub fn labels(self, frame: &Frame) -> Option<&Labels> {
        match self {
            Self::Type => frame.types.as_ref().or(frame.elements.as_ref()),
            Self::Element => frame.elements.as_ref(),
            Self::Residue => frame.residues.as_ref(),
            Self::Chain => frame.chains.as_ref(),
        }
    }

    /// Each particle's name, or an error that says what the file has instead.
    pub fn require(self, frame: &Frame) -> Result<&Labels> {
        self.labels(frame).ok_or_else(|| Error::new(format!("the file has no {}", self.plural())).help(contents(frame)))
    }

    /// The error for a name that `labels` lacks.
    pub fn absent(self, labels: &Labels, name: &str) -> Error {
        Error::new(format!("the file has no {} `{name}`", self.singular())).help(format!(
            "its {} are {}",
            self.plural(),
            list(&sorted(&labels.names))
        ))
    }
}

impl<'a> Values<'a> {
    /// The coordinate, radius, column or magnitude called `name`.
    pub fn find(frame: &'a Frame, name: &str) -> Result<Self> {
        let column = |name: &str| column(frame, name);
        let length = || {
            let (_, [x, y, z]) = MAGNITUDES.iter().find(|(own, _)| own.eq_ignore_ascii_case(name))?;
            Some(Self::Length([column(x)?, column(y)?, column(z).or_else(|| is_flat(frame).then_some(&[]))?]))
        };
        match ["x", "y", "z", "radius"].iter().position(|own| own.eq_ignore_ascii_case(name)) {
            Some(axis @ 0..3) => Ok(Self::Sphere(&frame.spheres, axis, frame.origin[axis])),
            Some(radius) if frame.has_radius => Ok(Self::Sphere(&frame.spheres, radius, 0.0)),
            _ => column(name)
                .map(Self::Column)
                .or_else(length)
                .ok_or_else(|| Error::new(format!("the file has no numeric column `{name}`")).help(contents(frame))),
        }
    }

    /// The value as it is stored, without [`Self::offset`].
    #[inline]
    pub fn stored(&self, particle: usize) -> f64 {
        let vector = |axes: &[&[f64]; 3]| DVec3::from(axes.map(|axis| axis.get(particle).map_or(0.0, |value| *value)));
        match self {
            Self::Sphere(spheres, axis, _) => spheres[particle][*axis].into(),
            Self::Column(values) => values[particle],
            Self::Length(axes) => vector(axes).length(),
            Self::Rounded(values) => (values[particle] as f32).into(),
            Self::RoundedLength(axes) => (vector(axes).as_vec3().as_dvec3().length() as f32).into(),
            Self::Index => particle as f64,
        }
    }

    /// In single precision, if that shows all the detail of values whose `bulk` has this range. Then a text file and a
    /// binary one of the same data get the same colours.
    pub fn rounded_for(self, [low, high]: [f64; 2]) -> Self {
        let size = low.abs().max(high.abs());
        match self {
            _ if !(1e-20..1e20).contains(&size) || high - low < size / 4096.0 => self,
            Self::Column(values) => Self::Rounded(values),
            Self::Length(axes) => Self::RoundedLength(axes),
            _ => self,
        }
    }

    /// Whether all `count` values are of single precision.
    pub fn is_single(&self, count: usize) -> bool {
        let is_finer = |value: f64| f64::from(value as f32) != value && !value.is_nan();
        matches!(self, Self::Sphere(..)) || parallel::count(count, |at| is_finer(self.stored(at))) == 0
    }

    /// `ends` rounded as the data was, so that a value equal to one of them is stored as it is.
    pub fn as_stored(&self, ends: [f64; 2], is_single: bool) -> [f64; 2] {
        ends.map(|end| end - self.offset()).map(|end| if is_single { f64::from(end as f32) } else { end })
    }

    /// Says which values there are.
    pub fn span(&self, count: usize, is_single: bool) -> String {
        let ends = self.range(count, &Kept::All).unwrap_or([f64::NAN; 2]);
        let [least, most] = ends.map(|end| if is_single { (end as f32).to_string() } else { end.to_string() });
        format!("it runs from {least} to {most}")
    }

    /// What the stored values are relative to.
    pub fn offset(&self) -> f64 {
        if let Self::Sphere(_, _, offset) = self { *offset } else { 0.0 }
    }

    /// The least and the greatest finite value among those of `count` particles that are kept.
    pub fn range(&self, count: usize, kept: &Kept) -> Option<[f64; 2]> {
        let of_runs = parallel::map(count, |run| {
            let values = run.filter(|&particle| kept.has(particle)).map(|particle| self.stored(particle));
            values.filter(|value| value.is_finite()).map(|value| [value; 2]).reduce(cover)
        });
        let range = of_runs.into_iter().flatten().reduce(cover);
        // Adding the offset, even of zero, also makes both zeros one.
        range.map(|range| range.map(|end| end + self.offset()))
    }
}

/// The numbers that a style can refer to in `frame`.
pub(super) fn number_names(frame: &Frame) -> Vec<&str> {
    let mut numbers = vec!["x", "y", "z"];
    numbers.extend(frame.has_radius.then_some("radius"));
    numbers.extend(frame.column_names.iter().map(String::as_str).filter(|&name| name != "radius"));
    let has = |name: &str| position(frame.column_names.iter(), name).is_some();
    let computable = |[x, y, z]: &[&str; 3]| has(x) && has(y) && (has(z) || is_flat(frame));
    numbers.extend(MAGNITUDES.iter().filter(|(_, axes)| computable(axes)).map(|(name, _)| *name));
    numbers
}

/// What a style can refer to in `frame`.
pub(super) fn contents(frame: &Frame) -> String {
    let kinds: Vec<_> = Kind::ALL.into_iter().filter(|kind| kind.labels(frame).is_some()).map(Kind::singular).collect();
    let names = if kinds.is_empty() { String::new() } else { format!(", and names each particle's {}", list(&kinds)) };
    format!("it has the numbers {}{names}", list(&number_names(frame)))
}
