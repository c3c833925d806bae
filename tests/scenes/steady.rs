//! Centring, fitting and smoothing.

use crate::{
    Folder,
    trajectories::{Cell, assert_near, centre, drawn, loader, places, scattered, shown},
    whole::xyz,
};
use spherule::{
    data::{Array, Frames, Points},
    glam::{DQuat, DVec3},
    load::Loader,
    scene::{Particles, Scene},
    stage::{Shapes, Stage},
};
use std::sync::{Arc, Mutex};

fn turn(frame: usize) -> DQuat {
    DQuat::from_scaled_axis(DVec3::new(0.3, -0.9, 0.5) * frame as f64)
}

/// A rigid `body` that tumbles and drifts through a corner of the cell.
fn tumbled(body: &[DVec3], frame: usize) -> Vec<DVec3> {
    body.iter().map(|&place| turn(frame) * place + 30.0 + 4.0 * frame as f64).collect()
}

fn moved(places: &[DVec3], way: DVec3) -> Vec<DVec3> {
    places.iter().map(|place| place + way).collect()
}

#[test]
fn a_selection_across_the_faces_is_centred_and_the_rest_is_wrapped() {
    for cell in [Cell::cube(40.0), Cell::tilted(40.0)] {
        let body = scattered(50, 6.0, 1);
        let gas = scattered(200, 60.0, 2);
        let found = shown("a.dump", &cell.wrapped(&[&body[..], &gas].concat()), &["center=index 0 to 49"], 0);
        let way = cell.middle() - centre(&body);
        let expected: Vec<_> = moved(&[body, gas].concat(), way).into_iter().map(|place| cell.wrap(place)).collect();
        assert_near(&found, &expected, 1e-4);
    }
}

#[test]
fn a_slab_in_its_vapour_is_centred_only_across_itself() {
    let cell = Cell::cube(40.0);
    let slab = scattered(3000, 20.0, 1).into_iter().map(|place| place * DVec3::new(1.0, 1.0, 0.2));
    let all: Vec<_> = slab.chain(scattered(500, 20.0, 2)).collect();
    let found = shown("a.dump", &cell.wrapped(&all), &["center=all"], 0);
    let flat = |places: &[DVec3]| Vec::from_iter(places.iter().map(|&place| cell.wrap(place).with_z(0.0)));
    assert_near(&flat(&found), &flat(&all), 1e-4);
    assert!(found[..3000].iter().all(|place| (place.z - 20.0).abs() < 4.3));
}

#[test]
fn without_a_cell_the_centre_goes_to_zero() {
    let found = shown("a.xyz", "2\n\nAr 10 20 30\nAr 14 20 30\n", &["center=all"], 0);
    assert_near(&found, &[DVec3::X * -2.0, DVec3::X * 2.0], 1e-6);
}

#[test]
fn solid_flat_linear_and_single_selections_are_held_still_in_a_changing_cell() {
    let squashed = |by: DVec3| Vec::from_iter(scattered(20, 6.0, 1).into_iter().map(|place| place * by));
    for body in [squashed(DVec3::ONE), squashed(DVec3::ONE.with_z(0.0)), squashed(DVec3::X), vec![DVec3::ONE]] {
        let cell = |frame: usize| Cell::tilted(70.0 - frame as f64);
        let text = String::from_iter((0..6).map(|frame| cell(frame).wrapped(&tumbled(&body, frame))));
        let first = shown("a.dump", &text, &["fit=all"], 0);
        assert_near(&moved(&first, -first[0]), &moved(&body, -body[0]), 1e-4);
        (1..6).for_each(|frame| assert_near(&shown("a.dump", &text, &["fit=all"], frame), &first, 1e-4));
    }
}

