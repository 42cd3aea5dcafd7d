//! What travels, its limits, and its encoding. `docs/multiplayer.md` states the limits for users.

use std::mem::discriminant;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{AimSample, Cue, Edit, Kind, Peer, Presentation, Spot, Stage};
use crate::mount::Refusal;

/// The first byte of every packet. Raise it whenever the encoding of anything here changes, or the hub's RPCs do.
pub const PROTOCOL: u8 = 3;
pub const MAX_CLIENT_BYTES: usize = 4 * 1024;
pub const MAX_SERVER_BYTES: usize = 16 * 1024;
pub const MAX_PATH_BYTES: usize = 1024;
pub const MAX_TAGS: usize = 32;
/// Also the longest name of a driver input.
pub const MAX_TAG_BYTES: usize = 60;
pub const MAX_INPUTS: usize = 32;
/// Packets that a client may send in a second, and in one burst. Driver input has as many again.
pub const PACKETS_PER_SECOND: f32 = 240.0;

/// The server's number for a node. Never used again for another.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct NetId(pub u32);

/// How a client names a node: by path only until the server has numbered it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Name {
    Known(NetId),
    Path(String),
}

/// An item config: by path, or by its place in `equippable_items` if it has no file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum ItemName {
    #[default]
    Nothing,
    Path(String),
    Listed(u16),
}

/// A node's replicated settings. `M` names a mount.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Settings<M> {
    Rider {
        tags: Vec<String>,
        incapacitated: bool,
        /// It has been thrown into a ragdoll, and has not recovered.
        is_down: bool,
    },
    Mount {
        parent: Option<M>,
        locked: bool,
        tags: Vec<String>,
        authority: Option<Peer>,
    },
    /// The role is sent because a seat that names none gets one from how the mount was set up at ready.
    Seat {
        locked: bool,
        role: String,
        /// It waits for a player who has lost the connection.
        is_kept: bool,
        /// With `replicate_doors`, a bit for each of the seat's doors that a script has opened.
        open_doors: Option<u32>,
    },
    Item {
        item: ItemName,
        presentation: Option<Box<Presentation>>,
    },
}

impl<M> Settings<M> {
    /// An item's settings as they will be if the server grants the request.
    pub(super) fn granting<S>(mut self, request: &Request<S>) -> Self {
        match (&mut self, request) {
            (Self::Item { item, .. }, Request::Equip(wanted)) => item.clone_from(wanted),
            (
                Self::Item {
                    presentation: Some(values),
                    ..
                },
                Request::Present(edit),
            ) => values.edit(edit.clone()),
            _ => {}
        }
        self
    }

    /// A parent that has no such name is left out.
    pub fn renamed<T>(self, name: impl FnOnce(M) -> Option<T>) -> Settings<T> {
        match self {
            Self::Rider {
                tags,
                incapacitated,
                is_down,
            } => Settings::Rider {
                tags,
                incapacitated,
                is_down,
            },
            Self::Mount {
                parent,
                locked,
                tags,
                authority,
            } => Settings::Mount {
                parent: parent.and_then(name),
                locked,
                tags,
                authority,
            },
            Self::Seat {
                locked,
                role,
                is_kept,
                open_doors,
            } => Settings::Seat {
                locked,
                role,
                is_kept,
                open_doors,
            },
            Self::Item { item, presentation } => Settings::Item { item, presentation },
        }
    }
}

/// A request that the client has already resolved. `S` names a seat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request<S> {
    Enter {
        seat: S,
        entry_index: u16,
        tags: Vec<String>,
        displace: bool,
    },
    Shuffle {
        seat: S,
    },
    Exit {
        /// The only entry point that will do, by its seat and its index there.
        entry_index: Option<(S, u16)>,
        tags: Vec<String>,
        bail: bool,
    },
    Cancel,
    Equip(ItemName),
    /// Asks for the seat to be held. An `Enter` follows when the rider has walked to it.
    Approach {
        seat: S,
        entry_index: u16,
        tags: Vec<String>,
        displace: bool,
    },
    Present(Edit),
}

impl<S> Request<S> {
    pub const PLAIN_EXIT: Self = Self::Exit {
        entry_index: None,
        tags: Vec::new(),
        bail: false,
    };

    pub(super) fn subject_kind(&self) -> Kind {
        match self {
            Self::Equip(_) | Self::Present(_) => Kind::Item,
            _ => Kind::Rider,
        }
    }

