//! Copies what the display shows into a `Snapshot`.

use super::Presentation;
use crate::item::display::snapshot::{OffHand, Snapshot};

impl Presentation {
    pub fn snapshot(&self) -> Snapshot {
        let [blend_time, transition_time] = self.times();
        let shown = self.main.shown.as_ref();
        Snapshot {
            item: self.main.item().cloned(),
            handling: shown.map(|it| it.handling).unwrap_or_default(),
            feel: shown.and_then(|it| it.item.bind().feel.clone()),
            fitting: self.fitting.clone(),
            socket: (shown.and_then(|it| it.socket))
                .or(self.fitting.as_ref().map(|fitting| fitting.socket)),
            bounds: shown.and_then(|it| it.bounds),
            first_person_bounds: shown.and_then(|it| it.first_person_bounds),
            floating: self.floating,
            first_person: self.main.models.first_person(),
            world: self.main.models.world(),
            off_hand: self.off.as_ref().map(|off| {
                Box::new(OffHand {
                    first_person: off.models.first_person(),
                    world: off.models.world(),
                    shown: off.shown.clone(),
                })
            }),
            model_version: self.hands().map(|hand| hand.models.version()).sum::<u64>()
                + self.holsters_version,
            holsters: (self.holsters.as_ref().map(|it| it.root())).unwrap_or_default(),
            holstered: (self.holsters.as_ref().map(|it| it.seen())).unwrap_or_default(),
            lens: (shown.or(self.off_shown())).map(|it| it.look.lens()),
            layer: self
                .layer
                .as_ref()
                .and_then(|(_, layer)| layer.node())
                .into(),
            clip: self.overlay.clip(),
            action: self.action.as_ref().map(|action| action.clip.clone()),
            blend_time,
            transition_time,
        }
    }
}
