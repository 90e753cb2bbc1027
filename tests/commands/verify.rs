//! `verify`, `bless` and `review`.

use rstest::rstest;
use serde_json::json;

use crate::project::{MAP, PLAY, Project, finish};

#[test]
fn a_swap_names_the_tick_the_triggers_the_cause_and_the_next_command() {
    let project = Project::blessed();
    let golden = project.read("golden/timer.trace");
    project.swap_tags();
    let expected = r#"FAIL recordings/timer.play
  tick 450 (0:30)  reordered  "Reinforce" now fires before "Lose"  mission.map:9
                   because    timer_set(seconds: 30) at tick 0 -> timer expired -> "Reinforce"
  then             the runs rejoin at tick 600
  next             tickproof why recordings/timer.play Lose --tick 450

1 failed (900 ticks, 0 assumptions)
"#;
    assert_eq!(project.run("verify").has(1, &[]).out, expected);
    let result = &project.run("verify --json").has(1, &[]).json()["results"][0];
    assert_eq!(
        (&result["recording"], &result["status"]),
        (&json!("recordings/timer.play"), &json!("fail"))
    );
    let change = &result["changes"][0];
    assert_eq!(
        json!([change["class"], change["tick"], change["subjects"]]),
        json!(["reordered", 450, ["T02", "T01"]])
    );
    assert_eq!(project.read("golden/timer.trace"), golden);

    project.run("bless").has(0, &["updated golden/timer.trace"]);
    project.run("verify").has(0, &["1 passed"]);
    assert_eq!(project.read("recordings/timer.play"), PLAY);
}

#[rstest]
#[case::first_tick("recordings/timer.play", "0 timer", "0 timer_stop\n0 timer", "added", 0)]
#[case::last_tick("recordings/timer.play", "30)\n", "30)\n899 timer_stop\n", "added", 899)]
#[case::longer("recordings/timer.play", "900", "901", "changed", 900)]
#[case::shorter("recordings/timer.play", "900", "899", "changed", 899)]
#[case::delay("mission.map", "13,0,40", "13,0,41", "shifted", 600)]
#[case::drop("mission.map", "Scout,0", "Scout,1", "dropped", 600)]
#[case::parameter("mission.map", "11,0,2", "11,0,3", "changed", 450)]
#[case::new_id("mission.map", "T03", "T77", "renamed", 600)]
fn a_planted_fault_fails_with_its_class(
    #[case] file: &str,
    #[case] from: &str,
    #[case] to: &str,
    #[case] class: &str,
    #[case] tick: u64,
) {
    let project = Project::blessed();
    project.edit(file, from, to);
    let change = &project.run("verify --json").has(1, &[]).json()["results"][0]["changes"][0];
    assert_eq!(json!([change["class"], change["tick"]]), json!([class, tick]));
}

#[rstest]
#[case::comment("mission.map", "[Tags]", "; new\n\n[Tags]")]
#[case::label("mission.map", "<none>,Scout", "<none>,Разведка")]
#[case::crlf_map("mission.map", "\n", "\r\n")]
#[case::crlf_golden("golden/timer.trace", "\n", "\r\n")]
#[case::spelling(
    "recordings/timer.play",
    "timer_set(seconds: 30)",
    "\tTimer_Set( seconds:0x1e, )  # why"
)]
#[case::windows_path("recordings/timer.play", "../mission.map", "..\\MISSION.MAP")]
fn a_harmless_edit_changes_nothing(#[case] file: &str, #[case] from: &str, #[case] to: &str) {
    let project = Project::blessed();
    project.edit(file, from, to);
    let golden = project.read("golden/timer.trace");
    project.run("verify").has(0, &["1 passed"]);
    project.run("bless").has(0, &["1 unchanged"]);
    assert_eq!(project.read("golden/timer.trace"), golden);
}

