//! The preview's picture: a small world seen from outside, with a first-person inset and marks on top.

use glam::Vec2;
use godot::classes::control::{FocusMode, LayoutPreset, MouseFilter, SizeFlags};
use godot::classes::environment::{AmbientSource, BgMode};
use godot::classes::viewport::Msaa;
use godot::classes::{
    Camera3D, Control, CylinderMesh, DirectionalLight3D, Environment, IControl, InputEvent,
    InputEventMagnifyGesture, InputEventMouseButton, InputEventMouseMotion, Label, MeshInstance3D,
    ReferenceRect, StandardMaterial3D, SubViewport, SubViewportContainer, World3D,
};
use godot::global::{MouseButton, MouseButtonMask};
use godot::prelude::*;
use ride_and_wield_core::rigid::Rigid;
use ride_and_wield_core::view::layers::Layers;

use crate::editor::controls::add;
use crate::editor::theme::scaled;
use crate::engine::convert::ToEngine;

/// The vertical field of view from outside, in degrees.
pub const FOV: f32 = 28.0;
/// The most of the picture's width and height that the inset takes.
const INSET_SHARE: Vector2 = Vector2::new(0.4, 0.6);
const BACKDROP: Color = Color::from_rgb(0.36, 0.39, 0.44);
const OUTLINE: Color = Color::from_rgba(0.0, 0.0, 0.0, 0.65);

/// What the user did in the picture. Places are in its pixels.
pub enum Pointer {
    Press(Vec2),
    Release,
    Cancel,
    Move {
        to: Vec2,
        by: Vec2,
        is_held: bool,
    },
    /// In notches, away from the user.
    Scroll(f32),
}

#[derive(Clone, PartialEq)]
pub enum Mark {
    Line {
        points: Vec<Vec2>,
        width: f32,
        color: Color,
    },
    Dot {
        centre: Vec2,
        radius: f32,
        color: Color,
    },
    Text {
        centre: Vec2,
        text: &'static str,
        color: Color,
    },
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = Control)]
pub struct RideAndWieldItemView {
    base: Base<Control>,
    pointers: Vec<Pointer>,
    marks: Vec<Mark>,
}

fn pixel(point: Vector2) -> Vec2 {
    Vec2::new(point.x, point.y)
}

fn point(pixel: Vec2) -> Vector2 {
    Vector2::new(pixel.x, pixel.y)
}

/// The size of the inset in a picture of this size.
pub fn inset_size(size: Vector2) -> Vector2 {
    let (room, shape) = (size * INSET_SHARE, Vector2::new(16.0, 9.0));
    (shape * (room.x / shape.x).min(room.y / shape.y)).round()
}

#[godot_api]
impl IControl for RideAndWieldItemView {
    fn gui_input(&mut self, event: Gd<InputEvent>) {
        let pointer = match_class! { event.clone(),
            button @ InputEventMouseButton => match (button.get_button_index(), button.is_pressed()) {
                (MouseButton::LEFT, true) => Pointer::Press(pixel(button.get_position())),
                (MouseButton::LEFT, false) => Pointer::Release,
                (MouseButton::RIGHT, true) => Pointer::Cancel,
                (MouseButton::WHEEL_UP, true) => Pointer::Scroll(1.0),
                (MouseButton::WHEEL_DOWN, true) => Pointer::Scroll(-1.0),
                _ => return,
            },
            motion @ InputEventMouseMotion => Pointer::Move {
                to: pixel(motion.get_position()),
                by: pixel(motion.get_relative()),
                is_held: motion.get_button_mask() != MouseButtonMask::default(),
            },
            pinch @ InputEventMagnifyGesture => Pointer::Scroll((pinch.get_factor() - 1.0) * 8.0),
            _ => match event.is_action_pressed("ui_cancel") {
                true => Pointer::Cancel,
                false => return,
            },
        };
        self.pointers.push(pointer);
        self.base_mut().accept_event();
    }

    fn draw(&mut self) {
        let mut canvas: Gd<Control> = self.to_gd().upcast();
        let (font, font_size) = (
            canvas.get_theme_default_font(),
            canvas.get_theme_default_font_size(),
        );
        for mark in &self.marks {
            match mark {
                Mark::Line {
                    points,
                    width,
                    color,
                } => {
                    let points = points.iter().copied().map(point).collect();
                    canvas
                        .draw_polyline_ex(&points, *color)
                        .width(scaled(*width))
                        .antialiased(true)
                        .done();
                }
                Mark::Dot {
                    centre,
                    radius,
                    color,
                } => {
                    for (radius, color) in [(radius + 1.5, OUTLINE), (*radius, *color)] {
                        canvas
                            .draw_circle_ex(point(*centre), scaled(radius), color)
                            .antialiased(true)
                            .done();
                    }
                }
                Mark::Text {
                    centre,
                    text,
                    color,
                } => {
                    let Some(font) = &font else { continue };
                    let size = font.get_string_size_ex(*text).font_size(font_size).done();
                    let start = point(*centre) + size * Vector2::new(-0.5, 0.25);
                    let outline = canvas.draw_string_outline_ex(font, start, *text);
                    outline
                        .font_size(font_size)
                        .size(scaled(5.0) as i32)
                        .modulate(OUTLINE)
                        .done();
                    canvas
                        .draw_string_ex(font, start, *text)
                        .font_size(font_size)
                        .modulate(*color)
                        .done();
                }
            }
        }
    }
}

