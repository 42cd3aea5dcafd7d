//! The rider's component: settings, and a façade over the commands.

use glam::Vec2;
use godot::classes::notify::NodeNotification;
use godot::classes::{AnimationMixer, BoneMap, Skeleton3D};
use godot::prelude::*;
use ride_and_wield_core::mount::{LookLimits, Phase, World};

use super::{request, warnings};
use crate::engine::convert::ToCore;
use crate::engine::node_ref::object_in;
use crate::engine::{report, tags};
use crate::mount::control::answer::Intent;
use crate::mount::control::command::defer_signals;
use crate::mount::control::rollback::clock;
use crate::mount::control::{
    changes, driver_input, lifecycle, offers, removal, requests, timeline,
};
use crate::mount::data;
use crate::mount::data::animation_entry::MountAnimationEntry;
use crate::mount::data::animation_set::MountAnimationSet;
use crate::mount::data::mountable::MountableComponent;
use crate::mount::data::result::MountResult;
use crate::mount::data::rider::RiderComponent;
use crate::mount::data::seat::MountSeat3D;
use crate::mount::query::exit_search::ExitRequest;
use crate::mount::query::{nearest, seat_search};
use crate::mount::ride::{rides, walking};
use crate::mount::state::{absent, lookup, registry};

#[godot_api(no_typed_signals)]
impl data::rider::RiderComponent {
    /// The phase changed. Both are `PHASE_` constants.
    #[signal]
    fn phase_changed(phase: i32, previous: i32);
    /// A get-in is complete.
    #[signal]
    fn mounted(seat: Option<Gd<MountSeat3D>>);
    /// The rider is on foot again, for one of the `CAUSE_` constants. [param seat] is null if it was freed.
    #[signal]
    fn dismounted(seat: Option<Gd<MountSeat3D>>, cause: i32);
    /// The rider went from one seat to another.
    #[signal]
    fn seat_changed(seat: Option<Gd<MountSeat3D>>, previous: Option<Gd<MountSeat3D>>);
    /// A request was refused, here or by the server.
    #[signal]
    fn request_failed(result: Gd<MountResult>);
    /// An event of a transition: a built-in one (see [MountTags]) or your own.
    #[signal]
    fn mount_event(tag: StringName);
    /// A transition's clip or a seated pose began, in either [member playback_mode].
    #[signal]
    fn clip_started(entry: Gd<MountAnimationEntry>);
    /// That clip ended or was cut short. It may still be fading out.
    #[signal]
    fn clip_stopped(entry: Gd<MountAnimationEntry>);

    /// Sets [member actor]. A ride in progress ends.
    #[func]
    pub fn set_actor(&mut self, actor: Option<Gd<Node3D>>) {
        self.actor = actor.into();
        crate::engine::actor::record_choice(self.base().instance_id(), self.actor.id());
        defer_signals(self, |this| {
            if this.is_inside_tree() {
                lifecycle::rider_entered(this);
            }
        });
    }

    /// Sets [member player_key].
    #[func]
    pub fn set_player_key(&mut self, key: GString) {
        self.player_key = key;
        self.times_key_given = self.times_key_given.wrapping_add(1);
        defer_signals(self, changes::settings_changed);
    }

    /// Sets [member incapacitated].
    #[func]
    pub fn set_incapacitated(&mut self, incapacitated: bool) {
        self.incapacitated = incapacitated;
        defer_signals(self, requests::set_incapacitated);
    }

    /// Sets [member animation_set].
    #[func]
    pub fn set_animation_set(&mut self, animation_set: Option<Gd<MountAnimationSet>>) {
        self.animation_set = animation_set;
        self.preload_clips();
        self.pose_again();
    }

    /// Sets [member animation_mixer].
    #[func]
    pub fn set_animation_mixer(&mut self, animation_mixer: Option<Gd<AnimationMixer>>) {
        self.animation_mixer = animation_mixer.into();
        self.find_model_again();
    }

