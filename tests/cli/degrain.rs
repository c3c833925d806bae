//! The built-in noise filter, and the defaults of a data file that come with it.

use crate::support::{Folder, SCENE, text};
use spherule::glam::{Vec3, Vec4};

/// Larger than one patch of the filter, and no multiple of a block.
const FIGURE: &str = "atoms.xyz --size 131x75";

const POLISHED: &str = "--set \"particles.material={type='principled',color=0.03,roughness=0.05}\"";
const FUZZY: &str = "--set \"particles.material={type='metal',fuzz=0.15}\"";

/// A folder with a helix of atoms in `atoms.xyz`, beside `scene.toml`.
fn with_atoms(scene: &str) -> Folder {
    let folder = Folder::with(scene);
    let atom = |at: usize| {
        let turn = at as f32 * 0.9;
        format!("{} {} {} {}\n", ["C", "O", "N"][at % 3], 1.6 * turn.cos(), 1.6 * turn.sin(), at as f32 * 0.25)
    };
    folder.write("atoms.xyz", format!("20\n\n{}", (0..20).map(atom).collect::<String>()));
    folder
}

impl Folder {
    #[track_caller]
    fn picture(&self, name: &str, arguments: &str) -> Vec<Vec4> {
        self.run(&format!("render {arguments} -o {name}"));
        self.pixels(name).0
    }

    #[track_caller]
    fn png(&self, arguments: &str) -> Vec<Vec4> {
        self.picture("out.png", arguments)
    }

    #[track_caller]
    fn pfm(&self, arguments: &str) -> Vec<Vec4> {
        self.picture("out.pfm", arguments)
    }

    #[track_caller]
    fn merged(&self, name: &str, parts: &str) -> Vec<Vec4> {
        self.run(&format!("merge {parts} -o {name}"));
        self.pixels(name).0
    }
}

fn error(picture: &[Vec4], truth: &[Vec4]) -> f32 {
    (picture.iter().zip(truth).map(|(a, b)| a.distance_squared(*b)).sum::<f32>() / truth.len() as f32).sqrt()
}

#[test]
fn the_bytes_depend_on_no_way_of_rendering() {
    let folder = with_atoms(SCENE);
    let jobs = ["", "--samples 12 --floor", "--transparent --style sticks"].map(|flags| format!("{FIGURE} {flags}"));
    for job in jobs.iter().map(String::as_str).chain(["scene.toml --size 131x75 --degrain"]) {
        let job = format!("{job} --bit-depth 16");
        let whole = folder.png(&job);
        let levels = spherule::SimdLevel::available().into_iter().map(|level| format!("--simd {}", level.name()));
        for way in levels.chain(["--threads 3 --tile 5x3", "--tile rows", "--preview"].map(String::from)) {
            assert!(folder.png(&format!("{job} {way}")) == whole, "{job} {way}");
        }
        for [x, y, width, height] in [[51, 29, 30, 17], [0, 60, 131, 15], [70, 40, 1, 1]] {
            let expected: Vec<_> = (y..y + height).flat_map(|y| &whole[y * 131 + x..][..width]).copied().collect();
            assert!(folder.png(&format!("{job} --crop {x},{y},{width},{height}")) == expected, "{job} at {x},{y}");
        }
        for index in 0..3 {
            folder.run(&format!("render {job} --shard {index}/3 -o {index}.part"));
        }
        assert!(folder.merged("merged.png", "0.part 1.part 2.part") == whole, "{job} in shards");

        folder.png(&format!("{job} --checkpoint saved --samples 3"));
        assert!(folder.png(&format!("{job} --checkpoint saved --checkpoint-every 1ms")) == whole, "{job} resumed");
        assert_eq!(folder.stats(&format!("{job} --checkpoint saved -o again.png"))["rays"], 0);
        assert!(folder.pixels("again.png").0 == whole && folder.merged("merged.png", "saved") == whole, "{job}");
        std::fs::remove_file(folder.path("saved")).unwrap();
    }
}

#[test]
fn a_render_that_stopped_after_its_plan_keeps_it() {
    let folder = with_atoms(SCENE);
    let job = |samples| format!("{FIGURE} --samples {samples} --set render.adaptive=true");
    folder.png(&format!("{} --checkpoint saved", job(32)));
    assert!(folder.png(&format!("{} --checkpoint saved", job(128))) == folder.png(&job(128)));
}

