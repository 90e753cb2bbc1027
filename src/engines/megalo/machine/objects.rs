//! Objects: making and deleting them, what carries what, and what is inside what.

use std::sync::Arc;

use super::World;
use crate::engines::megalo::program::layout::{self, Handle, NONE, STRIDE};
use crate::engines::megalo::program::words::OBJECT_TYPES;
use crate::engines::megalo::program::{Scope, Type};

/// The size of the game's own table.
pub const OBJECTS_MAX: usize = 2048;
/// How far along a chain of attachments two objects still count as being in one place.
const CARRIERS_MAX: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hand {
    Secondary,
    Primary,
    Equipment,
}

#[derive(Clone, Default)]
pub struct Object {
    pub name: Arc<str>,
    pub kind: i32,
    /// A bit for each filter that it matches, if its team does.
    pub filters: u16,
    /// It tells this object from earlier ones that had its record.
    pub serial: u32,
    /// It was on the map when the round began, or an input put it there.
    pub is_placed: bool,
    pub is_deleted: bool,
    pub is_dead: bool,
    pub has_script_data: bool,
    pub is_out_of_bounds: bool,
    pub is_in_use: bool,
    /// The player whose body it is.
    pub player: Handle,
    /// The body that holds it.
    pub holder: Handle,
    /// What it holds, by [`Hand`].
    pub hands: [Handle; 3],
    pub vehicle: Handle,
    /// Readings that a recording has given. Health and shields are cells, which scripts change.
    pub speed: Option<i32>,
    pub orientation: Option<i32>,
    pub is_vitality_known: bool,
}

impl Object {
    /// Its name without its number.
    pub fn stem(&self) -> &str {
        self.name.rsplit_once(':').map_or(&self.name, |(stem, _)| stem)
    }

    pub fn is_equipment(&self) -> bool {
        OBJECT_TYPES.name(self.kind).ends_with("_equipment")
    }

    /// Whether it is something that a gametype has players carry about.
    pub fn is_objective(&self) -> bool {
        let name = OBJECT_TYPES.name(self.kind);
        ["flag", "ball", "bomb", "data_core", "power_module"].iter().any(|end| name.ends_with(end))
    }

    /// Whether it is more than a marker on the map.
    pub fn is_portable(&self) -> bool {
        let name = OBJECT_TYPES.name(self.kind);
        !["area", "invisible", "zone", "stand", "destination", "station"]
            .iter()
            .any(|part| name.contains(part))
    }

    /// The first three types are the Spartan, the Elite and the Monitor.
    pub fn is_biped(&self) -> bool {
        (0..3).contains(&self.kind)
    }
}

#[inline]
fn slot(handle: Handle) -> usize {
    (handle as usize).wrapping_sub(layout::OBJECTS) / STRIDE
}

impl World {
    /// An object, if the handle is one's. It may have been deleted on this tick.
    #[inline]
    pub fn object(&self, handle: Handle) -> Option<&Object> {
        self.objects.get(slot(handle))?.as_ref()
    }

    #[inline]
    pub(super) fn object_mut(&mut self, handle: Handle) -> Option<&mut Object> {
        self.objects.get_mut(slot(handle))?.as_mut()
    }

    pub(super) fn change(&mut self, handle: Handle, change: impl FnOnce(&mut Object)) {
        if let Some(object) = self.object_mut(handle) {
            change(object);
        }
    }

    /// False only for an object that has been deleted.
    #[inline]
    pub fn exists(&self, handle: Handle) -> bool {
        (handle as usize) < layout::OBJECTS
            || self.object(handle).is_some_and(|object| !object.is_deleted)
    }

    #[inline]
    pub fn matches(&self, handle: Handle, filter: usize) -> bool {
        self.object(handle).is_some_and(|object| object.filters >> filter & 1 == 1)
            && (self.program.filters[filter].team)
                .is_none_or(|team| self.member(handle, layout::TEAM) == layout::team(team))
    }

    pub fn matching(&self, filter: usize) -> impl Iterator<Item = Handle> {
        self.order.iter().copied().filter(move |handle| self.matches(*handle, filter))
    }

    /// Makes an object named for its label or else its type, or gives `NONE` if the table is full.
    pub(super) fn create(&mut self, kind: i32, label: Option<&str>, user_data: i32) -> Handle {
        let stem: Arc<str> = label.map_or_else(|| OBJECT_TYPES.name(kind).into(), Arc::from);
        let number = self.made.get(&stem).map_or(1, |count| count + 1);
        let handle = self.create_named(format!("{stem}:{number}"), kind, label, user_data);
        if handle != NONE {
            self.made.insert(stem, number);
        }
        handle
    }

