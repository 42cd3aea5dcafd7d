//! Plays the clips of the AnimationPlayers in an item's scenes, in step with the body's.

use godot::classes::animation::LoopMode;
use godot::classes::animation_mixer::AnimationCallbackModeProcess as Callback;
use godot::classes::{Animation, AnimationMixer, AnimationPlayer};
use godot::prelude::*;

use super::model_pair::ModelPair;
use crate::engine::node_ref::{NodeRef, descendants};
use crate::item::data::clip_source::{ClipSource, names_on_item};

/// One player, with what it was doing before.
struct Played {
    player: NodeRef<AnimationPlayer>,
    name: StringName,
    callback: Callback,
    speed: f32,
    /// A clip that was looping, such as an idle, and that comes back afterwards.
    resumed: Option<StringName>,
    /// Whether it has missed a step, as a first-person model does in third person.
    is_behind: bool,
}

/// Dropping this cuts the clips short.
#[derive(Default)]
pub struct ItemClips {
    played: Vec<Played>,
    time: f64,
}

/// The players that have a clip, each with its name for it.
pub struct Found(Vec<(Gd<AnimationPlayer>, StringName)>);

impl Found {
    /// A resource goes by its own name, and by the one that it has in the character's `mixer`.
    pub fn in_models(
        models: &ModelPair,
        source: &ClipSource,
        mixer: NodeRef<AnimationMixer>,
    ) -> Self {
        let (clip, names) = match source {
            ClipSource::Named(name) => (None, vec![name.to_string()]),
            ClipSource::Resource(clip) => {
                let in_mixer = mixer.get().map(|it| it.find_animation(clip).to_string());
                let own = clip.get_name().to_string();
                (Some(clip), in_mixer.into_iter().chain([own]).collect())
            }
        };
        let with_name = |player: Gd<AnimationPlayer>| {
            let own = clip.map(|clip| player.find_animation(clip));
            let given = names.iter().flat_map(|name| names_on_item(name));
            let mut names = own.into_iter().chain(given.map(StringName::from));
            let name = names.find(|name| !name.is_empty() && player.has_animation(name))?;
            Some((player, name))
        };
        let scenes = models.instances().into_iter().flatten();
        let players = scenes.flat_map(|scene| {
            let root = scene.clone().try_cast().ok();
            root.into_iter()
                .chain(descendants(&scene))
                .collect::<Vec<_>>()
        });
        Self(players.filter_map(with_name).collect())
    }

    pub fn clip(&self) -> Option<Gd<Animation>> {
        let (player, name) = self.0.first()?;
        player.get_animation(name)
    }

    /// Whether `source` is a resource of one of these players, and so is not meant for the body.
    pub fn owns(&self, source: &ClipSource) -> bool {
        let has = |clip| (self.0.iter()).any(|(it, _)| !it.find_animation(clip).is_empty());
        matches!(source, ClipSource::Resource(clip) if has(clip))
    }

    /// A player's signals may run user code.
    pub fn start(self) -> ItemClips {
        let players: Vec<_> = (self.0.iter())
            .map(|(player, name)| (NodeRef::to(player), name.clone()))
            .collect();
        let played = players.into_iter().filter_map(Played::start).collect();
        ItemClips { played, time: 0.0 }
    }
}

impl Played {
    fn start((node, name): (NodeRef<AnimationPlayer>, StringName)) -> Option<Self> {
        let mut player = node.in_tree()?;
        let playing = StringName::from(&player.get_current_animation().to_string());
        let played = Self {
            player: node,
            callback: player.get_callback_mode_process(),
            speed: player.get_speed_scale(),
            resumed: Some(playing).filter(|playing| loops(&player, playing)),
            is_behind: false,
            name,
        };
        player.set_callback_mode_process(Callback::MANUAL);
        player.set_speed_scale(1.0);
        player.stop_ex().keep_state(true).done();
        node.in_tree()?.play_ex().name(&played.name).done();
        Some(played)
    }

    fn hand_back(&self, is_cut_short: bool) -> Option<()> {
        let mut player = self.player.in_tree()?;
        player.set_callback_mode_process(self.callback);
        player.set_speed_scale(self.speed);
        if player.get_assigned_animation().to_string() != self.name.to_string() {
            // The item's own script has moved on to another clip.
            return None;
        }
        if is_cut_short || self.is_behind {
            let end = player.get_current_animation_length();
            let time = if is_cut_short { 0.0 } else { end };
            player.seek_ex(time).update(true).update_only(true).done();
            self.player.in_tree()?.stop_ex().keep_state(true).done();
        }
        let (mut player, resumed) = (self.player.in_tree()?, self.resumed.as_ref()?);
        if player.is_playing() && !loops(&player, &self.name) {
            player.queue(resumed);
        } else {
            player.play_ex().name(resumed).done();
        }
        Some(())
    }
}

fn loops(player: &Gd<AnimationPlayer>, name: &StringName) -> bool {
    let clip = (player.has_animation(name)).then(|| player.get_animation(name));
    clip.flatten()
        .is_some_and(|clip| clip.get_loop_mode() != LoopMode::NONE)
}

impl ItemClips {
    /// Plays on to `time`, in seconds. The clips' tracks may run user code.
    pub fn play_to(&mut self, time: f64) {
        let from = std::mem::replace(&mut self.time, time);
        for played in &mut self.played {
            let Some(mut player) = played.player.in_tree() else {
                continue;
            };
            if !player.can_process() {
                played.is_behind = true;
            } else if std::mem::take(&mut played.is_behind) {
                player.seek_ex(time).update(true).update_only(true).done();
            } else {
                player.advance(time - from);
            }
        }
    }

    /// Lets the clips run out by themselves.
    pub fn finish(mut self) {
        for played in self.played.drain(..) {
            played.hand_back(false);
        }
    }
}

impl Drop for ItemClips {
    fn drop(&mut self) {
        for played in &self.played {
            played.hand_back(true);
        }
    }
}
