//! What PDB and mmCIF files say of proteins and of bonds, beside their atoms.

use super::*;
use spherule::internals::formats::particles::{ResidueId, Segment, Structure};

const ATOMS: &str = "\
ATOM      1  C   ALA A   1       0.000   0.000   0.000  1.00 91.50           C
ATOM      2  O   ALA A   1       1.200   0.000   0.000  1.00 91.50           O
ATOM      3  C   ALA A   1A      0.000   3.300   0.000  1.00 45.25           C
ATOM      4  O   ALA A   1A      1.200   3.300   0.000  1.00 45.25           O
";

const SITES: &str = "loop_
_atom_site.label_atom_id _atom_site.label_comp_id _atom_site.label_asym_id _atom_site.label_seq_id
_atom_site.auth_asym_id _atom_site.auth_seq_id _atom_site.pdbx_PDB_ins_code
_atom_site.Cartn_x _atom_site.Cartn_y _atom_site.Cartn_z _atom_site.B_iso_or_equiv
C ALA A 1 H 7 ? 0 0 0 91.5
O ALA A 1 H 7 ? 1.2 0 0 91.5
O ALA A 2 H 7 A 1.2 3.3 0 45.25
C ALA A 2 H 7 A 0 3.3 0 45.25
";

fn plain(name: &str, text: &str) -> Frame {
    File::new(name, text).open().frame(0, &Wanted::default()).unwrap()
}

fn ordered_bonds(frame: &Frame) -> Vec<([u32; 2], u8)> {
    frame.bonds.iter().copied().zip(frame.bond_orders.iter().copied()).collect()
}

#[test]
fn insertion_codes_are_kept_only_if_there_are_any() {
    assert_eq!(names(&plain("a.pdb", ATOMS).insertions), "  A A");
    assert_eq!(names(&plain("a.cif", &format!("data_a\n{SITES}")).insertions), "  A A");
    assert_eq!(plain("a.pdb", &ATOMS.replace("1A", "2 ")).insertions, None);
}

#[test]
fn mmcif_lists_helices_and_strands_by_the_authors_names() {
    let items = |category: &str| {
        let items =
            "beg_label_asym_id beg_label_seq_id beg_auth_asym_id beg_auth_seq_id end_auth_seq_id pdbx_end_PDB_ins_code";
        items.split(' ').map(|item| format!("_{category}.{item}\n")).collect::<String>()
    };
    let rows = ["HELX_P", "TURN_TY1_P", "HELX_LH_PP_P", "STRN"].map(|kind| format!("{kind} A 1 H 7 7 A\n")).concat();
    let conformations = format!("loop_\n_struct_conf.conf_type_id\n{}{rows}", items("struct_conf"));
    let strands = format!("loop_\n{}A 1 H 7 7 A\n", items("struct_sheet_range"));
    let frame = plain("a.cif", &format!("data_a\n{conformations}{SITES}{strands}"));
    let [first, last] = ["", "A"].map(|code| ResidueId::new(7.0, code.as_bytes()));
    let segment = |structure| Segment { structure, chain: "H".into(), first, last };
    assert_eq!(*frame.proteins.segments, [Structure::Helix, Structure::Strand, Structure::Strand].map(segment));
}

#[test]
fn all_models_share_the_records_and_a_trajectory_takes_none_from_its_topology() {
    let model = format!("MODEL\n{ATOMS}ENDMDL\n");
    let file = File::new("a.pdb", format!("HELIX    1   1 ALA A    1  ALA A    1A 1\n{model}{model}"));
    assert_eq!(file.frame(1).proteins.segments.len(), 1);
    let moved = File::new("a.xyz", "4\n\nC 0 0 0\nO 1 0 0\nC 0 3 0\nO 1 3 0\n");
    let frame = Trajectory::open(&moved.path, Some(&file.path)).unwrap().frame(0, &Wanted::default()).unwrap();
    assert_eq!((frame.proteins.segments.len(), names(&frame.insertions)), (0, "  A A".into()));
}

