//! Several inputs in one command.

use crate::support::{Folder, SCENE, signal, text, trajectory};
use std::fs;

const SMALL: &str = "--size 16x12 --samples 2";
const TRIANGLE: &str = "mtllib a.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

fn inputs() -> Folder {
    let folder = Folder::with(SCENE);
    folder.write("atoms.xyz", trajectory(2));
    folder.write("a.obj", TRIANGLE);
    folder.write("a.mtl", "newmtl red\nKd 1 0 0\n");
    folder
}

fn listing(folder: &Folder, name: &str) -> Vec<String> {
    let names = fs::read_dir(folder.path(name)).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<_> = names.filter(|name| name != ".spherule").collect();
    names.sort();
    names
}

#[test]
fn each_input_has_the_picture_that_it_has_alone() {
    let folder = inputs();
    for format in ["png", "exr"] {
        folder.run(&format!("render scene.toml atoms.xyz a.obj cornell {SMALL} -o out --format {format}"));
        for (input, name) in [("scene.toml", "scene"), ("atoms.xyz", "atoms"), ("a.obj", "a"), ("cornell", "cornell")] {
            folder.run(&format!("render {input} {SMALL} -o alone.{format}"));
            assert!(folder.read(&format!("out/{name}.{format}")) == folder.read(&format!("alone.{format}")), "{input}");
        }
    }
    folder.run(&format!("render a.obj {SMALL} -o one/"));
    assert_eq!(listing(&folder, "one"), ["a.png"]);
}

#[test]
fn only_what_has_changed_is_rendered_again() {
    let folder = inputs();
    let batch = format!("scene.toml atoms.xyz a.obj {SMALL} -o out/ --format jpg");
    assert_eq!(folder.counts(&format!("{batch} --shard 1/2")), [1, 0]);
    assert_eq!(folder.counts(&batch), [2, 1]);
    assert_eq!(folder.counts(&format!("{batch} --threads 1 --quiet")), [0, 3]);
    for (file, content) in [("a.mtl", "newmtl red\nKd 0 0.5 0\n".into()), ("atoms.xyz", trajectory(3))] {
        folder.write(file, content);
        assert_eq!(folder.counts(&batch), [1, 2], "{file}");
    }
    fs::remove_file(folder.path("out/scene.jpg")).unwrap();
    assert_eq!(folder.counts(&batch), [1, 2]);
    assert_eq!(folder.counts(&format!("{batch} --seed 3")), [3, 0]);
}

#[test]
fn bad_inputs_and_files_of_others_stop_nothing_else() {
    let folder = inputs();
    folder.write("bad.glb", "glTF and no more");
    fs::create_dir(folder.path("out")).unwrap();
    folder.write("out/a.png", "a photograph");
    let run = folder.exits(1, &format!("render bad.glb a.obj gone.obj atoms.xyz {SMALL} -o out/ -q --stats-json -"));
    let said = text(&run.stderr);
    assert!(said.contains("1 input rendered, 0 already finished, 3 failed"), "{said}");
    assert!(said.ends_with("failed:\n  bad.glb\n  a.obj\n  gone.obj\n"), "{said}");
    assert_eq!(serde_json::from_slice::<serde_json::Value>(&run.stdout).unwrap()["failed"][2]["input"], "gone.obj");
    assert_eq!(folder.read("out/a.png"), b"a photograph");
    assert_eq!(listing(&folder, "out"), ["a.png", "atoms.png"]);
}

#[test]
fn names_that_collide_are_told_apart() {
    let folder = inputs();
    let listed = ["x/p/m.xyz", "x/q/M.xyz", "x/q/n.xyz", "x/q/n.obj", "x/q/..xyz", "x/q/k.partial.xyz", "x/q/k.xyz"];
    for name in listed {
        fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
        folder.write(name, if name.ends_with("obj") { TRIANGLE.into() } else { trajectory(1) });
    }
    folder.write("list.txt", listed.join("\r\n") + "\n\n./x/p/m.xyz\n  x/q/k.xyz \t\n");
    assert_eq!(folder.counts(&format!("@list.txt {SMALL} -o out")), [7, 0]);
    let names = ["_..png", "k-partial.png", "k.png", "n-obj.png", "n-xyz.png", "p-m.png", "q-M.png"];
    assert_eq!(listing(&folder, "out"), names);
}

