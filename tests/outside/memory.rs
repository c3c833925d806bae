//! Work that memory cannot hold is refused, and never aborts.

use crate::support::{Folder, SCENE, text};
use flate2::{Compression, write::GzEncoder};
use std::io::Write;

fn gzip(content: &[u8], level: Compression) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), level);
    encoder.write_all(content).unwrap();
    encoder.finish().unwrap()
}

/// Runs a command on one thread with 256 MiB under the `ulimit` of this letter.
#[cfg(target_os = "linux")]
#[track_caller]
fn capped(folder: &Folder, letter: char, arguments: &str, status: i32) -> String {
    let setup = format!("ulimit -{letter} 262144; export RAYON_NUM_THREADS=1");
    let output = folder.command_after(&setup, arguments).output().unwrap();
    assert_eq!(output.status.code(), Some(status), "{arguments}\n{}", text(&output.stderr));
    text(&output.stderr)
}

#[test]
#[cfg(target_os = "linux")]
fn ulimit_bounds_films_pictures_and_unpacked_files() {
    let folder = Folder::with(SCENE);
    folder.write("wide.ppm", [&b"P6 9000 9000 255 "[..], &[0; 4000]].concat());
    // Within the limit on gzip data, and beyond that on memory.
    folder.write("long.obj.gz", gzip(&b"# comment\n".repeat(1 << 20), Compression::fast()).repeat(25));
    for letter in ['v', 'd'] {
        capped(&folder, letter, "render scene.toml --threads 1", 0);
        for arguments in [
            "render scene.toml --threads 1 --size 4000x4000",
            "render scene.toml --threads 1 --env wide.ppm",
            "render long.obj.gz --threads 1",
            "diff wide.ppm wide.ppm",
        ] {
            let said = capped(&folder, letter, arguments, 1);
            assert!(said.contains(&format!("of the 256 MiB that `ulimit -{letter}` allows")), "{said}");
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn many_threads_leave_the_address_space_to_the_job() {
    let arguments = "render scene.toml --threads 64 --size 2000x2000 --samples 1 -o a.ppm";
    let output = Folder::with(SCENE).command_after("ulimit -v 1000000", arguments).output().unwrap();
    assert!(output.status.success(), "{}", text(&output.stderr));
}

#[test]
fn gzip_that_grows_without_end_is_refused_by_readers_of_every_kind() {
    let folder = Folder::with(SCENE);
    let spaces = gzip(&[&[b' '; (1 << 22) - 1][..], b"\n"].concat(), Compression::best()).repeat(2000);
    let ply = "ply\nformat binary_little_endian 1.0\nelement vertex 1\n\
               property float x\nproperty float y\nproperty float z\nend_header\n";
    for (name, start) in [
        ("a.obj.gz", "v 0 0 0\n"),
        ("a.gltf.gz", "{\"asset\":"),
        ("a.ply.gz", ply),
        ("a.csv.gz", "x,y,z\n0,0,0\n"),
        ("a.xyz.gz", "1\n\nC 0 0 0\n"),
    ] {
        folder.write(name, [&gzip(start.as_bytes(), Compression::fast())[..], &spaces].concat());
        let said = text(&folder.command(&format!("info {name}")).output().unwrap().stderr);
        assert!(said.contains("200 times its size"), "{name}: {said}");
    }
}
