//! Chains, numbers, radii, masses and models in the files of molecules.

use crate::*;

/// `names` fills columns 13 to 26.
fn atom(names: &str) -> String {
    format!("ATOM      1 {names}       1.000   2.000   3.000  1.00  0.00\n")
}

fn pdb(atoms: &[&str]) -> Frame {
    let text: String = atoms.iter().map(|&names| if names == "TER" { "TER\n".into() } else { atom(names) }).collect();
    File::new("a.pdb", text).frame(0)
}

#[test]
fn a_chain_of_two_letters_is_not_a_residue_of_four() {
    let frame = pdb(&[" OH2 TIP3W   1", " CA  HISEA   2", " CA  VALAB   3", "FE   HEMAB   4", " P    DAB2   5"]);
    assert_eq!(names(&frame.chains), "W A AB AB B2");
    assert_eq!(names(&frame.residues), "TIP3 HISE VAL HEM DA");
}

#[test]
fn ter_parts_unnamed_chains_but_not_waters() {
    let [n, ca, water] = [" N   GLY     1", " CA  GLY     1", " O   HOH     2"];
    assert_eq!(names(&pdb(&[n, ca, "TER", n, ca, "TER", water, "TER", water]).chains), "A A B B  ");
    assert_eq!(pdb(&[n, ca, "TER", water]).chains, None);
}

#[test]
fn ter_parts_polymers_of_one_name_but_not_their_ligands() {
    let link = " CA  GLY X   1";
    let [heme, water] = ["FE   HEM X   2", " O   HOH W   3"];
    let frame = pdb(&[link, link, link, "TER", heme, "TER", link, link, link, "TER", heme, water]);
    assert_eq!(names(&frame.chains), "A A A A B B B B W");
    assert_eq!(names(&frame.subunits), "X X X X X X X X W");
    // The last glycine is a ligand.
    assert_eq!(names(&pdb(&[link, link, link, "TER", heme, link]).chains), "X X X X X");
}

#[test]
fn masses_and_lengths_in_other_units_tell_no_elements() {
    let elements =
        |headings: &str| names(&File::new("a.csv", format!("{headings}\n0,0,0,27\n2,1,1,27\n")).frame(0).elements);
    assert_eq!(["x,y,z,mass", "x (nm),y (nm),z (nm),mass (g/mol)"].map(elements), ["Al Al"; 2]);
    assert_eq!(["x,y,z,mass (kg)", "x (m),y (m),z (m),mass"].map(elements), [""; 2]);
}

#[test]
fn residue_numbers_in_hybrid_36() {
    let frame = pdb(&[" CA  GLY A9999", " CA  GLY AA000", " CA  GLY AA00Z", " CA  GLY AZZZZ", " CA  GLY Aa000"]);
    assert_eq!(column(&frame, "residue_number"), [9999.0, 10_000.0, 10_035.0, 1_223_055.0, 1_223_056.0]);
}

#[test]
fn the_models_of_an_assembly_are_one_frame() {
    let text = format!("MODEL        1\n{0}ENDMDL\nMODEL        2\n{0}ENDMDL\nEND\n", atom(" CA  GLY A   1"));
    let [assembly, ensemble] = ["a.pdb1", "a.pdb"].map(|name| File::new(name, &text));
    assert_eq!((assembly.open().frame_count(), ensemble.open().frame_count()), (Ok(1), Ok(2)));
    assert_eq!(assembly.frame(0).spheres.len(), 2);
    assert_eq!(assembly.told("merge_models = false").unwrap().spheres.len(), 1);
    assert_eq!(ensemble.told("merge_models = true").unwrap().spheres.len(), 2);
}

#[test]
fn pqr_has_charges_and_radii() {
    for (name, text) in [
        ("a.pqr", "ATOM      1  N   MET A   1     -11.921-126.307  10.410 -0.30  1.85\n"),
        ("a.pqr", "ATOM 1 N MET 1 -11.921 -126.307 10.410 -0.3000 1.8500\n"),
        ("a.pdb", "ATOM      1  N   MET     1     -11.921-126.307  10.410 -0.3000  1.8500       N\n"),
    ] {
        let frame = File::new(name, text).frame(0);
        assert_positions(&frame, &[[-11.921, -126.307, 10.41]]);
        assert_eq!((radii(&frame), column(&frame, "charge")), (vec![1.85], vec![-0.3]), "{text}");
    }
    assert!(!pdb(&[" CA  GLY A   1"]).has_radius);
}

#[test]
fn a_smaller_last_model_is_read() {
    let items = ["type_symbol", "Cartn_x", "Cartn_y", "Cartn_z", "pdbx_PDB_model_num"];
    let head = items.map(|item| format!("_atom_site.{item}\n")).concat();
    for (end, warnings) in [("#\n", 0), ("", 1)] {
        let file = File::new("a.cif", format!("data_a\nloop_\n{head}C 0 0 0 1\nC 1 0 0 1\nC 5 0 0 2\n{end}"));
        let mut models = file.open();
        assert_eq!((models.frame_count(), models.take_notices().len()), (Ok(2), warnings));
        assert_positions(&file.frame(1), &[[5.0, 0.0, 0.0]]);
    }
}

