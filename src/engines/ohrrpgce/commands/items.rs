//! Money, items and equipment.

use super::party::{hero, hero_mut};
use super::{Arguments, Command, action, done, guess, query, test, world};
use crate::engines::ohrrpgce::game::bytes::At;
use crate::engines::ohrrpgce::machine::Play;
use crate::engines::ohrrpgce::machine::questions::Need;

pub(super) const COMMANDS: &[Command] = &[
    query(249, "partymoney", |play, _| Some(play.state.party.money)),
    action(250, "setmoney", |play, a| (a[0] >= 0).then(|| play.set_money(a[0]))),
    action(20, "getmoney", |play, a| {
        done(play.set_money(play.state.party.money.wrapping_add(a[0])))
    }),
    action(21, "losemoney", |play, a| {
        done(play.set_money(play.state.party.money.wrapping_sub(a[0]).max(0)))
    }),
    test(22, "paymoney", |play, a| {
        let left = play.state.party.money.wrapping_sub(a[0]);
        Some((left >= 0).then(|| play.set_money(left)).is_some())
    }),
    query(82, "inventory", |play, a| {
        let count = play.state.party.count(a[0]);
        play.offer_need(Need::Item(a[0]), count > 0);
        Some(count)
    }),
    action(17, "getitem", |play, a| {
        play.game.items.at(a[0])?;
        play.give_item(a[0], a[1]);
        done(play.party_changed())
    }),
    action(18, "deleteitem", |play, a| {
        play.take_item(a[0], a[1]);
        done(play.party_changed())
    }),
    query(547, "getitemmaximumstacksize", |play, a| play.stack_size(a[0])),
    query(440, "iteminslot", |play, a| {
        Some(play.state.inventory_slot(a[0])?.map_or(-1, |stack| stack.item))
    }),
    query(442, "itemcountinslot", |play, a| {
        Some(play.state.inventory_slot(a[0])?.map_or(0, |stack| stack.count))
    }),
    action(441, "setiteminslot", |play, a| {
        let count = if a[1] == -1 {
            0
        } else {
            play.state.inventory_slot(a[0])?.map_or(1, |stack| stack.count)
        };
        play.put_in_slot(a[0], a[1], count)
    }),
    action(443, "setitemcountinslot", |play, a| {
        let Some(stack) = play.state.inventory_slot(a[0])? else {
            return (a[1] == 0).then_some(());
        };
        (0..=play.stack_size(stack.item)?)
            .contains(&a[1])
            .then(|| play.put_in_slot(a[0], stack.item, a[1]))?
    }),
    guess(490, "useitem", |play, a| use_item(play, a[0])),
    guess(491, "useiteminslot", |play, a| {
        let stack = play.state.inventory_slot(a[0])??;
        let used = use_item(play, stack.item)?;
        let spent = used != 0 && play.game.items.at(stack.item)?.consumed;
        play.put_in_slot(a[0], stack.item, stack.count - i32::from(spent)).and(Some(used))
    }),
    query(91, "checkequipment", |play, a| {
        Some(hero(play, a).map_or(-1, |hero| hero.equipment[place(a)]))
    }),
    world(23, "unequip", |play, a| play.equip(a[0], place(a), -1)),
    world(24, "forceequip", |play, a| {
        play.game.items.at(a[2]).and_then(|_| play.equip(a[0], place(a), a[2]))
    }),
    query(60, "equipwhere", |play, a| {
        let (item, id) = (play.game.items.at(a[1])?, hero(play, a)?.id);
        Some(if item.wearers.get(id as usize) { item.slot } else { 0 })
    }),
    query(55, "getdefaultweapon", |play, a| Some(hero(play, a)?.default_weapon)),
    world(56, "setdefaultweapon", |play, a| {
        play.game.items.at(a[1])?;
        let hero = hero_mut(play, a)?;
        if hero.equipment[0] == std::mem::replace(&mut hero.default_weapon, a[1]) {
            hero.equipment[0] = a[1];
            play.equip(a[0], 0, a[1]);
        }
        Some(())
    }),
];

/// Scripts number the places for equipment from 1.
fn place(a: &Arguments) -> usize {
    a[1].clamp(1, 5) as usize - 1
}

/// An item that needs a target opens a screen, which the player is taken to cancel.
fn use_item(play: &mut Play, item: i32) -> Option<i32> {
    let record = play.game.items.at(item)?;
    if record.needs_target {
        return Some(play.assume("useitem", &[item], 0));
    }
    Some((record.text_box > 0).then(|| play.request_box(record.text_box)).is_some().into())
}
