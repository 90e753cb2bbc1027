//! The `game_options` element.

use super::Compiler;
use super::lexer::{Kind, Token};
use crate::Result;
use crate::engines::megalo::program::version::{OPTIONS_MAX, TRAITS_MAX};
use crate::engines::megalo::program::{Builtin, UserOption, Version};

/// Options that take one word or number, and that no script can read.
const UNREADABLE: &str = "team_scoring_mode shortcuts_on_map equipment_on_map powerups_on_map
    turrets_on_map weapon_set vehicle_set";

const TITLE_UPDATE: &str = "tu1_always_spillover_damage tu1_armor_lock_stickies_remain
    tu1_attached_damage_bypass_shields tu1_active_camo_override_energy_curve
    tu1_sword_gun_clang_kills tu1_magnum_is_automatic tu1_headshot_weapon_reticule_bloom_multiplier
    tu1_armor_lock_damage_to_energy_transfer tu1_armor_lock_damage_to_energy_cap
    tu1_active_camo_override_energy_curve_min tu1_active_camo_override_energy_curve_max
    tu1_magnum_damage_multiplier tu1_magnum_fire_recovery_time_multiplier";

const TRAIT_SETS: &str = "base_player_traits respawn_traits red_powerup_traits blue_powerup_traits yellow_powerup_traits";

const TRAITS: &str = "damage_resistance body_recharge shield_recharge vampirism headshot_immunity
    body_multiplier shield_multiplier assassination_immunity damage_modifier melee_damage_modifier
    initial_primary_weapon initial_secondary_weapon initial_equipment initial_grenades
    recharging_grenades infinite_ammo bottomless_clip weapon_pickup drop_equipment
    infinite_equipment speed gravity vehicle_usage jump_modifier sprinting equipment_usage
    active_camo waypoint gamertag_visibility color tracker_mode tracker_range";

/// An option's values are stored in ten bits.
const VALUES: std::ops::RangeInclusive<i32> = -512..=511;

fn is_among(token: &Token, list: &str) -> bool {
    list.split_whitespace().any(|name| token.is(name))
}

