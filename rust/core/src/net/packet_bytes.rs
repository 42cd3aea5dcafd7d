//! The exact bytes of every kind of packet. Peers that run different builds of one protocol version
//! must understand each other, so a change to these bytes needs a new `PROTOCOL`.

use glam::{Quat, Vec3};

use super::message::{Name, NetId, ToClient, ToServer, encode};
use super::{
    AimSample, Cue, ItemName, Kind, Leg, Move, Presentation, Request, Settings, Spot, Stage,
    decode_to_client, decode_to_server,
};

use crate::mount::{Cause, ClipKey, Refusal};
use crate::rigid::Rigid;

const ID: NetId = NetId(300);
const SEAT: NetId = NetId(7);
const OTHER_SEAT: NetId = NetId(8);

fn hex(packet: &[u8]) -> String {
    packet.iter().map(|byte| format!("{byte:02x}")).collect()
}

#[track_caller]
fn check_to_server(message: ToServer, bytes: &str) {
    let packet = encode(&message);
    assert_eq!(hex(&packet), bytes, "{message:?}");
    assert_eq!(decode_to_server(&packet), Ok(message));
}

#[track_caller]
fn check_to_client(messages: &[ToClient], bytes: &str) {
    let packet = encode(&messages);
    assert_eq!(hex(&packet), bytes, "{messages:?}");
    assert_eq!(decode_to_client(&packet).as_deref(), Ok(messages));
}

fn tags() -> Vec<String> {
    vec!["A.B".into(), "C".into()]
}

#[test]
fn greetings_and_inputs() {
    check_to_server(ToServer::Hello, "0300");
    check_to_server(ToServer::Ping { number: 200 }, "0303c801");
    let input = ToServer::Input {
        number: 5,
        rider: ID,
        serial: 200,
        values: vec![("go".into(), -0.5)],
    };
    check_to_server(input, "030205ac02c80102676f000000bf");
}

#[test]
fn requests() {
    let request = |request| ToServer::Request {
        number: 5,
        subject: Name::Known(ID),
        request,
    };
    let enter = Request::Enter {
        seat: Name::Path("a/b".into()),
        entry_index: 258,
        tags: tags(),
        displace: false,
    };
    check_to_server(
        request(enter),
        "03010500ac02000103612f6282020203412e42014300",
    );
    let seat = Name::Known(SEAT);
    check_to_server(request(Request::Shuffle { seat }), "03010500ac02010007");
    check_to_server(
        request(Request::Exit {
            entry_index: Some((Name::Known(SEAT), 1)),
            tags: tags(),
            bail: true,
        }),
        "03010500ac0202010007010203412e42014301",
    );
    check_to_server(request(Request::Cancel), "03010500ac0203");
    for (item, bytes) in [
        (ItemName::Nothing, "03010500ac020400"),
        (ItemName::Path("a".into()), "03010500ac0204010161"),
        (ItemName::Listed(258), "03010500ac0204028202"),
    ] {
        check_to_server(request(Request::Equip(item)), bytes);
    }
}

#[test]
fn names_and_notices() {
    for (kind, bytes) in [
        (Kind::Rider, "030100ac020003612f62"),
        (Kind::Mount, "030100ac020103612f62"),
        (Kind::Seat, "030100ac020203612f62"),
        (Kind::Item, "030100ac020303612f62"),
    ] {
        let path = "a/b".into();
        check_to_client(&[ToClient::Name { id: ID, kind, path }], bytes);
    }
    check_to_client(&[ToClient::ExitBlocked { id: ID }], "030104ac02");
    let batch = [ToClient::Forget { id: ID }, ToClient::Welcome];
    check_to_client(&batch, "030201ac0205");
}

#[test]
fn settings() {
    let mount = Settings::Mount {
        parent: Some(NetId(9)),
        locked: false,
        tags: tags(),
        authority: Some(1000),
    };
    let seat = Settings::Seat {
        locked: true,
        role: "R".into(),
        is_kept: true,
        open_doors: Some(5),
    };
    let item = ItemName::Listed(1);
    for (settings, bytes) in [
        (
            Settings::Rider {
                tags: tags(),
                incapacitated: true,
                is_down: false,
            },
            "030102ac02000203412e4201430100",
        ),
        (mount, "030102ac02010109000203412e42014301d00f"),
        (seat, "030102ac0202010152010105"),
        (
            Settings::Item {
                item,
                presentation: None,
            },
            "030102ac0203020100",
        ),
    ] {
        check_to_client(&[ToClient::Settings { id: ID, settings }], bytes);
    }
}

#[test]
fn rides() {
    let ride = |stage| {
        [ToClient::Ride {
            id: ID,
            serial: 200,
            stage,
        }]
    };
    let place = Rigid::new(Vec3::new(1.0, -0.002, 0.003), Quat::from_rotation_y(0.5));
    let spot = Spot::new(place, Vec3::new(0.04, 0.0, -30.0));
    check_to_client(&ride(Stage::Seated(SEAT)), "030103ac02c80107");
    for (cause, spot, bytes) in [
        (Cause::Requested, None, "030103ac02c8000000"),
        (Cause::Cancelled, None, "030103ac02c8000200"),
        (Cause::MountRemoved, None, "030103ac02c8000300"),
        (Cause::Corrected, None, "030103ac02c8000400"),
        (
            Cause::Ejected,
            Some(spot),
            "030103ac02c8000101d00f030600e807000800ef2e",
        ),
    ] {
        check_to_client(&ride(Stage::Outside { cause, spot }), bytes);
    }

    let enter = Leg::Enter {
        seat: SEAT,
        entry_index: 258,
    };
    let shuffle = Leg::Shuffle {
        from: SEAT,
        to: OTHER_SEAT,
    };
    let exit = Leg::Exit {
        seat: SEAT,
        entry_index: Some((OTHER_SEAT, 3)),
        spot,
    };
    let clip = ClipKey { set: 2, entry: 258 };
    for (leg, clip, bytes) in [
        (
            enter,
            Some(clip),
            "030103ac02c802000782020001028202a0c21e90a10f",
        ),
        (shuffle, None, "030103ac02c8020107080000a0c21e90a10f"),
        (
            exit,
            None,
            "030103ac02c8020207010803d00f030600e807000800ef2e0000a0c21e90a10f",
        ),
    ] {
        check_to_client(&ride(Stage::Moving(Move::new(leg, clip, 0.5, 0.25))), bytes);
    }
}

