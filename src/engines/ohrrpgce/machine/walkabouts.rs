//! The slices that show heroes and NPCs. Most games never look at them, so they are made only when a script first does.

use super::State;
use super::party::ACTIVE_SLOTS;
use super::slices::{SliceId, fixed};
use crate::engines::ohrrpgce::game::general::map_word;
use crate::engines::ohrrpgce::game::map::npc_word;
use crate::engines::ohrrpgce::game::point::{Point, TILE};
use crate::engines::ohrrpgce::game::slice::{Property, Shape, Slice};

const SPRITE_LOOKUP: i32 = -100_013;
const WALKABOUT_SPRITES: i32 = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Walkabout {
    /// By party slot.
    Hero(i32),
    Npc {
        map: usize,
        slot: usize,
    },
}

struct Look {
    who: Walkabout,
    layer: SliceId,
    position: Point,
    picture: i32,
    palette: i32,
}

impl State {
    pub fn walkabout_slice(&mut self, who: Walkabout) -> Option<SliceId> {
        self.show_walkabouts();
        let &(_, handle) =
            self.slices.walkabouts.as_ref()?.iter().find(|(shown, _)| *shown == who)?;
        self.slices.find(handle)
    }

    pub fn walkabout_of(&self, handle: i32) -> Option<Walkabout> {
        Some(self.slices.walkabouts.as_ref()?.iter().find(|&&(_, shown)| shown == handle)?.0)
    }

    /// From now on, heroes and NPCs have slices.
    pub fn show_walkabouts(&mut self) {
        self.slices.walkabouts.get_or_insert_default();
        self.place_walkabouts();
    }

    /// A map can have heroes and NPCs drawn together, from the top of the screen down.
    pub fn order_walkabouts(&mut self) {
        let order = if self.map.settings[map_word::WALKABOUT_ORDER] == 2 { 2 } else { 0 };
        if self.slices[fixed::WALKABOUTS][Property::AutoSort] != order {
            self.slices[fixed::WALKABOUTS][Property::AutoSort] = order;
        }
    }

    fn looks(&self) -> Vec<Look> {
        let heroes = self.party.members().enumerate().map(|(rank, (slot, hero))| {
            let (layer, position) = if slot < ACTIVE_SLOTS {
                (fixed::HERO_LAYER, self.hero(rank).position)
            } else {
                (fixed::RESERVE, Point::ZERO)
            };
            Look {
                who: Walkabout::Hero(slot),
                layer,
                position,
                picture: hero.pictures[1],
                palette: hero.palettes[1],
            }
        });
        let npcs = self.present_npcs().map(|npc| {
            let (who, words) = (
                Walkabout::Npc { map: self.map.number, slot: npc.slot },
                &self.definition(npc.id).0,
            );
            Look {
                who,
                layer: fixed::NPC_LAYER,
                position: npc.position,
                picture: words[npc_word::PICTURE],
                palette: words[npc_word::PALETTE],
            }
        });
        heroes.chain(npcs).collect()
    }

    /// Makes, moves and frees slices to match who is on the map.
    pub fn place_walkabouts(&mut self) {
        let Some(mut old) = self.slices.walkabouts.take() else { return };
        let mut shown = Vec::with_capacity(old.len());
        old.reverse();
        for look in self.looks() {
            let kept = old
                .iter()
                .rposition(|(who, _)| *who == look.who)
                .and_then(|index| self.slices.find(old.remove(index).1));
            if let Some(id) = kept.or_else(|| self.create_walkabout(look.layer)) {
                self.dress(id, &look);
                shown.push((look.who, self.slices.handle(id)));
            }
        }
        for (_, handle) in old {
            self.slices.find(handle).into_iter().for_each(|id| self.slices.free(id));
        }
        self.session.work += shown.len() as u64 * 2;
        self.schedule.fuel -= shown.len() as i64 * 8;
        self.slices.walkabouts = Some(shown);
    }

    fn create_walkabout(&mut self, layer: SliceId) -> Option<SliceId> {
        use Property::*;
        let size = [(Width, TILE), (Height, TILE)];
        let id =
            self.slices.create_protected(Slice::new(Shape::Container).with(&size), Some(layer))?;
        let standing = [
            (AlignX, 1),
            (AnchorX, 1),
            (AlignY, 2),
            (AnchorY, 2),
            (Lookup, SPRITE_LOOKUP),
            (SpriteType, WALKABOUT_SPRITES),
        ];
        self.slices
            .create_protected(Slice::new(Shape::Sprite).with(&size).with(&standing), Some(id))?;
        Some(id)
    }

    /// Writes only what differs, so that snapshots go on sharing the slices of a map where nobody moves.
    fn dress(&mut self, id: SliceId, look: &Look) {
        let sprite = self
            .slices
            .children(id)
            .find(|&child| self.slices[child][Property::Lookup] == SPRITE_LOOKUP)
            .unwrap_or(id);
        let wanted = [
            (id, Property::X, look.position.x),
            (id, Property::Y, look.position.y),
            (sprite, Property::SpriteSet, look.picture),
            (sprite, Property::Palette, look.palette),
        ];
        for (id, property, value) in wanted {
            if self.slices[id][property] != value {
                self.slices[id][property] = value;
            }
        }
    }
}
