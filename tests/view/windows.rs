//! Several pages at once.

use crate::{
    moves::camera,
    run_copied,
    support::{Folder, SCENE},
    view,
};
use serde_json::json;

#[test]
fn windows_share_the_camera_and_keep_their_own_sizes() {
    let folder = Folder::with(SCENE);
    let mut viewer = view(&folder, "scene.toml");
    let first = viewer.switch_to(1).ask(json!({ "size": { "window": [40, 20] } })).finished();
    viewer.switch_to(2).ask(json!({ "size": { "window": [10, 30] } })).finished();
    assert!(viewer.switch_to(1).ask(json!({})).bytes == first, "it did not even start again");

    let moved = camera(viewer.switch_to(2).ask(json!({ "orbit": [0.2, 0] })));
    for (window, size) in [(1, [40, 20]), (2, [10, 30])] {
        let picture = viewer.switch_to(window).finished();
        assert_eq!(viewer.picture["size"], json!(size));
        assert!(camera(&viewer) == moved && picture == run_copied(&folder, viewer.command()));
    }
}

#[test]
fn a_ninth_window_must_wait_for_another_to_close() {
    let folder = Folder::with(SCENE);
    let mut viewer = view(&folder, "scene.toml --samples 1");
    for window in 1..=8 {
        viewer.switch_to(window).ask(json!({}));
    }
    let target = format!("/view?{}", viewer.query);
    assert_eq!(viewer.send("POST", &target, r#"{"window": 9}"#).0, 400);
    assert_eq!(viewer.send("POST", &target, r#"{"window": 3, "close": true}"#).0, 200);
    assert!(viewer.switch_to(9).finished() == folder.render("plain.png", "--samples 1"));
}
