//! What stands still in a movie, put on a stage once and shared by its frames.

use super::{
    Loader,
    framing::Layout,
    loader::{Contents, Extract},
    particles::{ParticleFile, Purpose},
};
use crate::{
    Result,
    figure::{Annotations, Sight},
    stage::{Part, Shapes, SharedStage, Stage},
};
use std::sync::Arc;

/// Fewer shapes than this are built again with each frame's own.
const FEWEST_SHAPES: usize = 2048;
/// So are fewer than one for this many pixels, but for triangles: a second tree of spheres or sticks costs every ray.
const PIXELS_PER_SHAPE: usize = 8;

/// All of a scene but its moving particles and the parts of models that move.
pub(super) struct Resting {
    /// For each `[[particles]]` table, whether it is at rest.
    tables: Vec<bool>,
    /// If it is not worth sharing, this stage is empty, and only keeps what is known of the pictures.
    stage: Arc<SharedStage>,
    is_shared: bool,
    annotations: Vec<(usize, Annotations)>,
}

impl Loader {
    /// The contents of a `frame` of a movie whose stage changes. What they share depends on that frame alone.
    pub(super) fn sharing_contents(&mut self, frame: usize, layout: &Layout) -> Result<Contents> {
        let files = self.files.iter().zip(&self.scene.particles);
        let tables: Vec<_> = files.map(|(file, given)| file.rests(given, frame)).collect();
        let resting = match self.resting.take().filter(|resting| resting.tables == tables) {
            Some(resting) => resting,
            None => self.resting(frame, layout, tables)?,
        };
        let extract = if resting.is_shared { Extract::Moving(&resting.tables) } else { Extract::All };
        let contents = self.contents(frame, Purpose::Movie, extract, Sight::Open);
        let resting = self.resting.insert(resting);
        let mut contents = contents?;
        contents.stage.shared = Some(resting.stage.clone());
        contents.annotations.extend(resting.annotations.iter().cloned());
        contents.annotations.sort_by_key(|(table, _)| *table);
        Ok(contents)
    }

    fn resting(&mut self, frame: usize, layout: &Layout, tables: Vec<bool>) -> Result<Resting> {
        let mut contents = self.contents(frame, Purpose::Movie, Extract::Resting(&tables), Sight::Open)?;
        let pixels = self.scene.image.width as usize * self.scene.image.height as usize;
        if !is_worth_sharing(&contents.stage, pixels) {
            let stage = Arc::new(SharedStage::new(Stage::default()));
            return Ok(Resting { tables, stage, is_shared: false, annotations: Vec::new() });
        }
        self.models.files.forget();
        self.files.iter_mut().for_each(ParticleFile::forget);
        contents.lay_floor(layout);
        Ok(Resting {
            tables,
            stage: Arc::new(SharedStage::new(contents.stage)),
            is_shared: true,
            annotations: contents.annotations,
        })
    }
}

fn is_worth_sharing(stage: &Stage, pixels: usize) -> bool {
    let size = |part: &Part| part.shapes.count().saturating_mul(part.placements.len());
    let meshes = stage.parts.iter().filter(|part| matches!(part.shapes, Shapes::Mesh(_)));
    let flat = meshes.map(size).fold(stage.quads.len(), usize::saturating_add);
    let all = stage.parts.iter().map(size).fold(stage.quads.len() + stage.spheres.len(), usize::saturating_add);
    flat >= FEWEST_SHAPES || all >= FEWEST_SHAPES.max(pixels / PIXELS_PER_SHAPE)
}
