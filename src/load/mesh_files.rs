//! Reads each of a scene's mesh files, and keeps those that are needed again.

use crate::{
    Error, ErrorKind, Notice, Result,
    formats::{
        self,
        mesh::{self, Choice, Model},
    },
    scene::{KeyError, Mesh, Scene},
};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    sync::Arc,
};

/// A model goes by the number of the first `[[mesh]]` entry that has its [`source`].
#[derive(Default)]
pub(super) struct MeshFiles {
    /// Whether all models are kept for the next frame.
    pub keeps: bool,
    kept: BTreeMap<usize, Arc<Model>>,
    /// The frames of each model that was read, if it is animated.
    frames: BTreeMap<usize, Option<usize>>,
    /// The most of them, once all are known.
    most_frames: Option<usize>,
    pub companions: Vec<PathBuf>,
    pub notices: Vec<Notice>,
}

/// What entries have in common if they show one model.
pub(super) fn source(mesh: &Mesh) -> (&Path, Option<usize>, Choice<'_>) {
    (&mesh.file, mesh.data.as_ref().map(|data| Arc::as_ptr(data).addr()), choice(mesh))
}

fn choice(mesh: &Mesh) -> Choice<'_> {
    let [animation, variant] = [&mesh.animation, &mesh.variant].map(|name| name.as_ref().map(|name| &name.0[..]));
    Choice { animation, variant, skips_pictures: false }
}

impl MeshFiles {
    /// The model at rest. One that `is_played` is kept if it moves.
    pub fn take(&mut self, scene: &Scene, entry: usize, is_played: bool) -> Result<Arc<Model>, KeyError> {
        let model = self.kept.remove(&entry).map_or_else(|| self.read(scene, entry), Ok)?;
        if self.keeps || is_played && model.motion.is_some() {
            self.kept.insert(entry, model.clone());
        }
        Ok(model)
    }

    pub fn kept(&self, entry: usize) -> Option<&Model> {
        self.kept.get(&entry).map(Arc::as_ref)
    }

    /// Lets go of the models that do not move.
    pub fn forget(&mut self) {
        self.kept.retain(|_, model| model.motion.is_some());
    }

    /// Whether this model was read, and has an animation to play.
    pub fn moves(&self, entry: usize) -> bool {
        self.frames.get(&entry).is_some_and(Option::is_some)
    }

    /// Whether any has.
    pub fn has_motion(&self) -> bool {
        self.frames.values().any(Option::is_some)
    }

    /// The frames in the longest animation. What it has to read for that is kept until it is taken.
    pub fn frame_count(&mut self, scene: &Scene) -> Result<usize, KeyError> {
        if let Some(frames) = self.most_frames {
            return Ok(frames);
        }
        let mut seen = BTreeSet::new();
        for (entry, given) in scene.meshes.iter().enumerate().filter(|(_, given)| seen.insert(source(given))) {
            if !self.frames.contains_key(&entry) && given.data.is_none() && mesh::may_move(&given.file) {
                let model = self.read(scene, entry)?;
                self.kept.insert(entry, model);
            }
        }
        Ok(*self.most_frames.insert(self.frames.values().flatten().copied().max().unwrap_or(1)))
    }

    fn read(&mut self, scene: &Scene, entry: usize) -> Result<Arc<Model>, KeyError> {
        let given = &scene.meshes[entry];
        let locate = |error| KeyError::new(&["data"], error).under(entry).under("mesh");
        let mut model = match &given.data {
            Some(triangles) => choice(given).check_is_plain().and(mesh::from_memory(triangles)).map_err(locate)?,
            None => read_file(&given.file, choice(given))?,
        };
        self.companions.append(&mut model.companions);
        let name = if given.data.is_some() { format!("mesh.{entry}.data").into() } else { given.file.clone() };
        self.notices.extend(model.warnings.iter().map(|warning| Notice::Warning(warning.clone()).in_file(&name)));
        self.frames
            .insert(entry, model.motion.as_ref().map(|_| model.frame_count(scene.animation.frames_per_second())));
        Ok(Arc::new(model))
    }
}

fn read_file(file: &Path, choice: Choice) -> Result<Model> {
    mesh::read_chosen(file, choice).map_err(|error| match formats::detect(file) {
        Ok(format) if !format.is_mesh() => Error::new(format!("this is a particle file ({}), not a mesh", format.name))
            .with_kind(ErrorKind::Scene)
            .in_file(file)
            .help("list it under [[particles]]"),
        _ => error,
    })
}
