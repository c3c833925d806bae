//! Files that a `*` joins into one trajectory.

use crate::*;

/// A folder of XYZ files, each of which has a frame for each of its steps.
fn folder(files: &[(&str, &[i64])]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, steps) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, steps.iter().map(|step| format!("1\nstep={step}\nAr 0 0 0\n")).collect::<String>()).unwrap();
    }
    folder
}

/// The step of each frame, and all that is said.
fn steps(folder: &TempDir, pattern: &str) -> (Vec<i64>, String) {
    let open = || Trajectory::open(&folder.path().join(pattern), None).unwrap();
    let count = open().frame_count().unwrap();
    let mut series = open();
    let mut step = |index| series.frame(index, &Wanted::default()).map(|frame| frame.step.unwrap());
    let steps: Vec<_> = (0..count).map(|index| step(index).unwrap()).collect();
    assert!(step(count).unwrap_err().to_string().contains("does not exist"));
    assert_eq!(step(0).unwrap(), steps[0]);
    (steps, series.take_notices().iter().map(|notice| format!("{notice}\n")).collect())
}

#[test]
fn numbers_give_the_order() {
    let orders: [(&str, &[&str]); 14] = [
        ("dump.*", &["dump.0", "dump.500", "dump.1000.gz", "dump.010000"]),
        ("*/P.xyz", &["e_-0.02/P.xyz", "e_-0.01/P.xyz", "e_0.00/P.xyz", "e_0.01/P.xyz"]),
        ("e_*", &["e_-2", "e_-1"]),
        ("z*", &["z-2", "z-1", "z0", "z+1", "z2"]),
        ("frame*", &["frame-1", "frame-2", "frame-10"]),
        ("frame-*", &["frame-1", "frame-2", "frame-10"]),
        ("Cu*", &["Cu(111)-1", "Cu(111)-2", "Cu(111)-10"]),
        ("a*", &["a2026-12-31", "a2027-1-9", "a2027-1-10"]),
        ("d.*", &["d.0", "d.500000", "d.1e+06", "d.1.5e+06"]),
        ("t*", &["t5e-05", "t0.0001", "t0.0002"]),
        ("run*/s_*", &["run2/s_9", "run2/s_10", "run10/s_1"]),
        ("run*.xyz", &["run.xyz", "run.part0002.xyz", "run.part0003.xyz"]),
        ("*.xyz", &["1abc.xyz", "4hhb.xyz", "water.xyz"]),
        ("[a]?*", &["[a]?2", "[a]?10"]),
    ];
    let numbers = [0, 1, 2, 3, 4];
    for (pattern, names) in orders {
        let files: Vec<_> = names.iter().copied().zip(numbers.chunks(1)).collect();
        assert_eq!(steps(&folder(&files), pattern), (numbers[..names.len()].to_vec(), String::new()), "{pattern}");
    }
}

#[test]
fn a_point_is_read_as_the_numbers_suggest() {
    for (pattern, names, reading) in [
        ("t*", "t0 t0.25 t0.5 t2 t10.125", "decimals"),
        ("t0.*", "t0.05 t0.1 t0.15 t0.2", "decimals"),
        ("t*", "t0.001 t0.005 t0.01 t0.05", "decimals"),
        ("t*", "t0.12 t0.24 t0.36 t0.48 t0.6", "decimals"),
        ("T*", "T1.1 T1.15 T1.2 T1.3", "decimals"),
        ("a.*", "a.1.500 a.1.1000 a.2.500", "whole numbers"),
        ("run*", "run1.64 run1.128 run1.256 run1.1024", "whole numbers"),
        ("run1.*", "run1.64 run1.128 run1.256 run1.512", "whole numbers"),
        ("run*", "run0.8 run0.9 run0.11", "whole numbers"),
    ] {
        let numbers = Vec::from_iter(0..names.split(' ').count() as i64);
        let files: Vec<_> = names.split(' ').zip(numbers.chunks(1)).collect();
        let (steps, said) = steps(&folder(&files), pattern);
        assert!(steps == numbers && said.contains(reading), "{names}: {steps:?} {said}");
    }
}

#[test]
fn leftovers_and_unfinished_files_do_not_spoil_it() {
    let folder = folder(&[
        ("d.5", &[5, 6, 7]),
        ("d.7", &[]),
        ("d.10", &[10]),
        ("d.10.gz", &[99]),
        ("d.20", &[20, 21]),
        ("d.10.bak", &[99]),
        ("d.5~", &[99]),
        ("d.all.gz", &[99]),
        ("d.9/x", &[99]),
    ]);
    fs::write(folder.path().join("d.30"), "2\nstep=30\nAr 0 0 0\n").unwrap();
    for name in ["png", "1.png", "2.png", "3.png", "4.png", "5.png", "6.png", "7.png"] {
        fs::write(folder.path().join(format!("d.{name}")), b"\x89PNG\r\n\x1a\n\0\0").unwrap();
    }
    let (steps, said) = steps(&folder, "d.*");
    assert_eq!(steps, [5, 6, 7, 10, 20, 21]);
    assert!(
        ["d.7: it has no whole frame", "d.30: it has no", "d.10.bak"].iter().all(|words| said.contains(words)),
        "{said}"
    );
    assert!(!said.contains("png"), "{said}");
    let refusal = |pattern: &str| Trajectory::open(&folder.path().join(pattern), None).err().unwrap().to_string();
    assert!(refusal("e.*").contains("no file matches") && refusal("*.png").contains("no particle file"));
}

#[test]
fn only_the_file_of_a_frame_is_parsed() {
    let folder = folder(&[("d.2", &[2])]);
    fs::write(folder.path().join("d.1"), "2\n\nAr 0 0 0\nAr 0 nan 0\n").unwrap();
    let mut series = Trajectory::open(&folder.path().join("d.*"), None).unwrap();
    assert_eq!(series.frame(1, &Wanted::default()).unwrap().step, Some(2));
    assert_eq!(series.frame(0, &Wanted::default()).unwrap_err().file(), Some(&*folder.path().join("d.1")));
}

#[test]
#[cfg(unix)]
fn a_file_with_a_star_in_its_name_is_itself() {
    assert_eq!(steps(&folder(&[("d.*", &[1]), ("d.2", &[2]), ("d.3", &[3])]), "d.*").0, [1]);
}
