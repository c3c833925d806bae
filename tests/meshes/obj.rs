use crate::support::*;
use rand::{RngExt, SeedableRng};
use spherule::{
    glam::{DQuat, DVec3, Vec3},
    stage::color,
};
use std::fmt::Write;

pub const VERTICES: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
pub const SAMPLE: &str =
    "# a b\no it\nv 0 0 0\nv 2 0 0\nv 2 2 0\nv 1 1 0\nv 0 2 0\nvt 0 1\nvn 0 0 1\nf 1/1/1 2/1/1 \\\n 3/1/1 4//1 -1\n";

#[test]
fn faces_read_in_every_spelling() {
    let faces =
        ["1 2 3", "1// 2// 3//", "1/ 2/ 3/", "1/1/1 2/2/2 3/3/3", "1/0/0 2/0/0 3/0/0", "-3 -2 -1", "1 \\\n2 3 # c"];
    for face in faces {
        let model =
            read("a.obj", [b"# caf\xe9 C:\\\n  g \xff\n", format!("{VERTICES}f {face}\nv 9 9 9").as_bytes()].concat());
        assert_eq!(corners(&model), [TRIANGLE], "{face}");
        assert_eq!((model.bounds().max, model.warnings), (DVec3::new(1., 1., 0.), vec![]));
    }
}

#[test]
fn text_reads_however_it_is_saved() {
    let clean = SAMPLE.replace("\\\n", "");
    for content in as_saved(&clean) {
        assert_eq!(corners(&read("a.OBJ", content)), corners(&read("named.txt", SAMPLE)));
    }
}

#[test]
fn a_large_file_agrees_with_tobj() {
    let mut random = rand_pcg::Pcg32::seed_from_u64(1);
    let mut text = String::new();
    for count in 1..=12_000 {
        let [x, y, z] = [(); 3].map(|()| random.random_range(-9.0..9.0f32));
        writeln!(text, "v {x} {y} {z}\nvt {y} {x}\nvn {z} {x} {y}").unwrap();
        let mut index = || random.random_range(1..=count.min(9)) * [-1, 1][random.random_range(0..2)];
        let [a, b, c] = [(); 3].map(|()| format!("{}/{}/{}", index(), index(), index()));
        writeln!(text, "f {a} {b} {c}").unwrap();
    }
    let (peer, _) =
        tobj::load_obj_buf(&mut text.as_bytes(), &tobj::LoadOptions::default(), |_| unreachable!()).unwrap();
    let model = read("a.obj", text.replace("\nf ", "\nf \\\n"));
    let ours = mesh(&model);
    let peer = &peer[0].mesh;
    assert_eq!(3 * ours.triangles.len(), peer.indices.len());
    for (corner, at) in ours.triangles.as_flattened().iter().map(|&at| at as usize).enumerate() {
        assert_eq!(ours.positions[at], Vec3::from_slice(&peer.positions[3 * peer.indices[corner] as usize..]));
        assert_eq!(ours.normals[at], Vec3::from_slice(&peer.normals[3 * peer.normal_indices[corner] as usize..]));
        assert_eq!(ours.uvs[at], peer.texcoords[2 * peer.texcoord_indices[corner] as usize..][..2]);
    }
    assert_refused("a.obj", text + "f 1 2 12001\nf x", ":48001: this face uses `v` number 12001, and there are 12000");
}

/// Checks that the triangles of a polygon cover its area once, all facing as it does.
fn assert_tiled(outline: &[[f64; 2]], turn: DQuat) {
    let mut text = String::new();
    for point in outline.iter().map(|&[x, y]| turn * DVec3::new(x, y, 0.0)) {
        writeln!(text, "v {} {} {}", point.x, point.y, point.z).unwrap();
    }
    text += "f";
    (1..=outline.len()).for_each(|at| write!(text, " {at}").unwrap());
    let edges = outline.iter().zip(outline.iter().cycle().skip(1));
    let shoelace: f64 = edges.map(|(a, b)| (a[0] * b[1] - a[1] * b[0]) / 2.0).sum();
    let areas: Vec<f64> = areas(&read("a.obj", &text)).iter().map(|area| area.dot(turn * DVec3::Z)).collect();
    assert_eq!(areas.len(), outline.len() - 2);
    assert!(areas.iter().all(|&area| area > -1e-5) && (areas.iter().sum::<f64>() - shoelace).abs() < 1e-4, "{text}");
}

