//! `KEY=VALUE` pairs, as `--set` and the flags give them.

use crate::{Folder, octahedron, open, still};
use spherule::scene::{Background, Camera, Color, Material, Scene, assignment};
use std::path::Path;

#[test]
fn later_ones_win_and_values_need_no_quotes() {
    let changes = ["render.samples=3", "render.samples = 1e3", "image.backdrop=#ff0000", "camera.from=1,2,.5"];
    let scene = open("normals", &changes).unwrap();
    assert_eq!(scene.render.samples, 1000);
    assert_eq!(scene.image.backdrop, Some(Color([1.0, 0.0, 0.0])));
    assert_eq!(scene.camera.from, Some([1.0, 2.0, 0.5]));
}

#[test]
fn lists_are_reached_whole_or_by_index() {
    let changes = ["sphere.radius=2", "sphere.1.center.0=7", "sphere.2={center=[0,0,0],radius=3}", "light.0.angle=5"];
    let scene = open("normals", &changes).unwrap();
    let spheres: Vec<_> = scene.spheres.iter().map(|sphere| (sphere.center[0], sphere.radius)).collect();
    assert_eq!(spheres, [(0.0, 2.0), (7.0, 2.0), (0.0, 3.0)]);
    assert_eq!(scene.lights.len(), 1);
}

#[test]
fn keys_that_would_contradict_give_way() {
    let scene: Scene = "[camera]\nvfov = 9\n[materials.a]\ntype = 'metal'\ncolor = 0.25\nfuzz = 1".parse().unwrap();
    let scene = scene.with_overrides(&["camera.hfov=40", "materials.a.type=diffuse", "background.type=color"]).unwrap();
    assert_eq!((scene.camera.vfov, scene.camera.hfov), (None, Some(40.0)));
    assert_eq!(scene.materials["a"], Material::diffuse([0.25; 3]));
    assert_eq!(scene.background, Background::Color { color: Color::grey(1.0) });
}

#[test]
fn paths_start_from_the_file_or_the_current_folder() {
    let folder = Folder::new();
    let file = folder.write("a/scene.toml", "[[mesh]]\nfile = 'part.ply'\n[[mesh]]\nfile = 'part.ply'");
    let awkward = "it's \"1,2\"=\\.ply";
    let scene = open(&file, &[&assignment("mesh.1.file", awkward)]).unwrap();
    assert_eq!(scene.meshes[0].file, file.with_file_name("part.ply"));
    assert_eq!(scene.meshes[1].file, Path::new(awkward));
}

#[test]
fn a_camera_survives_as_an_override() {
    let folder = Folder::new();
    let file = folder.write("part.ply", octahedron());
    for projection in ["camera.projection=perspective", "camera.projection=orthographic"] {
        let camera = still(open(&file, &[projection, "camera.zoom=1.3"]).unwrap()).camera;
        assert_eq!(still(open(&file, &[&Camera::from(camera).assignment()]).unwrap()).camera, camera);
    }
}

#[test]
fn a_bad_one_is_named_with_advice() {
    for (change, advice) in [
        ("camera.vfvo=3", "did you mean `vfov`?"),
        ("camrea.vfov=3", "did you mean `camera`?"),
        ("camera.vfov", "KEY=VALUE"),
        ("=3", "KEY=VALUE"),
        ("camera.vfov=wide", "a number"),
        ("camera.from=[1,2", "scene file"),
        ("camera.from=278,278,0", "move `from`"),
        ("camera.vfov.x=1", "as a whole"),
        ("quad.corner=nan,0,0", "finite"),
        ("quad.9.u=1,0,0", "quad.6 adds one"),
        ("particles.radius=1", "leave it out"),
        ("box.material.color=red", "materials.white.color"),
    ] {
        let words = open("cornell", &["render.seed=1", change, "image.width=5"]).unwrap_err().to_string();
        assert!(words.starts_with(&format!("`{change}`: ")) && words.contains(advice), "{words}");
    }
}

#[test]
fn plus_adds_to_a_table_or_a_list() {
    let scene = open("normals", &["floor+={height=2}", "floor+={}", "sphere+=[{center=[0,0,0], radius=3}]"]).unwrap();
    assert_eq!((scene.floor.unwrap().height, scene.spheres.len()), (Some(2.0), 3));
    assert!(open("normals", &["image.width+=2"]).unwrap_err().to_string().contains("write `=`"));
}

#[test]
fn a_cartoon_gets_its_own_light_under_the_users_keys() {
    let folder = Folder::new();
    let file = folder.write("a.xyz", "1\n\nC 0 0 0\n");
    let depth = |overrides: &[&str]| open(&file, overrides).unwrap().render.max_depth;
    let cartoon = "particles.show=[{ style = 'cartoon' }]";
    let metal = "particles.material={ type = 'metal' }";
    assert_eq!([&[][..], &[cartoon], &[cartoon, metal], &["render.max_depth=4", cartoon]].map(depth), [4, 2, 4, 4]);
}
