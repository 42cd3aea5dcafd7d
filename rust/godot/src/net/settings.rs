//! Reading and writing the settings that replicate: tags, locks, roles, links, authority and items.

use godot::prelude::*;
use ride_and_wield_core::mount::MountId;
use ride_and_wield_core::net::{Handle, MAX_TAG_BYTES, MAX_TAGS, Settings};
use ride_and_wield_core::tag::Tag;

use super::{authority, items, presentation};
use crate::engine::report;
use crate::mount::control::command::command;
use crate::mount::control::{door_commands, incapacity, link_property, roles, throwing};
use crate::mount::ride::thrown;
use crate::mount::state::registry;
use crate::mount::state::world::read_world;

pub fn read(handle: Handle) -> Option<Settings<MountId>> {
    Some(match handle {
        Handle::Rider(rider) => {
            let component = registry::rider_component(rider)?;
            let tags = component.bind().tags.clone();
            Settings::Rider {
                tags: sendable_tags(&component, tags.as_slice()),
                incapacitated: component.bind().incapacitated,
                is_down: thrown::is_down(rider),
            }
        }
        Handle::Mount(mount) => {
            let component = registry::mountable(mount)?;
            let (locked, tags) = (component.bind().locked, component.bind().tags.clone());
            // A driver may have sat down before this peer became the server.
            authority::follow_driver(mount);
            Settings::Mount {
                parent: read_world(|world| world.parent(mount)),
                locked,
                tags: sendable_tags(&component, tags.as_slice()),
                authority: authority::announced_borrower(mount),
            }
        }
        Handle::Seat(seat) => Settings::Seat {
            locked: registry::seat_node(seat)?.bind().locked,
            role: read_world(|world| world.role(seat).map(Tag::to_string))
                .filter(|role| role.len() <= MAX_TAG_BYTES)
                .unwrap_or_default(),
            is_kept: read_world(|world| world.is_kept(seat)),
            open_doors: door_commands::open_bits(seat),
        },
        Handle::Item(item_id) => Settings::Item {
            item: items::held_name(item_id)?,
            presentation: presentation::read(item_id).map(Box::new),
        },
    })
}

pub fn write(handle: Handle, settings: Settings<MountId>) -> Option<()> {
    let listed = |tags: Vec<String>| tags.iter().map(GString::from).collect();
    match (handle, settings) {
        (
            Handle::Rider(rider),
            Settings::Rider {
                tags,
                incapacitated,
                is_down,
            },
        ) => {
            registry::rider_component(rider)?
                .bind_mut()
                .set_tags(listed(tags));
            incapacity::impose(rider, incapacitated);
            throwing::impose(rider, is_down);
        }
        (
            Handle::Mount(mount),
            Settings::Mount {
                locked,
                tags,
                authority,
                ..
            },
        ) => {
            let mut component = registry::mountable(mount)?;
            component.bind_mut().locked = locked;
            component.bind_mut().set_tags(listed(tags));
            command(|| {
                link_property::mirror(mount);
                authority::lend(mount, authority);
            });
        }
        (
            Handle::Seat(seat),
            Settings::Seat {
                locked,
                role,
                open_doors,
                ..
            },
        ) => {
            registry::seat_node(seat)?.bind_mut().locked = locked;
            open_doors.inspect(|bits| door_commands::impose(seat, *bits));
            roles::impose(seat, Tag::parse(&role)?);
        }
        (Handle::Item(item_id), Settings::Item { item, presentation }) => {
            // The rest comes first, so that a new item is drawn in the right pose, or not at all if stowed.
            presentation.and_then(|values| presentation::show(item_id, *values));
            items::show(item_id, &item)?
        }
        _ => {}
    }
    Some(())
}

/// The tags that fit in a message, with a warning if any does not.
pub fn sendable_tags<T: Inherits<Node>>(owner: &Gd<T>, tags: &[impl ToString]) -> Vec<String> {
    let short = tags
        .iter()
        .map(ToString::to_string)
        .filter(|tag| tag.len() <= MAX_TAG_BYTES);
    let sendable: Vec<String> = short.take(MAX_TAGS).collect();
    if sendable.len() < tags.len() {
        report::warn_once(
            owner,
            format!(
                "Some `tags` do not reach other peers. Keep to {MAX_TAGS} tags of at most {MAX_TAG_BYTES} bytes each."
            ),
        );
    }
    sendable
}
