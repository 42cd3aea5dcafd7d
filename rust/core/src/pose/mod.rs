//! Skeleton maths that mounts and held items share.
