//! Everything that is decided about a transition before it starts.

use serde::{Deserialize, Serialize};

use super::clip::{ClipTiming, Course, RootMotion, Warp};
use super::moves::{MovePlan, Site};
use super::{
    ClipKey, CurvePoint, DoorId, Doorway, Easing, Kind, Notify, Path, Route, SeatId, Slide,
    SlideSettings, Timeline, exits,
};
use crate::rigid::Rigid;
use crate::tag::{Tag, TagSet, builtin};

/// How a rider gets in or out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Manner {
    #[default]
    Usual,
    /// A dive out of a moving mount.
    Bail,
    /// A get-in that pulls the occupant out, or the get-out of that occupant.
    Displace,
}

/// Where a transition goes. Places are of the rider's feet, in the frame of the route's seat.
#[derive(Clone, Debug, PartialEq)]
pub struct TransitionSpec {
    pub route: Route,
    pub manner: Manner,
    /// The side by which the rider gets in or out, or towards which it shuffles.
    pub entry_tag: Option<Tag>,
    pub request_tags: TagSet,
    /// Where the rider is when the transition starts.
    pub start: Rigid,
    /// The entry point on a get-in, and otherwise the seat that is being left.
    pub from: Rigid,
    /// The exit spot on a get-out, and otherwise the seat.
    pub to: Rigid,
    pub server_timing: Option<ServerTiming>,
}

/// The clip and the timing that the server chose. They override a client's own choice.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ServerTiming {
    pub clip: Option<ClipKey>,
    pub duration: f32,
    pub elapsed: f32,
}

/// An entry point by its index among a seat's, which is the same on every peer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EntryPointKey {
    pub seat: SeatId,
    pub index: usize,
}

/// How a transition plays. [`World::begin`](super::World::begin) stores it in the rider's state.
#[derive(Clone, Debug, PartialEq)]
pub struct TransitionPlan {
    pub spec: TransitionSpec,
    pub timeline: Timeline,
    pub path: Path,
    pub door: Option<DoorId>,
    /// `None` for a shuffle, and for a get-out to a spot around the mount.
    pub entry_point: Option<EntryPointKey>,
    /// The door that others must wait for meanwhile, if the rider takes turns.
    pub doorway: Option<Doorway>,
    /// The seat to shuffle to once this get-in is over.
    pub next_seat: Option<SeatId>,
}

impl TransitionSpec {
    /// A transition for a rider who stands at `from`.
    pub fn new(route: Route, entry_tag: Option<Tag>, from: Rigid, to: Rigid) -> Self {
        Self {
            route,
            manner: Manner::Usual,
            entry_tag,
            request_tags: TagSet::default(),
            start: from,
            from,
            to,
            server_timing: None,
        }
    }

    /// A change of seats, whose side is the one on which the rider finds the new seat.
    pub fn shuffle(route: Route, from: Rigid, to: Rigid) -> Self {
        let side = exits::side_of(from.inverse().position);
        Self::new(route, Some(side.clone()), from, to)
    }

    /// The phase of the animation entries that may play it.
    pub fn phase_tag(&self) -> &'static Tag {
        match (self.manner, self.route.kind()) {
            (Manner::Bail, _) => &builtin::PHASE_BAIL,
            (Manner::Displace, Kind::Exit) => &builtin::PHASE_DISPLACED,
            (Manner::Displace, _) => &builtin::PHASE_DISPLACE,
            (Manner::Usual, kind) => kind.phase_tag(),
        }
    }

    /// Where the rider would rather stand if the ride ended now: where a get-in began, or where a
    /// get-out is heading.
    pub fn exit_spot(&self) -> Option<Rigid> {
        match self.route.kind() {
            Kind::Enter => Some(self.start),
            Kind::Exit => Some(self.to),
            Kind::Shuffle => None,
        }
    }
}

impl TransitionPlan {
    pub fn slide(spec: TransitionSpec, settings: SlideSettings) -> Self {
        let duration = spec
            .server_timing
            .map_or(settings.duration, |server| server.duration);
        let slide = Slide::new(
            spec.start,
            spec.from.position,
            spec.to,
            settings.arc_height,
            settings.turns,
        );
        let timeline = Timeline::slide(spec.route.kind(), duration);
        Self::new(
            spec,
            timeline,
            Path::Slide {
                slide,
                easing: settings.easing,
            },
        )
    }

    /// A move, which takes `time_scale` times its usual time.
    pub fn natural(spec: TransitionSpec, site: Site, time_scale: f32) -> Self {
        let plan = match spec.manner {
            Manner::Usual => MovePlan::new(&spec, site, time_scale),
            Manner::Bail => MovePlan::bail(&spec, site, time_scale),
            Manner::Displace => MovePlan::displace(&spec, site, time_scale),
        };
        Self::moved_by(spec, plan)
    }

    /// The move of an occupant whom the newcomer's move pulls out in `seconds`.
    pub fn displaced(spec: TransitionSpec, site: Site, time_scale: f32, seconds: f32) -> Self {
        let plan = MovePlan::displaced(&spec, site, time_scale, seconds);
        Self::moved_by(spec, plan)
    }

