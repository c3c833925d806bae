//! From a stage to a world.

use super::{
    Features, Floor, Geometry, World,
    emitters::Emitters,
    ids::Objects,
    instances::{Instance, Instances},
    media::Media,
    pools::{Pool, Pools},
    scale::{self, Choice},
    set::{Set, Totals},
    translucent,
    vertices::Vertices,
};
use crate::{
    Error, ErrorKind, Result, limits, parallel,
    shading::{
        MaterialTag, Materials, Medium, Space,
        lights::{Lamp, LampSets, Sky},
    },
    shapes::{
        Aabb, Listed, MovingSphere, Obstacle, Outline, Quad, Shape, ShapeList, Sphere, for_each_list, match_list,
        per_list,
    },
    stage::{Bounds, CheckedPictures, Light, Mesh, Part, SharedStage, Stage},
};
use glam::Vec4;
use std::{
    mem::take,
    sync::{Arc, OnceLock},
};

/// The geometries of a world and what they add up to, as one stage after another is compiled.
#[derive(Clone)]
pub(super) struct Assembly {
    geometries: Vec<Arc<Geometry>>,
    features: Features,
    emitters: Arc<Emitters>,
    next_number: u32,
    next_object: u32,
    bounds: Aabb,
    obstacles: Vec<Obstacle>,
    floor: Option<Floor>,
}

impl World {
    /// Builds the trees on the current rayon pool, consuming the stage's bulk data as it goes.
    pub fn compile(mut stage: Stage) -> Result<Self> {
        let shared = stage.shared.take();
        let shared = shared.as_deref();
        check(&stage, shared.map(SharedStage::stage))?;
        match shared {
            Some(shared) => shared.check_values(&stage),
            None => stage.check_values(&mut CheckedPictures::default()),
        }?;
        let choice = scale::choose(&stage);
        let base = shared.map(|shared| shared.compiled(choice)).transpose()?;
        let space = base.as_ref().map(|base| base.space).or(choice.map(|it| it.space)).unwrap_or(scale::UNCHANGED);
        let mut suns = Vec::new();
        if let Some(shared) = shared.map(SharedStage::stage) {
            stage.prepend_materials(shared);
            stage.volumes.splice(..0, shared.volumes.iter().copied());
            suns.clone_from(&shared.lights);
        }
        suns.extend(&stage.lights);
        suns.retain(|light| matches!(light, Light::Sun { .. }));

        let mut materials = Materials::new(&stage.materials, &space);
        let media = stage
            .volumes
            .iter()
            .map(|volume| Medium::new(volume, materials.add_isotropic(volume.color, &space), &space));
        let media = Media::new(media.flatten().collect());
        let mut assembly = base.as_ref().map_or_else(Assembly::default, |base| base.assembly.clone());
        assembly.add(&mut stage, &materials, &space, choice)?;
        let lamps = match base.filter(|base| Arc::ptr_eq(&base.assembly.emitters, &assembly.emitters)) {
            Some(base) => base.lamps.clone(),
            None => assembly.lamps(&materials),
        };
        let Assembly { geometries, mut features, next_number: first_medium, bounds, mut obstacles, floor, .. } =
            assembly;
        features.materials |= media.iter().fold(0, |all, medium| all | medium.material);
        features.smooth |= materials.bumpy;

        let volumes = stage.volumes.iter().map(|volume| volume.bounds().transformed(&space.transform()));
        obstacles.splice(..0, volumes.filter(Bounds::is_finite).map(Obstacle::Box));
        let bounds = Bounds::from(bounds).transformed(&space.transform().inverse());
        let bounds = stage.volumes.iter().map(|volume| volume.bounds()).fold(bounds, Bounds::union);
        let sky = match shared {
            Some(shared) => shared.sky(stage.background),
            None => Sky::new(stage.background),
        };
        let backdrop = stage.backdrop;
        Ok(Self {
            space,
            bounds,
            obstacles,
            geometries,
            materials,
            media,
            first_medium,
            lamps,
            suns,
            sky,
            backdrop,
            features,
            floor,
            material_count: stage.materials.len() as u32,
            material_names: stage.material_names,
            ids: OnceLock::new(),
        })
    }
}

