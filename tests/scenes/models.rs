//! A model's own camera and lights, its materials by name, and matrices as transforms.

use crate::{Folder, animations::file::Gltf, open, render, still};
use serde_json::{Value, json};
use spherule::{
    glam::{DVec3, Vec3},
    load::{self, Loader},
    scene::{Mesh, Scene},
    stage::{Material, Materials, Names, Principled, Rgb, Shapes, Stage},
};
use std::f32::consts::PI;

const SMALL: [&str; 4] = ["image.width=16", "image.height=16", "render.samples=4", "image.degrain=false"];

/// A white wall at z = 0 that fills the view of a camera at z = 1.
fn wall(more_nodes: Value) -> Gltf {
    let mut nodes = vec![json!({ "mesh": 0, "scale": [90, 90, 90], "translation": [-30, -30, 0] })];
    nodes.extend(more_nodes.as_array().unwrap().clone());
    let mut file = Gltf::new(nodes.into());
    let matte = json!({ "KHR_materials_ior": { "ior": 1 } });
    file.json["materials"] =
        json!([{ "name": "Paint", "pbrMetallicRoughness": { "metallicFactor": 0 }, "extensions": matte }]);
    file.json["meshes"][0]["primitives"][0]["material"] = 0.into();
    file
}

fn camera_node() -> Value {
    json!({ "camera": 0, "translation": [0, 0, 1] })
}

fn with_lens(mut file: Gltf, lens: Value) -> Gltf {
    file.json["cameras"] = json!([lens]);
    file
}

fn perspective(aspect: f64) -> Value {
    json!({ "perspective": { "yfov": 0.02, "znear": 0.1, "aspectRatio": aspect } })
}

/// The wall and its camera, with a light at `z`.
fn lit_wall(light: Value, z: f64) -> Gltf {
    let node = json!({ "translation": [0, 0, z], "extensions": { "KHR_lights_punctual": { "light": 0 } } });
    let mut file = with_lens(wall(json!([camera_node(), node])), perspective(1.0));
    file.json["extensions"] = json!({ "KHR_lights_punctual": { "lights": [light] } });
    file
}

fn opened(folder: &Folder, file: &Gltf, overrides: &[&str]) -> Scene {
    open(folder.write("model.gltf", file.text()), overrides).unwrap()
}

fn notes(scene: Scene) -> String {
    let mut loader = Loader::new(scene).unwrap();
    loader.still().unwrap();
    loader.take_warnings().join("\n")
}

fn middle(folder: &Folder, file: &Gltf, overrides: &[&str]) -> Vec3 {
    render(opened(folder, file, &[&SMALL, overrides].concat()))[8 * 16 + 8]
}

#[test]
fn a_model_is_seen_through_its_camera_at_its_aspect() {
    let folder = Folder::new();
    let flat = json!({ "orthographic": { "xmag": 2, "ymag": 1, "znear": 0.1, "zfar": 9 } });
    let open_ended = json!({ "perspective": { "yfov": 1, "znear": 0.1 } });
    let lenses = [
        (perspective(3.0), [1920, 640]),
        (perspective(1.0), [1080, 1080]),
        (perspective(0.5), [960, 1920]),
        (perspective(1e9), [1920, 1080]),
        (flat, [1920, 960]),
        (open_ended, [1920, 1080]),
    ];
    for (lens, size) in lenses {
        let scene = opened(&folder, &with_lens(wall(json!([camera_node()])), lens), &[]);
        assert_eq!([scene.image.width, scene.image.height], size);
        assert_eq!(load::automatic(Vec::new(), scene.meshes.clone()).unwrap(), scene);
        assert_eq!(still(scene.clone()).camera.from, DVec3::Z);
        assert!(notes(scene).contains("seen through its camera"));
    }
}

#[test]
fn a_view_takes_over_from_the_camera_and_a_size_from_its_aspect() {
    let folder = Folder::new();
    let file = with_lens(wall(json!([camera_node()])), perspective(3.0));
    for key in ["camera.view=front", "camera.zoom=1", "camera.up=y", "animation.turntable=360", "views.orbit=3"] {
        let scene = opened(&folder, &file, &[key]);
        assert_eq!((scene.camera.file_camera, scene.image.height), (None, 1080), "{key}");
    }
    let scene = opened(&folder, &file, &["image.width=30", "image.height=20", "camera.aperture=0.1", "floor={}"]);
    assert_eq!((scene.camera.file_camera, scene.image.height), (Some(0), 20));
}

