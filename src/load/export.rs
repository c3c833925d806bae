//! A scene as a file of its own.

use super::folder_of;
use crate::{
    Error, Result,
    scene::{BUILT_IN_FOLDER, Scene, built_in_picture},
};
use std::path::{Component, Path, PathBuf};

/// A scene file, and what must be written beside it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Export {
    /// The scene file's text.
    pub text: String,
    /// The path and bytes of each compiled-in picture that it names.
    pub files: Vec<(PathBuf, &'static [u8])>,
}

/// The scene file that renders as `scene` does when it is written into `folder`.
pub fn export(scene: &Scene, folder: &Path) -> Result<Export> {
    scene.validate()?;
    scene.check_is_writable()?;
    let mut files = Vec::new();
    let text = scene.to_toml_with(|path| {
        let (Some(bytes), Some(name)) = (built_in_picture(path), path.file_name()) else {
            return path_from(folder, path);
        };
        if !files.contains(&(folder.join(name), bytes)) {
            files.push((folder.join(name), bytes));
        }
        Ok(name.into())
    })?;
    Ok(Export { text: unchanged_built_in(scene).map_or(text, str::to_owned), files })
}

/// A built-in scene's own text has its comments.
fn unchanged_built_in(scene: &Scene) -> Option<&str> {
    let file = scene.source.file().filter(|file| file.starts_with(BUILT_IN_FOLDER))?;
    let text = scene.source.text();
    (Scene::parse(text, file, &[""; 0]).ok()? == *scene).then_some(text)
}

/// The way from `folder` to `file`. It is absolute if they share only the root.
pub(crate) fn path_from(folder: &Path, file: &Path) -> Result<PathBuf> {
    // `..` leaves the folder that a link points to, so links are followed first.
    let real = |folder: &Path| {
        let folder = Path::new(".").join(folder);
        folder
            .canonicalize()
            .or_else(|_| std::path::absolute(&folder))
            .map_err(|error| Error::from(error).in_file(folder))
    };
    let start = real(folder)?;
    let end = real(folder_of(file))?;
    let name = file.file_name().unwrap_or_default();
    let shared = start.components().zip(end.components()).take_while(|(a, b)| a == b).count();
    if !start.components().take(shared).any(|part| matches!(part, Component::Normal(_))) {
        return Ok(end.join(name));
    }
    let upward = start.components().skip(shared).map(|_| Component::ParentDir);
    let parts = upward.chain(end.components().skip(shared)).map(Component::as_os_str).chain([name]);
    // Every system reads forward slashes.
    Ok(parts.collect::<Vec<_>>().join("/".as_ref()).into())
}