    /// The get-out of a limp occupant, who lies still until it is dragged between these seconds.
    pub fn dragged(spec: TransitionSpec, [start, end]: [f32; 2]) -> Self {
        // The newcomer has opened the door by then.
        let door = Notify {
            tag: builtin::EVENT_DOOR_OPEN.clone(),
            time: start,
            end: None,
            is_method_key: false,
        };
        let timeline = Timeline::with_events(Kind::Exit, end, &[door], 1.0);
        let still = if end > start { start / end } else { 0.0 };
        let point = |x, y, slope| CurvePoint {
            x,
            y,
            slope_in: slope,
            slope_out: slope,
        };
        // It is still moving when it is let go.
        let easing = Easing(vec![
            point(still, 0.0, 0.0),
            point(1.0, 1.0, 1.0 / (1.0 - still)),
        ]);
        let slide = Slide::new(spec.start, spec.from.position, spec.to, 0.0, true);
        Self::new(spec, timeline, Path::Slide { slide, easing })
    }

    fn moved_by(spec: TransitionSpec, plan: MovePlan) -> Self {
        Self::new(spec, plan.timeline(), Path::Move(plan.into()))
    }

    /// Changes the rate in `clip` so that it lasts as long as the server says.
    pub fn clip(
        spec: TransitionSpec,
        key: ClipKey,
        clip: &mut ClipTiming,
        motion: RootMotion,
    ) -> Self {
        let kind = spec.route.kind();
        let timeline = Timeline::clip(
            kind,
            key,
            clip.span.duration(),
            &clip.notifies,
            clip.attach_fraction,
        );
        let (crossing, duration) = (timeline.crossing_time(), timeline.duration());
        let (entry, seat, deadline) = match kind {
            Kind::Exit => (spec.to, spec.from, crossing),
            Kind::Enter | Kind::Shuffle => (spec.from, spec.to, duration),
        };
        let warp = match &clip.warp_windows {
            Some(windows) => Warp::new(kind, motion, windows, clip.blend_in, deadline),
            None => Warp::as_authored(kind, motion, crossing),
        };
        if let Some(server) = spec.server_timing.filter(|server| server.duration > 0.0) {
            clip.span.rate *= duration / server.duration;
        }
        let course = Course {
            start: spec.start,
            entry,
            seat,
        };
        Self::new(
            spec,
            timeline,
            Path::Clip {
                warp,
                course,
                duration,
            },
        )
    }

    fn new(spec: TransitionSpec, timeline: Timeline, path: Path) -> Self {
        let timeline = match spec.server_timing {
            Some(server) => timeline.stretched_to(server.duration),
            None => timeline,
        };
        Self {
            spec,
            timeline,
            path,
            door: None,
            entry_point: None,
            doorway: None,
            next_seat: None,
        }
    }

    /// A plan that goes nowhere, for tests of the timeline alone.
    #[cfg(test)]
    pub(crate) fn on_the_spot(route: Route, door: Option<DoorId>, timeline: Timeline) -> Self {
        let spec = TransitionSpec::new(route, None, Rigid::IDENTITY, Rigid::IDENTITY);
        Self {
            timeline,
            door,
            ..Self::slide(spec, SlideSettings::default())
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::mount::clip::Span;

    #[test]
    fn a_shuffle_takes_the_side_that_the_new_seat_is_on() {
        let route = Route::Shuffle {
            from: SeatId::default(),
            to: SeatId::default(),
        };
        let spec = TransitionSpec::shuffle(route, Rigid::at(Vec3::X), Rigid::IDENTITY);
        assert_eq!(
            spec.entry_tag.as_ref().unwrap().as_str(),
            "Mount.Entry.Left"
        );
        assert_eq!(spec.exit_spot(), None);
    }

    #[test]
    fn the_servers_duration_stretches_the_timeline_and_the_clip() {
        let route = Route::Enter {
            seat: SeatId::default(),
        };
        let spec = TransitionSpec {
            server_timing: Some(ServerTiming {
                clip: None,
                duration: 4.0,
                elapsed: 0.0,
            }),
            ..TransitionSpec::new(route, None, Rigid::at(Vec3::X), Rigid::IDENTITY)
        };
        let mut clip = ClipTiming {
            span: Span {
                start: 0.0,
                end: 2.0,
                rate: 1.0,
            },
            blend_in: 0.2,
            blend_out: 0.2,
            attach_fraction: 0.25,
            notifies: Vec::new(),
            warp_windows: Some(Vec::new()),
        };
        let key = ClipKey { set: 0, entry: 0 };
        let plan = TransitionPlan::clip(spec, key, &mut clip, RootMotion::default());
        assert_eq!(
            (plan.timeline.duration(), plan.timeline.crossing_time()),
            (4.0, 1.0)
        );
        assert_eq!(clip.span.duration(), 4.0);
        assert_eq!(plan.path.seat_from_feet(0.0).position, Vec3::X);
        assert_eq!(plan.path.seat_from_feet(1.0), Rigid::IDENTITY);
    }
}
