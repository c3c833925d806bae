//! Double, triple and aromatic bonds.

use crate::*;
use spherule::glam::Quat;

const BALLS: &str = "style = 'ball-and-stick'\ncell = false\n";

fn molecule(places: &[Vec3], bonds: &[([u32; 2], u8)]) -> Frame {
    let elements = Some(Labels { names: vec!["C".into()], indices: vec![0; places.len()] });
    let (bonds, bond_orders) = bonds.iter().copied().unzip();
    Frame { elements, bonds, bond_orders, has_all_bonds: true, in_angstrom: true, ..points(places.iter().copied()) }
}

/// A methyl on a double bond along x, with a straight nitrile on its other end, in the plane across `normal()`.
fn nitrile() -> Frame {
    let flat = [[-0.75, 1.3], [0.0, 0.0], [1.34, 0.0], [2.04, -1.2], [2.64, -2.23]];
    let places = flat.map(|[x, y]| Quat::from_rotation_x(0.7) * Vec3::new(x, y, 0.0));
    molecule(&places, &[([0, 1], 1), ([2, 1], 2), ([2, 3], 1), ([3, 4], 3)])
}

fn normal() -> DVec3 {
    (Quat::from_rotation_x(0.7) * Vec3::Z).into()
}

#[test]
fn they_are_parallel_sticks_in_the_plane_of_their_neighbours() {
    for style in [BALLS, "style = 'sticks'"] {
        let drawn = draw(&nitrile(), style);
        let sticks = drawn.sticks();
        assert_eq!(sticks.len(), 2 * (1 + 2 + 1 + 3));
        assert!(sticks.iter().flat_map(|(ends, _)| ends).all(|end| end.dot(normal()).abs() < 1e-5));
        // Each starts inside a ball.
        for part in &drawn.stage.parts {
            let Shapes::Sticks(own) = &part.shapes else { continue };
            let is_inside = |end: Vec3, ball: &Ball| ball.center.as_vec3().distance(end) + own.radius <= ball.radius;
            assert!(own.ends.iter().all(|ends| drawn.balls().iter().any(|ball| is_inside(ends[0], ball))));
        }
    }
    let single = Frame { bond_orders: Vec::new(), ..nitrile() };
    assert_eq!(draw(&single, BALLS).sticks().len(), 2 * 4);
}

#[test]
fn they_stay_as_they_are_through_selections_and_cuts() {
    let all = draw(&nitrile(), BALLS).sticks();
    for (keys, sticks) in [
        ("select = 'index 1 2'", 2),
        ("select = 'index 2 3 4'", 4),
        ("cut = [{ normal = [-1, 0, 0], point = [-0.1, 0, 0] }]", 6),
    ] {
        let left = draw(&nitrile(), &format!("{BALLS}{keys}")).sticks();
        assert!(left.len() == 2 * sticks && left.iter().all(|stick| all.contains(stick)), "{keys}");
    }
}

#[test]
fn one_may_join_two_copies() {
    let edges = [DVec3::X * 2.6, DVec3::Y * 9.0, DVec3::Z * 9.0];
    let chain = molecule(&[Vec3::ZERO, Vec3::new(1.4, 0.0, 0.6)], &[([0, 1], 2)]);
    let chain = Frame { cell: Some(Cell { corner: DVec3::ZERO, edges, periodic: [true; 3] }), ..chain };
    assert_eq!(draw(&chain, &format!("{BALLS}repeat = [3, 1, 1]")).sticks().len(), 2 * 2 * 2);
}

#[test]
fn an_aromatic_bond_has_a_dash_inside_its_ring() {
    let places: Vec<_> =
        (0..6).map(|at| Quat::from_rotation_y((at as f32 * 60.0).to_radians()) * Vec3::X * 1.4).collect();
    let bonds: Vec<_> = (0..6).map(|at| ([at, (at + 1) % 6], 4)).collect();
    let sticks = draw(&molecule(&places, &bonds), BALLS).sticks();
    assert_eq!(sticks.len(), 2 * 12);
    assert_eq!(
        sticks.iter().filter(|(ends, _)| ends.iter().all(|end| end.length() < 1.0 && end.y.abs() < 1e-5)).count(),
        2 * 6
    );
}
