//! glTF files compressed with Draco and meshopt. `samples/make_draco.py` writes the streams of the reference encoder.

use crate::{gltf::Gltf, support::*};
use bytemuck::cast_slice as bytes;
use meshoptimizer_rs::{
    Workspace,
    codec::{self, IndexEncoding, VertexEncoding},
};
use serde_json::{Value, json};
use spherule::glam::{DVec3, Vec3};

const DRACO: &str = "KHR_draco_mesh_compression";
const ROOFS: [(&[u8], usize); 3] = [
    (include_bytes!("samples/sequential.drc"), 16),
    (include_bytes!("samples/edgebreaker.drc"), 16),
    (include_bytes!("samples/valence.drc"), 1024),
];
const CORNERS: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 2.0, 0.0]];

/// A file whose primitive is this `stream`, with the name, id, type and component type of each attribute.
/// Its accessors all say that there are three vertices.
fn draco(stream: &[u8], attributes: &[(&str, u8, &str, u32)]) -> Gltf {
    let mut gltf = Gltf::new();
    gltf.json["extensionsRequired"] = json!([DRACO]);
    gltf.primitive()["extensions"][DRACO]["bufferView"] = gltf.view(stream).into();
    for &(name, id, kind, component) in attributes {
        let accessors = gltf.json["accessors"].as_array_mut().unwrap();
        accessors
            .push(json!({"type": kind, "componentType": component, "count": 3, "normalized": name == "WEIGHTS_0"}));
        gltf.primitive()["attributes"][name] = (accessors.len() - 1).into();
        gltf.primitive()["extensions"][DRACO]["attributes"][name] = id.into();
    }
    gltf
}

fn roof(stream: &[u8]) -> Gltf {
    draco(stream, &[("POSITION", 2, "VEC3", 5126), ("TEXCOORD_0", 0, "VEC2", 5126), ("NORMAL", 1, "VEC3", 5126)])
}

/// A Draco stream of one triangle that is stored plainly, with the id, data type, width and bytes of each attribute.
fn plain_stream(attributes: &[(u8, u8, u8, &[u8])]) -> Vec<u8> {
    let mut stream = b"DRACO\x02\x02\x01\0\0\0".to_vec();
    stream.extend([1, 3, 1, 0, 1, 2, 1, attributes.len() as u8]);
    stream.extend(attributes.iter().flat_map(|&(id, kind, width, _)| [4, kind, width, 0, id]));
    stream.extend(attributes.iter().map(|_| 0));
    stream.extend(attributes.iter().flat_map(|attribute| attribute.3));
    stream
}

fn draco_triangle() -> Gltf {
    draco(&plain_stream(&[(0, 9, 3, bytes(&CORNERS))]), &[("POSITION", 0, "VEC3", 5126)])
}

#[test]
fn draco_gives_what_was_encoded_whatever_its_accessors_count() {
    for (stream, triangles) in ROOFS {
        // A strip is stored as its triangles.
        for mode in [4, 5] {
            let mut gltf = roof(stream);
            gltf.primitive()["mode"] = mode.into();
            let model = gltf.read();
            let mesh = mesh(&model);
            assert_eq!(mesh.triangles.len(), triangles);
            assert!(areas(&model).iter().sum::<DVec3>().abs_diff_eq(DVec3::Y * 4.0, 1e-2));
            for (corners, area) in mesh.triangles.iter().zip(areas(&model)) {
                for at in corners.map(|at| at as usize) {
                    let Vec3 { x, y, z } = mesh.positions[at];
                    let [u, v] = mesh.uvs[at];
                    assert!(Vec3::new(u, y, v).abs_diff_eq(Vec3::new(x, 1.0 - x.abs(), 1.0 - z), 1e-2));
                    assert!(mesh.normals[at].abs_diff_eq(area.normalize().as_vec3(), 2e-2));
                }
            }
        }
    }
}

