//! Halo: Reach gametypes, from MegaloEdit source or compiled. `docs/megalo.md` is the manual.
//!
//! Both front ends, `source` and `compiled`, make one `program`, which `machine` runs and
//! `analysis` reads.

mod analysis;
mod compiled;
mod input;
mod machine;
mod program;
mod settings;
mod source;

use std::sync::Arc;

pub use input::{Cause, Input, Species};
use machine::{Machine, World};
use program::Program;
use settings::Settings;

use crate::{
    Catalog, Engine, Explore, Reorder, Result, Save, Saves, Setup, Snapshot, State, Trace,
};

/// A headless match of a Halo: Reach gametype.
#[derive(Clone)]
pub struct Megalo {
    program: Arc<Program>,
    world: World,
}

fn load(setup: &Setup) -> Result<Program> {
    let (path, version) = (setup.content()?, settings::version(setup)?);
    let bytes = setup.files().read(path)?;
    let extension = path.extension().unwrap_or_default();
    let is_compiled =
        ["bin", "mglo", "blf"].iter().any(|known| extension.eq_ignore_ascii_case(known));
    let mut program = match is_compiled || compiled::has_magic(&bytes) {
        true => compiled::decode(path, &bytes, version)?,
        false => source::compile(setup.files(), path, &bytes, version)?,
    };
    settings::set_options(setup, &mut program.options)?;
    program.assign_subjects();
    Ok(program)
}

impl Engine for Megalo {
    const NAME: &'static str = "megalo";
    const EXTENSIONS: &'static [&'static str] = &["txt", "bin", "mglo", "blf"];

    type Input = Input;

    fn start(setup: &Setup) -> Result<Self> {
        let program = setup.cached(|| load(setup))?;
        let world = World::new(program.clone(), Settings::read(setup)?, setup.seed());
        Ok(Self { program, world })
    }

    fn apply(&mut self, input: &Input, trace: &mut Trace) -> Result<()> {
        self.world.apply(input, trace)
    }

    #[inline]
    fn step(&mut self, trace: &mut Trace) -> Result<()> {
        Machine::step(&self.program, &mut self.world, trace)
    }

    fn ended(&self) -> bool {
        self.world.ended
    }

    fn snapshot(&self) -> Option<Snapshot<Self>> {
        Some(Snapshot::of(self))
    }

    fn state(&self, state: &mut State) {
        self.world.list(state);
    }

    fn saves(&mut self) -> Option<&mut dyn Saves> {
        Some(self)
    }

    fn catalog(&self) -> Option<&dyn Catalog> {
        Some(&*self.program)
    }

    fn explore(&self) -> Option<&dyn Explore<Input>> {
        Some(&self.world)
    }

    fn reorder(&mut self) -> Option<&mut dyn Reorder> {
        Some(&mut self.world)
    }
}

/// The game has no saves, so a slot keeps the match exactly.
impl Saves for Megalo {
    fn save(&self) -> Result<Save> {
        Ok(Save::new(self.world.clone()))
    }

    fn load(&mut self, save: &Save, _: &mut Trace) -> Result<()> {
        let work = self.world.work;
        self.world.clone_from(save.get()?);
        self.world.work = work;
        Ok(())
    }
}
