//! A focus is framed, and seen from wherever the camera stands.

use super::*;
use spherule::glam::DVec3;

/// A block of grey balls, with a red one of type 2 deep inside.
fn block(folder: &Folder) -> PathBuf {
    let row = |at: usize| format!("{} {} {} {}\n", 1 + usize::from(at == 500), at % 11, at / 11 % 11, at / 121);
    folder.write("block.csv", format!("type x y z\n{}", String::from_iter((0..1331).map(row))))
}

const LOOK: [&str; 7] = [
    "image.width=15",
    "image.height=15",
    "render.samples=8",
    "particles.radius=0.7",
    "particles.color=[0.5, 0.5, 0.5]",
    "particles.types.2.color=[1, 0, 0]",
    "floor={}",
];

/// The share of red in the light of the middle pixel, and its brightness.
fn middle(loader: &Loader, shot: Shot) -> (f32, f32) {
    let color = render_shot(loader, shot)[7 * 15 + 7];
    (color.x / color.element_sum(), color.x)
}

#[test]
fn a_buried_focus_is_seen_and_lit_in_every_frame_of_a_turntable() {
    let folder = Folder::new();
    let turning = ["particles.focus=type 2", "animation.turntable=360", "animation.frames=3", "particles.scale=2"];
    let mut loader = Loader::new(open(block(&folder), &[&LOOK[..], &turning].concat()).unwrap()).unwrap();
    for frame in [2, 0, 1] {
        let shot = loader.frame(frame).unwrap();
        assert!(shot.camera.to.abs_diff_eq(DVec3::new(10.0, 2.0, 8.0), 1e-6));
        assert!(shot.stage.quads[0].corner.z < -1.4 && shot.stage.parts[0].shapes.count() > 600);
        let (share, brightness) = middle(&loader, shot);
        assert!(share > 0.8 && brightness > 0.2, "{frame}: {share} {brightness}");
    }
}

#[test]
fn the_focus_of_one_file_is_opened_in_another() {
    let folder = Folder::new();
    let ligand = folder.write("ligand.csv", "x y z\n5.5 5.5 5.5\n");
    let table = format!("particles.1={{ file = {ligand:?}, radius = 0.8, color = [1, 0, 0], focus = 'all' }}");
    let mut loader = Loader::new(open(block(&folder), &[&LOOK[..], &[&table]].concat()).unwrap()).unwrap();
    let shot = loader.still().unwrap();
    assert!(middle(&loader, shot).0 > 0.8);
}
