//! Inputs worth trying, for `init`.
//!
//! These press keys, and skip walks with `teleport`, `use_door` and `use_npc`. They never set a tag or a global: an NPC that a tag
//! hides is reached by doing whatever sets that tag.

use std::collections::{BTreeSet, VecDeque};

use super::errands::Rehearsal;
use super::ways::{Errand, Goal, Ways};
use crate::engines::ohrrpgce::machine::State;
use crate::engines::ohrrpgce::script::random::Random;
use crate::engines::ohrrpgce::{Input, Ohrrpgce};
use crate::{Explore, Step};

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

impl Ohrrpgce {
    fn ways(&self) -> &Ways {
        self.game.ways.get_or_init(|| Ways::of(&self.game))
    }
}

impl Explore<Input> for Ohrrpgce {
    fn candidates(&self) -> Vec<Input> {
        let state = &self.state;
        let mut inputs = Vec::from_iter(self.ways().keys.iter().cloned().map(Input::Key));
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

    /// Works back from the script to the nearest errand that can be done now, rehearses that, and looks again.
    fn hints(&self, trigger: &str) -> Vec<Vec<Step<Input>>> {
        let Some(script) = self.game.scripts.named(trigger) else { return Vec::new() };
        let ways = self.ways();
        // Asked at another moment, it takes equally short ways in another order.
        let mut random = Random(self.state.session.microseconds);
        let mut rehearsal = Rehearsal::new(self, script);
        let mut tried = BTreeSet::new();
        for _ in 0..ERRANDS_MAX {
            if rehearsal.is_over() {
                break;
            }
            let state = rehearsal.state();
            let progress =
                (state.tags.ones().count(), state.menus.open.last().map(|menu| menu.number));
            let is_new = |task: &Task| !tried.contains(&(task.clone(), progress));
            let Some(task) = nearest_task(ways, state, Goal::Script(script), &mut random, is_new)
            else {
                break;
            };
            rehearsal.perform(&task);
            tried.insert((task, progress));
        }
        self.rehearsed.add(rehearsal.work() + CHOICE_WORK * (tried.len() as u64 + 1));
        Vec::from_iter(rehearsal.into_plan())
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
        Goal::Menu(number) => state.menus.open.last().is_some_and(|menu| menu.number == number),
        Goal::Riding(vehicle) => state.ride.as_ref().is_some_and(|ride| ride.id == vehicle),
        Goal::Created(id) => state.first_copy(id).is_some(),
        _ => false,
    }
}
