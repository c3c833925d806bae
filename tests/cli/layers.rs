//! The depth and the ids at pixels' centres, the floor's shadow in every kind of job, and tone maps.

use crate::support::{Folder, GLOW, trajectory};
use exr::prelude::{AttributeValue, FlatSamples, read_first_flat_layer_from_file};
use spherule::glam::{DVec3, Vec3, Vec4, dvec3, vec3};
use std::collections::{BTreeMap, BTreeSet};

/// Two squares side by side, which a file goes back and forth between.
const OBJ: &str = "v -1 0 0\nv 0 0 0\nv 0 1 0\nv -1 1 0\nv 1 0 0\nv 1 1 0
o Wheel\nf 1 2 3\no Tür\nf 2 5 6 3\no Wheel\nf 1 3 4\n";
const FROM_THE_FRONT: &str = "image = { width = 40, height = 40, layers = true }\nrender = { samples = 1 }
camera = { projection = 'orthographic', from = [0, 0, 5], to = [0, 0, 0], height = 4 }";

/// What an EXR file holds for the centres of its pixels, row by row.
#[derive(PartialEq)]
struct Centers {
    depths: Vec<f32>,
    parts: Vec<String>,
    materials: Vec<String>,
    part_ids: BTreeMap<String, u32>,
}

impl Folder {
    fn centers(&self, name: &str) -> Centers {
        let layer = read_first_flat_layer_from_file(self.path(name)).unwrap().layer_data;
        let channel = |name: &str| &layer.channel_data.list.iter().find(|it| it.name.eq(name)).unwrap().sample_data;
        let Some(AttributeValue::Text(json)) = layer.attributes.other.get(&b"names"[..]) else { panic!("no names") };
        let names: BTreeMap<String, BTreeMap<u32, String>> = serde_json::from_slice(json.as_slice()).unwrap();
        let named = |channel: &FlatSamples, table: &str| {
            let FlatSamples::U32(ids) = channel else { panic!("ids are integers") };
            ids.iter().map(|id| if *id == 0 { String::new() } else { names[table][id].clone() }).collect()
        };
        Centers {
            depths: channel("depth").values_as_f32().collect(),
            parts: named(channel("part"), "parts"),
            materials: named(channel("material"), "materials"),
            part_ids: names["parts"].iter().map(|(id, name)| (name.clone(), *id)).collect(),
        }
    }

    fn render_centers(&self, flags: &str) -> Centers {
        self.render("a.exr", flags);
        self.centers("a.exr")
    }
}

/// The pixel that sees `x`, `y` in [`FROM_THE_FRONT`].
fn at(x: f64, y: f64) -> usize {
    ((2.0 - y) * 10.0) as usize * 40 + ((x + 2.0) * 10.0) as usize
}

#[test]
fn every_depth_unprojects_onto_the_surface_that_its_ids_name() {
    let folder = Folder::with(
        "image = { width = 37, height = 25, layers = true }
        render = { samples = 2 }
        camera = { from = [1300, 400, 900], to = [1000, 100, 0], vfov = 40 }
        materials.red = { type = 'diffuse', color = [1, 0, 0] }
        sphere = [{ center = [1000, 200, 0], radius = 200, material = 'red' }]
        floor = { height = 0 }",
    );
    let from = dvec3(1300.0, 400.0, 900.0);
    let forward = (dvec3(1000.0, 100.0, 0.0) - from).normalize();
    let right = forward.cross(DVec3::Y).normalize();
    let parallel = "--projection orthographic --set camera.height=600";
    for flags in ["", "--set camera.aperture=80", parallel, "--transparent"] {
        let Centers { depths, parts, materials, .. } = folder.render_centers(flags);
        for (pixel, &depth) in depths.iter().enumerate() {
            let aside = right * ((pixel % 37) as f64 - 18.0) + right.cross(forward) * (12.0 - (pixel / 37) as f64);
            let depth = f64::from(depth);
            let pitch = if flags == parallel { 600.0 } else { 2.0 * 20_f64.to_radians().tan() * depth } / 25.0;
            let point = from + forward * depth + aside * pitch;
            let error = match (parts[pixel].as_str(), materials[pixel].as_str()) {
                ("sphere 0", "red") => point.distance(dvec3(1000.0, 200.0, 0.0)) - 200.0,
                ("floor", "floor") => point.y,
                ("", "") if depth == f64::INFINITY => continue,
                other => panic!("{other:?} at {depth}"),
            };
            assert!(error.abs() < 1e-5 * depth, "{flags}: {} is off by {error}", parts[pixel]);
        }
        assert!(parts.contains(&"sphere 0".into()));
        assert_eq!(parts.contains(&"floor".into()), flags != "--transparent");
    }
}

