//! The tree of slices, and the handles by which scripts hold them.

use std::collections::BTreeSet;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use super::stats::whole;
use super::walkabouts::Walkabout;
use crate::Meter;
use crate::engines::ohrrpgce::game::Game;
use crate::engines::ohrrpgce::game::general::word;
use crate::engines::ohrrpgce::game::slice::{Collection, Property, Shape, Slice};

/// An index into the arena. It is reused once its slice is freed.
pub type SliceId = usize;

/// A handle is a marker bit, a count of how often its place has been reused, and the place.
const HANDLE_MARK: i32 = 1 << 30;
const PLACE_BITS: i32 = 17;
const SLICES_MAX: usize = 1 << PLACE_BITS;

/// The slices that every game has. They keep these places, and scripts cannot free or reparent them.
pub mod fixed {
    use super::SliceId;
    pub const ROOT: SliceId = 0;
    pub const MAP_ROOT: SliceId = 1;
    pub const SCRIPT_LAYER: SliceId = 3;
    pub const RESERVE: SliceId = 6;
    pub const WALKABOUTS: SliceId = 7;
    pub const NPC_LAYER: SliceId = 10;
    pub const HERO_LAYER: SliceId = 11;
    pub const COUNT: SliceId = 28;
}

#[derive(Clone)]
pub struct Node {
    pub slice: Slice,
    pub parent: Option<SliceId>,
    pub first: Option<SliceId>,
    pub last: Option<SliceId>,
    pub previous: Option<SliceId>,
    pub next: Option<SliceId>,
    pub protected: bool,
    /// The fractions of a pixel left over from moving towards a target.
    pub residue: [f64; 2],
}

#[derive(Clone, Default)]
struct Arena {
    places: Vec<(i32, Option<Node>)>,
    free: Vec<SliceId>,
}

#[derive(Clone, Default)]
pub struct Slices {
    arena: Arc<Arena>,
    /// The slices that may change by themselves, so that a tick need not visit the rest.
    lively: BTreeSet<SliceId>,
    /// The slices of heroes and NPCs, which are made only once a script has gone looking for one.
    pub walkabouts: Option<Vec<(Walkabout, i32)>>,
    /// The links that walks of the tree have followed, for which a command pays.
    pub effort: Meter,
}

impl Index<SliceId> for Slices {
    type Output = Slice;
    fn index(&self, id: SliceId) -> &Slice {
        &self.node(id).slice
    }
}

impl IndexMut<SliceId> for Slices {
    fn index_mut(&mut self, id: SliceId) -> &mut Slice {
        &mut self.node_mut(id).slice
    }
}

impl Slices {
    pub fn new(game: &Game) -> Self {
        use Shape::*;
        let mut slices = Self::default();
        let layers = (0..16).map(|layer| (Map, Some(fixed::MAP_ROOT), -101_000 - layer));
        let fixed = [
            (Special, None, -100_000),
            (Container, Some(fixed::ROOT), -100_008),
            (Sprite, Some(fixed::ROOT), -100_015),
            (Special, Some(fixed::ROOT), -100_005),
            (Special, Some(fixed::ROOT), -100_006),
            (Special, Some(fixed::ROOT), -100_007),
            (Special, Some(fixed::ROOT), -100_021),
            (Container, Some(fixed::MAP_ROOT), -100_010),
            (Map, Some(fixed::MAP_ROOT), -100_009),
            (Container, Some(fixed::MAP_ROOT), -100_020),
            (Container, Some(fixed::WALKABOUTS), -100_012),
            (Container, Some(fixed::WALKABOUTS), -100_011),
        ];
        let (width, height) =
            (game.general.0[word::SCREEN_WIDTH], game.general.0[word::SCREEN_HEIGHT]);
        for (shape, parent, lookup) in fixed.into_iter().chain(layers) {
            let slice = Slice::new(shape).with(&[
                (Property::Lookup, lookup),
                (Property::Fill, 1),
                (Property::Width, width),
                (Property::Height, height),
            ]);
            slices.create_protected(slice, parent);
        }
        slices[fixed::RESERVE][Property::Visible] = 0;
        slices
    }

    pub fn node(&self, id: SliceId) -> &Node {
        self.arena.places[id].1.as_ref().expect("links and checked handles lead to live slices")
    }

    pub fn node_mut(&mut self, id: SliceId) -> &mut Node {
        Arc::make_mut(&mut self.arena).places[id]
            .1
            .as_mut()
            .expect("links and checked handles lead to live slices")
    }

