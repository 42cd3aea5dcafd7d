//! Chooses the held pose for a set of tags.

use std::cmp::Reverse;

use super::config::HeldPose;
use crate::tag::TagSet;

/// The matching pose of highest priority, the first of them on a tie. `None` means the fallback.
pub fn choose<'a, Clip>(poses: &'a [HeldPose<Clip>], tags: &TagSet) -> Option<&'a HeldPose<Clip>> {
    let matches = |pose: &&HeldPose<Clip>| {
        pose.clip.is_some() && pose.tag.as_ref().is_some_and(|tag| tags.satisfies(tag))
    };
    poses
        .iter()
        .filter(matches)
        .min_by_key(|pose| Reverse(pose.priority))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tag::Tag;

    const TAGS: [&str; 4] = ["A", "A.B", "A.B.C", "D"];

    proptest::proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn no_other_match_has_a_higher_priority_or_ties_from_earlier(
            entries in proptest::collection::vec((0..4usize, -1..2i64), 0..6), active in 0..4usize,
        ) {
            let poses: Vec<_> = (entries.iter().enumerate())
                .map(|(index, &(tag, priority))| HeldPose { index, tag: Tag::parse(TAGS[tag]), priority, clip: Some(()) })
                .collect();
            let winner = choose(&poses, &TagSet::parse([TAGS[active]]));
            let matching: Vec<_> = poses.iter().filter(|pose| TAGS[active].starts_with(TAGS[entries[pose.index].0])).collect();
            assert_eq!(winner.is_some(), !matching.is_empty());
            for pose in &matching {
                let winner = winner.unwrap();
                assert!(matching.contains(&winner));
                assert!((winner.priority, pose.index) >= (pose.priority, winner.index));
            }
        }
    }
}
