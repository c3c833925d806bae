//! From a stage to a world.

use super::{
    Features, Geometry, World,
    emitters::Emitters,
    instances::Instances,
    pools::{Pool, Pools},
    scale,
    set::{Set, Tally},
    vertices::Vertices,
};
use crate::{
    Error, Result, limits,
    shading::{
        Code, Materials, Medium,
        lights::{Lamp, Lamps, Sky},
    },
    shapes::{Aabb, MovingSphere, Obstacle, Quad, Shape, Sphere, Triangle},
    stage::{Bounds, Light, Part, Shapes, Stage},
};
use glam::{Vec2, Vec3};
use rayon::prelude::*;

impl World {
    /// Builds the trees on the current rayon pool, consuming the stage's bulk data as it goes.
    pub fn compile(mut stage: Stage) -> Result<Self> {
        check(&stage)?;
        let (space, typical) = scale::choose(&stage)?;
        let mut materials = Materials::new(&stage.materials, &space);
        let media = stage
            .volumes
            .iter()
            .map(|volume| Medium::new(volume, materials.add_isotropic(volume.color, &space), &space));
        let media: Vec<Medium> = media.flatten().collect();
        let pools = Pools::gather(&mut stage, &materials, &space, typical);

        let mut emitters = Emitters::default();
        emitters.lamps.extend(stage.lights.iter().filter_map(|light| Lamp::point(light, &space)));
        let volumes = stage.volumes.iter().map(|volume| volume.bounds().transformed(&space.transform()));
        let obstacles = volumes.filter(Bounds::is_finite).map(Obstacle::Box).collect();
        let features = Features { pictured: materials.pictured, faded: materials.faded, ..Features::default() };
        let mut tally =
            Tally { materials: &materials, features, emitters, next_number: 0, bounds: Aabb::EMPTY, obstacles };
        let geometry = Geometry::build(pools, &mut tally);
        let Tally { mut features, emitters, next_number: first_medium, bounds, obstacles, .. } = tally;
        features.materials |= media.iter().fold(0, |all, medium| all | medium.material);
        features.smooth |= materials.bumpy;

        let lamps = Lamps::new(&emitters.lamps, emitters.prototype_lamps, &materials);
        let bounds = Bounds::from(bounds).transformed(&space.transform().inverse());
        let bounds = stage.volumes.iter().map(|volume| volume.bounds()).fold(bounds, Bounds::union);
        let suns = stage.lights.into_iter().filter(|light| matches!(light, Light::Sun { .. })).collect();
        let (sky, backdrop) = (Sky::new(stage.background), stage.backdrop);
        Ok(Self {
            space,
            bounds,
            obstacles,
            geometry,
            materials,
            media,
            first_medium,
            lamps,
            suns,
            sky,
            backdrop,
            features,
        })
    }
}

impl Geometry {
    fn build(pools: Pools, tally: &mut Tally) -> Self {
        fn listed<T: Copy + Sync, K: Shape>(
            Pool { shapes, plan }: Pool<Vec<T>>,
            tally: &mut Tally,
            shape: impl Fn(T) -> K + Sync,
            lamp: impl Fn(T) -> Option<Lamp>,
        ) -> Set<K> {
            Set::new(plan, tally, |index| shape(shapes[index]), |index| lamp(shapes[index]))
        }
        tally.features.moving = !pools.moving_spheres.shapes.is_empty();
        let quad_lamp = |quad: Quad| Some(Lamp::quad(quad.corner.as_vec3(), quad.u.as_vec3(), quad.v.as_vec3()));
        let quads = listed(pools.quads, tally, |quad| quad, quad_lamp);
        let giants = listed(pools.giants, tally, |giant| giant, |_| None);
        let moving_lamp = |MovingSphere(Sphere(row), motion)| Some(Lamp::sphere(row, motion));
        let moving_spheres = listed(pools.moving_spheres, tally, |sphere| sphere, moving_lamp);
        let spheres = listed(pools.spheres, tally, Sphere, |row| Some(Lamp::sphere(row, Vec3::ZERO)));
        let capsules = listed(pools.capsules, tally, |capsule| capsule, |it| Some(Lamp::capsule(it.ends, it.radius)));

        let Pool { shapes: mesh, plan } = pools.triangles;
        let corners = |index: usize| {
            let [a, b, c] = mesh.triangles[index];
            [mesh.positions[a as usize], mesh.positions[b as usize], mesh.positions[c as usize]]
        };
        let uvs = |index: usize| {
            mesh.triangles[index].map(|corner| mesh.uvs.get(corner as usize).map_or(Vec2::ZERO, |uv| (*uv).into()))
        };
        let triangles = Set::new(
            plan,
            tally,
            |index| Triangle(corners(index)),
            |index| Some(Lamp::triangle(corners(index), uvs(index))),
        );

        let mut geometry =
            Self { quads, giants, moving_spheres, spheres, capsules, triangles, vertices: None, instances: None };
        geometry.instances = Instances::new(&pools.instances, &geometry, tally);
        geometry.vertices = Vertices::new(mesh, &mut tally.features);
        geometry
    }
}

