//! Reading and writing the settings that replicate: tags, locks, roles, links, authority and items.

use godot::prelude::*;
use ride_and_wield_core::mount::MountId;
use ride_and_wield_core::net::{Fact, Handle, MOST_TAG_BYTES, MOST_TAGS};

use super::{authority, items};
use crate::mount::{links, roles};
use crate::report;
use crate::runtime::{events, registry, with};
use ride_and_wield_core::tag::Tag;

pub fn read(handle: Handle) -> Option<Fact<MountId>> {
    Some(match handle {
        Handle::Rider(rider) => {
            let component = registry::rider_component(rider)?;
            let tags = component.bind().tags.clone();
            Fact::Rider {
                tags: sendable_tags(&component, tags.as_slice()),
            }
        }
        Handle::Mount(mount) => {
            let component = registry::mountable(mount)?;
            let (locked, tags) = (component.bind().locked, component.bind().tags.clone());
            // A driver may have sat down before this peer became the server.
            authority::follow_driver(mount);
            Fact::Mount {
                parent: with(|runtime| runtime.world.parent(mount)),
                locked,
                tags: sendable_tags(&component, tags.as_slice()),
                authority: authority::borrower(mount),
            }
        }
        Handle::Seat(seat) => Fact::Seat {
            locked: registry::seat_node(seat)?.bind().locked,
            role: with(|runtime| runtime.world.role(seat).map(Tag::to_string))
                .filter(|role| role.len() <= MOST_TAG_BYTES)
                .unwrap_or_default(),
        },
        Handle::Holder(holder) => Fact::Holder {
            item: items::held_name(holder)?,
        },
    })
}

pub fn write(handle: Handle, fact: Fact<MountId>) -> Option<()> {
    let listed = |tags: Vec<String>| tags.iter().map(GString::from).collect();
    match (handle, fact) {
        (Handle::Rider(rider), Fact::Rider { tags }) => registry::rider_component(rider)?
            .bind_mut()
            .set_tags(listed(tags)),
        (
            Handle::Mount(mount),
            Fact::Mount {
                locked,
                tags,
                authority,
                ..
            },
        ) => {
            let mut component = registry::mountable(mount)?;
            component.bind_mut().locked = locked;
            component.bind_mut().set_tags(listed(tags));
            links::mirror_parent(mount);
            authority::lend(mount, authority);
            events::settle();
        }
        (Handle::Seat(seat), Fact::Seat { locked, role }) => {
            registry::seat_node(seat)?.bind_mut().locked = locked;
            roles::impose(seat, Tag::parse(&role)?);
        }
        (Handle::Holder(holder), Fact::Holder { item }) => items::show(holder, &item)?,
        _ => {}
    }
    Some(())
}

/// The tags that fit in a message, with a warning if any does not.
pub fn sendable_tags<T: Inherits<Node>>(owner: &Gd<T>, tags: &[impl ToString]) -> Vec<String> {
    let short = tags
        .iter()
        .map(ToString::to_string)
        .filter(|tag| tag.len() <= MOST_TAG_BYTES);
    let sendable: Vec<String> = short.take(MOST_TAGS).collect();
    if sendable.len() < tags.len() {
        report::warn_once(
            owner,
            format!(
                "Some `tags` do not reach other peers. Keep to {MOST_TAGS} tags of at most {MOST_TAG_BYTES} bytes each."
            ),
        );
    }
    sendable
}
