//! What must not change from one frame of a movie to the next.

use super::{
    isosurface::Level,
    palette::DISTINCT,
    scale::{self, MOST_CLASSES},
    scheme::Coloring,
    spacing::Spacing,
    styles::Magnitudes,
};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashSet};
use xxhash_rust::xxh3::xxh3_64;

/// What a figure settled from its data, to hold the other frames of a movie to. The default settles nothing.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Fixed {
    /// Whether a frame with particles has been drawn, and has given the notes on its guesses.
    pub(super) is_settled: bool,
    pub(super) spacing: Option<Spacing>,
    /// Whether a doubtful column holds radii.
    pub(super) has_radii: Option<bool>,
    /// Whether the numbers that name the atoms are atomic numbers.
    pub(super) has_atomic_numbers: Option<bool>,
    /// Whether the masses are those of atoms.
    pub(super) has_daltons: Option<bool>,
    /// Whether the particles are a trace of alpha carbons.
    pub(super) is_trace: Option<bool>,
    /// Whether the particles that are named like virtual sites are such.
    pub(super) named_are_sites: Option<bool>,
    /// Whether the particles of no known element are virtual sites.
    pub(super) unknown_are_sites: Option<bool>,
    /// The value of a full channel in the file's colours.
    pub(super) white: Option<f32>,
    pub(super) coloring: Option<Coloring>,
    /// The least and greatest value that is mapped to a colour.
    pub(super) range: Option<[f64; 2]>,
    /// The few whole numbers in the column that gives the colours, in rising order. Empty for any other column.
    pub(super) classes: Option<Vec<i64>>,
    /// Names in the order of the palette.
    pub(super) names: Vec<String>,
    pub(super) glossy: Option<bool>,
    pub(super) shows_cell: Option<bool>,
    /// The box whose middle a cut goes through.
    pub(super) uncut: Option<[[f64; 3]; 2]>,
    /// The radius of a typical particle under a surface, and the step of its lattice in such radii.
    pub(super) surface_unit: Option<f32>,
    pub(super) surface_step: Option<f32>,
    /// The level of the isosurface.
    pub(super) iso: Option<Level>,
    /// The factor on spheres that lets their arrows show.
    pub(super) room_for_arrows: Option<f32>,
    /// The length of the arrow of a long vector.
    pub(super) arrow_length: Option<f64>,
    #[serde(skip_serializing_if = "Magnitudes::is_empty")]
    pub(super) magnitudes: Magnitudes,
    /// What the other styles of the file have settled for themselves.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    layers: BTreeMap<String, Self>,
}

impl Fixed {
    /// Makes room for the values and names of another frame, and takes from it what is not settled yet.
    pub fn widen(&mut self, other: &Self) {
        self.is_settled |= other.is_settled;
        self.range = self.range.into_iter().chain(other.range).reduce(scale::cover);
        self.classes = self.classes.take().into_iter().chain(other.classes.clone()).reduce(|mut all, more| {
            let are_classes = !all.is_empty() && !more.is_empty();
            all.extend(more);
            all.sort_unstable();
            all.dedup();
            if are_classes && all.len() <= MOST_CLASSES { all } else { Vec::new() }
        });
        extend_order(&mut self.names, &other.names);
        self.spacing = self.spacing.filter(|own| own.is_measured).or(other.spacing).or(self.spacing);
        self.has_radii = self.has_radii.or(other.has_radii);
        self.has_atomic_numbers = self.has_atomic_numbers.or(other.has_atomic_numbers);
        self.has_daltons = self.has_daltons.or(other.has_daltons);
        self.is_trace = self.is_trace.or(other.is_trace);
        self.named_are_sites = self.named_are_sites.or(other.named_are_sites);
        self.unknown_are_sites = self.unknown_are_sites.or(other.unknown_are_sites);
        self.white = self.white.into_iter().chain(other.white).reduce(f32::max);
        self.coloring = self.coloring.or(other.coloring);
        self.glossy = self.glossy.or(other.glossy);
        self.surface_unit = self.surface_unit.or(other.surface_unit);
        self.surface_step = self.surface_step.into_iter().chain(other.surface_step).reduce(f32::max);
        self.room_for_arrows = self.room_for_arrows.or(other.room_for_arrows);
        self.take_extent(other);
        self.magnitudes.widen(&other.magnitudes);
        other.layers.iter().for_each(|(name, other)| self.of_layer(name).widen(other));
    }

    /// Takes from `other` those unsettled choices that decide how far a figure reaches.
    pub(super) fn take_extent(&mut self, other: &Self) {
        self.shows_cell = self.shows_cell.or(other.shows_cell);
        self.uncut = self.uncut.or(other.uncut);
        self.iso = self.iso.or(other.iso);
        self.arrow_length = self.arrow_length.or(other.arrow_length);
        other.layers.iter().for_each(|(name, other)| self.of_layer(name).take_extent(other));
    }

    /// That of the layer called `name`.
    pub(super) fn of_layer(&mut self, name: &str) -> &mut Self {
        if name.is_empty() {
            return self;
        }
        let layer = self.layers.entry(name.to_owned()).or_default();
        layer.is_settled = self.is_settled;
        layer.is_trace = self.is_trace;
        layer
    }
}

/// Appends the names that `order` lacks.
pub(super) fn extend_order(order: &mut Vec<String>, names: &[String]) {
    let mut known: HashSet<_> = order.iter().cloned().collect();
    order.extend(names.iter().filter(|&name| known.insert(name.clone())).cloned());
}

/// The place in the palette of something that is first met after `taken` places were settled. It depends on `name`
/// alone, so every frame and shard agrees.
pub(super) fn late_place(name: &[u8], taken: usize) -> u32 {
    let first = taken.min(DISTINCT / 2);
    (first + (xxh3_64(name) % (DISTINCT - first) as u64) as usize) as u32
}
