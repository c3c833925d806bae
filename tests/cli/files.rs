//! What is written where, and what never is.

use crate::support::{Folder, SCENE, text, trajectory};
use std::{
    fs::{self, Permissions},
    io::Write,
    os::unix::fs::{FileTypeExt, PermissionsExt, symlink},
    process::Command,
};

/// A render that ends only if it is refused before it begins.
const ENDLESS: &str = "render scene.toml --samples 1000000000";

#[test]
fn the_default_output_is_named_after_the_input() {
    let folder = Folder::with(SCENE);
    folder.run("render scene.toml");
    folder.run("render gradient");
    folder.run("render scene.toml --shard 1/2");
    assert_eq!(folder.names(), ["gradient.png", "scene.1-of-2.part", "scene.png", "scene.toml"]);
}

#[test]
fn outputs_that_cannot_be_written_are_found_before_rendering() {
    let folder = Folder::with(SCENE);
    fs::create_dir(folder.path("folder.png")).unwrap();
    for flags in
        ["-o absent/a.png", "-o folder.png", "-o scene.toml/a.png", "--stats-json absent/a", "--checkpoint absent/a"]
    {
        folder.refuses(&format!("{ENDLESS} {flags}"), "cannot be written");
    }
    folder.refuses(&format!("{ENDLESS} -o a.png --stats-json ./a.png"), "two outputs");
    folder.refuses(&format!("{ENDLESS} -o a.png --checkpoint a.png"), "two outputs");
    assert_eq!(folder.names(), ["folder.png", "scene.toml"]);
}

#[test]
fn an_input_is_never_overwritten() {
    let folder = Folder::with(SCENE);
    let sky = folder.render("sky.pfm", "");
    folder.write("atoms.xyz", trajectory(2));
    symlink("scene.toml", folder.path("soft.png")).unwrap();
    fs::hard_link(folder.path("scene.toml"), folder.path("hard.png")).unwrap();
    symlink("atoms.xyz", folder.path("frame_0001.png")).unwrap();
    for flags in [
        "-o soft.png",
        "-o hard.png",
        "--stats-json scene.toml",
        "--env sky.pfm -o ./sky.pfm",
        "--shard 0/2 -o scene.toml",
    ] {
        folder.refuses(&format!("{ENDLESS} {flags}"), "overwrite the input");
    }
    folder.refuses(&format!("{ENDLESS} --checkpoint scene.toml"), "not a checkpoint");
    folder.refuses("render atoms.xyz --frames 0..1 --size 8x8", "overwrite the input");
    folder.refuses("export scene.toml -o scene.toml", "overwrite the input");
    folder.refuses("export scene.toml --env sky.pfm -o sky.pfm", ".toml");
    folder.refuses("diff sky.pfm sky.pfm -o sky.pfm", "overwrite the input");
    assert_eq!(
        [folder.read("scene.toml"), folder.read("atoms.xyz"), folder.read("sky.pfm")],
        [SCENE.into(), trajectory(2).into(), sky]
    );
}

#[test]
fn a_new_file_gets_the_usual_mode_and_an_old_one_keeps_its_own() {
    let folder = Folder::with(SCENE);
    let mode = |name| fs::metadata(folder.path(name)).unwrap().permissions().mode() & 0o777;
    folder.render("a.png", "");
    assert_eq!(mode("a.png"), mode("scene.toml"));
    fs::set_permissions(folder.path("a.png"), Permissions::from_mode(0o640)).unwrap();
    folder.render("a.png", "--seed 1");
    assert_eq!(mode("a.png"), 0o640);
}

#[test]
fn links_and_pipes_are_written_through() {
    let folder = Folder::with(SCENE);
    symlink("target.png", folder.path("link.png")).unwrap();
    for seed in 0..2 {
        assert_eq!(folder.render("link.png", &format!("--seed {seed}")), folder.read("target.png"));
        assert!(folder.path("link.png").is_symlink());
    }
    assert!(Command::new("mkfifo").arg(folder.path("pipe")).status().unwrap().success());
    let mut child = folder.command("render scene.toml --seed 1 -o pipe --quiet").spawn().unwrap();
    assert_eq!(folder.read("pipe"), folder.read("target.png"));
    assert!(child.wait().unwrap().success());
    assert!(fs::metadata(folder.path("pipe")).unwrap().file_type().is_fifo());
}

#[test]
fn running_out_of_room_leaves_the_old_picture_and_checkpoint_whole() {
    let folder = Folder::with(SCENE);
    let before = [folder.render("a.pfm", "--checkpoint saved"), folder.read("saved")];
    // Past the limit on a file's size, writing fails as it does on a full disk.
    for (blocks, samples, saying) in [(4, 1_000_000_000, "too large"), (0, 1_000_000_000, "cannot be written")] {
        let render = format!("render scene.toml -o a.pfm --checkpoint saved --samples {samples}");
        let output = folder.command_after(&format!("ulimit -f {blocks}"), &render).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(text(&output.stderr).contains(saying), "{}", text(&output.stderr));
    }
    assert!([folder.read("a.pfm"), folder.read("saved")] == before);
    assert_eq!(folder.names(), ["a.pfm", "saved", "scene.toml"]);
}

#[test]
fn a_reader_that_leaves_is_no_error_to_print() {
    let folder = Folder::with(SCENE);
    for arguments in
        ["render scene.toml -q -o -", "info scene.toml", "export cover", "schema", "completions bash", "man"]
    {
        let (_, unread) = std::io::pipe().unwrap();
        // Another test's child may hold the reading end for a moment, between its fork and its exec.
        while (&unread).write(b" ").is_ok() {}
        let output = folder.command(arguments).stdout(unread).output().unwrap();
        assert_eq!((output.status.code(), text(&output.stderr)), (Some(141), String::new()), "{arguments}");
    }
}

#[test]
fn a_part_never_replaces_a_checkpoint() {
    let folder = Folder::with(SCENE);
    folder.render("a.png", "--checkpoint saved");
    folder.refuses("render scene.toml --shard 0/2 -o saved", "would overwrite a checkpoint");
}
