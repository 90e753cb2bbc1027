//! Source files: their encodings, elements, includes and bases.

use rstest::rstest;
use tickproof::Kind;

use crate::{assert_contains, bare, file, game};

const GREETING: &str = "; Grüße\nstring_table english\n\thello \"Grüße; \\\"all\\\"\"\nend\ntrigger general\n\taction hud_post_message everyone none hello;now\nend\n";

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

#[rstest]
#[case::utf8(GREETING.into())]
#[case::utf8_with_a_mark(format!("\u{feff}{GREETING}").into())]
#[case::crlf(GREETING.replace('\n', "\r\n").into())]
#[case::cr(GREETING.replace('\n', "\r").into())]
#[case::utf16_le(utf16(&GREETING.replace('\n', "\r\n"), u16::to_le_bytes))]
#[case::utf16_be(utf16(GREETING, u16::to_be_bytes))]
fn each_way_of_saving_reads_alike(#[case] bytes: Vec<u8>) {
    let events = file("game.txt", &bytes).events();
    assert_eq!(events[1].value("text").unwrap().as_text(), Some("Grüße; \"all\""));
    assert_eq!(events, bare(GREETING).events());
}

#[test]
fn utf16_with_no_mark_is_refused_as_that() {
    assert_contains(
        &file("game.txt", &utf16(GREETING, u16::to_le_bytes)[2..]).error(),
        "UTF-16 with no byte order mark",
    );
}

#[test]
fn every_element_is_read() {
    let game = bare(
        r#"
        localized_include "missing.txt"
        string_table french title "Titre" end
        string_table english title "Title" end
        constants number k_icon 3 number k_same k_icon end
        engine_data name title description "About" icon k_icon category slayer end
        teams
            model by_designator designator_switch_type rotate
            team name title designator defenders model elite color 1 0 0 fireteam_count 3 end
        end
        loadout scout name loadout_name_scout primary_weapon dmr backpack_weapon magnum
            equipment sprint_equipment grenades 2 frag
        end
        loadout_palette basic item scout end
        game_options
            lock hide override score_to_win_round k_same
            override loadout_palette spartan_tier1 basic
            override weapon_set default
            override tu1_magnum_damage_multiplier 1.5
            override respawn_traits initial_grenades none speed 120 end
        end
        map_object goal label "goal" team each user_data 2 min 1 end
        hud_widgets hint bottom_right end
        game_stats captures number title team -1 end
        map_permissions default false exception 1000 end
        player_rating kill_weight 1.5 show_in_scoreboard true end
        trigger initialization action hud_post_message everyone none title action set defenders.captures = score_to_win_round end
        "#,
    );
    assert_eq!(game.lines(Kind::Effect), ["0 hud_post_message for=everyone sound=none text=Title"]);
    assert_eq!(game.number("team[defenders].captures"), 3);
}

#[test]
fn requisition_palettes_belong_to_early_versions() {
    let game = bare("requisition_palette gold baseline elite item \"banshee\" disabled end");
    assert_eq!(game.clone().set("version", 73).events(), []);
    assert_contains(&game.error(), "version mcc does not have `requisition_palette`");
}

#[test]
fn version_49_can_create_an_object_positionally() {
    assert_eq!(
        game("trigger player action create_object \"flag\" o current_player end")
            .set("version", 49)
            .value("o"),
        "flag:2"
    );
}

#[test]
fn one_word_can_name_things_of_different_sorts() {
    let game = bare(
        "string_table english flag \"Flag\" end variables global networked object flag none end
         trigger general action create_object flag set flag action navpoint_set_icon flag flag action navpoint_set_text flag flag end",
    );
    assert_eq!(
        game.lines(Kind::Effect)[1..],
        [
            "0 navpoint_set_icon object=flag:1 icon=flag",
            "0 navpoint_set_text object=flag:1 text=Flag"
        ]
    );
}

#[test]
fn of_two_with_one_name_the_last_number_wins_and_the_first_timer() {
    let game = game(
        "variables global networked number n 1 networked number n 2 networked timer u 3 networked timer u 4 end
         trigger general action set a = n action set b = u end",
    );
    assert_eq!([game.number("a"), game.number("b")], [2, 3]);
}

fn digit(digit: u32) -> String {
    format!("trigger general action set a multiply 10 action set a add {digit} end\n")
}

#[test]
fn included_triggers_run_where_they_are_included_and_only_once() {
    let game = game(&format!(
        "{} include \"Parts\\new.TXT\" {} include \"parts/../parts/inner.txt\"",
        digit(1),
        digit(5)
    ))
    .with_file("parts/new.txt", format!("{} include \"inner.txt\" include \"root.txt\"", digit(2)))
    .with_file("parts/inner.txt", digit(3))
    .with_file("root.txt", digit(4));
    assert_eq!(game.number("a"), 12345);
}

#[test]
fn a_missing_include_is_an_error_with_a_suggestion() {
    let error = bare("include \"comon.txt\"").with_file("common.txt", "").error();
    assert_contains(&error, "game.txt:1: the included file `comon.txt` is missing");
    assert_contains(&error, "did you mean `common.txt`?");
}

#[test]
fn a_circular_include_is_an_error_with_its_chain() {
    let game = bare("include \"a.txt\"")
        .with_file("a.txt", "include \"b.txt\"")
        .with_file("b.txt", "\ninclude \"./A.txt\"");
    assert_contains(&game.error(), "b.txt:2: circular include: a.txt -> b.txt -> a.txt");
}

const PARENT: &str = "
    game_options ranged_option bonus \"Kill Bonus\" \"\" 1 0 9 end override round_count 2 end
    variables global networked number a 0 end
    trigger general action set a = bonus action set a add round_count end";

#[test]
fn a_derived_file_keeps_its_bases_logic_and_changes_its_options() {
    let derived = |options| {
        bare(&format!("base \"parent.mglo\" game_options {options} end"))
            .with_file("parent.txt", PARENT)
    };
    let sums = ["", "override round_count 20", "option \"Kill Bonus\" 7", "lock option bonus 5"]
        .map(|options| derived(options).number("a"));
    assert_eq!(sums, [3, 21, 9, 7]);
    assert_contains(&derived("option bonus 10").error(), "`bonus` must be from 0 to 9");
    assert_contains(
        &derived("option new \"\" \"\" 0 0 \"\" \"\" end").error(),
        "cannot declare options",
    );
}

#[test]
fn a_derived_file_can_repeat_its_bases_strings_loadouts_and_includes() {
    let names = "string_table english title \"A\" end loadout scout end";
    let derived = bare(&format!("base \"parent.mglo\" {names} include \"long.txt\""))
        .with_file("parent.txt", format!("include \"long.txt\" {names} {PARENT}"))
        .with_file("long.txt", "game_options override round_count 20 end");
    assert_eq!(derived.number("a"), 21);
    assert!(derived.replay().catalog().unwrap().lint().unwrap().is_empty());
}

#[test]
fn a_base_comes_first_and_must_exist() {
    assert_contains(
        &bare("constants end\nbase \"parent.mglo\"").with_file("parent.txt", PARENT).error(),
        "`base` must come first",
    );
    assert_contains(
        &bare("base \"parent.mglo\"").error(),
        "the base file `parent.mglo` is missing",
    );
}

#[test]
fn an_empty_gametype_is_refused() {
    assert_contains(&bare("; Nothing yet.\n").error(), "game.txt: this gametype is empty");
}
