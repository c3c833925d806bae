//! The `render` command for a picture on the page.

use super::{Args, shown::Shown};
use crate::cli::{args::Given, shell};
use crate::{
    load,
    scene::{Camera, Projection},
};
use std::path::Path;

/// Arguments that the page replaces, or that `render` does not take.
const REPLACED: [&str; 12] =
    ["path", "port", "size", "crop", "frame", "turntable", "view", "azimuth", "elevation", "zoom", "projection", "up"];

/// The user's own flags, and after them whatever makes `render` give `shown`.
pub fn render(args: &Given<Args>, shown: &Shown) -> String {
    let scene = &shown.loaded.scene;
    let frame = shown.loaded.frame;
    let [width, height] = shown.size;
    let input = &args.scene.input.path;
    let input = if input.to_string_lossy().starts_with('-') { Path::new(".").join(input) } else { input.clone() };
    let mut words = vec!["spherule".to_owned(), "render".into(), input.to_string_lossy().into()];
    words.extend(args.words(&REPLACED).iter().map(|word| word.to_string_lossy().into_owned()));
    // Any `--set` is applied after the flags, so only a later one can undo it.
    let is_set = |table| words.iter().any(|word| word.starts_with("--set=") && word.contains(table));
    let sets_image = is_set("image");
    let sets_animation = is_set("animation");
    let mut add = |flag: &str, value: String| words.extend([flag.to_owned(), value]);

    if sets_image {
        add("--set", format!("image.width={width}"));
        add("--set", format!("image.height={height}"));
    } else {
        add("--size", format!("{width}x{height}"));
    }
    if scene.image.crop.is_some() {
        let [x, y, across, down] = shown.crop.unwrap_or([0, 0, width, height]);
        add("--set", format!("image.crop={x},{y},{across},{down}"));
    }
    let is_posed = shown.loaded.is_posed;
    if shown.loaded.scene.moves_camera() {
        // The camera below is that of this frame already.
        add("--set", format!("animation={{ frame = {frame}, frames = {} }}", frame + 1));
        add("--set", "keyframe=[]".into());
        scene.animation.fps.into_iter().for_each(|fps| add("--set", format!("animation.fps={fps:?}")));
    } else if sets_animation {
        add("--set", format!("animation.frame={frame}"));
    } else if frame > 0 || scene.animation.frame > 0 || args.scene.input.frame.is_some() || is_posed == Some(true) {
        add("--frame", frame.to_string());
    }
    if frame == 0 && is_posed == Some(false) && (scene.moves_camera() || sets_animation) {
        add("--set", "animation.posed=false".into());
    }
    // A file's camera may have rolled the floor with it, so it stays named, and every key of it is overruled.
    let up = scene.camera.up;
    let file_camera = scene.camera.file_camera;
    let mut camera = Camera { up, file_camera, ..shown.camera.into() };
    camera.projection = camera.projection.or(file_camera.map(|_| Projection::Perspective));
    // PowerShell before 7.3 drops double quotes from the arguments of a program, and TOML takes either kind.
    add("--set", if cfg!(windows) { camera.assignment().replace('"', "'") } else { camera.assignment() });
    if scene.image.layers {
        add("--output", format!("./{}.exr", load::name_of(&input)));
    }
    shell::quote(&words)
}