impl Default for Assembly {
    fn default() -> Self {
        Self {
            geometries: Vec::new(),
            features: Features::default(),
            emitters: Arc::default(),
            next_number: 0,
            next_object: 1,
            bounds: Aabb::EMPTY,
            obstacles: Vec::new(),
            floor: None,
        }
    }
}

impl Assembly {
    /// Adds the shapes and lamps of `stage`, whose own `choice` of space need not be `space`.
    pub fn add(
        &mut self,
        stage: &mut Stage,
        materials: &Materials,
        space: &Space,
        choice: Option<Choice>,
    ) -> Result<()> {
        let typical = choice.map_or(1.0, |choice| choice.typical);
        if choice.is_some() {
            scale::check_range(stage, space, typical)?;
        }
        let translucent = translucent::split_off(stage, materials);
        self.add_geometry(stage, materials, space, typical, 1.0)?;
        for (opacity, mut stage) in translucent {
            self.features.translucent = true;
            self.add_geometry(&mut stage, materials, space, typical, opacity)?;
        }
        Ok(())
    }

    fn add_geometry(
        &mut self,
        stage: &mut Stage,
        materials: &Materials,
        space: &Space,
        typical: f64,
        opacity: f32,
    ) -> Result<()> {
        let points: Vec<_> = stage.lights.iter().filter_map(|light| Lamp::point(light, space)).collect();
        let mut objects = Objects::take_from(stage, self.next_object);
        let pools = Pools::gather(stage, materials, space, typical, &mut self.next_object);
        objects.number_parts(&pools.objects_of_parts);
        // The lamps so far stay shared unless more come.
        let has_lamps = self.geometries.is_empty() || !points.is_empty() || pools.may_glow(materials);
        let mut emitters = if has_lamps { Arc::unwrap_or_clone(take(&mut self.emitters)) } else { Emitters::default() };
        emitters.lamps.extend(points);

        let features = Features { materials: 0, pictured: materials.pictured, faded: materials.faded, ..self.features };
        let obstacles = take(&mut self.obstacles);
        let mut totals =
            Totals { materials, features, emitters, next_number: self.next_number, bounds: self.bounds, obstacles };
        let instances = self.geometries.iter().flat_map(|geometry| &geometry.instances);
        let geometry = Geometry::build(pools, objects, &mut totals, instances.map(Instances::count).sum(), opacity)?;
        if let Some((quad, shape)) = stage.floor.and_then(|floor| stage.quads.get(floor)).zip(geometry.floor_shape()) {
            self.floor = Some(Floor::new(quad, shape, space));
        }
        if !geometry.numbers.is_empty() {
            self.geometries.push(Arc::new(geometry));
        }
        if has_lamps {
            self.emitters = Arc::new(totals.emitters);
        }
        self.features = Features { materials: totals.features.materials | self.features.materials, ..totals.features };
        self.next_number = totals.next_number;
        self.bounds = totals.bounds;
        self.obstacles = totals.obstacles;
        Ok(())
    }

    pub fn lamps(&self, materials: &Materials) -> Arc<LampSets> {
        Arc::new(self.emitters.to_lamps(materials))
    }
}

