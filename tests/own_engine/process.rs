//! Engines that are programs of their own.

use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use rstest::rstest;
use tickproof::{Error, Files, Harness, Pass, Process, Recording, Result, Value, Verdict};

use crate::lines;
use crate::programs::{MOCK, assert_gone, lift, mock};

fn play(process: Process, recording: &Recording) -> Result<Vec<String>> {
    Ok(lines(&Harness::process(process)?.events(recording)?))
}

fn failure(process: Process) -> Error {
    play(process, &Recording::new().ticks(500)).unwrap_err()
}

fn lift_harness() -> (tempfile::TempDir, Harness) {
    let folder = tempfile::tempdir().unwrap();
    let harness = Harness::process(Process::new(lift(folder.path(), 20))).unwrap();
    (folder, harness)
}

#[test]
fn the_lift_takes_ten_ticks_a_floor_and_holds_its_door_for_twenty() {
    let (_folder, harness) = lift_harness();
    let recording = Recording::new().ticks(9000).input_text(5000, "call(floor: 2)");
    let expected = [
        "5000 input call floor=2",
        "5009 set floor value=1",
        "5019 set floor value=2",
        "5020 fire open_door",
        "5040 fire close_door",
    ];
    assert_eq!(lines(&harness.events(&recording).unwrap()), expected);
    let triggers = harness.replay(&recording).unwrap().catalog().unwrap().triggers();
    assert_eq!(triggers[1].subject, "close_door");
}

#[test]
fn a_load_goes_back_to_the_save() {
    let (_folder, harness) = lift_harness();
    let recording = Recording::new().ticks(400).input_text(0, "call(floor: 1)");
    let recording = recording.input_text(15, "save(\"a\")").input_text(300, "load(\"a\")");
    let events = lines(&harness.events(&recording).unwrap());
    let closings: Vec<_> = events.iter().filter(|line| line.ends_with("close_door")).collect();
    assert_eq!(closings, ["30 fire close_door", "315 fire close_door"]);
}

#[test]
fn batches_give_what_single_ticks_do() {
    let (_folder, harness) = lift_harness();
    let config = Config {
        cases: 12,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let mut runner = TestRunner::new(config);
    let inputs = proptest::collection::vec((0..300_u64, 0..7_u8), 0..60);
    let outcome = runner.run(&inputs, |inputs| {
        let start = Recording::new().ticks(300).input_text(0, "save(\"a\")");
        let recording = inputs.iter().fold(start, |recording, (tick, choice)| match choice {
            5 => recording.input_text(*tick, "save(\"a\")"),
            6 => recording.input_text(*tick, "load(\"a\")"),
            floor => recording.input_text(*tick, &format!("call(floor: {floor})")),
        });
        let mut singly = harness.replay(&recording)?;
        let events = (1..=300).flat_map(|tick| singly.events_until(tick).unwrap());
        prop_assert_eq!(events.collect::<Vec<_>>(), harness.events(&recording)?);
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn state_snapshots_and_saves_pass_the_self_test() {
    let (_folder, harness) = lift_harness();
    let recording = Recording::new().ticks(60).input_text(0, "call(floor: 2)");
    let mut replay = harness.replay(&recording).unwrap();
    replay.events_until(25).unwrap();
    assert!(replay.state().contains(&("door".into(), Value::Int(16))));
    let check = harness.check_only(&recording, &[Pass::Repeat, Pass::Snapshots, Pass::Saves]);
    let check = check.unwrap();
    assert!(check.passes.iter().all(|checked| checked.verdict == Verdict::Same), "{check}");
}

#[rstest]
#[case::refused_input("9 call(floor: 7)", "a.play:3: tick 9: there is no such floor")]
#[case::refused_setting("set: floors=1", "`floors` must be from 2 to 30")]
#[case::unknown_setting("set: flors=3", "did you mean `floors`?")]
#[case::unknown_input("9 cal(floor: 1)", "did you mean `call`?")]
#[case::unknown_field("9 call(flor: 1)", "did you mean `floor`?")]
#[case::unclosed("9 call(floor: 1", "expected `,` or `)`")]
#[case::repeated_field("9 call(floor: 1, floor: 2)", "a different name on each field")]
#[case::too_deep(&format!("9 call{}", "(".repeat(100_000)), "levels of nesting")]
#[case::unwanted_content("content: level.txt", "the engine `lift` takes no content")]
fn bad_input_is_explained(#[case] line: &str, #[case] expected: &str) {
    let (_folder, harness) = lift_harness();
    let text = format!("tickproof recording 1\nticks: 99\n{line}\n");
    let error = harness.events(&Recording::parse("a.play", &text).unwrap()).unwrap_err();
    assert!(error.to_string().contains(expected), "{error}");
}

#[rstest]
#[case("go", "")]
#[case("GO()", "")]
#[case(r#"say("a, \"b\")")"#, r#" value="a, \"b\")""#)]
#[case("say(north)", " value=north")]
#[case("say(1, -0x10)", " value[0]=1 value[1]=-16")]
#[case("move( x:0.1 , to: [true, far(3)], )", " to[0]=true to[1].far=3 x=0.1")]
fn inputs_arrive_as_json(#[case] input: &str, #[case] values: &str) {
    let events = play(mock("", ""), &Recording::new().ticks(1).input_text(0, input)).unwrap();
    let name = input.split('(').next().unwrap().to_lowercase();
    assert_eq!(events, [format!("0 input {name}{values}"), format!("0 effect heard{values}")]);
}

#[rstest]
#[case::plain(r#"{"tick":100,"kind":"set","subject":"a","values":{"value":1,"b":2,"c":3}}\n"#)]
#[case::other_order(
    r#"{"values":{"c":3,"b":2,"value":1},"subject":"a","kind":"set","tick":100}\n"#
)]
#[case::windows(
    r#"\r\n\357\273\277{"tick": 100, "kind": "set", "subject": "\\u0061", "values": {"b": 2, "c": 3, "value": 1}}\r\n"#
)]
fn any_spelling_of_an_event_is_the_same(#[case] line: &str) {
    let events = play(mock(&format!("printf '{line}'"), ""), &Recording::new().ticks(200));
    assert_eq!(events.unwrap(), ["100 set a value=1 b=2 c=3"]);
}

