//! Inputs worth trying, for `init`.
//!
//! These press keys, and skip walks with `teleport`, `use_door` and `use_npc`. They never set a tag or a global: an NPC that a tag
//! hides is reached by doing whatever sets that tag.

use std::collections::{BTreeSet, VecDeque};

use super::errands::Rehearsal;
use super::ways::{Errand, Goal, Ways};
use crate::engines::ohrrpgce::game::Game;
use crate::engines::ohrrpgce::machine::State;
use crate::engines::ohrrpgce::machine::questions::{Need, Nudge, Preparation};
use crate::engines::ohrrpgce::script::random::Random;
use crate::engines::ohrrpgce::{Input, Ohrrpgce, key_names};
use crate::{Engine, Explore, Fork, Step};

/// The most errands in one plan.
const ERRANDS_MAX: usize = 10;
/// About what it takes to choose one.
const CHOICE_WORK: u64 = 500;

/// An errand, and the choices to make in the text boxes that it leads to.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Task {
    pub errand: Errand,
    pub choices: Vec<(i32, usize)>,
}

impl From<Need> for Goal {
    fn from(need: Need) -> Self {
        match need {
            Need::Tag(tag) => Self::Tag(tag),
            Need::Item(item) => Self::Item(item),
            Need::Hero(hero) => Self::Hero(hero),
        }
    }
}

impl Game {
    fn ways(&self) -> &Ways {
        self.ways.get_or_init(|| Ways::of(self))
    }

    pub fn has_a_way_to(&self, need: Need) -> bool {
        !self.ways().to(need.into()).is_empty()
    }
}

impl Ohrrpgce {
    /// Works back from a goal to the nearest errand that can be done now, rehearses that, and looks again.
    fn work_towards(&self, goal: Goal, rehearsal: &mut Rehearsal) {
        // Asked at another moment, it takes equally short ways in another order.
        let mut random = Random(self.state.session.microseconds);
        let mut tried = BTreeSet::new();
        while tried.len() < ERRANDS_MAX && !rehearsal.is_over() && !holds(rehearsal.state(), goal) {
            self.rehearsed.add(CHOICE_WORK);
            let state = rehearsal.state();
            let progress =
                (state.tags.ones().count(), state.menus.open.last().map(|menu| menu.number));
            let is_new = |task: &Task| !tried.contains(&(task.clone(), progress));
            let Some(task) = nearest_task(self.game.ways(), state, goal, &mut random, is_new)
            else {
                break;
            };
            rehearsal.perform(&task);
            tried.insert((task, progress));
        }
    }

    fn finish(&self, rehearsal: Rehearsal) -> Option<Vec<Step<Input>>> {
        self.rehearsed.add(rehearsal.work());
        rehearsal.into_plan()
    }

    /// Sees to a need, and then triggers the script that asked about it.
    fn prepare(&self, preparation: &Preparation) -> Option<Vec<Step<Input>>> {
        let &Preparation { need, is_wanted, script } = preparation;
        let mut rehearsal = Rehearsal::new(self, None);
        match need {
            _ if is_wanted => self.work_towards(need.into(), &mut rehearsal),
            Need::Tag(tag) => self.work_towards(Goal::Tag(-tag), &mut rehearsal),
            // No way to lose these is known, but the party may not have them yet.
            Need::Item(_) | Need::Hero(_) => {}
        }
        let is_met = holds(rehearsal.state(), need.into()) == is_wanted;
        if is_met {
            rehearsal.aim_at(script);
            self.work_towards(Goal::Script(script), &mut rehearsal);
        }
        self.finish(rehearsal).filter(|_| is_met)
    }

