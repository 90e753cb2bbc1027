//! Text boxes, and the built-in screens that scripts can open.

use super::{Arguments, Command, action, done, guess, query};
use crate::engines::ohrrpgce::game::bytes::At;
use crate::engines::ohrrpgce::game::general::Suspend;
use crate::engines::ohrrpgce::machine::Play;
use crate::engines::ohrrpgce::machine::schedule::Wait;

pub(super) const COMMANDS: &[Command] = &[
    action(11, "showtextbox", |play, a| done(play.request_box(a[0]))),
    action(86, "advancetextbox", |play, _| done(play.advance_box())),
    action(59, "waitfortextbox", |play, _| {
        done((!play.state.general.suspended(Suspend::BoxAdvance)).then(|| play.wait(Wait::TextBox)))
    }),
    query(320, "currenttextbox", |play, _| {
        let requested = Some(play.state.requests.text_box).filter(|&number| number > 0);
        Some(requested.or(play.state.text_box.map(|text_box| text_box.number as i32)).unwrap_or(-1))
    }),
    action(240, "stringfromtextbox", |play, a| {
        let line = &play.game.boxes.at(a[1])?.lines[a[2].clamp(0, 7) as usize];
        store(play, a, line, true, true)
    }),
    action(529, "textboxline", |play, a| {
        let line = play
            .game
            .boxes
            .at(a[1])?
            .lines
            .get(usize::try_from(a[2]).ok()?)
            .cloned()
            .unwrap_or_default();
        store(play, a, &line, a.flag(3), a.flag(4))
    }),
    action(626, "textboxtext", |play, a| {
        let lines = &play.game.boxes.at(a[1])?.lines;
        let used =
            lines.iter().rposition(|line| !line.trim_ascii().is_empty()).map_or(0, |last| last + 1);
        store(play, a, &lines[..used].join(&b'\n'), a.flag(2), a.flag(3))
    }),
    guess(37, "useshop", |play, a| play.visit_shop(a[0]).and(Some(0))),
    guess(763, "innscreen", |play, a| Some(play.visit_inn(a[0]).into())),
    guess(145, "pickhero", |play, _| {
        Some(play.assume("pickhero", &[], play.state.party.slot_of_rank(0).unwrap_or(-1)))
    }),
    guess(153, "itemsmenu", |play, _| {
        let text_box = play.items_screen();
        done(play.request_box(text_box)).and(Some(0))
    }),
];

fn store(play: &mut Play, a: &Arguments, text: &[u8], expands: bool, trims: bool) -> Option<()> {
    let text = if trims { text.trim_ascii() } else { text };
    let text = if expands { play.state.expand(play.game, text) } else { text.to_vec() };
    play.state.strings.set(a[0], text)
}
