//! What a user does with the page, in any browser.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::Value;
use std::{
    fs,
    path::Path,
    thread::sleep,
    time::{Duration, Instant},
};

/// What `find` gives once it gives anything, if that is within a minute.
fn poll<T>(mut find: impl FnMut() -> Option<T>) -> Option<T> {
    let began = Instant::now();
    while began.elapsed().as_secs() < 60 {
        match find() {
            None => sleep(Duration::from_millis(50)),
            found => return found,
        }
    }
    None
}

#[track_caller]
pub fn eventually<T>(what: &str, find: impl FnMut() -> Option<T>) -> T {
    let Some(found) = poll(find) else { panic!("waited in vain for {what}") };
    found
}

pub trait Page {
    fn open(&mut self, address: &str);

    /// The value of a JavaScript expression or of its promise; null if it throws.
    fn evaluate(&mut self, expression: &str) -> Value;

    /// Presses the left or right button at a point, moves in a few steps, and lets go.
    fn drag(&mut self, button: &str, from: [f64; 2], by: [f64; 2]);

    fn press_tab(&mut self);

    #[track_caller]
    fn until(&mut self, condition: &str) {
        let came_true = poll(|| (self.evaluate(condition) == true).then_some(())).is_some();
        assert!(came_true, "not {condition}: {}", self.evaluate("[document.body.innerText, $('command').value]"));
    }

    /// Waits for the finished picture whose command holds `text`.
    #[track_caller]
    fn shows(&mut self, text: &str) {
        self.until(&format!("$('command').value.includes('{text}') && $('status').textContent.endsWith('finished')"));
    }

    fn canvas(&mut self) -> image::RgbImage {
        let png = self.evaluate("canvas.toDataURL().split(',')[1]");
        image::load_from_memory(&BASE64_STANDARD.decode(png.as_str().unwrap()).unwrap()).unwrap().to_rgb8()
    }

    /// The point at half the height of an element, and this `share` of its width.
    fn point(&mut self, id: &str, share: f64) -> [f64; 2] {
        let rectangle = format!("document.getElementById('{id}').getBoundingClientRect()");
        let point = self.evaluate(&format!("(it => [it.x + it.width * {share}, it.y + it.height / 2])({rectangle})"));
        serde_json::from_value(point).unwrap()
    }

    fn click(&mut self, id: &str) {
        let middle = self.point(id, 0.5);
        self.drag("left", middle, [0.0; 2]);
    }

    /// The bytes of a picture, once the browser has written all of it.
    #[track_caller]
    fn downloaded(&self, path: &Path) -> Vec<u8> {
        let whole = || fs::read(path).ok().filter(|bytes| image::load_from_memory(bytes).is_ok());
        eventually(&path.to_string_lossy(), whole)
    }
}
