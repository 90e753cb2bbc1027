//! What a recording can do to a game.

use serde::{Deserialize, Serialize};

use super::game::Game;
use super::game::bytes::At;
use super::game::fields::Owner;
use super::game::map::NpcId;
use super::game::point::Point;
use super::key_names::scancode;
use super::machine::Play;
use super::machine::battle::Plan;
use super::machine::tags::LAST_FLAG;
use super::machine::tick::Shortcut;
use super::machine::timers::TimerChange;
use super::script::{LAST_GLOBAL, ScriptIndex};
use crate::{Error, Result};

/// An input to an OHRRPGCE game.
///
/// Those that stand for a walk take effect where in the tick its last step would, so their scripts start a tick later, as they
/// do in the game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum Input {
    /// Taps a key, so briefly that it is up again by the next tick.
    Key(String),
    /// Presses a key and holds it.
    KeyDown(String),
    /// Lets go of a key.
    KeyUp(String),
    /// Holds a key without a press being seen, as the game does with Alt.
    KeyHold(String),
    /// Types text, for scripts that ask for it.
    Text(String),
    /// Sets the time between polls of the keyboard, which decides when a held key repeats.
    PollMilliseconds(u8),
    /// Uses the first copy of NPC `id` on this map, or of that `global` NPC.
    UseNpc {
        id: u16,
        #[serde(default, skip_serializing_if = "is_default")]
        global: bool,
    },
    /// Touches, or steps on, the first copy of NPC `id` on this map, or of that `global` NPC.
    TouchNpc {
        id: u16,
        #[serde(default, skip_serializing_if = "is_default")]
        global: bool,
    },
    /// Goes through door `id` of this map.
    UseDoor { id: u16 },
    /// Goes to tile `x`, `y` of a `map`.
    Teleport { map: u16, x: u16, y: u16 },
    /// Starts a random battle from a formation `set`, or the script that stands in for one.
    Encounter { set: u8 },
    /// Gives the `outcome` of battles from now on, and how many `ticks` each lasts.
    Battle {
        outcome: Outcome,
        #[serde(default = "default_battle_ticks")]
        ticks: u16,
    },
    /// Gives the `value`, from now on, of what `assume` events call `name`.
    Answer { name: String, value: i32 },
    /// The same, but only where the event has these `args`.
    AnswerFor { name: String, args: String, value: i32 },
    /// Turns tag `id` `on` or off.
    SetTag { id: u16, on: bool },
    /// Gives global variable `id` a `value`.
    SetGlobal { id: u16, value: i32 },
    /// Starts timer `id` from a `count`, and perhaps changes its `speed` and its `script`.
    TimerSet {
        id: u32,
        count: u32,
        #[serde(default, skip_serializing_if = "is_default")]
        speed: u16,
        #[serde(default, skip_serializing_if = "is_default")]
        script: String,
    },
    /// Stops timer `id`.
    TimerStop { id: u32 },
}

/// How a battle ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// The enemies are beaten.
    Won,
    /// Every active hero dies.
    Lost,
    /// The party runs away.
    Fled,
}

impl Outcome {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Won => "won",
            Self::Lost => "lost",
            Self::Fled => "fled",
        }
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn default_battle_ticks() -> u16 {
    Plan::DEFAULT.ticks
}

impl Game {
    pub(super) fn script_named(&self, name: &str) -> Result<ScriptIndex> {
        let known = self.scripts.all.iter().map(|script| &script.name);
        self.scripts.named(name).ok_or_else(|| {
            Error::new(format!("the game has no script called `{name}`")).suggest(name, known)
        })
    }

    /// Checks that a tile exists.
    pub(super) fn spot(&self, map: u16, x: u16, y: u16) -> Result<(usize, Point)> {
        let last = self.maps.len() - 1;
        let tiles = &self
            .maps
            .at(map.into())
            .ok_or_else(|| Error::new(format!("there is no map {map}: the last is {last}")))?
            .tiles;
        let (tile, size) = (Point::new(x.into(), y.into()), tiles.size);
        tiles.index(tile).ok_or_else(|| {
            Error::new(format!("map {map} has no tile {x},{y}: it is {} by {}", size.x, size.y))
        })?;
        Ok((map.into(), tile))
    }

