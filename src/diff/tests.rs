use std::collections::BTreeMap;

use proptest::prelude::*;
use rstest::rstest;

use super::*;
use crate::Kind;
use crate::event::codec;
use crate::seeded;

/// A run given as ticks and their events. An event is `NAME` for a firing, `NAME=N` for a `set`,
/// `!NAME` for an effect, or `NAME:N` for a firing with a value; `|` starts another phase.
#[derive(Clone, Debug)]
struct Listed {
    ticks: u64,
    frames: Vec<(u64, Vec<u8>)>,
    next: usize,
}

impl Listed {
    fn new(ticks: u64, lines: impl IntoIterator<Item = (u64, impl AsRef<str>)>) -> Self {
        let mut frames = BTreeMap::<u64, Vec<u8>>::new();
        for (tick, line) in lines.into_iter().filter(|(tick, _)| *tick < ticks) {
            let out = frames.entry(tick).or_default();
            let mut phase = "first";
            for word in line.as_ref().split_whitespace() {
                let (name, value) = word.split_once(['=', ':']).unzip();
                let name = name.unwrap_or(word);
                match word {
                    "|" => phase = "second",
                    _ if word.contains('=') => codec::write_head(out, phase, Kind::Set, name),
                    _ if word.starts_with('!') => {
                        codec::write_head(out, phase, Kind::Effect, &name[1..])
                    }
                    _ => codec::write_head(out, phase, Kind::Fire, name),
                }
                if let Some(value) = value {
                    codec::write_value(out, "value", &value.parse::<i64>().unwrap().into());
                }
            }
        }
        frames.retain(|_, events| !events.is_empty());
        Self { ticks, frames: frames.into_iter().collect(), next: 0 }
    }

    /// `10 a b; 20 c`, over 100 ticks.
    fn parse(text: &str) -> Self {
        let line = |line| {
            let (tick, events) = str::trim(line).split_once(' ')?;
            Some((tick.parse().unwrap(), events))
        };
        Self::new(100, text.split(';').filter_map(line))
    }
}

impl Frames for Listed {
    fn ticks(&self) -> u64 {
        self.ticks
    }

    fn advance(&mut self) -> Result<bool> {
        self.next += 1;
        Ok(self.next <= self.frames.len())
    }

    fn frame(&self) -> Frame<'_> {
        let (tick, bytes) = &self.frames[self.next - 1];
        Frame { tick: *tick, bytes }
    }
}

fn compare_with(old: &Listed, new: &Listed, rosters: &Rosters) -> Comparison {
    compare(&|| Ok(Box::new(old.clone())), &|| Ok(Box::new(new.clone())), rosters).unwrap()
}

/// Each change as `class@tick subjects`, with its shift and its count if it has them.
fn brief(comparison: &Comparison) -> String {
    let brief = |change: &Change| {
        let shift = change.shift.map(|shift| format!(" {shift:+}")).unwrap_or_default();
        let count = if change.count == 1 { String::new() } else { format!(" x{}", change.count) };
        format!(
            "{}@{} {}{shift}{count}",
            change.class.name(),
            change.tick,
            change.subjects.join(",")
        )
    };
    comparison.changes.iter().map(brief).collect::<Vec<_>>().join("; ")
}

fn changes(old: &Listed, new: &Listed) -> String {
    brief(&compare_with(old, new, &Rosters::default()))
}

