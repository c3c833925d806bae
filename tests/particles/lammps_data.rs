//! LAMMPS data files, alone and as topologies.

use crate::*;
use spherule::ErrorKind;

const BOX: &str = "0 9 xlo xhi\n0 9 ylo yhi\n0 9 zlo zhi\n";

/// A file of two types, with more `header` lines, and these `rows` under `Atoms` and its `hint`.
fn data(header: &str, hint: &str, rows: &str, after: &str) -> File {
    let count = rows.lines().count();
    File::new(
        "data.x",
        format!("title\n\n{count} atoms\n2 atom types\n{header}\n{BOX}\nAtoms {hint}\n\n{rows}\n\n{after}"),
    )
}

fn check_formate(frame: &Frame) {
    assert_positions(frame, &[[2.1, 4.6, 0.0], [1.0, 4.0, 0.0], [1.0, 2.9, 0.0], [-0.1, 4.6, 0.0]]);
    assert_eq!([names(&frame.types), names(&frame.elements)], ["o- c2 hc o-", "O C H O"]);
    assert_eq!(frame.bonds, [[1, 3], [0, 1], [1, 2]]);
    assert_eq!(column(frame, "vx"), [3.0, 1.0, 4.0, 2.0]);
    assert_eq!(column(frame, "iz"), [0.0, -1.0, 0.0, 0.0]);
    assert_eq!(column(frame, "q"), [-0.75, 0.5, 0.0, -0.75]);
    assert_eq!(column(frame, "mass"), [15.999, 12.011, 1.008, 15.999]);
    let cell = frame.cell.unwrap();
    assert_near(&[cell.corner], &[[-2.0, 1.0, -5.0]]);
    assert_near(&cell.edges, &[[10.0, 0.0, 0.0], [2.0, 10.0, 0.0], [-1.0, 1.5, 12.0]]);
    assert!(frame.has_all_bonds && frame.in_angstrom && frame.step == Some(500));
}

#[test]
fn sections_refer_to_atoms_by_id_in_any_order() {
    let text = sample_text("formate.data");
    check_formate(&File::new("any name", &text).frame(0));
    let starts =
        ["Atom Type", "Masses", "Bond Coeffs", "Atoms", "Velocities", "Bonds"].map(|name| text.find(name).unwrap());
    let ends = starts.into_iter().skip(1).chain([text.len()]);
    let sections: Vec<_> = starts.into_iter().zip(ends).map(|(start, end)| &text[start..end]).collect();
    let reversed: String = [&text[..starts[0]]].into_iter().chain(sections.into_iter().rev()).collect();
    check_formate(&File::new("a.lmp", reversed.replace(" # full", "")).frame(0));
    assert_eq!(File::new("a.data", &text).open().frame_count().unwrap(), 1);
}

#[test]
fn each_style_has_its_own_columns() {
    let styles = [
        ("atomic", "1 2 3.5 4.5 5.5"),
        ("charge", "1 2 -1 3.5 4.5 5.5"),
        ("bond", "1 8 2 3.5 4.5 5.5"),
        ("full/kk", "1 8 2 -1 3.5 4.5 5.5"),
        ("sphere", "1 2 0.5 9 3.5 4.5 5.5"),
        ("dipole", "1 2 -1 3.5 4.5 5.5 0 0 1"),
        ("template", "1 8 1 1 2 3.5 4.5 5.5"),
        ("hybrid sphere full", "1 2 3.5 4.5 5.5 0.5 9 8 -1"),
    ];
    for (style, row) in styles {
        for flags in ["", " 0 -3 1"] {
            let frame = data("", &format!("# {style}"), &format!("{row}{flags}"), "").frame(0);
            assert_positions(&frame, &[[3.5, 4.5, 5.5]]);
            assert_eq!(names(&frame.types), "2", "{style}");
            assert_eq!(radii(&frame), Vec::from_iter(style.contains("sphere").then_some(0.25)));
            assert!(if flags.is_empty() {
                !frame.column_names.contains(&"iy".into())
            } else {
                column(&frame, "iy") == [-3.0]
            });
        }
    }
}

