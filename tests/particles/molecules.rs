//! PDB, mmCIF, GRO and PSF.

use crate::*;

const PEPTIDE: [[f64; 3]; 4] = [[11.0, 12.0, 13.0], [12.0, 12.5, 13.0], [-100.0, -200.0, -300.0], [15.0, 16.0, 17.0]];

fn atom(record: &str, name: &str, residue: &str) -> String {
    format!("{record:6}    1 {name:4} {residue:4}A   1       1.000   2.000   3.000\n")
}

#[test]
fn pdb_keeps_first_locations_and_gives_every_model_the_bonds() {
    let file = File::sample("peptide.pdb");
    let first = file.frame(0);
    let second = file.frame(1);
    assert_positions(&first, &PEPTIDE);
    assert_eq!(positions(&second)[2].x, -110.0);
    for frame in [first, second] {
        assert_eq!((names(&frame.elements), frame.elements_guessed), ("N C S Fe".into(), false));
        assert_eq!((names(&frame.chains), names(&frame.residues)), ("A A A B".into(), "CYS CYS CYS HEM".into()));
        assert_eq!(column(&frame, "b_factor"), [10.0, 11.0, 13.0, 14.0]);
        assert_eq!(column(&frame, "charge"), [1.0, 0.0, 0.0, 2.0]);
        assert_eq!(frame.bonds, [[2, 3]]);
        assert_near(&frame.cell.unwrap().edges, &HEXAGONAL);
        assert!(frame.cell_is_crystal && frame.in_angstrom);
        let unit = &frame.assemblies[0].units[0];
        assert_eq!(unit.members, ["A", "B"]);
        assert_near(&[unit.operators[0].transform_point3(DVec3::X)], &[[10.0, 21.0, 30.0]]);
    }
}

#[test]
fn elements_are_guessed_from_names() {
    let cases = [
        ("ATOM", " CA", "ALA", "C"),
        ("ATOM", "CD1", "LEU", "C"),
        ("ATOM", "HG21", "THR", "H"),
        ("ATOM", "1HE2", "GLN", "H"),
        ("ATOM", " NE", "ARG", "N"),
        ("ATOM", " CA", "CA", "Ca"),
        ("ATOM", " SOD", "SOD", "Na"),
        ("ATOM", "Cl-", "Cl-", "Cl"),
        ("ATOM", " OH2", "TIP3", "O"),
        ("ATOM", " MW", "SOL", "virtual"),
        ("HETATM", " NA", "HEM", "N"),
        ("HETATM", "FE", "HEM", "Fe"),
        ("HETATM", "CO", "B12", "Co"),
        ("HETATM", "SE", "MSE", "Se"),
    ];
    let frame =
        File::new("a.pdb", cases.map(|(record, name, residue, _)| atom(record, name, residue)).concat()).frame(0);
    assert_eq!((names(&frame.elements), frame.elements_guessed), (cases.map(|case| case.3).join(" "), true));
    let beads = File::new("a.pdb", [atom("ATOM", " BB", "ALA"), atom("ATOM", " W", "W")].concat()).frame(0);
    assert_eq!((beads.elements, names(&beads.types)), (None, "BB W".into()));
}

#[test]
fn pdb_as_other_programs_write_it() {
    let line = atom("ATOM", " CA", "ALA");
    for (text, frames) in [
        (format!("CRYST1    1.000    1.000    1.000  90.00  90.00  90.00 P 1\n{line}END\n{line}END\n"), 2),
        (format!("CRYST1    0.000    0.000    0.000  90.00  90.00  90.00 P 1\nMODEL 1\n{line}MODEL 2\n{line}"), 2),
        (line.replace("ATOM      1", "ATOM 100000"), 1),
        (line.replace("ATOM      1", "ATOM  100000"), 1),
        (line.replace("  CA", "\u{a0} CA").to_lowercase(), 1),
        (format!("{line}END\n\u{feff}{}", line.replace(' ', "\u{a0}")), 2),
        ("ATOM 1 CA ALA A 1 1.0 2.0 3.0 1.00 0.00 C\n".into(), 1),
    ] {
        let file = File::new("a.pdb", &text);
        assert_eq!(file.open().frame_count().unwrap(), frames, "{text}");
        let frame = file.frame(frames - 1);
        assert_positions(&frame, &[[1.0, 2.0, 3.0]]);
        assert_eq!((names(&frame.elements), frame.cell), ("C".into(), None), "{text}");
    }
}

