//! Numbers, and every action and condition.

use rstest::rstest;
use tickproof::Kind;

use crate::{assert_contains, game, general};

#[rstest]
#[case("add", "+=", 12, 5, 17)]
#[case("subtract", "-=", 12, 15, -3)]
#[case("multiply", "*=", 12, -5, -60)]
#[case("divide", "/=", -13, 5, -2)]
#[case("modulo", "%=", 12, 5, 2)]
#[case("and", "&=", 12, 10, 8)]
#[case("or", "|=", 12, 10, 14)]
#[case("xor", "^=", 12, 10, 6)]
#[case("not", "~=", 12, 10, 4)]
#[case("abs", "abs", 12, -5, 5)]
#[case("lshift", "<<", 12, 2, 48)]
#[case("rshift", ">>", -12, 2, -3)]
#[case::by_zero("divide", "%=", 12, 0, 12)]
fn operations(
    #[case] word: &str,
    #[case] sign: &str,
    #[case] left: i64,
    #[case] right: i64,
    #[case] result: i64,
) {
    for operation in [word, sign] {
        assert_eq!(
            general(&format!("action set a = {left} action set a {operation} {right}")).number("a"),
            result
        );
    }
}

#[rstest]
#[case("less_than", "<", [true, false, false])]
#[case("less_than_or_equal_to", "<=", [true, true, false])]
#[case("equal_to", "==", [false, true, false])]
#[case("not_equal_to", "!=", [true, false, true])]
#[case("greater_than_or_equal_to", ">=", [false, true, true])]
#[case("greater_than", ">", [false, false, true])]
fn comparisons(#[case] word: &str, #[case] sign: &str, #[case] expected: [bool; 3]) {
    for comparison in [word, sign] {
        let holds = |left| {
            general(&format!("condition if {left} {comparison} 0 action set a = 1")).number("a")
                == 1
        };
        assert_eq!([-1, 0, 1].map(holds), expected);
    }
}

#[rstest]
#[case("49", -32768)]
#[case("73", -32768)]
#[case("106", -32768)]
#[case("107", -32768)]
#[case("mcc", 32768)]
fn numbers_are_as_wide_as_the_version_makes_them(#[case] version: &str, #[case] sum: i64) {
    assert_eq!(
        general("action set a = 32767 action set a add 1").set("version", version).number("a"),
        sum
    );
}

#[test]
fn overflow_wraps() {
    let game = general(
        "action set a = 1 action set a << 31 action set a divide -1 action set b = a action set b subtract 1",
    );
    assert_eq!([game.number("a"), game.number("b")], [i32::MIN.into(), i64::from(i32::MAX)]);
}

#[test]
fn random_stays_below_its_bound() {
    let mut drawn: Vec<_> = general("action random 3 a")
        .ticks(99)
        .events()
        .iter()
        .filter_map(|event| event.value("value")?.as_int())
        .collect();
    drawn.sort();
    drawn.dedup();
    assert_eq!(drawn, [0, 1, 2]);
}

#[test]
fn members_of_none_read_as_zero_and_take_no_writes() {
    let game = game(
        "variables player networked number n 5 end trigger general action set a = 1 action set p.n = 9 action set a = p.n end",
    );
    assert_eq!(game.number("a"), 0);
}