#[test]
fn views_and_cameras_get_a_folder_for_each_input() {
    let folder = inputs();
    folder.write("bad.xyz", "2\n\nO 0 0\n");
    let batch = format!("a.obj atoms.xyz {SMALL} --orbit 2 --write-cameras t.json -o out/");
    folder.exits(1, &format!("render bad.xyz {batch}"));
    assert_eq!(listing(&folder, "out/atoms"), ["frame_0000.png", "frame_0001.png", "t.json"]);
    folder.run(&format!("render a.obj {SMALL} --orbit 2 --write-cameras t.json"));
    for name in ["t.json", "frame_0001.png"] {
        assert!(folder.read(&format!("out/a/{name}")) == folder.read(name));
    }
    assert_eq!(folder.counts(&batch), [0, 2]);
    fs::remove_file(folder.path("out/a/frame_0001.png")).unwrap();
    assert_eq!(folder.counts(&batch), [1, 1]);
    assert_eq!(folder.counts(&format!("{batch} --zoom 2")), [2, 0]);
    folder.write("out/a/t.json", "{}");
    folder.refuses(&format!("render {batch}"), "spherule did not write");
    assert_eq!(folder.read("out/a/t.json"), b"{}");
}

#[test]
fn a_batch_needs_a_folder() {
    let folder = inputs();
    for output in ["", "-o a.png", "-o f_##.png", "-o a.mp4", "-o -"] {
        folder.refuses(&format!("render a.obj cornell {output}"), "-o out/");
    }
    folder.refuses("render a.obj scene.toml", "several inputs need a folder");
    for (flags, help) in [("--layers", "--format exr"), ("--transparent --format jpg", "--format png")] {
        let said = text(&folder.exits(1, &format!("render a.obj cornell -o out/ {flags}")).stderr);
        assert_eq!(said.matches(help).count(), 1, "{said}");
    }
    folder.refuses("render a.obj --format exr", "-o out/");
    folder.refuses("render @none.txt -o out/", "none.txt: this list cannot be read");
    folder.refuses("render a.obj -o out/ --write-cameras ../t.json", "bare name");
    assert_eq!(folder.names(), ["a.mtl", "a.obj", "atoms.xyz", "scene.toml"]);
}

#[cfg(unix)]
#[test]
fn an_interruption_stops_the_whole_batch() {
    let folder = inputs();
    let batch = "render scene.toml a.obj --samples 1000000 -o out/ --checkpoint c --checkpoint-every 1ms";
    let mut child = folder.start_until(batch, "out");
    while !folder.names().iter().any(|name| name.starts_with("c.")) {
        assert!(child.try_wait().unwrap().is_none());
    }
    assert_eq!(signal(child, "INT").status.code(), Some(130));
    assert_eq!(listing(&folder, "out"), ["scene.partial.png"]);
}

#[test]
fn pictures_of_another_input_of_the_same_name_stay() {
    for (flags, picture) in [("", "moved/out/m.png"), ("--orbit 2", "moved/out/m/frame_0000.png")] {
        let folder = inputs();
        for name in ["tree/A", "tree/B"] {
            fs::create_dir_all(folder.path(name)).unwrap();
        }
        folder.write("tree/A/m.xyz", trajectory(1));
        folder.write("tree/B/m.obj", TRIANGLE);
        folder.run(&format!("render tree/A/m.xyz {SMALL} {flags} -o tree/out/"));
        fs::rename(folder.path("tree"), folder.path("moved")).unwrap();
        let first = folder.read(picture);
        let other = format!("render moved/B/m.obj {SMALL} {flags} -o moved/out/");
        folder.refuses(&other, "m.xyz");
        assert!(folder.read(picture) == first);

        let mut same = folder.command(&format!("render m.xyz {SMALL} {flags} --seed 1 -o ../out/"));
        assert!(same.current_dir(folder.path("moved/A")).output().unwrap().status.success());
        folder.refuses(&other, "m.xyz");
        fs::remove_file(folder.path("moved/A/m.xyz")).unwrap();
        folder.run(&other);
    }
}

#[test]
fn a_damaged_picture_is_replaced_and_a_note_of_its_name_is_not() {
    let folder = inputs();
    let batch = format!("render a.obj {SMALL} -o out/");
    folder.run(&batch);
    let good = folder.read("out/a.png");
    for damaged in [&good[..40], &good[..2], &[0; 100]] {
        folder.write("out/a.png", damaged);
        folder.run(&batch);
        assert!(folder.read("out/a.png") == good);
    }
    folder.write("out/a.png", "my notes\n");
    folder.refuses(&batch, "give -o another folder");
    assert_eq!(folder.read("out/a.png"), b"my notes\n");
}