#[test]
fn a_crash_names_its_tick_and_shows_the_last_output() {
    let error = failure(mock("echo 'out of cheese' >&2; printf '{\"tick\":1'; kill -KILL $$", ""));
    assert!(error.is_panic());
    assert_eq!(error.tick(), Some(100));
    for part in ["ended before it answered", "SIGKILL", "| out of cheese", "| {\"tick\":1"] {
        assert!(error.to_string().contains(part), "{error}");
    }
}

#[test]
fn a_crash_that_does_not_recur_still_fails() {
    let folder = tempfile::tempdir().unwrap();
    let once = format!("mkdir '{}/once' && exit 3", folder.path().display());
    let error = failure(mock(&once, ""));
    assert!(error.to_string().contains("exit status: 3"), "{error}");
}

#[test]
fn an_engine_that_turns_slow_is_not_taken_for_hung() {
    // Ticks 1000 to 1002 take a second each, so a batch that holds them all outlasts the timeout.
    let slow = "on_every_step='for slow in 1000 1001 1002; do
        [ $tick -le $slow ] && [ $((tick + ticks)) -gt $slow ] && sleep 1; done'";
    let process = mock("", slow).timeout(Duration::from_millis(2500));
    assert_eq!(play(process, &Recording::new().ticks(1010)).unwrap(), [""; 0]);
}

#[rstest]
#[case::not_json("echo Loading level 2", "| Loading level 2")]
#[case::escape_codes(r"printf '\033[2J\n'", r"| \u{1b}[2J")]
#[case::not_utf8(r"printf '\377\n'", "not UTF-8")]
#[case::no_tick(r#"echo '{"kind":"fire","subject":"a"}'"#, "needs its `tick`")]
#[case::early_tick(r#"echo '{"tick":3,"kind":"fire","subject":"a"}'"#, "tick 3 is out of order")]
#[case::late_tick(r#"echo '{"tick":9999,"kind":"fire","subject":"a"}'"#, "tick 9999")]
#[case::unknown_kind(r#"echo '{"tick":100,"kind":"boom","subject":"a"}'"#, "`boom`")]
#[case::unknown_field(r#"echo '{"tick":100,"kind":"set","subject":"a","value":1}'"#, "`value`")]
#[case::empty_object("echo '{}'", "needs `ok`")]
#[case::endless_line("cat /dev/zero", "limit of 64 MiB")]
#[case::own_error(r#"echo '{"error":"the level is flooded"}'"#, "the level is flooded")]
fn rubbish_is_refused_on_its_tick(#[case] code: &str, #[case] expected: &str) {
    let error = failure(mock(code, "").timeout(Duration::from_secs(60)));
    assert!(error.to_string().contains(expected), "{error}");
    assert_eq!((error.tick(), error.is_panic()), (Some(100), false));
}

