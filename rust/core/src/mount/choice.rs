//! Choosing a seat and an entry point on one mount.

use super::Refusal;

/// One seat as the rider finds it. Offers are listed in seat order and known by their index.
#[derive(Clone, Debug, Default)]
pub struct SeatOffer {
    /// It has the wanted role, and is the named seat if the request names one.
    pub is_wanted: bool,
    pub is_available: bool,
    pub is_locked: bool,
    pub priority: i32,
    /// The usable entry points: each one's index among the seat's entries, and its distance from the rider.
    pub entries: Vec<(usize, f32)>,
    /// The offers that a shuffle connects it to.
    pub neighbours: Vec<usize>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct SeatRules {
    /// `None` for an instant request, which needs no entry point.
    pub reach: Option<f32>,
    pub names_seat: bool,
    pub allow_shuffle: bool,
}

/// The costly questions, asked only of candidates that would otherwise win.
pub trait Obstacles {
    fn is_blocked(&mut self, seat: usize, entry: usize) -> bool;
    fn is_vetoed(&mut self, seat: usize) -> bool;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choice {
    pub seat: usize,
    pub entry: Option<usize>,
    /// The wanted seat, when the rider goes in by a neighbour's door.
    pub then_shuffle_to: Option<usize>,
}

/// Among the free, wanted seats with an entry in reach: the highest priority, then the nearest entry,
/// then seat order. A refusal gives the reason of the seat that came closest to being usable.
pub fn choose_seat(
    offers: &[SeatOffer],
    rules: SeatRules,
    obstacles: &mut impl Obstacles,
) -> Result<Choice, Refusal> {
    let mut search = Search {
        offers,
        rules,
        obstacles,
        closest: Refusal::Full,
        verdicts: vec![None; offers.len()],
    };
    let wanted: Vec<usize> = (0..offers.len())
        .filter(|seat| offers[*seat].is_wanted && search.is_open(*seat))
        .collect();
    if let Some(choice) = search.best_entry_into(&wanted) {
        return Ok(choice);
    }
    if rules.allow_shuffle {
        let mut by_priority = wanted;
        by_priority.sort_by_key(|seat| std::cmp::Reverse(offers[*seat].priority));
        for seat in by_priority {
            let is_free = |other: &usize| {
                offers
                    .get(*other)
                    .is_some_and(|offer| offer.is_available && !offer.is_locked)
            };
            let neighbours: Vec<usize> = offers[seat]
                .neighbours
                .iter()
                .copied()
                .filter(is_free)
                .collect();
            if let Some(choice) = search
                .best_entry_into(&neighbours)
                .filter(|_| search.is_allowed(seat))
            {
                return Ok(Choice {
                    then_shuffle_to: Some(seat),
                    ..choice
                });
            }
        }
    }
    Err(search.closest)
}

struct Search<'a, O> {
    offers: &'a [SeatOffer],
    rules: SeatRules,
    obstacles: &'a mut O,
    closest: Refusal,
    /// The game's filter is asked once about each seat.
    verdicts: Vec<Option<bool>>,
}

impl<O: Obstacles> Search<'_, O> {
    fn refuse(&mut self, reason: Refusal) {
        use Refusal::{EntryBlocked, Full, Locked, NoRoute, SeatTaken, TooFar, Vetoed};
        let closeness = |reason| {
            [
                Full,
                SeatTaken,
                Locked,
                NoRoute,
                TooFar,
                EntryBlocked,
                Vetoed,
            ]
            .iter()
            .position(|known| *known == reason)
        };
        if closeness(reason) > closeness(self.closest) {
            self.closest = reason;
        }
    }

    fn is_open(&mut self, seat: usize) -> bool {
        let offer = &self.offers[seat];
        if !offer.is_available && self.rules.names_seat {
            self.refuse(Refusal::SeatTaken);
        } else if offer.is_available && offer.is_locked {
            self.refuse(Refusal::Locked);
        }
        offer.is_available && !offer.is_locked
    }

    fn is_allowed(&mut self, seat: usize) -> bool {
        let is_vetoed = *self.verdicts[seat].get_or_insert_with(|| self.obstacles.is_vetoed(seat));
        if is_vetoed {
            self.refuse(Refusal::Vetoed);
        }
        !is_vetoed
    }

