//! Molecules that the faces of a cell split.

use crate::trajectories::{Cell, assert_near, drawn, scattered, shown};
use spherule::glam::{DQuat, DVec3};

/// A residue's name, and the names and places of its atoms.
type Residue = (&'static str, Vec<(&'static str, DVec3)>);

fn water(at: DVec3) -> Residue {
    ("SOL", vec![("OW", at), ("HW1", at + DVec3::new(0.76, 0.59, 0.0)), ("HW2", at + DVec3::new(-0.76, 0.59, 0.0))])
}

/// A straight backbone along x.
fn peptide(start: DVec3, residues: usize) -> Vec<Residue> {
    let atom = |at: usize| start + DVec3::new(1.2 * at as f64, 0.8 * (at % 2) as f64, 0.0);
    (0..residues).map(|at| ("GLY", ["N", "CA", "C"].into_iter().zip((3 * at..).map(atom)).collect())).collect()
}

fn places_of(residues: &[Residue]) -> Vec<DVec3> {
    residues.iter().flat_map(|(_, atoms)| atoms).map(|&(_, place)| place).collect()
}

fn gro(cell: Cell, residues: &[Residue], moved: impl Fn(DVec3) -> DVec3) -> String {
    let mut rows = Vec::new();
    for (number, (residue, atoms)) in (1..).zip(residues) {
        for &(name, place) in atoms {
            let DVec3 { x, y, z } = moved(place) / 10.0;
            rows.push(format!("{number:5}{residue:5}{name:>5}{:5}{x:8.3}{y:8.3}{z:8.3}\n", rows.len() + 1));
        }
    }
    let [[x, ..], [xy, y, _], [xz, yz, z]] = (cell.0 / 10.0).to_cols_array_2d();
    format!("title\n{}\n{}{x} {y} {z} 0 0 {xy} 0 {xz} {yz}\n", rows.len(), rows.concat())
}

pub fn xyz(cell: Cell, atoms: &[(&str, DVec3)]) -> String {
    let lattice = cell.0.to_cols_array().map(|number| number.to_string()).join(" ");
    let row = |&(symbol, place): &(&str, DVec3)| {
        let DVec3 { x, y, z } = cell.wrap(place);
        format!("{symbol} {x} {y} {z}\n")
    };
    format!("{}\nLattice=\"{lattice}\"\n{}", atoms.len(), String::from_iter(atoms.iter().map(row)))
}

/// Waters on a grid of 5 by 5 by 5, some of which lie across the faces.
fn waters(cell: Cell) -> Vec<Residue> {
    let fractions = (0..125).map(|at| DVec3::new((at % 5).into(), (at / 5 % 5).into(), (at / 25).into()) / 5.0);
    fractions.zip(scattered(125, 0.4, 1)).map(|(fractions, jitter)| water(cell.0 * fractions + jitter)).collect()
}

#[track_caller]
fn assert_stays(name: &str, text: &str) {
    let (stage, said) = drawn(name, text, &[], 0).unwrap();
    assert_eq!(format!("{stage:?}"), format!("{:?}", drawn(name, text, &["whole=false"], 0).unwrap().0));
    assert!(!said.contains("whole"), "{said}");
}

#[test]
fn waters_are_whole_by_residues_or_guessed_bonds_and_stay_in_the_cell() {
    for cell in [Cell::cube(20.0), Cell::tilted(22.0)] {
        let all = waters(cell);
        let expected: Vec<_> = all.chunks(1).flat_map(|one| cell.hold(&places_of(one))).collect();
        let text = gro(cell, &all, |place| cell.wrap(place));
        assert_near(&shown("a.gro", &text, &[], 0), &expected, 0.01);
        assert!(drawn("a.gro", &text, &[], 0).unwrap().1.contains("are made whole (--no-whole overrides this)"));
        let wrapped: Vec<_> = expected.iter().map(|&place| cell.wrap(place)).collect();
        assert_near(&shown("a.gro", &text, &["whole=false"], 0), &wrapped, 0.01);

        let atoms: Vec<_> = all.iter().flat_map(|(_, atoms)| atoms).map(|&(name, place)| (&name[..1], place)).collect();
        assert_near(&shown("a.xyz", &xyz(cell, &atoms), &[], 0), &expected, 1e-4);
    }
}

#[test]
fn a_split_water_stays_in_the_brick_that_gromacs_wraps_into() {
    let cell = Cell::tilted(22.0);
    let into_brick = |place: DVec3| {
        [2, 1, 0]
            .into_iter()
            .fold(place, |at, axis| at - cell.0.col(axis) * (at[axis] / cell.0.col(axis)[axis]).floor())
    };
    let found = shown("a.gro", &gro(cell, &waters(cell), into_brick), &[], 0);
    assert!(found.chunks(3).all(|atoms| atoms[0].distance(atoms[1]).max(atoms[0].distance(atoms[2])) < 1.0));
    let brick = DVec3::new(22.0, 19.8, 24.2);
    assert!(found.iter().all(|place| place.min_element() > -1.6 && (place - brick).max_element() < 1.6));
}

