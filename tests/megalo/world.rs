//! Players, objects, migrations and saves.

use rstest::rstest;
use tickproof::Kind;

use crate::{Game, assert_contains, game, general};

fn first_player(statements: &str) -> Game {
    game(&format!(
        "map_object zone label \"zone\" end trigger player condition if current_player == local_player\n{statements}\nend"
    ))
}

#[test]
fn a_death_shows_for_exactly_one_tick() {
    let game = first_player("condition player_died current_player any action set a add 1");
    assert_eq!(game.ticks(9).input(3, "die(player: 0)").ticks_of("global.a"), [3]);
}

#[test]
fn off_the_tick_of_a_death_the_killer_getter_leaves_its_output() {
    let game = first_player(
        "action set a = 7 action player_death_get_special_type current_player a action player_death_get_killing_player current_player p",
    );
    let game = game.ticks(9).input(3, "kill(victim: 0, killer: 1)");
    assert_eq!(
        game.lines(Kind::Set),
        [
            "0 global.a value=7",
            "3 global.a value=0",
            "3 global.p value=player[1]",
            "4 global.a value=7"
        ]
    );
}

#[rstest]
#[case("cause: melee", 1)]
#[case("cause: assassination", 2)]
#[case("cause: splatter", 3)]
#[case("cause: sticky", 4)]
#[case("headshot: true", 5)]
fn a_kill_has_its_special_type_and_damage(#[case] how: &str, #[case] special: i64) {
    let game = first_player(
        "action player_death_get_special_type current_player a action player_death_get_damage_type current_player b",
    );
    let game = game.input(0, &format!("kill(victim: 0, killer: 1, {how}, damage: 6)"));
    assert_eq!([game.number("a"), game.number("b")], [special, 6]);
}

#[test]
fn a_dead_player_has_no_body_until_the_respawn_time_has_passed() {
    let game = first_player("action set o = current_player")
        .set("respawn_time", 2)
        .ticks(200)
        .input(10, "die(player: 0)");
    assert_eq!(
        game.lines(Kind::Set),
        ["0 global.o value=body:0", "10 global.o value=none", "130 global.o value=body:0"]
    );
}

#[test]
fn a_player_who_is_out_of_lives_stays_dead() {
    let game = game("")
        .set("lives_per_round", 2)
        .ticks(2000)
        .input(0, "die(player: 0)")
        .input(900, "die(player: 0)");
    assert_eq!(game.ticks_of("spawn"), [300]);
}

#[test]
fn a_spree_counts_kills_of_enemies_since_the_last_death() {
    let game =
        first_player("action player_get_killing_spree_count current_player a").teams().ticks(9);
    let game = ["victim: 1", "victim: 2", "victim: 1", "victim: 0"]
        .iter()
        .zip(1..)
        .fold(game, |game, (victim, tick)| game.input(tick, &format!("kill({victim}, killer: 0)")));
    assert_eq!(
        game.lines(Kind::Set),
        ["1 global.a value=1", "3 global.a value=2", "4 global.a value=0"]
    );
}

#[test]
fn loops_visit_joiners_and_the_dead_but_not_quitters() {
    let game = general("action set a = 0 action for_each player action set a add 1 end").ticks(9);
    let game =
        game.input(1, "join(player: 7)").input(2, "die(player: 0)").input(3, "quit(player: 1)");
    assert_eq!(
        game.lines(Kind::Set),
        ["0 global.a value=2", "1 global.a value=3", "3 global.a value=2"]
    );
}

#[test]
fn local_variables_do_not_reach_the_new_host() {
    let game = game(
        "variables global local number lost 1 end variables player local number mine 2 end
         trigger initialization action set lost = 5 action set a = 5 action for_each player action set current_player.mine = 5 end end
         trigger host_migration action set b = lost end",
    );
    let game = game.ticks(9).input(4, "host_migration");
    assert_eq!(["a", "b", "lost", "player[1].mine"].map(|name| game.number(name)), [5, 1, 1, 2]);
}

#[test]
fn local_variables_last_from_tick_to_tick() {
    assert_eq!(
        game("variables global local number n 0 end trigger general action set n add 1 end")
            .ticks(5)
            .number("n"),
        5
    );
}

