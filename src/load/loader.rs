//! The frames of a scene, ready to compile and render.

use super::{
    check_file,
    framing::{Layout, Survey},
    lighting,
    materials::{Palette, Pictures},
    meshes::Models,
    particles::{Feed, Take},
    shapes,
};
use crate::{
    Error, Notice, Result,
    figure::Legend,
    render::{Integrator, Settings},
    scene::{self, BUILT_IN_FOLDER, Color, KeyError, Material, Scene},
    stage::{Camera, Quad, Stage},
};
use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

/// The length of a turntable movie of a scene that has no other.
const TURNTABLE_FRAMES: usize = 120;
/// A movie's look is settled on as many frames as hold this many shapes together, and on at least three.
const REFERENCE_SHAPES: usize = 2_000_000;
/// Reading a frame costs as much as this many shapes, however few it has.
const SHAPES_PER_FRAME: usize = 2_000;

/// Reads a scene's files and places its camera, for a still or for each frame of a movie.
pub struct Loader {
    scene: Scene,
    feeds: Vec<Feed>,
    models: Models,
    pictures: Pictures,
    /// What stays the same throughout a movie, once a frame of one was asked for.
    layout: Option<Layout>,
    told: BTreeSet<Notice>,
}

/// One frame of a scene.
#[derive(Debug, Clone)]
pub struct Shot {
    /// What to compile.
    pub stage: Stage,
    /// Where to render it from.
    pub camera: Camera,
    /// The colour bars to draw over the picture.
    pub legends: Vec<Legend>,
}

/// A stage before its floor and its light.
struct Cast {
    stage: Stage,
    legends: Vec<Legend>,
    floor_material: u32,
}

impl Loader {
    /// Validates `scene` and finds its data files, but reads none yet.
    pub fn new(scene: Scene) -> Result<Self> {
        scene.validate()?;
        let mut feeds = Vec::new();
        KeyError::each("mesh", &scene.meshes, |mesh| check_file(&mesh.file).map_err(|e| KeyError::new(&["file"], e)))
            .and_then(|()| {
                KeyError::each("particles", &scene.particles, |given| Feed::open(given).map(|f| feeds.push(f)))
            })
            .map_err(|error| scene.source.blame(error))?;
        let (models, pictures) = Default::default();
        Ok(Self { scene, feeds, models, pictures, layout: None, told: BTreeSet::new() })
    }

    /// The scene that it loads.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// How the scene wants its paths traced.
    pub fn settings(&self) -> Settings {
        let scene::Render { max_depth, seed, integrator, antialias, clamp, ao_distance, .. } = self.scene.render;
        let integrator = match integrator {
            scene::Integrator::Path => Integrator::Path,
            scene::Integrator::Normals => Integrator::Normals,
            scene::Integrator::Ao => Integrator::AmbientOcclusion { distance: ao_distance.unwrap_or(f64::INFINITY) },
        };
        Settings { max_depth, seed, integrator, antialias, clamp: clamp.map(|clamp| clamp as f32) }
    }

    /// The frame `animation.frame`, framed and coloured by itself. No other frame is parsed.
    pub fn still(&mut self) -> Result<Shot> {
        self.still_at(self.scene.animation.frame)
    }

    /// What [`Self::still`] gives when `animation.frame` is `frame`.
    pub fn still_at(&mut self, frame: usize) -> Result<Shot> {
        let cast = self.cast(Take::Still(frame))?;
        if frame > 0 && self.feeds.iter().zip(&self.scene.particles).all(|(feed, given)| feed.lacks(given, frame)) {
            self.check_frame(frame)?;
        }
        let layout = self.survey(&cast)?.finish(&self.scene);
        self.finish(cast, &layout, frame)
    }

    /// A frame of the movie. Framing, radii and colour range are the same for all, whichever is asked for first.
    pub fn frame(&mut self, frame: usize) -> Result<Shot> {
        self.check_frame(frame)?;
        let (layout, unchanging) = self.movie_layout()?;
        let cast = unchanging.map_or_else(|| self.cast(Take::Movie(frame)), Ok)?;
        self.finish(cast, &layout, frame)
    }

    /// The camera of a frame of the movie. After the first frame or camera, it reads nothing.
    pub fn camera(&mut self, frame: usize) -> Result<Camera> {
        self.check_frame(frame)?;
        self.movie_layout()?.0.rig.camera(&self.scene.keyframes, frame).map_err(|error| self.scene.source.blame(error))
    }

    /// The length of the movie. The first call passes over each trajectory.
    pub fn frame_count(&mut self) -> Result<usize> {
        if let Some(frames) = self.scene.animation.frames {
            return Ok(frames);
        }
        let keyed = self.scene.keyframes.last().map_or(1, |keyframe| keyframe.frame.saturating_add(1));
        let frames = self.longest_trajectory()?.max(keyed);
        Ok(if frames == 1 && self.scene.animation.turntable != 0.0 { TURNTABLE_FRAMES } else { frames })
    }

    /// Whether frames differ in more than their camera.
    pub fn stage_changes(&mut self) -> Result<bool> {
        Ok(self.longest_trajectory()? > 1)
    }

    /// What the user should know, and has not been told yet.
    pub fn take_notices(&mut self) -> Vec<Notice> {
        let all = self.models.notices.drain(..).chain(self.feeds.iter_mut().flat_map(Feed::take_notices));
        all.filter(|notice| self.told.insert(notice.clone())).collect()
    }

