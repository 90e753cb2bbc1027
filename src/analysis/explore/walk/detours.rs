//! Goes back to where content asked something, and tries for the other answer.

use super::Walk;
use crate::analysis::explore::marks::Turning;
use crate::analysis::explore::tree::Lead;
use crate::analysis::shrink::Clip;

impl Walk<'_> {
    /// Tries the other way at forks until so much work is done. Those that this walk has come by
    /// itself go first, so that it gets through a row of them.
    pub fn follow(&mut self, mut leads: Vec<Lead>, work_max: u64) {
        while self.probe.work < work_max
            && let Some(lead) = self.own_lead().or_else(|| leads.pop())
        {
            if self.is_new(lead.turning.not_taken) {
                self.detour(lead);
            }
        }
        self.haul.leads = leads;
    }

    fn own_lead(&mut self) -> Option<Lead> {
        let first = self.search.tree.nodes.len();
        let mut nodes = self.haul.nodes.iter_mut().enumerate().rev();
        nodes.find_map(|(at, node)| Some(Lead { node: first + at, turning: node.turnings.pop()? }))
    }

    fn detour(&mut self, Lead { node, turning }: Lead) {
        let Some(parent) = self.node(node).parent else { return };
        if !turning.fork.needs_time {
            let mut approach = self.node(node).clip.clone();
            approach.cut(turning.tick + 1);
            approach.ticks = turning.tick;
            return self.try_detours(parent, &approach, &turning);
        }
        self.try_detours(parent, &Clip::default(), &turning);
        // What cannot be undone has not yet been done at the start of the game.
        let root = self.path(parent)[0];
        if root != parent && self.is_new(turning.not_taken) {
            self.try_detours(root, &Clip::default(), &turning);
        }
    }

    /// `approach` leads from a node to where the plans begin, and may have inputs on that tick.
    fn try_detours(&mut self, start: usize, approach: &Clip, turning: &Turning) {
        let mut before = approach.clone();
        before.cut(approach.ticks);
        let mut take = self.begin_at(start);
        self.probe.play(&before, &mut take);
        let inputs = &approach.inputs[before.inputs.len()..];
        for plan in self.probe.detours(&turning.fork, inputs, &mut take) {
            let mut take = self.begin_at(start);
            self.probe.play(&Clip::join([approach, &plan]), &mut take);
            take.ticks_min = take.sound_ticks();
            self.judge_from(start, take, false);
            if !self.is_new(turning.not_taken) {
                break;
            }
        }
    }
}
