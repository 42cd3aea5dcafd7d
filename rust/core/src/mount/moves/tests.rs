//! The measures that every move must meet, on generated rigs.

use std::f32::consts::{FRAC_PI_2, PI};
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3, vec3};

use super::*;
use crate::mount::clip::Posture;
use crate::mount::exits::Bounds;
use crate::mount::{Kind, Route, SeatId, ServerTiming, TransitionPlan, TransitionSpec};
use crate::pose::{BonePose, BoneTree, Rig, Side, samples};
use crate::rigid::Rigid;

/// The sample humanoid, with its legs stretched by `legs` and all of it by `size`.
pub(super) fn rig(scheme: &str, legs: f32, size: f32) -> Rig {
    let tree = samples::humanoid(scheme, Quat::IDENTITY, 1.0, &[]);
    let global = |bone: usize| {
        let mut pose = tree.global_rest(bone);
        pose.position.y += (legs - 1.0) * (pose.position.y - 0.08).clamp(0.0, 0.82);
        BonePose::new(pose.position * size, pose.rotation)
    };
    Rig::detect(BoneTree::new((0..tree.len()).map(|bone| {
        let local = tree.parent(bone).map_or(global(bone), |parent| {
            global(parent).localize(&global(bone))
        });
        (tree.name(bone).to_owned(), tree.parent(bone), local)
    })))
}

#[derive(Clone)]
struct Scene {
    site: Site,
    entry: Rigid,
    kind: MoveKind,
}

/// A mount for each move, entered from the left or, with a `sign` of -1, from the right.
fn scene(kind: MoveKind, sign: f32) -> Scene {
    let (seating, height, side, top, ahead, entry) = match kind {
        MoveKind::SitDown => (
            Seating::Sitting,
            0.54,
            0.45,
            0.35,
            0.3,
            vec3(0.0, 0.0, -0.8),
        ),
        MoveKind::StepIn => (
            Seating::Sitting,
            0.62,
            0.45,
            0.9,
            2.0,
            vec3(-1.05, 0.0, 0.1),
        ),
        MoveKind::Climb => (Seating::Sitting, 1.65, 0.5, 1.0, 1.2, vec3(-1.1, 0.0, 0.0)),
        MoveKind::LegOver => (Seating::Astride, 0.85, 0.2, 0.2, 1.2, vec3(-0.75, 0.0, 0.0)),
        MoveKind::Stirrup => (Seating::Astride, 1.6, 0.35, 0.0, 1.2, vec3(-0.9, 0.0, 0.0)),
        MoveKind::StepUp => (Seating::Standing, 0.35, 0.5, 0.0, 0.5, vec3(-1.0, 0.0, 0.0)),
    };
    let site = Site {
        seating,
        marks_hips: seating != Seating::Standing,
        bounds: Some(Bounds {
            min: vec3(-side, -height, -ahead),
            max: vec3(side, top, ahead),
        }),
        entry: Some(vec3(entry.x * sign, -height, entry.z)),
        has_door: matches!(kind, MoveKind::StepIn | MoveKind::Climb),
        ..Site::default()
    };
    let yaw = if kind == MoveKind::SitDown {
        PI
    } else {
        -FRAC_PI_2 * sign
    };
    let entry = Rigid::new(
        vec3(entry.x * sign, -height, entry.z),
        Quat::from_rotation_y(yaw),
    );
    Scene { site, entry, kind }
}

/// Each frame has the hips, the head, the wrists, the ankles and the toes, in the seat's frame.
struct Film {
    seconds: f32,
    frames: Vec<[Vec3; 8]>,
    seated: [Vec3; 8],
}

fn spec(kind: Kind, outside: Rigid, seat: Rigid) -> TransitionSpec {
    let id = SeatId::default();
    match kind {
        Kind::Enter => TransitionSpec::new(Route::Enter { seat: id }, None, outside, seat),
        Kind::Exit => TransitionSpec::new(Route::Exit { seat: id }, None, seat, outside),
        Kind::Shuffle => TransitionSpec::shuffle(
            Route::Shuffle { from: id, to: id },
            Rigid::at(outside.position.with_y(0.0)) * seat,
            seat,
        ),
    }
}

