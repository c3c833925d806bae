use crate::support::*;
use base64::{Engine, engine::general_purpose::STANDARD};
use serde_json::{Value, json};
use spherule::{
    formats::mesh::Model,
    glam::{DVec3, Vec3},
    stage::{FieldOfView, Light, Projection},
};

/// A glTF file in the making. It starts as one triangle in one node.
pub struct Gltf {
    pub json: Value,
    data: Vec<u8>,
}

fn push(list: &mut Value, item: Value) -> usize {
    let list = list.as_array_mut().unwrap();
    list.push(item);
    list.len() - 1
}

impl Gltf {
    pub fn new() -> Self {
        let json = json!({
            "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}], "buffers": [{}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "accessors": [], "bufferViews": [],
        });
        let mut gltf = Self { json, data: Vec::new() };
        gltf.floats("VEC3", &TRIANGLE.map(|corner| corner.map(|value| value as f32)));
        gltf
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.data.len(), "byteLength": bytes.len()});
        self.data.extend(bytes);
        push(&mut self.json["bufferViews"], view)
    }

    pub fn accessor<T: bytemuck::Pod>(&mut self, kind: &str, component: u32, items: &[T]) -> usize {
        let view = self.view(bytemuck::cast_slice(items));
        let accessor = json!({"bufferView": view, "componentType": component, "type": kind, "count": items.len()});
        push(&mut self.json["accessors"], accessor)
    }

    pub fn floats<const N: usize>(&mut self, kind: &str, items: &[[f32; N]]) -> usize {
        self.accessor(kind, 5126, items)
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn glb(&self) -> Vec<u8> {
        let json = self.json.to_string();
        let word = |value: usize| (value as u32).to_le_bytes();
        let total = word(28 + json.len() + self.data.len());
        [
            b"glTF",
            &word(2),
            &total,
            &word(json.len()),
            b"JSON",
            json.as_bytes(),
            &word(self.data.len()),
            b"BIN\0",
            &self.data,
        ]
        .concat()
    }

    pub fn text(&self, uri: Option<&str>) -> String {
        let mut json = self.json.clone();
        let inline = format!("data:application/octet-stream;base64,{}", STANDARD.encode(&self.data));
        json["buffers"][0]["uri"] = uri.unwrap_or(&inline).into();
        json.to_string()
    }

    pub fn read(&self) -> Model {
        read("a.glb", self.glb())
    }
}

/// A file that uses most of what is read.
pub fn sample() -> Gltf {
    let mut gltf = crate::gltf_materials::textured();
    gltf.primitive()["indices"] = gltf.accessor("SCALAR", 5123, &[0u16, 1, 2]).into();
    gltf.primitive()["targets"] = json!([{"POSITION": 0}]);
    gltf.primitive()["attributes"]["JOINTS_0"] = gltf.accessor("VEC4", 5121, &[[0u8; 4]; 3]).into();
    gltf.primitive()["attributes"]["WEIGHTS_0"] = gltf.floats("VEC4", &[[0.25; 4]; 3]).into();
    let keys = gltf.view(&[1]);
    let values = gltf.view(&[0; 12]);
    gltf.json["accessors"][0]["sparse"] =
        json!({"count": 1, "indices": {"bufferView": keys, "componentType": 5121}, "values": {"bufferView": values}});
    gltf.json["nodes"] = json!([
        {"children": [1, 2], "scale": [1, 2, 3], "camera": 0},
        {"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}},
        {"mesh": 0, "skin": 0, "weights": [0.5], "extensions": {"KHR_lights_punctual": {"light": 0}}},
    ]);
    gltf.json["skins"] = json!([{"joints": [0]}]);
    gltf.json["cameras"] = json!([{"perspective": {"yfov": 1}}]);
    gltf.json["extensions"] =
        json!({"KHR_lights_punctual": {"lights": [{"type": "spot", "spot": {"outerConeAngle": 1}}]}});
    gltf
}

#[test]
fn buffers_are_embedded_inline_or_beside_the_file() {
    let gltf = Gltf::new();
    let folder = Folder::new();
    let buffer = folder.write("my data.bin", &gltf.data);
    for content in [gltf.glb(), gzip(gltf.glb()), format!("\u{feff}{}", gltf.text(None)).into_bytes()] {
        assert_eq!(corners(&read("a.bin", content)), [TRIANGLE]);
    }
    let model = folder.read("a.gltf", gltf.text(Some("my%20data.bin"))).unwrap();
    assert_eq!((corners(&model), model.companions), (vec![TRIANGLE], vec![buffer]));
    assert_refused("a.gltf", gltf.text(Some("gone.bin")), "`gone.bin` is missing");
}

#[test]
fn a_shared_mesh_is_one_part_with_many_placements() {
    let mut gltf = Gltf::new();
    let shifts = gltf.floats("VEC3", &[[0., 0., 1.], [0., 0., 2.]]);
    gltf.json["nodes"] = json!([
        {"children": [1, 2], "translation": [1e9, 0, 0]},
        {"mesh": 0, "matrix": [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0.5, 0, 0, 1]},
        {"mesh": 0, "scale": [1, 1, 3], "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": shifts}}}},
        {"mesh": 0},
    ]);
    let model = gltf.read();
    let seconds: Vec<_> = corners(&model).iter().map(|triangle| triangle[1]).collect();
    assert_eq!(seconds, [[1e9 - 0.5, 0., 0.], [1e9 + 1., 0., 3.], [1e9 + 1., 0., 6.]]);
    assert_eq!((model.parts.len(), model.triangles()), (1, 3));
}