    /// The texts of [`Self::take_notices`].
    pub fn take_warnings(&mut self) -> Vec<String> {
        self.take_notices().iter().map(|notice| notice.text().to_owned()).collect()
    }

    /// The scene file, its data files, and every other file that was read so far.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let meshes = self.scene.meshes.iter().map(|mesh| &mesh.file);
        let particles = self.scene.particles.iter().flat_map(|given| [&given.file].into_iter().chain(&given.topology));
        let named = meshes.chain(particles).chain(&self.models.companions).chain(self.pictures.files());
        let mut seen = BTreeSet::new();
        let all = self.scene.source.file().into_iter().chain(named.map(PathBuf::as_path));
        all.filter(|path| !path.starts_with(BUILT_IN_FOLDER) && seen.insert(*path)).map(Path::to_owned).collect()
    }

    fn longest_trajectory(&mut self) -> Result<usize> {
        let mut feeds = self.feeds.iter_mut().zip(&self.scene.particles);
        feeds.try_fold(1, |longest, (feed, given)| Ok(feed.frame_count(given)?.max(longest)))
    }

    fn check_frame(&mut self, frame: usize) -> Result<()> {
        match self.frame_count()? {
            count if frame < count => Ok(()),
            1 => Err(Error::new(format!("there is no frame {frame}: there is only one")).help("frames count from 0")),
            count => Err(Error::new(format!("there is no frame {frame}: there are {count}"))
                .help(format!("choose from 0 to {}", count - 1))),
        }
    }

    /// Settles the movie's look on evenly spaced frames. An unchanging stage built for that is returned too.
    fn movie_layout(&mut self) -> Result<(Layout, Option<Cast>)> {
        if let Some(layout) = &self.layout {
            return Ok((layout.clone(), None));
        }
        let last = self.longest_trajectory()?.min(self.frame_count()?) - 1;
        self.models.keeps = last > 0;
        let middle = last.div_ceil(2);
        let cast = self.cast(Take::Reference(middle))?;
        let mut survey = self.survey(&cast)?;
        let steps = (REFERENCE_SHAPES / self.size_of(&cast.stage)).max(2) - 1;
        let unchanging = (last == 0).then_some(cast);
        let spaced: BTreeSet<_> = (0..=steps).map(|step| last * step / steps).collect();
        for frame in spaced.into_iter().filter(|&frame| frame != middle) {
            // A damaged frame fails when it is rendered, and does not keep the others from it.
            if let Ok(cast) = self.cast(Take::Reference(frame)) {
                survey.include(&cast.stage);
            }
        }
        Ok((self.layout.insert(survey.finish(&self.scene)).clone(), unchanging))
    }

    /// The work of reading and measuring the frame just put on `stage`, in shapes.
    fn size_of(&self, stage: &Stage) -> usize {
        let drawn = stage.parts.iter().map(|part| part.shapes.count().saturating_mul(part.placements.len()));
        let read = self.feeds.iter().map(|feed| feed.size).sum();
        let singles = stage.spheres.len() + stage.quads.len();
        drawn.fold(singles, usize::saturating_add).max(read).max(SHAPES_PER_FRAME)
    }

    fn survey(&mut self, cast: &Cast) -> Result<Survey> {
        let is_animated = self.scene.animation.turntable != 0.0 || !self.scene.keyframes.is_empty();
        let frames = if is_animated { self.frame_count()? } else { 1 };
        Survey::new(&self.scene, &self.models.cameras, frames, !cast.legends.is_empty(), &cast.stage)
            .map_err(|error| self.scene.source.blame(error))
    }

    fn cast(&mut self, take: Take) -> Result<Cast> {
        let Self { scene, feeds, models, pictures, .. } = self;
        let mut build = || {
            let (mut stage, mut legends, mut floor_material) = (Stage::default(), Vec::new(), 0);
            let mut palette = Palette::new(&scene.materials, pictures)?;
            shapes::add(scene, &mut palette, &mut stage)?;
            models.add(scene, &mut palette, &mut stage)?;
            for (at, (feed, given)) in feeds.iter_mut().zip(&scene.particles).enumerate() {
                let drawn = feed.draw(given, take, &mut palette, &mut stage);
                legends.extend(drawn.map_err(|error| error.under(at).under("particles"))?);
            }
            if let Some(floor) = &scene.floor {
                let material = floor.material.clone().unwrap_or_else(|| Material::diffuse(Color::grey(0.8)).into());
                floor_material = palette.id(Some(&material), &mut stage).map_err(|error| error.under("floor"))?;
            }
            Ok(Cast { stage, legends, floor_material })
        };
        build().map_err(|error| scene.source.blame(error))
    }

    fn finish(&mut self, cast: Cast, layout: &Layout, frame: usize) -> Result<Shot> {
        let Cast { mut stage, legends, floor_material } = cast;
        stage.quads.extend(layout.floor.map(|floor| Quad { material: floor_material, ..floor }));
        let blame = |error| self.scene.source.blame(error);
        let camera = layout.rig.camera(&self.scene.keyframes, frame).map_err(blame)?;
        lighting::add(&self.scene, &mut self.pictures, &mut stage).map_err(blame)?;
        Ok(Shot { stage, camera, legends })
    }
}
