//! One thread's share of a round: tries moves from a node, and goes on from those that reach
//! something new.

mod detours;

use foldhash::HashSet;

use super::dice::Dice;
use super::marks::Mark;
use super::probe::{Probe, Spot, Stop, Take};
use super::search::{Effort, Search};
use super::tree::{Lead, Node, path_to};
use crate::Step;
use crate::analysis::shrink::Clip;
use crate::input::{Input, SlotInput};

/// How many of the plans for a trigger are tried from one place.
const PLANS_MAX: usize = 3;
/// How many plans in a row are followed towards one trigger, as long as each leads somewhere.
const CHAIN_MAX: u64 = 6;
/// Now and then plans are followed this far regardless, for triggers that count something.
const STUBBORN_CHAIN_MAX: u64 = 48;
/// How long the game is watched after a move, to see what follows and whether it ends.
pub(super) const SETTLE_SECONDS: u64 = 8;
/// How many nodes a walk may add only because the state was new.
const STONES_MAX: usize = 3;

/// Play that stopped in a way that is itself a finding.
pub(super) struct Incident {
    pub variant: usize,
    /// From the start of the game.
    pub clip: Clip,
    pub stop: Stop,
}

#[derive(Default)]
pub(super) struct Haul {
    /// Numbered on from the tree's own.
    pub nodes: Vec<Node>,
    pub incidents: Vec<Incident>,
    pub efforts: Vec<(usize, Effort)>,
    /// Those that the walk was given, and did not get to.
    pub leads: Vec<Lead>,
    pub work: u64,
}

pub(super) struct Walk<'a> {
    search: &'a Search,
    probe: Probe<'a>,
    dice: Dice,
    /// The node that moves start from.
    here: usize,
    found: HashSet<Mark>,
    stones: usize,
    haul: Haul,
}

impl<'a> Walk<'a> {
    pub fn new(search: &'a Search, from: usize, dice: Dice) -> Self {
        let probe = Probe::new(&search.goals, &search.tree.nodes[from].spot, 0);
        let (found, haul) = Default::default();
        Self { search, probe, dice, here: from, found, stones: 0, haul }
    }

    pub fn finish(self) -> Haul {
        Haul { work: self.probe.work, ..self.haul }
    }

    /// Does nothing for a while, or until so much work is done.
    pub fn idle(&mut self, work_max: u64) {
        let mut take = self.begin();
        self.probe.work_max = work_max;
        self.probe.play(&Clip::wait(self.search.idle_ticks), &mut take);
        self.judge(take, false);
    }

    /// Follows the engine's hints for each of these triggers, until so much work is done.
    pub fn tour(&mut self, triggers: &[usize], work_max: u64) {
        for &trigger in triggers {
            if self.probe.work >= work_max {
                break;
            }
            if self.is_new(Mark::Fired(trigger)) {
                self.visit(trigger);
            }
        }
    }

    fn visit(&mut self, trigger: usize) {
        let mut take = self.begin();
        let mut plans = self.spend_on(trigger, &mut take, |probe, take| probe.hints(trigger, take));
        self.judge(take, false);
        // The best plan is always tried, and the others get their turn over many walks.
        while plans.len() > PLANS_MAX {
            plans.remove(1 + self.dice.below(plans.len() as u64 - 1) as usize);
        }
        let start = self.here;
        for plan in plans {
            let mut take = self.begin_at(start);
            let plans_followed = self.pursue(trigger, plan, &mut take);
            let kept = self.judge_from(start, take, plans_followed > 2);
            if !self.is_new(Mark::Fired(trigger)) {
                // Going on from a failed plan could spoil the game for the triggers after it.
                self.here = kept.unwrap_or(start);
                break;
            }
        }
    }

    /// Follows a plan, then asks for the next, until the trigger fires. Gives how many it took.
    fn pursue(&mut self, trigger: usize, mut plan: Clip, take: &mut Take) -> u64 {
        let stubborn = self.dice.one_in(12);
        let goal = Mark::Fired(trigger);
        let mut followed = 0;
        loop {
            let marks = take.sightings.list.len();
            self.spend_on(trigger, take, |probe, take| probe.play(&plan, take));
            followed += 1;
            let moved = take.sightings.list.len() > marks;
            let goes_on = if stubborn { STUBBORN_CHAIN_MAX } else { CHAIN_MAX * u64::from(moved) };
            if take.sightings.has(goal) || followed >= goes_on {
                return followed;
            }
            match self.any_plan(trigger, take) {
                Some(next) => plan = next,
                None => return followed,
            }
        }
    }

