//! The atoms on the faces of a crystal's cell.

use super::*;

const FACE_CENTRED: [[f32; 3]; 4] = [[0.0; 3], [0.0, 0.5, 0.5], [0.5, 0.0, 0.5], [0.5, 0.5, 0.0]];

/// A cubic crystal with atoms at `fractions` of its `side`.
pub fn crystal(side: f32, symbols: &str, fractions: &[[f32; 3]]) -> Frame {
    let places: Vec<_> = fractions.iter().map(|place| place.map(|share| share * side)).collect();
    Frame { cell: cube(side.into()), cell_is_crystal: true, is_unit_cell: true, ..atoms(symbols, &places) }
}

pub fn salt() -> Frame {
    let chlorine = FACE_CENTRED.map(|[x, y, z]| [x + 0.5, y, z]);
    crystal(5.64, "Na Na Na Na Cl Cl Cl Cl", &[FACE_CENTRED, chlorine].concat())
}

fn centers(frame: &Frame, keys: &str) -> Vec<[i64; 3]> {
    rounded(draw(frame, keys).balls().iter().map(|ball| ball.center))
}

fn bond_count(frame: &Frame, keys: &str) -> usize {
    draw(frame, &format!("style = 'ball-and-stick'\ncell = false\n{keys}")).sticks().len() / 2
}

#[test]
fn a_block_of_cells_has_each_atom_and_bond_once() {
    for [x, y, z] in [[1, 1, 1], [2, 1, 3]] {
        let keys = format!("repeat = [{x}, {y}, {z}]");
        let [a, b, c] = [x, y, z].map(|cells| 2 * cells + 1);
        assert_eq!(centers(&salt(), &keys), centers(&lattice([a, b, c], 2.82), ""));
        assert_eq!(bond_count(&salt(), &keys) as u32, 3 * a * b * c - a * b - b * c - a * c);
        let corners = rounded(draw(&salt(), &keys).sticks().iter().flat_map(|(ends, _)| *ends));
        assert_eq!((corners.len(), corners[23]), (24, [x, y, z].map(|cells| 5640 * i64::from(cells))));
    }
}

#[test]
fn a_key_decides_either_way() {
    let boxed = Frame { is_unit_cell: false, cell_is_crystal: false, ..salt() };
    assert_eq!(centers(&salt(), "complete_cell = false").len(), 8);
    assert_eq!([centers(&boxed, "").len(), centers(&boxed, "complete_cell = true").len()], [8, 27]);
    assert!(refusal(&row(2), "complete_cell = true").starts_with("complete_cell: the file has no cell"));
    let sheet = Frame { cell: salt().cell.map(|cell| Cell { periodic: [true, true, false], ..cell }), ..salt() };
    assert_eq!(centers(&sheet, "").len(), 18);
}

#[test]
fn selections_and_cuts_see_the_atoms_on_the_faces() {
    assert_eq!(centers(&salt(), "select = 'element Na'").len(), 14);
    assert_eq!(centers(&salt(), "select = 'index 0'").len(), 8);
    assert_eq!(centers(&salt(), "select = 'z > 11'\nrepeat = [1, 1, 2]").len(), 9);
    assert_eq!(centers(&salt(), "cut = [{ normal = [1, 0, 0] }]\nrepeat = [2, 1, 1]").len(), 27);
}

#[test]
fn a_relaxed_atom_is_still_on_its_corner() {
    assert_eq!(centers(&crystal(4.0, "Cs", &[[0.9995, 3.0002, -1.0]]), "").len(), 8);
    assert_eq!(centers(&crystal(4.0, "Cs", &[[0.97, 3.2, -0.5]]), ""), [[3880, 800, 2000]]);
}

#[test]
fn molecules_are_whole_and_drawn_where_their_middles_are() {
    let split = crystal(10.0, "C O O", &[[0.05, 0.3, 0.3], [0.934, 0.3, 0.3], [0.166, 0.3, 0.3]]);
    assert_eq!(centers(&split, ""), [-660, 500, 1660].map(|x| [x, 3000, 3000]));
    assert_eq!(centers(&split, "whole = false")[2], [9340, 3000, 3000]);
    assert_eq!(bond_count(&split, "repeat = [3, 1, 1]"), 6);
    let on_corner = crystal(5.0, "N N", &[[0.11, 0.0, 0.0], [0.89, 0.0, 0.0]]);
    assert_eq!((centers(&on_corner, "").len(), bond_count(&on_corner, "")), (16, 8));
    let stated = Frame { elements: None, bonds: vec![[0, 1]], ..on_corner };
    assert_eq!(bond_count(&stated, ""), 8);
}

