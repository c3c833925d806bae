//! Frames, what a second run skips, and video.

use crate::support::{Folder, SCENE, signal, text, trajectory};
use std::{
    fs,
    process::{Command, Stdio},
};

const MOVIE: &str = "atoms.xyz --size 32x24 --samples 2";

fn with_trajectory(frames: usize) -> Folder {
    let folder = Folder::with(SCENE);
    folder.write("atoms.xyz", trajectory(frames));
    folder
}

#[test]
fn a_range_includes_its_end_and_may_have_a_step() {
    let folder = with_trajectory(8);
    folder.run(&format!("render {MOVIE} --frames 1..7:3"));
    folder.run(&format!("render {MOVIE} --frames 6.. -o 'new/at #.jpg'"));
    let expected =
        [".spherule", "atoms.xyz", "frame_0001.png", "frame_0004.png", "frame_0007.png", "new", "scene.toml"];
    assert_eq!(folder.names(), expected);
    assert!(folder.has("new/at 6.jpg") && folder.has("new/at 7.jpg") && !folder.has("new/at 5.jpg"));
    folder.refuses(&format!("render {MOVIE} --frames 0..8"), "no frame 8");
    folder.refuses(&format!("render {MOVIE} --frames 0..3 -o one.png"), "frame_####.png");
}

#[test]
fn a_frame_is_the_same_in_any_range_and_shard() {
    let folder = with_trajectory(5);
    let movie = format!("{MOVIE} --size 96x64 --color-by heat");
    folder.run(&format!("render {movie} -o whole/##.png"));
    folder.run(&format!("render {movie} -o alone/##.png --frame 3"));
    assert_eq!([1, 0].map(|index| folder.counts(&format!("{movie} -o shards/##.png --shard {index}/2"))[0]), [2, 3]);
    let frames = |place: &str| (0..5).map(|frame| folder.read(&format!("{place}/0{frame}.png"))).collect::<Vec<_>>();
    let whole = frames("whole");
    assert!(whole == frames("shards") && whole[3] == folder.read("alone/03.png") && whole[3] != whole[2]);
}

#[test]
fn a_turntable_frame_is_the_still_from_that_side() {
    let folder = Folder::with(SCENE);
    folder.run("render scene.toml --turntable 4 -o=##.pfm");
    folder.render("behind.pfm", "--set camera.from=0,1,-5");
    folder.run("diff 02.pfm behind.pfm --threshold 0.01");
    folder.exits(1, "diff 00.pfm behind.pfm --threshold 0.01");
    assert!(folder.render("still.pfm", "--turntable 4 --frame 1") == folder.read("01.pfm"));
}

#[test]
fn keyframes_carry_the_camera_from_one_still_to_another() {
    let folder = Folder::with(&format!("{SCENE}keyframe = [{{ frame = 2, from = [4, 1, 3] }}]"));
    assert_eq!(folder.counts("scene.toml -o=##.pfm"), [3, 0]);
    for (frame, from) in ["0,1,5", "2,1,4", "4,1,3"].into_iter().enumerate() {
        let still = folder.render("still.pfm", &format!("--set keyframe=[] --set camera.from={from}"));
        assert!(still == folder.read(&format!("0{frame}.pfm")), "frame {frame}");
    }
    assert_eq!(folder.counts("scene.toml -o=##.pfm --set keyframe.0.from=4,2,3"), [2, 1]);
}

#[test]
fn a_second_run_skips_exactly_the_finished_frames() {
    let folder = with_trajectory(6);
    let again = |flags: &str| folder.counts(&format!("{MOVIE} --frames all {flags}"));
    assert_eq!(again("--frames 0..3"), [4, 0]);
    assert_eq!(again("--threads 3 --tile rows"), [2, 4]);
    let good = folder.read("frame_0002.png");
    fs::remove_file(folder.path("frame_0000.png")).unwrap();
    folder.write("frame_0002.png", &good[..good.len() / 2]);
    folder.write("frame_0004.png", &good);
    assert_eq!(again(""), [3, 3]);
    assert!(folder.read("frame_0002.png") == good);

    // The file is new, but only one frame's atoms are.
    folder.write("atoms.xyz", trajectory(6).replace("1.001", "1.0015"));
    assert_eq!(again(""), [1, 5]);
    let mut flags = String::new();
    for flag in
        [" --samples 3", " --seed 1", " --exposure 1", " --zoom 2", " --size 32x25", " --noise 0.1", " --radius 1"]
    {
        flags += flag;
        assert_eq!(again(&flags), [6, 0], "{flag}");
    }
    assert_eq!(again(&flags), [0, 6]);
}

