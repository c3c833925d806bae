//! Keeps two movies from writing the same frames at once, and lets the shards of one do so.
//!
//! The locks are the system's, so they end with their process, however it ends. On a file system without locks every
//! run gets in, and the frames' records still keep two movies out of one video.

use super::{
    frames::Pattern,
    identity::{Identity, Run},
};
use crate::{Error, Result, load::Loader};
use std::{
    fs::{self, File, TryLockError},
    io::{Read, Seek, Write},
};

/// Held for as long as a run may write frames.
pub(super) struct FrameLock {
    _shared: File,
}

/// Settles the movie, and takes its place among the runs that write `pattern`.
pub(super) fn acquire(run: &Run, loader: &mut Loader, pattern: &Pattern) -> Result<(Identity, FrameLock)> {
    let open = |suffix| {
        let path = pattern.hidden_file(suffix);
        let file = fs::create_dir_all(path.with_file_name(""))
            .and_then(|()| File::options().read(true).write(true).create(true).truncate(false).open(&path));
        file.map_err(|error| Error::new(format!("cannot be written: {error}")).in_file(&path))
    };
    let mut is_retry = false;
    loop {
        let stored_before = run.stored_movie();
        let identity = run.settle(loader, is_retry)?;

        // Runs enter one at a time, and leave the name of their movie in this file.
        let mut owner = open("owner")?;
        owner.lock().ok();
        let mut current = Vec::new();
        owner.read_to_end(&mut current)?;
        let running = open("lock")?;
        let is_taken =
            matches!(running.try_lock(), Err(TryLockError::WouldBlock)) && current != identity.movie.as_bytes();

        // Another shard may have been first, with a trajectory that was shorter then.
        let rival = run.stored_movie().filter(|stored| *stored != identity.movie);
        if !is_retry && rival.is_some() && (is_taken || rival != stored_before) {
            is_retry = true;
            continue;
        }
        if is_taken {
            return Err(Error::new("another run is writing these frames, with other settings or data")
                .in_file(pattern.to_path())
                .help("wait for it, stop it, or choose another output"));
        }
        running.unlock().ok();
        running.lock_shared().ok();
        run.store(&identity)?;
        owner.rewind()?;
        owner.write_all(identity.movie.as_bytes())?;
        return Ok((identity, FrameLock { _shared: running }));
    }
}
