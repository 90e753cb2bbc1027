//! Why a script did not run on this tick, for `why`.

use crate::Trace;
use crate::engines::ohrrpgce::game::Game;
use crate::engines::ohrrpgce::game::fields::{Field, Owner, TriggerKind};
use crate::engines::ohrrpgce::game::general::Suspend;
use crate::engines::ohrrpgce::game::map::{NpcId, npc_word};
use crate::engines::ohrrpgce::game::menu::item_word;
use crate::engines::ohrrpgce::game::point::Point;
use crate::engines::ohrrpgce::machine::State;
use crate::engines::ohrrpgce::machine::schedule::Wait;

/// How near a miss was, and the reason.
type Miss = (u8, String);

pub fn report(game: &Game, state: &State, trace: &mut Trace) {
    let (scripts, schedule) = (&game.scripts, &state.schedule);
    if let Some((top, wait)) = schedule.fibres.last().zip(schedule.top_wait()) {
        for fibre in schedule.fibres.iter().filter(|fibre| !fibre.started) {
            trace.miss(scripts.name(fibre.triggered.script), 95, || {
                format!(
                    "it was triggered, but is frozen under `{}`, which is waiting {}",
                    scripts.name(top.triggered.script),
                    waiting_for(wait)
                )
            });
        }
    }
    for queued in &schedule.queue {
        trace.miss(scripts.name(queued.script), 90, || match state.menus.stop_gameplay() {
            true => {
                "it was triggered, but stays queued while a menu that stops gameplay is open".into()
            }
            false => {
                "it was triggered after this tick's scripts had run, so it starts on the next tick"
                    .into()
            }
        });
    }
    for (id, timer) in state.timers.iter().enumerate() {
        if let Some(script) = scripts.script_of(timer.trigger).filter(|_| timer.speed >= 0) {
            let reason = || match timer.speed {
                0 => format!("timer {id} would run it, but was stopped at count {}", timer.count),
                _ if state.general.suspended(Suspend::Timers) => {
                    format!("timer {id} would run it, but timers are suspended")
                }
                speed => format!(
                    "timer {id} would run it, and is still at count {}, with {speed} ticks to each",
                    timer.count
                ),
            };
            trace.miss(
                scripts.name(script),
                if timer.speed == 0 { 85 } else { 80 - timer.count.clamp(0, 20) as u8 },
                reason,
            );
        }
    }
    // Most of a game is out of reach at any moment, and for the same reasons as on the last tick.
    let is_first = trace.starts_watching();
    for (script, setter) in is_first.then(|| game.timer_scripts()).into_iter().flatten() {
        // A script that sets its own timer again must have been started by something else.
        trace.miss(scripts.name(script), if script == setter { 4 } else { 5 }, || {
            format!(
                "it runs from a timer that `{}` sets, and that has not happened",
                scripts.name(setter)
            )
        });
    }
    for field in game.fields.iter().filter(|field| is_first || is_in_reach(state, field.owner)) {
        if let Some(name) = scripts
            .script_of(field.trigger)
            .map(|script| scripts.name(script))
            .filter(|name| trace.watches(name))
        {
            let (closeness, reason) = field_miss(game, state, field);
            trace.miss(name, closeness, || {
                format!(
                    "it is the {} script of {}, {reason}",
                    field.kind.name(),
                    game.describe(field.owner)
                )
            });
        }
    }
}

pub(super) fn waiting_for(wait: Wait) -> String {
    match wait {
        Wait::Ticks(left) => format!("{left} more ticks"),
        Wait::Hero(_) => "for a hero to stop".into(),
        Wait::Npc { .. } => "for an NPC to stop".into(),
        Wait::Everything => "for all movement to stop".into(),
        Wait::Key { .. } => "for a key".into(),
        Wait::Camera => "for the camera".into(),
        Wait::TextBox => "for the text box to close".into(),
        Wait::Battle => "for a battle".into(),
        Wait::Slice(_) | Wait::Dissolve(_) => "for a slice".into(),
        Wait::Forever => "for the game to end".into(),
    }
}

/// The first of these tag tests that fails, in words.
fn failed_tag(game: &Game, state: &State, tests: &[i32], blank_passes: bool) -> Option<String> {
    Some(match *tests.iter().find(|&&test| !state.test_tag(test, blank_passes))? {
        0 | 1 => "its condition is set to never".into(),
        test => format!(
            "{} is {}",
            game.describe_tag(test.unsigned_abs()),
            if test > 0 { "off" } else { "on" }
        ),
    })
}

fn is_in_reach(state: &State, owner: Owner) -> bool {
    match owner {
        Owner::Game => true,
        Owner::Npc { id, .. } if id.shared => true,
        Owner::Map(map) | Owner::Npc { map, .. } => map == state.map.number,
        Owner::TextBox(number) => state.text_box.is_some_and(|open| open.number == number),
        Owner::Menu(menu) | Owner::MenuItem { menu, .. } => {
            state.menus.open.iter().any(|open| open.number == menu as i32)
        }
        Owner::Vehicle(number) => state.ride.as_ref().is_some_and(|ride| ride.id == number as i32),
        Owner::Shop(_) => false,
    }
}

