//! A binary tree over a few thousand boxes, by the surface area heuristic.
//!
//! The boxes are sorted once along each axis. A leaf tests a block of shapes as cheaply as one, so
//! splits are costed in whole blocks, and only every block's end is tried until the best is near.

use crate::shapes::Aabb;
use std::ops::Range;

/// Below this depth splits are even, which bounds the depth of any tree.
const DEEPEST_FREE_SPLIT: u32 = 40;

pub(super) struct Binary {
    /// Children come before their parent, so the root is last.
    pub nodes: Vec<BinaryNode>,
    /// The indices of the boxes, leaf by leaf.
    pub order: Vec<u32>,
}

pub(super) struct BinaryNode {
    pub bounds: Aabb,
    pub contents: Contents,
}

pub(super) enum Contents {
    /// A stretch of [`Binary::order`].
    Leaf(Range<u32>),
    /// The children that lie lower and higher along an axis.
    Split { axis: u8, children: [u32; 2] },
}

struct Sweep<'a, const BLOCK: usize> {
    boxes: &'a [Aabb],
    drops_twins: bool,
    /// The indices of the boxes, sorted along each axis within every subtree.
    orders: [Vec<u32>; 3],
    /// For each axis, the boxes around all blocks before a boundary, and all after it.
    sides: [Vec<[Aabb; 2]>; 3],
    goes_low: Vec<bool>,
    high_side: Vec<u32>,
    nodes: Vec<BinaryNode>,
}

/// A tree over at least one box, with up to `BLOCK` in a leaf. It may leave out twins if it `drops_twins`.
pub(super) fn build<const BLOCK: usize>(boxes: &[Aabb], drops_twins: bool) -> Binary {
    let bounds = boxes.iter().fold(Aabb::EMPTY, |all, one| all.union(*one));
    let blocks = boxes.len().div_ceil(BLOCK);
    let mut sweep = Sweep::<BLOCK> {
        boxes,
        drops_twins,
        orders: [0, 1, 2].map(|axis| sorted_along(axis, boxes, &bounds)),
        sides: [(); 3].map(|()| vec![[Aabb::EMPTY; 2]; blocks + 1]),
        goes_low: vec![false; boxes.len()],
        high_side: vec![0; boxes.len()],
        nodes: Vec::with_capacity(2 * blocks + 16),
    };
    sweep.subtree(0..boxes.len(), bounds, 0);
    let [order, ..] = sweep.orders;
    Binary { nodes: sweep.nodes, order }
}

/// A radix sort of the centres, on 24 bits.
fn sorted_along(axis: usize, boxes: &[Aabb], bounds: &Aabb) -> Vec<u32> {
    let low = bounds.min()[axis];
    let scale = 16_777_215.0 / bounds.size()[axis];
    let mut starts = [[0u32; 256]; 3];
    let keyed = boxes.iter().zip(0..).map(|(bounds, index): (_, u64)| {
        let key = (((bounds.center()[axis] - low) * scale) as u32).min(0xff_ffff);
        starts.iter_mut().zip(key.to_le_bytes()).for_each(|(counts, digit)| counts[usize::from(digit)] += 1);
        u64::from(key) << 32 | index
    });
    let mut keyed: Vec<u64> = keyed.collect();
    let mut sorted = vec![0; keyed.len()];
    for (pass, starts) in starts.iter_mut().enumerate() {
        starts.iter_mut().fold(0, |sum, count| sum + std::mem::replace(count, sum));
        for &entry in &keyed {
            let next = &mut starts[usize::from((entry >> (32 + 8 * pass)) as u8)];
            sorted[*next as usize] = entry;
            *next += 1;
        }
        std::mem::swap(&mut keyed, &mut sorted);
    }
    keyed.iter().map(|&entry| entry as u32).collect()
}

