//! Selections as text.

use super::*;

/// The numbers of the particles that `text` selects, which are their radii less one.
fn selected(frame: &Frame, text: &str) -> Vec<usize> {
    let mut frame = Frame { has_radius: true, ..frame.clone() };
    (1..).zip(&mut frame.spheres).for_each(|(number, sphere)| sphere[3] = 1e-6 * number as f32);
    let drawn =
        try_draw(frame, &format!("cell = false\nselect = '''{text} '''"), None, Some(&Fixed::default())).unwrap();
    drawn.balls().iter().map(|ball| (ball.radius * 1e6).round() as usize - 1).collect()
}

/// A glycine, an alanine, a nucleotide, a haem's iron and nitrogen, a sodium ion and a water.
fn complex() -> Frame {
    let frame = Frame {
        types: labels("N CA C O N CA CB HA P O5' N9 FE NA NA O"),
        elements: labels("N C C O N C C H P O N Fe N Na O"),
        residues: labels("GLY GLY GLY GLY ALA ALA ALA ALA DA DA DA HEM HEM NA HOH"),
        chains: labels("A A A A A A A A a a a B B B B"),
        insertions: labels("- - - - - - - - - - - A A - -"),
        in_angstrom: true,
        ..points((0..15).map(|at| Vec3::X * 1.4 * at as f32))
    };
    let numbers = [-1, -1, -1, -1, 2, 2, 2, 2, 1, 1, 1, 2, 2, 3, 4].map(|number| number as f32);
    with_column(
        with_column(frame, "residue_number", &numbers),
        "c_q[1]",
        &Vec::from_iter((0..15).map(|at| 0.1 * at as f32)),
    )
}

#[test]
fn each_word_selects_what_the_manual_says() {
    let frame = complex();
    for (text, expected) in [
        ("none", &[][..]),
        ("protein", &[0, 1, 2, 3, 4, 5, 6, 7]),
        ("nucleic", &[8, 9, 10]),
        ("backbone", &[0, 1, 2, 3, 4, 5, 8, 9]),
        ("sidechain", &[6, 10]),
        ("ligand", &[11, 12]),
        ("ion", &[13]),
        ("water or hydrogen", &[7, 14]),
        ("name CA cb", &[1, 5, 6]),
        ("name O5' \"N?\"", &[9, 10, 12, 13]),
        ("name C* and not name *A", &[2, 6]),
        ("chain a", &[8, 9, 10]),
        ("chain b AND element fe,na", &[11, 13]),
        ("resid -1 3 to 4", &[0, 1, 2, 3, 13, 14]),
        ("resid 2a 4", &[11, 12, 14]),
        ("resid 3-4 or index 0:1", &[0, 1, 13, 14]),
        ("index 2 to 5 4 to 6 3", &[2, 3, 4, 5, 6]),
        ("C_Q[1]<=0.2", &[0, 1, 2]),
        ("c_q[1] < 0.2 or 'c_q[1]' == 0.5", &[0, 1, 5]),
        ("1.4 < x <= 4.2", &[2, 3]),
        ("resid != 2 and chain A", &[0, 1, 2, 3]),
        ("same residue as name CB", &[4, 5, 6, 7]),
        ("same chain as ion", &[11, 12, 13, 14]),
    ] {
        assert_eq!(selected(&frame, text), expected, "{text}");
    }
}

#[test]
fn operators_bind_as_the_manual_says() {
    let frame = row(9);
    for (text, expected) in [
        ("not index 0 to 6 and index 5 to 7", &[7][..]),
        ("index 0 or index 1 2 and index 2 3", &[0, 2]),
        ("(index 0 or index 1 2) and index 2 3", &[2]),
        ("within 1 of index 4 or index 8", &[3, 4, 5, 7, 8]),
        ("(within 1 of index 4) or index 8", &[3, 4, 5, 8]),
        ("index 0 to 3 and not within 1 of index 0 to 4 and index 4", &[0, 1, 2]),
    ] {
        assert_eq!(selected(&frame, text), expected, "{text}");
    }
}

