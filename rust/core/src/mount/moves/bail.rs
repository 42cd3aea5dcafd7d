//! A bail: the door is flung open and the rider dives clear. It is in the air until the ride's last
//! frame, because the ground may be rushing by, and rolls after that.

mod roll;

use glam::{Vec3, vec3};

pub use self::roll::{Roll, Tumble};
use super::Site;
use super::curve::{Span, Spot, heading, mix, near};
use super::plan::{Manner, MovePlan, Stage};
use super::staging::Draft;
use super::tracks::{LEFT, RIGHT, Writer};
use crate::mount::TransitionSpec;
use crate::rigid::Rigid;

/// How far from the mount's side a bail ends, and how much of that is rolled, in metres.
const LEAP: f32 = 2.1;
const ROLLED: f32 = 1.0;

impl MovePlan {
    /// A quick get-out that ends at `spec.to`. An aisle or a hatch is left at a run.
    pub fn bail(spec: &TransitionSpec, site: Site, time_scale: f32) -> Self {
        Self::in_manner(spec, site, time_scale, Manner::Bail)
    }

    /// Where a bail would best land, in the seat's frame, given any get-out by the same side.
    pub fn bail_spot(&self) -> Rigid {
        if self.is_remote() {
            return self.ends[1];
        }
        self.in_seat_frame(Spot::new(
            self.edge.offset(-0.1, 0.0, -LEAP),
            self.edge.yaw - 0.2 * self.edge.yaw.sin(),
        ))
    }

    /// Whether a dive to `exit` has the room to roll. Without it, the rider lands on its feet.
    fn can_roll_to(&self, exit: Spot) -> bool {
        (exit.offset(0.0, 0.0, ROLLED) - self.edge.at)
            .dot(self.edge.offset(0.0, 0.0, -1.0) - self.edge.at)
            > 0.6
            && (near(exit.yaw, self.edge.yaw) - self.edge.yaw).abs() < 0.8
    }

    /// How long the move goes on after the ride, in the time of its stages.
    pub(super) fn roll_length(&self) -> f32 {
        let rolls = self.span_of(Stage::Dive).is_some() && self.can_roll_to(self.path.last_spot());
        roll::ROLL_SECONDS * f32::from(rolls)
    }

    /// How long a bail's roll goes on after the ride, in seconds. Any other move has none.
    pub fn roll_seconds(&self) -> f32 {
        self.seconds_at(self.roll_length())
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
        let rolled = ROLLED * f32::from(self.can_roll_to(exit));
        let far = (exit.at.with_y(0.0).length() - rolled - 1.7).clamp(0.0, 20.0);
        let seconds = 0.76 + 0.22 * fall.sqrt() + 0.3 * far;
        drafts.push(Draft::Other(Stage::Dive, seconds, exit));
        drafts
    }
}

