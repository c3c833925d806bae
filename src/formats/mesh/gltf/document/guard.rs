//! Keeps a decoder's panic on damaged data from ending the program, or from being printed.

use super::super::schema::invalid;
use crate::Result;
use std::{
    cell::Cell,
    fmt::Display,
    panic::{self, AssertUnwindSafe},
    sync::Once,
};

thread_local! {
    static IS_DECODING: Cell<bool> = const { Cell::new(false) };
}

/// Runs a `decoder` that keeps to this thread. Its error or its panic means that the file is damaged.
pub(super) fn decode<T, E: Display>(decoder: impl FnOnce() -> Result<T, E>) -> Result<T> {
    silence_decoders();
    IS_DECODING.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(decoder));
    IS_DECODING.set(false);
    outcome.map_err(|_| invalid("it contradicts itself"))?.map_err(invalid)
}

/// All other panics still reach the hook that the program had.
fn silence_decoders() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let earlier = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_DECODING.get() {
                earlier(panic);
            }
        }));
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_an_error_and_later_ones_are_heard() {
        let error = decode(|| -> Result<(), String> { panic!("index out of bounds") }).unwrap_err();
        assert!(error.to_string().contains("contradicts itself"), "{error}");
        assert!(!IS_DECODING.get());
    }
}