#[rstest]
#[case::missing(|p: &Project| std::fs::remove_file(p.path("golden/timer.trace")).unwrap(), 1, "is missing")]
#[case::edited(|p: &Project| p.edit("golden/timer.trace", "text=2", "text=3"), 1, "its checksum is wrong")]
#[case::emptied(|p: &Project| p.write("golden/timer.trace", ""), 1, "cut short")]
#[case::cut(|p: &Project| p.write("golden/timer.trace", &p.read("golden/timer.trace")[..200]), 1, "cut short")]
#[case::merged(|p: &Project| p.edit("golden/timer.trace", "tick 450", "=======\ntick 450"), 1, "merge conflict")]
#[case::orphan(|p: &Project| p.write("golden/a/gone.trace", ""), 1, "golden/a/gone.trace")]
#[case::one_stem(|p: &Project| p.write("recordings/timer.rec", ""), 2, "has the same stem")]
#[case::no_recordings(|p: &Project| std::fs::remove_file(p.path("recordings/timer.play")).unwrap(), 2, "no recordings")]
#[case::no_folder(|p: &Project| std::fs::remove_dir_all(p.path("recordings")).unwrap(), 2, "no such file")]
#[case::no_content(|p: &Project| std::fs::remove_file(p.path("mission.map")).unwrap(), 2, "mission.map: no such file")]
#[case::misspelt_input(|p: &Project| p.edit("recordings/timer.play", "_set", "_sat"), 2, "timer.play:6: there is no input")]
#[case::misspelt_field(|p: &Project| p.edit("recordings/timer.play", "30", "30, x: 1"), 2, "`x`")]
#[case::misspelt_setting(|p: &Project| p.edit("recordings/timer.play", "900", "900\nset: dificulty=easy"), 2, "did you mean `difficulty`")]
#[case::empty_slot(|p: &Project| p.edit("recordings/timer.play", "30)", "30)\n9 load(\"a\")"), 2, "timer.play:7: tick 9: nothing has been saved")]
fn nothing_passes_falsely(#[case] harm: fn(&Project), #[case] code: i32, #[case] text: &str) {
    let project = Project::blessed();
    harm(&project);
    let ran = project.run("verify");
    match code {
        1 => drop(ran.has(1, &[text])),
        _ => ran.refuses(text),
    }
}

#[test]
fn prune_removes_only_goldens_without_a_recording() {
    let project = Project::blessed();
    project.write("golden/gone.trace", "");
    project.run("bless").has(0, &["1 golden without a recording"]);
    assert!(project.path("golden/gone.trace").exists());
    project.run("bless --prune").has(0, &["removed golden/gone.trace"]);
    project.run("verify").has(0, &["1 passed"]);
}

#[test]
fn a_recording_finds_its_golden_from_any_folder() {
    let project = Project::blessed();
    for (folder, path) in
        [("recordings", "timer.play"), ("recordings", "."), ("golden", "../recordings"), (".", ".")]
    {
        let mut command = project.command(crate::TICKPROOF, &format!("verify {path}"));
        finish(command.current_dir(project.path(folder)), "").has(0, &["1 passed"]);
    }
}

fn with_many(count: u32) -> Project {
    let project = Project::new();
    for seconds in 1..count {
        project.write(
            &format!("recordings/r{seconds}.play"),
            PLAY.replace("30", &seconds.to_string()),
        );
    }
    project.run("bless").has(0, &[&format!("{count} created")]);
    project
}

#[test]
fn shards_share_out_every_recording_once() {
    let project = with_many(7);
    let names = |arguments: &str| {
        let results =
            project.run(&format!("verify --json {arguments}")).has(0, &[]).json()["results"].take();
        results
            .as_array()
            .unwrap()
            .iter()
            .map(|result| result["recording"].to_string())
            .collect::<Vec<_>>()
    };
    let mut shared = [names("--shard 1/3"), names("--shard 2/3"), names("--shard 3/3")].concat();
    shared.sort();
    assert_eq!(shared, names(""));
    project.run("verify --shard 0/3").refuses("I from 1 to N");
}

