//! What is not modelled gets a recorded answer, or a default.

use std::sync::Arc;

use super::questions::Nudge;
use super::schedule::EVENT_FUEL;
use super::{Play, listed, with_arguments};
use crate::{Error, Result};

impl Play<'_> {
    pub fn record_answer(
        &mut self,
        name: &str,
        arguments: Option<String>,
        value: i32,
    ) -> Result<()> {
        let questions = self.game.questions();
        if !questions.contains_key(name) {
            let message = format!("nothing in this game is assumed under the name `{name}`");
            return Err(Error::new(message).suggest(name, questions.keys()));
        }
        let answers = Arc::make_mut(&mut self.state.session.answers);
        answers.entry(name.into()).or_default().insert(arguments.as_deref().map(plain), value);
        Ok(())
    }

    pub fn assume(&mut self, question: &str, arguments: &[i32], default: i32) -> i32 {
        let answer = self.answer(question, || listed(arguments), default);
        with_arguments(self.trace.assume(question), arguments).with("value", answer);
        answer
    }

    /// For a question about a text.
    pub fn assume_about(&mut self, question: &str, text: &str, default: i32) -> i32 {
        let answer = self.answer(question, || text.into(), default);
        self.trace.assume(question).with("args", text).with("value", answer);
        self.state.schedule.fuel -= text.len() as i64;
        answer
    }

    fn answer(&mut self, name: &str, arguments: impl Fn() -> String, default: i32) -> i32 {
        let recorded = self.state.session.answers.get(name);
        let recorded =
            recorded.and_then(|all| all.get(&Some(plain(&arguments()))).or(all.get(&None)));
        let answer = recorded.copied().unwrap_or(default);
        self.state.schedule.fuel -= EVENT_FUEL;
        if self.trace.searching() {
            for &value in self.game.questions().get(name).into_iter().flatten() {
                let nudge = || Nudge::Answer {
                    name: name.into(),
                    args: arguments(),
                    value,
                    usual: default,
                };
                self.offer((name, value), answer == value, nudge);
            }
        }
        answer
    }
}

/// Arguments as they are compared, without spaces or capitals.
fn plain(arguments: &str) -> String {
    arguments.to_lowercase().split_whitespace().collect()
}
