//! MP4 files of H.264, through the user's `ffmpeg`.

use super::{Destination, Look, png};
use crate::{Error, ErrorKind, Result, scene::Transfer};
use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::OnceLock,
};

/// The encoders of H.264 that are tried, best first. The last two come with macOS and Windows.
const ENCODERS: [&str; 4] = ["libx264", "libopenh264", "h264_videotoolbox", "h264_mf"];
/// For the encoders that have no setting of constant quality. It is enough for the grain of a render.
const BITS_PER_PIXEL: f64 = 0.5;
const BITS_PER_SECOND: [f64; 2] = [1e6, 2e8];
const HOW_TO_GET_IT: &str = "install an ffmpeg with libx264 (apt install ffmpeg, or conda install -c conda-forge \
    ffmpeg), or write frame_####.png";

/// An MP4 file that can be written.
pub(crate) struct Video {
    pub(crate) destination: Destination,
    transfer: Transfer,
    encoder: OnceLock<&'static str>,
}

impl Video {
    /// Whether `path` names a video.
    pub(crate) fn is_named_by(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("mp4"))
    }

    pub(crate) fn new(path: &Path, look: &Look) -> Result<Self> {
        if look.transparent {
            return Err(Error::new("MP4 cannot hold transparency")
                .with_kind(ErrorKind::Unsupported)
                .in_file(path)
                .help("write frame_####.png"));
        }
        let destination = Destination::new(path)?;
        if !destination.is_file() {
            return Err(Error::new("a video must be a plain file")
                .with_kind(ErrorKind::Unsupported)
                .in_file(path)
                .help("choose another path"));
        }
        Ok(Self { destination, transfer: look.transfer, encoder: OnceLock::new() })
    }

    /// Chooses the first encoder that turns a blank frame of `size` into a video at `fps`.
    pub(crate) fn try_encoder(&self, size: [u32; 2], fps: f64) -> Result<()> {
        self.encoder(size, fps).map(drop)
    }

    /// Encodes PNG files of `size` in the order given. It fails, leaving the old video, once `stop` says so.
    pub(crate) fn encode(&self, frames: &[PathBuf], size: [u32; 2], fps: f64, stop: impl Fn() -> bool) -> Result<()> {
        let mut command = self.command(self.encoder(size, fps)?, size, fps);
        let feed = |ffmpeg: &mut Child, pipe: &mut dyn io::Write| {
            frames.iter().try_for_each(|frame| {
                if stop() {
                    ffmpeg.kill()?;
                }
                let copied = File::open(frame).and_then(|mut file| io::copy(&mut file, pipe));
                copied.map(drop).map_err(|error| Error::from(error).in_file(frame))
            })
        };
        let encoded = self.destination.replace(|temporary| {
            run(command.args(["-movflags", "+faststart", "-y"]).arg(temporary.path()), feed)
                .map_err(|error| error.help("the frames are kept, so running this again only encodes"))
        });
        encoded.map_err(|error| error.in_file(self.destination.path()))
    }

    fn encoder(&self, size: [u32; 2], fps: f64) -> Result<&'static str> {
        if let Some(encoder) = self.encoder.get() {
            return Ok(encoder);
        }
        let codes = vec![0; 3 * size[0] as usize * size[1] as usize];
        let blank = |_: &mut Child, pipe: &mut dyn io::Write| png::encode(&codes, size, &Look::default(), pipe);
        let mut first_failure = None;
        for encoder in offered_encoders()? {
            // Only an MP4 in fragments can go to a pipe, and so leave no file behind.
            match run(self.command(encoder, size, fps).args(["-movflags", "+empty_moov", "-"]), blank) {
                Ok(()) => return Ok(self.encoder.get_or_init(|| encoder)),
                Err(error) => _ = first_failure.get_or_insert((encoder, error)),
            }
        }
        let [width, height] = size;
        let error = match first_failure {
            Some((encoder, error)) => error
                .reworded(|cause| format!("{encoder} cannot encode {width}x{height} at {fps} frames a second: {cause}"))
                .with_kind(ErrorKind::Unsupported)
                .help("change --size or --fps, use another ffmpeg, or write frame_####.png"),
            None => {
                Error::new("this ffmpeg has no encoder for H.264").with_kind(ErrorKind::Unsupported).help(HOW_TO_GET_IT)
            }
        };
        Err(error.in_file(self.destination.path()))
    }

    /// The command that reads PNG frames from its standard input, but for where it writes.
    fn command(&self, encoder: &str, size: [u32; 2], fps: f64) -> Command {
        let curve = match self.transfer {
            Transfer::Srgb => "iec61966-2-1",
            // H.264 has no tag for a gamma of 2, and this curve is the nearest.
            Transfer::Gamma2 => "bt709",
            Transfer::Linear => "linear",
        };
        // Players want even sides and the colours of HD video. The last row or column is repeated if need be.
        let [right, bottom] = size.map(|side| side % 2);
        let filters = format!(
            "pad=iw+{right}:ih+{bottom},fillborders=right={right}:bottom={bottom}:mode=smear,\
             scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,\
             setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc={curve}"
        );
        let mut command = Command::new("ffmpeg");
        command.args("-loglevel error -xerror -f image2pipe -codec:v png -framerate".split(' '));
        command.args([&fps.to_string(), "-i", "-", "-vf", &filters, "-codec:v", encoder, "-f", "mp4"]);
        // Older versions take the tags from these options, and newer ones from the frames.
        command.args("-color_range tv -colorspace bt709 -color_primaries bt709 -color_trc".split(' ')).arg(curve);
        command.args(["-threads", &rayon::current_num_threads().min(16).to_string()]);
        if encoder == "libx264" {
            command.args(["-crf", "18"]);
        } else {
            let rate = BITS_PER_PIXEL * f64::from(size[0]) * f64::from(size[1]) * fps;
            command.args(["-b:v", &format!("{:.0}", rate.clamp(BITS_PER_SECOND[0], BITS_PER_SECOND[1]))]);
        }
        command
    }
}