    pub(super) fn create_named(
        &mut self,
        name: String,
        kind: i32,
        label: Option<&str>,
        user_data: i32,
    ) -> Handle {
        let index = self.objects.iter().position(Option::is_none).unwrap_or(self.objects.len());
        if index == OBJECTS_MAX {
            return NONE;
        }
        if index == self.objects.len() {
            self.objects.push(None);
            self.cells.resize(self.cells.len() + STRIDE, 0);
        }
        let filters = self.program.filters.iter().rev().fold(0, |bits, filter| {
            let matches = filter.label.as_deref().is_none_or(|wanted| Some(wanted) == label)
                && filter.kind.is_none_or(|wanted| wanted == kind)
                && filter.user_data.is_none_or(|wanted| wanted == user_data);
            bits << 1 | u16::from(matches)
        });
        self.serial = self.serial.wrapping_add(1);
        self.objects[index] = Some(Object {
            name: name.into(),
            kind,
            filters,
            serial: self.serial,
            ..Object::default()
        });
        let handle = layout::object(index);
        self.initialize(handle);
        self.set_member(handle, layout::USER_DATA, user_data);
        self.set_member(handle, layout::TEAM, layout::team(layout::NEUTRAL));
        for percentage in
            [layout::HEALTH, layout::SHIELD, layout::HEALTH_MAX, layout::SHIELD_MAX, layout::POWER]
        {
            self.set_member(handle, percentage, 100);
        }
        let place =
            self.order.partition_point(|other| self.member(*other, layout::USER_DATA) <= user_data);
        self.order.insert(place, handle);
        self.disturb();
        handle
    }

    /// Whether a script can keep data on this player, team or object, which only so many objects can.
    #[inline]
    pub(super) fn claim(&mut self, handle: Handle) -> bool {
        if self.object(handle).is_none_or(|object| object.has_script_data) {
            return true;
        }
        let has_room = self.scripted_objects < self.program.version.scripted_objects();
        if has_room {
            self.scripted_objects += 1;
            self.change(handle, |object| object.has_script_data = true);
        }
        has_room
    }

    /// Deletes an object and all that is attached to it. Whatever named them reads `none`.
    pub(super) fn delete(&mut self, handle: Handle) {
        let mut doomed = vec![handle];
        while let Some(handle) = doomed.pop() {
            let Some(object) = self.object(handle).filter(|object| !object.is_deleted).cloned()
            else {
                continue;
            };
            self.release(handle);
            self.empty_hands(handle);
            self.unspawn(object.player, handle);
            self.scripted_objects -= usize::from(object.has_script_data);
            self.change(handle, |object| object.is_deleted = true);
            self.order.retain(|other| *other != handle);
            for index in 0..self.order.len() {
                let other = self.order[index];
                doomed.extend((self.member(other, layout::PARENT) == handle).then_some(other));
                if self.object(other).is_some_and(|rider| rider.vehicle == handle) {
                    self.release(other);
                }
            }
            self.forget(handle);
            self.deleted.push(handle);
        }
        self.disturb();
    }

    fn forget(&mut self, handle: Handle) {
        self.within.retain(|(object, area)| *object != handle && *area != handle);
        self.distances.retain(|(from, to), _| *from != handle && *to != handle);
        self.arrivals.remove(&handle);
        for death in self.deaths.iter_mut().filter(|death| death.object == handle) {
            death.object = NONE;
        }
        for player in &mut self.players {
            for held in [&mut player.target, &mut player.corpse] {
                *held = if *held == handle { NONE } else { *held };
            }
        }
        let members = Scope::ALL
            .map(|scope| self.program.variables(scope, Type::Object).len())
            .into_iter()
            .skip(1)
            .max();
        let members = (layout::TEAMS..self.cells.len())
            .step_by(STRIDE)
            .map(|record| (record + layout::member(Type::Object, 0), members.unwrap_or(0)));
        let others = [
            (layout::global(Type::Object, 0), 16),
            (layout::temporary(Type::Object, 0), 28),
            (layout::CONTEXT, 11),
        ];
        for (start, count) in members.chain(others) {
            self.cells[start..start + count]
                .iter_mut()
                .filter(|cell| **cell == handle)
                .for_each(|cell| *cell = NONE);
        }
    }

    pub(super) fn free_deleted(&mut self) {
        for handle in std::mem::take(&mut self.deleted) {
            self.objects[slot(handle)] = None;
            self.cells[handle as usize..][..STRIDE].fill(0);
            // The next object to have this record has written nothing yet.
            let record = handle as u32..handle as u32 + STRIDE as u32;
            self.journal.previous.retain(|write| !record.contains(&write.cell));
        }
    }

