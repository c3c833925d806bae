//! NumPy's memory, lent to the library without a copy.

#![allow(unsafe_code, reason = "the memory is foreign")]

use pyo3::{buffer::PyUntypedBuffer, prelude::*};
use spherule::data;

/// An array of any type, strides and byte order.
pub struct Array(pub data::Array);

/// A buffer whose release is left to the interpreter, so that no worker ever waits for that.
#[pyclass(frozen)]
struct Export(PyUntypedBuffer);

/// The bytes from an array's lowest element to the end of its highest.
struct Span {
    export: Py<Export>,
    /// How many of them come before the first element.
    before: usize,
    length: usize,
}

impl Span {
    fn new(py: Python<'_>, buffer: PyUntypedBuffer) -> PyResult<Self> {
        let mut before = 0;
        let mut length = 0;
        if !buffer.shape().contains(&0) {
            length = buffer.item_size();
            for (&count, &stride) in buffer.shape().iter().zip(buffer.strides()) {
                let reach = (count - 1) * stride.unsigned_abs();
                length += reach;
                before += if stride < 0 { reach } else { 0 };
            }
        }
        Ok(Self { export: Py::new(py, Export(buffer))?, before, length })
    }
}

impl AsRef<[u8]> for Span {
    fn as_ref(&self) -> &[u8] {
        if self.length == 0 {
            return &[];
        }
        let first = self.export.get().0.buf_ptr().cast::<u8>();
        // SAFETY: a NumPy array's elements lie in one allocation, which the export keeps alive and in place. As with
        // NumPy's own loops, the caller must not write to the array meanwhile.
        unsafe { std::slice::from_raw_parts(first.sub(self.before), self.length) }
    }
}

impl FromPyObject<'_, '_> for Array {
    type Error = PyErr;

    fn extract(array: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let dtype = array.getattr("dtype")?;
        let spelling = if dtype.getattr("names")?.is_none() { "str" } else { "descr" };
        let dtype = dtype.getattr(spelling)?.to_string();
        let buffer = PyUntypedBuffer::get(&array)?;
        let shape = buffer.shape().to_vec();
        let strides = buffer.strides().to_vec();
        let span = Span::new(array.py(), buffer)?;
        let offset = span.before;
        Ok(Self(data::Array::from_bytes(span, &dtype, offset, &shape, &strides)))
    }
}
