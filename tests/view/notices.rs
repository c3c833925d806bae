//! Notes and warnings.

use crate::{
    client::Viewer,
    support::{Folder, text, trajectory},
    view, write_triangle,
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
    let lamp = json!({ "extensions": { "KHR_lights_punctual": { "light": 0 } } });
    let lights = json!({ "KHR_lights_punctual": { "lights": [{ "type": "point" }] } });
    write_triangle(&folder, "lamp.gltf", lamp, ("extensions", lights));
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
