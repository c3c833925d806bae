//! A few boxes that hold all the shapes of a tree.

use super::{
    Bvh, Node, Root,
    node::{LEAF, padded},
};
use crate::{
    math::{Vector, Width, baseline},
    shapes::{Aabb, Rows, Shape, Sweep, WholeLeaf},
};
use glam::Vec3;
use std::collections::VecDeque;

/// Opens the tree from its top, breadth first, until it has about `most` boxes. `of_leaf` gives those in a leaf's own.
pub(crate) fn cover(nodes: &[Node], root: &Root, most: usize, of_leaf: &dyn Fn(usize, Aabb) -> Vec<Aabb>) -> Vec<Aabb> {
    open_top(nodes, root, most, of_leaf, &|_, bounds| Some(bounds))
}

/// As [`cover`], where `of_closed` stands for a node or leaf that is not opened.
fn open_top<T>(
    nodes: &[Node],
    root: &Root,
    most: usize,
    of_leaf: &dyn Fn(usize, Aabb) -> Vec<T>,
    of_closed: &dyn Fn(u32, Aabb) -> Option<T>,
) -> Vec<T> {
    let mut boxes = Vec::new();
    let mut open = VecDeque::from([(root.bounds(), root.node)]);
    while let Some((bounds, target)) = open.pop_front() {
        if boxes.len() + open.len() >= most {
            boxes.extend(of_closed(target, bounds));
        } else if target >= LEAF {
            boxes.extend(of_leaf((target - LEAF) as usize, bounds));
        } else {
            open.extend(children(&nodes[target as usize]));
        }
    }
    boxes
}

fn children(node: &Node) -> impl Iterator<Item = (Aabb, u32)> {
    unpacked(node.boxes(baseline())).zip(node.children).filter_map(|(bounds, child)| Some((bounds?, child)))
}

impl<K: Shape> Bvh<K> {
    /// As [`cover`], for the shapes that stand in the world itself.
    pub fn cover(&self, most: usize) -> Vec<Aabb> {
        let in_tree = self.root.iter().flat_map(|root| self.cover_of(root, most));
        in_tree.chain((0..self.loose.div_ceil(8)).flat_map(|leaf| self.shapes_in(leaf))).collect()
    }

    /// As [`cover`], for one of its trees.
    pub fn cover_of(&self, root: &Root, most: usize) -> Vec<Aabb> {
        // A leaf may stand for only a piece of a long shape.
        let of_leaf = |leaf, all: Aabb| {
            let clipped = |shape: Aabb| Aabb::new(shape.min().max(all.min()), shape.max().min(all.max()));
            self.shapes_in(leaf).map(clipped).collect()
        };
        cover(&self.nodes, root, most, &of_leaf)
    }

    /// About `most` sweeps that hold the round shapes that stand in the world itself.
    pub fn sweeps(&self, most: usize) -> Vec<Sweep> {
        let of_leaf = |leaf, _| self.sweeps_in(leaf).collect();
        let of_closed = |target, bounds| Some(Sweep::of_box(&bounds, self.width_under(target)?));
        let roots = self.root.iter().filter(|root| self.width_under(root.node).is_some());
        let in_tree = roots.flat_map(|root| open_top(&self.nodes, root, most, &of_leaf, &of_closed));
        in_tree.chain((0..self.loose.div_ceil(8)).flat_map(|leaf| self.sweeps_in(leaf))).collect()
    }

    /// The width of the narrowest shape in one of the leaves under a node, if they are round.
    pub fn width_under(&self, mut target: u32) -> Option<f32> {
        while target < LEAF {
            target = children(&self.nodes[target as usize]).next()?.1;
        }
        self.sweeps_in((target - LEAF) as usize).map(|sweep| sweep.width).reduce(f32::min)
    }

    fn sweeps_in(&self, leaf: usize) -> impl Iterator<Item = Sweep> {
        let rows = self.leaves[leaf].rows();
        (0..8).filter_map(move |lane| K::sweep(&|field| rows[field].0[lane])).filter(|sweep| sweep.width > 0.0)
    }

    fn shapes_in(&self, leaf: usize) -> impl Iterator<Item = Aabb> {
        let extents = K::extent(WholeLeaf { eight: baseline().eight(), rows: self.leaves[leaf].rows(), axis: 0 });
        unpacked(extents).flatten().map(|bounds| padded(&bounds)).map(|(center, half)| Aabb::around(center, half))
    }
}

/// The box in each of eight lanes, if it has one.
fn unpacked<W: Width>((center, half): (Vector<W>, Vector<W>)) -> impl Iterator<Item = Option<Aabb>> {
    (0..8).map(move |lane| {
        let [center, half] = [center, half].map(|it| Vec3::new(it.x.lane(lane), it.y.lane(lane), it.z.lane(lane)));
        (half.x >= 0.0 && !center.is_nan()).then(|| Aabb::around(center, half))
    })
}
