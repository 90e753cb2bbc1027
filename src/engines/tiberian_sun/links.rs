//! Who does what to whom: the actions of a mission, indexed by their targets.

use super::actions::{Op, Target, TimerEdit};
use super::program::{Program, Variable};
use super::scripts::Order;

/// Each list holds trigger types, in the map's order.
pub(super) struct Links {
    /// For each trigger type.
    pub enablers: Vec<Vec<usize>>,
    pub forcers: Vec<Vec<usize>>,
    /// Those that disable or destroy it, or destroy one of its tags.
    pub stoppers: Vec<Vec<usize>>,
    /// For each tag type.
    pub tag_destroyers: Vec<Vec<usize>>,
    /// For each team type.
    pub raisers: Vec<Vec<usize>>,
    /// For each team type, the team types and steps that change to it.
    pub changers: Vec<Vec<(usize, usize)>>,
    pub timer_starters: Vec<usize>,
    pub light_changers: Vec<usize>,
    /// For each variable, to clear and to set it.
    writers: Vec<[Writers; 2]>,
}

#[derive(Clone, Default)]
pub(super) struct Writers {
    pub triggers: Vec<usize>,
    /// Team types, each with the step of its script.
    pub steps: Vec<(usize, usize)>,
}

impl Links {
    pub fn new(program: &Program) -> Self {
        let lists = |len: usize| vec![Vec::new(); len];
        let triggers = program.triggers.len();
        let mut links = Self {
            enablers: lists(triggers),
            forcers: lists(triggers),
            stoppers: lists(triggers),
            tag_destroyers: lists(program.tags.len()),
            raisers: lists(program.teams.len()),
            changers: vec![Vec::new(); program.teams.len()],
            timer_starters: Vec::new(),
            light_changers: Vec::new(),
            writers: vec![Default::default(); Variable::COUNT],
        };
        for (index, trigger) in program.triggers.iter().enumerate() {
            for action in &trigger.actions {
                let list = match (action.op, &action.target) {
                    _ if let Some((variable, value)) = action.writes() => {
                        &mut links.writers[variable.0][usize::from(value)].triggers
                    }
                    _ if let Some(team) = action.raises() => &mut links.raisers[team],
                    (Op::Enable, &Target::Trigger(target)) => &mut links.enablers[target],
                    (Op::Force, &Target::Trigger(target)) => &mut links.forcers[target],
                    // One that stops itself has fired by then.
                    (Op::Disable | Op::DestroyTrigger, &Target::Trigger(target))
                        if target != index =>
                    {
                        &mut links.stoppers[target]
                    }
                    (Op::DestroyTag, &Target::Tag(tag)) => {
                        program.tags[tag]
                            .chain
                            .iter()
                            .for_each(|&target| links.stoppers[target].push(index));
                        &mut links.tag_destroyers[tag]
                    }
                    (Op::Timer(edit), _) if edit != TimerEdit::Stop => &mut links.timer_starters,
                    (Op::LightTarget | Op::StormStart | Op::StormStop, _) => {
                        &mut links.light_changers
                    }
                    _ => continue,
                };
                if list.last() != Some(&index) {
                    list.push(index);
                }
            }
        }
        for (index, team) in program.teams.iter().enumerate() {
            for (place, step) in team.reachable_steps() {
                if let Some((variable, value)) = step.writes() {
                    links.writers[variable.0][usize::from(value)].steps.push((index, place));
                } else if step.order == Order::ChangeTeam
                    && let Some(changers) = step.team.and_then(|next| links.changers.get_mut(next))
                {
                    changers.push((index, place));
                }
            }
        }
        links
    }

    pub fn writers(&self, variable: Variable, value: bool) -> &Writers {
        &self.writers[variable.0][usize::from(value)]
    }
}
