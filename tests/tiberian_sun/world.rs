//! Objects, cells, houses and teams, and the inputs that act on them.

use rstest::rstest;

use crate::mission::{Mission, PERSISTENT, SEMI, VOLATILE, bare, mission};

const RULES: &str = "[BuildingTypes]\n1=GAPOWR\n2=GAPILE\n3=GAWALL\n[InfantryTypes]\n1=E1\n\
    [GAPOWR]\nPower=100\n[GAPILE]\nFactory=InfantryType\n[GAWALL]\nInsignificant=yes\n\
    [VariableNames]\n2=Radar is down\n";

#[rstest]
#[case("1:0", r#"infiltrate(tag: "One")"#)]
#[case("1:0", r#"capture(type: "NAPOWR")"#)]
#[case("4", r#"discover(house: "Nod")"#)]
#[case("5:1", r#"discover(house: "Nod")"#)]
#[case("6", r#"damage(tag: "One tag")"#)]
#[case("7", r#"destroy(tag: "OneTag")"#)]
#[case("9:0", r#"destroy(house: "GDI", kind: unit)"#)]
#[case("10:1", r#"sell(house: "nod")"#)]
#[case("11:1", r#"capture(house: "Nod")"#)]
#[case("12:501", "credits(amount: 501)")]
#[case("15:1", r#"destroy(type: "GACNST")"#)]
#[case("16:1", r#"capture(type: "BGGY", by: "Nod")"#)]
#[case("17", r#"sell(type: "GACNST")"#)]
#[case("19:4", "build(building: 4)")]
#[case("20:4", "build(unit: 4)")]
#[case("21:4", "build(infantry: 4)")]
#[case("22:4", r#"build(house: "GDI", aircraft: 4)"#)]
#[case("24:0", "enter_zone(cell: (7, 7))")]
#[case("25:-1", r#"enter(cell: (30, 7), house: "Nod")"#)]
#[case("26:0", "enter(cell: (7, 30))")]
#[case("27:1", "set_global(1)")]
#[case("29", r#"sell(tag: "One")"#)]
#[case("30:1", r#"power(house: "Nod", low: true)"#)]
#[case("31", "destroy_bridge(waypoint: 3)")]
#[case("32:4", "build(building: 4)")]
#[case("33", r#"select(tag: "One")"#)]
#[case("35", r#"spotlight(tag: "One")"#)]
#[case("38", r#"damage(tag: "One")"#)]
#[case("39", r#"damage(tag: "One", health: 49)"#)]
#[case("40", r#"damage(tag: "One", health: 24)"#)]
#[case("41", r#"damage(tag: "One", by: "nobody")"#)]
#[case("42", r#"damage(tag: "One", health: 49, by: "nobody")"#)]
#[case("43", r#"damage(tag: "One", health: 24, by: "nobody")"#)]
#[case("44:2", r#"damage(tag: "One", by: "Neutral")"#)]
#[case("48", r#"consume(tag: "One")"#)]
#[case("49", r#"collect_crate(tag: "One")"#)]
#[case("50", "crate")]
#[case("52:499", "credits(amount: 499)")]
#[case("53", r#"paralyze(tag: "One")"#)]
#[case("54", r#"spotlight(tag: "One")"#)]
#[case("55", r#"limpet(tag: "One")"#)]
fn an_event_waits_for_its_input(#[case] event: &str, #[case] input: &str) {
    assert_eq!(world(event).input(50, input).fired(), "One@50");
}

