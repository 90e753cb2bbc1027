//! The timers that scripts set.

use std::sync::Arc;

use super::Play;
use super::schedule::Cause;
use crate::engines::ohrrpgce::game::bytes::At;
use crate::engines::ohrrpgce::game::fields::TriggerKind;
use crate::engines::ohrrpgce::game::general::Suspend;

pub const FIRST_COUNT: usize = 16;
pub const COUNT_MAX: i32 = 100_000;
/// A timer that is started with no speed counts seconds, roughly.
const DEFAULT_SPEED: i32 = 18;
const GAME_OVER: i32 = -2;
const ENDS_BATTLES: i32 = 1;

/// Where timers are being run, as the flag that a timer needs to run there.
#[derive(Clone, Copy)]
pub enum Context {
    Map = 0,
    Battle = 2,
    Menu = 4,
}

#[derive(Clone, Default)]
pub struct Timer {
    pub count: i32,
    /// Ticks for each count. 0 is stopped, and an expired timer keeps the complement of its speed.
    pub speed: i32,
    pub ticks: i32,
    pub trigger: i32,
    /// The string that shows the count.
    string: Option<i32>,
    flags: i32,
    /// What its script is given, in place of the timer's number.
    pub arguments: Option<Arc<[i32]>>,
}

impl Timer {
    pub fn ends_battle(&self) -> bool {
        self.speed < 0 && self.flags & ENDS_BATTLES != 0
    }
}

/// The arguments of `set timer`, of which -1 leaves a field as it is.
pub struct TimerChange {
    pub count: i32,
    pub speed: i32,
    pub trigger: i32,
    pub string: i32,
    pub flags: i32,
}

pub fn timer_name(id: i32) -> String {
    format!("timer[{id}]")
}

impl Play<'_> {
    /// Notes, for `why`, that a running timer's script will now not run.
    pub fn abandon_timer(&mut self, id: usize, why: &str) {
        let (timer, scripts) = (&self.state.timers[id], &self.game.scripts);
        if let Some(script) = Some(timer)
            .filter(|timer| timer.speed > 0)
            .and_then(|timer| scripts.script_of(timer.trigger))
        {
            self.trace.miss(scripts.name(script), 88, || {
                format!("timer {id} was at count {} and would have run it, but {why}", timer.count)
            });
        }
    }

    pub fn set_timer(&mut self, id: i32, change: &TimerChange) -> Option<()> {
        if ![-1, self.state.timers.at(id)?.trigger].contains(&change.trigger) {
            self.abandon_timer(id as usize, "the timer was set again, to do something else");
        }
        let timer = self.state.timers.at_mut(id)?;
        if change.count >= 0 {
            (timer.count, timer.ticks) = (change.count, 0);
        }
        timer.speed = match (change.speed, timer.speed) {
            (0.., _) => change.speed,
            (-1, 0) => DEFAULT_SPEED,
            (_, ..=-2) => !timer.speed,
            _ => timer.speed,
        };
        if change.trigger != -1 && change.trigger != timer.trigger {
            (timer.trigger, timer.arguments) = (change.trigger, None);
        }
        if change.string != -1 {
            timer.string = Some(change.string);
        }
        if change.flags != -1 {
            timer.flags = change.flags;
        }
        self.report_timer(id);
        self.show_timer(id as usize);
        Some(())
    }

    pub fn stop_timer(&mut self, id: i32) -> Option<()> {
        if std::mem::take(&mut self.state.timers.at_mut(id)?.speed) > 0 {
            self.report_timer(id);
        }
        Some(())
    }

    fn report_timer(&mut self, id: i32) {
        let timer = &self.state.timers[id as usize];
        let mut event = self.trace.set(&timer_name(id), timer.count).with("speed", timer.speed);
        if timer.flags != 0 {
            event = event.with("flags", timer.flags);
        }
        if timer.trigger > 0 {
            event.with("script", self.game.scripts.subject(timer.trigger));
        }
    }

    fn show_timer(&mut self, id: usize) {
        let Timer { count, string, .. } = self.state.timers[id];
        if let Some(string) = string.filter(|_| count >= 0) {
            self.state
                .strings
                .set(string, format!(" {}: {:02}", count / 60, count % 60).into_bytes());
            self.report_changes();
        }
    }

    /// A timer fires when its count goes below zero, which takes (count + 1) × speed passes.
    pub fn run_timers(&mut self, context: Context) {
        if self.state.general.suspended(Suspend::Timers) {
            return;
        }
        for id in 0..self.state.timers.len() {
            let timer = &mut self.state.timers[id];
            if timer.speed <= 0 || timer.flags & context as i32 != context as i32 {
                continue;
            }
            timer.ticks += 1;
            if timer.ticks < timer.speed {
                continue;
            }
            (timer.ticks, timer.count) = (0, timer.count.saturating_sub(1));
            if timer.count >= 0 {
                self.show_timer(id);
                continue;
            }
            timer.speed = !timer.speed;
            if timer.trigger == GAME_OVER {
                self.state.requests.quit = true;
                return;
            }
            let (trigger, arguments) = (timer.trigger, timer.arguments.clone());
            self.trigger(
                TriggerKind::Timer,
                trigger,
                arguments.as_deref().unwrap_or(&[id as i32]),
                Cause::Set(&timer_name(id as i32)),
            );
        }
    }
}
