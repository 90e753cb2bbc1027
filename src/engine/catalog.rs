//! What an engine can say about its content without running it.

use serde::Serialize;

use crate::Location;

/// The content's triggers, for `inspect`, `lint`, `coverage` and the labels in every report.
pub trait Catalog {
    /// Every trigger, in the content's order.
    fn triggers(&self) -> Vec<Trigger>;

    /// Figures about the content, including how much of it is modelled. Names are `snake_case`.
    fn counts(&self) -> Vec<(String, u64)> {
        vec![("triggers".into(), self.triggers().len() as u64)]
    }

    /// A trigger's conditions and actions as readable text.
    fn listing(&self, _trigger: &str) -> Option<String> {
        None
    }

    /// The author's name for a subject that is not a trigger, such as `Bridge down` for `local[3]`.
    fn label(&self, _subject: &str) -> Option<String> {
        None
    }

    /// Triggers that cannot work. Sound content gives an empty list, and `None` means that the
    /// engine has no rules to check.
    fn lint(&self) -> Option<Vec<Finding>> {
        None
    }

    /// The content's own names that inputs take (tags, teams, variables), for completion.
    fn names(&self) -> Vec<String> {
        Vec::new()
    }
}

/// One trigger of the content.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Trigger {
    /// The stable name that its events have.
    ///
    /// A trigger with no name of its own can be `stem#hash`, with a hash of its body. When an edit
    /// changes the hash, a diff pairs it with the vanished trigger of the same stem.
    pub subject: String,
    /// What the author calls it.
    pub label: String,
    /// Where it is defined.
    pub location: Option<Location>,
}

impl Trigger {
    /// A trigger whose label is its name.
    pub fn named(name: &str) -> Self {
        Self { subject: name.into(), label: name.into(), location: None }
    }
}

/// The part of `stem#hash` that an edit leaves as it was.
pub(crate) fn stem(subject: &str) -> Option<&str> {
    subject.split_once('#').map(|(stem, _)| stem)
}

/// Something wrong with a trigger.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    /// The rule's name, in `kebab-case`.
    pub rule: &'static str,
    /// The subject of the trigger at fault.
    pub subject: String,
    /// Why it cannot work.
    pub message: String,
    /// What to change.
    pub fix: String,
    /// Where to change it.
    pub location: Option<Location>,
    /// Whether this proves that the trigger can never fire, whatever the inputs and settings.
    pub dead: bool,
}
