//! Mesh, PLY and picture readers, on files that the tests write.

mod damage;
mod gltf;
mod gltf_faces;
mod gltf_lobes;
mod gltf_materials;
mod gltf_packed;
mod gltf_uvs;
mod mtl;
mod obj;
mod pictures;
mod ply;
mod stl;
mod support;
