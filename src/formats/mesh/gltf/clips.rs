//! A glTF file's animations, and which of them play.

use super::{
    choice,
    document::Document,
    schema::Root,
    track::{Property, Track},
};
use crate::{Notice, Result, formats::mesh::Clip};
use std::collections::{BTreeMap, BTreeSet};

/// The animations that play together.
#[derive(Default)]
pub(super) struct Playlist {
    /// Of two that drive one property, the later wins.
    pub tracks: Vec<Track>,
    pub notices: Vec<Notice>,
}

/// Every animation, and those that `wanted` names or a guess picks. A damaged channel is left out with a warning.
pub(super) fn read(document: &Document, wanted: Option<&str>) -> Result<(Vec<Clip>, Playlist)> {
    let mut clips = Vec::new();
    let mut playlists = Vec::new();
    for (number, animation) in document.root.animations.iter().enumerate() {
        let name = choice::name_or_number(&animation.name, number);
        let mut own = Playlist::default();
        for channel in &animation.channels {
            match Track::open(document, animation, channel) {
                Ok(track) => own.tracks.extend(track),
                Err(error) if own.notices.is_empty() => {
                    own.notices.push(Notice::Warning(format!("some of animation `{name}` is left out: {error}")));
                }
                Err(_) => {}
            }
        }
        clips.push(Clip { name, seconds: own.seconds() });
        playlists.push(own);
    }
    let mut playlist = Playlist::default();
    let chosen = match wanted {
        Some("none") => Vec::new(),
        Some("all") => (0..clips.len()).collect(),
        Some(wanted) => {
            let names: Vec<_> = clips.iter().map(|clip| clip.name.clone()).collect();
            vec![choice::find("animation", wanted, &names)?]
        }
        None => {
            let chosen = compatible(&document.root, &playlists);
            playlist.notices.extend(note(&clips, &chosen));
            chosen
        }
    };
    for number in chosen {
        playlist.tracks.append(&mut playlists[number].tracks);
        playlist.notices.append(&mut playlists[number].notices);
    }
    Ok((clips, playlist))
}

impl Playlist {
    /// From time 0 to the last key.
    pub fn seconds(&self) -> f64 {
        self.tracks.iter().map(|track| track.end).fold(0.0, f64::max)
    }
}

/// Each clip that moves nothing which an earlier one moves. Clips of one skeleton are alternatives, even if they bend
/// different joints, and those of different objects are one timeline. Mere poses come last.
fn compatible(root: &Root, clips: &[Playlist]) -> Vec<usize> {
    let mut skeletons = BTreeMap::new();
    for (number, skin) in root.skins.iter().enumerate() {
        let skeleton = skin.joints.iter().find_map(|joint| skeletons.get(joint).copied());
        let skeleton = skeleton.unwrap_or(root.nodes.len() + number);
        skeletons.extend(skin.joints.iter().map(|&joint| (joint, skeleton)));
    }
    // Blender writes an object's shape keys as a clip of their own.
    let object = |track: &Track| {
        2 * skeletons.get(&track.node).unwrap_or(&track.node) + usize::from(track.property == Property::Weights)
    };
    let mut taken = BTreeSet::new();
    let mut chosen = Vec::new();
    for is_pose in [false, true] {
        for (number, clip) in clips.iter().enumerate().filter(|(_, clip)| (clip.seconds() == 0.0) == is_pose) {
            if !clip.tracks.iter().any(|track| taken.contains(&object(track))) {
                taken.extend(clip.tracks.iter().map(object));
                chosen.push(number);
            }
        }
    }
    chosen
}

fn note(clips: &[Clip], chosen: &[usize]) -> Option<Notice> {
    let count = Some(clips.len()).filter(|&count| count > 1)?;
    let first = &clips[*chosen.first()?].name;
    let text = match chosen.len() {
        1 => format!("of its {count} animations, `{first}` is played"),
        all if all == count => format!("its {count} animations move different objects, and are played together"),
        some => format!("of its {count} animations, `{first}` is played with {} for other objects", some - 1),
    };
    Some(Notice::guess(text, "--animation"))
}
