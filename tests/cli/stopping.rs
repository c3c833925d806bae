//! Signals, kills and checkpoints.

use crate::support::{Folder, SCENE, send, signal, text};
use rand::{RngExt, SeedableRng};
use std::{os::unix::process::ExitStatusExt, process::Stdio, thread::sleep, time::Duration};

#[test]
fn a_signal_writes_the_picture_so_far_under_another_name() {
    for (name, status) in [("INT", 130), ("TERM", 143), ("XCPU", 152)] {
        let folder = Folder::with(SCENE);
        let finished = folder.render("a.pfm", "--samples 64");
        let endless = "render scene.toml -o a.pfm --samples 1000000000 --checkpoint saved --checkpoint-every 20ms";
        let output = signal(folder.start_until(endless, "saved"), name);
        assert_eq!(output.status.code(), Some(status));
        assert!(text(&output.stderr).contains("a.partial.pfm"));
        assert!(folder.read("a.pfm") == finished);
        folder.run("diff a.pfm a.partial.pfm --threshold 0.3");
        assert_eq!(folder.names(), [".spherule", "a.partial.pfm", "a.pfm", "saved", "scene.toml"]);
    }
}

#[test]
fn the_picture_so_far_has_no_holes() {
    let folder = Folder::with(SCENE);
    let endless = "render gradient --size 900x700 --crop 7,9,801,603 --samples 1000000000 --tile 1x1";
    signal(folder.start_until(&format!("{endless} --checkpoint saved --checkpoint-every 1ms"), "saved"), "INT");
    folder.run("render gradient --size 900x700 --crop 7,9,801,603 -o whole.png");
    folder.run("diff whole.png gradient.partial.png --threshold 0.005");
}

#[test]
fn a_second_signal_quits_at_once() {
    let folder = Folder::with(SCENE);
    // Nothing reads this pipe, so writing the picture so far never ends.
    assert!(std::process::Command::new("mkfifo").arg(folder.path("a.partial.png")).status().unwrap().success());
    let endless = "render scene.toml -o a.png --samples 1000000000 --checkpoint saved --checkpoint-every 20ms";
    let mut child = folder.start_until(endless, "saved");
    send(&child, "INT");
    sleep(Duration::from_millis(300));
    assert!(child.try_wait().unwrap().is_none());
    // On a busy machine the two may be taken in together, and count as one.
    while child.try_wait().unwrap().is_none() {
        send(&child, "TERM");
        sleep(Duration::from_millis(100));
    }
    assert_eq!(child.wait().unwrap().code(), Some(143));
}

#[test]
fn a_lost_terminal_saves_the_work_however_often_it_is_told() {
    let folder = Folder::with(SCENE);
    // The picture so far waits in this pipe until the test reads it.
    assert!(std::process::Command::new("mkfifo").arg(folder.path("a.partial.png")).status().unwrap().success());
    let mut command =
        folder.command("render scene.toml -o a.png --samples 1000000000 --checkpoint saved --checkpoint-every 20ms");
    // Were the tests run under `nohup`, the program would inherit its deafness. A handler is not inherited.
    signal_hook::flag::register(signal_hook::consts::SIGHUP, std::sync::Arc::default()).unwrap();
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    folder.wait_for(&mut child, "saved");
    drop(child.stderr.take());
    for _ in 0..3 {
        send(&child, "HUP");
        sleep(Duration::from_millis(100));
        assert!(child.try_wait().unwrap().is_none());
    }
    assert!(folder.read("a.partial.png").starts_with(b"\x89PNG"));
    assert_eq!(child.wait().unwrap().code(), Some(129));
}

#[test]
fn nohup_keeps_a_render_running() {
    let folder = Folder::with(SCENE);
    let endless = "render scene.toml -q --samples 1000000000 --checkpoint saved --checkpoint-every 20ms";
    let mut child = folder.command_after("trap '' HUP", endless).stderr(Stdio::piped()).spawn().unwrap();
    folder.wait_for(&mut child, "saved");
    send(&child, "HUP");
    assert_eq!(signal(child, "TERM").status.code(), Some(143), "the first signal that is heard gives the status");
}

#[test]
fn going_on_to_more_samples_gives_the_bytes_of_one_render() {
    for flags in ["--layers --transparent", "--noise 0.02", "--crop 3,5,20,9"] {
        let folder = Folder::with(SCENE);
        let whole = folder.stats(&format!("scene.toml -o whole.exr --samples 300 {flags}"))["rays"].clone();
        let steps = [(5, "--threads 1"), (64, "--tile rows"), (77, "--threads 3 --tile 3x3"), (300, ""), (300, "")];
        let rays = steps.map(|(samples, machine)| {
            let stats =
                folder.stats(&format!("scene.toml -o a.exr --checkpoint saved --samples {samples} {machine} {flags}"));
            stats["rays"].as_u64().unwrap()
        });
        assert!(folder.read("a.exr") == folder.read("whole.exr"), "{flags}");
        assert_eq!(whole, rays.iter().sum::<u64>(), "no sample is traced twice");
    }
}

