use super::*;
use spherule::{
    glam::DAffine3,
    internals::formats::particles::{Assembly, AssemblyUnit},
};

/// Chain A turned four ways about z, and chain B once; chain C is left out.
fn capsid() -> Frame {
    let turns = (0..4).map(|turn| DAffine3::from_rotation_z(f64::from(turn) * std::f64::consts::FRAC_PI_2)).collect();
    let units = vec![
        AssemblyUnit { members: vec!["A".into()], operators: turns },
        AssemblyUnit { members: vec!["B".into()], operators: vec![DAffine3::IDENTITY] },
    ];
    let assemblies = vec![Assembly { id: "1".into(), units }];
    Frame { origin: DVec3::X * 10.0, chains: labels("A A B C"), assemblies, ..row(4) }
}

fn centers(drawn: &Drawn) -> Vec<[i64; 3]> {
    rounded(drawn.balls().iter().map(|ball| ball.center))
}

fn stored(drawn: &Drawn) -> usize {
    drawn.stage.parts.iter().map(|part| part.shapes.count()).sum()
}

#[test]
fn an_assembly_stores_each_unit_once() {
    let drawn = draw(&capsid(), "assembly = 1");
    let arms = [DVec3::X, DVec3::Y, -DVec3::X, -DVec3::Y].into_iter().flat_map(|axis| [axis * 10.0, axis * 11.0]);
    assert_eq!(centers(&drawn), rounded(arms.chain([DVec3::X * 12.0])));
    assert_eq!((stored(&drawn), drawn.said().contains("assembly")), (3, false));

    let (count, bounds) = figure::assembly_extent(&capsid(), "1").unwrap();
    assert_eq!((count, rounded([bounds.min, bounds.max])), (9, vec![[-11_000, -11_000, 0], [12_000, 11_000, 0]]));
}

#[test]
fn an_assembly_that_is_not_asked_for_is_mentioned() {
    assert!(draw(&capsid(), "").figure.notices[0].text().contains("has 9; --assembly 1"));
    assert_eq!(refusal(&capsid(), "assembly = 2"), "assembly: the file has no assembly `2`\nhelp: it has 1");
}

#[test]
fn cuts_act_on_the_copies_and_leave_whole_ones_as_instances() {
    let cloud = Frame { cell: cube(1.0), origin: DVec3::splat(0.5), ..gas(50, 1.0, 9) };
    for (frame, copies) in [(capsid(), "assembly = 1"), (cloud, "repeat = [12, 9, 2]\ncell = false")] {
        let cut = draw(&frame, &format!("{copies}\ncut = [{{ normal = [1, 0.25, 0], point = [10.3, 0, 0] }}]"));
        let all = draw(&frame, copies).balls().into_iter().map(|ball| ball.center);
        assert_eq!(centers(&cut), rounded(all.filter(|center| center.x + center.y / 4.0 < 10.3)));
        assert!(stored(&cut) <= cut.balls().len() * 3 / 4);
    }
}

#[test]
fn the_cell_has_twelve_edges_around_all_copies() {
    let cell = cube(4.0).map(|cell| Cell { corner: -DVec3::ONE, ..cell });
    let edges = draw(&Frame { cell, ..row(3) }, "repeat = [2, 1, 1]\ncell = true").sticks();
    let length: f64 = edges.iter().map(|([from, to], _)| from.distance(*to)).sum();
    assert_eq!((edges.len(), length), (12, 64.0));
    let corners = rounded(edges.iter().flat_map(|(ends, _)| *ends));
    assert_eq!((corners[0], corners[23]), ([-1000; 3], [7000, 3000, 3000]));

    let flat = Cell { edges: [DVec3::X * 4.0, DVec3::Y * 4.0, DVec3::ZERO], ..cell.unwrap() };
    assert_eq!(draw(&Frame { cell: Some(flat), ..lattice([4, 4, 1], 1.0) }, "").sticks().len(), 4);
}

