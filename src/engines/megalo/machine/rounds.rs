//! Rounds and scores.

use super::World;
use super::journal::Journal;
use super::players::Player;
use super::timers::{REAL_TIME, Timers};
use crate::engines::megalo::program::Builtin;
use crate::engines::megalo::program::layout::{self, Handle, NONE, STRIDE};
use crate::{Kind, Trace};

impl World {
    pub fn round(&self) -> i32 {
        self.option(Builtin::ROUND_INDEX)
    }

    /// Resets everything but the stats, the teams, the options and the rounds won.
    pub(super) fn start_round(&mut self) {
        self.cells.truncate(layout::OBJECTS);
        self.cells[layout::GLOBALS..layout::OPTIONS].fill(0);
        self.cells[layout::SCREEN..layout::TEAMS].fill(0);
        for record in self.cells[layout::TEAMS..].chunks_mut(STRIDE) {
            let is_kept =
                |offset| offset == layout::TEAM || (layout::STATS..layout::MONEY).contains(&offset);
            record
                .iter_mut()
                .enumerate()
                .filter(|(offset, _)| !is_kept(*offset))
                .for_each(|(_, cell)| *cell = 0);
        }
        for player in &mut self.players {
            let Player { has_joined, is_present, species, .. } = *player;
            *player = Player { has_joined, is_present, species, ..Player::default() };
        }
        (self.objects, self.order, self.made, self.within, self.distances) = Default::default();
        (self.arrivals, self.deaths, self.migrations, self.last_migration) = Default::default();
        (self.journal, self.timers) = (Journal::default(), Timers::default());
        (self.clock, self.scripted_objects, self.is_new_round) = (0, 0, true);
        self.disturb();

        self.initialize(NONE);
        (0..layout::TEAM_COUNT).for_each(|index| self.initialize(layout::team(index)));
        for cell in (layout::CLOCKS..).step_by(2).take(3) {
            self.cells[cell] = self.timer_start(cell);
        }
        self.cells[layout::CLOCKS + 1] = REAL_TIME;
        self.present().collect::<Vec<_>>().into_iter().for_each(|number| self.equip(number));
        for placement in [self.default_map(), self.placed.clone()].concat() {
            self.place(&placement);
        }
    }

    /// Those who can win: the teams that have players, or else the players.
    fn contenders(&self) -> Vec<Handle> {
        match self.has_teams() {
            true => self.teams().filter(|team| self.team_size(*team) > 0).collect(),
            false => self.present().map(layout::player).collect(),
        }
    }

    /// 1 for the highest score. Those who tie share the better place.
    pub(super) fn place_of(&self, handle: Handle) -> i32 {
        let is_ahead = |other: &Handle| {
            self.member(*other, layout::SCORE) > self.member(handle, layout::SCORE)
        };
        let ahead = match self.player(handle) {
            _ if handle == NONE => return 0,
            Some(_) => self.present().map(layout::player).filter(is_ahead).count(),
            None => self.teams().filter(is_ahead).filter(|team| self.team_size(*team) > 0).count(),
        };
        ahead as i32 + 1
    }

    /// The one contender with the most of something, or `NONE` if there is a tie.
    fn leader(&self, measure: impl Fn(Handle) -> i32) -> Handle {
        let mut leaders = self.contenders();
        let most = leaders.iter().map(|handle| measure(*handle)).max();
        leaders.retain(|handle| Some(measure(*handle)) == most);
        if let [leader] = leaders[..] { leader } else { NONE }
    }

    /// Ends the round if a script did so or a score has reached the limit, and says whether it did.
    pub(super) fn end_round_if_over(&mut self, trace: &mut Trace) -> bool {
        let target = self.option(Builtin::SCORE_TO_WIN);
        let has_won = |handle: &Handle| target > 0 && self.member(*handle, layout::SCORE) >= target;
        let scorer = match self.has_teams() {
            true => self.teams().find(has_won),
            false => self.present().map(layout::player).find(has_won),
        };
        let was_ended = std::mem::take(&mut self.round_was_ended);
        if !was_ended && scorer.is_none() {
            return false;
        }
        trace.phase("round");
        let winner = self.leader(|handle| self.member(handle, layout::SCORE));
        let end = trace.end("round").with("winner", self.handle_name(winner));
        match scorer {
            Some(scorer) => end
                .with("by", "score")
                .because(Kind::Set, &self.cell_name(scorer as usize + layout::SCORE).to_string()),
            None => end.with("by", "script").because(Kind::Effect, "end_round"),
        };

        let wins = self.wins.entry(winner).or_default();
        *wins += i32::from(winner != NONE);
        let (wins, needed) = (*wins, self.option(Builtin::WINS_NEEDED));
        self.ended =
            self.round() + 1 == self.option(Builtin::ROUND_COUNT) || needed > 0 && wins >= needed;
        if self.ended {
            let winner = self.leader(|handle| self.wins.get(&handle).copied().unwrap_or(0));
            trace.end("game").with("winner", self.handle_name(winner)).because(Kind::End, "round");
            return true;
        }
        self.cells[Builtin::ROUND_INDEX.cell()] = self.round().saturating_add(1);
        trace.set("round_index", self.round()).because(Kind::End, "round");
        if self.has_teams() {
            self.assume(trace, "sides", "teams keep their sides between rounds");
        }
        self.start_round();
        true
    }
}
