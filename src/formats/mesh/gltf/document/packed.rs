//! Compressed buffer views and primitives, each decoded once, when it is first needed.

use super::{
    super::schema::{Draco, Meshopt, Primitive, item},
    Document,
    draco::{Decoded, Header},
};
use crate::{Error, Result, parallel};
use std::sync::{
    OnceLock,
    atomic::{AtomicBool, Ordering},
};

pub(super) const DRACO: &str = "KHR_draco_mesh_compression";
pub(super) const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

/// What has been decoded of one buffer view. Decoders start no parallel work, so a thread that waits for one is safe.
#[derive(Default)]
pub(super) struct Unpacked {
    /// Whether some thread has set out to decode `bytes`.
    is_claimed: AtomicBool,
    bytes: OnceLock<Result<Vec<u8>>>,
    mesh: OnceLock<Result<Box<Decoded>>>,
}

impl Document {
    /// Decodes side by side the views of these accessors, but for those that another thread is at.
    pub fn unpack(&self, accessors: &[usize]) {
        let views = accessors.iter().filter_map(|&index| self.root.accessors.get(index)?.buffer_view);
        let is_waiting = |&view: &usize| self.meshopt(view).is_some() && self.unpacked[view].bytes.get().is_none();
        parallel::each(views.filter(is_waiting), |view| {
            if !self.unpacked[view].is_claimed.swap(true, Ordering::Relaxed) {
                // An error is kept for whoever reads the view.
                _ = self.view(view);
            }
        });
    }

    /// How a view is compressed, unless the file has an uncompressed copy to fall back on.
    pub fn meshopt(&self, index: usize) -> Option<&Meshopt> {
        let view = self.root.buffer_views.get(index)?;
        let meshopt = view.extensions.meshopt.as_ref().or(view.extensions.older_meshopt.as_ref())?;
        let has_copy = || self.stored(index, view.buffer, view.byte_offset, view.byte_length).is_ok();
        (MESHOPT.iter().any(|name| self.requires(name)) || !has_copy()).then_some(meshopt)
    }

    pub(super) fn decoded_view(&self, index: usize, meshopt: &Meshopt) -> Result<&[u8]> {
        let bytes = self.unpacked[index].bytes.get_or_init(|| {
            let stream = self.stored(index, meshopt.buffer, meshopt.byte_offset, meshopt.byte_length)?;
            let length = self.root.buffer_views[index].byte_length;
            meshopt.decode(stream, length).map_err(|error| in_view(error, "meshopt", index))
        });
        bytes.as_deref().map_err(Error::clone)
    }

    /// How a primitive is compressed, unless the file has an uncompressed copy to fall back on.
    pub fn draco<'p>(&self, primitive: &'p Primitive) -> Option<&'p Draco> {
        let draco = primitive.extensions.draco.as_ref()?;
        let is_stored = |&accessor: &usize| {
            self.root.accessors.get(accessor).and_then(|it| it.buffer_view).is_some_and(|view| self.view(view).is_ok())
        };
        let mut accessors =
            draco.attributes.keys().filter_map(|name| primitive.attributes.get(name)).chain(&primitive.indices);
        (self.requires(DRACO) || !accessors.all(is_stored)).then_some(draco)
    }

    /// This decodes nothing.
    pub fn draco_triangle_count(&self, draco: &Draco) -> Result<usize> {
        let header = Header::read(self.view(draco.buffer_view)?);
        Ok(header.map_err(|error| in_view(error, "Draco", draco.buffer_view))?.triangles as usize)
    }

    pub fn draco_mesh(&self, draco: &Draco) -> Result<&Decoded> {
        let view = draco.buffer_view;
        let mesh = item(&self.unpacked, view, "buffer view")?.mesh.get_or_init(|| {
            Decoded::new(self.view(view)?).map(Box::new).map_err(|error| in_view(error, "Draco", view))
        });
        mesh.as_deref().map_err(Error::clone)
    }

    fn requires(&self, extension: &str) -> bool {
        self.root.extensions_required.iter().any(|name| name == extension)
    }
}

fn in_view(error: Error, codec: &str, view: usize) -> Error {
    error.reworded(|reason| format!("the {codec} data of buffer view {view} cannot be read: {reason}"))
}
