//! A few boxes that hold all the shapes of a tree.

use super::{
    Bvh, Node, Root,
    node::{LEAF, padded},
};
use crate::{
    math::{Vector, Width, baseline},
    shapes::{Aabb, Rows, Shape, WholeLeaf},
};
use glam::Vec3;
use std::collections::VecDeque;

/// Opens the tree from its top, breadth first, until it has about `most` boxes. `of_leaf` gives those in a leaf's own.
pub(crate) fn cover(nodes: &[Node], root: &Root, most: usize, of_leaf: &dyn Fn(usize, Aabb) -> Vec<Aabb>) -> Vec<Aabb> {
    let mut boxes = Vec::new();
    let mut open = VecDeque::from([(root.bounds(), root.node)]);
    while let Some((bounds, target)) = open.pop_front() {
        if boxes.len() + open.len() >= most {
            boxes.push(bounds);
        } else if target >= LEAF {
            boxes.extend(of_leaf((target - LEAF) as usize, bounds));
        } else {
            let node = &nodes[target as usize];
            let children = unpacked(node.boxes(baseline())).zip(node.children);
            open.extend(children.filter_map(|(bounds, child)| Some((bounds?, child))));
        }
    }
    boxes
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
