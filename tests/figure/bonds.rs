use super::*;

const BALLS: &str = "style = 'ball-and-stick'\ncell = false\n";

/// The middle of each bond, once.
fn middles(drawn: &Drawn) -> Vec<[i64; 3]> {
    rounded(drawn.sticks().iter().step_by(2).map(|([_, middle], _)| *middle))
}

fn brute_force(frame: &Frame, length: impl Fn(usize, usize) -> f64) -> Vec<[i64; 3]> {
    let place = |at: usize| Vec3::from_slice(&frame.spheres[at]);
    let pairs = (0..frame.spheres.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let bonds = pairs.filter(|&(a, b)| f64::from(place(a).distance(place(b))) < length(a, b));
    rounded(bonds.map(|(a, b)| place(a).midpoint(place(b)).as_dvec3()))
}

#[test]
fn a_cutoff_agrees_with_brute_force() {
    for (seed, count, cutoff) in [(0, 2, 50.0), (1, 300, 4.0), (2, 9000, 0.9), (3, 500, 1e-9)] {
        let mut frame = gas(count, 20.0, seed);
        frame.spheres.push([3e7, -2e7, 1e6, 0.0]);
        let drawn = draw(&frame, &format!("{BALLS}bond_cutoff = {cutoff}"));
        assert_eq!(middles(&drawn), brute_force(&frame, |_, _| cutoff));
    }
}

#[test]
fn covalent_bonds_agree_with_brute_force() {
    let frame = Frame { elements: labels(&"Cl C N S ".repeat(500)), in_angstrom: true, ..gas(2000, 34.0, 4) };
    let radius = |atom: usize| [1.02, 0.73, 0.71, 1.05][atom % 4];
    let expected = brute_force(&frame, |a, b| radius(a) + radius(b) + 0.45);
    assert!(expected.len() > 500);
    assert_eq!(middles(&draw(&frame, BALLS)), expected);
}

#[test]
fn each_half_has_the_colour_of_its_atom() {
    let drawn = draw(&atoms("C O", &[[0.0; 3], [1.25, 0.0, 0.0]]), BALLS);
    let halves: Vec<_> = drawn.balls().iter().map(|ball| ([ball.center, DVec3::X * 0.625], ball.color)).collect();
    assert_eq!(drawn.sticks(), halves);
    assert_ne!(halves[0].1, halves[1].1);
}

#[test]
fn the_files_bonds_join_those_by_distance_once() {
    let chain = atoms("C C C C", &[[0.0; 3], [1.5, 0.0, 0.0], [3.0, 0.0, 0.0], [6.0, 0.0, 0.0]]);
    let frame = Frame { bonds: vec![[1, 0], [0, 1], [3, 2], [2, 2]], ..chain };
    assert_eq!(middles(&draw(&frame, BALLS)), [[750, 0, 0], [2250, 0, 0], [4500, 0, 0]]);
    assert_eq!(middles(&draw(&frame, &format!("{BALLS}bond_cutoff = 0"))), [[750, 0, 0], [4500, 0, 0]]);
    assert_eq!(middles(&draw(&frame, &format!("{BALLS}select.ranges.x = [2, 9]"))), [[4500, 0, 0]]);
}

#[test]
fn no_bond_crosses_the_cell_but_copies_are_joined() {
    let frame = Frame { bonds: vec![[0, 1], [0, 2]], cell: cube(10.0), ..points([0.5, 1.5, 9.5].map(|x| Vec3::X * x)) };
    assert_eq!(middles(&draw(&frame, BALLS)), [[1000, 0, 0]]);
    let repeated = draw(&frame, &format!("{BALLS}repeat = [2, 1, 1]"));
    assert_eq!(middles(&repeated), [[1000, 0, 0], [10_000, 0, 0], [11_000, 0, 0]]);
}

#[test]
fn repeated_cells_have_the_bonds_of_the_supercell() {
    let edges = [DVec3::X * 8.0, DVec3::new(2.0, 8.0, 0.0), DVec3::new(-1.0, 3.0, 8.0)];
    // Eighths of a unit keep every sum exact.
    let place = |[a, b, c, _]: [f32; 4]| {
        (edges[0] * f64::from(a) + edges[1] * f64::from(b) + edges[2] * f64::from(c)).as_vec3()
    };
    let unit = points(gas(60, 1.0, 5).spheres.into_iter().map(|sphere| (place(sphere) * 8.0).round() / 8.0));
    let unit = Frame { cell: Some(Cell { corner: DVec3::ZERO, edges, periodic: [true; 3] }), ..unit };
    let drawn = draw(&unit, &format!("{BALLS}bond_cutoff = 2.3\nrepeat = [3, 2, 2]"));
    let supercell = points(drawn.balls().iter().map(|ball| ball.center.as_vec3()));
    assert_eq!(supercell.spheres.len(), 720);
    assert_eq!(middles(&drawn), brute_force(&supercell, |_, _| 2.3));
}

#[test]
fn cations_are_not_bonded_but_a_metal_is() {
    let places = [[0.0; 3], [2.6, 0.0, 0.0], [1.3, 1.3, 0.0]];
    assert_eq!(middles(&draw(&atoms("Al Al O", &places), BALLS)).len(), 2);
    assert_eq!(middles(&draw(&atoms("Al Al", &places[..2]), BALLS)).len(), 1);
}

#[test]
fn a_molecule_in_another_unit_has_the_same_bonds() {
    let chain = [[-1.09, 0.0, 0.0], [0.0; 3], [1.54, 0.0, 0.0], [2.63, 0.0, 0.0]];
    for unit in [1.0, 0.1, 1.889, 1e-10] {
        let frame = Frame { in_angstrom: false, ..atoms("H C C H", &chain.map(|place| place.map(|x| x * unit))) };
        assert_eq!(draw(&frame, BALLS).sticks().len(), 6, "{unit}");
    }
}

#[test]
fn a_lattice_of_beads_joins_nearest_neighbours() {
    assert_eq!(middles(&draw(&lattice([4, 4, 4], 7.0), BALLS)).len(), 3 * 3 * 16);
}

#[test]
fn runaway_bonds_are_refused() {
    let refused = refusal(&gas(100_000, 1.0, 6), &format!("{BALLS}bond_cutoff = 5"));
    assert!(refused.starts_with("bond_cutoff: a particle would have more than 100 bonds"), "{refused}");
    assert!(refusal(&points(vec![Vec3::ONE; 100_000]), BALLS).starts_with("style:"));
}

#[test]
fn far_particles_change_no_bond() {
    let eighths = |sphere: [f32; 4]| (Vec3::from_slice(&sphere) * 8.0).round() / 8.0;
    let near = Frame { cell: cube(16.0), ..points(gas(400, 16.0, 8).spheres.into_iter().map(eighths)) };
    let style = format!("{BALLS}bond_cutoff = 1.7\nrepeat = [2, 2, 1]");
    let supercell = points(draw(&near, &style).balls().iter().map(|ball| ball.center.as_vec3()));
    let expected = brute_force(&supercell, |_, _| 1.7);
    for far in [1e3, 1e7, 1e12, 1e30] {
        let mut frame = near.clone();
        frame.spheres.extend([[0.0, 0.0, far, 0.0], [-far, -far, -far, 0.0]]);
        assert_eq!(middles(&draw(&frame, &style)), expected, "{far}");
    }
}
