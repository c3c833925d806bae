//! Annotations and outlines through files, crops, shards and movies.

use crate::support::{Folder, SCENE, trajectory};
use spherule::glam::Vec2;

const ALL: &str = "render a.xyz --size 200x130 --samples 2 --legend --axes --scale-bar --text 'frame {frame}' \
                   --label all --outline --dpi 96";

fn with_atoms() -> Folder {
    let folder = Folder::with(SCENE);
    folder.write("a.xyz", trajectory(3));
    folder
}

#[test]
fn crops_shards_and_checkpoints_have_the_bytes_of_the_whole() {
    let folder = with_atoms();
    folder.run(&format!("{ALL} -o whole.png"));
    folder.run(&format!("{ALL} --shard 0/2 -o 0.part"));
    folder.run(&format!("{ALL} --shard 1/2 -o 1.part"));
    // What is drawn over a picture may change under its checkpoint.
    folder.run(&format!("{} --checkpoint saved -o plain.png", ALL.replace("--outline", "")));
    folder.run(&format!("{ALL} --checkpoint saved -o resumed.png"));
    folder.run(&format!("{ALL} --crop 91,37,105,90 -o crop.png"));
    std::fs::remove_file(folder.path("a.xyz")).unwrap();
    folder.run("merge 0.part 1.part -o merged.png");
    folder.run("merge saved -o held.png");
    for name in ["merged.png", "resumed.png", "held.png"] {
        assert!(folder.read(name) == folder.read("whole.png"), "{name}");
    }
    assert!(folder.read("plain.png") != folder.read("whole.png"));
    let whole = folder.pixels("whole.png").0;
    let part = whole.chunks(200).skip(37).take(90).flat_map(|row| &row[91..196]);
    assert!(part.eq(&folder.pixels("crop.png").0));
}

#[test]
fn a_frame_is_the_same_in_any_run_and_changes_with_its_text() {
    let folder = with_atoms();
    folder.run(&format!("{ALL} -o all/#.png --frames all"));
    folder.run(&format!("{ALL} -o one/#.png --frames 2..2"));
    assert!(folder.read("all/2.png") == folder.read("one/2.png"));
    let still = "scene.toml --set animation.frames=2 -o=##.png --text";
    assert_eq!(folder.counts(&format!("{still} {{frame}}")), [2, 0]);
    assert!(folder.read("00.png") != folder.read("01.png"));
    assert_eq!(folder.counts(&format!("{still} 0")), [1, 1]);
    assert!(folder.read("00.png") == folder.read("01.png"));
}

#[test]
fn files_store_their_resolution() {
    let folder = Folder::with(SCENE);
    let has = |name: &str, bytes: &[u8]| folder.render(name, "--dpi 300").windows(bytes.len()).any(|it| it == bytes);
    let per_metre = 11811u32.to_be_bytes();
    assert!(has("a.png", &[&b"pHYs"[..], &per_metre, &per_metre, &[1]].concat()));
    assert!(has("a.jpg", b"JFIF\0\x01\x02\x01\x01\x2c\x01\x2c"));
    assert!(has("a.exr", &[&b"xDensity\0float\0\x04\0\0\0"[..], &300f32.to_le_bytes()].concat()));
    folder.render("b.png", "");
    assert!(folder.pixels("a.png") == folder.pixels("b.png"));
}

#[test]
fn radiance_is_not_drawn_on() {
    let folder = Folder::with(SCENE);
    assert!(folder.warnings("render scene.toml --axes --outline -o a.pfm").contains("are not drawn"));
    assert!(folder.read("a.pfm") == folder.render("b.pfm", ""));
}

#[test]
fn mistakes_are_refused() {
    let folder = with_atoms();
    folder.refuses("render a.xyz --text '{step}'", "the input gives no step for frame 0");
    folder.refuses("render a.xyz --text '{time}' -o=##.png", "image.time_step");
    folder.refuses("render a.xyz --label 'elemnt O'", "element");
    folder.refuses("render a.xyz --dpi 0", "dpi");
    folder.refuses("render a.xyz --set 'image.text={text = \"a\", corner = \"top\"}'", "top-left");
    folder.refuses(&format!("render a.xyz --text {}", "x".repeat(2001)), "too much text");
}