fn film(scene: &Scene, rig: &Rig, kind: Kind, start: Option<Rigid>) -> Film {
    film_of(scene, rig, kind, |mut spec| {
        spec.start = start.unwrap_or(spec.start);
        MovePlan::new(&spec, scene.site.clone(), 1.0)
    })
}

fn film_of(
    scene: &Scene,
    rig: &Rig,
    kind: Kind,
    plan: impl Fn(TransitionSpec) -> MovePlan,
) -> Film {
    let model = Affine3A::from_rotation_y(PI);
    let posture = match scene.site.seating {
        Seating::Sitting => Posture::SIT,
        Seating::Astride => Posture::STRADDLE,
        Seating::Standing => Posture::STAND,
    };
    let solved = posture.solve(rig).unwrap();
    let seat = Rigid::at(-model.transform_point3(solved.hips) * f32::from(scene.site.marks_hips));
    let plan = Arc::new(plan(spec(kind, scene.entry, seat)));
    assert!(
        kind == Kind::Shuffle || plan.kind() == scene.kind,
        "{:?}",
        plan.kind()
    );
    assert!(
        plan.seat_from_feet(0.0)
            .position
            .abs_diff_eq(plan.ends[0].position, 1e-4)
    );
    assert!(
        plan.seat_from_feet(1.0)
            .to_affine()
            .abs_diff_eq(plan.ends[1].to_affine(), 1e-3)
    );
    let ends = [Kind::Enter, Kind::Exit].map(|on_foot| EndPose {
        bones: (kind != on_foot).then(|| solved.whole(rig)),
        ..EndPose::default()
    });
    let mut move_animation = MoveAnimation::new(plan.clone(), rig, &model, None, ends).unwrap();
    let ([a, b], [c, d]) = (
        Side::BOTH.map(|side| rig.arm(side).unwrap().last()),
        Side::BOTH.map(|side| rig.leg(side).unwrap().last()),
    );
    let bones = [
        rig.hips.unwrap(),
        rig.head.unwrap(),
        a,
        b,
        c,
        d,
        rig.bones.children(c)[0],
        rig.bones.children(d)[0],
    ];
    let joints = |pose: &[BonePose], feet: Rigid| {
        bones.map(|bone| feet * model.transform_point3(rig.bones.global(pose, bone).position))
    };
    let seconds = plan.timeline().duration();
    let whole = seconds + plan.roll_seconds();
    let frames = (0..=(whole * 60.0).ceil() as usize).map(|frame| {
        let progress = (frame as f32 / 60.0).min(whole) / seconds;
        joints(
            &move_animation
                .pose(progress, Surroundings::default())
                .0
                .whole(rig),
            plan.seat_from_feet(progress.min(1.0)),
        )
    });
    Film {
        seconds,
        frames: frames.collect(),
        seated: joints(&solved.whole(rig), seat),
    }
}

/// The measures that the film misses, but for its time.
fn misses(scene: &Scene, film: &Film, kind: Kind) -> Vec<String> {
    let mut misses = Vec::new();
    let (mut away, mut planted) = (0.0, 0.0);
    for (frame, pair) in film.frames.windows(2).enumerate() {
        let (now, speed) = (pair[1], |joint: usize| {
            pair[0][joint].distance(pair[1][joint]) * 60.0
        });
        if now[0].distance(film.seated[0]) > 0.3 {
            away += 1.0;
            planted += f32::from((4..8).any(|joint| speed(joint) < 0.2));
        }
        for joint in (0..6).filter(|joint| {
            speed(*joint).is_nan() || speed(*joint) >= if *joint == 0 { 3.0 } else { 8.0 }
        }) {
            misses.push(format!(
                "frame {frame}: joint {joint} at {:.1} m/s",
                speed(joint)
            ));
        }
        let is_inside = kind == Kind::Shuffle || now[1].x.abs() < 0.3 && now[1].z.abs() < 1.0;
        if scene.kind == MoveKind::StepIn && is_inside && now[1].y - film.seated[1].y >= 0.1 {
            misses.push(format!(
                "frame {frame}: head {:.2} m high",
                now[1].y - film.seated[1].y
            ));
        }
        let crosses =
            |joint: &usize| pair[0][*joint].x * now[*joint].x < 0.0 && now[*joint].z.abs() < 1.2;
        if scene.site.seating == Seating::Astride
            && (4..6).filter(crosses).any(|joint| now[joint].y < -0.15)
        {
            misses.push(format!("frame {frame}: a foot goes through the mount"));
        }
    }
    if planted < 0.85 * away {
        misses.push(format!("planted in {planted} of {away} frames"));
    }
    let end = if kind == Kind::Exit {
        film.frames[0]
    } else {
        film.frames[film.frames.len() - 1]
    };
    if end
        .iter()
        .zip(film.seated)
        .any(|(joint, seated)| joint.distance(seated) > 1e-3)
    {
        misses.push("the seated end is not the seated pose".into());
    }
    misses
}

