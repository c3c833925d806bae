//! The choice of ffmpeg's encoder, and what the videos of several builds of it hold.

use crate::support::{Folder, GLOW, text};
use std::{
    env,
    fs::{self, Permissions},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    process::{Command, Output},
};

const MOVIE: &str = "render scene.toml --turntable 2 --size 91x61 --samples 4 -o a.mp4";

/// Runs the program with the ffmpeg in the folder `bin`.
fn run_with(bin: &Path, folder: &Folder, arguments: &str) -> Output {
    folder.command(arguments).env("PATH", format!("{}:/usr/bin:/bin", bin.display())).output().unwrap()
}

/// A folder with an ffmpeg that lists `encoders`, of which only `working` does not fail. It logs its arguments.
fn with_mock(encoders: &str, working: &str) -> Folder {
    let folder = Folder::with(GLOW);
    let script = format!(
        r#"#!/bin/sh
        case "$*" in
        *-encoders) printf ' V....D %s  An encoder\n' {encoders} ;;
        *"-codec:v {working} "*) cat >/dev/null; echo "$*" >>calls ;;
        *) echo "out of order" >&2; exit 1 ;;
        esac"#
    );
    // Written by a child, so that no other test's fork holds it open while it is run.
    folder.write("script", script);
    assert!(Command::new("cp").args([folder.path("script"), folder.path("ffmpeg")]).status().unwrap().success());
    fs::set_permissions(folder.path("ffmpeg"), Permissions::from_mode(0o755)).unwrap();
    folder
}

#[test]
fn an_ffmpeg_that_cannot_encode_is_found_before_the_first_frame() {
    for (encoders, words) in [("mpeg4 libx264rgb", "no encoder for H.264"), ("mpeg4 libx264", "out of order")] {
        let folder = with_mock(encoders, "mpeg4");
        for command in [MOVIE.into(), MOVIE.replace("render", "submit --tasks 2 --dry-run")] {
            let output = run_with(&folder.path(""), &folder, &command);
            assert!(text(&output.stderr).contains(words), "{}", text(&output.stderr));
            assert_eq!(output.status.code(), Some(1));
            assert_eq!(folder.names(), ["ffmpeg", "scene.toml", "script"]);
        }
    }
}

#[test]
fn the_first_encoder_that_works_gets_only_options_that_it_knows() {
    let folder = with_mock("libx264 libopenh264 mpeg4", "libopenh264");
    let output = run_with(&folder.path(""), &folder, MOVIE);
    assert!(output.status.success(), "{}", text(&output.stderr));
    let calls = text(&folder.read("calls"));
    assert!(calls.lines().count() == 2 && calls.contains("-b:v") && !calls.contains("-crf"), "{calls}");
}

#[test]
#[ignore = "needs ffmpeg, and takes other builds from the folders in SPHERULE_TEST_FFMPEG"]
fn every_build_gives_h264_with_the_right_tags_and_colours() {
    let others = env::var_os("SPHERULE_TEST_FFMPEG");
    let builds = [PathBuf::from("/usr/bin")].into_iter().chain(others.iter().flat_map(env::split_paths));
    for bin in builds {
        for (transfer, tag, codes) in [
            ("srgb", "iec61966-2-1", [188, 137, 89]),
            ("gamma2", "bt709", [180, 128, 81]),
            ("linear", "linear", [128, 64, 26]),
        ] {
            let folder = Folder::with(GLOW);
            let flags = format!("--transfer {transfer} --set background.color=[0.5,0.25,0.1]");
            let output = run_with(&bin, &folder, &format!("{MOVIE} {flags}"));
            assert!(output.status.success(), "{bin:?}: {}", text(&output.stderr));
            let printed = |program: &str, arguments: &str| {
                let mut command = Command::new(bin.join(program));
                command.args(arguments.split(' ')).current_dir(folder.path("")).output().unwrap().stdout
            };
            let stream = text(&printed("ffprobe", "-show_streams a.mp4"));
            let tags = "codec_name=h264 pix_fmt=yuv420p nb_frames=2 color_range=tv color_space=bt709 \
                        color_primaries=bt709";
            for line in tags.split(' ').chain([format!("color_transfer={tag}").as_str()]) {
                assert!(stream.lines().any(|found| found == line), "{bin:?}: no {line} in\n{stream}");
            }
            let decoded = printed("ffmpeg", "-i a.mp4 -pix_fmt rgb24 -f rawvideo -");
            let corner = &decoded[..3];
            assert!(corner.iter().zip(codes).all(|(found, code)| found.abs_diff(code) <= 3), "{bin:?}: {corner:?}");
        }
    }
}