    fn best_entry_into(&mut self, seats: &[usize]) -> Option<Choice> {
        let offers = self.offers;
        let mut candidates = Vec::new();
        for &seat in seats {
            let Some(reach) = self.rules.reach else {
                candidates.push((seat, None, 0.0));
                continue;
            };
            let entries = &offers[seat].entries;
            self.refuse(if entries.is_empty() {
                Refusal::NoRoute
            } else {
                Refusal::TooFar
            });
            let in_reach = entries.iter().filter(|(_, distance)| *distance <= reach);
            candidates.extend(in_reach.map(|(entry, distance)| (seat, Some(*entry), *distance)));
        }
        // Whole millimetres, so that rounding never overrules seat order between mirrored doors.
        candidates.sort_by_key(|(seat, _, distance)| {
            (
                std::cmp::Reverse(offers[*seat].priority),
                (distance * 1000.0).round() as i64,
                *seat,
            )
        });
        candidates.into_iter().find_map(|(seat, entry, _)| {
            if entry.is_some_and(|entry| self.obstacles.is_blocked(seat, entry)) {
                self.refuse(Refusal::EntryBlocked);
                return None;
            }
            self.is_allowed(seat).then_some(Choice {
                seat,
                entry,
                then_shuffle_to: None,
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Default)]
    struct Listed {
        blocked: Vec<usize>,
        vetoed: Vec<usize>,
    }

    impl Obstacles for Listed {
        fn is_blocked(&mut self, seat: usize, _: usize) -> bool {
            self.blocked.contains(&seat)
        }
        fn is_vetoed(&mut self, seat: usize) -> bool {
            self.vetoed.contains(&seat)
        }
    }

    const RULES: SeatRules = SeatRules {
        reach: Some(3.0),
        names_seat: false,
        allow_shuffle: false,
    };

    fn offer(priority: i32, distance: f32) -> SeatOffer {
        SeatOffer {
            is_wanted: true,
            is_available: true,
            priority,
            entries: vec![(0, distance)],
            ..SeatOffer::default()
        }
    }

    fn chosen(offers: &[SeatOffer], mut obstacles: Listed) -> Result<usize, Refusal> {
        choose_seat(offers, RULES, &mut obstacles).map(|choice| choice.seat)
    }

    #[test]
    fn priority_beats_distance_which_beats_order() {
        assert_eq!(
            chosen(
                &[offer(0, 1.0), offer(1, 2.0), offer(2, 4.0)],
                Listed::default()
            ),
            Ok(1)
        );
        assert_eq!(
            chosen(
                &[offer(0, 2.0), offer(0, 1.0), offer(0, 1.0)],
                Listed::default()
            ),
            Ok(1)
        );
    }

    #[test]
    fn the_refusal_comes_from_the_seat_that_came_closest() {
        let taken = SeatOffer {
            is_available: false,
            ..offer(0, 1.0)
        };
        let locked = SeatOffer {
            is_locked: true,
            ..offer(0, 1.0)
        };
        let offers = [
            taken,
            locked,
            offer(0, f32::NAN),
            offer(0, 1.0),
            offer(0, 1.0),
        ];
        let reasons = [
            Refusal::Full,
            Refusal::Locked,
            Refusal::TooFar,
            Refusal::EntryBlocked,
            Refusal::Vetoed,
        ];
        for (last, reason) in reasons.into_iter().enumerate() {
            assert_eq!(
                chosen(
                    &offers[..=last],
                    Listed {
                        blocked: vec![3],
                        vetoed: vec![4]
                    }
                ),
                Err(reason)
            );
        }
    }

    #[test]
    fn a_blocked_seat_is_reached_through_a_free_neighbour() {
        let offers = [
            SeatOffer {
                neighbours: vec![1],
                ..offer(0, 1.0)
            },
            SeatOffer {
                is_wanted: false,
                ..offer(0, 2.0)
            },
        ];
        let rules = SeatRules {
            allow_shuffle: true,
            ..RULES
        };
        let choice = choose_seat(
            &offers,
            rules,
            &mut Listed {
                blocked: vec![0],
                vetoed: vec![],
            },
        );
        assert_eq!(
            choice,
            Ok(Choice {
                seat: 1,
                entry: Some(0),
                then_shuffle_to: Some(0)
            })
        );
        let vetoed = choose_seat(
            &offers,
            rules,
            &mut Listed {
                blocked: vec![0],
                vetoed: vec![0],
            },
        );
        assert_eq!(vetoed, Err(Refusal::Vetoed));
    }
}
