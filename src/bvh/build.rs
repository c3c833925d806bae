//! Builds trees: a subtree for each cluster of shapes, and a top over their branches.
//!
//! The result depends on the shapes alone, never on the number of threads.

use super::{
    Node, VACANT, cluster,
    collapse::{Child, Collapse, radius_around},
    node::{DONE, LEAF, padded},
    sweep,
};
use crate::{memory, parallel, shapes::Aabb};
use glam::Vec3;
use rayon::prelude::*;
use std::ops::Range;

/// Trees over shapes of one kind, which share their nodes and slots.
pub(crate) struct Layout {
    pub nodes: Vec<Node>,
    /// The index of the shape in each slot, or [`VACANT`]. A leaf is a block of slots.
    pub slots: Vec<u32>,
    /// For each slot, the first that holds its shape; they rise within a leaf. Empty if no shape has several.
    pub homes: Vec<u32>,
    /// How many of the first slots hold shapes that are in no tree.
    pub loose: usize,
    /// The tree of each group, unless it has no shape that can be hit.
    pub roots: Vec<Option<Root>>,
}

/// The top of a tree.
#[derive(Clone, Copy)]
pub(crate) struct Root {
    pub node: u32,
    pub center: Vec3,
    pub half: Vec3,
    /// The most stack entries that a ray needs in it.
    pub depth: usize,
}

impl Root {
    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.center, self.half)
    }
}

/// What is known of the shapes beside their boxes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Content {
    Any,
    /// Each is the largest ball in its box. Of opaque ones that coincide, only the first can be hit.
    Balls {
        are_opaque: bool,
    },
}

/// A cluster's nodes and slots, numbered from zero.
#[derive(Default)]
struct Subtree {
    nodes: Vec<Node>,
    slots: Vec<u32>,
    branches: Vec<Child>,
    /// What its numbers of nodes and of leaves start from in the layout.
    firsts: [u32; 2],
}

/// Builds a tree for each group of shapes, with `BLOCK` slots in a leaf, after slots for the `loose` shapes.
pub(crate) fn build<const BLOCK: usize>(
    loose: Range<u32>,
    groups: &[Range<u32>],
    bounds: impl Fn(usize) -> Aabb + Sync,
) -> Layout {
    build_from::<BLOCK>(loose, groups, &bounds, Content::Any)
}

/// Not generic over the shapes, so that it is compiled once.
pub(super) fn build_from<const BLOCK: usize>(
    loose: Range<u32>,
    groups: &[Range<u32>],
    boxes: &dyn cluster::Boxes,
    content: Content,
) -> Layout {
    let finite = |indices: Vec<u32>| {
        let boxes = boxes.of(&indices);
        if boxes.iter().all(Aabb::is_finite) {
            return (indices, boxes);
        }
        indices.into_iter().zip(boxes).filter(|(_, bounds)| bounds.is_finite()).unzip()
    };
    let divide = |group: &Range<u32>| {
        let indices = parallel::tabulate(group.len(), |at| group.start + at as u32);
        cluster::divide(indices, true, boxes, &|indices| Subtree::over::<BLOCK>(finite(indices), content))
    };
    let (loose, _) = finite(loose.collect());
    assemble(loose, parallel::each(groups, divide), BLOCK)
}

impl Subtree {
    fn over<const BLOCK: usize>((indices, boxes): (Vec<u32>, Vec<Aabb>), content: Content) -> Self {
        if boxes.is_empty() {
            return Self::default();
        }
        let binary = sweep::build::<BLOCK>(&boxes, matches!(content, Content::Balls { are_opaque: true }));
        let leaves = binary.nodes.len().div_ceil(2);
        let mut nodes = Vec::with_capacity(leaves / 4);
        let mut slots = Vec::with_capacity(leaves * BLOCK);
        let leaf = |members: &[u32], bounds: Aabb| {
            let target = LEAF + (slots.len() / BLOCK) as u32;
            slots.extend((0..BLOCK).map(|lane| members.get(lane).map_or(VACANT, |&member| indices[member as usize])));
            let balls = members
                .iter()
                .map(|&member| &boxes[member as usize])
                .map(|ball| (ball, ball.size().max_element() / 2.0));
            let radius = if content == Content::Any { f32::INFINITY } else { radius_around(&bounds, balls) };
            Child { bounds, radius, target, depth: 0 }
        };
        let branches = Collapse::new(&binary, &mut nodes, leaf).branches();
        nodes.shrink_to_fit();
        Self { nodes, slots, branches, firsts: [0; 2] }
    }

