//! First-person held items.
