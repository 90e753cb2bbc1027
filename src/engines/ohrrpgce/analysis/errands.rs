//! Turns errands into inputs, by playing them on a copy of the game as a patient player would.

use super::explore::Task;
use super::ways::Errand;
use crate::engines::ohrrpgce::game::bytes::At;
use crate::engines::ohrrpgce::game::fields::TriggerKind;
use crate::engines::ohrrpgce::game::general::Suspend;
use crate::engines::ohrrpgce::game::map::{Activation, NpcId, npc_word};
use crate::engines::ohrrpgce::game::menu::{Action, MenuBit};
use crate::engines::ohrrpgce::game::point::{Direction, Point};
use crate::engines::ohrrpgce::machine::State;
use crate::engines::ohrrpgce::machine::battle::Plan;
use crate::engines::ohrrpgce::machine::collision::{Walls, vehicle_test};
use crate::engines::ohrrpgce::machine::menus::OpenMenu;
use crate::engines::ohrrpgce::machine::schedule::Wait;
use crate::engines::ohrrpgce::machine::text_boxes::LINES;
use crate::engines::ohrrpgce::script::ScriptIndex;
use crate::engines::ohrrpgce::{Input, Ohrrpgce, Outcome, key_names};
use crate::{Engine, Step, Trace};

/// The most work that one rehearsal may take: about 20 ms.
const WORK_MAX: u64 = 2_000_000;
/// A rehearsal gives up on a script that works this long in one tick, which may never stop.
const FUEL_PER_TICK: i64 = 1_000_000;
/// How long a scene is watched. One that goes on longer is taken to be a game's main loop.
const SCENE_TICKS_MAX: u32 = 3000;
/// How long a script is given to finish while the player is free to move.
const BACKGROUND_TICKS_MAX: u32 = 60;
/// In the order of `Direction`.
const ARROWS: [&str; 4] = ["up", "right", "down", "left"];

impl State {
    /// The input that sets off an NPC as its own kind of activation would.
    pub(super) fn reaching(&self, npc: NpcId) -> Input {
        let (id, global) = (npc.number as u16, npc.shared);
        match self.definition(npc).activation() {
            Activation::Use => Input::UseNpc { id, global },
            Activation::Touch | Activation::StepOn => Input::TouchNpc { id, global },
        }
    }

    /// The menu that keys go to.
    fn working_menu(&self) -> Option<&OpenMenu> {
        self.menus.open.last().filter(|menu| !menu.bit(MenuBit::NoControls))
    }
}

pub struct Rehearsal {
    engine: Ohrrpgce,
    target: Option<ScriptIndex>,
    plan: Vec<Step<Input>>,
    choices: Vec<(i32, usize)>,
    /// The work that the game had done before the rehearsal, and that of a first try that was thrown away.
    work_before: u64,
    work_wasted: u64,
    /// It waits for each scene to end.
    patient: bool,
    failed: bool,
}

impl Rehearsal {
    /// Begins by seeing out whatever is going on, unless that is the rest of the game.
    pub fn new(engine: &Ohrrpgce, target: Option<ScriptIndex>) -> Self {
        let begin = |patient, work_wasted| {
            let mut rehearsal = Self { patient, work_wasted, ..Self::at_once(engine) };
            target.into_iter().for_each(|script| rehearsal.aim_at(script));
            rehearsal.settle();
            rehearsal
        };
        let first = begin(true, 0);
        if first.engine.ended() && !first.has_fired() { begin(false, first.work()) } else { first }
    }

    pub fn at_once(engine: &Ohrrpgce) -> Self {
        let mut engine = engine.clone();
        engine.state.session.fuel_per_tick = Some(FUEL_PER_TICK);
        Self {
            work_before: engine.state.session.work,
            engine,
            target: None,
            plan: Vec::new(),
            choices: Vec::new(),
            work_wasted: 0,
            patient: true,
            failed: false,
        }
    }

    /// The rehearsal is over once this script fires again.
    pub fn aim_at(&mut self, script: ScriptIndex) {
        self.engine.state.session.fired.set(script.into(), false);
        self.target = Some(script);
    }

