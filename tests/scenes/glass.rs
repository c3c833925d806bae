//! The depth that the scene made for a data file gives to glass.

use crate::{Folder, octahedron, open, render};
use spherule::{glam::Vec3, load::Loader, scene::Scene};

fn depth(scene: Scene) -> u32 {
    let mut loader = Loader::new(scene).unwrap();
    loader.still().unwrap();
    loader.settings().max_depth
}

#[test]
fn light_passes_a_row_of_glass_particles() {
    let rows: String = (0..6).map(|at| format!("Ar 0 {} 0\n", 4 * at)).collect();
    let folder = Folder::new();
    let changes = [
        "particles.material={type='glass', ior=1.01}",
        "background={type='color', color=1}",
        "camera={view='y', projection='orthographic', zoom=4}",
        "image={width=4, height=4}",
    ];
    let pixels = render(open(folder.write("a.xyz", format!("6\n\n{rows}")), &changes).unwrap());
    // Clear glass under an even sky is as bright as the sky.
    assert!((pixels.iter().sum::<Vec3>() / 16.0).abs_diff_eq(Vec3::ONE, 0.05), "{pixels:?}");
}

#[test]
fn only_glass_raises_the_depth_and_never_one_that_was_given() {
    let folder = Folder::new();
    let atoms = folder.write("a.xyz", "2\n\nO 0 0 0\nC 2 0 0\n");
    let mesh = folder.write("a.ply", octahedron());
    for (file, change, expected) in [
        (&atoms, "particles.material.type=metal", 4),
        (&atoms, "particles.elements.O.material.type=glass", 50),
        (&atoms, "particles.elements.N.material.type=glass", 50),
        (&atoms, "particles.material={type='principled', transmission=0.5}", 50),
        (&mesh, "mesh.smooth=true", 12),
        (&mesh, "mesh.material.type=glass", 50),
    ] {
        let scene = open(file, &[change]).unwrap();
        assert_eq!(depth(scene.to_toml().unwrap().parse().unwrap()), expected, "{change}");
        assert_eq!(depth(scene), expected, "{change}");
        assert_eq!(depth(open(file, &["render.max_depth=3", change]).unwrap()), 3, "{change}");
    }
}