#[test]
fn loading_restores_the_match_exactly_even_after_it_has_ended() {
    let game =
        general("action random 1000 b action set a add 1 condition if a == 8 action end_round")
            .ticks(30);
    let game = game.input(3, r#"save("x")"#).input(20, r#"load("x")"#);
    let events = game.events();
    let from = |start: u64| {
        Vec::from_iter(
            events
                .iter()
                .filter(|event| {
                    event.kind != Kind::Input && (start..start + 9).contains(&event.tick)
                })
                .map(|event| (event.tick - start, event.to_string())),
        )
    };
    assert_eq!(from(3), from(20));
    assert_eq!(game.ticks_of("game"), [7, 24]);
}

#[test]
fn a_filter_runs_by_ascending_user_data_and_each_criterion_narrows_it() {
    let game = game(
        "map_object f label \"x\" type \"flag\" team attackers end
         trigger f action set a multiply 10 action set a add current_object.user_data end",
    );
    let placed = [
        ("flag", "attackers", 7),
        ("flag", "attackers", 2),
        ("bomb", "attackers", 3),
        ("flag", "defenders", 4),
    ];
    let place = |game: Game, (kind, team, number)| {
        game.input(
            0,
            &format!("place(label: \"x\", type: {kind:?}, team: {team:?}, user_data: {number})"),
        )
    };
    assert_eq!(placed.into_iter().fold(game.set("map", "empty"), place).number("a"), 27);
}

#[test]
fn the_made_up_map_meets_each_filters_minimum_and_says_that_it_is_made_up() {
    let game = game("map_object f label \"x\" min 5 end trigger f action set a add 1 end");
    assert_eq!((game.number("a"), game.ticks_of("map")), (5, vec![0]));
}

const FLAG: &str = "map_object zone label \"zone\" end
    trigger initialization action create_object \"flag\" set o action set o.team = defenders action set_pickup_filter o enemies end\n";

#[test]
fn a_carried_object_goes_with_its_holder_and_stays_where_it_is_dropped() {
    let game = game(&format!("{FLAG} trigger general action get_player_holding_object o p action set a = 0
        action for_each zone condition object_in_area o current_object action set a = current_object.user_data end end"));
    let game = (game.teams().ticks(9))
        .input(1, r#"pick_up(player: 1, object: "flag")"#)
        .input(2, r#"enter(player: 1, area: "zone:2")"#)
        .input(3, "kill(victim: 1, killer: 0)")
        .input(4, r#"move(object: "flag")"#);
    assert_eq!(
        game.lines(Kind::Set)[2..],
        [
            "1 global.p value=player[1]",
            "2 global.a value=2",
            "3 global.p value=none",
            "4 global.a value=0"
        ]
    );
}

#[rstest]
#[case(
    r#"pick_up(player: 0, object: "flag:1")"#,
    "the pickup filter of flag:1 leaves out player 0"
)]
#[case(r#"pick_up(player: 1, object: "flag:2")"#, "there is no flag:2 now")]
#[case("drop(player: 1)", "player 1 is not holding that")]
#[case("join(player: 1)", "player 1 is in the match")]
fn an_input_that_the_moment_does_not_allow_is_traced_as_ignored(
    #[case] input: &str,
    #[case] why: &str,
) {
    assert_eq!(
        game(FLAG).teams().ticks(2).input(1, input).lines(Kind::Effect).last().unwrap(),
        &format!("1 input_ignored why={why:?}")
    );
}

#[rstest]
#[case(r#"enter(player: 0, area: "zome:1")"#, "did you mean `zone`?")]
#[case(r#"place(label: "zome")"#, "did you mean `zone`?")]
#[case(r#"team(player: 0, team: "atackers")"#, "did you mean `attackers`?")]
#[case("kill(victim: 5, killer: 0)", "player 5 is not in the match")]
#[case("die(player: 255)", "there is no player 255")]
fn an_input_that_can_never_be_right_is_an_error(#[case] input: &str, #[case] error: &str) {
    assert_contains(&game(FLAG).input(0, input).error(), error);
}

#[test]
fn a_deleted_object_reads_as_none_and_takes_its_attachments_with_it() {
    let game = general(
        "temporary object child none
         action create_object \"flag\" set o action create_object \"area\" set child action object_attach child o 0 0 0
         action delete_object o
         condition if o == none condition if child == none action set a = 1",
    );
    assert_eq!(game.number("a"), 1);
}

#[test]
fn objects_cannot_be_attached_in_a_ring() {
    let game = first_player(
        "action for_each zone action object_attach current_object current_player 0 0 0 action object_attach current_player current_object 0 0 0 end
         action for_each zone condition object_in_area current_player current_object action set a add 1 end",
    );
    assert_eq!((game.number("a"), game.ticks_of("object_attach").len()), (3, 3));
}

#[test]
fn a_made_object_has_an_area_only_once_it_has_a_boundary() {
    let game = game(
        "trigger initialization action create_object \"area\" set o end
         trigger host_migration action set_boundary o sphere 5 end
         trigger player condition object_in_area current_player o action set a = 1 end",
    );
    assert_eq!(
        game.ticks(9)
            .input(1, r#"enter(player: 0, area: "area")"#)
            .input(5, "host_migration")
            .ticks_of("global.a"),
        [5]
    );
}

#[test]
fn deleting_a_body_respawns_its_player_with_no_death() {
    let game = game(
        "trigger host_migration action delete_object local_player end trigger player condition player_died current_player any action set a = 1 end",
    );
    let game = game.ticks(9).input(2, "host_migration");
    assert_eq!((game.ticks_of("spawn"), game.number("a")), (vec![3], 0));
}

#[test]
fn a_body_that_a_script_destroys_dies_on_the_next_tick() {
    let game = game(
        "trigger host_migration action object_destroy local_player end trigger object_death action set a add 1 end",
    );
    assert_eq!(game.ticks(9).input(2, "host_migration").ticks_of("global.a"), [3]);
}

#[test]
fn a_body_holds_two_weapons() {
    let give =
        |weapon, slot| format!("action biped_give_weapon current_player \"{weapon}\" {slot}\n");
    let armed =
        [give("dmr", "primary"), give("magnum", "force"), give("needler", "force")].concat();
    assert_eq!(
        first_player(&format!("{armed} action player_get_weapon current_player secondary o"))
            .value("o"),
        "dmr:1"
    );
    let dropped = "action biped_drop_weapon current_player primary delete_on_drop action player_get_weapon current_player primary o";
    assert_eq!(first_player(&format!("{armed} {dropped}")).value("o"), "dmr:1");
    let early = first_player(
        "action give_weapon current_player \"dmr\" primary action player_get_weapon current_player primary o",
    );
    assert_eq!(early.set("version", 73).value("o"), "dmr:1");
}

#[test]
fn a_player_can_be_given_another_body() {
    let game = first_player(
        "action create_object \"monitor\" set o action player_set_unit current_player o action object_detach o",
    );
    assert_eq!(game.value("player[0].body"), "monitor:1");
}

#[rstest]
#[case("action player_get_vehicle current_player o", &[r#"board(player: 0, vehicle: "zone:2")"#], "zone:2")]
#[case("action player_get_target_object current_player o", &[r#"aim(player: 0, object: "body:1")"#], "body:1")]
#[case(
    "temporary object e none action player_get_equipment current_player e condition equipment_is_active e action set o = e",
    &[r#"place(type: "evade_equipment")"#, r#"pick_up(player: 0, object: "evade_equipment")"#, "equipment(player: 0, active: true)"],
    "evade_equipment:1"
)]
fn getters_find_what_inputs_gave(
    #[case] statements: &str,
    #[case] inputs: &[&str],
    #[case] object: &str,
) {
    assert_eq!(first_player(statements).value("o"), "none");
    assert_eq!(
        inputs.iter().fold(first_player(statements), |game, input| game.input(0, input)).value("o"),
        object
    );
}

#[test]
fn a_button_is_timed_in_ticks_up_to_255() {
    let game = first_player("action get_button_time current_player jump a")
        .input(10, r#"press(player: 0, button: "jump")"#);
    assert_eq!(
        [game.clone().ticks(30).number("a"), game.clone().ticks(999).number("a")],
        [20, 255]
    );
    assert_eq!(game.ticks(50).input(40, r#"release(player: 0, button: "jump")"#).number("a"), 0);
}

#[rstest]
#[case("107", 256)]
#[case("mcc", 512)]
fn only_so_many_objects_hold_script_data(#[case] version: &str, #[case] most: i64) {
    let game = game(
        "variables object networked number mark 0 end
         trigger general action create_object \"dice\" set o action set o.mark = 1 action set a add o.mark end",
    );
    assert_eq!(game.set("version", version).ticks(600).number("a"), most);
}

#[test]
fn a_tick_that_would_take_too_long_is_stopped_with_its_trigger() {
    let source = format!(
        "trigger general spin\n{}action set a add 1\n{}",
        "action for_each player\n".repeat(12),
        "end\n".repeat(13)
    );
    assert_contains(
        &game(&source).set("players", 16).error(),
        "trigger `spin` takes the tick past its limit",
    );
}

#[test]
fn game_options_are_settings() {
    let game = game(
        "game_options ranged_option Bonus \"Bonus\" \"\" 1 0 9 end option mode \"Mode\" \"\" 3 3 \"\" \"\" 5 \"\" \"\" end end
         trigger general action set a = Bonus action set b = mode end",
    );
    let chosen = game.clone().set("bonus", 9).set("mode", 5);
    assert_eq!(
        [game.number("a"), game.number("b"), chosen.number("a"), chosen.number("b")],
        [1, 3, 9, 5]
    );
    assert_contains(&game.clone().set("mode", 4).error(), "it must be one of 3, 5");
    assert_contains(&game.clone().set("bonsu", 4).error(), "did you mean `bonus`?");
    assert_contains(&game.set("players", 17).error(), "at most 16");
}

#[test]
fn an_object_that_is_destroyed_and_deleted_takes_no_later_object_with_it() {
    let game = game(
        "trigger initialization
            action create_object \"dice\" set o action object_destroy o action delete_object o
         end
         trigger object_death action set a = 1 end",
    );
    let game = game.ticks(5).input(1, r#"place(type: "flag")"#);
    assert_eq!((game.number("a"), game.value("object[flag:1].team")), (0, "neutral".into()));
}