#[test]
fn a_team_that_is_not_in_the_match_is_not_assigned() {
    let game = general("action set side = attackers action set side = third_party").teams();
    assert_eq!(game.value("side"), "attackers");
    assert_eq!(
        game.input(0, r#"join(player: 9, team: "third_party")"#).value("side"),
        "third_party"
    );
}

#[test]
fn a_players_team_can_be_written_only_when_teams_are_off() {
    let game = game("trigger player action set current_player.team = attackers end");
    assert_eq!(
        [game.value("player[0].team"), game.teams().value("player[0].team")],
        ["attackers", "defenders"]
    );
}

const DECLARATIONS: &str = "
    map_object zone label \"zone\" end
    variables object networked timer fuse 3 networked player owner none end
    hud_widgets hint top_left end
    game_options player_traits fast \"Fast\" \"\" speed 150 end end
";

fn once(statement: &str) -> crate::Game {
    let source = format!(
        "{DECLARATIONS} trigger initialization
            action for_each zone action set o = current_object end
            action for_each player action set p = current_player end
            action set side = attackers
         end
         trigger general\n{statement}\nend"
    );
    game(&source).ticks(3)
}

/// Each runs on three ticks, and is traced on the first.
#[rstest]
#[case("navpoint_set_visible o player p 1", "object=zone:3 for=\"player player[1] 1\"")]
#[case("navpoint_set_icon o num 7", "object=zone:3 icon=\"num 7\"")]
#[case("navpoint_set_priority o blink", "object=zone:3 priority=blink")]
#[case("navpoint_set_timer o fuse", "object=zone:3 timer=fuse")]
#[case("navpoint_set_text o \"%t\" side", "object=zone:3 text=attackers")]
#[case("navpoint_set_visible_range o 1 2", "object=zone:3 min=1 max=2")]
#[case("set_boundary o box 1 2 3 4", "object=zone:3 shape=\"box 1 2 3 4\"")]
#[case("boundary_set_visible o allies", "object=zone:3 for=allies")]
#[case("boundary_set_player_color o owner", "object=zone:3 player=owner")]
#[case("set_progress_bar o enemies fuse", "object=zone:3 for=enemies timer=fuse")]
#[case("set_progress_bar o no_one", "object=zone:3 for=no_one")]
#[case("set_pickup_filter o everyone", "object=zone:3 for=everyone")]
#[case("set_respawn_filter o no_one", "object=zone:3 for=no_one")]
#[case("set_fireteam_respawn_filter o all", "object=zone:3 fireteam=all")]
#[case("respawn_zone_enable o true", "object=zone:3 value=1")]
#[case("object_set_invincibility o false", "object=zone:3 value=0")]
#[case("object_set_never_garbage o 1", "object=zone:3 value=1")]
#[case("object_set_scale o 1.5", "object=zone:3 percent=150")]
#[case(
    "object_set_orientation o p absolute_orientation",
    "object=zone:3 to=body:1 absolute_orientation=true"
)]
#[case("object_face_object o p offset 1 2 3", "object=zone:3 to=body:1 offset=1,2,3")]
#[case("object_attach o p 0 0 -1", "object=zone:3 to=body:1 offset=0,0,-1")]
#[case("hide_object o true", "object=zone:3 value=1")]
#[case("weapon_set_pickup_priority o high", "object=zone:3 priority=special")]
#[case("device_set_position_track o mp_spire_fp 2", "object=zone:3 animation=mp_spire_fp value=2")]
#[case(
    "device_animate_position o 9 8 7 6",
    "object=zone:3 position=9 seconds=8 acceleration=7 deceleration=6"
)]
#[case("hud_widget_set_text hint \"%s left\" t", "widget=hint text=\"global.t left\"")]
#[case("hud_widget_set_value hint \"%n!\" 4", "widget=hint text=4!")]
#[case("hud_widget_set_meter hint t", "widget=hint meter=\"timer global.t\"")]
#[case("hud_widget_set_meter hint a 9", "widget=hint meter=\"numbers 0 9\" follows=global.a")]
#[case("hud_widget_set_icon hint vip", "widget=hint icon=vip")]
#[case("hud_widget_set_visibility hint p true", "widget=hint player=1 value=1")]
#[case("player_set_objective p \"%p\" local_player", "player=1 text=player[0]")]
#[case("player_set_objective_allegiance p \"Red\"", "player=1 text=Red")]
#[case("player_set_objective_allegiance_icon p 30", "player=1 icon=30")]
#[case("apply_player_traits p fast", "player=1 traits=fast")]
#[case("set_loadout_palette team side elite_tier2", "for=attackers palette=elite_tier2")]
#[case("team_set_coop_spawning side true", "team=attackers value=1")]
#[case("player_set_coop_spawning p true", "player=1 value=1")]
#[case("team_set_vehicle_spawning side true", "team=attackers value=1")]
#[case("player_set_vehicle_spawning p true", "player=1 value=1")]
#[case("team_set_primary_respawn_object side o", "team=attackers object=zone:3")]
#[case("player_set_primary_respawn_object p o", "player=1 object=zone:3")]
#[case("set_player_respawn_vehicle \"ghost\" p", "type=ghost player=1")]
#[case("set_team_respawn_vehicle \"ghost\" side", "type=ghost team=attackers")]
#[case("player_enable_purchases p alive all true", "player=1 what=purchases_7 value=1")]
#[case("player_set_requisition_palette p gold", "player=1 palette=gold")]
#[case("set_scenario_interpolator_state 2 1", "interpolator=2 value=1")]
#[case("player_set_vehicle p o", "player=1 object=zone:3")]
#[case("player_pick_up_weapon p o", "player=1 object=zone:3")]
#[case("object_destroy o no_statistics", "object=zone:3 no_statistics=true")]
#[case("delete_object o", "object=zone:3")]
fn an_action_that_repeats_itself_is_one_event(#[case] action: &str, #[case] values: &str) {
    let name = action.split(' ').next().unwrap();
    let expected = format!("0 {name} {values}").replace('"', "");
    assert_eq!(
        once(&format!("action {action}")).lines(Kind::Effect).join("\n").replace('"', ""),
        expected
    );
}

