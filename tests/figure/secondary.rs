//! Helices and strands. The letters of the ideal shapes are those of mkdssp 4.2.

use super::{peptides::*, *};
use spherule::internals::figure::Sight;

fn letters_of(frame: Frame, keys: &str) -> String {
    let given = toml::from_str(&format!("file = ''\nstyle = 'cartoon'\n{keys}")).unwrap();
    let occasion = Occasion { sight: Sight::Counted, ..Occasion::default() };
    let figure = figure::draw(frame, &given, None, &mut |_| unreachable!(), occasion, &mut Stage::default());
    figure.unwrap().facts.secondary.unwrap()
}

fn letters(text: &str) -> String {
    letters_of(read(text), "")
}

fn helix() -> String {
    Peptide::new(&[ALPHA; 12]).pdb('A')
}

const HELIX: &str = "CHHHHHHHHHHC";
const HAIRPIN: &str = "CEEEECCEEEEC";

#[test]
fn all_three_helices_are_found_and_polyproline_is_none() {
    let of = |torsions: Torsions| letters(&Peptide::new(&[torsions; 12]).pdb('A'));
    assert_eq!([ALPHA, [-49.0, -26.0], [-57.0, -70.0]].map(of), [HELIX; 3]);
    assert_eq!([[-75.0, 145.0], ANTIPARALLEL].map(of), ["CCCCCCCCCCCC"; 2]);
}

#[test]
fn a_hairpin_and_both_kinds_of_sheet_are_found() {
    assert_eq!(letters(&Peptide::hairpin().pdb('A')), HAIRPIN);
    let parallel = [0.0, 4.8, 9.6].map(|y| Peptide::strand(PARALLEL).moved(|atom| atom + Vec3::Y * y));
    assert_eq!(letters(&chains(&parallel)), "CEEEEEC".repeat(3));
    let strand = Peptide::strand(ANTIPARALLEL);
    let back = |y: f32| strand.moved(|atom| atom * Vec3::new(-1.0, -1.0, 1.0) + Vec3::Y * y);
    assert_eq!(letters(&chains(&[strand.clone(), back(5.2), back(-4.2)])), "CEEEEEC".repeat(3));
}

#[test]
fn a_gap_ends_a_helix() {
    let text = Peptide::new(&[ALPHA; 17]).pdb('A');
    assert_eq!(letters(&without(&text, &["A   9 "])), "CHHHHHHC".repeat(2));
}

#[test]
fn the_names_of_force_fields_and_modified_residues_change_nothing() {
    for last in ["OT1", "OC1", "O1 "] {
        assert_eq!(letters(&helix().replace("O   ALA A  12", &format!("{last} ALA A  12"))), HELIX, "{last}");
    }
    let modified = helix().replace("ALA A   5", "SEP A   5").replace("ALA A   6", "XYZ A   6");
    assert_eq!(letters(&modified.replace("ATOM  ", "HETATM")), HELIX);
    let capped = without(&helix(), &["N   ALA A   1 "]).replace("ALA A   1 ", "ACE A   1 ");
    assert_eq!(letters(&capped), HELIX[1..].replacen('H', "C", 1));
}

#[test]
fn a_selection_or_the_faces_of_the_cell_change_nothing() {
    let hairpin = Peptide::hairpin();
    assert_eq!(letters_of(read(&hairpin.pdb('A')), "select = 'name CA and resid 1 to 5'"), HAIRPIN);
    let wrapped = hairpin.moved(|atom| (atom - 2.0).rem_euclid(Vec3::splat(50.0)));
    assert_eq!(letters_of(Frame { cell: cube(50.0), ..read(&wrapped.pdb('A')) }, ""), HAIRPIN);
}

#[test]
fn the_records_of_a_file_come_first() {
    let records = "HELIX    1   1 ALA A    2  ALA A    4A 1\nSHEET    1   A 2 ALA A   9  ALA A  20  0\n";
    let atoms = helix().replace("A   5 ", "A   4A").replace("A   6 ", "A   4B");
    assert_eq!(letters(&format!("{records}{atoms}")), "CHHHHCCCEEEE");
    // Those of a chain that was taken out of the file say nothing.
    assert_eq!(letters(&format!("{records}{}", atoms.replace("ALA A", "ALA B"))), HELIX);
}

#[test]
fn a_record_follows_the_order_of_the_file_where_numbers_do_not() {
    let atoms = helix().replace("A   3 ", "A1003 ").replace("A   4 ", "A1004 ");
    assert_eq!(letters(&format!("HELIX    1   1 ALA A 1004  ALA A    7  1\n{atoms}")), "CCCHHHHCCCCC");
}

#[test]
#[ignore = "needs mkdssp"]
fn shaken_proteins_get_the_letters_of_mkdssp() {
    let mut random = Pcg64::seed_from_u64(1);
    let folder = tempfile::TempDir::new().unwrap();
    let path = folder.path().join("a.pdb");
    let strand = |y: f32| Peptide::strand(PARALLEL).moved(|atom| atom + Vec3::new(0.0, y, 90.0));
    let helix = Peptide::new(&[ALPHA; 30]).moved(|atom| atom - 90.0);
    let all = [helix, Peptide::hairpin(), strand(0.0), strand(4.8), strand(9.6)];
    for round in 0..20 {
        let mut shake = |atom: Vec3| atom + (Vec3::from(random.random::<[f32; 3]>()) - 0.5) * 0.06 * round as f32;
        // In a file without sequences, mkdssp drops a residue of each later chain.
        let text = Peptide(all.iter().flat_map(|peptide| peptide.moved(&mut shake).0).collect()).pdb('A');
        let whole = |(line, serial): (&str, u32)| format!("ATOM  {serial:5}{}{:>12}\n", &line[11..], &line[13..14]);
        let numbered = text.lines().zip(1..).map(whole);
        let head =
            format!("{:62}1XXX\nCRYST1    1.000    1.000    1.000  90.00  90.00  90.00 P 1           1\n", "HEADER");
        std::fs::write(&path, head + &numbered.collect::<String>()).unwrap();
        let output =
            std::process::Command::new("mkdssp").args(["--output-format", "dssp"]).arg(&path).output().unwrap();
        let table = String::from_utf8(output.stdout).unwrap();
        let rows = table.split_once("RESIDUE AA").unwrap().1.lines().skip(1).map(str::as_bytes);
        let letter = |row: &[u8]| match row[16] {
            b'H' | b'G' | b'I' => 'H',
            b'E' => 'E',
            _ => 'C',
        };
        assert_eq!(letters(&text), rows.filter(|row| row[13] != b'!').map(letter).collect::<String>(), "{round}");
    }
}