#[test]
fn a_frame_of_a_movie_is_filtered_as_its_still_is() {
    let folder = with_atoms(SCENE);
    let job = format!("{FIGURE} --set animation.frames=4 --set animation.turntable=360");
    folder.run(&format!("render {job} --frames 1..1 -o frame_#.png"));
    assert!(folder.pixels("frame_1.png").0 == folder.png(&format!("{job} --frame 1")));
    assert_eq!(folder.counts(&format!("{job} --frames 1..1 -o frame_#.png --samples 64")), [1, 0]);
}

#[test]
fn only_a_data_file_in_an_integer_format_is_filtered_unasked() {
    let folder = with_atoms(SCENE);
    let few = format!("{FIGURE} --samples 8");
    assert!(folder.png(&few) == folder.png(&format!("{few} --degrain")));
    assert!(folder.png(&few) != folder.png(&format!("{few} --degrain --no-degrain")));
    assert!(folder.png("scene.toml") == folder.png("scene.toml --no-degrain"));
    assert!(folder.png("scene.toml") != folder.png("scene.toml --set image.degrain=true"));
    let raw = folder.pfm(&few);
    assert!(raw == folder.pfm(&format!("{few} --no-degrain")) && raw != folder.pfm(&format!("{few} --degrain")));

    let mean = |flags| folder.stats(&format!("{FIGURE} {flags}"))["mean_samples"].as_f64().unwrap();
    assert!(mean("-o a.jpg") < 32.0);
    for flags in ["-o a.pfm", "-o a.exr", "-o a.exr --degrain", "-o a.png --no-degrain", "-o a.png --samples 64"] {
        assert_eq!(mean(flags), 64.0, "{flags}");
    }
    folder.run(&format!("render {few} --shard 0/1 -o all.part"));
    assert!(folder.merged("merged.pfm", "all.part") == raw);
}

#[test]
fn the_tasks_of_a_batch_job_know_that_their_picture_is_raw() {
    let folder = with_atoms(SCENE);
    let script = |output| folder.run(&format!("submit {FIGURE} --tasks 2 --threads 1 --dry-run -o {output}"));
    assert!(script("a.exr").contains("image.degrain=false") && !script("a.png").contains("image.degrain"));
}

#[test]
fn an_exported_scene_gives_the_same_pictures() {
    let folder = with_atoms(SCENE);
    folder.run(&format!("export {FIGURE} -o figure.toml"));
    assert!(folder.png("figure.toml") == folder.png(FIGURE));
    assert!(folder.pfm("figure.toml") == folder.pfm(FIGURE));
}

#[test]
fn the_library_gives_the_picture_of_the_command() {
    let folder = with_atoms(SCENE);
    let size = ["image.width=131", "image.height=75"].map(String::from);
    let rendering = spherule::render(spherule::load::open(&folder.path("atoms.xyz"), &size).unwrap()).unwrap();
    folder.png(FIGURE);
    assert!(rendering.png().unwrap() == folder.read("out.png"));
    rendering.save(folder.path("raw.pfm")).unwrap();
    assert!(folder.pixels("raw.pfm").0.iter().map(|pixel| pixel.truncate().to_array()).eq(rendering.radiance()));
}

#[test]
fn a_checkpoint_outlasts_the_defaults() {
    let folder = with_atoms(SCENE);
    for samples in [64, 100] {
        let rich = folder.png(&format!("{FIGURE} --samples {samples} --checkpoint rich"));
        assert!(folder.png(&format!("{FIGURE} --checkpoint rich")) == rich);
    }
    for flags in ["", "--degrain"] {
        let expected = folder.pfm(&format!("{FIGURE} --samples 100 {flags}"));
        assert!(folder.pfm(&format!("{FIGURE} --checkpoint rich {flags}")) == expected, "{flags}");
    }
    for flags in ["--samples 64", "--samples 16 --set render.adaptive=true"] {
        folder.refuses(&format!("render {FIGURE} {flags} --checkpoint rich"), "100 samples");
    }

    let crop = format!("{FIGURE} --crop 51,29,30,17");
    folder.png(&format!("{crop} --checkpoint filtered"));
    assert!(folder.pfm(&format!("{crop} --checkpoint filtered")) == folder.pfm(&crop));
    folder.pfm(&format!("{crop} --samples 9 --checkpoint raw"));
    folder.refuses(&format!("render {crop} --degrain --checkpoint raw"), "without --degrain");
    assert!(folder.png(&format!("{crop} --checkpoint raw")) == folder.png(&format!("{crop} --no-degrain")));
}

