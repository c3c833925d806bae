//! The animations and variants of glTF files, against closed forms.

pub mod file;

use crate::{Folder, open, render_shot};
use file::Gltf;
use serde_json::json;
use spherule::{
    Result,
    formats::mesh,
    glam::{DMat4, DQuat, DVec3, dvec3},
    load::{self, Loader},
    scene::Scene,
    stage::{Light, Material, Rgb, Shapes, Stage},
};
use std::f64::consts::{FRAC_1_SQRT_2, PI};

fn try_loader(folder: &Folder, file: &Gltf, overrides: &[&str]) -> Result<Loader> {
    folder.write("model.gltf", file.text());
    let scene = "image = { width = 24, height = 16 }\nrender.samples = 2\nmesh = [{ file = 'model.gltf' }]";
    Loader::new(open(folder.write("scene.toml", scene), overrides)?)
}

fn loader(folder: &Folder, file: &Gltf, overrides: &[&str]) -> Loader {
    try_loader(folder, file, overrides).unwrap()
}

/// The vertices of every copy of every part.
fn vertices(stage: &Stage) -> Vec<DVec3> {
    let mut all = Vec::new();
    for part in &stage.parts {
        let Shapes::Mesh(mesh) = &part.shapes else { panic!("not a mesh") };
        for copy in &part.placements {
            all.extend(mesh.positions.iter().map(|point| copy.transform.transform_point3(point.as_dvec3())));
        }
    }
    all
}

fn vertices_in(file: &Gltf, overrides: &[&str], frame: usize) -> Vec<DVec3> {
    vertices(&loader(&Folder::new(), file, overrides).frame(frame).unwrap().stage)
}

#[track_caller]
fn assert_near(found: DVec3, expected: DVec3) {
    assert!(found.abs_diff_eq(expected, 1e-4), "{found} is not {expected}");
}

fn one_triangle() -> Gltf {
    Gltf::new(json!([{ "mesh": 0, "translation": [0, 0, 9] }]))
}

#[test]
fn steps_fall_on_their_frames_and_the_ends_hold() {
    let mut file = one_triangle();
    let output = file.floats("VEC3", &[1.0, 0.0, 0.0, 2.0, 0.0, 0.0, 3.0, 0.0, 0.0]);
    // In f32, 0.2 and 0.3 are a little later than frames 6 and 9.
    file.clip("Step", (0, "translation"), "STEP", &[0.1, 0.2, 0.3], output);
    for (frame, x) in [(0, 1.0), (5, 1.0), (6, 2.0), (8, 2.0), (9, 3.0)] {
        assert_near(vertices_in(&file, &[], frame)[0], DVec3::X * x);
    }
}

#[test]
fn a_spline_is_the_cubic_through_its_points_and_slopes() {
    let cubic = |t: f32| t * t * t - 2.0 * t + 1.0;
    let slope = |t: f32| 3.0 * t * t - 2.0;
    let times = [0.0, 0.5, 2.0];
    let mut file = one_triangle();
    let keys = times.map(|t| [slope(t), cubic(t), slope(t)].map(|x| [x, 0.0, 0.0]));
    let output = file.floats("VEC3", keys.as_flattened().as_flattened());
    file.clip("Cubic", (0, "translation"), "CUBICSPLINE", &times, output);
    for frame in [0, 7, 15, 41, 60] {
        assert_near(vertices_in(&file, &[], frame)[0], DVec3::X * f64::from(cubic(frame as f32 / 30.0)));
    }
}

#[test]
fn rotations_turn_evenly_the_short_way_whatever_their_type() {
    let mut file = one_triangle();
    let half = FRAC_1_SQRT_2 as f32;
    let floats = file.floats("VEC4", &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, -half, -half]);
    let shorts = file.accessor("VEC4", 5122, 2, bytemuck::cast_slice::<i16, u8>(&[0, 0, 0, 32767, 0, 0, 23170, 23170]));
    file.clip("Floats", (0, "rotation"), "LINEAR", &[0.0, 1.0], floats);
    file.clip("Shorts", (0, "rotation"), "LINEAR", &[0.0, 1.0], shorts);
    for clip in ["mesh.animation=Floats", "mesh.animation=1"] {
        assert_near(vertices_in(&file, &[clip], 6)[1], dvec3((PI / 10.0).cos(), (PI / 10.0).sin(), 9.0));
    }
}