    pub fn handle(&self, id: SliceId) -> i32 {
        self.arena.places[id].0
    }

    pub fn find(&self, handle: i32) -> Option<SliceId> {
        let id = handle as usize % SLICES_MAX;
        self.arena
            .places
            .get(id)
            .is_some_and(|(current, node)| *current == handle && node.is_some())
            .then_some(id)
    }

    pub fn create(&mut self, slice: Slice, parent: Option<SliceId>) -> Option<SliceId> {
        let arena = Arc::make_mut(&mut self.arena);
        let id = arena.free.pop().or(Some(arena.places.len()).filter(|&id| id < SLICES_MAX))?;
        if id == arena.places.len() {
            arena.places.push((id as i32, None));
        }
        let (handle, node) = &mut arena.places[id];
        *handle = (handle.wrapping_add(1 << PLACE_BITS) & (HANDLE_MARK - 1)) | HANDLE_MARK;
        *node = Some(Node {
            slice,
            parent: None,
            first: None,
            last: None,
            previous: None,
            next: None,
            protected: false,
            residue: [0.0; 2],
        });
        if let Some(parent) = parent {
            self.link(id, parent, None);
        }
        self.wake(id);
        Some(id)
    }

    pub fn create_protected(&mut self, slice: Slice, parent: Option<SliceId>) -> Option<SliceId> {
        let id = self.create(slice, parent)?;
        self.node_mut(id).protected = true;
        Some(id)
    }

    /// Makes a whole tree, and returns its root.
    pub fn create_all(&mut self, collection: Collection, parent: SliceId) -> Option<SliceId> {
        let mut ids = Vec::new();
        for (own_parent, slice) in collection {
            ids.push(self.create(slice, Some(own_parent.map_or(parent, |index| ids[index])))?);
        }
        ids.first().copied()
    }

    /// Frees a slice and all under it.
    pub fn free(&mut self, root: SliceId) {
        let doomed: Vec<SliceId> = self.tree(root).collect();
        self.unlink(root);
        let arena = Arc::make_mut(&mut self.arena);
        for id in doomed {
            arena.places[id].1 = None;
            arena.free.push(id);
            self.lively.remove(&id);
        }
    }

    fn unlink(&mut self, id: SliceId) {
        let Node { parent: Some(parent), previous, next, .. } = *self.node(id) else { return };
        self.join(parent, previous, next);
    }

    /// Makes two children of a parent neighbours. `None` is the start or the end of the list.
    fn join(&mut self, parent: SliceId, previous: Option<SliceId>, next: Option<SliceId>) {
        match previous {
            Some(previous) => self.node_mut(previous).next = next,
            None => self.node_mut(parent).first = next,
        }
        match next {
            Some(next) => self.node_mut(next).previous = previous,
            None => self.node_mut(parent).last = previous,
        }
    }

    fn link(&mut self, id: SliceId, parent: SliceId, before: Option<SliceId>) {
        let previous = before.map_or(self.node(parent).last, |before| self.node(before).previous);
        self.node_mut(id).parent = Some(parent);
        self.join(parent, previous, Some(id));
        self.join(parent, Some(id), before);
    }

    /// Puts a slice among a parent's children, before one of them or else last. A slice cannot go under itself.
    pub fn place(&mut self, id: SliceId, parent: SliceId, before: Option<SliceId>) -> Option<()> {
        self.ancestry(parent).all(|ancestor| ancestor != id).then_some(())?;
        if before != Some(id) {
            self.unlink(id);
            self.link(id, parent, before);
        }
        Some(())
    }

    /// A slice, its parent, and so on to the root.
    pub fn ancestry(&self, id: SliceId) -> impl Iterator<Item = SliceId> {
        self.follow(Some(id), |node| node.parent)
    }

    pub fn children(&self, id: SliceId) -> impl Iterator<Item = SliceId> {
        self.follow(self.node(id).first, |node| node.next)
    }

    pub fn child_index(&self, id: SliceId) -> usize {
        self.follow(self.node(id).previous, |node| node.previous).count()
    }

    fn follow(
        &self,
        first: Option<SliceId>,
        link: impl Fn(&Node) -> Option<SliceId>,
    ) -> impl Iterator<Item = SliceId> {
        std::iter::successors(first, move |&id| link(self.node(id))).inspect(|_| self.effort.add(2))
    }

