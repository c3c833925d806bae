//! Guesses that a few odd values must not sway, their notes, and their staying the same through a movie.

use super::*;

fn with_radii(mut frame: Frame, name: &str, radius: impl Fn(Vec3) -> f32) -> Frame {
    frame.spheres.iter_mut().for_each(|sphere| sphere[3] = radius(Vec3::from_slice(sphere)));
    Frame { has_radius: true, doubtful_radius: Some(name.to_owned()), ..frame }
}

fn colored_by(values: impl Iterator<Item = f64>) -> Frame {
    let column = Column { name: "v".into(), values: values.collect() };
    Frame { column_names: vec!["v".into()], columns: vec![column.clone()], ..row(column.values.len()) }
}

fn later(frame: Frame, style: &str, fixed: &Fixed) -> Drawn {
    try_draw(frame, style, None, Some(fixed)).unwrap()
}

#[test]
fn a_column_that_dwarfs_the_spacing_is_no_radius() {
    for side in [3, 12, 50] {
        let grid = lattice([side; 3], 1.0);
        let drawn = draw(&with_radii(grid.clone(), "column_4", |_| 40.0), "");
        assert_eq!(drawn.balls()[0].radius, 0.5);
        assert!(drawn.said().contains("not taken as the radius (`columns.radius = \"column_4\"`"));
        let overlapping = draw(&with_radii(grid.clone(), "r", |_| 1.1), "");
        assert_eq!((overlapping.balls()[0].radius, overlapping.said()), (1.1, String::new()));
        assert_eq!(
            draw(&Frame { doubtful_radius: None, ..with_radii(grid, "r", |_| 40.0) }, "").balls()[0].radius,
            40.0
        );
    }
    assert!(draw(&with_radii(gas(12, 1.0, 1), "r", Vec3::length), "").said().contains("distance from the origin"));
}

#[test]
fn only_a_guess_gets_a_note() {
    assert_eq!(
        draw(&row(9), "").said(),
        "note: the radius 0.5 is estimated from the spacing (`radius` overrides this)\n"
    );
    assert_eq!(draw(&row(9), "radius = 1").said(), "");
    assert!(draw(&row(9), "style = 'sticks'").said().contains("nearer than 1.25 (`bond_cutoff`"));
    assert_eq!(later(row(9), "", &draw(&row(9), "").figure.fixed).said(), "");
}

#[test]
fn wild_values_stay_outside_the_colour_range_but_a_long_tail_does_not() {
    let range = |odd: &[f64]| {
        let drawn =
            draw(&colored_by((0..=100).map(f64::from).chain(odd.iter().copied())), "color_by = 'v'\nradius = 1");
        (drawn.legend().clone().unwrap().range, drawn.said())
    };
    let (found, said) = range(&[1e6, -1e30]);
    assert!(found == [0.0, 100.0] && said.contains("2 wild values"), "{found:?} {said}");
    assert_eq!(range(&[-9999.0; 30]).0, [0.0, 100.0]);
    assert_eq!(range(&[300.0, 1000.0]), ([0.0, 1000.0], String::new()));
}

#[test]
fn large_and_small_values_keep_their_detail() {
    let colors = |offset: f64, scale: f64| -> Vec<_> {
        let frame = colored_by((0..30).map(|at| offset + scale * f64::from(at)));
        draw(&frame, "color_by = 'v'").balls().iter().map(|ball| ball.color).collect()
    };
    for (offset, scale) in [(1.7e9, 1.0), (0.0, 1e43), (0.0, 1e-50)] {
        assert_eq!(colors(offset, scale), colors(0.0, 1.0), "{offset} {scale}");
    }
    let times = colored_by((0..30).map(|at| 1.7e9 + f64::from(at)));
    assert_eq!(draw(&times, "select.ranges.v = [1700000003, 1700000005]").balls().len(), 3);
}

#[test]
fn a_few_whole_numbers_get_the_colours_of_types() {
    let colors = |drawn: Drawn| -> Vec<_> { drawn.balls().iter().map(|ball| ball.color).collect() };
    let frame = colored_by([1.0, 4.0, 1.0, 2.0].into_iter());
    let drawn = draw(&frame, "color_by = 'v'");
    assert_eq!(drawn.legend().as_ref().unwrap().classes.iter().map(|class| class.0).collect::<Vec<_>>(), [1, 2, 4]);
    assert_eq!(colors(drawn), colors(draw(&Frame { types: labels("1 4 1 2"), ..row(4) }, "")));
    assert!(draw(&frame, "color_by = 'v'\ncolor_map = 'viridis'").legend().unwrap().classes.is_empty());

    // Velocities that start as whole numbers do not stay so.
    let mut fixed = draw(&frame, "color_by = 'v'").figure.fixed;
    fixed.widen(&draw(&colored_by([0.5, 9.5].into_iter()), "color_by = 'v'").figure.fixed);
    let legend = later(frame, "color_by = 'v'", &fixed).legend().unwrap();
    assert_eq!((legend.range, legend.classes.len()), ([0.5, 9.5], 0));
}

