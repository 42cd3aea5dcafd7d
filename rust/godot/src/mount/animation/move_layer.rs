//! Shows a move on a rider's skeleton.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use glam::{Affine3A, Vec3};
use godot::classes::Skeleton3D;
use godot::prelude::*;
use ride_and_wield_core::mount::moves::{EndPose, MoveAnimation, Surroundings};
use ride_and_wield_core::mount::{Path, TransitionPlan};
use ride_and_wield_core::pose::{BonePose, Rig};
use ride_and_wield_core::rigid::Rigid;

use super::drawn_clock::DrawnClock;
use super::head_size;
use super::rider_model::{Resting, RiderModel};
use super::{root_motion, seat_settings, wheel};
use crate::engine::convert::{ToCore, rigid};
use crate::engine::node_ref::NodeRef;
use crate::mount::data::entry_point::MountEntryPoint3D;
use crate::mount::data::seat::MountSeat3D;
use crate::mount::query::{entry_points, move_site};
use crate::pose::rig_settings::is_mirrored;

/// A bail that ends this near to its last frame, in seconds, has landed and was not cut short.
const NEARLY_LANDED: f32 = 0.15;

thread_local! {
    /// The moves of occupants who are being pulled out, for the newcomers' hands to follow.
    static DISPLACED: RefCell<Vec<Displaced>> = RefCell::default();
}

struct Displaced {
    seat: NodeRef<MountSeat3D>,
    move_animation: Weak<RefCell<MoveAnimation>>,
    duration: f32,
}

/// The nodes that a move goes between.
pub struct MoveScene {
    /// The seat that is left and the one that is taken, each with the rider's pose in it.
    pub seats: [Option<(Gd<MountSeat3D>, Resting)>; 2],
    pub entry: Option<Gd<MountEntryPoint3D>>,
    /// Where the model stands now.
    pub world_from_feet: Affine3A,
}

pub struct MoveLayer {
    move_animation: Rc<RefCell<MoveAnimation>>,
    duration: f32,
    /// How long a bail's roll goes on after the ride.
    roll_seconds: f32,
    /// The seconds since the move began, once the ride has ended and the roll keeps its own time.
    rolling: Option<f32>,
    /// The time that was last drawn.
    drawn: f32,
    /// The transition's clock. The editor's preview has none.
    pub clock: Option<Rc<DrawnClock>>,
    seat: NodeRef<MountSeat3D>,
    handle: NodeRef<Node3D>,
    /// The door, with the inverse of its shut pose in the seat's frame.
    door: Option<(NodeRef<Node3D>, Rigid)>,
}

impl MoveLayer {
    /// `None` unless the plan is a move, and the addon poses this rider, who is a humanoid.
    pub fn new(
        plan: &TransitionPlan,
        model: &RiderModel,
        scene: impl FnOnce() -> Option<MoveScene>,
    ) -> Option<Self> {
        let (Path::Move(moving), true) = (&plan.path, model.is_automatic) else {
            return None;
        };
        let (rig, scene) = (model.rig.as_deref()?, scene()?);
        let skeleton = model
            .body
            .skeleton
            .in_tree()
            .filter(|skeleton| skeleton.get_bone_count() as usize >= rig.bones.len())?;
        let (carrier, _) = scene.seats.iter().flatten().last()?;
        let seat_from_world = entry_points::seat_pose(carrier)?.inverse();
        let feet_from_skeleton =
            scene.world_from_feet.inverse() * skeleton.get_global_transform().to_core();
        let end = |seat: &Option<(Gd<MountSeat3D>, Resting)>| match seat {
            Some((seat, resting)) => EndPose {
                bones: seated_bones(model, resting, &skeleton, rig),
                targets: limb_targets(seat, rig, &feet_from_skeleton)
                    .map(|target| Some(seat_from_world * target?)),
                spares_far_feet: model.spares_far_feet(&seat.bind()),
                grip: seat_settings::share(seat.bind().hand_grip),
            },
            None => EndPose {
                bones: (model.walked.clone()).or_else(|| Some(animated_bones(&skeleton, rig))),
                ..EndPose::default()
            },
        };
        let ends = scene.seats.each_ref().map(end);
        let crown = model
            .body
            .skinned()
            .zip(rig.head)
            .and_then(|(skinned, head)| {
                head_size::crown(&skinned, rig.bones.name(head), &feet_from_skeleton)
            });
        let move_animation =
            MoveAnimation::new(moving.clone(), rig, &feet_from_skeleton, crown, ends)?;
        let door = scene.entry.as_ref().and_then(|entry| {
            let door = entry.bind().door;
            Some((
                door,
                (seat_from_world * move_site::shut_pose(&door.in_tree()?)?).inverse(),
            ))
        });
        let move_animation = Rc::new(RefCell::new(move_animation));
        if moving.is_displaced() {
            DISPLACED.with_borrow_mut(|all| {
                all.retain(|other| other.move_animation.strong_count() > 0);
                all.push(Displaced {
                    seat: NodeRef::to(carrier),
                    move_animation: Rc::downgrade(&move_animation),
                    duration: plan.timeline.duration(),
                });
            });
        }
        Some(Self {
            move_animation,
            duration: plan.timeline.duration(),
            roll_seconds: moving.roll_seconds(),
            rolling: None,
            drawn: 0.0,
            clock: None,
            door,
            seat: NodeRef::to(carrier),
            handle: scene
                .entry
                .as_ref()
                .map(|entry| entry.bind().handle)
                .unwrap_or_default(),
        })
    }

