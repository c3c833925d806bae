//! A camera inside a solid.

use crate::{moves::camera, support::Folder, view};
use serde_json::json;
use spherule::glam::DVec3;

const HEAD: &str = "image = { width = 24, height = 16 }\nrender = { samples = 2 }\n";
const CAMERA: &str = "camera = { from = [0, 0, 0.25], to = [0, 0, 0] }\n";
const BALL: &str = "{ center = [0, 0, 0], radius = 1 }";

#[test]
fn it_says_so_and_steps_out_past_every_solid() {
    let chain = format!("sphere = [{BALL}, {{ center = [0, 0, 1.5], radius = 1 }}]");
    for flags in ["", "--projection orthographic", "--transparent", "--integrator ao"] {
        let folder = Folder::with(&format!("{HEAD}{CAMERA}{chain}"));
        let mut viewer = view(&folder, &format!("scene.toml {flags}"));
        assert_eq!(viewer.ask(json!({})).picture["enclosed"], true, "{flags}");
        assert_eq!(viewer.until(|viewer| viewer.is_finished()).picture["enclosed"], true, "{flags}");
        let picture = image::load_from_memory(&viewer.ask(json!({ "step_out": true })).finished()).unwrap();
        assert!(viewer.picture["enclosed"] == false && picture.to_rgb8().pixels().any(|pixel| pixel[1] > 50));
        let from = DVec3::from(camera(&viewer).from.unwrap());
        assert!(from.x == 0.0 && from.y == 0.0 && (2.5..5.0).contains(&from.z), "{flags}: {from}");
    }
}

#[test]
fn glass_a_lit_room_and_mere_darkness_are_no_solid() {
    for rest in [
        "sphere = [{ center = [0, 0, 0], radius = 1, material = { type = 'glass' } }]".into(),
        format!("sphere = [{BALL}, {{ center = [0, 0.6, 0], radius = 0.2, material = {{ type = 'light' }} }}]"),
        "background = { type = 'color', color = [0, 0, 0] }\nsphere = [{ center = [0, 0, -2], radius = 1 }]".into(),
        "sphere = [{ center = [0, 0, -2], radius = 2, material = { type = 'diffuse', color = [0, 0, 0] } }]".into(),
    ] {
        let folder = Folder::with(&format!("{HEAD}{CAMERA}{rest}"));
        assert_eq!(view(&folder, "scene.toml").ask(json!({})).picture["enclosed"], false, "{rest}");
    }
}
