//! What a rider is made of for the length of a ride, and the clips and postures that fit it.

use std::rc::Rc;

use glam::{Affine3A, Vec3};
use godot::classes::Skeleton3D;
use godot::prelude::*;
use ride_and_wield_core::mount::clip::{Posture, RootMotion, Situation};
use ride_and_wield_core::mount::{RiderId, SeatId};
use ride_and_wield_core::pose::{BonePose, Rig};
use ride_and_wield_core::tag::{TagSet, builtin};

use super::drawn_clock::DrawnClock;
use super::pose_stack::{PoseStack, StackLayer};
use super::reading::{self, Reading};
use super::root_motion;
use super::set_chain::{Chosen, SetChain};
use crate::engine::convert::ToCore;
use crate::engine::node_ref::NodeRef;
use crate::engine::{report, tags};
use crate::mount::data::mountable::MountableComponent;
use crate::mount::data::rider::RiderComponent;
use crate::mount::data::seat::MountSeat3D;
use crate::mount::query::entry_points;
use crate::mount::state::registry;
use crate::mount::state::world::read_world;
use crate::pose::body::Body;
use crate::pose::clip_fitting::Playback;
use crate::pose::rig_settings::{RigSettings, is_mirrored};
use crate::pose::{retarget, rig};

#[derive(Clone)]
pub struct RiderModel {
    pub component: NodeRef<Node>,
    pub body: Body,
    pub rig: Option<Rc<Rig>>,
    /// False when the game plays the clips itself.
    pub is_automatic: bool,
    /// It has lost its skeleton during this ride, so clips that it lacks are no mistake.
    pub is_between_models: bool,
    pub has_map_problem: bool,
    /// Every bone's local pose at the end of a walk to the door, for the move that follows it.
    pub walked: Option<Vec<BonePose>>,
}

/// An entry whose clip has been found and read.
#[derive(Clone)]
pub struct Clip {
    pub chosen: Chosen,
    pub reading: Reading,
}

/// How a rider is posed in one seat: by the clip if that plays, and else by the posture.
pub struct Resting {
    pub clip: Option<Clip>,
    pub posture: Option<Posture>,
}

impl RiderModel {
    pub fn find(rider: RiderId) -> Option<Self> {
        Some(Self::of(
            &registry::rider_component(rider)?,
            &registry::rider_actor(rider)?,
        ))
    }

    pub fn of(component: &Gd<RiderComponent>, actor: &Gd<Node3D>) -> Self {
        let (skeleton, mixer, mode) = {
            let settings = component.bind();
            (
                settings.skeleton.get(),
                settings.animation_mixer.get(),
                settings.playback_mode,
            )
        };
        let body = Body::find(&actor.clone().upcast(), skeleton, mixer);
        let settings = component.bind().rig_settings(actor);
        let rig = body.skeleton.get().map(|it| rig::read(&it, &settings));
        let has_map_problem =
            (body.skeleton.get()).is_some_and(|it| settings.bone_map_problem(&it).is_some());
        Self {
            component: NodeRef::to(&component.clone().upcast()),
            is_automatic: mode != RiderComponent::PLAYBACK_MANUAL,
            is_between_models: false,
            has_map_problem,
            walked: None,
            body,
            rig,
        }
    }

    /// How a mount's clip plays on it. Clips that are prepared ahead are found again by this.
    pub fn playback(&self, looping: bool) -> Playback {
        Playback {
            looping,
            bones: None,
            root_track: self.root_track(),
        }
    }

    fn root_track(&self) -> Option<NodePath> {
        root_motion::root_track(&self.body, self.rig.as_deref())
    }

    /// Whether its skeleton and its mixer, if it had them, are still there.
    pub fn is_whole(&self) -> bool {
        let Body {
            skeleton, mixer, ..
        } = self.body;
        (skeleton.id().is_none() || skeleton.is_alive())
            && (mixer.id().is_none() || mixer.is_alive())
    }