#[test]
fn a_changed_file_is_noticed_though_its_size_and_date_are_kept() {
    let folder = with_trajectory(4);
    folder.write("sky.ppm", "P3 1 1 255 200 100 100\n");
    let again = || folder.counts(&format!("{MOVIE} --frames all --env sky.ppm"));
    let edit = |name, from, to| {
        let date = fs::metadata(folder.path(name)).unwrap().modified().unwrap();
        folder.write(name, text(&folder.read(name)).replace(from, to));
        fs::File::options().write(true).open(folder.path(name)).unwrap().set_modified(date).unwrap();
    };
    assert_eq!(again(), [4, 0]);
    edit("atoms.xyz", "1.002", "1.001");
    assert_eq!(again(), [1, 3]);
    edit("sky.ppm", "200", "100");
    assert_eq!(again(), [4, 0]);
}

#[test]
fn an_interrupted_movie_goes_on_within_its_frame() {
    let folder = Folder::with(SCENE);
    let movie = "scene.toml --turntable 2 --size 16x9 --checkpoint saved";
    let endless = format!("render {movie} -o=#.pfm --samples 1000000000 --checkpoint-every 5ms --stats-json -");
    let mut child = folder.command(&endless).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    folder.wait_for(&mut child, "saved");
    let stopped = signal(child, "TERM");
    assert_eq!(stopped.status.code(), Some(143));
    // However far it came, no pixel is more than a pass ahead of the average.
    let reached = serde_json::from_slice::<serde_json::Value>(&stopped.stdout).unwrap()["mean_samples"].as_f64();
    let movie = format!("{movie} --samples {}", 128 + (4.0 * reached.unwrap()) as u32);
    let whole = folder.stats(&format!("{movie} -o whole/#.pfm --checkpoint other"))["rays"].as_u64().unwrap();
    assert!(folder.stats(&format!("{movie} -o=#.pfm"))["rays"].as_u64().unwrap() < whole);
    assert!(folder.read("0.pfm") == folder.read("whole/0.pfm") && folder.read("1.pfm") == folder.read("whole/1.pfm"));
    assert_eq!(folder.names(), [".spherule", "0.pfm", "1.pfm", "scene.toml", "whole"]);
}

