//! A few far particles do not decide the framing, and no ordinary subject is cropped.

use crate::{
    Folder,
    framing::{fill, in_picture},
    open, ply,
};
use rand::{RngExt, SeedableRng};
use spherule::{glam::DVec3, load::Loader, stage::Camera};
use std::path::Path;

type Points = Vec<[f64; 3]>;

/// Points spread evenly through a cube.
fn cube(count: usize, corner: f64, side: f64) -> Points {
    let mut random = rand_pcg::Pcg32::seed_from_u64(count as u64);
    (0..count).map(|_| [(); 3].map(|()| corner + side * random.random::<f64>())).collect()
}

/// The camera, and the note on the framing if there is one.
fn framed(file: &Path, changes: &[&str]) -> (Camera, Option<String>) {
    let mut loader = Loader::new(open(file, changes).unwrap()).unwrap();
    let camera = loader.still().unwrap().camera;
    (camera, loader.take_warnings().into_iter().find(|text| text.contains("frame_outliers")))
}

fn framed_points(points: &Points, changes: &[&str]) -> (Camera, Option<String>) {
    framed(&Folder::new().write("a.ply", ply(points, 0.8, &[])), changes)
}

fn filled(points: &Points, camera: &Camera) -> f64 {
    fill(in_picture(points.iter().map(|&point| DVec3::from(point)), camera, 16.0 / 9.0))
}

#[test]
fn rows_of_no_data_and_a_far_halo_are_left_outside_and_counted() {
    let shell = |point: [f64; 3]| (DVec3::from(point).normalize() * 900.0).to_array();
    for (count, strays) in [
        (5000, vec![[-9999.0; 3]]),
        (12, vec![[0.0, 0.0, 9999.0]]),
        (8, vec![[9999.0; 3]]),
        (5000, vec![[-999.0; 3]; 200]),
        (1700, vec![[-9999.0; 3]; 600]),
        (1700, cube(400, 0.0, 40.0).into_iter().map(|[x, y, _]| [x, y, -9999.0]).collect()),
        (5000, cube(300, 0.0, 40.0).into_iter().map(|[x, y, _]| [x, y, -999.0]).collect()),
        (20_000, cube(1000, -1.0, 2.0).into_iter().map(shell).collect()),
    ] {
        let bulk = cube(count, 0.0, 40.0);
        let all = [strays.clone(), bulk.clone()].concat();
        let (camera, note) = framed_points(&all, &[]);
        assert!((0.8..0.93).contains(&filled(&bulk, &camera)), "{count}: {}", filled(&bulk, &camera));
        assert!(note.unwrap().starts_with(&format!("{} particle", strays.len())));

        let (camera, note) = framed_points(&all, &["camera.frame_outliers=true"]);
        assert!(filled(&all, &camera) < 1.0 && note.is_none());
    }
}

#[test]
fn second_bodies_tails_and_thinning_clouds_are_whole() {
    let bulk = cube(3000, 0.0, 25.0);
    let water = vec![[900.0, 0.0, 0.0], [900.96, 0.0, 0.0], [899.76, 0.93, 0.0]];
    let tail = (0..250).map(|step| [25.0 + 1.5 * f64::from(step), 0.0, 0.0]).collect();
    let exponential = cube(2000, 0.0, 1.0).into_iter().map(|point| point.map(|share| -10.0 * share.ln())).collect();
    for more in [water, tail, cube(1000, 50_000.0, 25.0), exponential] {
        let all = [bulk.clone(), more].concat();
        let (camera, note) = framed_points(&all, &[]);
        assert!(filled(&all, &camera) < 1.0 && note.is_none(), "{}: {note:?}", all.len());
    }
}

#[test]
fn a_mesh_is_whole_however_far_one_corner_lies() {
    let points = [cube(300, 0.0, 1.0), vec![[500.0; 3]]].concat();
    let faces: Vec<_> = (0..299).map(|at| [at, at + 1, at + 2]).collect();
    let (camera, note) = framed(&Folder::new().write("a.ply", ply(&points, 0.0, &faces)), &[]);
    assert!(filled(&points, &camera) < 1.0 && note.is_none());
}

#[test]
fn vapour_in_a_drawn_cell_is_framed_with_it() {
    let all = [cube(2000, 195.0, 10.0), cube(40, 0.0, 400.0)].concat();
    let rows: String = all.iter().map(|[x, y, z]| format!("Ar {x} {y} {z}\n")).collect();
    let folder = Folder::new();
    let file = folder.write("a.xyz", format!("{}\nLattice=\"400 0 0 0 400 0 0 0 400\"\n{rows}", all.len()));
    let (camera, note) = framed(&file, &["particles.cell=true"]);
    assert!(filled(&all, &camera) < 1.0 && note.is_none(), "{note:?}");
}

/// A frame of a dump whose box is wrapped around `points`.
fn shrink_wrapped(points: &Points) -> String {
    let bounds = [0, 1, 2].map(|axis| format!("0 {}\n", points.iter().map(|point| point[axis]).fold(0.0, f64::max)));
    let rows: String = points.iter().map(|[x, y, z]| format!("{x} {y} {z}\n")).collect();
    let head = format!("ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n{}\nITEM: BOX BOUNDS ss ss ss\n", points.len());
    format!("{head}{}ITEM: ATOMS x y z\n{rows}", bounds.concat())
}

#[test]
fn a_box_that_follows_an_escaped_atom_is_not_framed() {
    let bulk = cube(3000, 0.0, 10.0);
    let all = [bulk.clone(), vec![[900.0, 5.0, 5.0]]].concat();
    let (camera, note) = framed(&Folder::new().write("a.dump", shrink_wrapped(&all)), &[]);
    assert!((0.7..1.0).contains(&filled(&bulk, &camera)) && note.unwrap().starts_with("1 particle"));
}

#[test]
fn frames_that_blow_up_are_left_out_and_an_expansion_is_not() {
    let first = |sides: &[f64], changes: &[&str]| {
        let folder = Folder::new();
        let text: String = sides.iter().map(|&side| shrink_wrapped(&cube(300, 0.0, side))).collect();
        let mut loader = Loader::new(open(folder.write("a.dump", text), changes).unwrap()).unwrap();
        let shot = loader.frame(0).unwrap();
        (format!("{shot:?}"), loader.take_warnings().concat().contains("blown up"))
    };
    let by_height = ["particles.color_by=z"];
    let sound = first(&[10.0; 3], &by_height).0;
    for sides in [&[10.0, 9000.0][..], &[10.0, 10.0, 10.0, 100.0, 1e3], &[10.0, 10.0, 1e4, 1e5, 1e5, 1e6]] {
        assert!(first(sides, &by_height) == (sound.clone(), true), "{sides:?}");
        assert!(!first(sides, &["camera.frame_outliers=true"]).1);
    }
    assert!(!first(&[1.0, 200.0, 400.0, 600.0, 800.0], &[]).1);
}
