//! A bail: the door is flung open and the rider leaps clear. It is in the air until its last frame,
//! because the ground may be rushing by.

use glam::{Vec3, vec3};

use super::curve::{Span, Spot, heading, mix, near};
use super::plan::{Draft, Manner, MovePlan, Stage};
use super::tracks::{LEFT, RIGHT, Writer};
use super::{Seating, Site};
use crate::mount::TransitionSpec;
use crate::rigid::Rigid;

/// How far from the mount's side a bail lands, in metres.
const LEAP: f32 = 0.95;

impl MovePlan {
    /// A quick get-out that ends in a crouch at `spec.to`. An aisle or a hatch is left at a run.
    pub fn bail(spec: &TransitionSpec, site: Site, time_scale: f32) -> Self {
        Self::in_manner(spec, site, time_scale, Manner::Bail)
    }

    /// Where a bail would best land, in the seat's frame, given any get-out by the same side.
    pub fn bail_spot(&self) -> Rigid {
        if self.is_remote() {
            return self.ends[1];
        }
        self.in_seat_frame(Spot::new(self.edge.offset(-0.15, 0.0, -LEAP), 0.7))
    }

    pub(super) fn bail_out(&mut self, inner: Vec3, seat: Spot, exit: Spot) -> Vec<Draft> {
        let mut drafts = self.get_out(inner, seat, exit);
        if self.is_remote() {
            return drafts;
        }
        drafts.truncate(usize::from(self.inset > 0.0));
        if self.site.has_door && self.inset == 0.0 {
            drafts.push(Draft::Other(Stage::OpenDoor, 0.25, seat));
        }
        let fall = (self.site.hips_level() - exit.at.y - 0.8).clamp(0.0, 20.0);
        let far = (exit.at.with_y(0.0).length() - 1.5).clamp(0.0, 20.0);
        let seconds = 0.72 + 0.22 * fall.sqrt() + 0.3 * far;
        drafts.push(Draft::Other(Stage::Dive, seconds, exit));
        drafts
    }
}

impl Writer<'_> {
    /// Gathers the feet, throws the chest out first, and brings the legs under it in the air.
    pub fn dive(&mut self, span: Span) {
        let (seat, leg) = (self.seat.hips, self.build.leg);
        let ground = self.plan.path.spot(span.1);
        let edge = self.plan.edge.at;
        let out = near(heading(ground.at - seat.at), seat.yaw);
        let landed = self.hips_at(ground) - Vec3::Y * 0.24 * leg;
        let facing = |share: f32| mix(seat.yaw, out, share);
        let along = |share: f32, height: f32| seat.at.lerp(landed, share).with_y(height);
        let is_astride = self.plan.site.seating == Seating::Astride;
        let spring = if is_astride { 0.2 } else { 0.06 } * leg;
        let top = (seat.at.y + spring).max(landed.y + 0.16 * leg);
        let aside = -(out - seat.yaw).sin();

        self.body(
            span.at(0.2),
            along(0.03, seat.at.y),
            facing(0.3),
            0.4,
            0.15 * aside,
        );
        let height = seat.at.y + spring;
        self.body(
            span.at(0.46),
            along(0.27, height),
            facing(0.6),
            0.95,
            0.35 * aside,
        );
        let height = mix(top, landed.y, if top - landed.y > 0.5 { 0.25 } else { 0.0 });
        self.body(
            span.at(0.73),
            along(0.66, height),
            facing(0.7),
            1.0,
            0.2 * aside,
        );
        self.body(span.1, landed, ground.yaw, 0.7, 0.0);
        self.look(span.at(0.2), 0.6, 0.2);
        self.look(span.at(0.7), 0.0, 0.1);

        for (side, [leaves, passes]) in [(LEFT, [0.04, 0.36]), (RIGHT, [0.4, 0.66])] {
            let from = self.foot(side).at;
            let over = if is_astride && side == RIGHT {
                vec3(-0.05, seat.at.y + 0.12 * leg, seat.at.z)
            } else {
                vec3(edge.x - 0.05, from.y + 0.16 * leg, mix(from.z, edge.z, 0.4))
            };
            let stagger = if side == LEFT { -0.22 } else { 0.25 } * leg;
            let to = self.foot_at(ground, side);
            let to = Spot::new(to.offset(0.0, 0.0, stagger), to.yaw);
            let mut through = vec![(span.at(passes), over, 0.35)];
            if side == LEFT {
                let tucked = along(0.66, height - 0.62 * leg);
                through.push((span.at(0.72), tucked, 0.2));
            }
            self.swing(side, span.times(leaves, 1.0), 0.6, &through, to);
            self.let_go(side, span.times(0.1, 0.5));
            self.gesture(side, span.at(0.5), vec3(0.3, -0.1, 0.8), 1.0);
            self.gesture(side, span.at(0.8), vec3(0.5, -0.35, 0.65), 1.0);
            self.gesture(side, span.1, vec3(0.5, -0.6, 0.45), 1.0);
        }
        self.tracks.ends.ease(span.times(0.05, 0.5), [0.0; 2]);
    }
}
