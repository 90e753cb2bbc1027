//! Compiled gametypes, written here bit by bit.

use rstest::rstest;
use tickproof::Kind;

use crate::{Game, assert_contains, bare, file};

/// Fields, each a value and its width in bits.
type Fields = Vec<(u64, usize)>;

fn pack(fields: &[(u64, usize)]) -> Vec<u8> {
    let bit = |(value, width): &(u64, usize)| {
        Vec::from_iter(
            (0..*width).rev().map(|at| value.checked_shr(at as u32).unwrap_or(0) as u8 & 1),
        )
    };
    let bits: Vec<_> = fields.iter().flat_map(bit).collect();
    bits.chunks(8)
        .map(|byte| (0..8).fold(0, |packed, at| packed << 1 | byte.get(at).unwrap_or(&0)))
        .collect()
}

const TRAITS: usize = 94 + 1 + 22;

/// A bare gametype whose options are all zero, with no strings, declarations or events.
fn gametype(
    version: u64,
    conditions: &[Fields],
    actions: &[Fields],
    triggers: &[Fields],
) -> Fields {
    let metadata = 4 + 32 + 256 + 3 + 3 + 3 + 32 + 8 + 2 * (128 + 8 + 1) + 2 * 16;
    let options = 34 + 55 + TRAITS + 14 + TRAITS + 16 + 3 * TRAITS + 24;
    let teams_and_loadouts = 5 + 8 * (4 + 1 + 106) + 2 + 30 * (1 + 8 + 28);
    let lobby = 5 + 5 + 7 + 7 + 3 + 10 + 7 + 481 + 18 + 2 * 1280 + 64;
    let mut fields = vec![(version, 32), (0, 32 + metadata + options + teams_and_loadouts + lobby)];
    for (list, width) in [(conditions, 10), (actions, 11), (triggers, 9)] {
        fields.push((list.len() as u64, width));
        fields.extend(list.concat());
    }
    fields.push((0, 3 + 21 + 16 + 15 + 16 + 3 + 7 * 9 + 2048 + 5));
    fields
}

fn global(index: u64) -> Fields {
    vec![(0, 3), (4, 6), (index, 4)]
}

fn literal(number: u64) -> Fields {
    vec![(0, 3), (0, 6), (number, 16)]
}

fn set(target: Fields, operation: u64, value: Fields) -> Fields {
    [vec![(9, 7)], target, value, vec![(operation, 4)]].concat()
}

fn call(trigger: u64) -> Fields {
    vec![(20, 7), (trigger, 9)]
}

/// `if g_number0 less_than N`, tested after so many of its trigger's actions.
fn below(number: u64, after: u64) -> Fields {
    [vec![(1, 5), (0, 1), (0, 9), (after, 10)], global(0), literal(number), vec![(0, 3)]].concat()
}

fn ranges(conditions: u64, first_action: u64, actions: u64) -> Fields {
    vec![(0, 9), (conditions, 10), (first_action, 10), (actions, 11)]
}

fn trigger(is_subroutine: bool, ranges: Fields) -> Fields {
    [vec![(0, 3), (is_subroutine.into(), 3)], ranges].concat()
}

/// Counts to a limit, by a subroutine that calls itself.
fn counting(version: u64, limit: u64) -> Fields {
    let actions = [call(1), set(global(0), 0, literal(1)), call(1)];
    gametype(
        version,
        &[below(limit, 1)],
        &actions,
        &[trigger(false, ranges(0, 0, 1)), trigger(true, ranges(1, 1, 2))],
    )
}

fn mglo(fields: &Fields) -> Game {
    file("game.mglo", &pack(fields))
}

fn chunk(name: &str, version: u16, body: &[u8]) -> Vec<u8> {
    [
        name.as_bytes(),
        &(12 + body.len() as u32).to_be_bytes(),
        &version.to_be_bytes(),
        &[0, 1],
        body,
    ]
    .concat()
}

fn blf(chunk_of_variant: Vec<u8>) -> Game {
    file(
        "game.bin",
        &[chunk("_blf", 1, &[0; 36]), chunk_of_variant, chunk("_eof", 1, &[0; 5])].concat(),
    )
}

