//! The party and its heroes, by slot: stats, levels and spells.

use std::sync::Arc;

use super::{Arguments, Command, action, done, query, test, world};
use crate::engines::ohrrpgce::game::Game;
use crate::engines::ohrrpgce::game::bytes::At;
use crate::engines::ohrrpgce::game::general::{General, Preference, word};
use crate::engines::ohrrpgce::game::records::STATS;
use crate::engines::ohrrpgce::machine::Play;
use crate::engines::ohrrpgce::machine::party::{ACTIVE_SLOTS, SLOTS};
use crate::engines::ohrrpgce::machine::questions::Need;
use crate::engines::ohrrpgce::machine::stats::{Hero, experience_for, level_mp, stat_at, whole};

/// The stat number that stands for the level.
const LEVEL: i32 = STATS as i32;

pub(super) const COMMANDS: &[Command] = &[
    query(66, "addhero", |play, a| Some(play.join(a[0]).unwrap_or(-1))),
    action(67, "deletehero", |play, a| play.dismiss(a[0])),
    query(715, "deleteherobyslot", |play, a| Some(play.remove_hero(a[0]).map_or(-1, |()| 0))),
    action(68, "swapouthero", |play, a| play.swap_out(a[0])),
    action(69, "swapinhero", |play, a| play.swap_in(a[0])),
    action(89, "swapbyposition", |play, a| {
        done(play.swap_slots(a[0].clamp(0, SLOTS - 1), a[1].clamp(0, SLOTS - 1)))
    }),
    world(71, "lockhero", |play, a| play.lock(a[0], true)),
    world(72, "unlockhero", |play, a| play.lock(a[0], false)),
    test(780, "heroislocked", |play, a| Some(hero(play, a)?.locked)),
    query(19, "leader", |play, _| Some(id_of_rank(play, 0))),
    query(134, "herobyrank", |play, a| Some(id_of_rank(play, a[0]))),
    query(133, "herobyslot", |play, a| Some(hero(play, a).map_or(-1, |hero| hero.id))),
    query(90, "findhero", |play, a| {
        let slot = play.state.party.find(a[0]);
        play.offer_need(Need::Hero(a[0]), slot.is_some());
        Some(slot.unwrap_or(-1))
    }),
    query(31, "rankincaterpillar", |play, a| {
        let rank = (0..ACTIVE_SLOTS).rfind(|&rank| a[0] >= 0 && id_of_rank(play, rank) == a[0]);
        play.offer_need(Need::Hero(a[0]), rank.is_some());
        Some(rank.unwrap_or(-1))
    }),
    query(70, "roominactiveparty", |play, _| {
        Some(ACTIVE_SLOTS - play.state.party.active_count() as i32)
    }),
    test(204, "getheroname", |play, a| {
        let name = play.state.party.hero(a[1]).map(|hero| hero.name.clone()).unwrap_or_default();
        play.state.strings.set(a[0], name).and(Some(true))
    }),
    test(205, "setheroname", |play, a| {
        let name = play.state.strings.text(a[0])?.to_vec();
        play.state.party_mut().hero_mut(a[1])?.name.clone_from(&name);
        play.state.schedule.batches.add("setheroname", &[a[1]], &name);
        Some(true)
    }),
    query(112, "getheropicture", |play, a| hero(play, a)?.pictures.at(a[1]).copied()),
    query(113, "getheropalette", |play, a| hero(play, a)?.palettes.at(a[1]).copied()),
    world(110, "setheropicture", |play, a| done(*hero_mut(play, a)?.pictures.at_mut(a[2])? = a[1])),
    world(111, "setheropalette", |play, a| done(*hero_mut(play, a)?.palettes.at_mut(a[2])? = a[1])),
    world(449, "resetheropicture", |play, a| {
        done(
            *hero_mut(play, a)?.pictures.at_mut(a[1])? =
                *hero(play, a)?.definition(play.game).pictures.at(a[1])?,
        )
    }),
    world(450, "resetheropalette", |play, a| {
        done(
            *hero_mut(play, a)?.palettes.at_mut(a[1])? =
                *hero(play, a)?.definition(play.game).palettes.at(a[1])?,
        )
    }),
    query(536, "getherohandx", |play, a| Some(hero(play, a)?.hands.at(a[1])?[0])),
    query(537, "getherohandy", |play, a| Some(hero(play, a)?.hands.at(a[1])?[1])),
    query(538, "getdefaultherohandx", |play, a| {
        Some(hero(play, a)?.definition(play.game).hands.at(a[1])?[0])
    }),
    query(539, "getdefaultherohandy", |play, a| {
        Some(hero(play, a)?.definition(play.game).hands.at(a[1])?[1])
    }),
    world(534, "setherohandx", |play, a| done(hero_mut(play, a)?.hands.at_mut(a[1])?[0] = a[2])),
    world(535, "setherohandy", |play, a| done(hero_mut(play, a)?.hands.at_mut(a[1])?[1] = a[2])),
    test(729, "getheroautobattle", |play, a| Some(hero(play, a)?.fights_alone)),
    world(728, "setheroautobattle", |play, a| done(hero_mut(play, a)?.fights_alone = a.flag(1))),
    query(64, "getherostat", |play, a| {
        hero(play, a).map_or(Some(0), |hero| stat(hero, a[1], a[2]))
    }),
    world(83, "setherostat", |play, a| {
        edit(play, a[0], |hero, game, general| set_stat(hero, game, general, a))
    }),
    query(813, "herobasestatatlevel", |play, a| {
        Some(stat_at(play.game.heroes.at(a[0])?, stat_number(a[1])?, a[2]))
    }),
    query(545, "getherostatcap", |play, a| {
        Some(play.state.general.0[word::STAT_CAPS + stat_number(a[0])?])
    }),
    world(546, "setherostatcap", |play, a| {
        play.state.general.0[word::STAT_CAPS + stat_number(a[0])?] =
            Some(a[1]).filter(|&cap| cap >= 0)?;
        done((0..SLOTS).for_each(|slot| {
            _ = edit(play, slot, |hero, game, general| done(hero.update_stats(game, general)))
        }))
    }),
    world(727, "healparty", |play, a| done(play.rest((a[0] != -2).then(|| a.flag(0))))),
    query(287, "getlevelmp", |play, a| {
        let hero = hero(play, a)?;
        if a.flag(2) { level_mp(hero.level) } else { hero.level_mp }.at(a[1]).copied()
    }),
    world(288, "setlevelmp", |play, a| done(*hero_mut(play, a)?.level_mp.at_mut(a[1])? = a[2])),
    test(741, "herouseslevelmp", |play, a| {
        Some(hero(play, a).is_some_and(|hero| hero.definition(play.game).uses_level_mp))
    }),
    world(183, "setherolevel", |play, a| {
        edit(play, a[0], |hero, game, general| {
            (a[1] >= 0).then(|| hero.set_level(game, general, a[1], a.flag(2)))
        })
    }),
    world(184, "giveexperience", |play, a| match a[0] {
        -1 => done(share_experience(play, a[1])),
        slot => {
            edit(play, slot, |hero, game, general| done(hero.gain_experience(game, general, a[1])))
        }
    }),
    world(272, "setexperience", |play, a| {
        edit(play, a[0], |hero, game, general| {
            let (mut fresh, before) =
                (Hero { level: 0, experience: 0, ..hero.clone() }, hero.level);
            fresh.gain_experience(game, general, Some(a[1]).filter(|&amount| amount >= 0)?);
            hero.set_level(game, general, fresh.level, a.flag(2));
            done(
                (hero.experience, hero.levels_gained) =
                    (fresh.experience, fresh.level.wrapping_sub(before)),
            )
        })
    }),
    query(185, "herolevelled", |play, a| Some(hero(play, a)?.levels_gained)),
    query(269, "totalexperience", |play, a| {
        let hero = hero(play, a)?;
        Some(
            experience_for(hero.level, hero.definition(play.game).experience_curve)
                .wrapping_add(hero.experience),
        )
    }),
    query(270, "experiencetolevel", |play, a| match a.or(1, -1) {
        -1 => Some(experience_for(a[0], 0.2)),
        slot => Some(experience_for(
            a[0],
            play.state.party.hero(slot)?.definition(play.game).experience_curve,
        )),
    }),
    query(271, "experiencetonextlevel", |play, a| {
        hero(play, a).map(|hero| hero.next_level_cost(play.game).wrapping_sub(hero.experience))
    }),
    world(445, "updateleveluplearning", |play, a| {
        edit(play, a[0], |hero, game, _| done(hero.learn_spells(game, a.flag(1))))
    }),
    query(469, "spellslearned", |play, a| just_learned(play, a, 0)),
    query(186, "spellslearnt", |play, a| just_learned(play, a, 1)),
    test(127, "teachspell", |play, a| {
        let slots = hero(play, a)?.open_spell_slots(play.game, a[1], 0);
        let hero = hero_mut(play, a)?;
        done(slots.iter().for_each(|&slot| hero.spells[slot] = a[1])).and(Some(!slots.is_empty()))
    })
    .batched(),
    test(128, "forgetspell", |play, a| {
        Some(
            hero_mut(play, a)?
                .spells
                .iter_mut()
                .filter(|spell| **spell == a[1])
                .map(std::mem::take)
                .count()
                > 0,
        )
    })
    .batched(),
    test(131, "knowsspell", |play, a| {
        Some(a[1] > 0 && hero(play, a).is_some_and(|hero| hero.spells.contains(&a[1])))
    }),
    test(132, "canlearnspell", |play, a| {
        Some(a[1] > 0 && !hero(play, a)?.open_spell_slots(play.game, a[1], a[2]).is_empty())
    }),
    query(129, "readspell", |play, a| Some(hero(play, a)?.spells[spell_slot(a)?])),
    world(130, "writespell", |play, a| {
        done(hero_mut(play, a)?.spells[spell_slot(a)?] = a[3].max(0))
    }),
];

