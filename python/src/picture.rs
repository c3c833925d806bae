//! A finished picture.

use crate::worker;
use pyo3::{prelude::*, types::PyByteArray};
use spherule::{Result, render::Layers};
use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

#[pyclass(frozen, module = "spherule._native")]
pub struct Rendering {
    pub rendering: Arc<spherule::Rendering>,
    pub threads: Option<u16>,
    #[pyo3(get)]
    pub samples: u32,
}

impl Rendering {
    fn develop<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&spherule::Rendering) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let rendering = self.rendering.clone();
        worker::run(py, self.threads, move || work(&rendering))
    }
}

#[pymethods]
impl Rendering {
    #[getter]
    fn size(&self) -> (u32, u32) {
        self.rendering.size().into()
    }

    fn pixels<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyByteArray>> {
        Ok(PyByteArray::new(py, &self.develop(py, spherule::Rendering::pixels)?))
    }

    fn radiance<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyByteArray>> {
        let radiance = self.develop(py, |rendering| Ok(rendering.radiance()))?;
        Ok(PyByteArray::new(py, bytemuck::cast_slice(&radiance)))
    }

    /// Eleven words for each pixel, in the order that `_picture.py` names.
    fn layers<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyByteArray>>> {
        let words =
            self.develop(py, |rendering| Ok(rendering.layers().map(|all| Vec::from_iter(all.iter().map(words)))))?;
        Ok(words.map(|words| PyByteArray::new(py, bytemuck::cast_slice(words.as_flattened()))))
    }

    fn names(&self) -> Option<(BTreeMap<u32, String>, BTreeMap<u32, String>)> {
        self.rendering.names().map(|names| (names.parts.clone(), names.materials.clone()))
    }

    fn png(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        self.develop(py, spherule::Rendering::png)
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        self.develop(py, move |rendering| rendering.save(path))
    }
}

fn words(layers: &Layers) -> [u32; 11] {
    let Layers { center_depth, part, material, depth, id, .. } = *layers;
    let [x, y, z] = layers.normal.to_array().map(f32::to_bits);
    let [red, green, blue] = layers.albedo.to_array().map(f32::to_bits);
    [center_depth.to_bits(), part, material, x, y, z, red, green, blue, depth.to_bits(), id]
}
