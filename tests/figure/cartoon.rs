//! The shapes of cartoons, and what is left to balls and sticks.

use super::{peptides::*, *};
use spherule::stage::Mesh;
use std::collections::HashMap;

fn cartoon(text: &str, keys: &str) -> Drawn {
    draw(&read(text), &format!("style = 'cartoon'\n{keys}"))
}

fn mesh(drawn: &Drawn) -> &Mesh {
    let mut meshes = drawn.stage.parts.iter().filter_map(|part| match &part.shapes {
        Shapes::Mesh(mesh) => Some(mesh),
        _ => None,
    });
    meshes.next().unwrap()
}

/// How many closed surfaces it has, each like a sphere. It checks that every edge is matched by its reverse.
#[track_caller]
fn solids(drawn: &Drawn) -> usize {
    let mesh = mesh(drawn);
    let mut numbers = HashMap::new();
    let mut number = |place: &Vec3| {
        let next = numbers.len();
        *numbers.entry((*place + 0.0).to_array().map(f32::to_bits)).or_insert(next)
    };
    let welded: Vec<_> = mesh.positions.iter().map(&mut number).collect();
    let mut edges: HashMap<[usize; 2], i32> = HashMap::new();
    for corners in &mesh.triangles {
        let [a, b, c] = corners.map(|corner| welded[corner as usize]);
        [[a, b], [b, c], [c, a]].into_iter().for_each(|edge| *edges.entry(edge).or_default() += 1);
    }
    assert!(edges.iter().all(|(&[a, b], count)| edges.get(&[b, a]) == Some(count)), "it has a hole");
    (numbers.len() - mesh.triangles.len() / 2) / 2
}

/// Positive if the triangles face outward.
fn volume(drawn: &Drawn) -> f32 {
    let mesh = mesh(drawn);
    let corners = mesh.triangles.iter().map(|corners| corners.map(|corner| mesh.positions[corner as usize]));
    corners.map(|[a, b, c]| a.cross(b).dot(c) / 6.0).sum()
}

/// Alpha carbons along x.
fn trace(name: &str, count: i32) -> String {
    (0..count).map(|at| atom(name, "ALA", 'A', at, Vec3::X * 3.8 * at as f32)).collect()
}

/// A loop, a helix and a hairpin in one chain, a sheet, and a nucleic acid.
fn samples() -> [String; 3] {
    let mixed = [&[[-75.0, 145.0]; 3][..], &[ALPHA; 9], &[[-90.0, 0.0], [80.0, 10.0]], &[[-75.0, 145.0]; 3]].concat();
    [Peptide::new(&mixed).pdb('A'), Peptide::hairpin().pdb('A'), oligonucleotide(3)]
}

#[test]
fn every_surface_is_closed_and_has_normals_that_face_outward() {
    for (text, expected) in samples().iter().zip([1, 1, 7]) {
        let drawn = cartoon(text, "");
        assert_eq!((solids(&drawn), volume(&drawn) > 0.0, drawn.balls().len()), (expected, true, 0));
        let mesh = mesh(&drawn);
        let [mut all, mut astray] = [0.0; 2];
        for corners in &mesh.triangles {
            let [a, b, c] = corners.map(|corner| mesh.positions[corner as usize]);
            let face = (b - a).cross(c - a);
            let normal = corners.iter().map(|&corner| mesh.normals[corner as usize]).sum::<Vec3>();
            all += face.length();
            astray += if face.angle_between(normal) > 0.6 { face.length() } else { 0.0 };
        }
        assert!(astray < 0.01 * all && mesh.normals.iter().all(|normal| normal.is_normalized()), "{astray} of {all}");
    }
}

#[test]
fn the_ribbon_of_an_ideal_helix_lies_on_its_cylinder() {
    let helix = Peptide::new(&[ALPHA; 20]);
    let alpha = |at: usize| helix.0[at][1];
    let inward = |at: usize| (alpha(at - 1) + alpha(at + 1) - 2.0 * alpha(at)).normalize();
    let axis = inward(9).cross(inward(10)).normalize();
    let radius = (alpha(10) - alpha(9)).reject_from(axis).length() / (inward(10) - inward(9)).length();
    let middle = alpha(9) + radius * inward(9);
    let drawn = cartoon(&helix.pdb('A'), "select = 'resid 5 to 16'");
    let off = |place: &Vec3| ((*place - middle).reject_from(axis).length() - radius).abs();
    let farthest = mesh(&drawn).positions.iter().map(off).fold(0.0, f32::max);
    assert!((0.22..0.28).contains(&farthest), "{farthest}");
}

