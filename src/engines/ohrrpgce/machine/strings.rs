//! The numbered strings that scripts work with, and the `${…}` codes that texts can hold.

use std::sync::Arc;

use super::State;
use super::party::Party;
use crate::Meter;
use crate::engines::ohrrpgce::game::Game;
use crate::engines::ohrrpgce::game::bytes::{At, text};
use crate::engines::ohrrpgce::game::map::Bits;
use crate::engines::ohrrpgce::script::LAST_GLOBAL;
use crate::engines::ohrrpgce::script::globals::Globals;

const COUNT: usize = 256;
/// The game has no limit. A longer string is refused, so that a loop cannot double one until memory runs out.
pub const LENGTH_MAX: usize = 1 << 20;

#[derive(Clone, Default)]
pub struct PlotString {
    pub text: Vec<u8>,
    /// Where and how it is shown. The standard library reads these back.
    pub position: [i32; 2],
    pub bits: i32,
}

#[derive(Clone, Default)]
pub struct Strings {
    /// Only as many as the highest one in use.
    all: Arc<Vec<PlotString>>,
    /// Each string that a script has written since the last report, with the text that it had then.
    written: Vec<(i32, Vec<u8>)>,
    is_written: Bits,
    /// The work on whole texts, for which a command pays.
    pub effort: Meter,
}

static UNUSED: PlotString = PlotString { text: Vec::new(), position: [0; 2], bits: 0 };

impl Strings {
    pub fn get(&self, id: i32) -> Option<&PlotString> {
        (0..COUNT as i32).contains(&id).then(|| self.all.at(id).unwrap_or(&UNUSED))
    }

    pub fn get_mut(&mut self, id: i32) -> Option<&mut PlotString> {
        self.get(id)?;
        if !self.is_written.get(id as usize) {
            self.is_written.set(id as usize, true);
            self.written.push((id, self.text(id)?.to_vec()));
        }
        let strings = Arc::make_mut(&mut self.all);
        strings.resize_with(strings.len().max(id as usize + 1), PlotString::default);
        strings.at_mut(id)
    }

    /// A text, for work that takes as long as the text is.
    pub fn text(&self, id: i32) -> Option<&[u8]> {
        let text = &self.get(id)?.text;
        self.charge(text.len());
        Some(text)
    }

    pub fn charge(&self, bytes: usize) {
        self.effort.add(bytes as u64 / 8);
    }

    pub fn set(&mut self, id: i32, text: Vec<u8>) -> Option<()> {
        self.charge(text.len());
        let string = self.get_mut(id)?;
        (text.len() <= LENGTH_MAX).then(|| string.text = text)
    }

    /// Returns the new length.
    pub fn append(&mut self, id: i32, more: &[u8]) -> Option<i32> {
        self.charge(more.len());
        let text = &mut self
            .get_mut(id)
            .filter(|string| string.text.len() + more.len() <= LENGTH_MAX)?
            .text;
        text.extend_from_slice(more);
        Some(text.len() as i32)
    }

    /// Reports the strings that differ from the last time, in the order of their first write.
    pub fn take_changes(&mut self, mut report: impl FnMut(i32, &[u8])) {
        for (id, old) in self.written.drain(..) {
            self.is_written.set(id as usize, false);
            let text = &self.all[id as usize].text;
            if *text != old {
                report(id, text);
            }
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &[u8]> {
        self.all.iter().map(|string| &string.text[..])
    }
}

/// What codes are filled in from: the game in play, or a saved one.
pub struct Embeddings<'a> {
    pub game: &'a Game,
    pub party: &'a Party,
    pub globals: &'a Globals,
    pub strings: &'a Strings,
}

impl Embeddings<'_> {
    pub fn expand(&self, mut rest: &[u8]) -> Vec<u8> {
        let mut expanded = Vec::new();
        while let Some(start) = memchr::memmem::find(rest, b"${")
            && let Some(length) = memchr::memchr(b'}', &rest[start..])
            && expanded.len() <= LENGTH_MAX
        {
            let (code, after) = rest[start..].split_at(length + 1);
            expanded.extend(&rest[..start]);
            expanded.extend(self.value(&code[2..length]).unwrap_or_else(|| code.to_vec()));
            rest = after;
        }
        expanded.extend(rest);
        expanded
    }

    fn value(&self, code: &[u8]) -> Option<Vec<u8>> {
        let (letter, number) = code.split_first()?;
        let number = i32::from(text(number).parse::<u16>().ok()?);
        let name = |slot: Option<i32>| {
            slot.and_then(|slot| self.party.hero(slot)).map(|hero| hero.name.clone())
        };
        Some(match letter.to_ascii_uppercase() {
            b'H' => name(self.party.find(number))
                .or_else(|| Some(self.game.heroes.at(number)?.name.clone()))
                .unwrap_or_default(),
            b'P' => name(Some(number)).unwrap_or_default(),
            b'C' => name(self.party.slot_of_rank(number)).unwrap_or_default(),
            b'V' if number <= LAST_GLOBAL => {
                self.globals.get(number as u16).to_string().into_bytes()
            }
            b'S' => self.strings.text(number).unwrap_or_default().to_vec(),
            _ => return None,
        })
    }
}

impl State {
    pub fn expand(&self, game: &Game, text: &[u8]) -> Vec<u8> {
        Embeddings { game, party: &self.party, globals: &self.globals, strings: &self.strings }
            .expand(text)
    }
}
