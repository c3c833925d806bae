//! Many views of one scene, and their cameras.

use crate::support::{Folder, text, trajectory};
use serde_json::{Value, json};
use spherule::glam::{DMat4, DVec2, DVec3};

/// A small red lamp among three balls that reflect nothing.
const MARKED: &str = r#"
image = { width = 120, height = 80 }
render = { samples = 16, max_depth = 1 }
background = { type = "color", color = 0 }
sphere = [
    { center = [9, -1, -1], radius = 0.02 },
    { center = [11, 1, 1], radius = 0.02 },
    { center = [11, -1, 1], radius = 0.02 },
    { center = [10.9, 0.5, -0.3], radius = 0.06, material = { type = "light", emission = [1, 0, 0] } },
]
"#;
const MARK: DVec3 = DVec3::new(10.9, 0.5, -0.3);
const BALL: &str = r#"
image = { width = 33, height = 33 }
render = { samples = 64 }
background = { type = "studio", sky = 0 }
sphere = [{ center = [0, 0, 0], radius = 1, material = { type = "diffuse", color = 0.5 } }]
"#;
/// At (10, 0, 8), looking along -z.
const FRONT: [[f64; 4]; 4] = [[1.0, 0.0, 0.0, 10.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 8.0], [0.0, 0.0, 0.0, 1.0]];

fn cameras(folder: &Folder, name: &str) -> Value {
    serde_json::from_slice(&folder.read(name)).unwrap()
}

fn frames(cameras: &Value) -> &[Value] {
    cameras["frames"].as_array().unwrap()
}

fn matrix(frame: &Value) -> DMat4 {
    DMat4::from_cols_array_2d(&serde_json::from_value(frame["transform_matrix"].clone()).unwrap()).transpose()
}

/// The pixel at which the file says that `frame` shows the mark.
fn projected(cameras: &Value, frame: &Value) -> DVec2 {
    let key = |name: &str| frame[name].as_f64().or(cameras[name].as_f64()).unwrap();
    let seen = matrix(frame).inverse().transform_point3(MARK);
    let depth = if cameras["camera_model"] == "ORTHOGRAPHIC" { 1.0 } else { -seen.z };
    DVec2::new(key("cx") + key("fl_x") * seen.x / depth, key("cy") - key("fl_y") * seen.y / depth)
}

#[track_caller]
fn assert_mark_at(folder: &Folder, picture: &str, expected: DVec2) {
    let (pixels, width) = folder.pixels(picture);
    let place = |at: usize| DVec3::new((at % width) as f64 + 0.5, (at / width) as f64 + 0.5, 1.0);
    let sum: DVec3 = pixels.iter().enumerate().map(|(at, pixel)| place(at) * f64::from(pixel.x)).sum();
    let found = sum.truncate() / sum.z;
    assert!(found.distance(expected) < 0.25, "{picture}: {found} for {expected}");
}

#[test]
fn every_picture_shows_the_mark_where_its_camera_says() {
    let folder = Folder::with(MARKED);
    let runs = [
        ("--orbit 5 -o a/v_#.pfm", 5),
        ("--orbit 3 --projection orthographic -o b/v_#.pfm", 3),
        ("--orbit 3 --crop 9,1,110,78 --zoom 0.9 --up z -o c/v_#.pfm", 3),
        ("--turntable 4 --frames 1.. -o d/v_#.pfm", 3),
        ("--azimuth 70 -o still.pfm", 1),
    ];
    for (flags, count) in runs {
        folder.run(&format!("render scene.toml {flags} --write-cameras a/cameras.json"));
        let written = cameras(&folder, "a/cameras.json");
        assert_eq!(frames(&written).len(), count);
        for frame in frames(&written) {
            let picture = format!("a/{}", frame["file_path"].as_str().unwrap());
            assert_mark_at(&folder, &picture, projected(&written, frame));
        }
        folder.run("render scene.toml --cameras a/cameras.json -o again_#.pfm");
        for (index, frame) in frames(&written).iter().enumerate() {
            assert_mark_at(&folder, &format!("again_{index}.pfm"), projected(&written, frame));
        }
    }
}