impl RideAndWieldItemView {
    pub fn take_pointers(&mut self) -> Vec<Pointer> {
        std::mem::take(&mut self.pointers)
    }

    pub fn show_marks(&mut self, marks: Vec<Mark>) {
        if self.marks != marks {
            self.marks = marks;
            self.base_mut().queue_redraw();
        }
    }
}

/// Two viewports on one lit world that is no part of any scene.
pub struct Studio {
    /// The character goes in here, where its camera is the current one.
    pub inset: Gd<SubViewport>,
    frame: Gd<SubViewportContainer>,
    camera: Gd<Camera3D>,
}

impl Studio {
    pub fn inside(view: &mut Gd<RideAndWieldItemView>) -> Self {
        let mut view: Gd<Control> = view.clone().upcast();
        view.set_v_size_flags(SizeFlags::EXPAND_FILL);
        view.set_custom_minimum_size(Vector2::new(scaled(240.0), scaled(280.0)));
        view.set_clip_contents(true);
        view.set_focus_mode(FocusMode::CLICK);
        let world = lit_world();
        let (mut behind, mut outside) = add_viewport(&mut view, "Outside", &world);
        behind.set_anchors_preset(LayoutPreset::FULL_RECT);
        behind.set_draw_behind_parent(true);
        let mut camera = add::<Camera3D>(&mut outside, "Camera");
        camera.set_fov(FOV);
        camera.set_near(0.02);
        camera.set_far(100.0);
        camera.set_cull_mask_value(Layers::DEFAULT_NUMBERS[0], false);
        furnish(&mut outside);

        let (mut frame, mut inset) = add_viewport(&mut view, "FirstPerson", &world);
        // The character's HUD is not drawn.
        inset.set_canvas_cull_mask(0);
        let mut border = add::<ReferenceRect>(&mut frame, "Border");
        border.set_anchors_preset(LayoutPreset::FULL_RECT);
        border.set_border_color(OUTLINE);
        border.set_border_width(scaled(2.0));
        border.set_mouse_filter(MouseFilter::IGNORE);
        add::<Label>(&mut frame, "Caption").set_text("First person");
        let mut crosshair = add::<ReferenceRect>(&mut frame, "Crosshair");
        crosshair.set_size(Vector2::splat(scaled(2.0)));
        crosshair
            .set_anchors_and_offsets_preset_ex(LayoutPreset::CENTER)
            .resize_mode(godot::classes::control::LayoutPresetMode::KEEP_SIZE)
            .done();
        crosshair.set_border_color(Color::WHITE);
        crosshair.set_mouse_filter(MouseFilter::IGNORE);
        Self {
            inset,
            frame,
            camera,
        }
    }

    /// Places the camera that looks from outside, and keeps the inset in its corner.
    pub fn look_from(&mut self, world_from_camera: Rigid) {
        self.camera.set_transform(world_from_camera.to_engine());
        let size = self.frame.get_parent_area_size();
        let inset = inset_size(size);
        self.frame.set_size(inset);
        self.frame.set_position(size - inset);
    }
}

fn add_viewport(
    parent: &mut Node,
    name: &str,
    world: &Gd<World3D>,
) -> (Gd<SubViewportContainer>, Gd<SubViewport>) {
    let mut frame = add::<SubViewportContainer>(parent, name);
    frame.set_stretch(true);
    frame.set_mouse_filter(MouseFilter::IGNORE);
    let mut viewport = add::<SubViewport>(&mut frame, &format!("{name}Viewport"));
    viewport.set_world_3d(world);
    viewport.set_disable_input(true);
    viewport.set_msaa_3d(Msaa::MSAA_4X);
    (frame, viewport)
}

fn lit_world() -> Gd<World3D> {
    let mut environment = Environment::new_gd();
    environment.set_background(BgMode::COLOR);
    environment.set_bg_color(BACKDROP);
    environment.set_ambient_source(AmbientSource::COLOR);
    environment.set_ambient_light_color(Color::WHITE);
    environment.set_ambient_light_energy(0.5);
    let mut world = World3D::new_gd();
    world.set_environment(&environment);
    world
}

fn furnish(viewport: &mut Node) {
    let mut sun = add::<DirectionalLight3D>(viewport, "Sun");
    sun.set_rotation_degrees(Vector3::new(-45.0, 110.0, 0.0));
    sun.set("light_energy", &0.8.to_variant());
    let mut paint = StandardMaterial3D::new_gd();
    paint.set_albedo(BACKDROP.darkened(0.2));
    let mut disc = CylinderMesh::new_gd();
    disc.set_top_radius(6.0);
    disc.set_bottom_radius(6.0);
    disc.set_height(0.002);
    disc.set_material(&paint);
    add::<MeshInstance3D>(viewport, "Floor").set_mesh(&disc);
}
