//! A stack of poses of which the newest fades in over the others, with no jump when interrupted.

use crate::rigid::smoothstep;

/// Without a limit, layers would pile up in a game that changes the pose in every frame.
const MAX_LAYERS: usize = 6;

/// Layers are applied bottom first, each over the result so far.
#[derive(Debug)]
pub struct Crossfade<T> {
    layers: Vec<Layer<T>>,
    /// Whether the top layer is wanted. All others are on their way out.
    is_playing: bool,
    seconds: f32,
}

#[derive(Debug)]
struct Layer<T> {
    content: T,
    progress: f32,
}

impl<T> Default for Crossfade<T> {
    fn default() -> Self {
        Self {
            layers: Vec::new(),
            is_playing: false,
            seconds: 0.0,
        }
    }
}

impl<T> Crossfade<T> {
    /// Fades `content` in over `seconds`. The layers beneath hold their weight until it is fully
    /// in, so that what lies under the whole stack never shows through.
    pub fn push(&mut self, content: T, seconds: f32) {
        let progress = if seconds > 0.0 { 0.0 } else { 1.0 };
        // Most stacks have one layer for most of their lives.
        self.layers.reserve_exact(1);
        self.layers.push(Layer { content, progress });
        self.is_playing = true;
        self.seconds = seconds;
    }

    /// Fades every layer out over `seconds`. A fade-out that is under way keeps its pace.
    pub fn release(&mut self, seconds: f32) {
        if std::mem::take(&mut self.is_playing) {
            self.seconds = seconds;
        }
    }

    /// Hands each layer that has faded out to `dropped`.
    pub fn advance(&mut self, delta: f32, mut dropped: impl FnMut(T)) {
        while self.layers.len() > MAX_LAYERS {
            let progress = |at: &usize| self.layers[*at].progress;
            let faintest =
                (0..self.layers.len() - 1).min_by(|a, b| progress(a).total_cmp(&progress(b)));
            dropped(self.layers.remove(faintest.unwrap_or(0)).content);
        }
        let step = if self.seconds > 0.0 {
            delta.max(0.0) / self.seconds
        } else {
            1.0
        };
        let mut leaving = self.layers.len();
        if let Some(top) = self.layers.last_mut().filter(|_| self.is_playing) {
            if top.progress < 1.0 {
                top.progress = (top.progress + step).min(1.0);
                return;
            }
            leaving -= 1;
        }
        let has_faded = |layer: &mut Layer<T>| {
            layer.progress -= step;
            layer.progress <= 0.0
        };
        for layer in self.layers.extract_if(..leaving, has_faded) {
            dropped(layer.content);
        }
        self.layers.shrink_to_fit();
    }

    /// Each layer with its eased weight, bottom first.
    pub fn layers_mut(&mut self) -> impl DoubleEndedIterator<Item = (&mut T, f32)> {
        self.layers
            .iter_mut()
            .map(|layer| (&mut layer.content, smoothstep(layer.progress)))
    }

    /// The layer that is fading in or fully in.
    pub fn playing_mut(&mut self) -> Option<&mut T> {
        let top = self.layers.last_mut().filter(|_| self.is_playing)?;
        Some(&mut top.content)
    }

    /// Whether one layer is fully in, and there is no other.
    pub fn is_steady(&self) -> bool {
        self.is_playing && matches!(&self.layers[..], [only] if only.progress >= 1.0)
    }

    pub fn len(&self) -> usize {
        self.layers.len()
    }

    pub fn is_empty(&self) -> bool {
        self.layers.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(stack: &mut Crossfade<f32>) -> f32 {
        let over =
            |beneath: f32, (value, weight): (&mut f32, f32)| beneath + (*value - beneath) * weight;
        stack.layers_mut().fold(0.0, over)
    }

    #[test]
    fn what_lies_beneath_never_shows_through_a_crossfade() {
        let mut stack = Crossfade::default();
        stack.push(1.0, 0.0);
        stack.push(1.0, 0.2);
        for _ in 0..50 {
            stack.advance(0.01, drop);
            assert_eq!(shown(&mut stack), 1.0);
        }
        assert_eq!(stack.len(), 1);
    }

    #[test]
    fn a_change_in_every_frame_does_not_pile_up() {
        let mut stack = Crossfade::default();
        stack.push(1.0, 0.0);
        for _ in 0..100 {
            stack.push(1.0, 0.2);
            stack.advance(0.01, drop);
            assert!(stack.len() <= MAX_LAYERS);
            assert_eq!(shown(&mut stack), 1.0);
        }
    }

    #[test]
    fn interruptions_make_no_jump_and_the_stack_empties() {
        let mut stack = Crossfade::default();
        let (mut before, mut dropped) = (0.0, 0);
        for frame in 0..100 {
            match frame {
                0 | 20 => stack.push(1.0, 0.2),
                7 => stack.push(-1.0, 0.2),
                13 | 30 => stack.release(0.2),
                _ => {}
            }
            stack.advance(0.01, |_| dropped += 1);
            let now = shown(&mut stack);
            assert!((now - before).abs() < 0.15, "frame {frame}");
            before = now;
        }
        assert!(stack.is_empty());
        assert_eq!(dropped, 3);
    }
}
