use crate::{obj::VERTICES, support::*};
use spherule::{
    formats::mesh::Model,
    glam::{Vec2, Vec3},
    stage::{Material, Texels, Wrap},
};
use std::sync::Arc;

pub const SAMPLE: &str = "newmtl it\nKd 0.1 0.2 0.3\nKs 0.5\nNs 30\nd 0.5\nillum 2\nmap_Kd -s 2 2 -clamp on a.png\n";

pub fn read_library(folder: &Folder, library: impl AsRef<[u8]>) -> Model {
    folder.write("my things.mtl", library);
    folder.read("a.obj", format!("mtllib my things.mtl\n{VERTICES}usemtl it\nf 1 2 3")).unwrap()
}

fn with(statements: &str) -> Model {
    let folder = Folder::new();
    folder.write("Maps/Wood grain.png", png([200, 100, 50, 128]));
    folder.write("normals.png", png([128, 128, 255, 255]));
    folder.write("heights.png", png([90, 90, 90, 255]));
    read_library(&folder, format!("newmtl other\nnewmtl it\nKs 0.5 0.5 0.5\n{statements}"))
}

#[test]
fn faces_take_the_material_named_last() {
    let folder = Folder::new();
    folder.write("a.mtl", b"newmtl \xe9\nKd 1 0 0\n");
    folder.write("b.mtl", b"newmtl \xe8\nKd 0 1 0\n");
    let faces = b"f 1 2 3\nusemtl \xe9\nf 1 2 3 1\nusemtl \xe8\nf 1 2 3\nusemtl lost\nf 1 2 3\n";
    let model = folder.read("c.obj", [b"mtllib a.mtl b.mtl\n", VERTICES.as_bytes(), faces].concat()).unwrap();
    let colors = (0..5).map(|at| match material(&model, at) {
        Material::Diffuse { color } => Some(color.value),
        _ => None,
    });
    assert_eq!(Vec::from_iter(colors), [None, Some(Vec3::X), Some(Vec3::X), Some(Vec3::Y), None]);
    assert!(model.warnings[0].contains("`lost`") && model.companions.len() == 2);
}

#[test]
fn text_reads_however_it_is_saved() {
    for content in as_saved(SAMPLE) {
        let model = read_library(&Folder::new(), content);
        let surface = principled(&model, 0);
        assert_eq!(
            (surface.color.value, surface.roughness.value, surface.opacity.value),
            (Vec3::new(0.1, 0.2, 0.3), 0.5, 0.5)
        );
    }
}

#[test]
fn transparency_follows_the_exporters() {
    for (statements, opacity) in
        [("Tr 1.0", 1.0), ("Tr 0.25", 0.75), ("d 1\nTr 0.5", 1.0), ("d 0.25", 0.25), ("d 0", 0.0)]
    {
        assert_eq!(principled(&with(statements), 0).opacity.value, opacity, "{statements}");
    }
    assert_eq!(principled(&with("illum 4\nKd 0.5\nTf 1 1 1\nNi 1"), 0).transmission.value, 0.0);
    let model = with("illum 7\nKd 0.01\nNi 2.5\nNs 900");
    let glass = principled(&model, 0);
    assert_eq!(
        (glass.transmission.value, glass.ior, glass.roughness.value, glass.color.value),
        (1.0, 2.5, 0.0, Vec3::ONE)
    );
}

#[test]
fn metals_and_lamps_keep_their_values() {
    let model = with("Pm 1\nPr 0.25\nKe 4 5 6");
    let surface = principled(&model, 0);
    assert_eq!(
        (surface.metallic.value, surface.roughness.value, surface.emission.value),
        (1.0, 0.25, Vec3::new(4., 5., 6.))
    );
    assert_eq!(principled(&with("illum 5\nKd 0 0 0\nKs 0.9"), 0).metallic.value, 1.0);
}

#[test]
fn textures_are_found_by_names_from_other_machines() {
    for name in [r".\maps\wood grain.PNG", r"C:\Users\x\Maps\Wood grain.png", "\"Maps/Wood grain.png\""] {
        let model = with(&format!("Kd 0 0 0\nmap_Kd -o 0.5 0 0 -s 2 3 -clamp on {name}\nmap_d {name}"));
        let surface = principled(&model, 0);
        let color = image_of(&surface.color);
        let opacity = image_of(&surface.opacity);
        assert_eq!((color.transform.transform_point2(Vec2::ONE), color.wrap[0]), (Vec2::new(2.5, 3.), Wrap::Clamp));
        assert!(matches!(color.picture.texels, Texels::Srgb8(_)) && surface.color.value == Vec3::ONE);
        assert!(Arc::ptr_eq(&color.picture, &opacity.picture) && opacity.channel == 3);
    }
}

