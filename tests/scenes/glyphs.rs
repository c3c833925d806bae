//! Arrows and ellipsoids.

use crate::{
    Folder, open, render,
    trajectories::{Cell, assert_near, drawn, loader, places, scattered},
};
use spherule::{
    glam::{DQuat, DVec3, Vec3},
    internals::job::Summary,
    stage::{Form, Shapes, Stage},
};

/// The centre and the half axes of each solid of one `form`.
fn solids(stage: &Stage, form: Form) -> Vec<(DVec3, [DVec3; 3])> {
    let mut all = Vec::new();
    for part in &stage.parts {
        let Shapes::Quadrics(quadrics) = &part.shapes else { continue };
        let solids = quadrics.spheres.iter().zip(&quadrics.axes).filter(|_| quadrics.form == form);
        all.extend(solids.map(|(sphere, axes)| {
            (part.origin + Vec3::from_slice(sphere).as_dvec3(), axes.map(|axis| (axis * sphere[3]).as_dvec3()))
        }));
    }
    all
}

/// From the tail of each arrow to its tip.
fn arrows(stage: &Stage) -> Vec<DVec3> {
    let pairs = solids(stage, Form::Cylinder).into_iter().zip(solids(stage, Form::Cone));
    pairs.map(|(shaft, head)| head.0 + head.1[2] - (shaft.0 - shaft.1[2])).collect()
}

/// Particles one apart along x, with these rows of `columns`.
fn row_of(columns: &str, rows: &[impl ToString]) -> String {
    Cell::cube(200.0).dump(columns, (1..).zip(rows).map(|(x, row)| (DVec3::new(x.into(), 5.0, 5.0), row.to_string())))
}

fn stage(text: &str, keys: &[&str]) -> Stage {
    drawn("a.dump", text, keys, 0).unwrap().0
}

#[test]
fn a_vector_is_found_by_its_word_its_stem_or_its_columns() {
    for (columns, name) in [
        ("vx vy vz", "velocity"),
        ("fx fy fz", "Force"),
        ("mux muy muz", "mu"),
        ("c_d[1] c_d[2] c_d[3]", "c_d"),
        ("magmoms_x magmoms_y magmoms_z", "magmoms"),
        ("u_0 u_1 u_2", "u"),
        ("p q r", "p, q, r"),
    ] {
        let keys = ["style=arrows", "arrow_scale=0.5", &format!("arrows={name}")];
        assert_near(&arrows(&stage(&row_of(columns, &["1 -2 3"]), &keys)), &[DVec3::new(0.5, -1.0, 1.5)], 1e-5);
    }
    let flat = row_of("vx vy omegax omegay omegaz", &["3 4 0 0 1"]);
    assert_near(&arrows(&stage(&flat, &["style=arrows", "arrow_scale=1"])), &[DVec3::new(3.0, 4.0, 0.0)], 1e-5);
    let refusal = drawn("a.dump", &flat, &["arrows=force"], 0).unwrap_err().to_string();
    assert!(refusal.contains("no vector `force`") && refusal.contains("its vectors are v, omega"), "{refusal}");
}

#[test]
fn arrows_start_at_the_surface_of_spheres_that_make_room() {
    let text = row_of("radius vx vy vz", &["0.5 0 0 2", "0.5 0 1 0", "0.5 0 0 0", "0.5 nan 0 1", "0.5 0 inf 1"]);
    let (shrunk, said) = drawn("a.dump", &text, &["arrows=velocity"], 0).unwrap();
    assert_near(&arrows(&shrunk), &[DVec3::Z * (0.25 + 1.5), DVec3::Y * (0.25 + 0.75)], 1e-5);
    assert_eq!(places(&shrunk).len(), 5);
    assert!(said.contains("at 0.5 of their size") && said.contains("0.75 times as long as `velocity`"), "{said}");
    let full = stage(&text, &["arrows=velocity", "radius_scale=1"]);
    assert_near(&arrows(&full), &[DVec3::Z * 2.0, DVec3::Y * 1.25], 1e-5);
}

#[test]
fn a_wild_vector_is_cut_off_and_does_not_shrink_the_others() {
    for count in [5, 150] {
        let rows = [vec!["0 0 1e30"], vec!["0 0 2"; count]].concat();
        let (stage, said) = drawn("a.dump", &row_of("vx vy vz", &rows), &["style=arrows"], 0).unwrap();
        assert_near(&arrows(&stage)[..2], &[DVec3::Z * 6.0, DVec3::Z * 1.5], 1e-5);
        assert!(said.contains("cut off"));
    }
    let (stage, said) = drawn("a.dump", &row_of("vx vy vz", &["0 0 0"; 3]), &["arrows=velocity"], 0).unwrap();
    assert!(arrows(&stage).is_empty() && said.contains("zero or undefined"));
}

