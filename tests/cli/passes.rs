//! Previews, time limits and noise levels, which all render in passes.

use crate::support::{Folder, SCENE, signal, text};

#[test]
fn a_preview_shows_the_picture_and_does_not_change_it() {
    let folder = Folder::with(SCENE);
    let shown = text(&folder.exits(0, "render scene.toml --samples 70 --preview -o previewed.pfm").stderr);
    assert!(folder.read("previewed.pfm") == folder.render("plain.pfm", "--samples 70"));
    let [red, green, blue] = folder.render("a.ppm", "--samples 70")["P6\n45 29\n255\n".len()..][..3] else {
        unreachable!()
    };
    assert_eq!(shown.matches('▀').count(), 45 * 15);
    assert!(shown.contains(&format!("\x1b[38;2;{red};{green};{blue}m")));
}

#[test]
fn a_time_limit_prints_the_command_that_reproduces_its_picture() {
    let folder = Folder::with(SCENE);
    for flags in ["", "--noise 0.004"] {
        let limited = format!("render scene.toml -o \"it's timed.pfm\" --time 150ms --set render.seed=3 {flags}");
        let said = text(&folder.exits(0, &limited).stderr);
        let timed = folder.read("it's timed.pfm");
        folder.write("it's timed.pfm", "");
        folder.run(said.split_once("for the same picture: spherule ").unwrap().1);
        assert!(folder.read("it's timed.pfm") == timed, "{said}");
    }
    assert_eq!(folder.stats("scene.toml --time 1h30m --samples 37")["samples"], 37);
    assert_eq!(folder.stats("scene.toml --time 1e-9")["samples"], 1);
}

#[test]
fn a_time_limit_does_not_wait_for_a_pass_that_a_checkpoint_began() {
    let folder = Folder::with(SCENE);
    // With one thread and one tile for each pixel, a signal all but always finds a pass half done.
    let scene = "scene.toml --size 16x9 --threads 1 --tile 1x1 --checkpoint saved";
    folder.run(&format!("render {scene} --samples 200"));
    let endless = format!("render {scene} --samples 1000000000 --checkpoint-every 1ms");
    let even = folder.read("saved");
    let mut child = folder.start_until(&endless, "saved");
    while folder.read("saved") == even {
        assert!(child.try_wait().unwrap().is_none());
    }
    signal(child, "TERM");
    let stats = folder.stats(&format!("{scene} --time 1e-9"));
    assert_eq!(stats["rays"], 0);
    assert_eq!(stats["uneven"], stats["samples"].as_f64() != stats["mean_samples"].as_f64());
    let samples = format!("--samples {}", stats["samples"]);
    assert_eq!(folder.stats(&format!("{scene} --time 1h {samples} -o a.pfm"))["uneven"], false);
    assert!(folder.read("a.pfm") == folder.render("whole.pfm", &format!("--size 16x9 {samples}")));
}

#[test]
fn a_noise_level_saves_rays_and_is_reached_on_any_machine() {
    let folder = Folder::with(SCENE);
    let [full, adaptive] = ["-o full.pfm --seed 1", "-o adaptive.pfm --noise 0.02"]
        .map(|flags| folder.stats(&format!("scene.toml --samples 1500 {flags}"))["rays"].as_u64().unwrap());
    assert!(adaptive < full / 3, "{adaptive} of {full}");
    folder.run("diff full.pfm adaptive.pfm --threshold 0.02");
    for machine in ["--threads 1 --tile rows", "--threads 5 --tile 7x3 --preview"] {
        assert!(
            folder.render("a.pfm", &format!("--samples 1500 --noise 0.02 {machine}")) == folder.read("adaptive.pfm")
        );
    }
}

#[test]
fn a_noise_level_keeps_a_small_light_in_the_corner_of_a_block() {
    // One unit is one pixel. The light covers a fifth of one, across the corner where four blocks meet.
    let folder = Folder::with(
        r#"
        image = { width = 32, height = 32 }
        camera = { projection = "orthographic", from = [0, 0, 5], to = [0, 0, 0], height = 32 }
        background = { type = "color", color = [0, 0, 0] }
        sphere = [{ center = [0.05, 0.08, 0], radius = 0.25, material = { type = "light", emission = [50, 50, 50] } }]
        "#,
    );
    for seed in 0..4 {
        folder.render("a.pfm", &format!("--samples 8192 --noise 0.01 --seed {seed}"));
        let flux: f32 = folder.pixels("a.pfm").0.iter().map(|pixel| pixel.x).sum();
        assert!((flux / (50.0 * std::f32::consts::PI / 16.0) - 1.0).abs() < 0.05, "{flux}");
    }
}
