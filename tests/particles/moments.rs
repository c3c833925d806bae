//! The step and time of a frame.

use crate::*;

#[test]
fn comments_of_xyz_files_tell_them() {
    let comments = [
        ("Atoms. Timestep: 250", Some(250), None),
        (" i =       20, time =       10.000, E =       -34.5", Some(20), Some((10.0, Some("fs")))),
        ("Properties=species:S:1:pos:R:3 timestep=2 Time=1.5 step=7", Some(7), Some((1.5, None))),
        ("T = 300 K, t = 2.5ns", None, Some((2.5, Some("ns")))),
        ("Time (ps): 4 steps", None, Some((4.0, Some("ps")))),
        ("a step in time", None, None),
    ];
    for (comment, step, time) in comments {
        let frame = File::new("a.xyz", format!("1\n{comment}\nAr 0 0 0\n")).frame(0);
        assert_eq!((frame.step, frame.time), (step, time), "{comment}");
    }
}

#[test]
fn dumps_and_gromacs_files_tell_them() {
    let head = "ITEM: UNITS\nmetal\nITEM: TIME\n0.5\nITEM: TIMESTEP\n500\nITEM: NUMBER OF ATOMS\n1\nITEM: ATOMS ";
    let dump = |columns: &str| File::new("a", format!("{head}{columns}\n1 2 3 4\n")).frame(0);
    let unwrapped = dump("xu yu zu ix");
    assert_eq!((unwrapped.step, unwrapped.time), (Some(500), Some((0.5, Some("ps")))));
    assert!(unwrapped.is_unwrapped && !dump("x y z xu").is_unwrapped);
    let gro = "Water t=  12.50000 step= 6250\n1\n    1SOL     OW    1   0.100   0.200   0.300\n1 1 1\n";
    let frame = File::new("a.gro", gro).frame(0);
    assert_eq!((frame.step, frame.time), (Some(6250), Some((12.5, Some("ps")))));
}

#[test]
fn binary_trajectories_tell_them() {
    let mut xtc = fs::read(sample_path("ramp.xtc")).unwrap();
    xtc[8..16].copy_from_slice([50_u32.to_be_bytes(), 0.1_f32.to_be_bytes()].as_flattened());
    let frame = File::new("a", xtc).frame(0);
    assert_eq!((frame.step, frame.time), (Some(50), Some((0.1, Some("ps")))));
    // From step 1000, every 500 steps of 2 fs.
    let mut dcd = fs::read(sample_path("ramp.dcd")).unwrap();
    dcd[12..20].copy_from_slice([1000_u32, 500].map(u32::to_le_bytes).as_flattened());
    dcd[44..48].copy_from_slice(&(2.0 / 48.888_21_f32).to_le_bytes());
    let frame = File::new("a", dcd).frame(2);
    assert_eq!((frame.step, frame.time), (Some(2000), Some((4.0, Some("ps")))));
}
