//! A rider's `ride_state` is refused, or else is read back the same after it has been written.

#![no_main]

use ride_and_wield_core::mount::rollback::SavedRide;
use ride_and_wield_core::state_bytes::{MAX_STATE_BYTES, StateBytes};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(state) = SavedRide::read(bytes) {
        let mut buffer = [0; MAX_STATE_BYTES];
        assert_eq!(
            state.write(&mut buffer).and_then(SavedRide::read),
            Some(state)
        );
    }
});