#[test]
fn chains_and_their_ligand_stay_together_and_salt_stays_behind() {
    let cell = Cell::cube(60.0);
    let mut complex = [peptide(DVec3::new(50.0, 30.0, 58.0), 8), peptide(DVec3::new(50.0, 30.0, 61.5), 7)].concat();
    // The chains are not bonded, and too far apart at their ends to pass for one.
    complex.push(("LIG", peptide(DVec3::new(65.0, 30.0, 54.5), 2).into_iter().flat_map(|(_, atoms)| atoms).collect()));
    let salt = (0..12).map(|at| ("CL", vec![("CL", DVec3::new(0.5, 5.0 * f64::from(at), 4.5))]));
    let all = [complex.clone(), salt.collect()].concat();
    let expected = [cell.hold(&places_of(&complex)), places_of(&all[complex.len()..])].concat();
    assert_near(&shown("a.gro", &gro(cell, &all, |place| cell.wrap(place)), &[], 0), &expected, 0.01);
}

#[test]
fn what_is_whole_or_unwrapped_keeps_its_place() {
    let cell = Cell::cube(20.0);
    assert_stays("a.gro", &gro(cell, &waters(cell), |place| place));
    assert_stays("a.gro", &gro(cell, &waters(Cell::cube(140.0)), |place| place - 60.0));
    // The cell is too small to be that of these chains.
    let chains = [peptide(DVec3::ZERO, 4), peptide(DVec3::new(1.2, 0.8, 20.3), 4)].concat();
    assert_stays("a.gro", &gro(cell, &chains, |place| place));
}

#[test]
fn an_endless_network_stays_and_a_molecule_beside_it_is_joined() {
    let cell = Cell(spherule::glam::DMat3::from_diagonal(DVec3::new(4.26 * 3.0, 2.46 * 5.0, 20.0)));
    let unit = |at: usize| {
        let corner = DVec3::new(4.26 * (at % 3) as f64 - 1.0, 2.46 * (at / 3) as f64 - 0.5, 3.0);
        [[0.0, 0.0], [1.42, 0.0], [2.13, 1.23], [3.55, 1.23]].map(|[x, y]| ("C", corner + DVec3::new(x, y, 0.0)))
    };
    let graphene: Vec<_> = (0..15).flat_map(unit).collect();
    assert_stays("a.xyz", &xyz(cell, &graphene));
    assert_stays("a.gro", &gro(cell, &[("GRA", graphene.clone())], |place| cell.wrap(place)));
    assert_stays("a.gro", &gro(cell, &Vec::from_iter((0..15).map(|at| ("GRA", unit(at).into()))), |at| cell.wrap(at)));
    assert_stays("a.gro", &gro(Cell::cube(21.6), &peptide(DVec3::splat(5.0), 6), |at| Cell::cube(21.6).wrap(at)));

    let nitrogen = [DVec3::new(-0.2, 5.0, 12.0), DVec3::new(0.9, 5.0, 12.0)];
    let all = [graphene.clone(), nitrogen.map(|place| ("N", place)).into()].concat();
    let expected: Vec<_> = graphene.iter().map(|&(_, place)| cell.wrap(place)).chain(nitrogen).collect();
    assert_near(&shown("a.xyz", &xyz(cell, &all), &[], 0), &expected, 1e-4);
}

#[test]
fn the_anions_of_a_salt_stay() {
    let unit = |at: i32| {
        let corner = DVec3::new(5.9 * f64::from(at) - 0.5, 3.0, 3.0);
        [("C", corner), ("C", corner + DVec3::X * 1.2), ("Ca", corner + DVec3::X * 3.55)]
    };
    assert_stays("a.xyz", &xyz(Cell::cube(17.7), &Vec::from_iter((0..3).flat_map(unit))));
}

#[test]
fn strings_of_beads_are_whole_in_any_order_of_rows_with_flags_or_without() {
    let cell = Cell::tilted(12.0);
    let string = |(at, start): (usize, DVec3)| {
        let heading = DQuat::from_rotation_y(at as f64) * DVec3::X;
        let steps = scattered(30, 0.5, at as u64).into_iter().map(|bend| (heading + bend).normalize());
        cell.hold(&Vec::from_iter(steps.scan(start, |place, step| Some(std::mem::replace(place, *place + step)))))
    };
    let beads: Vec<_> = scattered(10, 12.0, 9).into_iter().enumerate().flat_map(string).collect();
    let order: Vec<_> = (0..300).map(|row| row * 77 % 300).collect();
    let expected: Vec<_> = order.iter().map(|&at| beads[at]).collect();
    for has_flags in [true, false] {
        let row = |&at: &usize| {
            // The whole molecule has also travelled.
            let DVec3 { x, y, z } = cell.image(beads[at]) + (at / 30) as f64;
            let flags = if has_flags { format!("{x} {y} {z}") } else { String::new() };
            (cell.wrap(beads[at]), format!("{} {} {flags}", at + 1, at / 30 + 1))
        };
        let text = cell.dump(if has_flags { "id mol ix iy iz" } else { "id mol" }, order.iter().map(row));
        assert_near(&shown("a.dump", &text, &[], 0), &expected, 1e-4);
    }
}

