//! Settings of the game options under which other parts of a script run.

use std::collections::{BTreeMap, BTreeSet};

use super::footprint::variable_name;
use crate::engines::megalo::program::words::{EQUAL_TO, SET_TO, compare};
use crate::engines::megalo::program::{Asks, Base, Builtin, Condition, Does, Program, Statement};
use crate::engines::megalo::settings::option_key;

/// Each variant takes a share of the search.
const VARIANTS_MAX: usize = 16;
/// Blocks deeper than this are not looked at.
const DEPTH_MAX: usize = 3;

type Choice = BTreeMap<Base, i32>;

pub fn variants(program: &Program) -> Vec<Vec<(String, String)>> {
    // What guards a whole trigger comes before what guards a part of one.
    let mut choices = vec![scoring(program)];
    let mut blocks: Vec<_> =
        program.triggers.iter().map(|trigger| (trigger.block, Choice::new())).collect();
    let mut seen = BTreeSet::new();
    for _ in 0..DEPTH_MAX {
        for (block, mut choice) in std::mem::take(&mut blocks) {
            for statement in &program.blocks[block].statements {
                match statement {
                    Statement::Test(group) => satisfy(program, group, &mut choice),
                    Statement::Block(inner) if seen.insert(*inner) => {
                        blocks.push((*inner, choice.clone()))
                    }
                    _ => {}
                }
            }
            choices.push(choice);
        }
    }
    let mut seen = BTreeSet::new();
    choices.retain(|choice| !choice.is_empty() && seen.insert(choice.clone()));
    let setting = |(option, value): (Base, i32)| match option {
        Base::Option(index) => (option_key(&program.options.user[index].name), value.to_string()),
        _ => (option.plain_name(), value.to_string()),
    };
    choices
        .into_iter()
        .take(VARIANTS_MAX)
        .map(|choice| choice.into_iter().map(setting).collect())
        .collect()
}

/// An option's value, and others worth trying against a number that it is compared with.
fn values(program: &Program, option: Base, compared: i32) -> Option<(i32, Vec<i32>)> {
    let near = [compared, compared + 1, compared - 1].into_iter();
    match option {
        Base::Option(index) => {
            let option = &program.options.user[index];
            Some((
                option.value,
                near.chain(option.values.iter().copied())
                    .filter(|value| option.allows(*value))
                    .collect(),
            ))
        }
        Base::Builtin(builtin) if builtin != Builtin::ROUND_INDEX => Some((
            program.options.get(builtin),
            near.filter(|value| builtin.range().contains(value)).collect(),
        )),
        _ => None,
    }
}

/// Makes every option that is worth no points worth some, so that scoring shows.
fn scoring(program: &Program) -> Choice {
    let scores = program.actions.iter().filter(|action| action.kind == Does::SetScore);
    let worthless = scores.filter_map(|action| {
        let option = action.reference(1).base;
        let (_, others) = values(program, option, 0).filter(|(value, _)| *value == 0)?;
        Some((option, others.into_iter().find(|value| *value != 0)?))
    });
    worthless.collect()
}

/// Changes an option so that a group of conditions holds, if options are what stops it.
fn satisfy(program: &Program, group: &[Condition], choice: &mut Choice) {
    let mut change = None;
    for condition in group {
        let Some(compared) =
            (condition.kind == Asks::If).then(|| condition.reference(2).literal()).flatten()
        else {
            return;
        };
        let holds = |value: i32| compare(value, condition.word(1), compared) != condition.negated;
        let options = sources(program, condition).into_iter();
        for (option, (value, others)) in
            options.filter_map(|option| Some((option, values(program, option, compared)?)))
        {
            if holds(choice.get(&option).copied().unwrap_or(value)) {
                return;
            }
            change =
                change.or_else(|| Some((option, others.into_iter().find(|value| holds(*value))?)));
        }
    }
    choice.extend(change);
}

/// The option that a condition tests, or those that the script copies into the variable that it tests.
fn sources(program: &Program, condition: &Condition) -> Vec<Base> {
    let tested = condition.reference(0);
    if tested.is_fixed() {
        return vec![tested.base];
    }
    let name = variable_name(program, tested);
    if name.is_none_or(|name| program.survey().scratch.contains(&name))
        && !matches!(tested.base, Base::Temporary(..))
    {
        return Vec::new();
    }
    let copies = program
        .actions
        .iter()
        .filter(|action| action.kind == Does::Set && action.word(1) == SET_TO);
    let copies = copies
        .filter(|copy| copy.reference(0).name == tested.name && condition.word(1) == EQUAL_TO);
    let options =
        copies.map(|copy| copy.reference(2).base).filter(|base| matches!(base, Base::Option(_)));
    // The first is usually the one in force when the round begins.
    options.take(1).collect()
}
