//! Finds triggers that cannot work.

use std::collections::BTreeSet;

use super::footprint::variable_name;
use crate::engines::megalo::program::{
    Asks, Base, Condition, Does, Member, Program, Ref, Scope, Statement, Trigger, Type,
};
use crate::{Finding, Location};

pub fn findings(program: &Program) -> Vec<Finding> {
    let mut findings = Vec::new();
    for oddity in &program.oddities {
        let subject = oddity
            .subject
            .clone()
            .map_or_else(|name| name, |index| program.triggers[index].subject.clone());
        let (message, fix, location) =
            (oddity.message.clone(), oddity.fix.clone(), Some(oddity.location.clone()));
        findings.push(Finding { rule: oddity.rule, subject, message, fix, location, dead: false });
    }
    let mut linter = Linter { program, moved: moved_timers(program), findings };
    for (index, trigger) in program.triggers.iter().enumerate() {
        linter.repeated_event(index, trigger);
        linter.idle_conditions(trigger);
        linter.impossible_conditions(trigger);
    }
    linter.findings.sort_by(|a, b| {
        (a.location.as_ref().map(|at| (&at.file, at.line)))
            .cmp(&b.location.as_ref().map(|at| (&at.file, at.line)))
    });
    linter.findings
}

/// The timers that something could bring to zero: a rate that counts down, or an assignment.
fn moved_timers(program: &Program) -> BTreeSet<String> {
    const RATES_DOWN: std::ops::RangeInclusive<i32> = 1..=13;
    let moves = program.actions.iter().filter(|action| match action.kind {
        Does::SetRate => RATES_DOWN.contains(&action.word(1)),
        Does::Set => {
            let keeps_above_zero = matches!(action.word(1), 0 | 4)
                && action.reference(2).literal().is_some_and(|seconds| seconds > 0);
            action.reference(0).ty == Type::Timer && !keeps_above_zero
        }
        _ => false,
    });
    moves.filter_map(|action| variable_name(program, action.reference(0))).collect()
}

struct Linter<'a> {
    program: &'a Program,
    moved: BTreeSet<String>,
    findings: Vec<Finding>,
}

struct Fault {
    rule: &'static str,
    message: String,
    fix: String,
}

impl Linter<'_> {
    fn add(&mut self, trigger: &Trigger, location: &Location, fault: Fault, dead: bool) {
        let Fault { rule, message, fix } = fault;
        self.findings.push(Finding {
            rule,
            subject: trigger.subject.clone(),
            message,
            fix,
            location: Some(location.clone()),
            dead,
        });
    }

    fn repeated_event(&mut self, index: usize, trigger: &Trigger) {
        let later =
            self.program.triggers[index + 1..].iter().find(|later| later.when == trigger.when);
        if let (Some(event), Some(later)) = (trigger.when.event_name(), later) {
            let message = format!(
                "a compiled gametype keeps one `{event}` trigger, and there is another at {}",
                later.location
            );
            self.add(
                trigger,
                &trigger.location,
                Fault { rule: "repeated-event", message, fix: "merge the two".into() },
                false,
            );
        }
    }

    fn idle_conditions(&mut self, trigger: &Trigger) {
        let does_nothing = self.program.actions_of(trigger).next().is_none();
        for block in self.program.blocks_of(trigger) {
            let trailing = block.statements.iter().rev().map_while(|statement| match statement {
                Statement::Test(group) => group.first(),
                _ => None,
            });
            if let Some(condition) = trailing.last() {
                let message = format!("no action follows `{condition}`, so it has no effect");
                let fix = "move it above the actions that it should guard, or remove it".into();
                self.add(
                    trigger,
                    &condition.location,
                    Fault { rule: "condition-without-action", message, fix },
                    does_nothing,
                );
            }
        }
    }

    fn impossible_conditions(&mut self, trigger: &Trigger) {
        for (depth, block) in self.program.blocks_of(trigger).into_iter().enumerate() {
            let mut guards_all = depth == 0;
            for statement in &block.statements {
                let Statement::Test(group) = statement else {
                    guards_all = false;
                    continue;
                };
                let faults: Vec<_> = group
                    .iter()
                    .filter_map(|condition| Some((condition, self.impossibility(condition)?)))
                    .collect();
                let dead = guards_all && faults.len() == group.len();
                for (condition, fault) in faults {
                    self.add(trigger, &condition.location, fault, dead);
                }
            }
        }
    }

    /// Why a condition can never hold, if it cannot.
    fn impossibility(&self, condition: &Condition) -> Option<Fault> {
        let never = |why: &str| {
            let message = format!("`{condition}` can never hold: {why}");
            Some(Fault {
                rule: "impossible-condition",
                message,
                fix: "correct or remove the condition".into(),
            })
        };
        match condition.kind {
            Asks::Never if !condition.negated => never("it is false in every match"),
            Asks::Died if !condition.negated && condition.word(1) == 0 => {
                never("it names no way to die")
            }
            Asks::Expired
                if !condition.negated && self.never_runs_out(condition.reference(0))? =>
            {
                let timer = condition.reference(0);
                let message =
                    format!("`{timer}` never expires, because nothing starts it counting down");
                let fix = format!(
                    "start it with `action timer_set_rate {timer} 1`; a positive rate counts down"
                );
                Some(Fault { rule: "timer-never-started", message, fix })
            }
            _ => None,
        }
    }

    /// A timer that can start at zero is expired without ever running.
    fn never_runs_out(&self, timer: &Ref) -> Option<bool> {
        let (scope, index) = match (timer.member, timer.base) {
            (Some(Member::Variable(_, index)), base) => (base.ty().scope()?, index),
            (None, Base::Global(_, index)) => (Scope::Global, index),
            _ => return None,
        };
        let initial = &self.program.variables(scope, Type::Timer)[index].initial;
        let least = match initial.base {
            Base::Option(option) => *self.program.options.user[option].values.iter().min()?,
            _ => initial.literal()?,
        };
        Some(least > 0 && !self.moved.contains(&variable_name(self.program, timer)?))
    }
}
