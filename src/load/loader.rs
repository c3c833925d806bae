//! The frames of a scene, ready to compile and render.

use super::{
    check_file, floor,
    framing::{Layout, Margin, Survey},
    lighting,
    materials::{MaterialTable, Pictures},
    meshes::Models,
    particles::{ParticleFile, Purpose, Sources, shows_particles},
    resting::Resting,
    shapes,
};
use crate::{
    Notice, Result,
    figure::{self, Facts, Legend, Sight},
    formats::{mesh::Subset, particles::series},
    overlay::Annotations,
    render::{Integrator, Settings},
    scene::{self, BUILT_IN_FOLDER, KeyError, Particles, Scene},
    stage::{self, Camera, Part, Stage},
};
use glam::DVec3;
use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

/// Reads a scene's files and places its camera, for a still or for each frame of a movie.
pub struct Loader {
    pub(super) scene: Scene,
    pub(super) files: Vec<ParticleFile>,
    /// The files of all `[[particles]]` tables, with those of each series.
    particle_inputs: Vec<PathBuf>,
    pub(super) models: Models,
    pub(super) pictures: Pictures,
    /// The framing of the movie, once a frame of it was asked for.
    pub(super) layout: Option<Layout>,
    /// What the survey built, if all frames share it and none has taken it yet.
    pub(super) unchanging: Option<Contents>,
    /// What stood still in the last frame of a movie whose stage changes.
    pub(super) resting: Option<Resting>,
    /// Whether light passes through any material read so far.
    has_glass: bool,
    has_given_still: bool,
    /// Whether a colour bar gets the fixed margin of older checkpoints, however wide it is.
    pub(super) has_fixed_margin: bool,
    /// Whether a frame was found to leave the picture.
    pub(super) has_overflowed: bool,
    /// What there is to say of the framing.
    pub(super) notices: Vec<Notice>,
    told: BTreeSet<Notice>,
}

/// One frame of a scene.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Shot {
    /// What to compile.
    pub stage: Stage,
    /// Where to render it from.
    pub camera: Camera,
    /// The colour bars to draw over the picture.
    pub legends: Vec<Legend>,
    /// All else that is written on it.
    pub annotations: Annotations,
}

/// A stage before its floor and its light.
pub(super) struct Contents {
    pub stage: Stage,
    /// The first of the stage's parts that comes from a particle file.
    first_particles: usize,
    /// Each with the number of its `[[particles]]` table.
    pub annotations: Vec<(usize, figure::Annotations)>,
    /// What is framed in place of the stage, if the scene has a focus.
    pub focus: Option<Vec<Part>>,
    /// None if there is no floor, or it is on another stage.
    floor_material: Option<u32>,
}

/// Which of a scene's contents are wanted. A list says of each `[[particles]]` table whether it is at rest.
#[derive(Clone, Copy)]
pub(super) enum Extract<'a> {
    All,
    Resting(&'a [bool]),
    Moving(&'a [bool]),
}

impl Extract<'_> {
    fn of_models(self) -> Subset {
        match self {
            Self::All => Subset::All,
            Self::Resting(_) => Subset::Resting,
            Self::Moving(_) => Subset::Moving,
        }
    }

    fn has_table(self, table: usize) -> bool {
        match self {
            Self::All => true,
            Self::Resting(rests) => rests[table],
            Self::Moving(rests) => !rests[table],
        }
    }
}

impl Contents {
    pub fn lay_floor(&mut self, layout: &Layout) {
        if let Some(floor) = self.floor_material.and_then(|material| layout.floor(material)) {
            self.stage.floor = Some(self.stage.quads.len());
            self.stage.quads.push(floor);
        }
    }

    pub fn particles(&self) -> &[Part] {
        &self.stage.parts[self.first_particles..]
    }

    /// The particles that the picture must hold.
    pub fn framed_particles(&self) -> &[Part] {
        self.focus.as_deref().unwrap_or(self.particles())
    }

    pub fn has_color_bar(&self) -> bool {
        self.annotations.iter().any(|(_, own)| !own.legends.is_empty())
    }

    pub fn has_particles(&self) -> bool {
        self.framed_particles().iter().any(shows_particles)
    }
}

