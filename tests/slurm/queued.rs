//! What is submitted, and what its script does.

use crate::{
    mock::Mock,
    site::{ENDLESS, MOVIE, STILL, assert_says, ended, entries, wait_until},
};
use std::{fs, process::Command};

#[test]
fn a_still_has_the_bytes_of_one_machine_and_is_not_made_twice() {
    let slurm = Mock::new();
    fs::copy(slurm.file("atoms.xyz"), slurm.file("@.xyz")).unwrap();
    let still = "@.xyz --size 40x24 --samples 4 --view -x --background #102030 --noise 0.1";
    let submit = format!("{still} --tasks 3 -o @.png -- -p long --comment=@");
    assert_says(&slurm.submit(&submit), "submitted tasks 0-2 of 3 as job 1");
    for job in ["1", "2"] {
        assert_eq!(slurm.arguments(job)[..3], ["-p", "long", &format!("--comment={}", crate::site::AWKWARD)]);
    }
    assert!(slurm.arguments("2").contains(&"--dependency=afterany:1".into()));
    assert_says(&slurm.run_all(), "on 3 threads");
    slurm.assert_as_rendered("@.png", still);
    assert_says(&slurm.submit(&submit), "already finished");
    assert!(slurm.queue().is_empty());

    fs::write(slurm.file("@.png"), "another picture").unwrap();
    slurm.submit(&submit);
    assert_eq!(slurm.queue(), ["3"]);
    slurm.run_all();
    slurm.assert_as_rendered("@.png", still);
}

#[test]
fn only_lost_and_damaged_parts_are_rendered_again() {
    let slurm = Mock::new();
    let submit = format!("{STILL} --tasks 5 -o a.exr");
    slurm.submit(&submit);
    for task in ["1_0", "1_2", "1_3", "1_4"] {
        slurm.run(task, 0);
    }
    slurm.cancel("1_1");
    let mut part = fs::read(slurm.work_file("a.exr", "4-of-5.part")).unwrap();
    *part.iter_mut().nth_back(20).unwrap() ^= 1;
    fs::write(slurm.work_file("a.exr", "4-of-5.part"), part).unwrap();
    assert_says(&slurm.run("2", 1), "tasks 1,4 of 5 did not complete");
    assert!(!slurm.file("a.exr").exists());

    slurm.submit(&submit);
    assert_eq!(slurm.queue(), ["3_1", "3_4", "4"]);
    slurm.run_all();
    slurm.assert_as_rendered("a.exr", STILL);
}

#[test]
fn queued_tasks_are_not_started_twice() {
    let slurm = Mock::new();
    let submit = format!("{STILL} --tasks 3 -o a.png");
    let at_once = [0; 3].map(|_| slurm.command(&format!("submit {submit} --quiet")).spawn().unwrap());
    assert!(at_once.map(|mut child| child.wait().unwrap().success()) == [true; 3]);
    assert_says(&slurm.submit(&submit.replace("a.png", "./a.png")), "job 2 will finish it");
    assert_eq!(slurm.queue(), ["1_0", "1_1", "1_2", "2"]);

    slurm.cancel("1_1");
    assert_says(&slurm.submit(&submit), "still queued or running: tasks 0,2");
    assert_eq!(slurm.queue(), ["1_0", "1_2", "3_1", "4"]);
    assert!(slurm.arguments("4").contains(&"--dependency=afterany:1:3".into()));

    slurm.cancel("4");
    slurm.submit(&submit);
    assert_eq!(slurm.queue(), ["1_0", "1_2", "3_1", "5"]);
    for other in ["--seed 9", "--tasks 4"] {
        assert_says(&slurm.exits(1, &format!("submit {submit} {other}")), "scancel --name=spherule-");
    }
    slurm.submit(&format!("{submit} -o b.png"));
    slurm.run_all();
    slurm.assert_as_rendered("a.png", STILL);
    slurm.assert_as_rendered("b.png", STILL);
}

#[test]
fn nothing_of_other_settings_or_data_is_reused() {
    for (scene, output) in [("atoms.xyz --size 24x16 --samples 2", "a.png"), (MOVIE, "a##.png")] {
        let slurm = Mock::new();
        let renders_anew = |flags: &str| {
            assert_says(&slurm.submit(&format!("{scene} {flags} --tasks 2 -o {output}")), "submitted tasks 0-1");
            slurm.run_all();
            slurm.assert_as_rendered(output, &format!("{scene} {flags}"));
        };
        ["--seed 3", "--samples 1", "--exposure 1", ""].into_iter().for_each(renders_anew);
        let atoms = fs::read_to_string(slurm.file("atoms.xyz")).unwrap();
        fs::write(slurm.file("atoms.xyz"), atoms.replace('O', "Cl")).unwrap();
        renders_anew("");
    }
}

#[test]
fn a_scene_edited_meanwhile_is_not_passed_off_as_the_one_submitted() {
    let slurm = Mock::new();
    slurm.submit("atoms.xyz --size 24x16 --samples 2 --tasks 1");
    fs::write(slurm.file("atoms.xyz"), "1\n\nC 0 0 0\n").unwrap();
    slurm.run("1_0", 0);
    assert_says(&slurm.run("2", 1), "changed since it was submitted");
    assert!(!slurm.file("atoms.png").exists());
}