pub(super) fn hero<'a>(play: &'a Play, a: &Arguments) -> Option<&'a Hero> {
    play.state.party.hero(a[0])
}

pub(super) fn hero_mut<'a>(play: &'a mut Play, a: &Arguments) -> Option<&'a mut Hero> {
    play.state.party_mut().hero_mut(a[0])
}

/// Changes a hero in a way that tags may depend on.
fn edit(
    play: &mut Play,
    slot: i32,
    change: impl FnOnce(&mut Hero, &Game, &General) -> Option<()>,
) -> Option<()> {
    change(Arc::make_mut(&mut play.state.party).hero_mut(slot)?, play.game, &play.state.general)?;
    done(play.party_changed())
}

fn id_of_rank(play: &Play, rank: i32) -> i32 {
    play.state.party.active().nth(rank as usize).map_or(-1, |(_, hero)| hero.id)
}

fn stat_number(stat: i32) -> Option<usize> {
    (0..LEVEL).contains(&stat).then_some(stat as usize)
}

fn spell_slot(a: &Arguments) -> Option<usize> {
    ((0..4).contains(&a[1]) && (0..24).contains(&a[2])).then(|| (a[1] * 24 + a[2]) as usize)
}

/// `kind` is 0 for the current value, 1 for the maximum and 2 for the base.
fn stat(hero: &Hero, stat: i32, kind: i32) -> Option<i32> {
    match stat {
        LEVEL => [hero.level, hero.levels_gained].at(kind).copied(),
        _ => [&hero.current, &hero.maximum, &hero.base].at(kind)?.at(stat).copied(),
    }
}

