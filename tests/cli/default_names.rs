//! Names that nobody chose replace and remove only what spherule wrote.

use crate::support::{Folder, SCENE, signal, text, trajectory};

const ENDLESS: &str = "render scene.toml --samples 1000000000";
const PHOTO: &str = "somebody's photograph";

/// The picture at `name` as another program would save it.
fn resave(folder: &Folder, name: &str) {
    let picture = image::load_from_memory(&folder.read(name)).unwrap();
    picture.fliph().save(folder.path(name)).unwrap();
}

fn interrupt(folder: &Folder, flags: &str) -> String {
    let child = folder.start_until(&format!("{ENDLESS} {flags} --checkpoint saved --checkpoint-every 10ms"), "saved");
    let said = text(&signal(child, "INT").stderr);
    std::fs::remove_file(folder.path("saved")).unwrap();
    said
}

#[test]
fn a_picture_replaces_its_own_kind_until_that_is_edited() {
    let folder = Folder::with(SCENE);
    folder.run("render scene.toml");
    let first = folder.read("scene.png");
    folder.run("render scene.toml --seed 1");
    assert!(folder.read("scene.png") != first);

    resave(&folder, "scene.png");
    let edited = folder.read("scene.png");
    folder.refuses(ENDLESS, "scene.png: the default output would replace");
    folder.refuses("submit scene.toml --tasks 2 --dry-run", "scene.png: the default output would replace");
    assert!(folder.read("scene.png") == edited);
    assert!(folder.render("scene.png", "") == first);
}

#[test]
fn parts_and_frames_spare_other_files() {
    let folder = Folder::with(SCENE);
    std::fs::create_dir(folder.path("a.frames")).unwrap();
    for (name, flags) in [
        ("scene.0-of-2.part", "--shard 0/2"),
        ("frame_0002.png", "--turntable 3"),
        ("a.frames/frame_0002.png", "--turntable 3 --shard 0/2 -o a.mp4"),
    ] {
        folder.write(name, PHOTO);
        folder.refuses(&format!("{ENDLESS} {flags}"), name);
        assert_eq!(text(&folder.read(name)), PHOTO);
    }
    folder.refuses("submit scene.toml --turntable 3 --tasks 2 --dry-run", "frame_0002.png");

    folder.run("render scene.toml --turntable 3 --frames 0..1");
    resave(&folder, "frame_0001.png");
    let edited = folder.read("frame_0001.png");
    folder.refuses("render scene.toml --turntable 3 --frames 0..1", "frame_0001.png");
    folder.refuses("submit scene.toml --turntable 3 --frames 0..1 --tasks 2 --dry-run", "frame_0001.png");
    assert!(folder.read("frame_0001.png") == edited);
}

#[test]
fn numbered_files_keep_their_numbers() {
    let folder = Folder::with(SCENE);
    for name in ["dump.1000", "dump.2000", "run.3000.xyz"] {
        folder.write(name, trajectory(1));
        folder.run(&format!("render {name} --size 8x8 --samples 1"));
    }
    assert!(folder.has("dump.1000.png") && folder.has("dump.2000.png") && folder.has("run.3000.png"));
}

#[test]
fn the_picture_so_far_goes_when_the_picture_is_whole() {
    for extension in ["png", "exr"] {
        let folder = Folder::with(SCENE);
        let name = format!("a.{extension}");
        for _ in 0..2 {
            assert!(interrupt(&folder, &format!("-o {name}")).contains(&format!("a.partial.{extension}")));
        }
        folder.render(&name, "");
        assert_eq!(folder.names(), [&name, "scene.toml"]);
    }
}

#[test]
fn the_picture_so_far_spares_a_file_of_its_name() {
    let folder = Folder::with(SCENE);
    folder.write("a.partial.jpg", PHOTO);
    assert!(interrupt(&folder, "-o a.jpg").contains("a.partial-2.jpg") && folder.has("a.partial-2.jpg"));
    folder.render("a.jpg", "");
    assert_eq!(folder.names(), ["a.jpg", "a.partial.jpg", "scene.toml"]);
    assert_eq!(text(&folder.read("a.partial.jpg")), PHOTO);
}
