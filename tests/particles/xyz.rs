//! XYZ and extended XYZ, and the numbers of every text format.

use crate::*;
use proptest::prelude::*;

#[test]
fn frames_may_be_plain_or_extended() {
    let file = File::sample("water.xyz");
    let plain = file.frame(0);
    let extended = file.frame(1);
    assert_positions(&plain, &[[0.0, 0.0, 0.117], [0.0, 0.757, -0.469], [0.0, -0.757, -0.469]]);
    assert_eq!((names(&plain.elements), plain.elements_guessed, plain.cell), ("O H H".into(), false, None));
    assert_eq!(extended.column_names, ["fx", "fy", "fz", "fixed"]);
    assert_eq!(column(&extended, "fx"), [0.5, -0.25, -0.25]);
    assert_eq!(column(&extended, "fixed"), [1.0, 0.0, 0.0]);
    let cell = extended.cell.unwrap();
    assert_near(&cell.edges, &[[4.0, 0.0, 0.0], [1.0, 5.0, 0.0], [0.0, 0.0, 6.0]]);
    assert_eq!(cell.periodic, [true, true, false]);
}

#[test]
fn properties_come_in_any_order_and_quoting() {
    let comment = r#"note="a \"b\" Lattice=1" flag lattice = [[2,0,0],[0,3,0],[0,0,4]] properties=tag:S:1:radius:R:1:pos:R:3:Z:I:1:color:R:3"#;
    let frame = File::new("a.xyz", format!("1\n{comment}\n\"two words\" 0.5 1 2 3 2 1 0 0.2\n")).frame(0);
    assert_positions(&frame, &[[1.0, 2.0, 3.0]]);
    assert_eq!(
        (radii(&frame), names(&frame.elements), &frame.colors[..]),
        (vec![0.5], "He".into(), &[[255, 0, 51]][..])
    );
    assert_eq!(frame.cell.unwrap().edges[2].z, 4.0);
}

#[test]
fn the_first_column_gives_elements_types_or_both() {
    for (comment, column, elements, types) in [
        ("", "FE zn Fe", "Fe Zn Fe", ""),
        ("", "8 1 1", "O H H", ""),
        ("", "1 2 1", "", "1 2 1"),
        ("Atoms. Timestep: 0", "8 1 1", "", "8 1 1"),
        ("", "CA OW Cl1", "C O Cl", "CA OW Cl1"),
        ("", "A B B", "", "A B B"),
        ("", "solvent polymer polymer", "", "solvent polymer polymer"),
    ] {
        let rows: String = column.split(' ').map(|name| format!("{name} 1 2 3\n")).collect();
        let frame = File::new("a.xyz", format!("3\n{comment}\n{rows}")).frame(0);
        assert_eq!((names(&frame.elements), names(&frame.types)), (elements.into(), types.into()), "{column}");
    }
}

#[test]
fn files_as_people_type_them() {
    for text in [
        "2 atoms\n\nC 1 2 3\n\n# the other\nC 4 5 6 extra words\nEND\n",
        "\n\n  2\nITEM: TIMESTEP\n\tC\t1.0D0\t+2\t.3e1\n C 4. 5 6",
        "2\n0 1\nC 1,0 2,0 3,0\nC 4,0 5,0 6,0\n",
        "2\nno names\n1 2 3\n4 5 6\n",
        "2\nx y z charge\n1 2 3 7\n4 5 6 7\n",
    ] {
        let file = File::new("a.xyz", text);
        assert_positions(&file.frame(0), &[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]);
        assert_eq!(file.open().frame_count().unwrap(), 1);
    }
}

#[test]
fn errors_give_the_line() {
    for (text, line, words) in [
        ("2\n\nC 1 2 3\nC 4 nan 6\n", 4, "finite number for y, found `nan`"),
        ("2\n\nC 1 2 3\nC 4 1e300 6\n", 4, "finite number for y"),
        ("2\n\nC 1 2 3\nC 4 5\n", 4, "found 3"),
        ("1\n\nC 1 2 3\nC 4 5 6\n", 4, "more than the 1 atoms"),
        ("3\n\nC 1 2 3\nC 4 5 6\n", 4, "after 2 of the 3 atoms"),
        ("1\nLattice=\"1 2\"\nC 1 2 3\n", 2, "nine numbers"),
        ("1\nProperties=pos:R:3:a:R:99999999999\n1 2 3\n", 2, "Properties"),
        ("1000000\n\nC 1 2 3\n", 1, "cannot fit"),
        ("3000000000\n\nC 1 2 3\n", 1, "limit of 2000000000"),
    ] {
        assert_eq!(File::new("a.xyz", text).refused(words).line(), Some(line), "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn numbers_agree_with_the_standard_library(
        good in prop::collection::vec("-?([0-9]{1,6}\\.?[0-9]{0,6}|\\.[0-9]{1,8})(e-?[0-9])?", 50),
        any in "[-0-9][0-9]{0,3}[./:e+-][0-9./:]{0,5}",
    ) {
        let read = |words: &[String]| {
            let rows: String = words.iter().map(|word| format!("0 0 0 {word}\n")).collect();
            let file = File::new("a.xyz", format!("{}\nProperties=pos:R:3:q:R:1\n{rows}", words.len()));
            file.try_frame(0).ok().map(|frame| column(&frame, "q").to_vec())
        };
        for words in [good, vec![any]] {
            let expected = words.iter().map(|word| Some(word.parse::<f64>().ok()? as f32)).collect::<Option<Vec<_>>>();
            prop_assert_eq!(read(&words), expected);
        }
    }
}

#[test]
fn a_sheet_or_wire_has_a_flat_cell() {
    for (lattice, periodic) in [
        ("4 0 0 -2 3 0 0 0 0", Some([true, true, false])),
        ("0 0 0 0 0 0 0 0 4", Some([false, false, true])),
        ("4 0 0 8 0 0 0 0 0", None),
        ("0 0 0 0 0 0 0 0 0", None),
    ] {
        let frame = File::new("a.xyz", format!("1\nLattice=\"{lattice}\"\nC 0 0 0\n")).frame(0);
        assert_eq!(frame.cell.map(|cell| cell.periodic), periodic, "{lattice}");
    }
}