impl Loader {
    /// Validates `scene` and finds its data files, but reads none yet.
    pub fn new(scene: Scene) -> Result<Self> {
        scene.validate()?;
        scene.check_text().map_err(|error| scene.source.blame(error))?;
        let mut files = Vec::new();
        let mut sources = Sources::default();
        let find = |mesh: &scene::Mesh| if mesh.data.is_some() { Ok(()) } else { check_file(&mesh.file) };
        KeyError::each("mesh", &scene.meshes, |mesh| find(mesh).map_err(|error| KeyError::new(&["file"], error)))
            .and_then(|()| {
                KeyError::each("particles", &scene.particles, |given| {
                    ParticleFile::open(given, &mut sources).map(|it| files.push(it))
                })
            })
            .map_err(|error| scene.source.blame(error))?;
        let named = scene.particles.iter().flat_map(|given| given.files());
        Ok(Self {
            particle_inputs: named.flat_map(|path| series::files_of(path)).collect(),
            scene,
            files,
            models: Models::default(),
            pictures: Pictures::default(),
            layout: None,
            unchanging: None,
            resting: None,
            has_glass: false,
            has_given_still: false,
            has_fixed_margin: false,
            has_overflowed: false,
            notices: Vec::new(),
            told: BTreeSet::new(),
        })
    }

    /// The scene that it loads.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// How the scene wants its paths traced. Ask once a frame is loaded, as its materials may raise the depth.
    pub fn settings(&self) -> Settings {
        let scene::Render { max_depth, seed, integrator, antialias, clamp, regularize, ao_distance, .. } =
            self.scene.render;
        let max_depth = max_depth.max(self.scene.render.glass_depth.filter(|_| self.has_glass).unwrap_or(0));
        let integrator = match integrator {
            scene::Integrator::Path => Integrator::Path,
            scene::Integrator::Normals => Integrator::Normals,
            scene::Integrator::Ao => Integrator::AmbientOcclusion { distance: ao_distance.unwrap_or(f64::INFINITY) },
        };
        let clamp = clamp.map(|clamp| clamp as f32);
        Settings { max_depth, seed, integrator, antialias, clamp, regularize, _non_exhaustive: () }
    }

    /// The frame `animation.frame`, framed and coloured by itself. No other frame is parsed.
    ///
    /// In frame 0, models are at rest unless `animation.posed` is set or their entry names an animation.
    pub fn still(&mut self) -> Result<Shot> {
        self.still_at(self.scene.animation.frame)
    }

    /// What [`Self::still`] gives when `animation.frame` is `frame`.
    pub fn still_at(&mut self, frame: usize) -> Result<Shot> {
        self.still_from(frame, None)
    }

    /// The same, with the way to its focus opened for a camera at `eye` in place of its own.
    pub(crate) fn still_from(&mut self, frame: usize, eye: Option<DVec3>) -> Result<Shot> {
        let (mut contents, layout) = self.framed_still(frame, self.sight_for_framing())?;
        if let Some(focus) = contents.focus.take() {
            drop(contents);
            let own = self.camera_in(&layout, frame)?.from;
            contents = self.opened(frame, Purpose::Still, &focus, eye.unwrap_or(own))?;
        }
        self.finish(contents, &layout, frame)
    }

    /// The stage of [`Self::still`] with nothing left out for a focus, and the facts of each `[[particles]]` table.
    pub(crate) fn counted(&mut self) -> Result<(Stage, Vec<Facts>)> {
        let frame = self.scene.animation.frame;
        let (contents, layout) = self.framed_still(frame, Sight::Counted)?;
        let facts = self.files.iter().map(|file| file.facts.clone()).collect();
        Ok((self.finish(contents, &layout, frame)?.stage, facts))
    }

    fn framed_still(&mut self, frame: usize, sight: Sight) -> Result<(Contents, Layout)> {
        // Whoever asks for a second frame is likely to ask for more.
        let is_again = std::mem::replace(&mut self.has_given_still, true);
        if is_again || self.has_focus() {
            self.keep_what_is_read(true);
        }
        let contents = self.contents(frame, Purpose::Still, Extract::All, sight)?;
        if frame > 0 && self.files.iter().zip(&self.scene.particles).all(|(file, given)| file.lacks(given, frame)) {
            self.check_frame(frame)?;
        }
        let insets = self.annotate(&contents, frame)?.insets(self.scene.image.size());
        let layout = self.survey(&contents)?.finish(&self.scene, &insets);
        Ok((contents, self.following_file_camera(layout, frame, Purpose::Still)?))
    }