#[test]
fn an_orbit_is_even_holds_the_subject_and_stays_above_a_floor() {
    let folder = Folder::with(BALL);
    let places = |flags: &str| {
        folder.run(&format!("render scene.toml --orbit 200 --shard 0/200 -o v_#.png --write-cameras c.json {flags}"));
        Vec::from_iter(frames(&cameras(&folder, "c.json")).iter().map(|frame| matrix(frame).w_axis.truncate()))
    };
    let all = places("");
    // The unit ball fills most of a field of 30 degrees.
    let touching = 1.0 / 15f64.to_radians().sin();
    assert!(all.iter().all(|place| (place.length() - all[0].length()).abs() < 1e-9));
    assert!((touching..1.1 * touching).contains(&all[0].length()));
    for axis in [DVec3::X, DVec3::NEG_Y, DVec3::Z, DVec3::ONE.normalize()] {
        // A cap of 60 degrees is a quarter of the sphere.
        assert!(all.iter().filter(|place| place.normalize().dot(axis) > 0.5).count().abs_diff(50) <= 3);
    }
    assert!(places("--floor").iter().all(|place| place.y > 0.0 && (place.length() - all[0].length()).abs() < 1e-9));
    assert!(places("--set 'sphere+=[{ center = [0, -101, 0], radius = 100 }]'").iter().all(|place| place.y > 0.0));
    for place in places("--set views.elevations=10,30 --set views.distance=7") {
        assert!((place.length() - 7.0).abs() < 1e-9 && (10.0..30.0).contains(&(place.y / 7.0).asin().to_degrees()));
    }
}

#[test]
fn the_key_light_stays_where_the_still_has_it() {
    let folder = Folder::with(BALL);
    let middle = |name: &str| folder.pixels(name).0[16 * 33 + 16].x;
    folder.run("render scene.toml -o still.pfm --write-cameras still.json");
    let mut both = cameras(&folder, "still.json");
    let opposite = matrix(&both["frames"][0]) * DMat4::from_rotation_y(std::f64::consts::PI);
    let opposite = DMat4 { w_axis: (-opposite.w_axis).with_w(1.0), ..opposite }.transpose().to_cols_array_2d();
    both["frames"].as_array_mut().unwrap().push(json!({ "transform_matrix": opposite }));
    folder.write("both.json", both.to_string());

    folder.run("render scene.toml --cameras both.json -o v_#.pfm");
    assert!(middle("still.pfm") > 0.05 && (middle("v_0.pfm") / middle("still.pfm") - 1.0).abs() < 1e-3);
    assert_eq!(middle("v_1.pfm"), 0.0);
    folder.run("render scene.toml --cameras both.json -o v_#.pfm --set views.light_follows_camera=true");
    assert!((middle("v_1.pfm") / middle("still.pfm") - 1.0).abs() < 0.05);
}

#[test]
fn intrinsics_are_honoured_for_the_file_and_for_each_frame() {
    let folder = Folder::with(MARKED);
    let own = json!({ "transform_matrix": FRONT[..3], "fl_x": 150, "fl_y": 260.5, "cx": 70.25, "cy": 50 });
    let file = json!({
        "w": 100.0, "h": 60, "fl_x": 200, "fl_y": 200, "cx": 20, "cy": 45.5, "k1": 0, "camera_model": "OPENCV",
        "frames": [{ "transform_matrix": FRONT }, own],
    });
    folder.write("t.json", file.to_string());
    // With the filter, blocks that are projected to see nothing get no rays.
    for (flags, scale) in [("", 1.0), ("--size 200x120", 2.0), ("--degrain --set render.adaptive=true", 1.0)] {
        let render = format!("render scene.toml --cameras t.json -o v_#.png --transfer linear {flags}");
        assert_eq!(folder.warnings(&format!("{render} --write-cameras out.json")), "");
        let written = cameras(&folder, "out.json");
        for (index, frame) in frames(&file).iter().enumerate() {
            let frame = json!({ "transform_matrix": FRONT, "fl_x": frame["fl_x"], "fl_y": frame["fl_y"], "cx": frame["cx"], "cy": frame["cy"] });
            let expected = projected(&file, &frame) * scale;
            assert_mark_at(&folder, &format!("v_{index}.png"), expected);
            assert!(projected(&written, &written["frames"][index]).distance(expected) < 1e-9);
        }
        assert_eq!(folder.pixels("v_0.png").1 as f64, 100.0 * scale);
    }
    assert!(folder.warnings("render scene.toml --cameras t.json -o v_#.png --size 50x50").contains("100x60"));

    folder.write("t.json", json!({ "camera_angle_x": 0.5, "frames": [{ "transform_matrix": FRONT }] }).to_string());
    folder.run("render scene.toml --cameras t.json -o v_#.pfm --size 120x80");
    assert_mark_at(&folder, "v_0.pfm", DVec2::new(60.0, 40.0) + DVec2::new(0.9, -0.5) * 60.0 / 0.25f64.tan() / 8.3);
}