#[rstest]
#[case::no_event("0", r#"destroy(tag: "One")"#)]
#[case::entered_by_another_house("1:1", "enter(waypoint: 3)")]
#[case::entered_elsewhere("1:0", "enter(cell: (7, 8))")]
#[case::spied_upon_is_never_offered("2", r#"infiltrate(tag: "One")"#)]
#[case::attacked_needs_an_attacker("6", r#"damage(tag: "One", by: "nobody")"#)]
#[case::so_does_destroyed_by_a_house("7", r#"capture(tag: "One")"#)]
#[case::selling_is_no_loss("15:1", r#"sell(type: "GACNST")"#)]
#[case::another_house_builds("19:4", r#"build(house: "Nod", building: 4)"#)]
#[case::infiltrating_is_excepted("29", r#"consume(tag: "One")"#)]
#[case::half_is_not_below_half("42", r#"damage(tag: "One", health: 50)"#)]
#[case::a_quarter_comes_instead_of_a_half("42", r#"damage(tag: "One", health: 10)"#)]
#[case::attacked_by_has_no_anyone("44:-1", r#"damage(tag: "One")"#)]
#[case::a_killing_blow_is_not_attacked_by("44:0", r#"destroy(tag: "One")"#)]
fn an_event_ignores_a_near_thing(#[case] event: &str, #[case] input: &str) {
    assert_eq!(world(event).input(50, input).fired(), "");
}

/// A trigger of GDI's whose tag is on Nod's one building, and on the cell at waypoint 3.
fn world(event: &str) -> Mission {
    mission()
        .ini("[GDI]\nCredits=5\n[Waypoints]\n3=7007")
        .trigger("One", VOLATILE, event, "")
        .building("Nod", "NAPOWR", "One")
        .building("GDI", "GACNST", "")
        .vehicle("GDI", "")
        .cell(7, 7, "One")
}

#[rstest]
#[case("(10, 15)", "One@5")]
#[case("(13, 14)", "One@5")]
#[case("(14, 14)", "")]
fn near_a_waypoint_is_within_five_cells(#[case] cell: &str, #[case] fired: &str) {
    let mission = mission()
        .ini("[Waypoints]\n0=10010")
        .trigger("One", VOLATILE, "34:0", "")
        .vehicle("GDI", "One");
    assert_eq!(mission.input(5, &format!("move(tag: \"One\", cell: {cell})")).fired(), fired);
}

#[rstest]
#[case::a_crossing_is_offered_once_for_each_cell_of_its_row(mission().trigger("Row", PERSISTENT, "25:0", "").cell(1, 5, "Row").cell(2, 5, "Row").input(1, "enter(cell: (9, 5))"), "Row@1 Row@1")]
#[case::the_cell_comes_before_the_row_which_hides_the_column(mission().trigger("Column", VOLATILE, "26:0", "").trigger("Row", VOLATILE, "25:0", "").trigger("Cell", VOLATILE, "1:0", "").cell(9, 1, "Column").cell(1, 5, "Row").cell(9, 5, "Cell").input(1, "enter(cell: (9, 5))"), "Cell@1 Row@1")]
#[case::a_detach_clears_the_cell_whichever_tag_is_there(mission().trigger("Row", VOLATILE, "25:0", "").trigger("Cell", PERSISTENT, "1:0", "").cell(1, 5, "Row").cell(9, 5, "Cell").input(1, "enter(cell: (9, 5))").input(2, "enter(cell: (9, 5))"), "Cell@1 Row@1")]
#[case::a_semi_persistent_tag_needs_each_cell(mission().trigger("All", SEMI, "1:0", "").cell(1, 1, "All").cell(2, 1, "All").input(1, "enter(cell: (1, 1))").input(2, "enter(cell: (1, 1))").input(3, "enter(tag: \"All\")"), "All@3")]
#[case::a_house_not_in_play_is_all_destroyed(mission().trigger("One", VOLATILE, "11:9", ""), "One@0")]
#[case::aircraft_are_not_counted(mission().ini("[Aircraft]\n0=Nod,APACHE,256,1,1,0,Guard,None").trigger("One", VOLATILE, "11:1", ""), "One@0")]
#[case::nor_is_what_the_map_calls_insignificant(mission().ini("[LAMP]\nInsignificant=yes").building("Nod", "LAMP", "").trigger("One", VOLATILE, "11:1", ""), "One@0")]
#[case::reinforcements_are(mission().team("Team", "GDI", "2,E1", "", "").at(0, "Land", "7:Team").trigger("Lose", VOLATILE, "11:0", "").input(5, "destroy(team: \"Team\")").input(9, "destroy(team: \"Team\")"), "Land@0 Lose@9")]
#[case::destroy_attached_offers_nothing_to_its_own_busy_tag(mission().trigger("Bomb", PERSISTENT, "47:1", "32 54:Bomb").building("Nod", "NAPOWR", "Bomb").trigger("Gone", VOLATILE, "10:1", ""), "Bomb@15 Gone@15")]
#[case::changing_house_counts_as_a_death(mission().row("Give", "Nod,<none>,Give,0", "47:1", "36:0").tag("Give", VOLATILE).trigger("Dead", VOLATILE, "48", "").vehicle("Nod", "Dead"), "Give@15 Dead@15")]
#[case::a_change_of_owner_is_an_entry_by_the_old_owner(world("1:1").input(5, "capture(tag: \"One\")"), "One@5")]
#[case::a_spent_tag_still_names_its_object(world("6").trigger("Gone", VOLATILE, "10:1", "").input(5, "damage(tag: \"One\")").input(6, "destroy(tag: \"One\")"), "One@5 Gone@6")]
#[case::first_damage_needs_full_health(mission().ini("[Units]\n0=Nod,BGGY,200,1,1,0,Guard,OneTag").trigger("One", VOLATILE, "41", "").input(1, "damage(tag: \"One\")").input(2, "repair(tag: \"One\")").input(3, "damage(tag: \"One\")"), "One@3")]
fn offers(#[case] mission: Mission, #[case] fired: &str) {
    assert_eq!(mission.fired(), fired);
}

