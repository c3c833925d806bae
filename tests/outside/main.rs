//! What comes from outside the program: other programs' files, ffmpeg, and limits on memory.

mod foreign;
mod memory;
mod pictures;
#[path = "../cli/support.rs"]
#[allow(dead_code, reason = "the tests of the commands use the rest")]
mod support;
mod videos;
