//! Places to write to: checked before the work, and replaced all at once after it.

use crate::{Error, ErrorKind, Result};
use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{self, Component, Path, PathBuf, Prefix},
};
use tempfile::NamedTempFile;

/// A file, a device or standard output, found to be writable.
#[derive(Debug, Clone)]
pub struct Destination {
    path: PathBuf,
    kind: Kind,
}

#[derive(Debug, Clone, PartialEq)]
enum Kind {
    StandardOutput,
    /// A device, a pipe or an open descriptor, which must be written to and never replaced.
    Stream,
    /// A plain file, by its path with every link followed.
    File(PathBuf),
}

impl Destination {
    /// Checks that `path` can be written, and leaves it as it is. `-` is standard output.
    pub fn new(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref().to_owned();
        let checked = Kind::of(&path).and_then(|kind| {
            if let Kind::File(target) = &kind {
                // A full disk still has room for an empty file.
                temporary_beside(target)?.as_file().write_all(&[0])?;
            }
            Ok(kind)
        });
        match checked {
            Ok(kind) => Ok(Self { path, kind }),
            Err(error) => {
                let help = if error.kind() == io::ErrorKind::NotFound {
                    "make its folder first"
                } else {
                    "choose another path"
                };
                Err(Error::from(error)
                    .reworded(|cause| format!("cannot be written: {cause}"))
                    .in_file(&path)
                    .help(help))
            }
        }
    }

    /// Its name, as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether it is a plain file.
    pub fn is_file(&self) -> bool {
        matches!(self.kind, Kind::File(_))
    }

    /// Whether it is standard output.
    pub fn is_standard_output(&self) -> bool {
        self.kind == Kind::StandardOutput
    }

    /// Whether `path` stands for standard output.
    pub fn names_standard_output(path: &Path) -> bool {
        path == Path::new("-") || path == Path::new("/dev/stdout")
    }

    /// Whether the file at `path` is one of `files`, under whatever name.
    pub(crate) fn is_among(path: &Path, files: &[impl AsRef<Path>]) -> bool {
        let identity = |path: &Path| file_id::get_file_id(path).ok();
        identity(path).is_some_and(|own| files.iter().any(|file| identity(file.as_ref()) == Some(own)))
    }

    /// Refuses `count` new files of `bytes` each, if its disk or the limit on a file's size has no room for them.
    #[cfg(feature = "cli")]
    pub(crate) fn check_room(&self, bytes: u64, count: u64) -> Result<()> {
        use crate::limits::amount;
        let Kind::File(target) = &self.kind else { return Ok(()) };
        let refuse = |reason: String| {
            Err(Error::new(reason)
                .with_kind(ErrorKind::Io)
                .in_file(&self.path)
                .help("make room, or choose another path"))
        };
        let needed = bytes.saturating_mul(count);
        // Some file systems have no size to report.
        let disk = fs4::statvfs(target.with_file_name("")).ok().filter(|disk| disk.total_space() > 0);
        if let Some(free) = disk.map(|disk| disk.available_space()).filter(|&free| free < needed) {
            let what = if count == 1 { "it needs".into() } else { format!("{count} frames need") };
            return refuse(format!(
                "the disk is too full: {what} {} or more, and {} are free",
                amount(needed),
                amount(free)
            ));
        }
        // A file that is only declared this long takes no room.
        match temporary_beside(target).and_then(|trial| trial.as_file().set_len(bytes.min(needed))) {
            Err(error) if error.kind() == io::ErrorKind::FileTooLarge => {
                refuse(format!("a file of {} is too large for this disk or for `ulimit -f`", amount(bytes)))
            }
            _ => Ok(()),
        }
    }

    /// Refuses to be one of `inputs`, under whatever name.
    pub fn spare(&self, inputs: &[impl AsRef<Path>]) -> Result<()> {
        match inputs.iter().find(|input| self.is_file() && Self::is_among(&self.path, &[input])).map(AsRef::as_ref) {
            Some(input) => Err(Error::new(format!("writing it would overwrite the input {}", input.display()))
                .with_kind(ErrorKind::Io)
                .in_file(&self.path)
                .help("choose another name for the output")),
            None => Ok(()),
        }
    }

