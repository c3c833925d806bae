//! The page under a mouse and fingers.

use crate::{
    chromium::Chromium,
    firefox::Firefox,
    page::Page,
    run_copied,
    support::{self, Folder, trajectory},
    view,
};
use serde_json::json;

const SCENE: &str = r"
image = { width = 150, height = 100 }
render = { samples = 4 }
camera = { from = [0, 0, 8], to = [0, 0, 0], vfov = 90 }
particles = [{ file = 'run.xyz' }]
";

#[test]
#[ignore = "needs chromium"]
fn a_user_finds_a_view_and_copies_its_command() {
    let folder = Folder::with(SCENE);
    folder.write("run.xyz", trajectory(5));
    let viewer = view(&folder, "scene.toml --seed 3");
    let browser = &mut Chromium::start(&folder.path(""));
    browser.resize(640, 400, 1.0);
    browser.open(&viewer.printed[0]);
    browser.until("$('frame').checkVisibility()");
    browser.until("canvas.width == 640 && canvas.height == $('stage').clientHeight");
    let footer = 400 - browser.canvas().height();
    browser.resize(680, 200 + footer, 1.0);
    browser.shows("--size 680x200");
    assert_eq!(browser.canvas().dimensions(), (680, 200));

    let middle @ [x, y] = browser.point("picture", 0.5);
    browser.drag("left", middle, [100.0, 0.0]);
    browser.shows("from = [-8.0, 0.0, 0.0]");
    browser.click("reset");
    browser.shows("from = [0.0, 0.0, 8.0]");
    let fingers = |apart: f64| json!([{ "x": x - apart, "y": y, "id": 0 }, { "x": x + apart, "y": y, "id": 1 }]);
    for (kind, points) in [("touchStart", fingers(30.0)), ("touchMove", fingers(60.0)), ("touchEnd", json!([]))] {
        browser.call("Input.dispatchTouchEvent", json!({ "type": kind, "touchPoints": points }));
    }
    browser.shows("0.0, 4.0], to");
    browser.click("reset");
    browser.shows("from = [0.0, 0.0, 8.0]");
    for _ in 0..2 {
        let wheel = json!({ "type": "mouseWheel", "x": x, "y": y, "deltaX": 0, "deltaY": -250 });
        browser.call("Input.dispatchMouseEvent", wheel);
    }
    browser.shows("from = [0.0, 0.0, 4.0]");
    browser.drag("right", middle, [50.0, 25.0]);
    browser.shows("to = [-2.0, 1.0, 0.0]");

    let start = browser.point("frame", 0.01);
    let end = browser.point("frame", 1.0);
    browser.drag("left", start, [end[0] - start[0], 0.0]);
    browser.shows("--frame 4");

    let good = browser.canvas();
    folder.write("scene.toml", format!("{SCENE}'<img src=x onerror=document.title=1>' = 1"));
    browser.until("$('error').checkVisibility() && $('error').textContent.includes('<img src=x')");
    assert!(browser.evaluate("document.images.length") == 0 && browser.canvas() == good);
    folder.write("scene.toml", format!("{SCENE}background = {{ type = 'color', color = [1, 0, 0] }}"));
    browser.until("$('error').hidden && canvas.getContext('2d').getImageData(0, 0, 1, 1).data[2] < 9");
    browser.shows("to = [-2.0, 1.0, 0.0]");

    browser.click("copy");
    browser.until("$('copy').textContent == 'Copied'");
    let command = browser.evaluate("navigator.clipboard.readText()");
    let written = image::load_from_memory(&run_copied(&folder, command.as_str().unwrap())).unwrap();
    assert!(written.to_rgb8() == browser.canvas(), "another picture comes from {command}");

    drop(viewer);
    browser.until("$('silence').checkVisibility() && $('silence').textContent.includes('running?')");
    // The end of a job takes neither the command nor the picture away.
    browser.evaluate("navigator.clipboard.writeText('')");
    browser.click("copy");
    browser.until("navigator.clipboard.readText().then(text => text.includes('--frame 4'))");
    browser.click("save");
    browser.click("save-shown");
    let saved = browser.downloaded(&folder.path("scene.frame-4.680x200.png"));
    assert!(saved == folder.read("copied.png"));
}

