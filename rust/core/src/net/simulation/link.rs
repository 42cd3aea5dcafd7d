//! A bad connection on a virtual clock.

use crate::net::Delivery;

/// One direction of a connection. A lost reliable packet is sent again, and holds up those behind it.
#[derive(Default)]
pub struct Link {
    pub in_flight: Vec<(f32, Vec<u8>)>,
    pub last_reliable: f32,
}

impl Link {
    pub fn send(
        &mut self,
        random: &mut fastrand::Rng,
        now: f32,
        latency: f32,
        delivery: Delivery,
        packet: Vec<u8>,
    ) {
        let mut arrival = now + latency + random.f32() * 0.05;
        while random.f32() < 0.1 {
            if delivery == Delivery::Unreliable {
                return;
            }
            arrival += latency * 2.0 + 0.05;
        }
        if delivery == Delivery::Reliable {
            arrival = arrival.max(self.last_reliable);
            self.last_reliable = arrival;
        }
        self.in_flight.push((arrival, packet));
    }

    pub fn arrived(&mut self, now: f32) -> Vec<Vec<u8>> {
        self.in_flight
            .extract_if(.., |(arrival, _)| *arrival <= now)
            .map(|(_, packet)| packet)
            .collect()
    }
}
