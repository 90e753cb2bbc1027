//! Completing a half-typed input from the engine's input type and the content's own names.

use std::sync::Arc;

use foldhash::HashSet;

use crate::engine::shape::Shape;
use crate::input::spell;
use crate::text::mark_quoted;

/// What can be typed at the prompt.
pub(super) struct Vocabulary {
    /// A choice between the inputs.
    pub shape: Shape,
    /// The content's own names.
    pub names: Vec<String>,
    /// Whole inputs that make sense now, or that were given before.
    pub examples: Vec<Arc<str>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Completion {
    /// What the list shows.
    pub word: String,
    /// What it takes, shown beside it.
    pub hint: String,
    /// The whole line with this completion.
    pub line: String,
}

/// A word that could be typed, the text that comes with it, and a hint.
type Offer = (String, &'static str, String);

impl Vocabulary {
    /// The ways to go on with a line, best first.
    pub fn complete(&self, line: &str) -> Vec<Completion> {
        let input = split(line, ';').last().map_or("", |input| input.trim_start());
        let (typed, offers) = match input.split_once('(') {
            Some((name, arguments)) => self.in_brackets(name.trim(), arguments),
            None => (input, self.inputs(input)),
        };
        let stem = &line[..line.len() - typed.len()];
        let typed = typed.trim_start_matches('"').to_lowercase();
        let mut seen = HashSet::default();
        let mut ranked: Vec<_> = (offers.into_iter())
            .filter(|(word, ..)| seen.insert(word.clone()))
            .filter_map(|(word, tail, hint)| {
                let place = word.trim_start_matches('"').to_lowercase().find(&typed)?;
                Some((place > 0, Completion { line: format!("{stem}{word}{tail}"), word, hint }))
            })
            .collect();
        ranked.sort_by_key(|(is_inside, _)| *is_inside);
        ranked.into_iter().map(|(_, completion)| completion).collect()
    }

    /// The inputs' names and, once something is typed, whole inputs too.
    fn inputs(&self, typed: &str) -> Vec<Offer> {
        let examples = self.examples.iter().filter(|_| !typed.is_empty());
        let examples = examples.map(|example| (example.to_string(), "", String::new()));
        choices(&self.shape).into_iter().chain(examples).collect()
    }

    /// The end of `arguments` that is being typed, and what it could be.
    fn in_brackets<'a>(&self, name: &str, arguments: &'a str) -> (&'a str, Vec<Offer>) {
        let shape = self.shape.part(name).unwrap_or(&Shape::Unknown);
        let mut given = split(arguments, ',');
        let typed = given.pop().unwrap_or_default().trim_start();
        match (field_of(typed), shape) {
            ((None, _), Shape::Fields(fields)) => {
                let is_given = |field| given.iter().any(|given| field_of(given).0 == Some(field));
                let left = fields.iter().filter(|(field, _)| !is_given(field.as_str()));
                (typed, left.map(|(field, shape)| (field.clone(), ": ", hint(shape))).collect())
            }
            ((field, value), _) => {
                let shape = field.map_or(Some(shape), |field| shape.part(field));
                (value, self.values(name, field, shape.unwrap_or(&Shape::Unknown)))
            }
        }
    }

    /// Values that examples have in this very place come before all that would fit.
    fn values(&self, name: &str, field: Option<&str>, shape: &Shape) -> Vec<Offer> {
        // The only names for a slot are those that it has been saved under.
        let is_slot = matches!(name, "save" | "load");
        let name = if is_slot { "save" } else { name };
        let arguments = self
            .examples
            .iter()
            .filter_map(|example| example.strip_prefix(name)?.strip_prefix('(')?.strip_suffix(')'));
        let used = arguments.flat_map(|arguments| split(arguments, ',')).map(field_of);
        let used = used.filter(|(other, _)| *other == field).map(|(_, value)| value.to_owned());
        let fitting = match shape {
            _ if is_slot => Vec::new(),
            Shape::Bool => vec!["true".into(), "false".into()],
            Shape::Text | Shape::Unknown => self.names.iter().flat_map(spell).collect(),
            _ => Vec::new(),
        };
        let words = used.chain(fitting).map(|word| (word, "", String::new()));
        words.chain(choices(shape)).collect()
    }
}

fn choices(shape: &Shape) -> Vec<Offer> {
    let Shape::Choice(variants) = shape else { return Vec::new() };
    let offer = |(name, shape): &(String, Shape)| {
        (name.clone(), if *shape == Shape::Unit { "" } else { "(" }, hint(shape))
    };
    variants.iter().map(offer).collect()
}

fn hint(shape: &Shape) -> String {
    let names = |parts: &[(String, Shape)], between: &str| {
        parts.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(between)
    };
    match shape {
        Shape::Unit | Shape::Unknown => String::new(),
        Shape::Bool => "true | false".into(),
        Shape::Number => "number".into(),
        Shape::Text => "\"text\"".into(),
        Shape::Choice(variants) => names(variants, " | "),
        Shape::Fields(fields) => names(fields, ", "),
    }
}

/// Splits `field: value` or a bare value.
fn field_of(argument: &str) -> (Option<&str>, &str) {
    match split(argument, ':')[..] {
        [field, value] => (Some(field.trim()), value.trim_start()),
        _ => (None, argument.trim_start()),
    }
}

/// Splits at a mark that is outside quotes and brackets.
pub(super) fn split(text: &str, mark: char) -> Vec<&str> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0);
    for (offset, character, _) in mark_quoted(text).filter(|(.., quoted)| !quoted) {
        depth += nesting(character);
        if character == mark && depth <= 0 {
            parts.push(&text[start..offset]);
            start = offset + mark.len_utf8();
        }
    }
    parts.push(&text[start..]);
    parts
}

