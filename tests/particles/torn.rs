//! A run that was killed within a frame, and went on in the same file.

use crate::*;

const ATOMS: usize = 13;

fn rows(row: impl Fn(usize) -> String) -> String {
    (0..ATOMS).map(row).collect()
}

/// Tears the third of `frames` at every byte but its `first` and its last `spared`. Atom i of frame f is at (i, f, 0).
fn assert_only_it_is_lost(name: &str, head: &[u8], frames: &[Vec<u8>], first: usize, spared: usize) {
    for length in first..frames[2].len() - spared {
        let file = File::new(name, [head, &frames[..2].concat(), &frames[2][..length], &frames[3..].concat()].concat());
        // Passing frames and parsing them must number them alike.
        for counts_first in [true, false] {
            let mut run = file.open();
            let case = format!("{name} torn at {length}");
            if counts_first {
                assert_eq!(run.frame_count(), Ok(4), "{case}");
            }
            for (index, y) in [0.0, 1.0, 3.0, 4.0].into_iter().enumerate() {
                let frame = run.frame(index, &Wanted::default()).unwrap_or_else(|error| panic!("{case}: {error}"));
                let is_right = |(at, place): (usize, &DVec3)| place.abs_diff_eq(DVec3::new(at as f64, y, 0.0), 0.01);
                assert!(frame.spheres.len() == ATOMS && positions(&frame).iter().enumerate().all(is_right), "{case}");
            }
            assert!(run.take_notices().iter().any(|notice| notice.text().contains("is left out")), "{case}");
        }
    }
}

/// The same for text, torn anywhere among its atoms.
fn assert_of_text(name: &str, frame: impl Fn(usize) -> [String; 3]) {
    let frames: Vec<_> = (0..5).map(|index| frame(index).concat().into_bytes()).collect();
    let [head, atoms, foot] = frame(2);
    let row = atoms.len() / ATOMS;
    // A PDB file has no count, so a model that lacks only the end of its last atom's record is whole.
    let spared = foot.len() + if name.ends_with("pdb") { row } else { 1 };
    assert_only_it_is_lost(name, b"", &frames, head.len() + row + 1, spared);
}

#[test]
fn dump() {
    assert_of_text("a.dump", |f| {
        let head =
            format!("ITEM: TIMESTEP\n{f}\nITEM: NUMBER OF ATOMS\n{ATOMS}\nITEM: BOX BOUNDS pp pp pp\n0 9\n0 9\n0 9\n");
        [head + "ITEM: ATOMS id x y z vx vy\n", rows(|i| format!("{i} {i} {f} 0 0.5 0.5\n")), String::new()]
    });
}

#[test]
fn xyz() {
    for comment in ["", "step 5", "Properties=species:S:1:pos:R:3", "Lattice=\"9 0 0 0 9 0 0 0 9\"", "box 9 9 9 t 5"] {
        assert_of_text("a.xyz", |f| {
            [format!("{ATOMS}\n{comment}\n"), rows(|i| format!("Ar {i}.0 {f}.0 0.0\n")), String::new()]
        });
    }
}

#[test]
fn gro() {
    assert_of_text("a.gro", |f| {
        let row = |i: usize| format!("{i:5}AR      AR{i:5}{:8.3}{:8.3}   0.000\n", i as f64 / 10.0, f as f64 / 10.0);
        [format!("Argon t= {f}\n{ATOMS}\n"), rows(row), "   2.0   2.0   2.0\n".into()]
    });
}

#[test]
fn pdb() {
    let row = |i: usize, f: usize| format!("ATOM  {i:5}  CA  GLY A{i:4}    {i:4}.000{f:4}.000   0.000  1.00  0.00\n");
    assert_of_text("models.pdb", |f| [format!("MODEL     {f:4}\n"), rows(|i| row(i, f)), "ENDMDL\n".into()]);
    assert_of_text("ends.pdb", |f| [String::new(), rows(|i| row(i, f)), "END\n".into()]);
}

#[test]
fn xtc() {
    let frame = |f: usize| {
        let positions = (0..ATOMS).flat_map(|i| [i as f32 / 10.0, f as f32 / 10.0, 0.0]).collect();
        let mut writer = molly::XTCWriter::new_with_magic(Vec::new(), molly::Magic::Xtc1995);
        writer.write_frame(&molly::Frame { positions, precision: 1000.0, ..Default::default() }).unwrap();
        writer.file
    };
    assert_only_it_is_lost("a.xtc", b"", &(0..5).map(frame).collect::<Vec<_>>(), 1, 0);
}

#[test]
fn dcd() {
    let record = |bytes: Vec<u8>| {
        let length = (bytes.len() as u32).to_le_bytes();
        [&length[..], &bytes, &length].concat()
    };
    let mut controls = [0_u32; 20];
    controls[10] = 1;
    controls[19] = 24;
    let header = [b"CORD".to_vec(), controls.map(u32::to_le_bytes).concat()].concat();
    let head = [header, vec![0; 4], (ATOMS as u32).to_le_bytes().to_vec()].map(record).concat();
    let frame = |f: usize| {
        let axis = |value: &dyn Fn(usize) -> usize| (0..ATOMS).flat_map(|i| (value(i) as f32).to_le_bytes()).collect();
        let cell = [20.0, 90.0, 20.0, 90.0, 90.0, 20.0].map(f64::to_le_bytes).concat();
        [cell, axis(&|i| i), axis(&|_| f), axis(&|_| 0)].map(record).concat()
    };
    assert_only_it_is_lost("a.dcd", &head, &(0..5).map(frame).collect::<Vec<_>>(), 1, 0);
}
