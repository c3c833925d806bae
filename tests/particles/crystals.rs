//! Crystal CIF and its symmetry.

use super::*;

const SITES: &str = "loop_\n_atom_site_label\n_atom_site_fract_x\n_atom_site_fract_y\n_atom_site_fract_z\n";
const CUBE: &str = "8 8 8 90 90 90";
const HEXAGON: &str = "5 5 13 90 90 120";
const GENERAL: &str = "C 0.0713 0.1931 0.3377";

fn block(cell: &str, symmetry: &str, sites: &str) -> String {
    let tags = ["length_a", "length_b", "length_c", "angle_alpha", "angle_beta", "angle_gamma"];
    let cell: String = tags.iter().zip(cell.split(' ')).map(|(tag, value)| format!("_cell_{tag} {value}\n")).collect();
    format!("data_a\n{cell}{symmetry}\n{SITES}{sites}\n")
}

fn named(cell: &str, name: &str, sites: &str) -> File {
    File::new("a.cif", block(cell, &format!("_symmetry_space_group_name_H-M '{name}'"), sites))
}

fn fractions(frame: &Frame) -> Vec<DVec3> {
    let [a, b, c] = frame.cell.unwrap().edges;
    let inverse = spherule::glam::DMat3::from_cols(a, b, c).inverse();
    positions(frame).into_iter().map(|place| inverse * place).collect()
}

/// The positions, in an order and precision in which they can be compared.
fn sorted(frame: &Frame) -> Vec<[i32; 3]> {
    let mut all: Vec<_> = fractions(frame).iter().map(|place| (place * 1e4).round().as_ivec3().to_array()).collect();
    all.sort_unstable();
    all
}

fn said(file: &File) -> String {
    let mut open = file.open();
    open.frame(0, &Wanted::default()).unwrap();
    open.take_notices().iter().map(ToString::to_string).collect()
}

/// The totals are those of gemmi 0.7.5's operators for the same names.
#[test]
fn every_setting_has_the_operators_of_the_tables() {
    let settings = include_str!("../../src/formats/particles/crystal_cif/settings.txt").lines();
    let names = settings.map(|line| format!("_space_group_name_H-M_alt '{}'", line.split('|').nth(1).unwrap()));
    let file = File::new("a.cif", names.map(|name| block("40 40 40", &name, GENERAL)).collect::<String>());
    let mut file = file.open();
    assert_eq!((file.format_name(), file.frame_count().unwrap()), ("CIF", 556));
    let all: Vec<_> = (0..556).flat_map(|at| fractions(&file.frame(at, &Wanted::default()).unwrap())).collect();
    let moment: f64 = all.iter().map(|at| at.x * at.y.powi(2) + at.y * at.z.powi(3) + at.z * at.x.powi(4)).sum();
    assert_eq!(all.len(), 7648);
    assert!((moment - 3_053.150_226).abs() < 1e-3, "{moment}");
}

#[test]
fn a_group_is_known_by_all_its_spellings() {
    for (cell, spellings) in [
        ("7 8 9 90 100 90", "P 1 21/c 1|P21/c|P2(1)/c|P2_1/c|P 2~1~/c|P2₁/c|p 21/C (No. 14)|14"),
        ("7 8 9 90 90 100", "P 1 1 21/n|P21/n"),
        ("7 8 9", "P n m a|P 21/n 21/m 21/a|62"),
        ("7 8 9", "C m c a|Cmce|C 2/m 2/c 21/e"),
        ("7 8 9", "A c a m|A b a m|Aeam"),
        ("7 7 9", "P 42/m n m|P 42/m 21/n 2/m|P4_2/mnm"),
        (CUBE, "F m -3 m|Fm3m|F 4/m -3 2/m|Fm3\u{305}m|Fm\u{2212}3m|225"),
        (CUBE, "F d -3 m :1|F d -3 m S|Fd3m:1|Fd-3m (origin choice 1)|227:1"),
        (CUBE, "F d -3 m :2|F d -3 m Z|F 41/d -3 2/m :2|F d -3 m {origin 2}"),
        (CUBE, "P a -3|Pa3|P 21/a -3"),
        (HEXAGON, "R -3 m :H|R-3m|H -3 m|R -3 m HR|R -3 2/m|166"),
        ("6 6 6 70 70 70", "R -3 m :R|R-3m|R -3 m R|166"),
        (HEXAGON, "P 63/m m c|P 63/m 2/m 2/c|P6(3)/mmc"),
        (HEXAGON, "P -3 1 m|P -3 1 2/m"),
    ] {
        let found: Vec<_> =
            spellings.split('|').map(|name| (sorted(&named(cell, name, GENERAL).frame(0)), name)).collect();
        found.iter().for_each(|(places, name)| assert!(*places == found[0].0 && places.len() > 3, "{name}"));
    }
}

