//! Each example on the language manual's page on triggers, with the declarations that it leaves out.

use tickproof::Kind;

use crate::manual::OBJECTIVE;
use crate::{bare, game, general};

#[test]
fn an_empty_initialization() {
    assert_eq!(
        bare("trigger initialization\n\t; runs once when the variant loads\nend").lines(Kind::Fire),
        [""; 0]
    );
}

const KILLING_PLAYER: &str = "
    variables global networked player killing_player none end
    variables player networked number is_leader 0 end
    trigger player action player_death_get_killing_player current_player killing_player end
";

#[test]
fn a_kill_scores() {
    let game = bare(&format!(
        "{KILLING_PLAYER} trigger player
            condition player_died current_player enemy
            action set_score add 1 player killing_player
        end"
    ));
    let game =
        game.ticks(9).input(3, "kill(victim: 0, killer: 1)").input(6, "kill(victim: 1, killer: 1)");
    assert_eq!(game.ticks_of("player[1].score"), [3]);
}

#[test]
fn or_between_conditions() {
    let game = bare(&format!(
        "{KILLING_PLAYER} trigger player
            condition player_died current_player enemy or
            condition if current_player.is_leader equal_to true
            action set_score add 1 player killing_player
        end
        trigger player
            condition player_died current_player any
            action set current_player.is_leader set_to true
        end"
    ));
    assert_eq!(
        game.ticks(6).input(3, "kill(victim: 0, killer: 1)").ticks_of("player[1].score"),
        [3, 4, 5]
    );
}

#[test]
fn a_trigger_of_a_filters_kind() {
    let game = bare(
        "map_object bro_spawn_location label \"bro\" end
         trigger bro_spawn_location action object_set_invincibility current_object true end",
    );
    assert_eq!(
        game.ticks(9).lines(Kind::Effect),
        [1, 2, 3].map(|n| format!("0 object_set_invincibility object=bro:{n} value=1"))
    );
}

#[test]
fn an_object_filter_trigger() {
    let game = bare(
        "map_object invasion_respawn_phase_1 label \"inv_res_p1\" end
         map_object other label \"other\" end
         trigger invasion_respawn_phase_1
            action set_respawn_filter current_object no_one
            action object_set_invincibility current_object true
         end",
    );
    let game = game
        .set("map", "empty")
        .input(0, r#"place(label: "other")"#)
        .input(0, r#"place(label: "inv_res_p1")"#);
    assert_eq!(
        game.lines(Kind::Effect)[2..],
        [
            "0 set_respawn_filter object=inv_res_p1:1 for=no_one",
            "0 object_set_invincibility object=inv_res_p1:1 value=1"
        ]
    );
}

#[test]
fn actions_before_conditions() {
    let game = bare(
        "variables player networked timer game_start_vo 5 networked number heard_game_start 0 end
         trigger player
            action timer_set_rate current_player.game_start_vo 1
            condition if current_player.heard_game_start == 0
            condition timer_expired current_player.game_start_vo
            action submit_incident game_start_slayer player current_player player none
            action set current_player.heard_game_start = 1
         end",
    );
    assert_eq!(game.ticks(1000).ticks_of("submit_incident"), [300, 300]);
}

#[test]
fn an_interval_is_in_seconds() {
    assert_eq!(
        general("interval 5\n action set a add 1").ticks(601).ticks_of("global.a"),
        [0, 300, 600]
    );
}

#[test]
fn for_each_player() {
    let game = bare(
        "variables player networked number fireteam 9 end
         trigger general action for_each player
            condition if current_player.team equal_to attackers
            action set current_player.fireteam set_to 0
         end end",
    );
    assert_eq!(
        game.teams().lines(Kind::Set),
        ["0 player[1].fireteam value=0", "0 player[3].fireteam value=0"]
    );
}

#[test]
fn for_each_filter() {
    let game = bare(&format!(
        "{OBJECTIVE} constants number k_territory_id_main_switch 2 end
         trigger general action for_each invasion_objective
            condition if current_object.user_data equal_to k_territory_id_main_switch
            action navpoint_set_visible current_object everyone
         end end"
    ));
    assert_eq!(
        game.lines(Kind::Effect),
        ["0 navpoint_set_visible object=inv_objective:2 for=everyone"]
    );
}

#[test]
fn nested_loops_see_the_outer_object() {
    let game = bare(&format!(
        "{OBJECTIVE} variables global networked number total_in_area 0 end
         trigger general action for_each invasion_objective
            temporary object buy_zone current_object
            action for_each player
                condition object_in_area current_player current_object
                action set total_in_area add 1
            end
         end end"
    ));
    let game = game
        .input(0, r#"enter(player: 0, area: "inv_objective:1")"#)
        .input(0, r#"enter(player: 1, area: "inv_objective:3")"#);
    assert_eq!(game.number("total_in_area"), 2);
}

#[test]
fn temporaries() {
    let game = game(
        "trigger player
            temporary number temp 0
            temporary object my_body current_player
            condition player_died current_player enemy
            temporary player killer none
            action player_death_get_killing_player current_player killer
            action set p = killer
         end",
    );
    assert_eq!(
        game.ticks(4).input(2, "kill(victim: 0, killer: 1)").lines(Kind::Set),
        ["2 global.p value=player[1]"]
    );
}

#[test]
fn initialization_sets_things_up() {
    let game = bare(
        "variables global networked timer buy_zone_timer 10 end
         trigger initialization
            action play_sound team defenders bone_cv_ph1_intro
            action timer_set_rate buy_zone_timer 1
         end",
    );
    assert_eq!(game.clone().ticks(180).number("buy_zone_timer"), 7);
    assert_eq!(
        game.ticks(9).lines(Kind::Effect),
        ["0 play_sound for=defenders sound=bone_cv_ph1_intro"]
    );
}

#[test]
fn host_migration_cleans_up() {
    let game = bare(&format!(
        "{OBJECTIVE} map_object invasion_gates label \"inv_gates\" end
         variables global networked object buy_zone none end
         trigger invasion_objective action set buy_zone = current_object end
         trigger host_migration
            action for_each invasion_gates
                condition if current_object.user_data equal_to buy_zone.user_data
                action delete_object current_object
            end
         end"
    ));
    assert_eq!(
        game.ticks(9).input(5, "host_migration").lines(Kind::Effect),
        ["5 delete_object object=inv_gates:3"]
    );
}