fn field_miss(game: &Game, state: &State, field: &Field) -> Miss {
    let in_reach = is_in_reach(state, field.owner);
    match field.owner {
        Owner::Map(_) | Owner::Npc { .. } if !in_reach => {
            (10, format!("and the hero is on {}", game.describe(Owner::Map(state.map.number))))
        }
        Owner::Npc { id, .. } => npc_miss(game, state, id),
        Owner::Game | Owner::Map(_) => map_miss(game, state, field),
        Owner::TextBox(number) => {
            let text_box = &game.boxes[number];
            let test = if field.kind == TriggerKind::TextBoxInstead {
                text_box.instead.tag
            } else {
                text_box.after.tag
            };
            match (failed_tag(game, state, &[test], false), in_reach) {
                (Some(failed), true) => (85, format!("which is showing, but {failed}")),
                (None, true) => (80, "which is showing, and has not been advanced".into()),
                (_, false) => (15, "which has not been opened".into()),
            }
        }
        Owner::Menu(_) | Owner::MenuItem { .. } if !in_reach => {
            (15, "and that menu is not open".into())
        }
        Owner::Menu(_) => (70, "which is open, and has not been closed".into()),
        Owner::MenuItem { menu, item } => match failed_tag(
            game,
            state,
            &item_word::TAGS.map(|word| game.menus[menu].items[item].words[word]),
            true,
        ) {
            Some(failed) => (75, format!("which is disabled: {failed}")),
            None => (70, "which has not been chosen".into()),
        },
        Owner::Vehicle(_) if in_reach => (70, "which the party is riding".into()),
        Owner::Vehicle(_) => (15, "which the party is not riding".into()),
        Owner::Shop(number) => (
            15,
            format!(
                "where the party has not stayed: the inn costs {}, and it has {}",
                game.shops[number].inn_price, state.party.money
            ),
        ),
    }
}

fn npc_miss(game: &Game, state: &State, id: NpcId) -> Miss {
    let words = &state.definition(id).0;
    let (flag, hero) = (words[npc_word::ONE_TIME_FLAG], state.hero(0).position.tile());
    let steps = |tile: Point| tile.x.abs_diff(hero.x).saturating_add(tile.y.abs_diff(hero.y));
    let Some(npc) =
        state.npcs.iter().filter(|npc| npc.id == id).min_by_key(|npc| steps(npc.position.tile()))
    else {
        return (20, "of which no copy is on the map".into());
    };
    let tile = npc.position.tile();
    // Of equal misses, the one with the hero nearest is the most telling.
    let nearness = 20 - steps(tile).min(20) as u8;
    if let Some(failed) = failed_tag(game, state, &npc_word::TAGS.map(|word| words[word]), true) {
        (60 + nearness, format!("which is hidden: {failed}"))
    } else if !npc.present {
        (
            60 + nearness,
            format!("which can be used only once, and one-time flag {flag} says that it has been"),
        )
    } else if !npc.usable {
        (60 + nearness, "which a script has made unusable".into())
    } else {
        (
            60 + nearness,
            format!("which is at {},{} while the hero is at {},{}", tile.x, tile.y, hero.x, hero.y),
        )
    }
}

fn map_miss(game: &Game, state: &State, field: &Field) -> Miss {
    let now = state.field(field.kind);
    if field.kind != TriggerKind::NewGame
        && game.scripts.decode(now) != game.scripts.decode(field.trigger)
    {
        let other =
            if now > 0 { format!("`{}`", game.scripts.subject(now)) } else { "no script".into() };
        return (40, format!("but here and now that trigger runs {other}"));
    }
    let reason = match field.kind {
        TriggerKind::OnKeypress if state.menus.stop_gameplay() => {
            return (70, "which is not triggered while a menu stops gameplay".into());
        }
        TriggerKind::OnKeypress
            if matches!(
                state.schedule.top_wait(),
                Some(Wait::Key { mutes_keypress: true, .. })
            ) =>
        {
            return (70, "which is not triggered while a script is in `wait for key`".into());
        }
        TriggerKind::MenuAction | TriggerKind::EachStep
            if state.general.suspended(Suspend::Player) =>
        {
            return (55, "and the player is suspended".into());
        }
        TriggerKind::OnKeypress => "and no key is down",
        TriggerKind::MenuAction => "and the menu key has not been pressed",
        TriggerKind::EachStep => "and the hero has not finished a step",
        TriggerKind::MapAutorun => "and the hero has not just arrived",
        TriggerKind::AfterBattle | TriggerKind::InsteadOfBattle => "and no battle has started",
        TriggerKind::Death => "and the party has not died",
        TriggerKind::LoadGame => "and no game has been loaded",
        TriggerKind::NewGame => "which runs only when a new game starts",
        _ => "and the party has not changed in that way",
    };
    (50, reason.into())
}
