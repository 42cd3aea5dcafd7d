//! The configuration warnings of the mount nodes.

use godot::prelude::*;

use crate::engine::convert::rigid;
use crate::engine::node_ref::{NodeRef, descendants, filled_slots};
use crate::mount::data::entry_point::MountEntryPoint3D;
use crate::mount::data::mountable::MountableComponent;
use crate::mount::data::rider::RiderComponent;
use crate::mount::data::seat::MountSeat3D;
use crate::mount::query::setup::{
    BAD_REACH, BAD_SLIDE_DURATION, BAD_SLIDE_HEIGHT, BARE_ROLE, Component, MODEL_ELSEWHERE,
    NO_ACTOR, NO_MOUNT, SECOND_COMPONENT, actor_of, component_of, has_bare_role, mountable_around,
    rig_facing, seats_of,
};
use crate::mount::query::{entry_points, misplaced};

fn listed<const N: usize>(checks: [(bool, &str); N]) -> PackedStringArray {
    checks
        .into_iter()
        .filter(|(is_wrong, _)| *is_wrong)
        .map(|(_, message)| GString::from(message))
        .collect()
}

fn is_second<T: Component>(component: &Gd<T>) -> bool {
    actor_of(component)
        .and_then(|actor| component_of::<T>(&actor.upcast()))
        .is_some_and(|first| first != *component)
}

pub fn rider_warnings(rider: &Gd<RiderComponent>) -> PackedStringArray {
    let actor = actor_of(rider);
    let settings = rider.bind();
    let is_outside_actor = |model: Gd<Node3D>| {
        actor
            .as_ref()
            .is_some_and(|actor| *actor != model && !actor.is_ancestor_of(&model))
    };
    let is_loose = |seat: Gd<MountSeat3D>| mountable_around(seat.upcast()).is_none();
    let is_carried = |seat: Gd<MountSeat3D>| {
        actor
            .as_ref()
            .is_some_and(|actor| actor.is_ancestor_of(&seat))
    };
    let turned = settings.model.get().or_else(|| actor.clone());
    let facing = turned.and_then(|turned| {
        // Otherwise `facing` would be checked against itself on a rig with no toes.
        let mut rig = settings.rig_settings(&turned);
        rig.is_facing_assumed = true;
        rig_facing(&turned, settings.skeleton.get(), &rig)
    });
    let shares_seat = |seat: Gd<MountSeat3D>| {
        let scene = rider.get_owner().into_iter();
        let mut riders = scene.flat_map(|scene| descendants::<RiderComponent>(&scene));
        riders.any(|other| other != *rider && other.bind().starting_seat == NodeRef::to(&seat))
    };
    listed([
        (actor.is_none(), NO_ACTOR),
        (
            facing.is_some_and(|facing| facing != settings.facing),
            "The character's model faces the other way than `facing` says, so it would sit backwards. Switch `facing`, or turn the model by 180 degrees.",
        ),
        (!settings.slide_arc_height.is_finite(), BAD_SLIDE_HEIGHT),
        (
            settings.starting_seat.get().is_some_and(shares_seat),
            "Another rider has the same `starting_seat`, and only one can have it. Choose another seat.",
        ),
        (is_second(rider), SECOND_COMPONENT),
        (
            settings.model.get().is_some_and(is_outside_actor),
            MODEL_ELSEWHERE,
        ),
        (
            !(settings.slide_duration.is_finite() && settings.slide_duration > 0.0),
            BAD_SLIDE_DURATION,
        ),
        (settings.reach.is_nan() || settings.reach < 0.0, BAD_REACH),
        (
            settings.starting_seat.get().is_some_and(is_loose),
            "`starting_seat` belongs to no mount. Put it under a node that has a MountableComponent.",
        ),
        (
            settings.starting_seat.get().is_some_and(is_carried),
            "`starting_seat` is beneath the rider's own actor, which cannot ride itself. Choose another mount's seat.",
        ),
    ])
}