    /// Gives an outcome to the battle on the coming tick, and sees out the rest of its scene.
    pub fn fight(&mut self, outcome: Outcome) {
        self.plan_battles(outcome);
        self.tick();
        self.plan_battles(Outcome::Won);
        self.tick();
        self.settle();
    }

    fn plan_battles(&mut self, outcome: Outcome) {
        self.input(Input::Battle { outcome, ticks: Plan::DEFAULT.ticks });
    }

    pub fn work(&self) -> u64 {
        self.state().session.work - self.work_before + self.work_wasted
    }

    pub fn state(&self) -> &State {
        &self.engine.state
    }

    pub fn is_over(&self) -> bool {
        self.is_stuck() || self.has_fired()
    }

    fn has_fired(&self) -> bool {
        self.target.is_some_and(|script| self.state().session.fired.get(script.into()))
    }

    fn is_stuck(&self) -> bool {
        self.failed || self.engine.ended() || self.work() > WORK_MAX
    }

    /// A plan that stopped on an error is offered only if it got to its script, where the error may be what is to be found.
    pub fn into_plan(self) -> Option<Vec<Step<Input>>> {
        (!self.plan.is_empty() && (!self.failed || self.has_fired())).then_some(self.plan)
    }

    fn input(&mut self, input: Input) {
        if !self.is_stuck() {
            self.failed = self.engine.apply(&input, &mut Trace::default()).is_err();
            self.plan.push(Step::Input(input));
        }
    }

    fn tick(&mut self) {
        if self.is_stuck() {
            return;
        }
        self.failed = self.engine.step(&mut Trace::default()).is_err();
        match self.plan.last_mut() {
            Some(Step::Wait(ticks)) => *ticks += 1,
            _ => self.plan.push(Step::Wait(1)),
        }
    }

    fn tap(&mut self, key: &str) {
        self.input(Input::Key(key.into()));
        self.tick();
    }

    /// Gives an input, and sees out what it starts.
    fn act(&mut self, input: Input) {
        self.input(input);
        self.tick();
        self.tick();
        self.settle();
    }

    /// Advances text boxes and waits for scripts, until the player is free again or has a menu to deal with.
    fn settle(&mut self) {
        let mut free_ticks = 0;
        for _ in 0..if self.patient { SCENE_TICKS_MAX } else { 0 } {
            let state = self.state();
            let free = state.controls_are_on() && !state.heroes.walkers[0].is_busy();
            free_ticks = if free { free_ticks + 1 } else { 0 };
            let quiet = state.schedule.fibres.is_empty()
                && state.schedule.queue.iter().all(|queued| queued.kind == TriggerKind::Timer);
            if self.is_stuck()
                || state.working_menu().is_some()
                || free && (quiet || free_ticks > BACKGROUND_TICKS_MAX)
            {
                return;
            }
            match self.awaited_key() {
                Some(key) => self.tap(&key),
                None => self.tick(),
            }
        }
    }

    fn awaited_key(&self) -> Option<String> {
        let state = self.state();
        match (state.text_box, state.schedule.top_wait()) {
            (Some(open), _) if open.lines_shown < LINES => None,
            (Some(open), _)
                if self.choices.contains(&(open.number as i32, 1 - open.choice))
                    && !self.choices.contains(&(open.number as i32, open.choice)) =>
            {
                Some("down".into())
            }
            (Some(_), _) if !state.general.suspended(Suspend::BoxAdvance) => Some("enter".into()),
            (_, Some(Wait::Key { keys, .. })) => Some(key_names::name(keys.example())),
            _ => None,
        }
    }

    fn close_menus(&mut self) {
        for _ in 0..8 {
            let Some(menu) = self.state().working_menu() else { return };
            self.act(Input::Key(
                if menu.bit(MenuBit::CannotCancel) { "enter" } else { "esc" }.into(),
            ));
        }
    }