#[test]
fn only_the_run_that_encodes_needs_ffmpeg() {
    let folder = with_trajectory(3);
    let without = |flags: &str| {
        folder.command(&format!("render {MOVIE} -o a.mp4 {flags}")).env("PATH", folder.path("")).output().unwrap()
    };
    assert!(text(&without("").stderr).contains("needs ffmpeg") && !folder.has("a.frames"));
    assert!(without("--shard 1/2").status.success());
    assert!(folder.has("a.frames/frame_0001.png") && !folder.has("a.mp4"));
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_video_holds_its_frames_in_order_and_in_their_colours() {
    let folder = Folder::with(SCENE);
    let movie = "scene.toml --turntable 6 --frames 0..:2 --size 91x61 --samples 64 --fps 12 \"-o=-it's 100%d: a.mp4\"";
    assert_eq!(folder.counts(&format!("{movie} --shard 0/2")), [2, 0]);
    assert_eq!(folder.counts(movie), [1, 2]);
    fs::rename(folder.path("-it's 100%d: a.mp4"), folder.path("a.mp4")).unwrap();
    fs::rename(folder.path("-it's 100%d: a.frames"), folder.path("frames")).unwrap();
    let decode = "-loglevel error -i a.mp4 -vf format=rgb24,crop=91:61:0:0 -start_number 0 decoded%d.png";
    assert!(Command::new("ffmpeg").args(decode.split(' ')).current_dir(folder.path("")).status().unwrap().success());
    for frame in 0..3 {
        folder.run(&format!("diff decoded{frame}.png frames/frame_000{}.png --threshold 0.025", 2 * frame));
    }
    assert!(!folder.has("decoded3.png"));
}

#[test]
fn negative_frames_count_from_the_end() {
    let folder = with_trajectory(5);
    for (frame, name) in [("4", "last"), ("-1", "minus"), ("-2", "other")] {
        folder.run(&format!("render {MOVIE} --frame {frame} -o {name}.png"));
    }
    assert!(folder.read("minus.png") == folder.read("last.png") && folder.read("other.png") != folder.read("last.png"));
    for command in ["info --json", "export"] {
        let at = |frame: i32| folder.run(&format!("{command} atoms.xyz --frame {frame}"));
        assert_eq!([at(-1), at(-5)], [at(4), at(0)]);
    }
    folder.run(&format!("render {MOVIE} --frame -1 -o a##.png"));
    assert_eq!(folder.counts(&format!("{MOVIE} --frames -2.. -o a##.png")), [1, 1]);
    assert!(folder.has("a03.png") && folder.has("a04.png"));
    folder.refuses(&format!("render {MOVIE} --frame -6"), "no frame -6");
    folder.refuses(&format!("render {MOVIE} --frames 4..-2"), "before it begins");
}

#[test]
fn a_movie_that_cannot_fit_is_refused_before_it_begins() {
    let folder = Folder::with(SCENE);
    folder.refuses("render scene.toml --turntable 4000000000", "more than the limit");
    // These would take 400 terabytes.
    folder.refuses("render scene.toml --turntable 9000000 --size 2000x2000 -o=#.pfm", "the disk is too full");
    assert_eq!(folder.names(), ["scene.toml"]);
    assert_eq!(folder.counts("scene.toml --turntable 4000000000 --frames 7..8"), [2, 0]);
}

/// A trajectory beside a mesh that is large enough to be shared by the frames.
fn with_still_mesh() -> Folder {
    let folder =
        Folder::with("mesh = [{ file = 'strip.obj', scale = [0.002, 1, 1] }]\nparticles = [{ file = 'atoms.xyz' }]\n");
    folder.write("atoms.xyz", trajectory(3));
    let vertices = (0..3000).map(|at| format!("v {} {} -2\n", at / 2, at % 2));
    let faces = (1..2999).map(|at| format!("f {at} {} {}\n", at + 1, at + 2));
    folder.write("strip.obj", String::from_iter(vertices.chain(faces)));
    folder
}

#[test]
fn frames_that_share_a_mesh_are_the_same_in_any_shard_and_follow_its_changes() {
    let folder = with_still_mesh();
    let movie = "scene.toml --size 48x32 --samples 2";
    assert_eq!(folder.counts(&format!("{movie} -o whole/##.png")), [3, 0]);
    for frame in [2, 0, 1] {
        folder.run(&format!("render {movie} -o shards/##.png --shard {frame}/3"));
        assert!(folder.read(&format!("whole/0{frame}.png")) == folder.read(&format!("shards/0{frame}.png")));
    }
    let mesh = text(&folder.read("strip.obj"));
    folder.write("strip.obj", format!("{mesh}# saved again\n"));
    assert_eq!(folder.counts(&format!("{movie} -o whole/##.png")), [0, 3]);
    folder.write("strip.obj", mesh.replace("f 500 501 502\n", ""));
    assert_eq!(folder.counts(&format!("{movie} -o whole/##.png")), [3, 0]);
}

#[test]
fn a_first_release_checkpoint_of_a_frame_with_a_still_mesh_is_known_again() {
    let folder = with_still_mesh();
    folder.write("saved", include_bytes!("fixtures/v1.movie.checkpoint"));
    let command = "render scene.toml --size 4x4 --samples 1 -o=##.pfm --checkpoint saved";
    folder.refuses(command, "samples, and 1 are asked for");
    folder.refuses(&format!("{command} --set mesh.smooth=true"), "this checkpoint belongs to");
}

#[test]
fn first_release_checkpoints_of_many_cut_copies_are_known_again() {
    let folder = Folder::with(
        "particles = [{ file = 'cell.xyz', repeat = [12, 12, 2], cut = [{ normal = [0.01, 0.02, 1], point = [60, 60, 5] }] }]",
    );
    let rows = String::from_iter((0..1000).map(|at| format!("1 {} {} {}\n", at % 10, at / 10 % 10, at / 100)));
    folder.write("cell.xyz", format!("1000\nLattice=\"10 0 0 0 10 0 0 0 10\"\n{rows}"));
    folder.write("still", include_bytes!("fixtures/v1.cut.checkpoint"));
    folder.write("frame", include_bytes!("fixtures/v1.cut-movie.checkpoint"));
    for flags in ["-o a.pfm --checkpoint still", "--turntable 3 -o=##.pfm --checkpoint frame"] {
        let command = format!("render scene.toml --size 4x4 --samples 1 {flags}");
        folder.refuses(&command, "samples, and 1 are asked for");
        folder.refuses(&format!("{command} --seed 5"), "this checkpoint belongs to");
    }
}

#[test]
fn first_release_checkpoints_of_split_molecules_and_of_shapes_are_known_again() {
    let folder = Folder::with("particles = [{ file = 'a.dump' }]");
    let head = "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n2\nITEM: BOX BOUNDS pp pp pp\n0 9\n0 9\n0 9\n";
    let rows = "ITEM: ATOMS id mol x y z shapex shapey shapez\n1 1 8.5 4 4 2 1 1\n2 1 0.5 4 4 2 1 1\n";
    folder.write("a.dump", [head, rows].concat().repeat(2));
    folder.write("still", include_bytes!("fixtures/v1.split.checkpoint"));
    folder.write("frame", include_bytes!("fixtures/v1.split-movie.checkpoint"));
    for flags in ["-o a.pfm --checkpoint still", "--frames all -o=##.pfm --checkpoint frame"] {
        let command = format!("render scene.toml --size 4x4 --samples 1 {flags}");
        folder.refuses(&command, "samples, and 1 are asked for");
        folder.refuses(&format!("{command} --whole"), "this checkpoint belongs to");
    }
    let own = "render scene.toml --size 4x4 --samples 1 -o a.pfm --checkpoint own";
    folder.run(&format!("{own} --no-whole --set particles.ellipsoids=false"));
    folder.refuses(own, "this checkpoint belongs to");
}
