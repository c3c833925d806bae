//! Movies whose trajectory changes, and runs that meet in one folder.

use crate::support::{Folder, SCENE, signal, text};
use std::{fs, io::Write, process::Stdio};

const MOVIE: &str = "gas.xyz --size 48x32 --samples 2 --color-by heat -o=##.png";

/// Four nameless particles, which spread and grow hotter with each frame.
fn gas(frames: std::ops::Range<usize>) -> String {
    let frame = |at: usize| {
        let far = 10 + at * at;
        format!("4\nProperties=type:I:1:pos:R:3:heat:R:1\n1 0 0 0 0\n1 {far} 0 0 1\n1 0 {far} 0 1\n1 0 0 {far} {far}\n")
    };
    frames.map(frame).collect()
}

fn with_gas(frames: usize) -> Folder {
    let folder = Folder::with(SCENE);
    folder.write("gas.xyz", gas(0..frames));
    folder
}

fn append(folder: &Folder, frames: &str) {
    fs::File::options().append(true).open(folder.path("gas.xyz")).unwrap().write_all(frames.as_bytes()).unwrap();
}

#[test]
fn a_grown_trajectory_keeps_its_frames_and_warns_of_those_that_leave() {
    let folder = with_gas(3);
    assert_eq!(folder.counts(MOVIE), [3, 0]);
    append(&folder, &gas(0..1));
    assert_eq!(folder.warnings(&format!("render {MOVIE}")), "");
    assert!(folder.read("03.png") == folder.read("00.png"));

    append(&folder, &gas(9..11));
    assert!(folder.warnings(&format!("render {MOVIE} --shard 0/2")).contains("leave the picture in frame 4"));
    assert_eq!(folder.counts(MOVIE), [1, 5]);
    // Other settings redo every frame, so they are free to frame them all.
    assert_eq!(folder.warnings(&format!("render {MOVIE} --samples 3")), "");
}

#[test]
fn a_later_shard_keeps_the_look_of_the_first() {
    let folder = with_gas(4);
    folder.run(&format!("render {MOVIE} -o whole/##.png"));
    folder.run(&format!("render {MOVIE} --shard 0/2"));
    append(&folder, &gas(4..9));
    folder.run(&format!("render {MOVIE} --shard 1/2"));
    assert!(folder.read("03.png") == folder.read("whole/03.png"));
}

#[test]
fn another_trajectory_or_an_emptied_folder_is_framed_anew() {
    let folder = with_gas(3);
    let is_as_fresh = |place: &str| {
        folder.run(&format!("render {MOVIE}"));
        folder.run(&format!("render {MOVIE} -o {place}/##.png"));
        folder.read("00.png") == folder.read(&format!("{place}/00.png"))
    };
    assert!(is_as_fresh("first"));
    folder.write("gas.xyz", gas(0..1) + &gas(20..21) + &gas(2..4));
    assert!(is_as_fresh("rewritten"));
    append(&folder, &gas(40..41));
    (0..4).for_each(|frame| fs::remove_file(folder.path(&format!("0{frame}.png"))).unwrap());
    assert!(is_as_fresh("emptied"));
}

#[test]
fn a_grown_trajectory_keeps_its_checkpoint() {
    let folder = with_gas(3);
    let endless = format!("render {MOVIE} --checkpoint saved --samples 1000000000 --checkpoint-every 5ms");
    signal(folder.start_until(&endless, "saved"), "TERM");
    append(&folder, &gas(3..9));
    folder.refuses(&format!("{endless} --zoom 2"), "another scene");
    folder.run(&format!("render {MOVIE} --checkpoint saved --samples 1000000000 --frames 0..0 --time 50ms"));
    assert!(folder.has("00.png") && !folder.has("saved") && !folder.has("00.partial.png"));
}

/// Runs a movie that waits at its first frame, a pipe, until `change` is done.
fn changed_midway(change: impl Fn(&Folder)) -> std::process::Output {
    let folder = with_gas(8);
    assert!(std::process::Command::new("mkfifo").arg(folder.path("01.png")).status().unwrap().success());
    let mut child = folder.command(&format!("render {MOVIE}")).stderr(Stdio::piped()).spawn().unwrap();
    folder.wait_for(&mut child, "00.png");
    change(&folder);
    folder.read("01.png");
    child.wait_with_output().unwrap()
}

#[test]
fn a_trajectory_may_grow_during_a_movie_but_not_change() {
    assert!(changed_midway(|folder| append(folder, &gas(8..12))).status.success());
    for new in [gas(0..8).replace("59", "58"), gas(1..30), gas(0..2)] {
        let output = changed_midway(|folder| folder.write("gas.xyz", &new));
        assert_eq!(output.status.code(), Some(1));
        assert!(text(&output.stderr).contains("gas.xyz: it was rewritten"), "{}", text(&output.stderr));
    }
}

#[test]
fn only_runs_of_one_movie_write_its_frames_together() {
    let folder = with_gas(4);
    // The first shard never gets past its second frame.
    assert!(std::process::Command::new("mkfifo").arg(folder.path("02.png")).status().unwrap().success());
    let first = folder.start_until(&format!("render {MOVIE} --shard 0/2"), "00.png");
    folder.write("other.xyz", gas(1..5));
    for other in [format!("{MOVIE} --exposure 1"), format!("{MOVIE} --samples 3"), MOVIE.replace("gas", "other")] {
        folder.refuses(&format!("render {other} --frames 1..1"), "another run is writing these frames");
    }
    folder.run(&format!("render {MOVIE} --exposure 1 -o other_##.png"));
    // Another machine may have the trajectory in another place, and a later state of it.
    folder.write("copy.xyz", gas(0..6));
    assert_eq!(folder.counts(&format!("{} --shard 1/2 --threads 1", MOVIE.replace("gas", "copy"))), [3, 0]);
    signal(first, "KILL");
    assert_eq!(folder.counts(&format!("{MOVIE} --exposure 1 --frames 0..1")), [2, 0]);
}

#[test]
fn stale_frames_are_named() {
    let folder = with_gas(5);
    folder.run(&format!("render {MOVIE}"));
    assert_eq!(folder.warnings(&format!("render {MOVIE} --frames 0..1")), "");
    let said = folder.warnings(&format!("render {MOVIE} --frames 0..2 --exposure 1"));
    assert!(said.contains("other settings or data: 03.png, 04.png\n"), "{said}");
    folder.write("gas.xyz", gas(0..4));
    let said = folder.warnings(&format!("render {MOVIE}"));
    assert!(said.contains("ends at frame 3: 04.png\n") && folder.has("04.png"), "{said}");
}

#[test]
fn frames_with_records_of_version_1_are_kept() {
    let folder = with_gas(3);
    folder.run(&format!("render {MOVIE}"));
    for entry in fs::read_dir(folder.path(".spherule")).unwrap().map(|entry| entry.unwrap().path()) {
        match serde_json::from_slice::<serde_json::Value>(&fs::read(&entry).unwrap()) {
            Ok(new) if new.is_object() => {
                let old = serde_json::json!({ "content": new["content"], "sources": "", "picture": new["picture"] });
                fs::write(entry, old.to_string()).unwrap();
            }
            _ => fs::remove_file(entry).unwrap(),
        }
    }
    assert_eq!(folder.counts(MOVIE), [0, 3]);
}
