//! On a real Slurm: `.ci/slurm cargo test --test slurm -- --ignored`.

use crate::site::{AWKWARD, ENDLESS, MOVIE, STILL, Site, assert_says, ended, wait_until};
use std::{fs, os::unix::fs::PermissionsExt, process::Command};

/// Small enough for all tests to run at once.
const SMALL: &str = "-- --cpus-per-task=1";

/// A folder, once it is sure that jobs go to the private Slurm and not to somebody's cluster.
fn site(name: &str) -> Site {
    let config = std::env::var("SLURM_CONF").ok().and_then(|path| fs::read_to_string(path).ok());
    assert!(config.is_some_and(|text| text.starts_with("ClusterName=test\n")), "run this through .ci/slurm");
    Site::named(name)
}

#[track_caller]
fn slurm(command: &str) -> String {
    let mut words = command.split(' ');
    let output = Command::new(words.next().unwrap()).args(words).output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout).into_owned();
    ended(0, output);
    printed
}

/// The numbers of the array and of the last job, from what `submit` said.
fn jobs(said: &str) -> Vec<&str> {
    let submitted = said.lines().filter(|line| line.contains(": submitted "));
    submitted.filter_map(|line| line.split_once(" job ")?.1.split(' ').next()).collect()
}

fn wait_for_end(said: &str) {
    let jobs = jobs(said);
    assert!(!jobs.is_empty(), "{said}");
    wait_until(|| !slurm("squeue --noheader --format=%F").lines().any(|job| jobs.contains(&job)));
}

#[test]
#[ignore = "needs Slurm"]
fn a_task_cancelled_midway_goes_on_to_the_bytes_of_one_machine() {
    // However fast the machine is, some sample count keeps the task busy until it is cancelled.
    for samples in [1 << 12, 1 << 14, 1 << 16, 1 << 18, 1 << 20] {
        let site = site(AWKWARD);
        let still = format!("cornell --size 32x32 --samples {samples}");
        let submit = format!("{still} -o @.png --tasks 3 --checkpoint-every 20ms {SMALL}");
        let said = site.submit(&submit);
        let has = |name| site.work_file("@.png", name).exists();
        wait_until(|| has("1-of-3.checkpoint") || site.file("@.png").exists());
        slurm(&format!("scancel --quiet {}_1", jobs(&said)[0]));
        wait_for_end(&said);
        if has("1-of-3.part") {
            continue;
        }
        assert_says(&site.log("@.png", "1-of-3.log"), "interrupted");
        assert_says(&site.log("@.png", "finish.log"), "task 1 of 3 did not complete");
        assert!(!site.file("@.png").exists());

        let said = site.submit(&submit);
        assert_says(&said, "submitted task 1 of 3");
        wait_for_end(&said);
        site.assert_as_rendered("@.png", &still);
        return assert_says(&site.submit(&submit), "already finished");
    }
    panic!("no task was cancelled in time");
}

#[test]
#[ignore = "needs Slurm"]
fn waiting_tasks_are_kept_and_the_last_job_waits_for_old_and_new() {
    let site = site(AWKWARD);
    let submit = format!("{MOVIE} -o frames/@##.png --tasks 3 {SMALL}");
    let first = site.submit(&format!("{submit} --hold"));
    assert_says(&site.submit(&submit), "nothing to submit");
    slurm(&format!("scancel {}_2", jobs(&first)[0]));
    let second = site.submit(&submit);
    assert_says(&second, "still queued or running: tasks 0-1");
    assert_says(&second, "submitted task 2 of 3");
    slurm(&format!("scontrol release {}_0-1", jobs(&first)[0]));
    wait_for_end(&(first + &second));
    let log = site.log("frames/@##.png", "finish.log");
    assert!(log.ends_with(": finished\n") && !log.contains("error"), "{log}");
    site.assert_as_rendered("frames/@##.png", MOVIE);
}