    /// Sets [member skeleton].
    #[func]
    pub fn set_skeleton(&mut self, skeleton: Option<Gd<Skeleton3D>>) {
        self.skeleton = skeleton.into();
        self.find_model_again();
    }

    /// Sets [member bone_map].
    #[func]
    pub fn set_bone_map(&mut self, bone_map: Option<Gd<BoneMap>>) {
        self.bone_map = bone_map;
        self.find_model_again();
        defer_signals(self, Self::check_bone_map);
    }

    /// Sets [member clock]. A ride in progress carries on.
    #[func]
    pub fn set_clock(&mut self, clock: i32) {
        self.clock = clock;
        defer_signals(self, clock::sync);
    }

    /// Sets [member playback_mode].
    #[func]
    pub fn set_playback_mode(&mut self, playback_mode: i32) {
        self.playback_mode = playback_mode;
        self.find_model_again();
    }

    /// Sets [member pose_detail].
    #[func]
    pub fn set_pose_detail(&mut self, pose_detail: i32) {
        self.change_pose_detail(pose_detail);
    }

    /// Sets [member pause_own_animation].
    #[func]
    pub fn set_pause_own_animation(&mut self, pause_own_animation: bool) {
        self.pause_own_animation = pause_own_animation;
        self.pose_again();
    }

    /// Gets into a free seat of [param mount], which is a vehicle or its [MountableComponent]. The
    /// rider takes the seat with the highest priority and, among equals, the one with the nearest
    /// entry point. If the result is `ok`, the seat is already reserved and [method get_phase] has
    /// changed.
    #[func(gd_self)]
    fn request_mount(this: Gd<Self>, mount: Variant) -> Gd<MountResult> {
        requests::mount(
            &this,
            request::for_mount(object_in(&mount)),
            Intent::Request,
        )
    }

    /// As [method request_mount], with the seat, role and other options of a [MountRequest].
    #[func(gd_self)]
    fn request_mount_with_options(this: Gd<Self>, request: Variant) -> Gd<MountResult> {
        requests::mount(
            &this,
            request::with_options(object_in(&request)),
            Intent::Request,
        )
    }

    /// Gets out at the first exit that has room, or stops walking to the door. With [param force],
    /// the rider is out at once, whatever it was doing, at any speed and even if there is no room.
    /// Online, only the server may force it.
    #[func(gd_self)]
    fn request_dismount(this: Gd<Self>, #[opt(default = false)] force: bool) -> Gd<MountResult> {
        if force {
            requests::force_dismount(&this)
        } else {
            requests::dismount(&this, Ok(ExitRequest::default()), Intent::Request)
        }
    }

    /// Moves to a [MountSeat3D] that [member MountSeat3D.shuffle_targets] connects to the present one.
    #[func(gd_self)]
    fn request_shuffle(this: Gd<Self>, seat: Variant) -> Gd<MountResult> {
        requests::shuffle(&this, request::seat_in(&seat), Intent::Request)
    }

    /// Stops getting in, changing seats or getting out. A rider who was walking to the door or
    /// getting in, or who has already left the seat on the way out, ends up on foot. Any other
    /// rider ends up seated.
    #[func(gd_self)]
    fn cancel_transition(this: Gd<Self>) -> Gd<MountResult> {
        requests::cancel(&this)
    }

    /// What [method request_mount] would answer. Changes nothing and emits nothing.
    #[func(gd_self)]
    fn check_mount(this: Gd<Self>, mount: Variant) -> Gd<MountResult> {
        requests::mount(&this, request::for_mount(object_in(&mount)), Intent::Check)
    }

    /// What [method request_mount_with_options] would answer. Changes nothing and emits nothing.
    #[func(gd_self)]
    fn check_mount_with_options(this: Gd<Self>, request: Variant) -> Gd<MountResult> {
        requests::mount(
            &this,
            request::with_options(object_in(&request)),
            Intent::Check,
        )
    }

