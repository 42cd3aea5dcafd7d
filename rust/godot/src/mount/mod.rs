//! Mounts, seats and riders.
