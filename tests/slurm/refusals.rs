//! Mistakes are found before anything is queued.

use crate::{
    mock::Mock,
    site::{STILL, Site, assert_says, entries},
};
use std::fs;

#[test]
fn bad_arguments_submit_nothing_and_leave_nothing() {
    let slurm = Mock::new();
    fs::write(slurm.file("torn.xyz"), "2\n\nO 0 0 0\nH 1 oops 0\n").unwrap();
    for (status, arguments, words) in [
        (1, "absent.xyz", "absent.xyz"),
        (1, "torn.xyz", "torn.xyz:4"),
        (1, "torn.xyz -o f##.png", "torn.xyz:4"),
        (1, "atoms.xyz --color-by nothing", "nothing"),
        (1, "atoms.xyz --frames 0..5", "there is no frame 5"),
        (1, "atoms.xyz --frames 0..4 -o a.png", "this names one picture"),
        (1, "atoms.xyz -o no/such/f##.png", "cannot be written"),
        (1, "atoms.xyz -o new/f##.gif", "picture format"),
        (1, "atoms.xyz -o a.mp4 --transparent", "transparency"),
        (1, "cornell -o absent/a.png", "cannot be written"),
        (1, "cornell -o a.gif", "picture format"),
        (1, "cornell -o -", "plain file"),
        (1, "cornell --time 1h", "-- --time="),
        (1, "cornell -- --array=1-2", "give --tasks"),
        (1, "cornell -- --arr=1-2%1", "--throttle"),
        (1, "cornell -- --test-only", "--dry-run"),
        (2, "cornell --throttle 0", "--throttle"),
        (1, "cornell -- -Jmine", "--job-name"),
        (1, "cornell -- --mem=1G other.sh", "not an option of sbatch"),
        (2, "cornell --shard 0/2", "--shard"),
        (2, "cornell --checkpoint a", "--checkpoint"),
        (2, "cornell --tasks 0", "--tasks"),
    ] {
        assert_says(&slurm.exits(status, &format!("submit --tasks 2 {arguments}")), words);
        assert_eq!((entries(&slurm.folder).count(), slurm.queue().len()), (2, 0), "{arguments}");
    }
}

#[test]
fn without_slurm_only_a_dry_run_works() {
    let mut site = Site::named("plain");
    site.path = site.folder.clone().into();
    assert_says(&site.exits(1, &format!("submit {STILL} --tasks 2")), "needs Slurm's sbatch");
    assert_says(&site.submit(&format!("{STILL} --tasks 2 --dry-run")), "would submit tasks 0-1");
    assert_says(&site.exits(1, "submit atoms.xyz -o a.mp4 --tasks 2 --dry-run"), "needs ffmpeg");
    assert_eq!(entries(&site.folder).count(), 1);
}

#[test]
fn slurms_own_complaints_are_passed_on() {
    for command in ["sbatch", "squeue"] {
        let slurm = Mock::new();
        fs::write(slurm.state.join(format!("{command}.fails")), "").unwrap();
        assert_says(&slurm.exits(1, &format!("submit {STILL} --tasks 2")), &format!("{command}: error: refused"));
        assert!(slurm.queue().is_empty());
    }
}
