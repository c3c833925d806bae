//! From a binary tree to the 8-wide one whose nodes have the least area in all.
//!
//! After Ylitie, Karras and Laine, "Efficient Incoherent Ray Traversal on GPUs Through Compressed Wide BVHs".

use super::{
    Node,
    sweep::{Binary, Contents},
};
use crate::shapes::Aabb;

/// A node or a leaf, as its parent sees it.
#[derive(Clone, Copy)]
pub(super) struct Child {
    pub bounds: Aabb,
    /// Of a ball around all in it, about the centre of its box. It may be infinite.
    pub radius: f32,
    pub target: u32,
    /// The most stack entries that a ray needs below it.
    pub depth: usize,
}

/// The binary nodes that become a wide node's children.
#[derive(Default)]
struct Family {
    members: [u32; 8],
    /// For each octant of ray direction, in a byte, how many of the others a ray meets before each.
    ranks: [u64; 8],
    count: usize,
}

pub(super) struct Collapse<'a, L> {
    tree: &'a Binary,
    /// The least area of wide nodes with which a subtree fills at most 1, 2, ... 8 slots.
    costs: Vec<[f32; 8]>,
    nodes: &'a mut Vec<Node>,
    leaf: L,
}

impl<'a, L: FnMut(&[u32], Aabb) -> Child> Collapse<'a, L> {
    /// Wide nodes will be added to `nodes`, and `leaf` makes a leaf of some boxes' indices.
    pub fn new(tree: &'a Binary, nodes: &'a mut Vec<Node>, leaf: L) -> Self {
        let mut costs: Vec<[f32; 8]> = Vec::with_capacity(tree.nodes.len());
        for node in &tree.nodes {
            let Contents::Split { children, .. } = node.contents else {
                costs.push([0.0; 8]);
                continue;
            };
            let [low, high] = children.map(|child| costs[child as usize]);
            let mut shared = [f32::INFINITY; 8];
            for (low_slots, low) in (1..8).zip(low) {
                shared[low_slots..].iter_mut().zip(high).for_each(|(best, high)| *best = least(low + high, *best));
            }
            let alone = node.bounds.area() + shared[7];
            costs.push(shared.map(|cost| least(cost, alone)));
        }
        Self { tree, costs, nodes, leaf }
    }

    /// Adds the whole tree, and returns its root node.
    pub fn root(mut self) -> Child {
        self.node(self.tree.nodes.len() as u32 - 1)
    }

    /// Adds all but the root node, and returns that node's children.
    pub fn branches(mut self) -> Vec<Child> {
        let family = self.family(self.tree.nodes.len() as u32 - 1);
        family.members[..family.count].iter().map(|&member| self.child(member)).collect()
    }

    fn child(&mut self, index: u32) -> Child {
        let node = &self.tree.nodes[index as usize];
        match &node.contents {
            Contents::Leaf(range) => {
                (self.leaf)(&self.tree.order[range.start as usize..range.end as usize], node.bounds)
            }
            Contents::Split { .. } => self.node(index),
        }
    }

    fn node(&mut self, index: u32) -> Child {
        let family = self.family(index);
        let target = self.nodes.len();
        self.nodes.push(Node::EMPTY);
        let mut node = Node::EMPTY;
        let mut deepest = 1;
        let mut balls = [(Aabb::EMPTY, 0.0); 8];
        for (slot, ball) in balls.iter_mut().enumerate() {
            let mut ranks = [slot as u8; 8];
            if slot < family.count {
                let child = self.child(family.members[slot]);
                node.set(slot, &child.bounds, child.target);
                *ball = (child.bounds, child.radius);
                ranks = family.ranks[slot].to_le_bytes();
                deepest = deepest.max(child.depth);
            }
            for (octant, rank) in ranks.into_iter().enumerate() {
                node.order[7 - usize::from(rank)] |= (slot as u32) << (3 * octant);
            }
        }
        let balls = &balls[..family.count];
        node.set_radii(balls.iter().map(|ball| ball.1));
        self.nodes[target] = node;
        let bounds = self.tree.nodes[index as usize].bounds;
        Child {
            bounds,
            radius: radius_around(&bounds, balls.iter().map(|(bounds, radius)| (bounds, *radius))),
            target: target as u32,
            depth: family.count - 1 + deepest,
        }
    }

    fn family(&self, index: u32) -> Family {
        let mut family = Family::default();
        self.adopt(&mut family, index, 8);
        family
    }

    /// Fills up to `slots` slots from the subtree at `index`.
    fn adopt(&self, family: &mut Family, index: u32, slots: usize) {
        let costs = &self.costs[index as usize];
        match self.tree.nodes[index as usize].contents {
            Contents::Split { axis, children } if slots == 8 || costs[slots - 1] < costs[0] => {
                let [low, high] = children.map(|child| &self.costs[child as usize]);
                let cost = |low_slots: usize| low[low_slots - 1] + high[slots - low_slots - 1];
                let low_slots = (2..slots).fold(1, |best, other| if cost(other) < cost(best) { other } else { best });
                let start = family.count;
                self.adopt(family, children[0], low_slots);
                let middle = family.count;
                self.adopt(family, children[1], slots - low_slots);
                let backward: u64 =
                    [0x0100_0100_0100_0100, 0x0101_0000_0101_0000, 0x0101_0101_0000_0000][usize::from(axis)];
                let (lows, highs) = family.ranks[start..family.count].split_at_mut(middle - start);
                let low_count = lows.len() as u64;
                let high_count = highs.len() as u64;
                lows.iter_mut().for_each(|ranks| *ranks += backward * high_count);
                highs.iter_mut().for_each(|ranks| *ranks += (backward ^ 0x0101_0101_0101_0101) * low_count);
            }
            _ => {
                family.members[family.count] = index;
                family.count += 1;
            }
        }
    }
}

/// As [`Child::radius`], for `bounds` around `balls` that lie at the centres of their boxes.
#[inline]
pub(super) fn radius_around<'a>(bounds: &Aabb, balls: impl Iterator<Item = (&'a Aabb, f32)>) -> f32 {
    balls
        .map(|(ball, radius)| ball.center().distance(bounds.center()) + radius)
        .fold(0.0, |most, reach| -least(-reach, -most))
}

#[inline]
fn least(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}
