//! Each claim of the OpenTS manual's page on event 14, "Mission Timer Expired", and each place
//! where the game's source goes beyond it.

use rstest::rstest;

use crate::mission::{Mission, PERSISTENT, SEMI, VOLATILE, mission};

/// A mission whose timer is set to 10 s on frame 0, and so runs out on frame 150.
fn timed() -> Mission {
    mission().at(0, "Start", "27:10")
}

fn waits(mission: Mission) -> Mission {
    mission.trigger("Expiry", PERSISTENT, "14", "")
}

fn inherits(seconds: &str) -> Mission {
    mission().ini("[Basic]\nTimerInherit=yes").set("timer", seconds)
}

#[rstest]
#[case::satisfied_on_the_one_frame_that_it_is_running_and_at_zero(waits(timed()), &[150])]
#[case::the_manuals_ini_example(timed().trigger("Expiry", VOLATILE, "", "").ini("[Events]\nExpiry=1,14,0,0"), &[150])]
#[case::it_takes_no_parameter(timed().trigger("Expiry", VOLATILE, "14:99", ""), &[150])]
#[case::it_attaches_to_the_general_list_without_being_placed(timed().trigger("Expiry", VOLATILE, "14", ""), &[150])]
#[case::set_timer_sets_it_going(waits(mission().at(2, "Set", "27:3")), &[75])]
#[case::start_timer_sets_it_going(waits(timed().at(2, "Stop", "24").at(4, "Resume", "23")), &[180])]
#[case::stop_timer_takes_it_out_of_that_state(waits(timed().at(9, "Stop", "24")), &[])]
#[case::every_tag_on_the_general_list_is_offered_it(waits(timed().trigger("One", PERSISTENT, "14", "").trigger("Two", PERSISTENT, "14", "")), &[150])]
#[case::the_test_refuses_a_stopped_timer_even_at_zero(waits(mission().at(0, "Zero", "27:0 24")), &[])]
#[case::a_second_event_that_is_already_true_lets_it_fire(timed().at(1, "Early", "56:0").trigger("Expiry", VOLATILE, "14 36:0", ""), &[150])]
#[case::a_second_event_that_comes_later_cannot_be_waited_for(timed().at(11, "Late", "56:0").trigger("Expiry", VOLATILE, "14 36:0", ""), &[])]
#[case::a_second_events_moment_cannot_be_brought_forward(timed().trigger("Expiry", VOLATILE, "14 33", "").vehicle("GDI", "Expiry").input(20, "select(tag: \"Expiry\")"), &[])]
#[case::a_persistent_trigger_marks_its_momentary_events_and_waits(timed().trigger("Expiry", PERSISTENT, "14 33", "").vehicle("GDI", "Expiry").input(20, "select(tag: \"Expiry\")"), &[150])]
#[case::caveat_no_action_ever_starts_the_timer(waits(mission()), &[])]
#[case::caveat_the_timer_was_stopped_before_it_ran_out(waits(timed().input(149, "timer_stop")), &[])]
#[case::caveat_the_test_passes_on_that_frame_and_never_again(waits(timed().ticks(5000)), &[150])]
#[case::caveat_a_trigger_disabled_on_that_frame_misses_it_for_good(timed().disabled("Expiry", VOLATILE, "14", "").at(11, "Late", "53:Expiry"), &[])]
#[case::caveat_subtracting_to_zero_expires_it_on_the_next_frame_that_finds_it(waits(timed()).trigger("Cut", VOLATILE, "11:1", "26:99").vehicle("Nod", "").input(40, "destroy(house: \"Nod\")"), &[41])]
#[case::caveat_an_inherited_timer_runs_without_any_action(waits(inherits("4")), &[60])]
#[case::caveat_a_semi_persistent_tag_has_nothing_to_ride_on(timed().trigger("Expiry", SEMI, "14", ""), &[])]
fn the_page(#[case] mission: Mission, #[case] ticks: &[u64]) {
    assert_eq!(mission.ticks_of("Expiry"), ticks);
}

#[test]
fn the_offer_comes_before_the_stop_and_both_on_one_frame() {
    let events = waits(timed()).events();
    let frame = events.iter().filter(|event| event.tick == 150);
    let frame: Vec<_> = frame.map(|e| (e.subject.as_str(), e.value("running").cloned())).collect();
    assert_eq!(frame, [("Expiry", None), ("timer", Some(false.into()))]);
}

