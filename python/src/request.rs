//! One run of `render`: its flags, its data, and what Python is told meanwhile.

use crate::{
    data::{Points, Triangles},
    exception,
    picture::Rendering,
    worker::Task,
};
use pyo3::{prelude::*, types::PyList};
use spherule::{
    Error, ErrorKind, Result,
    cli::embedded::{self, BuiltViews, Calibration, Monitor, Subject},
    data,
    scene::{Mesh, Particles},
};
use std::{
    ffi::OsString,
    path::PathBuf,
    sync::{Arc, mpsc},
    thread,
    time::Duration,
};

/// How long Ctrl-C waits for the work to stop. Loading and building only stop when they are done.
const PATIENCE: Duration = Duration::from_millis(150);

#[pyclass(frozen, get_all, module = "spherule._native")]
pub struct Flag {
    name: String,
    value_name: Option<String>,
    choices: Vec<String>,
    help: String,
}

/// Every flag of `spherule render`.
#[pyfunction]
pub fn flags() -> Vec<Flag> {
    let flag = |embedded::Flag { name, value_name, choices, help }| Flag { name, value_name, choices, help };
    embedded::flags().into_iter().map(flag).collect()
}

/// A `_data.Description`.
#[derive(FromPyObject)]
struct Description<'py> {
    input: Option<PathBuf>,
    particles: Vec<(Bound<'py, PyAny>, Vec<String>)>,
    meshes: Vec<(Bound<'py, PyAny>, Vec<String>)>,
    overrides: Vec<String>,
}

/// A worker's wish for a frame that only Python can read.
struct FrameWish {
    read: Arc<Py<PyAny>>,
    index: usize,
    reply: mpsc::Sender<data::Points>,
}

#[pyclass(frozen, module = "spherule._native")]
pub struct Request(Arc<embedded::Request>);

#[pymethods]
impl Request {
    #[new]
    fn new(py: Python<'_>, words: Vec<OsString>) -> PyResult<Self> {
        embedded::Request::parse(words).map(|request| Self(request.into())).map_err(|error| exception(py, &error))
    }

    #[getter]
    fn is_movie(&self) -> bool {
        self.0.is_movie()
    }

    fn picture(&self, description: Description<'_>, display: &Bound<'_, PyAny>) -> PyResult<Rendering> {
        let (rendering, samples) = self.run(description, display, embedded::Request::picture)?;
        Ok(Rendering { rendering: rendering.into(), threads: self.0.threads(), samples })
    }

    fn part(&self, description: Description<'_>, display: &Bound<'_, PyAny>) -> PyResult<PathBuf> {
        self.run(description, display, embedded::Request::part)
    }

    fn movie(&self, description: Description<'_>, display: &Bound<'_, PyAny>) -> PyResult<PathBuf> {
        self.run(description, display, embedded::Request::movie)
    }

    fn views(&self, description: Description<'_>, display: &Bound<'_, PyAny>) -> PyResult<Views> {
        let built = self.run(description, display, embedded::Request::views)?;
        Ok(Views { request: Self(self.0.clone()), built: built.into() })
    }
}

/// A scene that is built for its views.
#[pyclass(frozen, module = "spherule._native")]
pub struct Views {
    request: Request,
    built: Arc<BuiltViews>,
}

/// A view's number, matrix, focal lengths and principal point.
type Camera = (usize, [[f64; 4]; 4], [f64; 2], [f64; 2]);

#[pymethods]
impl Views {
    fn cameras(&self) -> Vec<Camera> {
        let camera = |&(number, it): &(usize, Calibration)| (number, it.matrix, it.focal_lengths, it.principal_point);
        self.built.views.iter().map(camera).collect()
    }

    fn render(&self, number: usize, display: &Bound<'_, PyAny>) -> PyResult<Rendering> {
        let built = self.built.clone();
        let work = move |request: &embedded::Request, monitor: &Monitor| request.view(&built, number, monitor);
        let (rendering, samples) = self.request.watch(display, mpsc::channel().1, work)?;
        Ok(Rendering { rendering: rendering.into(), threads: self.request.0.threads(), samples })
    }
}

impl Request {
    fn run<T: Send + 'static>(
        &self,
        description: Description<'_>,
        display: &Bound<'_, PyAny>,
        work: fn(&embedded::Request, Subject, &Monitor) -> Result<T>,
    ) -> PyResult<T> {
        let (sender, wishes) = mpsc::channel();
        let subject = description.into_subject(&sender)?;
        self.watch(display, wishes, move |request, monitor| work(request, subject, monitor))
    }

    /// Waits for `work`, and meanwhile shows its progress and reads the frames that it `wishes` for.
    fn watch<T: Send + 'static>(
        &self,
        display: &Bound<'_, PyAny>,
        wishes: mpsc::Receiver<FrameWish>,
        work: impl FnOnce(&embedded::Request, &Monitor) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let py = display.py();
        let monitor = Arc::new(Monitor::new(display.getattr("shows_pictures")?.extract()?));
        let request = self.0.clone();
        let shared = monitor.clone();
        let task = Task::start(request.threads(), move || work(&request, &shared));
        let task = task.map_err(|error| exception(py, &error))?;
        let outcome = task.wait(py, &mut || {
            if let Ok(FrameWish { read, index, reply }) = wishes.try_recv() {
                reply.send(read.bind(py).call1((index,))?.extract::<Points>()?.into()).ok();
            }
            show(&monitor, display)
        });
        match outcome {
            Ok(outcome) => show(&monitor, display).and(outcome.map_err(|error| exception(py, &error))),
            Err(interruption) => {
                monitor.stop();
                drop(wishes);
                task.abandon(py, PATIENCE, &|| self.0.has_checkpoint() && monitor.has_work_at_risk())?;
                Err(interruption)
            }
        }
    }
}

