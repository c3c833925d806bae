//! A mesh in memory.

use super::Array;

/// Vertices, and the faces between them.
#[derive(Debug, Clone, PartialEq)]
pub struct Triangles {
    pub(crate) vertices: Array,
    pub(crate) faces: Array,
    pub(crate) normals: Option<Array>,
    pub(crate) uvs: Option<Array>,
    pub(crate) vertex_colors: Option<Array>,
    pub(crate) face_colors: Option<Array>,
    pub(crate) texture: Option<Array>,
}

impl Triangles {
    /// Rows of x, y and z, and rows of three or more corners: numbers of vertices from 0, counter-clockwise.
    pub fn new(vertices: impl Into<Array>, faces: impl Into<Array>) -> Self {
        Self {
            vertices: vertices.into(),
            faces: faces.into(),
            normals: None,
            uvs: None,
            vertex_colors: None,
            face_colors: None,
            texture: None,
        }
    }

    /// Gives each vertex a normal. Without them the faces are flat.
    pub fn normals(self, normals: impl Into<Array>) -> Self {
        Self { normals: Some(normals.into()), ..self }
    }

    /// Gives each vertex a place in the texture, with (0, 0) at its bottom left.
    pub fn uvs(self, uvs: impl Into<Array>) -> Self {
        Self { uvs: Some(uvs.into()), ..self }
    }

    /// Gives each vertex an sRGB colour: three numbers up to 1 or 255, and perhaps an alpha that is not drawn.
    pub fn vertex_colors(self, colors: impl Into<Array>) -> Self {
        Self { vertex_colors: Some(colors.into()), ..self }
    }

    /// Gives each face such a colour.
    pub fn face_colors(self, colors: impl Into<Array>) -> Self {
        Self { face_colors: Some(colors.into()), ..self }
    }

    /// Paints it with such colours in the shape (height, width, 3 or 4), or (height, width) for grey; top row first.
    pub fn texture(self, pixels: impl Into<Array>) -> Self {
        Self { texture: Some(pixels.into()), ..self }
    }
}
