//! `spherule view`, through HTTP and through a browser.

#[path = "../scenes/animations/file.rs"]
mod animated;
mod browser;
mod chromium;
mod client;
mod commands;
mod enclosure;
mod firefox;
mod guards;
mod layout;
mod limits;
mod moves;
mod notices;
mod page;
mod reloading;
#[path = "../cli/support.rs"]
#[allow(dead_code, reason = "the tests of the other commands use the rest")]
mod support;
mod tunnel;
mod windows;

use client::Viewer;
use serde_json::{Value, json};
use std::{env, path::Path, process::Command};
use support::Folder;

fn view(folder: &Folder, arguments: &str) -> Viewer {
    Viewer::start(folder.command(&format!("view {arguments}")))
}

/// Writes a glTF file of one triangle and another `node`, with what that refers to under `key`.
fn write_triangle(folder: &Folder, name: &str, node: Value, (key, value): (&str, Value)) {
    let corners: [f32; 9] = [-1.0, -1.0, 0.0, 1.0, -1.0, 0.0, 0.0, 1.0, 0.0];
    folder.write("corners.bin", corners.map(f32::to_le_bytes).as_flattened());
    let model = json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "uri": "corners.bin", "byteLength": 36 }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "nodes": [{ "mesh": 0 }, node],
        "scenes": [{ "nodes": [0, 1] }],
        key: value,
    });
    folder.write(name, model.to_string());
}

/// The bytes that a copied command writes when a shell runs it in `folder`.
#[track_caller]
fn run_copied(folder: &Folder, command: &str) -> Vec<u8> {
    let programs = Path::new(env!("CARGO_BIN_EXE_spherule")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{command} -o copied.png")]).env("PATH", path).current_dir(folder.path(""));
    let output = shell.output().unwrap();
    assert!(output.status.success(), "{command}\n{}", support::text(&output.stderr));
    folder.read("copied.png")
}
