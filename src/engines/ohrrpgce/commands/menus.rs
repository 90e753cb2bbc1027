//! Menus and their items.

use super::{Arguments, Command, action, batched, batched_query, done, query, test};
use crate::engines::ohrrpgce::game::bytes::{At, Bytes};
use crate::engines::ohrrpgce::game::menu::{MenuBit, MenuItem, item_word, menu_word};
use crate::engines::ohrrpgce::machine::Play;
use crate::engines::ohrrpgce::machine::menus::{ITEMS_MAX, OpenItem, OpenMenu};

pub(super) const COMMANDS: &[Command] = &[
    query(267, "mainmenu", |play, _| play.open_menu(0, false)),
    query(274, "openmenu", |play, a| {
        play.open_menu(Some(a[0]).filter(|&number| number >= 0)?, a.flag(1))
    }),
    query(279, "createmenu", |play, _| {
        let handle = play.open_menu(-1, true)?;
        menu(play, handle)?.words[menu_word::BITS] = 1 << MenuBit::GameplayContinues as i32;
        Some(handle)
    }),
    action(280, "closemenu", |play, a| play.close_menu(a[0], a.flag(1))),
    batched(282, "bringmenuforward", |play, a| {
        done(play.state.menus.raise(play.state.menus.find(a[0])?))
    }),
    query(281, "topmenu", |play, _| Some(handle(play.state.menus.open.last()))),
    query(289, "bottommenu", |play, _| Some(handle(play.state.menus.open.first()))),
    query(290, "previousmenu", |play, a| {
        Some(handle(play.state.menus.open[..play.state.menus.find(a[0])?].last()))
    }),
    query(291, "nextmenu", |play, a| {
        Some(handle(play.state.menus.open.get(play.state.menus.find(a[0])? + 1)))
    }),
    query(301, "findmenuid", |play, a| {
        Some(handle(play.state.menus.open.iter().rfind(|menu| menu.number == a[0])))
    }),
    query(298, "getmenuid", |play, a| Some(menu(play, a[0])?.number)),
    test(302, "menuisopen", |play, a| Some(play.state.menus.find(a[0]).is_some())),
    query(275, "readmenuint", |play, a| menu(play, a[0])?.words.at(a[1].wrapping_sub(1)).copied()),
    batched(276, "writemenuint", |play, a| {
        done(*menu(play, a[0])?.words.at_mut(a[1].wrapping_sub(1))? = a[2])
    }),
    query(688, "menuitemcount", |play, a| Some(menu(play, a[0])?.items.len() as i32)),
    query(689, "visiblemenuitemcount", |play, a| {
        Some(menu(play, a[0])?.items.iter().filter(|item| item.is_visible()).count() as i32)
    }),
    batched_query(283, "addmenuitem", |play, a| {
        let item = play.state.menus.new_item(MenuItem::read(Bytes(&[])));
        let (handle, menu) =
            (item.handle, menu(play, a[0]).filter(|menu| menu.items.len() < ITEMS_MAX)?);
        done(menu.items.push(item)).and(Some(handle))
    }),
    batched(284, "deletemenuitem", |play, a| {
        let (menu, item) = play.state.menus.find_item(a[0])?;
        done(play.state.menus.open[menu].items.remove(item))
    }),
    batched(299, "swapmenuitems", |play, a| {
        let [first, second] = [item(play, a[0])?.clone(), item(play, a[1])?.clone()];
        let places = [play.state.menus.find_item(a[0])?, play.state.menus.find_item(a[1])?];
        done(
            places
                .into_iter()
                .zip([second, first])
                .for_each(|((menu, item), other)| play.state.menus.open[menu].items[item] = other),
        )
    }),
    action(432, "usemenuitem", |play, a| {
        play.state.menus.find_item(a[0]).map(|(menu, item)| play.use_menu_item(menu, item))
    }),
    query(297, "parentmenu", |play, a| Some(parent(play, a[0])?.handle)),
    query(292, "menuitembyslot", |play, a| Some(by_slot(menu(play, a[0])?, a[1], a.flag(2)))),
    query(293, "previousmenuitem", |play, a| {
        Some(by_slot(parent(play, a[0])?, slot(play, a[0])? - 1, a.flag(1)))
    }),
    query(294, "nextmenuitem", |play, a| {
        Some(by_slot(parent(play, a[0])?, slot(play, a[0])? + 1, a.flag(1)))
    }),
    query(303, "menuitemslot", |play, a| slot(play, a[0])),
    query(517, "menuitembytrueslot", |play, a| {
        Some(menu(play, a[0])?.items.at(a[1]).map_or(0, |item| item.handle))
    }),
    query(518, "menuitemtrueslot", |play, a| Some(play.state.menus.find_item(a[0])?.1 as i32)),
    query(295, "selectedmenuitem", |play, a| {
        let menu =
            if a[0] == -1 { play.state.menus.open.last() } else { Some(&*menu(play, a[0])?) };
        Some(menu.and_then(|menu| menu.items.get(menu.cursor?)).map_or(0, |item| item.handle))
    }),
    test(296, "selectmenuitem", |play, a| {
        let (selectable, (menu, item)) =
            (refreshed(play, a)?.is_selectable(), play.state.menus.find_item(a[0])?);
        done(selectable.then(|| play.state.menus.open[menu].cursor = Some(item)))
            .and(Some(selectable))
    })
    .batched(),
    test(671, "menuitemselectable", |play, a| Some(refreshed(play, a)?.is_selectable())),
    test(672, "menuitemdisabled", |play, a| {
        Some(refreshed(play, a).is_none_or(|item| item.disabled))
    }),
    test(673, "menuitemvisible", |play, a| {
        Some(refreshed(play, a).is_none_or(|item| item.is_visible()))
    }),
    query(277, "readmenuitemint", |play, a| {
        let item = &item(play, a[0])?.item;
        extra_index(a).map_or(item.words.at(a[1]).copied(), |index| item.extra.get(index))
    }),
    batched(278, "writemenuitemint", |play, a| {
        let item = &mut item(play, a[0])?.item;
        match extra_index(a) {
            Some(index) => item.extra.set(index, a[2]),
            None => done(*item.words.at_mut(a[1])? = a[2]),
        }
    }),
    action(285, "getmenuitemcaption", |play, a| {
        let item = item(play, a[0])?.item.clone();
        play.state.strings.set(a[1], play.state.caption(play.game, &item))
    }),
    action(286, "setmenuitemcaption", |play, a| {
        let text = play.state.strings.text(a[1])?.to_vec();
        item(play, a[0])?.item.caption.clone_from(&text);
        done(play.state.schedule.batches.add("setmenuitemcaption", &[a[0]], &text))
    }),
    query(300, "findmenuitemcaption", |play, a| {
        let (wanted, first) = (
            play.state.strings.text(a[1])?,
            if a.flag(2) { slot(play, a[2])? as usize + 1 } else { 0 },
        );
        let mut later = play.state.menus.open[play.state.menus.find(a[0])?].slots().skip(first);
        let found = later.find(|item| {
            (item.is_visible() || !a.flag(3)) && play.state.caption(play.game, &item.item) == wanted
        });
        Some(found.map_or(0, |item| item.handle))
    }),
];

