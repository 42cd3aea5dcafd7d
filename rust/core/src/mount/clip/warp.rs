//! Bends a clip's root motion onto its targets: a pure function from time to the rider's place.
//!
//! Places are of the rider's feet in the seat's frame, so the mount's own motion never enters.
//! Times are seconds from the start of the transition.

use glam::Quat;

use crate::mount::Kind;
use crate::rigid::{Rigid, smoothstep};

/// Where the clip takes the rider's feet, sampled at even steps.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RootMotion {
    /// Each place, with the length of the path so far.
    samples: Vec<(Rigid, f32)>,
    step: f32,
}

impl RootMotion {
    /// Enough for a clip of half a minute; longer ones are sampled more coarsely.
    const MAX_STEPS: f32 = 2048.0;
    const STEPS_PER_SECOND: f32 = 60.0;

    /// With any sample missing, the clip counts as having no root motion.
    pub fn sample(duration: f32, mut place_at: impl FnMut(f32) -> Option<Rigid>) -> Self {
        let steps = (duration * Self::STEPS_PER_SECOND)
            .ceil()
            .clamp(1.0, Self::MAX_STEPS);
        let step = duration / steps;
        let mut samples: Vec<(Rigid, f32)> = Vec::new();
        for index in 0..=steps as usize {
            let Some(place) = place_at(index as f32 * step).filter(Rigid::is_finite) else {
                return Self::default();
            };
            let so_far =
                |(last, path): &(Rigid, f32)| path + last.position.distance(place.position);
            samples.push((place, samples.last().map_or(0.0, so_far)));
        }
        Self { samples, step }
    }

    fn at(&self, time: f32) -> (Rigid, f32) {
        if self.samples.len() < 2 || self.step <= 0.0 {
            return (Rigid::IDENTITY, 0.0);
        }
        let steps = (time / self.step).max(0.0);
        let index = (steps as usize).min(self.samples.len() - 2);
        let fraction = (steps - index as f32).min(1.0);
        let ((from, before), (to, after)) = (self.samples[index], self.samples[index + 1]);
        (
            from.lerp(&to, fraction),
            before + (after - before) * fraction,
        )
    }

