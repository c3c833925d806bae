//! A floor that shows only shadows, against closed forms and against the floor itself.

use spherule::{
    glam::{DVec2, Vec4, vec2},
    internals::formats::picture::{self, Encoding},
    scene::Scene,
};

const SIDE: usize = 48;
/// The width of the view.
const SPAN: f64 = 12.0;
const BLACK: &str = "{ type = 'diffuse', color = 0 }";
const SKY: &str = "background = { type = 'color', color = 1 }";
const NIGHT: &str = "background = { type = 'color', color = 0 }";
/// It throws the shadow of the ball 2.25 along x.
const SUN: &str = "light = [{ type = 'sun', direction = [1.5, -1, 0], irradiance = 3, angle = 0 }]";

/// The premultiplied pixels of a unit ball of `material`, whose centre is 1.5 above a floor, seen from straight above.
fn picture(material: &str, light: &str, overrides: &[&str]) -> Vec<Vec4> {
    let text = format!(
        "image = {{ width = {SIDE}, height = {SIDE}, transparent = true, shadow_fade = 0 }}
        render = {{ samples = 64, max_depth = 8 }}
        camera = {{ projection = 'orthographic', from = [0, 20, 0.001], to = [0, 0, 0], height = {SPAN} }}
        sphere = [{{ center = [0, 1.5, 0], radius = 1, material = {material} }}]
        floor = {{ height = 0 }}
        {light}"
    );
    let overrides = Vec::from_iter(overrides.iter().map(|it| it.to_string()));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.exr");
    spherule::render(Scene::parse(&text, "a.toml".as_ref(), &overrides).unwrap()).unwrap().save(&path).unwrap();
    let picture = picture::read(&path, Encoding::Linear).unwrap();
    (0..SIDE * SIDE).map(|at| picture.texel(at)).map(|texel| (texel.truncate() * texel.w).extend(texel.w)).collect()
}

/// Each pixel with the x and z of its centre.
fn placed(pixels: &[Vec4]) -> impl Iterator<Item = (DVec2, Vec4)> {
    let place = |at: usize| ((DVec2::new((at % SIDE) as f64, (at / SIDE) as f64) + 0.5) / SIDE as f64 - 0.5) * SPAN;
    pixels.iter().enumerate().map(move |(at, pixel)| (place(at), *pixel))
}

/// The share of an even sky that the ball hides from a point of the floor.
fn hidden_sky(place: DVec2) -> f32 {
    (1.5 / place.extend(1.5).length().powi(3)) as f32
}

/// Below 1 within the shadow that [`SUN`] throws.
fn in_ellipse(place: DVec2) -> f64 {
    ((place - DVec2::new(2.25, 0.0)) / DVec2::new(3.25_f64.sqrt(), 1.0)).length()
}

#[test]
fn the_alpha_is_the_share_of_the_sky_that_is_hidden() {
    for overrides in [&[][..], &["render.integrator=ao"], &["floor.material={ type = 'metal', color = 0.3 }"]] {
        let pixels = picture(BLACK, SKY, overrides);
        for (place, pixel) in placed(&pixels).filter(|(place, _)| (1.5..5.5).contains(&place.length())) {
            let tolerance = 0.01 + 0.15 * hidden_sky(place);
            assert!((pixel.w - hidden_sky(place)).abs() < tolerance, "{overrides:?} at {place}: {pixel}");
            assert_eq!(pixel.truncate().max_element(), 0.0);
        }
    }
}

#[test]
fn each_light_counts_for_what_it_gives_the_floor() {
    let from_sun = 3.0 / 3.25_f32.sqrt();
    let of_sun = from_sun / (from_sun + std::f32::consts::PI);
    let pixels = picture(BLACK, &format!("{SKY}\n{SUN}"), &[]);
    for (place, pixel) in placed(&pixels).filter(|(place, _)| place.length() > 1.5) {
        let sun = match in_ellipse(place) {
            ..0.8 => of_sun,
            1.2.. => 0.0,
            _ => continue,
        };
        assert!((pixel.w - sun - (1.0 - of_sun) * hidden_sky(place)).abs() < 0.05, "at {place}: {pixel}");
    }
}

