//! The flags that hold molecules together and keep a movie still.

use super::scene::{number, text};
use clap::value_parser;

#[derive(clap::Args)]
#[command(next_help_heading = "Steady movies")]
pub(super) struct SteadyArgs {
    /// Join the molecules that the periodic cell splits [default]
    #[arg(long, overrides_with = "no_whole")]
    whole: bool,
    /// Leave the particles where the file has them
    #[arg(long)]
    no_whole: bool,
    /// Move this selection to the middle of the cell
    #[arg(long, value_name = "EXPR")]
    center: Option<String>,
    /// Superpose this selection on its place in frame 0
    #[arg(long, value_name = "EXPR")]
    fit: Option<String>,
    /// Average the places of N frames
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    smooth: Option<u32>,
}

impl SteadyArgs {
    pub fn overrides(&self) -> Vec<Option<String>> {
        vec![
            number("particles.whole", (self.whole || self.no_whole).then_some(self.whole)),
            text("particles.center", self.center.as_ref()),
            text("particles.fit", self.fit.as_ref()),
            number("particles.smooth", self.smooth),
        ]
    }
}
