//! The one stack that all running scripts share, and the loop that runs its top.
//!
//! A script's whole state is an address and a window of registers, so it can stop at any command and be cloned there.

use super::globals::Globals;
use super::op::{Address, Fault, Op};
use super::random::Random;
use super::{ScriptIndex, Scripts};

/// The game's own limit.
const DEPTH_MAX: usize = 128;

/// An index into the registers of all frames.
#[derive(Clone, Copy)]
pub struct Slot(u32);

#[derive(Clone, Copy)]
struct Frame {
    script: ScriptIndex,
    next: Address,
    base: u32,
    /// Where the caller wants the result. A triggered script has no caller.
    result: Option<Slot>,
}

/// Why the loop handed control back.
pub enum Stop {
    /// A builtin is to run. The script goes on after it.
    Command {
        id: u16,
        result: Slot,
        first: Slot,
        count: u16,
    },
    Fault(Fault),
    /// A triggered script ended.
    Ended,
    OutOfFuel,
}

#[derive(Clone, Default)]
pub struct Stack {
    frames: Vec<Frame>,
    registers: Vec<i32>,
}

impl Stack {
    /// The script on top, whether it was triggered or called.
    pub fn top(&self) -> Option<ScriptIndex> {
        self.frames.last().map(|frame| frame.script)
    }

    /// The script so many calls out from the top one, short of whatever its trigger interrupted.
    pub fn caller(&self, depth: usize) -> Option<ScriptIndex> {
        let first = self.frames.iter().rposition(|frame| frame.result.is_none())?;
        self.frames[first..].iter().rev().nth(depth).map(|frame| frame.script)
    }

    /// Where the top script has got to, and where it was called from.
    pub fn site(&self) -> [Address; 2] {
        match self.frames[..] {
            [.., caller, top @ Frame { result: Some(_), .. }] => [top.next, caller.next],
            [.., top] => [top.next, 0],
            [] => [0, 0],
        }
    }

    pub fn read(&self, first: Slot, count: u16) -> &[i32] {
        &self.registers[first.0 as usize..][..count.into()]
    }

    pub fn write(&mut self, slot: Slot, value: i32) {
        self.registers[slot.0 as usize] = value;
    }

    /// Puts a script on top, with somewhere for its result if it is called and not triggered.
    pub fn push(
        &mut self,
        scripts: &Scripts,
        index: ScriptIndex,
        arguments: &[i32],
        result: Option<Slot>,
    ) -> Result<(), Fault> {
        if self.frames.len() == DEPTH_MAX {
            return Err(Fault::StackFull);
        }
        let script = scripts.get(index);
        let base = self
            .frames
            .last()
            .map_or(0, |top| top.base as usize + usize::from(scripts.get(top.script).registers));
        self.registers.resize(self.registers.len().max(base + usize::from(script.registers)), 0);
        let given = arguments.len().min(script.arguments.into());
        let window = &mut self.registers[base..];
        window[..given].copy_from_slice(&arguments[..given]);
        window[given..=script.locals.into()].fill(0);
        self.frames.push(Frame { script: index, next: script.start, base: base as u32, result });
        Ok(())
    }

