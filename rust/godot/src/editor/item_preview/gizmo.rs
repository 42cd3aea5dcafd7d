//! The dots, arrows and rings with which an item's grips and sights are dragged.
//!
//! An `EditorNode3DGizmo` needs a node in the open scene, and an item is a resource.

use std::f32::consts::TAU;

use glam::{EulerRot, Quat, Vec2, Vec3};
use godot::prelude::*;
use ride_and_wield_core::item::config::handling::{Handling, HoldStyle};
use ride_and_wield_core::item::hold::ItemShape;
use ride_and_wield_core::rigid::Rigid;

use super::orbit::Lens;
use super::view::{Mark, Pointer};
use crate::editor::gizmo::sketch::shares;
use crate::editor::theme::{self, scaled};
use crate::editor::undo::{self, Change};
use crate::engine::convert::ToEngine;
use crate::item::data::item::NativeFirstPersonItemConfig as Config;

/// In pixels, before the editor's scale.
const ARROW: [f32; 2] = [10.0, 50.0];
const RING: f32 = 34.0;
const PICKING_REACH: f32 = 8.0;
const HALF_LABEL: Vec2 = Vec2::new(34.0, 10.0);
const AXIS_COLORS: [&str; 3] = ["axis_x_color", "axis_y_color", "axis_z_color"];

#[derive(Clone, Copy, PartialEq)]
enum Part {
    MainGrip,
    OffGrip,
    Sight,
    Stock,
    Muzzle,
}

impl Part {
    /// Its name, its colour, and where its label is from its dot. Two grips may share one place.
    fn look(self) -> (&'static str, Color, Vec2) {
        match self {
            Self::MainGrip => ("Main grip", Color::WHITE, Vec2::new(-36.0, 66.0)),
            Self::OffGrip => (
                "Off grip",
                Color::from_rgb(0.4, 0.9, 1.0),
                Vec2::new(40.0, 66.0),
            ),
            Self::Sight => (
                "Sight",
                Color::from_rgb(0.7, 1.0, 0.5),
                Vec2::new(20.0, -64.0),
            ),
            Self::Stock => (
                "Stock",
                Color::from_rgb(0.9, 0.75, 1.0),
                Vec2::new(-60.0, -40.0),
            ),
            Self::Muzzle => (
                "Muzzle",
                Color::from_rgb(1.0, 0.65, 0.65),
                Vec2::new(30.0, -40.0),
            ),
        }
    }

    fn is_grip(self) -> bool {
        matches!(self, Self::MainGrip | Self::OffGrip)
    }

    /// The changes that put it at a place in the item's frame.
    fn changes(self, item: &Gd<Config>, place: Rigid, is_turned: bool) -> Option<Change> {
        let position = ((place.position * 1000.0).round() / 1000.0).to_engine();
        // Zero would mean that the point is found from the model.
        let point = if position == Vector3::ZERO {
            Vector3::UP * 0.001
        } else {
            position
        }
        .to_variant();
        let grip = match self {
            Self::MainGrip => item.bind().main_grip.clone()?,
            Self::OffGrip => item.bind().off_grip.clone()?,
            Self::Sight => return Some(Change::new(item, "sight_position", point)),
            Self::Stock => return Some(Change::new(item, "stock_position", point)),
            Self::Muzzle => return Some(Change::new(item, "muzzle_position", point)),
        };
        let (y, x, z) = place.rotation.to_euler(EulerRot::YXZ);
        Some(match is_turned {
            true => Change::new(&grip, "rotation", Vector3::new(x, y, z).to_variant()),
            false => Change::new(&grip, "position", position.to_variant()),
        })
    }
}

/// Arrows and rings go by the item's axes.
#[derive(Clone, Copy, PartialEq)]
enum Tool {
    Dot,
    Arrow(usize),
    Ring(usize),
}

/// Something to take hold of, as a line of pixels.
struct Piece {
    part: Part,
    tool: Tool,
    place: Rigid,
    points: Vec<Vec2>,
}

struct Drag {
    part: Part,
    tool: Tool,
    /// As they were at the press.
    place: Rigid,
    lens: Lens,
    start: Vec2,
    /// The pixels that the piece's nearest point moves for a metre or a radian.
    along: Vec2,
    /// The property as it was, and as it is now.
    changed: Option<[Change; 2]>,
}

#[derive(Default)]
pub struct Gizmo {
    /// In the item's frame.
    lens: Option<Lens>,
    pieces: Vec<Piece>,
    selected: Option<Part>,
    hovered: Option<(Part, Tool)>,
    drag: Option<Drag>,
}