#[test]
fn children_follow_and_other_copies_stay() {
    let nodes = json!([{ "children": [1] }, { "mesh": 0, "translation": [1, 0, 0] }, { "mesh": 0 }]);
    let mut file = Gltf::new(nodes);
    let output = file.floats("VEC3", &[0.0, 0.0, 0.0, 4.0, 6.0, 1.0]);
    file.clip("Grow", (0, "scale"), "LINEAR", &[0.0, 1.0], output);
    let found = vertices_in(&file, &[], 15);
    assert_eq!(found, [DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::X * 2.0, DVec3::X * 4.0, dvec3(2.0, 3.0, 0.0)]);

    // At no size, it is not seen.
    let folder = Folder::new();
    let mut loader = loader(&folder, &file, &[]);
    let shot = loader.frame(0).unwrap();
    assert!(render_shot(&loader, shot).iter().all(|pixel| pixel.is_finite()));
}

#[test]
fn each_node_has_its_own_weights() {
    let mut file = Gltf::new(json!([{ "mesh": 0 }, { "mesh": 0 }]));
    let targets = [DVec3::Y, DVec3::Z].map(|axis| [axis.as_vec3().to_array(); 3]);
    let targets = targets.map(|shifts| json!({ "POSITION": file.floats("VEC3", shifts.as_flattened()) }));
    file.json["meshes"][0]["primitives"][0]["targets"] = json!(targets);
    file.json["meshes"][0]["weights"] = json!([2, 0]);
    let output = file.accessor("SCALAR", 5121, 4, &[255, 0, 0, 51]);
    file.clip("Morph", (1, "weights"), "LINEAR", &[0.0, 1.0], output);
    let found = vertices_in(&file, &[], 15);
    assert_near(found[0], dvec3(0.0, 2.0, 0.0));
    assert_near(found[3], dvec3(0.0, 0.5, 0.1));
}

#[test]
fn a_skin_blends_its_joints_and_ignores_its_node() {
    let nodes = json!([
        { "mesh": 0, "skin": 0, "translation": [50, 0, 0] }, { "children": [2] }, { "translation": [1, 0, 0] },
    ]);
    let mut file = Gltf::new(nodes);
    let unbind = [DVec3::ZERO, DVec3::NEG_X].map(|shift| DMat4::from_translation(shift).as_mat4().to_cols_array());
    file.json["skins"] =
        json!([{ "joints": [1, 2], "inverseBindMatrices": file.floats("MAT4", unbind.as_flattened()) }]);
    let joints = file.accessor("VEC4", 5121, 3, [[0, 1, 0, 0]; 3].as_flattened());
    let weights = file.floats("VEC4", [0.0, 1.0, 0.25].map(|share| [1.0 - share, share, 0.0, 0.0]).as_flattened());
    let attributes = &mut file.json["meshes"][0]["primitives"][0]["attributes"];
    attributes["JOINTS_0"] = json!(joints);
    attributes["WEIGHTS_0"] = json!(weights);
    let output = file.floats("VEC4", &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 1.0]);
    file.clip("Bend", (2, "rotation"), "LINEAR", &[0.0, 1.0], output);
    file.slide("Walk", 1, 1.0, [0.0, 0.0, 3.0]);

    let bent = DVec3::X + DQuat::from_rotation_z(PI / 6.0) * dvec3(-1.0, 1.0, 0.0);
    let expected = [DVec3::ZERO, DVec3::X, DVec3::Y.lerp(bent, 0.25)];
    // Two clips of one skeleton are alternatives.
    for (overrides, shift) in [(&[][..], DVec3::ZERO), (&["mesh.animation=all"], DVec3::Z)] {
        let found = vertices_in(&file, overrides, 10);
        (0..3).for_each(|at| assert_near(found[at], expected[at] + shift));
    }
}

#[test]
fn a_plain_still_rests_and_frame_zero_does_not_even_after_export() {
    let mut file = one_triangle();
    file.slide("Slide", 0, 1.0, [6.0, 0.0, 0.0]);
    let folder = Folder::new();
    for (overrides, expected) in [
        (&[][..], DVec3::Z * 9.0),
        (&["animation.frame=0"], DVec3::ZERO),
        (&["mesh.animation=Slide"], DVec3::ZERO),
        (&["animation.frame=5", "animation.fps=10"], DVec3::X * 3.0),
        (&["animation.frame=0", "mesh.animation=none"], DVec3::Z * 9.0),
    ] {
        let mut loader = loader(&folder, &file, overrides);
        let exported: Scene = load::export(loader.scene(), "/".as_ref()).unwrap().text.parse().unwrap();
        assert_near(vertices(&loader.still().unwrap().stage)[0], expected);
        assert_near(vertices(&crate::still(exported).stage)[0], expected);
    }
}

#[test]
fn a_movie_has_both_ends_and_a_longer_one_loops() {
    let file = Gltf::sliding();
    let count = |overrides| loader(&Folder::new(), &file, overrides).frame_count();
    assert_eq!(count(&[]), Ok(31));
    assert_eq!(count(&["animation.fps=12.5"]), Ok(13));
    assert_eq!(count(&["animation.turntable=360"]), Ok(120));
    assert_eq!(count(&["mesh.animation=none"]), Ok(1));
    assert!(count(&["animation.fps=1e30"]).unwrap_err().to_string().contains("lower --fps"));
    for (frame, x) in [(30, 6.0), (35, 1.0), (60, 6.0), (70, 2.0)] {
        assert_near(vertices_in(&file, &["animation.frames=90"], frame)[0], DVec3::X * x);
    }
}