    pub fn perform(&mut self, task: &Task) {
        self.choices.clone_from(&task.choices);
        if !matches!(task.errand, Errand::MenuItem(_) | Errand::UseItem(_) | Errand::Tap(_)) {
            self.close_menus();
        }
        match task.errand {
            Errand::Npc(map, id) => self.visit_npc(map, id),
            Errand::OnMap(map, kind) => self.on_map(map, kind),
            Errand::MenuItem(item) => self.choose(item),
            Errand::UseItem(item) => {
                let is_items = |menu: &OpenMenu| {
                    menu.items.iter().position(|open| open.item.action() == Action::Special(0))
                };
                if let Some(screen) = self.state().working_menu().and_then(is_items) {
                    self.input(Input::Answer { name: "itemsmenu".into(), value: item });
                    self.choose(screen);
                }
            }
            Errand::Tap(key) => self.act(Input::Key(key.into())),
            Errand::Leave => {
                self.go_to(self.state().map.number, self.state().hero(0).position.tile())
            }
            Errand::Die => {
                self.plan_battles(Outcome::Lost);
                self.encounter();
                self.plan_battles(Outcome::Won);
                self.tick();
            }
        }
    }

    fn go_to(&mut self, map: usize, tile: Point) {
        let tile =
            tile.zip(self.engine.game.maps[map].tiles.size, |value, size| value.clamp(0, size - 1));
        self.act(Input::Teleport { map: map as u16, x: tile.x as u16, y: tile.y as u16 });
    }

    /// Stands where the player would have to, since scenes walk the hero on from there.
    fn visit_npc(&mut self, map: Option<usize>, id: NpcId) {
        let game = self.engine.game.clone();
        if let Some(number) = map
            && let Some(placement) =
                game.maps[number].placements.iter().find(|placement| placement.id == id)
            && let Some(definition) =
                if id.shared { &game.shared_definitions } else { &game.maps[number].definitions }
                    .at(id.number)
        {
            let vehicle = game.vehicles.at(definition.0[npc_word::VEHICLE] - 1);
            let suits = |tile: &Point| match (game.maps[number].walls.get(*tile, 0), vehicle) {
                (Some(ground), Some(vehicle)) => vehicle_test(vehicle.mounts_from, ground, true),
                (ground, _) => ground.is_some_and(|ground| ground & 15 != 15),
            };
            let beside = [Direction::Down, Direction::Left, Direction::Right, Direction::Up]
                .map(|side| placement.tile + side.step());
            let spot = beside
                .into_iter()
                .find(suits)
                .filter(|_| definition.activation() != Activation::StepOn);
            if number != self.state().map.number
                || vehicle.is_some()
                || self.state().first_copy(id).is_none()
            {
                self.go_to(number, spot.unwrap_or(placement.tile));
            }
        }
        if !self.is_over() && self.state().first_copy(id).is_some() {
            self.act(self.state().reaching(id));
        }
    }

    fn on_map(&mut self, number: usize, kind: TriggerKind) {
        if number != self.state().map.number || kind == TriggerKind::MapAutorun {
            let map = &self.engine.game.maps[number];
            let entrance = map
                .doors
                .iter()
                .find(|door| door.exists)
                .map_or(map.tiles.size / 2, |door| door.tile);
            self.go_to(number, entrance);
        }
        match kind {
            _ if self.is_over() => {}
            TriggerKind::EachStep | TriggerKind::OnKeypress => {
                let (map, tile) = (&self.state().map, self.state().hero(0).position.tile());
                let open = Direction::ALL
                    .into_iter()
                    .find(|&direction| !map.wall_between(tile, direction, Walls::All));
                self.act(Input::Key(ARROWS[open.unwrap_or_default() as usize].into()));
            }
            TriggerKind::AfterBattle | TriggerKind::InsteadOfBattle => self.encounter(),
            _ => {}
        }
    }

    fn encounter(&mut self) {
        let set = self
            .engine
            .game
            .formation_sets
            .iter()
            .take(255)
            .position(|set| !set.formations.is_empty());
        self.act(Input::Encounter { set: set.unwrap_or(0) as u8 + 1 });
    }

    fn choose(&mut self, item: usize) {
        for _ in 0..self.state().working_menu().map_or(0, |menu| menu.items.len()) {
            if self.state().working_menu().is_some_and(|menu| menu.cursor == Some(item)) {
                self.act(Input::Key("enter".into()));
                break;
            }
            self.tap("down");
        }
        // An item's script does not start while a menu holds up the game.
        if !self.state().schedule.queue.is_empty() && self.state().menus.stop_gameplay() {
            self.close_menus();
        }
    }
}