#[test]
fn a_first_release_checkpoint_whose_colour_bar_covered_the_subject_goes_on() {
    let folder = with_atoms();
    folder.write("saved", include_bytes!("fixtures/v1.bar.checkpoint"));
    let command =
        "render a.xyz --size 120x120 --crop 60,60,4,4 --color-by x --color-map viridis --checkpoint saved -o a.png";
    folder.run(&format!("{command} --samples 2"));
    folder.refuses(&format!("{command} --samples 2 --seed 5"), "this checkpoint belongs to");
}

/// White shapes on white, so that all that is dark is outline. A unit is 40 pixels.
const WHITE: &str = r#"
image = { width = 240, height = 160, outline = true, outline_color = 0, transfer = "linear" }
render = { samples = 1, max_depth = 1 }
camera = { projection = "orthographic", from = [0, 0, 20], to = [0, 0, 0], height = 4 }
background = { type = "color", color = 1 }
materials.white = { type = "light", emission = 1 }
"#;

/// The ink in each pixel, with its place from the middle of the picture.
fn ink(scene: &str, flags: &str) -> Vec<(Vec2, f32)> {
    let folder = Folder::with(&format!("{WHITE}{scene}"));
    folder.render("a.png", flags);
    let (pixels, width) = folder.pixels("a.png");
    let middle = Vec2::new(width as f32, (pixels.len() / width) as f32) / 2.0;
    let place = |at: usize| Vec2::new((at % width) as f32, (at / width) as f32) + 0.5 - middle;
    pixels.iter().enumerate().map(|(at, pixel)| (place(at), 1.0 - pixel.x)).filter(|(_, ink)| *ink > 0.0).collect()
}

#[test]
fn a_sphere_gets_a_ring_of_even_width() {
    // The wall behind it makes the ring one of depth. It is steep, and gets no lines itself.
    let wall = "quad = [{ corner = [-9, -9, -90], u = [18, 0, 80], v = [0, 18, 0], material = 'white' }]";
    for (behind, flags, width, radius) in [
        ("", "--set image.outline_width=2", 2.0, 60.0),
        (wall, "--set image.outline_width=4.5", 4.5, 60.0),
        ("", "--size 1300x1300 --set camera.height=13", 2.0, 150.0),
    ] {
        let ring =
            ink(&format!("{behind}\nsphere = [{{ center = [0, 0, 0], radius = 1.5, material = 'white' }}]"), flags);
        assert!(ring.iter().all(|(place, _)| (place.length() - radius).abs() < width / 2.0 + 1.5), "{flags}");
        let sector_of = |place: Vec2| (place.to_angle() / std::f32::consts::TAU * 16.0 + 8.0) as usize;
        for sector in 0..16 {
            let area: f32 = ring.iter().filter(|(place, _)| sector_of(*place) == sector).map(|(_, ink)| ink).sum();
            let found = area / (std::f32::consts::TAU * radius / 16.0);
            assert!((found / width - 1.0).abs() < 0.12, "{flags}: {found} wide in sector {sector}");
        }
    }
}

#[test]
fn a_box_is_outlined_around_and_not_along_its_inner_edges() {
    let scene = "box = [{ min = [-1, -1, -1], max = [1, 1, 1], material = 'white' }]";
    let lines = ink(scene, "--view isometric --projection perspective --set camera.vfov=12");
    assert!(lines.len() > 400 && lines.iter().all(|(place, _)| place.length() > 45.0));
}

#[test]
fn what_lies_behind_something_translucent_gets_paler_lines() {
    let folder = Folder::with(&format!(
        "{WHITE}sphere = [{{ center = [0, 0, -5], radius = 0.75, material = 'white' }}]\n\
         particles = [{{ file = 'a.xyz', radius = 1.5, opacity = 0.3, material = {{ type = 'diffuse', color = 1 }} }}]"
    ));
    folder.write("a.xyz", "1\n\nC 0 0 0\n");
    folder.render("a.png", "--max-depth 8 --set image.outline_width=4");
    folder.render("plain.png", "--max-depth 8 --set image.outline=false");
    let [row, plain] = ["a.png", "plain.png"].map(|name| folder.pixels(name).0.split_off(80 * 240 + 120));
    for (radius, expected) in [(15, 1.0), (30, 0.4), (45, 1.0), (60, 0.0)] {
        assert!((row[radius].x / plain[radius].x - expected).abs() < 0.02, "{} at {radius}", row[radius]);
    }
}
