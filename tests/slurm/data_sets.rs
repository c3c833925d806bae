//! Views, their cameras, and batches of inputs.

use crate::{
    mock::Mock,
    site::{STILL, assert_says},
};
use std::fs;

#[test]
fn views_and_cameras_are_those_of_one_machine() {
    let slurm = Mock::new();
    let views = "atoms.xyz --frame 2 --size 24x16 --samples 2 --orbit 5";
    for (scene, output) in [(views, "v/a##.png"), (STILL, "a.png")] {
        let cameras = output.replace("##", "").replace("png", "json");
        let submit = format!("{scene} --tasks 2 -o {output} --write-cameras {cameras}");
        assert_says(&slurm.submit(&submit), "submitted tasks 0-1");
        slurm.run_all();
        slurm.assert_as_rendered(output, scene);
        let written = fs::read(slurm.file(&cameras)).unwrap();
        fs::remove_file(slurm.file(&cameras)).unwrap();
        assert_says(&slurm.submit(&submit), "already finished");
        assert!(fs::read(slurm.file(&cameras)).unwrap() == written);
        slurm.exits(0, &format!("render {scene} -o {output} --write-cameras {cameras}"));
        assert!(fs::read(slurm.file(&cameras)).unwrap() == written);
    }
}

#[test]
fn a_batch_is_shared_by_inputs_and_only_those_that_failed_are_tried_again() {
    let slurm = Mock::new();
    let flags = "--size 24x16 --samples 2";
    fs::write(slurm.file("list"), "late.xyz\ncornell\n").unwrap();
    let mut submit = slurm.command(&format!("submit atoms.xyz {flags} --format exr --tasks 2 -o out/"));
    submit.args(["@list", "--", "-p", "long"]);
    let mut submit = || crate::site::ended(0, submit.output().unwrap());
    assert_says(&submit(), "submitted tasks 0-1");
    slurm.run("1_0", 0);
    assert_says(&slurm.run("1_1", 1), "late.xyz");
    assert_says(&slurm.run("2", 1), "missing:\n  late.xyz\n");

    fs::copy(slurm.file("atoms.xyz"), slurm.file("late.xyz")).unwrap();
    assert_says(&submit(), "submitted task 1 of 2");
    slurm.run_all();
    assert_says(&submit(), "already finished");
    slurm.assert_as_rendered("out/late.exr", &format!("late.xyz {flags}"));
    slurm.assert_as_rendered("out/cornell.exr", &format!("cornell {flags}"));
}