#[test]
fn a_fit_never_mirrors_and_leaves_the_least_squares() {
    let cell = Cell::cube(100.0);
    let body = moved(&scattered(12, 5.0, 4), cell.middle());
    let mirrored: Vec<_> = body.iter().map(|place| place.with_x(100.0 - place.x)).collect();
    let found = shown("a.dump", &(cell.wrapped(&body) + &cell.wrapped(&mirrored)), &["fit=all"], 1);
    let volume = |at: &[DVec3]| (at[1] - at[0]).cross(at[2] - at[0]).dot(at[3] - at[0]);
    assert!((volume(&found) / volume(&mirrored) - 1.0).abs() < 1e-4);
    let middle = centre(&body);
    let squares = |turn: DQuat| -> f64 {
        found.iter().zip(&body).map(|(own, first)| (turn * (own - middle)).distance_squared(first - middle)).sum()
    };
    let others = scattered(500, 3.0, 5).into_iter().chain(scattered(50, 0.01, 6));
    assert!(others.map(DQuat::from_scaled_axis).all(|turn| squares(turn) > squares(DQuat::IDENTITY)));
}

#[test]
fn the_solvent_is_wrapped_around_a_fitted_selection_and_the_cell_is_left_out() {
    let cell = Cell::cube(40.0);
    let all = [scattered(20, 4.0, 1), scattered(100, 9.0, 2)].concat();
    let text = String::from_iter((0..4).map(|frame| cell.wrapped(&tumbled(&all, frame))));
    let keys = ["fit=index 0 to 19", "center=index 0 to 19"];
    let expected = moved(&all, cell.middle() - centre(&all[..20]));
    assert_near(&shown("a.dump", &text, &keys, 3), &expected, 1e-4);
    assert_near(&shown("a.dump", &text, &keys[..1], 3), &tumbled(&all, 0), 1e-4);
    let parts = |keys: &[&str]| drawn("a.dump", &text, keys, 3).unwrap().0.parts.len();
    assert_eq!([parts(&keys[..1]), parts(&[keys[0], "cell=true"])], [1, 2]);
}

#[test]
fn particles_are_known_by_their_ids_as_they_come_and_go() {
    let cell = Cell::cube(50.0);
    let body = scattered(20, 5.0, 1);
    let rows = |frame: usize| Vec::from_iter((0..20).map(|row| (row * 7 + frame) % 20).filter(|at| at % 5 != frame));
    let frame = |frame: usize| {
        let places = tumbled(&body, frame);
        cell.dump("id", rows(frame).into_iter().map(|at| (cell.wrap(places[at]), (10 * at + 3).to_string())))
    };
    let text = String::from_iter((0..5).map(frame));
    for frame in 0..5 {
        let expected: Vec<_> = rows(frame).into_iter().map(|at| body[at] + 30.0).collect();
        assert_near(&shown("a.dump", &text, &["fit=all", "smooth=3"], frame), &expected, 1e-4);
    }
    let unnamed = "2\n\nAr 0 0 0\nAr 4 0 0\n1\n\nAr 0 0 0\n";
    for key in ["fit=all", "smooth=3"] {
        assert!(drawn("a.xyz", unnamed, &[key], 1).unwrap_err().to_string().contains("nothing tells which is which"));
    }
}

#[test]
fn the_mean_is_centred_follows_a_particle_through_the_faces_and_is_shorter_at_the_ends() {
    let cell = Cell::cube(40.0);
    let path = [30.0, 39.0, 55.0, 70.0, 88.0, 90.0];
    let text = String::from_iter(path.map(|x| cell.wrapped(&[DVec3::new(x, 5.0, 5.0)])));
    let x = |frames: u32, frame: usize| shown("a.dump", &text, &[&format!("smooth={frames}")], frame)[0].x;
    for (found, expected) in [
        (x(1, 2), 15.0),
        (x(3, 1), (30.0 + 39.0 + 55.0) / 3.0),
        (x(5, 2), (30.0 + 39.0 + 55.0 + 70.0 + 88.0) / 5.0 - 40.0),
        (x(2, 2), (39.0 / 2.0 + 55.0 + 70.0 / 2.0) / 2.0 - 40.0),
        (x(3, 0), 34.5),
        (x(3, 5), 9.0),
        (x(u32::MAX, 0), 62.0),
    ] {
        assert!((found - expected).abs() < 1e-4, "{found} is not {expected}");
    }
}

