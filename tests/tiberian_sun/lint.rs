//! Each lint rule on a mission with its fault, and on the nearest mission without it.

use rstest::rstest;

use crate::mission::{Mission, PERSISTENT, SEMI, VOLATILE, mission};

fn one(when: &str) -> Mission {
    mission().trigger("One", VOLATILE, when, "")
}

fn timed() -> Mission {
    mission().trigger("Start", VOLATILE, "13:1", "27:10")
}

/// Gives `One` a tag after those of the mission.
fn then_one(mission: Mission, when: &str) -> Mission {
    mission.trigger("One", VOLATILE, when, "")
}

#[rstest]
#[case("timer-never-started", one("14"))]
#[case("timer-never-started", one("14").at(1, "Stop", "24"))]
#[case("semi-persistent-on-nothing", timed().trigger("One", SEMI, "14", ""))]
#[case("expiry-never-coincides", then_one(timed(), "14 33").vehicle("GDI", "One"))]
#[case("expiry-never-coincides", then_one(timed(), "14 13:20"))]
#[case("expiry-never-coincides", then_one(timed(), "14 36:0").trigger("Late", PERSISTENT, "14", "56:0"))]
#[case("disabled-at-expiry", timed().disabled("One", VOLATILE, "14", "").trigger("Late", PERSISTENT, "14", "53:One"))]
#[case("expiry-lost-behind-dying-tag", then_one(timed().trigger("Dies", VOLATILE, "14", ""), "14"))]
#[case("expiry-lost-behind-dying-tag", then_one(timed().trigger("Dies", VOLATILE, "14", "").trigger("Gone", VOLATILE, "13:2", ""), "14"))]
#[case("never-enabled", mission().disabled("One", VOLATILE, "8", "53:One"))]
#[case("never-enabled", mission().row("Switch", "GDI,<none>,x,0,1,0,0", "8", "53:One").tag("Switch", VOLATILE).row("One", "GDI,<none>,x,1,0,1,1", "8", "").tag("One", VOLATILE))]
#[case("local-never-set", one("36:3"))]
#[case("local-never-set", one("36:3").team("Team", "Nod", "1,E1", "39,3", ""))]
#[case("local-never-set", one("36:3").team("Team", "Nod", "1,E1", "11,0 39,3", "").at(1, "Make", "7:Team"))]
#[case("local-never-cleared", one("37:3").ini("[VariableNames]\n3=Armed,1"))]
#[case("events-never-coincide", one("36:3 37:3").at(1, "Set", "56:3"))]
#[case("events-never-coincide", one("7 33").vehicle("Nod", "One"))]
#[case("tag-not-placed", one("48"))]
#[case("tag-not-placed", one("48 13:1").cell(1, 1, "One"))]
#[case("tag-not-placed", one("34:0").building("Nod", "HUT", "One").ini("[Waypoints]\n0=1001"))]
#[case("team-never-created", one("48").team("Team", "Nod", "1,E1", "", "One"))]
#[case("team-never-created", one("23:Team").team("Team", "Nod", "1,E1", "", ""))]
#[case("never-forced", one("0").cell(1, 1, "One"))]
#[case("event-never-offered", one("3"))]
#[case("light-never-reached", one("45:50").at(1, "Dusk", "73:60"))]
#[case("dangling-reference", one("44:9").vehicle("Nod", "One"))]
#[case("bad-persistence", mission().trigger("One", 3, "8", ""))]
#[case("no-tag", mission().row("One", "GDI,<none>,x,0", "8", ""))]
#[case("owner-not-in-play", mission().row("One", "Mutants,<none>,x,0", "8", "").tag("One", VOLATILE))]
#[case("off-at-every-difficulty", mission().row("One", "GDI,<none>,x,0,0,0,0", "8", "").tag("One", VOLATILE))]
fn a_trigger_that_can_never_fire(#[case] rule: &str, #[case] mission: Mission) {
    let findings = mission.lint();
    let found: Vec<_> = findings.iter().map(|f| (f.rule, f.subject.as_str(), f.dead)).collect();
    assert_eq!(found, [(rule, "One", true)], "{findings:#?}");
    let line = findings[0].location.as_ref().unwrap().line.unwrap();
    assert!(mission.text.lines().nth(line as usize - 1).unwrap().starts_with("One"));
    assert_eq!(mission.ticks_of("One"), [0; 0]);
}

