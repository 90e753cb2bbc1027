//! One hero: stats, levels, experience and spells.
//!
//! Where the game turns a fraction into a whole number, it rounds halves to even.

use crate::engines::ohrrpgce::game::Game;
use crate::engines::ohrrpgce::game::bytes::At;
use crate::engines::ohrrpgce::game::general::{General, Preference, word};
use crate::engines::ohrrpgce::game::records::{HeroDefinition, SPELL_SLOTS, STATS};

/// Far above the game's 99. Scripts can ask about any level, and each one costs a step.
pub const LEVEL_MAX: i32 = 10_000;

#[derive(Clone)]
pub struct Hero {
    pub id: i32,
    pub name: Vec<u8>,
    pub level: i32,
    pub levels_gained: i32,
    /// Since the last level.
    pub experience: i32,
    pub current: [i32; STATS],
    pub maximum: [i32; STATS],
    /// The maximum without equipment or caps.
    pub base: [i32; STATS],
    pub level_mp: [i32; 8],
    /// Attacks + 1.
    pub spells: [i32; SPELL_SLOTS],
    pub spells_just_learned: Vec<i32>,
    /// Items, or -1. The first is the weapon.
    pub equipment: [i32; 5],
    pub default_weapon: i32,
    pub pictures: [i32; 3],
    pub palettes: [i32; 3],
    pub hands: [[i32; 2]; 2],
    pub locked: bool,
    pub fights_alone: bool,
}

pub fn whole(number: f64) -> i32 {
    number.round_ties_even() as i32
}

pub fn stat_at(definition: &HeroDefinition, stat: usize, level: i32) -> i32 {
    let (first, last, at) = (
        f64::from(definition.stats_first[stat]),
        f64::from(definition.stats_last[stat]),
        f64::from(level),
    );
    if level < 0 {
        0
    } else {
        whole((0.8 + at / 50.0) * at * ((last - first) / 275.222) + first + 0.1)
    }
}

/// The experience that each level takes, from level 1.
pub fn level_costs(curve: f64) -> impl Iterator<Item = i32> {
    let next =
        move |&cost: &i32| Some(whole(f64::from(cost) * (1.0 + curve) + 5.0).clamp(1, 1_000_000));
    std::iter::successors(Some(30), next).take(LEVEL_MAX as usize)
}

pub fn experience_for(level: i32, curve: f64) -> i32 {
    level_costs(curve).take(level.max(0) as usize).fold(0, i32::wrapping_add)
}

/// Each level adds one use to a circle of spells, in rounds that reach one circle further each time.
pub fn level_mp(level: i32) -> [i32; 8] {
    let mut uses = [0; 8];
    let circles = (0..8).cycle().flat_map(|last| 0..=last);
    circles
        .take(level.clamp(-1, LEVEL_MAX).wrapping_add(1) as usize)
        .for_each(|circle| uses[circle] += 1);
    uses
}

impl Hero {
    pub fn new(game: &Game, general: &General, id: i32, party_level: i32) -> Self {
        let definition = &game.heroes[id as usize];
        let level = if definition.level < 0 { party_level } else { definition.level };
        let mut hero = Self {
            id,
            name: definition.name.clone(),
            level,
            levels_gained: 0,
            experience: 0,
            current: [0; STATS],
            maximum: [0; STATS],
            base: std::array::from_fn(|stat| stat_at(definition, stat, level)),
            level_mp: level_mp(level),
            spells: [0; SPELL_SLOTS],
            spells_just_learned: Vec::new(),
            equipment: [definition.weapon, -1, -1, -1, -1],
            default_weapon: definition.weapon,
            pictures: definition.pictures,
            palettes: definition.palettes,
            hands: definition.hands,
            locked: false,
            fights_alone: false,
        };
        hero.update_maximum(game, general);
        hero.current = hero.maximum;
        hero.learn_spells(game, false);
        hero.spells_just_learned.clear();
        hero
    }

