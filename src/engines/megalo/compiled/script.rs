//! Decodes the script: three flat lists that refer to each other by ranges, made into blocks.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Decoder;
use super::bits::damaged;
use super::operands::unknown;
use crate::engines::megalo::program::actions::{ACTIONS, COMPILED_COUNT};
use crate::engines::megalo::program::conditions::CONDITIONS;
use crate::engines::megalo::program::version::{ACTIONS_MAX, CONDITIONS_MAX, TRIGGERS_MAX};
use crate::engines::megalo::program::words::Wire;
use crate::engines::megalo::program::{Block, Condition, Counts, Each, Statement, Trigger, When};
use crate::{Location, Result};

/// What the script is once its lists are read.
pub struct Script {
    conditions: Vec<Option<RawCondition>>,
    actions: Vec<RawAction>,
    /// One for each trigger, then one for each `begin`.
    bodies: Vec<Body>,
    /// Whether each trigger runs on every tick.
    ticking: Vec<bool>,
}

struct RawCondition {
    condition: Condition,
    group: usize,
    /// How many of its body's actions run before it.
    after: usize,
}

#[derive(Clone, Copy)]
enum RawAction {
    Empty,
    Plain(usize),
    Trigger(usize),
    /// Counted from the first `begin`.
    Begin(usize),
}

struct Body {
    each: Each,
    conditions: Range<usize>,
    actions: Range<usize>,
}

impl Decoder<'_> {
    pub(super) fn script(&mut self) -> Result<Script> {
        let count = self.bits.count(10, CONDITIONS_MAX, "conditions")?;
        let conditions: Vec<_> =
            (0..count).map(|index| self.condition(index)).collect::<Result<_>>()?;
        let mut begins = Vec::new();
        let count = self.bits.count(11, ACTIONS_MAX, "actions")?;
        let actions: Vec<_> =
            (0..count).map(|index| self.action(index, &mut begins)).collect::<Result<_>>()?;
        let (mut bodies, mut ticking) = (Vec::new(), Vec::new());
        for _ in 0..self.bits.count(9, TRIGGERS_MAX, "triggers")? {
            let (each, role) = (self.bits.take(3)?, self.bits.take(3)?);
            let each = match Each::NAMED.get(each) {
                Some((_, each)) => *each,
                None if each == Each::NAMED.len() => self.filter_loop()?,
                None => return Err(unknown("kind of trigger")),
            };
            bodies.push(self.body(each)?);
            ticking.push(role == 0);
        }
        self.program.counts =
            Counts { triggers: bodies.len(), conditions: conditions.len(), actions: actions.len() };
        bodies.append(&mut begins);
        Ok(Script { conditions, actions, bodies, ticking })
    }

    fn filter_loop(&mut self) -> Result<Each> {
        let Ok(index) = usize::try_from(self.bits.index(Wire::Optional(4))?) else {
            return Ok(Each::Object);
        };
        self.used.filter(index);
        Ok(Each::Filter(index))
    }

    fn condition(&mut self, index: usize) -> Result<Option<RawCondition>> {
        let Some(number) = self.bits.take(5)?.checked_sub(1) else { return Ok(None) };
        let spec = CONDITIONS.get(number).ok_or_else(|| unknown("condition"))?;
        let (negated, group, after) = (self.bits.flag()?, self.bits.take(9)?, self.bits.take(10)?);
        let location = Location::part(self.file.clone(), format!("condition {index}"));
        let condition = Condition { negated, ..Condition::new(spec, self.args(spec)?, location) };
        Ok(Some(RawCondition { condition, group, after }))
    }

    fn action(&mut self, index: usize, begins: &mut Vec<Body>) -> Result<RawAction> {
        let Some(number) = self.bits.take(7)?.checked_sub(1) else { return Ok(RawAction::Empty) };
        let spec = ACTIONS[..COMPILED_COUNT].get(number).ok_or_else(|| unknown("action"))?;
        let args = self.args(spec)?;
        Ok(match spec.name {
            "for_each" => RawAction::Trigger(self.bits.take(9)?),
            "begin" => {
                begins.push(self.body(Each::Once)?);
                RawAction::Begin(begins.len() - 1)
            }
            _ => {
                let location = Location::part(self.file.clone(), format!("action {index}"));
                self.program.actions.push(spec.call(args, location));
                RawAction::Plain(self.program.actions.len() - 1)
            }
        })
    }

    fn body(&mut self, each: Each) -> Result<Body> {
        let mut range = |width: u32| -> Result<Range<usize>> {
            let (first, count) = (self.bits.take(width)?, self.bits.take(width + 1)?);
            // An empty range can start anywhere, even past the end.
            Ok(if count == 0 { 0..0 } else { first..first + count })
        };
        Ok(Body { each, conditions: range(9)?, actions: range(10)? })
    }

    /// Reads which trigger handles each event, and builds the blocks.
    pub(super) fn link(&mut self, script: &Script) -> Result<()> {
        // Bodies can overlap, but none that a tool writes does, and the work would be quadratic.
        let lengths = script.bodies.iter().map(|body| body.conditions.len() + body.actions.len());
        if lengths.sum::<usize>() > 4 * (CONDITIONS_MAX + ACTIONS_MAX) {
            return Err(damaged("its triggers overlap"));
        }
        let mut roots = Vec::from_iter(
            (script.ticking.iter().enumerate())
                .filter(|(_, ticks)| **ticks)
                .map(|(index, _)| (index, When::Tick)),
        );
        for (_, when) in When::EVENTS {
            match usize::try_from(self.bits.index(Wire::Biased(9))?) {
                Ok(index) if index < script.ticking.len() => roots.push((index, when)),
                Ok(index) => return Err(missing_trigger(index)),
                Err(_) => {}
            }
        }
        roots.sort_by_key(|(index, _)| *index);
        self.program.triggers.extend(roots.into_iter().map(|(block, when)| Trigger {
            subject: String::new(),
            name: None,
            comment: None,
            when,
            interval: None,
            block,
            location: Location::part(self.file.clone(), format!("trigger {block}")),
        }));
        self.program.blocks =
            script.bodies.iter().map(|body| script.block(body)).collect::<Result<_>>()?;
        Ok(())
    }
}

impl Script {
    fn block(&self, body: &Body) -> Result<Block> {
        let outside = || damaged("a trigger's conditions or actions lie outside their list");
        let conditions = self.conditions.get(body.conditions.clone()).ok_or_else(outside)?;
        let actions = self.actions.get(body.actions.clone()).ok_or_else(outside)?;
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for raw in conditions.iter().flatten() {
            groups.entry((raw.after, raw.group)).or_default().push(raw.condition.clone());
        }
        let mut groups = groups.into_iter().peekable();
        let mut statements = Vec::new();
        for (position, action) in actions.iter().enumerate() {
            while let Some((_, group)) = groups.next_if(|((after, _), _)| *after <= position) {
                statements.push(Statement::Test(group));
            }
            statements.extend(match *action {
                RawAction::Empty => None,
                RawAction::Plain(index) => Some(Statement::Action(index)),
                RawAction::Begin(index) => Some(Statement::Block(self.ticking.len() + index)),
                RawAction::Trigger(index) if index < self.ticking.len() => {
                    Some(Statement::Block(index))
                }
                RawAction::Trigger(index) => return Err(missing_trigger(index)),
            });
        }
        statements.extend(groups.map(|(_, group)| Statement::Test(group)));
        Ok(Block { each: body.each, statements })
    }
}

fn missing_trigger(index: usize) -> crate::Error {
    damaged(format_args!("it runs trigger {index}, which does not exist"))
}
