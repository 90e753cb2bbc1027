//! Writes triggers out as source.

use std::fmt::{self, Write};

use super::actions::TEMPORARY;
use super::{Action, Arg, Call, Does, Each, Param, Program, Ref, Statement, Trigger};

/// Deeper blocks than this are not indented further.
const INDENT_MAX: usize = 24;

impl Program {
    /// The word after `trigger`.
    pub fn kind_of(&self, trigger: &Trigger) -> &str {
        trigger.when.event_name().unwrap_or_else(|| self.loop_name(self.blocks[trigger.block].each))
    }

    pub fn loop_name(&self, each: Each) -> &str {
        match each {
            Each::Filter(index) => &self.filters[index].name,
            _ => Each::NAMED.iter().find(|(_, named)| *named == each).map_or("", |(name, _)| name),
        }
    }

    pub fn listing(&self, trigger: &Trigger) -> String {
        Lister::list(self, trigger, false)
    }

    /// The listing without what cannot affect the game.
    pub(super) fn lowered(&self, trigger: &Trigger) -> String {
        Lister::list(self, trigger, true)
    }

    /// What reports call a trigger: its name, its comment, or a sketch of what it does.
    pub fn label(&self, trigger: &Trigger) -> String {
        if let Some(label) = trigger.name.as_ref().or(trigger.comment.as_ref()) {
            return label.clone();
        }
        let weight = |action: &&Action| match action.kind {
            Does::EndRound => 0,
            _ if action.spec.name.starts_with("submit_incident") => 2,
            Does::SetScore => 1,
            Does::World(_) => 3,
            Does::OneOff | Does::Traits => 4,
            Does::Setting(_) | Does::Store(_) => 5,
            _ => 6,
        };
        let kind = match self.blocks[trigger.block].each {
            Each::Filter(index) => self.filters[index].label.as_deref(),
            _ => None,
        };
        let kind = kind.unwrap_or_else(|| self.kind_of(trigger));
        let Some(action) = self.actions_of(trigger).min_by_key(weight) else {
            return kind.to_owned();
        };
        match (weight(&action), action.args.first()) {
            (2, Some(Arg::Word { name, .. })) => format!("{kind}: {name}"),
            (6, Some(Arg::Ref(first))) => format!("{kind}: {} {first}", action.spec.name),
            _ => format!("{kind}: {}", action.spec.name),
        }
    }
}

struct Lister<'a> {
    program: &'a Program,
    lowered: bool,
    /// The blocks written so far. A compiled trigger can call one many times.
    seen: Vec<usize>,
    text: String,
}

impl<'a> Lister<'a> {
    fn list(program: &'a Program, trigger: &Trigger, lowered: bool) -> String {
        let text = format!("trigger {}", program.kind_of(trigger));
        let mut lister = Self { program, lowered, seen: Vec::new(), text };
        if let Some(name) = &trigger.name {
            lister.text += &format!(" {name}");
        }
        if let Some(seconds) = trigger.interval {
            lister.line(1, format_args!("interval {seconds}"));
        }
        // A compiled event can itself be a loop.
        if trigger.when.event_name().is_some() && program.blocks[trigger.block].each != Each::Once {
            lister.nested(trigger.block, 1);
        } else {
            lister.body(trigger.block, 1);
        }
        lister.text + "\nend\n"
    }

    fn line(&mut self, depth: usize, line: impl fmt::Display) {
        let _ = write!(self.text, "\n{:indent$}{line}", "", indent = 4 * depth.min(INDENT_MAX));
    }

    fn nested(&mut self, block: usize, depth: usize) {
        if let Some(number) = self.seen.iter().position(|seen| *seen == block) {
            return self
                .line(depth, format_args!("; runs block {} of this trigger again", number + 1));
        }
        let name = self.program.loop_name(self.program.blocks[block].each);
        self.line(depth, format_args!("action for_each {name}"));
        self.body(block, depth + 1);
        self.line(depth, "end");
    }

    fn body(&mut self, block: usize, depth: usize) {
        self.seen.push(block);
        for statement in &self.program.blocks[block].statements {
            match statement {
                Statement::Block(inner) => self.nested(*inner, depth),
                Statement::Action(index) => self.action(&self.program.actions[*index], depth),
                Statement::Test(group) => {
                    for (index, condition) in group.iter().enumerate() {
                        let or = if index + 1 < group.len() { " or" } else { "" };
                        self.line(
                            depth,
                            format_args!("condition {}{or}", condition.spell(self.lowered)),
                        );
                    }
                }
            }
        }
    }

    fn action(&mut self, action: &Action, depth: usize) {
        if std::ptr::eq(action.spec, &TEMPORARY) {
            let [name, value] =
                [0, 2].map(|position| spell(action.reference(position), self.lowered));
            self.line(
                depth,
                format_args!("temporary {} {name} {value}", action.reference(0).ty.name()),
            );
        } else {
            self.line(depth, format_args!("action {}", action.spell(self.lowered)));
        }
    }
}

fn spell(reference: &Ref, lowered: bool) -> String {
    if lowered { reference.lowered_name() } else { reference.to_string() }
}

/// The escapes are the language's own, and do not depend on Unicode's tables as `{:?}` does.
fn quote(text: &str) -> String {
    let escapes = [("\\", "\\\\"), ("\"", "\\\""), ("\n", "\\n"), ("\r", "\\r"), ("\t", "\\t")];
    let escaped = escapes.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to));
    format!("\"{escaped}\"")
}

impl<K: Copy> Call<K> {
    fn spell(&self, lowered: bool) -> String {
        let mut words = Vec::from_iter(self.negated.then(|| "not".to_owned()));
        words.push(self.spec.name.to_owned());
        for (field, arg) in self.spec.fields.iter().zip(&self.args) {
            if field.keyed && !matches!(arg, Arg::Absent) {
                words.push(field.name.to_owned());
            }
            match (arg, field.param) {
                (Arg::Word { index: 1.., .. }, Param::Meter) => {}
                (Arg::Word { name, .. }, Param::Word(list)) if list.quoted => {
                    words.push(quote(name))
                }
                (Arg::Word { name, .. }, _) => words.push(name.to_string()),
                (Arg::Text { text, .. }, _) => words.push(quote(text)),
                (Arg::Offset(offset), _) => words.extend(offset.map(|axis| axis.to_string())),
                _ => {}
            }
            words.extend(arg.refs().iter().map(|reference| spell(reference, lowered)));
        }
        words.join(" ")
    }
}

impl<K: Copy> fmt::Display for Call<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spell(false))
    }
}
