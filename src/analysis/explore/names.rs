//! Names and comments that say what a generated recording is for.

use foldhash::HashSet;

use super::Found;
use super::compose::Draft;
use super::search::Search;
use crate::text::{Plain, some};

const NAME_CHARS_MAX: usize = 40;
const LABELS_IN_A_COMMENT: usize = 3;

pub(super) fn describe(search: &Search, draft: &Draft) -> Found {
    let variant = &search.variants[draft.variant];
    let mut recording = draft.clip.recorded(variant);
    let label = |trigger: usize| search.goals.triggers[trigger].label.as_str();
    let listed = |triggers: &[(usize, u64)]| {
        let labels = distinct(triggers).into_iter();
        some(labels.map(|trigger| format!("\"{}\"", Plain(label(trigger)))), LABELS_IN_A_COMMENT)
    };
    let (news, verb) = match draft.firsts.is_empty() {
        true => (&draft.branches, "takes another branch of"),
        false => (&draft.firsts, "fires"),
    };
    let after_input = |tick: u64| draft.clip.inputs.partition_point(|timed| timed.tick <= tick);
    for group in news.chunk_by(|a, b| after_input(a.1) == after_input(b.1)) {
        let (labels, last) = (listed(group), group[group.len() - 1].1);
        match after_input(last).checked_sub(1).map(|input| &mut recording.inputs[input]) {
            Some(input) if input.tick == last => {
                input.comment = Some(format!("{verb} {labels}").into())
            }
            Some(input) => input.comment = Some(format!("by tick {last}, {verb} {labels}").into()),
            None => recording.comments.push(format!("With no input, this {verb} {labels}")),
        }
    }

    let base = &search.variants[0].settings;
    let settings = variant.settings.iter().filter(|(key, _)| !base.contains_key(*key));
    let settings = settings.map(|(key, value)| match value.starts_with(char::is_alphabetic) {
        true => value.clone(),
        false => format!("{key} {value}"),
    });
    // The last trigger is the one that all the inputs lead up to.
    let goal = match (draft.firsts.last(), distinct(&draft.branches).last()) {
        _ if draft.is_idle => "idle".into(),
        (Some((trigger, _)), _) => label(*trigger).into(),
        (None, Some(trigger)) => format!("more {}", label(*trigger)),
        (None, None) => "ending".into(),
    };
    let words: Vec<_> = std::iter::once(goal).chain(settings).collect();
    Found { name: slug(&words.join(" ")), recording, firsts: draft.firsts.len() }
}

/// Each trigger once, in the order in which they first come.
fn distinct(triggers: &[(usize, u64)]) -> Vec<usize> {
    let mut seen = HashSet::default();
    triggers.iter().map(|(trigger, _)| *trigger).filter(|trigger| seen.insert(*trigger)).collect()
}

/// Any text as a file name that is safe on every system: lower-case words joined by hyphens.
pub(crate) fn slug(text: &str) -> String {
    let text = text.to_lowercase();
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let joined = words.collect::<Vec<_>>().join("-");
    let short: String = joined.chars().take(NAME_CHARS_MAX).collect();
    let name = short.trim_end_matches('-');
    // Windows keeps these names for devices, whatever the extension.
    match name.trim_end_matches(char::is_numeric) {
        _ if name.is_empty() => "unnamed".into(),
        "con" | "prn" | "aux" | "nul" | "com" | "lpt" => format!("{name}-play"),
        _ => name.into(),
    }
}
