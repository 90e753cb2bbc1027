//! Reading the game's lists of items, attacks, enemies, formations and shops, and using an attack outside battle.

use std::sync::Arc;

use super::{Arguments, Command, action, done, guess, query, test, world};
use crate::engines::ohrrpgce::game::bytes::{At, Bytes};
use crate::engines::ohrrpgce::machine::Play;
use crate::engines::ohrrpgce::machine::stats::whole;

/// The words of an enemy's record that scripts may use.
const ENEMY_WORDS: std::ops::RangeInclusive<i32> = 0..=106;
const ENEMY_NAME_MAX: usize = 16;

pub(super) const COMMANDS: &[Command] = &[
    test(206, "getitemname", |play, a| store(play, a, play.game.items.at(a[1])?.name.clone())),
    test(557, "getitemdescription", |play, a| {
        store(play, a, play.game.items.at(a[1])?.description.clone())
    }),
    test(207, "getmapname", |play, a| store(play, a, play.game.maps.at(a[1])?.name.clone())),
    test(468, "readattackname", |play, a| {
        store(play, a, attack(play, a[1], -1)?.wide_string(24, 1, 10))
    }),
    test(208, "getattackname", |play, a| {
        store(play, a, attack(play, a[1], 1)?.wide_string(24, 1, 10))
    }),
    test(526, "getattackcaption", |play, a| {
        store(play, a, attack(play, a[1], -1)?.string(73, 38).to_vec())
    }),
    query(755, "getattackextra", |play, a| {
        attack(play, a[0], -1)?.words::<3>(353).at(a[1]).copied()
    }),
    action(567, "getscriptname", |play, a| {
        let name = play.game.scripts.name(play.game.scripts.script_of(a[1])?);
        play.state.strings.set(a[0], encoding_rs::mem::encode_latin1_lossy(name).into())
    }),
    query(230, "readenemydata", |play, a| enemy_word(play, a[0], a[1])),
    world(231, "writeenemydata", |play, a| {
        edit_enemy(play, a[0], a[1], Some(a[2].clamp(i16::MIN.into(), i16::MAX.into())))
    }),
    world(737, "resetenemydata", |play, a| edit_enemy(play, a[0], a[1], None)),
    action(712, "getenemyname", |play, a| {
        let letters = (1..=enemy_word(play, a[0], 0)?.min(ENEMY_NAME_MAX as i32))
            .filter_map(|word| enemy_word(play, a[0], word));
        let name = letters.map(|letter| letter as u8).collect();
        play.state.strings.set(a[1], name)
    }),
    world(713, "setenemyname", |play, a| {
        let name: Vec<i32> = play
            .state
            .strings
            .text(a[1])?
            .iter()
            .take(ENEMY_NAME_MAX)
            .map(|&letter| letter.into())
            .collect();
        (0..)
            .zip([name.len() as i32].into_iter().chain(name))
            .try_for_each(|(word, value)| edit_enemy(play, a[0], word, Some(value)))
    }),
    world(738, "resetenemyname", |play, a| {
        (0..=ENEMY_NAME_MAX as i32).try_for_each(|word| edit_enemy(play, a[0], word, None))
    }),
    query(318, "formationsetfrequency", |play, a| {
        Some(play.game.formation_sets.at(a[0].checked_sub(1)?)?.frequency)
    }),
    query(319, "formationprobability", |play, a| {
        let formations = &play.game.formation_sets.at(a[0].checked_sub(1)?)?.formations;
        let matches = formations.iter().filter(|&&formation| formation == a[1]).count();
        Some(whole(100.0 * matches as f64 / formations.len().max(1) as f64))
    }),
    test(761, "isshopbuymenuempty", |play, a| has_nothing(play, a[0], false)),
    test(762, "isshophiremenuempty", |play, a| has_nothing(play, a[0], true)),
    guess(467, "mapcure", |play, a| cure(play, attack(play, a[0], -1)?, a)),
    guess(304, "outsidebattlecure", |play, a| cure(play, attack(play, a[0], 0)?, a)),
];

fn store(play: &mut Play, a: &Arguments, text: Vec<u8>) -> Option<bool> {
    play.state.strings.set(a[0], text).and(Some(true))
}

/// Nothing is ever bought or hired, so a shop's stock stays as it began.
fn has_nothing(play: &Play, shop: i32, heroes: bool) -> Option<bool> {
    let mut wares = play.game.shops.at(shop)?.wares.iter();
    Some(!wares.any(|ware| ware.is_hero == heroes && play.state.test_tag(ware.tag, true)))
}

/// Commands of different ages number attacks from 1, 0 or -1.
fn attack<'a>(play: &Play<'a>, number: i32, offset: i32) -> Option<Bytes<'a>> {
    Some(Bytes(&play.game.attacks.at(number.checked_add(offset)?)?.0))
}

fn enemy_word(play: &Play, enemy: i32, word: i32) -> Option<i32> {
    let record = Bytes(play.game.enemies.at(enemy).filter(|_| ENEMY_WORDS.contains(&word))?);
    Some(
        play.state
            .battles
            .enemy_edits
            .get(&(enemy, word))
            .copied()
            .unwrap_or(record.word(word as usize)),
    )
}

fn edit_enemy(play: &mut Play, enemy: i32, word: i32, value: Option<i32>) -> Option<()> {
    enemy_word(play, enemy, word)?;
    let edits = Arc::make_mut(&mut play.state.battles.enemy_edits);
    match value {
        Some(value) => done(edits.insert((enemy, word), value)),
        None => done(edits.remove(&(enemy, word))),
    }
}

/// An attack that sets a stat to a percentage is worked out. The damage of any other is an assumption, 0 unless it is answered.
fn cure(play: &mut Play, attack: Bytes, a: &Arguments) -> Option<i32> {
    let [targets, _, formula] = attack.words(3);
    let (percent, stat, is_damage) = (100 + attack.word(11), attack.word(18), attack.bit(65, 5));
    let hero = play.state.party.hero(a[1])?;
    let (current, maximum) = (*hero.current.at(stat)?, *hero.maximum.at(stat)?);
    let hits = match targets {
        10 | 15 => hero.current[0] <= 0,
        4 | 14 | 16 => true,
        _ => hero.current[0] > 0,
    };
    if hits {
        let share = |of: i32| whole(f64::from(of) * f64::from(percent) / 100.0);
        let value = match formula {
            4 => current,
            5 if !is_damage => share(maximum),
            6 if !is_damage => share(current),
            _ => current.saturating_sub(play.assume("mapcure", a.from(0), 0)),
        };
        let limit = if attack.bit(20, 58) { i32::MAX } else { maximum.max(current) };
        play.state.party_mut().hero_mut(a[1])?.current[stat as usize] = value.min(limit).max(0);
    }
    play.check_for_death();
    done(play.party_changed()).and(Some(hits.into()))
}
