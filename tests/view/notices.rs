//! Notes and warnings.

use crate::{
    client::Viewer,
    support::{Folder, text, trajectory},
    view,
};
use serde_json::json;

const SCENE: &str = r"
image = { width = 16, height = 16 }
render = { samples = 1 }
particles = [{ file = 'run.xyz' }]
mesh = [{ file = 'lamp.gltf' }]
";

/// A scene with a model whose lamp is left off, and a trajectory whose last frame is torn.
fn doubtful_scene() -> Folder {
    let folder = Folder::with(SCENE);
    folder.write("run.xyz", format!("{}3\n\nO 0 0 0\n", trajectory(3)));
    let corners: [f32; 9] = [-1.0, -1.0, 0.0, 1.0, -1.0, 0.0, 0.0, 1.0, 0.0];
    folder.write("corners.bin", corners.map(f32::to_le_bytes).as_flattened());
    let model = json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "uri": "corners.bin", "byteLength": 36 }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "extensions": { "KHR_lights_punctual": { "lights": [{ "type": "point" }] } },
        "nodes": [{ "mesh": 0 }, { "extensions": { "KHR_lights_punctual": { "light": 0 } } }],
        "scenes": [{ "nodes": [0, 1] }],
    });
    folder.write("lamp.gltf", model.to_string());
    folder
}

#[test]
fn the_page_gets_notes_and_warnings_apart_until_they_are_mended() {
    let folder = doubtful_scene();
    let mut viewer = view(&folder, "scene.toml");
    viewer.until(|viewer| viewer.status["frames"] == 3);
    let [notes, warnings] = ["notes", "warnings"].map(|kind| viewer.status[kind].to_string());
    assert!(notes.contains("mesh.lights") && !notes.contains("frame 3"), "{notes}");
    assert!(warnings.contains("frame 3") && !warnings.contains("mesh.lights"), "{warnings}");
    folder.write("run.xyz", trajectory(4));
    viewer.until(|viewer| viewer.status["frames"] == 4);
    assert!(viewer.status["warnings"] == json!([]) && viewer.status["notes"].to_string().contains("mesh.lights"));
}

#[test]
fn quiet_keeps_only_notes_from_the_terminal() {
    let folder = doubtful_scene();
    for (flag, has_note) in [("", true), ("--quiet", false)] {
        let command = folder.command_after("exec 2>said", &format!("view scene.toml {flag}"));
        Viewer::start(command).until(|viewer| viewer.status["frames"] == 3);
        let said = text(&folder.read("said"));
        assert!(said.contains("warning: ") && said.contains("note: ") == has_note, "{flag}: {said}");
    }
}
