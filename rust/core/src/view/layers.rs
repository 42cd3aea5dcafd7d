//! Shares render layers between the first-person views of one world, as in split screen.

/// A view's two render layers, as bit masks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Layers {
    /// The layer of what only the view's own camera sees.
    pub owner: u32,
    /// The layer of what every other camera sees.
    pub others: u32,
}

impl Layers {
    pub const DEFAULT_NUMBERS: [i32; 2] = [19, 20];

    /// Takes the numbers of the owner's layer and the others'. An invalid pair gives the defaults.
    pub fn numbered(numbers: [i32; 2], problems: &mut Vec<String>) -> Self {
        let is_valid =
            numbers[0] != numbers[1] && numbers.iter().all(|number| (1..=20).contains(number));
        if !is_valid {
            problems.push("owner_layer and others_layer must be two different layers from 1 to 20. Until they are, 19 and 20 are used.".into());
        }
        let numbers = if is_valid {
            numbers
        } else {
            Self::DEFAULT_NUMBERS
        };
        let [owner, others] = numbers.map(|number| 1 << (number - 1));
        Self { owner, others }
    }

    fn both(self) -> u32 {
        self.owner | self.others
    }
}

/// The bits to turn on and off in a camera's cull mask.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MaskChange {
    pub on: u32,
    pub off: u32,
}

impl MaskChange {
    /// Replaces this change with `wanted` in `mask`, and returns the new mask. Afterwards `self` holds
    /// only the bits that differ from the game's, so that the game's own edits outlast it.
    pub fn replace(&mut self, mask: u32, wanted: Self) -> u32 {
        let games = mask & !self.on | self.off;
        let changed = (games | wanted.on) & !wanted.off;
        (self.on, self.off) = (changed & !games, games & !changed);
        changed
    }
}

struct Claim<View, World> {
    view: View,
    world: World,
    layers: Layers,
}

/// The layers of each view that is in first person, oldest first.
pub struct LayerClaims<View, World>(Vec<Claim<View, World>>);

impl<View, World> Default for LayerClaims<View, World> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<View: PartialEq, World: PartialEq> LayerClaims<View, World> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A view that already has a claim keeps its place in the order.
    pub fn claim(&mut self, view: View, world: World, layers: Layers) {
        let claim = Claim {
            view,
            world,
            layers,
        };
        match self.0.iter_mut().find(|known| known.view == claim.view) {
            Some(known) => *known = claim,
            None => self.0.push(claim),
        }
    }

    pub fn release(&mut self, view: &View) {
        self.0.retain(|claim| claim.view != *view);
    }

    /// The view's camera sees its own arms, and the bodies but not the arms of the others in its world.
    pub fn mask_for(&self, view: &View, world: &World) -> MaskChange {
        let own = self.layers_of(view);
        let mut change = MaskChange {
            on: own.owner,
            off: own.others,
        };
        for claim in &self.0 {
            if claim.view != *view && claim.world == *world {
                change.on |= claim.layers.others & !own.both();
                change.off |= claim.layers.owner & !own.both();
            }
        }
        change
    }

    /// The views in `world` that claimed one of this view's layers before it did.
    pub fn conflicts<'a>(
        &'a self,
        view: &'a View,
        world: &'a World,
    ) -> impl Iterator<Item = &'a View> {
        let own = self.layers_of(view).both();
        let earlier = self.0.iter().take_while(move |claim| claim.view != *view);
        earlier
            .filter(move |claim| claim.world == *world && claim.layers.both() & own != 0)
            .map(|claim| &claim.view)
    }

    fn layers_of(&self, view: &View) -> Layers {
        let claim = self.0.iter().find(|claim| claim.view == *view);
        claim.map(|claim| claim.layers).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn layers(owner: u32, others: u32) -> Layers {
        Layers { owner, others }
    }

    #[test]
    fn an_invalid_pair_of_numbers_gives_the_defaults_and_a_problem() {
        let mut problems = Vec::new();
        assert_eq!(Layers::numbered([1, 3], &mut problems), layers(1, 4));
        for numbers in [[2, 2], [0, 1], [1, 21]] {
            assert_eq!(
                Layers::numbered(numbers, &mut problems),
                layers(1 << 18, 1 << 19)
            );
        }
        assert_eq!(problems.len(), 3);
    }

    #[test]
    fn a_camera_sees_the_bodies_but_not_the_arms_of_others_in_its_world() {
        let mut claims = LayerClaims::default();
        claims.claim("left", 0, layers(1, 2));
        claims.claim("right", 0, layers(4, 8));
        claims.claim("elsewhere", 1, layers(16, 32));
        assert_eq!(
            claims.mask_for(&"left", &0),
            MaskChange {
                on: 1 | 8,
                off: 2 | 4
            }
        );
        claims.release(&"left");
        assert_eq!(claims.mask_for(&"left", &0), MaskChange { on: 8, off: 4 });
    }

    #[test]
    fn only_the_later_of_two_views_on_one_layer_has_a_conflict() {
        let mut claims = LayerClaims::default();
        for (view, world) in [("first", 0), ("elsewhere", 1), ("second", 0), ("first", 0)] {
            claims.claim(view, world, layers(1, 2));
        }
        assert_eq!(claims.conflicts(&"first", &0).count(), 0);
        assert_eq!(claims.conflicts(&"third person", &0).count(), 0);
        assert!(claims.conflicts(&"second", &0).eq([&"first"]));
        assert_eq!(claims.mask_for(&"second", &0), MaskChange { on: 1, off: 2 });
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn undoing_any_changes_gives_back_the_games_mask(games: u32, changes: Vec<(u32, u32)>) {
            let (mut applied, mut mask) = (MaskChange::default(), games);
            for (on, off) in changes {
                mask = applied.replace(mask, MaskChange { on, off });
                assert_eq!(mask, (games | on) & !off);
            }
            assert_eq!(applied.replace(mask, MaskChange::default()), games);
        }
    }
}