    /// The plan ends by letting go of the key, or by giving the usual answer or outcome again.
    fn nudge(&self, nudge: &Nudge) -> Option<Vec<Step<Input>>> {
        let lasting =
            |first, ticks, last| vec![Step::Input(first), Step::Wait(ticks), Step::Input(last)];
        Some(match *nudge {
            Nudge::Press(key) => vec![Step::Input(Input::Key(key_names::name(key))), Step::Wait(2)],
            Nudge::Hold(key) => {
                let [down, up] =
                    [Input::KeyDown, Input::KeyUp].map(|input| input(key_names::name(key)));
                lasting(down, self.rate().ticks_in(1), up)
            }
            Nudge::Answer { ref name, ref args, value, usual } => {
                let answer = |value| match (name.clone(), args.clone()) {
                    (name, args) if args.is_empty() => Input::Answer { name, value },
                    (name, args) => Input::AnswerFor { name, args, value },
                };
                lasting(answer(value), 1, answer(usual))
            }
            Nudge::Battle(outcome) => {
                let mut rehearsal = Rehearsal::at_once(self);
                rehearsal.fight(outcome);
                self.finish(rehearsal)?
            }
        })
    }
}

impl Explore<Input> for Ohrrpgce {
    fn candidates(&self) -> Vec<Input> {
        let state = &self.state;
        let mut inputs = Vec::from_iter(self.game.ways().keys.iter().cloned().map(Input::Key));
        if state.controls_are_on() && state.menus.open.is_empty() {
            let ids: BTreeSet<_> = state.present_npcs().map(|npc| npc.id).collect();
            inputs.extend(ids.into_iter().map(|id| state.reaching(id)));
            let map = &self.game.maps[state.map.number];
            let doors: BTreeSet<i32> = map.links.iter().map(|link| link.door).collect();
            inputs.extend(
                doors
                    .into_iter()
                    .filter(|&door| state.door_link(map, door).is_some())
                    .map(|door| Input::UseDoor { id: door as u16 }),
            );
        }
        inputs
    }

    fn hints(&self, trigger: &str) -> Vec<Vec<Step<Input>>> {
        let Some(script) = self.game.scripts.named(trigger) else { return Vec::new() };
        let mut rehearsal = Rehearsal::new(self, Some(script));
        self.work_towards(Goal::Script(script), &mut rehearsal);
        Vec::from_iter(self.finish(rehearsal))
    }

    fn detours(&self, fork: &Fork) -> Vec<Vec<Step<Input>>> {
        Vec::from_iter(match (fork.question(), fork.question()) {
            (Some(Some(nudge)), _) => self.nudge(nudge),
            (_, Some(preparation)) => self.prepare(preparation),
            _ => None,
        })
    }

    fn work(&self) -> Option<u64> {
        Some(self.state.session.work + self.rehearsed.get())
    }
}

fn nearest_task(
    ways: &Ways,
    state: &State,
    goal: Goal,
    random: &mut Random,
    is_new: impl Fn(&Task) -> bool,
) -> Option<Task> {
    let mut seen = BTreeSet::from([goal]);
    let mut pending = VecDeque::from([(goal, Vec::new())]);
    while let Some((goal, mut choices)) = pending.pop_front() {
        if let Goal::Choice(text_box, choice) = goal {
            choices.push((text_box, choice));
        }
        let ways = ways.to(goal);
        let (later, sooner) = ways.split_at(random.between(0, ways.len() as i32) as usize);
        for way in sooner.iter().chain(later) {
            match way.needs.iter().copied().find(|&need| !holds(state, need)).unwrap_or(way.via) {
                Goal::Do(errand) => {
                    let task = Task { errand, choices: choices.clone() };
                    if is_new(&task) {
                        return Some(task);
                    }
                }
                next if seen.insert(next) => pending.push_back((next, choices.clone())),
                _ => {}
            }
        }
    }
    None
}

fn holds(state: &State, need: Goal) -> bool {
    match need {
        Goal::Tag(test) => state.test_tag(test, false),
        Goal::Item(item) => state.party.count(item) > 0,
        Goal::Hero(hero) => state.party.find(hero).is_some(),
        Goal::Menu(number) => state.menus.open.last().is_some_and(|menu| menu.number == number),
        Goal::Riding(vehicle) => state.ride.as_ref().is_some_and(|ride| ride.id == vehicle),
        Goal::Created(id) => state.first_copy(id).is_some(),
        _ => false,
    }
}
