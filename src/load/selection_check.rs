//! Whether a movie's selections and overrides match something. Particles come and go, so no one frame can tell.

use crate::{Notice, scene::KeyError};

/// What drawing frames strictly has shown so far.
#[derive(Default)]
pub(super) struct SelectionCheck {
    /// The warnings that all frames without an error gave, once there is such a frame.
    warnings: Option<Vec<Notice>>,
    first_error: Option<KeyError>,
    errors_differ: bool,
}

impl SelectionCheck {
    /// Whether more frames can change nothing.
    pub fn has_passed(&self) -> bool {
        self.warnings.as_ref().is_some_and(Vec::is_empty)
    }

    pub fn add_success(&mut self, warnings: Vec<Notice>) {
        let is_repeated = |old: &Notice| warnings.iter().any(|new| first_line(new.text()) == first_line(old.text()));
        self.warnings.get_or_insert_with(|| warnings.clone()).retain(is_repeated);
    }

    pub fn add_failure(&mut self, failure: KeyError) {
        let text = failure.error.to_string();
        let first = self.first_error.get_or_insert(failure);
        self.errors_differ |= first_line(&first.error.to_string()) != first_line(&text);
    }

    /// Whether every frame so far was refused.
    pub fn has_failed(&self) -> bool {
        self.warnings.is_none() && self.first_error.is_some()
    }

    /// The warnings that hold for the whole movie. It is an error if nothing is drawn, or all frames lack one thing.
    pub fn finish(self, has_drawn: bool, saw_every_frame: bool) -> Result<Vec<Notice>, KeyError> {
        match (self.warnings, self.first_error) {
            (None, Some(failure)) if !has_drawn || (saw_every_frame && !self.errors_differ) => Err(failure),
            (None, Some(failure)) => {
                let text = format!("no frame was found with all that is selected; in one, {}", failure.error);
                Ok(vec![Notice::Warning(text)])
            }
            (warnings, _) => Ok(warnings.unwrap_or_default()),
        }
    }
}

/// A message without its help, which lists what that frame has.
fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}
