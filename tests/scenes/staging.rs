//! What the keys of a scene put on the stage.

use crate::{Folder, OCTAHEDRON, OCTAHEDRON_FACES, octahedron, open, ply, still};
use spherule::{
    glam::{DVec3, Vec3},
    load::{Loader, Shot},
    stage::{Background, FieldOfView, Light, Mapping, Material, Projection, Shapes, Texels, Texture},
};

#[test]
fn boxes_face_outward_even_when_mirrored() {
    for scale in ["2", "[2, -2, 2]"] {
        let text = format!(
            "[[box]]\nmin = [1, 2, 3]\nmax = [-1, -2, -3]\nscale = {scale}\nrotate = [0, 90, 0]\ntranslate = [9, 0, 0]"
        );
        let stage = still(text.parse().unwrap()).stage;
        assert!(stage.bounds().min.abs_diff_eq(DVec3::new(3.0, -4.0, -2.0), 1e-9));
        // By the divergence theorem, outward faces sum to three times the volume.
        let volume: f64 = stage.quads.iter().map(|quad| quad.corner.dot(quad.u.cross(quad.v)) / 3.0).sum();
        assert!((volume - 12.0 * 8.0 * 4.0).abs() < 1e-9, "{volume}");
    }
}

#[test]
fn a_thousand_copies_cost_one_mesh() {
    let folder = Folder::new();
    let mesh = folder.write("a.ply", octahedron());
    let copy =
        |step| format!("[[mesh]]\nfile = 'a.ply'\ntranslate = [{step}, 0, 0]\nmaterial = {{ color = {} }}\n", step % 2);
    let file = folder.write("a.toml", (0..1000).map(copy).collect::<String>());
    let mut loader = Loader::new(open(&file, &[]).unwrap()).unwrap();
    let stage = loader.still().unwrap().stage;
    let [part] = &stage.parts[..] else { panic!("one part") };
    assert_eq!((part.placements.len(), loader.inputs()), (1000, vec![file, mesh]));
    for (step, copy) in part.placements.iter().enumerate() {
        let material = &stage.materials[copy.material.unwrap_or(part.materials.of(0)) as usize];
        assert!(matches!(material, Material::Diffuse { color } if color.value.x == (step % 2) as f32));
        assert_eq!(copy.transform.translation.x, step as f64);
    }
}

#[test]
fn smooth_normals_join_repeated_vertices() {
    let corners: Vec<_> = OCTAHEDRON_FACES.as_flattened().iter().map(|&at| OCTAHEDRON[at as usize]).collect();
    let faces: Vec<_> = (0..8).map(|face| [0, 1, 2].map(|corner| 3 * face + corner)).collect();
    let folder = Folder::new();
    let stage = still(open(folder.write("a.ply", ply(&corners, 0.0, &faces)), &["mesh.smooth=true"]).unwrap()).stage;
    let (Shapes::Mesh(mesh), origin) = (&stage.parts[0].shapes, stage.parts[0].origin.as_vec3()) else {
        panic!("a mesh")
    };
    assert_eq!(mesh.normals.len(), 24);
    assert!(mesh.normals.iter().zip(&mesh.positions).all(|(normal, at)| normal.abs_diff_eq(at + origin, 1e-6)));
}

#[test]
fn tinted_glass_leaves_its_colour_at_its_depth() {
    let text =
        "[[sphere]]\ncenter = [0, 0, 0]\nradius = 1\nmaterial = { type = 'glass', color = [1, 0.5, 0.1], depth = 3 }";
    let Material::Glass { absorption, .. } = still(text.parse().unwrap()).stage.materials[0] else { panic!("glass") };
    assert!((-3.0 * absorption).exp().abs_diff_eq(Vec3::new(1.0, 0.5, 0.1), 1e-6));
}

#[test]
fn colour_textures_are_srgb_and_the_others_linear() {
    let folder = Folder::new();
    let picture = folder.write("t.ppm", "P3 1 1 255 128 128 128\n");
    let file = folder.write("a.toml", "[floor.material]\ncolor = { file = 't.ppm' }\nroughness = { file = 't.ppm' }");
    let mut loader = Loader::new(open(file, &[]).unwrap()).unwrap();
    let Material::Principled(material) = loader.still().unwrap().stage.materials.remove(0) else {
        panic!("principled")
    };
    assert!(
        matches!(&material.color.texture, Some(Texture::Image(it)) if matches!(it.picture.texels, Texels::Srgb8(_)))
    );
    assert!(matches!(&material.roughness.texture, Some(Texture::Image(it)) if it.picture.texel(0).x == 128.0 / 255.0));
    assert_eq!(loader.inputs()[1..], [picture]);
}

#[test]
fn an_environment_map_stands_on_the_up_axis() {
    let folder = Folder::new();
    folder.write("t.ppm", "P3 1 1 255 9 9 9\n");
    let file = folder.write("a.toml", "[background]\nfile = 't.ppm'\nrotation = 90");
    for (up, top, middle) in
        [("y", DVec3::Y, DVec3::NEG_X), ("z", DVec3::Z, DVec3::NEG_X), ("1,2,0", DVec3::Y, DVec3::NEG_X)]
    {
        let background = still(open(&file, &[&format!("camera.up={up}")]).unwrap()).stage.background;
        let Background::Image { mapping: Mapping::Equirectangular { rotation }, .. } = background else {
            panic!("a map")
        };
        assert!((rotation * DVec3::Y).abs_diff_eq(top, 1e-9) && (rotation * DVec3::NEG_Z).abs_diff_eq(middle, 1e-9));
    }
}

#[test]
fn in_a_scene_file_the_cameras_and_lights_of_a_model_wait_to_be_asked_for() {
    let gltf = r#"{
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0, 1, 2]}],
        "nodes": [
            {"mesh": 0},
            {"camera": 0, "translation": [0, 0, 5]},
            {"translation": [0, 3, 0], "extensions": {"KHR_lights_punctual": {"light": 0}}}
        ],
        "cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}],
        "extensionsUsed": ["KHR_lights_punctual"],
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point"}]}},
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 1]}
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": "a.bin", "byteLength": 36}]
    }"#;
    let folder = Folder::new();
    let buffer = folder.write("a.bin", bytemuck::cast_slice(&Vec3::AXES));
    let file = folder.write("a.gltf", gltf);
    let point = |shot: &Shot| {
        shot.stage.lights.iter().find_map(|light| match light {
            Light::Point { position, .. } => Some(*position),
            _ => None,
        })
    };
    let mut loader = Loader::new(open(folder.write("a.toml", "mesh = [{ file = 'a.gltf' }]"), &[]).unwrap()).unwrap();
    let framed = loader.still().unwrap();
    assert!(framed.camera.from.x > 1.0 && point(&framed).is_none());
    assert!(loader.take_warnings()[0].contains("mesh.lights") && loader.inputs().contains(&buffer));
    let own = still(open(&file, &["camera.file_camera=0", "mesh.lights=true", "mesh.scale=2"]).unwrap());
    assert_eq!((own.camera.from, point(&own)), (DVec3::Z * 10.0, Some(DVec3::Y * 6.0)));
    assert_eq!(own.camera.projection, Projection::Perspective(FieldOfView::Vertical(1f64.to_degrees())));
}