impl Gizmo {
    /// With no lens, there is nothing to drag.
    pub fn lay_out(&mut self, handling: &Handling, shape: &ItemShape, lens: Option<Lens>) {
        (self.lens, self.pieces) = (lens, Vec::new());
        let Some(lens) = lens else { return };
        let is_long = matches!(handling.style, HoldStyle::Rifle | HoldStyle::Shoulder);
        let has_grip = handling.main_grip.is_some();
        let is_gun = is_long
            || handling.style == HoldStyle::Pistol
            || handling.style == HoldStyle::Clip && has_grip;
        for (part, place) in [
            (
                Part::MainGrip,
                handling.main_grip.map(|grip| grip.item_from_grip()),
            ),
            (
                Part::OffGrip,
                handling.off_grip.map(|grip| grip.item_from_grip()),
            ),
            (Part::Sight, is_gun.then_some(Rigid::at(shape.sight))),
            (Part::Stock, is_long.then_some(Rigid::at(shape.stock))),
            (Part::Muzzle, is_gun.then_some(Rigid::at(shape.muzzle))),
        ] {
            let Some((place, scale)) = place.and_then(|it| Some((it, lens.scale_at(it.position)?)))
            else {
                continue;
            };
            let mut add = |tool, offsets: Vec<Vec3>| {
                let seen = |offset| lens.project(place.position + offset * scaled(1.0) / scale);
                let points = offsets.into_iter().map(seen).collect::<Option<Vec<_>>>();
                self.pieces.extend(points.map(|points| Piece {
                    part,
                    tool,
                    place,
                    points,
                }));
            };
            add(Tool::Dot, vec![Vec3::ZERO]);
            let towards = (lens.frame_from_camera.position - place.position).normalize_or_zero();
            for (index, axis) in Vec3::AXES
                .into_iter()
                .enumerate()
                .filter(|_| self.selected == Some(part))
            {
                // An arrow that points at the camera, or a ring that is seen edge on, cannot be followed.
                let facing = axis.dot(towards).abs();
                if facing < 0.9 {
                    add(Tool::Arrow(index), ARROW.map(|reach| axis * reach).into());
                }
                if part.is_grip() && facing > 0.25 {
                    let on_ring = |share| {
                        Quat::from_axis_angle(axis, share * TAU)
                            * Vec3::AXES[(index + 1) % 3]
                            * RING
                    };
                    add(Tool::Ring(index), shares(48).map(on_ring).collect());
                }
            }
        }
    }

    /// The lens in the item's frame, during a drag.
    pub fn held_lens(&self) -> Option<Lens> {
        Some(self.drag.as_ref()?.lens)
    }

    /// Where the selected part is, or else the first.
    pub fn selected_position(&self) -> Option<Vec3> {
        let selected = self
            .pieces
            .iter()
            .find(|piece| Some(piece.part) == self.selected);
        Some(selected.or(self.pieces.first())?.place.position)
    }

    /// Ends a drag, and puts back what it changed.
    pub fn cancel(&mut self) {
        if let Some([before, _]) = self.drag.take().and_then(|drag| drag.changed) {
            before.apply();
        }
    }

    /// Returns false if the pointer is the camera's.
    pub fn answer(&mut self, pointer: &Pointer, item: &Gd<Config>) -> bool {
        let was_dragging = self.drag.is_some();
        match (pointer, &mut self.drag) {
            (Pointer::Press(at), None) => {
                self.drag = self.take_hold(*at);
                self.selected = self.drag.as_ref().map(|drag| drag.part).or(self.selected);
            }
            (Pointer::Move { to, .. }, Some(drag)) => drag.follow(*to, item),
            (Pointer::Move { to, .. }, None) => {
                self.hovered = self.pick(*to).map(|(piece, _)| (piece.part, piece.tool));
            }
            (Pointer::Release, Some(drag)) => {
                if let Some([before, after]) = drag.changed.take() {
                    before.apply();
                    let verb = if matches!(drag.tool, Tool::Ring(_)) {
                        "Turn"
                    } else {
                        "Move"
                    };
                    let label = format!("{verb} {}", drag.part.look().0);
                    undo::commit(&label, &item.clone().upcast(), &[after], false);
                }
                self.drag = None;
            }
            (Pointer::Cancel, _) => self.cancel(),
            _ => {}
        }
        was_dragging || self.drag.is_some()
    }

