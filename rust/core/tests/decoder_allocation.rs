//! No packet makes the decoder allocate much, whatever lengths it claims. A test binary of its own,
//! since it measures the global allocator.

use ride_and_wield_core::net::{PROTOCOL, decode_to_client, decode_to_server};

#[test]
fn claimed_lengths_cause_no_large_allocation() {
    const HUGE_LENGTH: [u8; 5] = [0xff, 0xff, 0xff, 0xff, 0x0f];
    let mut random = fastrand::Rng::with_seed(1);
    let mut sound = 0;
    for _ in 0..50_000 {
        // Small bytes pick valid variants, so that decoding reaches the lengths of lists and strings.
        let mut packet = vec![PROTOCOL];
        packet.extend((0..random.usize(..10)).map(|_| random.u8(..4)));
        packet.extend(&HUGE_LENGTH[random.usize(..=HUGE_LENGTH.len())..]);
        packet.extend((0..random.usize(..3) * 20).map(|_| random.u8(..)));
        let used = allocation_counter::measure(|| {
            sound += u32::from(decode_to_server(&packet).is_ok())
                + u32::from(decode_to_client(&packet).is_ok());
        });
        assert!(
            used.bytes_max < 16 * 1024,
            "{} bytes for {packet:?}",
            used.bytes_max
        );
    }
    assert!(
        sound > 0,
        "some packets must get all the way through the decoder"
    );
}
