//! The objects that a round starts with.

use std::sync::Arc;

use super::World;
use crate::engines::megalo::program::Does;
use crate::engines::megalo::program::actions::Deed;
use crate::engines::megalo::program::layout::{self, Handle, NEUTRAL, NONE};

/// The type `area`, which a labelled object has unless it is given another.
pub const AREA: i32 = 6;

#[derive(Clone)]
pub struct Placement {
    pub label: Option<Arc<str>>,
    pub kind: i32,
    pub team: Handle,
    pub user_data: i32,
}

impl World {
    /// A map on which each filter finds something.
    ///
    /// Scripts tell labelled objects apart by team and by `user_data`, so each label gets one for
    /// each side and a neutral one, numbered from 1. A bare type gets one object, unless the
    /// script makes its own: a stray flag would be taken for the real one.
    pub(super) fn default_map(&self) -> Vec<Placement> {
        let program = &self.program;
        let is_made = |kind: i32| {
            program
                .actions
                .iter()
                .any(|action| action.kind == Does::World(Deed::Create) && action.word(0) == kind)
        };
        let mut map = Vec::new();
        for filter in program.filters.iter().filter(|_| self.settings.made_up_map) {
            let count = match (&filter.label, filter.kind) {
                (Some(_), _) => 3,
                (None, Some(kind)) => usize::from(!is_made(kind)),
                (None, None) => usize::from(filter.team.is_some() || filter.user_data.is_some()),
            };
            map.extend((0..count.max(filter.min)).map(|index| Placement {
                label: filter.label.clone(),
                kind: filter.kind.unwrap_or(AREA),
                team: layout::team(filter.team.unwrap_or(if count == 3 && index < 2 {
                    index
                } else {
                    NEUTRAL
                })),
                user_data: filter.user_data.unwrap_or(index as i32 + 1),
            }));
        }
        map
    }

    pub(super) fn place(&mut self, placement: &Placement) -> Handle {
        let handle = self.create(placement.kind, placement.label.as_deref(), placement.user_data);
        if handle != NONE {
            self.set_member(handle, layout::TEAM, placement.team);
            self.set_member(handle, layout::BOUNDED, 1);
            self.change(handle, |object| object.is_placed = true);
        }
        handle
    }
}
