//! Everything about a match that changes.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::journal::Journal;
use super::map::Placement;
use super::objects::Object;
use super::players::{Death, Player};
use super::timers::{SECOND, Timers};
use crate::engines::megalo::program::layout::{self, Handle, NONE, PLAYER_COUNT, TEAM_COUNT};
use crate::engines::megalo::program::{
    Builtin, Context, Each, Program, Ref, Scope, Type, Variable, When,
};
use crate::engines::megalo::settings::Settings;
use crate::{Trace, Value};

#[derive(Clone)]
pub struct World {
    pub program: Arc<Program>,
    pub settings: Settings,
    /// Every value that a script can name. See [`layout`].
    pub cells: Vec<i32>,
    pub players: [Player; PLAYER_COUNT],
    pub(super) teams_in_match: [bool; TEAM_COUNT],
    /// Rounds won, by the handle of the player or team.
    pub(super) wins: BTreeMap<Handle, i32>,

    /// By the number in an object's handle.
    pub(super) objects: Vec<Option<Object>>,
    /// The objects that exist, by `user_data` and then by age.
    pub order: Vec<Handle>,
    /// How many objects of each name the round has had.
    pub(super) made: BTreeMap<Arc<str>, u32>,
    pub(super) serial: u32,
    pub(super) scripted_objects: usize,
    /// Objects whose records are free once the tick's events have named them.
    pub(super) deleted: Vec<Handle>,
    /// Objects, each with an area that it is in.
    pub(super) within: Vec<(Handle, Handle)>,
    pub(super) distances: BTreeMap<(Handle, Handle), i32>,
    pub(super) placed: Vec<Placement>,
    /// Devices on their way: when each arrives, and at what position.
    pub(super) arrivals: BTreeMap<Handle, (u64, i32)>,

    /// Ticks since the round began.
    pub clock: u64,
    pub ended: bool,
    pub(super) is_new_round: bool,
    pub(super) round_was_ended: bool,
    pub(super) deaths: Vec<Death>,
    pub(super) migrations: Vec<When>,
    pub(super) last_migration: Option<u64>,
    pub(super) random: u64,
    /// What has been assumed, since each assumption is traced once.
    assumed: Vec<&'static str>,

    pub(super) journal: Journal,
    pub(super) timers: Timers,
    pub(super) asleep: bool,
    /// This tick did something that the next may not, even if it writes the same.
    pub(super) restless: bool,
    /// The next value of the clock at which something happens by itself.
    pub(super) due: u64,
    /// Two triggers that change places on the next tick.
    pub swap: Option<(usize, usize)>,
    pub work: u64,
}

impl World {
    pub fn new(program: Arc<Program>, settings: Settings, seed: u64) -> Self {
        let mut world = Self {
            program: program.clone(),
            settings,
            cells: vec![0; layout::OBJECTS],
            players: Default::default(),
            teams_in_match: std::array::from_fn(|index| index < 2 || index == layout::NEUTRAL),
            wins: BTreeMap::new(),
            objects: Vec::new(),
            order: Vec::new(),
            made: BTreeMap::new(),
            serial: 0,
            scripted_objects: 0,
            deleted: Vec::new(),
            within: Vec::new(),
            distances: BTreeMap::new(),
            placed: Vec::new(),
            arrivals: BTreeMap::new(),
            clock: 0,
            ended: false,
            is_new_round: true,
            round_was_ended: false,
            deaths: Vec::new(),
            migrations: Vec::new(),
            last_migration: None,
            random: seed,
            assumed: Vec::new(),
            journal: Journal::default(),
            timers: Timers::default(),
            asleep: false,
            restless: false,
            due: 0,
            swap: None,
            work: 0,
        };
        for builtin in Builtin::all() {
            world.cells[builtin.cell()] = program.options.get(builtin);
        }
        for (index, option) in program.options.user.iter().enumerate() {
            world.cells[layout::OPTIONS + index] = option.value;
        }
        (0..settings.players).for_each(|number| world.admit(number, None));
        world.start_round();
        world
    }

    #[inline]
    pub fn option(&self, builtin: Builtin) -> i32 {
        self.cells[builtin.cell()]
    }

    pub fn has_teams(&self) -> bool {
        self.option(Builtin::TEAMS) != 0
    }

    #[inline]
    pub fn member(&self, handle: Handle, offset: usize) -> i32 {
        self.cells[handle as usize + offset]
    }

    #[inline]
    pub(super) fn set_member(&mut self, handle: Handle, offset: usize, value: i32) {
        self.cells[handle as usize + offset] = value;
    }

    /// A reference's value. A timer's is in [`SECOND`]s.
    #[inline(always)]
    pub fn read(&self, reference: &Ref) -> i32 {
        let mut value = self.cells[reference.cell as usize] + reference.constant;
        if let Some(offset) = reference.offset {
            value = self.member(value, offset.into());
        }
        if reference.body { self.member(value, layout::BODY) } else { value }
    }

    /// The cell that a reference names, unless it is a constant or a member of `none`.
    #[inline(always)]
    pub fn address(&self, reference: &Ref) -> Option<usize> {
        let Some(offset) = reference.offset else {
            return (reference.cell != 0).then_some(reference.cell as usize);
        };
        let owner = self.cells[reference.cell as usize] + reference.constant;
        (owner != NONE).then(|| owner as usize + usize::from(offset))
    }