#[test]
fn operators_come_before_hall_symbols_and_those_before_names() {
    let expected = sorted(&named("7 8 9", "P 1 21/c 1", GENERAL).frame(0));
    for symmetry in [
        "loop_\n_symmetry_equiv_pos_as_xyz\n'+X,+Y,+Z' '-x, 1/2+y, 1/2-z'\n-x,-y,-z\nx,-y+.5,z-0.5",
        "loop_\n_space_group_symop.id\n_space_group_symop.operation_xyz\n1 -x, y+1/2, -z+1/2\n2 -x, -y, -z\n3 x, 1/2-y, 1/2+z",
        "_space_group_name_Hall '-P 2ybc'",
        "_symmetry_space_group_name_Hall '-P 2yn (x-z,y,z)'",
    ] {
        let text = block("7 8 9", &format!("_space_group_name_H-M_alt 'P 1'\n{symmetry}"), GENERAL);
        assert_eq!(sorted(&File::new("a", text).frame(0)), expected, "{symmetry}");
    }
}

#[test]
fn an_unstated_origin_is_the_one_that_leaves_the_atoms_room() {
    for (sites, count, origin) in [
        ("Si 0 0 0", 8, "origin 1"),
        ("Si .125 .125 .125", 8, "origin 2"),
        ("Mg .125 .125 .125\nAl .5 .5 .5\nO .263 .263 .263", 56, "origin 2"),
        ("Mg 0 0 0\nAl .625 .625 .625\nO .388 .388 .388", 56, "origin 1"),
    ] {
        let file = named(CUBE, "Fd-3m", sites);
        assert_eq!(file.frame(0).spheres.len(), count);
        assert!(said(&file).contains(origin), "{sites}");
    }
}

#[test]
fn rounded_and_outlying_sites_give_each_position_once() {
    for site in ["Mg 0.333 0.667 0.25", "Mg 0.33 0.67 1.25", "Mg -2/3 0.6667(2) 0.250(1)"] {
        let frame = named("3.2 3.2 5.2 90 90 120", "P63/mmc", site).frame(0);
        assert_eq!(sorted(&frame), [[3333, 6667, 2500], [6667, 3333, 7500]], "{site}");
        assert!(frame.is_unit_cell && frame.in_angstrom);
    }
}

#[test]
fn a_shared_position_shows_its_commonest_element() {
    let sites = "_atom_site_occupancy\nFe1 0 0 0 0.2\nMg1 0 0 0 0.7\nO1 0.52 0.5 0.5 0.5\nH1 ? ? ? 1";
    let file = named(CUBE, "P -1", sites);
    let frame = file.frame(0);
    assert_eq!((names(&frame.elements), names(&frame.types)), ("Mg O O".into(), "Mg1 O1 O1".into()));
    assert_eq!(column(&frame, "occupancy"), [0.9, 0.5, 0.5]);
    assert!(said(&file).contains("shared") && said(&file).contains("no coordinates"));
}

#[test]
fn elements_come_from_type_symbols_or_labels() {
    let elements = |formula: &str, labels: &str| {
        let rows = labels.split(' ').zip(1..).map(|(label, at)| format!("{label} 0.{at} 0 0\n"));
        let text = block(CUBE, &format!("_chemical_formula_sum '{formula}'"), &rows.collect::<String>());
        names(&File::new("a.cif", text).frame(0).elements)
    };
    assert_eq!(elements("?", "SI1 CA2 OW1 HO1 NH1 C8A'"), "Si Ca O H N C");
    assert_eq!(elements("?", "FeM1 Ca CA Wat3 O-H1 Cl1 T1"), "Fe Ca C O O Cl X");
    assert_eq!(elements("C2 H5 N O2", "CA CO1 NA"), "C C N");
    let stated = named(CUBE, "P1", "_atom_site_type_symbol\nA 0 0 0 Si4+\nB .5 0 0 O2-\nC 0 .5 0 OH-").frame(0);
    assert_eq!(names(&stated.elements), "Si O O");
}

