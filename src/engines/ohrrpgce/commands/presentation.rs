//! What only the eye and ear notice. Each of these is an `effect`.

use super::strings::{constant, get};
use super::{Arguments, Command, done, effect, query, show};
use crate::engines::ohrrpgce::game::bytes::text;
use crate::engines::ohrrpgce::machine::schedule::EVENT_FUEL;
use crate::engines::ohrrpgce::machine::{Play, with_arguments};

pub(super) const COMMANDS: &[Command] = &[
    show(232, "trace", |play, a| say_string(play, "trace", a[0])),
    show(210, "showstring", |play, a| say_string(play, "showstring", a[0])),
    show(566, "scripterror", |play, a| {
        if a[0] == -1 {
            say(play, "scripterror", "")
        } else {
            say_string(play, "scripterror", a[0])
        }
    }),
    show(466, "tracevalue", |play, a| say(play, "trace", &named_values(play, a)?)),
    show(736, "showvalueof", |play, a| say(play, "showstring", &named_values(play, a)?)),
    show(28, "playsong", |play, a| {
        play.state.song = a[0];
        report(play, "playsong", a)
    }),
    show(29, "stopsong", |play, a| {
        play.state.song = -1;
        report(play, "stopsong", a)
    }),
    query(203, "currentsong", |play, _| Some(play.state.song)),
    // A fade blocks within its tick. It can only stand in for a fade-in that the game has yet to make.
    show(75, "fadescreenout", |play, a| {
        play.state.fade_in.take_if(|fade| fade.optional);
        report(play, "fadescreenout", a)
    }),
    show(76, "fadescreenin", |play, a| {
        play.state.fade_in.take_if(|fade| fade.delay <= 0);
        report(play, "fadescreenin", a)
    }),
    effect(32, "showbackdrop"),
    effect(33, "showmap"),
    effect(77, "showvalue"),
    effect(79, "shownovalue"),
    effect(107, "updatepalette"),
    effect(150, "statusscreen"),
    effect(151, "showminimap"),
    effect(188, "setmusicvolume"),
    effect(190, "setformationsong"),
    effect(195, "loadsound"),
    effect(196, "freesound"),
    effect(197, "playsound"),
    effect(198, "pausesound"),
    effect(199, "stopsound"),
    effect(223, "stringcolor").batched(),
    effect(314, "setformationbackground"),
    effect(459, "showgrid").batched(),
    effect(516, "_checkpoint"),
    effect(576, "hidevirtualgamepad"),
    effect(577, "showvirtualgamepad"),
    effect(578, "autovirtualgamepad"),
    effect(590, "setscrollbarstyle").batched(),
    effect(592, "setscrollcheckdepth").batched(),
    effect(601, "showmousecursor"),
    effect(602, "hidemousecursor"),
    effect(605, "dumpslicetree"),
    effect(647, "_cancelrunfast"),
    effect(648, "_runfast"),
    effect(660, "savescreenshot"),
    effect(714, "breakpoint"),
    effect(726, "setglobalsoundvolume"),
    effect(765, "xboxrequestaccountpicker"),
    effect(766, "ps5startstory"),
    effect(767, "ps5endstory"),
    effect(768, "setrichpresence"),
];

fn report(play: &mut Play, name: &str, a: &Arguments) -> Option<()> {
    play.state.schedule.fuel -= EVENT_FUEL;
    done(with_arguments(play.trace.effect(name), a.from(0)))
}

fn say(play: &mut Play, name: &str, words: &str) -> Option<()> {
    play.state.schedule.fuel -= EVENT_FUEL + words.len() as i64;
    done(play.trace.effect(name).with("text", words))
}

fn say_string(play: &mut Play, name: &str, id: i32) -> Option<()> {
    let words = text(get(play, id)?).into_owned();
    say(play, name, &words)
}

/// The arguments are pairs: an expression's source as a constant, and its value.
fn named_values(play: &Play, a: &Arguments) -> Option<String> {
    let pairs = a
        .from(0)
        .chunks_exact(2)
        .map(|pair| Some(format!("{} = {}", text(constant(play, pair[0])?), pair[1])));
    Some(pairs.collect::<Option<Vec<_>>>()?.join(", "))
}