#[rstest]
#[case("dangling-reference", mission().trigger("One", VOLATILE, "8", "54:Absent"))]
#[case("dangling-reference", mission().trigger("One", VOLATILE, "8", "70:Absent"))]
#[case("dangling-reference", mission().trigger("One", VOLATILE, "8", "7:Absent"))]
#[case("dangling-reference", mission().row("One", "GDI,Absent,x,0", "8", "").tag("One", VOLATILE))]
#[case("allow-win-never-lifts", mission().trigger("One", VOLATILE, "13:1", "15"))]
#[case("expiry-lost-behind-dying-tag", then_one(timed().at(99, "Again", "27:10").trigger("Dies", VOLATILE, "14", ""), "14"))]
fn a_trigger_that_fires_and_has_a_fault(#[case] rule: &str, #[case] mission: Mission) {
    let findings = mission.lint();
    let found: Vec<_> = findings.iter().map(|f| (f.rule, f.subject.as_str(), f.dead)).collect();
    assert_eq!(found, [(rule, "One", false)], "{findings:#?}");
    assert_eq!(mission.ticks(2000).ticks_of("One").len(), 1);
}

#[test]
fn what_depends_on_a_dead_trigger_names_it() {
    let findings = one("36:3").disabled("Setter", VOLATILE, "8", "56:3").lint();
    assert!(
        findings[0].message.contains("\"Setter\" sets it, but can never fire"),
        "{findings:#?}"
    );
}

#[rstest]
#[case::an_inherited_timer(one("14").ini("[Basic]\nTimerInherit=yes"))]
#[case::a_timer_started_by_extending(one("14").at(1, "Extend", "25:5"))]
#[case::a_semi_persistent_tag_on_a_team(mission().trigger("One", SEMI, "48", "").team("Team", "Nod", "2,E1", "", "One").at(1, "Make", "4:Team"))]
#[case::a_forced_semi_persistent_tag(mission().trigger("One", SEMI, "13:9", "").at(1, "Push", "22:One"))]
#[case::a_persistent_tag_marks_the_other_event(timed().trigger("One", PERSISTENT, "14 33", "").vehicle("GDI", "One"))]
#[case::a_wait_that_ends_before_the_expiry(then_one(timed(), "14 13:11"))]
#[case::a_local_set_earlier_on_the_same_frame(then_one(timed().trigger("Early", PERSISTENT, "14", "56:0"), "14 36:0"))]
#[case::a_tag_between_two_that_die(then_one(timed().trigger("Dies", VOLATILE, "14", "").at(99, "Gap", ""), "14"))]
#[case::two_that_exclude_each_other(then_one(timed().at(99, "Set", "56:0").trigger("Dies", VOLATILE, "14 36:0", ""), "14 37:0"))]
#[case::a_global_from_an_earlier_mission(one("27:3"))]
#[case::a_local_set_by_a_script(one("36:3").team("Team", "Nod", "1,E1", "3,0 39,3", "").at(1, "Make", "4:Team"))]
#[case::or_by_an_ai_triggers_team(one("36:3").team("Team", "Nod", "1,E1", "39,3", "").ini("[AITriggerTypes]\nAI=x,Team"))]
#[case::a_team_of_the_ai_file(mission().at(1, "Make", "4:0123ABCD-G"))]
#[case::what_a_base_map_may_hold(one("48").at(1, "Make", "4:Absent").ini("[INISystem]\nBasedOn=base.map"))]
#[case::an_allow_win_whose_tag_is_destroyed(mission().trigger("One", VOLATILE, "13:9", "15").at(1, "Lift", "70:OneTag"))]
#[case::difficulty_fields_in_the_original(mission().row("One", "GDI,<none>,x,0,0,0,0", "8", "").tag("One", VOLATILE).set("rules", "original"))]
fn a_sound_mission_gives_no_finding(#[case] mission: Mission) {
    assert_eq!(mission.lint(), []);
}
