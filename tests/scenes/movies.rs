//! Frames of trajectories, turntables and keyframes.

use crate::{
    Folder, OCTAHEDRON,
    framing::{fill, in_picture},
    octahedron, open,
};
use spherule::{
    data::{Array, Frames, Grid, Points},
    glam::DVec3,
    load::Loader,
    scene::{Particles, Scene},
    stage::{FieldOfView, Projection},
};

/// Five frames of four atoms that fly apart.
fn explosion() -> String {
    let frame = |far: u32| format!("4\n\nAr 0 0 0\nAr {far} 0 0\nAr 0 {far} 0\nAr 0 0 {far}\n");
    (1..=5).map(|step| frame(10 * step)).collect()
}

#[test]
fn every_shard_sees_the_same_frames() {
    let folder = Folder::new();
    let scene = open(folder.write("a.xyz", explosion()), &["particles.color_by=z", "floor={}"]).unwrap();
    let mut whole = Loader::new(scene.clone()).unwrap();
    assert_eq!((whole.frame_count(), whole.stage_changes()), (Ok(5), Ok(true)));
    let first = whole.frame(0).unwrap();
    for frame in 0..5 {
        let shot = whole.frame(frame).unwrap();
        let alone = Loader::new(scene.clone()).unwrap().frame(frame).unwrap();
        assert_eq!(format!("{shot:?}"), format!("{alone:?}"));
        assert_eq!((shot.camera, &shot.legends, &shot.stage.quads), (first.camera, &first.legends, &first.stage.quads));
    }
    assert!(fill(in_picture(DVec3::AXES.map(|axis| axis * 50.0), &first.camera, 16.0 / 9.0)) < 1.0);
    assert!(whole.frame(5).unwrap_err().to_string().contains("0 to 4"));
}

#[test]
fn a_still_shows_its_frame_or_is_refused() {
    let folder = Folder::new();
    let file = folder.write("a.xyz", explosion());
    let scene = open(file, &["particles.radius=1"]).unwrap();
    let still = |changes: &[&str]| Loader::new(scene.clone().with_overrides(changes).unwrap()).unwrap().still();
    let reach = |changes: &[&str]| (still(changes).unwrap().stage.bounds().max.x / 10.0).floor();
    assert_eq!(reach(&["animation.frame=2"]), 3.0);
    assert_eq!(reach(&["particles.frame=3"]), 4.0);
    assert_eq!(reach(&["animation.frame=7", "animation.frames=9"]), 5.0);
    assert!(still(&["animation.frame=5"]).unwrap_err().to_string().contains("0 to 4"));
    assert!(Loader::new(open("cornell", &["animation.frame=1"]).unwrap()).unwrap().still().is_err());
}

#[test]
fn a_turntable_circles_a_subject_that_stays_whole() {
    let folder = Folder::new();
    let changes = ["animation.turntable=360", "mesh.scale=[1,1,6]"];
    let mut loader = Loader::new(open(folder.write("a.ply", octahedron()), &changes).unwrap()).unwrap();
    assert_eq!((loader.frame_count(), loader.stage_changes()), (Ok(120), Ok(false)));
    let cameras: Vec<_> = (0..120).map(|frame| loader.camera(frame).unwrap()).collect();
    let points = OCTAHEDRON.map(|point| DVec3::from(point) * DVec3::new(1.0, 1.0, 6.0));
    let fullest = cameras.iter().map(|camera| fill(in_picture(points, camera, 16.0 / 9.0))).fold(0.0, f64::max);
    assert!((0.8..1.0).contains(&fullest), "{fullest}");
    let DVec3 { x, y, z } = cameras[0].from;
    assert!(cameras[30].from.abs_diff_eq(DVec3::new(z, y, -x), 1e-6));
    assert_eq!(loader.frame(30).unwrap().camera, cameras[30]);
}

