//! Commands whose results come from a game's data, or from a rule of their own.

use rstest::rstest;

use crate::builder::{Game, words};
use crate::*;

/// Runs `setup`, and gives the value of an expression after it.
fn value(mut game: Game, setup: &str, expression: &str) -> i32 {
    game.hook(general::NEW_GAME, "main", &format!("{setup} (:= g1 {expression})"));
    let events = game.play(40, &[]);
    assert_eq!([about("skipped", &events), of_kind(Kind::Assume, &events)].concat(), [""; 0]);
    let last = changes("global[1]", &events).pop();
    last.map_or(0, |change| change.split(' ').nth(1).unwrap().parse().unwrap())
}

/// Colour N is red N, green 255 - N and blue 0. Box style 2 has background 7.
fn with_colors() -> Game {
    let mut game = Game::default();
    let palette = (0..=255).flat_map(|level| [level, 255 - level, 0]);
    let header = words(2, &[(0, 4), (1, 768)]);
    game.other_lumps.push(("palettes.bin", header.into_iter().chain(palette).collect()));
    game.record_sizes.push((7, 126));
    game.other_lumps.push(("uicolors.bin", words(63, &[(3, 14), (4, 15), (13, 200), (22, 7)])));
    game
}

#[rstest]
#[case::opaque("", "(getcolor 1)", 0xff01fe00_u32 as i32)]
#[case::in_six_bits("", "(readcolor 40 0)", 10)]
#[case::written("(writecolor 0 2 10)", "(and (getcolor 0) 255)", 43)]
#[case::tweaked("(tweakpalette 5 0 0 40 40)", "(readcolor 40 0)", 15)]
#[case::outside_the_tweak("(tweakpalette 5 0 0 41 255)", "(readcolor 40 0)", 10)]
#[case::grey("(greyscalepalette 0 255)", "(and (getcolor 100) 255)", 121)]
#[case::reset("(writecolor 40 0 0) (resetpalette)", "(readcolor 40 0)", 10)]
#[case::nearest("", "(findcolor 90 165 3 0)", 90)]
#[case::nearest_from("", "(findcolor 90 165 3 120)", 120)]
#[case::out_of_range("", "(findcolor 300 -9 0 0)", 255)]
#[case::near_to_nothing("", "(+ 1 (findcolor 1000 1000 1000 0))", 1)]
#[case::own_colour("", "(getuicolor -14 0)", 200)]
#[case::newer_colour_is_like_text("", "(getuicolor -39 0)", 200)]
#[case::newer_colour_is_nearest_to_red("", "(getuicolor -46 0)", 255)]
#[case::flashing("(:= l0 (getuicolor -5 1)) (wait 1)", "(+ l0 (getuicolor -5 1))", 14 + 15)]
#[case::style("(:= l0 (createrect 9 9 2))", "(getrectbgcol l0)", 7)]
#[case::style_lost("(:= l0 (createrect 9 9 2)) (setrectbgcol l0 7)", "(getrectstyle l0)", -1)]
#[case::translucent("(:= l0 (createrect 9 9 2)) (setrectopacity l0 30)", "(getrectopacity l0)", 30)]
#[case::opaque_sprite("(:= l0 (loadherosprite 0 -1))", "(getopacity l0)", 100)]
#[case::faint_sprite(
    "(:= l0 (loadherosprite 0 -1)) (setopacity l0 -5)",
    "(+ 1 (getopacity l0))",
    1
)]
fn colors(#[case] setup: &str, #[case] expression: &str, #[case] expected: i32) {
    assert_eq!(value(with_colors(), setup, expression), expected);
}

#[test]
fn a_colour_that_the_file_lacks_is_an_assumption() {
    let mut game = Game::default();
    game.hook(general::NEW_GAME, "main", "(getuicolor -1 0)");
    assert_eq!(of_kind(Kind::Assume, &game.play(1, &[])), ["0 getuicolor"]);
}

/// Tile 5,5 has walls all round, so it covers pixels 100 to 119 each way. The box is 10 by 10.
#[rstest]
#[case::in_the_open("10 10 10 10 25 -7 100", [25, -7])]
#[case::head_on("70 105 10 10 50 0 100", [20, 0])]
#[case::from_below("105 150 10 10 0 -99 100", [0, -30])]
#[case::just_past("70 120 10 10 80 0 100", [80, 0])]
#[case::by_one_pixel("70 119 10 10 80 0 100", [20, 0])]
#[case::stuck_at_an_angle("80 100 10 10 20 8 100", [10, 4])]
#[case::sliding("80 100 10 10 20 8 0", [10, 8])]
#[case::with_friction("80 100 10 10 20 8 50", [10, 6])]
#[case::on_the_corner("80 80 10 10 30 30 100", [10, 10])]
#[case::down_from_the_corner("80 80 10 10 30 30 0", [10, 30])]
#[case::the_edge_of_the_map("30 30 10 10 -500 0 100", [-30, 0])]
#[case::as_far_as_it_goes("40 40 20 20 999999999 0 100", [260, 0])]
fn a_box_stops_at_walls(#[case] arguments: &str, #[case] moved: [i32; 2]) {
    let moved_by = |command| {
        let mut game = Game::default();
        game.maps[0].walls.insert((5, 5), 15);
        value(game, "", &format!("({command} {arguments})"))
    };
    assert_eq!(["wallx", "wally"].map(moved_by), moved);
}

