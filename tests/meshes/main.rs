//! Mesh, PLY and picture readers, on files that the tests write.

mod damage;
mod gltf;
mod gltf_faces;
mod gltf_materials;
mod mtl;
mod obj;
mod pictures;
mod ply;
mod stl;
mod support;
