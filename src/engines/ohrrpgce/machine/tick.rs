//! One tick, in the game's own order. Scripts run early in it, which is why most triggers take effect a tick late.

use std::sync::Arc;

use super::keys::Keys;
use super::maps::Arrival;
use super::saves::SavedGame;
use super::schedule::{Cause, Wait};
use super::timers::Context;
use super::{Play, State};
use crate::Result;
use crate::engines::ohrrpgce::game::Game;
use crate::engines::ohrrpgce::game::fields::TriggerKind;
use crate::engines::ohrrpgce::game::general::{Preference, Suspend, map_word, word};
use crate::engines::ohrrpgce::game::map::NpcId;
use crate::engines::ohrrpgce::game::menu::MenuBit;
use crate::engines::ohrrpgce::game::point::{Direction, Point, TILE};
use crate::engines::ohrrpgce::script::ScriptIndex;

/// What has been asked for, and is done at a fixed point of the tick. Of two requests of a kind, the later wins.
#[derive(Clone, Default)]
pub struct Requests {
    pub text_box: i32,
    /// The door, and whether the screen fades.
    pub door: Option<(i32, bool)>,
    pub battle: Option<i32>,
    pub teleport: Option<(usize, Point)>,
    pub npc: Option<usize>,
    /// The script that asked for the first of those.
    pub asker: Option<ScriptIndex>,
    /// The slot, from 1, and further arguments for the load-game script.
    pub load: Option<(i32, Arc<SavedGame>, Vec<i32>)>,
    /// Arguments for the new-game script.
    pub restart: Option<Vec<i32>>,
    pub quit: bool,
    pub death_check: bool,
    pub death: bool,
    /// Inputs that stand for a walk, and take effect where its last step would.
    pub shortcuts: Vec<Shortcut>,
}

impl Requests {
    pub fn any_from_scripts(&self) -> bool {
        self.text_box > 0
            || self.door.is_some()
            || self.battle.is_some()
            || self.teleport.is_some()
            || self.npc.is_some()
    }
}

#[derive(Clone, Copy)]
pub enum Shortcut {
    UseNpc(NpcId),
    TouchNpc(NpcId),
    Door(i32),
    Teleport(usize, Point),
    Encounter(i32),
}

/// The screen is dark, and the controls are off until it has faded in.
#[derive(Clone, Copy)]
pub struct FadeIn {
    pub delay: i32,
    /// A script that fades out cancels it.
    pub optional: bool,
}

/// Where a new game begins.
#[derive(Clone, Copy)]
pub struct Beginning {
    pub map: usize,
    pub tile: Point,
    pub script: i32,
}

impl Beginning {
    pub fn of(game: &Game) -> Self {
        let general = &game.general.0;
        Self {
            map: (general[word::START_MAP].max(0) as usize).min(game.maps.len() - 1),
            tile: Point::new(general[word::START_X], general[word::START_Y]),
            script: general[word::NEW_GAME_SCRIPT],
        }
    }
}

