//! The elements that no script can see. They are checked, and then forgotten.

use super::Compiler;
use super::lexer::Token;
use crate::Result;
use crate::engines::megalo::program::Version;
use crate::engines::megalo::program::words::TEAMS;

const MODELS: [&str; 3] = ["spartan", "elite", "by_designator"];

const RATING_FIELDS: [&str; 14] = [
    "kill_weight",
    "assist_weight",
    "betrayal_weight",
    "death_weight",
    "loss_scalar",
    "rating_scale",
    "normalize_by_max_kills",
    "base_value",
    "range",
    "custom_stat_0",
    "custom_stat_1",
    "custom_stat_2",
    "custom_stat_3",
    "show_in_scoreboard",
];

impl Compiler<'_> {
    pub(super) fn lobby_element(&mut self, name: &str, keyword: &Token) -> Result<()> {
        match name {
            "engine_data" => self.entries(keyword, Self::engine_field),
            "teams" => self.entries(keyword, Self::teams_field),
            "loadout" => {
                self.declare(|this| &mut this.loadouts, 32, "loadouts")?;
                self.entries(keyword, Self::loadout_field)
            }
            "loadout_palette" => {
                self.declare(|this| &mut this.palettes, 16, "loadout palettes")?;
                self.entries(keyword, |this| {
                    this.cursor.choice("`item`", &["item"])?;
                    this.declared_in(|this| &this.loadouts, "loadout").map(drop)
                })
            }
            "requisition_palette" => {
                self.declare(|this| &mut this.requisitions, 8, "requisition palettes")?;
                self.entries(keyword, Self::requisition_field)?;
                self.available(keyword, Version::Alpha..=Version::Beta)
            }
            "map_permissions" => self.entries(keyword, |this| {
                this.cursor.choice("a field", &["default", "exception"])?;
                this.integer().map(drop)
            }),
            _ => self.entries(keyword, |this| {
                this.cursor.choice("a field", &RATING_FIELDS)?;
                this.decimal().map(drop)
            }),
        }
    }

    fn engine_field(&mut self) -> Result<()> {
        match self.cursor.choice("a field", &["name", "description", "icon", "category"])? {
            0 | 1 => self.unstored_string().map(drop),
            2 => self.integer().map(drop),
            _ => self.cursor.name().map(drop),
        }
    }

    fn teams_field(&mut self) -> Result<()> {
        let Some(team) = self.cursor.eat("team") else {
            return match self
                .cursor
                .choice("a field", &["model", "designator_switch_type", "team"])?
            {
                0 => self.cursor.choice("a model", &MODELS).map(drop),
                _ => self.cursor.choice("a way to switch", &["none", "random", "rotate"]).map(drop),
            };
        };
        self.entries(&team, |this| {
            match this
                .cursor
                .choice("a field", &["name", "designator", "model", "color", "fireteam_count"])?
            {
                0 => this.unstored_string().map(drop),
                1 => this.listed(&TEAMS).map(drop),
                2 => this.cursor.choice("a model", &MODELS).map(drop),
                3 => (0..3).try_for_each(|_| this.decimal().map(drop)),
                _ => this.integer().map(drop),
            }
        })
    }

    fn loadout_field(&mut self) -> Result<()> {
        match self.cursor.choice(
            "a field",
            &["grenades", "name", "primary_weapon", "backpack_weapon", "equipment"],
        )? {
            0 => self.grenades(),
            _ => self.cursor.operand("a name").map(drop),
        }
    }

    fn requisition_field(&mut self) -> Result<()> {
        let is_item = self.cursor.choice("a field", &["baseline", "item"])? == 1;
        self.cursor.operand("a name")?;
        if is_item {
            self.cursor.choice("`enabled` or `disabled`", &["enabled", "disabled"])?;
        }
        Ok(())
    }
}