#[test]
fn a_camera_that_sees_nothing_is_passed_over() {
    let folder = Folder::new();
    let turned_away = json!({ "camera": 0, "translation": [0, 0, 1], "rotation": [0, 1, 0, 0] });
    let blind = with_lens(wall(json!([turned_away])), perspective(3.0));
    assert_eq!(opened(&folder, &blind, &[]).camera.file_camera, None);
    assert!(notes(opened(&folder, &blind, &[])).contains("so it is framed"));
    assert_eq!(opened(&folder, &blind, &["camera.file_camera=0"]).image.height, 640);
    let second = with_lens(wall(json!([turned_away, camera_node()])), perspective(3.0));
    assert_eq!(opened(&folder, &second, &[]).camera.file_camera, Some(1));
}

#[test]
fn lights_of_any_strength_are_physical_and_well_exposed() {
    let folder = Folder::new();
    for strength in [1e-3, 2.0, 683.0, 1e7] {
        for (kind, lux) in [("point", strength / 4.0), ("spot", strength / 4.0), ("directional", strength)] {
            let file = lit_wall(json!({ "type": kind, "intensity": strength }), 2.0);
            let nits = spherule::render(opened(&folder, &file, &SMALL)).unwrap().radiance()[8 * 16 + 8][0];
            assert!((nits / (lux / PI) - 1.0).abs() < 0.01, "{kind} of {strength}: {nits}");
            let exposed = middle(&folder, &file, &[]).x;
            assert!((0.8..1.0).contains(&exposed), "{kind} of {strength}: {exposed}");
        }
    }
}

#[test]
fn the_exposure_is_told_in_plain_digits() {
    let file = lit_wall(json!({ "type": "directional", "intensity": 1000.0 * PI }), 2.0);
    let said = notes(opened(&Folder::new(), &file, &[]));
    let white = said.split_once("exposed so that ").and_then(|(_, rest)| rest.split_once(" nits")).unwrap().0;
    assert!((1000..=1300).contains(&white.parse::<u32>().unwrap()), "{said}");
}

#[test]
fn other_light_takes_over_and_lights_that_reach_nothing_stay_off() {
    let folder = Folder::new();
    let file = lit_wall(json!({ "type": "point" }), 2.0);
    assert!(notes(opened(&folder, &file, &["camera.view=front"])).contains("lit by its own lights"));
    for key in ["background={type='color'}", "mesh.lights=false", "light=[{type='sun'}]"] {
        assert!(!opened(&folder, &file, &[key]).meshes[0].lights, "{key}");
    }
    for dark in [lit_wall(json!({ "type": "point", "range": 1 }), 2.0), lit_wall(json!({ "type": "point" }), -2.0)] {
        assert!(notes(opened(&folder, &dark, &[])).contains("its lights are off"));
        assert!(middle(&folder, &dark, &[]).x > 0.3);
    }
}

#[test]
fn the_dark_side_of_a_model_stands_in_the_studio() {
    let folder = Folder::new();
    let mut file = lit_wall(json!({ "type": "point" }), 2.0);
    file.json["materials"][0]["doubleSided"] = true.into();
    assert!(notes(opened(&folder, &file, &["camera.view=back"])).contains("would leave this view black"));
    assert!(opened(&folder, &file, &["views.orbit=4"]).meshes[0].lights);
}

