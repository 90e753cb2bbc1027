//! Compiles flow control: blocks, conditions, loops, and the ways of leaving them.

use super::compile::{Block, Compiler, Label, Variable, children, wrong_count};
use super::op::{Fault, Op, Test};
use super::tree::{Kind, Node};

const JUMP: Op = Op::Jump { target: 0 };

impl Compiler<'_> {
    /// Compiles a script's root, which is a block too: `break` there ends the script.
    pub fn script(&mut self, root: &Node) -> Result<(), String> {
        self.statement(root)?;
        self.exit();
        Ok(())
    }

    fn exit(&mut self) {
        self.emit(Op::Return { from: self.locals });
    }

    pub fn flow(&mut self, node: &Node) -> Result<(), String> {
        match node.value {
            0 => {
                let start = self.here();
                let block = self.block(node)?;
                self.bind(block.continues, start);
                self.bind_here(block.breaks);
            }
            3 => self.value_into(&children::<1>(node)?[0], self.locals)?,
            4 => self.condition(node)?,
            5 | 6 => self.statements(node)?,
            7 => self.for_loop(node)?,
            10 => self.while_loop(node)?,
            11 | 12 => self.leave(node)?,
            13 => self.exit(),
            14 => {
                let from = self.value(&children::<1>(node)?[0])?;
                self.emit(Op::Return { from });
            }
            15 => self.switch(node)?,
            other => return Err(format!("it uses flow statement {other}, which is not known")),
        }
        Ok(())
    }

    fn statements(&mut self, node: &Node) -> Result<(), String> {
        node.children.iter().try_for_each(|child| self.statement(child))
    }

    /// Compiles a `do`, and returns the jumps out of it for its owner to aim.
    fn block(&mut self, node: &Node) -> Result<Block, String> {
        self.blocks.push(Block::default());
        self.statements(node)?;
        Ok(self.blocks.pop().unwrap_or_default())
    }

    fn condition(&mut self, node: &Node) -> Result<(), String> {
        let [condition, then, otherwise] = children(node)?;
        let (mut failed, mut done) = (Label::default(), Label::default());
        self.branch(condition, false, &mut failed)?;
        self.statement(then)?;
        if !otherwise.children.is_empty() {
            self.jump(&mut done, JUMP);
        }
        self.bind_here(failed);
        self.statement(otherwise)?;
        self.bind_here(done);
        Ok(())
    }

    /// Loops test at the bottom, so that a pass costs one jump.
    fn while_loop(&mut self, node: &Node) -> Result<(), String> {
        let [condition, body] = children(node)?;
        let (mut entry, mut again) = (Label::default(), Label::default());
        self.jump(&mut entry, JUMP);
        let start = self.here();
        let block = self.block(body)?;
        self.bind_here(entry);
        self.bind_here(block.continues);
        self.branch(condition, true, &mut again)?;
        self.bind(again, start);
        self.bind_here(block.breaks);
        Ok(())
    }

    fn for_loop(&mut self, node: &Node) -> Result<(), String> {
        let [name, from, end, stride, body] = children(node)?;
        let (variable, counter) = self.place(name);
        self.value_into(from, counter)?;
        self.write(variable, counter);
        let limit = self.temporary();
        self.value_into(end, limit)?;
        let step = self.temporary();
        self.value_into(stride, step)?;
        self.read(variable, counter);
        let start = self.here() + 2;
        self.emit(Op::Within { counter, limit, target: start });
        let mut done = Label::default();
        self.jump(&mut done, JUMP);
        let block = self.block(body)?;
        self.bind_here(block.continues);
        if let Variable::Local(_) = variable {
            self.emit(Op::Next { counter, limit, target: start });
        } else {
            self.read(variable, counter);
            self.emit(Op::Add { to: counter, left: counter, right: step });
            self.write(variable, counter);
            self.emit(Op::Within { counter, limit, target: start });
        }
        self.bind_here(done);
        self.bind_here(block.breaks);
        Ok(())
    }

    /// After the key come the case values, each run of them followed by its body. The last body is the default.
    fn switch(&mut self, node: &Node) -> Result<(), String> {
        let [key_node, cases @ .., default] = &node.children[..] else {
            return Err(wrong_count(node));
        };
        let key = self.temporary();
        self.value_into(key_node, key)?;
        let mut bodies = Vec::new();
        let mut entry = Label::default();
        for case in cases {
            if case.kind == Kind::Flow {
                bodies.push((std::mem::take(&mut entry), case));
            } else {
                self.branch_on_match(key, case, &mut entry)?;
            }
        }
        self.jump(&mut entry, JUMP);
        bodies.push((entry, default));
        let mut exits = Vec::new();
        for (entry, body) in bodies {
            self.bind_here(entry);
            let mut block = self.block(body)?;
            self.jump(&mut block.breaks, JUMP);
            // `continue` goes on to the next body.
            self.bind_here(block.continues);
            exits.push(block.breaks);
        }
        exits.into_iter().for_each(|exit| self.bind_here(exit));
        Ok(())
    }

    /// `break(n)` and `continue(n)`. A count past the outermost block ends the script.
    fn leave(&mut self, node: &Node) -> Result<(), String> {
        let [count] = children(node)?;
        let breaks = node.value == 11;
        match count.number() {
            Some(..=0) => self.emit(Op::Fault { fault: Fault::BadJumpCount }),
            Some(count) if count as usize > self.blocks.len() => self.exit(),
            Some(count) => self.jump_out(count as usize, breaks, JUMP),
            None => {
                let left = self.value(count)?;
                for count in 1..=self.blocks.len() {
                    self.jump_out(
                        count,
                        breaks,
                        Op::JumpIfNumber {
                            test: Test::EQUAL,
                            left,
                            right: count as i32,
                            target: 0,
                        },
                    );
                }
                self.emit(Op::JumpIfNumber {
                    test: Test::LESS,
                    left,
                    right: 1,
                    target: self.here() + 2,
                });
                self.exit();
                self.emit(Op::Fault { fault: Fault::BadJumpCount });
            }
        }
        Ok(())
    }

    fn jump_out(&mut self, count: usize, breaks: bool, op: Op) {
        let index = self.blocks.len() - count;
        let mut block = std::mem::take(&mut self.blocks[index]);
        self.jump(if breaks { &mut block.breaks } else { &mut block.continues }, op);
        self.blocks[index] = block;
    }
}
