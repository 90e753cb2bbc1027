//! The settings of a run: the match's own, and the gametype's options.

use super::program::layout::PLAYER_COUNT;
use super::program::{Builtin, Options, Version};
use crate::{Error, Result, Setup};

#[derive(Clone, Copy)]
pub(super) struct Settings {
    pub players: usize,
    /// `random_player` picks one player, as the manual says, and not each in turn.
    pub picks_one: bool,
    /// The map is made from the gametype's filters, and not left empty.
    pub made_up_map: bool,
}

const OWN: [&str; 4] = ["players", "rules", "map", "version"];

impl Settings {
    pub fn read(setup: &Setup) -> Result<Self> {
        let players = setup.setting("players")?.unwrap_or(4);
        if players > PLAYER_COUNT {
            return Err(Error::new(format!(
                "setting `players={players}`: a match has at most {PLAYER_COUNT}"
            )));
        }
        Ok(Self {
            players,
            picks_one: setup.choice("rules", &[("game", false), ("manual", true)])?,
            made_up_map: setup.choice("map", &[("default", true), ("empty", false)])?,
        })
    }
}

pub(super) fn version(setup: &Setup) -> Result<Version> {
    setup.choice("version", &Version::NAMED)
}

/// The setting for one of a gametype's own options.
pub(super) fn option_key(name: &str) -> String {
    let name = name.to_ascii_lowercase();
    if OWN.contains(&&*name) || Builtin::named(&name).is_some() {
        format!("option_{name}")
    } else {
        name
    }
}

/// Changes the options that the run sets, as a lobby would.
pub(super) fn set_options(setup: &Setup, options: &mut Options) -> Result<()> {
    for builtin in Builtin::settable() {
        let range = builtin.range();
        let allowed = || format!("from {} to {}", range.start(), range.end());
        if let Some(value) = number(setup, builtin.name(), |value| range.contains(&value), allowed)?
        {
            options.set(builtin, value);
        }
    }
    for option in &mut options.user {
        let key = option_key(&option.name);
        if let Some(value) =
            number(setup, &key, |value| option.allows(value), || option.describe_values())?
        {
            option.value = value;
        }
    }
    Ok(())
}

fn number(
    setup: &Setup,
    key: &str,
    allows: impl Fn(i32) -> bool,
    allowed: impl Fn() -> String,
) -> Result<Option<i32>> {
    let Some(text) = setup.setting::<String>(key)? else { return Ok(None) };
    let value =
        text.parse().ok().or_else(|| text.to_ascii_lowercase().parse::<bool>().ok().map(i32::from));
    match value.filter(|value| allows(*value)) {
        None => Err(Error::new(format!("setting `{key}={text}`: it must be {}", allowed()))),
        value => Ok(value),
    }
}
