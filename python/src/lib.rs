//! `spherule._native`: the library's `render` command, with arrays for files and a picture for the output.

mod array;
mod data;
mod picture;
mod request;
mod worker;

use pyo3::prelude::*;
use std::{ffi::OsString, panic, path::PathBuf, process::ExitCode};

#[global_allocator]
static ALLOCATOR: spherule::cli::HugePageAllocator = spherule::cli::HugePageAllocator;

/// The status with which a Rust program ends if it panics.
const PANIC_STATUS: u8 = 101;

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{command, panic_on_a_worker, picture::Rendering, request::Request, request::Views, request::flags};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}

/// Runs the program, which `program` starts again, and returns its exit status.
#[pyfunction]
fn command(py: Python<'_>, program: PathBuf, arguments: Vec<OsString>) -> u8 {
    let status = py.detach(|| panic::catch_unwind(|| spherule::cli::run_as(program, arguments)).ok());
    (0..=u8::MAX).find(|&code| status == Some(ExitCode::from(code))).unwrap_or(PANIC_STATUS)
}

/// Lets a test see what becomes of a panic, since no input is known to cause one.
#[pyfunction]
fn panic_on_a_worker(py: Python<'_>) -> PyResult<()> {
    worker::run(py, None, || rayon::join(|| Ok(()), || panic!("a test asked for this")).0)
}

/// The `spherule.Error` for `error`.
fn exception(py: Python<'_>, error: &spherule::Error) -> PyErr {
    let details = (error.to_string(), format!("{:?}", error.kind()), error.file(), error.line());
    let exception = py.import("spherule._errors").and_then(|errors| errors.call_method1("Error", details));
    exception.map_or_else(|failure| failure, PyErr::from_value)
}
