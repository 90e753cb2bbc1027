//! What a script's code mentions, for questions that are answered without running it.

use super::ScriptIndex;
use super::tree::{Kind, Node};

/// A call's first arguments, where they are plain numbers.
pub type Constants = [Option<i32>; 4];

#[derive(Clone, Copy)]
pub enum Use {
    Command(u16, Constants),
    Call(ScriptIndex, Constants),
    ReadsGlobal(i32),
    WritesGlobal(i32),
    Random,
}

pub(super) fn collect(root: &Node, find: &dyn Fn(i32) -> Option<ScriptIndex>) -> Vec<Use> {
    let mut uses = Vec::new();
    root.walk(&mut |node| {
        let constants: Constants = std::array::from_fn(|index| node.children.get(index)?.number());
        uses.extend(match (node.kind, node.value) {
            (Kind::Command, id) => Some(Use::Command(id as u16, constants)),
            (Kind::Call, id) => find(id).map(|script| Use::Call(script, constants)),
            (Kind::Global, global) => Some(Use::ReadsGlobal(global)),
            (Kind::Operator, 0) => Some(Use::Random),
            (Kind::Operator, 16..=18) | (Kind::Flow, 7) => {
                constants[0].filter(|&target| target >= 0).map(Use::WritesGlobal)
            }
            _ => None,
        });
    });
    uses
}
