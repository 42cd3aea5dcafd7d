//! The scene, as both ends of the protocol see it.

use ride_and_wield_core::mount::{RiderId, World};
use ride_and_wield_core::net::{AimSample, Cue, Fault, Handle, Host, Kind, MAX_PATH_BYTES, Peer};

use super::session::Game;
use super::{aims, members, presentation};
use crate::engine::report;
use crate::mount::animation::seated_clip::SeatedPlay;
use crate::mount::control::command::change_for_network;
use crate::mount::control::{seated_clips, timeline};

impl Host for Game<'_> {
    fn world<R>(&mut self, work: impl FnOnce(&mut World) -> R) -> R {
        change_for_network(work)
    }

    fn fire_due(&mut self, rider: RiderId) {
        timeline::fire_due(rider);
    }

    fn find(&mut self, kind: Kind, path: &str) -> Option<Handle> {
        let node = self.session.root()?.get_node_or_null(path)?;
        members::at(kind, &node).filter(|_| self.session.is_home_of(&node))
    }

    fn path_of(&mut self, handle: Handle) -> Option<String> {
        let node = members::node_of(handle).filter(|node| self.session.is_home_of(node))?;
        let root = self.session.root()?;
        if root != node && !root.is_ancestor_of(&node) {
            report::warn_once(
                &node,
                "It is not replicated, since it is outside the multiplayer's `root_path`. Move it beneath that node.",
            );
            return None;
        }
        let path = root.get_path_to(&node).to_string();
        if path.len() > MAX_PATH_BYTES {
            report::warn_once(
                &node,
                format!(
                    "It is not replicated, since its path is over {MAX_PATH_BYTES} bytes. Give it and its ancestors shorter names."
                ),
            );
            return None;
        }
        Some(path)
    }

    fn aim(&mut self, handle: Handle, sample: AimSample) {
        if let Handle::Item(item_id) = handle {
            aims::take_aim(item_id, sample);
        }
    }

    fn perform(&mut self, handle: Handle, cue: &Cue, age: f64) -> bool {
        let play = |holds| SeatedPlay {
            holds,
            head_start: age as f32,
        };
        match (handle, cue) {
            (Handle::Item(item_id), _) => presentation::perform(item_id, cue, age),
            (Handle::Rider(rider), Cue::Seated { clip, holds }) => {
                seated_clips::impose(rider, clip, play(*holds))
            }
            (Handle::Rider(rider), Cue::StopSeated) => seated_clips::impose(rider, "", play(false)),
            _ => true,
        }
    }

    fn warn(&mut self, peer: Peer, fault: Fault) {
        if let Some(root) = self.session.root() {
            report::warn(
                &root,
                format!(
                    "A Ride & Wield message from peer {peer} was dropped: {fault}. Further ones are dropped silently."
                ),
            );
        }
    }
}
