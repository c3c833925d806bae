//! NumPy arrays, XTC and DCD.

use crate::*;
use rand::{RngExt, SeedableRng};

#[test]
fn files_from_numpy_and_mdanalysis() {
    for name in ["ramp.npy", "ramp.xtc", "ramp.dcd"] {
        let file = File::sample(name);
        assert_eq!(file.open().frame_count().unwrap(), 3);
        let frame = file.frame(2);
        for (position, i) in positions(&frame).into_iter().zip(0..12) {
            let expected = DVec3::new(f64::from(i + 2), f64::from(i % 3), f64::from(i * i) / 8.0);
            assert!(position.abs_diff_eq(expected, 0.0051), "{name}: {position}");
        }
        assert_eq!((frame.spheres.len(), frame.cell.is_some()), (12, name != "ramp.npy"));
        frame.cell.iter().for_each(|cell| assert_near(&cell.edges, &HEXAGONAL));
    }
}

#[test]
fn a_topology_must_have_the_same_atoms() {
    let topology = File::new("a.xyz", format!("12\n\n{}", "Ar 0 0 0\n".repeat(12)));
    let read =
        |topology: &Path| Trajectory::open(&sample_path("ramp.xtc"), Some(topology))?.frame(1, &Wanted::default());
    assert_eq!(read(&topology.path).unwrap().elements.unwrap().names, ["Ar"]);
    assert!(read(&sample_path("ions.gro")).unwrap_err().to_string().contains("has 12 atoms, but the topology"));
    assert!(File::sample("ramp.dcd").open().take_notices()[0].text().contains("--topology"));
}

#[test]
fn xtc_agrees_with_molly() {
    let mut random = rand_pcg::Pcg64::seed_from_u64(1);
    // Atoms, the side of the box and the step between neighbours: plain, dense, like water, and past 64 and 72 bits.
    for (atoms, side, step) in [(9, 1.0, 1.0), (500, 1.0, 1.0), (3000, 9.0, 0.1), (300, 9e3, 0.3), (300, 4e4, 0.3)] {
        let mut positions: Vec<f32> = Vec::new();
        for index in 0..3 * atoms {
            let is_near = index >= 3 && index / 3 % 13 % 4 != 0;
            let (from, reach) = if is_near { (positions[index - 3], step) } else { (0.0, side) };
            positions.push(from + random.random_range(-0.5..0.5) * reach);
        }
        for magic in [molly::Magic::Xtc1995, molly::Magic::Xtc2023] {
            let mut writer = molly::XTCWriter::new_with_magic(Vec::new(), magic);
            let mut theirs = molly::Frame { positions: positions.clone(), precision: 1000.0, ..Default::default() };
            (0..2).for_each(|_| writer.write_frame(&theirs).unwrap());
            let ours = File::new("a.xtc", &writer.file).frame(1);
            molly::XTCReader::new(&writer.file[..]).read_frame(&mut theirs).unwrap();
            assert_eq!(ours.spheres.len(), atoms);
            for (ours, theirs) in ours.spheres.iter().flat_map(|sphere| &sphere[..3]).zip(theirs.positions) {
                assert!((ours - 10.0 * theirs).abs() <= 1e-6 * ours.abs(), "{atoms} atoms: {ours} and {theirs}");
            }
        }
    }
}

#[test]
fn dcd_in_either_byte_order_with_fixed_atoms() {
    for (is_big_endian, marker) in [(false, 4), (true, 4), (false, 8), (true, 8)] {
        let number = |value: u64, size: usize| {
            if is_big_endian { value.to_be_bytes()[8 - size..].to_vec() } else { value.to_le_bytes()[..size].to_vec() }
        };
        let words = |values: &[u32]| values.iter().flat_map(|&value| number(value.into(), 4)).collect::<Vec<u8>>();
        let reals = |values: &[f32]| words(&values.iter().map(|value| value.to_bits()).collect::<Vec<_>>());
        let cell = |values: [f64; 6]| values.map(|value| number(value.to_bits(), 8)).concat();
        // The count of frames is left at zero, as in a run that was killed.
        let mut controls = [0; 20];
        controls[8] = 2;
        controls[10] = 1;
        controls[19] = 24;
        let records = [
            vec![[b"CORD", &words(&controls)[..]].concat(), words(&[0]), words(&[3]), words(&[2])],
            vec![
                cell([10.0, 120.0, 20.0, 90.0, 90.0, 30.0]),
                reals(&[1.0, 2.0, 3.0]),
                reals(&[4.0; 3]),
                reals(&[9.0; 3]),
            ],
            vec![cell([10.0, -2.0, 20.0, 0.0, 0.0, 30.0]), reals(&[7.0]), reals(&[8.0]), reals(&[6.0])],
        ];
        let framed = |record: &Vec<u8>| {
            let length = number(record.len() as u64, marker);
            [&length[..], record, &length].concat()
        };
        let file = File::new("a.dcd", records.iter().flatten().flat_map(framed).collect::<Vec<u8>>());
        assert_eq!(file.open().frame_count().unwrap(), 2);
        assert_near(&file.frame(0).cell.unwrap().edges, &HEXAGONAL);
        let frame = file.frame(1);
        assert_positions(&frame, &[[1.0, 4.0, 9.0], [7.0, 8.0, 6.0], [3.0, 4.0, 9.0]]);
        assert_near(&frame.cell.unwrap().edges, &[[10.0, -2.0, 0.0], [-2.0, 20.0, 0.0], [0.0, 0.0, 30.0]]);
    }
}

