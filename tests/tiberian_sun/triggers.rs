//! Tags, chains, marks, countdowns, lists, verdicts and saves.

use rstest::rstest;

use crate::mission::{Mission, PERSISTENT, SEMI, VOLATILE, mission};

fn adjacent(count: usize, when: &str) -> Mission {
    (1..=count).fold(mission(), |all, n| all.trigger(&format!("T{n}"), VOLATILE, when, ""))
}

/// Three triggers under one tag, linked A, B, C.
fn chain(persistence: u8, [a, b, c]: [&str; 3]) -> Mission {
    mission()
        .row("AAA", "GDI,BBB,A,0", a, "")
        .row("BBB", "GDI,CCC,B,0", b, "")
        .row("CCC", "GDI,<none>,C,0", c, "")
        .tag("AAA", persistence)
}

/// Tags on GDI's list alone, which are all ready once Nod's one vehicle dies on frame 5.
fn house_list(tags: &[(u8, &str)]) -> Mission {
    let start = mission().vehicle("Nod", "").input(5, "destroy(house: \"Nod\")").ticks(8);
    let add = |all: Mission, (n, &(persistence, then))| {
        all.trigger(&format!("Ho{n}"), persistence, "11:1", then)
    };
    tags.iter().enumerate().fold(start, add)
}

