use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Vec3};
use proptest::prelude::*;

use super::*;
use crate::item::config::handling::{HoldStyle, Holster};

/// The least and the greatest corner of a box.
type Block = [[f32; 3]; 2];

/// These three point along -Z, or stand along +Y, with the main grip at the origin.
const PISTOL: [Block; 2] = [
    [[-0.015, 0.045, -0.2], [0.015, 0.09, 0.04]],
    [[-0.015, -0.055, -0.02], [0.015, 0.045, 0.02]],
];
const RIFLE: [Block; 5] = [
    [[-0.02, 0.04, -0.35], [0.02, 0.1, 0.12]],
    [[-0.01, 0.07, -0.6], [0.01, 0.09, -0.35]],
    [[-0.015, -0.055, -0.02], [0.015, 0.04, 0.02]],
    [[-0.012, -0.08, -0.13], [0.012, 0.04, -0.08]],
    [[-0.02, -0.04, 0.12], [0.02, 0.09, 0.27]],
];
const AXE: [Block; 2] = [
    [[-0.015, -0.1, -0.015], [0.015, 0.7, 0.015]],
    [[-0.01, 0.5, -0.2], [0.01, 0.68, 0.0]],
];

fn model(blocks: &[Block], place: Affine3A) -> Cloud {
    let mut triangles = Vec::new();
    for block in blocks {
        for (axis, side) in (0..3).flat_map(|axis| [(axis, 0), (axis, 1)]) {
            let corner = |u: usize, v: usize| {
                let mut point = Vec3::ZERO;
                for (step, end) in [side, u, v].into_iter().enumerate() {
                    point[(axis + step) % 3] = block[end][(axis + step) % 3];
                }
                place.transform_point3(point)
            };
            triangles.push([corner(0, 0), corner(1, 0), corner(1, 1)]);
            triangles.push([corner(0, 0), corner(1, 1), corner(0, 1)]);
        }
    }
    Cloud::on(&triangles).unwrap()
}

fn guess(blocks: &[Block], name: &str) -> ItemGuess {
    ItemGuess::of(&model(blocks, Affine3A::IDENTITY), name)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, ..crate::seeded() })]

    #[test]
    fn an_item_is_found_however_it_was_exported(
        kind in 0..3usize,
        quarters in 0..4u8,
        scale in prop::sample::select(vec![1.0, 0.05, 7.0, 100.0]),
        shift in prop::array::uniform3(-0.05f32..0.05),
    ) {
        let (blocks, style) = [
            (&PISTOL[..], HoldStyle::Pistol),
            (&RIFLE, HoldStyle::Rifle),
            (&AXE, HoldStyle::Melee),
        ][kind];
        let exported = Affine3A::from_rotation_y(f32::from(quarters) * FRAC_PI_2)
            * Affine3A::from_scale(Vec3::splat(scale))
            * Affine3A::from_translation(shift.into());
        let found = ItemGuess::of(&model(blocks, exported), "thing");
        assert_eq!(found.style, style);
        let whole = found.item_from_model * exported;
        let size = whole.matrix3.x_axis.x;
        assert!((0.9..1.2).contains(&size), "{whole}");
        assert!((whole.matrix3.z_axis.z - size).abs() < 1e-4, "{whole}");
        let miss = found.main_grip.place.position.distance(whole.translation.into());
        assert!(miss < if style == HoldStyle::Melee { 0.06 } else { 0.02 }, "{miss}");
        assert_eq!(found.main_grip.has_trigger, style != HoldStyle::Melee);
    }

    #[test]
    fn any_triangles_give_finite_guesses(
        corners in prop::collection::vec(prop::array::uniform9(-3f32..3.0), 1..4),
        flatten in prop::array::uniform3(prop::sample::select(vec![0.0, 1e-3, 1.0, 1e4])),
        name in prop::sample::select(vec!["", "rifle", "sword", "torch", "box", "rpg"]),
    ) {
        let corner = |all: &[f32; 9], at: usize| Vec3::from_slice(&all[at..]) * Vec3::from(flatten);
        let triangles: Vec<_> = corners.iter().map(|all| [0, 3, 6].map(|at| corner(all, at))).collect();
        if let Some(cloud) = Cloud::on(&triangles) {
            let found = ItemGuess::of(&cloud, name);
            assert!(found.item_from_model.is_finite() && found.item_from_model.matrix3.determinant() > 0.0);
            for grip in found.off_grip.into_iter().chain([found.main_grip]) {
                assert!(grip.place.position.is_finite() && (0.0..=0.5).contains(&grip.radius));
            }
            assert!(SeatGuess::of(&cloud).hips.is_finite());
        }
    }
}

