//! `spherule bench`, through the binary. No test depends on how fast anything is.

#[path = "../cli/support.rs"]
#[allow(dead_code, reason = "the tests of the other commands use the rest")]
mod support;

use serde_json::{Value, json};
use support::{Folder, SCENE, text, trajectory};

fn report(folder: &Folder, arguments: &str) -> Value {
    serde_json::from_str(&folder.run(&format!("bench {arguments} --json -"))).unwrap()
}

fn column(report: &Value, key: &str) -> Vec<Value> {
    report["runs"].as_array().unwrap().iter().map(|run| run[key].clone()).collect()
}

#[track_caller]
fn assert_near(value: &Value, expected: f64) {
    assert!((value.as_f64().unwrap() - expected).abs() <= 1e-9 * expected, "{value} is not {expected}");
}

#[test]
fn every_combination_is_run_once_and_gives_one_picture() {
    let folder = Folder::with(SCENE);
    let report = report(&folder, "scene.toml --threads 3,1,3 --tile 5x7,rows --simd baseline,auto,auto --repeats 2");
    let levels = spherule::SimdLevel::available().len().min(2);
    assert_eq!(column(&report, "threads"), [vec![1; 2 * levels], vec![3; 2 * levels]].concat());
    assert_eq!(column(&report, "tile"), ["5x7", "rows"].repeat(2 * levels));
    assert_eq!(column(&report, "image_hash"), vec![report["runs"][0]["image_hash"].clone(); 4 * levels]);
    assert_eq!(report["standard_set"], Value::Null);
}

#[test]
fn the_figures_follow_from_the_times_and_the_rays_of_a_render() {
    let folder = Folder::with(SCENE);
    let rays = folder.stats("scene.toml --samples 5")["rays"].as_f64().unwrap();
    for least in [1, 2] {
        let report = report(&folder, &format!("scene.toml --samples 5 --threads {least},4 --repeats 3"));
        let first = report["runs"][0]["render_s"].as_f64().unwrap();
        for (run, threads) in report["runs"].as_array().unwrap().iter().zip([least, 4]) {
            let mut times: [f64; 3] = serde_json::from_value(run["times_s"].clone()).unwrap();
            times.sort_by(f64::total_cmp);
            let rates = times.map(|time| rays / time / 1e6);
            let speedup = f64::from(least) * first / times[1];
            assert_near(&run["render_s"], times[1]);
            assert_near(&run["mrays_per_s"], rates[1]);
            assert_near(&run["mrays_per_s_stddev"], statrs::statistics::Statistics::std_dev(rates));
            assert_near(&run["speedup"], speedup);
            assert_near(&run["efficiency"], speedup / f64::from(threads));
        }
    }
}

#[test]
fn the_hash_sees_the_picture() {
    let folder = Folder::with(SCENE);
    let hash = |flags| column(&report(&folder, &format!("scene.toml --threads 1 --repeats 1 {flags}")), "image_hash");
    assert_eq!(hash(""), hash(""));
    for flags in ["--seed 1", "--crop 1,1,20,20", "--transparent", "--set sphere.1.radius=0.51"] {
        assert_ne!(hash(""), hash(flags), "{flags}");
    }
}

#[test]
fn by_default_the_threads_double_up_to_all() {
    let report = report(&Folder::with(SCENE), "scene.toml --size 4x4");
    let cores = std::thread::available_parallelism().unwrap().get();
    let expected: Vec<_> = (1..=cores).filter(|&count| count.is_power_of_two() || count == cores).collect();
    assert_eq!(column(&report, "threads"), expected);
    assert!(column(&report, "times_s").iter().all(|times| times.as_array().unwrap().len() >= 3));
}

#[test]
fn the_standard_set_has_two_pictures() {
    let report = report(&Folder::with(""), "--size 48x27 --samples 2 --spheres 40000 --threads 1,3 --repeats 1");
    assert_eq!(column(&report, "scene"), ["cover", "cover", "gas", "gas"]);
    let hashes = column(&report, "image_hash");
    assert!(hashes[0] == hashes[1] && hashes[1] != hashes[2] && hashes[2] == hashes[3], "{hashes:?}");
    assert_eq!(report["standard_set"], Value::Null, "a changed set must not pass for the standard one");
}

#[test]
fn the_table_and_the_plot_show_every_run() {
    let folder = Folder::with("");
    folder.write("a<b>&c.xyz", trajectory(1));
    let table = folder.run("bench 'a<b>&c.xyz' --size 16x9 --threads 1,2 --repeats 1 --json r.json --plot r.svg");
    let report: Value = serde_json::from_slice(&folder.read("r.json")).unwrap();
    assert_eq!(column(&report, "scene"), [json!("a<b>&c.xyz"), json!("a<b>&c.xyz")]);
    assert_eq!(table.matches(report["runs"][0]["image_hash"].as_str().unwrap()).count(), 2, "{table}");
    assert!(table.contains(report["cpu"].as_str().unwrap()), "{table}");
    let plot = text(&folder.read("r.svg"));
    assert!(plot.contains("a&lt;b&gt;&amp;c.xyz") && plot.contains("ideal scaling"), "{plot}");
    assert_eq!(plot.matches("<circle").count(), 4);
    assert!(plot.trim_end().ends_with("</svg>"));
}

#[test]
fn bad_arguments_are_refused_and_nothing_is_written() {
    let folder = Folder::with(SCENE);
    folder.refuses("bench scene.toml --json scene.toml", "would overwrite the input");
    folder.refuses("bench scene.toml --json a.svg --plot a.svg", "two outputs");
    folder.refuses("bench --plot a.png", "ends in .svg");
    folder.refuses("bench --json missing/a.json", "make its folder first");
    folder.refuses("bench covr --json a.json", "cover");
    folder.refuses("bench --size 1x1 --threads 1 --repeats 1 --spheres 4000000000", "lower --spheres");
    for usage in ["--threads 0", "--threads 1,,2", "--tile 8", "--simd mmx", "--repeats 0", "scene.toml --spheres 9"] {
        folder.exits(2, &format!("bench {usage}"));
    }
    assert_eq!((folder.names(), text(&folder.read("scene.toml"))), (vec!["scene.toml".into()], SCENE.into()));
}
