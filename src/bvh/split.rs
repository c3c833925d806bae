//! Lists a long, thin shape that follows no axis in several leaves, each with a box around one piece of it.
//!
//! One box around such a shape is nearly empty, and a bundle or a fan of them makes a ray test thousands.

use super::{
    Layout, VACANT,
    build::{Content, build_from},
};
use crate::{
    Result, limits,
    math::median,
    parallel,
    shapes::{Aabb, Shape},
};
use std::ops::Range;

/// The boxes of a shape's pieces have about this many times the area that the shape itself has.
const EMPTINESS: f32 = 16.0;
/// A box is left whole if it has less than this many times the area of a typical shape, as a leaf does.
const SMALL: f32 = 16.0;
/// One more piece must spare this share of the rays that pass near it a visit, to pay for being built.
const LEAST_GAIN: f32 = 2e-5;
const MOST_PIECES: f32 = 1024.0;

/// A shape that gains by being split.
#[derive(Clone, Copy)]
struct Sliver {
    index: u32,
    /// Of its box.
    area: f32,
    /// With no budget.
    pieces: f32,
}

/// One of the `pieces` of the shape at `index`.
#[derive(Clone, Copy)]
struct Reference {
    index: u32,
    piece: u16,
    pieces: u16,
}

/// As [`build`](super::build()), with eight shapes in a leaf.
pub(crate) fn build_shapes<K: Shape>(
    loose: Range<u32>,
    groups: &[Range<u32>],
    shape: impl Fn(usize) -> K + Sync,
    are_opaque: bool,
) -> Result<Layout> {
    let slivers = if K::CAN_BE_THIN { find_slivers(groups, &shape) } else { Vec::new() };
    if slivers.is_empty() {
        let content = if K::IS_BALL { Content::Balls { are_opaque } } else { Content::Any };
        return Ok(build_from::<8>(loose, groups, &|index| shape(index).bounds(), content));
    }
    let count = groups.iter().fold(loose.end, |end, group| end.max(group.end));
    let (references, starts) = list_references(count, &slivers, loose, groups)?;
    let bounds = |at: usize| {
        let Reference { index, piece, pieces } = references[at];
        let share = |piece: u16| f32::from(piece) / f32::from(pieces);
        let shape = shape(index as usize);
        if pieces == 1 { shape.bounds() } else { shape.piece([share(piece), share(piece + 1)]) }
    };
    let mut layout = build_from::<8>(starts[0].clone(), &starts[1..], &bounds, Content::Any);
    layout.homes = settle(&mut layout.slots, &references, count);
    Ok(layout)
}

/// In the order of their indices.
fn find_slivers<K: Shape>(groups: &[Range<u32>], shape: &(impl Fn(usize) -> K + Sync)) -> Vec<Sliver> {
    const RUN: u32 = 1 << 14;
    let runs =
        groups.iter().flat_map(|group| group.clone().step_by(RUN as usize).map(|at| at..group.end.min(at + RUN)));
    let found = parallel::each(Vec::from_iter(runs), |run| {
        let sample = run.clone().step_by(run.len().div_ceil(64)).map(|index| shape(index as usize).own_area());
        let smallest = SMALL * median(sample.filter(|area| area.is_finite()).map(f64::from)).unwrap_or(0.0) as f32;
        let sliver = |index: u32| {
            let shape = shape(index as usize);
            let bounds = shape.bounds();
            let area = bounds.area();
            let pieces = (area > smallest && bounds.is_finite()).then(|| area / (EMPTINESS * shape.own_area()))?;
            (pieces >= 2.0).then_some(Sliver { index, area, pieces: pieces.min(MOST_PIECES) })
        };
        let mut slivers = Vec::from_iter(run.filter_map(sliver));
        // Those that follow each other in a file are likely to be one object, whatever else lies far away.
        let around = slivers.iter().fold(Aabb::EMPTY, |all, sliver| all.union(shape(sliver.index as usize).bounds()));
        slivers.retain_mut(|sliver| {
            sliver.pieces = sliver.pieces_for(LEAST_GAIN * around.area()).into();
            sliver.pieces >= 2.0
        });
        slivers
    });
    found.concat()
}

impl Sliver {
    /// The boxes of `n` pieces have `1 / n` of the area, so this many save about `gain` each.
    fn pieces_for(&self, gain: f32) -> u16 {
        (self.area / gain).sqrt().clamp(1.0, self.pieces) as u16
    }
}

/// The references to all `count` shapes in order, and where those of `loose` and of each group lie.
fn list_references(
    count: u32,
    slivers: &[Sliver],
    loose: Range<u32>,
    groups: &[Range<u32>],
) -> Result<(Vec<Reference>, Vec<Range<u32>>)> {
    let added = |gain: f32| slivers.iter().map(|sliver| usize::from(sliver.pieces_for(gain) - 1)).sum::<usize>();
    // Past this, building the tree takes longer than a picture gains.
    let budget = ((1 << 19) + 16 * slivers.len()).min(1 << 22) + count as usize / 2;
    // Positive numbers sort as their bits do, so this finds the least gain within the budget, to a quarter.
    let mut gain = 0;
    for bit in (21..31).rev() {
        let trial = gain | 1 << bit;
        if f32::from_bits(trial).is_finite() && added(f32::from_bits(trial)) > budget {
            gain = trial;
        }
    }
    let gain = f32::from_bits(gain + (1 << 21));

    let total = count as usize + added(gain);
    limits::check_shapes(total as u64, limits::BYTES_PER_TRIANGLE, "pieces of long, thin shapes")?;
    let mut references = Vec::with_capacity(total);
    let mut slivers = slivers.iter().peekable();
    for index in 0..count {
        let pieces = slivers.next_if(|sliver| sliver.index == index).map_or(1, |sliver| sliver.pieces_for(gain));
        references.extend((0..pieces).map(|piece| Reference { index, piece, pieces }));
    }
    let start = |index: u32| references.partition_point(|reference| reference.index < index) as u32;
    let ranges = [loose].iter().chain(groups).map(|range| start(range.start)..start(range.end)).collect();
    Ok((references, ranges))
}

/// Turns the references in `slots` into their shapes, and returns [`Layout::homes`].
fn settle(slots: &mut [u32], references: &[Reference], count: u32) -> Vec<u32> {
    let mut home_of = vec![VACANT; count as usize];
    let mut homes = vec![VACANT; slots.len()];
    for (leaf, first) in slots.chunks_mut(8).zip((0..).step_by(8)) {
        let mut members = [(VACANT, VACANT); 8];
        for (member, &slot) in members.iter_mut().zip(&*leaf).filter(|(_, slot)| **slot != VACANT) {
            let index = references[slot as usize].index;
            *member = (home_of[index as usize], index);
        }
        // Those that have no home yet come last, and get the highest numbers.
        members.sort_unstable();
        leaf.fill(VACANT);
        let distinct = members.chunk_by(PartialEq::eq).map(|same| same[0]).filter(|&(_, index)| index != VACANT);
        for (lane, (home, index)) in distinct.enumerate() {
            leaf[lane] = index;
            home_of[index as usize] = home.min((first + lane) as u32);
            homes[first + lane] = home_of[index as usize];
        }
    }
    homes
}