fn all_misses(rig: &Rig, sign: f32) -> Vec<String> {
    let mut all = Vec::new();
    let each = MoveKind::ALL
        .into_iter()
        .flat_map(|kind| [(kind, Kind::Enter), (kind, Kind::Exit)]);
    for (chosen, kind) in each.chain([(MoveKind::StepIn, Kind::Shuffle)]) {
        let scene = scene(chosen, sign);
        let film = film(&scene, rig, kind, None);
        let mut found = misses(&scene, &film, kind);
        found.extend(
            (!(0.8..=3.0).contains(&film.seconds)).then(|| format!("takes {} s", film.seconds)),
        );
        all.extend(
            (!found.is_empty()).then(|| format!("{chosen:?} {kind:?}: {}", found.join("; "))),
        );
    }
    all
}

#[test]
fn adults_and_very_short_legs_meet_the_measures() {
    let misses = [(1.0, 1.0), (0.47, -1.0)]
        .map(|(legs, sign)| all_misses(&rig("godot", legs, 1.0), sign).join("\n"));
    assert!(
        misses.iter().all(String::is_empty),
        "{}",
        misses.join("\nshort legs:\n")
    );
}

#[test]
fn an_aisle_and_a_ladder_are_walked_in_order() {
    let mut scene = scene(MoveKind::StepIn, 1.0);
    scene.entry.position = vec3(-2.2, -1.9, -3.0);
    scene.site.entry = None;
    scene.site.waypoints = vec![
        vec3(-1.6, -0.55, -3.0),
        vec3(-0.7, -0.55, -3.0),
        vec3(-0.7, -0.55, -0.1),
    ];
    for kind in [Kind::Enter, Kind::Exit] {
        let film = film(&scene, &rig("godot", 1.0, 1.0), kind, None);
        assert_eq!(misses(&scene, &film, kind), [""; 0], "{kind:?}");
        let passes = |point: &Vec3| {
            film.frames
                .iter()
                .position(|frame| frame[0].distance(*point + Vec3::Y * 0.9) < 0.3)
                .unwrap()
        };
        let frames: Vec<_> = scene.site.waypoints.iter().map(passes).collect();
        assert_eq!(frames.is_sorted(), kind == Kind::Enter);
    }
}

#[test]
fn a_seat_under_a_hatch_is_reached_over_the_deck() {
    let mut scene = scene(MoveKind::Climb, 1.0);
    scene.site.has_door = false;
    scene.site.bounds = Some(Bounds {
        min: vec3(-1.05, -1.06, -0.9),
        max: vec3(2.0, 0.24, 3.0),
    });
    scene.entry.position = vec3(-1.65, -1.06, 0.0);
    scene.site.entry = None;
    for kind in [Kind::Enter, Kind::Exit] {
        let film = film(&scene, &rig("godot", 1.0, 1.0), kind, None);
        assert_eq!(misses(&scene, &film, kind), [""; 0], "{kind:?}");
        assert!(
            film.frames
                .iter()
                .all(|frame| !(-1.0..-0.35).contains(&frame[0].x) || frame[0].y > 0.3)
        );
    }
}

