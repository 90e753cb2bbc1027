//! A script as the HamsterSpeak compiler stores it: a header, then a tree of nodes.

use crate::engines::ohrrpgce::game::bytes::{Bytes, count};

/// Nodes can be shared, so a small damaged script could unfold into an endless tree. The largest games have under a million.
pub const GAME_NODES_MAX: usize = 10_000_000;
const DEPTH_MAX: usize = 300;
pub const LOCALS_MAX: i32 = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Number,
    Flow,
    Global,
    Local,
    Operator,
    Command,
    Call,
    Outer,
}

pub struct Node {
    pub kind: Kind,
    pub value: i32,
    pub children: Vec<Node>,
    /// Evaluating it can change a local variable: by assignment, or through a subscript.
    pub writes: bool,
}

impl Node {
    pub fn number(&self) -> Option<i32> {
        (self.kind == Kind::Number).then_some(self.value)
    }

    /// Calls `visit` on this node and all below it.
    pub fn walk(&self, visit: &mut impl FnMut(&Node)) {
        visit(self);
        self.children.iter().for_each(|child| child.walk(visit));
    }
}

pub struct Header<'a> {
    pub locals: u16,
    pub arguments: u16,
    /// The script that this one is a subscript of, or 0.
    pub parent: i32,
    pub strings: &'a [u8],
    code: Bytes<'a>,
    cell_size: usize,
}

impl<'a> Header<'a> {
    pub fn read(lump: &'a [u8]) -> Result<Self, String> {
        let length = count(Bytes(lump).word(0));
        if length < 4 || length > lump.len() {
            return Err(format!("its header claims to be {length} bytes long"));
        }
        let header = Bytes(&lump[..length]);
        let format = header.word(3);
        if !(0..=3).contains(&format) {
            return Err(format!("it has script format {format}, and only 0 to 3 are known"));
        }
        let locals = header.word(1).clamp(0, LOCALS_MAX);
        let arguments = if length < 6 { locals } else { header.word(2).clamp(0, locals) };
        let strings = count(header.long(8));
        Ok(Self {
            locals: locals as u16,
            arguments: arguments as u16,
            parent: header.word(6),
            strings: if strings == 0 { &[] } else { Bytes(lump).skip(strings).0 },
            code: Bytes(lump).skip(length),
            cell_size: if format == 0 { 2 } else { 4 },
        })
    }

    /// Unfolds the tree, taking its nodes from `nodes_left`.
    pub fn tree(&self, nodes_left: &mut usize) -> Result<Node, String> {
        self.node(0, 0, nodes_left)
    }

    fn cell(&self, index: usize) -> Result<i32, String> {
        match self.code.record(index, self.cell_size) {
            cell if cell.0.len() < self.cell_size => {
                Err(format!("it refers to cell {index}, which is past its end"))
            }
            cell if self.cell_size == 2 => Ok(cell.word(0)),
            cell => Ok(cell.long(0)),
        }
    }

    fn node(&self, at: usize, depth: usize, nodes_left: &mut usize) -> Result<Node, String> {
        if depth > DEPTH_MAX {
            return Err(format!("it nests more than {DEPTH_MAX} deep"));
        }
        *nodes_left = nodes_left
            .checked_sub(1)
            .ok_or_else(|| format!("the game's scripts have more than {GAME_NODES_MAX} nodes"))?;
        let kind = match self.cell(at)? {
            1 => Kind::Number,
            2 => Kind::Flow,
            3 => Kind::Global,
            4 => Kind::Local,
            5 => Kind::Operator,
            6 => Kind::Command,
            7 => Kind::Call,
            8 => Kind::Outer,
            other => return Err(format!("cell {at} holds {other}, which is no kind of node")),
        };
        let value = self.cell(at + 1)?;
        let mut children = Vec::new();
        if matches!(kind, Kind::Flow | Kind::Operator | Kind::Command | Kind::Call) {
            for child in 0..count(self.cell(at + 2)?) {
                children.push(self.node(
                    self.cell(at + 3 + child)? as u32 as usize,
                    depth + 1,
                    nodes_left,
                )?);
            }
        }
        let assigns = kind == Kind::Operator && (16..=18).contains(&value);
        let writes = assigns
            || matches!(kind, Kind::Flow | Kind::Command | Kind::Call)
            || children.iter().any(|child| child.writes);
        Ok(Node { kind, value, children, writes })
    }
}
