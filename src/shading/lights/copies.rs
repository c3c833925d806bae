//! The glowing shapes of instances. Each instance is one lamp, and a shape of its prototype is picked by power.

use super::Lamp;
use crate::{
    math::{Float, Uint, Width},
    shapes::Aabb,
};

/// The glowing shapes of all prototypes, each in its prototype's space and relative to the middle of their bounds.
#[derive(Clone, Default)]
pub(crate) struct PrototypeLamps {
    pub(super) lamps: Vec<Lamp>,
    /// An alias table: the chance of keeping each entry, the bits of the other's index, and the shares of both.
    aliases: Vec<[f32; 4]>,
}

/// One prototype's run of [`PrototypeLamps`].
#[derive(Clone, Copy)]
pub(crate) struct Emitter {
    pub(super) first: u32,
    pub(super) count: u32,
    /// The sum of area times brightness.
    pub(super) power: f32,
    pub(super) bounds: Aabb,
}

impl PrototypeLamps {
    pub fn len(&self) -> usize {
        self.lamps.len()
    }

    /// Adds a prototype's shapes, each with its brightness. None if they give no light.
    pub fn add(&mut self, shapes: impl Iterator<Item = (Lamp, f32)>) -> Option<Emitter> {
        let weighed = shapes.map(|(lamp, brightness)| (lamp.sampled_by_area(), brightness));
        let weighed = weighed.map(|(lamp, brightness)| (lamp, f64::from(lamp.area()) * f64::from(brightness)));
        let (lamps, powers): (Vec<Lamp>, Vec<f64>) =
            weighed.filter(|(lamp, power)| power.is_normal() && lamp.bounds().is_finite()).unzip();
        let bounds = lamps.iter().map(Lamp::bounds).reduce(Aabb::union)?;
        let power: f64 = powers.iter().sum();
        let first = self.lamps.len() as u32;
        self.lamps.extend(lamps.iter().map(|lamp| lamp.moved(-bounds.center())));
        self.aliases.extend(alias_table(&powers, power, first));
        Some(Emitter { first, count: lamps.len() as u32, power: power as f32, bounds })
    }

    /// The index of one of the `count` lamps from `first` on, and the chance of picking it.
    #[inline(always)]
    pub(super) fn pick<W: Width>(&self, first: Uint<W>, count: Uint<W>, random: [Float<W>; 2]) -> (Uint<W>, Float<W>) {
        let entry = first + (random[0] * count.to_float()).to_whole().min(count - 1);
        let [keeps, other, share, other_share] = entry.gather_row(&self.aliases, |row| *row);
        let is_kept = random[1].lt(keeps);
        (is_kept.select(entry, other.bits()), is_kept.select(share, other_share))
    }
}

/// Walker's method: each entry that is below the mean is filled up from one that is above it.
fn alias_table(powers: &[f64], total: f64, first: u32) -> Vec<[f32; 4]> {
    let row = |entry: usize, keeps: f64, other: usize| {
        let [share, other_share] = [entry, other].map(|at| (powers[at] / total) as f32);
        [keeps as f32, f32::from_bits(first + other as u32), share, other_share]
    };
    let mut table: Vec<_> = (0..powers.len()).map(|entry| row(entry, 1.0, entry)).collect();
    let mut heights: Vec<f64> = powers.iter().map(|power| power / total * powers.len() as f64).collect();
    let (mut low, mut high): (Vec<usize>, Vec<usize>) = (0..powers.len()).partition(|&entry| heights[entry] < 1.0);
    while let Some((entry, &other)) = low.pop().zip(high.last()) {
        table[entry] = row(entry, heights[entry], other);
        heights[other] -= 1.0 - heights[entry];
        if heights[other] < 1.0 {
            low.extend(high.pop());
        }
    }
    table
}