#[test]
fn draco_mixes_with_skins_targets_integers_and_plain_attributes() {
    let positions: [i16; 9] = [0, 0, 0, 2, 0, 0, 0, -2, 0];
    let stream = plain_stream(&[
        (7, 2, 4, &[[0, 1, 0, 0]; 3].concat()),
        (0, 2, 4, &[[51, 204, 0, 0]; 3].concat()),
        (3, 3, 3, bytes(&positions)),
    ]);
    let attributes = [("POSITION", 3, "VEC3", 5122), ("JOINTS_0", 7, "VEC4", 5121), ("WEIGHTS_0", 0, "VEC4", 5121)];
    let mut gltf = draco(&stream, &attributes);
    gltf.primitive()["attributes"]["COLOR_0"] = gltf.floats("VEC3", &[[0.5; 3]; 3]).into();
    gltf.primitive()["targets"] = json!([{"POSITION": gltf.floats("VEC3", &[[2.0, 0.0, 0.0]; 3])}]);
    gltf.json["nodes"] = json!([{"mesh": 0, "skin": 0, "weights": [0.5], "children": [1]}, {"translation": [0, 0, 5]}]);
    gltf.json["skins"] = json!([{"joints": [0, 1]}]);
    let model = gltf.read();
    for (found, expected) in corners(&model)[0].into_iter().zip([[1.0, 0.0, 4.0], [3.0, 0.0, 4.0], [1.0, -2.0, 4.0]]) {
        assert!(DVec3::from(found).abs_diff_eq(expected.into(), 1e-6), "{found:?}");
    }
    assert_eq!(mesh(&model).colors, [Vec3::splat(0.5); 3]);
}

#[test]
fn an_uncompressed_copy_is_taken_unless_compression_is_required() {
    let mut with_draco = draco_triangle();
    with_draco.primitive()["attributes"]["POSITION"] = 0.into();
    let mut with_meshopt = meshopt_triangle();
    for (key, value) in [("buffer", 0), ("byteOffset", 0)] {
        with_meshopt.json["bufferViews"][1][key] = value.into();
    }
    for mut gltf in [with_draco, with_meshopt] {
        assert_eq!(mesh(&gltf.read()).positions, CORNERS.map(Vec3::from));
        gltf.json["extensionsRequired"] = json!([]);
        assert_eq!(corners(&gltf.read()), [TRIANGLE]);
    }
}

#[test]
fn damaged_draco_is_refused() {
    let refused = |stream: &[u8], expected| assert_refused("a.glb", roof(stream).glb(), expected);
    let (clean, _) = ROOFS[1];
    refused(&clean[..clean.len() / 2], "the Draco data of buffer view 1 cannot be read");
    refused(b"nothing of the kind", "not a Draco mesh");
    refused(b"DRACO\x02\x09\x01\x01\0\0", "version 2.9");
    refused(b"DRACO\x02\x02\x01\0\0\0\xff\xff\xff\xff\x0f\x03\x01", "more triangles or vertices than it can hold");
    refused(b"DRACO\x02\x02\x01\0\0\0\x01\xff\xff\xff\x7f\x01", "more triangles or vertices than it can hold");
    let stream = plain_stream(&[(0, 9, 1, &[0; 12])]);
    assert_refused("a.glb", draco(&stream, &[("POSITION", 0, "VEC3", 5126)]).glb(), "does not suit its use");
    assert_refused("a.glb", draco(&stream, &[("POSITION", 5, "VEC3", 5126)]).glb(), "uses attribute 5");
}

/// Adds an accessor of `count` elements that are `stride` bytes apart, in a view whose only data is this `stream`.
fn meshopt(gltf: &mut Gltf, stream: &[u8], [count, stride]: [usize; 2], mode: Value, accessor: Value) -> usize {
    let index = gltf.view(stream);
    let mut extension = gltf.json["bufferViews"][index].take();
    extension.as_object_mut().unwrap().extend(mode.as_object().unwrap().clone());
    extension["count"] = count.into();
    extension["byteStride"] = stride.into();
    let name = if stream[0] == 0xa1 { "KHR_meshopt_compression" } else { "EXT_meshopt_compression" };
    gltf.json["extensionsRequired"] = json!([name]);
    gltf.json["buffers"] = json!([{}, {"extensions": {name: {"fallback": true}}}]);
    gltf.json["bufferViews"][index] =
        json!({"buffer": 1, "byteLength": count * stride, "byteStride": stride, "extensions": {name: extension}});
    let accessors = gltf.json["accessors"].as_array_mut().unwrap();
    accessors.push(accessor);
    let last = accessors.len() - 1;
    accessors[last]["bufferView"] = index.into();
    accessors[last]["count"] = count.into();
    last
}

/// Adds three elements that have been through a `filter`, in this `version` of the vertex codec.
fn attribute(gltf: &mut Gltf, data: &[u8], version: u8, filter: &str, (kind, component): (&str, u32)) -> usize {
    let stride = data.len() / 3;
    let encoding = VertexEncoding::new(version, 2).unwrap();
    let stream = codec::encode_vertex_buffer(data, 3, stride, encoding, &mut Workspace::default()).unwrap();
    let accessor = json!({"type": kind, "componentType": component, "normalized": true});
    meshopt(gltf, &stream, [3, stride], json!({"mode": "ATTRIBUTES", "filter": filter}), accessor)
}