#[rstest]
#[case::a_type_by_name(mission().trigger("One", VOLATILE, "19:1", "").input(5, "build(building: \"GAPILE\")"), "One@5")]
#[case::a_global_by_name(mission().trigger("One", VOLATILE, "27:2", "").input(5, "set_global(\"Radar is down\")"), "One@5")]
#[case::a_placed_building_exists(mission().trigger("One", VOLATILE, "32:1", "").building("GDI", "GAPILE", ""), "One@0")]
#[case::only_factories_are_factories(mission().trigger("One", VOLATILE, "17", "").building("GDI", "GAPOWR", "").building("GDI", "GAPILE", "").input(5, "destroy(type: \"GAPILE\")"), "One@5")]
#[case::walls_are_insignificant(mission().trigger("One", VOLATILE, "10:0", "").building("GDI", "GAWALL", ""), "One@0")]
fn with_a_rules_file(#[case] mission: Mission, #[case] fired: &str) {
    assert_eq!(mission.file("rules_ini", RULES).fired(), fired);
}

#[test]
fn a_rules_file_changes_no_event_of_a_run_that_does_not_need_it() {
    let mission =
        world("19:1").trigger("Two", VOLATILE, "48 27:2", "29:2 109:0:1").soldier("Nod", "Two");
    let mission = mission
        .input(1, "build(building: 1)")
        .input(2, "set_global(2)")
        .input(3, "destroy(tag: \"Two\")");
    assert_eq!(mission.fired(), "One@1 Two@3");
    assert_eq!(mission.events(), mission.file("rules_ini", RULES).events());
}

/// `Flag` fires when a script sets local 1. The team phase follows the general pass, so a script
/// that sets it by itself on one frame is noticed on the next.
fn scripted(action: &str, script: &str) -> Mission {
    let mission = mission().team("Team", "Nod", "2,E1", script, "");
    mission.at(0, "Make", &format!("{action}:Team")).trigger("Flag", VOLATILE, "36:1", "")
}