fn npy(kind: &str, by_columns: &str, shape: &str, data: &[u8]) -> File {
    let header = format!("{{'descr': {kind}, 'fortran_order': {by_columns}, 'shape': {shape}, }}\n");
    File::new(
        "a.npy",
        [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data].concat(),
    )
}

#[test]
fn npy_of_any_number_type_and_order() {
    for file in [
        npy("'>f8'", "False", "(2, 4)", &[1.0, 2.0, 3.0, 4.0, -5.0, 6.0, 7.0, 8.0].map(f64::to_be_bytes).concat()),
        npy("'<i2'", "True", "(2L, 4L)", &[1, -5, 2, 6, 3, 7, 4, 8].map(i16::to_le_bytes).concat()),
    ] {
        assert_positions(&file.frame(0), &[[1.0, 2.0, 3.0], [-5.0, 6.0, 7.0]]);
        assert_eq!(radii(&file.frame(0)), [4.0, 8.0]);
    }
    npy("'<f4'", "False", "(100, 100)", &[]).refused("a shape such as");
    npy("[('a', '<f4')]", "False", "(1,)", &[0; 4]).refused("fields for x, y and z");
    npy("'|O'", "False", "(1, 3)", &[]).refused("plain numbers");
    npy("'<f4'", "False", "(1000, 3)", &[0; 12]).refused("12000 bytes");
    npy("'<f4'", "False", "(3000000000, 3)", &[]).refused("limit");
    npy("'<f4'", "False", "(1, 3)", &[0xff; 12]).refused("row 0");
}

#[test]
fn npy_transposed_or_in_half_precision() {
    let points: Vec<[f64; 3]> = (0..20).map(|at| [at, at + 20, at + 40].map(f64::from)).collect();
    let by_rows: Vec<u8> = points.as_flattened().iter().map(|&value| value as u8).collect();
    assert_positions(&npy("'|u1'", "False", "(3, 20)", &Vec::from_iter(0..60)).frame(0), &points);
    assert_positions(&npy("'|u1'", "True", "(3, 20)", &by_rows).frame(0), &points);
    assert_positions(&npy("'<f2'", "False", "(1, 3)", &[0, 0x3c, 0, 0xc0, 0, 0x38]).frame(0), &[[1.0, -2.0, 0.5]]);
}

#[test]
fn npy_with_more_columns_or_named_fields() {
    let frame = npy("'|u1'", "False", "(5, 6)", &[1, 2, 3, 255, 0, 51].repeat(5)).frame(0);
    assert_positions(&frame, &[[1.0, 2.0, 3.0]; 5]);
    assert_eq!((&frame.colors[..], frame.has_radius), (&[[255, 0, 51]; 5][..], false));

    let kind = "[('type', '|u1'), ('note', '<U1'), ('pos', '|i1', (3,)), ('diameter', '>i2'), ('q', '|i1')]";
    let records = [[7, 65, 0, 0, 0, 1, 2, 3, 0, 5, 255], [8, 66, 0, 0, 0, 4, 5, 6, 0, 2, 1]];
    let frame = npy(kind, "False", "(2,)", records.as_flattened()).frame(0);
    assert_positions(&frame, &[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]);
    assert_eq!((radii(&frame), names(&frame.types)), (vec![2.5, 1.0], "7 8".into()));
    assert_eq!(column(&frame, "q"), [-1.0, 1.0]);
}