#[test]
fn light_through_a_cut_out_is_metered() {
    let folder = Folder::new();
    let holes = image::RgbaImage::from_pixel(1, 1, image::Rgba([255, 255, 255, 0]));
    holes.save(folder.0.path().join("holes.png")).unwrap();
    let mut file = lit_wall(json!({ "type": "directional", "intensity": 900 }), 2.0);
    let mut add = |list: &str, item| file.json[list].as_array_mut().unwrap().push(item);
    add("nodes", json!({ "mesh": 1, "scale": [90, 90, 90], "translation": [-30, -30, 1.5] }));
    add("meshes", json!({ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 1 }] }));
    add(
        "materials",
        json!({ "alphaMode": "MASK", "doubleSided": true, "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }),
    );
    file.json["textures"] = json!([{ "source": 0 }]);
    file.json["images"] = json!([{ "uri": "holes.png" }]);
    assert!(opened(&folder, &file, &[]).meshes[0].lights);
    assert!((0.8..1.0).contains(&middle(&folder, &file, &[]).x));
}

#[test]
fn a_model_that_enters_or_grows_keeps_its_camera_and_lights() {
    let folder = Folder::new();
    for (path, start, end) in [("translation", [500.0, 0.0, 0.0], [-30.0, -30.0, 0.0]), ("scale", [0.0; 3], [90.0; 3])]
    {
        let mut file = lit_wall(json!({ "type": "point" }), 2.0);
        file.json["nodes"][0][path] = json!(start);
        let values = file.floats("VEC3", [start, end].as_flattened());
        file.clip("Reveal", (0, path), "LINEAR", &[0.0, 1.0], values);
        assert_eq!(opened(&folder, &file, &[]).camera.file_camera, Some(0), "{path}");
        assert!((0.8..1.0).contains(&middle(&folder, &file, &["animation.frame=30"]).x), "{path}");
    }
}

#[test]
fn joints_may_mirror_and_be_hidden() {
    let hidden = json!({ "KHR_node_visibility": { "visible": false } });
    let joint = json!({ "scale": [-1, 1, 1], "translation": [5, 0, 0], "extensions": hidden });
    let mut file = Gltf::new(json!([{ "mesh": 0, "skin": 0 }, joint]));
    file.json["skins"] = json!([{ "joints": [1] }]);
    let attributes = [
        ("NORMAL", file.floats("VEC3", [[0.0, 0.0, 1.0]; 3].as_flattened())),
        ("JOINTS_0", file.accessor("VEC4", 5121, 3, &[0; 12])),
        ("WEIGHTS_0", file.floats("VEC4", [[1.0, 0.0, 0.0, 0.0]; 3].as_flattened())),
    ];
    for (name, accessor) in attributes {
        file.json["meshes"][0]["primitives"][0]["attributes"][name] = accessor.into();
    }
    let part = &still(opened(&Folder::new(), &file, &[])).stage.parts[0];
    let Shapes::Mesh(mesh) = &part.shapes else { panic!("not a mesh") };
    let [a, b, c] = mesh.triangles[0].map(|at| mesh.positions[at as usize]);
    assert_eq!([(b - a).cross(c - a), mesh.normals[0]], [Vec3::Z; 2]);
    assert_eq!([part.bounds().min.x, part.bounds().max.x], [4.0, 5.0]);
}

#[test]
fn emission_is_exposed_with_the_lights_down_to_white() {
    let folder = Folder::new();
    for (generator, strength, expected) in
        [("", 0.5, 0.5), ("", 20.0, 1.0), ("", 5000.0, 5.0), ("Blender", 20.0, 13.66)]
    {
        let mut file = lit_wall(json!({ "type": "point" }), 2.0);
        file.json["asset"]["generator"] = generator.into();
        let material = &mut file.json["materials"][0];
        material["emissiveFactor"] = json!([1, 0, 0]);
        material["extensions"]["KHR_materials_emissive_strength"] = json!({ "emissiveStrength": strength });
        let stage = still(opened(&folder, &file, &["mesh.light_scale=0.001"])).stage;
        assert!((surface(&stage, "Paint").emission.value.x - expected).abs() < 1e-4);
    }
}

#[test]
fn an_exported_shot_renders_alike() {
    let folder = Folder::new();
    let scene = opened(&folder, &lit_wall(json!({ "type": "point", "intensity": 900 }), 2.0), &SMALL);
    let again: Scene = scene.to_toml().unwrap().parse().unwrap();
    assert_eq!(render(again), render(scene));
}

fn material<'a>(stage: &'a Stage, name: &str) -> &'a Material {
    &stage.materials[*stage.material_names.iter().find(|(_, own)| *own == name).unwrap().0 as usize]
}

fn surface<'a>(stage: &'a Stage, name: &str) -> &'a Principled {
    let Material::Principled(surface) = material(stage, name) else { panic!("{name} is not principled") };
    surface
}

