//! The `spherule` program.

mod cli;

fn main() {}
