//! Vertices from corners that index each attribute apart.

use rayon::prelude::*;

/// The entries of `column` at `indices`, with the default for an index past its end. An empty column stays empty.
pub(crate) fn gather<T: Copy + Default + Send + Sync>(column: &[T], indices: &[u32]) -> Vec<T> {
    if column.is_empty() {
        return Vec::new();
    }
    indices.par_iter().with_min_len(1 << 14).map(|&at| column.get(at as usize).copied().unwrap_or_default()).collect()
}
