//! `EXT_meshopt_compression` and `KHR_meshopt_compression`: the bytes of a buffer view in one stream.

use super::{
    super::schema::{Meshopt, invalid},
    guard,
};
use crate::{Result, limits};
use meshoptimizer_rs::{Limits, Workspace, codec};

/// At best, one byte tells that four channels do not change in 256 elements.
const MAX_RATIO: usize = 1024;

impl Meshopt {
    /// The content of a view of `length` bytes.
    pub(super) fn decode(&self, stream: &[u8], length: usize) -> Result<Vec<u8>> {
        let decode = match self.mode.as_str() {
            "ATTRIBUTES" => codec::decode_vertex_buffer,
            "TRIANGLES" => codec::decode_index_buffer,
            "INDICES" => codec::decode_index_sequence,
            mode => return Err(invalid(format!("{mode:?} is not a mode"))),
        };
        let filter = match self.filter.as_deref().unwrap_or("NONE") {
            "NONE" => |_: &mut _, _, _, _: &mut _| Ok(()),
            "OCTAHEDRAL" => codec::decode_filter_oct,
            "QUATERNION" => codec::decode_filter_quat,
            "EXPONENTIAL" => codec::decode_filter_exp,
            "COLOR" => codec::decode_filter_color,
            filter => return Err(invalid(format!("{filter:?} is not a filter"))),
        };
        let size = self.count.saturating_mul(self.byte_stride);
        if size > length.min(stream.len().saturating_mul(MAX_RATIO)) {
            return Err(invalid(format!("it promises {} elements, which it cannot hold", self.count)));
        }
        limits::check_memory(size as u64, "it")?;
        let mut workspace = Workspace::new(Limits { max_bytes: usize::MAX, max_work: u64::MAX });
        guard::decode(|| {
            let mut bytes = decode(self.count, self.byte_stride, stream, &mut workspace)?;
            filter(&mut bytes, self.count, self.byte_stride, &mut workspace).map(|()| bytes)
        })
    }
}
