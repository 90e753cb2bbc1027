//! The harness inside ordinary tests.

use rstest::rstest;
use tickproof::{Harness, Kind, Recording};
use vault::{Input, Vault};

#[rstest]
#[case("recordings/two-visits.play")]
#[case("recordings/saved-while-open.play")]
fn matches_its_golden_and_is_deterministic(#[case] file: &str) {
    let harness = Harness::new::<Vault>();
    harness.assert(file);
    let check = harness.check(&Recording::open(file).unwrap()).unwrap();
    assert!(check.passed(), "{check}");
}

#[test]
fn three_coins_open_it_for_two_seconds() {
    let recording = Recording::new().ticks(200).input(10, &Input::Insert { coins: 3 });
    let events = Harness::new::<Vault>().events(&recording).unwrap();
    let fired = events.iter().filter(|event| event.kind == Kind::Fire);
    let fired: Vec<_> = fired.map(|event| (event.tick, event.subject.as_str())).collect();
    assert_eq!(fired, [(10, "open"), (130, "shut")]);
}