#[test]
fn a_model_with_no_surface_gives_no_cloud() {
    for corner in [Vec3::X, Vec3::NAN, Vec3::INFINITY] {
        assert!(Cloud::on(&[[Vec3::ZERO, Vec3::X, corner]]).is_none());
    }
    assert!(Cloud::on(&[]).is_none());
}

#[test]
fn the_off_hand_goes_under_the_barrel_and_not_on_the_magazine() {
    let off = guess(&RIFLE, "").off_grip.unwrap().place.position;
    assert!(off.distance(Vec3::new(0.0, 0.06, -0.22)) < 0.01, "{off}");
}

#[test]
fn a_guns_ends_are_found_and_a_blade_has_none() {
    let [stock, muzzle] = guess(&RIFLE, "").ends;
    assert!(
        stock.distance(Vec3::new(0.0, 0.025, 0.27)) < 0.005,
        "{stock}"
    );
    assert!(
        muzzle.distance(Vec3::new(0.0, 0.08, -0.6)) < 0.005,
        "{muzzle}"
    );
    assert_eq!(guess(&AXE, "").ends, [Vec3::ZERO; 2]);
}

#[test]
fn a_fat_pistol_with_no_handle_sits_on_the_fist() {
    let grip = guess(&[[[-0.05, 0.0, -0.2], [0.05, 0.1, 0.05]]], "pistol").main_grip;
    assert_eq!((grip.place.position.y, grip.radius), (-0.035, 0.018));
}

#[test]
fn a_name_overrules_the_shape() {
    for (name, style) in [
        ("SM_RocketLauncher01", HoldStyle::Shoulder),
        ("old-longsword.2", HoldStyle::Melee),
        ("boxer_special", HoldStyle::Rifle),
    ] {
        assert_eq!(guess(&RIFLE, name).style, style, "{name}");
    }
}

#[test]
fn a_crossbow_that_is_wider_than_long_still_points_ahead() {
    let bow = [[-0.5, 0.06, -0.5], [0.5, 0.09, -0.45]];
    let found = guess(&[&RIFLE[..], &[bow]].concat(), "");
    assert_eq!(found.item_from_model, Affine3A::IDENTITY);
    assert_eq!(
        (found.style, found.holster),
        (HoldStyle::Rifle, Holster::Back)
    );
}

#[test]
fn a_cube_is_carried_and_a_lying_torch_points_ahead() {
    let cube = guess(&[[[-1.0; 3], [1.0; 3]]], "");
    assert_eq!((cube.style, cube.main_grip.radius), (HoldStyle::Carry, 0.2));
    let torch = guess(&[[[-0.05, -0.02, -0.02], [0.2, 0.02, 0.02]]], "");
    assert_eq!(torch.style, HoldStyle::OneHand);
    assert_eq!(
        torch.item_from_model.transform_vector3(Vec3::X),
        Vec3::NEG_Z
    );
}

#[test]
fn seats_go_under_a_roof_on_a_saddle_and_before_a_backrest() {
    let pickup = [
        [[-0.9, 0.0, -2.2], [0.9, 0.9, 2.2]],
        [[-0.8, 0.9, -0.9], [0.8, 1.6, 0.3]],
        [[-0.05, 0.9, 1.5], [0.05, 2.5, 1.55]],
    ];
    let bike = [
        [[-0.2, 0.0, -1.0], [0.2, 0.8, 1.0]],
        [[-0.4, 0.8, -0.6], [0.4, 1.1, -0.5]],
    ];
    let bench = [
        [[-0.8, 0.0, -0.25], [0.8, 0.45, 0.25]],
        [[-0.8, 0.45, 0.2], [0.8, 0.9, 0.25]],
    ];
    for (blocks, kind, hips) in [
        (&pickup[..], SeatKind::Cabin, [-0.36, 0.65, -0.45]),
        (&bike, SeatKind::Astride, [0.0, 0.9, 0.16]),
        (&bench, SeatKind::OnTop, [0.0, 0.55, 0.0]),
    ] {
        let found = SeatGuess::of(&model(blocks, Affine3A::IDENTITY));
        assert_eq!(found.kind, kind);
        assert!(found.hips.distance(hips.into()) < 0.08, "{found:?}");
    }
}