    /// Where a rider who is at `place` at `since` gets to by `time`.
    fn carry(&self, place: Rigid, since: f32, time: f32) -> Rigid {
        place * (self.at(since).0.inverse() * self.at(time).0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WarpTarget {
    /// The entry point; the exit spot on a get-out; the old seat on a shuffle.
    Entry,
    Seat,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WarpWindow {
    pub target: WarpTarget,
    pub start: f32,
    pub end: f32,
}

/// The places that one transition joins.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Course {
    /// Where the rider really is when it starts.
    pub start: Rigid,
    pub entry: Rigid,
    pub seat: Rigid,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Warp {
    motion: RootMotion,
    /// In order, with no overlap. The last one ends at the destination, at `arrival`.
    windows: Vec<WarpWindow>,
    destination: WarpTarget,
    arrival: f32,
    /// How long the rider takes to join a path that starts at the entry point.
    join_time: Option<f32>,
}

impl Warp {
    /// The clip's own motion, until the rider is put at the destination at `crossing`.
    pub fn as_authored(kind: Kind, motion: RootMotion, crossing: f32) -> Self {
        Self {
            motion,
            windows: Vec::new(),
            destination: destination(kind),
            arrival: crossing,
            join_time: None,
        }
    }

    /// `deadline` is when the rider must have arrived: the clip's end, or Detach on a get-out.
    pub fn new(
        kind: Kind,
        motion: RootMotion,
        authored: &[WarpWindow],
        blend_in: f32,
        deadline: f32,
    ) -> Self {
        let destination = destination(kind);
        let is_usable = |window: &&WarpWindow| window.start < deadline && window.end >= 0.0;
        let mut windows: Vec<_> = authored.iter().filter(is_usable).copied().collect();
        let join_time = (kind == Kind::Enter && windows.is_empty()).then(|| blend_in.min(deadline));
        windows.sort_by(|a, b| a.end.total_cmp(&b.end));
        let mut reached = 0.0;
        for window in &mut windows {
            window.end = window.end.min(deadline);
            window.start = window.start.max(reached).min(window.end);
            reached = window.end;
        }
        match windows
            .iter()
            .rposition(|window| window.target == destination)
        {
            Some(last) => windows.truncate(last + 1),
            None => windows.push(WarpWindow {
                target: destination,
                start: reached,
                end: deadline,
            }),
        }
        Self {
            motion,
            arrival: windows.last().map_or(deadline, |window| window.end),
            windows,
            destination,
            join_time,
        }
    }

    pub fn seat_from_feet(&self, course: &Course, time: f32) -> Rigid {
        if time >= self.arrival {
            return course.place(self.destination);
        }
        let Some(join_time) = self.join_time else {
            return self.follow(course, course.start, time);
        };
        let on_path = self.follow(course, course.entry, time);
        if time >= join_time {
            return on_path;
        }
        let stray = 1.0 - smoothstep(time / join_time);
        let turn = course.entry.rotation.inverse() * course.start.rotation;
        Rigid::new(
            on_path.position + (course.start.position - course.entry.position) * stray,
            (on_path.rotation * Quat::IDENTITY.slerp(turn, stray)).normalize(),
        )
    }

    fn follow(&self, course: &Course, mut place: Rigid, time: f32) -> Rigid {
        let mut since = 0.0;
        for window in self
            .windows
            .iter()
            .take_while(|window| window.start <= time)
        {
            let target = course.place(window.target);
            if time < window.end {
                let opening = self.motion.carry(place, since, window.start);
                return self.bend(window, opening, target, time);
            }
            (place, since) = (target, window.end);
        }
        self.motion.carry(place, since, time)
    }

    /// Spreads the miss by the share of the path covered, so feet that stand still do not slip.
    fn bend(&self, window: &WarpWindow, opening: Rigid, target: Rigid, time: f32) -> Rigid {
        let unbent = |time| self.motion.carry(opening, window.start, time);
        let covered = |time| self.motion.at(time).1 - self.motion.at(window.start).1;
        let (now, end, path) = (unbent(time), unbent(window.end), covered(window.end));
        let miss = target.position - end.position;
        let turn = end.rotation.inverse() * target.rotation;

        // A path much shorter than the miss would magnify every twitch, so time takes over.
        const SHORTEST_PATH: f32 = 0.05;
        let eased = smoothstep((time - window.start) / (window.end - window.start));
        let trust = (2.0 * path / miss.length().max(SHORTEST_PATH)).min(1.0);
        let by_path = covered(time) / path.max(f32::MIN_POSITIVE);
        let share = eased + (by_path - eased) * trust;
        Rigid::new(
            now.position + miss * share,
            (now.rotation * Quat::IDENTITY.slerp(turn, share)).normalize(),
        )
    }
}

impl Course {
    fn place(&self, target: WarpTarget) -> Rigid {
        match target {
            WarpTarget::Entry => self.entry,
            WarpTarget::Seat => self.seat,
        }
    }
}

fn destination(kind: Kind) -> WarpTarget {
    match kind {
        Kind::Enter | Kind::Shuffle => WarpTarget::Seat,
        Kind::Exit => WarpTarget::Entry,
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use proptest::array::uniform3;
    use proptest::prelude::*;

    use super::*;
    use crate::seeded;

    const COURSE: Course = Course {
        start: Rigid::at(Vec3::new(0.0, 0.0, 3.0)),
        entry: Rigid::at(Vec3::new(0.0, 0.0, 2.0)),
        seat: Rigid::IDENTITY,
    };

    /// Stands for the first half of a second, then walks a metre forwards.
    fn late_step() -> RootMotion {
        let place = |time: f32| Some(Rigid::at(Vec3::NEG_Z * (time * 2.0 - 1.0).max(0.0)));
        RootMotion::sample(1.0, place)
    }

    fn depth(warp: &Warp, time: f32) -> f32 {
        (warp.seat_from_feet(&COURSE, time).position.z * 1e3).round() / 1e3
    }

    #[test]
    fn the_miss_is_spread_over_the_path_and_not_over_the_time() {
        let warp = Warp::new(Kind::Enter, late_step(), &[], 0.2, 1.0);
        let depths = [0.0, 0.2, 0.5, 0.75, 1.0].map(|time| depth(&warp, time));
        assert_eq!(depths, [3.0, 2.0, 2.0, 1.0, 0.0]);
    }

    #[test]
    fn a_clip_with_no_root_motion_is_eased() {
        let warp = Warp::new(Kind::Enter, RootMotion::default(), &[], 0.0, 1.0);
        assert_eq!([0.25, 0.5].map(|time| depth(&warp, time)), [1.688, 1.0]);
    }

    #[test]
    fn motion_after_the_last_seat_window_is_dropped() {
        let (target, start, end) = (WarpTarget::Seat, 0.0, 0.6);
        let warp = Warp::new(
            Kind::Enter,
            late_step(),
            &[WarpWindow { target, start, end }],
            0.2,
            1.0,
        );
        assert_eq!(
            [0.0, 0.6, 0.9].map(|time| depth(&warp, time)),
            [3.0, 0.0, 0.0]
        );
    }

    #[test]
    fn with_warping_off_the_rider_snaps_at_the_crossing() {
        let warp = Warp::as_authored(Kind::Enter, late_step(), 0.8);
        assert_eq!(
            [0.5, 0.75, 0.8].map(|time| depth(&warp, time)),
            [3.0, 2.5, 0.0]
        );
    }

    fn any_place() -> impl Strategy<Value = Rigid> {
        (uniform3(-2f32..2.0), -3f32..3.0)
            .prop_map(|(at, yaw)| Rigid::new(at.into(), Quat::from_rotation_y(yaw)))
    }

    proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn windows_end_on_their_targets_with_no_jump(
            places in uniform3(any_place()), travel in any_place(), split in 0.3f32..0.5,
        ) {
            let [start, entry, seat] = places;
            let course = Course { start, entry, seat };
            let motion = RootMotion::sample(1.0, |time| Some(Rigid::IDENTITY.lerp(&travel, time)));
            let windows = [
                WarpWindow { target: WarpTarget::Seat, start: 0.6, end: 0.9 },
                WarpWindow { target: WarpTarget::Entry, start: 0.1, end: split },
            ];
            let warp = Warp::new(Kind::Enter, motion, &windows, 0.2, 1.0);
            for (time, target) in [(0.0, start), (split - 1e-6, entry), (0.9 - 1e-6, seat)] {
                let place = warp.seat_from_feet(&course, time);
                prop_assert!(place.position.distance(target.position) < 1e-3);
                prop_assert!((place.rotation * Vec3::X).distance(target.rotation * Vec3::X) < 1e-3);
            }
            let at = |step: i32| warp.seat_from_feet(&course, step as f32 / 200.0).position;
            prop_assert!((0..200).all(|step| at(step).distance(at(step + 1)) < 0.3));
        }

        #[test]
        fn any_windows_give_finite_places_and_arrive(
            times in uniform3((any::<f32>(), any::<f32>(), any::<bool>())), deadline in 0f32..2.0,
        ) {
            let windows = times.map(|(start, end, is_seat)| {
                let target = if is_seat { WarpTarget::Seat } else { WarpTarget::Entry };
                WarpWindow { target, start, end }
            });
            let warp = Warp::new(Kind::Exit, late_step(), &windows, 0.2, deadline);
            prop_assert!((0..20).all(|step| warp.seat_from_feet(&COURSE, step as f32 / 10.0).is_finite()));
            prop_assert_eq!(warp.seat_from_feet(&COURSE, deadline), COURSE.entry);
        }
    }
}
