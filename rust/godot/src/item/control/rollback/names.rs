//! The names by which every peer knows the items and the action in an `item_state`. No name loads a file.

use godot::classes::{Animation, AnimationMixer, AnimationPlayer, PackedScene};
use godot::prelude::*;
use ride_and_wield_core::state_bytes::ShortName;

use crate::engine::node_ref::descendants;
use crate::engine::recent::push_recent;
use crate::item::data::clip_source::{ClipSource, names_on_item};
use crate::item::data::component::HeldItemComponent;
use crate::item::data::item::{Content, NativeFirstPersonItemConfig as Config};

/// Far more items or clips than a character uses within the ticks that a library rewinds.
const KEPT: usize = 32;

#[derive(Clone)]
pub struct NamedClip {
    pub name: ShortName,
    pub source: ClipSource,
    pub clip: Gd<Animation>,
    /// Two items may each have a clip of that name.
    item: Option<Gd<Config>>,
}

/// What one character has used lately, the latest last.
#[derive(Default)]
pub struct Names {
    items: Vec<(ShortName, Gd<Config>)>,
    clips: Vec<NamedClip>,
}

/// A resource with no path has this name on this peer alone.
fn name_of_resource(resource: &Resource, otherwise: impl FnOnce() -> String) -> ShortName {
    let path = Some(resource.get_path().to_string()).filter(|path| !path.is_empty());
    ShortName::of(&path.unwrap_or_else(otherwise))
}

impl Names {
    pub fn of_item(&mut self, component: &HeldItemComponent, item: &Gd<Config>) -> ShortName {
        if let Some((name, _)) = self.items.iter().rfind(|(_, known)| known == item) {
            return *name;
        }
        let name = name_of_resource(item.upcast_ref(), || {
            match component.listed_items().find(|(_, listed)| listed == item) {
                Some((index, _)) => format!("listed {index}"),
                None => item.instance_id().to_string(),
            }
        });
        push_recent(&mut self.items, (name, item.clone()), KEPT);
        name
    }

    pub fn find_item(
        &mut self,
        component: &HeldItemComponent,
        name: ShortName,
    ) -> Option<Gd<Config>> {
        let known = self.items.iter().rfind(|(known, _)| *known == name);
        known.map(|(_, item)| item.clone()).or_else(|| {
            let mut items = component.listed_items().chain(component.carried());
            items
                .find(|(_, item)| self.of_item(component, item) == name)
                .map(|(_, item)| item)
        })
    }

    pub fn known_clip(
        &self,
        item: Option<&Gd<Config>>,
        is_it: impl Fn(&NamedClip) -> bool,
    ) -> Option<NamedClip> {
        self.clips
            .iter()
            .rfind(|it| it.item.as_ref() == item && is_it(it))
            .cloned()
    }

    pub fn keep_clip(&mut self, clip: NamedClip) {
        push_recent(&mut self.clips, clip, KEPT);
    }
}

/// The clips of the character's mixer, then those in the item's scenes. The item may not be on show
/// yet, so its scenes are instantiated for this, which runs their scripts' `_init`.
pub struct Clips {
    all: Vec<(String, Gd<Animation>)>,
    item: Option<Gd<Config>>,
}

impl Clips {
    pub fn of(component: &Gd<HeldItemComponent>, item: Option<Gd<Config>>) -> Self {
        let mut all = Vec::new();
        let mut add = |mixer: &AnimationMixer| {
            for name in mixer
                .get_animation_list()
                .as_slice()
                .iter()
                .map(GString::to_string)
            {
                all.extend(mixer.get_animation(&name).map(|clip| (name, clip)));
            }
        };
        let mixer = component.bind().setup().body.mixer;
        mixer.get().inspect(|mixer| add(mixer));
        let models = item.as_ref().map(|item| item.bind().models());
        for model in models.into_iter().flatten().flatten() {
            if let Content::Scene(scene) = model
                && let Some(root) = PackedScene::instantiate(&scene)
            {
                let own = root.clone().try_cast::<AnimationPlayer>().ok();
                own.into_iter()
                    .chain(descendants(&root))
                    .for_each(|player| add(&player));
                root.free();
            }
        }
        Self { all, item }
    }

    fn named(&self, name: ShortName, source: ClipSource, clip: &Gd<Animation>) -> NamedClip {
        NamedClip {
            name,
            source,
            clip: clip.clone(),
            item: self.item.clone(),
        }
    }

    pub fn by_source(&self, source: &ClipSource) -> Option<NamedClip> {
        let (name, clip) = match source {
            ClipSource::Resource(clip) => {
                let listed = self.all.iter().find(|(_, other)| other == clip);
                let unlisted = || name_of_resource(clip, || clip.instance_id().to_string());
                (
                    listed.map_or_else(unlisted, |(name, _)| ShortName::of(name)),
                    clip,
                )
            }
            ClipSource::Named(name) => {
                let name = name.to_string();
                let find = |name| self.all.iter().find(|(other, _)| other == name);
                let (name, clip) = names_on_item(&name).find_map(find)?;
                (ShortName::of(name), clip)
            }
        };
        Some(self.named(name, source.clone(), clip))
    }

    pub fn by_name(&self, wanted: ShortName) -> Option<NamedClip> {
        let (name, clip) = self
            .all
            .iter()
            .find(|(name, _)| ShortName::of(name) == wanted)?;
        Some(self.named(wanted, ClipSource::Named(name.into()), clip))
    }
}