impl Play<'_> {
    /// Throws away the game in progress.
    pub fn clear(&mut self) {
        let (scripts, schedule) = (&self.game.scripts, &self.state.schedule);
        let unstarted =
            schedule.fibres.iter().filter(|fibre| !fibre.started).map(|fibre| &fibre.triggered);
        for triggered in unstarted.chain(&schedule.queue) {
            self.trace.miss(scripts.name(triggered.script), 97, || {
                "it was triggered, but the game was loaded or restarted before it could start"
                    .into()
            });
        }
        (0..self.state.timers.len()).for_each(|id| {
            self.abandon_timer(id, "the game was loaded or restarted, and a save keeps no timers")
        });
        *self.state = State::blank(self.game, std::mem::take(&mut self.state.session));
        self.state.session.ended = false;
        self.state.draw_battle_countdown();
    }

    pub fn new_game(&mut self, beginning: Beginning, arguments: &[i32]) {
        self.clear();
        self.state.party_mut().money = self.state.general.0[word::START_MONEY];
        self.state.hero_mut(0).direction = Direction::Down;
        self.add_hero(self.state.general.0[word::START_HERO], 0);
        self.state.requests.text_box = self.state.general.0[word::START_BOX];
        self.trigger(TriggerKind::NewGame, beginning.script, arguments, Cause::Plain);
        self.enter_map(beginning.map, beginning.tile * TILE, Arrival::Start);
        self.leave_title_screen();
    }

    /// What follows a new game, or a load from the load screen. The hero counts as having just stepped onto the tile.
    pub fn leave_title_screen(&mut self) {
        self.state.fade_in = Some(FadeIn { delay: 0, optional: false });
        self.move_heroes(true);
        self.poll_again();
    }

    /// The game polls the keyboard once more after anything that may have used a press, so that nothing else sees it.
    pub fn poll_again(&mut self) {
        let session = &mut self.state.session;
        session.keyboard.forget_presses();
        session.polls_owed = session.polls_owed.map(|owed| owed + 1);
    }

    pub fn tick(&mut self) -> Result<()> {
        let milliseconds = self.state.general.tick_milliseconds();
        let session = &mut self.state.session;
        session.keyboard.poll(milliseconds);
        if let Some(owed @ 1..) = &mut session.polls_owed {
            *owed -= 1;
            return Ok(());
        }
        session.work += 20 + self.state.npcs.len() as u64;
        self.state.pass_time(milliseconds);

        self.trace.phase("menus");
        self.state.refresh_menus();
        self.menu_keys();
        if self.state.menus.stop_gameplay() {
            self.trace.phase("timers");
            self.run_timers(Context::Menu);
        } else {
            self.gameplay()?;
        }
        self.state.session.swap = None;
        self.finish_tick();
        Ok(())
    }

    fn gameplay(&mut self) -> Result<()> {
        self.trace.phase("keys");
        let muted =
            matches!(self.state.schedule.top_wait(), Some(Wait::Key { mutes_keypress: true, .. }));
        if self.state.session.keyboard.is_active(Keys::ANY) && !muted {
            self.trigger_field(TriggerKind::OnKeypress, &[0], Cause::Input);
        }
        self.trace.phase("scripts");
        self.run_scripts()?;
        self.grant_requests();
        self.trace.phase("timers");
        self.run_timers(Context::Map);

        self.trace.phase("player");
        self.main_menu_key();
        self.walking_keys();
        let walkabouts = !self.state.general.suspended(Suspend::Walkabouts);
        if walkabouts {
            self.state.steer_heroes();
        }
        self.take_shortcuts(true);
        self.text_box_keys();
        if walkabouts {
            self.move_vehicle();
        }
        self.vehicle_keys();

        self.trace.phase("world");
        self.take_shortcuts(false);
        if walkabouts {
            self.move_heroes(false);
            self.move_npcs();
        }
        self.state.slices.advance();
        Ok(())
    }

    fn grant_requests(&mut self) {
        self.trace.phase("requests");
        if let Some(script) = self.state.requests.asker.take() {
            self.trace.resume(self.game.scripts.name(script));
        }
        let text_box = std::mem::take(&mut self.state.requests.text_box);
        if text_box > 0 {
            self.open_box(text_box);
        }
        if let Some((door, fades)) = self.state.requests.door.take() {
            self.use_door(door, fades);
        }
        if let Some(formation) = self.state.requests.battle.take() {
            self.fight(formation, FadeIn { delay: 2, optional: false });
            self.poll_again();
        }
        if let Some((map, tile)) = self.state.requests.teleport.take() {
            self.enter_map(map, tile * TILE, Arrival::Teleport);
        }
        if let Some(npc) =
            self.state.requests.npc.take().and_then(|slot| self.state.npc_in_slot(slot))
        {
            self.activate_npc(npc, None);
        }
    }

    fn main_menu_key(&mut self) {
        let state = &*self.state;
        let possible = state.controls_are_on()
            && state.ride.is_none()
            && state.map.settings[map_word::MENU_KEY_DISABLED] <= 0;
        if !possible || !state.is_action_press(Keys::MENU) || state.heroes.walkers[0].is_stepping()
        {
            return;
        }
        if state.field(TriggerKind::MenuAction) > 0 {
            self.trigger_field(TriggerKind::MenuAction, &[], Cause::Input);
        } else if state.menus.allow_main_menu() {
            self.open_menu(0, false);
        }
    }

    fn walking_keys(&mut self) {
        let state = &mut *self.state;
        let frozen = state.menus.open.last().is_some_and(|menu| menu.bit(MenuBit::PlayerFrozen));
        if !state.controls_are_on()
            || frozen
            || state.general.suspended(Suspend::Walkabouts)
            || state.heroes.walkers[0].is_stepping()
        {
            return;
        }
        if state.is_action_press(Keys::USE)
            && state.ride.is_none()
            && let Some(npc) = state.npc_to_use()
        {
            state.heroes.walkers[0].path = None;
            self.activate_npc(npc, Some(TriggerKind::NpcUse));
        } else if let Some(direction) = state.direction_key() {
            state.heroes.walkers[0].path = None;
            state.walk_hero(0, direction, 1);
        }
    }

    /// Using an NPC comes before text boxes and movement in the tick, and the other shortcuts after.
    fn take_shortcuts(&mut self, uses: bool) {
        let due = |shortcut: &mut Shortcut| matches!(shortcut, Shortcut::UseNpc(_)) == uses;
        for shortcut in self.state.requests.shortcuts.extract_if(.., due).collect::<Vec<_>>() {
            let done = match shortcut {
                Shortcut::UseNpc(id) => self.reach_npc(id, TriggerKind::NpcUse),
                Shortcut::TouchNpc(id) => self.reach_npc(id, TriggerKind::NpcTouch),
                Shortcut::Door(door) => self
                    .use_door(door, true)
                    .ok_or("that door does not exist here, or leads nowhere now"),
                Shortcut::Teleport(map, tile) => {
                    self.enter_map(map, tile * TILE, Arrival::Teleport);
                    Ok(())
                }
                Shortcut::Encounter(set) => {
                    self.encounter(set).then_some(()).ok_or("the formation set is empty")
                }
            };
            if let Err(why) = done {
                self.trace.effect("ignored_input").with("reason", why).because_of_input();
            }
        }
    }

    fn finish_tick(&mut self) {
        self.trace.phase("finish");
        if let Some((slot, saved, arguments)) = self.state.requests.load.take() {
            self.load(&saved, slot, &arguments);
            self.state.fade_in = Some(FadeIn { delay: 1, optional: true });
        }
        let requests = &mut self.state.requests;
        let (checking, dead) =
            (std::mem::take(&mut requests.death_check), std::mem::take(&mut requests.death));
        if dead || checking && self.state.party.is_dead() {
            self.close_box();
            self.state.requests.quit |= self.state.field(TriggerKind::Death) <= 0;
            self.trigger_field(TriggerKind::Death, &[], Cause::Set("party.alive"));
        }
        self.state.draw();
        self.state.animate_tiles(self.game);
        if let Some(arguments) = self.state.requests.restart.take() {
            self.trace.effect("restart");
            self.new_game(Beginning::of(self.game), &arguments);
        } else if self.state.requests.quit {
            self.state.session.ended = true;
            self.trace.end("game");
        } else if let Some(fade) = &mut self.state.fade_in {
            fade.delay -= 1;
            if fade.delay < 0 {
                self.state.fade_in = None;
                self.poll_again();
            }
        }
    }
}