#[test]
fn the_timer_counts_down() {
    let mut replay = timed().replay().unwrap();
    replay.events_until(45).unwrap();
    assert!(replay.state().contains(&("timer".into(), 105.into())));
}

#[rstest]
#[case::the_tag_after_one_that_dies_loses_it_for_good(waits(timed().trigger("Dies", VOLATILE, "14", "")), &[])]
#[case::the_tag_after_that_does_not(waits(timed().trigger("Dies", VOLATILE, "14", "").trigger("Lost", VOLATILE, "14", "")), &[150])]
#[case::it_passes_on_any_offer_made_at_zero(timed().trigger("Expiry", VOLATILE, "14 33", "").vehicle("GDI", "Expiry").input(90, "timer_set(seconds: 0)").input(90, "select(tag: \"Expiry\")"), &[90])]
#[case::running_out_it_is_stopped_before_any_object_has_a_turn(timed().trigger("Expiry", VOLATILE, "14 33", "").vehicle("GDI", "Expiry").input(150, "select(tag: \"Expiry\")"), &[])]
#[case::it_is_never_marked(timed().trigger("Expiry", PERSISTENT, "14 33", "").vehicle("GDI", "Expiry").input(200, "select(tag: \"Expiry\")"), &[])]
#[case::extend_starts_the_timer(waits(mission().at(1, "Extend", "25:2")), &[45])]
#[case::start_expires_a_timer_that_was_never_set(waits(mission().at(1, "Go", "23")), &[15])]
#[case::shorten_expires_a_timer_that_was_never_set(waits(mission().at(1, "Go", "26:5")), &[15])]
#[case::a_restarted_timer_expires_again(timed().trigger("Expiry", PERSISTENT, "14", "27:10"), &[150, 300, 450])]
#[case::a_restart_in_mid_pass_hides_it_from_later_tags(waits(timed().trigger("Again", PERSISTENT, "14", "27:20 54:Again")), &[450])]
#[case::zeroed_in_mid_pass_it_is_seen_by_later_tags(waits(timed().at(1, "Cut", "26:99")), &[15])]
#[case::zeroed_in_mid_pass_it_is_not_seen_by_earlier_tags(waits(timed()).at(1, "Cut", "26:99"), &[])]
#[case::enabled_on_that_frame_by_an_earlier_tag(timed().at(10, "On", "53:Expiry").disabled("Expiry", VOLATILE, "14", ""), &[150])]
#[case::enabled_on_that_frame_by_a_later_tag(timed().disabled("Expiry", VOLATILE, "14", "").at(10, "On", "53:Expiry"), &[])]
#[case::a_semi_persistent_tag_on_one_object_fires(timed().trigger("Expiry", SEMI, "14", "").vehicle("Nod", "Expiry"), &[150])]
#[case::a_semi_persistent_tag_on_two_objects_does_not(timed().trigger("Expiry", SEMI, "14", "").vehicle("Nod", "Expiry").vehicle("Nod", "Expiry"), &[])]
#[case::a_volatile_tag_remembers_a_crossing(timed().trigger("Expiry", VOLATILE, "14 25:0", "").cell(5, 5, "Expiry").input(20, "enter(cell: (9, 5))"), &[150])]
#[case::a_persistent_tag_cannot_remember_an_entry(timed().trigger("Expiry", PERSISTENT, "14 1:0", "").cell(5, 5, "Expiry").input(20, "enter(cell: (5, 5))"), &[])]
#[case::inheriting_needs_the_new_maps_consent(waits(mission().set("timer", "4")), &[])]
#[case::inheriting_needs_time_left(waits(inherits("0")), &[])]
fn the_source(#[case] mission: Mission, #[case] ticks: &[u64]) {
    assert_eq!(mission.ticks_of("Expiry"), ticks);
}

#[rstest]
#[case::set("timer_set(seconds: 2)", &[130])]
#[case::add("timer_add(seconds: 2)", &[180])]
#[case::subtract("timer_subtract(seconds: 2)", &[120])]
#[case::subtract_past_zero("timer_subtract(seconds: 4294967295)", &[100])]
#[case::start_while_running("timer_start", &[150])]
#[case::stop("timer_stop", &[])]
fn the_timer_inputs(#[case] input: &str, #[case] ticks: &[u64]) {
    assert_eq!(waits(timed()).input(100, input).ticks_of("Expiry"), ticks);
}
