//! `info`, `export`, `diff` and the commands that print manuals.

use crate::support::{Folder, SCENE, trajectory};
use serde_json::{Value, json};

#[track_caller]
fn json_of(folder: &Folder, arguments: &str) -> Value {
    serde_json::from_str(&folder.run(&format!("{arguments} --json"))).unwrap()
}

#[test]
fn info_gives_the_facts_of_a_particle_file() {
    let folder = Folder::with(SCENE);
    folder.write("atoms.xyz", trajectory(251));
    let info = json_of(&folder, "info atoms.xyz --frame 250");
    assert_eq!([&info["frames"], &info["spheres"], &info["triangles"]], [251, 3, 0]);
    assert_eq!(info["bounds"], json!([[0.0, 0.0, 0.0], [1.0, 1.25, 0.0]]));
    assert_eq!(
        [&info["elements"], &info["columns"], &info["radius"]],
        [&json!({"H": 2, "O": 1}), &json!(["heat"]), &Value::Null]
    );
    folder.refuses("info atoms.xyz --frame 251", "251");

    let atoms = "ITEM: ATOMS id type x y z radius vx\n1 1 1 1 1 0.5 0\n2 7 2 3 1 0.25 0\n";
    folder.write(
        "dump",
        format!("ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n2\nITEM: BOX BOUNDS pp pp ff\n-1 4\n0 5\n0 6\n{atoms}"),
    );
    let table = folder.run("info dump");
    for line in [
        "spheres     2",
        "bounds      (1, 1, 1) to (2, 3, 1)",
        "radius      0.25 to 0.5",
        "types       1 (1), 7 (1)",
        "cell        (5, 0, 0) (0, 5, 0) (0, 0, 6) from (-1, 0, 0)",
        "periodic    a, b",
    ] {
        assert!(table.lines().any(|found| found == line), "{line}\n{table}");
    }
}

#[test]
fn info_counts_meshes_and_scenes() {
    let folder = Folder::with(SCENE);
    folder.write("square.obj", "v 0 0 0\nv 1 0 0\nv 1 2 0\nv 0 2 0\nv 9 9 9\nf 1 2 3 4\n");
    let mesh = json_of(&folder, "info square.obj");
    assert_eq!([&mesh["frames"], &mesh["spheres"], &mesh["triangles"]], [1, 0, 2]);
    assert_eq!(mesh["bounds"], json!([[0.0, 0.0, 0.0], [1.0, 2.0, 0.0]]));
    let scene = json_of(&folder, "info scene.toml --set mesh.0.file=square.obj");
    assert_eq!([&scene["spheres"], &scene["triangles"]], [3, 2]);
    assert_eq!(scene["bounds"], json!([[-0.6, -100.5, 0.0], [1.0, 2.0, 0.0]]));
    assert_eq!(json_of(&folder, "info gradient")["bounds"], Value::Null);
}

#[test]
fn an_exported_scene_renders_as_its_source_does() {
    let folder = Folder::with(SCENE);
    folder.write("it's \"odd\".xyz", trajectory(1));
    std::fs::create_dir(folder.path("inner")).unwrap();
    for source in ["cover", "backdrop", r#""it's \"odd\".xyz" --view top --style ball-and-stick"#] {
        folder.run(&format!("export {source} -o inner/exported.toml"));
        folder.write("printed.toml", folder.run(&format!("export {source}")));
        let [direct, exported, printed] = [source, "inner/exported.toml", "printed.toml"]
            .map(|input| folder.run(&format!("render {input} --size 24x16 --samples 2 -o -")));
        assert!(direct == exported && direct == printed, "{source}");
    }
}

#[test]
fn diff_gives_the_figures_of_a_known_error() {
    let folder = Folder::with(SCENE);
    folder.write("a.ppm", "P3\n2 2\n255\n0 0 0\n0 0 0\n0 0 0\n255 102 0\n");
    folder.write("b.ppm", "P3\r\n# Another renderer's.\r\n2 2 10\r\n0 0 0  0 0 0  0 0 0  10 10 0\r\n");
    let figures = json_of(&folder, "diff a.ppm b.ppm --threshold 0.18 -o heat.png");
    let expected = [
        ("rmse", (0.36f64 / 12.0).sqrt()),
        ("mean_error", 0.05),
        ("max_error", 0.6),
        ("psnr", 15.22879),
        ("differing_pixels", 1.0),
    ];
    assert!(expected.iter().all(|(key, value)| (figures[key].as_f64().unwrap() - value).abs() < 1e-4), "{figures}");
    assert_eq!(figures["max_error_at"], json!([1, 1]));
    assert!((figures["bias"][1].as_f64().unwrap() + 0.15).abs() < 1e-6);
    let heat = folder.pixels("heat.png").0;
    assert!(heat[0].y < 0.05 && heat[3].y > 0.9);
    folder.refuses("diff a.ppm b.ppm --threshold 0.17", "above the threshold");
    folder.run("diff a.ppm a.ppm");
}

#[test]
fn diff_compares_across_formats_and_never_passes_nan() {
    let folder = Folder::with(SCENE);
    let [.., mut floats] = ["a.png", "a.ppm", "a.exr", "a.pfm"].map(|name| folder.render(name, ""));
    folder.run("diff a.png a.ppm");
    folder.run("diff a.exr a.pfm");
    folder.run("diff a.png a.pfm --threshold 0.002");
    *floats.last_chunk_mut().unwrap() = f32::NAN.to_le_bytes();
    folder.write("nan.pfm", floats);
    folder.refuses("diff a.pfm nan.pfm --threshold 1000", "above the threshold");
    folder.render("small.png", "--size 4x3");
    folder.refuses("diff a.png small.png", "4x3");
    folder.refuses("diff a.png scene.toml", "scene.toml");
}

#[test]
fn completions_man_pages_and_the_schema_know_the_program() {
    let folder = Folder::with(SCENE);
    for shell in ["bash", "zsh", "fish"] {
        assert!(folder.run(&format!("completions {shell}")).contains("checkpoint-every"));
    }
    assert!(folder.run("man").contains(".TH spherule"));
    folder.run("man -o pages");
    assert!(crate::support::text(&folder.read("pages/spherule-render.1")).contains("checkpoint"));
    assert!(serde_json::from_str::<Value>(&folder.run("schema")).unwrap()["properties"]["camera"].is_object());
}

#[test]
fn info_counts_what_set_leaves() {
    let folder = Folder::with(SCENE);
    folder.write("water.xyz", trajectory(1));
    assert_eq!(json_of(&folder, "info water.xyz --set 'particles.select.elements=[\"H\"]'")["spheres"], 2);
    folder.write("scene.toml", "mesh = [{ file = 'water.xyz' }]");
    folder.refuses("info scene.toml", "list it under [[particles]]");
}

#[test]
fn a_cloud_with_more_points_than_its_header_says_gets_a_warning() {
    let folder = Folder::with(SCENE);
    let header = "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\nproperty float z\n";
    folder.write("a.ply", format!("{header}end_header\n0 0 0\n1 0 0\n2 0 0\n"));
    let said = folder.warnings("render a.ply --size 8x8 -o a.png");
    assert!(said.contains("a.ply") && said.contains("follows the 2 rows of `vertex`"), "{said}");
}