#[test]
fn an_even_checkpoint_goes_on_alike_whole_and_in_shards() {
    let folder = with_atoms(SCENE);
    let resumed = |name: &str, flags: &str| {
        for samples in ["--samples 32", ""] {
            folder.run(&format!("render {FIGURE} {samples} --checkpoint {name}.saved {flags} -o {name}"));
        }
    };
    resumed("whole.png", "");
    resumed("0.part", "--shard 0/2");
    resumed("1.part", "--shard 1/2");
    assert!(folder.merged("merged.png", "0.part 1.part") == folder.pixels("whole.png").0);
}

#[test]
fn merge_warns_of_a_plan_that_is_not_fulfilled() {
    let folder = with_atoms(SCENE);
    let says = |name| text(&folder.exits(0, &format!("merge {name} -o merged.png")).stderr);
    folder.png(&format!("{FIGURE} --checkpoint finished"));
    assert!(!says("finished").contains("warning"));
    folder.png(&format!("{FIGURE} --time 200ms --set render.adaptive=true --checkpoint begun"));
    assert!(says("begun").contains("warning"));
}

#[test]
fn messages_name_the_choices_and_the_samples() {
    let folder = with_atoms(SCENE);
    folder.refuses(&format!("render {FIGURE} --set image.degrain=yes"), "choose from true, false, auto");
    let says = |flags| text(&folder.exits(0, &format!("render {FIGURE} {flags} -o a.png")).stderr);
    assert!(says("").contains("samples on average and at most 64"));
    assert!(says("--samples 64 --checkpoint saved").contains(", 64 samples, "));
    assert!(says("--checkpoint saved").contains(", 64 samples, "));
    folder.pfm(&format!("{FIGURE} --samples 2 --checkpoint raw"));
    assert!(says("--checkpoint raw").contains("so this picture is unfiltered"));
}

#[test]
fn a_checkpoint_of_a_data_file_in_version_1_goes_on() {
    let folder = Folder::with(SCENE);
    folder.write("water.xyz", "3\n\nO 0 0 0\nH 1 0 0\nH 0 1 0\n");
    folder.write("saved", include_bytes!("fixtures/v1.figure.checkpoint"));
    assert_eq!(folder.stats("water.xyz --size 12x8 --checkpoint saved")["mean_samples"], 64.0);
}

#[test]
fn it_never_raises_the_error_and_fades() {
    let folder = with_atoms(SCENE);
    for scene in ["cover", "cornell", "scene.toml", "atoms.xyz --floor"] {
        let job = format!("{scene} --size 64x36");
        let truth = folder.png(&format!("{job} --samples 2048 --seed 9 --no-degrain"));
        let changes = [1, 8, 128].map(|samples| {
            let [raw, filtered] = ["no-", ""].map(|no| folder.png(&format!("{job} --samples {samples} --{no}degrain")));
            let ratio = error(&filtered, &truth) / error(&raw, &truth);
            assert!(ratio < if samples <= 8 { 0.95 } else { 1.0 }, "{scene} at {samples}: {ratio}");
            error(&filtered, &raw)
        });
        assert!(changes[2] < changes[1] / 3.0, "{scene}: {changes:?}");
    }
}