#[test]
fn only_a_box_that_holds_the_particles_is_drawn_unasked() {
    let boxed = Frame { cell: cube(3.0), ..lattice([2, 2, 2], 2.0) };
    let edges = |frame: Frame, style: &str| draw(&frame, style).sticks().len();
    assert_eq!(edges(boxed.clone(), ""), 12);
    assert_eq!(edges(boxed.clone(), "cell = false"), 0);
    assert_eq!(edges(Frame { cell_is_crystal: true, ..boxed.clone() }, ""), 0);
    assert_eq!(edges(Frame { cell_is_crystal: true, ..boxed.clone() }, "cell = true"), 12);
    assert_eq!(edges(Frame { origin: DVec3::splat(9.0), ..boxed.clone() }, ""), 0);
    let solvated = Frame { residues: labels(&"GLY SOL ".repeat(4)), ..boxed.clone() };
    assert_eq!([edges(solvated.clone(), ""), edges(solvated, "hide_water = true")], [12, 0]);
    assert_eq!(edges(Frame { cell: cube(30.0), ..boxed }, ""), 0);
}

#[test]
fn impossible_copies_are_refused() {
    assert!(refusal(&row(2), "cell = true").starts_with("cell: the file has no cell"));
    assert!(refusal(&row(2), "repeat = [1, 2, 1]").starts_with("repeat: the file gives no second edge"));
    let boxed = Frame { cell: cube(3.0), ..row(2) };
    assert!(refusal(&boxed, "repeat = [0, 1, 1]").starts_with("repeat: 0 copies"));
    assert!(refusal(&boxed, "repeat = [4000000000, 4000000000, 9]").contains("there can be 1 to 1000000"));
}

#[test]
fn many_cut_copies_share_what_is_left_of_them() {
    let types = labels(&"1 2 3 ".repeat(500));
    let frame = Frame { cell: cube(8.0), origin: DVec3::splat(4.0), types, ..gas(1500, 8.0, 3) };
    let style = "repeat = [9, 9, 4]\ncell = false\nstyle = 'ball-and-stick'\nbond_cutoff = 0.6";
    let all = draw(&frame, style);
    let point = DVec3::new(36.1, 35.9, 16.3);
    for (normal, most) in [(DVec3::new(1.0, 1.0, 1.0), 0.1), (DVec3::new(0.17, 0.31, 1.0), 0.75)] {
        let cut = draw(&frame, &format!("{style}\ncut = [{{ normal = {normal}, point = {point} }}]"));
        // Whatever is within the tolerance of the plane may go either way.
        let height = |place: DVec3| normal.normalize().dot(place - point);
        let sums = |places: &mut dyn Iterator<Item = ([DVec3; 2], Rgb)>, is_cut: bool| {
            let clear = places.filter(|(ends, _)| ends.iter().all(|&end| !(-1e-3..1e-3).contains(&height(end))));
            let kept = clear.filter(|(ends, _)| is_cut || ends.iter().all(|&end| height(end) < 0.0));
            kept.fold((0, DVec3::ZERO), |(count, sum), (ends, color)| (count + 1, sum + ends[0] * color.as_dvec3()))
        };
        let of_balls =
            |drawn: &Drawn, is_cut| sums(&mut drawn.balls().iter().map(|it| ([it.center; 2], it.color)), is_cut);
        let of_bonds = |drawn: &Drawn, is_cut| {
            sums(
                &mut drawn.sticks().into_iter().map(|([end, middle], color)| ([end, 2.0 * middle - end], color)),
                is_cut,
            )
        };
        for (left, expected) in
            [(of_balls(&cut, true), of_balls(&all, false)), (of_bonds(&cut, true), of_bonds(&all, false))]
        {
            assert!(left.0 == expected.0 && left.1.distance(expected.1) < 0.1, "{left:?} is not {expected:?}");
        }
        let crossed =
            all.stage.parts[0].placements.iter().filter(|copy| height(copy.transform.translation + 4.0).abs() < 4.0);
        assert!((stored(&cut) as f64) < most * (crossed.count() * stored(&all)) as f64 / 2.0, "{}", stored(&cut));
    }
}