/// Two blue triangles, each an object with a material of its own.
fn pair(folder: &Folder, keys: &str) -> spherule::Result<Stage> {
    folder.write("pair.mtl", "newmtl Car.001\nKd 1 0 0\nPr 0.25\nPm 1\nnewmtl Tyre\nKd 0 1 0\nPr 0.75");
    let triangle = "v 0 0 0 0 0 1\nv 1 0 0 0 0 1\nv 0 1 0 0 0 1\nf -3 -2 -1";
    folder.write(
        "pair.obj",
        format!("mtllib pair.mtl\no body\nusemtl Car.001\n{triangle}\no wheel\nusemtl Tyre\n{triangle}"),
    );
    let text = format!("materials.clear.type = 'glass'\n[[mesh]]\nfile = 'pair.obj'\n{keys}");
    Ok(Loader::new(open(folder.write("scene.toml", text), &[])?)?.still()?.stage)
}

#[test]
fn a_material_is_adjusted_or_replaced_by_its_name() {
    let stage = pair(&Folder::new(), "adjust.'Car.001'.roughness = 0.5\nmaterials.Tyre = 'clear'").unwrap();
    let car = surface(&stage, "Car.001");
    assert_eq!((car.roughness.value, car.metallic.value), (0.5, 1.0));
    assert!(matches!(material(&stage, "Tyre"), Material::Glass { .. }));
    let Shapes::Mesh(mesh) = &stage.parts[0].shapes else { panic!("not a mesh") };
    assert_eq!(mesh.colors, [[Rgb::Z; 3], [Rgb::ONE; 3]].as_flattened());
    assert_eq!(stage.parts[0].names, Names::Runs(vec![(0, "body".into()), (1, "wheel".into())]));
}

#[test]
fn each_entry_of_one_file_has_its_own_changes() {
    let stage = pair(&Folder::new(), "adjust.Tyre.roughness = 0\n[[mesh]]\nfile = 'pair.obj'").unwrap();
    let of_tyres = stage.parts.iter().map(|part| match &part.materials {
        Materials::Each(ids) => match &stage.materials[ids[1] as usize] {
            Material::Principled(surface) => surface.roughness.value,
            other => panic!("{other:?}"),
        },
        other => panic!("{other:?}"),
    });
    assert_eq!(Vec::from_iter(of_tyres), [0.75, 0.0]);
}

#[test]
fn a_wrong_name_or_key_is_pointed_out() {
    let mistakes = [
        ("adjust.Tire.roughness = 0", "`Tyre`"),
        ("materials.tyre = 'clear'", "`Tyre`"),
        ("materials.Tyre = 'clean'", "`clear`"),
        ("adjust.Tyre.rughness = 0", "`roughness`"),
        ("adjust.Tyre.depth = 2", "`tint`"),
        ("matrix = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]", "4 rows"),
        ("adjust.Tyre.color = 2", "more light"),
        ("matrix = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [5, 0, 0, 1]]", "last column"),
        ("matrix = [[1, 0, 0, 0], [1, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]", "flattens"),
    ];
    for (keys, hint) in mistakes {
        let error = pair(&Folder::new(), keys).unwrap_err().to_string();
        assert!(error.contains(hint) && error.contains("scene.toml:4"), "{error}");
    }
}

#[test]
fn an_adjustment_is_written_with_only_its_keys() {
    let mut mesh = Mesh::new("a.glb");
    mesh.adjust.insert("Paint".into(), "roughness = 0.5".parse().unwrap());
    let scene = Scene { meshes: vec![mesh], ..Scene::default() };
    assert!(scene.to_toml().unwrap().contains("adjust = { Paint = { roughness = 0.5 } }"));
}

#[test]
fn a_matrix_is_read_by_rows_and_applies_before_the_other_keys() {
    let keys = "matrix = [[0, -2, 0, 5], [1, 1, 0, 6], [0, 0, 3, 7], [0, 0, 0, 1]]\nscale = 2\ntranslate = [1, 0, 0]";
    let part = &pair(&Folder::new(), keys).unwrap().parts[0];
    assert_eq!(part.placements[0].transform.transform_point3([1.0, 2.0, 3.0].into()), DVec3::new(3.0, 18.0, 32.0));
}
