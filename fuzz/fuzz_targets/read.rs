//! Reads any bytes as a file named by `FUZZ_EXTENSION`, and checks what a reader promises of its result.

#![no_main]

use spherule::{
    formats::mesh,
    internals::formats::{
        detect,
        particles::{Frame, Trajectory, Wanted},
        picture::{self, Encoding},
    },
};
use spherule::{scene::Scene, stage::Texels};
use std::{
    env, fs,
    path::{Path, PathBuf},
    sync::LazyLock,
};

/// `fuzz/run` gives each run a `TMPDIR` of its own.
static FOLDER: LazyLock<PathBuf> = LazyLock::new(env::temp_dir);

libfuzzer_sys::fuzz_target!(init: use_one_thread(), |bytes: &[u8]| {
    let extension = env::var("FUZZ_EXTENSION").unwrap_or_default();
    let path = FOLDER.join("fuzzed").with_extension(&extension);
    // Writing over a file would wait for the disk.
    fs::remove_file(&path).ok();
    fs::write(&path, bytes).unwrap();
    _ = match extension.as_str() {
        "psf" => read_particles(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/particles/samples/water.xyz"), Some(&path)),
        "bmp" | "exr" | "hdr" | "jpg" | "pfm" | "png" | "ppm" | "tga" | "webp" => read_picture(&path),
        "toml" => Scene::parse(&String::from_utf8_lossy(bytes), &path, &[""; 0]).map(drop),
        "drc" => read_draco(bytes.len()),
        "mtl" => read_library(),
        _ if detect(&path).is_ok_and(|format| format.is_mesh()) => read_mesh(&path),
        _ => read_particles(&path, None),
    };
});

/// What an input covers must not depend on how threads meet.
fn use_one_thread() {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
}

/// Nor on the keys of hash maps, which `std` takes from this function in place of the C library's.
///
/// # Safety
/// `buffer` has room for `length` bytes.
#[unsafe(no_mangle)]
unsafe extern "C" fn getrandom(buffer: *mut u8, length: usize, _flags: u32) -> isize {
    // SAFETY: as the caller promises.
    unsafe { buffer.write_bytes(0, length) };
    length as isize
}

fn read_picture(path: &Path) -> spherule::Result<()> {
    let picture = picture::read(path, Encoding::Srgb)?;
    let count = match &picture.texels {
        Texels::Srgb8(texels) | Texels::Linear8(texels) => texels.len(),
        Texels::Float(texels) => {
            assert!(texels.as_flattened().iter().all(|value| value.is_finite() && *value >= 0.0));
            texels.len()
        }
        _ => panic!("count this kind of texel too"),
    };
    assert_eq!(count, picture.width as usize * picture.height as usize);
    Ok(())
}

fn read_library() -> spherule::Result<()> {
    let path = &FOLDER.join("fuzzed-user.obj");
    if !path.exists() {
        fs::write(path, "mtllib fuzzed.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")?;
    }
    read_mesh(path)
}

/// Reads the stream through a glTF file, so that every change to it reaches the decoder.
fn read_draco(length: usize) -> spherule::Result<()> {
    let path = &FOLDER.join("fuzzed-user.gltf");
    fs::remove_file(path).ok();
    fs::write(path, include_str!("draco.gltf.in").replace("LENGTH", &length.to_string()))?;
    read_mesh(path)
}

fn read_mesh(path: &Path) -> spherule::Result<()> {
    // This follows every index.
    mesh::read(path)?.bounds();
    Ok(())
}

fn read_particles(path: &Path, topology: Option<&Path>) -> spherule::Result<()> {
    let mut file = Trajectory::open(path, topology)?;
    let first = file.frame(0, &Wanted::default())?;
    let wanted = Wanted { columns: first.column_names.clone(), ..Wanted::default() };
    let last = file.frame_count()? - 1;
    check(&file.frame(last, &wanted)?);
    let again = file.frame(0, &wanted)?;
    check(&again);
    assert!(again.spheres == first.spheres, "a frame depends on what was read before it");
    Ok(())
}

fn check(frame: &Frame) {
    let count = frame.spheres.len();
    assert!(frame.origin.is_finite() && frame.spheres.as_flattened().iter().all(|value| value.is_finite()));
    assert!(frame.columns.iter().all(|column| column.values.len() == count));
    assert!(frame.colors.is_empty() || frame.colors.len() == count);
    assert!(frame.bonds.as_flattened().iter().all(|&atom| (atom as usize) < count));
    assert!(frame.cell.is_none_or(|cell| cell.corner.is_finite() && cell.edges.iter().all(|edge| edge.is_finite())));
    for labels in [&frame.elements, &frame.types, &frame.chains, &frame.residues, &frame.subunits].into_iter().flatten()
    {
        assert!(
            labels.indices.len() == count && labels.indices.iter().all(|&name| (name as usize) < labels.names.len())
        );
    }
}
