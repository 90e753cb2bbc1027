//! Narrowing the screen, and the search for events, to some names.

use crate::analysis::names::Names;
use crate::event::codec::EventRef;

pub(super) struct Filter<'a> {
    pub names: Names<'a>,
    /// In lower case. Empty lets everything through.
    pub text: String,
}

impl Filter<'_> {
    /// What the author calls a subject.
    pub fn label(&self, subject: &str) -> String {
        self.names.label(subject).unwrap_or_else(|| subject.to_owned())
    }

    pub fn passes_subject(&self, subject: &str) -> bool {
        let matches = |name: &str| name.to_lowercase().contains(&self.text);
        self.text.is_empty()
            || matches(subject)
            || self.names.label(subject).is_some_and(|label| matches(&label))
    }

    pub fn passes(&self, event: &EventRef<'_>) -> bool {
        self.text == event.kind.name() || self.passes_subject(event.subject())
    }
}
