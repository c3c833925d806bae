//! A series of files as the input of each command.

use crate::support::{Folder, SCENE};

const SMALL: &str = "--size 16x16 --samples 1";

fn write(folder: &Folder, step: usize) {
    folder.write(&format!("dump.{step}"), format!("2\n\nAr 0 0 0\nAr 4 {} 0\n", step % 7));
}

fn series(steps: impl IntoIterator<Item = usize>) -> Folder {
    let folder = Folder::with(SCENE);
    steps.into_iter().for_each(|step| write(&folder, step));
    folder
}

#[test]
fn its_picture_is_named_after_it_and_replaces_none_of_its_files() {
    let folder = series([5, 10]);
    for _ in 0..2 {
        folder.run(&format!("render 'dump.*' --frame -1 {SMALL}"));
    }
    folder.run(&format!("render dump.10 {SMALL}"));
    folder.run(&format!("export 'dump.*' --frame -1 {SMALL} -o a.toml"));
    folder.run("render a.toml");
    assert_eq!([folder.pixels("dump.png"), folder.pixels("a.png")], [(); 2].map(|()| folder.pixels("dump.10.png")));
    folder.refuses(&format!("render 'dump.*' {SMALL} --stats-json dump.10"), "overwrite the input");
    folder.refuses("render dump.10 dump.5", "'dump.*'");
}

#[test]
fn a_movie_renders_again_only_what_has_changed() {
    let folder = series([1, 2, 3]);
    let movie = format!("'dump.*' {SMALL} --set 'camera={{from=[0,-30,9],to=[0,0,0]}}' -o dump.##.png");
    assert_eq!(folder.counts(&movie), [3, 0]);
    assert_eq!(folder.counts(&movie), [0, 3]);
    write(&folder, 4);
    assert_eq!(folder.counts(&movie), [1, 3]);
    let before = folder.pixels("dump.00.png");
    folder.write("dump.1", "2\n\nAr 0 0 0\nAr 2 1 2\n");
    folder.counts(&movie);
    assert_ne!(folder.pixels("dump.00.png"), before);
}

#[test]
#[cfg(unix)]
fn few_of_its_files_are_open_at_once() {
    let folder = series(0..300);
    let output =
        folder.command_after("ulimit -n 40; export RAYON_NUM_THREADS=2", "info 'dump.*' --frame 250 --json").output();
    let info: serde_json::Value = serde_json::from_slice(&output.unwrap().stdout).unwrap();
    assert_eq!(info["frames"], 300);
}
