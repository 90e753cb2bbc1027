//! Reads the game's own `.ohrkey` recordings.
//!
//! These count polls of the keyboard, of which the game makes more than one on some ticks. The `clock=polls` setting gives each
//! extra poll a tick of its own, so the numbers carry over unchanged.

use std::path::Path;

use super::game::bytes::{Bytes, text};
use super::input::Input;
use super::key_names;
use super::machine::keys::key;
use crate::{Error, Imported, Location, Result};

const SIGNATURE: &[u8] = b"OHRRPGCEkeys";
const VERSION: i32 = 4;
const HEADER: usize = 24;
/// The game plays on when a recording runs out, so the last key is given time to have its effect.
const TICKS_AFTER_LAST_KEY: u64 = 100;

pub fn import(file: &Path, bytes: &[u8]) -> Result<Imported<Input>> {
    if !bytes.starts_with(SIGNATURE) || bytes.len() < HEADER {
        return Err(Error::in_file(
            file,
            "is not an OHRRPGCE recording: it does not start with `OHRRPGCEkeys` and a header",
        ));
    }
    let version = Bytes(bytes).long(SIGNATURE.len());
    if version != VERSION {
        return Err(Error::in_file(
            file,
            format_args!(
                "has format version {version}, and like the game we can read only {VERSION}"
            ),
        ));
    }
    let seed = f64::from_le_bytes(std::array::from_fn(|index| bytes[16 + index]));
    let mut importer =
        Importer { inputs: Vec::new(), down: [false; _], milliseconds: None, next_tick: 0 };
    let mut rest = &bytes[HEADER..];
    while !rest.is_empty() {
        let place = || Location::part(file, format!("byte {}", bytes.len() - rest.len()));
        rest = importer
            .record(rest)
            .map_err(|why| Error::new(format!("this record {why}")).at(place()))?;
    }
    let settings = vec![("clock".into(), "polls".into())];
    Ok(Imported {
        ticks: importer.next_tick + TICKS_AFTER_LAST_KEY,
        seed: seed as u64,
        settings,
        inputs: importer.inputs,
    })
}

struct Importer {
    inputs: Vec<(u64, Input)>,
    down: [bool; key::LAST as usize + 1],
    milliseconds: Option<u8>,
    next_tick: u64,
}

impl Importer {
    /// Takes one poll's changes, and returns the bytes after them.
    fn record<'a>(&mut self, bytes: &'a [u8]) -> Result<&'a [u8], &'static str> {
        let record = Bytes(bytes);
        let typed_at = 6 + 2 * usize::from(record.byte(5));
        let typed = record.skip(typed_at).short_string();
        let rest =
            bytes.get(typed_at + 1 + usize::from(record.byte(typed_at))..).ok_or("is cut short")?;
        let tick = u64::try_from(record.long(0))
            .ok()
            .filter(|&tick| tick >= self.next_tick)
            .ok_or("is out of order")?;
        self.next_tick = tick + 1;
        for change in bytes[6..typed_at].chunks_exact(2) {
            let (name, down, pressed) =
                (key_names::name(change[0]), change[1] & 1 != 0, change[1] & 2 != 0);
            let was_down = std::mem::replace(
                self.down
                    .get_mut(usize::from(change[0]))
                    .ok_or("names a key that does not exist")?,
                down,
            );
            let inputs = [
                (was_down && !down).then(|| Input::KeyUp(name.clone())),
                pressed.then(|| {
                    if down { Input::KeyDown(name.clone()) } else { Input::Key(name.clone()) }
                }),
                (down && !was_down && !pressed).then(|| Input::KeyHold(name.clone())),
            ];
            self.inputs.extend(inputs.into_iter().flatten().map(|input| (tick, input)));
        }
        // Time matters only to the repeat of a held key.
        if self.down.contains(&true)
            && self.milliseconds.replace(record.byte(4)) != Some(record.byte(4))
        {
            self.inputs.push((tick, Input::PollMilliseconds(record.byte(4))));
        }
        if !typed.is_empty() {
            self.inputs.push((tick, Input::Text(text(typed).into())));
        }
        Ok(rest)
    }
}