#[rstest]
#[case::volatile_fires_once(mission().trigger("One", VOLATILE, "13:10", ""), "One@150")]
#[case::persistent_repeats(mission().trigger("One", PERSISTENT, "13:15", ""), "One@225 One@450")]
#[case::another_persistence_never_fires(mission().trigger("One", 3, "8", ""), "")]
#[case::a_dying_tag_makes_the_next_skip(adjacent(6, "13:0"), "T1@0 T3@0 T5@0 T2@1 T6@1 T4@2")]
#[case::a_sleeping_tag_absorbs_the_skip(mission().trigger("One", VOLATILE, "13:1", "").trigger("Far", VOLATILE, "13:99", "").trigger("Two", VOLATILE, "13:1", ""), "One@15 Two@15")]
#[case::killing_an_earlier_tag_makes_the_next_skip_too(mission().trigger("Held", VOLATILE, "48 37:0", "").vehicle("Nod", "Held").at(1, "Kill", "110:1").at(1, "Next", ""), "Kill@15 Held@15 Next@16")]
#[case::later_tags_see_a_variable_at_once_and_earlier_ones_next_frame(mission().trigger("Early", VOLATILE, "36:1", "").at(1, "Set", "56:1").trigger("Late", VOLATILE, "36:1", ""), "Set@15 Late@15 Early@16")]
#[case::a_chain_is_examined_last_to_first(chain(VOLATILE, ["8"; 3]), "CCC@0 BBB@0 AAA@0")]
#[case::unfired_triggers_die_with_their_tag(chain(VOLATILE, ["13:2", "13:1", "13:3"]), "BBB@15")]
#[case::a_trigger_under_two_tags_exists_twice(mission().trigger("One", VOLATILE, "13:1", "").ini("[Tags]\nOther=0,Other,One"), "One@15 One@16")]
#[case::a_trigger_with_no_events_fires_on_any_offer(mission().trigger("One", VOLATILE, "", "").cell(1, 1, "One").input(7, "enter(cell: (1, 1))"), "One@7")]
#[case::the_first_written_countdown_wins(mission().trigger("One", VOLATILE, "13:2 13:9", ""), "One@30")]
#[case::a_change_of_its_variable_restarts_a_countdown(mission().trigger("One", VOLATILE, "13:2 36:0", "").input(100, "set_local(0)"), "One@130")]
#[case::setting_a_set_variable_does_not(mission().trigger("One", VOLATILE, "13:2 27:0", "").input(100, "set_global(0)").input(110, "set_global(0)"), "One@130")]
#[case::scenario_time_never_restarts(mission().trigger("One", VOLATILE, "47:2 36:0", "").input(100, "set_local(0)"), "One@100")]
#[case::a_local_can_start_set(mission().ini("[VariableNames]\n4=Armed,1").trigger("One", VOLATILE, "37:4", "").input(9, "clear_local(\"armed\")"), "One@9")]
#[case::globals_are_carried_in(mission().set("globals", "3, 7").trigger("One", VOLATILE, "27:7 28:4", ""), "One@0")]
#[case::enabling_restarts_the_countdown(mission().at(4, "Switch", "53:One").disabled("One", VOLATILE, "13:2", ""), "Switch@60 One@90")]
#[case::disabling_stops_it(mission().at(1, "Switch", "54:One").trigger("One", VOLATILE, "13:2", ""), "Switch@15")]
#[case::a_destroyed_trigger_cannot_be_enabled(mission().at(1, "Switch", "12:One 53:One").disabled("One", VOLATILE, "8", ""), "Switch@15")]
#[case::forcing_tests_and_spends_nothing(mission().at(1, "Force", "22:One 22:One").trigger("One", VOLATILE, "13:3", ""), "Force@15 One@15 One@15 One@45")]
#[case::a_disabled_trigger_cannot_be_forced(mission().at(1, "Force", "22:One").disabled("One", VOLATILE, "13:3", ""), "Force@15")]
#[case::nor_can_one_whose_tag_is_neither_placed_nor_listed(mission().at(1, "Force", "22:One").trigger("One", VOLATILE, "0", ""), "Force@15")]
#[case::a_tag_named_by_an_action_comes_first(mission().at(0, "Early", "").at(0, "Named", "").trigger("Never", VOLATILE, "0", "70:NamedTag"), "Named@0 Early@0")]
#[case::a_teams_tag_comes_before_that(mission().at(0, "Named", "").at(0, "Teams", "").trigger("Never", VOLATILE, "0", "70:NamedTag").team("Team", "Nod", "1,E1", "", "Teams"), "Teams@0 Named@0")]
#[case::a_short_target_is_an_index(mission().disabled("One", VOLATILE, "47:0", "").at(1, "Switch", "53:0"), "Switch@15 One@16")]
#[case::the_general_list_comes_before_the_houses(house_list(&[(VOLATILE, "")]).trigger("Gen", VOLATILE, "36:0", "").input(5, "set_local(0)"), "Gen@5 Ho0@5")]
#[case::a_house_skips_only_after_its_first_tag(house_list(&[(VOLATILE, ""); 4]), "Ho0@5 Ho2@5 Ho3@5 Ho1@6")]
#[case::a_houses_first_tag_fires_once_a_frame(house_list(&[(PERSISTENT, "")]), "Ho0@5 Ho0@6 Ho0@7")]
#[case::a_later_one_fires_until_it_is_not_satisfied(mission().trigger("First", VOLATILE, "12:999", "").trigger("Pay", PERSISTENT, "52:250", "106:0:100"), "Pay@0 Pay@0 Pay@0")]
#[case::houses_take_turns_in_order(mission().row("Nods", "Nod,<none>,Nods,0", "11:2", "").tag("Nods", VOLATILE).trigger("GDIs", VOLATILE, "11:2", ""), "GDIs@0 Nods@0")]
#[case::a_trigger_of_a_house_not_in_play_is_deleted(mission().row("One", "Mutants,<none>,One,0", "8", "").tag("One", VOLATILE), "")]
#[case::a_missing_disabled_field_means_disabled(mission().row("One", "GDI,<none>,One", "8", "").tag("One", VOLATILE), "")]
fn firing_order(#[case] mission: Mission, #[case] fired: &str) {
    assert_eq!(mission.fired(), fired);
}

#[rstest]
#[case::vinifera_1608_enabling_an_enabled_trigger(mission().at(1, "Switch", "53:One").trigger("One", VOLATILE, "13:2", ""), &[30], &[45])]
#[case::vinifera_299_difficulty_flags(mission().row("One", "GDI,<none>,One,0,1,0,1,0", "13:2", "").tag("One", VOLATILE), &[], &[30])]
#[case::enabling_honours_difficulty(mission().at(1, "Switch", "53:One").row("One", "GDI,<none>,One,1,1,0,1,0", "13:2", "").tag("One", VOLATILE), &[], &[45])]
#[case::a_destroyed_tag_lasts_to_the_end_of_the_frame(mission().at(1, "Kill", "70:KillTag 70:OneTag").at(0, "Gap", "70:GapTag").trigger("One", PERSISTENT, "47:1", ""), &[15], &[])]
fn opents_and_the_original_differ(
    #[case] mission: Mission,
    #[case] opents: &[u64],
    #[case] original: &[u64],
) {
    assert_eq!(mission.ticks_of("One"), opents);
    assert_eq!(mission.set("rules", "original").ticks_of("One"), original);
}

