//! Turns times in a clip into times in a transition, and says what was wrong with them.

use super::WarpWindow;
use crate::mount::Notify;

/// The inspector rounds times, so one this far past the clip's end, in seconds, is at its end.
const ROUNDING: f32 = 1e-3;

/// An animation entry's numbers, checked. Times are in seconds from the start of the transition.
#[derive(Clone, Debug)]
pub struct ClipTiming {
    pub span: Span,
    pub blend_in: f32,
    pub blend_out: f32,
    pub attach_fraction: f32,
    pub notifies: Vec<Notify>,
    /// `None` with warping off.
    pub warp_windows: Option<Vec<WarpWindow>>,
}

/// The part of a clip that plays, and how fast.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    /// In seconds of the clip.
    pub start: f32,
    pub end: f32,
    pub rate: f32,
}

impl Span {
    pub fn duration(&self) -> f32 {
        self.elapsed_at(self.end)
    }

    pub fn elapsed_at(&self, clip_time: f32) -> f32 {
        (clip_time - self.start) / self.rate
    }

    pub fn clip_time_at(&self, elapsed: f64) -> f64 {
        f64::from(self.start) + elapsed * f64::from(self.rate)
    }

    /// Takes a notify in clip time. `None` if it is over before the span starts. A window that
    /// the span starts inside opens at once.
    pub fn place_notify(&self, notify: Notify, problems: &mut Vec<String>) -> Option<Notify> {
        let Notify { tag, time, end, .. } = &notify;
        let last = end.as_ref().map_or(*time, |(_, time)| *time);
        let is_outside = |time: &f32| !(0.0..=self.end + ROUNDING).contains(time);
        if let Some(time) = [*time, last].into_iter().find(is_outside) {
            problems.push(format!(
                "the event {tag} is at {time} s, outside the clip's {} s, so it fires at the nearer \
                 end. Move it into the clip.",
                self.end
            ));
        } else if last < *time {
            problems.push(format!(
                "the window {tag} ends before it starts. Raise its end_time."
            ));
        }
        let is_skipped = self.start > 0.0 && last.max(*time) < self.start - ROUNDING;
        let elapsed = |time: f32| self.elapsed_at(time.min(self.end).max(self.start));
        (!is_skipped).then(|| Notify {
            time: elapsed(notify.time),
            end: notify.end.map(|(tag, time)| (tag, elapsed(time))),
            ..notify
        })
    }

    /// Takes the entry's warp window at `index`, in clip time, or `None` for one with no target.
    pub fn place_warp_window(
        &self,
        index: usize,
        window: Option<WarpWindow>,
        problems: &mut Vec<String>,
    ) -> Option<WarpWindow> {
        let is_ordered = |window: &WarpWindow| {
            0.0 <= window.start && window.start < window.end && window.start < self.end
        };
        let Some(WarpWindow { target, start, end }) = window.filter(is_ordered) else {
            problems.push(format!(
                "warp_windows[{index}] is ignored. Give it a target, a start_time within the clip \
                 and a later end_time."
            ));
            return None;
        };
        if end > self.end + ROUNDING {
            problems.push(format!(
                "warp_windows[{index}] ends at {end} s, past the clip's end at {} s, so it ends \
                 with the clip. Lower its end_time.",
                self.end
            ));
        }
        (end > self.start).then(|| WarpWindow {
            target,
            start: self.elapsed_at(start),
            end: self.elapsed_at(end),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mount::clip::WarpTarget;
    use crate::tag::builtin;

    const SPAN: Span = Span {
        start: 1.0,
        end: 3.0,
        rate: 2.0,
    };

    #[test]
    fn notifies_follow_the_start_and_the_rate() {
        let mut problems = Vec::new();
        let mut place = |time, end: Option<f32>| {
            let end = end.map(|time| (builtin::EVENT_DOOR_CLOSE.clone(), time));
            let notify = Notify {
                tag: builtin::EVENT_DOOR_OPEN.clone(),
                time,
                end,
                is_method_key: false,
            };
            SPAN.place_notify(notify, &mut problems)
                .map(|notify| notify.time)
        };
        assert_eq!(
            [
                place(2.0, None),
                place(0.5, None),
                place(0.5, Some(2.0)),
                place(9.0, None)
            ],
            [Some(0.5), None, Some(0.0), Some(1.0)]
        );
        assert!(matches!(&problems[..], [only] if only.contains("at 9 s")));
    }

    #[test]
    fn a_warp_window_that_ends_before_it_starts_is_reported() {
        let mut problems = Vec::new();
        let window = |start, end| {
            Some(WarpWindow {
                target: WarpTarget::Seat,
                start,
                end,
            })
        };
        assert_eq!(
            SPAN.place_warp_window(0, window(2.0, 3.0), &mut problems),
            window(0.5, 1.0)
        );
        assert_eq!(
            SPAN.place_warp_window(1, window(2.0, 1.5), &mut problems),
            None
        );
        assert!(matches!(&problems[..], [only] if only.contains("warp_windows[1]")));
    }
}