#[rstest]
#[case("49", "set_loadout player p scout")]
#[case("73", "set_loadout_palette team side gold")]
#[case("73", "player_set_fireteam_tier p 1")]
#[case("49", "object_set_minimap_visibility o true")]
#[case("49", "object_set_minimap_priority o high")]
#[case("49", "object_set_minimap_icon o flag")]
fn early_versions_have_actions_of_their_own(#[case] version: &str, #[case] action: &str) {
    let game = once(&format!("action {action}"));
    assert_eq!(
        game.clone().set("version", version).ticks_of(action.split(' ').next().unwrap()),
        [0]
    );
    assert_contains(&game.error(), "game.txt:");
}

#[rstest]
#[case("play_sound everyone immediate slayer")]
#[case("hud_post_message player p none \"%o at %s\" o t")]
#[case("submit_incident 5_in_a_row team side everyone")]
#[case("submit_incident_with_custom_value dlc_achieve_2 player p player none 65")]
#[case("adjust_grenades p frag add 1")]
#[case("object_bounce o")]
#[case("game_grief_record_custom_penalty p 5")]
#[case("saved_film_insert_marker 0 \"Now\"")]
#[case("print_variable \"%n\" a")]
#[case("create_object \"flag\" never_garbage at o label zone variant default suppress_effect")]
#[case("create_tunnel o p area 5 o")]
#[case("hs_function_call open_door")]
fn a_one_off_effect_is_an_event_each_time(#[case] action: &str) {
    let ticks: Vec<_> = once(&format!("action {action}"))
        .events()
        .iter()
        .filter(|event| event.kind == Kind::Effect)
        .map(|event| event.tick)
        .collect();
    assert_eq!(ticks, [0, 1, 2]);
}

#[test]
fn debugging_actions_do_nothing() {
    let game = once(
        "action break_into_debugger action debugging_enable_tracing true action debug_force_player_view_count 2",
    );
    assert_eq!(game.lines(Kind::Fire).len(), 1);
}

#[rstest]
#[case("action object_adjust_shield o subtract 30 action object_get_shield o a", 10)]
#[case("action object_adjust_health o = 40 action object_get_health o a", 40)]
#[case(
    "action object_adjust_maximum_health o = 40 action object_adjust_maximum_shield o = 9 action object_get_health o a",
    100
)]
#[case("action device_set_power o 20 action device_get_power o a", 20)]
#[case("action device_set_position o 30 action device_get_position o a", 30)]
#[case("action device_set_position_immediate o 35 action device_get_position o a", 35)]
#[case("action player_set_fireteam_index p 2 action player_get_fireteam_index p a", 2)]
#[case("action player_adjust_money p add 4 action set a = p.money", 12)]
#[case("action set a = 9 action object_get_distance o none a", 0)]
#[case("action set_score = 1 team side action team_get_place side a", 1)]
#[case("action set_score add 2 everyone action set a = p.score", 6)]
#[case(
    "action get_random_object zone o o condition object_matches_filter o zone action set a add 1",
    3
)]
fn what_is_set_can_be_read_back(#[case] statements: &str, #[case] value: i64) {
    assert_eq!(once(statements).number("a"), value);
}

