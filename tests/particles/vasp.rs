//! POSCAR, XDATCAR and CHGCAR.

use super::*;

const LATTICE: &str = "2 0 0\n0 3 0\n1 0 4\n";
const DIRECT: &str = "Direct\n0 0 0\n0.5 0.5 0.5\n-0.5 1 0.25\n";
const PLACES: [[f64; 3]; 3] = [[0.0; 3], [3.0, 3.0, 4.0], [-1.5, 6.0, 2.0]];

#[test]
fn every_way_to_write_a_structure_gives_the_same_atoms() {
    let cartesian = "cart\n0 0 0\n1.5 1.5 2\n-0.75 3 1\n";
    for text in [
        format!("\n2.0\n{LATTICE}Ti O\n1 2\n{DIRECT}\n0 0 0\n0 0 0\n0 0 0\n"),
        format!("7\n-192\n{LATTICE}Ti_pv/1a2b O_s\n1 2\n{cartesian}"),
        format!(
            "a\n2 2 2 ! scale\n{LATTICE}Ti O\nO\n1 1\n1\nSelective dynamics\n{}",
            cartesian.replace("1\n", "1 T F T")
        ),
        format!("a\n2 1 4\n2 0 0\n0 6 0\n1 0 2\nTi O\n1 2\n{DIRECT}").replace('\n', "\r\n"),
        format!("rutile TiO2\n2\n{LATTICE}1 2\n{DIRECT}"),
        format!("a\n2\n{LATTICE}1 2\nD\n0 0 0 Ti\n0.5 0.5 0.5 O\n-0.5 1 0.25 O\n"),
    ] {
        let file = File::new("structure", &text);
        let frame = file.frame(0);
        assert_positions(&frame, &PLACES);
        assert_eq!((names(&frame.elements).as_str(), file.open().format_name()), ("Ti O O", "POSCAR"), "{text}");
        assert!(frame.is_unit_cell && file.open().frame_count().unwrap() == 1);
    }
}

#[test]
fn a_title_that_does_not_fit_the_counts_gives_no_elements() {
    for title in ["relaxed", "O2Ti", "Sr Ti O"] {
        let frame = File::new("POSCAR", format!("{title}\n2\n{LATTICE}1 2\n{DIRECT}")).frame(0);
        assert_eq!((frame.elements, names(&frame.types).as_str()), (None, "1 2 2"));
    }
}

#[test]
fn a_trajectory_keeps_its_last_header() {
    let header = |scale: u32| format!("run\n{scale}\n{LATTICE}Li\n1\n");
    let frame = |step: u32| format!("Direct configuration= {step}\n0.5 0 0\n");
    let text = [header(1), frame(1), frame(2), header(3), frame(3), frame(4), header(4)].concat();
    let file = File::new("run", text);
    let mut open = file.open();
    assert_eq!((open.format_name(), open.frame_count().unwrap()), ("XDATCAR", 4));
    for (index, x) in [(3, 3.0), (1, 1.0), (2, 3.0), (0, 1.0)] {
        let frame = open.frame(index, &Wanted::default()).unwrap();
        assert_positions(&frame, &[[x, 0.0, 0.0]]);
        assert!(frame.step == Some(index as i64 + 1) && !frame.is_unit_cell);
    }
    let early = File::new("XDATCAR", format!("{}\n0.5 0 0\n\n1 0 0\n", header(1)));
    assert_positions(&early.frame(1), &[[2.0, 0.0, 0.0]]);
}

#[test]
fn only_densities_are_divided_by_the_volume() {
    let numbers = "2 1 2\n0.24E+02 0.48E+02-0.72E+02\n0.5-100\naugmentation occupancies 1 2\n7 7\n2 1 2\n24 0 0 24\n";
    let text = format!("a\n1\n{LATTICE}Ti O\n1 2\n{DIRECT}\n{numbers}");
    for (name, unit) in [("CHGCAR", 1.0), ("PARCHG.0012.ALLK", 1.0), ("LOCPOT_slab", 24.0), ("ELFCAR", 24.0)] {
        let grid = File::new(name, &text).frame(0).grid.unwrap();
        assert_eq!(grid.values, [1.0, 2.0, -3.0, 0.0, 1.0, 0.0, 0.0, 1.0].map(|value| value * unit));
        assert_eq!((grid.size, grid.steps[2], grid.names.len()), ([2, 1, 2], DVec3::new(0.5, 0.0, 2.0), 2));
    }
}

#[test]
fn a_grid_may_span_many_blocks() {
    let lines = (0..60_000).map(|line| format!("{0}.0 {0}.25 {0}.5 {0}.75\n", line));
    let text = format!("a\n1\n{LATTICE}Ti O\n1 2\n{DIRECT}\n40 60 100\n{}the end\n", lines.collect::<String>());
    let grid = File::new("LOCPOT", text).frame(0).grid.unwrap();
    assert!(grid.values.iter().copied().eq((0..240_000).map(|at| at as f32 / 4.0)));
}

#[test]
fn faults_are_named_with_their_lines() {
    let good = format!("a\n1\n{LATTICE}Ti O\n1 2\n{DIRECT}\n1 1 2\n3.0 4.0\n");
    for (old, new, line, words) in [
        ("0 3 0", "0 3", 4, "an edge of the cell"),
        ("0 3 0", "4 0 0", 5, "no volume"),
        ("Ti O\n", "Ti O N\n", 7, "3 species and 2 counts"),
        ("O\n1 2", "O\n1 1", 11, "more than the 2 atoms"),
        ("0.5 0.5 0.5", "0.5 nan 0.5", 10, "three coordinates"),
        ("4.0", "****", 14, "a finite number"),
        ("1 1 2", "1 1 3", 14, "after 2 of the 3 numbers"),
    ] {
        assert_eq!(File::new("CHGCAR_1", good.replace(old, new)).refused(words).line(), Some(line), "{words}");
    }
}

#[test]
fn a_trajectory_of_no_atoms_is_refused() {
    let text = "Si\n1\n4 0 0\n0 4 0\n0 0 4\n0 0 0\n.25 .25 .25\n";
    File::new("XDATCAR", text).refused("no atoms");
}
