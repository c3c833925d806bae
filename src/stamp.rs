//! What changes whenever a file is written, and is the same on every machine that shares it.
//!
//! `cp -p`, `rsync`, `tar` and Explorer set the date of modification back, but not that of the last change of status.

use std::path::Path;

/// A file's length and dates.
pub(crate) type Stamp = Vec<i64>;

/// Nothing, if there is no such file.
#[cfg(unix)]
pub(crate) fn of(path: &Path) -> Option<Stamp> {
    use std::os::unix::fs::MetadataExt;
    let file = path.metadata().ok()?;
    Some(vec![file.len() as i64, file.mtime(), file.mtime_nsec(), file.ctime(), file.ctime_nsec()])
}

/// Nothing, if there is no such file.
#[cfg(windows)]
#[allow(unsafe_code, reason = "a foreign call, since std does not tell the date of the last change")]
pub(crate) fn of(path: &Path) -> Option<Stamp> {
    use std::os::windows::{fs::OpenOptionsExt, io::AsRawHandle};
    use windows_sys::Win32::Storage::FileSystem::{
        FILE_BASIC_INFO, FILE_READ_ATTRIBUTES, FileBasicInfo, GetFileInformationByHandleEx,
    };
    // Asking for no access to the data, it neither waits for a program that is saving the file nor gets in its way.
    let file = std::fs::File::options().access_mode(FILE_READ_ATTRIBUTES).open(path).ok()?;
    let mut dates = FILE_BASIC_INFO::default();
    let size = size_of_val(&dates) as u32;
    // SAFETY: the handle is open, and the buffer has the type and size that this class of information needs.
    let found =
        unsafe { GetFileInformationByHandleEx(file.as_raw_handle(), FileBasicInfo, (&raw mut dates).cast(), size) };
    (found != 0).then_some(vec![file.metadata().ok()?.len() as i64, dates.LastWriteTime, dates.ChangeTime])
}
