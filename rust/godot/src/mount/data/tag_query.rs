//! `MountTagQuery`: a condition on tags, as a resource.

use godot::prelude::*;
use ride_and_wield_core::tag::TagQuery;

use crate::engine::node_ref::filled_slots;
use crate::engine::object_array::ObjectArray;
use crate::engine::tags;

/// How many queries one may hold at all depths together. It also ends a query that holds itself.
const MAX_QUERIES: usize = 256;

/// A condition on a set of tags.
///
/// Every list that is filled in must hold. A tag satisfies its ancestors: `State.Hurt.Leg`
/// satisfies `State.Hurt`. A query with nothing in it passes, and counts as no query.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct MountTagQuery {
    /// Each of these tags must be present.
    #[export]
    all_of: PackedStringArray,
    /// At least one of these tags must be present.
    #[export]
    any_of: PackedStringArray,
    /// None of these tags may be present.
    #[export]
    none_of: PackedStringArray,
    /// If there are any, at least one of these queries must also pass.
    #[export]
    alternatives: ObjectArray<MountTagQuery>,
}

#[godot_api]
impl MountTagQuery {
    /// Whether `tags` pass this query.
    #[func]
    fn matches(&self, tags: PackedStringArray) -> bool {
        self.to_query().matches(&tags::set(&tags))
    }
}

impl MountTagQuery {
    pub fn to_query(&self) -> TagQuery {
        self.read(&mut { MAX_QUERIES })
    }

    fn read(&self, budget: &mut usize) -> TagQuery {
        let alternative = |(_, query): (usize, Gd<Self>)| {
            *budget = budget.checked_sub(1)?;
            Some(query.bind().read(budget))
        };
        TagQuery {
            all_of: tags::set(&self.all_of),
            any_of: tags::set(&self.any_of),
            none_of: tags::set(&self.none_of),
            alternatives: filled_slots(&self.alternatives)
                .map_while(alternative)
                .collect(),
        }
    }
}