#[test]
fn a_file_without_a_hint_is_told_by_its_rows_and_sections() {
    let either = "1 1 2 3.5 4.5 5.5\n2 2 1 1.5 1.5 1.5";
    let wide = "1 1 2 1 3.5 4.5 5.5";
    let cases = [
        ("", "1 2 3.5 4.5 5.5 0 0 1", "", "atomic"),
        ("", "1 1 2 3.5 4.5 5.5\n2 2 -2 1.5 1.5 1.5", "", "charge"),
        ("", "1 1 0.0 3.5 4.5 5.5 0 0 1", "", "charge"),
        ("", "1 1 2 3.5 4.5 5.5\n2 3 1 1.5 1.5 1.5", "", "molecular"),
        ("1 bonds", either, "Bonds\n\n1 1 1 2", "molecular"),
        ("", either, "Pair Coeffs # lj/cut/coul/long\n\n1 1 1\n2 1 1", "charge"),
        ("", "1 1 0.5 2500 3.5 4.5 5.5", "", "sphere"),
        ("", wide, "Masses\n\n1 1\n2 1", "full"),
        ("", wide, "Velocities\n\n1 0 0 0 0 0 0", "sphere"),
        ("", "1 1 0 3.5 4.5 5.5 0.6 0.8 0", "", "dipole"),
        ("1 ellipsoids", "1 1 1 1 3.5 4.5 5.5", "Ellipsoids\n\n1 3 1 1 1 0 0 0", "ellipsoid"),
    ];
    for (header, rows, after, style) in cases {
        let file = data(header, "", rows, after);
        let mut open = file.open();
        assert_near(&positions(&open.frame(0, &Wanted::default()).unwrap())[..1], &[[3.5, 4.5, 5.5]]);
        let notices = open.take_notices();
        assert!(notices[0].is_note() && notices[0].text().contains(&format!("`{style}`")), "{notices:?}");
    }
    for rows in [either, wide] {
        assert_eq!(data("", "", rows, "").refused("atom_style").kind(), ErrorKind::Ambiguous);
    }
    let file = data("", "", either, "");
    assert_eq!(names(&file.told("atom_style = 'charge'").unwrap().types), "1 2");
    assert_eq!(names(&file.told("atom_style = 'angle'").unwrap().types), "2 1");
    assert!(file.told("atom_style = 'full'").unwrap_err().to_string().contains("these rows have 6"));
}

#[test]
fn the_parts_of_a_hybrid_style_are_told_as_far_as_they_can_be() {
    let read = |header: &str, extra: &str| data(header, "# hybrid", &format!("1 2 3.5 4.5 5.5 {extra}"), "").frame(0);
    assert_eq!(radii(&read("1 bond types", "0.5 2500.0 7")), [0.25]);
    assert_eq!(radii(&read("1 bond types", "7 0.5 2500.0 0 0 0")), [0.25]);
    assert_eq!(read("", "0.5 2.5 0").column_names[2..], ["diameter", "density", "column_8"]);
    assert_eq!(read("", "1 1 1").column_names[2..], ["column_6", "column_7", "column_8"]);
}

#[test]
fn ellipsoids_and_a_general_box_are_read() {
    let text = "\n2 atoms\n1 ellipsoids\n1 atom types\n1 2 0 avec\n-2 1 0 bvec\n0 1 3 cvec\n5 6 7 abc origin\n\n\
                Ellipsoids\n\n2 3 2 1 0 0 1 0\n\nAtoms # ellipsoid\n\n1 1 0 1 5 7 8\n2 1 1 1 5 8 8\n";
    let frame = File::new("a", text).frame(0);
    assert_eq!(
        ["shapex", "shapez", "quatw", "quatj"].map(|name| column(&frame, name)),
        [[0.0, 3.0], [0.0, 1.0], [1.0, 0.0], [0.0, 1.0]]
    );
    let cell = frame.cell.unwrap();
    assert_near(
        &[&cell.edges[..], &[cell.corner]].concat(),
        &[[1.0, 2.0, 0.0], [-2.0, 1.0, 0.0], [0.0, 1.0, 3.0], [5.0, 6.0, 7.0]],
    );
}

#[test]
fn masses_and_their_comments_give_elements() {
    let elements =
        |masses: &str| names(&data("", "", "1 1 0 0 0\n2 2 1.5 0 0", &format!("Masses\n\n{masses}")).frame(0).elements);
    assert_eq!(elements("1 63.546\n2 16.0 # water"), "Cu O");
    assert_eq!(elements("1 15.035 # CH3\n2 14.027 # CH2"), "C C");
    assert_eq!(elements("1 1.0 # Polymer\n2 1.0 # Solvent"), "");
    assert_eq!(elements("1 72 # P4\n2 72 # C1"), "");
}