#[rstest]
#[case("easy", "Easy@0")]
#[case("normal", "Normal@0")]
#[case("HARD", "Hard@0")]
fn each_difficulty_has_its_field(#[case] difficulty: &str, #[case] fired: &str) {
    let levels = [("Easy", "1,0,0"), ("Normal", "0,1,0"), ("Hard", "0,0,1")];
    let add = |all: Mission, (id, flags)| {
        all.row(id, &format!("GDI,<none>,x,0,{flags},0"), "8", "").tag(id, VOLATILE)
    };
    assert_eq!(
        levels.into_iter().fold(mission(), add).set("difficulty", difficulty).fired(),
        fired
    );
}

#[test]
fn vinifera_962_a_persistent_tag_never_forgets_a_mark() {
    let mission = mission().trigger("One", PERSISTENT, "33", "").vehicle("GDI", "One");
    let mission = mission.input(5, "paralyze(tag: \"One\")").input(10, "select(tag: \"One\")");
    assert_eq!(mission.input(20, "paralyze(tag: \"One\")").ticks_of("One"), [10, 20]);
}

#[rstest]
#[case::written_before_the_event_that_remembers("36:0 33 32:5", &[30])]
#[case::written_after_it("36:0 32:5 33", &[])]
fn a_volatile_tag_marks_only_events_examined_after_one_that_remembers(
    #[case] when: &str,
    #[case] ticks: &[u64],
) {
    let mission = mission().trigger("One", VOLATILE, when, "").vehicle("GDI", "One");
    let mission = mission.input(10, "build(building: 5)").input(20, "select(tag: \"One\")");
    assert_eq!(mission.input(30, "set_local(0)").ticks_of("One"), ticks);
}

#[rstest]
#[case::each_holder_must_be_satisfied("destroy", &[30])]
#[case::one_that_dies_otherwise_still_counts("sell", &[])]
fn a_semi_persistent_tag_waits_for_its_last_attachment(#[case] first: &str, #[case] ticks: &[u64]) {
    let three = (0..3).fold(mission().trigger("All", SEMI, "7", ""), |all, _| {
        all.building("Nod", "NAPOWR", "All")
    });
    let mission = three.input(10, &format!("{first}(tag: \"All\")"));
    let mission = mission.input(20, "destroy(tag: \"All\")").input(30, "destroy(tag: \"All\")");
    assert_eq!(mission.ticks_of("All"), ticks);
}

/// Seed 0 draws 0x49466CF3, 0x6A2B5556 and 0x9089E025 first, whose low four bits are 3, 6 and 5.
#[test]
fn random_delays_draw_in_the_order_of_creation_even_when_disabled() {
    let mission = mission()
        .trigger("Listed", VOLATILE, "51:14", "")
        .disabled("OnObject", VOLATILE, "51:14", "")
        .trigger("OnCell", VOLATILE, "51:14", "")
        .vehicle("Nod", "OnObject")
        .cell(1, 1, "OnCell");
    assert_eq!(mission.fired(), format!("OnCell@{} Listed@{}", 15 * (7 + 3), 15 * (7 + 5)));
    // Seed 12345 draws 0xB199A861 first.
    assert_eq!(mission.seed(12345).ticks_of("OnCell"), [15 * (7 + 1)]);
}

#[rstest]
#[case::the_player_wins(mission().at(1, "End", "1:0"), "won@105")]
#[case::another_house_wins(mission().at(1, "End", "1:1"), "lost@105")]
#[case::the_player_loses(mission().at(1, "End", "2:0"), "lost@105")]
#[case::another_house_loses(mission().at(1, "End", "2:1"), "won@105")]
#[case::a_loss_cancels_a_pending_win(mission().at(1, "Win", "1:0").at(2, "Lose", "2:0"), "lost@120")]
#[case::a_win_is_refused_after_a_loss(mission().at(1, "Lose", "2:0").at(2, "Win", "1:0 67 69"), "lost@105")]
#[case::announcing_sets_no_delay(mission().at(1, "End", "68"), "lost@15")]
#[case::the_map_can_set_the_delay(mission().ini("[General]\nSavourDelay=.5").at(1, "End", "69"), "won@465")]
#[case::firing_allow_win_does_not_lift_it(mission().trigger("Allow", VOLATILE, "13:0", "15").at(1, "End", "1:0"), "")]
#[case::destroying_its_tag_does(mission().trigger("Allow", VOLATILE, "0", "15").cell(1, 1, "Allow").at(1, "End", "1:0").at(20, "Lift", "70:AllowTag"), "won@361")]
#[case::allow_win_holds_up_no_loss(mission().trigger("Allow", VOLATILE, "0", "15").at(1, "End", "2:0"), "lost@105")]
fn verdicts(#[case] mission: Mission, #[case] ending: &str) {
    assert_eq!(mission.ending(), ending);
}

