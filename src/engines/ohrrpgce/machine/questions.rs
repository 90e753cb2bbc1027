//! Tells `init` what scripts ask about, so that it can try for other answers.

use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;

use super::Play;
use super::keys::Keys;
use crate::Fork;
use crate::engines::ohrrpgce::input::Outcome;
use crate::engines::ohrrpgce::script::ScriptIndex;

const OFFER_WORK: u64 = 2;

/// What would have to happen on a tick for it to go another way.
pub enum Nudge {
    Press(u8),
    Hold(u8),
    Battle(Outcome),
    Answer { name: String, args: String, value: i32, usual: i32 },
}

/// Something that a script asks about, and that takes play to change.
#[derive(Clone, Copy, Hash)]
pub enum Need {
    /// A tag is on.
    Tag(i32),
    Item(i32),
    Hero(i32),
}

pub struct Preparation {
    pub need: Need,
    /// Whether it is to be met, or not to be.
    pub is_wanted: bool,
    /// The triggered script that asked, itself or through a call.
    pub script: ScriptIndex,
}

impl Play<'_> {
    /// A script that serves others, such as one that waits for a key, asks anew for each place that calls it.
    fn place(&self, question: impl Hash) -> u64 {
        FixedState::default().hash_one((self.state.schedule.stack.site(), question))
    }

    /// `has_happened` says whether the tick is going that way already.
    pub fn offer(
        &mut self,
        question: impl Hash,
        has_happened: bool,
        nudge: impl FnOnce() -> Nudge,
    ) {
        if self.trace.searching() {
            self.state.session.work += OFFER_WORK;
            let wanted = || Fork::at_once((!has_happened).then(nudge));
            self.trace.fork(self.place(question), has_happened, wanted);
        }
    }

    pub fn offer_press(&mut self, keys: Keys) {
        if keys != Keys::default() {
            let is_active = self.state.session.keyboard.is_active(keys);
            self.offer(keys.example(), is_active, || Nudge::Press(keys.example()));
        }
    }

    pub fn offer_hold(&mut self, keys: Keys) {
        if keys != Keys::default() {
            let is_down = self.state.session.keyboard.is_down(keys);
            self.offer((keys.example(), "held"), is_down, || Nudge::Hold(keys.example()));
        }
    }

    /// The running script has found that a need is met, or is not.
    pub fn offer_need(&mut self, need: Need, is_met: bool) {
        let Some((fibre, _)) = self.state.schedule.running.filter(|_| self.trace.searching())
        else {
            return;
        };
        self.state.session.work += OFFER_WORK;
        // A script can ask about any number, and most name nothing.
        if is_met || self.game.has_a_way_to(need) {
            let script = self.state.schedule.fibres[fibre].triggered.script;
            let other = || Fork::in_time(Preparation { need, is_wanted: !is_met, script });
            self.trace.fork(self.place(need), is_met, other);
        }
    }
}
