//! Vertices from corners that index each attribute apart.

use crate::parallel;
use bytemuck::Zeroable;

/// The entries of `column` at `indices`, with zero for an index past its end. An empty column stays empty.
pub(crate) fn gather<T: Copy + Zeroable + Send + Sync>(column: &[T], indices: &[u32]) -> Vec<T> {
    if column.is_empty() {
        return Vec::new();
    }
    parallel::mapped(indices, |&at| column.get(at as usize).copied().unwrap_or(T::zeroed()))
}

/// An index that stands for no entry.
pub(super) const NONE: u32 = u32::MAX;

/// The position, UV and normal of a corner, each as an index into its own column.
pub(super) type Corner = [u32; 3];

/// Gives equal corners one vertex. Returns each vertex's corner, as three columns, and the triangles.
pub(super) fn weld<'a>(
    positions: usize,
    triangles: impl Iterator<Item = &'a [Corner; 3]>,
) -> ([Vec<u32>; 3], Vec<[u32; 3]>) {
    /// How many vertices at one position are tried. A miss costs only a duplicate, and a fan stays linear.
    const TRIED: usize = 8;
    let mut columns: [Vec<u32>; 3] = Default::default();
    // The vertices at each position form a chain, the newest first.
    let mut newest = vec![NONE; positions];
    let mut older = Vec::<u32>::new();
    let mut vertex = |corner: Corner| {
        let head = &mut newest[corner[0] as usize];
        let chain = std::iter::successors(Some(*head), |&at| older.get(at as usize).copied());
        let mut chain = chain.take_while(|&at| at != NONE).take(TRIED);
        if let Some(at) = chain.find(|&at| [1, 2].iter().all(|&it| columns[it][at as usize] == corner[it])) {
            return at;
        }
        older.push(std::mem::replace(head, columns[0].len() as u32));
        columns.iter_mut().zip(corner).for_each(|(column, index)| column.push(index));
        *head
    };
    let triangles = triangles.map(|corners| corners.map(&mut vertex)).collect();
    (columns, triangles)
}
