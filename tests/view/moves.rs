//! What a move does to the camera, against geometry.

use crate::{
    client::Viewer,
    support::{Folder, trajectory},
    view,
};
use serde_json::json;
use spherule::{
    glam::DVec3,
    scene::{Camera, Scene},
};

const SCENE: &str = r"
image = { width = 32, height = 16 }
render = { samples = 2 }
camera = { from = [0, 0, 4], to = [0, 0, 0], vfov = 90 }
sphere = [{ center = [0, 0, 0], radius = 1 }]
";

/// The camera of the last picture's command.
pub fn camera(viewer: &Viewer) -> Camera {
    let words = shlex::split(viewer.command()).unwrap();
    words.last().unwrap().parse::<Scene>().unwrap().camera
}

#[track_caller]
fn assert_at(viewer: &Viewer, from: [f64; 3], to: [f64; 3]) {
    let camera = camera(viewer);
    for (found, expected) in [(camera.from, from), (camera.to, to)] {
        assert!(DVec3::from(found.unwrap()).abs_diff_eq(expected.into(), 1e-2), "{camera:?}");
    }
}

#[test]
fn the_subject_follows_the_pointer_and_the_answer_has_its_picture() {
    let folder = Folder::with(SCENE);
    let mut viewer = view(&folder, "scene.toml");
    assert_at(viewer.ask(json!({ "orbit": [0.5, 0] })), [-4.0, 0.0, 0.0], [0.0; 3]);
    assert_at(viewer.ask(json!({ "orbit": [-0.5, 0.25] })), [0.0, 8f64.sqrt(), 8f64.sqrt()], [0.0; 3]);
    assert_at(viewer.ask(json!({ "orbit": [0, 50] })), [0.0, 4.0, 0.0], [0.0; 3]);
    assert_at(viewer.ask(json!({ "reset": true, "zoom": 1 })), [0.0, 0.0, 2.0], [0.0; 3]);
    // At a distance of 2, the picture is 4 high.
    assert_at(viewer.ask(json!({ "pan": [0.25, 0.5] })), [-1.0, 2.0, 2.0], [-1.0, 2.0, 0.0]);
}

#[test]
fn the_longest_moves_leave_a_camera_that_works() {
    let folder = Folder::with(SCENE);
    let mut viewer = view(&folder, "scene.toml");
    for amount in [100, 100, -100, -100, -100, 100, 100] {
        viewer.ask(json!({ "orbit": [amount, amount], "pan": [amount, amount], "zoom": amount })).finished();
        assert_eq!(viewer.status["error"], json!(null));
    }
}

#[test]
fn a_move_cancels_a_picture_that_would_take_hours() {
    let folder = Folder::with(SCENE);
    let mut viewer = view(&folder, "scene.toml --samples 1000000000 --threads 1");
    viewer.until(|viewer| viewer.picture["samples"].as_u64() > Some(1));
    viewer.ask(json!({ "size": { "window": [20, 30] } })).until(|viewer| viewer.picture["samples"] != 0);
    let picture = image::load_from_memory(&viewer.bytes).unwrap();
    assert_eq!([picture.width(), picture.height()], [20, 30]);
}

#[test]
fn a_framed_subject_fits_a_narrow_window() {
    let folder = Folder::with(SCENE);
    folder.write("row.xyz", "3\n\nO -9 0 0\nO 0 0 0\nO 9 0 0\n");
    let mut viewer = view(&folder, "row.xyz --view front --radius 1 --samples 4 --transparent");
    let picture = image::load_from_memory(&viewer.ask(json!({ "size": { "window": [60, 90] } })).finished()).unwrap();
    let covered: Vec<_> = picture.to_rgba8().rows().nth(45).unwrap().map(|pixel| pixel[3] > 0).collect();
    assert_eq!(covered.windows(2).filter(|pair| pair[0] != pair[1]).count(), 6, "{covered:?}");
}

#[test]
fn the_camera_stays_while_a_trajectory_slides() {
    let folder = Folder::with(SCENE);
    folder.write("run.xyz", trajectory(200));
    let mut viewer = view(&folder, "run.xyz --samples 1 --size 16x16");
    let first = camera(viewer.until(|viewer| viewer.status["frames"] == 200 && viewer.is_finished()));
    viewer.ask(json!({ "frame": 199 })).finished();
    assert_eq!(camera(&viewer), first);
    assert_ne!(camera(viewer.ask(json!({ "reset": true }))), first);
}

#[test]
#[cfg(target_os = "linux")]
fn a_finished_picture_takes_no_more_cpu() {
    let folder = Folder::with(SCENE);
    let mut viewer = view(&folder, "scene.toml");
    viewer.finished();
    let ticks = || -> u64 {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", viewer.child.id())).unwrap();
        stat.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum()
    };
    let before = ticks();
    std::thread::sleep(std::time::Duration::from_secs(1));
    assert!(ticks() - before <= 25, "a hundred ticks are one busy core");
}
