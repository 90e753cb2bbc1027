use rstest::rstest;

use super::*;

const CLEAN: &str = r#"tickproof recording 1
# About the whole.
engine: toy
content: my maps/bridge.map
ticks: 1800
seed: 7
set: difficulty=hard
expect: "Send help" fires by 450

0    timer_set(seconds: 30)
# Before the attack.
100  save("a # b")
100  load("a # b")
"#;

fn parse(text: &str) -> Result<Recording> {
    Recording::parse("a.play", text)
}

#[rstest]
#[case::clean(CLEAN.into())]
#[case::crlf(CLEAN.replace('\n', "\r\n"))]
#[case::bom(format!("\u{feff}\n{CLEAN}"))]
#[case::tabs(CLEAN.replace("    ", "\t").replace("seed: ", "\tseed:\t"))]
#[case::letter_case(CLEAN.replace("tickproof", "TickProof").replace("ticks", "TICKS").replace("diff", "Diff").replace("fires", "FIRES"))]
#[case::blank_lines(CLEAN.replace("\nse", "\n \n\nse").replace("\n100  l", "\n\n100  l"))]
#[case::quoted_path(CLEAN.replace("my maps/bridge.map", "\"my maps/bridge.map\""))]
#[case::comment_beside(CLEAN.replace("# Before the attack.\n100  save(\"a # b\")", "100 save(\"a # b\") # Before the attack."))]
fn a_play_file_means_the_same_however_it_is_typed(#[case] text: String) {
    assert_eq!(parse(&text).unwrap().to_string(), CLEAN);
}

#[rstest]
#[case(CLEAN, "", "a.play: this recording is empty")]
#[case("\n", "\r", "a.play:1: the lines end in a bare carriage return")]
#[case("recording 1", "recording 2", "a.play:1: this is a version 2 recording")]
#[case("tickproof recording 1\n", "", "a.play:2: this is not a recording")]
#[case(
    "seed: 7",
    "sed: 7",
    "a.play:6: a recording has no `sed:` line\n  help: did you mean `seed`?"
)]
#[case("seed: 7", "seed: -7", "a.play:6: `seed:` takes a whole number")]
#[case("seed: 7", "ticks: 7", "a.play:6: `ticks:` is given twice")]
#[case("seed: 7", "set: Difficulty=easy", "a.play:7: the setting `difficulty` is given twice")]
#[case("=hard", "", "a.play:7: `difficulty` is not of the form KEY=VALUE")]
#[case("by 450", "soon", "a.play:8: the expectation")]
#[case("0    timer", "timer", "a.play:10: expected a tick and an input")]
#[case("100  load", "99  load", "a.play:13: tick 99 comes after tick 100")]
#[case("1800", "100", "a.play:12: the input on tick 100 is past the end of the run")]
#[case("1800", "18446744073709551615", "a.play: 18446744073709551615 ticks is over the limit")]
fn a_bad_play_file_is_refused_with_its_place(
    #[case] from: &str,
    #[case] to: &str,
    #[case] expected: &str,
) {
    let error = parse(&CLEAN.replace(from, to)).unwrap_err().to_string();
    assert!(error.starts_with(expected), "{error}");
}

#[rstest]
#[case("Win fires", Claim::Fires { times: None, by: None })]
#[case("Win fires by 9", Claim::Fires { times: None, by: Some(9) })]
#[case("Win fires once", Claim::Fires { times: Some(1), by: None })]
#[case("Win fires 3 times by 9", Claim::Fires { times: Some(3), by: Some(9) })]
#[case("Win never fires", Claim::Fires { times: Some(0), by: None })]
#[case("Win fires before \"You lose\"", Claim::FiresBefore("You lose".into()))]
#[case("Win ends at -2", Claim::EndsAt((-2).into()))]
#[case("Win ends at none", Claim::EndsAt("none".into()))]
fn expectations_read_and_write_alike(#[case] text: &str, #[case] claim: Claim) {
    let expectation = Expectation::parse(text, None).unwrap();
    assert_eq!(expectation, Expectation { name: "Win".into(), claim, line: None });
    assert_eq!(expectation.to_string(), text);
}

fn read_rec(bytes: &[u8]) -> Result<rec::Recovered> {
    rec::read(Path::new("a.rec"), bytes)
}

#[test]
fn a_rec_file_keeps_everything() {
    let bytes = rec::write(&parse(CLEAN).unwrap());
    assert_eq!(read_rec(&bytes).unwrap().whole().unwrap().to_string(), CLEAN);
}

#[test]
fn no_cut_or_flipped_bit_of_a_rec_file_goes_unnoticed() {
    let bytes = rec::write(&parse(CLEAN).unwrap());
    let opens = |bytes: &[u8]| read_rec(bytes).and_then(rec::Recovered::whole).is_ok();
    for place in 0..bytes.len() {
        assert!(!opens(&bytes[..place]), "cut at {place}");
        let mut flipped = bytes.clone();
        flipped[place] ^= 1 << (place % 8);
        assert!(!opens(&flipped), "flip at {place}");
    }
    assert!(!opens(&[&bytes[..], &[0]].concat()));
}

#[test]
fn a_rec_file_with_inputs_in_its_header_is_damaged() {
    let bytes = rec::write(&Recording::new().engine("a\n9 late\n#").input_text(0, "early"));
    assert_eq!(read_rec(&bytes).err().unwrap().message(), "this recording is damaged");
}

#[test]
fn a_journal_cut_anywhere_keeps_every_whole_input() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.rec");
    let mut journal = rec::Journal::create(&path, &Recording::new()).unwrap();
    let length = || path.metadata().unwrap().len() as usize;
    let mut ends = vec![length()];
    for (tick, text) in [(0, "a"), (0, "b"), (500, "a")] {
        journal.input(tick, text).unwrap();
        ends.push(length());
    }
    let bytes = std::fs::read(&path).unwrap();
    for cut in ends[0]..=bytes.len() {
        let recovered = read_rec(&bytes[..cut]).unwrap();
        assert_eq!(recovered.damage.unwrap().message(), "this recording was cut short");
        let whole = ends[1..].iter().filter(|end| **end <= cut).count();
        assert_eq!(recovered.recording.inputs.len(), whole, "cut at {cut}");
    }
}

#[test]
fn a_rewound_journal_forgets_the_branch_that_was_left() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.rec");
    let mut journal = rec::Journal::create(&path, &Recording::new().input_text(4, "kept")).unwrap();
    journal.input(5, "left").unwrap();
    journal.replace(5, &[], 5).unwrap();
    journal.input(6, "taken").unwrap();
    journal.finish(9).unwrap();
    let expected = Recording::new().ticks(9).input_text(4, "kept").input_text(6, "taken");
    assert_eq!(Recording::open(&path).unwrap().to_string(), expected.to_string());
}

#[test]
fn saving_elsewhere_keeps_the_content_in_reach() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("recordings/deep/a.play");
    Recording::new().content(folder.path().join("maps/a #1.map")).save(&path).unwrap();
    assert_eq!(Recording::open(&path).unwrap().content.unwrap(), "../../maps/a #1.map");
}
