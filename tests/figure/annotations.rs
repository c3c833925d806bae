//! What is written on a picture, measured in its pixels.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use spherule::{
    World,
    glam::{DVec2, DVec3, Vec4},
    load::{self, Loader, Shot},
    output::Look,
    render::{Renderer, Tile},
};

/// A loader of a file with this `name` and `text`.
pub struct Input {
    pub loader: Loader,
    _folder: tempfile::TempDir,
}

/// A frame's overlay and its subject apart, row by row.
pub struct Layers {
    pub shot: Shot,
    pub look: Look,
    pub size: [u32; 2],
    pub overlay: Vec<Vec4>,
    pub is_subject: Vec<bool>,
}

impl Input {
    pub fn new(name: &str, text: &str, [width, height]: [u32; 2], keys: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(name);
        std::fs::write(&path, text).unwrap();
        let image = [format!("image.width={width}"), format!("image.height={height}")];
        let keys = ["image.transparent=true", "image.degrain=false", "render.integrator=normals"].iter().chain(keys);
        let keys: Vec<_> = image.into_iter().chain(keys.map(|key| key.to_string())).collect();
        Self { loader: Loader::new(load::open(&path, &keys).unwrap()).unwrap(), _folder: folder }
    }

    pub fn still(&mut self) -> Layers {
        let shot = self.loader.still().unwrap();
        self.layers(shot)
    }

    pub fn frame(&mut self, frame: usize) -> Layers {
        let shot = self.loader.frame(frame).unwrap();
        self.layers(shot)
    }

    pub fn said(&mut self) -> String {
        self.loader.take_warnings().join("\n")
    }

    fn layers(&self, shot: Shot) -> Layers {
        let image = &self.loader.scene().image;
        let size = image.size();
        let look = Look::of(image, &shot);
        let mut film = look.film(size, Tile::Rows).unwrap();
        let world = World::compile(shot.stage.clone()).unwrap();
        Renderer::new(&world, &shot.camera, &self.loader.settings()).unwrap().render(&mut film, 1);
        let is_subject = (0..size[1]).flat_map(|y| film.row(y)).map(|pixel| pixel.alpha() > 0.0).collect();
        let painted = look.overlay.paint(&look.legends, size);
        let mut overlay = vec![Vec4::ZERO; (size[0] * size[1]) as usize];
        (0..).zip(overlay.chunks_mut(size[0] as usize)).for_each(|(y, row)| painted.blend(0, y, row));
        Layers { shot, look, size, overlay, is_subject }
    }
}

impl Layers {
    /// A part of the overlay as part files store it.
    pub fn stored(&self, key: &str) -> serde_json::Value {
        serde_json::json!(self.look.overlay)[key].clone()
    }

    pub fn place(&self, pixel: usize) -> DVec2 {
        DVec2::new((pixel % self.size[0] as usize) as f64, (pixel / self.size[0] as usize) as f64) + 0.5
    }

    fn covered(&self) -> usize {
        self.overlay.iter().zip(&self.is_subject).filter(|&(over, &is_subject)| is_subject && over.w > 0.0).count()
    }

    fn subject_share(&self) -> f64 {
        self.is_subject.iter().filter(|&&is_subject| is_subject).count() as f64 / self.is_subject.len() as f64
    }

    /// The length in pixels of the longest row of dark ink.
    fn bar_length(&self) -> f64 {
        let code = |linear: f32| 255.0 * spherule::stage::color::linear_to_srgb(linear);
        let ink = |pixel: &Vec4| if pixel.w == 1.0 { (255.0 - code(pixel.x)) / (255.0 - 24.0) } else { 0.0 };
        self.overlay.chunks(self.size[0] as usize).map(|row| row.iter().map(ink).sum()).fold(0.0, f32::max).into()
    }

    fn caption(&self) -> String {
        self.stored("captions")[0]["text"].as_str().unwrap().to_owned()
    }
}

/// A dump of a block of atoms with these `sides`, which grows and gains a type in each frame.
fn dump(sides: [u32; 3], frames: u32) -> String {
    let count: u32 = sides.iter().product();
    let frame = |frame: u32| {
        let row = |at: u32| {
            let place = [at % sides[0], at / sides[0] % sides[1], at / sides[0] / sides[1]];
            let [x, y, z] = place.map(|step| f64::from(step) * (1.0 + 0.1 * f64::from(frame)));
            format!("{} {} {x} {y} {z} {}\n", at + 1, 1 + at % (frame + 2), x * 10f64.powi(frame as i32))
        };
        let step = 250 * (frame * frame * frame);
        let head = format!("ITEM: TIMESTEP\n{step}\nITEM: NUMBER OF ATOMS\n{count}\nITEM: BOX BOUNDS ff ff ff\n");
        head + &"-1 99\n".repeat(3) + "ITEM: ATOMS id type x y z heat\n" + &String::from_iter((0..count).map(row))
    };
    (0..frames).map(frame).collect()
}

