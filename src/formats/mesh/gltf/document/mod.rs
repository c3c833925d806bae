//! A glTF file's JSON and the bytes that it refers to.

mod draco;
mod guard;
mod meshopt;
mod packed;

pub(super) use draco::Decoded;

use super::{
    dropped,
    schema::{Root, invalid, item},
};
use crate::{
    Error, Result,
    formats::{input::Input, mesh::companions::Companions, source, text},
};
use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};
use packed::{DRACO, MESHOPT, Unpacked};
use serde_json::Value;
use std::{
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
};

pub(super) struct Document {
    pub root: Root,
    /// A buffer that cannot be read is an error only if it is used.
    buffers: Vec<Result<Buffer>>,
    /// One for each buffer view.
    unpacked: Vec<Unpacked>,
}

/// A file's bytes, and the part of them that is the buffer.
struct Buffer {
    file: Arc<Vec<u8>>,
    range: Range<usize>,
}

impl Buffer {
    fn whole(bytes: Vec<u8>) -> Self {
        Self { range: 0..bytes.len(), file: bytes.into() }
    }
}

/// What a URI names.
pub(super) enum Resource {
    Inline(Vec<u8>),
    File(PathBuf),
}

/// The bytes of a glTF or GLB file.
pub(super) fn content(path: &Path) -> Result<Arc<Vec<u8>>> {
    let mut input = Input::binary(path)?;
    let bytes = match (input.remaining(), input.peek(4)? == b"glTF") {
        (Some(_), true) => source::read_file(path),
        (None, true) => source::read_all(input),
        (_, false) => source::read_all(Input::text(path)?),
    };
    bytes.map(Arc::new)
}

impl Document {
    pub fn parse(content: &Arc<Vec<u8>>, companions: &mut Companions) -> Result<Self> {
        let (json, binary) = if content.starts_with(b"glTF") { chunks(content)? } else { (&content[..], None) };
        // Some writers pad with zeros, and some put names in a local encoding.
        let json = text::string(json);
        let root = parse_json(json.trim_end_matches('\0'))?;
        root.extensions_required.iter().try_for_each(|name| check_extension(name))?;
        let buffers = root.buffers.iter().enumerate().map(|(index, buffer)| match (&buffer.uri, &binary) {
            (Some(uri), _) => match resolve(uri, companions)? {
                Resource::Inline(bytes) => Ok(Buffer::whole(bytes)),
                Resource::File(path) => source::read_file(&path).map(Buffer::whole),
            },
            (None, Some(binary)) if index == 0 => Ok(Buffer { file: content.clone(), range: binary.clone() }),
            (None, _) => Err(invalid(format!("buffer {index} has no data"))),
        });
        let unpacked = root.buffer_views.iter().map(|_| Unpacked::default()).collect();
        Ok(Self { buffers: buffers.collect(), unpacked, root })
    }

    /// The size of all its buffers.
    pub fn data_size(&self) -> usize {
        self.buffers.iter().flatten().map(|buffer| buffer.range.len()).sum()
    }

    /// The bytes of a buffer view, decoded if they are compressed.
    pub fn view(&self, index: usize) -> Result<&[u8]> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        match self.meshopt(index) {
            Some(meshopt) => self.decoded_view(index, meshopt),
            None => self.stored(index, view.buffer, view.byte_offset, view.byte_length),
        }
    }

    /// The part of a buffer that the view at `index` names.
    fn stored(&self, index: usize, buffer: usize, offset: usize, length: usize) -> Result<&[u8]> {
        let buffer = item(&self.buffers, buffer, "buffer")?.as_ref().map_err(Error::clone)?;
        let bytes = buffer.file[buffer.range.clone()].get(offset..offset.saturating_add(length));
        bytes.ok_or_else(|| invalid(format!("buffer view {index} runs past the end of its buffer")))
    }
}

fn parse_json(json: &str) -> Result<Root> {
    // Only a direct reading is fast and knows the place of a fault.
    serde_json::from_str(json).or_else(|error| {
        let mut value: Value = serde_json::from_str(json).unwrap_or_default();
        let is_old = value["asset"]["version"].to_string().trim_matches('"').starts_with(['0', '1']);
        make_whole(&mut value);
        serde_json::from_str(&value.to_string())
            .map_err(|_| if is_old { too_old() } else { invalid(format!("bad glTF: {error}")) })
    })
}

/// Turns every number such as `4.0` into an integer, since glTF lets counts and indices be written so.
fn make_whole(value: &mut Value) {
    match value {
        Value::Array(entries) => entries.iter_mut().for_each(make_whole),
        Value::Object(keys) => keys.values_mut().for_each(make_whole),
        _ => {
            // The bits tell minus zero apart, which must stay as it is.
            if let Some(real) = value.as_f64().filter(|real| (*real as i64 as f64).to_bits() == real.to_bits()) {
                *value = (real as i64).into();
            }
        }
    }
}

/// Finds what a URI names. Nothing is ever fetched from a network.
pub(super) fn resolve(uri: &str, companions: &mut Companions) -> Result<Resource> {
    if let Some(inline) = uri.strip_prefix("data:") {
        let (kind, data) = inline.split_once(',').unwrap_or_default();
        if !kind.ends_with("base64") {
            return Ok(Resource::Inline(percent_encoding::percent_decode_str(data).collect()));
        }
        let bytes = STANDARD_NO_PAD.decode(data.trim_end_matches('='));
        return bytes.map(Resource::Inline).map_err(|error| invalid(format!("embedded data is not base64: {error}")));
    }
    let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    companions.find(&name).or_else(|| companions.find(uri)).map(Resource::File).ok_or_else(|| {
        let advice = if uri.contains("://") { "nothing is downloaded: save it" } else { "put it" };
        Error::new(format!("`{}` is missing", name.escape_debug())).help(format!("{advice} beside the glTF file"))
    })
}

/// The JSON of a GLB file, and where its binary chunk lies.
fn chunks(content: &[u8]) -> Result<(&[u8], Option<Range<usize>>)> {
    let cut_off = || invalid("the GLB file ends before its header says");
    let word = |at: usize| Some(u32::from_le_bytes(*content.get(at..)?.first_chunk()?) as usize);
    if word(4).ok_or_else(cut_off)? < 2 {
        return Err(too_old());
    }
    let end = word(8).filter(|&end| end <= content.len()).ok_or_else(cut_off)?;
    let mut at = 12;
    let mut json = None;
    let mut binary = None;
    while at + 8 <= end {
        let data = word(at).and_then(|size| content[at + 8..].get(..size)).ok_or_else(cut_off)?;
        match &content[at + 4..at + 8] {
            b"JSON" => json = json.or(Some(data)),
            b"BIN\0" => binary = binary.or(Some(at + 8..at + 8 + data.len())),
            _ => {}
        }
        at += 8 + data.len();
    }
    Ok((json.ok_or_else(|| invalid("the GLB file has no JSON chunk"))?, binary))
}

fn check_extension(name: &str) -> Result<()> {
    let is_read = name == DRACO || MESHOPT.contains(&name) || dropped::READ.contains(&name);
    // The loss of these is reported where it happens.
    if is_read || ["_materials_", "_texture_", "_animation_"].iter().any(|part| name.contains(part)) {
        return Ok(());
    }
    Err(Error::new(format!("it requires the extension {name:?}")).help("export it again without that extension"))
}

fn too_old() -> Error {
    Error::new("this is glTF 1, and only glTF 2 is read").help("convert it with `npx gltf-pipeline -i IN -o OUT.glb`")
}