    /// Whether it cuts the character's action short.
    pub(super) fn ends_action(&self) -> bool {
        matches!(self, Self::Equip(_) | Self::Present(Edit::Stowed(true)))
    }

    /// Whether both set the same value, so that only this one need be sent.
    pub(super) fn supersedes(&self, earlier: &Self) -> bool {
        match (self, earlier) {
            (Self::Equip(_), Self::Equip(_)) => true,
            (Self::Present(new), Self::Present(old)) => discriminant(new) == discriminant(old),
            _ => false,
        }
    }

    pub fn renamed<T>(self, name: impl FnOnce(S) -> Option<T>) -> Option<Request<T>> {
        Some(match self {
            Self::Enter {
                seat,
                entry_index,
                tags,
                displace,
            } => Request::Enter {
                seat: name(seat)?,
                entry_index,
                tags,
                displace,
            },
            Self::Approach {
                seat,
                entry_index,
                tags,
                displace,
            } => Request::Approach {
                seat: name(seat)?,
                entry_index,
                tags,
                displace,
            },
            Self::Shuffle { seat } => Request::Shuffle { seat: name(seat)? },
            Self::Exit {
                entry_index,
                tags,
                bail,
            } => Request::Exit {
                entry_index: match entry_index {
                    Some((seat, index)) => Some((name(seat)?, index)),
                    None => None,
                },
                tags,
                bail,
            },
            Self::Cancel => Request::Cancel,
            Self::Equip(item) => Request::Equip(item),
            Self::Present(edit) => Request::Present(edit),
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ToServer {
    /// Asks for a snapshot, and for every change after it.
    Hello,
    Request {
        number: u32,
        subject: Name,
        request: Request<Name>,
    },
    /// The whole input of a driver, valid for the ride that had this `serial`.
    Input {
        number: u32,
        rider: NetId,
        serial: u8,
        values: Vec<(String, f32)>,
    },
    /// Asks for a verdict and nothing else. When it comes, so has all that happened before the question.
    Ping { number: u32 },
    /// Of two aims for one node, the one with the higher number is newer.
    Aim {
        id: NetId,
        number: u32,
        sample: AimSample,
    },
    /// It gets no verdict.
    Cue {
        number: u32,
        subject: Name,
        cue: Cue,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ToClient {
    Name {
        id: NetId,
        kind: Kind,
        path: String,
    },
    Forget {
        id: NetId,
    },
    Settings {
        id: NetId,
        settings: Settings<NetId>,
    },
    Ride {
        id: NetId,
        serial: u8,
        stage: Stage<NetId>,
    },
    /// A get-out that had been accepted found no room at Detach.
    ExitBlocked {
        id: NetId,
    },
    /// The snapshot is complete.
    Welcome,
    /// Follows whatever the request changed.
    Verdict {
        number: u32,
        refusal: Option<Refusal>,
    },
    /// An approach or a wait to get out is about to end for that reason.
    GaveUp {
        id: NetId,
        refusal: Refusal,
    },
    /// A get-out has ended at another spot than the one that it set out for.
    Landed {
        id: NetId,
        seat: NetId,
        spot: Spot,
    },
    Aim {
        id: NetId,
        number: u32,
        sample: AimSample,
    },
    Cue {
        id: NetId,
        cue: Cue,
        age_millis: u32,
    },
    /// Follows the name of a node that is not new, but was hidden from this peer.
    Shown {
        id: NetId,
    },
    /// The node lives on, but this peer hears no more of it.
    Hidden {
        id: NetId,
    },
    /// What follows happened after the server had the peer's cues up to this one.
    Heard {
        number: u32,
    },
}

impl ToClient {
    /// The node that the message is about.
    pub fn subject(&self) -> Option<NetId> {
        match *self {
            Self::Name { id, .. }
            | Self::Forget { id }
            | Self::Settings { id, .. }
            | Self::Ride { id, .. }
            | Self::ExitBlocked { id }
            | Self::GaveUp { id, .. }
            | Self::Landed { id, .. }
            | Self::Aim { id, .. }
            | Self::Cue { id, .. }
            | Self::Shown { id }
            | Self::Hidden { id } => Some(id),
            Self::Welcome | Self::Verdict { .. } | Self::Heard { .. } => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("it is malformed")]
    Malformed,
    #[error("it is over the size limit")]
    Oversized,
    #[error(
        "it is of protocol version {0}, not {PROTOCOL}; run the same version of the addon on every peer"
    )]
    OtherVersion(u8),
    #[error("it repeats or precedes one already handled")]
    Stale,
    #[error(
        "the peer does not control that node; check its multiplayer authority or `controlling_peer` on every peer"
    )]
    Unauthorised,
    #[error("the peer is over the rate limit")]
    TooMany,
    #[error(
        "that character's `replicate_presentation` is off here; give it the same value on every peer"
    )]
    NotReplicated,
}

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    // Writing these types into a vector cannot fail.
    postcard::to_extend(message, vec![PROTOCOL]).unwrap_or_default()
}