#[test]
fn a_movie_names_its_missing_frames_and_renders_only_those() {
    let slurm = Mock::new();
    let submit = format!("{MOVIE} --tasks 2 -o @/f##.png");
    slurm.submit(&submit);
    slurm.run("1_0", 0);
    slurm.cancel("1_1");
    assert_says(&slurm.run("2", 1), "task 1 of 2 did not complete; missing: frames 1,3");
    slurm.submit(&submit);
    assert_eq!(slurm.queue(), ["3_1", "4"]);
    slurm.run_all();
    assert_says(&slurm.submit(&submit), "already finished");

    fs::remove_file(slurm.file("@/f04.png")).unwrap();
    assert_says(&slurm.submit(&format!("{submit} --tasks 99")), "submitted task 4 of 5");
    assert_says(&slurm.run_all(), "1 frame rendered");
    slurm.assert_as_rendered("@/f##.png", MOVIE);
}

#[test]
fn a_task_saves_on_both_of_slurms_signals_and_is_requeued_only_at_its_time_limit() {
    for (signal, restarts, requeued) in [("USR1 ", 0, "requeue 1_1\n"), ("USR1 ", 3, ""), ("TERM -", 0, "")] {
        for output in ["a.png", "a##.png"] {
            let slurm = Mock::new();
            slurm.submit(&format!("atoms.xyz {ENDLESS} --threads 1 --tasks 2 -o {output} --checkpoint-every 20ms"));
            assert_says(&slurm.read("1.script"), "--signal=B:USR1@");
            let task = slurm.start("1_1", restarts);
            wait_until(|| slurm.work_file(output, "1-of-2.checkpoint").exists());
            Command::new("sh").args(["-c", &format!("kill -{signal}{}", task.id())]).status().unwrap();
            assert_says(&ended(143, task.wait_with_output().unwrap()), "run the same command again to go on");
            assert_eq!(slurm.read("scontrol.calls"), requeued);
        }
    }
}

#[test]
fn a_dry_run_prints_the_script_that_is_submitted_and_changes_nothing() {
    for arguments in [format!("{STILL} -o @.png"), format!("{MOVIE} -o new/f##.png")] {
        let slurm = Mock::new();
        let dry = slurm.command(&format!("submit {arguments} --tasks 2 --dry-run")).output().unwrap();
        let script = String::from_utf8(dry.stdout.clone()).unwrap();
        assert_says(&ended(0, dry), "--array=0-1");
        assert_eq!((entries(&slurm.folder).count(), slurm.queue().len()), (1, 0));
        assert_says(&script, "--cpus-per-task=3\n");
        slurm.submit(&format!("{arguments} --tasks 2"));
        assert_eq!(script, slurm.read("1.script"));
    }
}

#[test]
fn the_default_cpus_fit_the_chosen_partition() {
    let slurm = Mock::new();
    for (options, variable, cpus) in [
        ("", "", 3),
        ("-p long", "", 8),
        ("-Hpshared", "", 5),
        ("--partition=long,shared", "", 5),
        ("-p long --part short", "", 3),
        ("", "shared", 5),
        ("--partition long", "shared", 8),
    ] {
        let mut command = slurm.command(&format!("submit {STILL} --tasks 2 --dry-run -- {options}"));
        let output = command.env("SBATCH_PARTITION", variable).env("SINFO_PARTITION", "long").output().unwrap();
        assert_says(&String::from_utf8_lossy(&output.stdout), &format!("--cpus-per-task={cpus}\n"));
    }
}

#[test]
fn a_quiet_sbatch_still_gives_its_job_numbers() {
    for (options, passed) in
        [("--quiet", "--parsable"), ("--qui", "--parsable"), ("-Q", "--parsable"), ("-HQpQ", "-HpQ")]
    {
        let slurm = Mock::new();
        assert_says(&slurm.submit(&format!("{STILL} --tasks 2 -- {options}")), "as job 1");
        assert_eq!(slurm.arguments("1")[0], passed);
        assert!(slurm.arguments("2").contains(&"--dependency=afterany:1".into()));
    }
}

#[test]
fn only_the_array_is_throttled() {
    let slurm = Mock::new();
    slurm.submit(&format!("{STILL} --tasks 3 --throttle 2 -o a.png"));
    assert!(slurm.arguments("1").contains(&"--array=0-2%2".into()));
    assert_eq!(slurm.queue(), ["1_0", "1_1", "1_2", "2"]);
    slurm.run_all();
    slurm.assert_as_rendered("a.png", STILL);
}

#[test]
#[ignore = "needs Open Image Denoise"]
fn the_last_job_finds_the_denoiser_that_submit_found() {
    let slurm = Mock::new();
    slurm.submit(&format!("{STILL} --denoise --tasks 2 -o a.png"));
    slurm.run_all();
    slurm.assert_as_rendered("a.png", &format!("{STILL} --denoise"));
}
