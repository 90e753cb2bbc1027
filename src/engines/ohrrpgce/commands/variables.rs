//! Tags, globals, general settings, arithmetic and the clock.

use super::{Arguments, Command, action, done, query, test, world};
use crate::engines::ohrrpgce::game::bytes::At;
use crate::engines::ohrrpgce::game::general::word;
use crate::engines::ohrrpgce::machine::Play;
use crate::engines::ohrrpgce::machine::questions::Need;
use crate::engines::ohrrpgce::machine::tags::LAST_FLAG;
use crate::engines::ohrrpgce::script::LAST_GLOBAL;
use crate::engines::ohrrpgce::script::random::Random;

/// Reading the clock takes time, so that a loop which watches it comes to an end.
const READ_MICROSECONDS: u64 = 50;
const NOON_SECONDS: u64 = 12 * 3600;

pub(super) const COMMANDS: &[Command] = &[
    test(12, "checktag", |play, a| {
        let passes = play.state.test_tag(a[0], false);
        play.offer_need(Need::Tag(a[0].saturating_abs()), passes == (a[0] > 0));
        Some(passes)
    }),
    action(13, "settag", |play, a| {
        play.set_tag(Some(a[0]).filter(|&tag| tag > 1)?, a.flag(1));
        done(play.tags_changed())
    }),
    test(540, "checkonetime", |play, a| Some(play.state.one_time_flags.get(flag(a)? as usize))),
    action(541, "setonetime", |play, a| {
        play.set_one_time_flag(flag(a)?, a.flag(1));
        done(play.tags_changed())
    }),
    query(114, "readglobal", |play, a| Some(play.state.globals.get(global(a[0])?))),
    action(115, "writeglobal", |play, a| done(play.state.globals.set(global(a[0])?, a[1]))),
    query(147, "readgeneral", |play, a| play.state.general.0.at(a[0]).copied()),
    action(148, "writegeneral", |play, a| {
        if std::mem::replace(play.state.general.0.at_mut(a[0])?, a[1]) != a[1] {
            play.trace.set(&format!("general[{}]", a[0]), a[1]);
        }
        Some(())
    }),
    world(108, "seedrandom", |play, a| {
        let seed = if a.flag(0) { a[0] as u64 } else { clock(play) };
        done(play.state.session.random = Random(seed))
    }),
    query(748, "randomchoice", |play, a| {
        Some(play.state.session.random.pick(a.from(0)).unwrap_or(0))
    }),
    query(649, "multdiv", |_, a| {
        a.flag(2)
            .then(|| (f64::from(a[0]) * f64::from(a[1]) / f64::from(a[2]) + 0.5).floor() as i32)
    }),
    query(814, "min", |_, a| a.from(0).iter().copied().min()),
    query(815, "max", |_, a| a.from(0).iter().copied().max()),
    query(92, "daysofplay", |play, _| Some(play.state.general.0[word::DAYS])),
    query(93, "hoursofplay", |play, _| Some(play.state.general.0[word::HOURS])),
    query(94, "minutesofplay", |play, _| Some(play.state.general.0[word::MINUTES])),
    query(273, "milliseconds", |play, _| Some((clock(play) / 1000) as i32)),
    query(542, "microseconds", |play, _| Some(clock(play) as i32)),
    query(200, "systemhour", |play, _| Some(wall_clock(play, 3600, 24))),
    query(201, "systemminute", |play, _| Some(wall_clock(play, 60, 60))),
    query(202, "systemsecond", |play, _| Some(wall_clock(play, 1, 60))),
    query(226, "systemday", |play, _| Some(wall_clock(play, 86_400, 31) + 1)),
    query(227, "systemmonth", |_, _| Some(1)),
    query(228, "systemyear", |_, _| Some(2000)),
];

pub(super) fn global(number: i32) -> Option<u16> {
    (0..=LAST_GLOBAL).contains(&number).then_some(number as u16)
}

fn flag(a: &Arguments) -> Option<i32> {
    Some(a[0]).filter(|flag| (1..=LAST_FLAG as i32).contains(flag))
}

fn clock(play: &mut Play) -> u64 {
    play.state.session.microseconds += READ_MICROSECONDS;
    play.state.session.microseconds
}

/// Every run starts at noon on 1 January 2000.
fn wall_clock(play: &mut Play, unit_seconds: u64, units: u64) -> i32 {
    ((NOON_SECONDS + clock(play) / 1_000_000) / unit_seconds % units) as i32
}
