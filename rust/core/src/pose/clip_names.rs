//! Suggests the clips that a mistyped name may have meant.

/// A sentence that lists up to three of `clips`, the most like `name` first. It begins with a
/// space, and is empty if there are no clips.
pub fn nearest_clips(name: &str, clips: impl IntoIterator<Item = String>) -> String {
    let wanted = name.to_lowercase();
    let scored = |clip: String| (strsim::sorensen_dice(&wanted, &clip.to_lowercase()), clip);
    let mut clips: Vec<_> = clips.into_iter().map(scored).collect();
    clips.sort_by(|a, b| b.0.total_cmp(&a.0));
    let nearest: Vec<_> = clips.into_iter().take(3).map(|(_, clip)| clip).collect();
    if nearest.is_empty() {
        return String::new();
    }
    format!(" The nearest clips are: {}.", nearest.join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_with_the_suffix_that_import_strips_finds_its_clip() {
        let clips = ["Walk", "Idle", "Sitting_Exit", "Sitting_Idle"].map(String::from);
        assert_eq!(
            nearest_clips("Sitting_Idle_Loop", clips),
            " The nearest clips are: Sitting_Idle, Sitting_Exit, Idle."
        );
        assert_eq!(nearest_clips("Walk", []), "");
    }
}