#[test]
fn bounds_hug_a_turned_mesh() {
    let mut gltf = Gltf::new();
    let (sin, cos) = std::f64::consts::FRAC_PI_8.sin_cos();
    gltf.json["nodes"][0]["rotation"] = json!([0, 0, sin, cos]);
    assert!(gltf.read().bounds().max.abs_diff_eq(DVec3::new(0.5f64.sqrt(), 0.5f64.sqrt(), 0.), 1e-12));
}

#[test]
fn accessors_may_be_interleaved_quantised_and_sparse() {
    let mut gltf = Gltf::new();
    let rows = gltf.accessor("VEC3", 5122, &[[0i16, 0, 0, 0, 0], [32767, 0, 0, 32767, 0], [9, 9, 9, 0, -32768]]);
    let keys = gltf.view(&[2]);
    let values = gltf.view(bytemuck::bytes_of(&[0i16, 32767, 0]));
    gltf.json["bufferViews"][rows]["byteStride"] = 10.into();
    gltf.json["accessors"][rows]["normalized"] = true.into();
    gltf.json["accessors"][rows]["sparse"] =
        json!({"count": 1, "indices": {"bufferView": keys, "componentType": 5121}, "values": {"bufferView": values}});
    let uvs = json!({"bufferView": rows, "byteOffset": 6, "componentType": 5122, "type": "VEC2", "count": 3, "normalized": true});
    let uvs = push(&mut gltf.json["accessors"], uvs);
    gltf.primitive()["attributes"] = json!({"POSITION": rows, "TEXCOORD_0": uvs});
    gltf.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    let model = gltf.read();
    assert_eq!((corners(&model), &mesh(&model).uvs[..]), (vec![TRIANGLE], &[[0., 1.], [1., 1.], [0., 2.]][..]));
}

#[test]
fn strips_fans_and_lists_join_in_one_mesh() {
    let mut gltf = Gltf::new();
    let square = gltf.floats("VEC3", &[[0., 0., 0.], [1., 0., 0.], [0., 1., 0.], [1., 1., 0.]]);
    let fan = gltf.accessor("SCALAR", 5121, &[0u8, 1, 3, 2]);
    let one = gltf.accessor("SCALAR", 5125, &[1u32, 3, 2]);
    let colors = gltf.accessor("VEC4", 5121, &[[255u8, 0, 0, 255]; 4]);
    gltf.json["meshes"][0]["primitives"] = json!([
        {"attributes": {"POSITION": square}, "mode": 5},
        {"attributes": {"POSITION": square}, "mode": 1},
        {"attributes": {"POSITION": square}, "mode": 6, "indices": fan},
        {"attributes": {"POSITION": square, "COLOR_0": colors}, "indices": one},
    ]);
    let model = gltf.read();
    assert_eq!(areas(&model), [DVec3::Z / 2.0; 5]);
    assert_eq!(mesh(&model).colors, [vec![Vec3::ONE; 8], vec![Vec3::X; 3]].concat());
    assert!(principled(&model, 4).color.value == Vec3::ONE && principled(&model, 0).color.value != Vec3::ONE);
    assert_eq!(model.warnings, ["points and lines are left out"]);
}

