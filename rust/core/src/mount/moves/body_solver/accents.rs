//! What a move adds to its hips, lean and limbs: the play of the pelvis, the back and the elbows.

use super::super::curve::{Curve, Span};
use super::{Solid, Stance};
use crate::rigid::smoothstep;

/// The seconds before and after its time in which a solid comes and goes.
const FADE: f32 = 0.25;

/// Written, as all tracks are, for a rider on the seat's left. [`Stance`] says what each is.
pub struct Accents {
    pub swivel: Curve<2>,
    /// The twist and the curl.
    pub back: Curve<2>,
    pub elbows_out: Curve<2>,
    /// Each with the time in which the limbs keep out of it.
    pub solids: Vec<(Span, Solid)>,
}

impl Default for Accents {
    fn default() -> Self {
        Self {
            swivel: Curve::starting([0.0; 2]),
            back: Curve::starting([0.0; 2]),
            elbows_out: Curve::starting([0.0; 2]),
            solids: Vec::new(),
        }
    }
}

impl Accents {
    pub fn smooth(&mut self) {
        for curve in [&mut self.swivel, &mut self.back, &mut self.elbows_out] {
            curve.smooth();
        }
    }

    /// `sign` is -1 for a rider on the seat's right, and `seated` is the weight of the seated pose.
    pub fn add_to(&self, stance: &mut Stance, time: f32, sign: f32, seated: f32) {
        let ([twist, curl], mut elbows) = (self.back.at(time), self.elbows_out.at(time));
        stance.swivel = self.swivel.at(time).map(|angle| angle * sign);
        stance.twist += twist * sign;
        stance.curl += curl;
        if sign < 0.0 {
            elbows.reverse();
        }
        for (hand, out) in stance.hands.iter_mut().zip(elbows) {
            hand.elbow_out += out;
        }
        stance.solid = self.solids.iter().find_map(|(span, solid)| {
            let apart = (span.0 - time).max(time - span.1) / FADE;
            (apart < 1.0).then(|| {
                (
                    solid.mirrored(sign),
                    (1.0 - smoothstep(apart)) * (1.0 - seated.powi(4)),
                )
            })
        });
    }
}
