//! The `spherule` program.

mod cli;

fn main() -> std::process::ExitCode {
    spherule::limits::fit_allocator_to_ulimit();
    cli::run()
}
