//! The lobes of the principled material against Cycles, and against the formulas of glTF.

use crate::{Loaded, folder};
use serde_json::Value;
use spherule::{
    glam::Vec3,
    render::Planes,
    stage::{ImageTexture, Material, Picture, Texels, Texture},
};
use std::{f32::consts::PI, sync::Arc};

/// The unit vector at so many `degrees` from +y, towards +z.
fn towards(degrees: f32) -> [f32; 3] {
    [0.0, degrees.to_radians().cos(), degrees.to_radians().sin()]
}

fn sun(degrees: f32) -> String {
    format!("[[light]]\ntype = 'sun'\ndirection = {:?}\nirradiance = 1\nangle = 0\n", towards(degrees + 180.0))
}

/// A floor with these `keys`, seen from `view` degrees under a `sky` and `more`.
fn floor(keys: &str, view: f32, sky: f32, more: &str) -> Loaded {
    let scene = format!(
        "image = {{ width = 2, height = 2 }}\nrender = {{ samples = 1024 }}\nbackground = {{ type = 'color', color = {sky} }}\n\
         camera = {{ from = {:?}, to = [0, 0, 0], up = [1, 0, 0], projection = 'orthographic', height = 0.01 }}\n\
         [[quad]]\ncorner = [-9, 0, 9]\nu = [18, 0, 0]\nv = [0, 0, -18]\nmaterial = {{ type = 'principled', {keys} }}\n{more}",
        towards(view)
    );
    Loaded::new(scene.parse().unwrap())
}

fn color(scene: Loaded) -> Vec3 {
    scene.render(Planes::default()).colors().into_iter().sum::<Vec3>() / 4.0
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3, share: f32) {
    assert!(found.abs_diff_eq(expected, share * expected.max_element()), "{found} is not {expected}");
}

#[test]
fn lobes_agree_with_cycles() {
    let rows: Vec<Value> = serde_json::from_slice(&std::fs::read(folder("cycles/lobes.json")).unwrap()).unwrap();
    assert!(rows.len() > 40);
    let mut faults = Vec::new();
    for row in rows {
        let number = |value: &Value| value.as_f64().unwrap() as f32;
        let keys = row["material"].as_object().unwrap().iter().map(|(key, value)| format!("{key} = {value}"));
        let light = number(&row["sun"]);
        let found = color(floor(&Vec::from_iter(keys).join(", "), number(&row["view"]), 0.0, &sun(light)));
        // Cycles leaves out the thinning of radiance that leaves glass.
        let found = if light.abs() > 90.0 { found * 1.5 * 1.5 } else { found };
        let expected = Vec3::from([0, 1, 2].map(|channel| number(&row["radiance"][channel])));
        if !found.abs_diff_eq(expected, 0.02 * expected.max_element()) {
            faults.push(format!("{found} for {row}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn specular_scales_the_reflection_and_its_colour_may_exceed_one() {
    let face_on = |keys| color(floor(&format!("roughness = 0, {keys}"), 0.0, 1.0, ""));
    assert_near(face_on("color = 0, specular = 0.5, specular_color = [100, 5, 0]"), Vec3::new(0.5, 0.1, 0.0), 0.01);
    // The base loses in every channel what the brightest one reflects.
    assert_near(face_on("color = 1, specular_color = [10, 0, 0]"), Vec3::new(1.0, 0.6, 0.6), 0.01);
    assert_near(color(floor("color = 1, specular = 0", 70.0, 0.0, &sun(-60.0))), Vec3::splat(0.5 / PI), 1e-3);
}

#[test]
fn a_specular_colour_under_an_infinite_index_is_a_metal() {
    let mut glossy =
        floor("color = 0, specular_color = [0.9, 0.6, 0.3], roughness = 1, glossiness = 0.5", 70.0, 1.0, "");
    let Material::Principled(material) = &mut glossy.shot.stage.materials[0] else { panic!("not principled") };
    material.ior = 1000.0;
    assert_near(
        color(glossy),
        color(floor("color = [0.9, 0.6, 0.3], metallic = 1, roughness = 0.5", 70.0, 1.0, "")),
        0.005,
    );
}

#[test]
fn maps_give_what_their_numbers_give() {
    let map = |value| format!("{{ type = 'checker', colors = [{value}, {value}] }}");
    let lit = |keys: String| color(floor(&keys, 45.0, 0.0, &sun(-40.0)));
    let found = lit(format!("roughness = 0.8, glossiness = {}, specular_color = {}", map(0.5), map(3.0)));
    assert_near(found, lit("roughness = 0.4, specular_color = 3".into()), 1e-4);
}

#[test]
fn sheen_has_the_value_that_gltf_defines() {
    // With the light at the camera, 60 degrees from the normal, sin² of the half angle is 3/4.
    let d = 3.0 * 0.75f32.sqrt() / (2.0 * PI);
    let lambda = (21.5473 / (1.0 + 3.82987 * 0.5f32.powf(0.19823)) - 1.9776 * 0.5 - 4.32054).exp();
    let found =
        color(floor("color = 0, specular = 0, sheen = [1, 0.5, 0], sheen_roughness = 1", 60.0, 0.0, &sun(60.0)));
    assert_near(found, Vec3::new(1.0, 0.5, 0.0) * d / (2.0 * (1.0 + 2.0 * lambda)), 1e-3);
}

#[test]
fn a_clear_coat_dims_emission_and_ignores_the_normal_map() {
    assert_near(
        color(floor("color = 0, emission = 1, clearcoat = 1", 60.0, 0.0, "")),
        Vec3::splat(1.0 - 0.0892),
        0.003,
    );

    let coated = || floor("color = 0, specular = 0, clearcoat = 1, clearcoat_roughness = 0.3", 70.0, 0.0, &sun(-70.0));
    for texel in [[0.5, 0.9, 0.8, 1.0], [0.5, 0.1, 0.8, 1.0]] {
        let mut bumped = coated();
        let Material::Principled(material) = &mut bumped.shot.stage.materials[0] else { panic!("not principled") };
        let picture = Picture { width: 1, height: 1, texels: Texels::Float(vec![texel]) };
        material.normal.texture = Some(Texture::Image(ImageTexture::new(Arc::new(picture))));
        assert_near(color(bumped), color(coated()), 1e-3);
    }
}

#[test]
fn the_sun_passes_a_pane_as_its_lobes_let_it() {
    for (keys, share) in [("specular = 0", 1.0), ("specular_color = 10", 0.6), ("specular = 0, clearcoat = 1", 0.96)] {
        let pane = format!(
            "{}[[quad]]\ncorner = [-0.1, 9, 0.1]\nu = [0.2, 0, 0]\nv = [0, 0, -0.2]\n\
             material = {{ type = 'principled', color = 1, roughness = 0, transmission = 1, thin = true, {keys} }}",
            sun(0.0)
        );
        assert_near(color(floor("color = 1, specular = 0", 45.0, 0.0, &pane)), Vec3::splat(share / PI), 0.003);
    }
}
