//! What a move adds to its hips, lean and limbs: the play of the pelvis, the back and the elbows.

use super::super::curve::Curve;
use super::{Barrel, Stance};

/// Written, as all tracks are, for a rider on the seat's left. [`Stance`] says what each is.
pub struct Accents {
    pub swivel: Curve<2>,
    /// The twist and the curl.
    pub back: Curve<2>,
    pub elbows_out: Curve<2>,
    pub barrel: Option<Barrel>,
}

impl Default for Accents {
    fn default() -> Self {
        Self {
            swivel: Curve::starting([0.0; 2]),
            back: Curve::starting([0.0; 2]),
            elbows_out: Curve::starting([0.0; 2]),
            barrel: None,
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
        stance.barrel = self.barrel.map(|barrel| (barrel, 1.0 - seated.powi(4)));
    }
}