fn meshopt_triangle() -> Gltf {
    let mut gltf = Gltf::new();
    gltf.primitive()["attributes"]["POSITION"] =
        attribute(&mut gltf, bytes(&CORNERS), 1, "NONE", ("VEC3", 5126)).into();
    gltf
}

/// A triangle with every filter, whose indices are in this `mode`.
fn filtered(version: u8, mode: &str) -> Gltf {
    let mut gltf = Gltf::new();
    // Mantissas of 3 under exponents of -1 and 2.
    let positions: [u32; 9] = [0, 0, 0, 0xff00_0003, 0, 0, 0, 0x0200_0003, 0];
    // A corner of the octahedron is the far pole.
    let normals = [[127, 127, 127, 0]; 3].concat();
    // Luma, orange and green, and alpha under the bit that gives the scale.
    let colors = [[102, 51, 0, 255]; 3].concat();
    // The largest component is left out: z, for half a turn around it.
    let turns: [[i16; 4]; 3] = [[0, 0, 0, 0x7ffe]; 3];
    gltf.primitive()["attributes"] = json!({
        "POSITION": attribute(&mut gltf, bytes(&positions), version, "EXPONENTIAL", ("VEC3", 5126)),
        "NORMAL": attribute(&mut gltf, &normals, version, "OCTAHEDRAL", ("VEC3", 5120)),
        "COLOR_0": attribute(&mut gltf, &colors, version, "COLOR", ("VEC4", 5121)),
    });
    let turns = attribute(&mut gltf, bytes(&turns), version, "QUATERNION", ("VEC4", 5122));
    gltf.json["nodes"][0]["extensions"] = json!({"EXT_mesh_gpu_instancing": {"attributes": {"ROTATION": turns}}});
    let encode = if mode == "INDICES" { codec::encode_index_sequence } else { codec::encode_index_buffer };
    let stream = encode(&[0, 2, 1], IndexEncoding::new(version).unwrap(), &mut Workspace::default()).unwrap();
    let accessor = json!({"type": "SCALAR", "componentType": 5123});
    gltf.primitive()["indices"] = meshopt(&mut gltf, &stream, [3, 2], json!({"mode": mode}), accessor).into();
    gltf
}

#[test]
fn meshopt_has_both_codecs_and_every_mode_and_filter() {
    for (version, mode) in [(0, "TRIANGLES"), (1, "TRIANGLES"), (0, "INDICES"), (1, "INDICES")] {
        let model = filtered(version, mode).read();
        assert_eq!(corners(&model), [[[0.0; 3], [0.0, -12.0, 0.0], [-1.5, 0.0, 0.0]]; 3]);
        assert_eq!(mesh(&model).normals, [Vec3::NEG_Z; 3]);
        assert_eq!(mesh(&model).colors, [Vec3::new(0.6, 0.4, 0.2); 3]);
    }
}

#[test]
fn meshopt_may_hold_sparse_values() {
    let mut gltf = meshopt_triangle();
    let keys = json!({"bufferView": gltf.view(&[2, 1]), "componentType": 5121});
    gltf.json["accessors"][0]["sparse"] = json!({"count": 2, "indices": keys, "values": {"bufferView": 1}});
    gltf.primitive()["attributes"]["POSITION"] = 0.into();
    assert_eq!(corners(&gltf.read()), [[[0.0; 3], [2.0, 0.0, 0.0], [0.0; 3]]]);
}

#[test]
fn damaged_meshopt_is_refused_only_if_it_is_needed() {
    let faults = [
        ("count", json!(1u64 << 40), "elements, which it cannot hold"),
        ("byteLength", json!(20), "the meshopt data of buffer view 1 cannot be read"),
        ("byteOffset", json!(1000), "runs past the end"),
        ("byteStride", json!(6), "layout"),
        ("mode", json!("QUADS"), "\"QUADS\" is not a mode"),
        ("filter", json!("CUBIC"), "\"CUBIC\" is not a filter"),
    ];
    for (key, value, expected) in faults {
        let mut gltf = meshopt_triangle();
        gltf.json["bufferViews"][1]["extensions"]["KHR_meshopt_compression"][key] = value;
        assert_refused("a.glb", gltf.glb(), expected);
        gltf.primitive()["attributes"]["POSITION"] = 0.into();
        assert_eq!(corners(&gltf.read()), [TRIANGLE]);
    }
}

/// Files to damage.
pub fn samples() -> impl Iterator<Item = Vec<u8>> {
    ROOFS.map(|(stream, _)| roof(stream)).into_iter().chain([filtered(1, "TRIANGLES")]).map(|gltf| gltf.glb())
}