impl Geometry {
    fn build(
        mut pools: Pools,
        objects: Objects,
        totals: &mut Totals,
        first_instance: u32,
        opacity: f32,
    ) -> Result<Self> {
        fn of_singles<K: Shape + Copy>(
            pool: Pool<Vec<K>>,
            totals: &mut Totals,
            outline: fn(K) -> Option<Outline>,
        ) -> Result<Set<K>> {
            Set::new(pool.plan, totals, |index| pool.shapes[index], &|index| outline(pool.shapes[index]))
        }
        fn of_list<L: ShapeList>(
            Pool { shapes, plan }: &mut Pool<L::Pool>,
            totals: &mut Totals,
        ) -> Result<Set<L::Shape>> {
            let set = Set::new(take(plan), totals, |index| L::shape(shapes, index), &|index| L::outline(shapes, index));
            L::release(shapes);
            set
        }
        totals.features.moving |= !pools.moving_spheres.shapes.is_empty();
        let shell_planes = shell_planes(&pools, totals.materials);
        let first_number = totals.next_number;
        let mut geometry = Self {
            shell_planes,
            quads: of_singles(pools.quads, totals, |Quad { corner, u, v }| {
                Some(Outline::Quad([corner, u, v].map(|it| it.as_vec3())))
            })?,
            giants: of_singles(pools.giants, totals, |_| None)?,
            moving_spheres: of_singles(pools.moving_spheres, totals, |MovingSphere(Sphere(row), motion)| {
                Some(Outline::Sphere(row, motion))
            })?,
            lists: per_list!(L => of_list::<L>(L::of_mut(&mut pools.lists), totals)?),
            vertices: None,
            instances: None,
            width_in_instances: None,
            opacity,
            numbers: first_number..totals.next_number,
            objects,
        };
        geometry.instances = Instances::new(&pools.instances, first_instance, &geometry, totals);
        geometry.width_in_instances = geometry.width_in(&pools.instances);
        if !totals.features.uses(MaterialTag::CUT_OUT) {
            geometry.shell_planes = Some(Vec::new());
        }
        geometry.vertices = Vertices::new(pools.lists.Mesh.shapes, &mut totals.features);
        Ok(geometry)
    }

    fn floor_shape(&self) -> Option<u32> {
        let object = self.objects.floor()?;
        self.numbers.clone().take(self.quads.sources.len()).find(|&shape| self.quads.object(shape) == Some(object))
    }

    /// The width of the narrowest sphere or stick that a look at some of `instances` finds.
    fn width_in(&self, instances: &[Instance]) -> Option<f32> {
        const LOOKS: usize = 256;
        let width_of = |Instance { prototype, to_world, .. }: &Instance| {
            let mut width = None;
            for_each_list!(L => if prototype.kind == L::KIND {
                let set = L::of(&self.lists);
                width = set.prototypes[prototype.index].and_then(|root| set.bvh.width_under(root.node));
            });
            Some(width? * libm::cbrt(to_world.matrix3.determinant().abs()) as f32)
        };
        instances.iter().step_by(instances.len() / LOOKS + 1).filter_map(width_of).reduce(f32::min)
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

/// Refuses a stage whose numbers point at nothing, or that is too large by itself or with the one that it shares.
pub(super) fn check(stage: &Stage, shared: Option<&Stage>) -> Result<()> {
    let mut count = (stage.spheres.len() + stage.quads.len()) as u64;
    let mut bytes = 0;
    for part in &stage.parts {
        check_part(part)
            .map_err(|fault| Error::new(format!("a part of the stage has {fault}")).with_kind(ErrorKind::Data))?;
        let each = match_list!(&part.shapes, _: L => L::BYTES_EACH);
        count += (part.shapes.count() + part.placements.len()) as u64;
        bytes += part.shapes.count() as u64 * each;
    }
    limits::check_shapes(count, bytes / count.max(1), "shapes").map_err(|error| error.or_kind(ErrorKind::Scene))?;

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
        .with_kind(ErrorKind::Scene)
        .help("use the numbers that `Stage::add_material` returns"));
    }
    let both = || shared.into_iter().chain([stage]);
    let suns = both().flat_map(|stage| &stage.lights).filter(|light| matches!(light, Light::Sun { .. })).count();
    let materials = both().map(|stage| stage.materials.len() + stage.volumes.len()).sum();
    let stored = |stage: &Stage| stage.parts.iter().map(|part| part.shapes.count()).sum::<usize>();
    for (count, limit, what) in [
        (both().map(stored).sum(), limits::MAX_SHAPES as usize, "shapes"),
        (materials, MaterialTag::INDEX as usize, "materials"),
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