    /// Refuses outputs of one run of which any is one of `inputs`, or any two are the same.
    pub fn check_apart(outputs: &[&Self], inputs: &[impl AsRef<Path>]) -> Result<()> {
        outputs.iter().enumerate().try_for_each(|(at, output)| {
            if outputs[..at].iter().any(|other| other.kind.collides_with(&output.kind)) {
                return Err(Error::new("two outputs have this name")
                    .with_kind(ErrorKind::Io)
                    .in_file(&output.path)
                    .help("give each its own"));
            }
            output.spare(inputs)
        })
    }

    /// Gives it what `fill` writes. A file is either as it was or complete, whenever the program or the machine stops.
    pub fn write(&self, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let buffered = |out: &mut dyn Write| {
            let mut out = BufWriter::with_capacity(1 << 18, out);
            fill(&mut out)?;
            Ok(out.flush()?)
        };
        let written = match &self.kind {
            Kind::StandardOutput => buffered(&mut io::stdout().lock()),
            Kind::Stream => {
                // A descriptor may be a file that has content. Windows has none, and cannot append to a pipe.
                let opened = File::options().write(true).append(cfg!(unix)).open(&self.path);
                opened.map_err(Error::from).and_then(|mut stream| buffered(&mut stream))
            }
            Kind::File(_) => self.replace(|temporary| buffered(temporary.as_file_mut())),
        };
        written.map_err(|error| error.or_kind(ErrorKind::Io).in_file(&self.path))
    }

    /// Gives it these bytes.
    pub fn write_bytes(&self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.write(|out| Ok(out.write_all(bytes.as_ref())?))
    }

    /// Puts in its place a temporary file that `fill` has filled.
    pub(super) fn replace(&self, fill: impl FnOnce(&mut NamedTempFile) -> Result<()>) -> Result<()> {
        let Kind::File(target) = &self.kind else {
            return Err(Error::new("this must be a plain file").with_kind(ErrorKind::Unsupported));
        };
        let mut temporary = temporary_beside(target)?;
        if let Ok(old) = fs::metadata(target) {
            // Some network and FAT file systems have no modes to set.
            temporary.as_file().set_permissions(old.permissions()).ok();
        }
        fill(&mut temporary)?;
        temporary.as_file().sync_all()?;
        // Unlike `persist`, this replaces a file on Windows while it is being read.
        fs::rename(&temporary, target)?;
        temporary.disable_cleanup(true);
        Ok(())
    }
}

impl Kind {
    fn of(path: &Path) -> io::Result<Self> {
        if Destination::names_standard_output(path) {
            return Ok(Self::StandardOutput);
        }
        if is_windows_device(path) {
            return Ok(Self::Stream);
        }
        let ends_as_folder = path.to_string_lossy().ends_with(path::is_separator);
        let is_descriptor = ["/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|place| path.starts_with(place));
        match fs::metadata(path) {
            Ok(old) if old.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
            Ok(old) if is_descriptor || !old.is_file() => Ok(Self::Stream),
            // Renaming would get past a file's own protection.
            Ok(_) => File::options().append(true).open(path).and_then(|_| path.canonicalize()).map(Self::File),
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            Err(_) if ends_as_folder => Err(io::ErrorKind::IsADirectory.into()),
            Err(error) => {
                let path = path::absolute(path)?;
                let (folder, name) = path.parent().zip(path.file_name()).ok_or(error)?;
                match path.read_link() {
                    Ok(target) => Self::of(&folder.join(target)),
                    Err(_) => Ok(Self::File(folder.canonicalize()?.join(name))),
                }
            }
        }
    }

    /// Whether writing one would undo the other.
    fn collides_with(&self, other: &Self) -> bool {
        match (self, other) {
            // Their file systems ignore case unless they were set up not to.
            (Self::File(own), Self::File(other)) if cfg!(any(windows, target_os = "macos")) => {
                own.to_string_lossy().to_lowercase() == other.to_string_lossy().to_lowercase()
            }
            _ => *self != Self::Stream && self == other,
        }
    }
}

/// Whether `path` is such as `NUL` or `\\.\pipe\name`, which asking for its metadata would open.
fn is_windows_device(path: &Path) -> bool {
    let path = path::absolute(path).unwrap_or_default();
    let Some(Component::Prefix(prefix)) = path.components().next() else { return false };
    matches!(prefix.kind(), Prefix::DeviceNS(name) if !name.as_encoded_bytes().ends_with(b":"))
}

/// A hidden file on the file system of `target`, with the permissions that any new file gets there.
fn temporary_beside(target: &Path) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".spherule-").suffix(".tmp");
    builder
        .make_in(target.parent().unwrap_or(target), |path| File::create_new(path))
        .map_err(|error| error.kind().into())
}