#[test]
fn concave_polygons_are_tiled() {
    let mut random = rand_pcg::Pcg32::seed_from_u64(2);
    for count in (4..24).cycle().take(200) {
        let turn = DQuat::from_scaled_axis([(); 3].map(|()| random.random_range(-3.0..3.0)).into());
        let star = (0..count).map(|at| {
            let angle = (f64::from(at) + random.random_range(0.0..0.9)) / f64::from(count) * std::f64::consts::TAU;
            let radius = random.random_range(0.1..2.0);
            [radius * angle.cos(), radius * angle.sin()]
        });
        assert_tiled(&star.collect::<Vec<_>>(), turn);
    }
    let bridged = [[0, 0], [2, 0], [4, 0], [4, 4], [0, 4], [0, 0], [1, 1], [1, 3], [3, 3], [3, 1], [1, 1]];
    assert_tiled(&bridged.map(|point| point.map(f64::from)), DQuat::IDENTITY);
    assert_tiled(&[[0., 0.], [1., 0.], [2., 0.], [3., 0.], [4., 0.]], DQuat::IDENTITY);
}

#[test]
fn vertices_carry_colours_and_far_positions() {
    for color in ["1 0.2 0", "255 51 0"] {
        let model = read("a.obj", format!("v 7e9 0 0 1\nv 7000000000.5 0 0 {color}\nv 7e9 1 0\nf 1 2 3"));
        assert_eq!(corners(&model)[0][1], [7000000000.5, 0., 0.]);
        assert!(mesh(&model).colors[1].abs_diff_eq(color::from_srgb8([255, 51, 0]), 1e-6));
        assert_eq!((mesh(&model).colors[0], principled(&model, 0).color.value), (Vec3::ONE, Vec3::ONE));
    }
}

#[test]
fn faults_are_named() {
    assert_refused("a.obj", "v 0 0 0\nv 1,5 0 0", ":2: expected three coordinates");
    assert_refused("a.obj", format!("{VERTICES}f 0 1 2"), ":4: this face uses `v` number 0");
    assert_refused("a.obj", format!("{VERTICES}f 1 2 -4"), "number -4");
    assert_refused("a.obj", format!("{VERTICES}vt 0\nf 1/1 2/1 3/2"), "`vt` number 2");
    assert_refused("a.obj", format!("{VERTICES}l 1 2"), "has no faces");
    assert!(read("a.obj", format!("{VERTICES}f 1 2 3\nl 1 2")).warnings[0].contains("line 5: `l` is left out"));
    assert!(read("a.obj", format!("{VERTICES}v nan 0 0\nf 1 2 3")).warnings[0].contains("not finite"));
}

#[test]
fn smoothing_groups_stand_in_for_missing_normals() {
    // A floor and a wall share the edge along x. The comment puts the wall in a later passage.
    let folded = |before: &str, between: &str| {
        let gap = "# a comment\n".repeat(30_000);
        let model = read("a.obj", format!("{VERTICES}v 0 0 1\n{before}\nf 1 2 3\n{between}\n{gap}f 2 1 4\n"));
        let mesh = mesh(&model);
        [0, 1].map(|face| mesh.normals.get(mesh.triangles[face][face] as usize).copied().unwrap_or_default())
    };
    let between = (Vec3::Y + Vec3::Z).normalize();
    for group in ["s 1", "S on", "s 4294967295 # all"] {
        assert!(folded(group, "").iter().all(|normal| normal.abs_diff_eq(between, 1e-6)), "{group}");
    }
    assert_eq!(folded("s 1", "s 2"), [Vec3::Z, Vec3::Y]);
    assert_eq!(folded("s 1", "s off"), [Vec3::Z, Vec3::ZERO]);
    assert_eq!(folded("", "s 1"), [Vec3::ZERO, Vec3::Y]);
    assert_eq!(folded("s 0", ""), [Vec3::ZERO; 2]);
}