#[test]
fn morphs_and_skins_give_the_resting_pose() {
    let mut gltf = Gltf::new();
    gltf.primitive()["targets"] = json!([{"POSITION": 0}]);
    gltf.json["meshes"][0]["weights"] = json!([0.5]);
    gltf.primitive()["attributes"]["JOINTS_0"] = gltf.accessor("VEC4", 5121, &[[0u8, 1, 0, 0]; 3]).into();
    gltf.primitive()["attributes"]["WEIGHTS_0"] = gltf.floats("VEC4", &[[0.75, 0.25, 0., 0.]; 3]).into();
    let unbind =
        [Vec3::ZERO, Vec3::NEG_Z * 4.].map(|shift| spherule::glam::Mat4::from_translation(shift).to_cols_array());
    gltf.json["skins"] = json!([{"joints": [1, 2], "inverseBindMatrices": gltf.floats("MAT4", &unbind)}]);
    gltf.json["nodes"] = json!([
        {"mesh": 0, "skin": 0, "scale": [9, 9, 9]}, {"translation": [0, 5, 0], "children": [2]}, {"translation": [0, 0, 8]},
    ]);
    gltf.json["scenes"][0]["nodes"] = json!([0, 1]);
    assert_eq!(corners(&gltf.read())[0][1], [1.5, 5., 1.]);
}

#[test]
fn cameras_and_lights_stand_in_the_world() {
    let mut gltf = Gltf::new();
    gltf.json["nodes"] = json!([
        {"mesh": 0, "children": [1]},
        {"translation": [0, 0, 2], "rotation": [0, 1, 0, 0], "camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}},
    ]);
    gltf.json["cameras"] = json!([{"type": "perspective", "perspective": {"yfov": 0.5}}]);
    for lux in [3.0, 1366.0] {
        gltf.json["extensions"] =
            json!({"KHR_lights_punctual": {"lights": [{"type": "directional", "intensity": lux}]}});
        let model = gltf.read();
        let camera = model.cameras[0];
        assert_eq!((camera.from, camera.axes()[2]), (2.0 * DVec3::Z, DVec3::Z));
        assert_eq!(camera.projection, Projection::Perspective(FieldOfView::Vertical(0.5f64.to_degrees())));
        let [Light::Sun { direction, irradiance, .. }] = model.lights[..] else { panic!("no sun") };
        assert!(direction == DVec3::Z && irradiance.abs_diff_eq(Vec3::splat(lux), 1e-5));
    }
}

#[test]
fn deep_hierarchies_load_and_endless_ones_are_refused() {
    let mut gltf = Gltf::new();
    let chain = |length: usize, copies| (1..length).map(move |next| json!({"children": vec![next; copies]}));
    gltf.json["nodes"] = chain(50_000, 1).chain([json!({"mesh": 0})]).collect();
    assert_eq!(gltf.read().triangles(), 1);
    gltf.json["nodes"] = chain(64, 2).chain([json!({"mesh": 0})]).collect();
    assert_refused("a.glb", gltf.glb(), "several parents");
    gltf.json["nodes"] = chain(3, 1).chain([json!({"children": [0]})]).collect();
    assert_refused("a.glb", gltf.glb(), "cycle");
}

#[test]
fn faults_are_named() {
    let refused = |pointer: &str, key: &str, value: Value, expected: &str| {
        let mut gltf = sample();
        gltf.json.pointer_mut(pointer).unwrap()[key] = value;
        assert_refused("a.glb", gltf.glb(), expected);
    };
    refused("", "extensionsRequired", json!(["VENDOR_secret"]), "requires the extension \"VENDOR_secret\"");
    refused("/accessors/0", "count", json!(u64::MAX), "cannot hold");
    refused("/accessors/0", "count", json!(2), "uses vertex 2");
    refused("/nodes/1", "mesh", json!(7), "mesh 7 is used, and the file has 1");
    assert_refused("a.gltf", r#"{"asset": {"version": "1.0"}, "nodes": {}}"#, "glTF 1");
}
