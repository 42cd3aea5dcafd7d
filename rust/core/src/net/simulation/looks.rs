//! What a simulated game shows beside its rides: items, aims, actions, held clips and doors.

use super::game::Game;

use crate::net::*;

/// One character's held-item component.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hands {
    pub item: ItemName,
    pub values: Presentation,
    pub aim: AimSample,
    /// It loops, so that peers which disagree on it go on doing so.
    pub action: Option<Cue>,
}

/// The server refuses it to clients.
const FORBIDDEN: ItemName = ItemName::Listed(3);

impl Hands {
    fn can_act(&self) -> bool {
        self.item != ItemName::Nothing && !self.values.is_stowed
    }

    pub fn show(&mut self, item: ItemName, values: Presentation) {
        if item != self.item || values.is_stowed {
            self.action = None;
        }
        (self.item, self.values) = (item, values);
    }

    /// Returns whether that changed anything.
    pub fn grant<S>(&mut self, request: &Request<S>) -> bool {
        let (mut item, mut values) = (self.item.clone(), self.values.clone());
        match request {
            Request::Equip(wanted) => item.clone_from(wanted),
            Request::Present(edit) => values.edit(edit.clone()),
            _ => {}
        }
        let is_new = item != self.item || values != self.values;
        self.show(item, values);
        is_new
    }

    pub fn perform(&mut self, cue: &Cue) -> bool {
        match cue {
            Cue::Action { .. } if !self.can_act() => return false,
            Cue::Action { .. } => self.action = Some(cue.clone()),
            Cue::StopAction => self.action = None,
            _ => {}
        }
        true
    }
}

pub fn is_forbidden<S>(request: &Request<S>) -> bool {
    matches!(request, Request::Equip(FORBIDDEN))
}

pub fn random_edit<S>(random: &mut fastrand::Rng) -> Request<S> {
    let item = match random.u16(..6) {
        4 => ItemName::Nothing,
        5 => ItemName::Path("res://torch.tres".into()),
        place => ItemName::Listed(place),
    };
    Request::Present(match random.u8(..9) {
        0 => Edit::Tags(vec!["State.Sprinting".into(); random.usize(..2)]),
        1 => Edit::Aiming(random.bool()),
        2 => Edit::Stowed(random.u8(..3) == 0),
        3 => Edit::Weight(random.u8(..)),
        4 => Edit::OffHand(item),
        5 => Edit::Carried(vec![item; random.usize(..3)]),
        _ => return Request::Equip(item),
    })
}

pub fn random_cue(random: &mut fastrand::Rng) -> Cue {
    match random.u8(..5) {
        0 => Cue::StopAction,
        1 => Cue::Kick(random.f32()),
        _ => Cue::Action {
            clip: format!("clip{}", random.u8(..)),
            speed: 1.0,
            is_additive: random.bool(),
        },
    }
}

pub fn random_aim(random: &mut fastrand::Rng) -> AimSample {
    AimSample::new(random.f32() - 0.5, random.f32() - 0.5)
}

impl Game {
    /// A script does something with a character's hands. It aims only if `may_aim`.
    /// Returns a request if that is what it was.
    pub fn play_with_hands<S>(
        &mut self,
        random: &mut fastrand::Rng,
        index: usize,
        may_aim: bool,
    ) -> Option<(Handle, Request<S>)> {
        let handle = self.item_handle(index)?;
        let hands = self.hands.get_mut(&handle)?;
        match random.u8(..3) {
            0 => {
                let request = random_edit(random);
                return hands.grant(&request).then_some((handle, request));
            }
            1 if may_aim => {
                hands.aim = random_aim(random);
                self.changes.push_back(Change::Aim(handle, hands.aim));
            }
            _ => {
                let cue = Some(random_cue(random)).filter(|cue| hands.perform(cue))?;
                self.changes.push_back(Change::Cue(handle, cue));
            }
        }
        None
    }

    /// Plays a clip over a seated rider. Returns false if the rider is not seated.
    pub fn play_seated(&mut self, handle: Handle, cue: &Cue) -> bool {
        let Handle::Rider(rider) = handle else {
            return true;
        };
        let is_seated = self.is_in_place(rider);
        match cue {
            Cue::Seated { clip, holds: true } if is_seated => {
                self.clips.insert(rider, clip.clone())
            }
            _ => self.clips.remove(&rider),
        };
        is_seated
    }
}