#[test]
fn a_surface_counts_if_it_is_at_least_half_opaque() {
    let pane = |x: i32, opacity: f64| {
        let material = format!("{{ type = 'principled', opacity = {opacity} }}");
        format!("{{ corner = [{x}, -2, 1], u = [2, 0, 0], v = [0, 4, 0], material = {material} }}")
    };
    let wall = "{ corner = [-2, -2, 0], u = [4, 0, 0], v = [0, 4, 0] }";
    let folder = Folder::with(&format!("{FROM_THE_FRONT}\nquad = [{wall}, {}, {}]", pane(-2, 0.45), pane(0, 0.5)));
    let Centers { depths, parts, .. } = folder.render_centers("");
    for (pixel, (depth, part)) in depths.iter().zip(&parts).enumerate() {
        let (expected_depth, expected_part) = if pixel % 40 < 20 { (5.0, "quad 0") } else { (4.0, "quad 2") };
        assert!((depth - expected_depth).abs() < 1e-4 && part == expected_part, "{part} at {depth}");
    }
}

#[test]
fn the_back_of_a_single_sided_face_is_not_seen() {
    let corners: [f32; 9] = [-1.0, -1.0, 0.0, 1.0, -1.0, 0.0, 0.0, 1.0, 0.0];
    let folder = Folder::with(&format!("{FROM_THE_FRONT}\nmesh = [{{ file = 'a.gltf' }}]"));
    folder.write("a.bin", corners.map(f32::to_le_bytes).as_flattened());
    folder.write(
        "a.gltf",
        r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1]}], "materials": [{"name": "Paint"}],
        "nodes": [{"mesh": 0, "name": "Sign", "translation": [0, 0, 1], "rotation": [0, 1, 0, 0]}, {"mesh": 0, "name": "Sign"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "a.bin", "byteLength": 36}]}"#,
    );
    let Centers { depths, parts, materials, .. } = folder.render_centers("");
    let middle = at(0.05, 0.05);
    assert!((depths[middle] - 5.0).abs() < 1e-4);
    assert_eq!([&parts[middle], &materials[middle]], ["Sign.1", "Paint"]);
}

#[test]
fn copies_are_told_apart_whether_instanced_or_written_out() {
    let copies = "{ file = 'a.obj' }, { file = 'a.obj', translate = [0, -1.5, 0] }";
    let folder = Folder::with(&format!("{FROM_THE_FRONT}\nmesh = [{copies}]"));
    folder.write("a.obj", OBJ);
    let written_out = folder.render_centers("");
    for (x, y, name) in [(-0.15, 0.15, "Wheel"), (-0.85, 0.85, "Wheel"), (0.55, 0.55, "Tür"), (0.55, -0.95, "Tür.1")]
    {
        assert_eq!(written_out.parts[at(x, y)], name);
    }
    // Copies of so many triangles are instanced. These lie out of sight.
    let specks = (0..33_000).map(|at| format!("v {at} 9 0\nv {at} 9.1 0\nv {at}.1 9 0\nf -3 -2 -1\n"));
    folder.write("a.obj", format!("{OBJ}{}", String::from_iter(specks)));
    let instanced = folder.render_centers("");
    assert_eq!((instanced.parts, instanced.part_ids), (written_out.parts, written_out.part_ids));
}