#[test]
fn a_hard_shadow_stays_sharp_and_all_else_is_clear() {
    for (place, pixel) in placed(&picture(BLACK, &format!("{NIGHT}\n{SUN}"), &[])) {
        // Where the ball's edge lies over its shadow, the two add up.
        if in_ellipse(place) < 0.8 {
            assert!(pixel.w > 0.97, "at {place}: {pixel}");
        } else if in_ellipse(place) > 2.0 && place.length() > 2.0 {
            assert_eq!(pixel, Vec4::ZERO, "at {place}");
        }
    }
}

#[test]
fn far_from_the_model_the_floor_is_exactly_clear() {
    let pixels = picture(BLACK, "background = { type = 'studio' }", &["camera.height=60", "render.samples=16"]);
    assert!(placed(&pixels).all(|(place, pixel)| place.length() < 4.0 || pixel == Vec4::ZERO));
}

#[test]
fn it_agrees_with_an_opaque_floor_under_lamps_and_through_glass() {
    let lamps = "light = [{ type = 'point', position = [-4, 6, 1], intensity = 40 }]
        quad = [{ corner = [7, 1, -3], u = [0, 0, 6], v = [0, 5, 0], material = { type = 'light', emission = 2 } }]";
    let light = format!("background = {{ type = 'color', color = 0.1 }}\n{lamps}");
    let opaque = ["image.opaque_floor=true"];
    let bare = picture(BLACK, &light, &["image.opaque_floor=true", "sphere.center=[0, -5, 0]"]);
    for material in ["{ type = 'diffuse', color = 0.7 }", "{ type = 'glass' }"] {
        let caught = picture(material, &light, &[]);
        let shown = picture(material, &light, &opaque);
        assert!(placed(&shown).all(|(place, pixel)| place.length() < 1.3 || pixel.w == 1.0));
        // The ball itself, and three rings of floor.
        for ring in [0.0..0.8, 1.3..2.2, 2.2..3.2, 3.2..4.5] {
            let within = placed(&caught).zip(&bare).zip(&shown).filter(|(((at, _), _), _)| ring.contains(&at.length()));
            let pairs =
                within.map(|(((_, own), bare), shown)| vec2(own.y + (1.0 - own.w) * bare.y, shown.y).as_dvec2());
            let [laid_over, expected] = pairs.sum::<DVec2>().to_array();
            // Glass shows other parts of the floor than the one behind it.
            let tolerance = if material.contains("glass") { 0.06 } else { 0.02 };
            assert!((laid_over / expected - 1.0).abs() < tolerance, "{material} in {ring:?}: {laid_over}, {expected}");
        }
    }
}

#[test]
fn from_below_the_floor_hides_nothing() {
    for (place, pixel) in placed(&picture(BLACK, SKY, &["camera.from=[0, -20, 0.001]", "render.samples=4"])) {
        assert!(place.length() > 0.8 || pixel.w == 1.0, "at {place}: {pixel}");
        assert!(place.length() < 1.2 || pixel.w == 0.0, "at {place}: {pixel}");
    }
}

#[test]
fn a_long_shadow_fades_out_before_the_border() {
    let light = format!("{NIGHT}\nlight = [{{ type = 'sun', direction = [1, -0.25, 0], irradiance = 1, angle = 0 }}]");
    let pixels = picture(BLACK, &light, &["image.shadow_fade=0.125", "render.samples=4"]);
    let alphas = Vec::from_iter(pixels[SIDE / 2 * SIDE..][SIDE - 7..SIDE].iter().map(|pixel| pixel.w));
    assert!(alphas[0] > 0.99 && alphas[6] == 0.0, "{alphas:?}");
    assert!(alphas.windows(2).all(|pair| (0.0..0.3).contains(&(pair[0] - pair[1]))), "{alphas:?}");
}
