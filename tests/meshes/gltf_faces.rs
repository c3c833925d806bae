//! What glTF's faces, cameras and lamps look like, against its specification.

use crate::{gltf::Gltf, support::*};
use serde_json::{Value, json};
use spherule::{
    World,
    glam::{Vec3, Vec4},
    load::{self, Loader},
    render::{Film, Planes, Renderer, Tile},
};

const SQUARE: [[f32; 3]; 6] =
    [[-1., -1., 0.], [1., -1., 0.], [1., 1., 0.], [-1., -1., 0.], [1., 1., 0.], [-1., 1., 0.]];
const DARK: &str = "background={type='color',color=0}";

/// A material, the corners of triangles, and a translation.
type Node<'a> = (Value, &'a [[f32; 3]], [f32; 3]);

fn file(nodes: &[Node]) -> Gltf {
    let mut gltf = Gltf::new();
    let meshes = nodes.iter().enumerate().map(|(at, (_, corners, _))| {
        json!({"primitives": [{"attributes": {"POSITION": gltf.floats("VEC3", corners)}, "material": at}]})
    });
    gltf.json["meshes"] = meshes.collect();
    gltf.json["materials"] = nodes.iter().map(|node| node.0.clone()).collect();
    gltf.json["nodes"] =
        nodes.iter().enumerate().map(|(at, node)| json!({"mesh": at, "translation": node.2})).collect();
    gltf.json["scenes"] = json!([]);
    gltf
}

/// A Lambertian material: an index of 1 reflects nothing.
fn matte(color: [f32; 4]) -> Value {
    json!({
        "pbrMetallicRoughness": {"baseColorFactor": color, "metallicFactor": 0},
        "extensions": {"KHR_materials_ior": {"ior": 1}},
    })
}

/// The six walls of a cube that face inward.
fn walls(half: f32) -> [[[f32; 3]; 6]; 6] {
    std::array::from_fn(|wall| {
        let side = if wall < 3 { 1.0 } else { -1.0 };
        SQUARE.map(|[x, y, _]| {
            let mut corner = [x * side * half, y * half, -side * half];
            corner.rotate_left(wall % 3);
            corner
        })
    })
}

/// The colour and alpha of the origin, seen from along +z under a white sky.
fn seen(gltf: &Gltf, overrides: &[&str]) -> Vec4 {
    let folder = Folder::new();
    let usual = ["camera={from=[0,0,9],to=[0,0,0],vfov=0.01}", "background={type='color',color=1}"];
    let overrides: Vec<_> = usual.iter().chain(overrides).map(|it| it.to_string()).collect();
    let mut loader = Loader::new(load::open(&folder.write("a.glb", gltf.glb()), &overrides).unwrap()).unwrap();
    let shot = loader.still().unwrap();
    let mut film = Film::new([1, 1], None, Tile::Rows, Planes { alpha: true, ..Planes::default() }).unwrap();
    let world = World::compile(shot.stage).unwrap();
    Renderer::new(&world, &shot.camera, &loader.settings()).unwrap().render(&mut film, 1 << 14);
    film.pixel(0, 0).color().extend(film.pixel(0, 0).alpha())
}

#[track_caller]
fn assert_near(found: Vec4, expected: [f32; 4]) {
    assert!(found.abs_diff_eq(expected.into(), 0.015), "{found}, expected {expected:?}");
}

#[test]
fn a_single_sided_face_is_not_seen_from_behind() {
    let mut gltf = file(&[(matte([0.5, 0.5, 0.5, 1.]), &SQUARE, [0.; 3])]);
    let behind = "camera.from=0,0,-9";
    assert_near(seen(&gltf, &[]), [0.5, 0.5, 0.5, 1.]);
    assert_near(seen(&gltf, &[behind]), [0.; 4]);
    assert_near(seen(&gltf, &[behind, "mesh.double_sided=true"]), [0.5, 0.5, 0.5, 1.]);
    gltf.json["nodes"][0]["scale"] = json!([-1, 1, 1]);
    assert_near(seen(&gltf, &[behind]), [0.; 4]);
    gltf.json["materials"][0]["doubleSided"] = true.into();
    assert_near(seen(&gltf, &[behind]), [0.5, 0.5, 0.5, 1.]);
}

#[test]
fn light_gets_into_an_outline_or_a_room() {
    let white = (matte([1.; 4]), &SQUARE[..], [0.; 3]);
    let walls = walls(2.0);
    let black = matte([0., 0., 0., 1.]);
    let shell = file(&[white.clone(), (black.clone(), walls.as_flattened(), [0.; 3])]);
    let room = file(&Vec::from_iter(walls.iter().map(|wall| (black.clone(), &wall[..], [0.; 3])).chain([white])));
    for gltf in [shell, room] {
        // The missing wall is 0.554 of the cosine-weighted sky.
        assert_near(seen(&gltf, &[]), [0.554, 0.554, 0.554, 1.]);
        assert_near(seen(&gltf, &["camera.from=0,0,1"]), [0., 0., 0., 1.]);
    }
}

#[test]
fn a_face_that_is_seen_through_does_not_darken_what_it_faces() {
    let mut cover = SQUARE;
    cover.reverse();
    let gltf = file(&[(matte([1.; 4]), &SQUARE, [0.; 3]), (matte([0., 0., 0., 1.]), &cover, [0., 0., 0.05])]);
    assert_near(seen(&gltf, &[]), [1.; 4]);
}