fn handle(menu: Option<&OpenMenu>) -> i32 {
    menu.map_or(0, |menu| menu.handle)
}

fn menu<'a>(play: &'a mut Play, handle: i32) -> Option<&'a mut OpenMenu> {
    let index = play.state.menus.find(handle)?;
    Some(&mut play.state.menus.open[index])
}

pub(super) fn item<'a>(play: &'a mut Play, handle: i32) -> Option<&'a mut OpenItem> {
    let (menu, index) = play.state.menus.find_item(handle)?;
    Some(&mut play.state.menus.open[menu].items[index])
}

/// An item, with what its tags and type now say about it.
fn refreshed<'a>(play: &'a mut Play, a: &Arguments) -> Option<&'a OpenItem> {
    let (menu, index) = play.state.menus.find_item(a[0])?;
    play.state.menus.open[menu].items[index].disabled =
        play.state.disables(&play.state.menus.open[menu].items[index].item);
    Some(&play.state.menus.open[menu].items[index])
}

fn parent<'a>(play: &'a Play, item: i32) -> Option<&'a OpenMenu> {
    Some(&play.state.menus.open[play.state.menus.find_item(item)?.0])
}

fn slot(play: &Play, item: i32) -> Option<i32> {
    parent(play, item)?.slots().position(|other| other.handle == item).map(|slot| slot as i32)
}

fn by_slot(menu: &OpenMenu, slot: i32, visible_only: bool) -> i32 {
    menu.slots()
        .nth(slot as usize)
        .filter(|item| item.is_visible() || !visible_only)
        .map_or(0, |item| item.handle)
}

fn extra_index(a: &Arguments) -> Option<i32> {
    Some(a[1].wrapping_sub(item_word::EXTRA as i32)).filter(|index| (0..3).contains(index))
}