#[rstest]
#[case::same("10 a x=1; 20 b", "10 a x=1; 20 b", "")]
#[case::swap("10 a !p b !q", "10 b !q a !p", "reordered@10 b,a")]
#[case::swap_on_the_first_tick("0 a b", "0 b a", "reordered@0 b,a")]
#[case::swap_on_the_last_tick("99 a b", "99 b a", "reordered@99 b,a")]
#[case::swap_around_others("10 a m n z", "10 z m n a", "reordered@10 z,a")]
#[case::one_moves_to_the_front("10 a b c d", "10 d a b c", "reordered@10 d,a")]
#[case::one_moves_to_the_back("10 a b c d", "10 b c d a", "reordered@10 d,a")]
#[case::swap_across_ticks("10 a; 11 b", "10 b; 11 a", "reordered@10 b,a")]
#[case::swap_of_two_firings_of_one_trigger("10 a:1 a:2", "10 a:2 a:1", "reordered@10 a")]
#[case::swap_of_two_actions("10 a !p !q", "10 a !q !p", "reordered@10 q,p")]
#[case::swap_of_lone_events("10 x=1 y=2", "10 y=2 x=1", "reordered@10 y,x")]
#[case::swap_of_a_firing_and_a_lone_event("10 a y=2", "10 y=2 a", "reordered@10 y,a")]
#[case::swap_before_its_fallout(
    "10 a x=1 b x=2; 20 c",
    "10 b x=5 a x=6",
    "reordered@10 b,a; changed@10 a; changed@10 b; dropped@20 c"
)]
#[case::swap_before_bookkeeping("10 a !p b !q x=0", "10 b !q a !p x=0", "reordered@10 b,a")]
#[case::swap_that_is_also_late("10 a b", "11 b a", "reordered@10 b,a; shifted@10 a,b +1 x2")]
#[case::delay("10 a !p; 50 b", "25 a !p; 50 b", "shifted@10 a +15")]
#[case::delay_past_another("10 a; 20 b", "20 b; 30 a", "shifted@10 a +20")]
#[case::delay_past_a_like_event(
    "10 a | !p:1; 20 b | !p:2",
    "20 b | !p:2; 30 a | !p:1",
    "shifted@10 a,p +20 x2"
)]
#[case::delay_before_the_swap_that_it_causes(
    "10 a b c",
    "10 c b; 25 a",
    "shifted@10 a +15; reordered@10 c,b"
)]
#[case::delays_past_like_events(
    "10 a | !p:1; 12 a | !p:1; 20 b | !p:2; 21 b | !p:2; 22 b | !p:2",
    "20 b | !p:2; 21 b | !p:2; 22 b | !p:2; 30 a | !p:1; 32 a | !p:1",
    "shifted@10 a,p +20 x4"
)]
#[case::haste("30 a", "10 a", "shifted@10 a -20")]
#[case::delay_with_followers("10 a; 20 b; 30 c", "11 a; 21 b; 31 c", "shifted@10 a,b,c +1 x3")]
#[case::delay_over_the_end("10 a; 99 a", "11 a", "shifted@10 a +1 x2")]
#[case::haste_from_over_the_end("10 a", "9 a; 99 a", "shifted@9 a -1 x2")]
#[case::drop("10 a !p b", "10 b", "dropped@10 a")]
#[case::drop_on_the_last_tick("5 a; 99 b", "5 a", "dropped@99 b")]
#[case::drop_of_one_repeat("10 a; 20 a; 30 a; 40 a", "10 a; 30 a; 40 a", "dropped@20 a")]
#[case::drop_of_the_first_repeat("10 a; 20 a; 30 a", "20 a; 30 a", "dropped@10 a")]
#[case::drop_of_one_firing_in_a_tick("10 a:1 a:2 a:3", "10 a:1 a:3", "dropped@10 a")]
#[case::addition("10 a", "10 a; 20 b; 30 b", "added@20 b x2")]
#[case::addition_of_one_repeat("10 a; 30 a", "10 a; 20 a; 30 a", "added@20 a")]
#[case::new_value("10 a x=1", "10 a x=2", "changed@10 a")]
#[case::action_dropped("10 a !p !q", "10 a !p", "changed@10 a")]
#[case::new_phase("10 a", "10 | a", "changed@10 a")]
#[case::counter_off_by_one("10 x=1; 20 x=2; 30 x=3", "10 x=2; 20 x=3; 30 x=4", "changed@10 x x3")]
#[case::rename("10 a !p; 20 a !p", "10 b !p; 20 b !p", "renamed@10 a,b x2")]
#[case::rename_of_a_variable("10 x=1", "10 y=1", "renamed@10 x,y")]
#[case::replacement("10 a !p", "10 b !q", "dropped@10 a; added@10 b")]
#[case::no_rename_while_the_name_lives("5 a; 10 a", "5 a; 10 b", "dropped@10 a; added@10 b")]
#[case::edit_of_an_unnamed_trigger("10 t#aa x=1", "10 t#bb x=2", "changed@10 t#bb,t#aa")]
#[case::edit_that_delays_an_unnamed_trigger("10 t#aa x=1", "15 t#bb x=1", "shifted@10 t#bb +5")]
#[case::idle_edit_of_an_unnamed_trigger("10 t#aa x=1", "10 t#bb x=1", "renamed@10 t#aa,t#bb")]
#[case::earlier_change_of_a_tick_first("10 a x=1 b", "10 a x=2", "changed@10 a; dropped@10 b")]
fn classifies(#[case] old: &str, #[case] new: &str, #[case] expected: &str) {
    assert_eq!(changes(&Listed::parse(old), &Listed::parse(new)), expected);
}

#[test]
fn a_trigger_that_still_exists_was_not_renamed() {
    let both = || Some(["a".to_owned(), "b".to_owned()].into());
    let rosters = Rosters { old: both(), new: both() };
    let comparison = compare_with(&Listed::parse("10 a !p"), &Listed::parse("10 b !p"), &rosters);
    assert_eq!(brief(&comparison), "dropped@10 a; added@10 b");
}

#[test]
fn a_name_that_lives_on_far_from_the_change_was_not_renamed() {
    let run =
        |last| Listed::new(20_000, (0..10_000).map(|tick| (tick, "x=1")).chain([(15_000, last)]));
    assert_eq!(changes(&run("x=2"), &run("y=2")), "dropped@15000 x; added@15000 y");
}

#[rstest]
#[case(100, 60, "changed@60 ticks")]
#[case(100, 101, "changed@100 ticks")]
fn a_change_of_length_is_one_change(#[case] old: u64, #[case] new: u64, #[case] expected: &str) {
    let run = |ticks| Listed::new(ticks, [(10, "a"), (70, "b"), (100, "c")]);
    assert_eq!(changes(&run(old), &run(new)), expected);
}

