//! From a stage to a world.

use super::{
    Features, Geometry, World,
    emitters::Emitters,
    instances::Instances,
    pools::{Pool, Pools},
    scale,
    set::{Set, Totals},
    vertices::Vertices,
};
use crate::{
    Error, ErrorKind, Result, limits, parallel,
    shading::{
        MaterialTag, Materials, Medium,
        lights::{Lamp, Lamps, Sky},
    },
    shapes::{Aabb, Listed, MovingSphere, Obstacle, Outline, Quad, Shape, ShapeList, Sphere, match_list, per_list},
    stage::{Bounds, Light, Mesh, Part, Stage},
};
use glam::Vec4;
use std::mem::take;

impl World {
    /// Builds the trees on the current rayon pool, consuming the stage's bulk data as it goes.
    pub fn compile(mut stage: Stage) -> Result<Self> {
        check(&stage).map_err(|error| error.or_kind(ErrorKind::Scene))?;
        stage.check_values()?;
        let (space, typical) = scale::choose(&stage).map_err(|error| error.or_kind(ErrorKind::Limit))?;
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
        let mut totals =
            Totals { materials: &materials, features, emitters, next_number: 0, bounds: Aabb::EMPTY, obstacles };
        let geometry = Geometry::build(pools, &mut totals);
        let Totals { mut features, emitters, next_number: first_medium, bounds, obstacles, .. } = totals;
        features.materials |= media.iter().fold(0, |all, medium| all | medium.material);
        features.smooth |= materials.bumpy;

        let lamps = Lamps::new(&emitters.lamps, emitters.prototype_lamps, &materials);
        let bounds = Bounds::from(bounds).transformed(&space.transform().inverse());
        let bounds = stage.volumes.iter().map(|volume| volume.bounds()).fold(bounds, Bounds::union);
        let suns = stage.lights.into_iter().filter(|light| matches!(light, Light::Sun { .. })).collect();
        let sky = Sky::new(stage.background);
        let backdrop = stage.backdrop;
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
    fn build(mut pools: Pools, totals: &mut Totals) -> Self {
        fn of_singles<K: Shape + Copy>(
            pool: Pool<Vec<K>>,
            totals: &mut Totals,
            outline: fn(K) -> Option<Outline>,
        ) -> Set<K> {
            Set::new(pool.plan, totals, |index| pool.shapes[index], &|index| outline(pool.shapes[index]))
        }
        fn of_list<L: ShapeList>(Pool { shapes, plan }: &mut Pool<L::Pool>, totals: &mut Totals) -> Set<L::Shape> {
            let set = Set::new(take(plan), totals, |index| L::shape(shapes, index), &|index| L::outline(shapes, index));
            L::release(shapes);
            set
        }
        totals.features.moving = !pools.moving_spheres.shapes.is_empty();
        let shell_planes = shell_planes(&pools, totals.materials);
        let mut geometry = Self {
            shell_planes,
            quads: of_singles(pools.quads, totals, |Quad { corner, u, v }| {
                Some(Outline::Quad([corner, u, v].map(|it| it.as_vec3())))
            }),
            giants: of_singles(pools.giants, totals, |_| None),
            moving_spheres: of_singles(pools.moving_spheres, totals, |MovingSphere(Sphere(row), motion)| {
                Some(Outline::Sphere(row, motion))
            }),
            lists: per_list!(L => of_list::<L>(L::of_mut(&mut pools.lists), totals)),
            vertices: None,
            instances: None,
        };
        geometry.instances = Instances::new(&pools.instances, &geometry, totals);
        geometry.vertices = Vertices::new(pools.lists.Mesh.shapes, &mut totals.features);
        geometry
    }
}

/// The planes of the faces whose material is a cut-out, in a world in which only shells are; none if it is not known.
fn shell_planes(pools: &Pools, materials: &Materials) -> Option<Vec<Vec4>> {
    const MOST_TRIANGLES: usize = 1 << 16;
    let Pool { shapes: mesh, plan } = &pools.lists.Mesh;
    let is_known = pools.instances.is_empty() && materials.has_shells && !materials.has_opacity;
    let is_shell = |&index: &u32| {
        let (attributes, place) = plan.attributes_of(index);
        materials.tag(attributes.materials.of(place)) & MaterialTag::CUT_OUT != 0
    };
    let plane = |index: u32| {
        let [a, b, c] = Mesh::shape(mesh, index as usize).0;
        let normal = (b - a).cross(c - a).try_normalize()?;
        Some(normal.extend(-normal.dot(a)))
    };
    let planes =
        is_known.then(|| Vec::from_iter((0..plan.count).filter(is_shell).filter_map(plane).take(MOST_TRIANGLES)));
    planes.filter(|planes| (1..MOST_TRIANGLES).contains(&planes.len()))
}

/// Refuses a stage that is too large, or whose numbers point at nothing.
fn check(stage: &Stage) -> Result<()> {
    let mut count = (stage.spheres.len() + stage.quads.len()) as u64;
    let mut bytes = 0;
    for part in &stage.parts {
        check_part(part)
            .map_err(|fault| Error::new(format!("a part of the stage has {fault}")).with_kind(ErrorKind::Data))?;
        let each = match_list!(&part.shapes, _: L => L::BYTES_EACH);
        count += (part.shapes.count() + part.placements.len()) as u64;
        bytes += part.shapes.count() as u64 * each;
    }
    limits::check_shapes(count, bytes / count.max(1), "shapes")?;

    let singles =
        stage.spheres.iter().map(|sphere| sphere.material).chain(stage.quads.iter().map(|quad| quad.material));
    let runs = stage.parts.iter().flat_map(|part| part.materials.as_slice().chunks(1 << 16));
    let bulk = parallel::each(runs, |run| run.iter().copied().fold(0, u32::max));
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
        (stage.materials.len() + stage.volumes.len(), MaterialTag::INDEX as usize, "materials"),
        (suns, limits::MAX_SUNS, "suns"),
    ] {
        if count > limit {
            return Err(Error::new(format!("{count} {what} are more than the limit of {limit}"))
                .with_kind(ErrorKind::Limit)
                .help("use fewer"));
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
    match_list!(&part.shapes, list: L => L::check(list))
}
