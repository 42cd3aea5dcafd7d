//! Plays the keys of a straddling move for one rig, on one mount.

use glam::{Quat, Vec3, vec3};

use super::super::body_solver::{Solid, right_knee_towards};
use super::super::curve::{Curve, Span, Spot, mix, near};
use super::super::tracks::{RIGHT, Writer};
use super::keys::Keys;
use crate::rigid::smoothstep;

/// The share of the stage between two samples of the hips or of the far foot.
const SAMPLE: f32 = 0.027;

pub struct Crossing {
    keys: &'static Keys,
    hips: Curve<6>,
    span: Span,
    /// The near ankle, which bears the weight.
    support: Vec3,
    barrel: Solid,
}

fn curve<const N: usize>(rows: &[(f32, [f32; N])]) -> Curve<N> {
    let mut curve = Curve::starting(rows.first().map_or([0.0; N], |row| row.1));
    rows.iter().for_each(|(share, row)| curve.key(*share, *row));
    curve.smooth();
    curve
}

/// The part of `within` that the rows cover.
fn covered<T>(rows: &[(f32, T)], within: [f32; 2]) -> Span {
    let [first, last] = [rows.first(), rows.last()].map(|row| row.map_or(0.0, |row| row.0));
    Span(first.max(within[0]), last.min(within[1]))
}

fn samples(shares: Span) -> impl Iterator<Item = f32> {
    let count = (shares.seconds() / SAMPLE).ceil().max(1.0) as usize;
    (0..=count).map(move |n| shares.at(n as f32 / count as f32))
}

impl Crossing {
    pub fn new(keys: &'static Keys, span: Span, support: Vec3, barrel: Solid) -> Self {
        Self {
            keys,
            hips: curve(keys.hips),
            span,
            support,
            barrel,
        }
    }

    /// When the far foot leaves and lands, as shares of the stage.
    pub fn leg_shares(&self) -> Span {
        covered(self.keys.leg, [0.0, 1.0])
    }

    pub fn hips_at(&self, writer: &Writer, share: f32) -> Spot {
        let [up, across, right, aft, sit, yaw] = self.hips.at(share);
        let (build, seat, foot) = (writer.build, writer.seat.hips, self.support);
        // A stout body hangs further back.
        let x = mix(foot.x, seat.at.x, across) + right * build.leg.max(1.9 * build.girth);
        let z = seat.at.z + aft * build.leg;
        let joint = Spot::new(vec3(x, foot.y, z), yaw).offset(-build.hip, 0.0, 0.0);
        // While hanging back, the height that it rises to is the one straight over the foot.
        let aside = (joint - foot).length() * smoothstep(2.0 * up - 1.0);
        let straight = foot.y
            + ((0.985 * build.leg).powi(2) - aside * aside)
                .max(0.0)
                .sqrt();
        let clear = seat.at.y - (1.0 - across) * 0.3 * build.leg;
        let top = straight.max(clear).min(seat.at.y + 0.22 * build.leg);
        let ground = writer.hips_at(writer.plan.stand).y;
        let y = if top - ground > 0.3 * build.leg {
            mix(ground, top, up)
        } else {
            top - (1.0 - up).min(0.1) * build.leg
        };
        // Past 1, the weight sinks into the seat.
        let y = mix(y, seat.at.y, sit.min(1.0)) - (sit - 1.0).max(0.0) * 0.15 * build.leg;
        Spot::new(vec3(x, y, z), yaw + seat.yaw * sit)
    }

    /// Keys the hips and the trunk between two shares of the stage.
    pub fn move_body(&self, writer: &mut Writer, within: [f32; 2]) {
        for share in samples(covered(self.keys.hips, within)) {
            let hips = self.hips_at(writer, share);
            writer.tracks.hips.key_spot(self.span.at(share), hips);
        }
        let bow = writer.bow();
        let is_within = |row: &&(f32, _)| (within[0]..=within[1]).contains(&row.0);
        for (share, row) in self.keys.trunk.iter().filter(is_within) {
            let [forwards, right, turn, rise, twist, curl, left, down] = *row;
            let (tracks, time) = (&mut writer.tracks, self.span.at(*share));
            tracks.lean.key(time, [forwards * bow, right]);
            tracks.look.hold(time - 0.5);
            tracks.look.key(time, [left, down * bow]);
            // The elbows open as the chest comes down between them.
            let elbows = &mut tracks.accents.elbows_out;
            elbows.hold(time - 0.5);
            elbows.key(time, [0.9 * (forwards - 0.28).max(0.0); 2]);
            writer.accent(time, [turn, rise], [twist, curl * bow]);
        }
    }

    /// The far ankle's way between two shares of the stage, from its footing `from` to `to`.
    pub fn swing_leg(&self, writer: &mut Writer, within: [f32; 2], to: Spot) {
        let (leg, build) = (curve(self.keys.leg), writer.build);
        let (shares, from) = (covered(self.keys.leg, within), writer.foot(RIGHT));
        let middle = self.leg_shares().at(0.5);
        let mut keys = Vec::new();
        for share in samples(shares).skip(1) {
            let [free, bearing, elevation, straight, knee] = leg.at(share);
            // Where only a part of the swing is played, its cut ends ease to their footings too.
            let free = free.min(smoothstep((share - shares.0).min(shares.1 - share) / 0.08));
            let hips = self.hips_at(writer, share);
            let joint = hips.offset(build.hip, 0.2 * build.hip, 0.0);
            let along =
                Quat::from_rotation_y(bearing) * Quat::from_rotation_x(-elevation) * Vec3::Z;
            let footing = if share < middle { from } else { to };
            let at = (footing.at).lerp(joint + along * straight * build.leg, free);
            let clear = self.barrel.outside(at, 0.12 * build.leg);
            let yaw = mix(footing.yaw, near(hips.yaw - 0.4, footing.yaw), free);
            let at = at.lerp(clear, (3.0 * free).min(1.0));
            let along = (at - joint).normalize_or(along);
            let ahead = Quat::from_rotation_y(hips.yaw) * vec3(0.0, -0.8 * along.z.max(0.0), -0.6);
            let knee = knee + right_knee_towards(ahead, along, hips.yaw, yaw);
            keys.push((
                self.span.at(share),
                Spot::new(at, yaw),
                [0.0, 0.9 * free, knee * free],
            ));
        }
        let times = self.span.times(shares.0, shares.1);
        let ground = writer.plan.stand.at.y + build.ankle;
        let is_on_ground = |foot: Spot| foot.at.y < ground + 0.05;
        writer.swing(
            RIGHT,
            times,
            if is_on_ground(from) { 0.8 } else { 0.15 },
            &[],
            to,
        );
        let foot = &mut writer.tracks.feet[RIGHT];
        for (time, place, swing) in keys {
            foot.place.key_spot(time, place);
            foot.swing.key(time, swing);
        }
        if is_on_ground(to) {
            writer.land_on_toes(RIGHT, times[1]);
        }
    }
}