    /// Does something for a trigger's sake, and notes what that cost.
    fn spend_on<T>(
        &mut self,
        trigger: usize,
        take: &mut Take,
        act: impl FnOnce(&mut Probe<'a>, &mut Take) -> T,
    ) -> T {
        let (before, was_running) = (self.probe.work, take.stop.is_none());
        let result = act(&mut self.probe, take);
        let work = self.probe.work - before;
        let is_faulty = was_running && matches!(take.stop, Some(Stop::Fault(_)));
        self.haul
            .efforts
            .push((trigger, Effort { work, faulty: if is_faulty { work } else { 0 } }));
        result
    }

    fn any_plan(&mut self, trigger: usize, take: &mut Take) -> Option<Clip> {
        let plans = self.spend_on(trigger, take, |probe, take| probe.hints(trigger, take));
        let best = self.dice.one_in(2);
        if best { plans.first() } else { self.dice.pick(&plans) }.cloned()
    }

    /// Plays random mixtures of inputs, waits, plans and earlier moves until so much work is done.
    /// A mixture can end with a try at one of the `wanted` triggers.
    pub fn roam(&mut self, wanted: &[usize], work_max: u64) {
        while self.probe.work < work_max {
            let mut take = self.begin();
            for _ in 0..self.dice.scale(4) {
                self.improvise(&mut take);
            }
            let nearest = self.dice.scale(wanted.len() as u64) as usize;
            if let Some(&trigger) = self.dice.pick(&wanted[..nearest.min(wanted.len())])
                && let Some(plan) = self.any_plan(trigger, &mut take)
            {
                self.pursue(trigger, plan, &mut take);
            }
            self.judge(take, true);
        }
    }

    fn improvise(&mut self, take: &mut Take) {
        let rate = self.probe.rate();
        let clip = match self.dice.below(32) {
            0 if self.search.has_saves => Some(self.save_and_load()),
            1 => Some(Clip::wait(self.dice.scale(rate.ticks_in(600)))),
            2..4 => Some(Clip::wait(self.dice.scale(rate.ticks_in(20)))),
            4..10 => self.dice.pick(&self.search.tree.nodes).map(|node| node.clip.clone()),
            10..20 => {
                let trigger = self.dice.pick(&self.search.goals.live).copied();
                if let Some(trigger) = trigger.filter(|trigger| !self.search.is_given_up(*trigger))
                    && let Some(plan) = self.any_plan(trigger, take)
                {
                    self.spend_on(trigger, take, |probe, take| probe.play(&plan, take));
                }
                None
            }
            _ => {
                let candidates = self.probe.candidates(take);
                let count = self.dice.scale(16);
                Some(random_play(&mut self.dice, &candidates, count, rate.ticks_in(1)))
            }
        };
        self.probe.play(&clip.unwrap_or(Clip::wait(1)), take);
    }

    fn save_and_load(&mut self) -> Clip {
        let slots = [SlotInput::Save("a".into()), SlotInput::Load("a".into())];
        let pause = Step::Wait(self.probe.rate().ticks_in(1));
        let inputs = slots.into_iter().flat_map(Input::new);
        Clip::of(inputs.flat_map(|input| [Step::Input(input), pause.clone()]))
    }

    fn node(&self, index: usize) -> &Node {
        let known = &self.search.tree.nodes;
        known.get(index).unwrap_or_else(|| &self.haul.nodes[index - known.len()])
    }

    /// The nodes from a root to this one.
    fn path(&self, node: usize) -> Vec<usize> {
        path_to(node, |node| self.node(node).parent)
    }

    fn is_new(&self, mark: Mark) -> bool {
        !self.search.tree.reached.contains(&mark) && !self.found.contains(&mark)
    }

    fn begin(&mut self) -> Take {
        self.begin_at(self.here)
    }

    fn begin_at(&mut self, node: usize) -> Take {
        let spot = self.node(node).spot.clone();
        self.probe.go_to(&spot);
        self.probe.work_max = self.probe.work + self.search.move_work_max();
        Take::default()
    }

    fn judge(&mut self, take: Take, has_waste: bool) {
        self.here = self.judge_from(self.here, take, has_waste).unwrap_or(self.here);
    }

    /// Keeps a move that reached something new. Gives its node if the walk should go on from it.
    fn judge_from(&mut self, parent: usize, mut take: Take, has_waste: bool) -> Option<usize> {
        self.note_incident(parent, &mut take);
        let first = self.search.tree.nodes.len() + self.haul.nodes.len();
        let mut latest = self.keep(parent, take, has_waste)?;
        if !self.node(latest).marks.iter().any(|mark| mark.is_worth_keeping()) {
            return None;
        }
        let mut take = self.begin_at(latest);
        let pause = Clip::wait(self.probe.rate().ticks_in(SETTLE_SECONDS));
        // A scene is watched for as long as it goes on into new code.
        let mut seen = 0;
        loop {
            self.probe.play(&pause, &mut take);
            let later = &take.sightings.list[seen..];
            if !later.iter().any(|(mark, _)| mark.is_code() && self.is_new(*mark)) {
                break;
            }
            seen += later.len();
        }
        let ends = !matches!(take.stop, None | Some(Stop::Spent));
        self.note_incident(latest, &mut take);
        if take.sightings.marks().any(|mark| !mark.is_change() && self.is_new(mark)) {
            latest = self.keep(latest, take, false).unwrap_or(latest);
        }
        let own = first - self.search.tree.nodes.len();
        self.haul.nodes[own..].iter_mut().for_each(|node| node.ends = ends);
        (!ends).then_some(latest)
    }

    /// Adds a node for the least part of a move that has everything new in it.
    fn keep(&mut self, parent: usize, take: Take, has_waste: bool) -> Option<usize> {
        let mut news = take.sightings.list;
        news.retain(|(mark, _)| self.is_new(*mark));
        let is_stone = news.iter().all(|(mark, _)| mark.is_change());
        if is_stone && (self.stones == STONES_MAX || matches!(take.stop, Some(Stop::Ended))) {
            return None;
        }
        news.retain(|(mark, _)| is_stone || !mark.is_change());
        let mut clip = take.clip;
        clip.cut(news.last()?.1.max(take.ticks_min));
        let start: Spot = self.node(parent).spot.clone();
        if has_waste && !is_stone {
            let wanted: Vec<_> = news.iter().map(|(mark, _)| *mark).collect();
            self.probe.work_max = self.probe.work + self.search.move_work_max() / 16;
            let _ = clip.drop_inputs(0, |trial| self.probe.shows(&start, trial, &wanted));
        }
        self.probe.work_max = u64::MAX;
        let take = self.probe.take(&start, &clip);
        let marks: Vec<_> = take.sightings.marks().filter(|mark| self.is_new(*mark)).collect();
        let spot = self.probe.spot()?;
        let mut turnings = take.sightings.turnings;
        turnings.retain(|turning| self.is_new(turning.taken));
        self.found.extend(&marks);
        self.stones += usize::from(is_stone);
        let ends = take.stop.is_some();
        let parent = Some(parent);
        self.haul.nodes.push(Node { parent, clip, spot, marks, turnings, ends, visits: 0 });
        Some(self.search.tree.nodes.len() + self.haul.nodes.len() - 1)
    }

    fn note_incident(&mut self, parent: usize, take: &mut Take) {
        let Some(stop) = take.stop.take_if(|stop| matches!(stop, Stop::Fault(_) | Stop::Parted))
        else {
            return;
        };
        let path = self.path(parent);
        let clips = path.iter().map(|node| &self.node(*node).clip);
        let clip = Clip::join(clips.chain([&take.clip]));
        self.haul.incidents.push(Incident { variant: path[0], clip, stop });
    }
}

/// Random inputs with random pauses of up to about `pause` ticks after them.
pub(super) fn random_play(dice: &mut Dice, candidates: &[Input], count: u64, pause: u64) -> Clip {
    let mut steps = Vec::new();
    for _ in 0..count {
        steps.extend(dice.pick(candidates).cloned().map(Step::Input));
        steps.push(Step::Wait(dice.scale(pause)));
    }
    Clip::of(steps)
}