/// What must work in every browser. `start` gets the folder for downloads.
fn moves_saves_and_outlasts_a_stall<P: Page>(start: fn(&std::path::Path) -> P) {
    let folder = Folder::with(&format!("{SCENE}sphere = [{{ center = [0, 0, -1], radius = 3 }}]"));
    folder.write("run.xyz", trajectory(5));
    let viewer = view(&folder, "scene.toml");
    let browser = &mut start(&folder.path(""));
    browser.open(&format!("{}&from=mail", viewer.printed[0]));
    browser.until("$('frame').checkVisibility() && canvas.height == $('stage').clientHeight");
    browser.shows("from = [0.0, 0.0, 8.0]");
    let middle = browser.point("picture", 0.5);
    browser.drag("left", middle, [60.0, 0.0]);
    browser.shows("from = [-");

    let [width, height] = browser.canvas().dimensions().into();
    for (choice, size) in [("save-shown", format!("{width}x{height}")), ("save-scene", "150x100".into())] {
        browser.click("save");
        browser.click(choice);
        let saved = browser.downloaded(&folder.path(&format!("scene.frame-0.{size}.png")));
        let command = browser.evaluate("$('command').value");
        assert!(saved == run_copied(&folder, command.as_str().unwrap()), "another picture comes from {command}");
    }

    browser.evaluate("zoom(3)");
    browser.until("$('enclosed').checkVisibility()");
    browser.click("step-out");
    browser.until("$('enclosed').hidden && $('status').textContent.endsWith('finished')");
    assert!(browser.canvas().pixels().any(|pixel| pixel[1] > 50));

    // While the server stands still, the frame cannot arrive.
    support::send(&viewer.child, "STOP");
    let slider_end = browser.point("frame", 0.99);
    browser.drag("left", slider_end, [0.0; 2]);
    browser.until("$('number').textContent == '4 / 4' && $('command').value == ''");
    browser.click("copy");
    browser.until("$('silence').checkVisibility() && $('copy').textContent == 'Waiting…'");
    support::send(&viewer.child, "CONT");
    browser.until("$('silence').hidden && $('copy').textContent != 'Waiting…'");
    let command = browser.evaluate("navigator.clipboard.readText()");
    assert!(command.as_str().is_some_and(|command| command.contains("--frame 4")), "{command}");
}

#[test]
#[ignore = "needs chromium"]
fn it_works_in_chromium() {
    moves_saves_and_outlasts_a_stall(Chromium::start);
}

#[test]
#[ignore = "needs firefox-esr"]
fn it_works_in_firefox() {
    moves_saves_and_outlasts_a_stall(Firefox::start);
}

#[test]
#[ignore = "needs chromium"]
fn a_picture_that_would_take_hours_is_saved_only_as_unfinished() {
    let folder = Folder::with(support::SCENE);
    let viewer = view(&folder, "scene.toml --samples 1000000000 --threads 1");
    let browser = &mut Chromium::start(&folder.path(""));
    browser.open(&viewer.printed[0]);
    browser.until("!$('save').disabled");
    browser.click("save");
    browser.click("save-scene");
    browser.evaluate("zoom(0.1)");
    browser.until("$('unsaved').checkVisibility() && $('saving').hidden");
    browser.click("save");
    browser.click("save-scene");
    browser.until("$('saving').checkVisibility() && !$('save-now').disabled");
    assert_eq!(folder.names(), ["scene.toml"]);
    browser.click("save-now");
    let find = || folder.names().into_iter().find(|name| name.ends_with("-samples.jpg"));
    let saved = browser.downloaded(&folder.path(&crate::page::eventually("a download", find)));
    assert_eq!(image::load_from_memory(&saved).unwrap().to_rgb8().dimensions(), (45, 29));
}