const PAIR: &str = "2\n\nC -0.7 0 0\nC 0.7 0 0\n";

#[test]
fn nothing_covers_the_subject_at_any_size() {
    let mut random = Pcg64Mcg::seed_from_u64(7);
    let extras = [
        "image.axes=true",
        "image.scale_bar=true",
        "image.text=['A caption of some length, step {step}', {text = 'two words', corner = 'bottom-right'}]",
        "image.text_corner=top-right",
        "particles.legend=true",
        "particles.color_by=heat",
        "camera.projection=orthographic",
        "camera.view=front",
        "camera.vfov=70",
        "particles.rotate=0,20,0",
    ];
    for case in 0..60 {
        let size = [0, 1].map(|_| 2f64.powf(random.random_range(5.0..9.3)) as u32);
        let sides = [0, 1, 2].map(|_| random.random_range(2..9));
        let chosen = extras.into_iter().filter(|_| random.random_bool(0.5));
        let mut keys: Vec<_> = chosen.chain(["particles.cell=false"]).collect();
        let frames = [1, 4, 1, 1][case % 4];
        keys.extend((case % 4 == 2).then_some("animation={turntable = 360, frames = 50}"));
        let mut input = Input::new("a.dump", &dump(sides, frames), size, &keys);
        let pictures = match case % 4 {
            1 => vec![input.frame(0), input.frame(3)],
            2 => vec![input.frame(7), input.frame(18)],
            _ => vec![input.still()],
        };
        for picture in pictures {
            assert_eq!(picture.covered(), 0, "case {case}: {size:?} {keys:?}");
            assert!(picture.subject_share() > 0.0, "case {case}: {size:?} {keys:?}");
        }
    }
}

#[test]
fn the_subject_gives_up_no_more_room_than_is_needed() {
    let still = |size, keys: &[&str]| {
        Input::new("a.dump", &dump([6, 6, 6], 1), size, &[&["particles.cell=false"], keys].concat()).still()
    };
    let all = ["image.axes=true", "image.scale_bar=true", "image.text=(a)", "particles.legend=true"];
    assert_eq!(still([640, 360], &all).shot.camera, still([640, 360], &[]).shot.camera);
    // Beside a legend the subject moves left, and still reaches from the left margin nearly to the card.
    let beside = still([300, 600], &["particles.legend=true"]);
    let columns = || (0..beside.overlay.len()).filter(|&at| beside.is_subject[at]).map(|at| at % 300);
    let card = (0..beside.overlay.len()).filter(|&at| beside.overlay[at].w > 0.0).map(|at| at % 300).min().unwrap();
    assert!((10..16).contains(&columns().min().unwrap()) && (1..12).contains(&(card - columns().max().unwrap())));
}

#[test]
fn the_scale_bar_is_as_long_as_it_says() {
    let slope = 15f64.to_radians().tan();
    let placed = "camera={from = [0, -50, 0], to = [0, 30, 0], up = 'z', vfov = 30}";
    for (keys, pixels_per_unit, text) in [
        (&["camera.projection=orthographic", "camera.height=17"][..], 300.0 / 17.0, "5 Å"),
        (&["camera.projection=orthographic", "camera.height=17", "camera.zoom=100"], 30000.0 / 17.0, "0.05 Å"),
        (&["camera.projection=orthographic", "camera.height=17", "particles.scale=3"], 900.0 / 17.0, "1 Å"),
        (&[placed], 150.0 / (50.0 * slope), "5 Å"),
        (&[placed, "camera.hfov=30", "particles.translate=0,25,0"], 200.0 / (75.0 * slope), "5 Å"),
        (&[placed, "camera.projection=angular"], 300.0 / (50.0 * 30f64.to_radians()), "5 Å"),
        (&[placed, "image.scale_bar_length=12.5", "image.scale_bar_unit=σ"], 150.0 / (50.0 * slope), "12.5 σ"),
        (&[placed, "particles.unit=bohr"], 150.0 / (50.0 * slope), "5 bohr"),
    ] {
        let picture = Input::new("a.xyz", PAIR, [400, 300], &[&["image.scale_bar=true"], keys].concat()).still();
        assert_eq!(picture.stored("scale_bar")["text"], text, "{keys:?}");
        let length: f64 = text.split(' ').next().unwrap().parse().unwrap();
        assert!((picture.bar_length() - length * pixels_per_unit).abs() < 0.1, "{keys:?}: {}", picture.bar_length());
    }
}

