//! Held items: config validation, pose choice, blend state and framing.
