//! `replicate_presentation`: reading a character's tags, slots and stowing, and showing another peer's.

use std::cell::RefCell;
use std::collections::BTreeMap;

use godot::prelude::*;
use ride_and_wield_core::mount::Refusal;
use ride_and_wield_core::net::{
    Change, Cue, Edit, Handle, ItemName, MAX_CARRIED, MAX_CLIP_NAME_BYTES, MAX_KICK, Presentation,
    Request,
};

use super::session::Report;
use super::{aims, items, report, settings};
use crate::engine::peer::Role;
use crate::engine::report::{warn, warn_once};
use crate::item::control::{self, HeldItem, ItemChange};
use crate::item::data::clip_source::ClipSource;
use crate::item::data::component::HeldItemComponent;
use crate::item::data::item::NativeFirstPersonItemConfig as Config;
use crate::item::display::presentation::{ActionRequest, Play};

type Component = Gd<HeldItemComponent>;

pub const NOT_ALLOWED: &str = "The server has refused a change. A client may put only what `equippable_items` lists in `off_hand_item` or `carried_items`, and `replicate_presentation` must be on for every peer.";

const NOT_CONTROLLED: &str = "This peer does not control the character, so with `replicate_presentation` on it cannot change its tags, aiming, slots, stowing or actions. Do that only on the server, or where `is_multiplayer_authority()` is true.";

/// There is one for each component in the tree that has `replicate_presentation` on.
#[derive(Default)]
pub struct Presenter {
    pub watch: aims::Watch,
    /// It is being changed at another peer's word, which is not to be sent back.
    is_following: bool,
    /// Whether its last cue was an action. A server with no models cannot tell when that ends.
    may_be_acting: bool,
    has_warned_of_clip: bool,
}

thread_local! {
    pub static PRESENTERS: RefCell<BTreeMap<i64, Presenter>> = RefCell::default();
}

/// The closure must not reach user code.
pub fn with_presenter<R>(id: i64, work: impl FnOnce(&mut Presenter) -> R) -> Option<R> {
    PRESENTERS.with_borrow_mut(|all| all.get_mut(&id).map(work))
}

/// Starts or stops, as the property of a component in the tree says.
pub fn follow_property(component: &Component) {
    let id = items::id_of(component);
    if component.bind().replicate_presentation {
        let watch = aims::Watch::of(&HeldItem::of(component));
        let presenter = Presenter {
            watch,
            ..Presenter::default()
        };
        PRESENTERS.with_borrow_mut(|all| _ = all.entry(id).or_insert(presenter));
    } else {
        forget(id);
    }
}

pub fn forget(id: i64) {
    PRESENTERS.with_borrow_mut(|all| all.remove(&id));
}

fn replicated(id: i64) -> Option<Component> {
    items::component(id).filter(|component| component.bind().replicate_presentation)
}

pub fn read(id: i64) -> Option<Presentation> {
    let component = replicated(id)?;
    let held = HeldItem::of(&component);
    // Each warning may free the component, so this comes before anything else that can warn.
    let carried = carried_by(&component);
    Some(Presentation {
        tags: tags_of(&component, &held),
        is_aiming: held.is_aiming(),
        is_stowed: held.is_stowed_by_game(),
        weight: aims::weight_of(id, &held),
        off_hand: items::name_of(&component, held.off_hand_item().as_ref()),
        carried,
    })
}

fn tags_of(component: &Component, held: &HeldItem) -> Vec<String> {
    settings::sendable_tags(component, held.own_tags().as_slice())
}

fn carried_by(component: &Component) -> Vec<ItemName> {
    let carried = component.bind().carried();
    let mut names: Vec<_> = carried
        .map(|(_, item)| items::name_of(component, Some(&item)))
        .filter(|name| *name != ItemName::Nothing)
        .collect();
    if names.len() > MAX_CARRIED {
        names.truncate(MAX_CARRIED);
        warn_once(
            component,
            format!(
                "Other peers see only the first {MAX_CARRIED} of `carried_items`. Carry fewer."
            ),
        );
    }
    names
}

