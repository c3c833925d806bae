use super::*;

/// The x of each sphere that is drawn.
fn left(frame: &Frame, style: &str) -> Vec<f64> {
    draw(frame, style).balls().iter().map(|ball| ball.center.x).collect()
}

fn sample() -> Frame {
    let frame = Frame { types: labels("10 2 2 1"), elements: labels("Fe C O O"), chains: labels("A A a B"), ..row(4) };
    with_column(Frame { residues: labels("HEM ALA ALA HOH"), ..frame }, "c_PE", &[0.1, 0.2, 0.3, f32::NAN])
}

#[test]
fn select_needs_all_conditions_and_hide_any() {
    let frame = sample();
    assert_eq!(left(&frame, "select.types = [1, '2']"), [1.0, 2.0, 3.0]);
    assert_eq!(left(&frame, "select = { types = [2], elements = ['o', 'FE'] }"), [2.0]);
    assert_eq!(left(&frame, "select.chains = ['a']"), [2.0]);
    assert_eq!(left(&frame, "hide = { residues = ['hem'], chains = ['B'] }"), [1.0, 2.0]);
    assert_eq!(left(&frame, "select.ranges.c_pe = [0.2, 0.3]"), [1.0, 2.0]);
    assert_eq!(left(&frame, "hide_water = true"), [0.0, 1.0, 2.0]);
    assert_eq!(left(&Frame { origin: DVec3::X * 1e9, ..frame }, "select.ranges.x = [1000000002.5, 2e9]"), [1e9 + 3.0]);
}

#[test]
fn mistakes_are_told_what_is_there() {
    let frame = sample();
    for (style, expected) in [
        ("select.types = [3]", "select.types: the file has no type `3`\nhelp: its types are 1, 2, 10"),
        ("hide.elements = ['N']", "hide.elements: the file has no element `N`\nhelp: its elements are C, Fe, O"),
        (
            "select.ranges.vx = [0, 1]",
            "select.ranges.vx: the file has no numeric column `vx`\nhelp: it has the numbers x, y, z, c_PE",
        ),
        (
            "select.ranges.c_pe = [1, 2]",
            "select.ranges.c_pe: no particle has `c_pe` between 1 and 2\nhelp: it runs from 0.1 to 0.3",
        ),
        ("select.ranges.x = [2, 1]", "select.ranges.x: the range of `x` runs backwards"),
        ("select = { types = [1], chains = ['A'] }", "select: the selection leaves none of the 4 particles"),
        ("elements.Fee.radius = 1", "elements.Fee: the file has no element `Fee`"),
        ("cut = [{ normal = [1, 0, 0], point = [-1, 0, 0] }]", "cut: the cuts leave no particles"),
        ("cut = [{ normal = [0, 0, 0] }]", "cut.0.normal: the normal of a cut has no direction"),
    ] {
        let refused = refusal(&frame, style);
        assert!(refused.starts_with(expected), "{refused}");
    }
    assert!(refusal(&row(2), "select.chains = ['A']").starts_with("select.chains: the file has no chains"));
    assert!(refusal(&row(2), "hide_water = true").starts_with("hide_water:"));
}

#[test]
fn a_frame_of_a_movie_may_come_up_empty() {
    let style = "select.types = [3]\ncut = [{ normal = [1, 0, 0] }]";
    assert!(try_draw(sample(), style, None, Some(&Fixed::default())).unwrap().stage.parts.is_empty());
}

#[test]
fn filtering_a_large_frame_keeps_order_and_colours() {
    let frame = Frame { types: labels(&"1 2 2 3 3 3 3 ".repeat(10_000)), ..row(70_000) };
    let seen =
        |style: &str| draw(&frame, style).balls().iter().map(|ball| (ball.center.x, ball.color)).collect::<Vec<_>>();
    let mut expected = seen("");
    expected.retain(|(x, _)| ![1.0, 2.0].contains(&(x % 7.0)) && !(15_000.0..=40_000.0).contains(x));
    assert!(seen("hide = { types = [2], ranges.x = [15000, 40000] }") == expected);
}

#[test]
fn water_is_found_by_its_bonds_even_where_the_cell_splits_it() {
    let split = [[0.1, 5.0, 5.0], [0.1, 5.96, 5.0], [9.17, 4.76, 5.0]];
    let ion_and_hydroxide = [[2.3, 5.0, 5.0], [5.0, 1.0, 1.0], [5.96, 1.0, 1.0]];
    let frame = Frame { cell: cube(10.0), ..atoms("O H H Na O H", &[split, ion_and_hydroxide].concat()) };
    assert_eq!(
        rounded(left(&frame, "hide_water = true").into_iter().map(DVec3::splat)),
        [[2300; 3], [5000; 3], [5960; 3]]
    );
}

#[test]
fn water_that_hides_the_solute_is_mentioned() {
    let frame = Frame { residues: labels("ALA SOL SOL SOL"), ..row(4) };
    assert!(draw(&frame, "").figure.notices[0].text().starts_with("3 of the 4 atoms are water"));
    assert!(!draw(&frame, "hide_water = false").said().contains("water"));
}

#[test]
fn a_cut_goes_through_the_middle_and_spares_what_lies_on_it() {
    assert_eq!(left(&row(5), "cut = [{ normal = [3, 0, 0] }]"), [0.0, 1.0, 2.0]);
    assert_eq!(
        left(&row(5), "cut = [{ normal = [-1, 0, 0] }, { normal = [1, 1, 0], point = [3, 0.5, 0] }]"),
        [2.0, 3.0]
    );
}
