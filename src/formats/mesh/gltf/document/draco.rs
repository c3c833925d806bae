//! `KHR_draco_mesh_compression`: a primitive's triangles and vertices in one stream.

use super::{super::schema::invalid, guard};
use crate::{Error, Result, limits, parallel};
use draco_core::{DecodeLimits, DecoderBuffer, DracoError, GeometryMetadata, Mesh, MeshDecoder, PointAttribute};

/// The only one that glTF allows.
const VERSION: [u8; 2] = [2, 2];
const TRIANGULAR_MESH: u8 = 1;
const EDGEBREAKER: u8 = 1;
const HAS_METADATA: u16 = 1 << 15;
/// Sixty-four floats, which is twice what a skinned vertex with every usual attribute has.
const MAX_VERTEX_BYTES: u64 = 256;

/// What a stream says of itself, which outranks its accessors.
pub struct Header {
    pub triangles: u64,
    /// The most that it can have, once they are split along seams.
    vertices: u64,
}

/// A decoded stream, in which every vertex has a value of every attribute.
pub struct Decoded(Mesh);

impl Header {
    pub fn read(stream: &[u8]) -> Result<Self> {
        let Some(([b'D', b'R', b'A', b'C', b'O', major, minor, TRIANGULAR_MESH, method], rest)) =
            stream.split_first_chunk().map(|(start, rest)| (*start, rest))
        else {
            return Err(invalid("it is not a Draco mesh"));
        };
        if [major, minor] != VERSION {
            return Err(Error::new(format!("it has version {major}.{minor}, and glTF allows only 2.2"))
                .help("compress it again with `npx @gltf-transform/cli draco IN.glb OUT.glb`"));
        }
        let mut buffer = DecoderBuffer::new(rest);
        buffer.set_version(major, minor);
        let header = guard::decode(|| Self::counts(&mut buffer, method))?;
        // A vertex that no triangle uses takes at least a bit.
        if header.triangles > u64::from(u32::MAX / 3) || header.vertices > 3 * header.triangles + 8 * rest.len() as u64
        {
            return Err(invalid("it promises more triangles or vertices than it can hold"));
        }
        Ok(header)
    }

    fn counts(buffer: &mut DecoderBuffer, method: u8) -> Result<Self, DracoError> {
        if buffer.decode_u16()? & HAS_METADATA != 0 {
            GeometryMetadata::decode(buffer)?;
        }
        if method != EDGEBREAKER {
            return Ok(Self { triangles: buffer.decode_varint()?, vertices: buffer.decode_varint()? });
        }
        let _traversal = buffer.decode_u8()?;
        let _unsplit_vertices = buffer.decode_varint()?;
        let triangles = buffer.decode_varint()?;
        Ok(Self { triangles, vertices: triangles.saturating_mul(3) })
    }
}

impl Decoded {
    pub fn new(stream: &[u8]) -> Result<Self> {
        let Header { triangles, vertices } = Header::read(stream)?;
        limits::check_shapes(triangles, limits::BYTES_PER_TRIANGLE, "triangles")?;
        let limits =
            DecodeLimits::default().with_max_faces(triangles).with_max_decoded_bytes(vertices * MAX_VERTEX_BYTES);
        let mut mesh = Mesh::new();
        guard::decode(|| MeshDecoder::new().decode(&mut DecoderBuffer::new(stream).with_limits(limits), &mut mesh))?;
        if !(0..mesh.num_attributes()).all(|index| covers(mesh.attribute(index), mesh.num_points())) {
            return Err(invalid("an attribute has no value for some vertices"));
        }
        Ok(Self(mesh))
    }

    pub fn vertex_count(&self) -> usize {
        self.0.num_points()
    }

    pub fn triangles(&self) -> Vec<[u32; 3]> {
        parallel::mapped(self.0.faces(), |face| face.map(|corner| corner.0))
    }

    /// The attribute with this unique `id`, which need not be its place in the stream.
    pub fn attribute(&self, id: usize) -> Result<&PointAttribute> {
        let found = u32::try_from(id).ok().and_then(|id| self.0.attribute_by_unique_id(id));
        found.ok_or_else(|| invalid(format!("a primitive uses attribute {id}, which its Draco data does not have")))
    }
}

/// Whether `attribute` has a value for each of so many `vertices`.
fn covers(attribute: &PointAttribute, vertices: usize) -> bool {
    let size = usize::from(attribute.num_components()) * attribute.data_type().byte_length();
    let values = attribute.buffer().data().len().checked_div(size).unwrap_or(0);
    match attribute.explicit_mapping() {
        Some(order) => order.len() >= vertices && (order.iter().fold(0, |last, it| it.0.max(last)) as usize) < values,
        None => vertices <= values,
    }
}