impl Writer<'_> {
    /// Gathers a foot under the body, throws the chest out first and stretches after it. Then it
    /// rolls, or else brings the legs under it in the air.
    pub fn dive(&mut self, span: Span) {
        let (seat, leg, edge) = (self.seat.hips, self.build.leg, self.plan.edge);
        let ground = self.plan.path.spot(span.1);
        let out = near(heading(ground.at - seat.at), seat.yaw);
        let rolls = self.plan.roll_length() > 0.0;
        let landed = if rolls {
            // Short legs roll less far, so they dive further.
            let rolled = ROLLED * (0.4 + 0.6 * self.sized(1.0)).min(1.0);
            ground.offset(0.0, 0.9 * self.build.trunk + 0.1, rolled)
        } else {
            self.hips_at(ground) - Vec3::Y * 0.3 * leg
        };
        let is_astride = self.plan.is_astride();
        let sprung = seat.at.y + if is_astride { 0.26 } else { 0.1 } * leg;
        let flying = mix(sprung, landed.y, 0.2).max(landed.y + 0.22 * leg);
        let last_key = if rolls { 3 } else { 4 };
        // The hips keep straight on until they are through the doorway.
        let along = |share: f32, height: f32| {
            let z = if self.plan.is_by_door() {
                share * share
            } else {
                share
            };
            vec3(
                mix(seat.at.x, landed.x, share),
                height,
                mix(seat.at.z, landed.z, z),
            )
        };
        let (facing, aside) = (
            |share: f32| mix(seat.yaw, out, share),
            -(out - seat.yaw).sin(),
        );
        let bow = self.build.bowing();
        let keys = [
            (
                0.22,
                along(0.04, seat.at.y),
                facing(0.45),
                0.5,
                0.15 * aside,
            ),
            (0.48, along(0.28, sprung), facing(0.8), 1.2, 0.15 * aside),
            (
                0.72,
                along(0.64, flying),
                facing(0.9),
                if rolls { 1.05 } else { 1.3 },
                0.15 * aside,
            ),
            (1.0, landed, ground.yaw, 0.8, 0.0),
        ];
        for (share, hips, yaw, forwards, right) in keys.into_iter().take(last_key) {
            self.body(span.at(share), hips, yaw, forwards * bow, right);
        }
        self.look(span.at(0.15), 0.6, 0.25);
        self.look(span.at(0.6), 0.0, -0.25);

        let behind =
            |by: f32, down: f32| Spot::new(keys[2].1, out).offset(0.0, -down * leg, by * leg);
        let under = Spot::new(landed.with_y(ground.at.y), ground.yaw);
        let landing = |side: usize, ahead: f32| {
            let foot = self.foot_at(under, side);
            Spot::new(foot.offset(0.0, 0.0, -ahead * leg), foot.yaw)
        };
        let [left, right] = [landing(LEFT, 0.22), landing(RIGHT, -0.3)];
        let [near_foot, far_foot] = [LEFT, RIGHT].map(|side| self.foot(side).at);
        let brink = edge
            .at
            .with_y(near_foot.y + 0.14 * leg)
            .lerp(near_foot + Vec3::Y * 0.14 * leg, 0.2);
        let through = [
            (span.at(0.42), brink, 0.3),
            (span.at(0.72), behind(0.3, 0.55), 0.1),
        ];
        self.swing(LEFT, span.times(0.12, 1.0), 0.6, &through, left);
        if is_astride {
            // The far foot comes up beside the saddle before the hips leave it, and trails across.
            let barrel = self.barrel();
            self.tracks.accents.solids.push((span, barrel));
            let over = vec3(0.04, seat.at.y + 0.22 * leg, seat.at.z + 0.2 * leg);
            let beside = vec3(
                far_foot.x + 0.04,
                seat.at.y + 0.04 * leg,
                over.z + 0.1 * leg,
            );
            let trailing = behind(if rolls { 0.55 } else { 0.7 }, 0.15);
            let through = [
                (span.at(0.36), beside, 0.5),
                (span.at(0.57), over, 0.3),
                (
                    span.at(0.76),
                    trailing.with_y(trailing.y.max(seat.at.y)),
                    0.0,
                ),
            ];
            self.swing(RIGHT, span.times(0.02, 1.0), 0.3, &through, right);
        } else {
            let under = far_foot
                .lerp(edge.at.with_y(far_foot.y), 0.55)
                .with_z(far_foot.z.max(-0.4));
            if !self.build.is_short() {
                self.step(RIGHT, span.times(0.0, 0.3), Spot::new(under, facing(0.6)));
            }
            let trailing = behind(0.75, 0.3);
            let through = [(span.at(0.76), trailing.with_y(trailing.y.max(brink.y)), 0.0)];
            self.swing(RIGHT, span.times(0.56, 1.0), 0.9, &through, right);
        }
        for (side, late) in [(LEFT, 0.0), (RIGHT, 0.08)] {
            self.let_go(side, span.times(late, 0.45 + late));
            self.gesture(
                side,
                span.at(0.3 + late),
                vec3(0.15 - 3.0 * late, -0.4, 0.6),
                1.0,
            );
            self.gesture(
                side,
                span.at(0.62 + late),
                vec3(0.2 - 2.0 * late, 0.05, 0.92),
                1.0,
            );
            if !rolls {
                self.gesture(side, span.1, vec3(0.5 + late, -0.6, 0.5 - 4.0 * late), 1.0);
            }
        }
        if rolls {
            // The far foot has to be over a saddle before it can trail.
            let leaves = if is_astride { 0.72 } else { 0.58 };
            self.roll(span.part(leaves, 1.0), landed, ground);
        } else {
            self.look(span.1, 0.0, 0.1);
        }
        self.tracks.fastest = 5.0;
        self.tracks.ends.ease(span.times(0.05, 0.5), [0.0; 2]);
    }
}
