//! `record` from standard input, and `convert`.

use std::io::Write;
use std::time::{Duration, Instant};

use rstest::rstest;

use crate::project::{PLAY, Project};

const INPUTS: &str =
    "\u{feff}# a comment\r\n0 timer_set( seconds:30 )\r\n\r\n100\tsave(\"a\")\r\n200 load(\"a\")";

#[test]
fn a_recording_is_written_in_one_spelling_with_its_content_relative() {
    let project = Project::new();
    let command =
        "record mission.map -o recordings/a/b.play --ticks 1800 --seed 7 --set difficulty=hard";
    project.feed(command, INPUTS).has(0, &["3 inputs"]);
    let expected = "tickproof recording 1\nengine: tiberian-sun\ncontent: ../../mission.map\nticks: 1800\nseed: 7\n\
                    set: difficulty=hard\n\n0    timer_set(seconds: 30)\n100  save(\"a\")\n200  load(\"a\")\n";
    assert_eq!(project.read("recordings/a/b.play"), expected);
    assert_eq!(project.path("recordings/a").read_dir().unwrap().count(), 1);
}

#[test]
fn both_forms_give_one_golden_and_convert_both_ways() {
    let project = Project::new();
    project.feed("record mission.map -o recordings/text.play", INPUTS).has(0, &["4500 ticks"]);
    project.feed("record mission.map -o recordings/binary.rec", INPUTS).has(0, &[]);
    project.run("convert recordings/text.play recordings/deep/there.rec").has(0, &[]);
    project.run("convert recordings/deep/there.rec -o recordings/back.play").has(0, &[]);
    assert_eq!(project.read("recordings/back.play"), project.read("recordings/text.play"));
    let cut = project.run("convert recordings/text.play cut.play --ticks 1");
    assert!(cut.err.contains("leaves out 2 later inputs"), "{}", cut.err);
    project.run("bless").has(0, &[]);
    for golden in ["golden/binary.trace", "golden/deep/there.trace"] {
        assert_eq!(project.read(golden), project.read("golden/text.trace"));
    }
}

#[test]
fn no_file_is_overwritten_unasked() {
    let project = Project::new();
    project.write("other.play", PLAY);
    project.run("record mission.map -o recordings/timer.play").refuses("exists already");
    project.run("convert other.play recordings/timer.play").refuses("exists already");
    project
        .feed("record mission.map -o recordings/timer.play --force", "0 nonsense")
        .refuses("no input `nonsense`");
    assert_eq!(project.read("recordings/timer.play"), PLAY);
    project.feed("record mission.map -o recordings/timer.play --force", "7 timer_stop").has(0, &[]);
    assert!(project.read("recordings/timer.play").ends_with("7  timer_stop\n"));
}

#[rstest]
#[case("5 timer_stop\n4 timer_stop", "standard input:2: tick 4 comes after tick 5")]
#[case("5 timer_stop\n10 timer_stop", "standard input:2: the input on tick 10 is past the end")]
#[case("5 timer_stop\nstop", "standard input:2: expected a tick and an input")]
#[case("5 timer_stop\n6 save(a)", "standard input:2: `save` takes the name of a slot in quotes")]
#[case("5 timer_stop\n6 load(\"a\")", "standard input:2: tick 6: nothing has been saved")]
fn a_bad_line_is_refused_and_the_lines_before_it_are_kept(#[case] input: &str, #[case] text: &str) {
    let project = Project::new();
    project.feed("record mission.map -o a.play --ticks 10", input).refuses(text);
    assert!(!project.path("a.play").exists());
    project.run("convert a.play.rec a.play").has(0, &[]);
    assert!(project.read("a.play").contains("timer_stop"));
}

#[rstest]
#[case("recordings/killed.rec", "recordings/killed.rec")]
#[case("recordings/killed.play", "recordings/killed.play.rec")]
fn a_killed_recording_is_refused_and_recovered(#[case] output: &str, #[case] journal: &str) {
    let project = Project::blessed();
    let mut child = project
        .command(crate::TICKPROOF, &format!("record mission.map -o {output}"))
        .spawn()
        .unwrap();
    child
        .stdin
        .as_ref()
        .unwrap()
        .write_all(b"0 timer_start\n9000 timer_stop\n9001 timer_s")
        .unwrap();
    let recover = || project.run(&format!("convert {journal} recovered.play --force"));
    let started = Instant::now();
    while !recover().out.contains("2 inputs") {
        assert!(
            started.elapsed() < Duration::from_secs(60),
            "the inputs never reached the journal"
        );
    }
    child.kill().unwrap();
    child.wait().unwrap();

    project.run("verify").refuses("cut short");
    project.run("bless").refuses("tickproof convert");
    assert!(recover().has(0, &[]).err.contains("recovered the 2 whole inputs"));
    assert!(
        project
            .read("recovered.play")
            .ends_with("ticks: 9001\nseed: 0\n\n0     timer_start\n9000  timer_stop\n")
    );
}

#[test]
fn an_input_that_the_engine_refuses_is_not_kept() {
    let project = Project::blessed();
    let (good, bad) = ("950 timer_stop\n", "950 destroy(tag: \"nope\")\n960 timer_start\n");
    project.feed("record recordings/timer.play", bad).refuses("nope");
    project.run("verify").has(0, &["1 passed"]);

    project.feed("record recordings/timer.play", &format!("{good}{bad}")).refuses("nope");
    project.run("record recordings/timer.play.rec").has(0, &["2 inputs, 951 ticks"]);
    assert!(project.read("recordings/timer.play").ends_with("timer_stop\n"));
}
