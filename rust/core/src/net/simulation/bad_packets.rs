//! Packets that must change nothing.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Session, looks};
use crate::mount::Cause;
use crate::net::message::{self, MAX_CLIENT_BYTES, MAX_SERVER_BYTES, Name, NetId, ToServer};
use crate::net::{Cue, Edit, Fault, ItemName, Request, SERVER, ServerHost};

fn calm_session() -> Session {
    let mut session = Session::new(7);
    session
        .game
        .world
        .seat_at_once(
            session.game.rider(0).unwrap(),
            session.game.seat(0).unwrap(),
        )
        .unwrap();
    session.calm_down();
    session
}

fn request(number: u32, rider: &str) -> Vec<u8> {
    message::encode(&ToServer::Request {
        number,
        subject: Name::Path(rider.into()),
        request: Request::Shuffle {
            seat: Name::Path("m0/s1".into()),
        },
    })
}

fn hands() -> Name {
    Name::Path("r0/hands".into())
}

fn edit(number: u32, edit: Edit) -> Vec<u8> {
    message::encode(&ToServer::Request {
        number,
        subject: hands(),
        request: Request::Present(edit),
    })
}

fn cue(cue: Cue) -> Vec<u8> {
    message::encode(&ToServer::Cue {
        number: 1,
        subject: hands(),
        cue,
    })
}

fn action(clip: &str, speed: f32) -> Vec<u8> {
    cue(Cue::Action {
        clip: clip.into(),
        speed,
        is_additive: false,
    })
}

/// An aim for the first rider's hands, which are numbered after the mounts, their seats and that rider.
fn aim() -> Vec<u8> {
    let sample = looks::random_aim(&mut fastrand::Rng::with_seed(1));
    message::encode(&ToServer::Aim {
        id: NetId(11),
        number: 99,
        sample,
    })
}

#[test]
fn unsound_or_unauthorised_looks_change_nothing_on_any_peer() {
    let sound = [aim(), action("reload", 1.0), edit(1, Edit::Aiming(true))];
    let unsound = [
        action("", 1.0),
        action(&"x".repeat(121), 1.0),
        action("re\0load", 1.0),
        action("reload", f32::NAN),
        action("reload", 0.0),
        action("reload", 1001.0),
        cue(Cue::Kick(f32::INFINITY)),
        cue(Cue::Seated {
            clip: "die".into(),
            holds: true,
        }),
        edit(1, Edit::Tags(vec!["A".into(); 33])),
        edit(1, Edit::Tags(vec!["A".repeat(61)])),
        edit(1, Edit::Carried(vec![ItemName::Listed(0); 9])),
    ];
    let cases = (sound.iter().map(|packet| (2, packet, None)))
        .chain(
            sound
                .iter()
                .map(|packet| (3, packet, Some(Fault::Unauthorised))),
        )
        .chain(
            unsound
                .iter()
                .map(|packet| (2, packet, Some(Fault::Malformed))),
        );
    for (peer, packet, fault) in cases {
        let mut session = calm_session();
        let item = session.game.item_handle(0).unwrap();
        session.game.hands.get_mut(&item).unwrap().item = ItemName::Listed(0);
        session
            .game
            .changes
            .push_back(crate::net::Change::Settings(item));
        session.wait_for_silence();
        let before = session.game.summary();
        for _ in 0..=usize::from(fault.is_some()) {
            session.server.receive(&mut session.game, peer, packet);
        }
        session.wait_for_silence();
        let after = session.game.summary();
        assert_eq!(session.game.warnings, fault.as_slice(), "{packet:?}");
        assert_eq!(after == before, fault.is_some(), "{packet:?}");
        assert_eq!(session.players[3].as_mut().unwrap().game.summary(), after);
    }
}

#[test]
fn unauthorised_stale_and_excessive_requests_change_nothing() {
    let flood = [
        vec![message::encode(&ToServer::Hello); 300],
        vec![request(1, "r0")],
    ]
    .concat();
    let cases = [
        (
            3,
            vec![request(1, "r0"), request(2, "r0")],
            Fault::Unauthorised,
        ),
        (
            2,
            vec![request(5, "nobody"), request(5, "r0")],
            Fault::Stale,
        ),
        (2, vec![request(1, "../r0")], Fault::Malformed),
        (2, flood, Fault::TooMany),
    ];
    for (peer, packets, fault) in cases {
        let mut session = calm_session();
        let before = session.game.summary();
        packets
            .iter()
            .for_each(|packet| session.server.receive(&mut session.game, peer, packet));
        assert_eq!(
            (session.game.summary(), session.game.warnings),
            (before, vec![fault])
        );
    }
    let mut session = calm_session();
    let before = session.game.summary();
    session
        .server
        .receive(&mut session.game, 2, &request(1, "r0"));
    assert_ne!(
        session.game.summary(),
        before,
        "the same request works when it is in order"
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn truncated_oversized_and_random_packets_change_nothing(noise in prop::collection::vec(prop::collection::vec(any::<u8>(), 0..60), 60)) {
        let Session { mut game, mut server, players: [Some(mut player), ..], .. } = calm_session() else { unreachable!() };
        game.eject(game.rider(0).unwrap(), Cause::Ejected);
        server.update(&mut game, &[player.peer], 1.0);
        let valid = [request(1, "r0"), aim(), action("reload", 1.0), edit(1, Edit::Weight(9)), server.take_packet(player.peer).unwrap()];
        let truncated = valid.iter().flat_map(|packet| (0..packet.len()).map(|length| packet[..length].to_vec()));
        let oversized = valid.iter().flat_map(|packet| [MAX_CLIENT_BYTES, MAX_SERVER_BYTES].map(|extra| [packet.clone(), vec![0; extra]].concat()));
        let random = noise.iter().flat_map(|bytes| [bytes.clone(), [&[message::PROTOCOL, 1], &bytes[..]].concat()]);
        let before = (game.summary(), player.game.summary());
        for packet in truncated.chain(oversized).chain(random) {
            server.receive(&mut game, player.peer, &packet);
            // A few random bytes can spell a sound message, which a client takes on the server's word.
            let sender = if message::decode_to_client(&packet).is_ok() { 9 } else { SERVER };
            player.client.receive(&mut player.game, sender, &packet);
        }
        prop_assert_eq!((game.summary(), player.game.summary()), before);
        prop_assert_eq!(game.warnings.len(), 1);
    }
}