#[test]
fn a_movie_has_one_scale_and_tells_it_once() {
    let text = String::from_iter([0, 1, 4, 2, 3].map(|speed| row_of("vx vy vz", &vec![format!("0 0 {speed}"); 5])));
    let folder = Folder::new();
    let mut movie = loader(&folder, "a.dump", &text, &["arrows=velocity", "radius=0.25"]);
    for (frame, speed) in [(4, 3.0), (1, 1.0), (2, 4.0)] {
        assert_near(&arrows(&movie.frame(frame).unwrap().stage), &[DVec3::Z * (0.25 + 0.375 * speed); 5], 1e-5);
    }
    let said = movie.take_warnings().join("\n");
    assert!(said.matches("times as long").count() == 1 && said.contains("0.375 times"), "{said}");
}

#[test]
fn shapes_are_diameters_and_each_source_has_its_order_of_the_quaternion() {
    let turn = DQuat::from_scaled_axis(DVec3::new(0.3, 0.5, 0.7));
    let [x, y, z, w] = turn.to_array();
    let real_first = format!("3 2 1 {w} {x} {y} {z}");
    let real_last = format!("3 2 1 {x} {y} {z} {w}");
    let numbered = |stem: &str, count: usize| String::from_iter((1..=count).map(|at| format!("{stem}[{at}] ")));
    for (columns, row, keys, half) in [
        ("shapex shapey shapez quatw quati quatj quatk".to_owned(), &real_first, &[][..], 0.5),
        ("shapex shapey shapez quati quatj quatk quatw".to_owned(), &real_last, &["radius_scale=3"], 1.5),
        (numbered("c_shape", 3) + &numbered("c_q", 4), &real_first, &[], 0.5),
        (numbered("c_diameter", 3) + &numbered("c_orient", 4), &real_last, &[], 0.5),
        (numbered("c_1", 3) + "a b c d", &real_last, &["diameters=c_1", "quaternion=d,a,b,c"], 0.5),
    ] {
        let (stage, said) = drawn("a.dump", &row_of(&columns, &[row]), keys, 0).unwrap();
        let expected = [DVec3::X * 3.0, DVec3::Y * 2.0, DVec3::Z].map(|axis| turn * axis * half);
        assert_near(&solids(&stage, Form::Ellipsoid)[0].1, &expected, 1e-5);
        assert_eq!((places(&stage).len(), said.contains("the quaternion is taken")), (0, columns.contains("[4]")));
    }
}

#[test]
fn a_particle_without_a_shape_or_with_a_radius_of_its_own_is_a_sphere() {
    let text = row_of("type shapex shapey shapez", &["1 3 2 1", "1 0 0 0", "2 3 2 1", "1 1 1 1", "1 1 1 1"]);
    let found = solids(&stage(&text, &["types.2.radius=0.2"]), Form::Ellipsoid);
    let radii: Vec<_> = found.iter().map(|(_, axes)| DVec3::from(axes.map(DVec3::length))).collect();
    assert_near(&radii[..3], &[DVec3::new(1.5, 1.0, 0.5), DVec3::splat(0.5), DVec3::splat(0.2)], 1e-6);
    assert!(["ellipsoids=false", "radius=1"].iter().all(|key| places(&stage(&text, &[key])).len() == 5));
    assert!(drawn("a.dump", &text, &["quaternion=c_q"], 0).unwrap_err().to_string().contains("called `c_q`"));
}

#[test]
fn vectors_and_ellipsoids_turn_with_a_fit() {
    let cell = Cell::cube(50.0);
    let frame = |turn: DQuat| {
        let DVec3 { x, y, z } = turn * DVec3::X;
        let row = format!("{x} {y} {z} 3 2 1 {} {} {} {}", turn.w, turn.x, turn.y, turn.z);
        let rows = scattered(6, 9.0, 1).into_iter().map(|place| (turn * place + 25.0, row.clone()));
        cell.dump("vx vy vz shapex shapey shapez quatw quati quatj quatk", rows)
    };
    let text = frame(DQuat::IDENTITY) + &frame(DQuat::from_scaled_axis(DVec3::new(1.0, 2.0, 0.5)));
    let (stage, _) =
        drawn("a.dump", &text, &["fit=all", "arrows=velocity", "arrow_scale=1", "radius_scale=1"], 1).unwrap();
    assert_near(&arrows(&stage), &[DVec3::X * 2.5; 6], 1e-4);
    assert_near(&solids(&stage, Form::Ellipsoid)[5].1, &[DVec3::X * 1.5, DVec3::Y, DVec3::Z * 0.5], 1e-4);
}

#[test]
fn a_stray_has_no_say_in_the_framing() {
    let rows =
        scattered(300, 5.0, 1).into_iter().chain([DVec3::splat(5000.0)]).map(|at| (at, "2 1 1 1 0 0".to_owned()));
    let text = Cell::cube(10.0).dump("shapex shapey shapez vx vy vz", rows);
    for keys in [&["cell=false"][..], &["cell=false", "style=arrows"], &["cell=false", "arrows=velocity"]] {
        let folder = Folder::new();
        assert!(loader(&folder, "a.dump", &text, keys).still().unwrap().camera.from.length() < 100.0, "{keys:?}");
    }
}

