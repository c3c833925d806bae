//! Parts of a still, and their merging.

use crate::support::{Folder, SCENE, trajectory};

#[test]
fn merged_parts_have_the_bytes_of_one_render() {
    let folder = Folder::with(SCENE);
    folder.write("hot.xyz", trajectory(1));
    for (input, name, count) in [
        ("scene.toml --exposure 0.3 --tone-map filmic --bit-depth 16", "a.png", 3),
        ("scene.toml --layers --transparent --crop 3,4,30,21", "a.exr", 4),
        ("scene.toml --noise 0.03 --samples 200 --crop 3,4,30,21", "a.pfm", 2),
        ("scene.toml --size 9x9 --quality 50", "a.jpg", 7),
        ("hot.xyz --color-by heat --color-range 0.1,0.7000000000000001 --size 120x80 --samples 2", "a.png", 2),
    ] {
        folder.run(&format!("render {input} -o whole-{name}"));
        for index in 0..count {
            folder.run(&format!("render {input} --shard {index}/{count} -o {index} --threads {}", index + 1));
        }
        let parts: String = (0..count).rev().map(|index| format!("{} ", (index + 1) % count)).collect();
        folder.run(&format!("merge {parts} -o {name}"));
        assert!(folder.read(name) == folder.read(&format!("whole-{name}")), "{input}");
    }
}

#[test]
fn shares_are_balanced_and_a_finished_one_is_not_rendered_again() {
    let folder = Folder::with(SCENE);
    let rays =
        |flags: &str| folder.stats(&format!("scene.toml --size 256x192 --samples 2 {flags}"))["rays"].as_f64().unwrap();
    let whole = rays("");
    let shares = [0, 1, 2, 3].map(|index| rays(&format!("--shard {index}/4")));
    assert_eq!(shares.iter().sum::<f64>(), whole);
    assert!(shares.iter().all(|share| (4.0 * share / whole - 1.0).abs() < 0.05), "{shares:?}");
    assert_eq!(rays("--shard 1/4"), 0.0);
    let part = folder.read("scene.1-of-4.part");
    folder.write("scene.1-of-4.part", &part[..part.len() - 1]);
    assert_eq!(rays("--shard 1/4"), shares[1]);
    assert!(rays("--shard 1/4 --seed 1") > 0.0);
}

#[test]
fn a_missing_repeated_or_foreign_part_is_named() {
    let folder = Folder::with(SCENE);
    for index in 0..3 {
        folder.render(&format!("p{index}"), &format!("--shard {index}/3 --checkpoint saved{index}"));
    }
    folder.refuses("merge p0 p2 -o a.png", "missing shard 1/3");
    folder.write("copy", folder.read("p1"));
    folder.refuses("merge p0 p1 p2 copy -o a.png", "copy: shard 1/3 is repeated");
    for flags in ["--seed 1", "--samples 13", "--exposure 1", "--size 46x29", "--shard 0/2"] {
        folder.render("odd", &format!("--shard 0/3 {flags}"));
        folder.refuses("merge odd p1 p2 -o a.png", "odd: this part is foreign");
        folder.refuses("merge p2 p1 odd -o a.png", "odd: this part is foreign");
    }
    folder.refuses("merge saved0 p0 p1 p2 -o a.png", "shard 0/3 is repeated");
    folder.refuses("merge scene.toml p1 p2 -o a.png", "scene.toml: this is not a part");
    folder.write("cut", &folder.read("p0")[..2000]);
    folder.refuses("merge cut p1 p2 -o a.png", "cut: the file is damaged");
    folder.write("p0.png", folder.read("p0"));
    folder.refuses("merge p0.png p1 p2 -o p0.png", "overwrite the input");
    folder.refuses("render scene.toml --shard 0/3 --time 1s", "one sample count");
    assert!(!folder.has("a.png"));
}

#[test]
fn a_part_replaces_no_picture_and_no_other_shard() {
    let folder = Folder::with(SCENE);
    let picture = folder.render("a.png", "");
    let part = folder.render("shared", "--shard 0/2");
    folder.refuses("render scene.toml --shard 0/2 -o a.png", "would overwrite a file that is no part");
    folder.refuses("render scene.toml --shard 1/2 -o shared", "would overwrite shard 0/2");
    assert!(folder.read("a.png") == picture && folder.read("shared") == part);
    for (name, damaged) in [("empty", ""), ("torn.part", "no longer a part")] {
        folder.write(name, damaged);
        assert!(folder.render(name, "--shard 0/2") == part);
    }
}