impl State {
    /// Advances the virtual clock, and the play time that scripts can read.
    pub fn pass_time(&mut self, milliseconds: i32) {
        let before = self.session.microseconds;
        self.session.microseconds += milliseconds as u64 * 1000;
        let mut carry = (self.session.microseconds / 1_000_000 - before / 1_000_000) as i32;
        for (unit, length) in
            [(word::SECONDS, 60), (word::MINUTES, 60), (word::HOURS, 24), (word::DAYS, i32::MAX)]
        {
            if carry == 0 {
                break;
            }
            let total = self.general.0[unit].saturating_add(carry);
            (self.general.0[unit], carry) = (total % length, total / length);
        }
    }

    pub fn controls_are_on(&self) -> bool {
        let mounting = self.ride.as_ref().is_some_and(|ride| ride.is_animating());
        self.text_box.is_none()
            && self.fade_in.is_none()
            && !self.general.suspended(Suspend::Player)
            && !mounting
    }

    /// A press of the use or menu key, which may repeat unless the game forbids that.
    pub fn is_action_press(&self, keys: Keys) -> bool {
        match self.general.preference(Preference::NoUseKeyRepeat) {
            true => self.session.keyboard.is_new_press(keys),
            false => self.session.keyboard.is_press(keys),
        }
    }

    /// Of the arrows that are held, the one pressed last.
    fn direction_key(&self) -> Option<Direction> {
        use Direction::*;
        let keyboard = &self.session.keyboard;
        let mut held = [Right, Left, Down, Up]
            .into_iter()
            .filter(|&direction| keyboard.is_active(Keys::ARROWS[direction as usize]));
        match self.general.preference(Preference::FixedDirectionOrder) {
            true => held.next_back(),
            false => {
                held.min_by_key(|&direction| keyboard.held_for(Keys::ARROWS[direction as usize]))
            }
        }
    }

    /// The parts of drawing that scripts can notice.
    fn draw(&mut self) {
        self.move_camera();
        self.slices.draw();
        if let Some(text_box) = &mut self.text_box {
            text_box.reveal_line();
        }
    }
}
