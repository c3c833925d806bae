//! What is an atom, what is water, and what is bonded.

use super::*;

const BALLS: &str = "style = 'ball-and-stick'\n";
const WATER: [[f32; 3]; 4] = [[0.0; 3], [0.757, 0.586, 0.0], [-0.757, 0.586, 0.0], [0.0, 0.15, 0.0]];

fn bonds(frame: &Frame, style: &str) -> usize {
    draw(frame, &format!("{BALLS}{style}")).sticks().len() / 2
}

#[test]
fn a_virtual_site_is_left_out_unless_it_is_asked_for() {
    let plain: Vec<_> = draw(&atoms("O H H", &WATER[..3]), "").balls().iter().map(|ball| ball.radius).collect();
    for symbol in ["virtual", "X"] {
        let frame = Frame { types: labels("OW HW HW MW"), ..atoms(&format!("O H H {symbol}"), &WATER) };
        let drawn = draw(&frame, "");
        assert_eq!(drawn.balls().iter().map(|ball| ball.radius).collect::<Vec<_>>(), plain);
        assert!(drawn.said().contains("(MW) are left out (`virtual_sites = true`"));
        assert_eq!(draw(&frame, "virtual_sites = true").balls().len(), 4);
        assert_eq!(draw(&frame, "select.types = ['MW']").balls().len(), 1);
        assert_eq!(draw(&frame, "hide.types = ['MW']").balls().len(), 3);
        assert_eq!([bonds(&frame, ""), bonds(&frame, "virtual_sites = true")], [2, 2]);
    }
    assert_eq!(draw(&atoms("C X", &[[0.0; 3], [1.8, 0.0, 0.0]]), "").balls().len(), 2);
}

#[test]
fn elements_can_be_told() {
    let frame = Frame { types: labels("1 2 2 3"), ..points(WATER.map(Vec3::from)) };
    let told = "types = { 1.element = 'O', 2.element = 'h', 3.element = 'virtual' }";
    let radii: Vec<_> = draw(&frame, told).balls().iter().map(|ball| ball.radius).collect();
    assert_eq!((radii, bonds(&frame, told)), (vec![1.52, 1.1, 1.1], 2));
    assert!(refusal(&frame, "types.1.element = 'Oxygen'").starts_with("types.1.element:"));
    let ion = Frame { residues: labels("CAL"), ..atoms("C", &[[0.0; 3]]) };
    assert_eq!(draw(&ion, "residues.CAL.element = 'Ca'\nselect.elements = ['Ca']").balls().len(), 1);
}

#[test]
fn a_unit_makes_atoms_of_what_does_not_fit_angstrom() {
    let frame = Frame { in_angstrom: false, ..atoms("O H H", &[0, 1, 2].map(|at| WATER[at].map(|x| x / 10.0))) };
    assert!(draw(&frame, "").said().contains("`radius` or `unit`"));
    let drawn = draw(&frame, "unit = 'nm'");
    assert!((drawn.balls()[0].radius - 0.152).abs() < 1e-6 && drawn.said().is_empty());
    assert_eq!(bonds(&frame, "unit = 'nm'"), 2);
}

#[test]
fn water_by_any_name_or_by_its_formula() {
    let left = |residues: &str, elements: Option<Labels>| {
        draw(&Frame { residues: labels(residues), elements, ..row(4) }, "hide_water = true").balls().len()
    };
    assert_eq!(left("W PW TIP4P DPPC", None), 1);
    assert_eq!(left("MOL MOL MOL LIG", labels("O H H C")), 1);
    // A tungsten ion, and a ligand whose code is also that of a model of water.
    assert_eq!(left("W SPC SPC HOH", labels("W C O O")), 3);
}

#[test]
fn the_hydrogens_of_a_rigid_water_are_not_bonded() {
    assert_eq!(bonds(&Frame { bonds: vec![[0, 1], [0, 2], [1, 2]], ..atoms("O H H", &WATER[..3]) }, ""), 2);
    assert_eq!(bonds(&Frame { bonds: vec![[0, 1]], ..atoms("H H", &[[0.0; 3], [0.74, 0.0, 0.0]]) }, ""), 1);
}

#[test]
fn a_trace_follows_its_chain_up_to_a_gap() {
    let places = [0.0, 3.8, 7.6, 14.0, 17.8].map(|x| [x, 0.0, 0.0]);
    let trace = Frame {
        types: labels(&"CA ".repeat(5)),
        residues: labels("GLY TPO GLY GLY GLY"),
        ..atoms(&"C ".repeat(5), &places)
    };
    assert_eq!(bonds(&trace, ""), 3);
    assert_eq!(bonds(&Frame { chains: labels("A A A A B"), ..trace.clone() }, ""), 2);
    assert_eq!(bonds(&Frame { residues: labels(&"BNZ ".repeat(5)), ..trace }, ""), 0);

    let places = [0.0, 1.5, 2.8, 4.2].map(|x| [x, 0.0, 0.0]);
    let whole = Frame { types: labels("CA C N CA"), residues: labels(&"GLY ".repeat(4)), ..atoms("C C N C", &places) };
    assert_eq!([bonds(&whole, ""), bonds(&whole, "select.types = ['CA']")], [3, 1]);
}

