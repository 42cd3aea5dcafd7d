//! What clips that have faded out leave for the next ones: trees and prepared clips, both dear to make.

use std::rc::Rc;

use godot::classes::Animation;
use godot::prelude::*;

use super::body::Body;
use super::clip_fitting::{ClipProblem, Playback};
use super::clip_player::ClipPlayer;
use super::prepared_clip::PreparedClip;
use super::private_tree::ClipTree;

/// Enough for a whole ride, or for an item's poses and actions.
const MAX_CLIPS: usize = 8;

/// Boxed, since most riders in a crowd never have any.
#[derive(Default)]
pub struct ClipPool(Option<Box<Kept>>);

#[derive(Default)]
struct Kept {
    trees: Vec<ClipTree>,
    /// Oldest first.
    clips: Vec<Rc<PreparedClip>>,
}

impl ClipPool {
    /// A player of `clip`, with a spare tree if there is one.
    pub fn load(
        &mut self,
        body: &Body,
        clip: &Gd<Animation>,
        playback: &Playback,
    ) -> Result<ClipPlayer, ClipProblem> {
        let mut player = ClipPlayer::default();
        player.load(body, clip, playback)?;
        if let Some(tree) = self.0.as_mut().and_then(|kept| kept.trees.pop()) {
            player.use_tree(tree);
        }
        Ok(player)
    }

    /// Restoring the clip's node properties may run user code.
    pub fn recycle(&mut self, player: ClipPlayer) {
        let (clip, tree) = player.into_parts();
        if let Some(tree) = tree {
            self.0.get_or_insert_default().trees.push(tree);
        }
        if let Some(clip) = clip.filter(|clip| !clip.is_kept_by_set.get()) {
            let clips = &mut self.0.get_or_insert_default().clips;
            clips.retain(|kept| !Rc::ptr_eq(kept, &clip));
            if clips.len() == MAX_CLIPS {
                clips.remove(0);
            }
            clips.push(clip);
        }
    }
}