    pub fn definition<'a>(&self, game: &'a Game) -> &'a HeroDefinition {
        &game.heroes[self.id as usize]
    }

    pub fn update_maximum(&mut self, game: &Game, general: &General) {
        for stat in 0..STATS {
            let bonus: i32 = self
                .equipment
                .iter()
                .filter_map(|&item| game.items.at(item))
                .map(|item| item.bonuses[stat])
                .sum();
            let cap =
                Some(general.0[word::STAT_CAPS + stat]).filter(|&cap| cap > 0).unwrap_or(i32::MAX);
            self.maximum[stat] = self.base[stat].saturating_add(bonus).min(cap);
        }
    }

    /// After a change of equipment or caps. HP and MP are not restored.
    pub fn update_stats(&mut self, game: &Game, general: &General) {
        self.update_maximum(game, general);
        self.current = std::array::from_fn(|stat| {
            if stat < 2 { self.current[stat].min(self.maximum[stat]) } else { self.maximum[stat] }
        });
    }

    pub fn next_level_cost(&self, game: &Game) -> i32 {
        level_costs(self.definition(game).experience_curve)
            .nth(self.level.max(0) as usize)
            .unwrap_or(i32::MAX)
    }

    pub fn set_level(&mut self, game: &Game, general: &General, level: i32, forgets: bool) {
        (self.levels_gained, self.level, self.experience) =
            (level.wrapping_sub(self.level), level, 0);
        self.grow(game, general, forgets);
    }

    pub fn gain_experience(&mut self, game: &Game, general: &General, amount: i32) {
        let cap = general.0[word::LEVEL_CAP].min(general.0[word::LEVEL_MAX]).min(LEVEL_MAX);
        let before = self.level;
        if self.level < cap {
            self.experience = self.experience.saturating_add(amount);
            let mut costs = level_costs(self.definition(game).experience_curve)
                .skip(self.level.max(0) as usize);
            while let Some(cost) = costs.next().filter(|&cost| cost <= self.experience) {
                self.level += 1;
                self.experience = if self.level < cap { self.experience - cost } else { 0 };
            }
        }
        self.levels_gained = self.level - before;
        self.grow(game, general, false);
    }

    /// Applies the levels just gained or lost.
    fn grow(&mut self, game: &Game, general: &General, forgets: bool) {
        self.spells_just_learned.clear();
        if self.levels_gained == 0 {
            return;
        }
        let (definition, before) =
            (self.definition(game), self.level.wrapping_sub(self.levels_gained));
        for (stat, base) in self.base.iter_mut().enumerate() {
            *base = base.wrapping_add(
                stat_at(definition, stat, self.level)
                    .wrapping_sub(stat_at(definition, stat, before)),
            );
        }
        let [hp, mp, ..] = self.current;
        self.update_maximum(game, general);
        self.current = self.maximum;
        if general.preference(Preference::LevelUpKeepsHp) {
            self.current[0] = hp;
        }
        if general.preference(Preference::LevelUpKeepsMp) {
            self.current[1] = mp;
        } else {
            self.level_mp = level_mp(self.level);
        }
        self.learn_spells(game, forgets);
    }

    pub fn learn_spells(&mut self, game: &Game, forgets: bool) {
        self.spells_just_learned.clear();
        for (known, spell) in self.spells.iter_mut().zip(&game.heroes[self.id as usize].spells) {
            let reached = spell.learned.saturating_sub(1) <= self.level;
            if *known == 0 && spell.attack > 0 && spell.learned > 0 && reached {
                *known = spell.attack;
                self.spells_just_learned.push(spell.attack);
            } else if forgets && *known == spell.attack && !reached {
                *known = 0;
            }
        }
    }

    /// The empty slots in which the hero's lists have this attack, to be learned in this way.
    pub fn open_spell_slots(&self, game: &Game, attack: i32, learned: i32) -> Vec<usize> {
        let spells = self.definition(game).spells.iter().enumerate();
        spells
            .filter(|&(slot, spell)| {
                self.spells[slot] == 0 && spell.attack == attack && spell.learned == learned
            })
            .map(|(slot, _)| slot)
            .collect()
    }
}
