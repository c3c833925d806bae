//! Files that are saved while the page is open.

use crate::{
    client::Viewer,
    moves::camera,
    run_copied,
    support::{Folder, SCENE, trajectory},
    view,
};
use serde_json::json;
use std::fs;

/// Saves by renaming, as many editors do, so that the viewer never meets the file while it is empty.
fn save(folder: &Folder, name: &str, bytes: impl AsRef<[u8]>) {
    folder.write("new", bytes);
    fs::rename(folder.path("new"), folder.path(name)).unwrap();
}

fn next_picture(viewer: &mut Viewer) -> Vec<u8> {
    let old = viewer.bytes.clone();
    viewer.until(|viewer| viewer.bytes != old).finished()
}

fn error(viewer: &mut Viewer) -> String {
    viewer.until(|viewer| viewer.status["error"].is_string()).status["error"].as_str().unwrap().into()
}

#[test]
fn a_saved_scene_keeps_the_users_camera_until_its_own_is_edited() {
    let folder = Folder::with(SCENE);
    let mut viewer = view(&folder, "scene.toml");
    viewer.ask(json!({ "orbit": [0.2, 0] })).finished();
    let moved = camera(&viewer);
    save(&folder, "scene.toml", SCENE.replace("0.8, 0.6, 0.2", "0.1, 0.6, 0.9"));
    assert!(next_picture(&mut viewer) == run_copied(&folder, viewer.command()));
    assert_eq!(camera(&viewer), moved);

    save(&folder, "scene.toml", SCENE.replace("[0, 1, 5]", "[0, 2, 5]"));
    assert!(next_picture(&mut viewer) == folder.render("plain.png", ""));
}

#[test]
fn a_saved_file_does_not_frame_the_view_again() {
    let head = "render.samples = 1\nimage = { width = 24, height = 16 }\nparticles = [{ file = 'run.xyz' }]\n";
    for animation in ["", "animation.turntable = 90\n"] {
        let folder = Folder::with(&format!("{head}{animation}"));
        folder.write("run.xyz", trajectory(200));
        let mut viewer = view(&folder, "scene.toml");
        viewer.until(|viewer| viewer.status["frames"] == 200).ask(json!({ "frame": 199 })).finished();
        let before = camera(&viewer);
        save(&folder, "scene.toml", format!("{head}{animation}sphere = [{{ center = [0, 0, 0], radius = 2.5 }}]"));
        next_picture(&mut viewer);
        assert_eq!(camera(&viewer), before);
        assert_ne!(camera(viewer.ask(json!({ "reset": true }))), before);
    }
}

#[test]
fn an_editor_that_first_empties_the_file_does_not_move_the_camera() {
    let folder = Folder::with(SCENE);
    let mut viewer = view(&folder, "scene.toml");
    viewer.ask(json!({ "orbit": [0.2, 0] })).finished();
    let moved = camera(&viewer);
    folder.write("scene.toml", "");
    // With no news, this returns after many polls of the file.
    viewer.ask(json!({})).ask(json!({}));
    folder.write("scene.toml", SCENE.replace("0.8, 0.6, 0.2", "0.1, 0.6, 0.9"));
    next_picture(&mut viewer);
    assert_eq!(camera(&viewer), moved);
}

#[test]
fn an_error_is_shown_over_the_last_good_scene_until_it_is_mended() {
    let folder = Folder::with(SCENE);
    let mut viewer = view(&folder, "scene.toml");
    let good = viewer.finished();
    save(&folder, "scene.toml", SCENE.replace("fuzz", "fuz"));
    let said = error(&mut viewer);
    assert!(said.contains("scene.toml:8") && said.contains("fuzz"), "{said}");
    assert!(viewer.finished() == good);
    assert!(viewer.ask(json!({ "zoom": 1 })).finished() != good && viewer.status["error"].is_string());
    folder.write("scene.toml", SCENE);
    viewer.until(|viewer| viewer.status["error"].is_null());
}

#[test]
fn data_files_are_watched_even_before_they_exist() {
    let folder = Folder::with(SCENE);
    let mut viewer = view(&folder, "scene.toml");
    viewer.finished();
    save(&folder, "scene.toml", format!("{SCENE}particles = [{{ file = 'run.xyz' }}]"));
    assert!(error(&mut viewer).contains("run.xyz"));
    for frames in [2, 6] {
        folder.write("run.xyz", trajectory(frames));
        viewer.until(|viewer| viewer.status["frames"] == frames && viewer.status["error"].is_null());
    }
    save(&folder, "scene.toml", format!("{SCENE}particles = [{{ file = 'run.xyz' }}]\nanimation.frame = 4"));
    viewer.until(|viewer| viewer.status["frame"] == 4 && viewer.picture["frame"] == 4);
}

#[test]
fn pictures_are_watched_even_before_they_exist() {
    let folder = Folder::with(SCENE);
    let mut viewer = view(&folder, "scene.toml");
    viewer.finished();
    save(&folder, "scene.toml", format!("{SCENE}background = {{ type = 'image', file = 'sky.ppm' }}"));
    assert!(error(&mut viewer).contains("sky.ppm"));
    for color in ["255 0 0", "0 255 0"] {
        save(&folder, "sky.ppm", format!("P3 1 1 255 {color}\n"));
        assert!(next_picture(&mut viewer) == folder.render("plain.png", ""));
    }
}

#[test]
fn the_last_frame_follows_a_growing_trajectory_until_the_slider_leaves_it() {
    let folder = Folder::with(SCENE);
    folder.write("run.xyz", trajectory(3));
    let mut viewer = view(&folder, "run.xyz --frame -1 --samples 1 --size 16x16");
    let picture = viewer.finished();
    assert!(viewer.command().contains("--frame 2") && picture == run_copied(&folder, viewer.command()));
    save(&folder, "run.xyz", trajectory(5));
    viewer.until(|viewer| viewer.picture["frame"] == 4 && viewer.status["frames"] == 5);
    viewer.ask(json!({ "frame": 1 })).finished();
    save(&folder, "run.xyz", trajectory(7));
    viewer.until(|viewer| viewer.status["frames"] == 7).finished();
    assert_eq!(viewer.picture["frame"], 1);
}
