//! What each picture format holds, and that nothing about the machine changes it.

use crate::support::{Folder, GLOW, SCENE, text, trajectory};
use exr::prelude::{FlatSamples, IntegerBounds, read_first_flat_layer_from_file};
use spherule::{
    SimdLevel,
    glam::{Vec3, Vec4, vec3},
};

const EMISSION: Vec3 = vec3(2.0, 0.25, 0.002);
/// The pixel in the middle of [`GLOW`].
const MIDDLE: usize = 12 * 24 + 12;

fn srgb(linear: f32) -> f32 {
    if linear < 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

#[test]
fn every_format_has_the_same_bytes_on_any_threads_tiles_and_simd() {
    let folder = Folder::with(SCENE);
    let mut machines =
        ["--threads 3 --tile rows", "--threads 7 --tile 5x3", "--tile 999x999"].map(String::from).to_vec();
    machines.extend(SimdLevel::available().iter().map(|level| format!("--simd {}", level.name())));
    for (name, flags) in [
        ("a.png", ""),
        ("b.png", "--bit-depth 16 --transparent"),
        ("c.jpg", ""),
        ("d.ppm", ""),
        ("e.pfm", ""),
        ("f.exr", "--layers --transparent"),
    ] {
        // Large enough for several bands of PNG and blocks of EXR.
        let flags = format!("--size 201x131 --samples 3 {flags}");
        let expected = folder.render(name, &format!("{flags} --threads 1"));
        for machine in &machines {
            assert!(folder.render(name, &format!("{flags} {machine}")) == expected, "{name} {machine}");
        }
    }
}

#[test]
fn integer_formats_hold_the_rounded_curve_of_the_float_ones() {
    let folder = Folder::with(SCENE);
    let pixels = |name: &str, flags: &str| {
        folder.render(name, &format!("--size 201x131 --samples 2 {flags}"));
        folder.pixels(name).0
    };
    let radiance = pixels("a.pfm", "");
    assert_eq!(pixels("a.exr", ""), radiance);
    assert!(radiance[0].z > radiance.last().unwrap().z, "the sky is at the top");
    let curves = [
        ("--transfer srgb", srgb as fn(f32) -> f32),
        ("--transfer gamma2", f32::sqrt),
        ("--transfer linear", |linear| linear),
        ("--exposure -2", |linear| srgb(linear / 4.0)),
    ];
    for (flag, curve) in curves {
        for (name, bits) in [("a.png", 8), ("a.png", 16), ("a.ppm", 8), ("a.ppm", 16)] {
            let top = ((1 << bits) - 1) as f32;
            for (code, linear) in pixels(name, &format!("{flag} --bit-depth {bits}")).iter().zip(&radiance) {
                let error = code.truncate() - linear.truncate().map(curve).min(Vec3::ONE);
                assert!(error.abs().max_element() * top < 0.6, "{name} {bits} {flag}: {code} for {linear}");
            }
        }
    }
    let errors =
        pixels("a.jpg", "").into_iter().zip(pixels("a.png", "")).map(|(lossy, exact)| (lossy - exact).length());
    assert!(errors.sum::<f32>() / (radiance.len() as f32) < 0.04);
}

#[test]
fn jpeg_keeps_the_colour_of_each_pixel_and_heeds_its_quality() {
    let folder = Folder::with(SCENE);
    for size in ["1x1", "8x8", "45x29", "17x150"] {
        let render = |name, quality| folder.render(name, &format!("--size {size} --samples 1 --quality {quality}"));
        let decode = |bytes: &[u8]| image::load_from_memory(bytes).unwrap().into_rgb8();
        let exact = decode(&render("a.ppm", 100));
        let best = render("a.jpg", 100);
        let decoded = decode(&best);
        assert_eq!(decoded.dimensions(), exact.dimensions());
        assert!(decoded.iter().zip(exact.iter()).all(|(a, b)| a.abs_diff(*b) <= 5), "{size}");
        assert!(render("a.jpg", 30).len() < best.len(), "{size}");
    }
}

#[test]
fn standard_output_gets_clean_text_ppm() {
    let output = Folder::with(GLOW).exits(0, "render scene.toml -o - --transfer linear");
    let picture = text(&output.stdout);
    let lines: Vec<_> = picture.lines().collect();
    assert_eq!((&lines[..4], lines.len()), (&["P3", "24 24", "255", "0 0 255"][..], 3 + 24 * 24));
    assert_eq!(lines[3 + MIDDLE], "255 64 1");
    assert!(text(&output.stderr).contains("Mrays/s"));
}

#[test]
fn float_formats_are_not_clamped_and_filmic_keeps_highlights_apart() {
    let folder = Folder::with(GLOW);
    let middle = |name: &str, flags: &str| {
        folder.render(name, flags);
        folder.pixels(name).0[MIDDLE].truncate()
    };
    assert!(middle("a.pfm", "--exposure 3 --tone-map filmic").abs_diff_eq(EMISSION, 1e-6));
    let [dimmer, brighter] = [0, 1].map(|stops| middle("a.png", &format!("--tone-map filmic --exposure {stops}")).x);
    assert!(0.85 < dimmer && dimmer < brighter && brighter < 1.0, "{dimmer} {brighter}");
}

#[test]
fn alpha_is_straight_in_png_and_premultiplied_in_exr() {
    let folder = Folder::with(GLOW);
    folder.render("a.png", "--transparent --transfer linear");
    folder.render("a.exr", "--transparent");
    let straight = folder.pixels("a.png").0;
    let premultiplied = folder.pixels("a.exr").0;
    assert!(straight.iter().filter(|pixel| 0.1 < pixel.w && pixel.w < 0.9).count() > 20);
    for pixel in &straight {
        assert!(
            *pixel == Vec4::ZERO || pixel.truncate().abs_diff_eq(EMISSION.min(Vec3::ONE), 0.003),
            "fringe: {pixel}"
        );
    }
    let area = straight.iter().map(|pixel| pixel.w).sum::<f32>() / 64.0;
    assert!((area - std::f32::consts::PI).abs() < 0.02, "{area}");
    let image = read_first_flat_layer_from_file(folder.path("a.exr")).unwrap();
    let red = &image.layer_data.channel_data.list[3].sample_data;
    for (red, pixel) in red.values_as_f32().zip(premultiplied) {
        assert!((red - EMISSION.x * pixel.w).abs() < 1e-5);
    }
}

#[test]
fn layers_hold_depth_normal_albedo_and_id() {
    let folder = Folder::with(GLOW);
    folder.render("a.exr", "--layers --size 25x25 --set render.antialias=false --set 'sphere.material={type=\"diffuse\",color=[0.2,0.4,0.6]}'");
    let channels = read_first_flat_layer_from_file(folder.path("a.exr")).unwrap().layer_data.channel_data.list;
    let channel = |name: &str| &channels.iter().find(|channel| channel.name.eq(name)).unwrap().sample_data;
    // Five pixels right of the middle, the sphere's normal is (0.6, 0, 0.8).
    let at = 12 * 25 + 17;
    let expected =
        [("Z", 4.2), ("normal.X", 0.6), ("normal.Y", 0.0), ("normal.Z", 0.8), ("albedo.R", 0.2), ("albedo.B", 0.6)];
    for (name, value) in expected {
        let found = channel(name).value_by_flat_index(at).to_f32();
        assert!((found - value).abs() < 1e-3, "{name} is {found}");
    }
    assert_eq!(channel("Z").value_by_flat_index(0).to_f32(), f32::INFINITY);
    assert!(matches!(channel("id"), FlatSamples::U32(ids) if ids[0] == 0 && ids[at] > 0));
}

#[test]
fn a_crop_equals_that_window_of_the_whole() {
    let folder = Folder::with(SCENE);
    folder.write("hot.xyz", trajectory(1));
    for (input, name) in [
        ("scene.toml", "a.pfm"),
        ("scene.toml --noise 0.03 --samples 200", "a.pfm"),
        ("hot.xyz --color-by heat --samples 2", "a.png"),
    ] {
        let pixels = |flags: &str| {
            folder.run(&format!("render {input} --size 90x60 -o {name} {flags}"));
            folder.pixels(name).0
        };
        let window: Vec<_> = pixels("").chunks(90).skip(19).take(22).flat_map(|row| row[35..85].to_vec()).collect();
        assert!(pixels("--crop 35,19,50,22") == window, "{input}");
    }
    folder.refuses("render scene.toml --crop 40,0,6,5", "45");
}

#[test]
fn the_colour_bar_is_drawn_on_pictures_but_not_on_radiance() {
    let folder = Folder::with(SCENE);
    folder.write("hot.xyz", trajectory(1));
    let rightmost = |name: &str, flags: &str| {
        folder.run(&format!(
            "render hot.xyz --color-by heat --size 400x200 --samples 1 --background black -o {name} {flags}"
        ));
        folder.pixels(name).0[100 * 400 + 393].x
    };
    assert!(rightmost("a.png", "") > 0.1);
    assert_eq!([rightmost("a.png", "--no-color-bar"), rightmost("a.pfm", "")], [0.0; 2]);
}

#[test]
fn a_format_that_cannot_hold_the_picture_is_refused() {
    let folder = Folder::with(SCENE);
    folder.refuses("render scene.toml -o a.jpg --transparent", "transparency");
    folder.refuses("render scene.toml -o a.png --layers", ".exr");
    folder.refuses("render scene.toml -o a.jpg --bit-depth 16", "16 bits");
    folder.refuses("render scene.toml -o a.gif", ".png");
    assert_eq!(folder.names(), ["scene.toml"]);
    assert!(folder.render("A.JPEG", "").starts_with(&[0xFF, 0xD8]));
}

#[test]
fn a_missing_denoiser_is_reported_before_rendering() {
    let folder = Folder::with(SCENE);
    let mut command = folder.command("render scene.toml --denoise --samples 1000000000");
    let output = command.env("SPHERULE_OIDN", folder.path("absent.so")).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(text(&output.stderr).contains("conda-forge openimagedenoise"));
}

#[test]
#[ignore = "needs Open Image Denoise"]
fn denoising_brings_a_picture_nearer_to_the_truth() {
    let folder = Folder::with(SCENE);
    folder.run("render cornell --size 96x96 --samples 512 --seed 1 -o truth.png");
    let error = |flags: &str| {
        folder.run(&format!("render cornell --size 96x96 --samples 4 -o a.png {flags}"));
        let figures = folder.run("diff a.png truth.png --json --threshold 1");
        serde_json::from_str::<serde_json::Value>(&figures).unwrap()["rmse"].as_f64().unwrap()
    };
    let noisy = error("");
    let denoised = error("--denoise");
    assert!(denoised < 0.7 * noisy, "{denoised} from {noisy}");
}

#[test]
fn a_png_names_its_curve_and_its_maker() {
    let folder = Folder::with(GLOW);
    for (transfer, gamma) in [("srgb", None), ("gamma2", Some(50_000)), ("linear", Some(100_000))] {
        let bytes = folder.render("a.png", &format!("--transfer {transfer}"));
        let reader = png::Decoder::new(std::io::Cursor::new(bytes)).read_info().unwrap();
        let info = reader.info();
        assert_eq!(info.gama_chunk.map(png::ScaledFloat::into_scaled), gamma);
        assert_eq!(info.srgb.is_some(), gamma.is_none());
        assert_eq!(info.uncompressed_latin1_text, [png::text_metadata::TEXtChunk::new("Software", "spherule")]);
    }
}

#[test]
fn a_png_is_our_own_only_until_something_changes_it() {
    let folder = Folder::with(GLOW);
    let is_own = |bytes: &[u8]| {
        folder.write("copy.png", bytes);
        spherule::internals::output::is_own_picture(&folder.path("copy.png"))
    };
    let ours = folder.render("a.png", "");
    let other = folder.render("b.png", "--exposure 1");
    assert!(is_own(&ours) && is_own(&other));
    // An editor that changes the pixels and keeps every other chunk.
    let tail = |bytes: &[u8]| bytes.windows(4).rposition(|name| name == b"spHR").unwrap() - 4;
    let edited = [&other[..tail(&other)], &ours[tail(&ours)..]].concat();
    assert!(image::load_from_memory(&edited).is_ok() && !is_own(&edited));
    assert!(!is_own(&ours[..ours.len() - 1]) && !is_own(b"") && !is_own(&folder.render("a.jpg", "")));
    assert!(!spherule::internals::output::is_own_picture(&folder.path("absent.png")));
}

#[test]
fn a_cropped_exr_keeps_its_place() {
    let folder = Folder::with(SCENE);
    folder.render("whole.pfm", "");
    folder.render("crop.pfm", "--crop 7,3,20,21");
    folder.render("crop.exr", "--crop 7,3,20,21");
    let image = read_first_flat_layer_from_file(folder.path("crop.exr")).unwrap();
    assert_eq!(image.attributes.display_window, IntegerBounds::new((0, 0), (45, 29)));
    assert_eq!(image.layer_data.absolute_bounds(), IntegerBounds::new((7, 3), (20, 21)));
    folder.run("diff crop.exr crop.pfm");
    for (at, (found, whole)) in folder.pixels("crop.exr").0.into_iter().zip(folder.pixels("whole.pfm").0).enumerate() {
        let is_inside = (7..27).contains(&(at % 45)) && (3..24).contains(&(at / 45));
        assert_eq!(found, if is_inside { whole } else { Vec4::W });
    }
}

#[test]
#[ignore = "needs Open Image Denoise"]
fn denoising_leaves_the_backdrop_alone() {
    let folder = Folder::with(GLOW);
    folder.write("water.xyz", trajectory(1));
    for (background, code) in [("", 1.0), ("--background '#333333'", 0.2), ("--background black", 0.0)] {
        let pixels = |flags: &str| {
            folder.run(&format!("render water.xyz --size 96x54 --samples 4 -o a.png {background} {flags}"));
            folder.pixels("a.png").0
        };
        let covered = pixels("--transparent");
        let denoised = pixels("--denoise");
        let backdrop: Vec<_> = denoised.iter().zip(covered).filter(|(_, covered)| covered.w == 0.0).collect();
        assert!(backdrop.len() > 1000 && backdrop.iter().all(|(pixel, _)| pixel.truncate() == Vec3::splat(code)));
        assert!(denoised != pixels(""));
    }
}