    /// What [method request_shuffle] would answer. Changes nothing and emits nothing.
    #[func(gd_self)]
    fn check_shuffle(this: Gd<Self>, seat: Variant) -> Gd<MountResult> {
        requests::shuffle(&this, request::seat_in(&seat), Intent::Check)
    }

    /// What [method request_dismount] would answer. Changes nothing and emits nothing.
    #[func(gd_self)]
    fn check_dismount(this: Gd<Self>) -> Gd<MountResult> {
        requests::dismount(&this, Ok(ExitRequest::default()), Intent::Check)
    }

    /// Whether [method request_mount] would be accepted.
    #[func(gd_self)]
    fn can_mount(this: Gd<Self>, mount: Variant) -> bool {
        Self::check_mount(this, mount).bind().ok
    }

    /// The mount with the nearest entry point within [member reach], or null. It may be full or locked: [method check_mount] tells.
    #[func(gd_self)]
    fn find_nearest_mountable(this: Gd<Self>) -> Option<Gd<MountableComponent>> {
        let rider = registry::rider_id(&this)?;
        let reach = seat_search::reach_of(rider);
        let rider_shape = rides::shape_of(rider).ok()?;
        let feet = rides::feet_of(rider).unwrap_or(rider_shape.world_from_feet);
        registry::mountable(nearest::find(&rider_shape, feet.position, reach)?)
    }

    /// Lists what a request for each seat within [member reach] would answer, so that you can show
    /// a prompt. Seats that would accept the rider come first. After that, seats come earlier if
    /// they are nearer or lie along [param direction], such as the way that the camera looks. With
    /// [param displace], the requests have [member MountRequest.displace], so a seat whose occupant
    /// can be pulled out accepts too. It changes nothing and emits no signal.
    #[func(gd_self)]
    fn find_offers(
        this: Gd<Self>,
        #[opt(default = Vector3::ZERO)] direction: Vector3,
        #[opt(default = false)] displace: bool,
    ) -> Array<Gd<MountResult>> {
        offers::find(&this, direction.to_core(), displace)
            .into_iter()
            .collect()
    }

    /// The mount that the rider is on, getting into or getting out of, or null.
    #[func(gd_self)]
    fn get_mountable(this: Gd<Self>) -> Option<Gd<MountableComponent>> {
        registry::mountable(lookup::read(Some(&this), |world, rider| {
            world.mount_of(world.state(rider).seat()?)
        })?)
    }

    /// One of the `PHASE_` constants.
    #[func(gd_self)]
    fn get_phase(this: Gd<Self>) -> i32 {
        lookup::phase(Some(&this)) as i32
    }

    /// Whether the addon is moving the character, so that your controller should not. It is true
    /// from the start of getting in to the end of getting out. With [constant APPROACH_MANUAL], it
    /// is false during [constant PHASE_APPROACHING], when your controller does the walking.
    #[func(gd_self)]
    fn is_mounted(this: Gd<Self>) -> bool {
        match lookup::phase(Some(&this)) {
            Phase::Approaching => !walking::is_moved_by_game(&this),
            phase => phase != Phase::None,
        }
    }

    /// True in [constant PHASE_SEATED] alone.
    #[func(gd_self)]
    fn is_seated(this: Gd<Self>) -> bool {
        lookup::phase(Some(&this)) == Phase::Seated
    }

    /// Whether the rider is seated in a seat with the role `Mount.Role.Driver`, or one beneath it, and is not [member incapacitated].
    #[func(gd_self)]
    fn is_driving(this: Gd<Self>) -> bool {
        lookup::read(Some(&this), World::is_driving)
    }

    /// The role of the seat that the rider occupies or, failing that, is getting into or out of. Empty on foot.
    #[func(gd_self)]
    fn get_seat_role(this: Gd<Self>) -> StringName {
        lookup::seat_role(Some(&this))
    }

    /// The seat that the rider occupies, from Attach to Detach, or null.
    #[func(gd_self)]
    fn get_occupied_seat(this: Gd<Self>) -> Option<Gd<MountSeat3D>> {
        lookup::occupied_seat(Some(&this))
    }

