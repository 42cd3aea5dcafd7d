//! A server's packet is refused, or else means the same when it is encoded again.

#![no_main]

use ride_and_wield_core::net::{decode_to_client, encode};

libfuzzer_sys::fuzz_target!(|packet: &[u8]| {
    if let Ok(messages) = decode_to_client(packet) {
        let bytes = encode(&messages);
        assert!(bytes.len() <= packet.len());
        assert_eq!(decode_to_client(&bytes), Ok(messages));
    }
});