    /// Warns of whatever is wrong with the entry.
    pub fn read(&self, chosen: Chosen) -> Option<Clip> {
        let mut problems = Vec::new();
        let reading = match reading::find_clip(&chosen.entry, &self.body) {
            Ok(clip) => Some(Reading::new(&chosen.entry.bind(), clip, &mut problems)),
            Err(_) if self.is_between_models => None,
            Err(problem) => {
                problems.push(problem);
                None
            }
        };
        for problem in &problems {
            chosen.warn(&self.component.get()?, problem);
        }
        reading.map(|reading| Clip { chosen, reading })
    }

    fn rig_settings(&self) -> Option<RigSettings> {
        let component = self.component.get()?.try_cast::<RiderComponent>().ok()?;
        let actor = self.body.actor.get()?.try_cast().ok()?;
        Some(component.bind().rig_settings(&actor))
    }

    fn warn_of_bone_map(&self) -> Option<()> {
        let skeleton = self.body.skeleton.get().filter(|_| self.has_map_problem)?;
        let problem = self.rig_settings()?.bone_map_problem(&skeleton)?;
        report::warn_once(&self.component.get()?, problem);
        Some(())
    }

    /// The skeleton whose joints are where the character's are seen, with its rig. That is the posed
    /// one, unless it drives a skeleton of other proportions.
    pub fn seen_rig(&self) -> Option<(Gd<Skeleton3D>, Rc<Rig>)> {
        let skinned = self.body.skinned()?;
        if !retarget::has_own_proportions(&skinned) {
            return self.body.skeleton.get().zip(self.rig.clone());
        }
        let rig = rig::read(&skinned, &self.rig_settings()?);
        Some((skinned, rig))
    }

    /// The seat's posture, with its sides exchanged if only one of the rider and the seat is mirrored.
    pub fn posture_in(&self, seat: &Gd<MountSeat3D>) -> Option<Posture> {
        let posture = seat.bind().chosen_posture()?;
        let is_flipped = (self.body.skeleton.get())
            .is_some_and(|skeleton| is_mirrored(&skeleton) != is_mirrored(seat));
        Some(if is_flipped {
            posture.flipped()
        } else {
            posture
        })
    }

    /// Whether short legs keep their straddle in that seat, where its stirrups are out of reach.
    pub fn spares_far_feet(&self, seat: &MountSeat3D) -> bool {
        let component = self.component.get();
        seat.posture == MountSeat3D::POSTURE_STRADDLE
            && (component.and_then(|it| it.try_cast::<RiderComponent>().ok()))
                .is_some_and(|it| it.bind().transition_style == RiderComponent::STYLE_NATURAL)
    }

    pub fn resting(&self, rider: RiderId, seat: SeatId) -> Resting {
        self.warn_of_bone_map();
        let posture = registry::seat_node(seat).and_then(|seat| self.posture_in(&seat));
        Resting {
            clip: seated_entry(rider, seat).and_then(|chosen| self.read(chosen)),
            posture: posture.filter(|_| self.is_automatic && self.rig.is_some()),
        }
    }

    /// With no clock, the clip loops. `None`, with a warning, if it would have no effect.
    pub fn load(
        &self,
        stack: &PoseStack,
        clip: &Clip,
        clock: Option<Rc<DrawnClock>>,
    ) -> Option<StackLayer> {
        let (body, reading) = (&self.body, &clip.reading);
        let playback = self.playback(clock.is_none());
        let problem = match stack.load(body, reading, &playback, clock) {
            Ok(pose) => return Some(pose),
            Err(problem) => problem,
        };
        // A dedicated server strips the model on purpose, and may keep the mixer for its clips.
        let is_foreign = |mixer: Gd<godot::classes::AnimationMixer>| {
            mixer.find_animation(&reading.clip).is_empty()
        };
        if self.is_automatic && (self.rig.is_some() || body.mixer.get().is_some_and(is_foreign)) {
            clip.chosen
                .warn(&self.component.get()?, &format!("the clip {problem}."));
        }
        None
    }

    pub fn root_motion(&self, reading: &Reading, world_from_feet: Affine3A) -> RootMotion {
        let (rig, feet_from_world) = (self.rig.as_deref(), world_from_feet.inverse());
        let read =
            |track: &NodePath| root_motion::read(reading, track, &self.body, rig, feet_from_world);
        self.root_track()
            .as_ref()
            .and_then(read)
            .unwrap_or_default()
    }

