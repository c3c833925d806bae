//! Whose pictures have a name, so that a later command with another input of that name does not replace them.

use super::Batch;
use crate::{Error, ErrorKind, Result, formats::particles::series, job::record, load::path_from, output::Destination};
use std::{fs, path::PathBuf};

impl Batch {
    /// Refuses an input whose pictures are there already, and were made from another file that still exists.
    pub(super) fn check_owner(&self, index: usize) -> Result<()> {
        let Ok(noted) = fs::read_to_string(self.claim_path(index)) else { return Ok(()) };
        let owner = series::files_of(&self.options.output.join(noted)).into_iter().find(|file| file.is_file());
        let owner = owner.filter(|owner| !Destination::is_among(owner, &series::files_of(&self.inputs[index])));
        let Some(owner) = owner else { return Ok(()) };
        let Some(picture) = self.pictures(index).into_iter().find(|picture| picture.exists()) else { return Ok(()) };
        let owner = owner.canonicalize().unwrap_or(owner);
        Err(Error::new(format!("this is a picture of another input of the same name, {}", owner.display()))
            .with_kind(ErrorKind::Io)
            .in_file(picture)
            .help("give both inputs in one command, which names them apart; or choose another folder, or delete those pictures"))
    }

    /// Notes the input before any picture is written, as the run may not finish. Its path starts from the output's
    /// folder, and so holds from any current folder and after both have moved together.
    pub(super) fn claim(&self, index: usize) -> Result<()> {
        let input = path_from(&self.options.output, &self.inputs[index])?;
        let path = self.claim_path(index);
        fs::write(&path, input.as_os_str().as_encoded_bytes()).map_err(|error| Error::from(error).in_file(&path))
    }

    /// Each set of pictures that a name can have has its own.
    fn claim_path(&self, index: usize) -> PathBuf {
        let kind = if self.is_numbered { "frames" } else { "still" };
        self.options.output.join(record::FOLDER).join(format!("{}.{}.{kind}-of", self.names[index], self.extension))
    }
}
