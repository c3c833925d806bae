//! The `spherule` program.

fn main() -> std::process::ExitCode {
    spherule::cli::run(std::env::args_os().collect())
}
