//! Tiberian Sun's mission triggers, as the OpenTS reconstruction of the game runs them.
//!
//! `docs/tiberian-sun.md` lists the inputs and settings, what is modelled and what is assumed.

mod actions;
mod catalog;
mod events;
mod input;
mod links;
mod lint;
mod listing;
mod load;
mod machine;
mod plan;
mod program;
mod races;
mod scripts;

use std::path::PathBuf;
use std::sync::Arc;

#[doc(hidden)]
pub use catalog::Lists;
pub use input::{Input, Name, Objects, Place, Product};
use lint::Analysis;
use machine::{Game, Settings};
pub use program::Kind;
use program::{Program, SECOND};

use crate::{
    Catalog, Engine, Explore, Meter, Rate, Reorder, Result, Save, Saves, Setup, Snapshot, State,
    Trace,
};

/// A Tiberian Sun mission being played.
#[derive(Clone)]
pub struct TiberianSun {
    program: Arc<Program>,
    game: Game,
    /// The work of making plans, which play on copies of the game.
    planning: Meter,
}

impl TiberianSun {
    /// A program is loaded for one set of settings, so the rules are the same for all who share it.
    fn analysis(&self) -> &Analysis {
        self.program
            .analysis
            .get_or_init(|| Analysis::new(&self.program, self.game.settings.is_original))
    }
}

impl Engine for TiberianSun {
    const NAME: &'static str = "tiberian-sun";
    const EXTENSIONS: &'static [&'static str] = &["map", "mpr", "ini"];
    const PATH_SETTINGS: &'static [&'static str] = &["rules_ini", "ai_ini", "aifs_ini"];

    type Input = Input;

    fn start(setup: &Setup) -> Result<Self> {
        let ai: [Option<PathBuf>; 2] = [setup.setting("ai_ini")?, setup.setting("aifs_ini")?];
        let sources = load::Sources {
            map: setup.content()?,
            rules: setup.setting("rules_ini")?,
            ai: ai.into_iter().flatten().collect(),
            lobby: setup.setting("houses")?,
        };
        let program = setup.cached(|| load::load(setup.files(), &sources))?;
        let mut carried_globals = 0;
        for name in setup.setting::<String>("globals")?.iter().flat_map(|list| list.split(',')) {
            carried_globals |= program.variable_named(true, name.trim())?.bit();
        }
        let settings = Settings {
            difficulty: setup.choice("difficulty", &[("normal", 1), ("easy", 0), ("hard", 2)])?,
            is_original: setup.choice("rules", &[("opents", false), ("original", true)])?,
            // The game's seed has 32 bits.
            seed: setup.seed() as u32 ^ (setup.seed() >> 32) as u32,
            carried_globals,
            carried_seconds: setup.setting("timer")?.unwrap_or(0),
            never_sleeps: false,
        };
        Ok(Self { game: Game::new(&program, settings), program, planning: Meter::default() })
    }

    fn apply(&mut self, input: &Input, trace: &mut Trace) -> Result<()> {
        self.game.turn(&self.program, trace).apply(input)
    }

    fn step(&mut self, trace: &mut Trace) -> Result<()> {
        self.game.turn(&self.program, trace).frame()
    }

    fn rate(&self) -> Rate {
        Rate::per_second(SECOND as u32)
    }

    fn ended(&self) -> bool {
        self.game.verdict.is_settled
    }

    fn snapshot(&self) -> Option<Snapshot<Self>> {
        Some(Snapshot::of(self))
    }

    fn state(&self, state: &mut State) {
        self.game.list(&self.program, state);
    }

    fn saves(&mut self) -> Option<&mut dyn Saves> {
        Some(self)
    }

    fn catalog(&self) -> Option<&dyn Catalog> {
        Some(self)
    }

    fn explore(&self) -> Option<&dyn Explore<Input>> {
        Some(self)
    }

    fn reorder(&mut self) -> Option<&mut dyn Reorder> {
        Some(self)
    }
}

/// The game saves all of its trigger state, and loading restarts nothing.
impl Saves for TiberianSun {
    fn save(&self) -> Result<Save> {
        Ok(Save::new(self.game.clone()))
    }

    fn load(&mut self, save: &Save, _trace: &mut Trace) -> Result<()> {
        let work = self.game.work;
        self.game.clone_from(save.get()?);
        self.game.work = work;
        Ok(())
    }
}