    pub fn all(&self) -> impl Iterator<Item = &Slice> {
        self.arena.places.iter().filter_map(|(_, node)| Some(&node.as_ref()?.slice))
    }

    /// The slice after this one in a walk of `root`'s tree that visits parents first.
    pub fn next_in_tree(&self, id: SliceId, root: SliceId, descends: bool) -> Option<SliceId> {
        self.effort.add(1);
        let sibling =
            || self.ancestry(id).take_while(|&id| id != root).find_map(|id| self.node(id).next);
        self.node(id).first.filter(|_| descends).or_else(sibling)
    }

    pub fn tree(&self, root: SliceId) -> impl Iterator<Item = SliceId> {
        std::iter::successors(Some(root), move |&id| self.next_in_tree(id, root, true))
    }

    /// A stable sort.
    pub fn sort_children(&mut self, parent: SliceId, key: impl Fn(&Slice) -> i32) {
        let mut children: Vec<SliceId> = self.children(parent).collect();
        if !children.is_sorted_by_key(|&id| key(&self[id])) {
            children.sort_by_key(|&id| key(&self[id]));
            for id in children {
                self.place(id, parent, None);
            }
        }
    }

    /// What a save keeps.
    pub fn script_layer_only(&self) -> Self {
        let mut kept = Self { walkabouts: None, ..self.clone() };
        for parent in (0..fixed::COUNT).filter(|&id| id != fixed::SCRIPT_LAYER) {
            self.children(parent).filter(|&id| id >= fixed::COUNT).for_each(|id| kept.free(id));
        }
        kept
    }

    /// To be called after a change that may make a slice move, dissolve, sort or select.
    pub fn wake(&mut self, id: SliceId) {
        let slice = &self[id];
        if slice.is_moving()
            || slice.shape == Shape::Select
            || slice[Property::DissolveTicks] > 0
            || slice[Property::AutoSort] != 0
        {
            self.lively.insert(id);
        } else {
            self.lively.remove(&id);
        }
    }

    pub fn advance(&mut self) {
        use Property::*;
        let moves = |&id: &SliceId| {
            self[id].is_moving()
                && self.ancestry(id).all(|id| self[id][Paused] == 0 && self[id][Template] == 0)
        };
        for id in self.lively.iter().copied().filter(moves).collect::<Vec<_>>() {
            let Node { slice, residue, .. } = self.node_mut(id);
            let axes =
                [(X, TargetX, VelocityX, VelocityTicksX), (Y, TargetY, VelocityY, VelocityTicksY)];
            for ((position, target, velocity, ticks), residue) in axes.into_iter().zip(residue) {
                if slice[TargetTicks] > 0 {
                    let share = *residue
                        + (f64::from(slice[target]) - f64::from(slice[position]))
                            / f64::from(slice[TargetTicks]);
                    *residue = share - share.round_ties_even();
                    slice[position] = if slice[TargetTicks] == 1 {
                        slice[target]
                    } else {
                        slice[position].wrapping_add(whole(share))
                    };
                }
                // A negative number of ticks is for ever.
                if slice[ticks] != 0 {
                    slice[position] = slice[position].wrapping_add(slice[velocity]);
                    slice[velocity] *= i32::from(slice[ticks] != 1);
                    slice[ticks] -= i32::from(slice[ticks] > 0);
                }
            }
            slice[TargetTicks] -= i32::from(slice[TargetTicks] > 0);
            self.wake(id);
        }
    }

    /// The changes that the game makes to slices as it draws them.
    pub fn draw(&mut self) {
        for id in self.lively.iter().copied().collect::<Vec<_>>() {
            if self[id][Property::DissolveTicks] > 0 {
                self[id][Property::DissolveTicks] -= 1;
                self.wake(id);
            }
            match self[id][Property::AutoSort] {
                1 => self.sort_children(id, |child| child[Property::SortOrder]),
                2 => self.sort_children(id, |child| child[Property::Y]),
                order @ 3..=5 => {
                    self.sort_children(id, |child| child.edge(super::layout::Axis::Y, order - 3))
                }
                _ => {}
            }
            if self[id].shape == Shape::Select {
                let shown = |index| i32::from(index == self[id][Property::Selected]);
                let wrong = (0..)
                    .zip(self.children(id))
                    .filter(|&(index, child)| self[child][Property::Visible] != shown(index));
                wrong
                    .collect::<Vec<_>>()
                    .into_iter()
                    .for_each(|(_, child)| self[child][Property::Visible] ^= 1);
            }
        }
    }
}