#[test]
fn each_key_runs_between_the_keyframes_that_have_it() {
    let keyframes = "keyframe=[{frame=10, from=[0,0,20]}, {frame=20, zoom=3}, {frame=30, from=[0,40,20]}]";
    let mut loader = Loader::new(open("gradient", &[keyframes]).unwrap()).unwrap();
    assert_eq!(loader.frame_count(), Ok(31));
    assert_eq!(loader.camera(5).unwrap().from, DVec3::new(0.0, 0.0, 10.0));
    assert_eq!(loader.camera(20).unwrap().from, DVec3::new(0.0, 20.0, 20.0));
    for (frame, zoom) in [(0, 1.0), (10, 2.0), (30, 3.0)] {
        let Projection::Perspective(FieldOfView::Vertical(vfov)) = loader.camera(frame).unwrap().projection else {
            panic!("perspective")
        };
        assert!(((vfov.to_radians() / 2.0).tan() * zoom - 1.0).abs() < 1e-12);
    }
}

#[test]
fn a_framed_camera_pans_with_to_and_flies_to_from() {
    let folder = Folder::new();
    let file = folder.write("a.ply", octahedron());
    let ends = |keyframe: &str| {
        let mut loader = Loader::new(open(&file, &["camera.to=0,0,0", keyframe]).unwrap()).unwrap();
        [0, 9].map(|frame| loader.camera(frame).unwrap().from)
    };
    let [first, last] = ends("keyframe.0={frame=9, to=[5,0,0]}");
    assert!((last - first).abs_diff_eq(DVec3::X * 5.0, 1e-9));
    let flight = ends("keyframe.0={frame=9, from=[-7,1,0]}");
    assert!(flight[0].abs_diff_eq(first, 1e-9) && flight[1] == DVec3::new(-7.0, 1.0, 0.0));
}

/// Forty frames in which one atom leaps far in frame 7 alone.
fn leap() -> String {
    (0..40).map(|frame| format!("2\n\nAr 0 0 0\nAr 4 0 {}\n", if frame == 7 { 90 } else { 4 })).collect()
}

#[test]
fn a_movie_is_framed_and_coloured_for_all_its_frames_and_no_others() {
    let folder = Folder::new();
    let file = folder.write("a.xyz", leap());
    let first = |changes: &[&str]| Loader::new(open(&file, changes).unwrap()).unwrap().frame(0).unwrap();
    let holds_leap = |changes| fill(in_picture([DVec3::new(4.0, 0.0, 90.0)], &first(changes).camera, 16.0 / 9.0)) < 1.0;
    assert!(holds_leap(&[]) && !holds_leap(&["animation.frames=7"]));
    let by_height = "particles.color_by=z";
    assert_eq!(first(&[by_height]).legends, first(&[by_height, "particles.color_range=0,90"]).legends);
}

#[test]
fn a_damaged_frame_fails_by_itself() {
    let folder = Folder::new();
    let mut loader = Loader::new(open(folder.write("a.xyz", leap().replace("90", "far")), &[]).unwrap()).unwrap();
    assert!(loader.frame(6).is_ok() && loader.frame(8).is_ok());
    assert_eq!(loader.frame(7).unwrap_err().line(), Some(32));
}

/// Nine frames of two particles, of which one has type 2 in frame 6 and type 3 in frame 7.
fn changing_types() -> String {
    let frame = |kind| format!("2\nProperties=type:I:1:pos:R:3:heat:R:1\n1 0 0 0 1\n{kind} 4 0 0 {kind}\n");
    [1, 1, 1, 1, 1, 1, 2, 3, 1].map(frame).concat()
}