#[rstest]
#[case::a_reinforcement_starts_at_once(scripted("7", "39,1"), &[1])]
#[case::so_does_one_whose_task_force_is_in_the_ai_file(scripted("7", "39,1").ini("[Team]\nTaskForce=07E04DC0-G"), &[1])]
#[case::each_step_takes_a_frame(scripted("80", "49,0 49,0 39,1"), &[3])]
#[case::guarding_takes_its_seconds(scripted("7", "5,2 39,1"), &[32])]
#[case::moving_waits_for_the_world(scripted("7", "3,0 39,1"), &[])]
#[case::an_input_brings_it_to_a_step(scripted("7", "3,0 3,1 39,1").input(50, "team_step(team: \"Team\", step: 2)"), &[50])]
#[case::or_to_its_next_step(scripted("7", "3,0 49,0 39,1").input(50, "team_step(team: \"Team\")"), &[52])]
#[case::steps_on_the_way_are_run(scripted("7", "3,0 39,1 3,1").input(50, "team_step(team: \"Team\", step: 2)"), &[50])]
#[case::jumps_count_from_one(scripted("7", "6,3 11,0 39,1"), &[2])]
#[case::do_this_never_ends(scripted("7", "11,0 39,1").input(50, "team_step(team: \"Team\", step: 1)"), &[])]
#[case::a_loop_never_reaches_what_follows_it(scripted("7", "3,0 6,1 39,1").input(50, "team_step(team: \"Team\", step: 2)"), &[])]
#[case::a_created_team_waits_to_be_filled(scripted("4", "39,1").input(50, "team_step(team: \"Team\", step: 0)"), &[50])]
#[case::a_dead_team_reaches_nothing(scripted("7", "3,0 39,1").input(9, "destroy(team: \"Team\", all: true)").input(50, "team_step(team: \"Team\", step: 1)"), &[])]
#[case::nor_does_a_disbanded_one(scripted("7", "3,0 39,1").at(1, "Off", "5:Team").input(50, "team_step(team: \"Team\", step: 1)"), &[])]
#[case::deleting_the_members_ends_the_script(scripted("7", "37,0 39,1"), &[])]
#[case::changing_house_does_not(scripted("7", "20,0 39,1"), &[2])]
#[case::an_ai_trigger_can_raise_a_team(scripted("5", "39,1").ini("[AITriggerTypes]\nAI=Attack,Team,Nod").input(9, "recruit(team: \"Team\")").input(50, "team_step(team: \"Team\")"), &[50])]
#[case::nothing_else_can(scripted("5", "39,1").input(9, "recruit(team: \"Team\")").input(50, "team_step(team: \"Team\")"), &[])]
#[case::a_change_of_team_counts_the_ai_files_teams(scripted("7", "18,2").team("Next", "Nod", "2,E1", "39,1", "").file("ai_ini", "[TeamTypes]\n0=Global").input(50, "team_step(team: \"Next\")"), &[50])]
fn team_scripts(#[case] mission: Mission, #[case] ticks: &[u64]) {
    assert_eq!(mission.ticks_of("Flag"), ticks);
}

#[rstest]
#[case("7,0", "won@90")]
#[case("23,0", "lost@90")]
fn a_script_can_end_the_mission(#[case] script: &str, #[case] ending: &str) {
    assert_eq!(scripted("7", script).ending(), ending);
}

fn tagged_team(house: &str, members: &str, persistence: u8, when: &str) -> Mission {
    let mission = mission()
        .trigger("One", persistence, when, "")
        .team("Team", house, members, "3,0 49,0", "One");
    mission.at(0, "Make", "7:Team")
}