#[test]
fn an_animated_device_arrives_on_time() {
    assert_eq!(
        once("action device_animate_position o 80 2 0 0 action device_get_position o a")
            .ticks(200)
            .ticks_of("global.a"),
        [120]
    );
}

#[rstest]
#[case("object_get_velocity o a", r#"reading(object: "zone:3", of: "speed", value: 7)"#, 0)]
#[case(
    "object_get_orientation o a",
    r#"reading(object: "zone:3", of: "orientation", value: 7)"#,
    1
)]
#[case("object_get_shield o a", r#"reading(object: "zone:3", of: "shield", value: 7)"#, 100)]
#[case("object_get_distance o p a", r#"distance(from: "body:1", to: "zone:3", feet: 7)"#, 100)]
fn what_is_not_modelled_is_recorded_or_else_assumed(
    #[case] action: &str,
    #[case] input: &str,
    #[case] default: i64,
) {
    let (game, name) = (once(&format!("action {action}")), action.split(' ').next().unwrap());
    assert_eq!((game.number("a"), game.ticks_of(name)), (default, vec![0]));
    let game = game.input(0, input);
    assert_eq!((game.number("a"), game.ticks_of(name)), (7, vec![]));
}

/// Each is false, and then true once its inputs have been applied.
#[rstest]
#[case("object_in_area p o", &[r#"enter(player: 1, area: "zone:3")"#])]
#[case("player_died p enemy", &["kill(victim: 1, killer: 0)"])]
#[case("player_died p betrayal", &["kill(victim: 1, killer: 3)"])]
#[case("player_died p suicide", &["kill(victim: 1, killer: 1)"])]
#[case("player_died p environment", &["die(player: 1)"])]
#[case("player_died p quit_game", &["quit(player: 1)"])]
#[case("player_assisted_with_kill local_player p", &["kill(victim: 1, killer: 2, assist: 0)"])]
#[case("not player_is_active p", &["die(player: 1)"])]
#[case("not team_is_active side", &["quit(player: 1)", r#"team(player: 3, team: "defenders")"#])]
#[case("team_disposition side enemy p.team", &[r#"team(player: 1, team: "defenders")"#])]
#[case("not team_disposition side friendly p.team", &[r#"team(player: 1, team: "defenders")"#])]
#[case("player_is_elite p", &["species(player: 1, species: elite)"])]
#[case("not player_is_spartan p", &["species(player: 1, species: elite)"])]
#[case("object_is_type p \"elite\"", &["species(player: 1, species: elite)", "die(player: 1)", "", "spawn(player: 1)"])]
#[case("object_out_of_bounds o", &[r#"out_of_bounds(object: "zone:3")"#])]
#[case("not object_matches_filter o zone", &[r#"destroy(object: "zone:3")"#, "", ""])]
fn the_world_answers_a_condition(#[case] condition: &str, #[case] inputs: &[&str]) {
    let source = format!(
        "{DECLARATIONS} trigger initialization
            action for_each zone action set o = current_object end
            action for_each player condition if p == none condition if current_player.team == attackers action set p = current_player end
            action set side = attackers
         end
         trigger general condition {condition} action set a = 1 end"
    );
    let (mut game, mut tick) = (game(&source).teams().ticks(20), 10);
    assert_eq!(game.number("a"), 0);
    for input in inputs {
        match *input {
            "" => tick += 1,
            input => game = game.input(tick, input),
        }
    }
    assert_eq!(game.number("a"), 1);
}

#[rstest]
#[case("player_is_fire_team_leader p")]
#[case("player_is_editor p")]
#[case("game_is_forge")]
fn some_conditions_never_hold(#[case] condition: &str) {
    assert_eq!(once(&format!("condition not {condition} action set a = 1")).number("a"), 1);
}