fn set_stat(hero: &mut Hero, game: &Game, general: &General, a: &Arguments) -> Option<()> {
    let value = a[2];
    match (a[1], a[3]) {
        (LEVEL, 0) => hero.level = value,
        (LEVEL, 1) => hero.levels_gained = value,
        (stat, 0) => *hero.current.at_mut(stat)? = value,
        (stat, 1) => {
            let old = std::mem::replace(hero.maximum.at_mut(stat)?, value);
            hero.base[stat as usize] =
                hero.base[stat as usize].wrapping_add(value.wrapping_sub(old));
        }
        (stat, 2) => {
            *hero.base.at_mut(stat)? = value;
            hero.update_maximum(game, general);
        }
        _ => return None,
    }
    Some(())
}

/// -1 asks how many there are.
fn just_learned(play: &Play, a: &Arguments, offset: i32) -> Option<i32> {
    let spells = &hero(play, a)?.spells_just_learned;
    Some(if a[1] == -1 {
        spells.len() as i32
    } else {
        spells.at(a[1]).map_or(0, |spell| spell - offset)
    })
}

fn share_experience(play: &mut Play, amount: i32) {
    let general = &play.state.general;
    let share = |slot, hero: &Hero| match hero.locked {
        _ if hero.current[0] <= 0 && !general.preference(Preference::DeadHeroesGainExperience) => {
            0.0
        }
        _ if slot < ACTIVE_SLOTS => 1.0,
        true => f64::from(general.0[word::LOCKED_RESERVE_SHARE]) / 100.0,
        false => f64::from(general.0[word::UNLOCKED_RESERVE_SHARE]) / 100.0,
    };
    let shares: Vec<(i32, f64)> =
        play.state.party.members().map(|(slot, hero)| (slot, share(slot, hero))).collect();
    let total: f64 = shares.iter().map(|&(_, share)| share).sum();
    let each = if total > 0.0 && !general.preference(Preference::UndividedExperience) {
        whole(f64::from(amount) / total)
    } else {
        amount
    };
    for (slot, share) in shares {
        edit(play, slot, |hero, game, general| {
            done(hero.gain_experience(game, general, whole(share * f64::from(each))))
        });
    }
}
