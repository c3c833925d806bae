//! A subject is whole and fills the picture, whatever its unit, place and shape.

use crate::{Folder, OCTAHEDRON, OCTAHEDRON_FACES, open, ply, still};
use proptest::prelude::*;
use spherule::{
    glam::{DVec2, DVec3},
    scene::{Material, Scene, Sphere},
    stage::{Bounds, Camera, FieldOfView, Projection},
};

/// The box around `points` in the picture, whose edges are at -1 and 1.
pub fn in_picture(points: impl IntoIterator<Item = DVec3>, camera: &Camera, aspect: f64) -> Bounds {
    Bounds::around(points.into_iter().map(|point| {
        let [x, y, depth] = camera.axes().map(|axis| axis.dot(point - camera.from));
        assert!(depth > 0.0, "a point is behind the camera");
        let half_height = match camera.projection {
            Projection::Orthographic { height } => height / 2.0,
            Projection::Perspective(FieldOfView::Vertical(degrees)) => depth * (degrees.to_radians() / 2.0).tan(),
            other => panic!("{other:?}"),
        };
        (DVec2::new(x / aspect, y) / half_height).extend(0.0)
    }))
}

/// The share of the picture that a box takes along its fuller side, or more than 1 if it leaves the picture.
pub fn fill(bounds: Bounds) -> f64 {
    let reach = bounds.max.max(-bounds.min).max_element();
    if reach > 1.0 { reach } else { bounds.size().max_element() / 2.0 }
}

