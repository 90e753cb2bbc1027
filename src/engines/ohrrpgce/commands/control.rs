//! Waiting, suspending, timers, calling scripts, battles, and ending the game.

use super::{Arguments, Command, action, done, guess, query, test, world};
use crate::engines::ohrrpgce::game::bytes::At;
use crate::engines::ohrrpgce::game::general::Suspend::{self, *};
use crate::engines::ohrrpgce::game::general::{Preference, word};
use crate::engines::ohrrpgce::machine::Play;
use crate::engines::ohrrpgce::machine::schedule::Wait;
use crate::engines::ohrrpgce::machine::timers::{COUNT_MAX, Timer, TimerChange};

pub(super) const COMMANDS: &[Command] = &[
    action(1, "wait", |play, a| done((a[0] > 0).then(|| play.wait(Wait::Ticks(a[0]))))),
    action(2, "waitforall", |play, _| done(play.wait(Wait::Everything))),
    world(5, "suspendnpcs", |play, _| suspend(play, Npcs, true)),
    world(7, "resumenpcs", |play, _| suspend(play, Npcs, false)),
    world(6, "suspendplayer", |play, _| suspend(play, Player, true)),
    world(8, "resumeplayer", |play, _| suspend(play, Player, false)),
    world(27, "suspendoverlay", |play, _| suspend(play, Overlay, true)),
    world(65, "resumeoverlay", |play, _| suspend(play, Overlay, false)),
    world(47, "suspendobstruction", |play, _| suspend(play, Obstruction, true)),
    world(48, "resumeobstruction", |play, _| suspend(play, Obstruction, false)),
    world(49, "suspendherowalls", |play, _| suspend(play, HeroWalls, true)),
    world(51, "resumeherowalls", |play, _| suspend(play, HeroWalls, false)),
    world(50, "suspendnpcwalls", |play, _| suspend(play, NpcWalls, true)),
    world(95, "resumenpcwalls", |play, _| suspend(play, NpcWalls, false)),
    world(57, "suspendcaterpillar", |play, _| suspend(play, Caterpillar, true)),
    world(118, "suspendcaterpillar", |play, _| suspend(play, Caterpillar, true)),
    world(58, "resumecaterpillar", resume_caterpillar),
    world(119, "resumecaterpillar", resume_caterpillar),
    world(62, "suspendrandomenemies", |play, _| suspend(play, RandomBattles, true)),
    world(168, "suspendrandomenemies", |play, _| suspend(play, RandomBattles, true)),
    world(63, "resumerandomenemies", resume_battles),
    world(169, "resumerandomenemies", resume_battles),
    world(84, "suspendboxadvance", |play, _| suspend(play, BoxAdvance, true)),
    world(85, "resumeboxadvance", |play, _| suspend(play, BoxAdvance, false)),
    world(256, "suspendmapmusic", |play, _| suspend(play, MapMusic, true)),
    world(257, "resumemapmusic", |play, _| suspend(play, MapMusic, false)),
    world(415, "suspendtimers", |play, _| suspend(play, Timers, true)),
    world(416, "resumetimers", |play, _| suspend(play, Timers, false)),
    world(551, "suspenddoors", |play, _| suspend(play, Doors, true)),
    world(552, "resumedoors", |play, _| suspend(play, Doors, false)),
    world(685, "suspendtextboxcontrols", |play, _| suspend(play, BoxControls, true)),
    world(686, "resumetextboxcontrols", |play, _| suspend(play, BoxControls, false)),
    world(750, "suspendwalkabouts", |play, _| suspend(play, Walkabouts, true)),
    world(751, "resumewalkabouts", |play, _| suspend(play, Walkabouts, false)),
    test(631, "playerissuspended", |play, _| suspended(play, Player)),
    test(632, "npcsaresuspended", |play, _| suspended(play, Npcs)),
    test(633, "obstructionissuspended", |play, _| suspended(play, Obstruction)),
    test(634, "herowallsaresuspended", |play, _| suspended(play, HeroWalls)),
    test(635, "npcwallsaresuspended", |play, _| suspended(play, NpcWalls)),
    test(636, "caterpillarissuspended", |play, _| suspended(play, Caterpillar)),
    test(637, "doorsaresuspended", |play, _| suspended(play, Doors)),
    test(638, "randomenemiesaresuspended", |play, _| suspended(play, RandomBattles)),
    test(639, "boxadvanceissuspended", |play, _| suspended(play, BoxAdvance)),
    test(640, "overlayissuspended", |play, _| suspended(play, Overlay)),
    test(641, "mapmusicissuspended", |play, _| suspended(play, MapMusic)),
    test(642, "timersaresuspended", |play, _| suspended(play, Timers)),
    test(687, "textboxcontrolsaresuspended", |play, _| suspended(play, BoxControls)),
    test(752, "walkaboutsaresuspended", |play, _| suspended(play, Walkabouts)),
    action(260, "settimer", |play, a| {
        play.set_timer(
            a[0],
            &TimerChange { count: a[1], speed: a[2], trigger: a[3], string: a[4], flags: a[5] },
        )
    }),
    action(261, "stoptimer", |play, a| play.stop_timer(a[0])),
    query(262, "readtimer", |play, a| Some(play.state.timers.at(a[0])?.count)),
    action(470, "allocatetimers", allocate_timers),
    world(703, "settimerargs", |play, a| {
        let timer = play.state.timers.at_mut(a[0]).filter(|timer| timer.trigger > 0)?;
        done(timer.arguments = Some(a.from(1).into()))
    }),
    query(176, "runscriptbyid", |play, a| match play.call(a[0], a.from(1)) {
        Ok(()) => Some(0),
        Err(fault) => done(play.script_error(fault.describe())).and(Some(-1)),
    }),
    query(691, "decodetrigger", |play, a| Some(play.game.scripts.decode(a[0]))),
    query(568, "getcallingscriptid", |play, a| {
        let caller = play.state.schedule.stack.caller(usize::try_from(a[0]).ok()?);
        Some(caller.map_or(0, |script| play.game.scripts.get(script).id))
    }),
    world(74, "setdeathscript", |play, a| {
        done(play.state.general.0[word::DEATH_SCRIPT] = a[0].max(0))
    }),
    query(16, "fightformation", |play, a| {
        if play.game.formations.at(a[0]).is_none() {
            return Some(-1);
        }
        play.state.requests.battle = Some(a[0]);
        done(play.wait(Wait::Battle)).and(Some(0))
    }),
    query(316, "lastformation", |play, _| Some(play.state.battles.last_formation.unwrap_or(-1))),
    query(317, "randomformation", |play, a| Some(play.random_formation(a[0]))),
    query(621, "getbattlecountdown", |play, _| Some(play.state.battles.countdown)),
    world(622, "setbattlecountdown", |play, a| done(play.state.battles.countdown = a[0].max(0))),
    test(570, "getactivebattlepauseonallmenus", |play, _| {
        Some(play.state.general.preference(Preference::PauseOnAllBattleMenus))
    }),
    world(571, "setactivebattlepauseonallmenus", |play, a| {
        done(play.state.general.set_preference(Preference::PauseOnAllBattleMenus, a.flag(0)))
    }),
    action(73, "gameover", |play, _| {
        play.state.requests.quit = true;
        done(play.wait(Wait::Forever))
    }),
    action(438, "resetgame", |play, a| {
        play.state.requests.restart = Some(a.from(0).into());
        done(play.wait(Wait::Forever))
    }),
    guess(620, "rungame", |play, _| {
        play.state.requests.quit = play.assume("rungame", &[], 1) != 0;
        done(play.state.requests.quit.then(|| play.wait(Wait::Forever))).and(Some(0))
    }),
];

fn suspend(play: &mut Play, what: Suspend, on: bool) -> Option<()> {
    done(play.state.general.suspend(what, on))
}

fn suspended(play: &Play, what: Suspend) -> Option<bool> {
    Some(play.state.general.suspended(what))
}

fn resume_caterpillar(play: &mut Play, _: &Arguments) -> Option<()> {
    play.state.lay_trail(play.state.poses());
    suspend(play, Caterpillar, false)
}

fn resume_battles(play: &mut Play, _: &Arguments) -> Option<()> {
    play.state.draw_battle_countdown();
    suspend(play, RandomBattles, false)
}

fn allocate_timers(play: &mut Play, a: &Arguments) -> Option<()> {
    let count = Some(a[0]).filter(|count| (0..=COUNT_MAX).contains(count))? as usize;
    play.state.schedule.fuel -= count as i64;
    play.state.timers.truncate(count);
    done(play.state.timers.resize(count.max(1), Timer::default()))
}
