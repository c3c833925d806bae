//! The page on small and on dense screens, and under a keyboard.

use crate::{
    chromium::Chromium,
    client::Viewer,
    firefox::Firefox,
    page::Page,
    support::{Folder, trajectory},
    view,
};
use serde_json::json;

const CONTROLS: [&str; 6] = ["frame", "size", "reset", "save", "command", "copy"];

fn open_trajectory(folder: &Folder, browser: &mut impl Page) -> Viewer {
    let name = "a-simulation-with-a-rather-long-name-for-a-small-screen.xyz";
    folder.write(name, trajectory(1000));
    let viewer = view(folder, &format!("{name} --samples 1"));
    browser.open(&viewer.printed[0]);
    browser.until("$('frame').checkVisibility() && !$('save').disabled");
    viewer
}

#[test]
#[ignore = "needs chromium"]
fn every_control_is_whole_and_large_enough_for_a_finger_on_a_phone() {
    let folder = Folder::with("");
    let browser = &mut Chromium::start(&folder.path(""));
    let _viewer = open_trajectory(&folder, browser);
    for (width, least) in [(320, 44), (360, 44), (390, 44), (601, 32), (1051, 32)] {
        browser.resize(width, 700, 1.0);
        browser.shows(&format!("--size {width}x"));
        let edges = "(it => [it.left, it.top, it.right, it.bottom].map(Math.round))($(id).getBoundingClientRect())";
        let boxes = browser.evaluate(&format!("{CONTROLS:?}.map(id => {edges})"));
        let boxes: Vec<[u32; 4]> = serde_json::from_value(boxes).unwrap();
        for (at, &[left, top, right, bottom]) in boxes.iter().enumerate() {
            let is_apart =
                |other: &[u32; 4]| other[2] <= left || other[3] <= top || other[0] >= right || other[1] >= bottom;
            let is_good = right <= width && bottom <= 700 && right - left >= least && bottom - top >= least;
            assert!(is_good && boxes[..at].iter().all(is_apart), "{} at {width}: {boxes:?}", CONTROLS[at]);
        }
        assert!(boxes[0][2] - boxes[0][0] >= 80, "the slider at {width}: {boxes:?}");
    }
}

#[test]
#[ignore = "needs chromium"]
fn the_picture_has_a_pixel_for_each_of_the_screen() {
    let folder = Folder::with("");
    let browser = &mut Chromium::start(&folder.path(""));
    let _viewer = open_trajectory(&folder, browser);
    for (width, ratio, pixels) in [(400, 2.0, 800), (390, 3.0, 1170), (500, 1.25, 625)] {
        browser.resize(width, 400, ratio);
        browser.shows(&format!("--size {pixels}x"));
        browser.until("Math.abs(canvas.getBoundingClientRect().height * devicePixelRatio - canvas.height) < 0.1");
        assert_eq!(browser.canvas().width(), pixels);
    }
}

fn tabs_through_every_control_visibly(folder: &Folder, browser: &mut impl Page) {
    let _viewer = open_trajectory(folder, browser);
    browser.evaluate("$('messages').hidden = true");
    browser.press_tab();
    browser.until("document.activeElement == canvas && getComputedStyle($('ring')).boxShadow != 'none'");
    for id in CONTROLS {
        browser.press_tab();
        let focused = browser.evaluate("(it => [it.id, getComputedStyle(it).outlineStyle])(document.activeElement)");
        assert_eq!(focused, json!([id, "solid"]));
    }
}

#[test]
#[ignore = "needs chromium and firefox-esr"]
fn the_keyboards_focus_is_visible() {
    let folder = Folder::with("");
    tabs_through_every_control_visibly(&folder, &mut Chromium::start(&folder.path("")));
    tabs_through_every_control_visibly(&folder, &mut Firefox::start(&folder.path("")));
}