    /// Runs the top script until it needs the game. Each call and each jump taken burns one unit of fuel.
    ///
    /// `reach` is told each address at which the script goes on after a command, a call or a choice.
    pub fn run(
        &mut self,
        scripts: &Scripts,
        globals: &mut Globals,
        random: &mut Random,
        fuel: &mut i64,
        mut reach: impl FnMut(Address),
    ) -> Stop {
        let Self { frames, registers } = self;
        let Some(&Frame { next, base, .. }) = frames.last() else { return Stop::Ended };
        let (mut next, mut base, mut fuel_left) = (next as usize, base as usize, *fuel);
        let code = &scripts.code[..];
        let mut window = &mut registers[base..];
        reach(next as Address);

        macro_rules! at {
            ($register:expr) => {
                window[usize::from($register)]
            };
        }
        macro_rules! jump_if {
            ($condition:expr, $target:expr) => {{
                if $condition {
                    next = $target as usize;
                    fuel_left -= 1;
                    if fuel_left < 0 {
                        break Stop::OutOfFuel;
                    }
                }
                reach(next as Address);
            }};
        }
        macro_rules! store {
            ($to:expr, $value:expr, $fault:expr) => {{
                let value = $value;
                at!($to) = value.unwrap_or(0);
                if value.is_none() {
                    break Stop::Fault($fault);
                }
            }};
        }

        let stop = loop {
            let op = &code[next];
            next += 1;
            match *op {
                Op::Number { to, value } => at!(to) = value,
                Op::Copy { to, from } => at!(to) = at!(from),
                Op::ReadGlobal { to, global } => at!(to) = globals.get(global),
                Op::WriteGlobal { global, from } => globals.set(global, at!(from)),
                Op::ReadOuter { to, script, local } => {
                    let value = outer(frames, scripts, script, local).map(|slot| registers[slot]);
                    window = &mut registers[base..];
                    store!(to, value, Fault::BadVariable);
                }
                Op::WriteOuter { script, local, from } => {
                    let value = at!(from);
                    let Some(slot) = outer(frames, scripts, script, local) else {
                        break Stop::Fault(Fault::BadVariable);
                    };
                    registers[slot] = value;
                    window = &mut registers[base..];
                }
                Op::Add { to, left, right } => at!(to) = at!(left).wrapping_add(at!(right)),
                Op::AddNumber { to, left, right } => at!(to) = at!(left).wrapping_add(right),
                Op::Math { math, to, left, right } => {
                    store!(to, math.apply(at!(left), at!(right)), Fault::BadArithmetic)
                }
                Op::MathNumber { math, to, left, right } => {
                    store!(to, math.apply(at!(left), right), Fault::BadArithmetic)
                }
                Op::Random { to, low, high } => at!(to) = random.between(at!(low), at!(high)),
                Op::Jump { target } => jump_if!(true, target),
                Op::JumpIf { test, left, right, target } => {
                    jump_if!(test.holds(at!(left), at!(right)), target)
                }
                Op::JumpIfNumber { test, left, right, target } => {
                    jump_if!(test.holds(at!(left), right), target)
                }
                Op::Within { counter, limit, target } => {
                    jump_if!(within(at!(counter), at!(limit), at!(limit + 1)), target)
                }
                Op::Next { counter, limit, target } => {
                    let step = at!(limit + 1);
                    let value = at!(counter).wrapping_add(step);
                    at!(counter) = value;
                    jump_if!(within(value, at!(limit), step), target);
                }
                Op::Call { script: index, first, count } => {
                    let depth = frames.len();
                    if depth == DEPTH_MAX {
                        at!(first) = 0;
                        break Stop::Fault(Fault::StackFull);
                    }
                    let script = scripts.get(index);
                    frames[depth - 1].next = next as Address;
                    base += usize::from(first);
                    frames.push(Frame {
                        script: index,
                        next: 0,
                        base: base as u32,
                        result: Some(Slot(base as u32)),
                    });
                    if registers.len() < base + usize::from(script.registers) {
                        registers.resize(base + usize::from(script.registers), 0);
                    }
                    window = &mut registers[base..];
                    at!(script.locals) = 0;
                    let given = count.min(script.arguments);
                    if given < script.locals {
                        window[given.into()..script.locals.into()].fill(0);
                    }
                    jump_if!(true, script.start);
                }
                Op::Return { from } => {
                    let value = at!(from);
                    let (Some(Frame { result: Some(slot), .. }), Some(caller)) =
                        (frames.pop(), frames.last())
                    else {
                        *fuel = fuel_left;
                        return Stop::Ended;
                    };
                    (next, base) = (caller.next as usize, caller.base as usize);
                    registers[slot.0 as usize] = value;
                    window = &mut registers[base..];
                    reach(next as Address);
                }
                Op::Command { id, to, first, count } => {
                    let slot = |register| Slot(base as u32 + u32::from(register));
                    break Stop::Command { id, result: slot(to), first: slot(first), count };
                }
                Op::Fault { fault } => break Stop::Fault(fault),
            }
        };
        if let Some(top) = frames.last_mut() {
            top.next = next as Address;
        }
        *fuel = fuel_left;
        stop
    }
}

/// A loop whose step is 0 never ends.
#[inline(always)]
fn within(counter: i32, limit: i32, step: i32) -> bool {
    if step > 0 { counter <= limit } else { step == 0 || counter >= limit }
}

/// Finds a variable in the nearest frame of a script.
fn outer(frames: &[Frame], scripts: &Scripts, script: ScriptIndex, local: u8) -> Option<usize> {
    let frame = frames.iter().rfind(|frame| frame.script == script)?;
    (u16::from(local) < scripts.get(script).locals)
        .then_some(frame.base as usize + usize::from(local))
}
