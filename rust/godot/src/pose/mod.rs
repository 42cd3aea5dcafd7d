//! Skeleton modifiers and clip playback that mounts and held items share.
