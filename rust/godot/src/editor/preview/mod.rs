//! The transition preview: a dock that scrubs a rider through a get-in, a get-out or a shuffle.
//!
//! It reads its controls once a frame instead of answering their signals, which its own changes
//! to them would set off again.

mod dry_run;
mod moves;
mod panel;
mod seat_hold;
mod stand_in;
mod timeline;
mod transition_preview;

use std::cell::Cell;

use self::moves::Move;
use self::panel::Panel;
use self::stand_in::StandIn;
use self::timeline::RideAndWieldTimeline;
use self::transition_preview::TransitionPreview;
use godot::classes::{EditorDock, EditorInterface, EditorPlugin};
use godot::prelude::*;

use crate::editor::character::Identity;
use crate::editor::controls::{self, say};
use crate::editor::scene::{self, Mount};
use crate::editor::watch;
use crate::engine::node_ref::NodeRef;
use crate::mount::MountSeat3D;

thread_local! {
    static DOCK: Cell<NodeRef<EditorDock>> = Cell::default();
    static RIDER: Cell<NodeRef<Node3D>> = Cell::default();
    static SEATS_IN_USE: Cell<[NodeRef<MountSeat3D>; 2]> = Cell::default();
}

pub fn open() {
    if let Some(mut dock) = DOCK.get().get() {
        EditorInterface::singleton().set_main_screen_editor("3D");
        dock.make_visible();
    }
}

/// The actor that is being previewed.
pub fn rider() -> Option<Gd<Node>> {
    RIDER.get().get().map(Gd::upcast)
}

/// Whether the previewed rider takes the place of this seat's gizmo figure.
pub fn is_using(seat: &Gd<MountSeat3D>) -> bool {
    SEATS_IN_USE.get().contains(&NodeRef::to(seat))
}

fn use_seats(seats: [NodeRef<MountSeat3D>; 2]) {
    if SEATS_IN_USE.replace(seats) != seats {
        watch::note_edit();
    }
}

/// What the last plan was made from.
#[derive(Clone, Copy, PartialEq)]
struct Inputs {
    rider_scene: Option<InstanceId>,
    seat: i32,
    transition: i32,
    revision: u64,
}

pub struct Preview {
    panel: Panel,
    /// The stand-in's parent, outside the open scene.
    backstage: Gd<Node>,
    inputs: Option<Inputs>,
    /// The seats on offer, in the order of the list.
    seats: Vec<NodeRef<MountSeat3D>>,
    selected: Vec<InstanceId>,
    preview: Option<TransitionPreview>,
    /// The seat and the transition that were last shown.
    shown: Option<(NodeRef<MountSeat3D>, usize)>,
    stand_in: Option<(Identity, Result<StandIn, &'static str>)>,
    shown_time: Option<f64>,
}

impl Preview {
    pub fn add_to(plugin: &mut Gd<EditorPlugin>) -> Self {
        let mut panel = Panel::new();
        plugin.add_dock(&panel.dock);
        panel.dock.close();
        DOCK.set(NodeRef::to(&panel.dock));
        Self {
            panel,
            backstage: plugin.clone().upcast(),
            inputs: None,
            seats: Vec::new(),
            selected: Vec::new(),
            preview: None,
            shown: None,
            stand_in: None,
            shown_time: None,
        }
    }

    pub fn remove_from(self, plugin: &mut EditorPlugin) {
        plugin.remove_dock(&self.panel.dock);
        self.panel.dock.clone().free();
    }

    pub fn poll(&mut self, delta: f64) {
        if !self.panel.dock.is_visible_in_tree() {
            if self.inputs.take().is_some() {
                self.selected.clear();
                self.clear();
            }
            return;
        }
        self.panel.rider.poll(self.inputs.is_none());
        let inputs = self.read_inputs();
        if self.inputs != Some(inputs) {
            self.plan();
            self.inputs = Some(self.read_inputs());
        }
        let (Some(preview), Some((_, Ok(rider)))) = (&mut self.preview, &self.stand_in) else {
            return;
        };
        let Panel {
            timeline,
            play,
            clock,
            ..
        } = &mut self.panel;
        let (mut time, duration) = (timeline.get_value(), timeline.get_max());
        if play.is_pressed() {
            time = if time < duration {
                (time + delta).min(duration)
            } else {
                0.0
            };
            timeline.set_value(time);
        }
        if self.shown_time.replace(time) != Some(time) && rider.is_whole() {
            clock.set_text(&format!("{time:.2} / {duration:.2} s"));
            preview.show(rider, time as f32);
        }
    }

    fn read_inputs(&self) -> Inputs {
        Inputs {
            rider_scene: self.panel.rider.chosen_id(),
            seat: self.panel.seat.get_selected(),
            transition: self.panel.transition.get_selected(),
            revision: watch::revision(),
        }
    }

    fn clear(&mut self) {
        (self.preview, self.stand_in, self.shown) = (None, None, None);
        use_seats(Default::default());
    }

    fn plan(&mut self) {
        (self.preview, self.shown_time) = (None, None);
        if let Err(missing) = self.plan_preview() {
            self.clear();
            say(&mut self.panel.status, missing, true);
            self.panel.clock.set_text("");
            RideAndWieldTimeline::show_events(&mut self.panel.timeline, 0.0, &[]);
        }
    }

