//! Movies of animated models.

#[path = "../scenes/animations/file.rs"]
mod file;

use crate::support::{Folder, text};
use file::Gltf;

const SMALL: &str = "model.gltf --size 24x16 --samples 2";

fn with_two_clips() -> Folder {
    let mut file = Gltf::sliding();
    file.slide("Rise", 0, 1.0, [0.0, 2.0, 0.0]);
    let folder = Folder::with("");
    folder.write("model.gltf", file.text());
    folder
}

#[test]
fn shards_of_an_animation_make_the_same_frames() {
    let folder = with_two_clips();
    assert_eq!(folder.counts(&format!("{SMALL} --fps 3 -o whole_##.png")), [4, 0]);
    for shard in ["1/2", "0/2"] {
        assert_eq!(folder.counts(&format!("{SMALL} --fps 3 -o part_##.png --shard {shard}")), [2, 0]);
    }
    let frames = |name| [0, 1, 2, 3].map(|frame| folder.read(&format!("{name}_{frame:02}.png")));
    assert!(frames("whole") == frames("part"));
    assert!(frames("whole").windows(2).all(|pair| pair[0] != pair[1]));
}

#[test]
fn another_rate_or_clip_renders_the_frames_that_it_changes() {
    let folder = with_two_clips();
    let counts = |flags: &str| folder.counts(&format!("{SMALL} -o f_##.png {flags}"));
    assert_eq!(counts("--fps 2"), [3, 0]);
    assert_eq!(counts("--fps 2"), [0, 3]);
    assert_eq!(counts("--fps 2 --animation Slide"), [0, 3]);
    // The framing is the same, and so is the pose at time 0.
    assert_eq!(counts("--fps 4"), [4, 1]);
    assert_eq!(counts("--fps 4 --animation Rise"), [5, 0]);
}

#[test]
fn info_lists_every_clip_whichever_is_chosen() {
    let folder = with_two_clips();
    for flags in ["", "--animation Rise", "--frame 3"] {
        let said = folder.run(&format!("info model.gltf {flags}"));
        assert!(["glTF", "\"Slide\"", "\"Rise\""].iter().all(|word| said.contains(word)), "{flags}: {said}");
        assert!(!said.contains("lights"), "the studio's lights are not the file's: {said}");
    }
}

#[test]
fn a_turntable_says_that_it_cuts_an_animation_short() {
    let said = text(&with_two_clips().exits(0, &format!("render {SMALL} --turntable 2 -o f_##.png")).stderr);
    assert!(said.contains("the first 2 of the animation's 31 frames") && said.contains("`Slide` is played"), "{said}");
}

#[test]
fn a_still_counts_frames_from_either_end() {
    let folder = with_two_clips();
    let still = |flags: &str| {
        folder.run(&format!("render {SMALL} -o still.png --set camera={{from=[3,0,20],to=[3,0,0]}} {flags}"));
        folder.read("still.png")
    };
    assert!(still("--frame -1") == still("--frame 5 --fps 5"));
    assert!(still("--frame -1") != still("--frame 0"));
    folder.refuses(&format!("render {SMALL} -o still.png --frame 31"), "choose from 0 to 30");
}