#[test]
fn a_prediction_keeps_its_confidence_unasked() {
    let metric = "loop_\n_ma_qa_metric.id\n_ma_qa_metric.mode\n_ma_qa_metric.type\n1 global pTM\n2 local pLDDT\n";
    for (name, text) in [
        ("a.pdb", format!("TITLE     ALPHAFOLD MONOMER V2.0 PREDICTION FOR INSULIN (P01308)\n{ATOMS}")),
        ("a.pdb", format!("REMARK   1 made by ColabFold\nMODEL        1\n{ATOMS}ENDMDL\n")),
        ("a.pdb", format!("PARENT N/A\n{ATOMS}")),
        ("a.cif", format!("data_a\n{metric}{SITES}")),
        ("a.cif", format!("data_a\n_ma_model_list.model_id 1\n{SITES}{metric}")),
    ] {
        let frame = plain(name, &text);
        assert!(frame.proteins.has_plddt, "{text}");
        assert_eq!(column(&frame, "b_factor"), [91.5, 91.5, 45.25, 45.25]);
    }
}

#[test]
fn an_experiment_that_started_from_a_prediction_is_none() {
    let head = "TITLE     SOLVED WITH ALPHAFOLD\nEXPDTA    X-RAY DIFFRACTION\nREMARK 200 STARTING MODEL: ALPHAFOLD\n";
    for frame in [plain("a.pdb", &format!("{head}{ATOMS}")), plain("a.cif", &format!("data_a\n{SITES}"))] {
        assert!(!frame.proteins.has_plddt && frame.columns.is_empty());
    }
}

#[test]
fn a_repeated_partner_is_a_double_bond_and_a_repeated_list_is_not() {
    let records = "CONECT    1    2    2    3\nCONECT    2    1    1\nCONECT    3    4    4    1\nCONECT    3    4\n";
    assert_eq!(ordered_bonds(&plain("a.pdb", &format!("{ATOMS}{records}"))), [([0, 1], 2), ([0, 2], 1), ([2, 3], 3)]);
    let frame = plain("a.pdb", &format!("{ATOMS}{}", "CONECT    1    2\nCONECT    2    1\n".repeat(2)));
    assert_eq!((frame.bonds, frame.bond_orders), (vec![[0, 1]], vec![]));
}

#[test]
fn mmcif_gives_orders_within_and_between_residues() {
    let within = "loop_\n_chem_comp_bond.comp_id _chem_comp_bond.atom_id_1 _chem_comp_bond.atom_id_2\n\
        _chem_comp_bond.value_order\nALA C O doub\nALA C OXT sing\nGLY C O trip\n";
    let between = "conn_type_id covale,pdbx_value_order trip,ptnr1_label_asym_id A,ptnr1_label_seq_id 1,\
        ptnr1_label_atom_id C,ptnr2_label_asym_id A,ptnr2_label_seq_id 2,ptnr2_label_atom_id C";
    let between: String = between.split(',').map(|item| format!("_struct_conn.{item}\n")).collect();
    let frame = File::new("a.cif", format!("data_a\n{within}{between}{SITES}")).told("style = 'sticks'").unwrap();
    assert_eq!(ordered_bonds(&frame), [([0, 3], 3), ([0, 1], 2), ([2, 3], 2)]);
}

#[test]
fn each_frame_of_gromacs_has_its_own_time_and_step() {
    let frame = |time: i32| {
        format!(
            "REMARK    GENERATED BY TRJCONV\nTITLE     Protein t= {time:.5} step= {}\nMODEL\n{ATOMS}TER\nENDMDL\n",
            500 * time
        )
    };
    let file = File::new("a.pdb", [0, 10, 20].map(frame).concat());
    assert_eq!(file.open().frame_count().unwrap(), 3);
    assert_eq!((file.frame(1).time, file.frame(1).step), (Some((10.0, Some("ps"))), Some(5000)));
    assert_eq!(plain("a.pdb", &format!("TITLE     STEP 2 OF CATALYSIS AT TIME 5 MS\n{ATOMS}")).step, None);
}