#[test]
fn hard_shadows_stay_as_they_were_rendered() {
    let post = |at: i32| format!("[[box]]\nmin = [{0}e-2, 0, 0]\nmax = [{1}e-2, 1.5, 0.05]\n", at * 25, at * 25 + 5);
    let posts: String = (-8..8).map(post).collect();
    for light in [
        "light = [{ type = 'sun', direction = [0.3, -1, 1] }]",
        "light = [{ type = 'sun', direction = [0.3, -1, 1], angle = 6 }]",
        "light = [{ position = [-1, 5, -5], type = 'point', intensity = 150 }, { position = [4, 4, -3], type = 'point' }]",
        "sphere = [{ center = [-1, 5, -5], radius = 0.05, material = { type = 'light', emission = 12000 } }]",
    ] {
        let head = "camera = { from = [0, 4, 7], to = [0, 0.5, 0] }\nbackground = { type = 'color', color = 0.3 }";
        let folder = Folder::with(&format!("{head}\n{light}\n[floor]\n{posts}"));
        let job = "scene.toml --size 160x120 --crop 50,50,60,40";
        let truth = folder.png(&format!("{job} --samples 1024 --seed 9"));
        for samples in [1, 4, 16] {
            let [raw, filtered] = ["no-", ""].map(|no| folder.png(&format!("{job} --samples {samples} --{no}degrain")));
            assert!(error(&filtered, &truth) <= error(&raw, &truth), "{light} at {samples}");
        }
    }
}

#[test]
fn a_default_figure_is_about_as_clean_as_one_of_64_raw_samples() {
    let folder = with_atoms(SCENE);
    for flags in ["", "--style ball-and-stick --floor", "--transparent", POLISHED, FUZZY] {
        let job = format!("atoms.xyz --size 640x360 --crop 280,140,80,64 {flags}");
        let truth = folder.png(&format!("{job} --samples 1024 --seed 9 --no-degrain"));
        let raw = folder.png(&format!("{job} --no-degrain --set render.regularize=false"));
        let ratio = error(&folder.png(&job), &truth) / error(&raw, &truth);
        assert!(ratio < 1.05, "{flags}: {ratio}");
    }
}

#[test]
fn specks_far_smaller_than_a_pixel_are_not_lost() {
    let folder = Folder::with(SCENE);
    let speck = |at: u32| format!("C {} {} {}\n", at % 5 * 9, at / 5 % 5 * 10, at / 25 * 11);
    folder.write("specks.xyz", format!("125\n\n{}", (0..125).map(speck).collect::<String>()));
    let job = "specks.xyz --size 131x75 --radius 0.15 --transparent --bit-depth 16";
    let alphas = |flags| folder.png(&format!("{job} {flags}")).iter().map(|pixel| pixel.w).collect::<Vec<_>>();
    let [default, raw] = ["", "--no-degrain"].map(alphas);
    assert!(default.iter().zip(&raw).all(|(default, raw)| (*default > 0.0) == (*raw > 0.0)));
    let ratio = default.iter().sum::<f32>() / raw.iter().sum::<f32>();
    assert!((0.97..1.1).contains(&ratio), "{ratio}");
}

#[test]
fn thin_shapes_are_not_lost_in_front_of_a_floor() {
    let folder = Folder::with(SCENE);
    let speck = |at: u32| format!("C {} {} {}\n", at % 5 * 9, at / 5 % 5 * 10, at / 25 * 11);
    folder.write("specks.xyz", format!("125\n\n{}", (0..125).map(speck).collect::<String>()));
    let job = "specks.xyz --size 131x75 --floor --elevation 60 --set particles.color=black --bit-depth 16";
    let thin = format!("{job} --radius 0.15");
    // A raw picture of the same film shows which samples it holds.
    folder.run(&format!("render {thin} --shard 0/1 -o all.part"));
    let planned = folder.merged("planned.pfm", "all.part");
    let even = folder.pfm(&thin);
    let bare = folder.pfm(&format!("{job} --radius 0.0001"));
    let specks: Vec<_> = (0..even.len()).filter(|&at| even[at].x < 0.95 * bare[at].x).collect();
    assert!(specks.len() > 40, "{}", specks.len());
    assert!(specks.iter().all(|&at| planned[at] == even[at]));
    let whole = folder.png(&thin);
    let expected: Vec<_> = (29..46).flat_map(|y| &whole[y * 131 + 51..][..30]).copied().collect();
    assert!(folder.png(&format!("{thin} --crop 51,29,30,17")) == expected);
}

#[test]
fn the_edges_of_a_cell_get_the_most_samples_but_not_all_between_them() {
    let folder = Folder::with(SCENE);
    folder.write("cell.xyz", "1\nLattice=\"20 0 0 0 20 0 0 0 20\"\nC 10 10 10\n");
    let mean = folder.stats("cell.xyz --size 320x180 --floor --cell")["mean_samples"].as_f64().unwrap();
    assert!((8.0..32.0).contains(&mean), "{mean}");
}