impl Compiler<'_> {
    pub(super) fn game_option(&mut self) -> Result<()> {
        while self.cursor.eat("lock").or_else(|| self.cursor.eat("hide")).is_some() {}
        let keyword = self.cursor.operand("an option")?;
        match &*keyword.text.to_ascii_lowercase() {
            "override" => self.override_option(),
            "option" => self.user_option(&keyword, false),
            "ranged_option" => self.user_option(&keyword, true),
            "player_traits" => self.player_traits(&keyword),
            _ => Err(self.cursor.unknown(
                &keyword,
                "entry",
                ["override", "option", "ranged_option", "player_traits"],
            )),
        }
    }

    fn override_option(&mut self) -> Result<()> {
        let name = self.cursor.name()?;
        if let Some(builtin) = Builtin::settable().find(|builtin| name.is(builtin.name())) {
            let value = self.integer_in(builtin.range())?;
            self.program.options.set(builtin, value);
        } else if let Some(index) = self.option_named(&name) {
            self.choose(index)?;
        } else if is_among(&name, TRAIT_SETS) {
            self.entries(&name, Self::player_trait)?;
        } else if name.is("loadout_palette") {
            self.cursor.operand("a tier")?;
            self.declared_in(|this| &this.palettes, "loadout palette")?;
        } else if is_among(&name, TITLE_UPDATE) {
            self.cursor.operand("a value")?;
            self.available(&name, Version::Update..=Version::Mcc)?;
        } else if is_among(&name, UNREADABLE) {
            self.cursor.operand("a value")?;
        } else {
            let others = [UNREADABLE, TITLE_UPDATE, TRAIT_SETS, "loadout_palette"].into_iter();
            let known = Builtin::settable()
                .map(Builtin::name)
                .chain(others.flat_map(str::split_whitespace));
            return Err(self.cursor.unknown(&name, "game option", known));
        }
        Ok(())
    }

    /// A compiled base keeps only what the lobby calls each option, so that will do too.
    fn option_named(&self, token: &Token) -> Option<usize> {
        let options = &self.program.options.user;
        (options.iter().position(|option| *option.name == *token.text)).or_else(|| {
            options.iter().position(|option| option.title.eq_ignore_ascii_case(&token.text))
        })
    }

    fn choose(&mut self, index: usize) -> Result<()> {
        let token = self.cursor.operand("a value")?;
        let value = self.integer_of(&token)?;
        let option = &mut self.program.options.user[index];
        if !option.allows(value) {
            return Err(self.cursor.error(
                &token,
                format_args!("`{}` must be {}", option.name, option.describe_values()),
            ));
        }
        option.value = value;
        Ok(())
    }

    fn user_option(&mut self, keyword: &Token, ranged: bool) -> Result<()> {
        let name = self.cursor.operand("a name")?;
        if self.derived || name.kind == Kind::Text {
            return self.inherited_option(&name);
        }
        let mut option = UserOption { name: (*name.text).into(), ranged, ..UserOption::default() };
        let is_repeat = self.program.options.user.iter().any(|known| known.name == option.name);
        self.note_repeat(&name, is_repeat);
        let read = self.option_body(keyword, &mut option);
        let allows_default =
            option.values.contains(&option.value) || ranged && option.allows(option.value);
        if read.is_ok() && !allows_default {
            let message =
                format!("the default, {}, is not {}", option.value, option.describe_values());
            self.oddity("option-default", &name, message, "make the default one of its values");
        }
        if let Err(error) = read {
            self.report(error);
            self.skip_past_end();
        }
        self.room(&name, self.program.options.user.len(), OPTIONS_MAX, "options")?;
        self.program.options.user.push(option);
        Ok(())
    }

    fn option_body(&mut self, keyword: &Token, option: &mut UserOption) -> Result<()> {
        option.title = self.string()?;
        self.string()?;
        option.value = self.integer_in(VALUES)?;
        if option.ranged {
            option.values = vec![self.integer_in(VALUES)?, self.integer_in(VALUES)?];
            return self.cursor.eat("end").map(drop).ok_or_else(|| self.unclosed(keyword));
        }
        self.entries(keyword, |this| {
            option.values.push(this.integer_in(VALUES)?);
            this.string()?;
            this.string().map(drop)
        })
    }

    /// `option "Kill Points" 2`, which sets an option that a base declares.
    fn inherited_option(&mut self, name: &Token) -> Result<()> {
        let index = self.option_named(name);
        let is_short = self.cursor.peek().is_some_and(|next| self.integer_of(next).is_ok());
        match index {
            Some(index) if is_short => self.choose(index),
            _ if is_short => {
                let options = self.program.options.user.iter();
                Err(self.cursor.unknown(
                    name,
                    "option",
                    options.flat_map(|option| [&option.name, &option.title]),
                ))
            }
            _ => {
                self.skip_past_end();
                let error = self.cursor.error(name, "a file with a `base` cannot declare options");
                Err(error.help("set one of the base's with `option \"Name\" VALUE`"))
            }
        }
    }

    fn player_traits(&mut self, keyword: &Token) -> Result<()> {
        if self.derived {
            self.cursor.operand("a name")?;
        } else {
            self.declare(|this| &mut this.program.traits, TRAITS_MAX, "sets of traits")?;
        }
        for _name_then_description in 0..2 {
            if !(self.derived
                && self.cursor.peek().is_some_and(|next| next.is("end") || is_among(next, TRAITS)))
            {
                // The traits that follow can still be read.
                self.string().map(drop).unwrap_or_else(|error| self.report(error));
            }
        }
        self.entries(keyword, Self::player_trait)
    }

    fn player_trait(&mut self) -> Result<()> {
        let name = self.cursor.name()?;
        if !is_among(&name, TRAITS) {
            return Err(self.cursor.unknown(&name, "trait", TRAITS.split_whitespace()));
        }
        if name.is("initial_grenades") {
            self.grenades()
        } else {
            self.cursor.operand("a value").map(drop)
        }
    }

    /// `2 frag`, `none` or `default`.
    pub(super) fn grenades(&mut self) -> Result<()> {
        let count = self.cursor.operand("a count")?;
        if self.cursor.peek().is_some_and(|next| next.is_any(&["frag", "plasma", "each"])) {
            self.cursor.advance();
            self.integer_of(&count)?;
        }
        Ok(())
    }

    fn skip_past_end(&mut self) {
        self.cursor.skip_until(|token| token.is("end"));
        self.cursor.advance();
    }
}
