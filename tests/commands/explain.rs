//! `replay`, `why`, `inspect` and expectations.

use std::io::Read;

use rstest::rstest;
use serde_json::{Value, json};

use crate::project::Project;

fn events(project: &Project, arguments: &str) -> Vec<Value> {
    let ran = project.run(&format!("replay recordings/timer.play --json {arguments}"));
    ran.has(0, &[]).out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn replay_prints_a_line_of_json_for_each_event() {
    let first = json!({"tick": 0, "phase": "input", "kind": "input", "subject": "timer_set", "values": {"seconds": 30}});
    assert_eq!(events(&Project::new(), "")[0], first);
}

#[rstest]
#[case("--trigger scout", &["T03", "local[0]"])]
#[case("--trigger local[0]", &["local[0]"])]
#[case("--trigger Lose --trigger T02", &["T01", "text", "T02", "text"])]
#[case("--from 451 --to 600", &["T03", "local[0]"])]
#[case("--from 451 --to 599", &[])]
#[case("--trigger Never", &[])]
fn replay_filters(#[case] filter: &str, #[case] subjects: &[&str]) {
    let events = events(&Project::new(), filter);
    assert_eq!(events.iter().map(|event| &event["subject"]).collect::<Vec<_>>(), subjects);
}

#[rstest]
#[case(599, false)]
#[case(600, true)]
fn replay_prints_the_state_at_the_end_of_a_tick(#[case] tick: u64, #[case] is_set: bool) {
    let ran = Project::new().run(&format!("replay recordings/timer.play --state {tick} --json"));
    assert_eq!(ran.json()["state"]["local[0]"], is_set);
}

#[rstest]
#[case("replay recordings/timer.play --trigger Scot", "did you mean `Scout`?")]
#[case("why recordings/timer.play Reinfroce", "did you mean `Reinforce`?")]
#[case("why recordings/timer.play Lose --tick 900", "past the end of the run")]
#[case("replay mission.map --ticks 18446744073709551615", "over the limit")]
#[case("replay mission.map --engine tiberium-sun", "did you mean `tiberian-sun`?")]
#[case("inspect recordings", "recordings: ")]
fn a_mistake_is_named(#[case] command: &str, #[case] text: &str) {
    Project::new().run(command).refuses(text);
}

#[test]
fn a_closed_pipe_is_quiet() {
    let project = Project::new();
    project.edit("mission.map", "T01=1,14", "T01=1,8");
    let mut child = project
        .command(crate::TICKPROOF, "replay mission.map --json --ticks 999999999")
        .spawn()
        .unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &[][..]));
}

#[test]
fn why_follows_a_firing_back_to_its_input() {
    let answer = Project::new().run("why recordings/timer.play lose --json").has(0, &[]).json();
    let chain: Vec<_> = answer["because"]
        .as_array()
        .unwrap()
        .iter()
        .map(|link| json!([link["tick"], link["subject"]]))
        .collect();
    assert_eq!(chain, [json!([0, "timer_set"]), json!([0, "timer"]), json!([450, "T01"])]);
}

#[test]
fn why_gives_the_nearest_miss_and_verify_its_short_form() {
    let project = Project::blessed();
    project.run("why recordings/timer.play Never").has(0, &["never fires", "local[9]"]);
    project
        .run("why recordings/timer.play Scout --tick 5")
        .has(0, &["does not fire on tick 5", "nearest firing is on tick 600"]);
    // A volatile tag dies as it fires, and the tag after it loses its turn.
    project.edit("mission.map", "G01=2", "G01=0");
    project.run("why recordings/timer.play Reinforce").has(0, &["never fires", "tick 450", "Lose"]);
    let report = project.run("verify").has(1, &[r#""Reinforce" no longer fires"#]).out.clone();
    assert!(
        report.lines().any(|line| line.contains("missed") && line.contains("Lose")),
        "{report}"
    );
}

#[test]
fn inspect_lists_triggers_with_their_places() {
    let found = Project::new().run("inspect mission.map --json").has(0, &[]).json();
    assert_eq!(
        found["triggers"][1],
        json!({"subject": "T02", "label": "Reinforce", "location": "mission.map:9"})
    );
    assert_eq!((&found["engine"], &found["counts"]["tags"]), (&json!("tiberian-sun"), &json!(4)));
}

#[test]
fn completions_know_the_commands() {
    Project::new().run("completions bash").has(0, &["--shard", "bless"]);
}

fn expecting(expectation: &str) -> Project {
    let project = Project::blessed();
    project.edit("recordings/timer.play", "900", &format!("900\nexpect: {expectation}"));
    project
}

#[rstest]
fn an_expectation_that_is_met_passes(
    #[values(
        "Lose fires",
        "T01 fires by 450",
        "lose fires once",
        "Scout never fires by 599",
        "Never never fires",
        "Lose fires before Reinforce",
        "Scout fires before Never",
        "local[0] ends at true",
        "Scouted ends at 1"
    )]
    expectation: &str,
) {
    expecting(expectation).run("verify").has(0, &["1 passed"]);
}

