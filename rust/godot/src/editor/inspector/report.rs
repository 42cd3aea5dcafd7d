//! The panel at the top of a resource's inspector. Resources have no configuration warnings, so
//! their problems are shown here, and for an animation set also which entry wins where.

use godot::classes::node::AutoTranslateMode;
use godot::classes::{IRichTextLabel, RichTextLabel};
use godot::prelude::*;
use ride_and_wield_core::tag::{Tag, builtin};

use super::winners::{self, Row};
use crate::editor::{scene, theme, watch};
use crate::engine::tags;
use crate::mount::data::animation_set::MountAnimationSet;

/// Each class with its methods that list problems.
const CHECKED: [(&str, &[&str]); 3] = [
    ("MountAnimationSet", &["validate"]),
    (
        "NativeFirstPersonItemConfig",
        &["validate_meshes", "validate_overlay"],
    ),
    ("UpperBodySolveSettings", &["validate"]),
];

#[derive(GodotClass)]
#[class(tool, no_init, internal, base = RichTextLabel)]
pub struct RideAndWieldReport {
    base: Base<RichTextLabel>,
    subject: InstanceId,
    checks: &'static [&'static str],
    revision: Option<u64>,
}

#[godot_api]
impl IRichTextLabel for RideAndWieldReport {
    #[func(gd_self)]
    fn process(mut this: Gd<Self>, _delta: f64) {
        let now = Some(watch::revision());
        if std::mem::replace(&mut this.bind_mut().revision, now) == now {
            return;
        }
        let (subject, checks) = (this.bind().subject, this.bind().checks);
        if let Ok(subject) = Gd::try_from_instance_id(subject) {
            write(&mut this.upcast(), subject, checks);
        }
    }
}

impl RideAndWieldReport {
    /// `None` for an object with nothing to report on.
    pub fn on(object: &Gd<Object>) -> Option<Gd<Self>> {
        let (_, checks) = CHECKED.iter().find(|(class, _)| object.is_class(*class))?;
        let mut report = Gd::from_init_fn(|base| Self {
            base,
            subject: object.instance_id(),
            checks,
            revision: None,
        });
        report.set_fit_content(true);
        report.set_selection_enabled(true);
        report.set_auto_translate_mode(AutoTranslateMode::DISABLED);
        Some(report)
    }
}

/// Names are added as text, never as BBCode.
fn write(label: &mut Gd<RichTextLabel>, mut subject: Gd<Object>, checks: &[&str]) {
    label.clear();
    let set = subject.clone().try_cast::<MountAnimationSet>().ok();
    if let Some(set) = &set {
        write_winners(label, &set.bind());
    }
    let mut is_empty = set.is_none();
    for check in checks {
        let problems: PackedStringArray = subject.call(*check, &[]).try_to().unwrap_or_default();
        for problem in problems.as_slice() {
            if !std::mem::take(&mut is_empty) {
                label.newline();
            }
            colored(label, &format!("• {problem}"), "warning_color");
        }
    }
    label.set_visible(!is_empty);
}

fn write_winners(label: &mut Gd<RichTextLabel>, set: &MountAnimationSet) {
    label.push_table(2);
    for column in 0..2 {
        label.set_table_column_expand(column, true);
    }
    for heading in ["Situation", "Plays"] {
        label.push_cell();
        colored(label, heading, "accent_color");
        label.pop();
    }
    for row in winners::table(&set.rules()) {
        label.push_cell();
        label.add_text(&situation(&row));
        label.pop();
        label.push_cell();
        for index in &row.outcome.conditional {
            label.add_text(&format!(
                "{} if its query passes, else ",
                entry_name(set, *index)
            ));
        }
        let fallback = match row.phase == *builtin::PHASE_SEATED {
            _ if set.fall_through => "next set",
            true => "posture",
            false => "slide",
        };
        match row.outcome.otherwise {
            Some(index) => colored(label, &entry_name(set, index), "success_color"),
            None => colored(label, fallback, "font_readonly_color"),
        }
        label.pop();
    }
    label.pop();
}

pub(super) fn colored(label: &mut Gd<RichTextLabel>, text: &str, theme_color: &str) {
    label.push_color(theme::color(theme_color));
    label.add_text(text);
    label.pop();
}

fn situation(row: &Row) -> String {
    let either = |tags: &[Tag]| tags.iter().map(tags::short).collect::<Vec<_>>().join("/");
    let mut parts = vec![
        tags::short(&row.phase).to_owned(),
        either(&row.sides),
        either(&row.roles),
    ];
    parts.retain(|part| !part.is_empty());
    parts.join(", ")
}

fn entry_name(set: &MountAnimationSet, index: usize) -> String {
    let name = set
        .entry(index)
        .and_then(|entry| scene::entry_title(&entry));
    name.map_or(format!("entry {index}"), |name| format!("{index}: {name}"))
}
