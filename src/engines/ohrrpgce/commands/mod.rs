//! The builtin commands: one table, gathered from a file for each subject.
//!
//! A command that is not in the table is not modelled. It leaves an `assume` event, and gives a recorded answer or 0.

#![allow(clippy::unit_arg, reason = "`done(step)` keeps a command with one step to one line")]

mod camera;
mod catalogues;
mod colors;
mod control;
mod extras;
mod heroes;
mod items;
mod keys;
mod maps;
mod menus;
mod names;
mod npcs;
mod party;
mod platform;
mod presentation;
mod saves;
mod slice_looks;
mod slice_properties;
mod slice_tree;
mod strings;
mod sweeps;
mod text_boxes;
mod tilesets;
mod variables;

use std::ops::Index;
use std::sync::LazyLock;

use super::game::point::Point;
use super::machine::schedule::EVENT_FUEL;
use super::machine::{Play, with_arguments};
use super::script::ARGUMENTS_MAX;

/// A command's arguments. One that was not given reads as 0.
pub struct Arguments {
    values: [i32; ARGUMENTS_MAX],
    count: usize,
}

impl Arguments {
    pub fn new(given: &[i32]) -> Self {
        let mut values = [0; ARGUMENTS_MAX];
        values[..given.len()].copy_from_slice(given);
        Self { values, count: given.len() }
    }

    fn from(&self, first: usize) -> &[i32] {
        &self.values[first.min(self.count)..self.count]
    }

    /// An argument that scripts compiled before it was added do not pass.
    fn or(&self, index: usize, default: i32) -> i32 {
        self.from(index).first().copied().unwrap_or(default)
    }

    fn flag(&self, index: usize) -> bool {
        self[index] != 0
    }

    fn point(&self, first: usize) -> Point {
        Point::new(self[first], self[first + 1])
    }
}

impl Index<usize> for Arguments {
    type Output = i32;
    fn index(&self, index: usize) -> &i32 {
        &self.values[index]
    }
}

/// `None` means that an argument names nothing, so that the game skips the command.
type Body<T> = fn(&mut Play, &Arguments) -> Option<T>;

#[derive(Clone, Copy)]
enum Run {
    Query(Body<i32>),
    Test(Body<bool>),
    Action(Body<()>),
    /// An action that the trace would not otherwise show, such as moving an NPC. It is an `effect` as well.
    World(Body<()>),
    /// Presentation with more to it than an `effect` with its arguments.
    Show(Body<()>),
    Effect,
    /// It gets a default that is better than 0, or is only partly modelled.
    Guess(Body<i32>),
}

struct Command {
    id: u16,
    /// Compilers have renamed commands over the years, so events use our name.
    name: &'static str,
    run: Run,
    is_batched: bool,
}

impl Command {
    /// For a command that changes what the trace would not otherwise show, and that scripts may run often: all its calls share
    /// one `effect`.
    const fn batched(self) -> Self {
        Self { is_batched: true, ..self }
    }
}

macro_rules! constructors {
    ($($function:ident: $variant:ident($result:ty)),*) => {$(
        const fn $function(id: u16, name: &'static str, body: Body<$result>) -> Command {
            Command { id, name, run: Run::$variant(body), is_batched: false }
        }
    )*};
}

constructors!(query: Query(i32), test: Test(bool), action: Action(()), world: World(()), show: Show(()), guess: Guess(i32));

const fn effect(id: u16, name: &'static str) -> Command {
    Command { id, name, run: Run::Effect, is_batched: false }
}

const fn batched(id: u16, name: &'static str, body: Body<()>) -> Command {
    action(id, name, body).batched()
}

const fn batched_query(id: u16, name: &'static str, body: Body<i32>) -> Command {
    query(id, name, body).batched()
}

/// Lets a body end with a call that cannot fail.
fn done<T>(_: T) -> Option<()> {
    Some(())
}

const SUBJECTS: &[&[Command]] = &[
    camera::COMMANDS,
    catalogues::COMMANDS,
    colors::COMMANDS,
    control::COMMANDS,
    extras::COMMANDS,
    heroes::COMMANDS,
    items::COMMANDS,
    keys::COMMANDS,
    maps::COMMANDS,
    menus::COMMANDS,
    names::COMMANDS,
    npcs::COMMANDS,
    party::COMMANDS,
    platform::COMMANDS,
    presentation::COMMANDS,
    saves::COMMANDS,
    slice_looks::COMMANDS,
    slice_properties::COMMANDS,
    slice_tree::COMMANDS,
    strings::COMMANDS,
    sweeps::COMMANDS,
    text_boxes::COMMANDS,
    tilesets::COMMANDS,
    variables::COMMANDS,
];

static TABLE: LazyLock<Vec<Option<&Command>>> = LazyLock::new(|| {
    let mut table = vec![None; 1024];
    for command in SUBJECTS.iter().copied().flatten() {
        assert!(
            table[usize::from(command.id)].replace(command).is_none(),
            "command {} is listed twice",
            command.id
        );
    }
    table
});

fn find(id: u16) -> Option<&'static Command> {
    *TABLE.get(usize::from(id))?
}

/// How far a command is modelled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Logic,
    Presentation,
    Assumed,
}

pub fn class(id: u16) -> Class {
    match find(id).map(|command| command.run) {
        None | Some(Run::Guess(_)) => Class::Assumed,
        Some(Run::Show(_) | Run::Effect) => Class::Presentation,
        Some(_) => Class::Logic,
    }
}

/// Our name for a command, if it is in the table.
pub fn name(id: u16) -> Option<&'static str> {
    Some(find(id)?.name)
}

pub fn run(play: &mut Play, id: u16, arguments: &Arguments) -> i32 {
    play.state.schedule.fuel -= 4;
    let Some(command) = find(id) else {
        return play.assume(&play.game.scripts.command_name(id), arguments.from(0), 0);
    };
    let report = |play: &mut Play| {
        play.state.schedule.fuel -= EVENT_FUEL;
        with_arguments(play.trace.effect(command.name), arguments.from(0));
    };
    let result = match command.run {
        Run::Query(body) | Run::Guess(body) => body(play, arguments),
        Run::Test(body) => body(play, arguments).map(i32::from),
        Run::Action(body) | Run::Show(body) => body(play, arguments).map(|()| 0),
        Run::World(body) => body(play, arguments).map(|()| report(play)).map(|()| 0),
        Run::Effect if command.is_batched => Some(0),
        Run::Effect => done(report(play)).map(|()| 0),
    };
    if command.is_batched && result.is_some() {
        play.state.schedule.batches.add(command.name, arguments.from(0), &[]);
    }
    result.unwrap_or_else(|| {
        play.state.schedule.fuel -= EVENT_FUEL;
        with_arguments(
            play.trace.effect("skipped").with("command", command.name),
            arguments.from(0),
        );
        0
    })
}
