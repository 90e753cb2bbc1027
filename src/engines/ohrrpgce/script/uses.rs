//! What a script's code mentions, for questions that are answered without running it.

use super::ScriptIndex;
use super::tree::{Kind, Node};

/// A call's first arguments, where they are plain numbers.
pub type Constants = [Option<i32>; 4];

#[derive(Clone, Copy)]
pub enum Use {
    Command(u16, Constants),
    Call(ScriptIndex, Constants),
    /// A command's result is tested, and this value would tell.
    Tested(u16, i32),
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
        uses.extend(tests(node));
    });
    uses
}

/// The commands whose results a comparison or a `switch` sets against numbers.
fn tests(node: &Node) -> Vec<Use> {
    const ASSERT_EQUAL: i32 = 659;
    let (operands, margins): (_, &[i32]) = match (node.kind, node.value) {
        (Kind::Operator, 10 | 11) | (Kind::Flow, 15) => (&node.children[..], &[0]),
        (Kind::Command, ASSERT_EQUAL) => (node.children.get(..2).unwrap_or_default(), &[0]),
        (Kind::Operator, 12..=15) => (&node.children[..], &[-1, 1]),
        _ => return Vec::new(),
    };
    let command = operands.iter().find(|operand| operand.kind == Kind::Command);
    let Some(id) = command.map(|command| command.value as u16) else { return Vec::new() };
    let numbers = operands.iter().filter_map(Node::number);
    let near = |number: i32| margins.iter().map(move |margin| number.saturating_add(*margin));
    numbers.flat_map(near).map(|value| Use::Tested(id, value)).collect()
}