#[test]
fn renders_killed_at_random_moments_end_with_the_same_bytes() {
    let mut random = rand_pcg::Pcg32::seed_from_u64(5);
    for flags in ["", "--noise 0.004"] {
        let folder = Folder::with(SCENE);
        let flags = format!("--samples 3000 {flags}");
        let whole = folder.render("whole.pfm", &flags);
        // Each run may live a little longer than the last, so that the loop ends on a machine of any speed.
        for run in 0.. {
            let threads = random.random_range(1..4);
            let tile = random.random_range(1..20);
            let arguments = format!(
                "render scene.toml -o a.pfm --checkpoint saved --checkpoint-every 3ms --threads {threads} --tile {tile}x4 {flags}"
            );
            let child = folder.command(&arguments).stderr(Stdio::piped()).spawn().unwrap();
            sleep(Duration::from_micros(random.random_range(0..20_000 + 3000 * run)));
            let output = signal(child, ["KILL", "KILL", "TERM", "INT"][random.random_range(0..4)]);
            let was_stopped = output.status.signal().is_some() || matches!(output.status.code(), Some(130 | 143));
            assert!(was_stopped || output.status.success(), "{}", text(&output.stderr));
            assert!(!folder.has("a.pfm") || folder.read("a.pfm") == whole, "after {run} kills");
            if output.status.success() {
                break;
            }
        }
        assert!(folder.read("a.pfm") == whole);
    }
}

#[test]
fn a_foreign_checkpoint_is_refused_and_left_alone() {
    let folder = Folder::with(SCENE);
    folder.render("a.png", "--checkpoint saved");
    let saved = folder.read("saved");
    for (flags, saying) in [
        ("--seed 1", "another scene"),
        ("--max-depth 7", "another scene"),
        ("--set sphere.1.radius=0.4", "another scene"),
        ("--set sphere.2.material.fuzz=0.2", "another scene"),
        ("--zoom 1.01", "another scene"),
        ("--size 45x30", "size"),
        ("--transparent", "transparency"),
        ("--noise 0.1", "noise"),
        ("--shard 0/2", "shards"),
        ("--turntable 2", "a still"),
        ("--samples 11", "at least 12"),
    ] {
        folder.refuses(&format!("render scene.toml --checkpoint saved {flags}"), saying);
    }
    assert!(folder.read("saved") == saved);
    folder.write("moved.toml", format!("# The same scene.\n{SCENE}"));
    assert_eq!(folder.stats("moved.toml --checkpoint saved --exposure 1")["rays"], 0);
}

#[test]
fn a_damaged_checkpoint_is_refused_and_left_alone() {
    let folder = Folder::with(SCENE);
    folder.render("a.png", "--checkpoint saved");
    let good = folder.read("saved");
    let places = [0, 7, 8, 13, 15, 40, 200, good.len() / 2, good.len() - 9, good.len() - 1];
    let flipped = places.map(|at| [&good[..at], &[good[at] ^ 0x41], &good[at + 1..]].concat());
    for damaged in flipped.into_iter().chain(places.map(|at| good[..at].to_vec())).chain([[&good[..], b"\n"].concat()])
    {
        folder.write("saved", &damaged);
        folder.refuses("render scene.toml --checkpoint saved", "damaged");
        assert!(folder.read("saved") == damaged);
    }
}

#[test]
fn version_1_files_still_open() {
    let folder = Folder::with(include_str!("fixtures/v1.toml"));
    folder.write("saved", include_bytes!("fixtures/v1.checkpoint"));
    folder.write("0", include_bytes!("fixtures/v1.0-of-2.part"));
    folder.write("1", include_bytes!("fixtures/v1.1-of-2.part"));
    assert_eq!(folder.stats("scene.toml --checkpoint saved -o resumed.pfm")["rays"], 0);
    folder.run("merge 1 0 -o merged.pfm");
    let expected = include_bytes!("fixtures/v1.pfm");
    assert!(folder.read("resumed.pfm") == expected && folder.read("merged.pfm") == expected);
}

#[test]
fn merge_writes_the_picture_of_any_checkpoint() {
    let folder = Folder::with(SCENE);
    let picture = folder.render("a.png", "--checkpoint saved --exposure 1");
    folder.refuses("render scene.toml --checkpoint saved --seed 1", "`spherule merge saved -o FILE`");
    assert_eq!(folder.warnings("merge saved -o b.png"), "");
    assert!(folder.read("b.png") == picture);

    folder.write("old", include_bytes!("fixtures/v1.checkpoint"));
    folder.run("merge old -o old.pfm");
    assert!(folder.read("old.pfm") == include_bytes!("fixtures/v1.pfm"));

    for index in 0..2 {
        folder.render(&format!("part{index}"), &format!("--shard {index}/2 --checkpoint saved{index} --exposure 1"));
    }
    assert!(folder.warnings("merge saved0 -o c.png").contains("have no sample yet"));
    assert_eq!(folder.warnings("merge saved0 part1 -o c.png"), "");
    assert!(folder.read("c.png") == picture);
}