    /// The cells of a scope's variables, each with its type and declaration.
    pub fn variable_cells(
        program: &Program,
        owner: Handle,
    ) -> impl Iterator<Item = (usize, Type, &Variable)> {
        let scope = layout::type_of(owner).and_then(Type::scope).unwrap_or(Scope::Global);
        Type::ALL.into_iter().flat_map(move |ty| {
            program.variables(scope, ty).iter().enumerate().map(move |(index, variable)| {
                let cell = if owner == NONE {
                    layout::global(ty, index)
                } else {
                    owner as usize + layout::member(ty, index)
                };
                (cell, ty, variable)
            })
        })
    }

    pub(super) fn initial_value(&self, ty: Type, initial: &Ref) -> i32 {
        let value = self.read(initial);
        if ty == Type::Timer { super::timers::from_seconds(value) } else { value }
    }

    /// Gives the variables of a player, team or object, or with `NONE` the globals, their first values.
    pub(super) fn initialize(&mut self, owner: Handle) {
        let program = self.program.clone();
        for (cell, ty, variable) in Self::variable_cells(&program, owner) {
            self.cells[cell] = self.initial_value(ty, &variable.initial);
        }
    }

    /// `NONE`, for the globals, and then everything that has variables.
    pub fn owners(&self) -> impl Iterator<Item = Handle> {
        let players = self.present().map(layout::player);
        [NONE].into_iter().chain(self.teams()).chain(players).chain(self.order.iter().copied())
    }

    pub fn teams(&self) -> impl Iterator<Item = Handle> {
        (0..TEAM_COUNT).filter(|index| self.teams_in_match[*index]).map(layout::team)
    }

    /// Adds what a loop visits to a list, and gives how many things were looked at.
    pub(super) fn instances(&self, each: Each, list: &mut Vec<Handle>) -> u64 {
        match each {
            Each::Once => {}
            Each::Player | Each::RandomPlayer => list.extend(self.present().map(layout::player)),
            Each::Team => list.extend(self.teams()),
            Each::Object => list.extend(&self.order),
            Each::Filter(filter) => list.extend(self.matching(filter)),
        }
        if each.context() == Some(Context::Object) {
            self.order.len() as u64
        } else {
            PLAYER_COUNT as u64
        }
    }

    /// Something has changed that the script's own writes do not show.
    pub fn disturb(&mut self) {
        (self.asleep, self.restless) = (false, true);
        self.journal.is_comparable = false;
    }

    pub(super) fn wake_at(&mut self, clock: u64) {
        self.due = self.due.min(clock);
    }

    /// A number below `bound`, from SplitMix64.
    pub(super) fn draw(&mut self, bound: u32) -> u32 {
        self.restless = true;
        self.random = self.random.wrapping_add(0x9e37_79b9_7f4a_7c15);
        (((mix(self.random) >> 32) * u64::from(bound)) >> 32) as u32
    }

    pub(super) fn shuffle(&mut self, handles: &mut [Handle]) {
        for last in (1..handles.len()).rev() {
            handles.swap(last, self.draw(last as u32 + 1) as usize);
        }
    }

    /// Traces that something unmodelled was relied on, the first time that it is.
    #[cold]
    pub(super) fn assume(
        &mut self,
        trace: &mut Trace,
        subject: &'static str,
        value: impl Into<Value<'static>>,
    ) {
        if !self.assumed.contains(&subject) {
            self.assumed.push(subject);
            trace.assume(subject).with("value", value);
        }
    }

    /// Does what has fallen due, before any trigger runs.
    pub(super) fn begin_tick(&mut self, trace: &mut Trace) {
        trace.phase("world");
        self.due = u64::MAX;
        if self.is_new_round && !self.default_map().is_empty() {
            self.assume(trace, "map", "made from the gametype's filters");
        }
        self.report_expiries(trace);
        self.respawn_players(trace);
        self.reveal_deaths();
        for (device, (clock, position)) in self.arrivals.clone() {
            if clock <= self.clock {
                self.arrivals.remove(&device);
                self.edit(device as usize + layout::POSITION, position, trace);
            }
        }
        let host = self.present().next().map_or(NONE, layout::player);
        self.cells[Context::LocalPlayer.cell()] = host;
        self.cells[Context::LocalTeam.cell()] = self.member(host, layout::TEAM);
        self.cells[layout::TEMPORARIES..][..layout::STRIDE].fill(0);
        self.restless = false;
        trace.phase("triggers");
    }

    /// A death shows for exactly one tick.
    pub(super) fn end_tick(&mut self, deaths: &[Death]) {
        for death in deaths {
            match death.player {
                NONE => self.delete(death.object),
                player => self.players[layout::index_of(player)].death = None,
            }
            self.disturb();
        }
        self.free_deleted();
        let respawns = self.players.iter().filter_map(|player| player.respawn_at);
        let next = respawns.chain(self.arrivals.values().map(|(clock, _)| *clock)).min();
        self.wake_at(next.unwrap_or(u64::MAX));
    }

    /// Changes a cell from outside the script, and traces that.
    pub(super) fn edit(&mut self, cell: usize, value: i32, trace: &mut Trace) {
        if std::mem::replace(&mut self.cells[cell], value) != value {
            self.journal.note_edit(cell, value);
            self.disturb();
            self.trace_set(cell, value, trace);
        }
    }

    /// A timer's whole seconds, rounded up so that only an expired one reads as zero.
    pub fn seconds(value: i32) -> i32 {
        (value + SECOND - 1) / SECOND
    }
}

pub fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}
