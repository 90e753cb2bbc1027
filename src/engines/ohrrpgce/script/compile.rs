//! Compiles expressions to flat code. Flow control is in `flow`.

use super::op::{Address, Fault, Math, Op, Register, Test};
use super::tree::{Kind, Node};

pub const LAST_GLOBAL: i32 = 50_000;
pub const ARGUMENTS_MAX: usize = 32;

/// The jumps that wait to be given one target.
#[derive(Default)]
pub(super) struct Label(Vec<usize>);

/// A `do` block that `break` and `continue` can leave.
#[derive(Default)]
pub(super) struct Block {
    pub breaks: Label,
    pub continues: Label,
}

#[derive(Clone, Copy)]
pub(super) enum Variable {
    Local(Register),
    Global(u16),
    Outer { script: u16, local: u8 },
    Invalid,
}

pub(super) struct Compiler<'a> {
    pub code: &'a mut Vec<Op>,
    /// The index of the script with an ID.
    pub find: &'a dyn Fn(i32) -> Option<u16>,
    /// The scripts that this one is nested in, innermost first.
    pub ancestors: Vec<u16>,
    /// The result's register follows the locals.
    pub locals: Register,
    pub blocks: Vec<Block>,
    /// The first temporary that is free, and the most that were ever in use.
    pub free: Register,
    pub registers: Register,
}