impl<const BLOCK: usize> Sweep<'_, BLOCK> {
    fn subtree(&mut self, range: Range<usize>, bounds: Aabb, depth: u32) -> u32 {
        let contents = if range.len() <= BLOCK {
            Contents::Leaf(range.start as u32..range.end as u32)
        } else if self.drops_twins
            && self.orders[0][range.clone()].iter().all(|&index| self.boxes[index as usize] == bounds)
        {
            Contents::Leaf(range.start as u32..range.start as u32 + 1)
        } else {
            let (mut axis, mut boundary) = self.best_boundary(&range);
            if depth > DEEPEST_FREE_SPLIT {
                axis = bounds.size().max_position();
                boundary = range.len().div_ceil(BLOCK) / 2;
            }
            let (count, [low, high]) = self.best_near(&range, axis, boundary);
            let middle = range.start + count;
            self.partition(&range, axis, middle);
            let low = self.subtree(range.start..middle, low, depth + 1);
            Contents::Split { axis: axis as u8, children: [low, self.subtree(middle..range.end, high, depth + 1)] }
        };
        self.nodes.push(BinaryNode { bounds, contents });
        self.nodes.len() as u32 - 1
    }

    /// The axis and the number of whole blocks on the low side that cost least.
    fn best_boundary(&mut self, range: &Range<usize>) -> (usize, usize) {
        let blocks = range.len().div_ceil(BLOCK);
        let mut best = (f32::INFINITY, 0, blocks / 2);
        for axis in 0..3 {
            let sides = &mut self.sides[axis][..=blocks];
            let mut low = Aabb::EMPTY;
            for (block, side) in self.orders[axis][range.clone()].chunks(BLOCK).zip(&mut *sides) {
                let bounds = block.iter().fold(Aabb::EMPTY, |all, &index| all.union(self.boxes[index as usize]));
                *side = [low, bounds];
                low = low.union(bounds);
            }
            let mut high = Aabb::EMPTY;
            sides[blocks] = [low, high];
            for boundary in (1..blocks).rev() {
                high = high.union(sides[boundary][1]);
                sides[boundary][1] = high;
                let cost = sides[boundary][0].area() * boundary as f32 + high.area() * (blocks - boundary) as f32;
                // Boxes that coincide cost the same however they are split; halves keep their tree shallow.
                let cost = if boundary == blocks / 2 { cost * 0.999 } else { cost };
                best = std::hint::select_unpredictable(cost < best.0, (cost, axis, boundary), best);
            }
        }
        (best.1, best.2)
    }

    /// The best count for the low side within a block of `boundary`, and the boxes of both sides.
    ///
    /// This finds the gap between two objects, which seldom falls at the end of a block.
    fn best_near(&self, range: &Range<usize>, axis: usize, boundary: usize) -> (usize, [Aabb; 2]) {
        let order = &self.orders[axis][range.clone()];
        let sides = &self.sides[axis];
        let first = (boundary - 1) * BLOCK;
        let near = &order[first..order.len().min(first + 2 * BLOCK)];
        let mut highs = [Aabb::EMPTY; 16];
        let mut high = sides[boundary + 1][1];
        for (at, &index) in near.iter().enumerate().rev() {
            high = high.union(self.boxes[index as usize]);
            highs[at] = high;
        }
        let mut lows = [sides[boundary - 1][0]; 16];
        let mut best = (f32::INFINITY, BLOCK);
        for at in 1..near.len() {
            lows[at] = lows[at - 1].union(self.boxes[near[at - 1] as usize]);
            let blocks = [first + at, order.len() - first - at].map(|count| count.div_ceil(BLOCK) as f32);
            let cost = lows[at].area() * blocks[0] + highs[at].area() * blocks[1];
            // A split within a block leaves lanes empty further down, which the areas here do not show.
            let whole = at == BLOCK || blocks[0] + blocks[1] == order.len().div_ceil(BLOCK) as f32;
            let cost = if whole { cost } else { cost * 1.05 };
            best = std::hint::select_unpredictable(cost < best.0, (cost, at), best);
        }
        (first + best.1, [lows[best.1], highs[best.1]])
    }

    /// Splits the other axes' orders as that of `axis` splits at `middle`, keeping both sides sorted.
    fn partition(&mut self, range: &Range<usize>, axis: usize, middle: usize) {
        let (low, high) = self.orders[axis][range.clone()].split_at(middle - range.start);
        low.iter().for_each(|&index| self.goes_low[index as usize] = true);
        high.iter().for_each(|&index| self.goes_low[index as usize] = false);
        for other in [(axis + 1) % 3, (axis + 2) % 3] {
            let order = &mut self.orders[other][range.clone()];
            let high_side = &mut self.high_side[..range.len()];
            let mut lows = 0;
            for at in 0..order.len() {
                // Writing to both sides saves a branch that could not be predicted.
                let index = order[at];
                order[lows] = index;
                high_side[at - lows] = index;
                lows += usize::from(self.goes_low[index as usize]);
            }
            order[lows..].copy_from_slice(&high_side[..range.len() - lows]);
        }
    }
}