    /// How far the transition has come, from 0 to 1. 0 when there is none.
    #[func(gd_self)]
    fn get_transition_progress(this: Gd<Self>) -> f64 {
        lookup::read(Some(&this), |world, rider| {
            world
                .state(rider)
                .transition()
                .map_or(0.0, |transition| transition.progress().into())
        })
    }

    /// Fires an event now, as a clip's notify would. Attach, Detach, Finished and the door events act on the transition in progress; any other tag is passed to [signal mount_event].
    #[func(gd_self)]
    fn notify_mount_event(this: Gd<Self>, tag: StringName) {
        match (registry::rider_id(&this), tags::tag(&tag)) {
            (Some(rider), Some(tag)) => timeline::notify(rider, &tag),
            (_, None) => report::warn_once(
                &this,
                "`notify_mount_event` was given an empty tag. Pass a name such as `Mount.Event.Attach`.",
            ),
            (None, _) => {}
        }
    }

    /// Sets a named value, such as `throttle`, for [method MountSeat3D.get_input] and, from the driver, [method MountableComponent.get_driver_input]. It holds until it is set again, and is dropped when the rider leaves its seat, or starts or stops driving. Ignored unless [method is_seated]; NaN and infinities count as 0.
    #[func(gd_self)]
    fn set_driver_input(this: Gd<Self>, name: StringName, value: f64) {
        if let Some(rider) = registry::rider_id(&this) {
            driver_input::set(rider, name, value);
        }
    }

    /// Keeps a look direction within the occupied seat's limits: yaw in x and pitch in y, in radians from the seat's forward. On foot it is returned as it is.
    #[func(gd_self)]
    fn clamp_look(this: Gd<Self>, yaw_pitch: Vector2) -> Vector2 {
        let seat = lookup::occupied_seat(Some(&this));
        let limits = seat.map_or(LookLimits::NONE, |seat| seat.bind().look_limits());
        let Vec2 { x, y } = limits.clamp(Vec2::new(yaw_pitch.x, yaw_pitch.y));
        Vector2::new(x, y)
    }

    /// Sets [member tags].
    #[func]
    pub fn set_tags(&mut self, tags: PackedStringArray) {
        if self.tags != tags {
            self.tags = tags;
            defer_signals(self, changes::settings_changed);
            self.pose_again();
        }
    }

    /// Adds a tag to [member tags], unless it is there.
    #[func]
    fn add_tag(&mut self, tag: StringName) {
        self.set_tags(tags::with(&self.tags, &tag));
    }

    /// Removes exactly this tag from [member tags].
    #[func]
    fn remove_tag(&mut self, tag: StringName) {
        self.set_tags(tags::without(&self.tags, &tag));
    }

    /// Whether [member tags] holds this tag or one beneath it.
    #[func]
    fn has_tag(&self, tag: StringName) -> bool {
        tags::has(&self.tags, &tag)
    }
}

#[godot_api]
impl INode for RiderComponent {
    // Notifications, not virtual methods: a script that extends the class would hide those.
    fn on_notification(&mut self, what: NodeNotification) {
        if what == NodeNotification::ENTER_TREE {
            self.preload_clips();
        }
        let work: fn(&Gd<Self>) = match what {
            NodeNotification::ENTER_TREE => lifecycle::rider_entered,
            NodeNotification::READY => |this| {
                lifecycle::rider_ready(this);
                Self::check_bone_map(this);
            },
            NodeNotification::PATH_RENAMED => changes::path_changed,
            NodeNotification::EXIT_TREE => |this| absent::add(this.instance_id()),
            NodeNotification::PREDELETE => |this| removal::remove(this.instance_id()),
            _ => return,
        };
        defer_signals(self, work);
    }

    #[func(gd_self)]
    fn get_configuration_warnings(this: Gd<Self>) -> PackedStringArray {
        let mut warnings = warnings::rider_warnings(&this);
        warnings.extend(Self::clip_warnings(&this));
        warnings
    }
}