/// A client's change to another's character would leave that client wrong for good.
pub fn permits_change(component: &Component) -> bool {
    let id = items::id_of(component);
    let is_refused = with_presenter(id, |it| it.is_following) == Some(false)
        && super::is_online(Handle::Item(id))
        && Role::at(component.upcast_ref()).is_client()
        && !component.bind().is_controlled_here();
    if is_refused {
        warn_once(component, NOT_CONTROLLED);
    }
    !is_refused
}

/// Tells the other peers of what a script has just done here.
pub fn send(component: &Component, change: ItemChange) {
    let (id, handle) = (
        items::id_of(component),
        Handle::Item(items::id_of(component)),
    );
    if matches!(change, ItemChange::Replication) && items::is_registered(id) {
        follow_property(component);
        report(handle, |_| Some(Report::Change(Change::Settings(handle))));
        return super::send_early(handle);
    }
    if with_presenter(id, |it| it.is_following) != Some(false) || !super::is_online(handle) {
        return;
    }
    let held = HeldItem::of(component);
    let is_own = || component.bind().is_controlled_here();
    let end_action =
        || with_presenter(id, |it| std::mem::take(&mut it.may_be_acting)) == Some(true);
    match change {
        ItemChange::Tags => send_edit(component, || Edit::Tags(tags_of(component, &held))),
        ItemChange::Aiming => send_edit(component, || Edit::Aiming(held.is_aiming())),
        ItemChange::Stowing => send_edit(component, || Edit::Stowed(held.is_stowed_by_game())),
        ItemChange::Carried => send_edit(component, || Edit::Carried(carried_by(component))),
        ItemChange::OffHand => send_edit(component, || {
            Edit::OffHand(items::name_of(component, held.off_hand_item().as_ref()))
        }),
        ItemChange::Kick(strength) => {
            super::cued(handle, &Cue::Kick(strength.min(MAX_KICK)), is_own())
        }
        ItemChange::Action(ActionRequest::Play(play)) => {
            if let Some(cue) = cue_of(component, play) {
                with_presenter(id, |it| it.may_be_acting = true);
                super::cued(handle, &cue, is_own());
            }
        }
        ItemChange::Action(ActionRequest::Stop) if end_action() => {
            super::cued(handle, &Cue::StopAction, is_own())
        }
        // Each peer stows for a ride by itself, so only the server has this to say. It goes with the ride's news.
        ItemChange::StowedByRide if end_action() => report(handle, |role| {
            (role == Role::Server).then_some(Report::Change(Change::Cue(handle, Cue::StopAction)))
        }),
        _ => {}
    }
}

/// `None` for an action that does not play here. A peer with no skeleton takes any name on trust.
fn cue_of(component: &Component, play: &Play) -> Option<Cue> {
    let held = Some(HeldItem::of(component)).filter(|held| held.is_ready_to_act())?;
    let clip = match &play.source {
        ClipSource::Named(name) => Some(name.to_string())
            .filter(|name| !held.has_skeleton() || held.clip_named(name).is_some())?,
        ClipSource::Resource(clip) => held.name_of_clip(clip).unwrap_or_default(),
    };
    let cue = Cue::Action {
        clip,
        speed: (play.speed as f32).max(f32::MIN_POSITIVE),
        is_additive: play.is_additive,
    };
    if !cue.is_sound() {
        warn_once(
            component,
            format!(
                "Other peers do not see an action, since only its name travels. Put the clip in the character's mixer or the item's AnimationPlayer, under a name of at most {MAX_CLIP_NAME_BYTES} bytes."
            ),
        );
    }
    Some(cue).filter(Cue::is_sound)
}

/// A client's change to a character that it does not control stays on that client.
pub fn send_edit(component: &Component, edit: impl Fn() -> Edit) {
    let handle = Handle::Item(items::id_of(component));
    if super::is_online(handle) {
        let is_own = component.bind().is_controlled_here();
        super::changed(handle);
        if is_own {
            super::requested(handle, || Request::Present(edit()));
        }
    }
}

/// Runs `work` for another peer, which need not be told of it. The signals wait, so what their handlers do is sent.
fn for_other_peer<R: Default>(component: &Component, work: impl FnOnce() -> R) -> R {
    let (id, mut result) = (items::id_of(component), R::default());
    with_presenter(id, |it| it.is_following = true);
    HeldItem::of(component).defer_signals(|| result = work());
    with_presenter(id, |it| it.is_following = false);
    items::signal_later(id);
    result
}

