//! A node that is hidden from a peer.

use super::Session;
use super::game::{MOUNTS, RIDERS};
use crate::net::{Change, Handle};

#[test]
fn a_peer_that_is_shown_nothing_gets_no_packet_and_then_catches_up() {
    let mut session = Session::new(1);
    session.calm_down();
    let peer = session.players[0].as_ref().unwrap().peer;
    (0..MOUNTS + RIDERS).for_each(|node| session.game.set_seen(node, peer, false));
    session.wait_for_silence();
    for step in 0..300 {
        let edited = (session.game).play_with_hands::<()>(&mut session.random, 4, true);
        (session.game.changes).extend(edited.map(|(handle, _)| Change::Settings(handle)));
        let (rider, seat) = (
            session.game.rider(4).unwrap(),
            session.game.seat(step % 2).unwrap(),
        );
        session.game.world.place(rider, seat).unwrap();
        session.game.doors.insert(seat, step as u32);
        (session.game.changes).push_back(Change::Settings(Handle::Seat(seat)));
        session.game.listen();
        session.step();
        assert_eq!(session.players[0].as_ref().unwrap().down.in_flight, []);
    }
    session.calm_down();
    let truth = session.game.summary();
    assert_eq!(session.players[0].as_mut().unwrap().game.summary(), truth);
}