#[test]
fn only_a_normal_map_tilts_normals() {
    let model = with("map_Bump -bm 0.5 normals.png");
    let normal = &principled(&model, 0).normal;
    assert!(matches!(image_of(normal).picture.texels, Texels::Linear8(_)) && normal.value == 0.5);
    assert!(principled(&with("bump heights.png"), 0).normal.texture.is_none());
}

#[test]
fn clear_coats_and_sheen_are_read_with_their_maps() {
    let model = with("illum 1\nPc 0.75\nPcr 0.25\nPs 0.5");
    let it = principled(&model, 0);
    assert_eq!((it.clearcoat.value, it.clearcoat_roughness.value, it.sheen.value), (0.75, 0.25, Vec3::splat(0.5)));
    let mapped = with("map_Pc heights.png\nmap_Pcr heights.png\nmap_Ps heights.png");
    let it = principled(&mapped, 0);
    assert!(Arc::ptr_eq(&image_of(&it.clearcoat).picture, &image_of(&it.clearcoat_roughness).picture));
    assert!(matches!(image_of(&it.sheen).picture.texels, Texels::Srgb8(_)));
    assert!(model.warnings.is_empty() && mapped.warnings.is_empty());
}

#[test]
fn what_is_missing_is_named_and_the_rest_loads() {
    let model = with("Kd 1 0 0\nNs high\nmap_Kd gone.png");
    assert!(model.warnings[0].contains("my things.mtl:5") && model.warnings[1].contains("`gone.png` is missing"));
    assert_eq!(principled(&model, 0).color.value, Vec3::X);
    let model = read("a.obj", format!("mtllib gone.mtl\n{VERTICES}usemtl a\nf 1 2 3"));
    assert!(matches!(&model.warnings[..], [only] if only.contains("`gone.mtl` is missing")));
}

#[test]
fn blender_s_materials_come_back_as_they_were_set() {
    for (statements, expected) in [
        ("Ns 490\nKa 0.6 0.6 0.6\nillum 3", [0.3, 0.6, 0.0, 1.0]),
        ("Ns 250\nKa 1 1 1\nd 0.5\nillum 6", [0.5, 1.0, 0.0, 0.5]),
        ("Ns 0\nKa 1 1 1\nillum 2", [1.0, 0.0, 0.0, 1.0]),
        ("illum 2\nPr 0.5\nPm 0\nTf 0.3 0.3 0.3", [0.5, 0.0, 0.3, 1.0]),
    ] {
        let library = format!("# Blender 5.3.1 MTL File: 'None'\nnewmtl it\nKd 0.8\nKs 0.5\n{statements}");
        let model = read_library(&Folder::new(), library);
        let it = principled(&model, 0);
        let found = [it.roughness.value, it.metallic.value, it.transmission.value, it.opacity.value];
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-6), "{statements}: {found:?}");
    }
}

#[test]
fn colours_may_be_bytes() {
    for (statements, color, is_told) in [
        ("Kd 204 51 0", Vec3::new(0.8, 0.2, 0.0), true),
        ("Kd 0 0 3\nnewmtl white\nKd 255", Vec3::Z * 3.0 / 255.0, true),
        ("Kd 2 2 0", Vec3::new(1.0, 1.0, 0.0), false),
        ("Kd 17 12 4\nKe 17 12 4", Vec3::ONE, false),
    ] {
        let model = with(statements);
        assert_eq!(principled(&model, 0).color.value, color, "{statements}");
        assert_eq!(model.warnings.iter().any(|it| it.contains("0 to 255")), is_told, "{statements}");
    }
}

#[test]
fn a_comment_may_follow_a_name_that_may_hold_a_hash() {
    let folder = Folder::new();
    let pictures = ["Map # 1.png", "a.png"].map(|name| folder.write(name, png([9; 4])));
    let library = "newmtl red # roof\nKd 1 0 0\nmap_Kd a.png # tiles\nnewmtl M # 1\nKd 0 1 0\nmap_Kd Map # 1.png\n\
        newmtl M # 2\nKd 0 0 1\n";
    folder.write("b.mtl", library);
    let faces = ["red", "Red\t# again", "M # 1", "M # 2"].map(|name| format!("usemtl {name}\nf 1 2 3\n")).concat();
    let model = folder.read("a.obj", format!("mtllib b.mtl # paints\n{VERTICES}{faces}")).unwrap();
    for (at, expected) in [Vec3::X, Vec3::X, Vec3::Y, Vec3::Z].into_iter().enumerate() {
        assert!(matches!(material(&model, at), Material::Diffuse { color } if color.value == expected), "{at}");
    }
    assert!(model.warnings.is_empty() && pictures.iter().all(|it| model.companions.contains(it)));
}
