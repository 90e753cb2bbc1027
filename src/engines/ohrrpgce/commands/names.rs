//! What the game calls stats, keys and slices, for scripts that show them to the player.

use super::{Command, action, guess, test};
use crate::engines::ohrrpgce::game::bytes::At;
use crate::engines::ohrrpgce::key_names;

/// These follow the twelve stats that a game can rename.
const REGISTERS: [&str; 4] = ["poison", "regen", "stun", "mute"];

/// The game's own slices on the map, by lookup code from -100,000 down.
const OWN_SLICES: &str = "root,textbox text,textbox portrait,textbox choice0,textbox choice1,script layer,textbox layer,\
    string layer,maproot,obsolete overhead,walkabout layer,hero layer,npc layer,walkabout sprite,walkabout shadow,backdrop,\
    textbox box,textbox portrait box,textbox choice box,textbox root,map overlay,reserve";

pub(super) const COMMANDS: &[Command] = &[
    test(749, "getstatname", |play, a| {
        let stats = &play.game.stat_names;
        let register = REGISTERS.at(a[1].wrapping_sub(stats.len() as i32));
        let register = register.map(|name| format!("{name} register").into());
        let name = stats.at(a[1]).cloned().or(register);
        let exists = name.is_some();
        play.state.strings.set(a[0], name.unwrap_or_default()).and(Some(exists))
    }),
    action(692, "getscancodename", |play, a| {
        play.state.strings.set(a[0], key_names::shown(a[1], a.flag(2))?.into())
    }),
    guess(708, "getslicelookupname", |play, a| {
        let name = match a[1] {
            0 => Some(Vec::new()),
            code @ 1.. => play.game.lookup_names.at(code).filter(|name| !name.is_empty()).cloned(),
            -99..=-1 => None,
            code @ -100_021..=-100_000 => {
                OWN_SLICES.split(',').nth((-100_000 - code) as usize).map(Vec::from)
            }
            code @ -101_015..=-101_000 => Some(format!("map layer{}", -101_000 - code).into()),
            // The others belong to screens that are not modelled.
            code => {
                play.assume("getslicelookupname", &[code], 0);
                None
            }
        };
        let stand_in = || if a.flag(2) { format!("Lookup{}", a[1]).into() } else { Vec::new() };
        play.state.strings.set(a[0], name.unwrap_or_else(stand_in)).and(Some(a[0]))
    }),
];