#[test]
fn the_backdrop_is_skipped_with_a_lens_a_volume_or_shapes_behind_the_camera() {
    let head = r#"
image = { width = 160, height = 96, backdrop = [0.2, 0.4, 0.6] }
render = { samples = 7 }
camera = { from = [0, 0, 9], to = [0, 0, 0], vfov = 60 }
"#;
    let ball = "sphere = [{ center = [0, 0, 0], radius = 0.5 }]";
    let cases = [
        (ball, "--set camera.aperture=1.5 --set camera.focus_distance=4"),
        (ball, "--set camera.aperture=2 --set camera.focus_distance=40"),
        ("volume = [{ center = [1, 0, 0], radius = 1, density = 1 }]", ""),
        ("sphere = [{ center = [0, 0, 0], radius = 0.5 }, { center = [0, 0, 20], radius = 3 }]", ""),
        ("quad = [{ corner = [2, -3, 0], u = [1, 0, 0], v = [0, 0, 30] }]", ""),
        ("quad = [{ corner = [2, -3, 0], u = [1, 0, 0], v = [0, 0, 30] }]", "--set camera.aperture=0.3"),
    ];
    for (shapes, flags) in cases {
        let folder = Folder::with(&format!("{head}{shapes}"));
        let [skipped, traced] = ["-o a.pfm", "-o b.pfm --noise 1e-9"]
            .map(|way| folder.stats(&format!("scene.toml {flags} {way}"))["rays"].as_u64().unwrap());
        assert!(folder.pixels("a.pfm").0 == folder.pixels("b.pfm").0, "{shapes} {flags}");
        assert!(skipped < traced / 2, "{shapes} {flags}: {skipped} of {traced}");
    }
}

#[test]
fn a_backdrop_that_is_stored_once_for_each_tile_can_still_become_uneven() {
    use spherule::render::{Film, Planes, Renderer, Tile};
    let folder = with_atoms(SCENE);
    let scene = spherule::load::open(&folder.path("atoms.xyz"), &["camera.zoom=0.4".into()]).unwrap();
    let mut loader = spherule::load::Loader::new(scene).unwrap();
    let shot = loader.still().unwrap();
    let world = spherule::World::compile(shot.stage).unwrap();
    let renderer = Renderer::new(&world, &shot.camera, &loader.settings()).unwrap();
    let [direct, staged] = [0, 2].map(|first| {
        let mut film = Film::new([131, 75], None, Tile::Size(16, 8), Planes::default()).unwrap();
        if first > 0 {
            assert_eq!(renderer.render(&mut film, first).samples, 2 * 131 * 75);
        }
        renderer.render_with(&mut film, |x, y| 2 + (x + y) % 3, |_| std::ops::ControlFlow::Continue(()));
        (0..75).flat_map(|y| film.row(y)).flat_map(|pixel| pixel.sums()).copied().collect::<Vec<_>>()
    });
    assert!(direct == staged);
}

#[test]
fn skipping_the_backdrop_changes_no_value() {
    let folder = with_atoms(SCENE);
    for flags in ["--background 0.3,0.6,0.1", "--transparent --projection orthographic", "--zoom 3 --style sticks"] {
        // A noise level that is never met has every ray traced.
        let job = format!("{FIGURE} --samples 7 {flags}");
        assert!(folder.picture("a.exr", &job) == folder.picture("b.exr", &format!("{job} --noise 1e-9")), "{flags}");
    }
    // So many copies stay instances.
    let atoms: String =
        (0..3000).map(|at| format!("C {} {} {}\n", at % 20, at / 20 % 15, at / 300 + at % 20)).collect();
    folder.write("cell.xyz", format!("3000\nLattice=\"60 0 0 0 50 0 0 0 70\"\n{atoms}"));
    let job = "cell.xyz --repeat 3x3x3 --size 480x270 --samples 2";
    assert!(folder.pfm(job) == folder.pfm(&format!("{job} --noise 1e-9")));
    let rays = |flags| folder.stats(&format!("{FIGURE} --zoom 0.3 --samples 7 {flags}"))["rays"].as_u64().unwrap();
    assert!(rays("") < rays("--noise 1e-9") / 3);
}