#[test]
fn blocks_with_atoms_are_frames() {
    let notes = format!("data_global\n_publ_section_title\n;\n{};\n", "A long paper.\n".repeat(6000));
    let blocks = [block(CUBE, "", GENERAL), block("9 9 9", "_space_group_IT_number 2", GENERAL)];
    let file = File::new("a.cif", format!("{notes}{}{notes}", blocks.concat()));
    assert_eq!(file.open().frame_count().unwrap(), 2);
    assert_eq!([0, 1].map(|at| file.frame(at).spheres.len()), [1, 2]);
}

#[test]
fn faults_are_named_with_their_lines() {
    let good = block(CUBE, "_space_group_name_H-M_alt 'P -1'", "C 0.1 0.2 0.3\nO 0.4 0.5 0.6");
    for (old, new, line, words) in [
        ("'P -1'", "'Q 7'", Some(8), "space group"),
        ("_space_group_name_H-M_alt 'P -1'", "_symmetry_equiv_pos_as_xyz x,x,z", Some(8), "symmetry operator"),
        ("0.2", "0,2", Some(14), "a number for `_atom_site_fract_y`"),
        ("0.2 ", "", Some(14), "4 values"),
        ("_b 8", "_b -8", Some(3), "a length"),
        ("_cell_length_c 8\n", "", None, "_cell_length_c"),
    ] {
        assert_eq!(File::new("a.cif", good.replace(old, new)).refused(words).line(), line, "{words}");
    }
    assert!(said(&named("7 8 9", "Fm-3m", GENERAL)).contains("lacks the symmetry"));
}

fn count(frame: &Frame, element: &str) -> usize {
    names(&frame.elements).split(' ').filter(|&own| own == element).count()
}

#[test]
fn origins_with_equal_room_are_told_by_formula_multiplicities_or_charges() {
    let laves = "Mg 0 0 0\nCu .625 .625 .625";
    let counted = "_atom_site_symmetry_multiplicity\nMg 0 0 0 8\nCu .625 .625 .625 16";
    for (name, formula, sites, element, expected) in [
        ("Pn-3m", "Cu2 O", "Cu .25 .25 .25\nO 0 0 0", "Cu", 4),
        ("Pn-3m", "?", "Cu .25 .25 .25\nO 0 0 0", "Cu", 4),
        ("Pn-3m", "?", "Cu 0 0 0\nO .25 .25 .25", "Cu", 4),
        ("Fd-3m", "?", "Si 0 0 0\nO .125 .125 .125", "O", 16),
        ("Fd-3m", "Cu2 Mg", laves, "Cu", 16),
        ("Fd-3m", "MgCu2", laves, "Cu", 16),
        ("Fd-3m", "Cu Mg2", laves, "Cu", 8),
        ("Fd-3m", "?", counted, "Cu", 16),
    ] {
        let items = format!("_chemical_formula_sum '{formula}'\n_space_group_name_H-M_alt {name}");
        let file = File::new("a.cif", block(CUBE, &items, sites));
        assert_eq!(count(&file.frame(0), element), expected, "{formula} {sites}");
        assert!(!said(&file).contains("warning"));
    }
    let said = said(&named(CUBE, "Fd-3m", laves));
    assert!(said.starts_with("warning") && said.contains("`F d -3 m :1`"), "{said}");
}

#[test]
fn the_sites_of_one_element_count_together() {
    let file = named(CUBE, "P 1", "_atom_site_occupancy\nSr1 0 0 0 .3\nLa1 0 0 0 .2\nLa2 0 0 0 .2");
    assert_eq!(names(&file.frame(0).types), "La1");
    assert!(said(&file).contains("1 position is"));
}

#[test]
fn lettered_disorder_groups_are_numbered() {
    let groups = |codes: &str| {
        let rows: String = codes.split(' ').zip(1..).map(|(code, at)| format!("C 0.{at} 0 0 {code}\n")).collect();
        column(&named(CUBE, "P 1", &format!("_atom_site_disorder_group\n{rows}")).frame(0), "disorder_group")
    };
    assert_eq!(groups(". B A B"), [0.0, 2.0, 1.0, 2.0]);
    assert_eq!(groups("2 A -1 ?"), [2.0, 3.0, -1.0, 0.0]);
}

#[test]
fn the_capitals_of_a_peptide_are_not_metals() {
    let file = named(CUBE, "P 1", "CA1 0 0 0\nCB1 .1 0 0\nCD1 .2 0 0\nNE1 .3 0 0\nHG1 .4 0 0\nCL1 .5 0 0");
    assert_eq!(names(&file.frame(0).elements), "C C C N H Cl");
    assert!(said(&file).contains("CA as C, CD as C, CL as Cl"));
}
