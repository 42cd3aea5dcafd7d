//! Keeps the trees and prepared clips of players that have faded out, since both are slow to make.

use std::cell::Cell;
use std::rc::Rc;

use godot::classes::Animation;
use godot::prelude::*;

use super::body::Body;
use super::clip_fitting::{ClipProblem, Playback};
use super::clip_player::ClipPlayer;
use super::prepared_clip::PreparedClip;
use super::private_tree::ClipTree;

/// Enough clips for a whole ride, or for an item's poses and actions.
const MAX_CLIPS: usize = 8;

/// User code that runs during one call may make another. The contents are boxed, since most riders
/// in a crowd never have any.
#[derive(Default)]
pub struct ClipPool(Cell<Option<Box<Kept>>>);

#[derive(Default)]
struct Kept {
    trees: Vec<ClipTree>,
    /// Oldest first.
    clips: Vec<Rc<PreparedClip>>,
}

impl ClipPool {
    /// A player of `clip`, with a pooled tree if there is one. Reading the clip's node properties may run user code.
    pub fn load(
        &self,
        body: &Body,
        clip: &Gd<Animation>,
        playback: &Playback,
    ) -> Result<ClipPlayer, ClipProblem> {
        let mut player = ClipPlayer::default();
        player.load(body, clip, playback)?;
        let mut kept = self.0.take();
        if let Some(tree) = kept.as_mut().and_then(|kept| kept.trees.pop()) {
            player.use_tree(tree);
        }
        self.0.set(kept);
        Ok(player)
    }

    /// Empties the player. Restoring the clip's node properties may run user code.
    pub fn recycle(&self, player: &mut ClipPlayer) {
        let (clip, tree) = player.take_parts();
        let mut kept = self.0.take();
        if let Some(tree) = tree {
            kept.get_or_insert_default().trees.push(tree);
        }
        if let Some(clip) = clip.filter(|clip| !clip.is_kept_by_set.get()) {
            let clips = &mut kept.get_or_insert_default().clips;
            clips.retain(|other| !Rc::ptr_eq(other, &clip));
            if clips.len() == MAX_CLIPS {
                clips.remove(0);
            }
            clips.push(clip);
        }
        self.0.set(kept);
    }
}