#[test]
fn triggers_run_during_the_delay_and_not_after_the_end() {
    let mission = mission().at(0, "End", "1:0").trigger("Tick", PERSISTENT, "13:3", "");
    assert_eq!(mission.ticks_of("Tick"), [45, 90]);
}

#[test]
fn a_save_keeps_countdowns_the_timer_and_the_generator() {
    let mission = mission()
        .at(0, "Start", "27:20")
        .trigger("Random", PERSISTENT, "51:4", "")
        .trigger("Expiry", VOLATILE, "14", "2:0");
    let straight = mission.events();
    let reloaded = mission.input(100, "save(\"a\")").input(500, "load(\"a\")").ticks(1000).events();
    let after = |events: Vec<tickproof::Event>, start: u64| -> Vec<_> {
        let later = events.into_iter().filter(|e| e.tick >= start && e.phase != "input");
        later.map(|e| (e.tick - start, e.subject, e.values)).collect()
    };
    let expected = after(straight, 100);
    assert!(expected.len() > 5);
    assert_eq!(after(reloaded, 500), expected);
}

#[rstest]
#[case::a_force_loop(mission().trigger("Ping", VOLATILE, "13:1", "22:Pong").trigger("Pong", VOLATILE, "13:9", "22:Ping"), &["Ping", "Pong"], 15)]
#[case::a_house_tag_that_refires_for_ever(house_list(&[(PERSISTENT, ""), (PERSISTENT, "")]), &["Ho1"], 5)]
#[case::forces_that_double_at_each_step((0..40).fold(mission(), |all, n| all.trigger(&format!("Fan{n}"), VOLATILE, "13:1", &format!("22:Fan{0} 22:Fan{0}", n + 1))), &["Fan0"], 15)]
fn a_runaway_is_an_error_that_names_it(
    #[case] mission: Mission,
    #[case] names: &[&str],
    #[case] tick: u64,
) {
    let error = mission.error();
    assert!(error.message().starts_with("runaway"), "{error}");
    assert!(names.iter().all(|name| error.message().contains(name)), "{error}");
    assert_eq!(error.tick(), Some(tick));
    assert!(error.location().unwrap().line.is_some());
}

/// The light steps by 10 at once and then every 180 frames, after the general pass.
#[rstest]
#[case::fading(mission().at(0, "Dusk", "73:75"), 361)]
#[case::a_faster_step_as_float_bits(mission().at(0, "Dusk", "71:1056964608 73:75"), 1)]
#[case::an_ion_storm_after_its_warning(mission().ini("[Lighting]\nIonAmbient=0.5\n[General]\nIonStormWarning=2").at(0, "Storm", "44:60"), 391)]
fn the_light_reaches_a_level(#[case] mission: Mission, #[case] tick: u64) {
    assert_eq!(mission.trigger("Dark", VOLATILE, "45:75", "").ticks_of("Dark"), [tick]);
}

#[test]
fn every_action_leaves_an_event() {
    for id in 0..=118 {
        let events = mission().trigger("One", VOLATILE, "8", &format!("{id}:-1")).ticks(1).events();
        assert!(events.len() >= 2 && events[1].kind != tickproof::Kind::Assume, "{id}: {events:?}");
    }
}

#[rstest]
#[case("99", "", "event_passes")]
#[case("37:50", "", "variable_is_clear")]
#[case("8", "200", "action_does_nothing")]
#[case("8", "7:Absent", "team_is_empty")]
fn what_is_not_modelled_is_traced_as_assumed(
    #[case] when: &str,
    #[case] then: &str,
    #[case] assumed: &str,
) {
    assert_eq!(mission().trigger("One", VOLATILE, &format!("{when} 8"), then).assumed(), [assumed]);
}

#[rstest]
#[case::left_alone("", 2)]
#[case::disabled("54:Twice", 0)]
fn an_action_reaches_every_instance_of_a_trigger(#[case] action: &str, #[case] firings: usize) {
    let twice = mission().trigger("Twice", VOLATILE, "47:5", "").ini("[Tags]\nAgain=0,Again,Twice");
    assert_eq!(twice.at(1, "Switch", action).ticks_of("Twice").len(), firings);
}