#[test]
fn a_frame_is_the_same_in_any_order_and_as_a_still() {
    let cell = Cell::tilted(30.0);
    let body = scattered(20, 4.0, 1);
    let frame = |frame: usize| cell.wrapped(&[tumbled(&body, frame), scattered(40, 30.0, frame as u64)].concat());
    let text = String::from_iter((0..8).map(frame));
    let keys = ["center=index 0 to 19", "fit=index 0 to 9", "smooth=4"];
    let folder = Folder::new();
    let mut movie = loader(&folder, "a.dump", &text, &keys);
    for frame in [7, 0, 1, 2, 5, 4, 3, 6] {
        assert_eq!(places(&movie.frame(frame).unwrap().stage), shown("a.dump", &text, &keys, frame));
    }
    assert_eq!(shown("a.dump", &text, &[&keys[..], &["frame=6"]].concat(), 0), shown("a.dump", &text, &keys, 6));
    assert!(
        drawn("a.dump", &text, &[&keys[..], &["frame=8"]].concat(), 0).unwrap_err().to_string().contains("last is 7")
    );
}

#[test]
fn each_frame_in_memory_is_read_once_and_a_still_reads_only_its_own() {
    let read = Arc::new(Mutex::new(Vec::new()));
    let log = read.clone();
    let frames = Frames::new(12, move |frame| {
        log.lock().unwrap().push(frame);
        let places = tumbled(&scattered(10, 4.0, 1), frame);
        Ok(Points::new(Array::from(Vec::from_iter(places.iter().map(DVec3::to_array)))))
    });
    let mut particles: Particles = toml::from_str("file = ''\nfit = 'all'\nsmooth = 3").unwrap();
    particles.data = Some(frames.into());
    let scene = Scene { particles: vec![particles], ..Scene::default() };
    let taken = || std::mem::take(&mut *read.lock().unwrap());
    Loader::new(scene.clone()).unwrap().still_at(7).unwrap();
    assert_eq!(taken(), [0, 6, 7, 8]);
    let mut movie = Loader::new(scene).unwrap();
    movie.camera(0).unwrap();
    taken();
    (0..12).for_each(|frame| drop(movie.frame(frame).unwrap()));
    assert_eq!(taken(), Vec::from_iter(0..12));
}

#[test]
fn a_selection_of_nothing_is_refused() {
    let text = Cell::cube(10.0).wrapped(&scattered(5, 5.0, 1));
    for key in ["center", "fit"] {
        assert!(drawn("a.dump", &text, &[&format!("{key}=z > 99")], 0).unwrap_err().to_string().contains(key));
    }
}

#[test]
fn in_a_tilted_cell_the_solvent_of_a_fit_is_in_its_nearest_images() {
    let cell = Cell::tilted(30.0);
    let text = cell.wrapped(&[vec![DVec3::ONE], scattered(200, 40.0, 1)].concat());
    let steps = || (0..125).map(|at| DVec3::new((at % 5).into(), (at / 5 % 5).into(), (at / 25).into()) - 2.0);
    let are_nearest = |keys: &[&str]| {
        let mut ways = shown("a.dump", &text, keys, 0).into_iter().map(|place| place - DVec3::ONE);
        ways.all(|way| steps().all(|step| way.length() <= (way + cell.0 * step).length() + 1e-4))
    };
    assert!(are_nearest(&["fit=index 0"]) && !are_nearest(&["fit=index 0", "cell=true"]));
}

