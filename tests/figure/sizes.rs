use super::*;

fn radii(frame: &Frame, style: &str) -> Vec<f32> {
    draw(frame, style).balls().iter().map(|ball| ball.radius).collect()
}

fn assert_estimate(frame: &Frame, expected: f32, tolerance: f32) {
    let radius = radii(frame, "")[0];
    assert!((radius / expected - 1.0).abs() <= tolerance, "{radius} for {expected}");
}

#[test]
fn spheres_on_a_lattice_touch_in_any_dimension_and_unit() {
    for counts in [[5, 5, 5], [50, 50, 50], [85, 85, 85], [300, 1, 300], [20_000, 1, 1], [2, 1, 1]] {
        for spacing in [1.0, 3e-10, 4e6] {
            assert_estimate(&lattice(counts, spacing), spacing / 2.0, 0.005);
        }
    }
}

#[test]
fn duplicates_and_strays_do_not_change_the_estimate() {
    let mut frame = lattice([30, 30, 30], 2.0);
    frame.spheres = frame.spheres.repeat(3);
    frame.spheres.push([1e12, 0.0, 0.0, 0.0]);
    assert_estimate(&frame, 1.0, 0.0);
}

#[test]
fn a_few_particles_give_the_spacing_of_many_in_one_place() {
    let mut frame = points(vec![Vec3::ZERO; 100_000]);
    frame.spheres.extend(row(3).spheres.iter().map(|sphere| [4.0 * sphere[0], 0.0, 0.0, 0.0]));
    assert_estimate(&frame, 3.0, 0.0);
}

#[test]
fn random_points_follow_the_poisson_law() {
    // The second neighbour's median distance encloses 1.678 points on average.
    let in_volume = (1.678 / (200_000.0 * 4.0 / 3.0 * std::f32::consts::PI)).cbrt();
    assert_estimate(&gas(200_000, 1.0, 7), in_volume / 2.0, 0.08);
    let on_sphere = gas(100_000, 1.0, 8).spheres.into_iter().map(|sphere| Vec3::from_slice(&sphere));
    let surface = points(on_sphere.filter(|place| place.length() < 0.5).map(Vec3::normalize));
    // On a surface that is past one and a half times the first neighbour's, which encloses ln 2.
    let on_surface = 1.5 * (4.0 * 0.693 / surface.spheres.len() as f32).sqrt();
    assert_estimate(&surface, on_surface / 2.0, 0.12);
}

#[test]
fn points_without_neighbours_are_still_seen() {
    assert_estimate(&row(1), 0.5, 0.0);
    assert_estimate(&points(vec![Vec3::ONE; 10_000]), 0.5, 0.0);
    assert_estimate(&Frame { has_radius: true, ..row(9) }, 0.5, 0.0);
}

#[test]
fn atoms_get_their_elements_radii_only_if_their_distances_fit() {
    let carbonyl = atoms("O C Fe", &[[0.0; 3], [1.15, 0.0, 0.0], [2.95, 0.0, 0.0]]);
    assert_eq!(radii(&carbonyl, ""), [1.52, 1.70, 1.42]);
    assert_eq!(radii(&Frame { in_angstrom: false, ..carbonyl }, ""), [1.52, 1.70, 1.42]);
    let reduced_units = Frame { elements: labels("Ar Ar Ar"), in_angstrom: true, ..row(3) };
    assert_eq!(radii(&reduced_units, ""), [0.75; 3]);
    let beads = Frame { elements: labels(&"C ".repeat(8)), in_angstrom: true, ..lattice([2, 2, 2], 4.7) };
    assert_eq!(radii(&beads, "")[0], 1.7);
    assert_eq!(radii(&Frame { elements_guessed: true, ..beads }, "")[0], 2.35);
}

#[test]
fn overrides_beat_the_radius_which_beats_the_file_and_all_are_scaled() {
    let frame = Frame { spheres: vec![[0.0, 0.0, 0.0, 3.0]; 3], has_radius: true, ..Frame::default() };
    let frame = Frame { types: labels("1 2 3"), elements: labels("C C O"), ..frame };
    assert_eq!(radii(&frame, "radius_scale = 2"), [6.0; 3]);
    let style = "radius = 1\nradius_scale = 2\ntypes.2.radius = 5\nelements.c.radius = 4";
    assert_eq!(radii(&frame, style), [8.0, 10.0, 2.0]);
}

#[test]
fn a_movie_keeps_its_first_estimate() {
    let fixed = draw(&lattice([3, 3, 3], 1.0), "").figure.fixed;
    assert_eq!(try_draw(lattice([3, 3, 3], 9.0), "", None, Some(&fixed)).unwrap().balls()[0].radius, 0.5);
}
