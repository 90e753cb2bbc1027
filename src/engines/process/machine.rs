//! A game in a child process, as the tick loop sees it.

use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use serde::de::DeserializeOwned;
use serde_json::Value as Json;
use serde_json::value::RawValue;

use super::Program;
use super::content::Content;
use super::family::Family;
use super::input::{self, Encoded};
use super::session::Session;
use super::wire::{Ability, Hello, Listed, Request, Started};
use crate::engine::erased::{Machine, Restore};
use crate::input::{Input, Timed};
use crate::{
    Catalog, Error, Explore, Location, Rate, Reorder, Result, Save, Saves, Setup, State, Trace,
    Trigger, View,
};

/// What a game has in common with its snapshots.
struct Game {
    family: Arc<Family>,
    triggers: Option<Vec<Trigger>>,
    /// Keeps a copy of the content for as long as a child may be started on it.
    _content: Option<Arc<Content>>,
}

pub(super) struct Remote {
    game: Arc<Game>,
    /// Looking at the game, too, takes a request.
    session: RefCell<Session>,
}

impl Remote {
    pub fn start(program: &Arc<Program>, setup: &Setup) -> Result<Self> {
        let mut settings = BTreeMap::new();
        for key in &program.hello.settings {
            settings.extend(setup.setting::<String>(key)?.map(|value| (key.as_str(), value)));
        }
        let file = match setup.content() {
            file if program.hello.content => Some(file?),
            Ok(file) => {
                let error = format!("the engine `{}` takes no content", program.hello.engine);
                let help = "to compare two builds of an engine, use `diff --builds`";
                return Err(Error::in_file(file, error).help(help));
            }
            Err(_) => None,
        };
        let content = file.map(|file| setup.cached(|| Content::of(setup, file))).transpose()?;
        let path = content.as_ref().map(|content| content.path.to_string_lossy());
        let start =
            Request::Start { seed: setup.seed(), content: path.as_deref(), settings: &settings };
        let family =
            Family { program: program.clone(), start: start.line().into(), idle: Mutex::default() };
        let (mut child, answer) = family.start::<Json>()?;
        let started: Started = match answer.is_object() {
            true => serde_json::from_value(answer).map_err(|why| child.rubbish(why))?,
            false => Started::default(),
        };
        let trigger = |Listed { subject, label, line }| Trigger {
            label: label.unwrap_or_else(|| subject.clone()),
            subject,
            location: file.map(|file| Location { line, ..Location::file(file) }),
        };
        let triggers = started.triggers.map(|listed| listed.into_iter().map(trigger).collect());
        let game = Arc::new(Game { family: Arc::new(family), triggers, _content: content });
        let session = Session::new(game.family.clone(), Some(child), None).into();
        Ok(Self { game, session })
    }

    fn hello(&self) -> &Hello {
        &self.game.family.program.hello
    }

    fn can(&self, ability: Ability) -> bool {
        self.hello().can.contains(&ability)
    }

    /// The answer to an optional request. A failure is kept, for [`Machine::fault`] and the next
    /// tick to report.
    fn look<T: DeserializeOwned>(&self, ability: Ability, request: &Request<'_>) -> Option<T> {
        self.can(ability).then(|| self.session.borrow_mut().ask(request).ok())?
    }
}

impl Machine for Remote {
    fn foresee(&mut self, inputs: &[Timed], ticks: Range<u64>) {
        self.session.get_mut().foresee(inputs, ticks);
    }

    fn fault(&self) -> Result<()> {
        self.session.borrow().check()
    }

    fn apply(&mut self, input: &dyn Any, trace: &mut Trace) -> Result<()> {
        let Encoded(line) = input.downcast_ref().expect("this engine parsed the input");
        self.session.get_mut().apply(line, trace)
    }

    fn step(&mut self, trace: &mut Trace) -> Result<()> {
        self.session.get_mut().step(trace)
    }

    fn rate(&self) -> Rate {
        Rate::per_second(self.hello().rate)
    }

    /// Requests are sent before the end is known, so a game that is over ignores them itself.
    fn ended(&self) -> bool {
        false
    }

    fn snapshot(&self) -> Option<Arc<dyn Restore>> {
        let data: Box<RawValue> = self.look(Ability::Snapshots, &Request::Snapshot)?;
        Some(Arc::new(Frozen { game: self.game.clone(), data: data.into() }))
    }

    fn state(&self, state: &mut State) {
        if let Some(fields) = self.look::<BTreeMap<String, Json>>(Ability::State, &Request::State) {
            state.put_all(&fields);
        }
    }

    fn saves(&mut self) -> Option<&mut dyn Saves> {
        self.can(Ability::Saves).then_some(self)
    }

    fn catalog(&self) -> Option<&dyn Catalog> {
        self.game.triggers.is_some().then_some(self)
    }

    fn explore(&self) -> Option<Box<dyn Explore<Input> + '_>> {
        self.can(Ability::Candidates).then(|| Box::new(self) as _)
    }

    fn reorder(&mut self) -> Option<&mut dyn Reorder> {
        None
    }

    fn view(&self) -> Option<Box<dyn View<Input> + '_>> {
        None
    }
}

/// A save is the `load` request that brings it back.
impl Saves for Remote {
    fn save(&self) -> Result<Save> {
        let data: Box<RawValue> = self.session.borrow_mut().ask(&Request::Save)?;
        Ok(Save::new(Encoded(Request::Load { data: &data }.line().into())))
    }

    fn load(&mut self, save: &Save, trace: &mut Trace) -> Result<()> {
        self.session.get_mut().apply(&save.get::<Encoded>()?.0, trace)
    }

    fn forgets(&self, field: &str) -> bool {
        self.hello().forgets.iter().any(|start| field.starts_with(start))
    }
}

impl Catalog for Remote {
    fn triggers(&self) -> Vec<Trigger> {
        self.game.triggers.clone().unwrap_or_default()
    }
}

impl Explore<Input> for &Remote {
    fn candidates(&self) -> Vec<Input> {
        let texts: Vec<String> =
            self.look(Ability::Candidates, &Request::Candidates).unwrap_or_default();
        let inputs = texts.iter().map(|text| input::parse(text, &self.hello().inputs)).collect();
        self.session.borrow_mut().remember(inputs).unwrap_or_default()
    }
}

struct Frozen {
    game: Arc<Game>,
    data: Arc<RawValue>,
}

/// The child is found when it is first needed. By then the game that this one replaces has
/// usually given up its own.
impl Restore for Frozen {
    fn restore(&self) -> Box<dyn Machine> {
        let session = Session::new(self.game.family.clone(), None, Some(self.data.clone()));
        Box::new(Remote { game: self.game.clone(), session: session.into() })
    }
}
