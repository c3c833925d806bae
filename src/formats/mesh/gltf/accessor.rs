//! Typed arrays within a glTF file's buffers.

use super::{
    document::Document,
    schema::{invalid, item},
};
use crate::Result;

/// An array whose every element has been checked to lie within its buffer.
pub(super) struct Accessor<'a> {
    pub count: usize,
    /// Without it, every element is zero.
    dense: Option<Elements<'a>>,
    /// The elements that are replaced, in rising order, each with its number among the replacements.
    sparse: Option<(Vec<(u32, usize)>, Elements<'a>)>,
    normalized: bool,
}

#[derive(Clone, Copy)]
struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
    component: Component,
    /// The components in an element.
    width: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl<'a> Elements<'a> {
    /// `count` elements of `width` components of type `code`, from `offset` within a view.
    fn new(
        document: &'a Document,
        (view, offset): (usize, usize),
        code: u32,
        width: usize,
        count: usize,
    ) -> Result<Self> {
        let (component, size) = match code {
            5120 => (Component::I8, 1),
            5121 => (Component::U8, 1),
            5122 => (Component::I16, 2),
            5123 => (Component::U16, 2),
            5124 | 5125 => (Component::U32, 4),
            5126 => (Component::F32, 4),
            _ => return Err(invalid(format!("{code} is not a type of component"))),
        };
        let bytes = document.view(view)?.get(offset..).unwrap_or_default();
        let stride = document.root.buffer_views[view].byte_stride.max(size * width);
        let needed = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size * width));
        if needed > bytes.len() {
            return Err(invalid(format!(
                "an accessor promises {count} elements, which buffer view {view} cannot hold"
            )));
        }
        Ok(Self { bytes, stride, component, width })
    }

    /// The element at `index`, cut or padded with zeros to `N` components.
    #[inline]
    fn get<const N: usize>(&self, index: usize, normalized: bool) -> [f64; N] {
        let bytes = &self.bytes[index * self.stride..];
        macro_rules! components {
            ($type:ty, $is_fraction:expr) => {{
                let items = bytes.as_chunks().0;
                std::array::from_fn(|at| {
                    let value = if at < self.width { f64::from(<$type>::from_le_bytes(items[at])) } else { 0.0 };
                    if $is_fraction { (value / f64::from(<$type>::MAX)).max(-1.0) } else { value }
                })
            }};
        }
        match self.component {
            Component::I8 => components!(i8, normalized),
            Component::U8 => components!(u8, normalized),
            Component::I16 => components!(i16, normalized),
            Component::U16 => components!(u16, normalized),
            Component::U32 => components!(u32, false),
            Component::F32 => components!(f32, false),
        }
    }
}

impl<'a> Accessor<'a> {
    /// Opens an accessor whose elements must have at least `least` components.
    pub fn open(document: &'a Document, index: usize, least: usize) -> Result<Self> {
        let it = item(&document.root.accessors, index, "accessor")?;
        let width = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)]
            .into_iter()
            .find_map(|(name, width)| (name == it.kind && width >= least).then_some(width))
            .ok_or_else(|| {
                invalid(format!("accessor {index} has the type {:?}, which does not suit its use", it.kind))
            })?;
        let elements = |place, count| Elements::new(document, place, it.component_type, width, count);
        let dense = it.buffer_view.map(|view| elements((view, it.byte_offset), it.count)).transpose()?;
        if dense.is_none() && it.count > document.data_size().max(1 << 16) {
            return Err(invalid(format!("accessor {index} promises {} elements, and has no data", it.count)));
        }
        let mut sparse = None;
        if let Some(changes) = &it.sparse {
            let keys = &changes.indices;
            let values = &changes.values;
            let keys =
                Elements::new(document, (keys.buffer_view, keys.byte_offset), keys.component_type, 1, changes.count)?;
            let mut keys: Vec<_> = (0..changes.count).map(|at| (keys.get::<1>(at, false)[0] as u32, at)).collect();
            keys.sort_unstable();
            if keys.last().is_some_and(|&(key, _)| key as usize >= it.count) {
                return Err(invalid(format!("sparse accessor {index} replaces an element that it does not have")));
            }
            sparse = Some((keys, elements((values.buffer_view, values.byte_offset), changes.count)?));
        }
        Ok(Self { count: it.count, dense, sparse, normalized: it.normalized })
    }

    /// Reads integers as fractions, whatever the file says.
    pub fn into_fractions(self) -> Self {
        Self { normalized: true, ..self }
    }

    /// The element at `index`, which must be below the count.
    #[inline]
    pub fn get<const N: usize>(&self, index: usize) -> [f64; N] {
        if let Some((keys, values)) = &self.sparse
            && let Ok(found) = keys.binary_search_by_key(&index, |&(key, _)| key as usize)
        {
            return values.get(keys[found].1, self.normalized);
        }
        self.dense.as_ref().map_or([0.0; N], |dense| dense.get(index, self.normalized))
    }

    #[inline]
    pub fn floats<const N: usize>(&self, index: usize) -> [f32; N] {
        self.get(index).map(|value| value as f32)
    }
}