#[test]
fn two_molecules_are_not_joined() {
    let pair = lattice([4, 2, 1], 1.0);
    let numbers = [1.0, 1.0, 1.0, 1.0, 2.0, 2.0, 2.0, 2.0];
    let numbered = with_column(pair.clone(), "mol", &numbers);
    assert_eq!([bonds(&numbered, ""), bonds(&numbered, "bond_cutoff = 1.1")], [6, 10]);
    assert_eq!(
        bonds(&with_column(Frame { residues: labels(&"DPPC ".repeat(8)), ..pair }, "residue_number", &numbers), ""),
        6
    );

    let ion = Frame {
        residues: labels("SOL SOL SOL NA"),
        ..atoms("O H H Na", &[WATER[0], WATER[1], WATER[2], [0.0, -2.4, 0.0]])
    };
    assert_eq!(bonds(&with_column(ion, "residue_number", &[1.0, 1.0, 1.0, 2.0]), ""), 2);
    let chain = atoms("C C C", &[0.0, 1.5, 3.0].map(|x| [x, 0.0, 0.0]));
    assert_eq!(bonds(&Frame { bonds: vec![[0, 1]], has_all_bonds: true, ..chain }, ""), 1);
}

#[test]
fn a_metal_is_bonded_to_a_ligand_but_not_to_the_middle_of_an_anion() {
    // The iron of LiFePO4 shares an edge with a phosphate.
    let phosphate = atoms("Fe P O O", &[[0.0; 3], [2.84, 0.0, 0.0], [1.9, 1.21, 0.0], [1.9, -1.21, 0.0]]);
    assert_eq!(bonds(&phosphate, ""), 4);
    assert_eq!(bonds(&phosphate, "hide.elements = ['O']"), 0);
    assert_eq!(bonds(&atoms("Fe P O", &[0.0, 2.2, 3.8].map(|x| [x, 0.0, 0.0])), ""), 2);
    assert_eq!(bonds(&atoms("Fe C O", &[0.0, 1.8, 2.95].map(|x| [x, 0.0, 0.0])), ""), 2);
}

#[test]
fn a_far_particle_changes_no_bond() {
    let mut frame = lattice([60, 60, 60], 1.0);
    frame.spheres.insert(0, [1e30, -1e30, 1e30, 0.0]);
    assert_eq!(bonds(&frame, ""), 3 * 59 * 60 * 60);
}

/// `frame` with the elements that a reader would take from a column of masses.
fn weighed(frame: Frame, symbols: &str) -> Frame {
    Frame { elements: labels(symbols), elements_guessed: true, column_names: vec!["mass".into()], ..frame }
}

#[test]
fn masses_are_not_daltons_unless_the_particles_lie_as_atoms() {
    let grid = lattice([4; 3], 1.1);
    assert_eq!(draw(&weighed(grid.clone(), &"virtual C ".repeat(32)), "").balls().len(), 64);
    assert_eq!(bonds(&weighed(grid, &format!("Al {}", "H ".repeat(63))), ""), 3 * 3 * 16);

    // A light solvent is dense, and yet no part of the heavy particles.
    let mut solution = lattice([10; 3], 0.4);
    solution.spheres.extend(lattice([2; 3], 1.5).spheres);
    assert_eq!(draw(&weighed(solution, &("virtual ".repeat(1000) + &"C ".repeat(8))), "").balls().len(), 1008);

    // A shell starts exactly on its core.
    for site in [WATER[3], WATER[0]] {
        let water = points([WATER[0], WATER[1], WATER[2], site].map(Vec3::from));
        let radii: Vec<_> = draw(&weighed(water, "O H H virtual"), "").balls().iter().map(|ball| ball.radius).collect();
        assert_eq!(radii, [1.52, 1.1, 1.1]);
    }
}

#[test]
fn a_bead_that_is_only_named_like_a_site_is_drawn() {
    let beads = Frame { elements: labels("C virtual C virtual"), ..lattice([4, 1, 1], 3.5) };
    assert_eq!(draw(&beads, "").balls().len(), 4);
}

#[test]
fn alpha_carbons_are_known_by_their_places() {
    // Two helices side by side, with the radius, rise and turn of an alpha helix, the second a little looser.
    let place = |at: usize| {
        let turn = (100.0 * (at % 20) as f32).to_radians();
        let radius = [2.28, 2.32][at / 20];
        [radius * turn.cos() + 9.0 * (at / 20) as f32, radius * turn.sin(), 1.5 * (at % 20) as f32]
    };
    let places: Vec<_> = (0..40).map(place).collect();
    for symbol in ["C ", "Ca "] {
        assert_eq!(bonds(&Frame { in_angstrom: false, ..atoms(&symbol.repeat(40), &places) }, ""), 38);
    }
    let drawn = draw(&atoms(&"Ca ".repeat(40), &places), "select.elements = ['C']");
    assert!(drawn.said().contains("alpha carbons, not calcium"));
    let metal = Frame { elements: labels(&"Ca ".repeat(40)), ..lattice([2, 2, 10], 3.8) };
    assert_eq!(draw(&metal, "select.elements = ['Ca']").balls().len(), 40);
}