#[rstest]
#[case("Never fires", "it never fires")]
#[case("Lose fires by 449", "it first fires on tick 450")]
#[case("Lose fires 2 times", "it fires 1 time, first on tick 450")]
#[case("Scout never fires", "it fires 1 time, first on tick 600")]
#[case("Reinforce fires before Lose", "it fires after it, on tick 450")]
#[case("Scout fires before Lose", "it fires on tick 600, and the other on tick 450")]
#[case("Never fires before Lose", "it never fires")]
#[case("Scouted ends at false", "it ends at true")]
fn an_expectation_that_is_not_met_cannot_be_blessed_away(
    #[case] expectation: &str,
    #[case] actual: &str,
) {
    let project = expecting(expectation);
    let golden = project.read("golden/timer.trace");
    let complaint = format!("{expectation}, but {actual}  recordings/timer.play:5");
    project.run("verify").has(1, &[&complaint]);
    project.edit("mission.map", "11,0,2", "11,0,3");
    project.run("bless").has(1, &[&complaint]);
    project.feed("review", "a\n").has(1, &["0 accepted"]);
    assert_eq!(project.read("golden/timer.trace"), golden);
}

#[rstest]
#[case(
    "Loose never fires",
    "timer.play:5: there is no trigger `Loose`\n  help: did you mean `Lose`?"
)]
#[case("Lose fires before Scot", "did you mean `Scout`?")]
#[case("Scoutde ends at 1", "there is no variable `Scoutde`\n  help: did you mean `Scouted`?")]
fn an_unknown_name_in_an_expectation_is_an_error(#[case] expectation: &str, #[case] text: &str) {
    expecting(expectation).run("verify").refuses(text);
}

#[test]
fn why_gives_the_end_of_a_wait_that_the_run_is_too_short_for() {
    let answer = Project::new().run("why mission.map Scout --ticks 590 --json").json();
    assert!(answer["misses"][0]["tick"].as_u64().unwrap() > 550, "{answer}");
}

#[test]
fn why_says_that_the_game_was_over() {
    let project = Project::new();
    project.edit("mission.map", "T01=1,11,0,1,", "T01=1,2,0,0,");
    project.run("why recordings/timer.play Scout").has(0, &["the game ended"]);
    assert!(
        project.run("why recordings/timer.play Scout --tick 9 --json").json()["ended"].is_null()
    );
}

#[test]
fn races_pairs_a_tag_that_dies_with_the_one_that_it_costs_the_expiry() {
    let project = Project::new();
    project.edit("mission.map", "G01=2,", "G01=0,");
    let found = project.run("races recordings/timer.play --json").has(1, &[]).json();
    assert_eq!(found["races"][0]["subjects"], serde_json::json!(["T01", "T02"]));
    assert_eq!(found["races"][0]["tick"], 450);
}

/// "Lose" sets a variable and "Reinforce" clears it, on one frame.
#[rstest::rstest]
#[case::two_tags(&[], 1)]
#[case::one_chain(&[("<none>,Lose", "T02,Lose"), ("G02=2,Reinforce,T02\n", "")], 1)]
#[case::two_lists(&[("T02=1,14,0,0", "T02=1,11,0,0"), ("G02=2,", "G02=0,"), ("T01=1,14,", "T01=1,8,"), ("G01=2,", "G01=0,")], 0)]
fn races_exchanges_only_what_an_author_can(#[case] edits: &[(&str, &str)], #[case] races: usize) {
    let project = Project::new();
    project.edit("mission.map", "T01=1,11,0,1,", "T01=1,56,0,5,");
    project.edit("mission.map", "T02=1,11,0,2,", "T02=1,57,0,5,");
    edits.iter().for_each(|(from, to)| project.edit("mission.map", from, to));
    let found = project.run("races recordings/timer.play --json").json();
    assert_eq!((&found["pairs"], found["races"].as_array().unwrap().len()), (&1.into(), races));
}
