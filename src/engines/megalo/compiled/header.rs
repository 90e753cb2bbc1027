//! The part of a compiled gametype before its script: game options and strings.

use std::sync::Arc;

use super::Decoder;
use super::bits::{damaged, inflate};
use crate::Result;
use crate::engines::megalo::program::version::{OPTIONS_MAX, STRINGS_MAX, TRAITS_MAX};
use crate::engines::megalo::program::words::Wire;
use crate::engines::megalo::program::{Base, Builtin, UserOption};

const LANGUAGES: usize = 12;

/// Runs of options, each with its width in bits. What no script can read has no name.
const MATCH_OPTIONS: &[(&str, u32)] = &[
    ("", 1),
    ("teams_enabled", 1),
    ("", 2),
    ("perfection_enabled", 1),
    ("round_time_limit", 8),
    ("round_count", 5),
    ("early_victory_win_count", 4),
    ("sudden_death_time_limit", 7),
    ("grace_period_time_limit", 5),
    ("", 4),
    ("lives_per_round", 6),
    ("team_lives_per_round", 7),
    ("respawn_time", 8),
    ("suicide_respawn_penalty", 8),
    ("betrayal_respawn_penalty", 8),
    ("respawn_time_growth", 4),
    ("loadout_selection_time", 4),
    ("respawn_traits_duration", 6),
];
const SOCIAL_OPTIONS: &[(&str, u32)] = &[
    ("", 3),
    ("friendly_fire_enabled", 1),
    ("betrayal_booting_enabled", 1),
    ("enemy_voice_enabled", 1),
    ("open_channel_voice_enabled", 1),
    ("dead_player_voice_enabled", 1),
    ("indestructible_vehicles", 1),
    ("", 4),
    ("grenades_on_map", 1),
];
const POWERUP_OPTIONS: &[(&str, u32)] = &[
    ("red_powerup_duration", 7),
    ("blue_powerup_duration", 7),
    ("yellow_powerup_duration", 7),
    ("", 3),
];