/// Faint checks, four pixels wide, in a light so uneven that their contrast is below the noise.
const CHECKS: &str = r#"
image = { width = 48, height = 48 }
render = { samples = 4, antialias = false }
camera = { projection = "orthographic", from = [0, 0, 5], to = [0, 0, 0], height = 3 }
background = { type = "gradient", bottom = [0, 0, 0], top = [2, 2, 2] }
materials.checks = { type = "diffuse", color = { type = "checker", size = 0.25, colors = [[0.5, 0.5, 0.5], [0.6, 0.6, 0.6]] } }
"#;

#[test]
fn a_texture_keeps_its_edges_also_through_glass_and_in_a_mirror() {
    let wall = r#"{ corner = [-9, -9, -0.1], u = [18, 0, 0], v = [0, 18, 0], material = "checks" }"#;
    let pane = r#"{ corner = [-2, -2, 4], u = [4, 0, 0], v = [0, 4, 0], material = { type = "glass", ior = 1.01 } }"#;
    let mirror = r#"{ corner = [-2, -2, 2], u = [4, 0, -4], v = [0, 4, 0], material = { type = "metal", fuzz = 0 } }"#;
    let side = r#"{ corner = [9.1, -9, -9], u = [0, 0, 18], v = [0, 18, 0], material = "checks" }"#;
    for quads in [wall.into(), format!("{wall}, {pane}"), format!("{mirror}, {side}")] {
        let folder = Folder::with(&format!("{CHECKS}quad = [{quads}]"));
        // The mean ratio across the edges between columns, whichever side is brighter in the truth.
        let truth = folder.pfm("scene.toml --samples 512");
        let contrast = |picture: &[Vec4]| {
            let edges = (0..48 * 48).filter(|at| at % 4 == 3 && at % 48 < 47);
            let pairs = edges.map(|at| if truth[at].x > truth[at + 1].x { [at, at + 1] } else { [at + 1, at] });
            let sums = pairs.map(|[bright, dark]| Vec3::new(picture[bright].x, picture[dark].x, 0.0)).sum::<Vec3>();
            sums.x / sums.y
        };
        let filtered = folder.pfm("scene.toml --degrain");
        assert!((contrast(&filtered) - 1.2).abs() < 0.01, "{quads}: {}", contrast(&filtered));
        assert!(error(&filtered, &truth) < error(&folder.pfm("scene.toml"), &truth) / 2.0, "{quads}");
    }
}

#[test]
fn a_highlight_keeps_its_peak_and_alpha_its_edge() {
    let folder = Folder::with(SCENE);
    folder.write("atom.xyz", "1\n\nO 0 0 0\n");
    let job = "atom.xyz --size 48x48 --transparent";
    let peak = |picture: &[Vec4]| picture.iter().map(|pixel| pixel.z).fold(0.0, f32::max);
    let truth = folder.picture("a.exr", &format!("{job} --samples 1024"));
    let [raw, filtered] = ["", "--degrain"].map(|flag| folder.picture("a.exr", &format!("{job} --samples 8 {flag}")));
    assert!((peak(&filtered) / peak(&truth) - 1.0).abs() < 0.12, "{} for {}", peak(&filtered), peak(&truth));
    assert!(raw.iter().zip(&filtered).all(|(raw, filtered)| raw.w == filtered.w && (raw.w > 0.0 || raw == filtered)));
}

#[test]
fn regularizing_removes_noise_and_keeps_the_light() {
    let folder = with_atoms(SCENE);
    let [with, without] = [true, false].map(|is_on| {
        let job = format!("atoms.xyz --size 48x48 --zoom 3 --set render.regularize={is_on}");
        let [a, b] = [1, 2].map(|seed| folder.pfm(&format!("{job} --seed {seed}")));
        (a.iter().chain(&b).map(|pixel| pixel.truncate().min(Vec3::ONE)).sum::<Vec3>(), error(&a, &b))
    });
    assert!((with.0 / without.0 - 1.0).abs().max_element() < 0.015 && with.1 < without.1, "{with:?}, {without:?}");
}