#[test]
fn counts_and_ids_that_are_wrong_are_refused() {
    let text = sample_text("formate.data");
    let changed = |old: &str, new: &str| File::new("a.data", text.replacen(old, new, 1));
    changed("4 atoms", "3 atoms").refused("more than the 3 atoms");
    changed("4 atoms", "5 atoms").refused("count of atoms");
    changed("4 atoms", "1999999 atoms").refused("cannot fit");
    changed("3 bonds", "2 bonds").refused("more than the 2 bonds");
    changed("3 bonds", "99999999999999 bonds").refused("after 3 of the");
    assert_eq!(changed("3 2 10 41", "3 2 10 42").refused("names atom 42").line(), Some(48));
    changed("41 7 3", "30 7 3").refused("two atoms have the id 30");
    File::new("in.lmp", "units real\nread_data a.data\n").refused("input script");
    assert_positions(&File::new("table.data", "1.5 2 3\n4 5 6.5\n").frame(0), &[[1.5, 2.0, 3.0], [4.0, 5.0, 6.5]]);
}

#[test]
fn it_names_and_bonds_a_dump_of_some_atoms_in_any_order() {
    let dump = File::new(
        "a",
        "ITEM: TIMESTEP\n7\nITEM: NUMBER OF ATOMS\n3\nITEM: ATOMS id x y z\n41 3 0 0\n10 1 0 0\n30 2 0 0\n",
    );
    let wanted = Wanted { columns: ["q", "ix", "vx"].map(String::from).into(), ..Wanted::default() };
    let frame = Trajectory::open(&dump.path, Some(&sample_path("formate.data"))).unwrap().frame(0, &wanted).unwrap();
    assert_positions(&frame, &[[1.0, 0.0, 0.0], [2.0, 0.0, 0.0], [3.0, 0.0, 0.0]]);
    assert_eq!(names(&frame.elements), "C O H");
    assert_eq!(frame.bonds, [[1, 0], [0, 2]]);
    assert_eq!(column(&frame, "q"), [0.5, -0.75, 0.0]);
    assert_eq!(frame.columns.len(), 1, "image flags and velocities are of the topology's own moment");
}

#[test]
fn it_says_where_the_cell_of_a_dcd_file_stands() {
    let rows: String = (1..=12).map(|id| format!("{id} 1 0 0 0\n")).collect();
    let text =
        format!("\n12 atoms\n-3 7 xlo xhi\n2 19.320508 ylo yhi\n-9 21 zlo zhi\n-10 0 0 xy xz yz\n\nAtoms\n\n{rows}");
    let topology = File::new("a.data", text);
    let mut file = Trajectory::open(&sample_path("ramp.dcd"), Some(&topology.path)).unwrap();
    assert_near(&[file.frame(1, &Wanted::default()).unwrap().cell.unwrap().corner], &[[-3.0, 2.0, -9.0]]);
    assert!(file.take_notices()[0].text().contains("`atomic`"));
}

#[test]
fn what_lammps_wrote_without_masses_or_spins_is_peridynamic() {
    for volume in ["1", "0.5"] {
        let text = format!(
            "LAMMPS data file via write_data, version 29 Sep 2021, timestep = 0\n\n1 atoms\n2 atom types\n{BOX}\n\
             Atoms\n\n1 2 {volume} 1 3 4 5 0 0 0\n\nVelocities\n\n1 0 0 0\n"
        );
        let frame = File::new("a.data", text).frame(0);
        assert_eq!((names(&frame.types), column(&frame, "volume")), ("2".into(), vec![volume.parse().unwrap()]));
    }
}

#[test]
fn a_cut_in_a_section_that_is_not_used_is_reported() {
    let file = data("", "# atomic", "1 1 0 0 0\n2 1 1 0 0\n3 1 2 0 0", "Velocities\n\n1 0 0 0\n2 0");
    let mut open = file.open();
    assert_eq!(open.frame(0, &Wanted::default()).unwrap().spheres.len(), 3);
    assert!(open.take_notices()[0].text().contains("2 of its 3 velocities"));
}

#[test]
fn q_is_read_for_charge() {
    let wanted = Wanted { columns: vec!["charge".into()], ..Wanted::default() };
    let frame = File::sample("formate.data").open().frame(0, &wanted).unwrap();
    assert_eq!(column(&frame, "q"), [-0.75, 0.5, 0.0, -0.75]);
}
