//! What holds for every format: detection, gzip, cut files, seeking and threads.

use crate::*;
use flate2::{Compression, write::GzEncoder};
use spherule::internals::formats::detect;
use std::io::Write;

const TEXT: [(&str, &str); 6] = [
    ("water.xyz", "XYZ"),
    ("grains.lammpstrj", "LAMMPS dump"),
    ("peptide.pdb", "PDB"),
    ("peptide.cif", "mmCIF"),
    ("ions.gro", "GRO"),
    ("beads.csv", "columns"),
];
const BINARY: [(&str, &str); 3] = [("ramp.npy", "NumPy array"), ("ramp.xtc", "XTC"), ("ramp.dcd", "DCD")];

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// Everything in a file, last frame first.
fn everything(file: &File) -> Vec<String> {
    let mut trajectory = file.open();
    let frames = (0..trajectory.frame_count().unwrap()).rev();
    frames.map(|index| format!("{:?}", trajectory.frame(index, &Wanted::default()).unwrap())).collect()
}

/// A dump in which atom i of frame f is at (i, f, 0.5) and has type i / 1000.
fn long_dump(frames: usize, atoms: usize) -> String {
    let frame = |f| {
        let rows: String = (0..atoms).map(|i| format!("{i} {} {i} {f} 0.5\n", i / 1000)).collect();
        format!("ITEM: TIMESTEP\n{f}\nITEM: NUMBER OF ATOMS\n{atoms}\nITEM: ATOMS id type x y z\n{rows}")
    };
    (0..frames).map(frame).collect()
}

#[test]
fn content_decides_the_format() {
    for (name, format) in TEXT.into_iter().chain(BINARY) {
        for misleading in ["a", "a.obj", "a.pdb", "a.xyz", "a.csv.gz"] {
            let file = File::new(misleading, fs::read(sample_path(name)).unwrap());
            assert_eq!(detect(&file.path).map(|found| found.name), Ok(format), "{name} as {misleading}");
        }
    }
    File::new("a.xyz", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n").refused("mesh (OBJ)");
    File::new("a.xyz", "\n").refused("empty");
    File::new("a.xtc", b"\0\0\x07\xc9\0\0\0\x0d").refused("TRR");
    File::new("notes", "Dear all,\n").refused("not a known kind");
}

#[test]
fn line_ends_encodings_and_gzip_change_nothing() {
    for (name, _) in TEXT {
        let text = sample_text(name);
        let expected = everything(&File::sample(name));
        let variants = [
            text.replace('\n', "\r\n").into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            text.trim_end().into(),
            format!("\u{feff}{text}\n\n").into_bytes(),
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            text.as_bytes().chunks(50).flat_map(gzip).collect(),
        ];
        for (index, variant) in variants.iter().enumerate() {
            assert_eq!(everything(&File::new(name, variant)), expected, "{name}, variant {index}");
        }
    }
}

#[test]
fn a_cut_anywhere_leaves_the_frames_before_it() {
    for (name, _) in TEXT[..5].iter().chain(&BINARY) {
        let whole = File::sample(name);
        let bytes = fs::read(sample_path(name)).unwrap();
        let frames: Vec<Frame> = (0..whole.open().frame_count().unwrap()).map(|index| whole.frame(index)).collect();
        let mut most = 0;
        let mut warnings = 0;
        for length in 0..bytes.len() {
            let file = File::new(name, &bytes[..length]);
            let Ok(mut cut) = Trajectory::open(&file.path, None) else { continue };
            let count = cut.frame_count().unwrap_or(0);
            // Only a first frame with no count, or a last number that has lost digits, can pass for whole.
            let notices = cut.take_notices();
            if count > 1 && !notices.iter().any(|warning| warning.text().contains("may be cut off")) {
                let last = cut.frame(count - 1, &Wanted::default()).unwrap();
                assert_eq!(last.spheres.len(), frames[count - 1].spheres.len(), "{name} cut at {length}");
                assert_eq!(cut.frame(count - 2, &Wanted::default()).unwrap().spheres, frames[count - 2].spheres);
            }
            if length > bytes.len() * 9 / 10 {
                assert!(count >= frames.len() - 1, "{name} cut at {length}");
            }
            most = most.max(count);
            warnings += notices.iter().filter(|warning| warning.text().contains("is cut off")).count();
        }
        assert!(most >= frames.len() - 1 && warnings > 20, "{name}: {warnings} warnings");
    }
}

#[test]
fn a_cut_last_frame_is_reported_once() {
    let text = long_dump(3, 2000);
    let zipped = gzip(text.as_bytes());
    for bytes in [&text.as_bytes()[..text.len() - 5], &zipped[..zipped.len() - 100]] {
        let file = File::new("dump", bytes);
        let mut dump = file.open();
        assert_eq!(dump.frame_count().unwrap(), 2);
        assert!(dump.take_notices()[0].text().contains("frame 2 is cut off"));
        let mut error = |index| dump.frame(index, &Wanted::default()).unwrap_err().to_string();
        assert!(error(2).contains("frame 2 is cut off") && error(3).contains("the last is 1"));
        assert_eq!(positions(&dump.frame(1, &Wanted::default()).unwrap())[1999].y, 1.0);
        assert!(dump.take_notices().is_empty());
    }
}

#[test]
fn a_growing_file_is_read_as_it_was_when_opened() {
    let file = File::new("dump", long_dump(2, 10_000));
    let mut dump = file.open();
    fs::write(&file.path, long_dump(3, 10_000)).unwrap();
    assert_eq!((dump.frame_count().unwrap(), file.open().frame_count().unwrap()), (2, 3));
}

#[test]
fn other_frames_are_not_parsed() {
    let text = long_dump(3, 10)
        .replace("5 0 0.5", "5 0 oops")
        .replace("TIMESTEP\n2\nITEM: NUMBER OF ATOMS\n10", "NUMBER OF ATOMS\nten");
    let file = File::new("dump", text);
    assert_eq!(positions(&file.frame(1))[5], DVec3::new(5.0, 1.0, 0.5));
    assert_eq!(file.refused("oops").line(), Some(11));
    assert!(file.open().frame_count().unwrap_err().to_string().contains("`ten`"));
}

#[test]
fn large_frames_are_the_same_on_any_number_of_threads() {
    const ATOMS: usize = 150_000;
    let text = long_dump(2, ATOMS).replace("\n77777 ", "\n\n77777 ");
    let damaged = text.replace(" 100000 1 ", " 100000 ? ").replace(" 140000 1 ", " 140000 ! ");
    let files = [File::new("dump", &text), File::new("dump.gz", gzip(text.as_bytes()))];
    let damaged = File::new("dump", damaged);
    for (threads, file) in [(1, &files[0]), (5, &files[0]), (2, &files[1])] {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let frame = file.frame(1);
            assert!(positions(&frame).into_iter().eq((0..ATOMS).map(|i| DVec3::new(i as f64, 1.0, 0.5))));
            assert!(column(&frame, "id").iter().copied().eq((0..ATOMS).map(|i| i as f32)));
            assert!(names(&frame.types).split(' ').eq((0..ATOMS).map(|i| (i / 1000).to_string())));
            assert_eq!(damaged.try_frame(1).unwrap_err().line(), Some(ATOMS as u64 + 6 + 6 + 100_001));
        });
    }
}

