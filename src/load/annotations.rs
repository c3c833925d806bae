//! Gathers what the scene and its tables want written on the picture.

use super::{
    Loader,
    loader::{Contents, Extract},
    particles::Purpose,
};
use crate::{
    Notice, Result,
    figure::{self, Sight},
    overlay::{Annotations, Clock, Insets, Key, Label, MOST_LABELS, Ruler, Settled, Stroke},
    scene::{KeyError, Transform},
};
use glam::DVec3;
use std::collections::BTreeSet;

/// What the survey of a movie has met.
#[derive(Default)]
pub(super) struct Met {
    /// Each with the number of its table.
    clocks: Vec<(usize, Clock)>,
    names: Vec<Key>,
    /// The frames that between them have every name of the legend.
    frames: BTreeSet<usize>,
}

impl Met {
    pub fn add(&mut self, frame: usize, table: usize, annotations: &figure::Annotations) {
        self.clocks.push((table, Clock { frame, ..annotations.clock }));
        let before = self.names.clone();
        annotations.keys.iter().flatten().for_each(|key| key.uncolored().merge_into(&mut self.names));
        if self.names != before {
            self.frames.insert(frame);
        }
    }
}

impl Loader {
    /// The annotations of `frame` by itself.
    pub(super) fn annotate(&mut self, contents: &Contents, frame: usize) -> Result<Annotations> {
        let mut all = Annotations::new(&self.scene);
        for (table, own) in &contents.annotations {
            let transform = &self.scene.particles[*table].transform;
            let moved = |label: &Label| Label {
                place: transform.affine().transform_point3(label.place),
                radius: label.radius * transform.greatest_scale(),
                text: label.text.clone(),
            };
            all.labels.extend(own.labels.iter().map(moved));
            all.legends.extend(own.legends.iter().cloned());
            own.keys.iter().flatten().for_each(|key| key.merge_into(&mut all.keys));
        }
        if all.labels.len() > MOST_LABELS {
            all.labels.truncate(MOST_LABELS);
            self.notices.push(Notice::Note(format!("only the first {MOST_LABELS} labels are drawn")));
        }
        if !all.labels.is_empty() {
            let shared = contents.stage.shared.iter().flat_map(|shared| &shared.stage().parts);
            all.subject = Stroke::sample(&Vec::from_iter(contents.stage.parts.iter().chain(shared)));
        }
        if self.scene.image.axes {
            let matrix = self.measured_transform().affine().matrix3;
            all.axes = Some([matrix.x_axis, matrix.y_axis, matrix.z_axis].map(DVec3::normalize_or_zero));
        }
        if self.scene.image.scale_bar {
            all.ruler = Some(self.ruler(contents).map_err(|error| self.scene.source.blame(error))?);
        }
        let timed = self.timed_table(contents)?;
        let clock = contents.annotations.iter().find(|(table, _)| Some(*table) == timed).map(|(_, own)| own.clock);
        all.clock = Clock { frame, ..clock.unwrap_or_default() };
        self.check_fields(&all).map_err(|error| self.scene.source.blame(error))?;
        Ok(all)
    }

    /// What all frames of a movie share, and the room for the largest. The survey began with the frame `first`.
    pub(super) fn settle_annotations(&mut self, first: usize, mut met: Met) -> Result<(Settled, Vec<Insets>)> {
        // Only now are the colours settled, so the frames that show them are drawn again.
        let unchanging = self.unchanging.take();
        let drawn_again = unchanging.is_none();
        let contents =
            unchanging.map_or_else(|| self.contents(first, Purpose::Movie, Extract::All, Sight::Framing), Ok)?;
        let mut all = self.annotate(&contents, first)?;
        let timed = self.timed_table(&contents)?;
        self.unchanging = (!drawn_again).then_some(contents);
        for &frame in met.frames.iter().filter(|&&frame| frame != first) {
            let Ok(contents) = self.contents(frame, Purpose::Movie, Extract::All, Sight::Framing) else { continue };
            let keys = contents.annotations.iter().flat_map(|(_, own)| own.keys.iter().flatten());
            keys.for_each(|key| key.merge_into(&mut all.keys));
        }
        met.clocks.retain(|(table, _)| Some(*table) == timed);
        let ends = [1, self.frame_count()? - 1].map(|frame| Clock { frame, ..all.clock });
        let clocks: Vec<_> = met.clocks.into_iter().map(|(_, clock)| clock).chain(ends).collect();
        let size = self.scene.image.size();
        Ok((all.settle(&clocks, size), all.insets(size)))
    }