/// Shows the server's values. One that is already right as far as the wire can tell is left alone.
pub fn show(id: i64, presentation: Presentation) -> Option<()> {
    let edits = presentation.into_edits().into_iter();
    for (edit, present) in edits.zip(read(id)?.into_edits()) {
        if edit != present {
            apply(&replicated(id)?, edit, items::find_or_load);
        }
    }
    Some(())
}

/// No name is loaded. It is only compared with what the server has.
pub fn edit_for_client(id: i64, edit: Edit) -> Result<(), Refusal> {
    let component = replicated(id).ok_or(Refusal::NotAuthority)?;
    let is_allowed = match &edit {
        Edit::OffHand(ItemName::Nothing) => true,
        Edit::OffHand(name) => items::find_listed(&component, name).is_some(),
        Edit::Carried(names) => names.iter().all(|it| find_known(&component, it).is_some()),
        _ => true,
    };
    is_allowed.then_some(()).ok_or(Refusal::NotAuthority)?;
    apply(&component, edit, find_known);
    super::changed(Handle::Item(id));
    Ok(())
}

/// An item that is listed, or that the character carries already.
fn find_known(component: &Component, name: &ItemName) -> Option<Gd<Config>> {
    let mut carried = component.bind().carried().map(|(_, item)| item);
    let is_named = |item: &Gd<Config>| items::name_of(component, Some(item)) == *name;
    items::find_listed(component, name).or_else(|| carried.find(is_named))
}

fn apply(component: &Component, edit: Edit, find: fn(&Component, &ItemName) -> Option<Gd<Config>>) {
    let held = HeldItem::of(component);
    for_other_peer(component, || match edit {
        Edit::Tags(tags) => {
            control::set_tags(component.clone(), tags.iter().map(GString::from).collect())
        }
        Edit::Aiming(is_aiming) => held.set_aiming(is_aiming),
        Edit::Stowed(is_stowed) => held.set_stowed(is_stowed),
        Edit::Weight(weight) => aims::take_weight(items::id_of(component), weight),
        Edit::OffHand(ItemName::Nothing) => control::assign_off_hand_item(component, None),
        Edit::OffHand(name) => control::assign_off_hand_item(component, find(component, &name)),
        Edit::Carried(names) => {
            let found = names.iter().filter_map(|it| find(component, it));
            control::set_carried(component.clone(), found.collect());
        }
    });
}

/// Returns false if the character cannot act yet.
pub fn perform(id: i64, cue: &Cue, age: f64) -> bool {
    let Some(component) = replicated(id) else {
        return true;
    };
    let held = HeldItem::of(&component);
    match cue {
        Cue::Action {
            clip,
            speed,
            is_additive,
        } => {
            with_presenter(id, |it| it.may_be_acting = true);
            if !held.is_ready_to_act() {
                return false;
            }
            let join = || held.join_action(clip, f64::from(*speed), *is_additive, age);
            if for_other_peer(&component, join).is_none() && held.has_skeleton() {
                warn_of_clip(&component, clip);
            }
        }
        Cue::StopAction => {
            with_presenter(id, |it| it.may_be_acting = false);
            for_other_peer(&component, || held.request_action(ActionRequest::Stop));
        }
        Cue::Kick(strength) => held.kick(*strength),
        Cue::Seated { .. } | Cue::StopSeated => {}
    }
    true
}

pub fn skip_draws(id: i64) {
    if let Some(component) = replicated(id) {
        for_other_peer(&component, || HeldItem::of(&component).skip_draws());
    }
}

pub fn is_acting(id: i64) -> bool {
    replicated(id).is_some_and(|component| HeldItem::of(&component).snapshot().action.is_some())
}

/// Warns of the first name alone, since a client can make up any number of them.
fn warn_of_clip(component: &Component, clip: &str) {
    let note = |it: &mut Presenter| std::mem::replace(&mut it.has_warned_of_clip, true);
    if with_presenter(items::id_of(component), note) == Some(false) {
        warn(
            component,
            format!(
                "Another peer played the action {clip:?}, which is no clip of the character's mixer or of the item here. Give every peer the same clips."
            ),
        );
    }
}