pub fn encoded_size(message: &ToClient) -> usize {
    postcard::serialize_with_flavor(message, postcard::ser_flavors::Size::default())
        .unwrap_or_default()
}

pub fn decode_to_server(packet: &[u8]) -> Result<ToServer, Fault> {
    let message = decode(packet, MAX_CLIENT_BYTES)?;
    let is_name = |name: &Name| !matches!(name, Name::Path(path) if !is_node_path(path));
    let is_sound = match &message {
        ToServer::Hello | ToServer::Ping { .. } | ToServer::Aim { .. } => true,
        ToServer::Cue { subject, cue, .. } => {
            is_name(subject) && cue.is_for_clients_to_give() && cue.is_sound()
        }
        ToServer::Request {
            subject, request, ..
        } => {
            is_name(subject)
                && match request {
                    Request::Enter { seat, tags, .. } | Request::Approach { seat, tags, .. } => {
                        is_name(seat) && are_short(tags.iter(), MAX_TAGS)
                    }
                    Request::Shuffle { seat } => is_name(seat),
                    Request::Exit {
                        entry_index, tags, ..
                    } => {
                        entry_index.iter().all(|(seat, _)| is_name(seat))
                            && are_short(tags.iter(), MAX_TAGS)
                    }
                    Request::Present(edit) => edit.is_sound(),
                    Request::Cancel | Request::Equip(_) => true,
                }
        }
        ToServer::Input { values, .. } => {
            are_short(values.iter().map(|(name, _)| name), MAX_INPUTS)
        }
    };
    is_sound.then_some(message).ok_or(Fault::Malformed)
}

pub fn decode_to_client(packet: &[u8]) -> Result<Vec<ToClient>, Fault> {
    let messages: Vec<ToClient> = decode(packet, MAX_SERVER_BYTES)?;
    let is_sound = |message: &ToClient| match message {
        ToClient::Settings {
            settings: Settings::Seat { role, .. },
            ..
        } => are_short([role].into_iter(), 1),
        ToClient::Settings {
            settings: Settings::Item { presentation, .. },
            ..
        } => presentation.iter().all(|it| it.is_sound()),
        ToClient::Cue { cue, .. } => cue.is_sound(),
        ToClient::Name { path, .. } => is_node_path(path),
        ToClient::Settings {
            settings: Settings::Rider { tags, .. } | Settings::Mount { tags, .. },
            ..
        } => are_short(tags.iter(), MAX_TAGS),
        _ => true,
    };
    messages
        .iter()
        .all(is_sound)
        .then_some(messages)
        .ok_or(Fault::Malformed)
}

fn decode<T: DeserializeOwned>(packet: &[u8], most_bytes: usize) -> Result<T, Fault> {
    match packet {
        _ if packet.len() > most_bytes => Err(Fault::Oversized),
        [PROTOCOL, body @ ..] => match postcard::take_from_bytes(body) {
            Ok((message, [])) => Ok(message),
            _ => Err(Fault::Malformed),
        },
        [version, ..] => Err(Fault::OtherVersion(*version)),
        [] => Err(Fault::Malformed),
    }
}

/// A path that stays beneath the multiplayer root.
fn is_node_path(path: &str) -> bool {
    path.len() <= MAX_PATH_BYTES
        && !path.contains([':', '\0'])
        && path.split('/').all(|name| !name.is_empty() && name != "..")
}

pub(super) fn are_short<'a>(
    mut texts: impl ExactSizeIterator<Item = &'a String>,
    most: usize,
) -> bool {
    texts.len() <= most && texts.all(|text| text.len() <= MAX_TAG_BYTES && !text.contains('\0'))
}