#[test]
fn an_ellipsoid_and_an_arrow_cover_the_area_of_their_outline() {
    let folder = Folder::new();
    let file = folder.write("a.dump", row_of("shapex shapey shapez vx vy vz", &["3 2 1 0 1.8 0"]));
    let area = |keys: &[&str]| {
        let view = "camera={from=[1,5,20],to=[1,5,5],up='y',projection='orthographic',height=4}";
        let scene = ["image.width=100", "image.height=100", "render.samples=16", "particles.cell=false", view];
        let glow = ["background={type='color',color=[0,0,0]}", "particles.material={type='light',emission=[1,1,1]}"];
        render(open(&file, &[&scene[..], &glow, keys].concat()).unwrap()).iter().map(|pixel| pixel.x).sum::<f32>()
            / 625.0
    };
    assert!((area(&[]) - std::f32::consts::PI * 1.5).abs() < 0.02);
    let arrow = area(&["particles.style=arrows", "particles.arrow_scale=1", "particles.arrow_radius=0.1"]);
    assert!((arrow - (1.2 * 0.2 + 0.24 * 0.6)).abs() < 0.005, "{arrow}");
}

/// Particles ten apart along x, each with this `row`.
fn dilute(columns: &str, row: &str) -> String {
    Cell::cube(50.0).dump(columns, [5.0, 15.0, 25.0].map(|x| (DVec3::new(x, 5.0, 5.0), row.to_owned())))
}

#[test]
fn in_a_dilute_gas_particles_keep_their_size_and_shafts_are_thinner() {
    let rods = stage(&dilute("shapex shapey shapez vx vy vz", "3 1 1 0 0 1"), &["arrows=velocity"]);
    assert_near(&solids(&rods, Form::Ellipsoid)[0].1, &[DVec3::X * 1.5, DVec3::Y * 0.5, DVec3::Z * 0.5], 1e-6);
    for stage in [rods, stage(&dilute("radius vx vy vz", "0.5 0 0 1"), &["arrows=velocity"])] {
        assert!((solids(&stage, Form::Cylinder)[0].1[0].length() - 0.2).abs() < 1e-6);
    }
    let dense = row_of("shapex shapey shapez vx vy vz", &["1 1 1 0 0 1"; 5]);
    assert!(drawn("a.dump", &dense, &["arrows=velocity"], 0).unwrap().1.contains("at 0.5 of their size"));
}

#[test]
fn only_flat_data_may_lack_a_component_in_silence() {
    let flat = row_of("vx vy", &["3 4", "0 1"]);
    let solid = Cell::cube(9.0).dump("vx vy", [1.0, 2.0].map(|at| (DVec3::splat(at), "3 4".to_owned())));
    let is_noted = |text: &str, key: &str| drawn("a.dump", text, &[key], 0).unwrap().1.contains("no part along z");
    assert!(is_noted(&solid, "arrows=v") && !is_noted(&solid, "arrows=vx,vy") && !is_noted(&flat, "arrows=v"));
    assert!(drawn("a.dump", &flat, &["arrows=vx,vy,vzz"], 0).unwrap_err().to_string().contains("column `vzz`"));

    let parts = |text: &str| format!("{:?}", stage(text, &["color_by=speed", "color_range=[0,9]"]));
    assert_eq!(parts(&flat), parts(&row_of("vx vy vz", &["0 0 5", "0 0 1"])));
    assert!(drawn("a.dump", &solid, &["color_by=speed"], 0).is_err());
}

#[test]
fn an_error_names_the_key_that_asked() {
    for keys in [&["ellipsoids=true"][..], &["quaternion=q"], &["diameters=d"], &["arrows=u", "style=arrows"]] {
        let refusal = drawn("a.dump", &row_of("type", &["1"]), keys, 0).unwrap_err().to_string();
        let (key, _) = keys[0].split_once('=').unwrap();
        assert!(refusal.lines().next().unwrap().contains(key) && !refusal.contains("style"), "{refusal}");
    }
}

#[test]
fn a_summary_counts_ellipsoids_and_arrows_and_bounds_the_centres() {
    let text = dilute("shapex shapey shapez vx vy vz", "3 1 1 0 0 1");
    let summary = |key: &str| Summary::of_scene(&mut loader(&Folder::new(), "a.dump", &text, &["cell=false", key]));
    assert_eq!(summary("ellipsoids=true").unwrap().bounds, Some([[5.0; 3], [25.0, 5.0, 5.0]]));
    let counts = summary("arrows=velocity").unwrap().others;
    assert_eq!(["ellipsoids", "arrows", "cones"].map(|name| counts.get(name)), [Some(&3), Some(&3), None]);
}
