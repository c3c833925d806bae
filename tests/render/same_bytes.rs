//! The same bytes on any thread count, tile, instruction set and CPU, however a render is cut up.

use crate::{Loaded, folder};
use spherule::{
    SimdLevel, World,
    glam::{DAffine3, DQuat, DVec3, Vec3},
    render::{Film, Planes, Renderer, Tile, Window},
    stage::{Part, Placement, Shapes, Sticks},
};
use std::{ops::ControlFlow, path::Path};

const SIZE: [u32; 2] = [45, 30];
const SAMPLES: u32 = 19;
const PLANES: Planes = Planes {
    alpha: false,
    variance: true,
    layers: true,
    guides: false,
    shadow: false,
    centers: false,
    _non_exhaustive: (),
};

/// Changing how a sample is computed changes these. Within a release, nothing may.
const PINNED: [(&str, u64); 8] = [
    ("cover", 0x7483_913e_bfac_4116),
    ("cornell", 0x713c_87f7_786f_a8d2),
    ("next-week", 0xe339_704a_f537_6faf),
    ("sharp-sun", 0xef6e_e23e_be04_4870),
    ("rough-glass", 0x1e1f_a349_9d83_381d),
    ("emissive-mesh", 0xf665_98a5_6a19_3e8f),
    ("glazed", 0x15a7_fe7c_8a64_aebf),
    ("lattice", 0x02a1_0d84_36f0_878d),
];

fn load(name: &str) -> Loaded {
    let file = folder("mitsuba").join(name).with_extension("toml");
    if name == "glazed" {
        return Loaded::open(&folder("glazed.toml"));
    }
    if name != "lattice" {
        return Loaded::open(if file.exists() { &file } else { Path::new(name) });
    }
    // Enough spheres for several clusters, in rows that tie, with instanced capsules and a cut-out.
    let mut loaded = Loaded::new(
        "camera = { from = [40, 35, 50], to = [15, 10, 15] }\n[[light]]\ntype = 'spot'\nposition = [15, 60, 15]\nintensity = 900\n\
         [[sphere]]\ncenter = [30, 28, 38]\nradius = 2\nmaterial = { type = 'principled', opacity = 0.5 }"
            .parse()
            .unwrap(),
    );
    let cloud = (0..27_000).map(|at| [at % 30, at / 30 % 30, at / 900, 1].map(|step| step as f32 * 0.7)).collect();
    let sticks = Shapes::Sticks(Sticks {
        ends: vec![[Vec3::ZERO, Vec3::Y], [Vec3::Y, Vec3::X]],
        radius: 0.2,
        _non_exhaustive: (),
    });
    let placements = (0..40).map(f64::from).map(|at| {
        let scale = DVec3::new(1.0, 3.0, 2.0);
        let place = DVec3::new(at, 21.0, 30.0 - at / 2.0);
        Placement {
            transform: DAffine3::from_scale_rotation_translation(scale, DQuat::from_rotation_x(at), place),
            material: None,
            _non_exhaustive: (),
        }
    });
    loaded.shot.stage.parts =
        vec![Part::new(Shapes::Cloud(cloud), 0), Part { placements: placements.collect(), ..Part::new(sticks, 0) }];
    loaded
}

fn hash(film: &Film) -> u64 {
    let sums = (0..SIZE[1]).flat_map(|y| film.row(y)).flat_map(|pixel| pixel.sums());
    xxhash_rust::xxh3::xxh3_64(&sums.flat_map(|sum| sum.to_le_bytes()).collect::<Vec<_>>())
}

#[test]
fn pinned_hashes_hold_at_every_level_tile_and_thread_count() {
    let ways = [(1, Tile::Rows), (3, Tile::Size(7, 5)), (2, Tile::Size(64, 64))];
    let found = PINNED.map(|(name, _)| {
        let hashes = ways.iter().zip(SimdLevel::available().into_iter().cycle()).map(|(&(threads, tile), level)| {
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
                let Loaded { shot, settings, .. } = load(name);
                let mut film = Film::new(SIZE, None, tile, PLANES).unwrap();
                let world = World::compile(shot.stage).unwrap();
                Renderer::new(&world, &shot.camera, &settings).unwrap().with_simd(level).render(&mut film, SAMPLES);
                hash(&film)
            })
        });
        let hashes: Vec<u64> = hashes.collect();
        assert!(hashes.iter().all(|hash| *hash == hashes[0]), "{name}: {hashes:?}");
        (name, hashes[0])
    });
    assert!(found == PINNED, "{found:#x?}");
}

#[test]
fn passes_cancellation_and_crops_change_nothing() {
    for (name, _) in PINNED {
        let Loaded { shot, settings, .. } = load(name);
        let world = World::compile(shot.stage).unwrap();
        let renderer = Renderer::new(&world, &shot.camera, &settings).unwrap();
        let crop = Window { x: 11, y: 7, width: 9, height: 13 };
        let [mut whole, mut stepped, mut cropped] =
            [None, None, Some(crop)].map(|crop| Film::new(SIZE, crop, Tile::Size(16, 16), PLANES).unwrap());
        renderer.render(&mut whole, SAMPLES);

        renderer.render_with(&mut stepped, |x, y| (x + y) % 4, |_| ControlFlow::Continue(()));
        assert!(renderer.render_with(&mut stepped, |_, _| SAMPLES, |_| ControlFlow::Break(())).cancelled);
        renderer.render(&mut stepped, SAMPLES);
        assert_eq!(hash(&stepped), hash(&whole), "{name}");

        renderer.render(&mut cropped, SAMPLES);
        for y in crop.y..crop.y + crop.height {
            assert!(
                cropped.row(y).zip(whole.row(y).skip(crop.x as usize)).all(|(a, b)| a.sums() == b.sums()),
                "{name}"
            );
        }
    }
}