/// Refuses a stage that is too large, or whose numbers point at nothing.
fn check(stage: &Stage) -> Result<()> {
    let (mut count, mut bytes) = ((stage.spheres.len() + stage.quads.len()) as u64, 0);
    for part in &stage.parts {
        check_part(part).map_err(|fault| Error::new(format!("a part of the stage has {fault}")))?;
        let each =
            if matches!(part.shapes, Shapes::Cloud(_)) { limits::BYTES_PER_SPHERE } else { limits::BYTES_PER_TRIANGLE };
        count += (part.shapes.count() + part.placements.len()) as u64;
        bytes += part.shapes.count() as u64 * each;
    }
    limits::check_shapes(count, bytes / count.max(1), "shapes")?;

    let singles =
        stage.spheres.iter().map(|sphere| sphere.material).chain(stage.quads.iter().map(|quad| quad.material));
    let bulk =
        stage.parts.iter().filter_map(|part| part.materials.as_slice().par_iter().with_min_len(1 << 16).copied().max());
    let copies = stage.parts.iter().flat_map(|part| &part.placements).filter_map(|copy| copy.material);
    if let Some(material) = singles.chain(bulk).chain(copies).find(|id| *id as usize >= stage.materials.len()) {
        return Err(Error::new(format!(
            "a shape has material {material}, and the stage has {}",
            stage.materials.len()
        ))
        .help("use the numbers that `Stage::add_material` returns"));
    }
    let suns = stage.lights.iter().filter(|light| matches!(light, Light::Sun { .. })).count();
    for (count, limit, what) in [
        (stage.materials.len() + stage.volumes.len(), Code::INDEX as usize, "materials"),
        (suns, limits::MAX_SUNS, "suns"),
    ] {
        if count > limit {
            return Err(Error::new(format!("{count} {what} are more than the limit of {limit}")).help("use fewer"));
        }
    }
    Ok(())
}

fn check_part(part: &Part) -> Result<(), &'static str> {
    let count = part.shapes.count();
    if matches!(&part.materials, crate::stage::Materials::Each(each) if each.len() != count)
        || ![0, count].contains(&part.colors.len())
    {
        return Err("not one material and colour for each shape");
    }
    if let Shapes::Mesh(mesh) = &part.shapes {
        let vertices = mesh.positions.len();
        if [mesh.normals.len(), mesh.uvs.len(), mesh.colors.len(), mesh.opacities.len()]
            .iter()
            .any(|length| ![0, vertices].contains(length))
        {
            return Err("not one normal, UV, colour and opacity for each vertex");
        }
        let highest = |corners: &[u32]| corners.iter().copied().fold(0, u32::max) as usize;
        if mesh.triangles.as_flattened().par_chunks(1 << 16).any(|corners| highest(corners) >= vertices) {
            return Err("a triangle whose corner is no vertex");
        }
    }
    Ok(())
}