fn nesting(character: char) -> isize {
    isize::from("([".contains(character)) - isize::from(")]".contains(character))
}

/// An input with the quote and the round brackets that were left open closed.
pub(super) fn closed(input: &str) -> String {
    let probe = format!("{input} ");
    let quote =
        if mark_quoted(&probe).last().is_some_and(|(.., quoted)| quoted) { "\"" } else { "" };
    let bare = mark_quoted(input).filter(|(.., quoted)| !quoted);
    let open: isize = bare.map(|(_, character, _)| nesting(character)).sum();
    format!("{input}{quote}{}", ")".repeat(open.max(0).unsigned_abs()))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;
    use crate::engine::shape::Shape::{Bool, Choice, Fields, Number, Text, Unit};

    #[rstest]
    #[case("", &["wait", "say(", "hit("])]
    #[case("H", &["hit(", "hit(who: \"Orc\", side: left)"])]
    #[case("wait; sa", &["wait; say("])]
    #[case("hit(", &["hit(who: ", "hit(side: ", "hit(hard: ", "hit(times: "])]
    #[case("hit(who: \"a, b: (\", hard: true, ", &[
        "hit(who: \"a, b: (\", hard: true, side: ",
        "hit(who: \"a, b: (\", hard: true, times: ",
    ])]
    #[case("hit(who: ", &["hit(who: \"Orc\"", "hit(who: \"Old ork\"", "hit(who: \"Ёж\""])]
    #[case("hit(who: \"or", &["hit(who: \"Orc\"", "hit(who: \"Old ork\""])]
    #[case("say(ё", &["say(\"Ёж\""])]
    #[case("hit(side: r", &["hit(side: right"])]
    #[case("hit(hard:f", &["hit(hard:false"])]
    #[case("hit(times: ", &[])]
    #[case("say(\"Orc\")", &[])]
    fn completes(#[case] typed: &str, #[case] lines: &[&str]) {
        let side = Choice(vec![("left".into(), Unit), ("right".into(), Unit)]);
        let hit = Fields(vec![
            ("who".into(), Text),
            ("side".into(), side),
            ("hard".into(), Bool),
            ("times".into(), Number),
        ]);
        let vocabulary = Vocabulary {
            shape: Choice(vec![("wait".into(), Unit), ("say".into(), Text), ("hit".into(), hit)]),
            names: vec!["Old ork".into(), "Orc".into(), "Ёж".into()],
            examples: vec!["hit(who: \"Orc\", side: left)".into()],
        };
        let found: Vec<_> = vocabulary.complete(typed).into_iter().map(|it| it.line).collect();
        assert_eq!(found, lines);
    }

    #[rstest]
    #[case("wait", "wait")]
    #[case("say(\"a(", "say(\"a(\")")]
    #[case("hit(at: (1, 2", "hit(at: (1, 2))")]
    #[case("say(\"a\"))", "say(\"a\"))")]
    fn closes_what_was_left_open(#[case] typed: &str, #[case] whole: &str) {
        assert_eq!(closed(typed), whole);
    }
}