#[rstest]
#[case::each_team_has_its_own_tag(tagged_team("Nod", "1,E1", VOLATILE, "48").at(1, "More", "7:Team").input(20, "destroy(tag: \"One\")").input(30, "destroy(tag: \"One\")"), &[20, 30])]
#[case::a_computers_member_drops_out_when_it_dies(tagged_team("Nod", "2,E1", SEMI, "7").input(20, "sell(tag: \"One\")").input(30, "destroy(tag: \"One\")"), &[30])]
#[case::a_players_member_does_not(tagged_team("GDI", "2,E1", SEMI, "7").input(20, "sell(tag: \"One\")").input(30, "destroy(tag: \"One\")"), &[])]
#[case::a_computers_unit_loses_the_tag_with_the_script(tagged_team("Nod", "1,E1", VOLATILE, "48").input(9, "team_step(team: \"Team\")").input(20, "destroy(tag: \"One\")"), &[])]
#[case::a_players_unit_keeps_it(tagged_team("GDI", "1,E1", VOLATILE, "48").input(9, "team_step(team: \"Team\")").input(20, "destroy(tag: \"One\")"), &[20])]
#[case::a_team_leaves(tagged_team("Nod", "1,BGGY", VOLATILE, "23:Team").input(20, "team_leaves(team: \"Team\")"), &[20])]
#[case::wiped_out_infantry_count_as_leaving(tagged_team("Nod", "1,E1", VOLATILE, "23:Team").input(20, "destroy(team: \"Team\")"), &[20])]
#[case::wiped_out_vehicles_do_not(tagged_team("Nod", "1,BGGY", VOLATILE, "23:Team").input(20, "destroy(team: \"Team\")"), &[])]
fn team_tags(#[case] mission: Mission, #[case] ticks: &[u64]) {
    assert_eq!(mission.ticks_of("One"), ticks);
}

#[rstest]
#[case::every_start_position_is_taken_and_has_a_vehicle(None, "")]
#[case::an_empty_position_is_not_in_play(Some("GDI,-,Nod"), "Second@0")]
fn a_map_with_no_houses_gets_a_lobby(#[case] houses: Option<&str>, #[case] fired: &str) {
    let mut mission = bare("[Basic]\nNewINIFormat=4\n");
    for (id, owner, when) in [("Second", "Neutral", "11:51"), ("Third", "<Player @ C>", "11:4477")]
    {
        mission = mission.row(id, &format!("{owner},<none>,x,0"), when, "").tag(id, VOLATILE);
    }
    let mission = houses.into_iter().fold(mission, |mission, houses| mission.set("houses", houses));
    let mission = mission.input(9, "destroy(house: \"Spawn3\")");
    assert_eq!(mission.fired(), format!("{fired} Third@9").trim());
}

#[rstest]
#[case(r#"destroy(tag: "Onf")"#, "no tag \"Onf\"")]
#[case(r#"destroy(house: "Mutants")"#, "no house in play called \"Mutants\"")]
#[case("destroy(count: 2)", "which objects")]
#[case(r#"destroy(tag: "One", health: 5)"#, "only `damage`")]
#[case(r#"destroy(tga: "One")"#, "no field")]
#[case(r#"damage(tag: "One", health: 65535)"#, "from 1 to 99")]
#[case(r#"move(tag: "One")"#, "to go to")]
#[case("enter(waypoint: 4)", "waypoint 4")]
#[case("enter()", "exactly one")]
#[case("set_local(50)", "no local")]
#[case("build(count: 2)", "exactly one")]
#[case("build(unit: 1, count: 99999999999)", "cannot be more")]
#[case(r#"team_step(team: "Team", step: 1)"#, "no step 1")]
fn a_bad_input_says_what_is_wrong(#[case] input: &str, #[case] message: &str) {
    let error = world("0").team("Team", "Nod", "1,E1", "3,0", "").input(1, input).error();
    assert!(error.message().contains(message), "{error}");
}

#[test]
fn an_input_that_finds_nothing_to_act_on_says_so() {
    let events =
        world("0").input(1, "destroy(tag: \"One\")").input(2, "destroy(tag: \"One\")").events();
    let subjects: Vec<_> = events.iter().map(|event| event.subject.as_str()).collect();
    assert_eq!(subjects, ["destroy", "destroy", "no_change"]);
}

#[test]
fn a_script_that_loops_without_effect_comes_to_rest() {
    let steps =
        |script| scripted("7", script).events().iter().filter(|e| e.subject == "team_step").count();
    assert_eq!(steps("49,0 19,0 5,1 6,2"), 4);
    assert_eq!(steps("39,2 40,2 6,1"), 600);
}