#[test]
fn cameras_that_cannot_be_honoured_are_refused() {
    let folder = Folder::with(MARKED);
    let front = DMat4::from_cols_array_2d(&FRONT);
    let scaled = |x| (DMat4::from_scale(DVec3::new(x, 1.0, 1.0)) * front).to_cols_array_2d();
    let faults = [
        (json!({ "k1": 0.1 }), "views.ignore_distortion"),
        (json!({ "camera_model": "OPENCV_FISHEYE" }), "OPENCV_FISHEYE"),
        (json!({ "w": 20, "h": 20 }), "differ in size"),
        (json!({ "w": 20.5 }), "`w` and `h`"),
        (json!({ "fl_x": -3 }), "focal length"),
        (json!({ "fl_x": "3" }), "not a number"),
        (json!({ "k1": "0.2" }), "`k1` is not a number"),
        (json!({ "distortion_params": [0, "0.2"] }), "not a number"),
        (json!({ "camera_angle_x": 40 }), "radians"),
        (json!({ "transform_matrix": [[1, 2]] }), "frame 1: it has no `transform_matrix`"),
        (json!({ "transform_matrix": front.transpose().to_cols_array_2d() }), "by rows"),
        (json!({ "transform_matrix": scaled(-1.0) }), "mirrors"),
        (json!({ "transform_matrix": scaled(2.0) }), "stretches"),
    ];
    for (mut frame, saying) in faults {
        frame.as_object_mut().unwrap().entry("transform_matrix").or_insert(json!(FRONT));
        let file = json!({ "w": 9, "h": 9, "fl_x": 9, "frames": [{ "transform_matrix": FRONT }, frame] });
        folder.write("t.json", file.to_string());
        folder.refuses("render scene.toml --cameras t.json", saying);
    }
    for (number, saying) in [("NaN", "t.json:2: `NaN`"), ("-Infinity", "t.json:2: `Infinity`")] {
        folder.write("t.json", format!("{{\n\"fl_x\": {number}}}"));
        folder.refuses("render scene.toml --cameras t.json", saying);
    }
    folder.refuses("render scene.toml --cameras scene.toml", "not JSON");
    folder.refuses("render scene.toml --orbit 2 --set views.elevations=30,10", "no range of elevations");
    folder.refuses("render scene.toml --projection angular --write-cameras c.json", "angular");
    folder.refuses("render scene.toml --frame 0 --frames 0..", "--frames cannot be used with --frame");
    assert_eq!(folder.names(), ["scene.toml", "t.json"]);
}

#[test]
fn written_cameras_replace_no_input_and_no_picture() {
    let folder = Folder::with(MARKED);
    folder.run("render scene.toml --orbit 2 -o v_#.png --write-cameras t.json");
    for input in ["t.json", "scene.toml"] {
        folder.refuses(&format!("render scene.toml --cameras t.json --write-cameras {input}"), "overwrite the input");
    }
    folder.refuses("render scene.toml --orbit 2 -o v_#.png --write-cameras v_1.png", "a file of their own");
    folder.refuses("render scene.toml --write-cameras s.json --stats-json s.json", "two outputs");
}

#[test]
fn views_of_one_frame_shard_and_resume_with_the_same_bytes() {
    let folder = Folder::with("");
    folder.write("a.xyz", trajectory(3));
    folder.write("last.xyz", trajectory(3).split_inclusive('\n').skip(10).collect::<String>());
    let flags = "--size 24x16 --samples 2 --orbit 7";
    assert_eq!(folder.counts(&format!("last.xyz {flags} -o one/#.png --write-cameras one/c.json")), [7, 0]);
    let sharded = format!("a.xyz --frame -1 {flags} -o two/#.png");
    for (shard, count) in [(2, 2), (0, 3)] {
        let run = format!("{sharded} --shard {shard}/3 --write-cameras two/c.json --threads 1");
        assert_eq!(folder.counts(&run), [count, 0]);
        assert_eq!(folder.read("two/c.json"), folder.read("one/c.json"));
    }
    assert_eq!(folder.counts(&format!("{sharded} --frames 3..")), [1, 3]);
    assert_eq!(folder.counts(&sharded), [1, 6]);
    assert!((0..7).all(|view| folder.read(&format!("one/{view}.png")) == folder.read(&format!("two/{view}.png"))));
    assert_eq!(folder.counts(&sharded.replace("-1", "0")), [7, 0]);
}

