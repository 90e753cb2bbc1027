//! Short plans that give a trigger what it needs, from the present state of the match.

use super::needs::{Need, Needs};
use super::scene::Scene;
use crate::Step::{self, Input as Do, Wait};
use crate::engines::megalo::machine::TICKS_PER_SECOND;
use crate::engines::megalo::program::layout::NONE;
use crate::engines::megalo::program::words::{BUTTONS, DEATHS, OBJECT_TYPES};
use crate::engines::megalo::{Cause, Input, Species};

type Plan = Vec<Step<Input>>;

const PLANS_MAX: usize = 48;
/// Long enough for a script to notice something and announce it.
const MOMENT: u64 = 4 * TICKS_PER_SECOND;
/// Long enough to arm, capture or return most things.
const WHILE: u64 = 65 * TICKS_PER_SECOND;

impl Scene<'_> {
    /// The plans for each ring of needs in turn.
    pub fn plans(&self, rings: &[Needs]) -> Vec<Plan> {
        let mut plans = Vec::new();
        for (distance, needs) in rings.iter().enumerate().filter(|_| !self.players.is_empty()) {
            let waits = self.waits(needs);
            // The first of each sort comes before the second of any.
            let sorts = [
                self.events(needs),
                self.kills(needs),
                self.errands(needs),
                waits,
                self.gestures(needs),
            ];
            for position in 0..PLANS_MAX >> distance {
                for plan in sorts.iter().filter_map(|sort| sort.get(position)) {
                    if !plans.contains(plan) {
                        plans.push(plan.clone());
                    }
                }
            }
        }
        plans.truncate(PLANS_MAX);
        // A trigger that acts on what the script has made may need anything at all to be stirred.
        plans.extend(
            self.items.iter().take(2).map(|item| vec![Do(self.destroy(*item)), Wait(MOMENT)]),
        );
        plans.push(vec![Wait(WHILE)]);
        plans
    }

    fn events(&self, needs: &Needs) -> Vec<Plan> {
        let once = |input| vec![Do(input), Wait(2)];
        let mut plans = Vec::new();
        for need in &needs.list {
            match need {
                Need::Migration(false) => plans.push(once(Input::HostMigration)),
                Need::Migration(true) => plans.push(once(Input::DoubleMigration)),
                Need::ObjectDeath => {
                    plans.extend(
                        self.items
                            .iter()
                            .chain(&self.areas)
                            .map(|object| once(self.destroy(*object))),
                    );
                    plans.insert(
                        plans.len().min(1),
                        once(Input::kill(self.players[0], self.enemy_of(self.players[0]))),
                    );
                }
                Need::Elite => plans.push(once(Input::Species {
                    player: self.players[0],
                    species: Species::Elite,
                })),
                Need::Absence => {
                    let side = self
                        .players
                        .iter()
                        .filter(|player| !self.are_allies(self.players[0], **player));
                    plans.push(
                        side.map(|player| Do(Input::Quit { player: *player }))
                            .chain([Wait(2)])
                            .collect(),
                    );
                }
                _ => {}
            }
        }
        plans
    }

    /// Until each timer that is read runs out, the soonest first.
    fn waits(&self, needs: &Needs) -> Vec<Plan> {
        let is_read = |cell: &usize| {
            let name = self.world.cell_name(*cell).to_string();
            needs.timers.iter().any(|timer| timer.rsplit('.').next() == name.rsplit('.').next())
        };
        let cells = &self.world.cells;
        let running = self
            .world
            .timer_cells()
            .filter(|cell| cells[*cell] > 0 && cells[cell + 1] > 0)
            .filter(is_read);
        let mut ticks: Vec<_> =
            running.map(|cell| (cells[cell] / cells[cell + 1]) as u64 + 3).collect();
        ticks.sort_unstable();
        ticks.dedup();
        ticks.into_iter().map(|ticks| vec![Wait(ticks)]).collect()
    }

    /// Taking things, carrying them to places, and standing in places.
    fn errands(&self, needs: &Needs) -> Vec<Plan> {
        let mut areas = self.areas.clone();
        areas.sort_by_key(|area| !self.is_mentioned(*area, needs));
        let (mut plans, rivals) = (Vec::new(), self.rivals());
        if needs.has(Need::Carrying) || needs.has(Need::OutOfBounds) {
            let carriers = self
                .players
                .iter()
                .filter(|player| self.is_carrying(**player))
                .map(|player| (*player, Vec::new()));
            let objectives = self.items.iter().filter(|item| {
                self.is_mentioned(**item, needs)
                    || self
                        .world
                        .object(**item)
                        .is_some_and(|item| !item.is_placed || item.is_objective())
            });
            let takers = objectives.flat_map(|item| {
                let takers = rivals.iter().filter(|player| self.may_take(**player, *item));
                takers.map(|player| (*player, vec![Do(self.pick_up(*player, *item)), Wait(MOMENT)]))
            });
            for (player, start) in carriers.chain(takers).take(3) {
                let then = |steps: &[Step<Input>]| [&start, steps].concat();
                let drop = Do(Input::Drop { player, object: None });
                plans.extend([
                    then(&[drop.clone(), Wait(MOMENT)]),
                    then(&[Wait(MOMENT)]),
                    then(&[drop, Wait(WHILE)]),
                ]);
                plans.push(then(&[Do(Input::kill(player, self.enemy_of(player))), Wait(MOMENT)]));
                plans.extend(
                    areas.iter().map(|area| then(&[Do(self.enter(player, *area)), Wait(WHILE)])),
                );
            }
        }
        if needs.has(Need::OutOfBounds) {
            plans.extend(self.items.iter().map(|item| {
                vec![Do(Input::OutOfBounds { object: self.name(*item) }), Wait(MOMENT)]
            }));
        }
        if needs.has(Need::Area) {
            let mut visits = Vec::new();
            for &area in &areas {
                let enter = |player: &u8| Do(self.enter(*player, area));
                visits.extend(rivals.iter().map(|player| vec![enter(player), Wait(WHILE)]));
                visits
                    .push(rivals.iter().flat_map(|player| [enter(player), Wait(MOMENT)]).collect());
                visits.extend(self.items.first().map(|item| {
                    vec![
                        Do(Input::Move { object: self.name(*item), area: Some(self.name(area)) }),
                        Wait(MOMENT),
                    ]
                }));
            }
            let leave = |player: &u8| Do(Input::Leave { player: *player, area: None });
            visits.insert(
                visits.len().min(4),
                self.players.iter().map(leave).chain([Wait(MOMENT)]).collect(),
            );
            let carrying = std::mem::take(&mut plans);
            for position in 0..carrying.len().max(visits.len()) {
                plans.extend(
                    carrying.get(position).into_iter().chain(visits.get(position)).cloned(),
                );
            }
        }
        plans
    }

    /// Gives a player the armour ability or the vehicle that is asked about.
    fn outfit(&self, player: u8, needs: &Needs) -> Plan {
        let mut plan = Vec::new();
        if !self.is_alive(player) {
            plan.push(Do(Input::Spawn { player }));
        }
        let filters = self
            .world
            .program
            .filters
            .iter()
            .enumerate()
            .filter(|(index, _)| needs.filters >> index & 1 == 1);
        let kinds =
            filters.filter_map(|(_, filter)| filter.kind).chain(needs.kinds.iter().copied());
        let (abilities, others): (Vec<_>, Vec<_>) = kinds
            .map(|kind| OBJECT_TYPES.name(kind).into_owned())
            .partition(|name| name.ends_with("_equipment"));
        let mut obtain = |kind: &str| {
            let found = self.world.order.iter().find(|object| {
                self.world.is_loose(**object) && self.name(**object).starts_with(kind)
            });
            if found.is_none() {
                plan.push(Do(Input::Place {
                    label: None,
                    kind: Some(kind.into()),
                    team: None,
                    user_data: None,
                }));
            }
            found.map_or(kind.to_owned(), |object| self.name(*object))
        };
        let ability = needs
            .has(Need::Equipment)
            .then(|| obtain(abilities.first().map_or("sprint_equipment", String::as_str)));
        let vehicle = needs
            .has(Need::Vehicle)
            .then(|| obtain(others.first().map_or("warthog", String::as_str)));
        if let Some(object) = ability {
            plan.extend([
                Do(Input::PickUp { player, object }),
                Do(Input::Equipment { player, active: true }),
            ]);
        }
        plan.extend(vehicle.map(|vehicle| Do(Input::Board { player, vehicle })));
        plan
    }

    fn kills(&self, needs: &Needs) -> Vec<Plan> {
        let ways = needs.list.iter().fold(0, |ways, need| match need {
            Need::Death(mask) => ways | mask,
            Need::Assist => ways | DEATHS.find("enemy").unwrap_or(0),
            _ => ways,
        });
        let is_way = |name| ways & DEATHS.find(name).unwrap_or(0) != 0;
        let mut victims = self.players.clone();
        victims.sort_by_key(|player| (!self.is_carrying(*player), *player != 1));
        victims.truncate(2);
        let mut plans = Vec::new();
        for victim in victims {
            let killer = self.enemy_of(victim);
            let ally = |player: u8| {
                self.players
                    .iter()
                    .copied()
                    .find(|other| *other != player && self.are_allies(player, *other))
            };
            let damage = needs.list.iter().find_map(|need| {
                if let Need::Damage(damage) = need { u8::try_from(*damage).ok() } else { None }
            });
            let specials = needs.list.iter().filter_map(|need| {
                if let Need::Special(special) = need { Some(*special) } else { None }
            });
            for special in specials.chain([0]).filter(|_| is_way("enemy")) {
                let causes = [Cause::Melee, Cause::Assassination, Cause::Splatter, Cause::Sticky];
                let cause = causes.into_iter().find(|cause| *cause as i32 == special);
                let assist = ally(killer).filter(|_| needs.has(Need::Assist));
                let kill = Do(Input::Kill {
                    victim,
                    killer,
                    cause,
                    headshot: special == 5,
                    assist,
                    damage,
                });
                let start = self.outfit(killer, needs);
                plans.push([&start[..], &[kill.clone(), Wait(2)]].concat());
                plans.push(
                    [start, vec![[kill.clone(), Wait(TICKS_PER_SECOND)]; 5].concat()].concat(),
                );
                plans.extend(
                    (special > 0).then(|| vec![kill, Do(Input::kill(killer, killer)), Wait(2)]),
                );
            }
            let others = [
                ("betrayal", ally(victim).map(|ally| Input::kill(victim, ally))),
                ("suicide", Some(Input::kill(victim, victim))),
                ("environment", Some(Input::Die { player: victim })),
            ];
            let others =
                others.into_iter().filter(|(way, _)| is_way(way)).filter_map(|(_, input)| input);
            for input in others {
                plans.insert(plans.len().min(1), vec![Do(input), Wait(2)]);
            }
        }
        plans
    }

    /// What a player can do alone, and readings of what they are near.
    fn gestures(&self, needs: &Needs) -> Vec<Plan> {
        let Some(&player) = self.rivals().first() else { return Vec::new() };
        let body = self.body(player);
        let mentioned =
            self.world.order.iter().copied().filter(|object| self.is_mentioned(*object, needs));
        let objects: Vec<_> = mentioned.chain(self.items.iter().copied()).take(3).collect();
        let mut inputs = Vec::new();
        for need in &needs.list {
            match *need {
                Need::Button(button) => {
                    inputs.push(Input::Press { player, button: BUTTONS.name(button).into() })
                }
                Need::Aim => inputs.extend(
                    objects
                        .iter()
                        .map(|object| Input::Aim { player, object: Some(self.name(*object)) }),
                ),
                Need::Distance => {
                    for other in objects
                        .iter()
                        .copied()
                        .chain([self.body(self.enemy_of(player))])
                        .filter(|other| *other != NONE)
                    {
                        inputs.extend([2, 500].map(|feet| Input::Distance {
                            from: self.name(body),
                            to: self.name(other),
                            feet,
                        }));
                    }
                }
                Need::Reading(of) => {
                    let values = if of == "orientation" {
                        [6, 2]
                    } else if of == "position" {
                        [100, 50]
                    } else {
                        [200, 0]
                    };
                    for object in [body].iter().chain(&objects) {
                        inputs.extend(values.map(|value| Input::Reading {
                            object: self.name(*object),
                            of: of.into(),
                            value,
                        }));
                    }
                }
                _ => {}
            }
        }
        let outfit = Some(self.outfit(player, needs)).filter(|outfit| !outfit.is_empty());
        let plans = outfit.into_iter().chain(inputs.into_iter().map(|input| vec![Do(input)]));
        plans.map(|plan| [plan, vec![Wait(MOMENT)]].concat()).collect()
    }
}
