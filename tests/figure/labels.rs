//! Labels: what they say, and where they stand.

use crate::annotations::{Input, Layers};
use spherule::glam::DVec2;

/// Two chains, each of a glycine and a zinc ion.
fn peptides() -> String {
    let atoms = [("N", "GLY", 7, "N"), ("CA", "GLY", 7, "C"), ("C", "GLY", 7, "C"), ("ZN", "ZN", 301, "ZN")];
    let row = |at: usize| {
        let (name, residue, number, element) = atoms[at % 4];
        let chain = ["A", "B"][at / 4];
        let [x, z] = [1.45 * (at % 4) as f64, 6.0 * (at / 4) as f64];
        let names = format!("ATOM  {:5}  {name:<3} {residue:>3} {chain}{number:4}", at + 1);
        format!("{names}    {x:8.3}{:8.3}{z:8.3}  1.00  0.00          {element:>2}\n", 0.0)
    };
    (0..8).map(row).collect()
}

/// A block of copper, `side` atoms each way.
fn block(side: usize) -> String {
    let row = |at: usize| {
        let [x, y, z] = [at % side, at / side % side, at / side / side].map(|step| 2.5 * step as f64);
        format!("Cu {x} {y} {z}\n")
    };
    format!("{}\n\n{}", side.pow(3), String::from_iter((0..side.pow(3)).map(row)))
}

fn each<T: serde::de::DeserializeOwned>(picture: &Layers, key: &str) -> Vec<T> {
    let labels = picture.stored("labels");
    labels.as_array().unwrap().iter().map(|label| serde_json::from_value(label[key].clone()).unwrap()).collect()
}

#[test]
fn labels_say_as_much_as_tells_them_apart() {
    for (keys, expected) in [
        (&["particles.label=all"][..], &["A:Gly7", "A:ZN 301", "B:Gly7", "B:ZN 301"][..]),
        (&["particles.label=chain B"], &["Gly7", "ZN 301"]),
        (&["particles.label=name N"], &["A:Gly7 N", "B:Gly7 N"]),
        (&["particles.label=name N CA", "particles.select=chain A"], &["N", "CA"]),
        (&["particles.label=element Zn", "particles.cut=[{normal = [0, 0, 1]}]"], &["ZN 301"]),
    ] {
        assert_eq!(each::<String>(&Input::new("a.pdb", &peptides(), [400, 300], keys).still(), "text"), expected);
    }
    let unnamed = Input::new("a.xyz", &block(3), [400, 300], &["particles.label=index 5"]).still();
    assert_eq!(each::<String>(&unnamed, "text"), ["Cu #5"]);
}

#[test]
fn a_leader_ends_on_its_atom_wherever_the_table_stands() {
    let camera = "camera={from = [0, -90, 0], to = [0, 0, 0], up = 'z', projection = 'orthographic', height = 60}";
    let keys = [camera, "particles.label=index 31", "particles.scale=2", "particles.translate=-10,0,-3"];
    let picture = Input::new("a.xyz", &block(5), [400, 300], &keys).still();
    // Atom 31 is at 2.5 on each axis, and a unit of the scene is 5 pixels.
    let [_, end] = each::<[[f64; 2]; 2]>(&picture, "leader")[0];
    assert!(DVec2::from(end).abs_diff_eq(DVec2::new(200.0 - 5.0 * 5.0, 150.0 - 2.0 * 5.0), 1e-3), "{end:?}");
}

#[test]
fn labels_cover_neither_each_other_nor_the_subject() {
    for size in [[640, 360], [400, 400], [360, 640]] {
        let keys = ["particles.label=index 100 to 111", "image.axes=true", "particles.legend=true"];
        let picture = Input::new("a.xyz", &block(6), size, &keys).still();
        let centers: Vec<_> = each::<[f64; 2]>(&picture, "center").into_iter().map(DVec2::from).collect();
        // `Cu #100` is 4.37 of the font's size wide, and its digits are 0.73 high.
        let half = DVec2::new(4.37, 0.73) / 2.0 * 0.9 * picture.stored("em").as_f64().unwrap() / 1.164;
        assert_eq!(centers.len(), 12);
        for (at, &center) in centers.iter().enumerate() {
            assert!(centers[..at].iter().all(|other| (other - center).abs().cmpgt(2.0 * half).any()));
            let is_under = |pixel: usize| (picture.place(pixel) - center).abs().cmplt(half).all();
            assert!(!(0..picture.overlay.len()).any(|pixel| picture.is_subject[pixel] && is_under(pixel)), "{size:?}");
        }
    }
}

#[test]
fn too_many_labels_are_told_of() {
    let mut input = Input::new("a.xyz", &block(6), [900, 600], &["particles.label=all"]);
    assert_eq!(each::<String>(&input.still(), "text").len(), 100);
    assert!(input.said().contains("only the first 100 labels"));
    let mut small = Input::new("a.xyz", &block(6), [120, 90], &["particles.label=all"]);
    assert!(each::<String>(&small.still(), "text").len() < 100 && small.said().contains("lack of room"));
}

#[test]
fn labels_glide_as_the_camera_turns() {
    let keys = ["particles.label=index 0 5 180 215", "animation={turntable = 60, frames = 30}"];
    let mut input = Input::new("a.xyz", &block(6), [480, 270], &keys);
    let frames: Vec<Vec<[f64; 2]>> = (0..30).map(|frame| each(&input.frame(frame), "center")).collect();
    let moves = frames.windows(2).flat_map(|pair| pair[0].iter().zip(&pair[1]));
    let jumps = moves.filter(|&(&from, &to)| DVec2::from(from).distance(to.into()) > 13.0).count();
    assert!(jumps <= 6, "{jumps} of 116 moves are longer than a line is high");
}