#[test]
fn alternatives_of_a_disorder_are_not_bonded() {
    let frame = crystal(10.0, "C F F", &[[0.5, 0.5, 0.5], [0.63, 0.54, 0.5], [0.63, 0.46, 0.5]]);
    assert_eq!(bond_count(&with_column(frame, "disorder_group", &[0.0, 1.0, 2.0]), ""), 2);
}

#[test]
fn the_ions_of_a_salt_touch() {
    let balls = draw(&salt(), "").balls();
    let radius = |place: DVec3| balls.iter().find(|ball| ball.center.distance(place) < 0.01).unwrap().radius;
    let [sodium, chlorine] = [DVec3::ZERO, DVec3::X * 2.82].map(radius);
    assert!((sodium + chlorine - 2.82).abs() < 0.05 && sodium < 0.75 * chlorine);
}

#[test]
fn a_huge_block_stays_instances() {
    let drawn = draw(&salt(), "repeat = [100, 100, 100]\ncell = false");
    assert_eq!((drawn.stage.parts[0].shapes.count(), drawn.stage.parts[0].placements.len()), (8, 1_000_000));
    assert!(drawn.said().contains("not completed") && drawn.said().contains("apply to every copy"));
}

/// The heights, in hundredths of an ångström, at which a column of atoms in a cell of 3 by 3 by `height` is drawn.
fn levels(height: f64, symbols: &str, heights: &[f32], keys: &str) -> Vec<i64> {
    let places: Vec<_> = heights.iter().map(|&z| [1.5, 1.5, z]).collect();
    let cell = cube(3.0).map(|cell| Cell { edges: [cell.edges[0], cell.edges[1], DVec3::Z * height], ..cell });
    let frame = Frame { cell, cell_is_crystal: true, is_unit_cell: true, ..atoms(symbols, &places) };
    centers(&frame, keys).iter().map(|center| center[2] / 10).collect()
}

#[test]
fn matter_beside_a_vacuum_is_one_piece() {
    let slab = |heights: [f32; 3], keys| levels(20.0, "Pt Pt Pt", &heights, keys);
    assert_eq!(slab([-0.25, 2.0, 4.25], ""), [-25, 200, 425]);
    assert_eq!(slab([19.75, 2.0, 4.25], ""), [-25, 200, 425]);
    assert_eq!(slab([0.0, 2.0, 4.0], ""), [0, 200, 400]);
    assert_eq!(slab([18.0, 0.0, 2.0], ""), [-200, 0, 200]);
    assert_eq!(slab([15.0, 17.0, 19.0], ""), [1500, 1700, 1900]);
    assert_eq!(slab([15.0, 17.75, 0.5], ""), [1500, 1775, 2050]);
    assert_eq!(slab([0.0, 2.0, 13.0], ""), [0, 200, 1300]);
    assert_eq!(slab([0.0, 2.0, 15.0], ""), [0, 200, 1500]);
    assert_eq!(slab([0.0, 2.0, 4.0], "repeat = [1, 1, 2]"), [0, 200, 400, 2000, 2200, 2400]);
    assert_eq!(slab([0.0, 2.0, 4.0], "whole = false"), [0, 200, 400, 2000]);
    let boxed = crystal(10.0, "N N", &[[0.055, 0.0, 0.0], [0.945, 0.0, 0.0]]);
    assert_eq!(centers(&boxed, ""), [[-550, 0, 0], [550, 0, 0]]);
    assert!(draw(&boxed, "").said().contains("vacuum along a, b, c"));
}

#[test]
fn the_gaps_of_a_layered_crystal_are_no_vacuum() {
    assert_eq!(levels(6.7, "C C", &[0.0, 3.35], ""), [0, 335, 670]);
    assert_eq!(levels(20.0, "C C", &[0.0, 10.0], ""), [0, 1000, 2000]);
}

#[test]
fn charge_names_the_column_q() {
    let frame = with_column(row(3), "q", &[-1.0, 1.0, 1.0]);
    assert_eq!(centers(&frame, "select = 'charge > 0'").len(), 2);
}
