//! MOL and SDF files.

use crate::*;

#[test]
fn each_record_is_a_frame_with_its_bond_orders() {
    let file = File::new("no name", sample_text("small.sdf"));
    assert_eq!(file.open().frame_count().unwrap(), 2);
    let [formate, nitrile] = [0, 1].map(|index| file.frame(index));
    assert_positions(&formate, &[[0.0, 0.0, 0.1], [1.1, 0.6, 0.1], [-1.1, 0.6, 0.1], [0.0, -1.1, 0.1]]);
    assert_positions(&nitrile, &[[-1.5, 0.0, 0.0], [0.0; 3], [1.2, 0.0, 0.0]]);
    assert_eq!([names(&formate.elements), names(&nitrile.elements)], ["C O O H", "X C N"]);
    assert_eq!(formate.bonds, [[0, 1], [0, 2], [0, 3]]);
    assert_eq!(nitrile.bonds, [[0, 1], [1, 2]]);
    assert_eq!([&formate.bond_orders[..], &nitrile.bond_orders], [&[2, 1, 1][..], &[1, 3]]);
    assert_eq!(
        [column(&formate, "charge"), column(&nitrile, "charge")],
        [&[0.0, 0.0, -1.0, 0.0][..], &[0.0, 0.0, 1.0]]
    );
}

#[test]
fn numbers_may_run_together_or_lose_their_columns() {
    let atoms: String = (0..120).map(|at| format!("{:10.4}-1000.0000    0.0000 Cl  0  0\n", at as f32)).collect();
    let bonds: String = (1..120).map(|at| format!("{at:3}{:3}  4  0\n", at + 1)).collect();
    let frame = File::new("a.mol", format!("\n\n\n120119  0  0  0\n{atoms}{bonds}M  END\n")).frame(0);
    assert_near(&positions(&frame)[119..], &[[119.0, -1000.0, 0.0]]);
    assert_eq!((frame.bonds[118], frame.bond_orders[118]), ([118, 119], 4));
    let squeezed = "3 1 0 0 999 V2000\n0 0 0 C\n1 0 0 N\n2 0 0 Na\n1 2 3 0\nM END\n";
    assert_eq!(File::new("a", squeezed).frame(0).bond_orders, [3]);
}

#[test]
fn damage_is_refused_or_left_out() {
    let text = sample_text("small.sdf");
    let changed = |old: &str, new: &str| File::new("a.sdf", text.replacen(old, new, 1));
    assert_eq!(changed("  1  4  1", "  1  5  1").refused("two of the 4 atoms").line(), Some(11));
    changed("  4  3  0", "  5  3  0").refused("an atom's x, y, z");
    changed("  4  3  0", "  4  2  0").refused("more atoms or bonds");
    let file = File::new("a.sdf", &text[..text.len() - 40]);
    let mut open = file.open();
    assert_eq!(open.frame_count().unwrap(), 1);
    assert!(open.take_notices()[0].text().contains("frame 1 is cut off"));
}

#[test]
fn joined_mol_files_are_frames() {
    let record = |symbol: &str| format!("t\n\n\n  1  0  0  0  0  0  0  0  0  0999 V2000\n0 0 0 {symbol}\nM  END\n");
    let file = File::new("a.mol", ["C", "N", "O"].map(record).concat());
    assert_eq!(file.open().frame_count().unwrap(), 3);
    assert_eq!([0, 1, 2].map(|index| names(&file.frame(index).elements)), ["C", "N", "O"]);
    let quoted = File::new("a.sdf", format!("{}> <parent>\n{}\n$$$$\n", record("C"), record("N")));
    assert_eq!(quoted.open().frame_count().unwrap(), 1);
}