#[test]
fn sites_and_ligands_by_their_names() {
    for (residue, name, element) in [
        ("SOL", "MW", "virtual"),
        ("WAT", "EPW", "virtual"),
        ("HOH", "M", "virtual"),
        ("TIP4", "OM", "virtual"),
        ("TIP5", "LP1", "virtual"),
        ("SWM4", "DOH2", "virtual"),
        ("ALA", "DCA", "virtual"),
        ("LYS", "MNZ1", "virtual"),
        ("LYS", "MN1", "virtual"),
        ("MN", "MN", "Mn"),
        ("UNK", "Mo", "Mo"),
        ("UNK", "MG", "Mg"),
        ("UNK", "MN1", "Mn"),
        ("A", "MO12", "Mo"),
        ("SOL", "LI", "Li"),
        ("ICE", "XE", "Xe"),
        ("HEM", "OM", "O"),
        ("CPT", "PT1", "Pt"),
        ("LIG", "BRA", "Br"),
        ("LIG", "CLA", "Cl"),
    ] {
        let row = |residue: &str, name: &str| format!("    1{residue:5}{name:>5}    1   0.000   0.000   0.000\n");
        let file = File::new("a.gro", format!("t\n2\n{}{}1 1 1\n", row("SOL", "OW"), row(residue, name)));
        assert_eq!(names(&file.frame(0).elements), format!("O {element}"), "{name} in {residue}");
    }
}

#[test]
fn masses_tell_elements_unless_they_are_made_up() {
    // Mercury, a united CH2, a nitrogen and a hydrogen with repartitioned masses, a placed hydrogen, a Drude particle.
    let atoms = [("HG", 200.59), ("C1", 14.027), ("N", 11.991), ("H1", 3.024), ("H2", 0.0), ("Q", 0.4)];
    let rows: String =
        (1..).zip(atoms).map(|(at, (name, mass))| format!("{at} U 1 LIG {name} X 0.0 {mass} 0\n")).collect();
    let topology = File::new("a.psf", format!("PSF\n\n6 !NATOM\n{rows}"));
    let places = File::new("a.xyz", format!("6\n\n{}", "1 0 0 0\n".repeat(6)));
    let frame = Trajectory::open(&places.path, Some(&topology.path)).unwrap().frame(0, &Wanted::default()).unwrap();
    assert_eq!(names(&frame.elements), "Hg C N H H virtual");

    let dump = |columns: &str, rows: &str| {
        names(
            &File::new("a.dump", format!("ITEM: NUMBER OF ATOMS\n2\nITEM: ATOMS x y z {columns}\n{rows}"))
                .frame(0)
                .elements,
        )
    };
    assert_eq!(dump("mass", "0 0 0 28.0855\n1 0 0 15.9994\n"), "Si O");
    assert_eq!(dump("element mass", "0 0 0 C 63.546\n1 0 0 C 58.69\n"), "Cu Ni");
    assert_eq!(dump("element mass", "0 0 0 Fe 63.546\n1 0 0 C 58.69\n"), "Fe C");
    assert_eq!(dump("mass", "0 0 0 1\n1 0 0 1\n"), "");
    assert_eq!(dump("mass", "0 0 0 72\n1 0 0 12\n"), "");
}

#[test]
fn sorting_by_a_large_id_takes_the_colours_along() {
    let rows = "16777217 2 0 0 0 0 1\n16777216 1 0 0 1 0 0\n";
    let file =
        File::new("a.dump", format!("ITEM: NUMBER OF ATOMS\n2\nITEM: ATOMS id x y z ColorR ColorG ColorB\n{rows}"));
    let frame = Trajectory::open(&file.path, Some(&file.path)).unwrap().frame(0, &Wanted::default()).unwrap();
    assert_positions(&frame, &[[1.0, 0.0, 0.0], [2.0, 0.0, 0.0]]);
    assert_eq!(frame.colors, [[255, 0, 0], [0, 0, 255]]);
}

#[test]
fn a_cell_after_several_models_is_warned_of() {
    let head =
        ["Cartn_x", "Cartn_y", "Cartn_z", "pdbx_PDB_model_num"].map(|item| format!("_atom_site.{item}\n")).concat();
    let cell = ["length_a", "length_b", "length_c", "angle_alpha", "angle_beta", "angle_gamma"];
    for (end, warnings) in [(cell.map(|item| format!("_cell.{item} 90\n")).concat(), 1), ("_other.item 1\n".into(), 0)]
    {
        let file = File::new("a.cif", format!("data_a\nloop_\n{head}0 0 0 1\n5 0 0 2\n#\n{end}"));
        let mut models = file.open();
        assert_eq!((models.frame_count(), models.take_notices().len()), (Ok(2), warnings));
    }
}
