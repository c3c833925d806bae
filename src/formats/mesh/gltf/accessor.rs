//! Typed arrays within a glTF file's buffers.

use super::{
    document::{Decoded, Document},
    schema::{invalid, item},
};
use crate::Result;
use draco_core::{AttributeValueIndex, DataType};

/// An array whose every element has been checked to lie within its buffer.
pub(super) struct Accessor<'a> {
    pub count: usize,
    /// Without it, every element is zero.
    dense: Option<Elements<'a>>,
    /// The elements that are replaced, in rising order, each with its number among the replacements.
    sparse: Option<(Vec<(u32, usize)>, Elements<'a>)>,
    /// Which of the dense elements stands at each index, where they are shared or out of order.
    order: Option<&'a [AttributeValueIndex]>,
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
    I32,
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
            5124 => (Component::I32, 4),
            5125 => (Component::U32, 4),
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
            Component::I32 => components!(i32, false),
            Component::U32 => components!(u32, false),
            Component::F32 => components!(f32, false),
        }
    }
}

impl<'a> Accessor<'a> {
    /// Opens an accessor whose elements must have at least `least` components.
    pub fn open(document: &'a Document, index: usize, least: usize) -> Result<Self> {
        Self::open_for(document, index, least, 0)
    }

    /// As [`Self::open`], for so many `vertices`, which are known to exist. It may have that many zeros with no data.
    pub fn open_for(document: &'a Document, index: usize, least: usize, vertices: usize) -> Result<Self> {
        let it = item(&document.root.accessors, index, "accessor")?;
        let width = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)]
            .into_iter()
            .find_map(|(name, width)| (name == it.kind && width >= least).then_some(width))
            .ok_or_else(|| {
                invalid(format!("accessor {index} has the type {:?}, which does not suit its use", it.kind))
            })?;
        let elements = |place, count| Elements::new(document, place, it.component_type, width, count);
        let dense = it.buffer_view.map(|view| elements((view, it.byte_offset), it.count)).transpose()?;
        if dense.is_none() && it.count > document.data_size().max(vertices).max(1 << 16) {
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
        Ok(Self { count: it.count, dense, sparse, order: None, normalized: it.normalized })
    }

    /// The attribute of a Draco `mesh` with this `id`, which stands in for the accessor at `index`.
    pub fn decoded(document: &Document, index: usize, least: usize, mesh: &'a Decoded, id: usize) -> Result<Self> {
        let it = item(&document.root.accessors, index, "accessor")?;
        let attribute = mesh.attribute(id)?;
        let width = usize::from(attribute.num_components());
        let component = match attribute.data_type() {
            DataType::Int8 => Some(Component::I8),
            DataType::Uint8 => Some(Component::U8),
            DataType::Int16 => Some(Component::I16),
            DataType::Uint16 => Some(Component::U16),
            DataType::Int32 => Some(Component::I32),
            DataType::Uint32 => Some(Component::U32),
            DataType::Float32 => Some(Component::F32),
            _ => None,
        };
        let Some(component) = component.filter(|_| width >= least) else {
            return Err(invalid(format!("the Draco data of accessor {index} has a type that does not suit its use")));
        };
        let stride = width * attribute.data_type().byte_length();
        Ok(Self {
            count: mesh.vertex_count(),
            dense: Some(Elements { bytes: attribute.buffer().data(), stride, component, width }),
            sparse: None,
            order: attribute.explicit_mapping(),
            normalized: it.normalized,
        })
    }

    /// The count of the accessor at `index`, for which nothing is decoded.
    pub fn count_of(document: &Document, index: usize) -> Result<usize> {
        let it = item(&document.root.accessors, index, "accessor")?;
        match it.buffer_view.and_then(|view| document.meshopt(view)) {
            Some(meshopt) if it.count <= meshopt.count.min(u32::MAX as usize) => Ok(it.count),
            _ => Ok(Accessor::open(document, index, 1)?.count),
        }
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
        self.dense.as_ref().map_or([0.0; N], |dense| dense.get(self.stored_at(index), self.normalized))
    }

    #[inline]
    pub fn floats<const N: usize>(&self, index: usize) -> [f32; N] {
        match self.dense {
            // Most attributes are stored as they are wanted.
            Some(Elements { bytes, stride, component: Component::F32, width })
                if width >= N && self.sparse.is_none() =>
            {
                let items = &bytes[self.stored_at(index) * stride..].as_chunks().0[..N];
                std::array::from_fn(|at| f32::from_le_bytes(items[at]))
            }
            _ => self.get(index).map(|value| value as f32),
        }
    }

    #[inline]
    fn stored_at(&self, index: usize) -> usize {
        self.order.map_or(index, |order| order[index].0 as usize)
    }
}
