//! The OHRRPGCE: a game's triggers and scripts, run from keys.
//!
//! `game` loads the files, `script` compiles and runs HamsterSpeak, `machine` is the game in play, and `commands` joins the two.
//! `analysis` answers the harness's questions about all of them.

mod analysis;
mod commands;
mod game;
mod input;
mod key_names;
mod machine;
mod ohrkey;
mod script;

use std::path::Path;
use std::sync::Arc;

use self::game::Game;
use self::game::general::Preference;
pub use self::input::{Input, Outcome};
use self::machine::keys::Keys;
use self::machine::saves::SavedGame;
use self::machine::tick::Beginning;
use self::machine::{Play, Session, State};
use self::script::random::Random;
use crate::{
    Catalog, Engine, Error, Explore, Imported, Meter, Rate, Reorder, Result, Save, Saves, Setup,
    Snapshot, Trace, View,
};

/// An OHRRPGCE game (`.rpg` or `.rpgdir`) in play.
#[derive(Clone)]
pub struct Ohrrpgce {
    game: Arc<Game>,
    state: State,
    /// Until the first tick or input. There is no trace when a run starts, so the new game is started again once there is.
    opening: Option<Arc<Opening>>,
    /// The work of rehearsing plans for `init`.
    rehearsed: Meter,
}

struct Opening {
    beginning: Beginning,
    random: Random,
    /// A recording made in the game itself begins with the key that leaves the title screen.
    waits_at_title: bool,
}

impl Ohrrpgce {
    fn play<'a>(&'a mut self, trace: &'a mut Trace) -> Play<'a> {
        Play { game: &self.game, state: &mut self.state, trace }
    }

    /// Starts the new game, if that has yet to be done, and goes on in the given phase.
    fn open(&mut self, trace: &mut Trace, phase: &'static str) {
        if let Some(opening) = self.opening.take() {
            self.state.session.random = opening.random.clone();
            self.state.session.polls_owed = self.state.session.polls_owed.map(|_| 0);
            trace.phase("start");
            self.play(trace).new_game(opening.beginning, &[]);
            trace.phase(phase);
        }
    }

    fn at_title(&self) -> bool {
        self.opening.as_ref().is_some_and(|opening| opening.waits_at_title)
    }
}

fn beginning(setup: &Setup, game: &Game) -> Result<Beginning> {
    let mut beginning = Beginning::of(game);
    if let Some(start) = setup.setting::<String>("start")? {
        let numbers: Result<Vec<u16>, _> =
            start.split(',').map(|number| number.trim().parse()).collect();
        let Ok(&[map, x, y]) = numbers.as_deref() else {
            return Err(Error::new(format!(
                "setting `start={start}`: it must be three numbers, MAP,X,Y"
            )));
        };
        (beginning.map, beginning.tile) = game.spot(map, x, y)?;
    }
    if let Some(name) = setup.setting::<String>("start_script")? {
        beginning.script = game.scripts.get(game.script_named(&name)?).id;
    }
    Ok(beginning)
}

impl Engine for Ohrrpgce {
    const NAME: &'static str = "ohrrpgce";
    const REVISION: u32 = 2;
    const EXTENSIONS: &'static [&'static str] = &["rpg", "rpgdir"];
    type Input = Input;

    fn start(setup: &Setup) -> Result<Self> {
        let game = setup.cached(|| Game::load(setup.files(), setup.content()?))?;
        let session = Session {
            random: Random(setup.seed()),
            polls_owed: setup.choice("clock", &[("ticks", None), ("polls", Some(0))])?,
            reverses_queue: setup.choice("queue", &[("normal", false), ("reversed", true)])?,
            ..Session::default()
        };
        let waits_at_title =
            session.polls_owed.is_some() && !game.general.preference(Preference::SkipTitle);
        let opening = Some(Arc::new(Opening {
            beginning: beginning(setup, &game)?,
            random: session.random.clone(),
            waits_at_title,
        }));
        let mut engine = Self {
            state: State::blank(&game, session),
            game,
            opening: opening.clone(),
            rehearsed: Meter::default(),
        };
        // Views and saves may be asked for before the first tick.
        engine.open(&mut Trace::default(), "input");
        Ok(Self { opening, ..engine })
    }

    fn apply(&mut self, input: &Input, trace: &mut Trace) -> Result<()> {
        if !self.at_title() {
            self.open(trace, "input");
        }
        self.play(trace).apply(input)
    }

    fn step(&mut self, trace: &mut Trace) -> Result<()> {
        if self.at_title() {
            let keyboard = &mut self.state.session.keyboard;
            keyboard.poll(self.game.general.tick_milliseconds());
            if keyboard.is_press(Keys::ANY) {
                self.open(trace, "tick");
            }
            return Ok(());
        }
        self.open(trace, "tick");
        self.play(trace).tick()?;
        if trace.watching() {
            analysis::misses::report(&self.game, &self.state, trace);
        }
        Ok(())
    }

    fn rate(&self) -> Rate {
        Rate::every_millis(self.game.general.tick_milliseconds() as u32)
    }

    fn ended(&self) -> bool {
        self.state.session.ended
    }

    fn snapshot(&self) -> Option<Snapshot<Self>> {
        Some(Snapshot::of(self))
    }

    fn state(&self, state: &mut crate::State) {
        analysis::variables::list(&self.game, &self.state, state);
    }

    fn saves(&mut self) -> Option<&mut dyn Saves> {
        Some(self)
    }

    fn catalog(&self) -> Option<&dyn Catalog> {
        Some(&*self.game)
    }

    fn explore(&self) -> Option<&dyn Explore<Input>> {
        Some(self)
    }

    fn reorder(&mut self) -> Option<&mut dyn Reorder> {
        Some(self)
    }

    fn view(&self) -> Option<&dyn View<Input>> {
        Some(self)
    }

    fn import(setup: &Setup, file: &Path) -> Option<Result<Imported<Input>>> {
        let ours = file.extension()?.eq_ignore_ascii_case("ohrkey");
        ours.then(|| ohrkey::import(file, &setup.files().read(file)?))
    }
}

impl Saves for Ohrrpgce {
    fn save(&self) -> Result<Save> {
        Ok(Save::new(self.state.save(&self.game)))
    }

    /// Loads as from the load screen, as if from its first slot.
    fn load(&mut self, save: &Save, trace: &mut Trace) -> Result<()> {
        self.opening = None;
        let mut play = self.play(trace);
        play.load(save.get::<SavedGame>()?, 1, &[]);
        play.leave_title_screen();
        Ok(())
    }

    fn forgets(&self, field: &str) -> bool {
        analysis::variables::is_not_saved(&self.game, field)
    }
}
