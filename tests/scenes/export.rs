//! An exported scene is the same scene.

use crate::{Folder, octahedron, open, ply, render};
use spherule::{
    load::{self, Loader},
    scene::{BUILT_INS, Scene, json_schema},
};
use std::{fs, path::Path};

const MANUAL: &str = concat!(
    include_str!("../../docs/scenes.md"),
    include_str!("../../docs/figures.md"),
    include_str!("../../docs/models.md"),
    include_str!("../../docs/layers.md"),
    include_str!("../../docs/datasets.md"),
    include_str!("../../docs/materials.md"),
    include_str!("../../docs/animations.md"),
    include_str!("../../docs/selections.md"),
    include_str!("../../docs/cartoons.md"),
    include_str!("../../docs/surfaces.md"),
    include_str!("../../docs/crystals.md"),
    include_str!("../../docs/glyphs.md"),
    include_str!("../../docs/trajectories.md"),
    include_str!("../../docs/annotations.md"),
    include_str!("../../docs/particle-files.md"),
    include_str!("../../docs/guide.md")
);
const SMALL: [&str; 3] = ["image.width=24", "image.height=16", "render.samples=2"];

fn exported(scene: &Scene, folder: &Path) -> Scene {
    fs::create_dir_all(folder).unwrap();
    let export = load::export(scene, folder).unwrap();
    export.files.iter().for_each(|(path, bytes)| fs::write(path, bytes).unwrap());
    fs::write(folder.join("scene.toml"), export.text).unwrap();
    open(folder.join("scene.toml"), &[]).unwrap()
}

#[test]
fn built_ins_render_the_same_from_a_file() {
    for built_in in BUILT_INS {
        let folder = Folder::new();
        assert_eq!(load::export(&open(built_in.name, &[]).unwrap(), folder.0.path()).unwrap().text, built_in.text);
        let scene = open(built_in.name, &SMALL).unwrap();
        assert!(Loader::new(scene.clone()).unwrap().inputs().is_empty());
        assert_eq!(render(exported(&scene, folder.0.path())), render(scene), "{}", built_in.name);
    }
}

#[test]
fn data_files_render_the_same_from_another_folder() {
    let folder = Folder::new();
    let points = ply(&[[0.0; 3], [1.0, 2.0, 3.0]], 1.0, &[]);
    for file in [folder.write("data/it's.ply", octahedron()), folder.write("data/points.ply", points)] {
        let scene = open(&file, &SMALL).unwrap();
        let elsewhere = folder.0.path().join("out/deep");
        assert_eq!(render(exported(&scene, &elsewhere)), render(scene.clone()));
        assert!(load::export(&scene, &elsewhere).unwrap().text.contains("file = \"../../data/"));
    }
}

#[test]
fn every_example_in_the_manual_reads_and_survives_writing() {
    let examples: Vec<_> = MANUAL.split("```toml\n").skip(1).collect();
    assert!(examples.len() > 5);
    for example in examples {
        let table = if example.starts_with(['[', '#']) || example.contains("[[particles]]") {
            ""
        } else {
            "[materials.gold]\n[[particles]]\nfile = 'a.xyz'\n"
        };
        let scene: Scene = format!("{table}{}", example.split("```").next().unwrap())
            .parse()
            .unwrap_or_else(|error| panic!("{error}"));
        scene.validate().unwrap();
        assert_eq!(scene.to_toml().unwrap().parse::<Scene>().unwrap(), scene);
    }
}

#[test]
fn awkward_names_and_numbers_survive_writing() {
    let text =
        "[materials.\"a.b \\\"c\\\"\\n\\u007f\"]\n[[sphere]]\ncenter = [1e-300, 1e22, 9007199254740993]\nradius = 0.1";
    let scene: Scene = text.parse().unwrap();
    assert_eq!(scene.to_toml().unwrap().parse::<Scene>().unwrap(), scene);
}

#[test]
fn the_manual_names_every_key_of_the_schema() {
    let words: Vec<_> = MANUAL.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    let schema: serde_json::Value = serde_json::from_str(&json_schema()).unwrap();
    let mut pending = vec![&schema];
    let mut keys = 0;
    while let Some(value) = pending.pop() {
        for key in value["properties"].as_object().into_iter().flat_map(|properties| properties.keys()) {
            assert!(words.contains(&key.as_str()), "`{key}` is not in the manual");
            keys += 1;
        }
        pending.extend(value.as_object().into_iter().flat_map(|object| object.values()));
        pending.extend(value.as_array().into_iter().flatten());
    }
    assert!(keys > 150, "{keys}");
}