#[test]
fn an_orbit_circles_the_focus() {
    let folder = Folder::with("");
    folder.write("a.xyz", "3\n\nO 0 0 0\nO 30 0 0\nFe 0 20 5\n");
    folder.run("render a.xyz --size 16x16 --samples 1 --focus 'element Fe' --orbit 4 --write-cameras c.json");
    for frame in frames(&cameras(&folder, "c.json")) {
        let seen = matrix(frame).inverse().transform_point3(DVec3::new(0.0, 20.0, 5.0));
        assert!(seen.truncate().length() < 1e-3 && seen.z < 0.0, "{seen}");
    }
}

#[test]
fn cameras_are_read_in_any_encoding_and_letter_case() {
    let folder = Folder::with(MARKED);
    let file = json!({ "w": 120, "h": 80, "fl_x": 200, "cx": 60, "cy": 40, "fl_y": 200, "camera_model": "Pinhole", "frames": [{ "transform_matrix": FRONT }] });
    let marked = format!("\u{feff}{file}");
    for bytes in [marked.encode_utf16().flat_map(u16::to_le_bytes).collect(), marked.into_bytes()] {
        folder.write("t.json", bytes);
        folder.run("render scene.toml --cameras t.json -o v_#.pfm");
        assert_mark_at(&folder, "v_0.pfm", projected(&file, &file["frames"][0]));
    }
}

#[test]
fn a_file_without_a_size_keeps_its_angles() {
    let folder = Folder::with(MARKED);
    let render = "render scene.toml --cameras t.json -o v_#.png --samples 1 --write-cameras out.json";
    for (mut file, flags, size) in [
        (json!({ "camera_angle_x": 0.69 }), "", [800, 800]),
        (json!({ "camera_angle_x": 0.69, "camera_angle_y": 0.4 }), "", [800, 451]),
        (json!({ "camera_angle_y": 0.4 }), "--size 30x20", [30, 20]),
    ] {
        let angles = file.as_object().unwrap().clone();
        file["frames"] = json!([{ "transform_matrix": FRONT }]);
        folder.write("t.json", file.to_string());
        let said = text(&folder.exits(0, &format!("{render} {flags}")).stderr);
        assert_eq!(said.contains("--size overrides"), flags.is_empty(), "{said}");
        let written = cameras(&folder, "out.json");
        assert_eq!(json!([written["w"], written["h"]]), json!(size));
        for (key, angle) in angles {
            assert!((written[&key].as_f64().unwrap() - angle.as_f64().unwrap()).abs() < 1e-9, "{key}");
        }
    }
}

#[test]
fn views_focus_on_the_subject() {
    let folder = Folder::with(MARKED);
    for views in ["--orbit 1 --write-cameras t.json", "--cameras t.json"] {
        let render = format!("render scene.toml {views} --set camera.aperture=0.5");
        folder.run(&format!("{render} -o a#.pfm"));
        folder.run(&format!("{render} -o b#.pfm --set camera.focus_distance=1"));
        assert!(folder.read("a0.pfm") == folder.read("b0.pfm"), "{views}");
    }
}

#[test]
fn a_set_grows_range_by_range_in_new_folders() {
    let folder = Folder::with(BALL);
    for (range, count) in [("3..5", 3), ("0..2 --shard 0/2", 6), ("0..2 --shard 1/2", 6), ("0..2 --seed 1", 3)] {
        folder.run(&format!(
            "render scene.toml --orbit 6 --frames {range} -o ds/images/a#.png --write-cameras ds/t.json"
        ));
        let written = cameras(&folder, "ds/t.json");
        assert_eq!(frames(&written).len(), count, "{range}");
        assert!(frames(&written).is_sorted_by_key(|frame| frame["file_path"].as_str()));
    }
}

#[test]
fn cameras_that_look_away_and_flags_that_do_nothing_are_warned_of() {
    let folder = Folder::with(MARKED);
    let warnings = |matrix: [[f64; 4]; 4], flags: &str| {
        folder.write(
            "t.json",
            json!({ "w": 9, "h": 9, "fl_x": 9, "frames": [{ "transform_matrix": matrix }] }).to_string(),
        );
        folder.warnings(&format!("render scene.toml --cameras t.json -o v_#.png {flags}"))
    };
    assert!(warnings(FRONT.map(|[x, y, z, w]| [x, -y, -z, w]), "").contains("OpenCV"));
    assert!(warnings(FRONT, "--zoom 2").contains("(--zoom) does nothing"));
    assert!(warnings(FRONT, "--projection orthographic").contains("(--projection) does nothing"));
}
