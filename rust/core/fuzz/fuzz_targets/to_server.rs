//! A client's packet is refused, or else means the same when it is encoded again.

#![no_main]

use ride_and_wield_core::net::{decode_to_server, encode};

libfuzzer_sys::fuzz_target!(|packet: &[u8]| {
    if let Ok(message) = decode_to_server(packet) {
        // Bytes are compared, since an input may be NaN.
        let bytes = encode(&message);
        assert!(bytes.len() <= packet.len());
        assert_eq!(decode_to_server(&bytes).map(|it| encode(&it)), Ok(bytes));
    }
});
