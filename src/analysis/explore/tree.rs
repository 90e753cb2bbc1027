//! Everywhere that the search has been, and how it got there.

use std::collections::VecDeque;

use foldhash::HashSet;

use super::dice::Dice;
use super::marks::{Mark, Turning};
use super::probe::Spot;
use crate::analysis::shrink::Clip;

/// Each node holds a snapshot, so beyond this many only those that fire a new trigger are added.
const NODES_MAX: usize = 2048;

/// A place from which the search can go on.
pub(super) struct Node {
    /// A root has none: it is the start of a game under one variant of the settings.
    pub parent: Option<usize>,
    /// The way here from the parent.
    pub clip: Clip,
    pub spot: Spot,
    /// What this was the first to reach.
    pub marks: Vec<Mark>,
    /// The forks on the way here at which no detour has been tried, until the tree takes them.
    pub turnings: Vec<Turning>,
    /// Whether the game is over, or about to be.
    pub ends: bool,
    pub visits: u64,
}

/// A fork on the way to a node, whose other way is yet to be tried.
pub(super) struct Lead {
    pub node: usize,
    pub turning: Turning,
}

#[derive(Clone, Copy)]
enum Class {
    Root,
    Firing,
    Deed,
    Change,
}

/// How often walks start from each class of node.
const SHARES: [Class; 10] = {
    use Class::{Change, Deed, Firing, Root};
    [Root, Root, Firing, Firing, Firing, Firing, Deed, Deed, Change, Change]
};

impl Node {
    pub fn root(spot: Spot) -> Self {
        let (clip, marks, turnings) = Default::default();
        Self { parent: None, clip, spot, marks, turnings, ends: false, visits: 0 }
    }

    pub fn fires(&self) -> bool {
        self.marks.iter().any(|mark| mark.is_firing())
    }

    fn class(&self) -> Class {
        match self.parent {
            None => Class::Root,
            _ if self.fires() => Class::Firing,
            _ if self.marks.iter().any(|mark| mark.is_worth_keeping()) => Class::Deed,
            _ => Class::Change,
        }
    }
}

/// The roots come first, in the order of their variants, and every node is after its parent.
#[derive(Default)]
pub(super) struct Tree {
    pub nodes: Vec<Node>,
    pub reached: HashSet<Mark>,
    /// Whether the engine says which code runs.
    pub has_code: bool,
    pub leads: VecDeque<Lead>,
    classes: [Vec<usize>; 4],
}

impl Tree {
    pub fn push(&mut self, node: Node) -> usize {
        self.classes[node.class() as usize].push(self.nodes.len());
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    /// Adds those of a walk's nodes that are still new, with the nodes that lead to them. The walk
    /// numbered its own nodes from `first`. Gives whether anything worth keeping was new.
    pub fn graft(&mut self, mut nodes: Vec<Node>, first: usize) -> bool {
        let mut needed = Vec::new();
        for node in &mut nodes {
            node.marks.retain(|mark| self.reached.insert(*mark));
            self.has_code |= node.marks.iter().any(|mark| mark.is_code());
            let room =
                if matches!(node.class(), Class::Change) { NODES_MAX / 2 } else { NODES_MAX };
            needed.push(node.fires() || !node.marks.is_empty() && self.nodes.len() < room);
        }
        let own = |node: &Node| node.parent?.checked_sub(first);
        for (index, node) in nodes.iter().enumerate().rev() {
            if let Some(parent) = own(node) {
                needed[parent] |= needed[index];
            }
        }
        let mut gained = false;
        let mut places = Vec::new();
        for (mut node, needed) in nodes.into_iter().zip(needed) {
            gained |= needed && !matches!(node.class(), Class::Change);
            node.parent = own(&node).map_or(node.parent, |parent| places[parent]);
            let mut turnings = std::mem::take(&mut node.turnings);
            turnings.retain(|turning| needed && node.marks.contains(&turning.taken));
            let index = self.nodes.len();
            self.leads.extend(turnings.into_iter().map(|turning| Lead { node: index, turning }));
            places.push(needed.then(|| self.push(node)));
        }
        gained
    }

    /// A node for a walk to start from, favouring those that have been tried least.
    pub fn choose(&mut self, dice: &mut Dice) -> usize {
        let class = dice.pick(&SHARES).map(|class| &self.classes[*class as usize]);
        let class = class.filter(|nodes| !nodes.is_empty()).unwrap_or(&self.classes[0]);
        let drawn = (0..4).filter_map(|_| dice.pick(class).copied());
        let rank = |index: &usize| (self.nodes[*index].ends, self.nodes[*index].visits);
        let chosen = drawn.min_by_key(rank).unwrap_or(0);
        self.nodes[chosen].visits += 1;
        chosen
    }

    /// The nodes from a root to this one.
    pub fn path(&self, node: usize) -> Vec<usize> {
        path_to(node, |node| self.nodes[node].parent)
    }

    /// These nodes' clips, one after another.
    pub fn clip(&self, nodes: &[usize]) -> Clip {
        Clip::join(nodes.iter().map(|node| &self.nodes[*node].clip))
    }
}

pub(super) fn path_to(node: usize, parent: impl Fn(usize) -> Option<usize>) -> Vec<usize> {
    let mut path: Vec<_> = std::iter::successors(Some(node), |node| parent(*node)).collect();
    path.reverse();
    path
}