    /// The time to draw in this frame.
    pub fn advance(&mut self, component: NodeRef<Node>, delta: f32) -> f32 {
        if let Some(seconds) = &mut self.rolling {
            *seconds += delta;
            return *seconds;
        }
        if let Some((clock, component)) = self.clock.as_ref().zip(component.get()) {
            self.drawn = clock.drawn(&component);
        }
        self.drawn
    }

    /// The ride has ended. Says whether the move has a roll to finish, in place of fading out.
    pub fn rolls_on(&mut self) -> bool {
        let earliest = self.duration - NEARLY_LANDED;
        let has_landed = (self.clock.as_ref()).is_some_and(|clock| clock.latest() >= earliest);
        if self.roll_seconds > 0.0 && has_landed {
            self.rolling.get_or_insert(self.drawn.max(earliest));
        }
        self.rolling.is_some()
    }

    pub fn has_rolled(&self) -> bool {
        (self.rolling).is_some_and(|seconds| seconds >= self.duration + self.roll_seconds)
    }

    pub fn blend_at(&mut self, skeleton: NodeRef<Skeleton3D>, seconds: f32, weight: f32) {
        let mut move_animation = self.move_animation.borrow_mut();
        let [on_handle, on_door, on_occupant] = move_animation.follows(seconds / self.duration);
        let in_seat = |node: NodeRef<Node3D>| {
            let seat_from_world = entry_points::seat_pose(&self.seat.get()?)?.inverse();
            Some(seat_from_world * rigid(node.in_tree()?.get_global_transform())?)
        };
        let door = self.door.filter(|_| on_door);
        let around = Surroundings {
            handle: on_handle
                .then(|| Some(in_seat(self.handle)?.position))
                .flatten(),
            door: door.and_then(|(door, from_shut)| Some(in_seat(door)? * from_shut)),
            occupant: on_occupant.then(|| self.occupant(seconds)).flatten(),
        };
        let (pose, cover) = move_animation.pose(seconds / self.duration, around);
        skeleton.blend_posture(pose, weight * cover);
        for (fist, curl) in move_animation.fists() {
            skeleton.blend_posture(fist, curl * weight * cover);
        }
    }

    /// Where to hold the occupant. It is worked out afresh, because either rider may be posed first.
    fn occupant(&self, seconds: f32) -> Option<[Vec3; 2]> {
        DISPLACED.with_borrow(|all| {
            let occupant = all
                .iter()
                .rfind(|other| other.seat.id() == self.seat.id())?;
            let move_animation = occupant.move_animation.upgrade()?;
            let mut move_animation = move_animation.try_borrow_mut().ok()?;
            move_animation.holds(seconds / occupant.duration)
        })
    }
}

/// In the world. Mirroring a mount exchanges the sides of its targets.
fn limb_targets(
    seat: &Gd<MountSeat3D>,
    rig: &Rig,
    feet_from_skeleton: &Affine3A,
) -> [Option<Rigid>; 4] {
    let (named, flip) = (seat.bind().limb_targets(), usize::from(is_mirrored(seat)));
    let place = |limb: usize| rigid(named[limb ^ flip].1.in_tree()?.get_global_transform());
    wheel::with_hands_on_rim(
        std::array::from_fn(place),
        &seat.bind(),
        rig,
        feet_from_skeleton,
    )
}

/// The pose from before the modifiers, which is the game's own.
fn animated_bones(skeleton: &Skeleton3D, rig: &Rig) -> Vec<BonePose> {
    let read = |bone: usize| BonePose::from_affine(&skeleton.get_bone_pose(bone as i32).to_core());
    (0..rig.bones.len()).map(read).collect()
}

/// The seated clip's first frame, or else the posture.
fn seated_bones(
    model: &RiderModel,
    resting: &Resting,
    skeleton: &Skeleton3D,
    rig: &Rig,
) -> Option<Vec<BonePose>> {
    let from_clip = resting.clip.as_ref().and_then(|clip| {
        let (time, root) = (
            clip.reading.timing.span.start.into(),
            root_motion::root_track(&model.body, Some(rig)),
        );
        root_motion::bones_at(&clip.reading.clip, time, root.as_ref(), skeleton, rig)
    });
    from_clip.or_else(|| Some(resting.posture?.solve(rig)?.whole(rig)))
}
