//! Writes small animated glTF files.

use base64::{Engine, engine::general_purpose::STANDARD};
use serde_json::{Value, json};

/// A file whose mesh 0 is the triangle (0, 0, 0), (1, 0, 0), (0, 1, 0).
pub struct Gltf {
    pub json: Value,
    bytes: Vec<u8>,
}

impl Gltf {
    pub fn new(nodes: Value) -> Self {
        let json = json!({
            "asset": { "version": "2.0" }, "nodes": nodes, "accessors": [], "bufferViews": [], "animations": [],
        });
        let mut file = Self { json, bytes: Vec::new() };
        let corners = file.floats("VEC3", &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0]);
        file.json["meshes"] = json!([{ "primitives": [{ "attributes": { "POSITION": corners } }] }]);
        file
    }

    /// A triangle that slides from x = 0 to x = 6 in a second.
    pub fn sliding() -> Self {
        let mut file = Self::new(json!([{ "mesh": 0 }]));
        file.slide("Slide", 0, 1.0, [6.0, 0.0, 0.0]);
        file
    }

    /// Adds an accessor of `count` elements, and gives its number.
    pub fn accessor(&mut self, kind: &str, component: u32, count: usize, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() });
        self.bytes.extend(bytes);
        let view = self.push("bufferViews", view);
        self.push("accessors", json!({ "bufferView": view, "type": kind, "componentType": component, "count": count }))
    }

    pub fn floats(&mut self, kind: &str, numbers: &[f32]) -> usize {
        let width = [("VEC3", 3), ("VEC4", 4), ("MAT4", 16)].iter().find(|it| it.0 == kind).map_or(1, |it| it.1);
        self.accessor(kind, 5126, numbers.len() / width, bytemuck::cast_slice(numbers))
    }

    /// Adds an animation of one channel.
    pub fn clip(&mut self, name: &str, (node, path): (usize, &str), interpolation: &str, times: &[f32], output: usize) {
        let sampler =
            json!({ "input": self.floats("SCALAR", times), "output": output, "interpolation": interpolation });
        let channel = json!({ "sampler": 0, "target": { "node": node, "path": path } });
        self.push("animations", json!({ "name": name, "samplers": [sampler], "channels": [channel] }));
    }

    /// Adds an animation that takes `node` from the origin to `end`.
    pub fn slide(&mut self, name: &str, node: usize, seconds: f32, end: [f32; 3]) {
        let output = self.floats("VEC3", [[0.0; 3], end].as_flattened());
        self.clip(name, (node, "translation"), "LINEAR", &[0.0, seconds], output);
    }

    pub fn text(&self) -> String {
        let mut json = self.json.clone();
        let uri = format!("data:application/octet-stream;base64,{}", STANDARD.encode(&self.bytes));
        json["buffers"] = json!([{ "uri": uri, "byteLength": self.bytes.len() }]);
        json.to_string()
    }

    fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }
}