/// Points all over a sphere.
fn skin(center: DVec3, radius: f64) -> impl Iterator<Item = DVec3> {
    (0..2000).map(move |step| {
        let height = f64::from(step) / 1000.0 - 1.0;
        let turn = f64::from(step) * 2.399_963;
        center + radius * (DVec2::from_angle(turn) * (1.0 - height * height).sqrt()).extend(height)
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_subject_is_fitted_tightly(
        points in prop::collection::vec(prop::array::uniform3(-1.0..1.0), 6),
        (power, offset, is_mesh) in (-10..10, prop::sample::select(vec![0.0, 1e7]), any::<bool>()),
        (width, azimuth, elevation) in (100..3000u32, -180..180, -90..=90),
        (projection, up) in (prop::sample::select(vec!["perspective", "orthographic"]), prop::sample::select(vec!["x", "y", "-z"])),
    ) {
        let unit = 10f64.powi(power);
        let points: Vec<[f64; 3]> = points.iter().map(|point| point.map(|x: f64| (x + offset) * unit)).collect();
        let (radius, faces) = if is_mesh { (0.0, &OCTAHEDRON_FACES[..]) } else { (0.2 * unit, &[][..]) };
        let folder = Folder::new();
        let camera = format!("camera={{projection='{projection}', up='{up}', azimuth={azimuth}, elevation={elevation}}}");
        let scene = open(folder.write("a.ply", ply(&points, radius, faces)), &[&camera, &format!("image.width={width}")]);
        let surface = points.iter().flat_map(|&point| skin(point.into(), radius));
        let filled = fill(in_picture(surface, &still(scene.unwrap()).camera, f64::from(width) / 1080.0));
        prop_assert!((0.9..0.93).contains(&filled), "{filled}");
    }
}

#[test]
fn named_views_look_from_their_side() {
    use DVec3 as V;
    for (up, view, right, forward) in [
        ("y", "front", V::X, V::NEG_Z),
        ("y", "right", V::NEG_Z, V::NEG_X),
        ("y", "top", V::X, V::NEG_Y),
        ("y", "-z", V::NEG_X, V::Z),
        ("z", "front", V::X, V::Y),
        ("z", "left", V::NEG_Y, V::X),
        ("z", "z", V::X, V::NEG_Z),
        ("z", "bottom", V::X, V::Z),
    ] {
        let axes =
            still(open("cover", &[&format!("camera.up={up}"), &format!("camera.view={view}")]).unwrap()).camera.axes();
        assert!(axes[0].abs_diff_eq(right, 1e-9) && axes[2].abs_diff_eq(forward, 1e-9), "{up} {view}: {axes:?}");
    }
}

#[test]
fn a_2d_simulation_is_seen_face_on() {
    let folder = Folder::new();
    let file = folder.write("a.ply", ply(&[[0.0, 0.0, 5.0], [3.0, 0.0, 5.0], [1.0, 2.0, 5.0]], 0.5, &[]));
    let [right, up, _] = still(open(file, &[]).unwrap()).camera.axes();
    assert!(right.abs_diff_eq(DVec3::X, 1e-9) && up.abs_diff_eq(DVec3::Y, 1e-9));
}

#[test]
fn a_huge_ground_is_not_the_subject() {
    let ball = |center: [f64; 3], radius| Sphere::new(center, radius, Material::glass(1.5));
    let spheres = vec![ball([0.0, -1000.0, 0.0], 1000.0), ball([3.0, 1.0, 0.0], 1.0)];
    let camera = still(Scene { spheres, ..Scene::default() }).camera;
    assert!((0.9..0.93).contains(&fill(in_picture(skin(DVec3::new(3.0, 1.0, 0.0), 1.0), &camera, 400.0 / 225.0))));

    // A planet with a far moon is.
    let spheres = vec![ball([0.0; 3], 10.0), ball([0.0, 30.0, 0.0], 1.0)];
    let camera = still(Scene { spheres, ..Scene::default() }).camera;
    assert!(fill(in_picture(skin(DVec3::ZERO, 10.0), &camera, 400.0 / 225.0)) < 1.0);
}

#[test]
fn the_floor_lies_under_placed_copies_and_leaves_the_framing_alone() {
    let folder = Folder::new();
    let file = folder.write("a.ply", ply(&OCTAHEDRON, 0.0, &OCTAHEDRON_FACES));
    let copies = "mesh.instances=[{scale=[1,3,-1]}, {translate=[9,0,0], rotate=[0,0,90], scale=[5,1,1]}]";
    let bare = still(open(&file, &[copies]).unwrap());
    let floored = still(open(&file, &[copies, "floor={}"]).unwrap());
    assert_eq!(bare.camera, floored.camera);
    let [floor] = floored.stage.quads[..] else { panic!("one quad") };
    assert!((-5.01..-5.0).contains(&floor.corner.y) && floor.u.cross(floor.v).normalize() == DVec3::Y);
    let copies = bare.stage.parts[0].placements.iter();
    let points = copies.flat_map(|copy| OCTAHEDRON.map(|point| copy.transform.transform_point3(point.into())));
    assert!((0.91..0.93).contains(&fill(in_picture(points, &bare.camera, 16.0 / 9.0))));
}

#[test]
fn instances_are_framed_as_their_copies_written_out() {
    let folder = Folder::new();
    let file = folder.write("a.ply", crate::octahedron());
    let instance = |at: u32| {
        let [x, y, z] = [7, 11, 13].map(|step| at * step % 23);
        format!("{{translate=[{x},{y},{z}],rotate=[{},{},0],scale=[1,{},0.5]}}", at * 37, at * 53, 1 + at % 9)
    };
    let instances = format!("mesh.instances=[{}]", Vec::from_iter((0..300).map(instance)).join(","));
    let scene = open(file, &[&instances, "animation.turntable=360"]).unwrap();
    let shot = still(scene);
    let copies = shot.stage.parts[0].placements.iter();
    let points: Vec<_> =
        copies.flat_map(|copy| OCTAHEDRON.map(|it| copy.transform.transform_point3(it.into()).to_array())).collect();
    let faces: Vec<_> = (0..300).flat_map(|copy| OCTAHEDRON_FACES.map(|face| face.map(|at| 6 * copy + at))).collect();
    let whole = still(open(folder.write("all.ply", ply(&points, 0.0, &faces)), &["animation.turntable=360"]).unwrap());
    assert!(shot.camera.from.distance(whole.camera.from) + shot.camera.to.distance(whole.camera.to) < 1e-3);
}