#[test]
fn an_endless_sweep_is_refused() {
    let mut game = Game::default();
    game.maps[0].settings.push(map::WRAPS);
    game.hook(general::NEW_GAME, "main", "(wallx 0 -2147483648 0 0 100000000 0 0)");
    assert!(game.try_play(1, &[]).unwrap_err().message().contains("steps in one tick"));
}

/// Tileset 0 goes on by 2, waits 3 ticks, goes on by a row, waits 3 ticks, and ends. Tag 2 stops it.
#[rstest]
#[case("", 0)]
#[case("(wait 1)", 2)]
#[case("(wait 3)", 2)]
#[case("(wait 4)", 18)]
#[case("(wait 7)", 2)]
#[case("(wait 1) (settag 2 1) (wait 4)", 2)]
#[case("(wait 1) (changetileset 1 -1) (wait 1)", 0)]
#[case("(changetileset 1 0) (wait 4) (changetileset -1 0)", 18)]
fn tiles_animate(#[case] setup: &str, #[case] offset: i32) {
    let steps = [(3, 2), (5, 3), (2, 1), (5, 3)].into_iter().enumerate();
    let steps =
        steps.flat_map(|(step, (action, amount))| [(2 + step, action), (11 + step, amount)]);
    let mut game = Game::default();
    game.general.push((33, 1));
    game.other_lumps.push(("tap", words(40, &Vec::from_iter(steps.chain([(1, 2)])))));
    assert_eq!(value(game, setup, "(tileoffset 0 0)"), offset);
}

#[rstest]
#[case("(changetileset 3 -1)", 3)]
#[case("(changetileset 3 0) (changetileset 2 -1)", 3)]
#[case("(changetileset 3 0) (changetileset 2 -1) (changetileset -1 0)", 2)]
#[case("(changetileset 3 -1) (teleporttomap 1 0 0) (wait 1)", 0)]
fn a_layer_has_its_own_tileset_or_the_maps(#[case] setup: &str, #[case] tileset: i32) {
    let mut game = Game::default();
    game.general.push((33, 5));
    assert_eq!(value(game, setup, "(layertileset 0)"), tileset);
}

/// The shop's one ware is an item, with this stock and this tag test.
#[rstest]
#[case(-1, 0, "", false)]
#[case(2, 0, "", false)]
#[case(0, 0, "", true)]
#[case(2, 5, "", true)]
#[case(2, 5, "(settag 5 1)", false)]
fn a_shop_is_empty_unless_a_ware_is_on_offer(
    #[case] stock: i16,
    #[case] tag: i16,
    #[case] setup: &str,
    #[case] is_empty: bool,
) {
    let ask = |command| {
        let mut game = Game::default();
        game.inn(0, 0);
        game.record_sizes.push((1, 64));
        game.other_lumps.push(("stf", words(32, &[(19, stock), (20, tag)])));
        value(game, setup, &format!("({command} 0)")) != 0
    };
    assert_eq!(["buymenuisempty", "hiremenuisempty"].map(ask), [is_empty, true]);
}

#[rstest]
#[case("16 1", "Q")]
#[case("39 0", ";")]
#[case("39 1", "Semicolon")]
#[case("73 0", "Page Up")]
#[case("74 0", "Numpad Minus")]
#[case("76 1", "Scancode 76")]
#[case("-6 1", "Use")]
#[case("142 1", "Gamepad Button 15")]
fn keys_have_the_games_own_names(#[case] arguments: &str, #[case] name: &str) {
    let mut game = Game::default();
    game.hook(general::NEW_GAME, "main", &format!("(getscancodename 1 {arguments})"));
    let said = changes("string[1]", &game.play(1, &[]));
    assert_eq!(said[0].replace('"', ""), format!("0 {name}"));
}

#[test]
fn an_answer_for_certain_arguments_goes_before_one_for_any() {
    let mut game = Game::default();
    let source = r#"(:= g1 (readenvironment 1 "Region")) (:= g2 (readenvironment 1 "other"))"#;
    game.hook(general::NEW_GAME, "main", source);
    let inputs = [
        (0, r#"answer_for(name: "readenvironment", args: " REGION", value: 3)"#),
        (0, r#"answer(name: "readenvironment", value: 7)"#),
    ];
    assert_eq!(final_state(&game, 1, &inputs, &["global[1]", "global[2]"]), ["3", "7"]);
}