/// The radius of each sphere, and the number of sticks.
fn radii_and_sticks(stage: &Stage) -> (Vec<f32>, usize) {
    let mut found = (Vec::new(), 0);
    for part in &stage.parts {
        match &part.shapes {
            Shapes::Cloud(cloud) => found.0.extend(cloud.iter().map(|sphere| sphere[3])),
            Shapes::Sticks(sticks) => found.1 += sticks.ends.len(),
            _ => {}
        }
    }
    found
}

#[test]
fn tumbling_water_keeps_its_shape_at_its_mean_centre() {
    let shape = [DVec3::ZERO, DVec3::new(0.76, 0.59, 0.0), DVec3::new(-0.76, 0.59, 0.0)];
    let water = |frame: usize| tumbled(&shape, frame);
    let frame = |frame: usize| xyz(Cell::cube(60.0), &Vec::from_iter(["O", "H", "H"].into_iter().zip(water(frame))));
    let periodic = String::from_iter((0..5).map(frame));
    let way = centre(&Vec::from_iter((0..5).flat_map(water))) - centre(&water(2));
    for text in [periodic.replace("Lattice", "Other"), periodic] {
        for keys in [&["smooth=5"][..], &["smooth=5", "whole=false"]] {
            assert_near(&shown("a.xyz", &text, keys, 2), &moved(&water(2), way), 1e-4);
        }
    }
}

#[test]
fn a_molecule_that_only_trembles_is_at_its_mean() {
    let text = String::from_iter([1.1, 1.13, 1.1].map(|x| format!("2\n\nN 0 0 0\nN {x} 0 0\n")));
    assert_near(&shown("a.xyz", &text, &["smooth=3"], 1), &[DVec3::ZERO, DVec3::X * 1.11], 1e-5);
}

#[test]
fn atoms_and_bonds_are_found_before_the_mean_shrinks_them() {
    // A chain too long to be kept rigid spins about its axis, where its hydrogens end up.
    let frame = |frame: usize| {
        let arm = DQuat::from_rotation_x(2.1 * frame as f64) * DVec3::Y * 1.09;
        let link =
            |x: f64| [("C", DVec3::ZERO), ("H", arm), ("H", -arm)].map(|(name, at)| (name, at + x * DVec3::X + 9.0));
        xyz(Cell::cube(80.0), &Vec::from_iter((0..30).flat_map(|at| link(1.5 * f64::from(at)))))
    };
    let text = String::from_iter((0..3).map(frame));
    let smooth = shown("a.xyz", &text, &["smooth=3"], 1);
    assert!(smooth[0].distance(smooth[1]) < 0.1);
    for style in ["style=spheres", "style=ball-and-stick"] {
        let found = |frames: &str| radii_and_sticks(&drawn("a.xyz", &text, &[style, frames], 1).unwrap().0);
        assert_eq!(found("smooth=3"), found("smooth=1"));
    }
}

#[test]
fn the_mean_cell_passes_over_a_flip_of_its_tilt() {
    let frame = |tilt: f64| {
        let mut cell = Cell::cube(10.0);
        cell.0.y_axis.x = tilt;
        cell.wrapped(&[DVec3::new(5.0, 1.0, 5.0), DVec3::new(6.0, 1.0, 5.0)])
    };
    let parts = |tilts: [f64; 3]| {
        let text = String::from_iter(tilts.map(frame));
        format!("{:?}", drawn("a.dump", &text, &["smooth=3", "cell=true"], 1).unwrap().0.parts)
    };
    assert_eq!(parts([4.0, 4.75, -4.5]), parts([4.75; 3]));
}

#[test]
fn a_movie_is_refused_if_no_frame_can_be_centred() {
    let text = String::from_iter([1.0, 2.0, 8.0].map(|x| Cell::cube(10.0).wrapped(&[DVec3::splat(x)])));
    let first = |key: &str| loader(&Folder::new(), "a.dump", &text, &[key]).frame(0).map(drop);
    assert!(first("center=x > 500").unwrap_err().to_string().contains("center"));
    first("center=x > 5").unwrap();
}