impl Compiler<'_> {
    pub fn emit(&mut self, op: Op) {
        self.code.push(op);
    }

    pub fn here(&self) -> Address {
        self.code.len() as Address
    }

    /// Emits a jump whose target `bind` fills in.
    pub fn jump(&mut self, label: &mut Label, op: Op) {
        label.0.push(self.code.len());
        self.emit(op);
    }

    pub fn bind(&mut self, label: Label, address: Address) {
        for jump in label.0 {
            if let Op::Jump { target }
            | Op::JumpIf { target, .. }
            | Op::JumpIfNumber { target, .. } = &mut self.code[jump]
            {
                *target = address;
            }
        }
    }

    pub fn bind_here(&mut self, label: Label) {
        self.bind(label, self.here());
    }

    /// Nesting and argument counts are limited, so registers cannot run out.
    pub fn temporary(&mut self) -> Register {
        self.free += 1;
        self.registers = self.registers.max(self.free);
        self.free - 1
    }

    /// Compiles a node whose value is not wanted.
    pub fn statement(&mut self, node: &Node) -> Result<(), String> {
        let free = self.free;
        if node.kind == Kind::Flow {
            self.flow(node)?;
        } else {
            self.value(node)?;
        }
        self.free = free;
        Ok(())
    }

    /// Returns the register that holds a node's value: a local's own, where that saves a copy.
    pub fn value(&mut self, node: &Node) -> Result<Register, String> {
        match (node.kind, node.value) {
            (Kind::Local, local) if (0..self.locals.into()).contains(&local) => {
                Ok(local as Register)
            }
            (Kind::Operator, 16..=18) => self.assignment(node),
            _ => {
                let to = self.temporary();
                self.value_into(node, to)?;
                Ok(to)
            }
        }
    }

    /// Writes `to` only once all of the node has been evaluated, so `to` may be a variable that the node reads.
    pub fn value_into(&mut self, node: &Node, to: Register) -> Result<(), String> {
        let free = self.free;
        match node.kind {
            Kind::Number => self.emit(Op::Number { to, value: node.value }),
            Kind::Global if node.value >= 0 => self.read(self.variable(node.value), to),
            Kind::Local | Kind::Outer if node.value >= 0 => {
                self.read(self.variable(!node.value), to)
            }
            Kind::Global | Kind::Local | Kind::Outer => self.read(Variable::Invalid, to),
            Kind::Operator => self.operator(node, to)?,
            Kind::Command | Kind::Call => self.call(node, to)?,
            Kind::Flow => {
                self.flow(node)?;
                self.emit(Op::Number { to, value: 0 });
            }
        }
        self.free = free;
        Ok(())
    }

    /// Decodes the number by which assignments and `for` name a variable.
    pub fn variable(&self, number: i32) -> Variable {
        let (levels, local) = (!number >> 8, !number as u8);
        match number {
            0..=LAST_GLOBAL => Variable::Global(number as u16),
            _ if number > LAST_GLOBAL => Variable::Invalid,
            _ if levels == 0 && Register::from(local) < self.locals => {
                Variable::Local(local.into())
            }
            _ => match self.ancestors.get((levels as usize).wrapping_sub(1)) {
                Some(&script) => Variable::Outer { script, local },
                None => Variable::Invalid,
            },
        }
    }

    pub fn read(&mut self, variable: Variable, to: Register) {
        match variable {
            Variable::Local(from) => self.copy(from, to),
            Variable::Global(global) => self.emit(Op::ReadGlobal { to, global }),
            Variable::Outer { script, local } => self.emit(Op::ReadOuter { to, script, local }),
            Variable::Invalid => self.fault(Fault::BadVariable, to),
        }
    }

    pub fn write(&mut self, variable: Variable, from: Register) {
        match variable {
            Variable::Local(to) => self.copy(from, to),
            Variable::Global(global) => self.emit(Op::WriteGlobal { global, from }),
            Variable::Outer { script, local } => self.emit(Op::WriteOuter { script, local, from }),
            Variable::Invalid => self.emit(Op::Fault { fault: Fault::BadVariable }),
        }
    }

    fn copy(&mut self, from: Register, to: Register) {
        if from != to {
            self.emit(Op::Copy { to, from });
        }
    }

    fn fault(&mut self, fault: Fault, to: Register) {
        self.emit(Op::Fault { fault });
        self.emit(Op::Number { to, value: 0 });
    }

    /// The variable that a node names, and a register to work on it in.
    pub fn place(&mut self, node: &Node) -> (Variable, Register) {
        match node.number().map_or(Variable::Invalid, |number| self.variable(number)) {
            Variable::Local(local) => (Variable::Local(local), local),
            other => (other, self.temporary()),
        }
    }

    fn assignment(&mut self, node: &Node) -> Result<Register, String> {
        let [target, source] = children(node)?;
        let (variable, to) = self.place(target);
        if node.value == 16 {
            self.value_into(source, to)?;
        } else {
            // The variable is read after the amount is evaluated, which may have changed it.
            let right = self.operand(source)?;
            self.read(variable, to);
            self.math(if node.value == 17 { Math::Add } else { Math::Subtract }, to, to, right);
        }
        self.write(variable, to);
        Ok(to)
    }

    fn operand(&mut self, node: &Node) -> Result<Operand, String> {
        Ok(match node.number() {
            Some(number) => Operand::Number(number),
            None => Operand::Register(self.value(node)?),
        })
    }

    /// Evaluates an operator's arguments in order. One that takes a single argument gets 0 for the second.
    fn operands(&mut self, node: &Node) -> Result<(Register, Operand), String> {
        match &node.children[..] {
            [only] => Ok((self.value(only)?, Operand::Number(0))),
            [left, right] if right.writes => {
                let kept = self.temporary();
                self.value_into(left, kept)?;
                Ok((kept, self.operand(right)?))
            }
            [left, right] => Ok((self.value(left)?, self.operand(right)?)),
            _ => Err(wrong_count(node)),
        }
    }

    fn math(&mut self, math: Math, to: Register, left: Register, right: Operand) {
        self.emit(match (math, right) {
            (Math::Add, Operand::Register(right)) => Op::Add { to, left, right },
            (Math::Add, Operand::Number(right)) => Op::AddNumber { to, left, right },
            (Math::Subtract, Operand::Number(right)) => {
                Op::AddNumber { to, left, right: right.wrapping_neg() }
            }
            (_, Operand::Register(right)) => Op::Math { math, to, left, right },
            (_, Operand::Number(right)) => Op::MathNumber { math, to, left, right },
        });
    }

    fn operator(&mut self, node: &Node, to: Register) -> Result<(), String> {
        match node.value {
            0 => {
                let [_, _] = children(node)?;
                let low = self.arguments(node)?;
                self.emit(Op::Random { to, low, high: low + 1 });
            }
            16..=18 => {
                let from = self.assignment(node)?;
                self.copy(from, to);
            }
            20 | 21 => {
                let (mut otherwise, mut done) = (Label::default(), Label::default());
                self.branch(node, false, &mut otherwise)?;
                self.emit(Op::Number { to, value: 1 });
                self.jump(&mut done, Op::Jump { target: 0 });
                self.bind_here(otherwise);
                self.emit(Op::Number { to, value: 0 });
                self.bind_here(done);
            }
            operator => {
                let math = Math::from_operator(operator)
                    .ok_or_else(|| format!("it uses operator {operator}, which is not known"))?;
                let (left, right) = self.operands(node)?;
                self.math(math, to, left, right);
            }
        }
        Ok(())
    }

    /// Jumps to `label` if the node's truth is `when`.
    pub fn branch(&mut self, node: &Node, when: bool, label: &mut Label) -> Result<(), String> {
        let free = self.free;
        let operator = if node.kind == Kind::Operator { node.value } else { -1 };
        match (operator, Math::from_operator(operator)) {
            (19, _) => self.branch(&children::<1>(node)?[0], !when, label)?,
            (20 | 21, _) => {
                let [left, right] = children(node)?;
                let deciding = operator == 21;
                let mut decided = Label::default();
                self.branch(
                    left,
                    deciding,
                    if deciding == when { &mut *label } else { &mut decided },
                )?;
                self.branch(right, when, label)?;
                self.bind_here(decided);
            }
            (_, Some(Math::Compare(test))) => {
                let (left, right) = self.operands(node)?;
                self.jump_if(if when { test } else { test.not() }, left, right, label);
            }
            _ => {
                let value = self.value(node)?;
                self.jump_if(
                    if when { Test::EQUAL.not() } else { Test::EQUAL },
                    value,
                    Operand::Number(0),
                    label,
                );
            }
        }
        self.free = free;
        Ok(())
    }

    /// Jumps to `label` if a node's value equals that of a register.
    pub fn branch_on_match(
        &mut self,
        key: Register,
        node: &Node,
        label: &mut Label,
    ) -> Result<(), String> {
        let free = self.free;
        let case = self.operand(node)?;
        self.jump_if(Test::EQUAL, key, case, label);
        self.free = free;
        Ok(())
    }

    fn jump_if(&mut self, test: Test, left: Register, right: Operand, label: &mut Label) {
        self.jump(
            label,
            match right {
                Operand::Register(right) => Op::JumpIf { test, left, right, target: 0 },
                Operand::Number(right) => Op::JumpIfNumber { test, left, right, target: 0 },
            },
        );
    }

    /// Evaluates a node's children into consecutive registers, and returns the first.
    fn arguments(&mut self, node: &Node) -> Result<Register, String> {
        let first = self.free;
        for (index, child) in node.children.iter().enumerate() {
            if index < ARGUMENTS_MAX {
                let to = self.temporary();
                self.value_into(child, to)?;
            } else {
                self.statement(child)?;
            }
        }
        Ok(first)
    }

    fn call(&mut self, node: &Node, to: Register) -> Result<(), String> {
        if to > self.locals && to + 1 == self.free {
            // Nothing is in the destination yet, so the arguments can start there, which saves copying the result.
            self.free = to;
        }
        let first = self.arguments(node)?;
        let count = self.free - first;
        self.temporary();
        if node.kind == Kind::Command {
            let id = u16::try_from(node.value)
                .map_err(|_| format!("it calls command {}, which cannot exist", node.value))?;
            self.emit(Op::Command { id, to, first, count });
        } else if let Some(script) = (self.find)(node.value) {
            self.emit(Op::Call { script, first, count });
            self.copy(first, to);
        } else {
            self.fault(Fault::MissingScript, to);
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
enum Operand {
    Register(Register),
    Number(i32),
}

pub(super) fn children<const N: usize>(node: &Node) -> Result<&[Node; N], String> {
    node.children[..].try_into().map_err(|_| wrong_count(node))
}

pub(super) fn wrong_count(node: &Node) -> String {
    let what = if node.kind == Kind::Flow { "flow statement" } else { "operator" };
    format!("{what} {} has {} arguments", node.value, node.children.len())
}