#[test]
fn a_strand_is_flat_and_its_arrow_points_to_the_c_terminus() {
    let text = format!("SHEET    1   A 1 ALA A   2  ALA A   6  0\n{}", Peptide::strand(PARALLEL).pdb('A'));
    let drawn = cartoon(&text, "select = 'resid 2 to 6'");
    let places = &mesh(&drawn).positions;
    let body: Vec<_> = places.iter().filter(|place| place.x.abs() < 4.0).collect();
    let extent = |axis: usize| {
        let values = || body.iter().map(|place| place[axis]);
        values().fold(f32::MIN, f32::max) - values().fold(f32::MAX, f32::min)
    };
    assert!((1.8..2.4).contains(&extent(1)) && extent(2) < 1.0, "{} by {}", extent(1), extent(2));
    let widest = places.iter().max_by(|a, b| a.y.abs().total_cmp(&b.y.abs())).unwrap();
    assert!(widest.y.abs() > 1.5 && (4.0..6.0).contains(&widest.x), "{widest}");
}

#[test]
fn a_cartoon_breaks_at_gaps_ends_faces_and_unselected_residues() {
    let helix = Peptide::new(&[ALPHA; 16]);
    let text = helix.pdb('A');
    assert_eq!(solids(&cartoon(&without(&text, &["A   8 "]), "")), 2);
    assert_eq!(solids(&cartoon(&text, "hide = 'resid 5 9'")), 3);
    let (first, second) = text.split_at(text.len() / 2);
    assert_eq!(solids(&cartoon(&format!("{first}{}", second.replace("ALA A", "ALA B")), "")), 2);
    // A residue between two gaps is no ligand.
    let drawn = cartoon(&without(&text, &["A   7 ", "A   9 "]), "");
    assert_eq!((solids(&drawn), drawn.balls().len()), (3, 0));

    let wrapped =
        Peptide::strand(PARALLEL).moved(|atom| (atom + Vec3::new(1.0, 9.0, 9.0)).rem_euclid(Vec3::splat(50.0)));
    let drawn = draw(&Frame { cell: cube(50.0), ..read(&wrapped.pdb('A')) }, "style = 'cartoon'");
    assert_eq!(solids(&drawn), 2);
    assert!(mesh(&drawn).positions.iter().all(|place| !(15.0..35.0).contains(&place.x)));
}

#[test]
fn any_atom_selects_its_residue() {
    let text = Peptide::hairpin().pdb('A');
    let [all, some] = ["", "select = 'name CA'"].map(|keys| cartoon(&text, keys));
    assert_eq!(mesh(&all).positions, mesh(&some).positions);
}

#[test]
fn a_trace_is_a_tube_whose_radius_scales() {
    for (name, scale) in [("CA", 1.0), ("BB", 2.0)] {
        let drawn = cartoon(&trace(name, 8), &format!("radius_scale = {scale}"));
        let body = mesh(&drawn).positions.iter().filter(|place| (0.0..26.0).contains(&place.x));
        assert!(body.map(|place| place.with_x(0.0).length()).all(|radius| (radius / scale - 0.45).abs() < 0.01));
        assert_eq!(solids(&drawn), 1);
    }
    assert_eq!(solids(&cartoon(&without(&oligonucleotide(5), &["'", "  N", "  C2", "  C4", "  C5", "  C6"]), "")), 1);
}

#[test]
fn lengths_follow_the_unit() {
    let [angstrom, nanometres] = [(1.0, "angstrom"), (0.1, "nm")].map(|(factor, unit)| {
        let mut frame = read(&Peptide::hairpin().pdb('A'));
        frame.spheres.as_flattened_mut().iter_mut().for_each(|value| *value *= factor);
        volume(&draw(&frame, &format!("style = 'cartoon'\nunit = '{unit}'")))
    });
    assert!((angstrom / nanometres - 1000.0).abs() < 1.0, "{angstrom} and {nanometres}");
}

#[test]
fn a_base_is_a_slab_around_its_ring() {
    let drawn = cartoon(&oligonucleotide(2), "select = 'resid 1'");
    let slab: Vec<_> = mesh(&drawn).positions.iter().filter(|place| place.x > 3.5).collect();
    assert!(slab.iter().all(|place| (place.z - 6.0).abs() < 0.31) && slab.iter().any(|place| place.x > 6.1));
}

#[test]
fn colours_change_sharply_half_way_between_residues() {
    let text = trace("CA", 6).replace("ALA A   3", "GLY A   3");
    let drawn = cartoon(&text, "color = [0, 0, 1]\nresidues.GLY.color = [1, 0, 0]");
    let mesh = mesh(&drawn);
    for corners in &mesh.triangles {
        let x = corners.iter().map(|&corner| mesh.positions[corner as usize].x / 3.0).sum::<f32>();
        let expected = if (x / 3.8).round() == 3.0 { Rgb::X } else { Rgb::Z };
        assert_eq!(corners.map(|corner| mesh.colors[corner as usize]), [expected; 3]);
    }
}

