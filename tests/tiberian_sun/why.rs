//! Causes, near misses and races, as the commands report them.

use rstest::rstest;
use serde_json::Value;

use crate::mission::{Mission, PERSISTENT, SEMI, VOLATILE, mission};
use crate::planted::run;
use crate::project::{Project, Ran};

fn ask(mission: &Mission, inputs: &str, command: &str) -> Ran {
    let project = Project::new();
    project.write("mission.map", &mission.text);
    project.write(
        "a.play",
        format!("tickproof recording 1\ncontent: mission.map\nticks: 400\n{inputs}\n"),
    );
    run(&project, command)
}

/// Reports are wrapped to the width of the screen.
fn assert_says(ran: &Ran, texts: &[&str]) {
    let said = ran.out.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut rest = said.as_str();
    for text in texts {
        rest = rest
            .split_once(text)
            .unwrap_or_else(|| panic!("no {text:?} in:\n{}{}", ran.out, ran.err))
            .1;
    }
}

fn timed() -> Mission {
    mission().at(0, "Start", "27:10")
}

#[rstest]
#[case::disabled_at_the_expiry(timed().at(1, "Off", "54:One").at(11, "Late", "53:One").trigger("One", VOLATILE, "14", ""), "", &["tick 150", "disabled on the one frame that the timer expired", "by \"Off\""])]
#[case::enabled_after_its_turn(timed().disabled("One", VOLATILE, "14", "").at(10, "Late", "53:One"), "", &["tick 150", "too late"])]
#[case::skipped(timed().trigger("Dies", VOLATILE, "14", "").trigger("One", VOLATILE, "14", ""), "", &["tick 150", "skipped", "\"Dies tag\"", "fired and died"])]
#[case::hidden_by_a_restart(timed().trigger("Again", PERSISTENT, "14", "27:99").trigger("One", VOLATILE, "14", ""), "", &["tick 150", "changed by \"Again\" before"])]
#[case::another_event_failed_at_the_expiry(timed().ini("[VariableNames]\n3=Safe").trigger("One", VOLATILE, "14 36:3", ""), "", &["tick 150", "local[3] \"Safe\" is set (it was clear)"])]
#[case::the_timer_was_stopped(timed().at(4, "Halt", "24").trigger("One", VOLATILE, "14", ""), "", &["stopped by \"Halt\" with 6 s to go"])]
#[case::a_tally(mission().trigger("One", VOLATILE, "11:1", "").vehicle("Nod", "").vehicle("Nod", ""), "9 destroy(house: \"Nod\")", &["Nod: all destroyed", "units left: 1"])]
#[case::the_wrong_house(mission().trigger("One", VOLATILE, "1:0", "").cell(1, 1, "One"), "9 enter(cell: (1, 1), house: \"Nod\")", &["tick 9", "entered by GDI (it was Nod)"])]
#[case::attachments(mission().trigger("One", SEMI, "7", "").vehicle("Nod", "One").vehicle("Nod", "One"), "9 destroy(tag: \"One\")", &["tick 9", "semi-persistent", "had 2"])]
#[case::destroyed(mission().at(1, "Kill", "12:One").trigger("One", VOLATILE, "13:5", ""), "", &["destroyed by \"Kill\""])]
#[case::its_chain_died(mission().row("Head", "GDI,One,Head,0", "13:1", "").row("One", "GDI,<none>,One,0", "13:5", "").tag("Head", VOLATILE), "", &["died when \"Head\""])]
#[case::difficulty(mission().row("One", "GDI,<none>,One,0,1,0,1", "8", "").tag("One", VOLATILE), "", &["switched off on normal"])]
#[case::no_team(mission().trigger("One", VOLATILE, "48", "").team("Team", "Nod", "1,E1", "", "One").at(99, "Make", "7:Team"), "", &["team \"Team\", which had not been created"])]
#[case::forced_while_disabled(mission().at(1, "Push", "22:One").disabled("One", VOLATILE, "13:99", ""), "", &["forced by \"Push\", but was disabled"])]
fn the_nearest_miss(#[case] mission: Mission, #[case] inputs: &str, #[case] texts: &[&str]) {
    assert_says(&ask(&mission, inputs, "why a.play One --tick 399"), texts);
}

#[rstest]
#[case::an_input_a_variable_and_a_force(mission().trigger("Hit", VOLATILE, "6", "56:0").vehicle("Nod", "Hit").trigger("Push", VOLATILE, "36:0 13:1", "22:One").trigger("One", VOLATILE, "13:99", ""), "9 damage(tag: \"Hit\")", &["damage(", "\"Hit\"", "local[0]", "\"Push\"", "forced", "\"One\""])]
#[case::a_team_script(mission().team("Team", "Nod", "1,E1", "5,1 39,0", "").at(1, "Make", "7:Team").trigger("One", VOLATILE, "36:0", ""), "", &["\"Make\"", "team \"Team\"", "local[0]", "\"One\""])]
#[case::a_tally(mission().trigger("One", VOLATILE, "11:1", "").vehicle("Nod", ""), "9 destroy(house: \"Nod\")", &["destroy(", "Nod: all destroyed", "\"One\""])]
fn the_chain_of_causes(#[case] mission: Mission, #[case] inputs: &str, #[case] texts: &[&str]) {
    assert_says(&ask(&mission, inputs, "why a.play One"), texts);
}

fn linked(first: &str, second: &str) -> Mission {
    mission()
        .row("Two", "GDI,One,Two,0", "47:1", second)
        .row("One", "GDI,<none>,One,0", "47:1", first)
        .tag("Two", VOLATILE)
}

#[rstest]
#[case::in_the_general_list(mission().at(1, "One", "56:0").at(1, "Two", "57:0"), true)]
#[case::in_a_chain(linked("27:5", "27:9").trigger("Expiry", VOLATILE, "14", ""), true)]
#[case::one_reads_what_the_other_writes(linked("56:0", "").ini("[Events]\nTwo=2,47,0,1,36,0,0"), true)]
#[case::independent(mission().at(1, "One", "56:0").at(1, "Two", "56:1"), false)]
#[case::the_same_in_either_order(linked("56:0", "56:0"), false)]
fn races(#[case] mission: Mission, #[case] is_a_race: bool) {
    let report: Value =
        serde_json::from_str(&ask(&mission, "", "races a.play --json").out).unwrap();
    let races: Vec<_> =
        report["races"].as_array().unwrap().iter().map(|race| &race["tick"]).collect();
    assert_eq!(races, if is_a_race { vec![15] } else { vec![] }, "{report:#}");
}
