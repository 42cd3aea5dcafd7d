//! Fits a clip to a body, or says why it would have no effect there.

use std::fmt;
use std::rc::Rc;

use godot::classes::Animation;
use godot::prelude::*;

use super::body::Body;
use super::prepared_clip::{ClipFit, PreparedClip};
use super::tracks::{self, Binding};

#[derive(Clone, Default)]
pub struct Playback {
    /// Overrides the clip's own loop mode. A clip that does not loop holds its last frame.
    pub looping: bool,
    /// The bones that the clip may move, by index. `None` is all of them.
    pub bones: Option<Vec<bool>>,
    /// A track that is root motion, and so is not played.
    pub root_track: Option<NodePath>,
}

/// Why a clip has no effect on a body. The text follows the words "the clip ".
#[derive(Debug)]
pub enum ClipProblem {
    NoTracks,
    /// With the path of one of the tracks.
    MissesRig(String),
}

impl fmt::Display for ClipProblem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoTracks => formatter.write_str(
                "has no enabled track with keys for this rig, so it has no effect. \
                 Key the bones that it should move",
            ),
            Self::MissesRig(path) => write!(
                formatter,
                "was made for another rig: its tracks, such as \"{path}\", lead to no bone or node \
                 here. Retarget it on import, or check skeleton and animation_mixer"
            ),
        }
    }
}

/// The clip as it plays on this body, and the node that its paths start from. Reaches no user code.
pub fn prepare(
    body: &Body,
    clip: &Gd<Animation>,
    playback: &Playback,
) -> Result<(Rc<PreparedClip>, Gd<Node>), ClipProblem> {
    let skeleton = body.skeleton.get();
    let root = body.root_for(clip).ok_or(ClipProblem::NoTracks)?;
    let bindings = tracks::bind_all(clip, &root, skeleton.as_ref(), playback);
    check_reach(clip, &bindings)?;
    let placed = skeleton.as_ref().filter(|skeleton| {
        root.is_ancestor_of(*skeleton) || (root.is_inside_tree() && skeleton.is_inside_tree())
    });
    let fit = ClipFit {
        bindings,
        skeleton_path: placed.map_or(".".into(), |to| root.get_path_to(to).to_string()),
        motion_scale: skeleton.as_ref().map_or(1.0, |rig| rig.get_motion_scale()),
        looping: playback.looping,
    };
    Ok((PreparedClip::shared(clip, fit, skeleton.as_ref()), root))
}

/// Rigs often lack a clip's fingers or props, so only a clip that reaches next to nothing fails.
fn check_reach(clip: &Animation, bindings: &[Binding]) -> Result<(), ClipProblem> {
    let count = |wanted| {
        bindings
            .iter()
            .filter(|binding| **binding == wanted)
            .count()
    };
    let (missing, skipped) = (count(Binding::Missing), count(Binding::Skipped));
    let found = bindings.len() - missing - skipped;
    let example = bindings
        .iter()
        .rposition(|binding| *binding == Binding::Missing);
    match example {
        Some(track) if found == 0 || (found + skipped) * 6 < missing => {
            let path = clip.track_get_path(track as i32);
            Err(ClipProblem::MissesRig(path.to_string()))
        }
        None if found == 0 => Err(ClipProblem::NoTracks),
        _ => Ok(()),
    }
}
