//! Numbers or text in memory, in any layout.

use crate::{Error, ErrorKind, Result};
use bytemuck::Pod;
use glam::{DVec3, Vec3};
use std::{fmt, marker::PhantomData, sync::Arc};

/// An array of numbers or text, laid out as NumPy's are.
///
/// It takes over a `Vec`, shares an `Arc<[T]>` and copies a slice. `Vec<f64>` has the shape (N,) and `Vec<[f32; 3]>`
/// the shape (N, 3).
#[derive(Clone)]
pub struct Array {
    owner: Arc<dyn AsRef<[u8]> + Send + Sync>,
    pub(crate) dtype: String,
    pub(crate) offset: usize,
    pub(crate) shape: Vec<usize>,
    pub(crate) strides: Vec<isize>,
}

/// A number, or an array or vector of numbers.
pub trait Element: Pod + Send + Sync {
    /// NumPy's letter for the numbers, and the size of one.
    #[doc(hidden)]
    const KIND: (char, usize);

    #[doc(hidden)]
    fn push_shape(_shape: &mut Vec<usize>) {}
}

macro_rules! numbers {
    ($($letter:literal: $($type:ty),*;)*) => {
        $($(impl Element for $type {
            const KIND: (char, usize) = ($letter, size_of::<$type>());
        })*)*
    };
}
numbers! {
    'f': f32, f64;
    'i': i8, i16, i32, i64, isize;
    'u': u8, u16, u32, u64, usize;
}

impl<T: Element, const N: usize> Element for [T; N] {
    const KIND: (char, usize) = T::KIND;

    fn push_shape(shape: &mut Vec<usize>) {
        shape.push(N);
        T::push_shape(shape);
    }
}

impl Element for Vec3 {
    const KIND: (char, usize) = f32::KIND;

    fn push_shape(shape: &mut Vec<usize>) {
        shape.push(3);
    }
}

impl Element for DVec3 {
    const KIND: (char, usize) = f64::KIND;

    fn push_shape(shape: &mut Vec<usize>) {
        shape.push(3);
    }
}

struct AsBytes<Owner, T>(Owner, PhantomData<T>);

impl<Owner: AsRef<[T]>, T: Pod> AsRef<[u8]> for AsBytes<Owner, T> {
    fn as_ref(&self) -> &[u8] {
        bytemuck::cast_slice(self.0.as_ref())
    }
}

impl Array {
    /// A view of the bytes of `owner`, with the first element at `offset`.
    ///
    /// `dtype` is as in a `.npy` file: `<f8`, `>i2`, `|S4`, `<U3`, or `[('x', '<f4'), ('y', '<f4')]` for records.
    /// `strides` are in bytes, and may be zero or negative.
    pub fn from_bytes(
        owner: impl AsRef<[u8]> + Send + Sync + 'static,
        dtype: &str,
        offset: usize,
        shape: &[usize],
        strides: &[isize],
    ) -> Self {
        Self {
            owner: Arc::new(owner),
            dtype: dtype.to_owned(),
            offset,
            shape: shape.to_vec(),
            strides: strides.to_vec(),
        }
    }

    /// The elements of anything that holds a slice of them, with no copy.
    pub fn new<T: Element>(owner: impl AsRef<[T]> + Send + Sync + 'static) -> Self {
        let mut shape = vec![owner.as_ref().len()];
        T::push_shape(&mut shape);
        let (letter, size) = T::KIND;
        let order = if cfg!(target_endian = "big") { '>' } else { '<' };
        let dtype = format!("{order}{letter}{size}");
        Self::from_bytes(AsBytes(owner, PhantomData), &dtype, 0, &shape, &packed_strides(&shape, size))
    }

    /// A column of names.
    pub fn text(names: &[impl AsRef<str>]) -> Self {
        let width = names.iter().map(|name| name.as_ref().len()).fold(1, usize::max);
        let mut bytes = vec![0; width * names.len()];
        for (place, name) in bytes.chunks_mut(width).zip(names) {
            place[..name.as_ref().len()].copy_from_slice(name.as_ref().as_bytes());
        }
        Self::from_bytes(bytes, &format!("|S{width}"), 0, &[names.len()], &[width as isize])
    }

    /// The same elements in another `shape`, such as `[height, width, 3]` for the pixels of a texture.
    pub fn reshaped(self, shape: &[usize]) -> Result<Self> {
        let count = |shape: &[usize]| shape.iter().try_fold(1_usize, |count, &length| count.checked_mul(length));
        let step = self.strides.last().map_or(0, |stride| stride.unsigned_abs());
        let fault = if count(shape).is_none() || count(shape) != count(&self.shape) {
            "the number of elements differs"
        } else if self.strides != packed_strides(&self.shape, step) {
            "its elements are not stored in order"
        } else {
            return Ok(Self { strides: packed_strides(shape, step), shape: shape.to_vec(), ..self });
        };
        let message = format!("an array of shape {:?} cannot take the shape {shape:?}: {fault}", self.shape);
        Err(Error::new(message).with_kind(ErrorKind::Data))
    }

    /// Its length along each axis.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        (*self.owner).as_ref()
    }
}

fn packed_strides(shape: &[usize], size: usize) -> Vec<isize> {
    let stride = |axis: usize| shape[axis + 1..].iter().copied().fold(size, usize::saturating_mul) as isize;
    (0..shape.len()).map(stride).collect()
}

impl<T: Element> From<Vec<T>> for Array {
    fn from(elements: Vec<T>) -> Self {
        Self::new(elements)
    }
}

impl<T: Element> From<Arc<[T]>> for Array {
    fn from(elements: Arc<[T]>) -> Self {
        Self::new(elements)
    }
}

impl<T: Element> From<&[T]> for Array {
    fn from(elements: &[T]) -> Self {
        Self::new(elements.to_vec())
    }
}

impl<T: Element, const N: usize> From<[T; N]> for Array {
    fn from(elements: [T; N]) -> Self {
        Self::new(elements)
    }
}

impl From<Vec<String>> for Array {
    fn from(names: Vec<String>) -> Self {
        Self::text(&names)
    }
}

impl From<Vec<&str>> for Array {
    fn from(names: Vec<&str>) -> Self {
        Self::text(&names)
    }
}

impl<const N: usize> From<[&str; N]> for Array {
    fn from(names: [&str; N]) -> Self {
        Self::text(&names)
    }
}

/// Arrays are equal if they are the same view of equal bytes.
impl PartialEq for Array {
    fn eq(&self, other: &Self) -> bool {
        self.dtype == other.dtype
            && self.offset == other.offset
            && self.shape == other.shape
            && self.strides == other.strides
            && (Arc::ptr_eq(&self.owner, &other.owner) || self.bytes() == other.bytes())
    }
}

impl fmt::Debug for Array {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Array({}, {:?})", self.dtype, self.shape)
    }
}