#[test]
fn mmcif_models_bonds_and_operator_products() {
    let file = File::sample("peptide.cif");
    assert_eq!(file.open().frame_count().unwrap(), 2);
    assert_positions(&file.frame(0), &PEPTIDE);
    let frame = file.frame(1);
    assert_eq!(positions(&frame)[2].x, -110.0);
    assert_eq!((names(&frame.elements), names(&frame.types)), ("N C O Zn".into(), "N CA O5' ZN".into()));
    assert_eq!((names(&frame.chains), names(&frame.subunits)), ("A A A A".into(), "A A A C".into()));
    assert_eq!(frame.bonds, [[2, 3]]);
    assert!(column(&frame, "b_factor")[2].is_nan());
    assert_near(&frame.cell.unwrap().edges, &HEXAGONAL);
    // The shift of X0 acts before the quarter turn of 2.
    let operators = &frame.assemblies[0].units[0].operators;
    let moved: Vec<DVec3> = operators.iter().map(|operator| operator.transform_point3(DVec3::X)).collect();
    assert_near(&moved, &[[6.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 6.0, 0.0], [0.0, 1.0, 0.0]]);
}

#[test]
fn mmcif_categories_may_follow_the_atoms() {
    let text = sample_text("peptide.cif");
    let (categories, atoms) = text.split_at(text.rfind("loop_").unwrap());
    let one_model = &atoms[..atoms.find("N N . CYS A 1 A 1 21").unwrap()];
    let frame = File::new("a.cif", format!("data_a\n{one_model}{}", &categories["data_0XYZ".len()..])).frame(0);
    assert_eq!((frame.bonds.len(), frame.assemblies[0].units[0].operators.len()), (1, 4));
}

#[test]
fn a_broken_assembly_is_reported_and_the_atoms_are_kept() {
    for (name, from, to, words) in [
        ("peptide.cif", "(1-2)", "(1-4000000000)", "operator 3 is not defined"),
        ("peptide.cif", "(1-2)", &"(1,2)".repeat(60), "limit"),
        ("peptide.pdb", "BIOMT2", "BIOMT3", "line 6"),
    ] {
        let file = File::new(name, sample_text(name).replace(from, to));
        let mut file = file.open();
        let frame = file.frame(0, &Wanted::default()).unwrap();
        assert_eq!((frame.spheres.len(), frame.assemblies.len()), (4, 0));
        assert!(file.take_notices()[0].text().contains(words));
    }
}

#[test]
fn gro_columns_run_together_and_precision_varies() {
    let file = File::sample("ions.gro");
    let frame = file.frame(0);
    assert_positions(&frame, &[[1.0, 2.0, 3.0], [-1000.0, -2000.0, -3000.0], [10.0, 20.0, 30.0]]);
    assert_eq!((names(&frame.elements), names(&frame.residues)), ("C Ca H".into(), "ALA CA SOL".into()));
    assert_eq!(column(&frame, "vy"), [-0.2, -20.0, 0.0]);
    assert_near(&frame.cell.unwrap().edges, &[[10.0, 0.0, 0.0], [1.0, 20.0, 0.0], [2.0, 3.0, 30.0]]);
    assert_near(&positions(&file.frame(1))[..1], &[[1.0001, 2.0002, 3.0003]]);
}

#[test]
fn psf_names_and_bonds_the_atoms_of_another_file() {
    let psf = sample_path("ions.psf");
    let wanted = Wanted { columns: vec!["charge".into()], ..Wanted::default() };
    let frame = Trajectory::open(&sample_path("water.xyz"), Some(&psf)).unwrap().frame(1, &wanted).unwrap();
    assert_eq!((names(&frame.elements), names(&frame.chains)), ("C H Na".into(), "PROA PROA ION".into()));
    assert_eq!((&column(&frame, "charge")[..], &frame.bonds[..]), (&[0.07, 0.09, 1.0][..], &[[0, 1]][..]));
    File::sample("ions.psf").refused("--topology");
}

#[test]
fn errors_give_the_line() {
    for (name, from, to, line, words) in [
        ("peptide.pdb", "  12.500", "  12.5oo", 11, "columns 31 to 54"),
        ("peptide.pdb", "  12.500", "        ", 11, "columns 31 to 54"),
        ("peptide.cif", "12.500", "?", 58, "Cartn_y"),
        ("peptide.cif", "12.500", "", 58, "13 values"),
        ("peptide.cif", "12.500", "12.5 12.5", 58, "13 values"),
        ("peptide.cif", "Cartn_", "other_", 57, "Cartn_x"),
        ("peptide.cif", "\n;\n", "\n", 3, "never closed"),
        ("ions.gro", "    3\n", "    2\n", 5, "more than the 2 atoms"),
        ("ions.gro", "    3\n", "    4\n", 6, "count of atoms"),
        ("ions.gro", "-200.000", "********", 4, "x, y and z"),
    ] {
        assert_eq!(File::new(name, sample_text(name).replace(from, to)).refused(words).line(), Some(line), "{to}");
    }
}

#[test]
fn an_autodock_type_is_not_an_element() {
    let text = "ATOM   4427  FE  HEM A 142       8.116   7.403 -15.045  1.00 18.07     0.000 FE\n";
    assert_eq!(names(&File::new("a.pdbqt", text).frame(0).elements), "Fe");
}