pub fn mount_warnings(mountable: &Gd<MountableComponent>) -> PackedStringArray {
    const LONGEST_CHAIN: usize = 1024;
    let has_actor = actor_of(mountable).is_some();
    let parent_of = |mountable: &Gd<MountableComponent>| {
        component_of::<MountableComponent>(&mountable.bind().linked_parent.get()?)
    };
    let names_parent = mountable.bind().linked_parent.get().is_some();
    let is_loop = std::iter::successors(parent_of(mountable), parent_of)
        .take(LONGEST_CHAIN)
        .any(|above| above == *mountable);
    let seats = seats_of(mountable);
    let is_inner = |seat| {
        entry_points::nodes_of(seat).is_empty()
            && entry_points::is_reached_by_shuffle(seat, seats.iter())
    };
    let limits = [
        mountable.bind().max_entry_speed,
        mountable.bind().max_exit_speed,
    ];
    listed([
        (!has_actor, NO_ACTOR),
        (
            !seats.is_empty() && seats.iter().all(is_inner),
            "Every seat is reached only by shuffling, so there is no way in. Add a MountEntryPoint3D to one of them.",
        ),
        (
            limits.iter().any(|limit| limit.is_nan() || *limit < 0.0),
            "`max_entry_speed` or `max_exit_speed` is negative or not a number. Set it to a speed, or to 0 for no limit.",
        ),
        (is_second(mountable), SECOND_COMPONENT),
        (
            has_actor && !names_parent && !is_second(mountable) && seats.is_empty(),
            "The mount has no seat. Add a MountSeat3D under its actor.",
        ),
        (
            names_parent && parent_of(mountable).is_none(),
            "`linked_parent` is not a mount. Choose a node that has a MountableComponent.",
        ),
        (
            is_loop,
            "`linked_parent` makes a loop. Clear it on the mount that leads the others.",
        ),
    ])
}

pub fn seat_warnings(seat: &Gd<MountSeat3D>) -> PackedStringArray {
    let mountable = mountable_around(seat.clone().upcast());
    let targets: Vec<_> = filled_slots(&seat.bind().shuffle_targets)
        .map(|(_, target)| target)
        .collect();
    let entries = entry_points::nodes_of(seat);
    let is_connected = mountable
        .iter()
        .flat_map(seats_of)
        .any(|other| entry_points::are_connected(seat, &other));
    listed([
        (mountable.is_none(), NO_MOUNT),
        (has_bare_role(seat), BARE_ROLE),
        (misplaced::has_bad_wheel(&seat.bind()), misplaced::BAD_WHEEL),
        (
            rigid(seat.get_transform()).is_none(),
            "Its scale is zero, so nobody can sit in it. Set the scale to 1.",
        ),
        (
            targets.contains(seat),
            "`shuffle_targets` lists the seat itself. Remove it from the list.",
        ),
        (
            targets
                .iter()
                .any(|target| mountable_around(target.clone().upcast()) != mountable),
            "`shuffle_targets` lists a seat of another mount. Riders can only shuffle within one mount, so remove it.",
        ),
        (
            !entries.is_empty()
                && !is_connected
                && !entries.iter().any(|entry| entry.bind().can_enter),
            "No entry point has `can_enter`, and no shuffle leads here, so only an instant request can use the seat. Turn `can_enter` on for one.",
        ),
    ])
}

pub fn entry_warnings(entry: &Gd<MountEntryPoint3D>) -> PackedStringArray {
    let seats = mountable_around(entry.clone().upcast()).map(|mountable| seats_of(&mountable));
    let is_used = seats
        .iter()
        .flatten()
        .any(|seat| entry_points::nodes_of(seat).contains(entry));
    let is_mount = misplaced::is_door_the_mount(entry);
    let carries_seat = !is_mount && misplaced::does_door_carry_seat(entry);
    let settings = entry.bind();
    let door = settings.door.get();
    let is_motionless =
        settings.door_open_rotation == Vector3::ZERO && settings.door_open_offset == Vector3::ZERO;
    listed([
        (
            !is_used,
            "No seat uses this entry point. Make it a child of a MountSeat3D, or add it to a seat's `entry_points`.",
        ),
        (
            !settings.can_enter && !settings.can_exit,
            "Both `can_enter` and `can_exit` are off, so it is never used. Turn one on.",
        ),
        (
            door.is_some() && is_motionless,
            "`door` is set but would not move. Set `door_open_rotation` or `door_open_offset`.",
        ),
        (
            door.is_some() && !(0.0..=f64::MAX).contains(&settings.door_swing_time),
            "`door_swing_time` is negative or not finite, so the door moves at once. Set it to 0 or more seconds.",
        ),
        (is_mount, misplaced::DOOR_IS_MOUNT),
        (carries_seat, misplaced::DOOR_CARRIES_SEAT),
        (
            !is_mount && !carries_seat && door.is_some_and(|door| door.is_ancestor_of(entry)),
            "The entry point is beneath its `door`, so it would swing with it. Move it out from under the door.",
        ),
    ])
}