#[test]
fn a_table_of_particles_is_one_part_in_every_frame() {
    let tables = "mesh = [{ file = 'a.obj', translate = [0, -1.8, 0] }]
        particles = [{ file = 'a.xyz', style = 'ball-and-stick' }]";
    let folder = Folder::with(&format!("{FROM_THE_FRONT}\n{tables}"));
    // So many triangles are built once, on a stage that the frames share.
    folder.write("a.obj", format!("{OBJ}{}", "f 1 3 4\n".repeat(2100)));
    folder.write("a.xyz", trajectory(2));
    let still = folder.render_centers("");
    assert_eq!(BTreeSet::from_iter(still.parts.iter().map(String::as_str)), ["", "Tür", "Wheel", "particles 0"].into());
    folder.run("render scene.toml --frames 0..1 -o f#.exr");
    let frames = ["f0.exr", "f1.exr"].map(|name| folder.centers(name));
    assert_eq!((&frames[0].parts, &frames[0].materials), (&still.parts, &still.materials));
    assert!(frames.iter().all(|frame| frame.part_ids == still.part_ids));
}

#[test]
fn layers_and_shadows_depend_on_no_way_of_rendering() {
    let folder = Folder::with("");
    folder.write("a.xyz", trajectory(1));
    let job = "render a.xyz --size 90x70 --zoom 0.6 --floor --transparent";
    for (flags, name) in [("--layers --samples 6", "a.exr"), ("--bit-depth 16", "a.png")] {
        let render = |way: &str| {
            folder.run(&format!("{job} {flags} {way} -o {name}"));
            folder.read(name)
        };
        let whole = render("");
        let (pixels, width) = folder.pixels(name);
        assert!(pixels.iter().any(|pixel| pixel.w > 0.1 && pixel.truncate() == Vec3::ZERO));
        for way in ["--threads 3 --tile 5x3", &format!("--checkpoint {name}.saved")] {
            assert!(render(way) == whole, "{flags} {way}");
        }
        for shard in 0..2 {
            folder.run(&format!("{job} {flags} --shard {shard}/2 -o {shard}.part"));
        }
        for files in ["1.part 0.part", &format!("{name}.saved")] {
            folder.run(&format!("merge {files} -o {name}"));
            assert!(folder.read(name) == whole, "{flags} {files}");
        }
        render("--crop 50,40,9,7");
        let window = |all: &[Vec4]| Vec::from_iter((40..47).flat_map(|y| &all[y * width + 50..][..9]).copied());
        // A cropped EXR file keeps its place in the whole picture.
        let (cropped, _) = folder.pixels(name);
        assert_eq!(if name == "a.exr" { window(&cropped) } else { cropped }, window(&pixels), "{flags}");
    }
}

#[test]
fn a_checkpoint_knows_its_kind_of_floor() {
    let folder = Folder::with(GLOW);
    let job = "render scene.toml --floor --transparent --samples 1 --checkpoint saved -o a.png";
    folder.run(job);
    folder.refuses(&format!("{job} --set image.opaque_floor=true"), "another kind of floor");
}

#[test]
fn tone_maps_follow_their_definitions() {
    let folder = Folder::with(GLOW);
    // These were worked out in f64, from the formulas of Khronos and of three.js.
    for (name, radiance, expected) in [
        ("neutral", vec3(0.54, 0.34, 0.24), vec3(0.5, 0.3, 0.2)),
        ("neutral", vec3(0.02, 0.3, 0.5), vec3(0.0025, 0.2825, 0.4825)),
        ("neutral", vec3(4.0, 1.0, 0.1), vec3(0.9833, 0.4683, 0.3138)),
        ("agx", vec3(0.18, 0.18, 0.18), vec3(0.2145, 0.2145, 0.2145)),
        ("agx", vec3(0.02, 0.3, 0.5), vec3(0.0944, 0.3282, 0.4446)),
        ("agx", vec3(8.0, 0.2, 0.0), vec3(1.0, 0.5846, 0.4422)),
    ] {
        let emission = format!("--set 'sphere.material.emission={}'", radiance / 2.0);
        let look = "--exposure 1 --transparent --transfer linear --bit-depth 16 --samples 16";
        folder.render("a.png", &format!("--tone-map {name} {look} {emission}"));
        // The edge has the same colour, with less alpha.
        for pixel in folder.pixels("a.png").0.into_iter().filter(|pixel| pixel.w > 0.0) {
            assert!(pixel.truncate().abs_diff_eq(expected, 2e-4), "{name} of {radiance} is {pixel}");
        }
    }
}
