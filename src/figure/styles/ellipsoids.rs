//! Particles with three diameters and an orientation.

use super::{
    Look, Told,
    glyphs::{self, find_columns, row},
};
use crate::{
    Error, Notice, Result,
    figure::{
        Context,
        data::{center, contents},
        model::Kept,
        sizes::Sizes,
    },
    formats::particles::Frame,
    parallel,
    scene::{Ellipsoids, Style},
    stage::{Form, Stage},
};
use glam::{DMat3, DQuat, DVec3, DVec4, Vec3};

/// An axis is at least this share of the longest, so that a flat particle is a disc.
const THINNEST: f64 = 1e-3;

/// Where a frame has the shapes and orientations of its particles.
pub(super) struct Columns {
    shape: Vec<usize>,
    /// Whether the shape is given by radii, as OVITO writes it, and not by diameters.
    has_radii: bool,
    /// With the real part last; empty if the file has none.
    pub quaternion: Vec<usize>,
    is_order_guessed: bool,
}

/// Whether they take the place of spheres. Keys that ask for them in vain are for [`draw`] to refuse.
pub(super) fn apply(context: &Context) -> bool {
    let Context { frame, style, .. } = *context;
    let keys = &style.ellipsoids;
    let has_shape = |columns: Columns| (0..frame.spheres.len()).any(|at| columns.radii(frame, at).is_some());
    let are_named = keys.ellipsoids.is_some() || keys.diameters.is_some() || keys.quaternion.is_some();
    !Ellipsoids::shapes(style).is_empty() && (are_named || Columns::find(frame, style).is_some_and(has_shape))
}

/// The key that asks for what [`draw`] may refuse.
pub(super) fn key(context: &Context) -> &'static str {
    let keys = &context.style.ellipsoids;
    match Columns::find(context.frame, context.style) {
        None if keys.diameters.is_some() => "diameters",
        None if keys.ellipsoids.is_some() => "ellipsoids",
        _ => "quaternion",
    }
}

pub(super) fn draw(look: &Look, kept: &Kept, told: &mut Told, stage: &mut Stage) -> Result<()> {
    let Context { frame, style, .. } = *look.context;
    let lacks = |what: &str, key: &str, given: &Option<String>| {
        let named = given.as_ref().map(|name| format!(" called `{name}`")).unwrap_or_default();
        Error::new(format!("the file has no {what}{named}")).help(format!("name them in `{key}`; {}", contents(frame)))
    };
    let keys = &style.ellipsoids;
    let columns = Columns::find(frame, style);
    let columns = columns.ok_or_else(|| lacks("three columns of diameters", "diameters", &keys.diameters))?;
    if keys.quaternion.is_some() && columns.quaternion.is_empty() {
        return Err(lacks("four columns of a quaternion", "quaternion", &keys.quaternion));
    }
    told.notes.extend(columns.notes(frame, keys));
    let particles = parallel::gather(frame.spheres.len(), |at| kept.has(at).then_some(at as u32));
    if !particles.is_empty() {
        let coat = glyphs::coat_of(look, &particles, stage);
        let solid = |at: usize| (center(&frame.spheres[at]), columns.axes(frame, look.sizes, at));
        stage.parts.push(glyphs::part(frame, Form::Ellipsoid, &particles, coat, &solid));
    }
    Ok(())
}

impl Columns {
    pub fn find(frame: &Frame, style: &Style) -> Option<Self> {
        let all = |names: &[String], count: usize| find_columns(frame, names).filter(|places| places.len() == count);
        let shape = Ellipsoids::shapes(style).iter().find_map(|names| all(names, 3))?;
        let name = |place: usize| frame.columns[place].name.to_lowercase();
        let has_radii = style.ellipsoids.diameters.is_none() && name(shape[0]).starts_with("aspherical");
        let mut candidates = style.ellipsoids.quaternions().into_iter();
        let found = candidates.find_map(|(names, is_ordered)| Some((all(&names, 4)?, !is_ordered)));
        let (mut quaternion, is_order_guessed) = found.unwrap_or_default();
        // OVITO writes the real part last, and its manual has LAMMPS do so in a compute called `orient`.
        let is_real_last = is_order_guessed && (has_radii || name(quaternion[0]) == "c_orient[1]");
        if !is_real_last && !quaternion.is_empty() {
            quaternion.rotate_left(1);
        }
        Some(Self { shape, has_radii, quaternion, is_order_guessed })
    }

    /// The particle's three half axes. One without a shape, or with a `radius` of its own, is a sphere.
    #[inline]
    pub fn axes(&self, frame: &Frame, sizes: &Sizes, particle: usize) -> [Vec3; 3] {
        match self.radii(frame, particle).filter(|_| sizes.overrides.of(frame, particle).is_none()) {
            Some(radii) => {
                let rotation = DMat3::from_quat(orientation(row(frame, &self.quaternion, particle)));
                [0, 1, 2].map(|axis| (rotation.col(axis) * radii[axis]).as_vec3() * sizes.scale)
            }
            None => Vec3::AXES.map(|axis| axis * sizes.of(frame, particle, frame.spheres[particle][3])),
        }
    }

    #[inline]
    fn radii(&self, frame: &Frame, particle: usize) -> Option<DVec3> {
        let radii = DVec3::from(row(frame, &self.shape, particle)) * if self.has_radii { 1.0 } else { 0.5 };
        let longest = radii.max_element();
        let is_shape = radii.as_vec3().is_finite() && radii.min_element() >= 0.0 && longest > 0.0;
        is_shape.then(|| radii.max(DVec3::splat(THINNEST * longest)))
    }

    fn notes(&self, frame: &Frame, keys: &Ellipsoids) -> Vec<Notice> {
        let name = |place: usize| frame.columns[place].name.as_str();
        let mut notes = Vec::new();
        if keys.diameters.is_none() && name(self.shape[0]) != "shapex" {
            let [first, last] = [0, 2].map(|axis| name(self.shape[axis]));
            let measure = if self.has_radii { "radii" } else { "diameters" };
            let chosen = format!("`{first}` to `{last}` are taken as the {measure} of ellipsoids");
            notes.push(Notice::guess(chosen, "`diameters` or `ellipsoids = false`"));
        }
        let chosen = match self.quaternion[..] {
            [x, y, z, w] if self.is_order_guessed => {
                let [w, x, y, z] = [w, x, y, z].map(name);
                format!("the quaternion is taken as \"{w}, {x}, {y}, {z}\", with the real part first")
            }
            [] => "no columns are named as a quaternion, so the ellipsoids lie along the axes".to_owned(),
            _ => return notes,
        };
        notes.push(Notice::guess(chosen, "`quaternion`"));
        notes
    }
}

/// LAMMPS writes zeros for a particle that has none.
#[inline]
pub(super) fn orientation(row: [f64; 4]) -> DQuat {
    DVec4::from(row).try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4)
}