#[test]
fn a_liquid_or_a_lattice_under_one_number_or_none_stays() {
    let cell = Cell::cube(8.0);
    let lattice = (0..512).map(|at| DVec3::new((at % 8).into(), (at / 8 % 8).into(), (at / 64).into()));
    let lattice: Vec<_> = lattice.zip(scattered(512, 0.05, 2)).map(|(site, jitter)| site + jitter).collect();
    for places in [lattice, scattered(512, 30.0, 3)] {
        for number in [0, 1] {
            let row = |(&place, id): (&DVec3, u32)| {
                let DVec3 { x, y, z } = cell.image(place);
                (cell.wrap(place), format!("{id} {number} {x} {y} {z}"))
            };
            assert_stays("a.dump", &cell.dump("id mol ix iy iz", places.iter().zip(1..).map(row)));
        }
    }
}

#[test]
fn a_proteins_crystal_is_joined_only_on_request() {
    let atom = |at: usize, x: f64| {
        format!("HETATM{at:5}  C{at}  LIG A   1    {x:8.3}   5.000   5.000  1.00  0.00           C\n")
    };
    let cell = "CRYST1   20.000   20.000   20.000  90.00  90.00  90.00 P 21 21 21    4\n";
    let text = [cell, &atom(1, 19.5), &atom(2, 1.0), &atom(3, 2.5)].concat();
    assert_stays("a.pdb", &text);
    assert_near(&shown("a.pdb", &text, &["whole=true"], 0), &[-0.5, 1.0, 2.5].map(|x| DVec3::new(x, 5.0, 5.0)), 1e-4);
}

#[test]
fn a_large_gas_without_hydrogen_is_told_from_a_solid() {
    let cell = Cell::cube(152.0);
    let site = |at: u32| DVec3::new((at % 38).into(), (at / 38 % 38).into(), (at / 38 / 38).into()) * 4.0 + 0.2;
    let atoms: Vec<_> =
        (0..38 * 38 * 38).flat_map(|at| [-0.55, 0.55].map(|x| ("N", site(at) + DVec3::X * x))).collect();
    assert_near(&shown("a.xyz", &xyz(cell, &atoms), &[], 0), &Vec::from_iter(atoms.iter().map(|atom| atom.1)), 1e-3);
}

#[test]
fn stated_bonds_join_beads() {
    let atom = |at: usize, x: f64| format!("HETATM{at:5}  Q   BEA A{at:4}    {x:8.3}   5.000   5.000  1.00  0.00\n");
    let cell = "CRYST1   40.000   40.000   40.000  90.00  90.00  90.00 P 1           1\n";
    let text = [cell, &atom(1, 37.0), &atom(2, 3.0), &atom(3, 9.0), &atom(4, 31.0), "CONECT    2    1    3\n"].concat();
    assert_near(&shown("a.pdb", &text, &[], 0), &[-3.0, 3.0, 9.0, 31.0].map(|x| DVec3::new(x, 5.0, 5.0)), 1e-4);
}

#[test]
fn a_molecule_on_a_metal_is_whole_and_a_compound_stays() {
    let cell = Cell::cube(3.92 * 4.0);
    let sites = (0..192).map(|at| [at % 8, at / 8 % 8, at / 64]).filter(|site| site.iter().sum::<i32>() % 2 == 0);
    let slab: Vec<_> = sites.map(|site| ("Pt", DVec3::from(site.map(f64::from)) * 1.96 + 0.3)).collect();
    let molecule = [-0.4, 1.0].map(|x| DVec3::new(x, 0.3, 6.2));
    let text = xyz(cell, &[&slab[..], &molecule.map(|place| ("C", place))].concat());
    let expected = Vec::from_iter(slab.iter().map(|&(_, place)| place).chain(molecule));
    assert_near(&shown("a.xyz", &text, &[], 0), &expected, 1e-4);

    // A rod of metal with a peroxide on every other atom, as in a framework.
    let unit = [("Cu", [0.0, 1.0, 5.0]), ("Cu", [2.5, 1.0, 5.0]), ("O", [0.0, 0.5, 6.8]), ("O", [0.0, -0.5, 7.7])];
    let rod = [0.0, 5.0].map(|x| unit.map(|(symbol, at)| (symbol, DVec3::from(at) + x * DVec3::X)));
    assert_stays("a.xyz", &xyz(Cell::cube(10.0), rod.as_flattened()));
}
