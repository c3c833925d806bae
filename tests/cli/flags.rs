//! Flags, exit statuses and messages.

use crate::support::{Folder, SCENE, text, trajectory};
use spherule::scene::BUILT_INS;

#[test]
fn each_flag_sets_its_key() {
    let folder = Folder::with(SCENE);
    folder.write("atoms.xyz", trajectory(2));
    for (flag, keys) in [
        ("--size 30X20 --crop 1,2,3,4", "image.width=30 image.height=20 image.crop=1,2,3,4"),
        ("--samples 3 --max-depth 4 --seed 5", "render.samples=3 render.max_depth=4 render.seed=5"),
        ("--integrator ao --clamp 1e9", "render.integrator=ao render.clamp=1e9"),
        ("--exposure -1.5 --tone-map filmic", "image.exposure=-1.5 image.tone_map=filmic"),
        ("--transfer gamma2 --bit-depth 16 --quality 7", "image.transfer=gamma2 image.bit_depth=16 image.quality=7"),
        ("--transparent --layers --denoise", "image.transparent=true image.layers=true image.denoise=true"),
        ("--view -X --up -y --zoom 2", "camera.view=-x camera.up=-y camera.zoom=2"),
        ("--azimuth -30 --elevation -5 --up 0,1,1", "camera.azimuth=-30 camera.elevation=-5 camera.up=0,1,1"),
        ("--projection orthographic --floor", "camera.projection=orthographic floor={}"),
        ("--background=#102030", "image.backdrop=#102030"),
        ("--background 102030", "image.backdrop=#102030"),
        ("--background 1,0.5,0", "image.backdrop=1,0.5,0"),
        (
            "--env 1.hdr --env-rotation -9 --env-strength 2",
            "background.type=image background.file=1.hdr background.rotation=-9 background.strength=2",
        ),
        ("--turntable 9 --frame 1", "animation.frames=9 animation.turntable=360 animation.frame=1"),
        ("--topology a.gro --assembly 1", "particles.topology=a.gro particles.assembly=1"),
        ("--style sticks --hide-water --cell", "particles.style=sticks particles.hide_water=true particles.cell=true"),
        ("--cell --no-cell --repeat 1x2x3", "particles.cell=false particles.repeat=1,2,3"),
        ("--color-by z --color-map magma", "particles.color_by=z particles.color_map=magma"),
        ("--color-range -1,2 --no-color-bar", "particles.color_range=-1,2 particles.color_bar=false"),
        ("--radius 1e-9 --radius-scale 2", "particles.radius=1e-9 particles.radius_scale=2"),
        ("--types 1,2 --elements O", "particles.select.types=1,2 'particles.select.elements=[\"O\"]'"),
        ("--chains A", "'particles.select.chains=[\"A\"]'"),
        ("--cut -1,0,0 --cut 0,1,0", "particles.cut=[{normal=[-1,0,0]},{normal=[0,1,0]}]"),
    ] {
        let sets: String = keys.split(' ').map(|key| format!(" --set {key}")).collect();
        assert_eq!(folder.run(&format!("export atoms.xyz {flag}")), folder.run(&format!("export atoms.xyz {sets}")));
    }
}

#[test]
fn bad_usage_exits_with_2_and_bad_input_with_1() {
    let folder = Folder::with(SCENE);
    let bad = "--size=0x5 --size=5 --samples=0 --threads=0 --tile=0x0 --simd=mmx --shard=4/4 --shard=0/0 --frames=3..1 \
        --frames=0..4:0 --time=soon --time=0 --noise=nan --crop=1,2 --seed=-1 --checkpoint-every=1s --unknown \
        --background=128,128,128";
    for flag in bad.split_whitespace() {
        folder.exits(2, &format!("render scene.toml {flag}"));
    }
    folder.refuses("render absent.toml", "absent.toml");
    folder.refuses("render covr", "cover");
    folder.refuses("render scene.toml --set camera.fvov=3", "vfov");
    folder.refuses("render scene.toml --size 65535x65535 --layers -o a.exr", "memory");
    assert_eq!(folder.names(), ["scene.toml"]);
}

#[test]
fn help_lists_the_built_in_scenes() {
    let folder = Folder::with(SCENE);
    for help in [folder.run("--help"), folder.run("render --help")] {
        assert!(BUILT_INS.iter().all(|scene| help.contains(scene.name)));
    }
}

#[test]
fn statistics_count_rays_and_quiet_is_quiet() {
    let folder = Folder::with(SCENE);
    let stats = folder.stats("gradient --size 10x7 --samples 3 --threads 5 --simd baseline");
    assert_eq!((&stats["rays"], &stats["threads"]), (&210.into(), &5.into()));
    assert_eq!(stats["simd"], spherule::SimdLevel::available()[0].name());
    assert!(["load_s", "build_s", "render_s", "write_s"].iter().all(|phase| stats[phase].as_f64().unwrap() > 0.0));
    let output = folder.exits(0, "render scene.toml --quiet");
    assert_eq!(text(&output.stdout) + &text(&output.stderr), "");
}

#[test]
fn a_flag_keeps_the_keys_that_it_does_not_name() {
    let folder = Folder::with(
        "floor = { height = -3 }
        background = { type = 'image', file = 'old.hdr', strength = 7, rotation = 11 }
        particles = [{ file = 'a.xyz', select = { chains = ['Q'] } }]",
    );
    let scene: spherule::scene::Scene =
        folder.run("export scene.toml --floor --env new.hdr --types 1").parse().unwrap();
    assert_eq!(scene.floor.as_ref().unwrap().height, Some(-3.0));
    let text = scene.to_toml().unwrap();
    assert!(["strength = 7", "rotation = 11", "\"Q\""].iter().all(|kept| text.contains(kept)), "{text}");
}