#[test]
fn a_scale_bar_that_would_mislead_is_told_of() {
    let input = |keys: &[&str]| Input::new("a.dump", &dump([2, 2, 2], 1), [200, 200], keys);
    let said = |keys| {
        let mut input = input(keys);
        (input.still().stored("scale_bar"), input.said())
    };
    assert!(said(&["image.scale_bar=true"]).1.contains("the unit of length is not known"));
    let (bar, warning) = said(&["image.scale_bar=true", "image.scale_bar_length=1e4"]);
    assert!(bar.is_null() && warning.contains("longer than the picture"));
    let stretched = input(&["image.scale_bar=true", "particles.scale=1,2,1"]).loader.still().unwrap_err();
    assert!(stretched.to_string().contains("stretched"));
}

#[test]
fn the_tripod_points_along_the_axes() {
    for (azimuth, elevation, turn) in
        [(35f64, 22f64, 0f64), (-120.0, -40.0, 0.0), (200.0, 55.0, 0.0), (35.0, 22.0, 90.0)]
    {
        let keys = [
            format!("camera={{azimuth = {azimuth}, elevation = {elevation}, up = 'z'}}"),
            format!("particles.rotate=0,0,{turn}"),
        ];
        let picture =
            Input::new("a.xyz", PAIR, [500, 500], &[&keys[0], &keys[1], "image.axes=true", "image.font_size=30"])
                .still();
        // At azimuth 0 the camera stands towards -y, and it goes round towards +x.
        let (sin, cos) = (azimuth - turn).to_radians().sin_cos();
        let (rise, run) = elevation.to_radians().sin_cos();
        let expected = [[cos, sin * rise], [sin, -cos * rise], [0.0, -run]].map(DVec2::from);
        let em = picture.stored("em").as_f64().unwrap();
        let pixels_of = |axis: usize| {
            let is_of_axis = |pixel: Vec4| pixel.truncate().max_position() == axis && pixel.min_element() < 0.04;
            Vec::from_iter((0..500 * 500).filter(|&at| picture.overlay[at].w == 1.0 && is_of_axis(picture.overlay[at])))
        };
        let [xs, ys, zs] =
            [0, 1, 2].map(|axis| Vec::from_iter(pixels_of(axis).into_iter().map(|at| picture.place(at))));
        // The arrows start where they touch.
        let near = |point: &DVec2, others: &[DVec2]| others.iter().map(|it| it.distance(*point)).fold(1e9, f64::min);
        let apart = |point: &&DVec2| near(point, &ys) + near(point, &zs);
        let origin = *xs.iter().min_by(|a, b| apart(a).total_cmp(&apart(b))).unwrap();
        for (pixels, axis) in [xs, ys, zs].iter().zip(expected) {
            let mean = pixels.iter().sum::<DVec2>() / pixels.len() as f64;
            assert!((mean - origin).angle_to(axis).abs() < 0.12, "{azimuth}: {} for {axis}", mean - origin);
            assert!(near(&(origin + axis * 1.7 * em), pixels) < 2.5);
        }
        let stored: [[f64; 3]; 3] = serde_json::from_value(picture.stored("tripod")).unwrap();
        for (seen, axis) in stored.map(DVec3::from).iter().zip(expected) {
            assert!(DVec2::new(seen.x, -seen.y).abs_diff_eq(axis, 1e-6), "{seen} for {axis}");
        }
    }
}

#[test]
fn a_movie_keeps_its_legend_and_the_decimals_of_its_time() {
    let keys =
        ["particles.legend=true", "image.text='{frame} {step} {time}'", "image.time_step=0.001", "image.time_unit=ps"];
    let mut input = Input::new("a.dump", &dump([3, 3, 3], 4), [320, 240], &keys);
    let frames = [3, 0, 2].map(|frame| input.frame(frame));
    assert_eq!(frames.each_ref().map(Layers::caption), ["3 6750 6.75 ps", "0 0 0.00 ps", "2 2000 2.00 ps"]);
    assert!(frames.iter().all(|frame| frame.stored("keys") == frames[0].stored("keys")));
    let entries: Vec<(String, [u8; 3])> =
        serde_json::from_value(frames[1].stored("keys")[0]["entries"].clone()).unwrap();
    assert_eq!(Vec::from_iter(entries.iter().map(|entry| &entry.0)), ["1", "2", "3", "4", "5"]);
    let colors: std::collections::BTreeSet<_> = entries.iter().map(|entry| entry.1).collect();
    assert_eq!(colors.len(), 5);
}