fn with_mode(mode: u64) -> Vec<u8> {
    pack(&[vec![(mode, 4)], counting(107, 5)].concat())
}

#[test]
fn each_container_holds_the_same_gametype() {
    let plain = mglo(&counting(106, 5));
    assert_eq!(plain.lines(Kind::Set), ["0 global.g_number0 value=5"]);
    let saved = chunk("mpvr", 54, &[vec![0; 28], with_mode(2)].concat());
    let packed = [vec![0; 5], miniz_oxide::deflate::compress_to_vec_zlib(&saved, 6)].concat();
    for variant in [chunk("gvar", 54, &with_mode(2)), chunk("_cmp", 1, &packed), saved] {
        assert_eq!(blf(variant).events(), plain.events());
    }
}

#[rstest]
#[case(132, "this gametype is for Halo 4, not Halo: Reach")]
#[case(137, "this gametype is for Halo 2: Anniversary, not Halo: Reach")]
#[case(3, "this gametype is for Halo 3, not Halo: Reach")]
fn another_games_gametype_is_refused_as_that(#[case] version: u16, #[case] error: &str) {
    assert_contains(
        &blf(chunk("mpvr", version, &[vec![0; 28], with_mode(2)].concat())).error(),
        error,
    );
}

#[test]
fn what_is_no_reach_script_is_refused_with_the_reason() {
    assert_contains(&mglo(&counting(259, 5)).error(), "Halo 4 or Halo 2: Anniversary");
    assert_contains(&mglo(&counting(73, 5)).error(), "a pre-release gametype (version 73)");
    assert_contains(&blf(chunk("gvar", 54, &with_mode(4))).error(), "a Firefight variant");
    assert_contains(&blf(chunk("mvar", 31, &[])).error(), "a map variant");
    assert_contains(
        &file("game.bin", b"trigger general end").error(),
        "not a compiled Halo: Reach gametype",
    );
    assert_contains(&file("game.mglo", &pack(&counting(107, 5))[..900]).error(), "cut short");
    assert_contains(
        &mglo(&gametype(107, &[], &[call(7)], &[trigger(false, ranges(0, 0, 1))])).error(),
        "trigger 7, which does not exist",
    );
}

#[test]
fn endless_recursion_is_an_error() {
    assert_contains(&mglo(&counting(107, 30_000)).error(), "calls itself more than 400 deep");
}

#[test]
fn a_trigger_lists_as_source() {
    let game = mglo(&counting(107, 5));
    let listing = game.replay().catalog().unwrap().listing(&game.subjects()[0]).unwrap();
    let expected = "trigger general
    action for_each general
        action set g_number0 add 1
        condition if g_number0 less_than 5
        ; runs block 2 of this trigger again
    end
end
";
    assert_eq!(listing, expected);
}

#[test]
fn mcc_adds_inline_blocks_temporaries_and_shifts() {
    let temporary = vec![(0, 3), (44, 6), (3, 4)];
    let begin = [vec![(99, 7)], ranges(0, 2, 2)].concat();
    let actions = [
        set(temporary.clone(), 4, literal(3)),
        begin,
        set(temporary.clone(), 10, literal(2)),
        set(global(0), 4, temporary),
    ];
    let game = mglo(&gametype(107, &[], &actions, &[trigger(false, ranges(0, 0, 2))]));
    assert_eq!(game.lines(Kind::Set), ["0 global.g_number0 value=12"]);
    assert_contains(&game.set("version", 107).error(), "run it with `version=mcc`");
}

#[test]
fn a_base_can_be_compiled() {
    let game = bare("base \"parent.mglo\"\ngame_options override round_time_limit 2 end")
        .with_file("parent.mglo", pack(&counting(107, 5)));
    assert_eq!((game.number("g_number0"), game.ticks(60).number("round_timer")), (5, 119));
}

#[test]
fn triggers_that_overlap_many_times_over_are_refused() {
    let actions = vec![set(global(0), 0, literal(1)); 1000];
    let triggers = vec![trigger(false, ranges(0, 0, 1000)); 300];
    assert_contains(
        &mglo(&gametype(107, &[], &actions, &triggers)).error(),
        "its triggers overlap",
    );
}
