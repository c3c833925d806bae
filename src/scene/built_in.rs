//! The scenes in `scenes/`, compiled in.

use std::path::Path;

/// A scene that needs no file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct BuiltIn {
    /// What to call it by.
    pub name: &'static str,
    /// One line on what it shows.
    pub description: &'static str,
    /// Its scene file.
    pub text: &'static str,
}

macro_rules! built_ins {
    ($($name:literal: $description:literal,)*) => {
        &[$(BuiltIn {
            name: $name,
            description: $description,
            text: include_str!(concat!("../../scenes/", $name, ".toml")),
        }),*]
    };
}

/// Every built-in scene, from the simplest on.
pub const BUILT_INS: &[BuiltIn] = built_ins! {
    "gradient": "A sky from white to blue",
    "normals": "A sphere on the ground, coloured by normal",
    "antialias": "The same with 100 samples in each pixel",
    "sunlit": "A magenta sphere under one sun",
    "backdrop": "An angular camera facing a planar picture",
    "cover": "The cover of Ray Tracing in One Weekend",
    "cornell": "The Cornell box",
    "next-week": "The last scene of Ray Tracing: The Next Week",
    "rest-of-your-life": "The last scene of Ray Tracing: The Rest of Your Life",
};

/// The folder in which built-in scenes and their pictures appear to lie.
pub(crate) const BUILT_IN_FOLDER: &str = "<built-in>";

/// The bytes of the picture at `path`, if that is one of the built-in scenes' own.
pub(crate) fn built_in_picture(path: &Path) -> Option<&'static [u8]> {
    // Inlining would repeat bytes that are not static.
    static DUSK: &[u8] = include_bytes!("../../scenes/dusk.jpg");
    static PLANET: &[u8] = include_bytes!("../../scenes/planet.jpg");
    match path.strip_prefix(BUILT_IN_FOLDER).ok()?.to_str()? {
        "dusk.jpg" => Some(DUSK),
        "planet.jpg" => Some(PLANET),
        _ => None,
    }
}