/// The colour of the cartoon of a [`trace`] at each of these residues.
fn colors_at<const N: usize>(drawn: &Drawn, residues: [u8; N]) -> [Rgb; N] {
    let mesh = mesh(drawn);
    residues.map(|residue| {
        let off = |&at: &usize| (mesh.positions[at].x - 3.8 * f32::from(residue)).abs();
        mesh.colors[(0..mesh.positions.len()).min_by(|a, b| off(a).total_cmp(&off(b))).unwrap()]
    })
}

#[test]
fn one_chain_is_a_rainbow_from_blue_to_red() {
    assert_eq!(colors_at(&cartoon(&trace("CA", 9), ""), [0, 4, 8]).map(Rgb::max_position), [2, 1, 0]);
}

#[test]
fn helices_strands_and_loops_have_their_own_colours() {
    let records = "HELIX    1   1 ALA A    0  ALA A    2  1\nSHEET    1   A 1 ALA A   6  ALA A   8  0\n";
    let drawn = cartoon(&format!("{records}{}", trace("CA", 9)), "color_by = 'secondary'");
    let [helix, coil, strand] = colors_at(&drawn, [1, 4, 7]);
    assert!(helix.x > 3.0 * helix.y && strand.y > 3.0 * strand.z && coil.min_element() > 0.8 * coil.max_element());
}

#[test]
fn a_prediction_has_the_bands_of_its_confidence_on_either_scale() {
    let [percent, share] = [1.0, 0.01].map(|scale| {
        let scored = |(line, score): (&str, f32)| format!("{}{:6.2}\n", &line[..60], score * scale);
        let atoms: String = trace("CA", 4).lines().zip([95.0, 80.0, 60.0, 30.0]).map(scored).collect();
        colors_at(&cartoon(&format!("TITLE     ALPHAFOLD PREDICTION\n{atoms}"), ""), [0, 1, 2, 3])
    });
    let [blue, cyan, yellow, orange] = percent;
    assert_eq!((percent, percent.map(Rgb::max_position)), (share, [2, 2, 0, 0]));
    assert!(cyan.y > blue.y && yellow.y > orange.y);
    let simulated = cartoon(&format!("TITLE     ALPHAFOLD PREDICTION\n{}", trace("CA", 9)), "");
    assert_eq!(colors_at(&simulated, [0, 4, 8]).map(Rgb::max_position), [2, 1, 0]);
}

#[test]
fn the_colour_range_leaves_out_the_water_that_is_not_drawn() {
    let text = trace("CA", 9) + &atom("O", "HOH", 'A', 12, Vec3::splat(9.0));
    assert_eq!(cartoon(&text, "color_by = 'residue_number'").legend().unwrap().range, [0.0, 8.0]);
}

#[test]
fn ligands_and_ions_are_balls_and_water_is_only_if_it_is_alone() {
    let free = Peptide::new(&[ALPHA]).moved(|atom| atom - 20.0).pdb('A').replace("A   1", "A  50");
    let rest = atom("CA", "CA", 'A', 51, Vec3::splat(-9.0)) + &atom("O", "HOH", 'A', 52, Vec3::splat(-5.0));
    let text = [Peptide::new(&[ALPHA; 8]).pdb('A'), free, rest].concat();
    let drawn = cartoon(&text, "");
    assert_eq!((solids(&drawn), drawn.balls().len(), drawn.sticks().len()), (1, 5, 6));
    assert_eq!(cartoon(&text, "select = 'resname HOH'").balls().len(), 1);
}

#[test]
fn a_file_without_a_chain_is_balls_and_sticks_and_says_so() {
    let drawn = draw(&atoms("C O", &[[0.0; 3], [1.2, 0.0, 0.0]]), "style = 'cartoon'");
    assert_eq!((drawn.balls().len(), drawn.sticks().len()), (2, 2));
    assert!(drawn.said().contains("note: there is no chain"), "{}", drawn.said());
}

#[test]
fn residues_in_one_place_give_a_finite_mesh() {
    let records = "HELIX    1   1 ALA A    1  ALA A    5  1\nSHEET    1   A 1 ALA A   6  ALA A   9  0\n";
    let drawn = cartoon(&format!("{records}{}", Peptide::new(&[ALPHA; 200]).moved(|_| Vec3::ONE).pdb('A')), "");
    assert!(mesh(&drawn).positions.iter().chain(&mesh(&drawn).normals).all(|vector| vector.is_finite()));
}

#[test]
fn a_large_structure_gets_fewer_triangles_for_each_residue() {
    let [small, large] = [100, 5_000].map(|count| {
        let place = |at: i32| Vec3::new(3.8 * (at % 100) as f32, 20.0 * (at / 100) as f32, 0.0);
        let text: String = (0..count).map(|at| atom("CA", "ALA", 'A', at, place(at))).collect();
        let drawn = cartoon(&text, "");
        assert_eq!(solids(&drawn), count as usize / 100);
        mesh(&drawn).triangles.len() / count as usize
    });
    assert!(large < small / 3, "{large} and {small}");
}
