//! Second sets of UVs, stored tangents, and companions whose names have stray spaces.

use crate::{gltf::Gltf, gltf_materials::textured, support::*};
use serde_json::{Value, json};
use spherule::glam::Vec4;

/// Set `n` is (n, 1) at every vertex, which is (n, 0) with v upward.
fn with_four_sets(material: Value) -> Gltf {
    let mut gltf = textured();
    for set in 0..4 {
        gltf.primitive()["attributes"][format!("TEXCOORD_{set}")] = gltf.floats("VEC2", &[[set as f32, 1.0]; 3]).into();
    }
    gltf.json["materials"][0] = material;
    gltf
}

fn with_tangents() -> Gltf {
    let mut gltf = textured();
    gltf.primitive()["attributes"]["NORMAL"] = gltf.floats("VEC3", &[[0.0, 0.0, 1.0]; 3]).into();
    gltf.primitive()["attributes"]["TANGENT"] = gltf.floats("VEC4", &[[1.0, 0.0, 0.0, -1.0]; 3]).into();
    gltf
}

#[test]
fn any_two_sets_are_read_and_a_third_is_named() {
    let transformed = json!({"index": 0, "texCoord": 1, "extensions": {"KHR_texture_transform": {"texCoord": 2}}});
    let mut gltf = with_four_sets(json!({
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "texCoord": 3}}, "emissiveTexture": transformed,
    }));
    let model = gltf.read();
    let surface = principled(&model, 0);
    assert_eq!((mesh(&model).uvs[0], mesh(&model).second_uvs[0]), ([3.0, 0.0], [2.0, 0.0]));
    assert_eq!([&surface.color, &surface.emission].map(|it| image_of(it).uses_second_uvs), [false, true]);
    assert!(model.warnings.is_empty(), "{:?}", model.warnings);

    gltf.json["materials"][0]["normalTexture"] = json!({"index": 0});
    let model = gltf.read();
    assert_eq!(model.warnings, ["texture 0 is left out: it needs a third set of UVs"]);
    assert!(principled(&model, 0).normal.texture.is_none());
}

#[test]
fn a_normal_map_has_the_set_that_gives_tangents() {
    let material = json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "normalTexture": {"index": 0, "texCoord": 1}});
    let model = with_four_sets(material).read();
    let surface = principled(&model, 0);
    assert_eq!((mesh(&model).uvs[0], mesh(&model).second_uvs[0]), ([1.0, 0.0], [0.0, 0.0]));
    assert!(image_of(&surface.color).uses_second_uvs && !image_of(&surface.normal).uses_second_uvs);
}

#[test]
fn what_no_texture_needs_is_not_read() {
    let model = with_four_sets(json!({"emissiveTexture": {"index": 0, "texCoord": 1}})).read();
    assert_eq!((mesh(&model).uvs[0], mesh(&model).second_uvs.len()), ([1.0, 0.0], 0));

    let mut gltf = with_tangents();
    assert_eq!(mesh(&gltf.read()).tangents, [Vec4::new(1.0, 0.0, 0.0, -1.0); 3]);
    gltf.json["materials"][0] = json!({});
    assert!(mesh(&gltf.read()).tangents.is_empty());

    let mut gltf = with_tangents();
    gltf.primitive()["attributes"].as_object_mut().unwrap().remove("NORMAL");
    assert!(mesh(&gltf.read()).tangents.is_empty());
}

#[test]
fn tangents_are_morphed_and_then_skinned() {
    let mut gltf = with_tangents();
    gltf.primitive()["targets"] = json!([{"TANGENT": gltf.floats("VEC3", &[[0.0, 2.0, 0.0]; 3])}]);
    gltf.primitive()["attributes"]["JOINTS_0"] = gltf.accessor("VEC4", 5121, &[[0u8; 4]; 3]).into();
    gltf.primitive()["attributes"]["WEIGHTS_0"] = gltf.floats("VEC4", &[[1.0, 0.0, 0.0, 0.0]; 3]).into();
    gltf.json["nodes"] = json!([{"mesh": 0, "skin": 0, "weights": [0.5], "children": [1]}, {"scale": [3, 4, 1]}]);
    gltf.json["skins"] = json!([{"joints": [1]}]);
    let tangent = mesh(&gltf.read()).tangents[0];
    assert!(tangent.abs_diff_eq(Vec4::new(0.6, 0.8, 0.0, -1.0), 1e-6), "{tangent}");
}

#[test]
fn a_texture_that_is_only_ktx2_is_named() {
    let mut gltf = textured();
    gltf.json["extensionsRequired"] = json!(["KHR_texture_basisu"]);
    gltf.json["textures"][0] = json!({"extensions": {"KHR_texture_basisu": {"source": 0}}});
    let warnings = gltf.read().warnings;
    assert!(warnings.contains(&"texture 0 is left out: it has no PNG, JPEG or WebP picture".into()), "{warnings:?}");
}

#[test]
fn names_with_stray_spaces_or_other_forms_of_accents_are_found() {
    let pairs = [
        ("wood.png", " wood.png "),
        ("wood.png", "%20wood.png%20"),
        (" wood.png", "%20wood.png"),
        ("wood .png", "Wood.png"),
        ("tu\u{308}r.png", "T%C3%BCr.png"),
        ("tür.png", "tu\u{308}r.png"),
        ("maps/old wood.png", "maps / old  wood .png"),
    ];
    for (actual, written) in pairs {
        let folder = Folder::new();
        let picture = folder.write(actual, png([9; 4]));
        let mut gltf = textured();
        gltf.json["images"][0] = json!({"uri": written});
        assert_eq!(folder.read("a.glb", gltf.glb()).unwrap().companions, [picture], "{written:?}");
    }

    let folder = Folder::new();
    let library = folder.write(" paint .mtl", "newmtl a\nmap_Kd \" Wood.png \"\n");
    folder.write("wood .png", png([1; 4]));
    let nearer = folder.write("wood.png", png([9; 4]));
    let obj = "mtllib paint.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";
    assert_eq!(folder.read("a.obj", obj).unwrap().companions, [library, nearer]);
}
