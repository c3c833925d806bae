//! The copied command writes the very bytes of the finished picture.

use crate::{
    client::Viewer,
    run_copied,
    support::{Folder, SCENE, trajectory},
    view, write_triangle,
};
use serde_json::json;

#[track_caller]
fn check(folder: &Folder, viewer: &mut Viewer) -> Vec<u8> {
    let shown = viewer.finished();
    assert!(run_copied(folder, viewer.command()) == shown, "another picture comes from {}", viewer.command());
    shown
}

#[track_caller]
fn check_before_and_after_moves(folder: &Folder, arguments: &str) -> Viewer {
    let mut viewer = view(folder, arguments);
    let before = check(folder, viewer.ask(json!({ "size": { "window": [30, 40] } })));
    let after = check(folder, viewer.ask(json!({ "orbit": [0.13, -0.07], "pan": [0.05, 0.1], "zoom": 0.3 })));
    assert!(before != after);
    viewer
}

#[test]
fn an_untouched_view_is_the_picture_of_render() {
    let folder = Folder::with(SCENE);
    assert!(check(&folder, &mut view(&folder, "scene.toml")) == folder.render("plain.png", ""));
}

#[test]
fn the_way_to_a_focus_follows_the_camera() {
    let folder = Folder::with(SCENE);
    folder.write("block.csv", String::from_iter((0..343).map(|at| format!("{} {} {}\n", at % 7, at / 7 % 7, at / 49))));
    check_before_and_after_moves(&folder, "block.csv --focus index==171 --samples 2");
}

#[test]
fn the_scenes_size_has_the_scenes_crop() {
    let folder = Folder::with(SCENE);
    for flags in ["--crop 5,3,40,9", "--size 1999x999 --crop 1000,699,999,300 --samples 1"] {
        let mut viewer = view(&folder, &format!("scene.toml {flags}"));
        assert!(check(&folder, &mut viewer) == folder.render("plain.png", flags));
        check(&folder, viewer.ask(json!({ "pan": [0.1, 0.1] })));
    }
}

#[test]
fn every_kind_of_camera_is_copied() {
    let folder = Folder::with(SCENE);
    for flags in [
        "--set camera.aperture=0.3 --set camera.focus_distance=4",
        "--projection orthographic --zoom 1.5",
        "--projection angular --set camera.hfov=100",
        "--up 0.2,1,0 --floor",
        "--set camera.from=0,5,0",
        "--set camera.near=4.9 --set camera.far=7",
    ] {
        check_before_and_after_moves(&folder, &format!("scene.toml {flags}"));
    }
}

#[test]
fn framed_views_are_copied_with_their_light_floor_and_colour_bar() {
    let folder = Folder::with(SCENE);
    folder.write("run.xyz", trajectory(1));
    for flags in ["--color-by heat", "--view top --floor", "--view bottom --projection orthographic"] {
        check_before_and_after_moves(&folder, &format!("run.xyz --samples 3 {flags}"));
    }
}

#[test]
fn a_rolled_camera_of_a_gltf_file_is_copied() {
    let folder = Folder::with(SCENE);
    let node = json!({ "camera": 0, "translation": [0, 0, 4], "rotation": [0, 0, 0.28, 0.96] });
    let cameras = json!([{ "type": "perspective", "perspective": { "yfov": 0.8, "znear": 0.1 } }]);
    write_triangle(&folder, "model.gltf", node, ("cameras", cameras));
    let viewer = check_before_and_after_moves(&folder, "model.gltf --samples 3 --floor --set camera.file_camera=0");
    assert!(!viewer.command().contains("near"), "the file's plane would cut the model away on zooming in");
}

#[test]
fn the_users_flags_are_kept_unless_the_page_overrules_them() {
    let folder = Folder::with(SCENE);
    let flags = "--seed 7 --exposure -1 --transparent --bit-depth 16 --size 20x20 --crop 1,1,9,9 --port 0";
    let viewer = check_before_and_after_moves(&folder, &format!("scene.toml {flags}"));
    assert!(["--seed=7", "--exposure=-1", "--size 30x40"].iter().all(|flag| viewer.command().contains(flag)));
    check_before_and_after_moves(&folder, "scene.toml --set image.width=11 --set camera.zoom=2");
}

#[test]
fn any_file_name_stays_one_word() {
    let folder = Folder::with(SCENE);
    let name = "-it's \"a\" $(touch made) `scene`; *.toml";
    folder.write(name, SCENE);
    check(&folder, &mut view(&folder, &format!("-- {}", shlex::try_quote(name).unwrap())));
    assert!(!folder.has("made"));
}

#[test]
fn each_frame_is_copied() {
    let folder = Folder::with(&format!("{SCENE}keyframe = [{{ frame = 4, from = [3, 2, 4] }}]"));
    folder.write("run.xyz", trajectory(5));
    folder.write("later.toml", "animation = { frame = 3 }\nparticles = [{ file = 'run.xyz' }]");
    for arguments in [
        "run.xyz --color-by heat",
        "run.xyz --set animation.frame=1",
        "run.xyz --turntable 5",
        "later.toml --frame 0",
        "scene.toml",
    ] {
        let mut viewer = view(&folder, &format!("{arguments} --samples 2 --size 40x30"));
        let first = check(&folder, viewer.until(|viewer| viewer.status["frames"] == 5));
        let last = check(&folder, viewer.ask(json!({ "frame": 4 })));
        assert!(first != last && viewer.picture["frame"] == 4, "{arguments}");
        check(&folder, viewer.ask(json!({ "frame": 2, "orbit": [0.1, 0.1] })));
    }
}

#[test]
fn the_slider_plays_an_animation_from_its_start() {
    let folder = Folder::with(SCENE);
    let mut file = crate::animated::Gltf::sliding();
    file.json["nodes"] = json!([{ "mesh": 0, "translation": [0.3, 0, 0] }]);
    folder.write("model.gltf", file.text());
    for flags in ["", "--turntable 31 --set animation.fps=90"] {
        let mut viewer = view(&folder, &format!("model.gltf --samples 2 --size 40x30 {flags}"));
        check(&folder, viewer.until(|viewer| viewer.status["frames"] == 31));
        let [later, start] = [1, 0].map(|frame| check(&folder, viewer.ask(json!({ "frame": frame }))));
        assert!(later != start);
    }
}

#[test]
fn annotations_follow_the_camera_and_are_copied() {
    let folder = Folder::with(SCENE);
    folder.write("a.xyz", trajectory(3));
    let flags = "--legend --axes --scale-bar --text=-a --text \"b'{frame}\" --label all --outline --samples 1";
    let mut viewer = view(&folder, &format!("a.xyz --size 160x120 {flags}"));
    let before = check(&folder, viewer.ask(json!({ "size": { "window": [150, 200] } })));
    assert!(before != check(&folder, viewer.ask(json!({ "orbit": [0.13, -0.07], "zoom": 0.3, "frame": 2 }))));
}
