//! A bound on what scripts can pile up. Each array and text has its own limit, but there can be very many.

use super::State;
use crate::engines::ohrrpgce::game::extra::{BYTES_MAX, Extra};

/// A unit of fuel pays for a few bytes at most, so adding up this seldom is soon enough.
const FUEL_BETWEEN_SUMS: i64 = 1 << 22;

impl State {
    /// Notes the fuel that a command took, and says whether the arrays and texts are now past their limit.
    pub fn is_overfull_after(&mut self, fuel: i64) -> bool {
        self.schedule.fuel_since_sum += fuel;
        if self.schedule.fuel_since_sum < FUEL_BETWEEN_SUMS {
            return false;
        }
        self.schedule.fuel_since_sum = 0;
        let slices = self.slices.all().map(|slice| slice.bytes());
        let items = self.menus.open.iter().flat_map(|menu| &menu.items);
        let items = items.map(|open| open.item.caption.len() + open.item.extra.bytes());
        let npcs = self.npcs.iter().map(|npc| &npc.extra);
        let others = npcs.chain(self.map.zones.values().map(|zone| &zone.extra)).map(Extra::bytes);
        slices.chain(items).chain(others).sum::<usize>() > BYTES_MAX
    }
}