    /// A frame of the movie. Framing, radii and colour range are the same for all, whichever is asked for first.
    ///
    /// If much stands still while particles or models move, it is in [`Stage::shared`], and so is read and compiled only once.
    pub fn frame(&mut self, frame: usize) -> Result<Shot> {
        self.check_frame(frame)?;
        let layout = self.movie_layout()?;
        let contents = match self.unchanging.take() {
            _ if self.has_focus() => self.opened_frame(frame, &layout)?,
            Some(contents) => contents,
            None if self.stage_changes()? => self.sharing_contents(frame, &layout)?,
            None => self.contents(frame, Purpose::Movie, Extract::All, Sight::Open)?,
        };
        if !self.has_overflowed
            && self.stage_changes()?
            && layout.is_left_by(contents.framed_particles(), &self.scene, frame)
        {
            self.has_overflowed = true;
            self.notices.push(Notice::Warning(format!(
                "particles leave the picture in frame {frame}, as the movie was framed on other frames\n\
                 help: a lower --zoom makes room, and frames the movie anew"
            )));
        }
        let layout = self.following_file_camera(layout, frame, Purpose::Movie)?;
        self.finish(contents, &layout, frame)
    }

    /// The stage of [`Self::frame`] with nothing shared, as the fingerprints in older records and checkpoints have it.
    pub(crate) fn whole_stage(&mut self, frame: usize) -> Result<Stage> {
        let layout = self.movie_layout()?;
        let contents = self.contents(frame, Purpose::Movie, Extract::All, Sight::Open)?;
        Ok(self.finish(contents, &layout, frame)?.stage)
    }

    /// Gives the stills, and the movies that are surveyed from now on, the form that older checkpoints have.
    pub(crate) fn draw_as_before(&mut self) {
        for (file, given) in self.files.iter_mut().zip(&mut self.scene.particles) {
            file.draw_as_before();
            given.steady.whole.get_or_insert(false);
            given.style.ellipsoids.ellipsoids.get_or_insert(false);
        }
        self.has_fixed_margin = true;
    }

    /// Whether frames differ in more than their camera.
    pub fn stage_changes(&mut self) -> Result<bool> {
        Ok(self.longest_data()? > 1 || self.has_focus() && self.scene.moves_camera())
    }

    /// What the user should know, and has not been told yet.
    pub fn take_notices(&mut self) -> Vec<Notice> {
        let of_particles = self.files.iter_mut().flat_map(ParticleFile::take_notices);
        let all = self.models.files.notices.drain(..).chain(of_particles).chain(self.notices.drain(..));
        self.scene.source.notes.iter().cloned().chain(all).filter(|notice| self.told.insert(notice.clone())).collect()
    }

    /// The texts of [`Self::take_notices`].
    pub fn take_warnings(&mut self) -> Vec<String> {
        self.take_notices().iter().map(|notice| notice.text().to_owned()).collect()
    }

