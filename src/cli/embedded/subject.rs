//! What is rendered, in place of the command's one `INPUT`.

use crate::{
    Result, load,
    scene::{Mesh, Particles, Scene},
};
use std::path::PathBuf;

/// A scene in pieces.
#[derive(Default)]
pub struct Subject {
    /// What the command would open. Without it, the entries get the scene that a data file does.
    pub input: Option<PathBuf>,
    /// Entries to add, each with `KEY=VALUE` overrides of its own keys.
    pub particles: Vec<(Particles, Vec<String>)>,
    /// Likewise.
    pub meshes: Vec<(Mesh, Vec<String>)>,
    /// Overrides that stand for the text of a scene file.
    pub overrides: Vec<String>,
}

impl Subject {
    /// The scene with its own overrides applied, and then `defaults` and `flags`.
    pub(super) fn open(self, defaults: Vec<String>, flags: Vec<String>) -> Result<Scene> {
        let overrides: Vec<_> = self.overrides.into_iter().chain(defaults).chain(flags).collect();
        let (particles, particle_keys): (Vec<_>, Vec<_>) = self.particles.into_iter().unzip();
        let (meshes, mesh_keys): (Vec<_>, Vec<_>) = self.meshes.into_iter().unzip();
        let is_automatic = self.input.is_none();
        let scene = match self.input {
            Some(input) if particles.is_empty() && meshes.is_empty() => return load::open(&input, &overrides),
            Some(input) => {
                let mut scene = load::open(&input, &[])?;
                scene.particles.extend(particles);
                scene.meshes.extend(meshes);
                scene
            }
            None => load::framed_in_studio(particles, meshes)?,
        };
        let of_particles = of_last_entries("particles", scene.particles.len(), &particle_keys);
        let of_meshes = of_last_entries("mesh", scene.meshes.len(), &mesh_keys);
        let overrides = [of_particles, of_meshes, overrides].concat();
        if is_automatic { load::restyled(scene, &overrides) } else { scene.with_overrides(&overrides) }
    }
}

/// Overrides that give the last entries of `table`, which has `length`, their `keys`.
fn of_last_entries(table: &str, length: usize, keys: &[Vec<String>]) -> Vec<String> {
    let entries = (length - keys.len()..).zip(keys);
    entries.flat_map(|(index, keys)| keys.iter().map(move |key| format!("{table}.{index}.{key}"))).collect()
}