#[test]
fn one_aisle_serves_every_row() {
    let mut site = Site {
        waypoints: vec![
            vec3(-2.0, -0.5, -3.0),
            vec3(-0.7, -0.5, -3.0),
            vec3(-0.7, -0.5, 3.0),
        ],
        ..Site::default()
    };
    site.cut_aisle();
    assert_eq!(
        site.waypoints[1..],
        [vec3(-0.7, -0.5, -3.0), vec3(-0.7, -0.5, 0.0)]
    );
}

#[test]
fn a_get_out_walks_on_from_the_door_to_a_spot_beyond() {
    let mut scene = scene(MoveKind::StepIn, 1.0);
    let door = scene.entry.position;
    scene.entry.position += vec3(-0.3, 0.0, 2.5);
    let film = film(&scene, &rig("godot", 1.0, 1.0), Kind::Exit, None);
    assert_eq!(misses(&scene, &film, Kind::Exit), [""; 0]);
    assert!(
        film.frames
            .iter()
            .any(|frame| (frame[0] - door).with_y(0.0).length() < 0.2)
    );
}

#[test]
fn a_bail_is_quick_and_rolls_to_its_feet_beside_the_mount() {
    let riders = [(1.0, 1.0), (-1.0, 1.0), (1.0, 0.47)].into_iter().cycle();
    for (kind, (sign, legs)) in MoveKind::ALL.into_iter().zip(riders) {
        let scene = scene(kind, sign);
        let film = film_of(&scene, &rig("godot", legs, 1.0), Kind::Exit, |mut spec| {
            spec.to = MovePlan::new(&spec, scene.site.clone(), 1.0).bail_spot();
            MovePlan::bail(&spec, scene.site.clone(), 1.0)
        });
        assert!(film.seconds < 1.3, "{kind:?}: {} s", film.seconds);
        let ground = scene.entry.position.y;
        let roll = &film.frames[(film.seconds * 60.0) as usize..];
        let is_over = |frame: &[Vec3; 8]| frame[1].y < ground + 0.35 && frame[4].y > frame[0].y;
        assert!(roll.iter().any(is_over), "{kind:?} goes heels over head");
        for pair in roll.windows(2) {
            assert!(
                pair[1].iter().all(|joint| joint.y > ground - 0.03),
                "{kind:?}: {pair:.2?}"
            );
            assert!(
                pair[0][0].distance(pair[1][0]) < 7.0 / 60.0,
                "{kind:?}: {pair:.2?}"
            );
        }
        let landed = film.frames.last().unwrap();
        assert!(
            scene.site.bounds.unwrap().distance_to(landed[0]) > 0.6,
            "{kind:?}"
        );
        assert!((landed[4].y - ground).abs() < 0.15, "{kind:?}");
    }
}

#[test]
fn a_bail_with_no_room_to_roll_lands_on_its_feet() {
    let scene = scene(MoveKind::StepIn, 1.0);
    let bail = |spec| MovePlan::bail(&spec, scene.site.clone(), 1.0);
    let film = film_of(&scene, &rig("godot", 1.0, 1.0), Kind::Exit, bail);
    assert_eq!(film.frames.len(), (film.seconds * 60.0).ceil() as usize + 1);
    assert!((film.frames.last().unwrap()[4].y - scene.entry.position.y).abs() < 0.15);
}

#[test]
fn an_occupant_is_out_and_clear_before_the_newcomer_sits() {
    let rig = rig("godot", 1.0, 1.0);
    for (kind, sign) in MoveKind::ALL
        .into_iter()
        .zip([1.0, -1.0].into_iter().cycle())
    {
        let scene = scene(kind, sign);
        let displace = |spec| MovePlan::displace(&spec, scene.site.clone(), 1.0);
        let plan = displace(spec(Kind::Enter, scene.entry, Rigid::IDENTITY));
        let newcomer = film_of(&scene, &rig, Kind::Enter, displace);
        let occupant = film_of(&scene, &rig, Kind::Exit, |mut spec| {
            spec.to = plan.occupant_spot();
            MovePlan::displaced(&spec, scene.site.clone(), 1.0, plan.occupant_seconds())
        });
        assert!(
            (occupant.seconds - plan.occupant_seconds()).abs() < 1e-3,
            "{kind:?}"
        );
        assert!(
            occupant.seconds < plan.timeline().crossing_time(),
            "{kind:?}"
        );
        let both = newcomer.frames.iter().zip(&occupant.frames);
        let apart: Vec<_> = both.map(|(one, other)| one[0].distance(other[0])).collect();
        assert!(
            apart.iter().all(|apart| *apart > 0.35),
            "{kind:?}: {apart:.2?}"
        );
        assert!(*apart.last().unwrap() > 1.0, "{kind:?}");
    }
}