    /// An NPC that is elsewhere or hidden makes a difference to report. One that no map has is a mistake.
    fn npc_id(&self, number: u16, shared: bool) -> Result<NpcId> {
        let wanted = NpcId { number: number.into(), shared };
        let exists = self
            .npc_definitions()
            .any(|(owner, _)| matches!(owner, Owner::Npc { id, .. } if id == wanted));
        let what = if shared { "the game has no global NPC" } else { "no map has an NPC" };
        exists.then_some(wanted).ok_or_else(|| Error::new(format!("{what} with ID {number}")))
    }
}

fn in_range(what: &str, value: u32, range: std::ops::RangeInclusive<u32>) -> Result<i32> {
    let error = || {
        Error::new(format!(
            "there is no {what} {value}: they run from {} to {}",
            range.start(),
            range.end()
        ))
    };
    range.contains(&value).then_some(value as i32).ok_or_else(error)
}

impl Play<'_> {
    pub(super) fn apply(&mut self, input: &Input) -> Result<()> {
        let (game, session, shortcuts) =
            (self.game, &mut self.state.session, &mut self.state.requests.shortcuts);
        let last_timer = self.state.timers.len() as u32 - 1;
        match *input {
            Input::Key(ref name) => session.keyboard.press(scancode(name)?),
            Input::KeyDown(ref name) => {
                session.keyboard.press(scancode(name)?);
                session.keyboard.hold(scancode(name)?, true);
            }
            Input::KeyUp(ref name) => session.keyboard.hold(scancode(name)?, false),
            Input::KeyHold(ref name) => session.keyboard.hold(scancode(name)?, true),
            Input::Text(ref text) => {
                let typed: Result<Vec<u8>, _> = text.chars().map(u8::try_from).collect();
                session.keyboard.type_text(
                    &typed.map_err(|_| Error::new("the game can only be typed at in Latin-1"))?,
                );
            }
            Input::PollMilliseconds(milliseconds) => {
                session.keyboard.poll_milliseconds = Some(milliseconds)
            }
            Input::UseNpc { id, global } => {
                shortcuts.push(Shortcut::UseNpc(game.npc_id(id, global)?))
            }
            Input::TouchNpc { id, global } => {
                shortcuts.push(Shortcut::TouchNpc(game.npc_id(id, global)?))
            }
            Input::UseDoor { id } => {
                shortcuts.push(Shortcut::Door(in_range("door", id.into(), 0..=99)?))
            }
            Input::Teleport { map, x, y } => game
                .spot(map, x, y)
                .map(|(map, tile)| shortcuts.push(Shortcut::Teleport(map, tile)))?,
            Input::Encounter { set } => {
                shortcuts.push(Shortcut::Encounter(in_range("formation set", set.into(), 1..=255)?))
            }
            Input::Battle { outcome, ticks } => session.battle_plan = Some(Plan { outcome, ticks }),
            Input::Answer { ref name, value } => self.record_answer(name, None, value)?,
            Input::AnswerFor { ref name, ref args, value } => {
                self.record_answer(name, Some(args.clone()), value)?
            }
            Input::SetTag { id, on } => {
                self.set_tag(in_range("tag", id.into(), 2..=LAST_FLAG)?, on);
                self.tags_changed();
            }
            Input::SetGlobal { id, value } => {
                self.state
                    .globals
                    .set(in_range("global", id.into(), 0..=LAST_GLOBAL as u32)? as u16, value);
                self.report_changes();
            }
            Input::TimerSet { id, count, speed, ref script } => {
                let change = TimerChange {
                    count: in_range("count", count, 0..=i32::MAX as u32)?,
                    speed: if speed == 0 { -1 } else { speed.into() },
                    trigger: if script.is_empty() {
                        -1
                    } else {
                        game.scripts.get(game.script_named(script)?).id
                    },
                    string: -1,
                    flags: -1,
                };
                self.set_timer(in_range("timer", id, 0..=last_timer)?, &change);
            }
            Input::TimerStop { id } => _ = self.stop_timer(in_range("timer", id, 0..=last_timer)?),
        }
        Ok(())
    }
}
