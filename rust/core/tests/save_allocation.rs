//! A bad save is refused in little memory. A test binary of its own, since it measures the global allocator.

use ride_and_wield_core::save::SavedState;

#[test]
fn a_long_bad_save_is_refused_in_little_memory() {
    let mount = r#"{"version":1,"mounts":[{"path":"","locked":true,"locked_seats":["#;
    let cases = [
        ("[", r#"{"a":0},"#, "0]"),
        (r#"{"version":2,"mounts":["#, "[],", "0]}"),
        (mount, r#""a","#, "0]}]}"),
        (
            r#"{"version":1,"riders":["#,
            r#"{"path":"a","seat":"b"},"#,
            r#"{"path":"a","seat":"b"}]}"#,
        ),
    ];
    for (start, repeated, end) in cases {
        let text = format!("{start}{}{end}", repeated.repeat(20_000));
        let used = allocation_counter::measure(|| assert!(SavedState::from_json(&text).is_err()));
        assert!(
            used.bytes_max < 4096,
            "{} bytes for {start}",
            used.bytes_max
        );
    }
}