#[rstest]
#[case::missing(Process::new("./no-such-engine"), "cannot be started")]
#[case::silent(Process::new("true"), "ended before it answered")]
#[case::echo(Process::new("cat"), "broke the protocol")]
#[case::newer(mock("", "version=2"), "it speaks version 2")]
fn a_program_that_is_no_engine_is_refused(#[case] process: Process, #[case] expected: &str) {
    let error = failure(process);
    assert!(error.to_string().contains(expected), "{error}");
}

#[test]
fn a_failure_while_giving_state_is_no_pass() {
    let harness = Harness::process(mock("", "can='\"state\"'")).unwrap();
    let error = harness.check_only(&Recording::new().ticks(1), &[Pass::Repeat]).unwrap_err();
    assert!(error.to_string().contains("exit status: 9"), "{error}");
}

#[rstest]
#[case::hang("echo stuck >&2; wait", Some("gave no answer within 2 s"))]
#[case::crash("exit 1", Some("ended before it answered"))]
#[case::rubbish("echo rubbish; wait", Some("broke the protocol"))]
#[case::success("", None)]
fn no_process_is_left_running(#[case] code: &str, #[case] expected: Option<&str>) {
    let folder = tempfile::tempdir().unwrap();
    let ids = folder.path().join("ids");
    let launch = format!("trap '' TERM; sleep 120 & echo $$ $! >> '{}'", ids.display());
    let process = mock(code, &launch).timeout(Duration::from_secs(2));
    match (play(process, &Recording::new().ticks(500)), expected) {
        (Err(error), Some(expected)) => {
            assert!(error.to_string().contains(expected), "{error}");
            assert_eq!(error.tick(), Some(100));
        }
        (outcome, _) => assert_eq!((outcome.unwrap(), expected), (Vec::new(), None)),
    }
    assert_gone(&ids);
}

#[test]
fn content_that_is_not_on_the_disk_is_copied_there() {
    let show = r#"path=${start#*\"content\":\"}
        echo "{\"tick\":100,\"kind\":\"fire\",\"subject\":\"$(cat "${path%%\"*}")\"}""#;
    let files = Files::memory([("level.txt", "old")]);
    let harness = Harness::process(mock(show, "content=true")).unwrap().with_files(files);
    let events = harness.events(&Recording::new().content("level.txt").ticks(101)).unwrap();
    assert_eq!(lines(&events), ["100 fire old"]);
}

fn configured(text: &str) -> (tempfile::TempDir, Result<Harness>) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("tickproof.toml");
    std::fs::write(&file, text).unwrap();
    (folder, Harness::builtin().with_config(file))
}

#[test]
fn a_configured_engine_runs_in_its_folder_and_only_when_needed() {
    let text = format!("\u{feff}[engines.Mock]\r\ncommand = \"sh '{MOCK}' '' 'touch ran'\"\r\n");
    let (folder, harness) = configured(&text);
    let (harness, ran) = (harness.unwrap(), folder.path().join("ran"));
    assert!(harness.events(&Recording::new().engine("other")).is_err());
    assert!(!ran.exists());
    harness.events(&Recording::new().engine("mock").ticks(1)).unwrap();
    assert!(ran.exists());
}

#[rstest]
#[case("[engines.a]\ncomand = \"x\"", "tickproof.toml:2: unknown field `comand`")]
#[case("[engines.a]\ncommand = 3", "a command is a string, or a list of strings")]
#[case("\n[engines.a]\ncommand = []", "tickproof.toml:2: the engine's command is empty")]
#[case("[engines.a]\ncommand = \"'x\"", "unclosed quote")]
#[case("[engines.a]\ncommand = \"x\"\ntimeout = -1", "seconds above 0")]
#[case(&format!("[engines.a]\ncommand = ['sh', '{MOCK}']"), "is the engine `mock`, not `a`")]
fn a_bad_configuration_is_explained(#[case] text: &str, #[case] expected: &str) {
    let (_folder, harness) = configured(text);
    let error = harness.and_then(|it| it.events(&Recording::new().engine("a"))).unwrap_err();
    assert!(error.to_string().contains(expected), "{error}");
}