    /// An object, then whatever it is attached to, held by or riding in, and so on outwards.
    pub fn carriers(&self, handle: Handle) -> impl Iterator<Item = Handle> + Clone {
        std::iter::successors((handle != NONE).then_some(handle), |handle| {
            let object = self.object(*handle)?;
            [self.member(*handle, layout::PARENT), object.holder, object.vehicle]
                .into_iter()
                .find(|carrier| *carrier != NONE)
        })
    }

    /// Whether `carrier` can take `load` on without coming to carry itself.
    pub(super) fn can_carry(&self, carrier: Handle, load: Handle) -> bool {
        carrier != NONE && load != NONE && self.carriers(carrier).all(|outer| outer != load)
    }

    /// Whether the two move as one, or the first is known to be inside the second's area.
    pub fn is_near(&self, object: Handle, area: Handle) -> bool {
        let around = self.carriers(area).take(CARRIERS_MAX);
        self.carriers(object).take(CARRIERS_MAX).any(|inner| {
            around.clone().any(|outer| inner == outer || self.within.contains(&(inner, outer)))
        })
    }

    #[inline]
    pub fn is_in_area(&self, object: Handle, area: Handle) -> bool {
        self.member(area, layout::BOUNDED) != 0 && self.is_near(object, area)
    }

    pub(super) fn enter(&mut self, object: Handle, area: Handle) {
        if !self.within.contains(&(object, area)) {
            self.within.push((object, area));
        }
    }

    /// Leaves an object in the areas that another is in.
    pub(super) fn put_beside(&mut self, object: Handle, other: Handle) {
        let there: Vec<_> = self.carriers(other).collect();
        let areas = self.within.iter().filter(|(inside, _)| there.contains(inside));
        for area in areas.map(|(_, area)| *area).collect::<Vec<_>>() {
            self.enter(object, area);
        }
    }

    /// Parts an object from its carrier, and leaves it where it was. Says whether it had one.
    pub(super) fn release(&mut self, handle: Handle) -> bool {
        let Some(carrier) = self.carriers(handle).nth(1) else { return false };
        self.put_beside(handle, carrier);
        self.change(carrier, |carrier| {
            carrier.hands = carrier.hands.map(|held| if held == handle { NONE } else { held });
            if carrier.hands[Hand::Primary as usize] == NONE {
                carrier.hands.swap(Hand::Primary as usize, Hand::Secondary as usize);
            }
        });
        self.change(handle, |object| {
            (object.holder, object.vehicle, object.is_in_use) = (NONE, NONE, false)
        });
        self.set_member(handle, layout::PARENT, NONE);
        true
    }

    /// Takes an object away from its carrier and its areas, and everything out of its own area.
    pub(super) fn lift(&mut self, handle: Handle) {
        self.release(handle);
        self.change(handle, |object| object.is_out_of_bounds = false);
        self.within.retain(|(object, area)| *object != handle && *area != handle);
    }

    pub fn held(&self, body: Handle, hand: Hand) -> Handle {
        self.object(body).map_or(NONE, |body| body.hands[hand as usize])
    }

    /// The player who holds an object.
    pub fn holding_player(&self, handle: Handle) -> Handle {
        self.object(handle)
            .and_then(|object| self.object(object.holder))
            .map_or(NONE, |body| body.player)
    }

    /// Puts an object in a body's hands. If they are full, what was in hand is dropped.
    pub(super) fn hand_over(&mut self, body: Handle, item: Handle, to_hand: bool) {
        self.lift(item);
        let is_equipment = self.object(item).is_some_and(Object::is_equipment);
        if is_equipment {
            self.release(self.held(body, Hand::Equipment));
        } else if self.held(body, Hand::Secondary) != NONE {
            self.release(self.held(body, Hand::Primary));
        }
        self.change(item, |item| item.holder = body);
        self.change(body, |body| {
            let [_, primary, equipment] = body.hands;
            match is_equipment {
                true => body.hands[Hand::Equipment as usize] = item,
                false if to_hand || primary == NONE => body.hands = [primary, item, equipment],
                false => body.hands[Hand::Secondary as usize] = item,
            }
        });
    }

    pub(super) fn empty_hands(&mut self, body: Handle) {
        for held in self.object(body).map_or([NONE; 3], |body| body.hands) {
            self.release(held);
        }
    }

    pub(super) fn board(&mut self, body: Handle, vehicle: Handle) {
        self.release(body);
        self.change(body, |body| body.vehicle = vehicle);
    }
}