/// Those of [`ENCODERS`] that `ffmpeg` lists.
fn offered_encoders() -> Result<Vec<&'static str>> {
    let listed = Command::new("ffmpeg").args(["-hide_banner", "-encoders"]).output().map_err(cannot_run)?;
    if !listed.status.success() {
        return Err(cannot_run(String::from_utf8_lossy(listed.stderr.trim_ascii())));
    }
    let list = String::from_utf8_lossy(&listed.stdout);
    let is_listed = |encoder: &&str| list.lines().any(|line| line.split_whitespace().nth(1) == Some(encoder));
    Ok(ENCODERS.into_iter().filter(is_listed).collect())
}

/// Runs `ffmpeg` on what `feed` writes to it.
fn run(command: &mut Command, feed: impl FnOnce(&mut Child, &mut dyn io::Write) -> Result<()>) -> Result<()> {
    let mut ffmpeg =
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().map_err(cannot_run)?;
    let (mut pipe, mut log) = ffmpeg.stdin.take().zip(ffmpeg.stderr.take()).expect("they were piped");
    // In a file, the complaint of a full disk would be lost to that disk.
    let listener = std::thread::Builder::new().spawn(move || {
        let mut said = Vec::new();
        log.read_to_end(&mut said).ok();
        said
    })?;
    let fed = feed(&mut ffmpeg, &mut pipe);
    drop(pipe);
    let status = ffmpeg.wait()?;
    if status.success() {
        return fed;
    }
    let said = listener.join().unwrap_or_default();
    Err(Error::new(format!("ffmpeg failed ({status}): {}", String::from_utf8_lossy(&said).trim()))
        .with_kind(ErrorKind::Io))
}

fn cannot_run(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("MP4 needs ffmpeg, which cannot be run: {cause}"))
        .with_kind(ErrorKind::Unsupported)
        .help(HOW_TO_GET_IT)
}