impl Decoder<'_> {
    pub(super) fn header(&mut self) -> Result<()> {
        self.metadata()?;
        self.game_options()?;
        self.teams_and_loadouts()?;
        for index in 0..self.bits.count(5, TRAITS_MAX, "sets of traits")? {
            self.bits.skip(14)?;
            self.skip_traits()?;
            self.program.traits.push(format!("traits{index}").into());
        }
        let count = self.bits.count(5, OPTIONS_MAX, "options")?;
        let titles: Vec<_> = (0..count).map(|_| self.user_option()).collect::<Result<_>>()?;
        self.strings = self.string_table(7, 15, 15)?;
        for (option, title) in self.program.options.user.iter_mut().zip(titles) {
            option.title = self.strings.get(title).cloned().unwrap_or_default();
        }

        // The name, description and category; the icon; the maps allowed; the rating formula.
        self.bits.skip(7)?;
        for width in [9, 12, 9] {
            self.string_table(1, width, width)?;
        }
        self.bits.skip(10)?;
        let maps = self.bits.take(6)?;
        self.bits.skip(16 * maps + 1 + 15 * 32 + 1)?;

        self.program.options.set(Builtin::SCORE_TO_WIN, self.bits.signed(16)?);
        self.options(&[("fire_teams_enabled", 1), ("symmetric_gametype", 1)])?;
        // Which options the lobby locks and hides.
        self.bits.skip(2 * 1280 + 2 * 32)
    }

    fn metadata(&mut self) -> Result<()> {
        let bits = &mut self.bits;
        let file_type = bits.index(Wire::Biased(4))?;
        bits.skip(32 + 4 * 64)?;
        let (activity, mode) = (bits.index(Wire::Biased(3))?, bits.take(3)?);
        bits.skip(3 + 32 + 8)?;
        for _author in 0..2 {
            bits.skip(2 * 64)?;
            bits.skip_string(8, 16)?;
            bits.skip(1)?;
        }
        bits.skip_string(16, 128)?;
        bits.skip_string(16, 128)?;
        let of_file = match file_type {
            3 | 4 => 32,
            6 => 8,
            _ => 0,
        };
        let of_mode = [0, 52, 34].get(mode).unwrap_or(&0);
        bits.skip(of_file + if activity == 2 { 16 } else { 0 } + of_mode)
    }

    fn game_options(&mut self) -> Result<()> {
        self.options(MATCH_OPTIONS)?;
        self.skip_traits()?;
        self.options(SOCIAL_OPTIONS)?;
        self.skip_traits()?;
        self.bits.skip(16)?;
        (0..3).try_for_each(|_| self.skip_traits())?;
        self.options(POWERUP_OPTIONS)
    }

    fn options(&mut self, run: &[(&str, u32)]) -> Result<()> {
        for (name, width) in run {
            let value = self.bits.take(*width)? as i32;
            if let Some(builtin) = Builtin::named(name) {
                self.program
                    .options
                    .set(builtin, value - i32::from(builtin == Builtin::SUDDEN_DEATH));
            }
        }
        Ok(())
    }

    fn skip_traits(&mut self) -> Result<()> {
        self.bits.skip(94)?;
        let jump_height = if self.bits.flag()? { 9 } else { 0 };
        self.bits.skip(jump_height + 22)
    }

    fn teams_and_loadouts(&mut self) -> Result<()> {
        self.bits.skip(5)?;
        for _team in 0..8 {
            self.bits.skip(4)?;
            self.string_table(1, 5, 6)?;
            self.bits.skip(4 + 1 + 3 * 32 + 5)?;
        }
        self.bits.skip(2)?;
        for _loadout in 0..6 * 5 {
            self.bits.skip(1)?;
            self.bits.index(Wire::Optional(7))?;
            self.bits.skip(3 * 8 + 4)?;
        }
        Ok(())
    }

    /// Gives the index of its title, since the strings come later.
    fn user_option(&mut self) -> Result<usize> {
        let bits = &mut self.bits;
        let title = bits.take(7)?;
        bits.skip(7)?;
        let name = Base::Option(self.program.options.user.len()).plain_name().into();
        let mut option = UserOption { name, ranged: bits.flag()?, ..UserOption::default() };
        if option.ranged {
            bits.skip(10)?;
            option.values = vec![bits.signed(10)?, bits.signed(10)?];
            option.value = bits.signed(10)?;
        } else {
            bits.skip(3)?;
            for _ in 0..bits.take(4)? {
                option.values.push(bits.signed(10)?);
                bits.skip(14)?;
            }
            option.value = option.values.get(bits.take(3)?).copied().unwrap_or(0);
        }
        self.program.options.user.push(option);
        Ok(title)
    }

    /// Each string in English or, failing that, in the first language that has it.
    fn string_table(
        &mut self,
        count_bits: u32,
        offset_bits: u32,
        size_bits: u32,
    ) -> Result<Vec<Arc<str>>> {
        let bits = &mut self.bits;
        let mut offsets = vec![None; bits.count(count_bits, STRINGS_MAX, "strings")?];
        if offsets.is_empty() {
            return Ok(Vec::new());
        }
        for offset in &mut offsets {
            for _ in 0..LANGUAGES {
                if bits.flag()? {
                    offset.get_or_insert(bits.take(offset_bits)?);
                }
            }
        }
        let size = bits.take(size_bits)?;
        let buffer = if bits.flag()? {
            let packed = bits.take(size_bits)?;
            inflate(&bits.bytes(packed)?)?
        } else {
            bits.bytes(size)?
        };
        let string = |offset: Option<usize>| {
            let rest = buffer.get(offset.unwrap_or(buffer.len())..);
            let rest = rest.ok_or_else(|| damaged("a string starts outside its table"))?;
            Ok(String::from_utf8_lossy(rest.split(|byte| *byte == 0).next().unwrap_or(rest)).into())
        };
        offsets.into_iter().map(string).collect()
    }
}
