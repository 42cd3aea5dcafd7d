//! Hears of changes to mounts, and reports them to the sessions.

use glam::Vec3;
use godot::prelude::*;
use ride_and_wield_core::mount::{Cause, MountId, Refusal, RiderId, SeatId};
use ride_and_wield_core::net::{Change, Cue, Handle, MAX_CLIP_NAME_BYTES, Request, Spot};
use ride_and_wield_core::rigid::Rigid;
use ride_and_wield_core::tag::TagSet;

use super::session::Report;
use super::{members, players, report, server_host, settings, with_net};
use crate::engine::peer::Role;
use crate::engine::report::warn_once;
use crate::mount::control::listener::{Listener, Requested};
use crate::mount::state::registry;
use crate::mount::state::world::read_world;

pub struct MountListener;

fn note_key(node: Handle) {
    if let Handle::Rider(rider) = node {
        players::note(rider);
    }
}

impl Listener for MountListener {
    fn before_authority_check(&self, node: &Gd<Node>) {
        super::catch_up(node);
    }

    fn appeared(&self, node: Handle) {
        note_key(node);
        super::appeared(node);
    }

    fn removed(&self, node: Handle) {
        if let Handle::Rider(rider) = node {
            with_net(|net| net.asked_mounts.remove(&rider));
            with_net(|net| net.players.remove(&rider));
        }
        super::removed(node);
    }

    fn settings_changed(&self, node: Handle) {
        note_key(node);
        super::changed(node);
    }

    fn phase_changed(&self, rider: RiderId, cause: Option<Cause>) {
        report(Handle::Rider(rider), |role| {
            (role == Role::Server)
                .then(|| Report::Change(Change::Ride(rider, server_host::stage(rider, cause))))
        });
    }

    fn exit_blocked(&self, rider: RiderId) {
        report(Handle::Rider(rider), |role| {
            (role == Role::Server).then_some(Report::Change(Change::ExitBlocked(rider)))
        });
    }

    fn exit_moved(&self, rider: RiderId, seat: SeatId, spot: Rigid) {
        report(Handle::Rider(rider), |role| {
            let landed = Change::Landed(rider, seat, Spot::new(spot, Vec3::ZERO));
            (role == Role::Server).then_some(Report::Change(landed))
        });
    }

    fn seated_clip_played(&self, rider: RiderId, name: &str, holds: bool) {
        let cue = match name {
            "" => Cue::StopSeated,
            _ => Cue::Seated {
                clip: name.to_owned(),
                holds,
            },
        };
        if cue.is_sound() {
            super::cued(Handle::Rider(rider), &cue, false);
        } else if let Some(component) = registry::rider_component(rider)
            && Role::at(component.upcast_ref()) == Role::Server
        {
            warn_once(
                &component,
                format!(
                    "play_seated: other peers do not see the clip. Give it a name of at most {MAX_CLIP_NAME_BYTES} bytes."
                ),
            );
        }
    }

    fn gave_up(&self, rider: RiderId, reason: Refusal) {
        report(Handle::Rider(rider), |role| {
            (role == Role::Server).then_some(Report::Change(Change::GaveUp(rider, reason)))
        });
    }

    /// All the reports of one command share a packet, so that other peers also see them as one change.
    fn before_signals(&self) {
        super::each_session(|session| session.send_early());
    }

    fn driver_changed(&self, mount: MountId) {
        super::driver_changed(mount);
    }

    fn requested(&self, rider: RiderId, request: &Requested) {
        let sendable = |tags: &TagSet| {
            let component = registry::rider_component(rider);
            component
                .map(|it| settings::sendable_tags(&it, tags.iter().as_slice()))
                .unwrap_or_default()
        };
        super::requested(Handle::Rider(rider), || match *request {
            Requested::Enter { choice, mount } => {
                with_net(|net| net.asked_mounts.insert(rider, mount));
                let (seat, entry_point) = (choice.seat, choice.entry_point.as_ref());
                let entry_index = entry_point.map_or(0, |(key, _)| key.index as u16);
                let (tags, displace) = (sendable(&choice.tags), choice.displaces);
                if read_world(|world| world.state(rider).approach().is_some()) {
                    Request::Approach {
                        seat,
                        entry_index,
                        tags,
                        displace,
                    }
                } else {
                    Request::Enter {
                        seat,
                        entry_index,
                        tags,
                        displace,
                    }
                }
            }
            Requested::Shuffle(seat) => Request::Shuffle { seat },
            Requested::Exit(request) => Request::Exit {
                entry_index: request.entry_point.map(|key| (key.seat, key.index as u16)),
                tags: sendable(&request.tags),
                bail: request.bail,
            },
            Requested::Cancel => Request::Cancel,
        });
    }

    fn input_changed(&self, rider: RiderId) {
        report(Handle::Rider(rider), |role| {
            let is_own = matches!(role, Role::Client(own) if members::controlling_peer(Handle::Rider(rider)) == Some(own));
            is_own.then_some(Report::Input(rider))
        });
    }
}
