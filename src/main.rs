//! The `spherule` program.

#[global_allocator]
static ALLOCATOR: spherule::cli::HugePageAllocator = spherule::cli::HugePageAllocator;

fn main() -> std::process::ExitCode {
    spherule::cli::run(std::env::args_os().collect())
}
