//! What a walk visits, and asking the cache for it ahead of time.

use super::Node;
use crate::math::Isa;

/// Leaves of more bytes than this are seldom in a core's own cache.
const CACHE: usize = 1 << 20;

/// The nodes of some trees, and where their leaves lie.
#[derive(Clone, Copy)]
pub(super) struct Targets<'a> {
    pub nodes: &'a [Node],
    leaf_bytes: usize,
    first_leaf: *const u8,
    /// Whether prefetching pays.
    pub is_cold: bool,
}

impl<'a> Targets<'a> {
    pub fn new<L>(nodes: &'a [Node], leaves: &'a [L]) -> Self {
        Self {
            nodes,
            leaf_bytes: size_of::<L>(),
            first_leaf: leaves.as_ptr().cast(),
            is_cold: size_of_val(leaves) > CACHE,
        }
    }

    #[inline(always)]
    pub fn prefetch_node(&self, isa: impl Isa, node: usize) {
        prefetch(isa, self.nodes.as_ptr().wrapping_add(node).cast(), size_of::<Node>());
    }

    #[inline(always)]
    pub fn prefetch_leaf(&self, isa: impl Isa, leaf: usize) {
        prefetch(isa, self.first_leaf.wrapping_add(leaf * self.leaf_bytes), self.leaf_bytes);
    }
}

/// No more than the five lines of a leaf of triangles, which lets the loop unroll.
#[inline(always)]
fn prefetch(isa: impl Isa, start: *const u8, bytes: usize) {
    for line in 0..5 {
        if 64 * line < bytes {
            isa.prefetch(start.wrapping_add(64 * line));
        }
    }
}