    /// The scene file, its data files, and every other file that was read so far.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let meshes =
            self.scene.meshes.chunk_by(|a, b| a.file.as_os_str() == b.file.as_os_str()).map(|run| &run[0].file);
        let named =
            meshes.chain(&self.particle_inputs).chain(&self.models.files.companions).chain(self.pictures.files());
        let named = named.chain(&self.scene.views.file);
        let mut seen = BTreeSet::new();
        let all = self.scene.source.file().into_iter().chain(named.map(PathBuf::as_path));
        let is_file = |path: &Path| !path.as_os_str().is_empty() && !path.starts_with(BUILT_IN_FOLDER);
        all.filter(|path| is_file(path) && seen.insert(*path)).map(Path::to_owned).collect()
    }

    /// Whether it has data whose changes the dates of its [`inputs`](Self::inputs) do not show.
    #[cfg(feature = "cli")]
    pub(crate) fn has_data_in_memory(&self) -> bool {
        self.scene.has_data_in_memory()
    }

    /// The frames in the longest particle file.
    pub(crate) fn longest_trajectory(&mut self) -> Result<usize> {
        let mut files = self.files.iter_mut().zip(&self.scene.particles);
        files.try_fold(1, |longest, (file, given)| Ok(file.frame_count(given)?.max(longest)))
    }

    /// The frames in the longest particle file or animation of a model.
    pub(super) fn longest_data(&mut self) -> Result<usize> {
        Ok(self.longest_trajectory()?.max(self.longest_animation()?))
    }

    /// Whether meshes, and the frames of particles that are at rest, are kept for the next stage.
    pub(super) fn keep_what_is_read(&mut self, keeps: bool) {
        self.models.files.keeps = keeps;
        self.files.iter_mut().for_each(|file| file.keeps = keeps);
    }

    pub(super) fn movie_layout(&mut self) -> Result<Layout> {
        match &self.layout {
            Some(layout) => Ok(layout.clone()),
            None => self.data_frames().and_then(|frames| self.survey_movie(frames)).map(|movie| movie.layout),
        }
    }

    pub(super) fn survey(&mut self, contents: &Contents) -> Result<Survey> {
        let frames = if self.scene.moves_camera() { self.frame_count()? } else { 1 };
        let margin = Margin::new(&self.scene, contents.has_color_bar(), self.has_fixed_margin);
        Survey::new(&self.scene, &self.models.cameras, frames, margin, &contents.stage, contents.focus.as_deref())
            .map_err(|error| self.scene.source.blame(error))
    }

    pub(super) fn contents(
        &mut self,
        frame: usize,
        purpose: Purpose,
        extract: Extract,
        sight: Sight,
    ) -> Result<Contents> {
        let mut focus = self.has_focus().then(Vec::new);
        let moment = self.moment(frame, purpose);
        let Self { scene, files, models, pictures, has_glass, .. } = self;
        let build = || {
            let mut stage = Stage::default();
            let mut table = MaterialTable::new(&scene.materials, pictures)?;
            let has_scenery = !matches!(extract, Extract::Moving(_));
            if has_scenery {
                shapes::add(scene, &mut table, &mut stage)?;
            }
            models.add(scene, moment, extract.of_models(), &mut table, &mut stage)?;
            if has_scenery {
                lighting::add_lights(scene, &mut stage);
            }
            let first_particles = stage.parts.len();
            let mut annotations = Vec::new();
            let tables = files.iter_mut().zip(&scene.particles).enumerate();
            for (at, (file, given)) in tables.filter(|(at, _)| extract.has_table(*at)) {
                let locate = |error: KeyError| error.under(at).under("particles");
                let first_part = stage.parts.len();
                let first_material = stage.materials.len();
                annotations
                    .push((at, file.draw(given, frame, purpose, sight, &mut table, &mut stage).map_err(locate)?));
                stage.name_from(first_part, first_material, &format!("particles {at}"));
                focus.iter_mut().for_each(|all| all.extend(file.focus.take()));
                *has_glass |= names_glass(given, &mut table);
            }
            let floor_material = if has_scenery { floor::material(scene, &mut table, &mut stage)? } else { None };
            *has_glass |= stage.materials.iter().any(transmits);
            Ok(Contents { stage, first_particles, annotations, focus, floor_material })
        };
        build().map_err(|error| scene.source.blame(error))
    }

    fn finish(&mut self, mut contents: Contents, layout: &Layout, frame: usize) -> Result<Shot> {
        contents.lay_floor(layout);
        let mut annotations = self.annotate(&contents, frame)?;
        layout.apply_to(&mut annotations);
        let mut stage = contents.stage;
        self.notices.extend(layout.note());
        let blame = |error| self.scene.source.blame(error);
        let camera = self.camera_in(layout, frame)?;
        lighting::add_background(&self.scene, &mut self.pictures, &mut stage).map_err(blame)?;
        self.notices.extend(self.legend_note(&annotations));
        self.notices.extend(annotations.lay_out(&camera, self.scene.image.size()).1);
        Ok(Shot { stage, camera, legends: annotations.legends.clone(), annotations })
    }
}

/// Whether a table has glass for any particles, even those that this frame lacks, so that all frames get one depth.
fn names_glass(given: &Particles, table: &mut MaterialTable) -> bool {
    let styles = given.show.iter().map(|show| &show.style).chain([&given.style]);
    let overrides = styles.flat_map(|style| [&style.types, &style.elements, &style.chains, &style.residues]).flatten();
    let own = given.show.iter().flat_map(|show| &show.material).chain(&given.material);
    let named = overrides.flat_map(|(_, special)| &special.material).chain(own);
    // Each is resolved, so that every frame reports the same textures as its inputs.
    named.filter_map(|material| table.resolve(material).ok()).filter(transmits).count() > 0
}

fn transmits(material: &stage::Material) -> bool {
    match material {
        stage::Material::Glass { .. } => true,
        stage::Material::Principled(principled) => principled.transmission.value > 0.0,
        _ => false,
    }
}