#[test]
fn within_agrees_with_brute_force_in_any_cell() {
    for seed in 0..24 {
        let mut random = Pcg64::seed_from_u64(seed);
        let mut frame = gas(500, 14.0, seed);
        frame.spheres[499][1] = 1e4;
        let mut tilt = || if seed % 2 == 0 { 0.0 } else { random.random_range(-4.0..4.0) };
        let edges = [DVec3::X * 10.0, DVec3::new(tilt(), 9.0, 0.0), DVec3::new(tilt(), tilt(), 11.0)];
        let periodic = [seed % 3 > 0, false, seed % 4 > 0].map(|is| is || seed > 12);
        frame.cell = Some(Cell { corner: DVec3::splat(-3.0), edges, periodic });
        frame.spheres[499][1] = if periodic[1] { 0.0 } else { 1e4 };
        let sources = [1, 9, 200][seed as usize % 3];
        let distance = [0.7, 2.0, 4.5, 6.5][seed as usize / 3 % 4];
        let place = |at: usize| Vec3::from_slice(&frame.spheres[at]).as_dvec3();
        let steps = |axis: usize| if periodic[axis] { -3..=3 } else { 0..=0 };
        let shift =
            |a: i32, b: i32, c: i32| edges[0] * f64::from(a) + edges[1] * f64::from(b) + edges[2] * f64::from(c);
        let shifts =
            Vec::from_iter(steps(0).flat_map(|a| steps(1).flat_map(move |b| steps(2).map(move |c| shift(a, b, c)))));
        let is_near = |at: &usize| {
            (0..sources)
                .any(|source| shifts.iter().any(|&shift| (place(source) + shift).distance(place(*at)) <= distance))
        };
        let expected = Vec::from_iter((0..500).filter(is_near));
        assert_eq!(selected(&frame, &format!("within {distance} of index < {sources}")), expected, "{seed}");
    }
}

#[test]
fn within_stops_at_the_faces_of_a_crystal_structure() {
    let frame = Frame { cell: cube(9.0), ..row(9) };
    assert_eq!(selected(&frame, "within 1 of index 0"), [0, 1, 8]);
    assert_eq!(selected(&Frame { cell_is_crystal: true, ..frame }, "within 1 of index 0"), [0, 1]);
}

#[test]
fn indices_are_the_files_although_sites_are_left_out() {
    let places = [0.0, 3.0].map(|z| [[0.0, 0.0, z], [0.96, 0.0, z], [-0.24, 0.93, z], [0.09, 0.12, z]]);
    let drawn = draw(&atoms(&"O H H virtual ".repeat(2), places.as_flattened()), "select = 'index 4'");
    assert_eq!(rounded(drawn.balls().iter().map(|ball| ball.center)), [[0, 0, 3000]]);
}

#[test]
fn errors_point_at_the_word_and_suggest_the_nearest() {
    for (text, word, advice) in [
        ("protein and resnam HEM", "resnam", "`resname`"),
        ("resname HEN", "HEN", "`HEM`"),
        ("c_g[1] > 0", "c_g[1]", "`c_q[1]`"),
        ("resd 5", "resd", "`resid`"),
        ("exwithin 5 of ion", "exwithin", "`within`"),
        ("chain A or B", "B", "`chain A B`"),
        ("chain A protein", "protein", "`and` or `or`"),
        ("within of water", "of", "a distance"),
        ("same residu as water", "residu", "`residue`"),
        ("water)", ")", "closes none"),
        ("name \"CA", "\"", "never closed"),
        ("resid 9 to 5", "9", "5 to 9"),
        ("x => 3", "=>", "<="),
        ("ion or water and x > 99", "", ""),
        ("water and x > 99", "x", "0 to 19.6"),
    ] {
        let Err(KeyError { error, .. }) = try_draw(complex(), &format!("select = '{text}'"), None, None) else {
            assert!(word.is_empty(), "{text}");
            continue;
        };
        let message = error.to_string();
        let lines: Vec<_> = message.lines().collect();
        let marks = lines.iter().position(|line| line.contains('^')).unwrap();
        let [first, last] = [lines[marks].find('^'), lines[marks].rfind('^')].map(Option::unwrap);
        assert_eq!(&lines[marks - 1][first..=last], word, "{message}");
        assert!(message.contains(advice), "{message}");
    }
    assert!(draw(&complex(), "select = 'name CA CX'").said().contains("no name `CX`"));
    assert!(refusal(&complex(), &format!("select = '{}all'", "(".repeat(100_000))).contains("nested more than 64"));
    assert!(refusal(&row(3), "select = 'protein'").contains("does not name its residues"));
}

#[test]
fn any_jumble_of_words_is_taken_or_refused() {
    let words = "( ) not and or within of same residue as name resid to 1 -2 1e999 x < != \" ' é * all 3:4 , - index";
    let words: Vec<_> = words.split(' ').collect();
    let mut random = Pcg64::seed_from_u64(1);
    let mut taken = 0;
    for _ in 0..3000 {
        let text: Vec<_> = (0..random.random_range(0..6)).map(|_| words[random.random_range(0..words.len())]).collect();
        let style = format!("select = {}", toml::Value::from(text.join(" ")));
        taken += usize::from(try_draw(complex(), &style, None, None).is_ok());
    }
    assert!((10..1000).contains(&taken), "{taken}");
}

#[test]
fn text_joins_the_other_conditions() {
    let frame = complex();
    assert_eq!(draw(&frame, "select = { expression = 'backbone', elements = ['C'] }").balls().len(), 3);
    assert_eq!(draw(&frame, "hide = { expression = 'protein', chains = ['B'] }").balls().len(), 3);
    assert_eq!(draw(&frame, "hide = 'x > 99'").balls().len(), 15);
}
