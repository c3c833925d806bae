//! What stands still in a movie, compiled once for all its frames.

use super::{
    compile::{self, Assembly},
    scale::{self, Choice},
};
use crate::{
    Error, ErrorKind, Result,
    shading::{
        Materials, Space,
        lights::{LampSets, Sky},
    },
    stage::{Background, CheckedPictures, Stage},
};
use std::{
    fmt,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

/// What many stages have in common, as their [`Stage::shared`]. [`World::compile`](crate::World::compile) builds its
/// trees for the first of them and keeps those here, along with the tables of the last sky map.
///
/// A world is the same whether it built them or found them.
pub struct SharedStage {
    stage: Stage,
    cache: Mutex<Cache>,
}

#[derive(Default)]
struct Cache {
    /// The space that suits the stage by itself, once it has been checked.
    choice: Option<Option<Choice>>,
    compiled: Option<Arc<Compiled>>,
    sky: Option<(Background, Sky)>,
    pictures: CheckedPictures,
}

/// The shapes and lamps of a shared stage.
pub(super) struct Compiled {
    pub space: Space,
    pub assembly: Assembly,
    pub lamps: Arc<LampSets>,
}

impl SharedStage {
    /// Shares the shapes, volumes and lights of `stage`, whose material numbers index its own materials. Its background
    /// and backdrop are not used.
    pub fn new(stage: Stage) -> Self {
        Self { stage, cache: Mutex::default() }
    }

    /// What is shared.
    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// As [`Stage::check_values`], for a `stage` that shares this one. Each picture is looked at once.
    pub(super) fn check_values(&self, stage: &Stage) -> Result<()> {
        let mut pictures = self.cache().pictures.clone();
        stage.check_values(&mut pictures)?;
        self.cache().pictures = pictures;
        Ok(())
    }

    /// It compiled in a space that also suits the shapes that chose `other`.
    pub(super) fn compiled(&self, other: Option<Choice>) -> Result<Arc<Compiled>> {
        let choice = self.choice()?;
        let space = choice.map(|own| own.beside(other)).or(other.map(|other| other.space)).unwrap_or(scale::UNCHANGED);
        let mut cache = self.cache();
        cache.compiled.take_if(|compiled| compiled.space != space);
        if let Some(compiled) = &cache.compiled {
            return Ok(compiled.clone());
        }
        drop(cache);
        let mut stage = self.stage.clone();
        let materials = Materials::new(&stage.materials, &space);
        let mut assembly = Assembly::default();
        assembly.add(&mut stage, &materials, &space, choice)?;
        let lamps = assembly.lamps(&materials);
        let compiled = Arc::new(Compiled { space, assembly, lamps });
        self.cache().compiled = Some(compiled.clone());
        Ok(compiled)
    }

    pub(super) fn sky(&self, background: Background) -> Sky {
        let Background::Image { picture, mapping, strength } = &background else { return Sky::new(background) };
        if let Some((Background::Image { picture: known, mapping: known_mapping, strength: known_strength }, sky)) =
            &self.cache().sky
            && Arc::ptr_eq(known, picture)
            && (known_mapping, known_strength) == (mapping, strength)
        {
            return sky.clone();
        }
        let sky = Sky::new(background.clone());
        self.cache().sky = Some((background, sky.clone()));
        sky
    }

    fn choice(&self) -> Result<Option<Choice>> {
        if let Some(choice) = self.cache().choice {
            return Ok(choice);
        }
        if self.stage.shared.is_some() {
            let error = Error::new("a shared stage has a shared stage of its own").with_kind(ErrorKind::Scene);
            return Err(error.help("put the contents of both in one"));
        }
        let checked = compile::check(&self.stage, None).and_then(|()| self.check_values(&self.stage));
        checked.map_err(|error| match error.kind() {
            ErrorKind::Limit => error,
            _ => error.reworded(|message| format!("in the shared stage, {message}")),
        })?;
        let choice = scale::choose(&self.stage);
        self.cache().choice = Some(choice);
        Ok(choice)
    }

    /// Never held during parallel work, in which a worker may take up another frame and ask for it again.
    fn cache(&self) -> MutexGuard<'_, Cache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for SharedStage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SharedStage").field(&self.stage).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        World,
        stage::{Material, Part, Rgb, Shapes},
    };

    #[test]
    fn trees_and_lamps_are_built_once() {
        let ball = |x: f32, radius: f32, material: Material| {
            let parts = vec![Part::new(Shapes::Cloud(vec![[x, 0.0, 0.0, radius]]), 0)];
            Stage { materials: vec![material], parts, ..Stage::default() }
        };
        let shared = Some(Arc::new(SharedStage::new(ball(0.0, 1.0, Material::Light { emission: Rgb::ONE.into() }))));
        let [first, second] = [3.0, 40.0]
            .map(|x| World::compile(Stage { shared: shared.clone(), ..ball(x, 0.1, Material::default()) }).unwrap());
        assert!(Arc::ptr_eq(&first.geometries[0], &second.geometries[0]));
        assert!(!Arc::ptr_eq(&first.geometries[1], &second.geometries[1]));
        assert!(Arc::ptr_eq(&first.lamps, &second.lamps));
    }
}
