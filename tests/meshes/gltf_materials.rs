use crate::{gltf::Gltf, support::*};
use serde_json::{Value, json};
use spherule::{
    formats::mesh::Model,
    glam::{Vec2, Vec3},
    stage::{Texels, Wrap},
};
use std::sync::Arc;

pub fn textured() -> Gltf {
    let mut gltf = Gltf::new();
    gltf.primitive()["attributes"]["TEXCOORD_0"] = gltf.floats("VEC2", &[[0.0, 0.25]; 3]).into();
    gltf.primitive()["material"] = 0.into();
    gltf.json["images"] = json!([{"bufferView": gltf.view(&png([1, 2, 3, 4]))}, {"uri": "gone.png"}]);
    gltf.json["samplers"] = json!([{"magFilter": 9728, "wrapS": 33071, "wrapT": 33648}]);
    gltf.json["textures"] = json!([{"source": 0, "sampler": 0}, {"source": 1}]);
    gltf.json["materials"] = json!([{
        "alphaMode": "MASK",
        "normalTexture": {"index": 0, "scale": 0.5},
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 0}},
        "extensions": {"VENDOR_unknown": [1, {"a": null}]},
    }]);
    gltf
}

pub fn with(material: Value) -> Model {
    let mut gltf = textured();
    gltf.json["materials"][0] = material;
    gltf.read()
}

#[test]
fn textures_have_their_curve_channel_and_sampler() {
    let model = textured().read();
    let surface = principled(&model, 0);
    let color = image_of(&surface.color);
    let roughness = image_of(&surface.roughness);
    assert!(matches!((&color.picture.texels, &roughness.picture.texels), (Texels::Srgb8(_), Texels::Linear8(_))));
    assert_eq!([&surface.roughness, &surface.metallic, &surface.opacity].map(|it| image_of(it).channel), [1, 2, 3]);
    assert_eq!((color.wrap, color.nearest), ([Wrap::Clamp, Wrap::Mirror], true));
    assert_eq!((surface.opacity_cutoff, surface.normal.value, mesh(&model).uvs[0]), (Some(0.5), 0.5, [0.0, 0.75]));
    assert!(Arc::ptr_eq(&roughness.picture, &image_of(&surface.normal).picture));
}

#[test]
fn texture_transforms_allow_for_v_upward() {
    let transform = json!({"offset": [0.25, 0.5], "scale": [2, 3], "rotation": std::f32::consts::FRAC_PI_2});
    let model = with(json!({"emissiveTexture": {"index": 0, "extensions": {"KHR_texture_transform": transform}}}));
    // With v downward, (1, 0) scales to (2, 0), turns up the picture to (0, -2), and moves to (0.25, -1.5).
    let moved = image_of(&principled(&model, 0).emission).transform.transform_point2(Vec2::new(1.0, 1.0));
    assert!(moved.abs_diff_eq(Vec2::new(0.25, 2.5), 1e-5), "{moved}");
}

#[test]
fn glass_is_thin_unless_it_has_a_volume() {
    let mut material = json!({
        "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.5]},
        "emissiveFactor": [1, 0.5, 0],
        "extensions": {
            "KHR_materials_transmission": {"transmissionFactor": 0.75},
            "KHR_materials_ior": {"ior": 1.25},
            "KHR_materials_emissive_strength": {"emissiveStrength": 8},
        },
    });
    let model = with(material.clone());
    let sheet = principled(&model, 0);
    assert_eq!((sheet.thin, sheet.transmission.value, sheet.ior, sheet.opacity.value), (true, 0.75, 1.25, 1.0));
    assert_eq!(sheet.emission.value, Vec3::new(8., 4., 0.));
    material["extensions"]["KHR_materials_volume"] =
        json!({"thicknessFactor": 1, "attenuationDistance": 2, "attenuationColor": [1, 0.5, 0.25]});
    let model = with(material);
    let solid = principled(&model, 0);
    assert!(!solid.thin && (-2.0 * solid.absorption).exp().abs_diff_eq(Vec3::new(1., 0.5, 0.25), 1e-6));
}

#[test]
fn a_missing_texture_is_named_and_does_not_glow() {
    let model = with(json!({"emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 1}}));
    assert!(model.warnings[0].contains("`gone.png` is missing"));
    assert_eq!(principled(&model, 0).emission.value, Vec3::ZERO);
}