    /// Says so if a legend is asked for, and no colour stands for anything.
    pub(super) fn legend_note(&self, annotations: &Annotations) -> Option<Notice> {
        let is_asked = self.scene.particles.iter().any(|given| given.labelling.legend == Some(true));
        (is_asked && annotations.keys.is_empty() && annotations.legends.is_empty()).then(|| {
            Notice::Note("the colours stand for no names, so there is no legend; --color-by gives them some".into())
        })
    }

    /// That of the data whose axes and lengths the tripod and the scale bar show: the first particles, or a sole mesh.
    fn measured_transform(&self) -> Transform {
        match (&self.scene.particles[..], &self.scene.meshes[..]) {
            ([first, ..], _) => first.transform,
            (_, [only]) => only.transform,
            _ => Transform::default(),
        }
    }

    fn ruler(&mut self, contents: &Contents) -> Result<Ruler, KeyError> {
        let Some(scale) = self.measured_transform().even_scale() else {
            let help = "scale all axes alike, or leave the bar out";
            return Err(KeyError::at(&["image", "scale_bar"], "the data is stretched, so no bar is true of it", help));
        };
        if self.scene.particles.iter().any(|given| given.transform.even_scale() != Some(scale)) {
            self.notices.push(Notice::Warning("the scale bar is true only of the first [[particles]]".into()));
        }
        let is_gltf = |file: &std::path::Path| {
            file.extension().is_some_and(|own| ["gltf", "glb"].iter().any(|gltf| own.eq_ignore_ascii_case(gltf)))
        };
        let known = match contents.annotations.first() {
            Some((_, first)) => first.unit,
            None => self.scene.meshes.first().filter(|mesh| is_gltf(&mesh.file)).map(|_| "m"),
        };
        let unit = self.scene.image.scale_bar_unit.as_deref().or(known).unwrap_or_else(|| {
            let chosen = "the unit of length is not known, so the scale bar has none";
            self.notices.push(Notice::guess(chosen, "--set image.scale_bar_unit=NAME"));
            ""
        });
        let length = self.scene.image.scale_bar_length;
        Ok(Ruler { unit: unit.to_owned(), scale, length, subject: DVec3::ZERO })
    }

    /// The table whose step and time are shown: of those that have either, the first with the most frames.
    fn timed_table(&mut self, contents: &Contents) -> Result<Option<usize>> {
        let has_clock = |own: &figure::Annotations| own.clock.step.is_some() || own.clock.time.is_some();
        let tables: Vec<_> = contents.annotations.iter().filter(|(_, own)| has_clock(own)).map(|(at, _)| *at).collect();
        if tables.len() < 2 || self.scene.image.text.is_empty() {
            return Ok(tables.first().copied());
        }
        let lengths = tables.iter().map(|&at| Ok((self.files[at].frame_count(&self.scene.particles[at])?, at)));
        let lengths = lengths.collect::<Result<Vec<_>>>()?;
        Ok(lengths.into_iter().rev().max_by_key(|(frames, _)| *frames).map(|(_, table)| table))
    }

    /// Refuses text that asks for a step or a time which there is not.
    fn check_fields(&mut self, annotations: &Annotations) -> Result<(), KeyError> {
        let Annotations { clock, timing, .. } = annotations;
        let asks = |field: &str| self.scene.image.text.iter().any(|text| text.text.contains(field));
        let refuse = |field: &str, help: &str| {
            let message = format!("it has {{{field}}}, and the input gives no {field} for frame {}", clock.frame);
            Err(KeyError::at(&["image", "text"], message, help))
        };
        if asks("{step}") && clock.step.is_none() {
            return refuse("step", "write {frame}, which counts the frames from 0");
        }
        if asks("{time}") && timing.time(*clock).is_none() {
            let counted = if clock.step.is_some() { "step" } else { "frame" };
            let keys = "--set image.time_step=0.002 --set image.time_unit=ps";
            return refuse("time", &format!("give the time of one {counted}, as with {keys}"));
        }
        if asks("{time}") && timing.time_step.is_some() && clock.step.is_none() {
            self.notices.push(Notice::Note("the input has no steps, so image.time_step is the time of a frame".into()));
        }
        Ok(())
    }
}
