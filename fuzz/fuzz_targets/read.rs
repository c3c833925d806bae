//! Reads any bytes as a file named by `FUZZ_EXTENSION`, and checks what a reader promises of its result.

#![no_main]

use spherule::formats::{
    detect, mesh,
    particles::{Frame, Trajectory, Wanted},
};
use std::{env, fs, path::Path, sync::LazyLock};
use tempfile::TempDir;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let extension = env::var("FUZZ_EXTENSION").unwrap_or_default();
    let path = FOLDER.path().join("input").with_extension(&extension);
    fs::write(&path, bytes).unwrap();
    _ = match extension.as_str() {
        "psf" => read_particles(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/particles/samples/water.xyz"), Some(&path)),
        "mtl" => read_library(),
        _ if detect(&path).is_ok_and(|format| format.is_mesh()) => read_mesh(&path),
        _ => read_particles(&path, None),
    };
});

fn read_library() -> spherule::Result<()> {
    let path = FOLDER.path().join("user.obj");
    fs::write(&path, "mtllib input.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")?;
    read_mesh(&path)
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
    for labels in [&frame.elements, &frame.types, &frame.chains, &frame.residues, &frame.subunits].into_iter().flatten() {
        assert!(labels.indices.len() == count && labels.indices.iter().all(|&name| (name as usize) < labels.names.len()));
    }
}