    /// Where the clip's first frame, or else the posture, has the hips in skeleton space.
    pub fn hips_in(&self, clip: Option<&Clip>, posture: Option<Posture>) -> Option<Vec3> {
        let rig = self.rig.as_deref()?;
        match (clip, posture) {
            (Some(clip), _) => self.first_hips(&clip.reading),
            (None, posture) => match posture.and_then(|posture| posture.solve(rig)) {
                Some(solved) => Some(solved.hips),
                None => rig.seated_point_at_rest(),
            },
        }
    }

    pub fn first_hips(&self, reading: &Reading) -> Option<Vec3> {
        let (skeleton, rig) = (self.body.skeleton.get()?, self.rig.as_deref()?);
        let (time, root) = (reading.timing.span.start.into(), self.root_track());
        root_motion::hips_at(&reading.clip, time, root.as_ref(), &skeleton, rig)
    }

    /// Where the hips would be in the world if the rider took that pose where it is now.
    pub fn resting_hips(&self, stack: &PoseStack, resting: &Resting) -> Option<Vec3> {
        let (skeleton, rig) = (self.body.skeleton.in_tree()?, self.rig.as_deref()?);
        let plays = |clip: &&Clip| {
            self.load(stack, clip, None)
                .map(|pose| stack.recycle(pose))
                .is_some()
        };
        let hips = self.hips_in(resting.clip.as_ref().filter(plays), resting.posture)?;
        let (seen, seen_rig) = self.seen_rig()?;
        // A RetargetModifier3D moves the hips from their own rest, in proportion to the legs.
        let hips = if seen == skeleton {
            hips
        } else {
            let ratio = seen.get_motion_scale() / skeleton.get_motion_scale();
            seen_rig.seated_point_at_rest()? + (hips - rig.seated_point_at_rest()?) * ratio
        };
        Some(seen.get_global_transform().to_core().transform_point3(hips))
    }
}

/// The sets that apply to a rider in a seat, and the rider's and the mount's tags together.
pub fn sets_and_tags(rider: RiderId, seat: SeatId) -> Option<(SetChain, TagSet)> {
    let (component, node) = (
        registry::rider_component(rider)?,
        registry::seat_node(seat)?,
    );
    let mountable = registry::mountable(registry::mount_of(seat)?)?;
    Some(sets_and_tags_of(&component, &mountable, &node))
}

pub fn sets_and_tags_of(
    component: &Gd<RiderComponent>,
    mountable: &Gd<MountableComponent>,
    seat: &Gd<MountSeat3D>,
) -> (SetChain, TagSet) {
    let (own, mount, seat) = (component.bind(), mountable.bind(), seat.bind());
    let mut context = tags::set(&own.tags);
    context.extend(tags::set(&mount.tags).iter().cloned());
    let chain = SetChain {
        assigned: [
            &seat.animation_set,
            &mount.animation_set,
            &own.animation_set,
        ]
        .map(Clone::clone),
        rider: component.clone().upcast(),
    };
    (chain, context)
}

/// The `Mount.Phase.Approach` entry for a rider who is walking to a door.
pub fn approach_entry(rider: RiderId, seat: SeatId) -> Option<Chosen> {
    let (chain, mut context) = sets_and_tags(rider, seat)?;
    let (approach, role) = read_world(|world| {
        Some((
            world.state(rider).approach()?.clone(),
            world.role(seat).cloned(),
        ))
    })?;
    context.extend(approach.tags.iter().cloned());
    chain.choose(&Situation {
        phase: builtin::PHASE_APPROACH.clone(),
        side: entry_points::by_key(approach.entry_point, 0.0).map(|(_, it)| it.tag),
        role,
        context,
    })
}

pub fn seated_entry(rider: RiderId, seat: SeatId) -> Option<Chosen> {
    let (chain, context) = sets_and_tags(rider, seat)?;
    let role = read_world(|world| world.role(seat).cloned());
    chain.choose(&Situation::seated(role, context))
}