#[test]
fn an_endless_line_is_refused() {
    File::new("a.gro.gz", gzip(&[b'a'; 1 << 20]).repeat(100)).refused("longer than the limit");
}

#[test]
fn a_long_gzip_gives_its_frames_in_any_order() {
    let text = long_dump(40, 5000);
    let marked = format!("\u{feff}{text}");
    let members = [text.as_bytes().chunks(700_001).flat_map(gzip).collect(), vec![0; 99]].concat();
    for bytes in [gzip(text.as_bytes()), gzip(marked.as_bytes()), members, marked.into_bytes()] {
        let file = File::new("dump", bytes);
        let mut dump = file.open();
        assert_eq!(dump.frame_count().unwrap(), 40);
        for index in (0..40).map(|step| step * 17 % 40) {
            let frame = dump.frame(index, &Wanted::default()).unwrap();
            let last = frame.origin + spherule::glam::Vec3::from_slice(&frame.spheres[4999]).as_dvec3();
            assert_eq!(last, DVec3::new(4999.0, index as f64, 0.5));
        }
        assert_eq!(dump.take_notices(), []);
    }
}

#[test]
fn going_back_in_a_gzip_does_not_start_it_again() {
    let file = File::new("dump", gzip(long_dump(40, 5000).as_bytes()));
    let mut dump = file.open();
    assert_eq!(dump.frame_count().unwrap(), 40);
    fs::File::options().write(true).open(&file.path).unwrap().write_all(&[0xff; 1000]).unwrap();
    assert_eq!(dump.frame(20, &Wanted::default()).unwrap().spheres.len(), 5000);
    assert!(dump.frame(0, &Wanted::default()).unwrap_err().to_string().contains("corrupt"));
}

#[test]
fn bonds_at_the_end_of_a_large_gzip_are_found_if_they_are_drawn() {
    let atom = |at: u32| format!("HETATM{at:5}  C   UNL A   1    {at:8.3}   0.000   0.000  1.00  0.00           C\n");
    let models = format!("MODEL\n{}{}ENDMDL\n", atom(1), atom(2)).repeat(110_000);
    let mut encoder = GzEncoder::new(Vec::new(), Compression::none());
    encoder.write_all(format!("{models}CONECT    1    2\nEND\n").as_bytes()).unwrap();
    let file = File::new("a.pdb.gz", encoder.finish().unwrap());
    assert_eq!(["style = 'sticks'", ""].map(|keys| file.told(keys).unwrap().bonds.len()), [1, 0]);
}