#[test]
fn clips_of_different_objects_play_together_and_alternatives_do_not() {
    let mut file = Gltf::new(json!([{ "mesh": 0 }, { "mesh": 0 }]));
    file.slide("Walk", 0, 1.0, [1.0, 0.0, 0.0]);
    file.slide("Run", 0, 3.0, [0.0, 1.0, 0.0]);
    file.slide("Door", 1, 2.0, [0.0, 0.0, 1.0]);
    let folder = Folder::new();
    let mut loader = loader(&folder, &file, &[]);
    assert_eq!(loader.frame_count(), Ok(61));
    let found = vertices(&loader.frame(45).unwrap().stage);
    assert_eq!([found[0], found[3]], [DVec3::X, DVec3::Z * 0.75]);
    assert!(loader.take_warnings().iter().any(|note| note.contains("`Walk` is played with 1")));

    let clips = mesh::read(&folder.write("copy.gltf", file.text())).unwrap().animations;
    let clips = Vec::from_iter(clips.iter().map(|clip| (&clip.name[..], clip.seconds)));
    assert_eq!(clips, [("Walk", 1.0), ("Run", 3.0), ("Door", 2.0)]);

    let second = format!("mesh+=[{{ file = {:?}, animation = 'Run' }}]", folder.0.path().join("model.gltf"));
    let found = vertices(&self::loader(&folder, &file, &[&second]).frame(45).unwrap().stage);
    assert!(found.contains(&DVec3::X) && found.contains(&(DVec3::Y * 0.5)));
}

#[test]
fn wrong_names_are_refused_with_the_nearest() {
    let mut file = Gltf::sliding();
    file.json["extensions"] = json!({ "KHR_materials_variants": { "variants": [{ "name": "Midnight" }] } });
    for (key, saying) in [
        ("mesh.animation=slid", "did you mean `Slide`?"),
        ("mesh.animation=1", "choose from 0 to 0"),
        ("mesh.variant=midnite", "did you mean `Midnight`?"),
    ] {
        let said = loader(&Folder::new(), &file, &[key]).still().unwrap_err().to_string();
        assert!(said.contains(saying) && said.contains("model.gltf"), "{said}");
    }
    let folder = Folder::new();
    let plain = open(folder.write("plain.ply", crate::octahedron()), &["mesh.variant=red"]).unwrap();
    assert!(Loader::new(plain).unwrap().still().unwrap_err().to_string().contains("it has no variants"));
}

#[test]
fn what_cannot_be_played_is_left_out_with_a_warning() {
    let pointer = |to| json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": to } } });
    let edits = [
        ("/channels/0/target", pointer("/materials/0/emissiveFactor"), "KHR_animation_pointer"),
        ("/channels/0/target/node", json!(7), "node 7"),
        ("/samplers/0/interpolation", json!("CUBICSPLINE"), "its keys need 6"),
        ("/samplers/0/output", json!(99), "accessor 99"),
    ];
    for (place, value, saying) in edits {
        let mut file = Gltf::sliding();
        *file.json["animations"][0].pointer_mut(place).unwrap() = value;
        let folder = Folder::new();
        let mut loader = loader(&folder, &file, &[]);
        let is_told = |loader: &mut Loader| loader.take_warnings().iter().any(|text| text.contains(saying));
        loader.still().unwrap();
        assert!(!is_told(&mut loader));
        loader.frame(0).unwrap();
        assert!(is_told(&mut loader), "{saying}");
    }
    let mut file = Gltf::sliding();
    file.json["animations"][0]["channels"][0]["target"] = pointer("/nodes/0/translation");
    assert_near(vertices_in(&file, &[], 5)[0], DVec3::X);
}

