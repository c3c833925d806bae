//! The extensions that add lobes to a glTF material.

use crate::{gltf_materials::with, support::*};
use serde_json::json;
use spherule::{glam::Vec3, stage::Texels};
use std::sync::Arc;

#[test]
fn lobes_have_their_factors_and_channels() {
    let map = json!({"index": 0});
    let model = with(json!({"extensions": {
        "KHR_materials_specular": {
            "specularFactor": 0.5, "specularTexture": map, "specularColorFactor": [8, 1, 0], "specularColorTexture": map,
        },
        "KHR_materials_clearcoat": {
            "clearcoatFactor": 0.75, "clearcoatTexture": map, "clearcoatRoughnessFactor": 0.25, "clearcoatRoughnessTexture": map,
        },
        "KHR_materials_sheen": {
            "sheenColorFactor": [1, 0.5, 0], "sheenColorTexture": map, "sheenRoughnessFactor": 0.125, "sheenRoughnessTexture": map,
        },
    }}));
    let it = principled(&model, 0);
    let numbers = [&it.specular, &it.clearcoat, &it.clearcoat_roughness, &it.sheen_roughness];
    assert_eq!(numbers.map(|it| (it.value, image_of(it).channel)), [(0.5, 3), (0.75, 0), (0.25, 1), (0.125, 3)]);
    assert_eq!((it.specular_color.value, it.sheen.value), (Vec3::new(8., 1., 0.), Vec3::new(1., 0.5, 0.)));
    assert!(matches!(image_of(&it.clearcoat).picture.texels, Texels::Linear8(_)));
    assert!(matches!(image_of(&it.sheen).picture.texels, Texels::Srgb8(_)));
    assert!(Arc::ptr_eq(&image_of(&it.sheen).picture, &image_of(&it.specular_color).picture));
    assert_eq!(model.warnings, [""; 0]);
}

#[test]
fn specular_glossiness_is_a_specular_colour_under_an_infinite_index() {
    let glossy = json!({"diffuseFactor": [0, 0, 1, 1], "specularFactor": [1, 0.5, 0], "glossinessFactor": 0.75});
    let converted = json!({
        "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 1, 1], "metallicFactor": 0, "roughnessFactor": 0.25},
        "extensions": {"KHR_materials_ior": {"ior": 0}, "KHR_materials_specular": {"specularColorFactor": [1, 0.5, 0]}},
    });
    for model in [with(json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": glossy}})), with(converted)] {
        let it = principled(&model, 0);
        assert_eq!((it.color.value, it.specular_color.value), (Vec3::Z, Vec3::new(1., 0.5, 0.)));
        assert_eq!([it.ior, it.metallic.value, it.roughness.value, it.glossiness.value], [1000.0, 0.0, 0.25, 0.0]);
    }
}

#[test]
fn gloss_is_in_the_alpha_of_its_map_and_a_lost_map_gives_plastic() {
    let mapped = |index| {
        let glossy = json!({"glossinessFactor": 0.5, "specularGlossinessTexture": {"index": index}});
        with(json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": glossy}}))
    };
    let model = mapped(0);
    let it = principled(&model, 0);
    assert_eq!((it.roughness.value, it.glossiness.value, image_of(&it.glossiness).channel), (1.0, 0.5, 3));
    assert!(it.specular_color.texture.is_some() && model.warnings.is_empty());
    let model = mapped(1);
    let it = principled(&model, 0);
    assert_eq!((it.roughness.value, it.specular_color.value), (0.75, Vec3::splat(0.04)));
}

#[test]
fn a_clear_coat_s_own_normal_map_is_named() {
    let clearcoat = json!({"clearcoatFactor": 1, "clearcoatNormalTexture": {"index": 0}});
    let model = with(json!({"extensions": {"KHR_materials_clearcoat": clearcoat}}));
    assert_eq!(model.warnings, ["it is drawn without the normal maps of clear coats"]);
}
