//! A decoder of gzip members whose state can be copied, which only zlib's C interface offers.

#![allow(unsafe_code, reason = "foreign calls")]

use libz_rs_sys as zlib;
use std::{
    ffi::{CStr, c_int, c_uint},
    io,
};

/// The largest window, and a gzip header and checksum.
const GZIP_WINDOW_BITS: c_int = 15 + 16;

/// An initialised stream. It reads its pointers to input and output only in the call that sets them.
pub(super) struct Inflate(Box<zlib::z_stream>);

// SAFETY: it alone owns the state that it points to, which belongs to no thread.
unsafe impl Send for Inflate {}

/// What one call did.
pub(super) struct Inflated {
    pub read: usize,
    pub written: usize,
    /// Whether the member has ended, with the right checksum.
    pub is_finished: bool,
}

impl Inflate {
    pub fn new() -> io::Result<Self> {
        let size = size_of::<zlib::z_stream>() as c_int;
        // SAFETY: the stream has its allocator, and the version and size are the library's own.
        Self::made_by(|stream| unsafe { zlib::inflateInit2_(stream, GZIP_WINDOW_BITS, zlib::zlibVersion(), size) })
    }

    /// A copy of a decoder that has run.
    pub fn try_clone(&self) -> io::Result<Self> {
        // SAFETY: the source is initialised, and the other stream owns nothing yet.
        Self::made_by(|stream| unsafe { zlib::inflateCopy(stream, &*self.0) })
    }

    fn made_by(initialise: impl FnOnce(&mut zlib::z_stream) -> c_int) -> io::Result<Self> {
        let mut stream = Box::default();
        if initialise(&mut stream) == zlib::Z_OK { Ok(Self(stream)) } else { Err(io::ErrorKind::OutOfMemory.into()) }
    }

    pub fn run(&mut self, input: &[u8], output: &mut [u8]) -> io::Result<Inflated> {
        let [available, room] = [input.len(), output.len()].map(|length| length.min(c_uint::MAX as usize));
        let stream = &mut *self.0;
        stream.next_in = input.as_ptr();
        stream.avail_in = available as c_uint;
        stream.next_out = output.as_mut_ptr();
        stream.avail_out = room as c_uint;
        // SAFETY: the stream is initialised, and both slices outlive the call and are as long as it is told.
        let status = unsafe { zlib::inflate(stream, zlib::Z_NO_FLUSH) };
        if ![zlib::Z_OK, zlib::Z_BUF_ERROR, zlib::Z_STREAM_END].contains(&status) {
            // SAFETY: a message is one of the library's own strings, which end in a zero and live for ever.
            let cause = (!stream.msg.is_null()).then(|| unsafe { CStr::from_ptr(stream.msg) }.to_string_lossy());
            let cause = cause.map(|cause| format!(" ({cause})")).unwrap_or_default();
            return Err(io::Error::new(io::ErrorKind::InvalidData, format!("the gzip data is corrupt{cause}")));
        }
        Ok(Inflated {
            read: available - stream.avail_in as usize,
            written: room - stream.avail_out as usize,
            is_finished: status == zlib::Z_STREAM_END,
        })
    }
}

impl Drop for Inflate {
    fn drop(&mut self) {
        // SAFETY: the stream is initialised, and is not used again.
        unsafe { zlib::inflateEnd(&mut *self.0) };
    }
}
