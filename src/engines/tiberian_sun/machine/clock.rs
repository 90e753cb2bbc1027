//! The mission timer and the ambient light, which change by themselves as frames pass.

use super::super::actions::TimerEdit;
use super::super::program::{Rules, SECOND};
use super::Turn;
use super::lists::Signal;
use crate::Kind;

#[derive(Clone, Default)]
pub(in super::super) struct Timer {
    /// The frame from which it has been running.
    started: Option<i64>,
    frames: i64,
    /// The last frame that began with it running and at zero.
    pub(super) expired_on: Option<i64>,
    /// The trigger type that changed it last.
    pub(super) edited_by: Option<usize>,
}

impl Timer {
    pub fn is_running(&self) -> bool {
        self.started.is_some()
    }

    pub fn frames_left(&self, frame: i64) -> i64 {
        self.zero_at().map_or(self.frames, |zero| (zero - frame).max(0))
    }

    pub fn zero_at(&self) -> Option<i64> {
        self.started.map(|start| start.saturating_add(self.frames))
    }

    /// Inputs stand for the end of the frame before, so they do not see it run out.
    pub fn is_expired(&self, frame: i64) -> bool {
        self.zero_at().is_some_and(|zero| zero <= frame)
            && (self.frames == 0 || self.expired_on == Some(frame))
    }
}

#[derive(Clone)]
pub(in super::super) struct Light {
    pub level: i32,
    /// Where it is going when there is no storm.
    pub(super) wanted: i32,
    pub(super) step: i32,
    /// The frames between steps. At zero the light never changes.
    pub(super) rate: i64,
    next_step: i64,
    storm_level: i32,
    storm: Storm,
}

#[derive(Clone, Copy)]
enum Storm {
    None,
    Coming { breaks: i64, ends: i64 },
    Raging { ends: i64 },
}

impl Light {
    pub(super) fn new(rules: &Rules) -> Self {
        Self {
            level: rules.light,
            wanted: rules.light,
            step: rules.light_step,
            rate: rules.light_rate,
            next_step: 0,
            storm_level: rules.storm_light,
            storm: Storm::None,
        }
    }

    pub(super) fn target(&self) -> i32 {
        if matches!(self.storm, Storm::Raging { .. }) { self.storm_level } else { self.wanted }
    }

    fn is_fading(&self) -> bool {
        self.level != self.target() && self.rate != 0 && self.step > 0
    }

    pub fn next_change(&self) -> Option<i64> {
        let storm = match self.storm {
            Storm::None => None,
            Storm::Coming { breaks: frame, .. } | Storm::Raging { ends: frame } => Some(frame),
        };
        storm.into_iter().chain(self.is_fading().then_some(self.next_step)).min()
    }
}

impl Turn<'_> {
    /// Gives `false` if it changes nothing. Every edit but a stop leaves the timer running.
    pub(super) fn edit_timer(&mut self, edit: TimerEdit, seconds: i64) -> bool {
        let (frame, by) = (self.game.frame, self.acting());
        let timer = &mut self.game.timer;
        let (left, runs) = (timer.frames_left(frame), edit != TimerEdit::Stop);
        let frames = match edit {
            TimerEdit::Start | TimerEdit::Stop => left,
            TimerEdit::Add => left.saturating_add(SECOND * seconds).max(0),
            TimerEdit::Subtract => left.saturating_sub(SECOND * seconds).max(0),
            TimerEdit::Set => (SECOND * seconds).max(0),
        };
        if (frames, runs) == (left, timer.is_running()) {
            return false;
        }
        *timer = Timer { started: runs.then_some(frame), frames, edited_by: by, ..*timer };
        if timer.is_expired(frame) {
            self.game.signal(Signal::Timer);
        }
        self.set("timer", frames).with("running", runs);
        true
    }

    /// Closes the one frame on which the timer's expiry can be caught.
    pub(super) fn stop_expired_timer(&mut self) {
        if !self.game.timer.is_expired(self.game.frame) {
            return;
        }
        if self.trace.watching() {
            self.miss_by_early_turn();
        }
        (self.game.timer.started, self.game.timer.frames) = (None, 0);
        let stop = self.trace.set("timer", 0).with("running", false);
        stop.because(Kind::Set, "timer").note(|| "timer expired".into());
    }

    /// With no length, the storm lasts until it is stopped.
    pub(super) fn start_storm(&mut self, frames: Option<i64>) {
        let breaks = match self.game.light.storm {
            Storm::None => self.game.frame + self.program.rules.storm_warning,
            Storm::Coming { breaks, .. } => breaks,
            Storm::Raging { .. } => return,
        };
        let ends = frames.map_or(i64::MAX, |frames| breaks + frames);
        self.game.light.storm = Storm::Coming { breaks, ends };
    }

    pub(super) fn stop_storm(&mut self) {
        if matches!(self.game.light.storm, Storm::Raging { .. }) {
            self.game.light.storm = Storm::None;
            self.set("ion_storm", false);
        }
    }

    pub(super) fn fade_light(&mut self) {
        let frame = self.game.frame;
        match self.game.light.storm {
            Storm::Coming { breaks, ends } if breaks <= frame => {
                self.game.light.storm = Storm::Raging { ends };
                self.trace.set("ion_storm", true).because(Kind::Effect, "ion_storm_start");
            }
            Storm::Raging { ends } if ends <= frame => self.stop_storm(),
            _ => {}
        }
        let light = &mut self.game.light;
        if light.is_fading() && light.next_step <= frame {
            let reach =
                light.level.saturating_sub(light.step)..=light.level.saturating_add(light.step);
            light.level = light.target().clamp(*reach.start(), *reach.end());
            light.next_step = frame + light.rate;
            let set = self.trace.set("light", light.level);
            set.because(Kind::Effect, "ambient_light").because(Kind::Set, "ion_storm");
            self.game.signal(Signal::Light);
        }
    }
}
