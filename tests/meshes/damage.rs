//! Cut and corrupted files give an error or a sound result, and never a panic.

use crate::{gltf, gltf_packed, mtl, obj, pictures, ply, stl, support::*};
use exr::prelude::{Blocks, Compression, Vec2};
use rand::{RngExt, SeedableRng};
use spherule::{
    formats::mesh::Model,
    internals::formats::{
        picture::{self, Encoding},
        ply::read_points,
    },
    stage::{Materials, Shapes},
};

/// Copies of `clean`, cut short or with a few bytes changed. `SPHERULE_DAMAGE` sets how many, for a longer search.
fn damaged(clean: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let rounds = std::env::var("SPHERULE_DAMAGE").map_or(400, |rounds| rounds.parse().unwrap());
    let mut random = rand_pcg::Pcg32::seed_from_u64(3);
    (0..rounds).map(move |round| {
        let mut bytes = clean.to_vec();
        for _ in 0..=round % 3 {
            let at = random.random_range(0..bytes.len());
            // A digit for a digit keeps text well formed, so the damage gets past the syntax.
            let digit = bytes[at..].iter().position(u8::is_ascii_digit).map_or(at, |next| at + next);
            match round % 4 {
                0 => bytes.truncate(at + 1),
                1 => bytes[at] = random.random(),
                2 => bytes[at] = [0, 0xff, 0x7f, b'-', b'\n', b' '][random.random_range(0..6)],
                _ => bytes[digit] = random.random_range(b'0'..=b'9'),
            }
        }
        bytes
    })
}

fn assert_sound(model: &Model) {
    for part in &model.parts {
        let Shapes::Mesh(mesh) = &part.shapes else { panic!("not a mesh") };
        let vertices = mesh.positions.len();
        let triangles = mesh.triangles.len();
        assert!(mesh.triangles.as_flattened().iter().all(|&at| (at as usize) < vertices));
        assert!([mesh.normals.len(), mesh.uvs.len(), mesh.colors.len()].iter().all(|len| [0, vertices].contains(len)));
        assert!([0, triangles].contains(&part.colors.len()));
        assert!(part.materials.as_slice().iter().all(|&at| (at as usize) < model.materials.len()));
        assert!(!matches!(&part.materials, Materials::Each(each) if each.len() != triangles));
    }
    assert!(model.triangles() > 0 && !model.bounds().min.is_nan());
}

#[test]
fn meshes_survive() {
    let others = [
        ("a.obj", obj::SAMPLE.into()),
        ("a.obj.gz", gzip(obj::SAMPLE)),
        ("a.stl", stl::SAMPLE.into()),
        ("a.stl", stl::binary(b"COLOR=abcd", &[1, 2])),
        ("a.glb", gltf::sample().glb()),
        ("a.gltf", gltf::sample().text(None).into()),
    ];
    let others = others.into_iter().chain(gltf_packed::samples().map(|glb| ("a.glb", glb)));
    let folder = Folder::new();
    for (name, clean) in ply::FORMATS.map(|format| ("a.ply", ply::sample(format))).into_iter().chain(others) {
        assert_sound(&folder.read(name, &clean).unwrap());
        for bytes in damaged(&clean) {
            match folder.read(name, bytes) {
                Ok(model) => assert_sound(&model),
                Err(error) => assert!(error.file().is_some(), "{error}"),
            }
        }
    }
    damaged(mtl::SAMPLE.as_bytes()).for_each(|bytes| assert_sound(&mtl::read_library(&folder, bytes)));
}

#[test]
fn every_cut_of_a_file_with_a_length_is_refused() {
    let folder = Folder::new();
    let files = [ply::sample(ply::FORMATS[1]), stl::binary(b"", &[0; 2]), gltf::Gltf::new().glb(), gzip(obj::SAMPLE)];
    for (name, clean) in ["a.ply", "a.stl", "a.glb", "a.obj.gz"].into_iter().zip(files) {
        (0..clean.len()).for_each(|end| assert!(folder.read(name, &clean[..end]).is_err(), "{name} cut at {end}"));
    }
}

#[test]
fn points_survive() {
    let folder = Folder::new();
    for clean in ply::FORMATS.map(ply::sample) {
        let frames = damaged(&clean).filter_map(|bytes| read_points(&folder.write("a.ply", bytes), &["y".into()]).ok());
        frames.for_each(|frame| assert!(frame.spheres.as_flattened().iter().all(|value| value.is_finite())));
    }
}

#[test]
fn pictures_survive() {
    let compressions = [Compression::RLE, Compression::ZIP16, Compression::PIZ, Compression::B44, Compression::PXR24];
    let exrs = compressions.into_iter().zip([Blocks::ScanLines, Blocks::Tiles(Vec2(8, 8))].into_iter().cycle());
    let exrs = exrs.map(|(compression, blocks)| pictures::exr(&["R", "G", "B"], compression, blocks));
    let others = [pictures::hdr(), b"Pf\n1 2\n-1\nabcdefgh".to_vec(), b"P3 1 1 255 1 2 3".to_vec()];
    for clean in pictures::BYTE_FORMATS.map(|it| encoded(pictures::ramp(), it)).into_iter().chain(exrs).chain(others) {
        for picture in damaged(&clean).filter_map(|bytes| picture::decode(&bytes, Encoding::Srgb).ok()) {
            assert!(picture.texel(picture.width as usize * picture.height as usize - 1).w <= 1.0);
        }
    }
}
