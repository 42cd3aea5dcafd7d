//! Lists that keep only their latest entries.

/// Adds `latest` at the end, and drops the oldest entries of a list that would be longer than `max`.
pub fn push_recent<T>(list: &mut Vec<T>, latest: T, max: usize) {
    list.push(latest);
    list.drain(..list.len().saturating_sub(max));
}