#[test]
fn a_mirror_sees_into_an_outline() {
    let mut unlit = matte([0., 1., 0., 1.]);
    unlit["extensions"] = json!({"KHR_materials_unlit": {}});
    let mut inner = SQUARE;
    inner.reverse();
    let behind_camera = [0., 0., 20.];
    let gltf =
        file(&[(unlit, &inner, behind_camera), (matte([0., 0., 0., 1.]), walls(2.0).as_flattened(), behind_camera)]);
    let mirror = "quad=[{corner=[-1,-1,0],u=[2,0,0],v=[0,2,0],material={type='metal',color=1}}]";
    assert_near(seen(&gltf, &[mirror]), [0., 1., 0., 1.]);
}

#[test]
fn vertex_alpha_counts_as_the_alpha_mode_says() {
    let mut gltf = file(&[(matte([0., 0., 0., 0.8]), &SQUARE, [0.; 3])]);
    gltf.primitive()["attributes"]["COLOR_0"] = gltf.floats("VEC4", &[[1., 1., 1., 0.5]; 6]).into();
    for (mode, cutoff, alpha) in [("OPAQUE", 0.5, 1.), ("BLEND", 0.5, 0.4), ("MASK", 0.5, 0.), ("MASK", 0.3, 1.)] {
        gltf.json["materials"][0]["alphaMode"] = mode.into();
        gltf.json["materials"][0]["alphaCutoff"] = cutoff.into();
        assert_near(seen(&gltf, &[]), [0., 0., 0., alpha]);
    }
}

#[test]
fn an_unlit_face_has_its_colour_in_any_light_and_gives_none() {
    let mut unlit = matte([0.8, 0.2, 0., 1.]);
    unlit["extensions"] = json!({"KHR_materials_unlit": {}});
    unlit["emissiveFactor"] = json!([0, 0, 1]);
    unlit["doubleSided"] = true.into();
    let alone = file(&[(unlit.clone(), &SQUARE, [0.; 3])]);
    assert_near(seen(&alone, &[DARK]), [0.8, 0.2, 0., 1.]);
    assert_near(seen(&alone, &["background.color=9"]), [0.8, 0.2, 0., 1.]);
    let beside = file(&[(matte([1.; 4]), &SQUARE, [0.; 3]), (unlit, &SQUARE, [1.1, 0., 0.5])]);
    assert_near(seen(&beside, &[DARK]), [0., 0., 0., 1.]);
}

#[test]
fn a_camera_sees_between_its_planes() {
    let mut gltf = file(&[(matte([0., 0., 0., 0.]), &SQUARE, [0.; 3])]);
    gltf.json["nodes"].as_array_mut().unwrap().push(json!({"camera": 0, "translation": [0, 0, 5]}));
    for (near, far, alpha) in [(4.9, 5.1, 1.), (5.1, 9.0, 0.), (0.1, 4.9, 0.)] {
        for lens in ["perspective", "orthographic"] {
            gltf.json["cameras"] = json!([{lens: {"yfov": 0.1, "ymag": 0.1, "znear": near, "zfar": far}}]);
            assert_near(seen(&gltf, &["camera={file_camera=0}", "mesh.scale=3"]), [0., 0., 0., alpha]);
        }
    }
}

#[test]
fn a_lamp_scales_evenly_and_ends_at_its_range() {
    let mut gltf = file(&[(matte([1.; 4]), &SQUARE, [0.; 3])]);
    let node = json!({"translation": [0, 0, 2], "extensions": {"KHR_lights_punctual": {"light": 0}}});
    gltf.json["nodes"].as_array_mut().unwrap().push(node);
    for (candela, range, window) in [(1.0, 1e9, 1.0), (1e6, 1e9, 1.0), (10.0, 4.0, 15.0 / 16.0), (10.0, 1.9, 0.0)] {
        let lamp = json!({"type": "point", "intensity": candela, "range": range});
        gltf.json["extensions"] = json!({"KHR_lights_punctual": {"lights": [lamp]}});
        let found = seen(&gltf, &[DARK, "mesh.lights=true", "mesh.light_scale=2"]).truncate();
        assert!((found * std::f32::consts::TAU / candela).abs_diff_eq(Vec3::splat(window), 1e-3), "{found}");
    }
}

#[test]
fn whole_numbers_may_have_a_point() {
    let mut gltf = file(&[(matte([1.; 4]), &SQUARE, [0.; 3])]);
    gltf.json["nodes"][0]["mesh"] = 0.0.into();
    gltf.json["accessors"].as_array_mut().unwrap().last_mut().unwrap()["count"] = 6.0.into();
    assert_eq!(gltf.read().triangles(), 2);
}

#[test]
fn what_is_not_drawn_is_named_if_it_would_show() {
    let warnings = |extensions: Value| file(&[(json!({"extensions": extensions}), &SQUARE, [0.; 3])]).read().warnings;
    assert!(warnings(json!({"KHR_materials_iridescence": {"iridescenceFactor": 1}}))[0].contains("iridescence"));
    assert!(warnings(json!({"VENDOR_fur": {}}))[0].contains("VENDOR_fur"));
    let neutral =
        json!({"KHR_materials_iridescence": {"iridescenceIor": 2}, "KHR_materials_specular": {"specularFactor": 1}});
    assert!(warnings(neutral).is_empty());

    let mut gltf = Gltf::new();
    gltf.json["extensionsUsed"] = json!(["EXT_lights_image_based", "KHR_xmp_json_ld"]);
    assert_eq!(gltf.read().warnings, ["it is drawn without EXT_lights_image_based"]);
}
