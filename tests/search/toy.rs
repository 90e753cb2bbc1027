//! A tiny engine with every capability that the analyses use.
//!
//! Each line of its content is `name: conditions -> actions`. Triggers are tested in order on each
//! tick, and fire once unless one of their conditions is `again`.
//!
//! Conditions: `press:BUTTON`, `secret:BUTTON` (the same, but with no hint), `VARIABLE=N`,
//! `after:TICK`, `before:TICK`, `hard`, `loaded`.
//! Actions: `VARIABLE=N`, `VARIABLE+`, `say:WORD`, `end`, `panic`, and `ACTION?VARIABLE`, which
//! acts only if the variable is not zero.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tickproof::{
    Catalog, Engine, Error, Explore, Finding, Footprint, Location, Rate, Reorder, Result, Save,
    Saves, Setup, Snapshot, State, Step, Trace, Trigger,
};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    Press(String),
}

struct Rule {
    name: String,
    conditions: Vec<String>,
    actions: Vec<String>,
    location: Location,
}

#[derive(Clone)]
pub struct Toy {
    rules: Arc<Vec<Rule>>,
    hard: bool,
    loaded: bool,
    ended: bool,
    tick: u64,
    pressed: Vec<String>,
    fired: BTreeSet<String>,
    variables: BTreeMap<String, u64>,
    swap: Option<[usize; 2]>,
}

impl Rule {
    fn tested(&self) -> impl Iterator<Item = &str> {
        self.conditions.iter().filter_map(|condition| Some(condition.split_once('=')?.0))
    }

    fn written(&self) -> impl Iterator<Item = &str> {
        self.actions.iter().filter_map(|action| Some(action.split_once(['=', '+'])?.0))
    }
}

impl Toy {
    fn index(&self, name: &str) -> Option<usize> {
        self.rules.iter().position(|rule| rule.name == name)
    }

    fn value(&self, variable: &str) -> u64 {
        self.variables.get(variable).copied().unwrap_or(0)
    }

    fn holds(&self, condition: &str) -> bool {
        match condition.split_once([':', '=']) {
            Some(("press" | "secret", button)) => self.pressed.iter().any(|b| b == button),
            Some(("after", tick)) => self.tick >= tick.parse().unwrap(),
            Some(("before", tick)) => self.tick < tick.parse().unwrap(),
            Some((variable, value)) => self.value(variable) == value.parse::<u64>().unwrap(),
            None if condition == "hard" => self.hard,
            None if condition == "loaded" => self.loaded,
            None => true,
        }
    }

    fn act(&mut self, action: &str, trace: &mut Trace) {
        if let Some((action, guard)) = action.split_once('?') {
            if self.value(guard) != 0 {
                self.act(action, trace);
            }
            return;
        }
        match action.split_once([':', '=', '+']) {
            Some(("say", word)) => drop(trace.effect("say").with("word", word)),
            Some((variable, value)) => {
                let value = value.parse().unwrap_or(self.value(variable) + 1);
                self.variables.insert(variable.into(), value);
                trace.set(variable, value);
            }
            None if action == "end" => {
                self.ended = true;
                trace.end("game");
            }
            None => panic!("the toy broke"),
        }
    }
}

impl Engine for Toy {
    const NAME: &str = "toy";
    const EXTENSIONS: &[&str] = &["toy"];
    type Input = Input;

    fn start(setup: &Setup) -> Result<Self> {
        let file = setup.content()?;
        let rules = setup.cached(|| {
            let text = String::from_utf8(setup.files().read(file)?).unwrap();
            let words = |text: &str| text.split_whitespace().map(String::from).collect();
            let rule = |(line, number): (&str, u32)| {
                let (name, rest) = line.trim().split_once(": ")?;
                let (conditions, actions) = rest.split_once("->")?;
                let (conditions, actions) = (words(conditions), words(actions));
                let location = Location::line(file, number);
                Some(Rule { name: name.into(), conditions, actions, location })
            };
            Ok(text.lines().zip(1..).filter_map(rule).collect::<Vec<_>>())
        })?;
        Ok(Self {
            rules,
            hard: setup.choice("difficulty", &[("normal", false), ("hard", true)])?,
            loaded: false,
            ended: false,
            tick: 0,
            pressed: Vec::new(),
            fired: BTreeSet::new(),
            variables: BTreeMap::new(),
            swap: None,
        })
    }

    fn apply(&mut self, Input::Press(button): &Input, _: &mut Trace) -> Result<()> {
        if button == "jammed" {
            return Err(Error::new("that button is jammed"));
        }
        self.pressed.push(button.clone());
        Ok(())
    }