    fn plan_preview(&mut self) -> Result<(), &'static str> {
        let found = self.choose_seat();
        // The stand-in is dropped whenever there is nothing to show, and is costly to build.
        if found.is_some() {
            self.cast_rider();
        }
        let rider = self
            .stand_in
            .as_ref()
            .and_then(|(_, rider)| rider.as_ref().ok());
        let radius = rider.map(|rider| rider.rider_shape.radius);
        let moves = found
            .as_ref()
            .map(|(mount, seat)| Move::all(mount, seat, radius));
        let moves = moves.unwrap_or_default();
        let chosen = usize::try_from(self.panel.transition.get_selected()).ok();
        let chosen = chosen.filter(|index| *index < moves.len()).unwrap_or(0);
        let labels: Vec<_> = moves.iter().map(Move::label).collect();
        controls::offer(&mut self.panel.transition, &labels, chosen);

        let (mount, seat) = found.ok_or("Select a mount that has a seat.")?;
        let shown = Some((NodeRef::to(&seat), chosen));
        let chosen = moves
            .get(chosen)
            .ok_or("This seat has no way in or out. Add an entry point.")?;
        let (_, rider) = self
            .stand_in
            .as_mut()
            .ok_or("Choose your character's scene as the Rider.")?;
        let rider = rider.as_mut().map_err(|problem| *problem)?;
        let mut preview = TransitionPreview::plan(rider, &mount, &seat, chosen)
            .ok_or("The seat's or the rider's scale is zero. Set it to 1.")?;
        rider.show_trail(&preview.trail());
        let lines = [std::slice::from_ref(&preview.summary), &preview.problems].concat();
        let lines = Vec::from_iter(lines.into_iter().chain(rider.problem.clone()));
        say(&mut self.panel.status, &lines.join("\n"), lines.len() > 1);
        let was_at_end = self.panel.timeline.get_value() >= self.panel.timeline.get_max();
        RideAndWieldTimeline::show_events(
            &mut self.panel.timeline,
            preview.duration(),
            &preview.record.events,
        );
        // It opens on the seated pose, and stays there while the seat is dragged.
        let is_new = std::mem::replace(&mut self.shown, shown) != shown;
        if is_new || was_at_end {
            let is_end = !is_new || matches!(chosen, Move::GetIn(_));
            self.panel.timeline.set_as_ratio(f64::from(is_end));
        }
        let other = match chosen {
            Move::ShuffleTo(other) => NodeRef::to(other),
            _ => NodeRef::default(),
        };
        use_seats([NodeRef::to(&seat), other]);
        self.preview = Some(preview);
        Ok(())
    }

    /// Selecting a seat or another mount turns to it. Any other selection leaves the choice alone.
    fn choose_seat(&mut self) -> Option<(Mount, Gd<MountSeat3D>)> {
        let listed = usize::try_from(self.panel.seat.get_selected()).ok();
        let current = listed.and_then(|index| self.seats.get(index)?.in_tree());
        let selected = scene::selected();
        let ids: Vec<_> = selected.iter().map(Gd::instance_id).collect();
        let is_new = std::mem::replace(&mut self.selected, ids) != self.selected;
        let pointed = selected.first().filter(|_| is_new).and_then(|node| {
            let seats = Mount::around(node)?.seats;
            let owns = |seat: &&Gd<MountSeat3D>| {
                seat.instance_id() == node.instance_id() || seat.is_ancestor_of(node)
            };
            let kept = current.as_ref().filter(|seat| seats.contains(seat));
            seats.iter().find(owns).or(kept).or(seats.first()).cloned()
        });
        let with_mount = |seat: Gd<MountSeat3D>| Some((Mount::around(&seat)?, seat));
        let found = pointed.or(current).and_then(with_mount);
        let found = found.or_else(|| scene::all().into_iter().find_map(with_mount));
        let seats = found.as_ref().map_or(&[][..], |(mount, _)| &mount.seats);
        let names: Vec<_> = seats
            .iter()
            .map(|seat| seat.get_name().to_string())
            .collect();
        let index = found
            .as_ref()
            .and_then(|(_, seat)| seats.iter().position(|other| other == seat));
        controls::offer(&mut self.panel.seat, &names, index.unwrap_or(0));
        if !seats
            .iter()
            .any(|seat| self.seats.contains(&NodeRef::to(seat)))
        {
            self.panel.transition.clear();
        }
        self.seats = seats.iter().map(NodeRef::to).collect();
        found
    }

    fn cast_rider(&mut self) {
        let source = self.panel.rider.source();
        let key = source.identity();
        self.stand_in.take_if(|(known, rider)| {
            *known != key || !rider.as_ref().is_ok_and(StandIn::is_whole)
        });
        let (_, rider) = self
            .stand_in
            .get_or_insert_with(|| (key, StandIn::new(&source, &mut self.backstage)));
        RIDER.set(
            rider
                .as_ref()
                .ok()
                .map(|rider| rider.rider_shape.actor().clone())
                .into(),
        );
    }
}
