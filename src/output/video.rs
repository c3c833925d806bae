//! MP4 files, through the user's `ffmpeg`.

use super::{Destination, Look};
use crate::{Error, Result};
use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

/// An MP4 file that can be written.
pub(crate) struct Video {
    pub(crate) destination: Destination,
}

impl Video {
    /// Whether `path` names a video.
    pub(crate) fn is_named_by(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("mp4"))
    }

    pub(crate) fn new(path: &Path, look: &Look) -> Result<Self> {
        if look.transparent {
            return Err(Error::new("MP4 cannot hold transparency").in_file(path).help("write frame_####.png"));
        }
        Ok(Self { destination: Destination::new(path)? })
    }

    /// Says how to get `ffmpeg` if it cannot be run.
    pub(crate) fn find_encoder() -> Result<()> {
        Command::new("ffmpeg").arg("-version").output().map(drop).map_err(cannot_run)
    }

    /// Encodes PNG files of `size` in the order given. It fails, leaving the old video, once `stop` says so.
    pub(crate) fn encode(&self, frames: &[PathBuf], size: [u32; 2], fps: f64, stop: impl Fn() -> bool) -> Result<()> {
        // Players want even sides and the colours of HD video. The last row or column is repeated if need be.
        let [right, bottom] = size.map(|side| side % 2);
        let filters = format!(
            "pad=iw+{right}:ih+{bottom},fillborders=right={right}:bottom={bottom}:mode=smear,\
             scale=out_color_matrix=bt709,format=yuv420p"
        );
        let encoded = self.destination.replace(|temporary| {
            let mut ffmpeg = Command::new("ffmpeg")
                .args("-loglevel error -xerror -f image2pipe -codec:v png -framerate".split(' '))
                .args([&fps.to_string(), "-i", "-", "-vf", &filters])
                .args("-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1".split(' '))
                .args(["-threads", &rayon::current_num_threads().min(16).to_string()])
                // libx264 reads -crf; a build without it falls back to MPEG-4, which reads -q.
                .args("-crf 18 -q:v 2 -movflags +faststart -f mp4 -y".split(' '))
                .arg(temporary.path())
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::piped())
                .spawn()
                .map_err(cannot_run)?;
            let (mut pipe, mut log) = ffmpeg.stdin.take().zip(ffmpeg.stderr.take()).expect("they were piped");
            // In a file, the complaint of a full disk would be lost to that disk.
            let listener = std::thread::Builder::new().spawn(move || {
                let mut said = Vec::new();
                log.read_to_end(&mut said).ok();
                said
            })?;
            let fed = frames.iter().try_for_each(|frame| {
                if stop() {
                    ffmpeg.kill()?;
                }
                let copied = File::open(frame).and_then(|mut file| io::copy(&mut file, &mut pipe));
                copied.map(drop).map_err(|error| Error::new(error).in_file(frame))
            });
            drop(pipe);
            let status = ffmpeg.wait()?;
            if status.success() {
                return fed;
            }
            let said = listener.join().unwrap_or_default();
            Err(Error::new(format!("ffmpeg failed ({status}): {}", String::from_utf8_lossy(&said).trim()))
                .help("the frames are kept, so running this again only encodes"))
        });
        encoded.map_err(|error| error.in_file(self.destination.path()))
    }
}

fn cannot_run(error: io::Error) -> Error {
    Error::new(format!("MP4 needs ffmpeg, which cannot be run: {error}"))
        .help("install it (apt install ffmpeg, or conda install -c conda-forge ffmpeg), or write frame_####.png")
}