#[test]
fn the_framing_and_the_floor_hold_the_whole_motion() {
    let mut file = one_triangle();
    let output = file.floats("VEC3", &[0.0, 0.0, 0.0, 9.0, -4.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
    file.clip("Dive", (0, "translation"), "LINEAR", &[0.0, 0.1, 0.2, 1.0], output);
    let folder = Folder::new();
    let overrides = ["floor={}", "camera.view=front", "camera.projection=orthographic"];
    let [first, lowest] = [0, 3].map(|frame| loader(&folder, &file, &overrides).frame(frame).unwrap());
    assert_eq!((first.camera, &first.stage.quads), (lowest.camera, &lowest.stage.quads));
    assert_near(first.camera.to, dvec3(5.0, -1.5, 0.0));
    assert!((first.stage.quads[0].corner.y + 4.0).abs() < 0.01);
}

#[test]
fn the_file_is_read_once_and_what_rests_is_shared() {
    let mut file = Gltf::new(json!([{ "mesh": 0 }, { "mesh": 1, "translation": [0, 0, -1] }]));
    let strip = Vec::from_iter((0..3000).flat_map(|at| [(at / 2) as f32 / 300.0, (at % 2) as f32, 0.0]));
    let wall = json!({ "primitives": [{ "mode": 5, "attributes": { "POSITION": file.floats("VEC3", &strip) } }] });
    file.json["meshes"].as_array_mut().unwrap().push(wall);
    file.slide("Slide", 0, 1.0, [3.0, 0.0, 0.0]);
    let folder = Folder::new();
    let mut loader = loader(&folder, &file, &["camera={ from = [2, 1, 9], to = [2, 1, 0] }"]);
    let first = loader.frame(0).unwrap();
    folder.write("model.gltf", "gone");
    let later = loader.frame(20).unwrap();
    let [shared, again] = [&first, &later].map(|shot| shot.stage.shared.clone().unwrap());
    assert!(std::sync::Arc::ptr_eq(&shared, &again));
    assert_eq!([shared.stage(), &later.stage].map(|stage| vertices(stage).len()), [3000, 3]);

    let still = loader.still_at(20).unwrap();
    let [whole, split] = [still, later].map(|shot| render_shot(&loader, shot));
    assert!(whole.iter().zip(&split).all(|(a, b)| a.abs_diff_eq(*b, 1e-3)));
}

#[test]
fn cameras_and_lights_move() {
    let lamp = json!({ "KHR_lights_punctual": { "light": 0 } });
    let rider = json!({ "camera": 0, "extensions": lamp, "translation": [0, 0, 5] });
    let mut file = Gltf::new(json!([{ "mesh": 0 }, { "children": [2] }, rider]));
    file.json["cameras"] = json!([{ "type": "perspective", "perspective": { "yfov": 0.5, "znear": 0.1 } }]);
    file.json["extensions"] = json!({ "KHR_lights_punctual": { "lights": [{ "type": "point" }] } });
    let output = file.floats("VEC4", &[0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0, 1.0]);
    file.clip("Crane", (1, "rotation"), "LINEAR", &[0.0, 1.0], output);
    let folder = Folder::new();
    let mut loader = loader(&folder, &file, &["camera.file_camera=0", "mesh.lights=true"]);
    for frame in [0, 10, 30] {
        let turn = DQuat::from_rotation_x(PI / 60.0 * frame as f64);
        let shot = loader.frame(frame).unwrap();
        for camera in [shot.camera, loader.camera(frame).unwrap(), loader.still_at(frame).unwrap().camera] {
            assert_near(camera.from, turn * DVec3::Z * 5.0);
            assert_near(camera.axes()[1], turn * DVec3::Y);
            assert_near(camera.axes()[2], turn * DVec3::NEG_Z);
        }
        let [Light::Point { position, .. }] = shot.stage.lights[..] else { panic!("{:?}", shot.stage.lights) };
        assert_near(position, turn * DVec3::Z * 5.0);
    }
}

#[test]
fn entries_of_one_file_may_differ_in_variant() {
    let mut file = one_triangle();
    let paint = |color| json!({ "pbrMetallicRoughness": { "baseColorFactor": color } });
    file.json["materials"] = json!([paint([1, 0, 0, 1]), paint([0, 1, 0, 1])]);
    let variants = json!([{ "name": "Unmapped" }, { "name": "Green" }]);
    file.json["extensions"] = json!({ "KHR_materials_variants": { "variants": variants } });
    let primitive = &mut file.json["meshes"][0]["primitives"][0];
    primitive["material"] = json!(0);
    primitive["extensions"] = json!({ "KHR_materials_variants": { "mappings": [{ "material": 1, "variants": [1] }] } });
    let folder = Folder::new();
    assert_eq!(mesh::read(&folder.write("a.gltf", file.text())).unwrap().variants, ["Unmapped", "Green"]);
    let entries =
        ["", ", variant = 'Green'", ", variant = 'Unmapped'"].map(|keys| format!("{{ file = 'a.gltf'{keys} }}"));
    let stage =
        crate::still(open(folder.write("a.toml", format!("mesh = [{}]", entries.join(","))), &[]).unwrap()).stage;
    let colors = stage.parts.iter().map(|part| match &stage.materials[part.materials.of(0) as usize] {
        Material::Principled(surface) => surface.color.value,
        other => panic!("{other:?}"),
    });
    assert_eq!(Vec::from_iter(colors), [Rgb::X, Rgb::Y, Rgb::X]);
}
