//! Players: joining, spawning and dying.

use super::{TICKS_PER_SECOND, World};
use crate::engines::megalo::Species;
use crate::engines::megalo::program::layout::{self, Handle, NONE, PLAYER_COUNT};
use crate::engines::megalo::program::{Builtin, Context};
use crate::{Kind, Trace};

// The ways to die, as bits of the mask that `player_died` takes.
pub const ENVIRONMENT: i32 = 1;
pub const SUICIDE: i32 = 2;
pub const ENEMY: i32 = 4;
pub const BETRAYAL: i32 = 8;
pub const QUIT: i32 = 16;

#[derive(Clone, Default)]
pub struct Player {
    pub has_joined: bool,
    pub is_present: bool,
    pub species: Species,
    /// The death on this tick.
    pub death: Option<Death>,
    pub deaths: i32,
    pub spree: i32,
    pub respawn_at: Option<u64>,
    /// The last body, which lies there until the next.
    pub corpse: Handle,
    pub target: Handle,
    /// Each button that is down, with the clock when it went down.
    pub buttons: Vec<(i32, u64)>,
}

/// The death of an object, which may be a player's body.
#[derive(Clone, Copy, Default)]
pub struct Death {
    pub object: Handle,
    pub player: Handle,
    pub how: i32,
    pub killer: Handle,
    pub assist: Handle,
    pub special: i32,
    pub damage: i32,
}

impl World {
    /// The numbers of the players in the match.
    pub fn present(&self) -> impl Iterator<Item = usize> {
        (0..PLAYER_COUNT).filter(|number| self.players[*number].is_present)
    }

    #[inline]
    pub fn player(&self, handle: Handle) -> Option<&Player> {
        self.players.get((handle as usize).wrapping_sub(layout::PLAYERS) / layout::STRIDE)
    }

    pub fn body(&self, player: Handle) -> Handle {
        self.member(player, layout::BODY)
    }

    pub(super) fn team_size(&self, team: Handle) -> usize {
        self.present()
            .filter(|number| self.member(layout::player(*number), layout::TEAM) == team)
            .count()
    }

    /// Adds a player to the match, who has yet to spawn.
    pub(super) fn admit(&mut self, number: usize, team: Option<Handle>) {
        let player = layout::player(number);
        let smaller =
            [layout::team(0), layout::team(1)].into_iter().min_by_key(|team| self.team_size(*team));
        let team = team.or(smaller).filter(|_| self.has_teams()).unwrap_or(NONE);
        self.cells[player as usize..][..layout::STRIDE].fill(0);
        self.cells[layout::ROSTER + number] = player;
        self.set_member(player, layout::TEAM, team);
        self.open_team(team);
        self.players[number] = Player { has_joined: true, is_present: true, ..Player::default() };
    }

    pub(super) fn open_team(&mut self, team: Handle) {
        if team != NONE {
            self.teams_in_match[layout::index_of(team)] = true;
        }
    }

    /// Gives a player what they start a round with. Fireteams are pairs.
    pub(super) fn equip(&mut self, number: usize) {
        let player = layout::player(number);
        self.initialize(player);
        self.set_member(
            player,
            layout::FIRETEAM,
            self.option(Builtin::FIRETEAMS) * number as i32 / 4,
        );
        self.spawn(number);
    }

    pub(super) fn spawn(&mut self, number: usize) {
        let player = layout::player(number);
        self.delete(self.players[number].corpse);
        let body = self.create_named(
            format!("body:{number}"),
            self.players[number].species as i32,
            None,
            0,
        );
        self.possess(player, body);
    }

    pub(super) fn possess(&mut self, player: Handle, body: Handle) {
        self.change(self.body(player), |old| old.player = NONE);
        self.set_member(player, layout::BODY, body);
        // With no room for a body, the player tries again a second later.
        self.players[layout::index_of(player)].respawn_at =
            (body == NONE).then_some(self.clock + TICKS_PER_SECOND);
        if body != NONE {
            self.set_member(body, layout::TEAM, self.member(player, layout::TEAM));
            self.change(body, |body| body.player = player);
        }
    }

    /// A player whose body is deleted spawns on the next tick, and loses no life.
    pub(super) fn unspawn(&mut self, player: Handle, body: Handle) {
        if player != NONE && self.body(player) == body {
            self.set_member(player, layout::BODY, NONE);
            let player = &mut self.players[layout::index_of(player)];
            player.respawn_at = player.is_present.then_some(self.clock);
        }
    }

    pub(super) fn respawn_players(&mut self, trace: &mut Trace) {
        for number in 0..PLAYER_COUNT {
            if self.players[number].respawn_at.is_some_and(|clock| clock <= self.clock)
                && !self.is_dying(number)
            {
                self.spawn(number);
                trace.effect("spawn").with("player", number as u8).because(Kind::Input, "kill");
            }
        }
    }

    /// Whether a player has a death that no trigger has seen yet.
    pub(super) fn is_dying(&self, number: usize) -> bool {
        self.deaths.iter().any(|death| death.player == layout::player(number))
    }

    /// What sort of kill it is when one player kills another.
    pub(super) fn blame(&self, victim: Handle, killer: Handle) -> i32 {
        let team = |player| self.member(player, layout::TEAM);
        match killer {
            NONE => ENVIRONMENT,
            _ if killer == victim => SUICIDE,
            _ if team(victim) != NONE && team(victim) == team(killer) => BETRAYAL,
            _ => ENEMY,
        }
    }

    /// Kills an object. The next tick to begin sees the death.
    pub(super) fn kill(&mut self, mut death: Death) {
        let Some(object) = self.object_mut(death.object).filter(|object| !object.is_dead) else {
            return;
        };
        object.is_dead = true;
        death.player = std::mem::take(&mut object.player);
        self.empty_hands(death.object);
        self.release(death.object);
        self.set_member(death.object, layout::HEALTH, 0);
        if death.player != NONE {
            if death.how == 0 {
                death.how = self.blame(death.player, death.killer);
            }
            self.bury(&death);
        }
        self.deaths.push(death);
        self.disturb();
    }

    fn bury(&mut self, death: &Death) {
        self.set_member(death.player, layout::BODY, NONE);
        if death.how == ENEMY {
            self.players[layout::index_of(death.killer)].spree += 1;
        }
        let (lives, wait) = (self.option(Builtin::LIVES), self.option(Builtin::RESPAWN_TIME));
        let player = &mut self.players[layout::index_of(death.player)];
        (player.spree, player.deaths, player.corpse) = (0, player.deaths + 1, death.object);
        let comes_back = player.is_present && (lives == 0 || player.deaths < lives);
        player.respawn_at =
            comes_back.then_some(self.clock + (wait as u64 * TICKS_PER_SECOND).max(1));
    }

    /// Shows each player's death to the tick that is beginning.
    pub(super) fn reveal_deaths(&mut self) {
        for death in self.deaths.iter().filter(|death| death.player != NONE) {
            self.players[layout::index_of(death.player)].death = Some(*death);
        }
    }

    /// Sets what an `object_death` trigger sees.
    pub(super) fn show_death(&mut self, death: Option<&Death>) {
        let death = death.copied().unwrap_or_default();
        for (context, value) in [
            (Context::Object, death.object),
            (Context::DeadObject, death.object),
            (Context::KillingPlayer, death.killer),
            (Context::KillingObject, self.body(death.killer)),
            (Context::DamageType, death.damage),
        ] {
            self.cells[context.cell()] = value;
        }
    }
}