    fn renumber(&self, target: u32) -> u32 {
        if target == DONE { DONE } else { target + self.firsts[usize::from(target >= LEAF)] }
    }
}

/// Puts a top on each group's subtrees, and lays them all end to end.
fn assemble(mut loose: Vec<u32>, mut groups: Vec<Vec<Subtree>>, block: usize) -> Layout {
    let loose_count = loose.len();
    loose.resize(loose_count.next_multiple_of(block), VACANT);
    let mut node_count = 0;
    let mut slot_count = loose.len();
    for subtree in groups.iter_mut().flatten() {
        subtree.firsts = [node_count as u32, (slot_count / block) as u32];
        node_count += subtree.nodes.len();
        slot_count += subtree.slots.len();
    }
    // A top has fewer nodes than branches, or one.
    let most_top_nodes: usize = groups.iter().flatten().map(|subtree| subtree.branches.len()).sum();
    let branches: Vec<Vec<Child>> = groups.iter().map(|subtrees| branches_of(subtrees)).collect();
    let (tops, (mut nodes, slots)): (Vec<_>, _) = parallel::both(
        || parallel::each(&branches, |branches| (!branches.is_empty()).then(|| sweep_branches(branches))),
        || concatenate(&loose, groups.into_iter().flatten().collect(), [node_count, most_top_nodes, slot_count]),
    );
    let roots = tops.iter().zip(&branches).map(|(top, branches)| {
        let root = Collapse::new(top.as_ref()?, &mut nodes, |members, _| branches[members[0] as usize]).root();
        let (center, half) = padded(&root.bounds);
        Some(Root { node: root.target, center, half, depth: root.depth })
    });
    let roots = roots.collect();
    // The subtrees took a fifth of what would be the peak, once the leaves are filled.
    if slot_count > 1 << 24 {
        memory::release_freed();
    }
    Layout { nodes, slots, homes: Vec::new(), loose: loose_count, roots }
}

fn branches_of(subtrees: &[Subtree]) -> Vec<Child> {
    let renumbered = |subtree: &Subtree, branch: &Child| Child { target: subtree.renumber(branch.target), ..*branch };
    subtrees.iter().flat_map(|subtree| subtree.branches.iter().map(move |branch| renumbered(subtree, branch))).collect()
}

fn sweep_branches(branches: &[Child]) -> sweep::Binary {
    sweep::build::<1>(&branches.iter().map(|branch| branch.bounds).collect::<Vec<_>>(), false)
}

fn concatenate(
    loose: &[u32],
    subtrees: Vec<Subtree>,
    [node_count, spare_nodes, slot_count]: [usize; 3],
) -> (Vec<Node>, Vec<u32>) {
    let mut nodes = memory::with_capacity(node_count + spare_nodes);
    let mut slots = memory::zeroed(slot_count);
    nodes.par_extend(rayon::iter::repeat_n(Node::EMPTY, node_count).with_min_len(1 << 12));
    let mut free_nodes = &mut nodes[..];
    let mut free_slots = &mut slots[..];
    let counted = "the subtrees were counted";
    free_slots.split_off_mut(..loose.len()).expect(counted).copy_from_slice(loose);
    let homes = subtrees.into_iter().map(|subtree| {
        let nodes = free_nodes.split_off_mut(..subtree.nodes.len()).expect(counted);
        (nodes, free_slots.split_off_mut(..subtree.slots.len()).expect(counted), subtree)
    });
    parallel::each(homes, |(nodes, slots, subtree)| {
        slots.copy_from_slice(&subtree.slots);
        nodes.copy_from_slice(&subtree.nodes);
        nodes.iter_mut().flat_map(|node| &mut node.children).for_each(|child| *child = subtree.renumber(*child));
    });
    (nodes, slots)
}