#[test]
fn many_failures_fit_a_screen_and_are_one_question() {
    let project = with_many(40);
    project.swap_tags();
    assert!(project.run("verify").has(1, &["40 failed"]).out.lines().count() <= 24);
    assert_eq!(project.run("verify --all").out.matches("now fires before").count(), 40);

    project
        .feed("review", "r\n")
        .has(1, &["Cause 1 of 1, in 40 recordings", "0 accepted, 40 rejected"]);
    project.feed("review", "").has(1, &["40 skipped"]);
    project.feed("review", "what\na\n").has(0, &["40 accepted"]);
    project.run("verify").has(0, &["40 passed"]);
}

#[test]
fn review_writes_only_the_accepted_cause() {
    let project = with_many(3);
    project.write("recordings/idle.play", PLAY.replace("0 timer_set(seconds: 30)", ""));
    project.run("bless");
    project.swap_tags();
    project.edit("mission.map", "13,0,40", "13,0,41");
    project
        .feed("review", "a\ns\n")
        .has(1, &["Cause 2 of 2, in 1 recording", "3 accepted, 0 rejected, 1 skipped"]);
    project.run("verify").has(1, &["FAIL recordings/idle.play", "3 passed"]);
}

#[test]
fn a_label_stays_text_in_the_terminal_and_in_xml() {
    let project = Project::blessed();
    project.swap_tags();
    project.edit("mission.map", "<none>,Reinforce", "<none>,</failure>\x1b[2J\x07&");
    for command in [
        "verify --junit out/report.xml",
        "replay recordings/timer.play",
        "inspect mission.map --source",
        "why recordings/timer.play T02",
    ] {
        let ran = project.run(&format!("{command} --color always"));
        ran.has(i32::from(command.starts_with("verify")), &[r"\u{1b}[2J\u{7}"]);
        assert!(!ran.out.contains("\x1b[2J") && !ran.out.contains('\x07'), "{command}");
    }
    let xml = project.read("out/report.xml");
    assert!(xml.contains(r#"tests="1""#) && xml.contains(r#"failures="1""#), "{xml}");
    assert_eq!((xml.matches("</failure>").count(), xml.contains('\x1b')), (1, false));
}

#[test]
fn colour_respects_no_color() {
    let project = Project::blessed();
    let is_coloured = |variables: &[(&str, &str)]| {
        let mut command = project.command(crate::TICKPROOF, "verify");
        finish(command.envs(variables.iter().copied()), "").out.contains('\x1b')
    };
    assert!(!is_coloured(&[]));
    assert!(is_coloured(&[("CLICOLOR_FORCE", "1")]));
    assert!(!is_coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn a_failure_says_whether_the_content_or_the_inputs_changed() {
    let project = Project::blessed();
    project.commit("first");
    project.swap_tags();
    project.commit("swap");
    project.run("verify").has(1, &["the content, mission.map, changed and the recording did not"]);
    project.write("mission.map", MAP);
    project.edit("recordings/timer.play", "30", "31");
    project.run("verify").has(1, &["since the golden was committed, the recording changed"]);
}

#[test]
fn another_model_revision_is_named_but_not_compared() {
    let project = Project::blessed();
    let golden = project.read("golden/timer.trace");
    let revision = golden.lines().find(|line| line.starts_with("revision")).unwrap();
    let body = golden[..golden.find("checksum").unwrap()].replace(revision, "revision: 0");
    project.write(
        "golden/timer.trace",
        format!("{body}checksum: {}\n", &blake3::hash(body.as_bytes()).to_hex()[..32]),
    );
    project.run("verify").has(0, &[]);
    project.swap_tags();
    project
        .run("verify")
        .has(1, &["the tiberian-sun model changed since this golden was made: revision 0"]);
}

#[rstest]
#[case("verify --html", "recordings/timer.play")]
#[case("verify --junit", "golden/timer.trace")]
#[case("replay mission.map --html", "mission.map")]
#[case("diff mission.map mission.map --html", "mission.map")]
fn a_report_replaces_only_another_report(#[case] command: &str, #[case] file: &str) {
    let project = Project::blessed();
    let before = project.read(file);
    project.run(&format!("{command} {file}")).refuses("is not a report");
    assert_eq!(project.read(file), before);
    for _ in 0..2 {
        project.run(&format!("{command} report")).has(0, &[]);
    }
}
