//! A file that we do not read is named for what it is, wherever it is given.

use crate::support::{Folder, SCENE, text, trajectory};

const POINTER: &str = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12345\n";
const PAGE: &str = "\n\n<!DOCTYPE html>\n<html lang=\"en\">\n<title>Sign in</title>\n";

/// The start of a zip archive whose first member has this name.
fn zip(member: &str) -> Vec<u8> {
    [&b"PK\x03\x04"[..], &[0; 22], &[member.len() as u8, 0, 0, 0], member.as_bytes()].concat()
}

#[test]
fn content_names_a_file_whatever_its_extension() {
    let folder = Folder::with(SCENE);
    let files: [(&[u8], &str); 23] = [
        (POINTER.as_bytes(), "git lfs pull"),
        (b"/annex/objects/SHA256E-s12--ab.xtc\n", "git annex get"),
        (b"../../.git/annex/objects/a/b/SHA256E-s12--ab.xtc", "git annex get"),
        (PAGE.as_bytes(), "HTML"),
        (b"404: Not Found", "download the file again"),
        (&zip("3D/3dmodel.model"), "3MF"),
        (&zip("xl/workbook.xml"), "Excel"),
        (&zip("positions.npy"), ".npz"),
        (&zip("notes.txt"), "zip"),
        (b"LookAt 0 0 5  0 0 0  0 1 0\nCamera \"perspective\"\nWorldBegin\n", "pbrt"),
        (b"<?xml version=\"1.0\"?>\n<!-- a > b -->\n<scene version=\"3.0.0\">\n", "Mitsuba"),
        (b"\xef\xbb\xbf<?xml version=\"1.0\"?><COLLADA xmlns=\"x\">", "COLLADA"),
        (b"Kaydara FBX Binary  \0\x1a\0", "FBX"),
        (b"#usda 1.0\n", "USD"),
        (b"BLENDER-v306REND\0\0", "Blender"),
        (b"ISO-10303-21;\nHEADER;\n", "STEP"),
        (b"\xfd7zXZ\0\0\x04", "xz"),
        (b"\x28\xb5\x2f\xfd\x04", "zstd"),
        (b"BZh11AY&SY\x01\0", "bzip2"),
        (b"\x89HDF\r\n\x1a\n", "HDF5"),
        (b"CDF\x02\0\0", "NetCDF"),
        (b"PAR1\x15\x04", "Parquet"),
        (b"LASF\0\0", "LAS"),
    ];
    for (content, words) in files {
        for name in ["a", "a.obj", "a.csv", "a.pdb"] {
            folder.write(name, content);
            folder.refuses(&format!("info {name}"), words);
        }
        folder.refuses("render scene.toml --env a", words);
        folder.refuses("render scene.toml --set mesh.0.file=a.obj", words);
    }
}

#[test]
fn an_extension_names_what_content_does_not() {
    let folder = Folder::with(SCENE);
    folder.write("a.blend", b"\x28\xb5\x2f\xfd\x04");
    folder.refuses("info a.blend", "Blender");
    folder.write("a.3MF", zip("[Content_Types].xml"));
    folder.refuses("info a.3MF", "3MF model");
    folder.write("a.pbrt", "Include \"geometry.pbrt\"\n");
    folder.refuses("info a.pbrt", "pbrt scene");
}

#[test]
fn a_title_is_not_taken_for_a_signature() {
    let folder = Folder::with(SCENE);
    folder.write("a.gro", "PAR1 in water\n1\n    1ALA     CA    1   0.100   0.200   0.300\n1 1 1\n");
    folder.run("info a.gro");
    let corners = [0f32, 0., 1., 0., 0., 0., 1., 0., 0., 0., 1., 0.].map(f32::to_le_bytes);
    folder.write("a.stl", [&b"BLENDER"[..], &[0; 73], &[1, 0, 0, 0], corners.as_flattened(), &[0; 2]].concat());
    folder.run("info a.stl");
}

#[test]
fn a_placeholder_is_named_where_another_file_refers_to_it() {
    let folder = Folder::with(SCENE);
    folder.write("a.xyz", trajectory(1));
    let triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\n";
    folder.write("textured.obj", format!("mtllib a.mtl\n{triangle}"));
    folder.write("a.mtl", "newmtl a\nmap_Kd absent\n");
    folder.write("plain.obj", format!("mtllib absent\n{triangle}"));
    folder.write(
        "a.gltf",
        r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
            "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "absent", "byteLength": 36}]}"#,
    );
    for (content, words) in [(POINTER, "git lfs pull"), (PAGE, "download the file again")] {
        folder.write("absent", content);
        for input in ["textured.obj", "plain.obj", "a.gltf", "a.xyz --topology absent"] {
            let said = text(&folder.command(&format!("render {input} --size 4x4 -o a.png")).output().unwrap().stderr);
            assert!(said.contains(words), "{input}: {said}");
        }
    }
}

#[test]
fn a_link_that_git_annex_has_not_filled_is_named() {
    let folder = Folder::with(SCENE);
    std::os::unix::fs::symlink(".git/annex/objects/a/b/SHA256E-s12--ab.xtc", folder.path("a.xtc")).unwrap();
    let error = spherule::internals::formats::detect(&folder.path("a.xtc")).unwrap_err();
    assert!(error.to_string().contains("git annex get"), "{error}");
}
