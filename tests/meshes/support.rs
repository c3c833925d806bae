//! Scratch files, and ways to look at a model.

use spherule::{
    Result,
    formats::mesh::{self, Model},
    glam::DVec3,
    stage::{ImageTexture, Material, Mesh, Principled, Shapes, Texture, Textured},
};
use std::{
    fs,
    io::{Cursor, Write},
    path::PathBuf,
};

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        // Overwriting makes some file systems flush, and the tests would wait on the disk.
        _ = fs::remove_file(&path);
        fs::write(&path, content).unwrap();
        path
    }

    pub fn read(&self, name: &str, content: impl AsRef<[u8]>) -> Result<Model> {
        mesh::read(&self.write(name, content))
    }
}

pub fn read(name: &str, content: impl AsRef<[u8]>) -> Model {
    Folder::new().read(name, content).unwrap()
}

#[track_caller]
pub fn assert_refused(name: &str, content: impl AsRef<[u8]>, expected: &str) {
    let error = Folder::new().read(name, content).unwrap_err().to_string();
    assert!(error.contains(name) && error.contains(expected), "{error}");
}

pub fn mesh(model: &Model) -> &Mesh {
    let Shapes::Mesh(mesh) = &model.parts[0].shapes else { panic!("not a mesh") };
    mesh
}

/// The corners of every triangle of every copy, in the world.
pub fn corners(model: &Model) -> Vec<[[f64; 3]; 3]> {
    let mut all = Vec::new();
    for part in &model.parts {
        let Shapes::Mesh(mesh) = &part.shapes else { panic!("not a mesh") };
        for copy in &part.placements {
            let place = |at: u32| copy.transform.transform_point3(part.origin + mesh.positions[at as usize].as_dvec3());
            all.extend(mesh.triangles.iter().map(|triangle| triangle.map(|at| place(at).to_array())));
        }
    }
    all
}

/// Each triangle's normal, as long as its area.
pub fn areas(model: &Model) -> Vec<DVec3> {
    corners(model).iter().map(|it| it.map(DVec3::from)).map(|[a, b, c]| (b - a).cross(c - a) / 2.0).collect()
}

pub fn material(model: &Model, triangle: usize) -> &Material {
    &model.materials[model.parts[0].materials.of(triangle) as usize]
}

pub fn principled(model: &Model, triangle: usize) -> &Principled {
    let Material::Principled(surface) = material(model, triangle) else { panic!("not principled") };
    surface
}

pub fn image_of<T>(value: &Textured<T>) -> &ImageTexture {
    let Some(Texture::Image(image)) = &value.texture else { panic!("no picture") };
    image
}

pub fn encoded(image: impl Into<image::DynamicImage>, format: image::ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// A PNG of one colour.
pub fn png(color: [u8; 4]) -> Vec<u8> {
    encoded(image::RgbaImage::from_pixel(2, 2, image::Rgba(color)), image::ImageFormat::Png)
}

pub fn gzip(content: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(content.as_ref()).unwrap();
    encoder.finish().unwrap()
}

/// The same text as other systems save it.
pub fn as_saved(text: &str) -> Vec<Vec<u8>> {
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace('\n', " \n\n"),
        text.replace(' ', "\t"),
        text.trim_end().to_owned(),
        text.to_uppercase(),
        format!("\u{feff}{text}"),
    ];
    texts.into_iter().map(String::into_bytes).chain([utf16, gzip(text)]).collect()
}

pub const TRIANGLE: [[f64; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
