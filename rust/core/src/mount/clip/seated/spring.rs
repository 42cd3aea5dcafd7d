//! A damped spring that is stepped exactly, so that it moves alike at any frame rate.

use std::ops::{Add, Mul, Sub};

#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// In radians per second.
    pub frequency: f32,
    /// Between 0 and 1. The nearer to 1, the less it overshoots.
    pub damping: f32,
}

impl Tuning {
    pub const fn new(frequency: f32, damping: f32) -> Self {
        Self { frequency, damping }
    }

    /// It arrives with no overshoot to be seen.
    pub const fn settling(frequency: f32) -> Self {
        Self::new(frequency, 0.98)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Spring<T> {
    pub value: T,
    velocity: T,
}

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>> Spring<T> {
    /// Gives the new value.
    pub fn step(&mut self, target: T, tuning: Tuning, seconds: f32) -> T {
        let decay = tuning.frequency * tuning.damping;
        let swing = tuning.frequency * (1.0 - tuning.damping * tuning.damping).sqrt();
        let (sine, cosine) = (swing * seconds).sin_cos();
        let (fade, apart) = ((-decay * seconds).exp(), self.value - target);
        let carried = (self.velocity + apart * decay) * (1.0 / swing);
        let left = (apart * cosine + carried * sine) * fade;
        self.velocity = (carried * cosine - apart * sine) * (swing * fade) - left * decay;
        self.value = target + left;
        self.value
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_short_steps_end_where_one_long_one_does() {
        let after = |steps: usize| {
            let mut spring = Spring::<f32>::default();
            for _ in 0..steps {
                spring.step(1.0, Tuning::new(9.0, 0.4), 0.4 / steps as f32);
            }
            spring.value
        };
        assert!(after(1) > 1.1, "it overshoots");
        assert!((after(1) - after(97)).abs() < 1e-4);
    }
}