#[test]
fn verdicts() {
    let verdict = |refusal| [ToClient::Verdict { number: 5, refusal }];
    check_to_client(&verdict(None), "0301060500");
    let in_wire_order = [
        Refusal::InvalidRequest,
        Refusal::NotAMount,
        Refusal::AlreadyMounted,
        Refusal::NotMounted,
        Refusal::Busy,
        Refusal::Full,
        Refusal::SeatTaken,
        Refusal::Locked,
        Refusal::TooFar,
        Refusal::TooFast,
        Refusal::EntryBlocked,
        Refusal::NoRoute,
        Refusal::ExitBlocked,
        Refusal::Vetoed,
        Refusal::Cycle,
        Refusal::NotAuthority,
        Refusal::TimedOut,
        Refusal::WrongStep,
    ];
    for (byte, refusal) in in_wire_order.into_iter().enumerate() {
        check_to_client(&verdict(Some(refusal)), &format!("0301060501{byte:02x}"));
    }
}

#[test]
fn approaches_and_turns() {
    let request = ToServer::Request {
        number: 5,
        subject: Name::Known(ID),
        request: Request::Approach {
            seat: Name::Known(SEAT),
            entry_index: 1,
            tags: tags(),
            displace: false,
        },
    };
    check_to_server(request, "03010500ac02050007010203412e42014300");
    let ride = |stage| {
        [ToClient::Ride {
            id: ID,
            serial: 2,
            stage,
        }]
    };
    let approaching = Stage::Approaching {
        displaces: false,
        seat: SEAT,
        entry_index: 1,
        ticket: Some(4),
    };
    check_to_client(&ride(approaching), "030103ac0202030701010400");
    let waiting = Stage::Waiting {
        seat: SEAT,
        entry_index: (OTHER_SEAT, 1),
        ticket: 4,
    };
    check_to_client(&ride(waiting), "030103ac02020407080104");
    let refusal = Refusal::Locked;
    check_to_client(&[ToClient::GaveUp { id: ID, refusal }], "030107ac0207");
}

#[test]
fn presentations_and_their_edits() {
    let values = Presentation {
        tags: tags(),
        is_aiming: true,
        is_stowed: false,
        weight: 200,
        off_hand: ItemName::Listed(4),
        carried: vec![ItemName::Path("a".into())],
    };
    let in_wire_order = [
        "000203412e420143",
        "0101",
        "0200",
        "03c8",
        "040204",
        "0501010161",
    ];
    for (edit, bytes) in values.clone().into_edits().into_iter().zip(in_wire_order) {
        let request = ToServer::Request {
            number: 5,
            subject: Name::Known(ID),
            request: Request::Present(edit),
        };
        check_to_server(request, &format!("03010500ac0206{bytes}"));
    }
    let settings = Settings::Item {
        item: ItemName::Nothing,
        presentation: Some(Box::new(values)),
    };
    check_to_client(
        &[ToClient::Settings { id: ID, settings }],
        "030102ac020300010203412e4201430100c8020401010161",
    );
}

#[test]
fn aims_and_cues() {
    let sample = AimSample::new(45f32.to_radians(), -90f32.to_radians());
    check_to_server(
        ToServer::Aim {
            id: ID,
            number: 5,
            sample,
        },
        "0304ac02050002c0",
    );
    check_to_client(
        &[ToClient::Aim {
            id: ID,
            number: 5,
            sample,
        }],
        "030109ac02050002c0",
    );
    let action = Cue::Action {
        clip: "a".into(),
        speed: 2.0,
        is_additive: true,
    };
    let own = ToServer::Cue {
        number: 5,
        subject: Name::Known(ID),
        cue: action.clone(),
    };
    check_to_server(own, "03050500ac020001610000004001");
    for (cue, bytes) in [
        (action, "0001610000004001"),
        (Cue::StopAction, "01"),
        (Cue::Kick(0.5), "020000003f"),
        (
            Cue::Seated {
                clip: "a".into(),
                holds: true,
            },
            "03016101",
        ),
        (Cue::StopSeated, "04"),
    ] {
        check_to_client(
            &[ToClient::Cue {
                id: ID,
                cue,
                age_millis: 200,
            }],
            &format!("03010aac02{bytes}c801"),
        );
    }
    check_to_client(&[ToClient::Heard { number: 5 }], "03010d05");
}

#[test]
fn landings_and_visibility() {
    let spot = Spot::new(Rigid::new(Vec3::X, Quat::IDENTITY), Vec3::ZERO);
    check_to_client(
        &[ToClient::Landed {
            id: ID,
            seat: SEAT,
            spot,
        }],
        "030108ac0207d00f0000000000000000",
    );
    check_to_client(
        &[ToClient::Shown { id: ID }, ToClient::Hidden { id: ID }],
        "03020bac020cac02",
    );
}