    /// The piece under a pixel, and the step of its line that is nearest. Dots win, then labels.
    fn pick(&self, at: Vec2) -> Option<(&Piece, Vec2)> {
        let each = self.pieces.iter().filter_map(|piece| {
            let (first, reach) = (*piece.points.first()?, scaled(PICKING_REACH));
            if piece.tool == Tool::Dot {
                let from_label = (at - first) / scaled(1.0) - piece.part.look().2;
                let on_label = from_label.abs().cmple(HALF_LABEL).all().then_some(-1.0);
                let on_dot = Some(at.distance(first)).filter(|gap| *gap < reach);
                return Some((
                    on_dot.map(|gap| gap - 2.0 * reach).or(on_label)?,
                    piece,
                    Vec2::ZERO,
                ));
            }
            let steps = piece.points.windows(2).map(|ends| {
                let step = ends[1] - ends[0];
                let share =
                    ((at - ends[0]).dot(step) / step.length_squared().max(1e-6)).clamp(0.0, 1.0);
                (at.distance(ends[0] + step * share), piece, step)
            });
            steps
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .filter(|it| it.0 < reach)
        });
        each.min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, piece, step)| (piece, step))
    }

    fn take_hold(&self, at: Vec2) -> Option<Drag> {
        let ((piece, step), lens) = (self.pick(at)?, self.lens?);
        let along = match piece.tool {
            Tool::Ring(_) => step.normalize_or_zero() * scaled(RING),
            _ => step * lens.scale_at(piece.place.position)? / scaled(ARROW[1] - ARROW[0]),
        };
        Some(Drag {
            part: piece.part,
            tool: piece.tool,
            place: piece.place,
            lens,
            start: at,
            along,
            changed: None,
        })
    }

    pub fn marks(&self) -> Vec<Mark> {
        let active = self
            .drag
            .as_ref()
            .map(|drag| (drag.part, drag.tool))
            .or(self.hovered);
        let (mut lines, mut on_top) = (Vec::new(), Vec::new());
        for Piece {
            part, tool, points, ..
        } in self.pieces.iter().rev()
        {
            let (Some(&end), (text, own, label)) = (points.last(), part.look()) else {
                continue;
            };
            let stress = if active == Some((*part, *tool)) {
                1.0
            } else {
                0.0
            };
            let (Tool::Arrow(axis) | Tool::Ring(axis)) = *tool else {
                let label = label * scaled(1.0);
                let leader = vec![end, end + label - label.normalize() * scaled(12.0)];
                lines.push(Mark::Line {
                    points: leader,
                    width: 0.6,
                    color: own.with_alpha(0.7),
                });
                on_top.push(Mark::Dot {
                    centre: end,
                    radius: 4.0 + 2.0 * stress,
                    color: own,
                });
                on_top.push(Mark::Text {
                    centre: end + label,
                    text,
                    color: own,
                });
                continue;
            };
            let color = theme::color(AXIS_COLORS[axis]).lightened(0.4 * f64::from(stress));
            lines.push(Mark::Line {
                points: points.clone(),
                width: 1.2 + stress,
                color,
            });
            if let (Tool::Arrow(_), [start, _]) = (tool, &points[..]) {
                let back = (*start - end).normalize_or_zero() * scaled(8.0);
                let head = vec![
                    end + back + back.perp() / 2.0,
                    end,
                    end + back - back.perp() / 2.0,
                ];
                lines.push(Mark::Line {
                    points: head,
                    width: 1.6 + stress,
                    color,
                });
            }
        }
        [lines, on_top].concat()
    }
}

impl Drag {
    fn follow(&mut self, to: Vec2, item: &Gd<Config>) {
        // A click that only selects a part must not move it.
        if self.changed.is_none() && to.distance(self.start) < scaled(2.0) {
            return;
        }
        let place = self.place_for(to).filter(Rigid::is_finite);
        let is_turned = matches!(self.tool, Tool::Ring(_));
        if let Some(change) = place.and_then(|place| self.part.changes(item, place, is_turned)) {
            let before = self
                .changed
                .take()
                .map_or_else(|| change.present(), |[before, _]| before);
            change.apply();
            self.changed = Some([before, change]);
        }
    }

    fn place_for(&self, to: Vec2) -> Option<Rigid> {
        let Rigid { position, rotation } = self.place;
        let amount = (to - self.start).dot(self.along) / self.along.length_squared();
        Some(match self.tool {
            Tool::Arrow(axis) => Rigid::new(position + Vec3::AXES[axis] * amount, rotation),
            Tool::Ring(axis) => Rigid::new(
                position,
                Quat::from_axis_angle(Vec3::AXES[axis], amount) * rotation,
            ),
            // A dot stays in the item's plane that faces the camera, so a grip keeps to the centre line.
            Tool::Dot => {
                let eye = self.lens.frame_from_camera.position;
                let normal = (eye - position).abs().max_position();
                let on_plane = |pixel| {
                    let ray = self.lens.ray(pixel);
                    let reach = (position - eye)[normal] / ray[normal];
                    (0.0..50.0).contains(&reach).then(|| ray * reach)
                };
                Rigid::new(position + on_plane(to)? - on_plane(self.start)?, rotation)
            }
        })
    }
}
