//! `spherule view`, through HTTP and through a browser.

mod browser;
mod chromium;
mod client;
mod commands;
mod enclosure;
mod firefox;
mod guards;
mod layout;
mod limits;
mod moves;
mod notices;
mod page;
mod reloading;
#[path = "../cli/support.rs"]
#[allow(dead_code, reason = "the tests of the other commands use the rest")]
mod support;
mod tunnel;
mod windows;

use client::Viewer;
use std::{env, path::Path, process::Command};
use support::Folder;

fn view(folder: &Folder, arguments: &str) -> Viewer {
    Viewer::start(folder.command(&format!("view {arguments}")))
}

/// The bytes that a copied command writes when a shell runs it in `folder`.
#[track_caller]
fn run_copied(folder: &Folder, command: &str) -> Vec<u8> {
    let programs = Path::new(env!("CARGO_BIN_EXE_spherule")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{command} -o copied.png")]).env("PATH", path).current_dir(folder.path(""));
    let output = shell.output().unwrap();
    assert!(output.status.success(), "{command}\n{}", support::text(&output.stderr));
    folder.read("copied.png")
}
