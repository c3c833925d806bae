//! Bad input gets its file, its line, its text and advice.

use crate::{Folder, octahedron, open};
use spherule::{
    Error,
    load::Loader,
    scene::{Camera, Material, Scene, Sphere},
};

fn refusal(folder: &Folder, text: &str) -> Error {
    let loaded = open(folder.write("bad.toml", text), &[]).and_then(Loader::new).and_then(|mut loader| loader.still());
    loaded.err().unwrap_or_else(|| panic!("accepted: {text}"))
}

#[test]
fn each_fault_is_quoted_with_advice() {
    const BALL: &str = "[[sphere]]\ncenter = [0, 0, 0]\n";
    let ball = |rest: &str| format!("{BALL}radius = 1\n{BALL}{rest}");
    let faults = [
        ("[camra]".to_owned(), 1, "did you mean `camera`?"),
        ("[[spheres]]".into(), 1, "did you mean `sphere`?"),
        ("[sphere]\nradius = 1".into(), 1, "double brackets"),
        ("[[camera]]\nvfov = 1".into(), 1, "single brackets"),
        ("[image]\nsamples = 4".into(), 2, "a key of [render]"),
        ("[image]\nwidth = 0".into(), 2, "at least 1"),
        ("[image]\nwidth = 1.5".into(), 2, "a whole number"),
        ("[image]\nwidth = 70000".into(), 2, "at most 65535"),
        ("[image]\nbit_depth = 12".into(), 2, "8, 16"),
        ("[image]\ncrop = [390, 0, 20, 20]".into(), 2, "within 400x225"),
        ("[image]\ntransfer = \"sRGB\"".into(), 2, "did you mean `srgb`?"),
        ("[image]\ntransfer = srgb".into(), 2, "quotes"),
        ("[render]\nseed = -1".into(), 2, "at least 0"),
        ("[render]\nantialias = 1".into(), 2, "true or false"),
        ("[camera]\nfrom = [1, 2, 3]\nto = [1, 2, 3]".into(), 2, "move `from`"),
        ("[camera]\nup = [0, 0, 0]".into(), 2, "direction"),
        ("[camera]\nvfov = 180".into(), 2, "angular"),
        ("[camera]\nvfov = 0".into(), 2, "more than 0"),
        ("[camera]\nvfov = 20\nhfov = 30".into(), 3, "give one"),
        ("[camera]\nheight = 4".into(), 2, "orthographic"),
        ("[camera]\nview = \"tpo\"".into(), 2, "top"),
        ("[camera]\nfile_camera = 0".into(), 2, "framed view"),
        ("[camera]\nfrom = [\n1,\nnan,\n3]".into(), 4, "finite"),
        ("[[light]]\ntype = \"sun\"\ndirection = [0, 0, 0]".into(), 3, "direction"),
        ("[[light]]\ntype = \"sun\"\nposition = [0, 0, 0]".into(), 3, "type = \"point\""),
        ("[background]\ntype = \"image\"".into(), 1, "needs file"),
        ("[background]\nfile = \"absent.exr\"".into(), 2, "that file's folder"),
        ("[background]\nfile = \"C:\\Users\\sky.exr\"".into(), 2, "forward slashes"),
        ("[[mesh]]\nfile = \"Part.ply\"".into(), 2, "part.ply`?"),
        ("[[mesh]]\nfile = \"part.ply\"\nscale = [1, 0, 1]".into(), 3, "keeps the size"),
        ("[[mesh]]\nfile = \"part.ply\"\ninstances = [\n{},\n{ rotat = [0, 0, 0] }]".into(), 5, "`rotate`?"),
        ("[[particles]]\nfile = \"part.ply\"\ncolour_by = \"z\"".into(), 3, "`color_by`?"),
        ("[[particles]]\nfile = \"part.ply\"\ntypes.1.material = \"x\"".into(), 3, "define [materials.x]"),
        ("[[volume]]\ncenter = [0, 0, 0]".into(), 1, "`radius`"),
        ("[[keyframe]]\nframe = 5\n[[keyframe]]\nframe = 5".into(), 4, "rising"),
        ("[materials.a]\ncolor = { file = \"absent.png\" }".into(), 2, "that file's folder"),
        (ball(""), 4, "needs center, radius"),
        (ball("radius = inf"), 6, "at most 1e30"),
        (ball("radius = \"1\""), 6, "a number"),
        (ball("raduis = 1"), 6, "did you mean `radius`?"),
        (ball("radius = 1\nmotion = [1, 2]"), 7, "3 values"),
        (ball("radius = 1\nmaterial = \"glod\"\n[materials.gold]"), 7, "did you mean `gold`?"),
        (ball("radius = 1\nmaterial = { type = \"metall\" }"), 7, "did you mean `metal`?"),
        (ball("radius = 1\n[sphere.material]\ntype = \"metal\"\nfuz = 1"), 9, "did you mean `fuzz`?"),
        (ball("radius = 1\nmaterial = { color = [255, 0, 0] }"), 7, "#rrggbb"),
        (ball("radius = 1\nmaterial = { color = \"#ff00\" }"), 7, "six hexadecimal"),
        (ball("radius = 1\nmaterial = { roughness = 2 }"), 7, "at most 1"),
        (ball("radius = 1\nmaterial = { color = [-1, 0, 0] } # é"), 7, "at least 0"),
    ];
    let folder = Folder::new();
    folder.write("part.ply", octahedron());
    for (text, line, advice) in faults {
        let error = refusal(&folder, &text);
        let words = error.to_string();
        assert!(error.file().is_some_and(|file| file.ends_with("bad.toml")), "{words}");
        assert_eq!(error.line(), Some(line), "{words}");
        assert!(words.contains(text.lines().nth(line as usize - 1).unwrap()), "{words}");
        assert!(words.split_once("\nhelp: ").is_some_and(|(_, help)| help.contains(advice)), "{words}");
    }
}

