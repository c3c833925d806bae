//! The flags that choose particles and their styles.

use crate::support::Folder;
use serde_json::Value;

fn row() -> Folder {
    let folder = Folder::with("[[particles]]\nfile = 'row.csv'\nselect = 'x < 6'\nshow = [{ select = 'x < 2' }]");
    folder.write(
        "row.csv",
        String::from_iter(
            ["type,x,y,z,q\n".into()].into_iter().chain((0..9).map(|x| format!("{},{x},0,0,{}\n", 1 + x % 2, x * x))),
        ),
    );
    folder
}

#[test]
fn info_counts_what_the_flags_leave() {
    let folder = row();
    for (arguments, spheres) in [
        ("row.csv", 9),
        ("row.csv --select q>10", 5),
        ("row.csv --select q>10 --types 2", 2),
        ("row.csv --hide q>10 --types 1", 2),
        ("row.csv --show spheres:q<2 --show sticks:x>5", 5),
        ("row.csv --select q>10 --select x<6", 2),
        ("row.csv --hide q>10 --hide x<1", 3),
        ("row.csv --focus x==4", 9),
        ("scene.toml", 2),
        ("scene.toml --types 1", 1),
        ("scene.toml --style spheres", 6),
    ] {
        let summary: Value = serde_json::from_str(&folder.run(&format!("info --json {arguments}"))).unwrap();
        assert_eq!(summary["spheres"], spheres, "{arguments}");
    }
}

#[test]
fn wrong_styles_and_misplaced_keys_are_named() {
    let folder = row();
    assert!(String::from_utf8_lossy(&folder.exits(2, "info row.csv --show stick:all").stderr).contains("`sticks`"));
    folder.refuses("info scene.toml --set particles.show.0.repeat=[2,2,2]", "move it up");
    folder.refuses("info scene.toml --set particles.show.0.colour=red", "`color`");
    folder.refuses("info scene.toml --set particles.show.0.select=protien", "`protein`");
}