#[test]
#[ignore = "needs Slurm and ffmpeg"]
fn a_video_is_encoded_once() {
    let site = site(AWKWARD);
    let submit = format!("{MOVIE} -o @.mp4 --fps 5 --tasks 2 {SMALL}");
    wait_for_end(&site.submit(&submit));
    site.assert_as_rendered("@.mp4", &format!("{MOVIE} --fps 5 --threads 1"));
    assert_says(&site.submit(&submit), "already finished");
    let said = site.submit(&submit.replace("--fps 5", "--fps 6"));
    assert_eq!(jobs(&said).len(), 1, "{said}");
    wait_for_end(&said);
    site.assert_as_rendered("@.mp4", &format!("{MOVIE} --fps 6 --threads 1"));
}

#[test]
#[ignore = "needs Slurm"]
fn tasks_use_the_cpus_they_are_given_and_log_beside_a_backslash() {
    for (options, threads) in [("", "on 8 threads"), ("-- -c 3", "on 3 threads"), ("-- -p small", "on 5 threads")] {
        let site = site("back\\slash 5%j");
        wait_for_end(&site.submit(&format!("{STILL} --tasks 1 {options}")));
        assert_says(&site.log("cornell.png", "all-of-1.log"), threads);
        site.assert_as_rendered("cornell.png", STILL);
    }
}

#[test]
#[ignore = "needs Slurm"]
fn a_long_frame_is_saved_before_the_time_limit_and_its_task_is_requeued() {
    let site = site(AWKWARD);
    let movie = format!("atoms.xyz {ENDLESS} -o f##.png --checkpoint-every 1h --tasks 1 --requeues 1");
    let said = site.submit(&format!("{movie} {SMALL} --time=10"));
    let task = format!("{}_0", jobs(&said)[0]);
    let log = || site.log("f##.png", "0-of-1.log");
    // The limit is brought near only once there is work to lose.
    wait_until(|| log().contains("frame 0"));
    slurm(&format!("scontrol update job={task} timelimit=1"));
    wait_until(|| log().contains("stopped before the time limit"));
    assert!(site.work_file("f##.png", "0-of-1.checkpoint").exists());
    wait_for_end(&said);
    assert_eq!(log().matches("stopped before the time limit").count(), 2, "{}", log());
    assert_says(&site.log("f##.png", "finish.log"), "missing: frames 0-4");
    let written = |name| site.work_file("f##.png", name).metadata().unwrap().modified().unwrap();
    assert!(written("finish.log") >= written("0-of-1.log"), "the last job did not wait for the requeued task");
}

#[test]
#[ignore = "needs Slurm and ffmpeg"]
fn jobs_that_inherit_no_environment_find_the_users_ffmpeg() {
    let mut site = site(AWKWARD);
    let own = site.root.path().join("own bin");
    fs::create_dir(&own).unwrap();
    fs::write(own.join("ffmpeg"), "#!/bin/sh\necho \"$SLURM_JOB_ID\" >>callers\nexec /usr/bin/ffmpeg \"$@\"").unwrap();
    fs::set_permissions(own.join("ffmpeg"), fs::Permissions::from_mode(0o755)).unwrap();
    site.path = [own.as_os_str(), ":".as_ref(), &site.path].into_iter().collect();
    let mut submit = site.command(&format!("submit {MOVIE} -o a.mp4 --tasks 2 {SMALL}"));
    let said = ended(0, submit.env("SBATCH_EXPORT", "NONE").output().unwrap());
    wait_for_end(&said);
    assert_says(&fs::read_to_string(site.file("callers")).unwrap(), jobs(&said)[1]);
    site.assert_as_rendered("a.mp4", &format!("{MOVIE} --threads 1"));
}

#[test]
#[ignore = "needs Slurm"]
fn a_quiet_and_throttled_array_is_finished() {
    let site = site(AWKWARD);
    let said = site.submit(&format!("{STILL} --tasks 3 --throttle 1 {SMALL} --quiet --hold"));
    assert_says(&slurm(&format!("scontrol show job {}", jobs(&said)[0])), "ArrayTaskThrottle=1");
    slurm(&format!("scontrol release {}", jobs(&said).join(",")));
    wait_for_end(&said);
    site.assert_as_rendered("cornell.png", STILL);
}
