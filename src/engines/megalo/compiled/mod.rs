//! The front end for compiled gametypes.

mod bits;
mod container;
mod declarations;
mod header;
mod operands;
mod script;

use std::path::Path;
use std::sync::Arc;

use bits::Bits;
pub(super) use container::has_magic;
use declarations::Used;

use super::program::{Program, Version};
use crate::{Error, Location, Result};

/// Decodes a gametype, to be run by a version of the game.
pub(super) fn decode(file: &Path, bytes: &[u8], version: Version) -> Result<Program> {
    let variant = container::open(bytes).map_err(|error| error.at(Location::file(file)))?;
    let mut decoder = Decoder {
        bits: Bits::new(&variant.bytes),
        file: file.into(),
        program: Program { version, ..Program::default() },
        strings: Vec::new(),
        used: Used::default(),
    };
    decoder.identify(variant.has_mode).map_err(|error| error.at(Location::file(file)))?;
    decoder.gametype().map_err(|error| {
        error.at(Location::part(file, format!("byte {} of the variant", decoder.bits.position / 8)))
    })?;
    Ok(decoder.program)
}

struct Decoder<'a> {
    bits: Bits<'a>,
    file: Arc<Path>,
    program: Program,
    strings: Vec<Arc<str>>,
    used: Used,
}

impl Decoder<'_> {
    /// Refuses what is not a Reach gametype with a script, before anything can be misread.
    fn identify(&mut self, has_mode: bool) -> Result<()> {
        let scriptless = |what: &str| {
            Err(Error::new(format_args!("this is {what}, which has no Megalo script")))
        };
        match if has_mode { self.bits.take(4)? } else { 2 } {
            // A Forge variant begins as any other does.
            1 | 2 => {}
            3 => return scriptless("a campaign variant"),
            4 => return scriptless("a Firefight variant"),
            _ => return scriptless("an unknown kind of variant"),
        }
        match self.bits.take(32)? {
            106 => self.require(Version::Release, "encoding 106"),
            107 => self.require(Version::Update, "encoding 107"),
            early @ (49 | 73) => Err(Error::new(format_args!(
                "this is a pre-release gametype (version {early})"
            ))
            .help(
                "compiled gametypes can be version 106, 107 or MCC; earlier ones run from source",
            )),
            200..1000 => Err(container::other_game("Halo 4 or Halo 2: Anniversary")),
            _ => Err(Error::new("this is not a compiled Halo: Reach gametype")),
        }
    }

    fn gametype(&mut self) -> Result<()> {
        // The build that saved it.
        self.bits.skip(32)?;
        self.header()?;
        let script = self.script()?;
        self.declarations()?;
        self.link(&script)?;
        self.filters()?;
        self.used.complete(&mut self.program);
        Ok(())
    }

    fn require(&self, since: Version, what: &str) -> Result<()> {
        let version = self.program.version;
        if version >= since {
            return Ok(());
        }
        Err(Error::new(format_args!(
            "this gametype uses `{what}`, which version {version} does not have"
        ))
        .help(format_args!("run it with `version={since}`")))
    }
}
