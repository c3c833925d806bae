//! The camera and the frame that all windows share, and each window's own size and picture.

use super::{
    orbit::Orbit,
    paint::{self, Picture},
    request::{Request, Size},
    shown::{Loaded, Shown},
};
use crate::{Error, Notice, Result};
use glam::DVec3;
use std::{
    collections::BTreeMap,
    sync::{Arc, atomic::Ordering::Relaxed},
    time::{Duration, Instant},
};

/// Each holds a film, and takes a share of the cores until its picture is finished.
const MOST_WINDOWS: usize = 8;
/// A window that has asked nothing for this long is taken to be gone.
const SILENCE: Duration = Duration::from_secs(20);

pub struct State {
    pub loaded: Arc<Loaded>,
    /// The frame that the slider is at.
    pub frame: usize,
    pub frames: usize,
    pub loading: bool,
    /// Why the last frame or saved file was not loaded.
    pub error: Option<String>,
    /// All that the loader has said since the files were last read.
    pub notices: Vec<Notice>,
    /// The pixels that a rough picture has time for.
    pub rough_budget: f64,
    pub orbit: Orbit,
    /// Whether the user has taken the camera from a turntable or keyframes.
    moved: bool,
    pub windows: BTreeMap<u32, Window>,
    /// Rises with everything that a page should hear of.
    pub serial: u64,
}

/// One open page.
pub struct Window {
    pub size: Size,
    /// What it should show.
    pub shown: Shown,
    /// Whether some thread has begun to paint that.
    pub is_begun: bool,
    /// The last picture, and the `serial` at which it came.
    pub picture: Option<(Arc<Picture>, u64)>,
    /// Why no later picture came.
    pub error: Option<String>,
    asked: Instant,
}

impl State {
    pub fn new(loaded: Loaded) -> Self {
        Self {
            frame: loaded.frame,
            frames: loaded.frame + 1,
            loading: false,
            error: None,
            notices: Vec::new(),
            rough_budget: paint::FIRST_BUDGET,
            orbit: Orbit::new(loaded.camera, &loaded.scene),
            moved: false,
            windows: BTreeMap::new(),
            serial: 1,
            loaded: Arc::new(loaded),
        }
    }

    /// Notes that a window is open, whether it is new or not.
    pub fn hear_from(&mut self, id: u32) -> Result<()> {
        if let Some(window) = self.windows.get_mut(&id) {
            window.asked = Instant::now();
            return Ok(());
        }
        self.windows.retain(|_, window| window.is_watched());
        if self.windows.len() == MOST_WINDOWS {
            return Err(Error::new(format!("{MOST_WINDOWS} windows are open already")).help("close one of them"));
        }
        let size = Size::Scene;
        let shown = self.shown_at(size);
        self.windows
            .insert(id, Window { size, shown, is_begun: false, picture: None, error: None, asked: Instant::now() });
        Ok(())
    }

    /// Does what `request` asks. `way_out` is the factor on the camera's distance that takes it out of a solid.
    pub fn apply(&mut self, request: &Request, way_out: Option<f64>) {
        let Some(window) = self.windows.get_mut(&request.window) else { return };
        window.size = request.size.unwrap_or(window.size);
        let size = window.size;
        if let Some(frame) = request.frame.filter(|&frame| frame != self.frame) {
            self.frame = frame;
            self.loading = true;
        }
        if request.reset {
            self.reset();
        }
        let shown = self.shown_at(size);
        let crop_share = f64::from(shown.cropped_size()[1]) / f64::from(shown.size[1]);
        way_out.into_iter().for_each(|factor| self.orbit.dolly(factor));
        request.orbit.into_iter().for_each(|drag| self.orbit.turn(drag));
        request.pan.into_iter().for_each(|drag| self.orbit.pan(drag.map(|way| way * crop_share), shown.size));
        request.zoom.into_iter().for_each(|doublings| self.orbit.zoom(doublings.exp2()));
        if request.moves().next().is_some() || way_out.is_some() {
            self.moved = true;
            self.orbit.drop_file_planes();
        }
        self.refresh_windows();
    }

    /// Shows a newly loaded frame or file. Each is framed on itself, so taking its camera would make the view jump.
    pub fn show(&mut self, loaded: Loaded) {
        let may_move = loaded.scene.moves_camera() || loaded.scene.camera.file_camera.is_some();
        let is_played = may_move && loaded.frame != self.loaded.frame && !self.moved;
        let follows = is_played || loaded.has_other_camera_than(&self.loaded);
        self.loaded = Arc::new(loaded);
        self.error = None;
        if follows {
            self.reset();
        }
        self.refresh_windows();
    }

    /// Where the camera stands, if the way to the scene's focus was opened for another place.
    pub fn unserved_eye(&self) -> Option<DVec3> {
        let Loaded { scene, eye, camera, .. } = &*self.loaded;
        let now = self.orbit.camera([scene.image.width, scene.image.height]).from;
        (scene.has_focus() && now.distance(*eye) > 1e-6 * camera.from.distance(camera.to)).then_some(now)
    }

    /// Gives a window its `picture` of `shown`, unless it has gone on to something else.
    pub fn publish(&mut self, id: u32, shown: &Shown, picture: Result<Picture>) {
        let Some(window) = self.windows.get_mut(&id) else { return };
        // While another window drags, a rough picture is outdated before it is done, and still the best there is.
        let is_best = window.picture.as_ref().is_none_or(|(old, _)| !old.shown.is_current());
        if shown.is_current() || is_best {
            window.error = picture.as_ref().err().map(Error::to_string);
            if let Ok(picture) = picture {
                window.picture = Some((Arc::new(picture), self.serial + 1));
            }
        }
    }

    fn reset(&mut self) {
        self.orbit = Orbit::new(self.loaded.camera, &self.loaded.scene);
        self.moved = false;
    }

    fn shown_at(&self, size: Size) -> Shown {
        let image = &self.loaded.scene.image;
        let (size, crop) = match size {
            Size::Window(pixels) => (pixels, None),
            Size::Scene => ([image.width, image.height], image.crop),
        };
        Shown { loaded: self.loaded.clone(), camera: self.orbit.camera(size), size, crop, outdated: Arc::default() }
    }

    fn refresh_windows(&mut self) {
        let all: Vec<_> = self.windows.values().map(|window| self.shown_at(window.size)).collect();
        for (window, shown) in self.windows.values_mut().zip(all) {
            if !shown.is_like(&window.shown) {
                std::mem::replace(&mut window.shown, shown).outdated.store(true, Relaxed);
                window.is_begun = false;
            }
        }
        // A window that went without a word would keep an old scene in memory.
        self.windows.retain(|_, window| window.is_begun || window.is_watched());
    }
}

impl Window {
    /// Whether its page is still open.
    pub fn is_watched(&self) -> bool {
        self.asked.elapsed() < SILENCE
    }

    /// What the caller must paint, if nobody has begun to.
    pub fn begin(&mut self) -> Option<Shown> {
        (!std::mem::replace(&mut self.is_begun, true)).then(|| self.shown.clone())
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        self.shown.outdated.store(true, Relaxed);
    }
}
