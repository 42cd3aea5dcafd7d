//! Crossfades clips and other poses, for riders, items and layers alike.

use ride_and_wield_core::pose::Crossfade;

use super::clip_player::ClipPlayer;
use super::clip_pool::ClipPool;

/// A pose that a `ClipStack` can fade: a clip, a solved posture, a captured pose.
pub trait PoseSource {
    /// What the pose is blended onto, with whatever else the source needs to know in a frame.
    type Target<'a>;

    /// The clip's player, if the pose comes from a clip.
    fn player(&mut self) -> Option<&mut ClipPlayer>;

    /// Blends the pose over what `target` has so far. A clip's tracks may run user code.
    fn blend_onto(&mut self, target: &mut Self::Target<'_>, weight: f32);
}

/// The newest source fades in over the others. A frame calls `lift`, `advance` and `blend_onto`,
/// in that order, and each of them may run user code.
pub struct ClipStack<Source>(Crossfade<Source>);

impl<Source> Default for ClipStack<Source> {
    fn default() -> Self {
        Self(Crossfade::default())
    }
}

impl<Source: PoseSource> ClipStack<Source> {
    /// Fades `source` in over the others.
    pub fn fade_in(&mut self, source: Source, seconds: f32) {
        self.0.push(source, seconds);
    }

    /// Fades every source out, back to what lies beneath the stack.
    pub fn fade_out(&mut self, seconds: f32) {
        self.0.release(seconds);
    }

    /// Drops every source at once.
    pub fn clear(&mut self) {
        self.0 = Crossfade::default();
    }

    /// Takes the last frame's values off the node properties that the clips animate.
    pub fn lift(&mut self) {
        self.players_top_down().for_each(ClipPlayer::lift);
    }

    /// Moves the fades on, and gives the clips that have faded out to `pool`. True if any source has gone.
    pub fn advance(&mut self, delta: f32, pool: &ClipPool) -> bool {
        let before = self.len();
        self.0.advance(delta, |mut source| {
            if let Some(player) = source.player() {
                pool.recycle(player);
            }
        });
        self.len() < before
    }

    /// Blends each source at its present weight, bottom first.
    pub fn blend_onto(&mut self, target: &mut Source::Target<'_>) {
        for (source, weight) in self.0.layers_mut() {
            source.blend_onto(target, weight);
        }
    }

    /// As `blend_onto`, but skips the sources beneath one that is fully in. It is for sources that
    /// give every bone a pose.
    pub fn blend_uncovered_onto(&mut self, target: &mut Source::Target<'_>) {
        let weights = self.0.layers_mut().map(|(_, weight)| weight).enumerate();
        let full = weights.filter(|(_, weight)| *weight >= 1.0).last();
        let covered = full.map_or(0, |(index, _)| index);
        for (source, weight) in self.0.layers_mut().skip(covered) {
            source.blend_onto(target, weight);
        }
    }

    /// Each clip remembers the property values beneath it, so they must come off in this order.
    pub fn players_top_down(&mut self) -> impl Iterator<Item = &mut ClipPlayer> {
        let top_down = self.0.layers_mut().rev();
        top_down.filter_map(|(source, _)| source.player())
    }

    /// Each source, bottom first.
    pub fn sources(&mut self) -> impl Iterator<Item = &mut Source> {
        self.0.layers_mut().map(|(source, _)| source)
    }

    /// The source that is fading in or is fully in.
    pub fn playing(&mut self) -> Option<&mut Source> {
        self.0.playing_mut()
    }

    /// The source that is fully in, if there is no other.
    pub fn steady(&mut self) -> Option<&mut Source> {
        self.0.is_steady().then(|| self.0.playing_mut())?
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
