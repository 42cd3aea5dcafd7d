//! Properties of the two decoders, on seeded packets. `rust/core/fuzz` searches further.

use super::message::encode;
use super::{PROTOCOL, decode_to_client, decode_to_server};

/// Small bytes pick variants and lengths that exist, so that decoding gets deep into a message.
fn random_packet(random: &mut fastrand::Rng, first: &[u8]) -> Vec<u8> {
    let mut packet = [&[PROTOCOL], first].concat();
    for _ in 0..random.usize(..24) {
        let most = [1, 1, 3, 7, 255][random.usize(..5)];
        packet.push(random.u8(..=most));
    }
    packet
}

#[test]
fn what_is_accepted_means_the_same_when_it_is_sent_on() {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut to_server, mut to_client) = ([0; 6], [0; 14]);
    for _ in 0..20_000 {
        let (asked, told) = (
            random.usize(..to_server.len()),
            random.usize(..to_client.len()),
        );
        let up = random_packet(&mut random, &[asked as u8]);
        let down = random_packet(&mut random, &[1, told as u8]);
        for packet in (0..=up.len()).map(|length| &up[..length]) {
            if let Ok(message) = decode_to_server(packet) {
                to_server[asked] += 1;
                // Bytes are compared, since an input may be NaN.
                let bytes = encode(&message);
                assert_eq!(decode_to_server(&bytes).map(|it| encode(&it)), Ok(bytes));
                assert!(decode_to_server(&[packet, &[0]].concat()).is_err());
            }
        }
        for packet in (0..=down.len()).map(|length| &down[..length]) {
            if let Ok(messages) = decode_to_client(packet) {
                to_client[told] += 1;
                assert_eq!(decode_to_client(&encode(&messages)), Ok(messages));
                assert!(decode_to_client(&[packet, &[0]].concat()).is_err());
            }
        }
    }
    let counts = [&to_server[..], &to_client[..]].concat();
    assert!(!counts.contains(&0), "every kind is reached: {counts:?}");
}
