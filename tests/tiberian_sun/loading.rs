//! Reading a map as the game reads it.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use rstest::rstest;

use crate::mission::{Mission, VOLATILE, bare, mission};

fn one() -> Mission {
    mission().trigger("One", VOLATILE, "13:1", "")
}

fn edited(edit: impl Fn(&str) -> String) -> Mission {
    bare(&edit(&one().text))
}

#[rstest]
#[case::crlf(edited(|text| text.replace('\n', "\r\n")), "One@15")]
#[case::a_byte_order_mark(edited(|text| format!("\u{feff}{text}")), "One@15")]
#[case::padding_and_comments(edited(|text| text.replace('=', "\t= ").replace('\n', " ; a=b\n\n ")), "One@15")]
#[case::no_last_line_end(edited(|text| text.trim_end().into()), "One@15")]
#[case::text_before_the_first_header(edited(|text| format!("One=junk\n{text}")), "One@15")]
#[case::section_names_are_case_sensitive(edited(|text| text.replace("[Tags]", "[tags]")), "")]
#[case::so_are_keys(edited(|text| text.replace("[Events]\nOne", "[Events]\nONE")), "")]
#[case::ids_in_values_are_not(one().ini("[Tags]\nOneTag=0,x,ONE"), "One@15")]
#[case::a_tag_can_name_its_triggers_label(mission().row("Id", "GDI,<none>,Label,0", "13:1", "").ini("[Tags]\nT=0,x,label"), "Id@15")]
#[case::a_repeated_key_moves_to_the_end(one().trigger("Two", VOLATILE, "13:1", "").tag("One", VOLATILE), "Two@15 One@16")]
#[case::an_empty_value_is_ignored(one().ini("[Events]\nOne="), "One@15")]
#[case::empty_fields_vanish(one().ini("[Events]\nOne=1,,13,,0,2"), "One@30")]
#[case::numbers_are_read_by_atoi(one().ini("[Events]\nOne=1, 13x,junk,2.9"), "One@30")]
#[case::surplus_fields_are_ignored(one().ini("[Events]\nOne=1,13,0,2,0,0,0"), "One@30")]
#[case::the_last_waypoint_may_be_missing(one().ini("[Actions]\nOne=1,56,0,1,0,0,0,0"), "One@15")]
#[case::old_formats_pack_cells_by_128(mission().ini("[Basic]\nNewINIFormat=$3\n[CellTags]\n258=OneTag").trigger("One", VOLATILE, "1:0", "").input(3, "enter(cell: (2, 2))"), "One@3")]
#[case::a_mods_houses_keep_their_order(bare("[Basic]\nPlayer=GDI\n[Houses]\n0=GDI\n1=Nod\n2=Allies\n3=Neutral\n4=Special\n").vehicle("Allies", "").trigger("One", VOLATILE, "11:2", "").input(3, "destroy(house: \"Allies\")"), "One@3")]
fn the_dialect(#[case] mission: Mission, #[case] fired: &str) {
    assert_eq!(mission.fired(), fired);
}

#[test]
fn lint_names_a_section_that_the_game_would_not_read() {
    let findings = edited(|text| text.replace("[Triggers]", "[triggers]")).lint();
    assert!(findings.iter().any(|finding| finding.fix == "write [Triggers]"), "{findings:?}");
}

#[rstest]
#[case("A", 0)]
#[case("z", 25)]
#[case("AB", 27)]
#[case("BA", 52)]
#[case("7", -1)]
fn waypoints_are_lettered(#[case] letters: &str, #[case] number: i32) {
    let events = one().ini(&format!("[Actions]\nOne=1,8,0,0,0,0,0,0,{letters}")).events();
    assert_eq!(events[1].value("waypoint"), Some(&number.into()));
}

#[rstest]
#[case::too_few_event_fields("[Events]\nOne=2,13,0,1", "promises 2 events")]
#[case::too_few_action_fields("[Actions]\nOne=2147483647,11,0,1", "promises 2147483647 actions")]
#[case::a_link_to_itself("[Triggers]\nOne=GDI,One,One,0", "linked in a circle")]
#[case::a_huge_task_force(
    "[TeamTypes]\n0=T\n[T]\nTaskForce=F\n[F]\n0=2000000000,E1",
    "more than 10000"
)]
fn a_row_that_cannot_be_loaded_is_named(#[case] rows: &str, #[case] message: &str) {
    let mission = one().ini(rows);
    let error = mission.error();
    assert!(error.message().contains(message), "{error}");
    assert_eq!(error.location().unwrap().line, Some(mission.text.lines().count() as u32));
}

#[rstest]
#[case::an_empty_file(bare(""), "not a Tiberian Sun map")]
#[case::another_ini_file(bare("[Video]\nWidth=640"), "not a Tiberian Sun map")]
#[case::another_file_as_rules(one().file("rules_ini", "[Video]\nWidth=640"), "not a rules file")]
#[case::an_unknown_country(one().set("houses", "GDI,Nodd"), "no country \"Nodd\"")]
#[case::an_unknown_global(one().set("globals", "50"), "no global")]
fn a_wrong_file_or_setting_is_refused(#[case] mission: Mission, #[case] message: &str) {
    let error = mission.error();
    assert!(error.message().contains(message), "{error}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(14),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// Puts extreme values in the fields of the project's own missions.
    #[test]
    fn a_damaged_map_is_played_or_refused_and_never_panics(
        map in select(vec![
            include_str!("../../recordings/bridge/bridge.map"),
            include_str!("../../recordings/outpost/outpost.map"),
        ]),
        edits in prop::collection::vec((any::<Index>(), select(vec![
            "", "0", "1", "4", "-1", "50", "2147483647", "-2147483648", "99999999999999999999",
            "<none>", "é", "01000003", "Spotted", "22", "44", "51", "58", "71", "72", "106",
        ])), 1..25),
    ) {
        let mut fields: Vec<_> = map.split_inclusive([',', '=', '\n']).map(String::from).collect();
        for (place, value) in edits {
            let field = place.get_mut(&mut fields);
            if field.ends_with(',') {
                *field = format!("{value},");
            }
        }
        let played = bare(&fields.concat()).ticks(200).replay().and_then(|mut replay| {
            replay.catalog().unwrap().lint().unwrap();
            replay.events()
        });
        prop_assert!(!played.is_err_and(|error| error.is_panic()));
    }
}