#[test]
fn a_late_peer_has_the_servers_event_times() {
    let scene = scene(MoveKind::StepIn, 1.0);
    let mut spec = spec(Kind::Enter, scene.entry, Rigid::IDENTITY);
    let far = TransitionSpec {
        start: Rigid::at(vec3(-2.5, -0.62, 1.0)),
        ..spec.clone()
    };
    let server = TransitionPlan::natural(far, scene.site.clone(), 1.5).timeline;
    spec.server_timing = Some(ServerTiming {
        clip: None,
        duration: server.duration(),
        elapsed: 1.0,
    });
    let client = TransitionPlan::natural(spec, scene.site, 1.5).timeline;
    assert_eq!(client.duration(), server.duration());
    assert!((client.crossing_time() - server.crossing_time()).abs() < 1e-3);
}

#[test]
fn settings_out_of_reach_are_dropped() {
    let mut site = Site {
        step: Some(Vec3::Y * 3.0),
        handle: Some(Vec3::NAN),
        waypoints: vec![Vec3::X, Vec3::X * 1e9],
        ..Site::default()
    };
    assert_eq!(
        site.check(Vec3::ZERO),
        [
            Fault::StepOutOfReach,
            Fault::HandleOutOfReach,
            Fault::WaypointTooFar
        ]
    );
    assert_eq!(
        site,
        Site {
            waypoints: vec![Vec3::X],
            ..Site::default()
        }
    );
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config { cases: 16, max_shrink_iters: 0, ..crate::seeded() })]

    #[test]
    fn any_build_meets_the_measures(scheme in 0..4usize, legs in 0.55f32..1.1, size in 0.9f32..1.08, is_left: bool) {
        let misses = all_misses(&rig(samples::SCHEMES[scheme], legs, size), if is_left { 1.0 } else { -1.0 });
        assert!(misses.is_empty(), "{}", misses.join("\n"));
    }

    #[test]
    fn a_rider_walks_round_the_mount_to_its_entry_point(bearing in -PI..PI, yaw in -PI..PI) {
        let scene = scene(MoveKind::StepIn, 1.0);
        let start = Rigid::new(vec3(1.6 * bearing.sin(), -0.62, 3.0 * bearing.cos()), Quat::from_rotation_y(yaw));
        let film = film(&scene, &rig("godot", 1.0, 1.0), Kind::Enter, Some(start));
        assert_eq!(misses(&scene, &film, Kind::Enter), [""; 0]);
        let arrives = film.frames.iter().position(|frame| (frame[0] - scene.entry.position).with_y(0.0).length() < 0.35).unwrap();
        let bounds = scene.site.bounds.unwrap();
        assert!(film.frames[..arrives].iter().all(|frame| bounds.distance_to(frame[0]) > 0.15));
    }

    #[test]
    fn any_move_on_any_seat_gives_finite_bones(entry in proptest::array::uniform3(-3f32..3.0), flat: bool, has_door: bool) {
        let rig = rig("godot", 1.0, 1.0);
        for (chosen, kind) in MoveKind::ALL.into_iter().zip([Kind::Enter, Kind::Exit].into_iter().cycle().skip(has_door.into())) {
            let site = Site { kind: Some(chosen), has_door, ..Site::default() };
            let scene = Scene { site, entry: Rigid::at(Vec3::from(entry) * f32::from(!flat)), kind: chosen };
            assert!(film(&scene, &rig, kind, None).frames.iter().flatten().all(|joint| joint.is_finite()));
        }
    }
}