#[test]
fn a_late_name_has_one_colour_whatever_comes_with_it() {
    let named = |types: &str| Frame { types: labels(types), ..row(3) };
    let fixed = draw(&named("head head tail"), "").figure.fixed;
    let colors = ["zinc head head", "zinc anchor bead"].map(|types| later(named(types), "", &fixed).balls()[0].color);
    assert_eq!(colors[0], colors[1]);
    let fixed = draw(&named("1 1 1"), "").figure.fixed;
    assert_eq!(later(named("3 1 1"), "", &fixed).balls()[0].color, draw(&named("3 2 1"), "").balls()[0].color);
}

#[test]
fn a_movie_keeps_its_guesses_even_through_a_file() {
    let style = "color_by = 'x'\ncut = [{ normal = [1, 0, 0] }]";
    let fixed = draw(&with_radii(lattice([4; 3], 0.1), "r", |_| 40.0), style).figure.fixed;
    let stored: Fixed = toml::from_str(&toml::to_string(&fixed).unwrap()).unwrap();
    assert_eq!(stored, fixed);
    assert!(later(with_radii(lattice([4; 3], 1.0), "r", |_| 0.4), style, &stored).balls()[0].radius < 0.06);

    let first = Frame { has_numbered_species: true, ..atoms("H C", &[[0.0; 3], [1.1, 0.0, 0.0]]) };
    let hydrogen = Frame { has_numbered_species: true, types: labels("1"), ..row(1) };
    assert_eq!(later(hydrogen, "", &draw(&first, "").figure.fixed).balls()[0].radius, 1.1);
}

#[test]
fn masses_flags_and_types_are_no_radii() {
    let radius =
        |value: fn(Vec3) -> f32| draw(&with_radii(lattice([8; 3], 1.0), "column_4", value), "").balls()[0].radius;
    assert_eq!(radius(|place| 1e-6 * (1.0 + place.x)), 0.5);
    assert_eq!(radius(|place| f32::from(place.x == 0.0)), 0.5);
    assert_eq!(radius(|place| 1.0 + place.x % 2.0), 0.5);
    assert_eq!(radius(|_| 0.02), 0.02);
    assert_eq!(draw(&with_radii(lattice([8; 3], 5.0), "column_4", |_| 2.0), "").balls()[0].radius, 2.0);
}

#[test]
fn a_wild_radius_does_not_hide_the_rest_and_a_ground_stays() {
    let with = |sphere: [f32; 4], style: &str| {
        let mut frame = Frame { doubtful_radius: None, ..with_radii(lattice([5; 3], 1.0), "", |_| 0.4) };
        frame.spheres[0] = sphere;
        let drawn = draw(&frame, style);
        (drawn.balls()[0].radius, drawn.said().contains("1 wild radius"))
    };
    assert_eq!(with([0.0, 0.0, 0.0, 9999.0], ""), (0.4, true));
    assert_eq!(with([0.0, 0.0, 0.0, 9999.0], "columns.radius = 4"), (9999.0, false));
    assert_eq!(with([0.0, -1000.4, 0.0, 1000.0], ""), (1000.0, false));
}

#[test]
fn many_far_values_are_a_signal_and_one_repeated_is_a_code() {
    let range = |odd: Vec<f64>| {
        let noise = (0..=2000).map(|at| f64::from(at) / 16_000.0);
        draw(&colored_by(noise.chain(odd)), "color_by = 'v'").legend().unwrap().range
    };
    let defects: Vec<_> = (16..=48).map(|at| f64::from(at) / 4.0).collect();
    assert_eq!(range(defects.clone()), [0.0, 12.0]);
    assert_eq!(range([defects, vec![-32768.0; 100]].concat()), [0.0, 12.0]);
    for (code, count) in [(-32768.0, 100), (-1.0, 500), (255.0, 300), (65535.0, 5000)] {
        assert_eq!(range(vec![code; count]), [0.0, 0.125], "{code}");
    }
}

#[test]
fn a_frame_that_outgrows_its_movie_keeps_colours_and_warns() {
    let style = "color_by = 'v'\nradius = 1";
    let after = |first: [f64; 3], then: [f64; 3]| {
        later(colored_by(then.into_iter()), style, &draw(&colored_by(first.into_iter()), style).figure.fixed)
    };
    let colors = |drawn: &Drawn| -> Vec<_> { drawn.balls().iter().map(|ball| ball.color).collect() };
    let fractions = after([0.0, 3.0, 3.0], [0.5, 1.5, 2.5]);
    let mapped = draw(&colored_by([0.5, 1.5, 2.5].into_iter()), "color_by = 'v'\ncolor_range = [0, 3]");
    assert_eq!(colors(&fractions), colors(&mapped));
    assert!(fractions.said().starts_with("warning: `v` is no longer a few whole numbers"));
    assert!(after([0.0; 3], [0.5, 1.5, 7.5]).said().starts_with("warning: `v` leaves the colour range of -1 to 1"));
    assert_eq!(after([0.0, 0.5, 8.0], [0.5, 1.5, 7.5]).said(), "");
    assert_eq!(after([0.0, 3.0, 3.0], [0.0, 1.0, 7.0]).legend().unwrap().classes.len(), 4);
}