#[test]
fn a_selection_needs_to_match_in_only_one_frame() {
    let folder = Folder::new();
    let file = folder.write("a.xyz", changing_types());
    let movie = |change: &str| {
        let mut loader = Loader::new(open(&file, &[change, "particles.radius=1"]).unwrap()).unwrap();
        let drawn: spherule::Result<Vec<_>> = (0..9).map(|at| Ok(!loader.frame(at)?.stage.parts.is_empty())).collect();
        let warnings = loader.take_notices().into_iter().filter(|notice| !notice.is_note()).count();
        drawn.map(|drawn| (drawn.iter().filter(|&&is_drawn| is_drawn).count(), warnings))
    };
    assert_eq!(movie("particles.select.types=[2]"), Ok((1, 0)));
    assert_eq!(movie("particles.select.ranges.heat=[1.5, 9]"), Ok((2, 0)));
    assert_eq!(movie("particles.types.3.color=red"), Ok((9, 0)));
    assert_eq!(movie("particles.types.7.color=red"), Ok((9, 1)));
    for never in ["select.types=[7]", "select.types=[1, 7]", "select.ranges.heat=[8, 9]"] {
        assert!(movie(&format!("particles.{never}")).is_err(), "{never}");
    }
}

#[test]
fn a_large_movie_is_framed_on_more_than_its_ends_and_middle() {
    let frame = |at: usize| {
        let height = if at == 3 { 900 } else { 4 };
        format!("2\nLattice=\"5 0 0 0 5 0 0 0 5\"\nAr 0 0 0\nAr 4 0 {height}\n")
    };
    let folder = Folder::new();
    let file = folder.write("a.xyz", (0..40).map(frame).collect::<String>());
    // With its copies, each frame has a million atoms.
    let scene = open(file, &["particles.repeat=[80,80,80]", "camera.view=front"]).unwrap();
    let camera = Loader::new(scene).unwrap().camera(0).unwrap();
    assert!(fill(in_picture([DVec3::new(4.0, 0.0, 900.0 + 395.0)], &camera, 16.0 / 9.0)) < 1.0);
}

#[test]
fn the_note_on_classes_is_about_the_whole_movie() {
    let said = |lasts: [f64; 3]| {
        let frame = |last| format!("3\nProperties=pos:R:3:v:R:1\n0 0 0 0\n1 0 0 0\n2 0 0 {last}\n");
        let folder = Folder::new();
        let file = folder.write("a.xyz", lasts.map(frame).concat());
        let mut loader = Loader::new(open(file, &["particles.color_by=v", "particles.radius=1"]).unwrap()).unwrap();
        (0..3).for_each(|frame| _ = loader.frame(frame).unwrap());
        loader.take_warnings().concat()
    };
    assert_eq!(said([1.0, 1.0, 0.5]), "");
    assert!(said([1.0, 2.0, 3.0]).starts_with("`v` has only 4 whole values"));
}

#[test]
fn a_picture_keeps_any_extension_that_is_no_format() {
    let names = ["dump.melt", "dump.1000.gz", "run/a.XYZ.gz", "a.b.glb", "a.toml", "cornell"];
    let expected = ["dump.melt", "dump.1000", "a", "a.b", "a", "cornell"];
    assert_eq!(names.map(|name| spherule::load::name_of(name.as_ref())), expected);
}

#[test]
fn a_movie_of_a_grid_is_framed_on_the_level_that_it_draws() {
    // Each frame by itself would choose a level that gives the same surface.
    let fading = |frame: usize| {
        let place = |at: usize| DVec3::from([1, 25, 625].map(|stride| (at / stride % 25) as f64 - 12.0));
        let value = |at: usize| (-place(at).length_squared() / 12.0 - 1.5 * frame as f64).exp();
        let values = Array::new(Vec::from_iter((0..15_625).map(value))).reshaped(&[25; 3])?;
        Ok(Points::from(Grid::new(values)))
    };
    let scene = Scene { particles: vec![Particles::from(Frames::new(5, fading))], ..Scene::default() };
    let mut loader = Loader::new(scene.clone()).unwrap();
    let first = loader.frame(0).unwrap();
    let notices = loader.take_notices();
    let levels = Vec::from_iter(notices.iter().filter_map(|notice| notice.text().split_once("is at ")));
    let [(_, level)] = levels[..] else { panic!("{notices:?}") };
    let key = format!("particles.iso={}", level.split(' ').next().unwrap());
    let given = Loader::new(scene.with_overrides(&[&key]).unwrap()).unwrap().frame(0).unwrap();
    assert_eq!(first.camera, given.camera);
}