#[rstest]
#[case::distinct(1000, 3, |n| format!("t{n}"))]
#[case::one_trigger_on_every_tick(1000, 1, |_| "a".into())]
#[case::a_counter_on_every_tick(1000, 1, |n| format!("x={n}"))]
#[case::a_pattern_on_every_tick(1000, 1, |n| ["a", "a", "b"][n as usize % 3].into())]
#[case::many_windows(100_000, 2, |n| format!("t{} x={n}", n % 7))]
fn events_that_all_move_are_one_change(
    #[case] count: u64,
    #[case] every: u64,
    #[case] event: fn(u64) -> String,
) {
    let run = |start| Listed::new(300_000, (0..count).map(|n| (start + n * every, event(n))));
    let comparison = compare_with(&run(10), &run(11), &Rosters::default());
    let [change] = &comparison.changes[..] else { panic!("{}", brief(&comparison)) };
    assert_eq!(
        (change.class, change.tick, change.shift, change.count),
        (Class::Shifted, 10, Some(1), count)
    );
}

#[test]
fn a_longer_period_is_one_drifting_change() {
    let run = |period: u64| Listed::new(100_000, (1..=50).map(|n| (n * period, "a")));
    let comparison = compare_with(&run(1000), &run(1001), &Rosters::default());
    assert_eq!(brief(&comparison), "shifted@1000 a +1 x50");
    assert_eq!(comparison.changes[0].drift, Some((1, 50)));
}

#[test]
fn a_swap_on_every_tick_is_one_change() {
    let run = |events| Listed::new(40_000, (0..40_000).map(|tick| (tick, events)));
    assert_eq!(changes(&run("a b"), &run("b a")), "reordered@0 b,a x40000");
}

#[rstest]
#[case::a_firing("10 a; 20 b; 40 c", "20 b; 30 a; 40 c", Some("b"))]
#[case::nothing_in_between("10 a; 40 c", "30 a; 40 c", None)]
#[case::no_trigger("10 a; 20 x=1", "20 x=1; 30 a", None)]
#[case::one_that_moved_too("10 a; 20 b", "21 b; 30 a", None)]
fn a_shift_names_the_trigger_that_it_passed(
    #[case] old: &str,
    #[case] new: &str,
    #[case] passed: Option<&str>,
) {
    let comparison = compare_with(&Listed::parse(old), &Listed::parse(new), &Rosters::default());
    let change = &comparison.changes[0];
    assert_eq!((change.passes.as_deref(), change.last_tick), (passed, 30));
}

#[test]
fn a_swap_is_found_on_a_tick_too_busy_to_align() {
    let mut names: Vec<_> = (0..3000).map(|n| format!("t{n}")).collect();
    let old = Listed::new(9, [(5, names.join(" "))]);
    names.swap(2000, 2001);
    assert_eq!(changes(&old, &Listed::new(9, [(5, names.join(" "))])), "reordered@5 t2001,t2000");
}

#[test]
fn units_that_wait_through_many_windows_for_their_partners_stay_whole() {
    let run = |counter: u64, late: u64| {
        let busy = (0..60_000).map(|tick| (tick, format!("x={}", tick * counter)));
        Listed::new(60_000, busy.chain([(late, "| a !p:1 b !q:2".into())]))
    };
    let comparison = compare_with(&run(1, 10), &run(2, 50_010), &Rosters::default());
    assert_eq!(brief(&comparison), "changed@1 x x59999; shifted@10 a,b +50000 x2");
    let sample = comparison.changes[1].old.as_ref().unwrap();
    assert_eq!(Vec::from_iter(sample.events.iter().map(|event| &event.subject)), ["a", "p"]);
}

#[rstest]
#[case("10 a; 20 b; 30 c", "10 a; 30 c", Rejoin::At(30))]
#[case("10 a; 20 b; 30 c", "20 b", Rejoin::Never { last_difference: 30 })]
#[case("10 a", "10 b", Rejoin::NeverParted)]
fn says_whether_the_runs_rejoin(#[case] old: &str, #[case] new: &str, #[case] expected: Rejoin) {
    let comparison = compare_with(&Listed::parse(old), &Listed::parse(new), &Rosters::default());
    assert_eq!(comparison.rejoin, expected);
}

fn any_run() -> impl Strategy<Value = Listed> {
    let event = prop::sample::select(vec!["a", "b", "c", "a:1", "x=1", "x=2", "!p", "!q", "|"]);
    let line = (0..12_u64, prop::collection::vec(event, 1..5).prop_map(|events| events.join(" ")));
    prop::collection::vec(line, 0..8).prop_map(|lines| Listed::new(12, lines))
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn the_first_change_is_on_the_first_tick_that_differs(old in any_run(), new in any_run()) {
        let at = |run: &Listed, tick| run.frames.iter().find(|frame| frame.0 == tick).cloned();
        let first = (0..12).find(|tick| at(&old, *tick) != at(&new, *tick));
        let comparison = compare_with(&old, &new, &Rosters::default());
        prop_assert_eq!(comparison.changes.first().map(|change| change.tick), first, "{}", brief(&comparison));
        prop_assert!(comparison.changes.iter().all(|change| !change.subjects.is_empty()));
    }
}
