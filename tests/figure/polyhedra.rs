//! Polyhedra around cations.

use super::{
    crystals::{crystal, salt},
    *,
};

fn perovskite() -> Frame {
    crystal(4.0, "Sr Ti O O O", &[[0.0; 3], [0.5; 3], [0.5, 0.5, 0.0], [0.5, 0.0, 0.5], [0.0, 0.5, 0.5]])
}

fn polyhedra(frame: &Frame, keys: &str) -> Drawn {
    draw(frame, &format!("style = 'polyhedra'\ncell = false\n{keys}"))
}

fn triangles(drawn: &Drawn) -> Vec<[DVec3; 3]> {
    let mut all = Vec::new();
    for (part, place) in drawn.copies() {
        let Shapes::Mesh(mesh) = &part.shapes else { continue };
        all.extend(mesh.triangles.iter().map(|corners| corners.map(|at| place(mesh.positions[at as usize]))));
    }
    all
}

/// The triangles, the edges and bonds, and the volume that the fronts of the triangles enclose.
#[track_caller]
fn assert_solid(drawn: &Drawn, counts: [usize; 2], volume: f64) {
    let triangles = triangles(drawn);
    let sticks = drawn.copies().filter(|(part, _)| matches!(part.shapes, Shapes::Sticks(_)));
    assert_eq!([triangles.len(), sticks.map(|(part, _)| part.shapes.count()).sum()], counts);
    let found: f64 = triangles.iter().map(|[a, b, c]| a.cross(*b).dot(*c) / 6.0).sum();
    assert!((found - volume).abs() <= 0.003 * volume + 1e-6, "{found}");
}

fn ball_count(drawn: &Drawn) -> usize {
    drawn
        .copies()
        .filter(|(part, _)| matches!(part.shapes, Shapes::Cloud(_)))
        .map(|(part, _)| part.shapes.count())
        .sum()
}

#[test]
fn a_perovskite_has_octahedra_and_its_large_cations_only_if_selected() {
    let drawn = polyhedra(&perovskite(), "repeat = [2, 2, 2]\nopacity = 0.5");
    assert_solid(&drawn, [64, 96], 8.0 * 64.0 / 6.0);
    assert_eq!(ball_count(&drawn), 27 + 8 + 36);
    assert!(drawn.said().contains("around Ti (6 corners)"));
    assert!(drawn.stage.parts.iter().all(|part| (part.opacity == 1.0) == matches!(part.shapes, Shapes::Cloud(_))));
    // Cuboctahedra, with square faces.
    assert_solid(&polyhedra(&perovskite(), "select = 'element Sr'"), [8 * 20, 8 * 24], 8.0 * 64.0 * 5.0 / 6.0);
    assert_eq!(triangles(&polyhedra(&perovskite(), "select = 'element Sr Ti'")).len(), 8 * 20 + 8);
}

#[test]
fn each_corner_has_one_ball_even_outside_the_cell() {
    let drawn = polyhedra(&salt(), "");
    assert_solid(&drawn, [14 * 8, 14 * 12], 14.0 * 5.64_f64.powi(3) / 6.0);
    assert_eq!(ball_count(&drawn), 14 + 13 + 6 * 5);
    assert_eq!(ball_count(&polyhedra(&salt(), "select = 'element Na'")), 14 + 13 + 6 * 5);
    assert_eq!(ball_count(&polyhedra(&salt(), "hide = 'element Cl'")), 14);
}

#[test]
fn a_cut_takes_whole_polyhedra() {
    let drawn = polyhedra(&perovskite(), "repeat = [4, 1, 1]\ncut = [{ normal = [1, 0, 0], point = [7, 0, 0] }]");
    assert_solid(&drawn, [16, 24], 2.0 * 64.0 / 6.0);
    assert_eq!(ball_count(&drawn), 8 + 2 + 11);
}

#[test]
fn a_simulation_has_corners_across_its_faces_however_it_is_wrapped() {
    let mut frame = Frame { is_unit_cell: false, cell_is_crystal: false, ..perovskite() };
    frame.spheres[1][0] += 12.0;
    frame.spheres[2][1] -= 8.0;
    assert_solid(&polyhedra(&frame, ""), [8, 12], 64.0 / 6.0);
}

#[test]
fn the_shell_ends_at_the_widest_gap_or_at_the_cutoff() {
    let copper = |apex: f32| {
        let square = [[1.95, 0.0, 0.0], [-1.95, 0.0, 0.0], [0.0, 1.95, 0.0], [0.0, -1.95, 0.0]];
        atoms("Cu O O O O O O", &[&[[0.0; 3]][..], &square, &[[0.0, 0.0, apex], [0.0, 0.0, -apex]]].concat())
    };
    let octahedron = |apex: f64| 4.0 / 3.0 * 1.95 * 1.95 * apex;
    assert_solid(&polyhedra(&copper(2.4), ""), [8, 12], octahedron(2.4));
    assert_solid(&polyhedra(&copper(2.8), ""), [2, 4], 0.0);
    assert_solid(&polyhedra(&copper(2.8), "bond_cutoff = 3"), [8, 12], octahedron(2.8));
}

#[test]
fn the_middle_of_an_anion_is_no_corner() {
    let carbonate = [[0.0; 3], [1.28, 0.0, 0.0], [-0.64, 1.11, 0.0], [-0.64, -1.11, 0.0]];
    assert_solid(&polyhedra(&atoms("C O O O", &carbonate), ""), [1, 3], 0.0);
    let chelate = atoms("C O O O La", &[&carbonate[..], &[[-2.9, 0.0, 0.0]]].concat());
    assert_eq!(triangles(&polyhedra(&chelate, "select = 'element La'")).len(), 0);
    let sulphite = atoms("S O O O", &[&[[0.0, 0.0, 0.6]], &carbonate[1..]].concat());
    assert_solid(&polyhedra(&sulphite, ""), [4, 6], 1.92 * 1.11 * 0.6 / 3.0);
}

#[test]
fn particles_without_anions_need_a_cutoff() {
    let frame = lattice([3, 3, 3], 1.0);
    assert!(refusal(&frame, "style = 'polyhedra'").contains("bond_cutoff"));
    assert_solid(&polyhedra(&frame, "select = 'index 13'\nbond_cutoff = 1.1"), [8, 12], 4.0 / 3.0);
    assert_solid(&polyhedra(&frame, "select = 'index 13'\nbond_cutoff = 1.8"), [12, 12], 8.0);
    assert!(refusal(&lattice([9, 9, 9], 1.0), "style = 'polyhedra'\nbond_cutoff = 5").contains("too many corners"));
}
