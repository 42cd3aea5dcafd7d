//! Shows the hands drawing their items and putting them away. It exists only while they do.

use godot::classes::Animation;
use godot::prelude::*;
use ride_and_wield_core::item::carry::{ArmMove, Moves, Poses, upper_body_mask};
use ride_and_wield_core::item::state::Progress;
use ride_and_wield_core::pose::{BonePose, Side};
use ride_and_wield_core::rigid::smoothstep;

use super::fitting::Fitting;
use super::holsters::Home;
use super::in_hand::InHand;
use super::item_clips::{Found, ItemClips};
use super::overlay::Outcome;
use super::pose_buffer;
use crate::engine::node_ref::NodeRef;
use crate::item::data::clip_source::ClipSource;
use crate::pose::clip_fitting::Playback;
use crate::pose::clip_player::ClipPlayer;

/// In metres a second. It leaves room for the motion of the hips.
const MAX_HAND_SPEED: f32 = 6.3;
/// A move that is given less time than this, in seconds, may be faster in proportion.
const SHORTEST_CALM_MOVE: f32 = 0.3;

/// An item's own clip for its draw or its putting away.
struct MoveClip {
    clip: Gd<Animation>,
    is_putting_away: bool,
    /// `None` if the clip is not for this body.
    player: Option<ClipPlayer>,
    pose: Vec<BonePose>,
    item_clips: ItemClips,
}

/// One hand in one frame.
#[derive(Clone, Copy)]
pub struct HandMove<'a> {
    pub hand: Option<&'a InHand>,
    pub progress: Progress,
    pub home: Option<Home>,
}

#[derive(Default)]
pub struct Drawing {
    moves: Option<Moves>,
    own: Vec<BonePose>,
    held: Vec<BonePose>,
    /// Of the main hand and the off hand.
    clips: [Option<MoveClip>; 2],
    /// The hand whose item changed last.
    leader: usize,
    /// How far each hand is taken up, now and when an item last changed hands. Indexed by `Side`.
    use_of_hands: [f32; 2],
    first_use_of_hands: [f32; 2],
    lift: f32,
    /// The seconds that have passed with no pose, in which the hands could have moved too.
    skipped: f32,
}

impl Drawing {
    /// `hand` is 0 for the main one and 1 for the off hand.
    pub fn restart(&mut self, hand: usize) {
        self.moves.iter_mut().for_each(Moves::restart);
        (self.leader, self.first_use_of_hands) = (hand, self.use_of_hands);
        self.clips[hand] = None;
    }

    pub fn is_behind(&self) -> bool {
        self.moves.as_ref().is_some_and(Moves::is_behind)
    }

    /// Call this before the held pose is put on the skeleton.
    pub fn read_own_pose(&mut self, fitting: &Fitting) {
        pose_buffer::read(fitting, &mut self.own);
    }

    /// Plays the items' own clips for their moves. Their tracks may run user code.
    pub fn play_clips(
        &mut self,
        fitting: Option<&Fitting>,
        host: NodeRef<Node>,
        hands: &[HandMove; 2],
        warnings: &mut Vec<String>,
    ) {
        if let Some(fitting) = fitting {
            pose_buffer::read(fitting, &mut self.held);
        }
        for (slot, HandMove { hand, progress, .. }) in self.clips.iter_mut().zip(hands) {
            let is_putting_away = progress.is_putting_away;
            let item = hand.and_then(InHand::item).filter(|_| progress.lift < 1.0);
            let wanted = item.and_then(|item| item.bind().move_clip(is_putting_away));
            let is_stale = |it: &mut MoveClip| {
                Some(&it.clip) != wanted.as_ref() || it.is_putting_away != is_putting_away
            };
            if let Some(mut ended) = slot.take_if(is_stale).filter(|it| !it.is_putting_away) {
                ended.item_clips.play_to(ended.clip.get_length().into());
                ended.item_clips.finish();
            }
            if let (None, Some(clip), Some(hand)) = (&slot, wanted, hand) {
                *slot = Some(MoveClip::start(
                    clip,
                    is_putting_away,
                    hand,
                    fitting,
                    warnings,
                ));
            }
            if let Some(playing) = slot {
                let time = f64::from(progress.in_clip() * playing.clip.get_length());
                playing.item_clips.play_to(time);
                playing.pose.clone_from(&self.held);
                if let Some(player) = &mut playing.player {
                    player.sample(host, time, 1.0, &mut playing.pose);
                }
            }
        }
    }

