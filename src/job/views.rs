//! Views that are handed back to the caller one by one, from one build.

use super::{Job, Report, Shard, archive::Header, cameras, frames::Frames};
use crate::{
    Error, ErrorKind, Notice, Rendering, Result, World,
    figure::Legend,
    formats::cameras::Calibration,
    load::Loader,
    output::{Annotations, Destination, Look},
    render::{Renderer, Settings},
    scene::Scene,
    stage::Camera,
};
use std::path::PathBuf;

/// A scene that is built, and the cameras of its views.
pub struct BuiltViews {
    /// The number of each view that was asked for, and how it maps the scene to its pixels.
    pub views: Vec<(usize, Calibration)>,
    cameras: Vec<Camera>,
    scene: Scene,
    world: World,
    settings: Settings,
    legends: Vec<Legend>,
    annotations: Annotations,
    notices: Vec<Notice>,
    inputs: Vec<PathBuf>,
}

impl Job<'_> {
    /// Loads and builds the scene, for this shard's share of these `views`.
    pub fn build_views(self, mut loader: Loader, views: Frames) -> Result<BuiltViews> {
        let viewpoints = loader.viewpoints()?.ok_or_else(|| {
            Error::new("the scene has no views").with_kind(ErrorKind::Scene).help("give an orbit or cameras")
        })?;
        let wanted = views.list(viewpoints.count())?;
        self.empty_film(loader.scene(), Shard::WHOLE)?;
        let (shot, cameras) = loader.views(&viewpoints)?;
        let notices = loader.take_notices();
        self.tell(&notices);
        let inputs = loader.inputs();
        let settings = loader.settings();
        let scene = loader.scene().clone();
        drop(loader);
        Destination::check_apart(&Vec::from_iter(&self.stats), &inputs)?;
        self.write_cameras(&scene.image, &mut wanted.iter().map(|&view| Ok((cameras[view], None))), &inputs)?;
        let calibrated = |view: usize| Ok((view, cameras::calibration(&cameras[view], &scene.image)?));
        let share = self.options.shard.unwrap_or(Shard::WHOLE).share_of(&wanted);
        let views = share.map(calibrated).collect::<Result<_>>()?;
        self.check_uninterrupted()?;
        let world = World::compile(shot.stage)?;
        let legends = shot.legends;
        let annotations = shot.annotations;
        Ok(BuiltViews { views, cameras, scene, world, settings, legends, annotations, notices, inputs })
    }

    /// Renders the view with this number. An interruption is an error.
    pub fn view(mut self, built: &BuiltViews, view: usize) -> Result<(Rendering, Report)> {
        let camera = &built.cameras[Frames::index(view as i64, built.cameras.len())?];
        let look = Look::annotated(&built.scene.image, &built.legends, &built.annotations, camera);
        let mut progressive = self.empty_film(&built.scene, Shard::WHOLE)?;
        let header = Header::new(&progressive, String::new(), Some(view), look);
        let renderer = Renderer::new(&built.world, camera, &built.settings)?.with_simd(self.options.simd);
        self.render_passes(&renderer, &mut progressive, &header, self.began);
        self.check_uninterrupted()?;
        self.report.rendered = 1;
        let rendering = Rendering::new(progressive.film, header.look, built.notices.clone(), built.inputs.clone());
        Ok((rendering, self.finish()?))
    }
}