fn show(monitor: &Monitor, display: &Bound<'_, PyAny>) -> PyResult<()> {
    for notice in monitor.take_notices() {
        display.call_method1(if notice.is_note() { "note" } else { "warn" }, (notice.text(),))?;
    }
    if let Some(png) = monitor.take_preview() {
        display.call_method1("preview", (png,))?;
    }
    display.call_method1("progress", monitor.status()).map(drop)
}

impl Description<'_> {
    fn into_subject(self, wishes: &mpsc::Sender<FrameWish>) -> PyResult<Subject> {
        let mut subject = Subject { input: self.input, overrides: self.overrides, ..Subject::default() };
        for (source, keys) in self.particles {
            let entry = match source.extract::<PathBuf>() {
                Ok(path) => Particles::new(path),
                Err(_) if source.is_instance_of::<PyList>() => data::ParticleData::Files(source.extract()?).into(),
                Err(_) if source.hasattr("read")? => frames(&source, wishes.clone())?.into(),
                Err(_) => data::Points::from(source.extract::<Points>()?).into(),
            };
            subject.particles.push((entry, keys));
        }
        for (source, keys) in self.meshes {
            let entry = match source.extract::<PathBuf>() {
                Ok(path) => Mesh::new(path),
                Err(_) => data::Triangles::from(source.extract::<Triangles>()?).into(),
            };
            subject.meshes.push((entry, keys));
        }
        Ok(subject)
    }
}

/// The frames of a `_data.Frames`, which the calling thread reads whenever a worker wishes.
fn frames(source: &Bound<'_, PyAny>, wishes: mpsc::Sender<FrameWish>) -> PyResult<data::Frames> {
    let read = Arc::new(source.getattr("read")?.unbind());
    let caller = thread::current();
    Ok(data::Frames::new(source.getattr("count")?.extract()?, move |index| {
        let (reply, frame) = mpsc::channel();
        wishes.send(FrameWish { read: read.clone(), index, reply }).ok();
        caller.unpark();
        frame.recv().map_err(|_| Error::new("the render was stopped").with_kind(ErrorKind::Cancelled))
    }))
}