    fn step(&mut self, trace: &mut Trace) -> Result<()> {
        let rules = self.rules.clone();
        let swap = self.swap.take();
        for place in 0..rules.len() {
            let rule = match swap {
                Some([a, b]) if place == a || place == b => &rules[a + b - place],
                _ => &rules[place],
            };
            if let Some(failed) = rule.conditions.iter().position(|c| !self.holds(c)) {
                let reason = || format!("`{}` did not hold", rule.conditions[failed]);
                trace.miss(&rule.name, failed as u8, reason);
            } else if rule.conditions.iter().any(|c| c == "again")
                || !self.fired.contains(&rule.name)
            {
                self.fired.insert(rule.name.clone());
                trace.fire(&rule.name);
                rule.actions.iter().for_each(|action| self.act(action, trace));
            }
        }
        self.pressed.clear();
        self.tick += 1;
        Ok(())
    }

    fn rate(&self) -> Rate {
        Rate::per_second(2)
    }

    fn ended(&self) -> bool {
        self.ended
    }

    fn snapshot(&self) -> Option<Snapshot<Self>> {
        Some(Snapshot::of(self))
    }

    fn state(&self, state: &mut State) {
        state.put_all(&self.variables);
        self.fired.iter().for_each(|name| state.put(format_args!("fired.{name}"), name));
    }

    fn saves(&mut self) -> Option<&mut dyn Saves> {
        Some(self)
    }

    fn catalog(&self) -> Option<&dyn Catalog> {
        Some(self)
    }

    fn explore(&self) -> Option<&dyn Explore<Input>> {
        Some(self)
    }

    fn reorder(&mut self) -> Option<&mut dyn Reorder> {
        Some(self)
    }
}

impl Saves for Toy {
    fn save(&self) -> Result<Save> {
        Ok(Save::new(self.clone()))
    }

    fn load(&mut self, save: &Save, _: &mut Trace) -> Result<()> {
        *self = Self { loaded: true, ..save.get::<Self>()?.clone() };
        Ok(())
    }
}

impl Catalog for Toy {
    fn triggers(&self) -> Vec<Trigger> {
        let trigger = |rule: &Rule| Trigger {
            location: Some(rule.location.clone()),
            ..Trigger::named(&rule.name)
        };
        self.rules.iter().map(trigger).collect()
    }

    fn lint(&self) -> Option<Vec<Finding>> {
        let written: BTreeSet<_> = self.rules.iter().flat_map(Rule::written).collect();
        let finding = |rule: &Rule| {
            let variable = rule.tested().find(|variable| !written.contains(variable))?;
            Some(Finding {
                rule: "never-set",
                subject: rule.name.clone(),
                message: format!("nothing sets `{variable}`"),
                fix: format!("set `{variable}` in some trigger"),
                location: Some(rule.location.clone()),
                dead: true,
            })
        };
        Some(self.rules.iter().filter_map(finding).collect())
    }
}

impl Explore<Input> for Toy {
    fn candidates(&self) -> Vec<Input> {
        ["a", "b", "c", "jammed"].map(|button| Input::Press(button.into())).into()
    }

    /// Looks no further than the trigger's own conditions, which leaves the rest to the search.
    fn hints(&self, trigger: &str) -> Vec<Vec<Step<Input>>> {
        let Some(rule) = self.index(trigger) else { return Vec::new() };
        let step = |condition: &String| match condition.split_once(':')? {
            ("after", tick) => {
                Some(Step::Wait(tick.parse::<u64>().ok()?.saturating_sub(self.tick)))
            }
            ("press", button) => Some(Step::Input(Input::Press(button.into()))),
            _ => None,
        };
        vec![self.rules[rule].conditions.iter().filter_map(step).chain([Step::Wait(1)]).collect()]
    }

    fn variants(&self) -> Vec<Vec<(String, String)>> {
        vec![vec![("difficulty".into(), "hard".into())]]
    }
}

impl Reorder for Toy {
    fn footprint(&self, trigger: &str) -> Option<Footprint> {
        let rule = &self.rules[self.index(trigger)?];
        let guards = rule.actions.iter().filter_map(|action| Some(action.split_once('?')?.1));
        Some(Footprint {
            reads: rule.tested().chain(guards).map(String::from).collect(),
            writes: rule.written().map(String::from).collect(),
        })
    }

    fn swap(&mut self, first: &str, second: &str) -> bool {
        self.swap = self.index(first).zip(self.index(second)).map(Into::into);
        self.swap.is_some()
    }
}