#[test]
fn scenes_built_in_code_are_checked_alike() {
    let refusal = |scene: Scene| Loader::new(scene).err().unwrap().to_string();
    let mut spheres = vec![Sphere::new([0.0; 3], 1.0, Material::glass(1.5)); 3000];
    spheres[2500].center[1] = f64::NAN;
    spheres[2999].radius = f64::INFINITY;
    assert!(refusal(Scene { spheres, ..Scene::default() }).starts_with("sphere.2500.center.1: nan"));
    let spheres = vec![Sphere::new([0.0; 3], 1.0, "gold")];
    assert!(refusal(Scene { spheres, ..Scene::default() }).starts_with("sphere.0.material: no material"));
    let camera = Camera::looking([1.0; 3], [0.0; 3], -5.0);
    assert!(refusal(Scene { camera, ..Scene::default() }).starts_with("camera.vfov: -5 is out of range"));
}

#[test]
fn a_misspelt_built_in_is_recognised() {
    assert!(open("cornel", &[]).unwrap_err().to_string().contains("did you mean `cornell`?"));
}

#[test]
fn no_prefix_of_a_scene_panics() {
    let text = "\u{feff}# é\r\n[[sphere]]\r\ncenter = [0, 1e3, -0.5]\r\nradius = 1\r\nmaterial = { color = \"#ff8000\" } # ü\r\n";
    assert_eq!(text.parse::<Scene>().unwrap().spheres[0].center, [0.0, 1000.0, -0.5]);
    let refused = text.char_indices().filter_map(|(end, _)| text[..end].parse::<Scene>().err());
    assert!(refused.inspect(|error| assert!(error.line().is_some(), "{error}")).count() > 50);
    assert!(format!("a = {}", "[".repeat(100_000)).parse::<Scene>().is_err());
}

#[test]
fn particle_colours_in_codes_to_255_are_refused() {
    for key in ["color", "cell_color", "elements.Fe.color", "chains.A.color"] {
        let text = format!("[[particles]]\nfile = 'a.pdb'\n{key} = [255, 128, 0]");
        let error = text.parse::<spherule::scene::Scene>().unwrap_err();
        assert!(error.line() == Some(3) && error.to_string().contains("#rrggbb"), "{error}");
    }
}