#[test]
fn a_swatch_has_the_colour_of_its_particles() {
    let keys = ["particles.legend=true", "particles.elements.C.color='#20c080'"];
    let picture = Input::new("a.xyz", PAIR, [320, 240], &keys).still();
    let color = spherule::stage::color::from_srgb8([0x20, 0xc0, 0x80]).extend(1.0);
    assert!(picture.overlay.iter().filter(|pixel| pixel.abs_diff_eq(color, 1e-6)).count() > 40);
    let mut plain = Input::new("a.xyz", PAIR, [320, 240], &["particles.legend=true", "particles.color=red"]);
    assert!(plain.still().overlay.iter().all(|pixel| pixel.w == 0.0) && plain.said().contains("no legend"));
}

#[test]
fn the_styles_of_a_file_share_one_sorted_legend() {
    let shows = "particles.show=[{select = 'element O'}, {select = 'element C H', style = 'sticks'}]";
    let atoms = "3\n\nO 0 0 0\nC 1.3 0 0\nH 2.3 0 0\n";
    let keys = Input::new("a.xyz", atoms, [320, 240], &["particles.legend=true", shows]).still().stored("keys");
    assert_eq!([0, 1, 2].map(|at| keys[0]["entries"][at][0].as_str()), ["C", "H", "O"].map(Some));
}

#[test]
fn text_stays_text() {
    let written = |text: &str| {
        let key = spherule::scene::assignment("image.text", text);
        let mut input =
            Input::new("a.xyz", PAIR, [300, 200], &[&key, "image.time_step=2", "image.time_unit='{frame}'"]);
        (input.still().caption(), input.said())
    };
    for text in ["{x} {} {{ }} {Frame} {frame", "C:\\new %s $(a) <b>\"q\"</b> ]]", "a\r\n\tb", &"W".repeat(300)] {
        assert_eq!(written(text).0, text);
    }
    assert_eq!(written("{{frame}} {time}").0, "{0} 0 {frame}");
    assert!(!written("a\r\n\tb Å ε₂ ≤").1.contains("font"));
    assert!(written("水\u{1b}").1.contains("the font lacks '\\u{1b}' (U+001B), '水' (U+6C34)"));
}

#[test]
fn text_is_set_in_points() {
    for (keys, pixels) in
        [(&["image.dpi=600"][..], 8.0 * 600.0 / 72.0), (&["image.dpi=144", "image.font_size=20"], 40.0)]
    {
        let picture = Input::new("a.xyz", PAIR, [500, 400], &[&["image.text=H"], keys].concat()).still();
        let has_ink = |row: &&[Vec4]| row.iter().any(|pixel| pixel.w == 1.0 && pixel.x < 0.2);
        // The capitals of DejaVu Sans are 1493 of its 2048 units high.
        assert!((picture.overlay.chunks(500).filter(has_ink).count() as f64 - pixels * 1493.0 / 2048.0).abs() < 1.0);
    }
    let mut cramped = Input::new("a.xyz", PAIR, [100, 60], &["image.text='Some words'", "image.dpi=600"]);
    assert!(cramped.still().covered() == 0 && cramped.said().contains("of its size"));
}

#[test]
fn ink_stands_out_from_any_backdrop() {
    for (keys, is_light) in [
        (&["image.transparent=false"][..], false),
        (&["image.transparent=false", "image.backdrop=black"], true),
        (&["image.transparent=false", "background={type = 'color', color = [0, 0, 0.3]}"], true),
        (&["image.backdrop=black"], false),
        (&["image.text_color=white"], true),
    ] {
        let picture =
            Input::new("a.xyz", PAIR, [300, 200], &[&["image.text=HH", "image.font_size=30"], keys].concat()).still();
        let theme = picture.stored("theme");
        assert_eq!(theme["ink"][1].as_u64().unwrap() > 200, is_light, "{keys:?}");
        let greens = || picture.overlay.iter().filter(|pixel| pixel.w == 1.0).map(|pixel| pixel.y);
        assert!(greens().fold(0.0, f32::max) - greens().fold(1.0, f32::min) > 0.8, "{keys:?}");
    }
}
