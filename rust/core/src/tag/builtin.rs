//! The tags that the addon itself acts on.

use once_cell::sync::Lazy;

use super::Tag;

macro_rules! builtin_tags {
    ($($name:ident = $text:literal;)*) => {
        $(pub static $name: Lazy<Tag> = Lazy::new(|| Tag::spelled($text));)*

        /// Every built-in tag.
        pub fn all() -> impl Iterator<Item = &'static Tag> {
            [$(&*$name),*].into_iter()
        }
    };
}

builtin_tags! {
    PHASE_APPROACH = "Mount.Phase.Approach";
    PHASE_ENTER = "Mount.Phase.Enter";
    PHASE_SEATED = "Mount.Phase.Seated";
    PHASE_SHUFFLE = "Mount.Phase.Shuffle";
    PHASE_EXIT = "Mount.Phase.Exit";
    PHASE_BAIL = "Mount.Phase.Bail";
    PHASE_DISPLACE = "Mount.Phase.Displace";
    PHASE_DISPLACED = "Mount.Phase.Displaced";
    ROLE_DRIVER = "Mount.Role.Driver";
    ROLE_PASSENGER = "Mount.Role.Passenger";
    ENTRY_LEFT = "Mount.Entry.Left";
    ENTRY_RIGHT = "Mount.Entry.Right";
    ENTRY_FRONT = "Mount.Entry.Front";
    ENTRY_REAR = "Mount.Entry.Rear";
    EVENT_ATTACH = "Mount.Event.Attach";
    EVENT_DETACH = "Mount.Event.Detach";
    EVENT_FINISHED = "Mount.Event.Finished";
    EVENT_DOOR_OPEN = "Mount.Event.DoorOpen";
    EVENT_DOOR_CLOSE = "Mount.Event.DoorClose";
}

/// The phases that an animation entry can be for.
pub fn phases() -> impl Iterator<Item = &'static Tag> {
    all().filter(|tag| tag.as_str().starts_with("Mount.Phase."))
}
