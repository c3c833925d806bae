//! The page under a mouse and fingers.

use crate::{
    chromium::Chromium,
    run_copied,
    support::{Folder, trajectory},
    view,
};
use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::json;

const SCENE: &str = r"
render = { samples = 4 }
camera = { from = [0, 0, 8], to = [0, 0, 0], vfov = 90 }
particles = [{ file = 'run.xyz' }]
";

/// Waits for the finished picture whose command holds `text`.
#[track_caller]
fn shows(browser: &mut Chromium, text: &str) {
    browser.until(&format!("$('command').value.includes('{text}') && $('status').textContent.endsWith('finished')"));
}

fn canvas(browser: &mut Chromium) -> image::RgbImage {
    let png = browser.evaluate("canvas.toDataURL().split(',')[1]");
    image::load_from_memory(&BASE64_STANDARD.decode(png.as_str().unwrap()).unwrap()).unwrap().to_rgb8()
}

#[test]
#[ignore = "needs chromium"]
fn a_user_finds_a_view_and_copies_its_command() {
    let folder = Folder::with(SCENE);
    folder.write("run.xyz", trajectory(5));
    let (viewer, browser) = (view(&folder, "scene.toml --seed 3"), &mut Chromium::start());
    browser.resize(640, 400);
    browser.call("Page.navigate", json!({ "url": viewer.printed[0] }));
    shows(browser, "--size 640x");
    let footer = 400 - canvas(browser).height();
    browser.resize(700, 200 + footer);
    shows(browser, "--size 700x200");
    assert_eq!(canvas(browser).dimensions(), (700, 200));

    let middle @ [x, y] = browser.point("picture", 0.5);
    browser.drag("left", middle, [100.0, 0.0]);
    shows(browser, "from = [-8.0, 0.0, 0.0]");
    browser.click("reset");
    shows(browser, "from = [0.0, 0.0, 8.0]");
    let fingers = |apart: f64| json!([{ "x": x - apart, "y": y, "id": 0 }, { "x": x + apart, "y": y, "id": 1 }]);
    for (kind, points) in [("touchStart", fingers(30.0)), ("touchMove", fingers(60.0)), ("touchEnd", json!([]))] {
        browser.call("Input.dispatchTouchEvent", json!({ "type": kind, "touchPoints": points }));
    }
    shows(browser, "0.0, 4.0], to");
    browser.click("reset");
    shows(browser, "from = [0.0, 0.0, 8.0]");
    for _ in 0..2 {
        let wheel = json!({ "type": "mouseWheel", "x": x, "y": y, "deltaX": 0, "deltaY": -250 });
        browser.call("Input.dispatchMouseEvent", wheel);
    }
    shows(browser, "from = [0.0, 0.0, 4.0]");
    browser.drag("right", middle, [50.0, 25.0]);
    shows(browser, "to = [-2.0, 1.0, 0.0]");

    let (start, end) = (browser.point("frame", 0.01), browser.point("frame", 1.0));
    browser.drag("left", start, [end[0] - start[0], 0.0]);
    shows(browser, "--frame 4");

    let good = canvas(browser);
    folder.write("scene.toml", format!("{SCENE}'<img src=x onerror=document.title=1>' = 1"));
    browser.until("$('error').checkVisibility() && $('error').textContent.includes('<img src=x')");
    assert!(browser.evaluate("document.images.length") == 0 && canvas(browser) == good);
    folder.write("scene.toml", format!("{SCENE}background = {{ type = 'color', color = [1, 0, 0] }}"));
    browser.until("$('error').hidden && canvas.getContext('2d').getImageData(0, 0, 1, 1).data[2] < 9");
    shows(browser, "to = [-2.0, 1.0, 0.0]");

    browser.click("copy");
    browser.until("$('copy').textContent == 'Copied'");
    let command = browser.evaluate("navigator.clipboard.readText()");
    let written = image::load_from_memory(&run_copied(&folder, command.as_str().unwrap())).unwrap();
    assert!(written.to_rgb8() == canvas(browser), "another picture comes from {command}");

    drop(viewer);
    browser.until("$('error').textContent.startsWith('No answer')");
}
