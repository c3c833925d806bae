//! Dumps of LAMMPS and LIGGGHTS.

use crate::*;

fn dump(bounds: &str, columns: &str, rows: &str) -> File {
    let count = rows.lines().count();
    let head = format!("ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n{count}\nITEM: BOX BOUNDS {bounds}\n");
    File::new("dump", format!("{head}ITEM: ATOMS {columns}\n{rows}"))
}

#[test]
fn columns_radii_and_box() {
    let frame = File::sample("grains.lammpstrj").frame(0);
    assert_positions(&frame, &[[1.5, 2.5, 3.5], [4.0, -4.0, 6.0], [7.0, 0.125, 9.0]]);
    assert_eq!((radii(&frame), names(&frame.types)), (vec![0.5, 0.25, 1.0], "1 2 1".into()));
    assert_eq!(frame.column_names, ["id", "type", "diameter", "vx"]);
    assert_eq!(column(&frame, "vx"), [-0.25, 1e-5, 3.0]);
    let cell = frame.cell.unwrap();
    assert_eq!((cell.corner.y, cell.periodic), (-5.0, [true, true, false]));
}

#[test]
fn only_what_is_wanted_is_kept() {
    let wanted = Wanted { columns: vec!["VX".into(), "absent".into()], skip_labels: true, paired: Vec::new() };
    let frame = File::sample("grains.lammpstrj").open().frame(0, &wanted).unwrap();
    assert_eq!((frame.columns.len(), &*frame.columns[0].name, frame.types), (1, "vx", None));
}

#[test]
fn scaled_coordinates_in_a_tilted_box() {
    // The corner is (1, 2, 3) and the edges are (10, 0, 0), (2, 10, 0) and (-2, 1, 10).
    let frame = File::sample("grains.lammpstrj").frame(1);
    assert_positions(&frame, &[[1.0, 2.0, 3.0], [4.5, 5.5, 13.0]]);
    assert_eq!(names(&frame.elements), "Cu Zn");
    let general = dump("abc origin pp pp pp\n10 0 0 1\n2 10 0 2\n-2 1 10 3", "xsu ysu zsu", "0.5 0.25 1\n");
    assert_positions(&general.frame(0), &[[4.5, 5.5, 13.0]]);
}

#[test]
fn every_kind_of_coordinate() {
    for (columns, row, expected) in [
        ("xu yu zu x y z", "31 32 33 1 2 3", [1.0, 2.0, 3.0]),
        ("ID TYPE X Y Z", "1 1 1 2 3", [1.0, 2.0, 3.0]),
        ("zu xs y", "33 0.5 2", [0.0, 2.0, 33.0]),
        ("id xs ys", "1 0.75 1", [5.0, 10.0, 0.0]),
        ("", "1 1 0.5 0.75 1", [0.0, 5.0, 10.0]),
    ] {
        assert_positions(&dump("\n-10 10\n-10 10\n-10 10", columns, row).frame(0), &[expected]);
    }
}

#[test]
fn a_pour_may_start_empty_and_units_last() {
    let empty = "ITEM: UNITS\nmetal\nITEM: TIME\n0\nITEM: NUMBER OF ATOMS\n0\nITEM: ATOMS id x y z radius\n";
    let file = File::new("pour.liggghts", format!("{empty}{}", sample_text("grains.lammpstrj")));
    assert_eq!((file.open().frame_count().unwrap(), file.frame(0).spheres.len()), (3, 0));
    assert!(file.frame(2).in_angstrom);
}

#[test]
fn a_topology_is_matched_by_id() {
    let mut file = Trajectory::open(&sample_path("grains.lammpstrj"), Some(&sample_path("water.xyz"))).unwrap();
    let frame = file.frame(0, &Wanted::default()).unwrap();
    assert_positions(&frame, &[[4.0, -4.0, 6.0], [1.5, 2.5, 3.5], [7.0, 0.125, 9.0]]);
    assert_eq!((names(&frame.elements), names(&frame.types), frame.columns.len()), ("O H H".into(), "2 1 1".into(), 0));
}

#[test]
fn errors_give_the_line() {
    let cube = "pp pp pp\n0 1\n0 1\n0 1";
    for (bounds, columns, rows, line, words) in [
        (cube, "id vx vy vz", "1 0 0 0\n", 9, "columns of coordinates"),
        (cube, "x y z", "0 0 0\n0 0 0 1 1 1\n", 11, "expected 3 columns (x y z), found 6"),
        (cube, "x y z radius", "0 0 0 -1\n", 10, "zero or more for radius"),
        ("xy xz yz\n0 1 0\n0 1\n0 1 0", "x y z", "0 0 0\n", 7, "3 numbers for the box"),
    ] {
        assert_eq!(dump(bounds, columns, rows).refused(words).line(), Some(line));
    }
    File::new("a.dump", "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ENTRIES\n0\n").refused("not atoms");
}

#[test]
fn colours_from_ovito() {
    let text = "ITEM: NUMBER OF ATOMS\n1\nITEM: ATOMS x y z ColorR ColorG ColorB\n1 2 3 1.0 0.0 0.2\n";
    assert_eq!(File::new("a.dump", text).frame(0).colors, [[255, 0, 51]]);
}

#[test]
fn ids_need_not_be_consecutive_or_distinct() {
    for ids in [[7, 5, 6], [90, 2, 11], [7, 5, 5]] {
        let rows = String::from_iter(ids.iter().zip([2, 0, 1]).map(|(id, x)| format!("{id} {x} 0 0\n")));
        let file =
            File::new("a.dump", format!("ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n3\nITEM: ATOMS id x y z\n{rows}"));
        let mut named = Trajectory::open(&file.path, Some(&sample_path("water.xyz"))).unwrap();
        assert_positions(&named.frame(0, &Wanted::default()).unwrap(), &[[0.0; 3], [1.0, 0.0, 0.0], [2.0, 0.0, 0.0]]);
    }
}