    /// Takes the place of `apply` in a frame with no pose.
    pub fn skip(&mut self, delta: f32) {
        self.skipped += delta;
    }

    /// Call this after `play_clips`. `held_use` is how far the held pose takes up each hand.
    pub fn apply(
        &mut self,
        fitting: &Fitting,
        hands: &[HandMove; 2],
        delta: f32,
        weight: f32,
        held_use: [f32; 2],
    ) {
        let (rig, delta) = (&*fitting.rig, delta + std::mem::take(&mut self.skipped));
        if [self.own.len(), self.held.len()] != [rig.bones.len(); 2] {
            return;
        }
        let mut arms = [None; 2];
        let sides = [fitting.main_side, fitting.main_side.other()];
        for ((side, hand), clip) in sides.into_iter().zip(hands).zip(&self.clips) {
            let clip = clip.as_ref().filter(|clip| clip.player.is_some());
            arms[side as usize] = hand.hand.and_then(InHand::item).map(|_| ArmMove {
                lift: hand.progress.lift,
                fetch: hand.home.and_then(|home| home.fetch),
                clip: clip.map(|clip| (&clip.pose[..], hand.progress.in_clip())),
            });
        }
        let reach = hands[self.leader].progress.reach;
        let haste = hands.iter().map(|hand| haste_of(&hand.progress));
        let poses = Poses {
            rig,
            axes: &fitting.axes,
            own: &self.own,
            held: &self.held,
            arms,
            reach,
            weight,
            max_step: MAX_HAND_SPEED * haste.fold(1.0, f32::max) * fitting.unit * delta,
        };
        let shown = (self.moves.get_or_insert_with(|| Moves::new(rig))).run(&poses);
        pose_buffer::write(fitting, &self.held, shown);

        self.lift = smoothstep(hands[0].progress.lift);
        self.use_of_hands = Side::BOTH.map(|side| {
            let own = arms[side as usize];
            let lift =
                (own.or(arms[side.other() as usize])).map_or(1.0, |arm| smoothstep(arm.lift));
            let at_holster = weight * f32::from(own.is_some_and(|arm| arm.fetch.is_some()));
            let wanted = at_holster.lerp(held_use[side as usize], lift);
            self.first_use_of_hands[side as usize].lerp(wanted, smoothstep(reach))
        });
    }

    /// What is left of the held pose's outcome.
    pub fn adjust(&self, outcome: Outcome) -> Outcome {
        match self.moves {
            None => outcome,
            Some(_) => Outcome {
                use_of_hands: self.use_of_hands,
                off_grip: outcome.off_grip * self.lift,
                ..outcome
            },
        }
    }
}

/// How many times faster than usual a hand may move.
fn haste_of(progress: &Progress) -> f32 {
    let seconds = if progress.is_putting_away {
        progress.times.put_away
    } else {
        progress.times.draw
    };
    if seconds > 0.0 {
        SHORTEST_CALM_MOVE / seconds
    } else {
        1.0
    }
}

impl MoveClip {
    fn start(
        clip: Gd<Animation>,
        is_putting_away: bool,
        hand: &InHand,
        fitting: Option<&Fitting>,
        warnings: &mut Vec<String>,
    ) -> Self {
        let source = ClipSource::Resource(clip.clone());
        let mixer = fitting.map(|it| it.body.mixer).unwrap_or_default();
        let found = Found::in_models(&hand.models, &source, mixer);
        let load = |fitting: &Fitting| {
            let playback = Playback {
                bones: Some(upper_body_mask(&fitting.rig)),
                ..Playback::default()
            };
            let mut player = ClipPlayer::default();
            if let Err(problem) = player.load(&fitting.body, &clip, &playback) {
                let field = ["draw_animation", "put_away_animation"][usize::from(is_putting_away)];
                let label = hand.item()?.bind().label();
                warnings.push(format!("In {label}: {field} {problem}."));
                return None;
            }
            Some(player)
        };
        let fitting = fitting.filter(|_| !found.owns(&source));
        let item_clips = found.start();
        Self {
            player: fitting.and_then(load),
            pose: Vec::new(),
            item_clips,
            is_putting_away,
            clip,
        }
    }
}
