//! `diff`, between every sort of version.

use rstest::rstest;
use serde_json::json;

use crate::project::{MAP, PLAY, Project};

/// The swap is in the work tree, and what came before it is in git, `old.map` and `old.trace`.
fn swapped() -> Project {
    let project = Project::blessed();
    project.write("old.map", MAP);
    project.write("old.trace", project.run("replay recordings/timer.play").out);
    project.commit("first");
    project.swap_tags();
    project.write("new.trace", project.run("replay recordings/timer.play").out);
    project
}

#[rstest]
#[case::contents("old.map mission.map recordings")]
#[case::revision_of_a_file("HEAD:mission.map mission.map recordings/timer.play")]
#[case::revision_of_the_suite("HEAD .")]
#[case::traces("golden/timer.trace new.trace")]
#[case::saved_replays("old.trace new.trace")]
#[case::trace_and_recording("old.trace recordings/timer.play")]
fn finds_the_swap(#[case] versions: &str) {
    let project = swapped();
    let status = project.git("status --porcelain").out;
    let changes =
        project.run(&format!("diff {versions} --json")).has(1, &[]).json()["changes"].take();
    let found: Vec<_> = changes
        .as_array()
        .unwrap()
        .iter()
        .map(|c| json!([c["class"], c["tick"], c["subjects"]]))
        .collect();
    assert_eq!(found, [json!(["reordered", 450, ["T02", "T01"]])]);
    assert_eq!(project.git("status --porcelain").out, status);
}

#[rstest]
#[case::without_the_input_that_shows_it("old.map mission.map")]
#[case::before_it_shows("old.map mission.map recordings --ticks 450")]
#[case::a_golden_and_a_saved_replay("golden/timer.trace old.trace")]
fn finds_nothing(#[case] versions: &str) {
    swapped().run(&format!("diff {versions}")).has(0, &["behave the same"]);
}

#[rstest]
#[case("HEAD~9:mission.map mission.map", "git has no revision `HEAD~9`")]
#[case("HEAD:new.map mission.map", "new.map: cannot be read: it is not in revision HEAD")]
#[case("missing.map mission.map", "missing.map: no such file, folder or git revision")]
#[case("old.trace new.trace recordings", "takes no other recordings")]
#[case("old.trace edited.trace", "edited.trace: this trace was edited")]
#[case("rules=old rules=opents", "it must be one of")]
fn refuses(#[case] versions: &str, #[case] text: &str) {
    let project = swapped();
    project.write("edited.trace", project.read("old.trace").replace("0:30", "0:31"));
    project.run(&format!("diff {versions}")).refuses(text);
}

#[rstest]
#[case("difficulty=easy difficulty=hard")]
#[case("difficulty=easy difficulty=hard mission.map")]
#[case("rules=original,difficulty=hard difficulty=hard,rules=opents")]
fn compares_settings(#[case] versions: &str) {
    let project = Project::new();
    project.edit("mission.map", "Scout,0,1,1,1", "Scout,0,1,1,0");
    project
        .run(&format!("diff {versions}"))
        .has(1, &["tick 600 (0:40)", r#""Scout" no longer fires"#]);
}

#[test]
fn a_suite_gives_a_changelog_by_trigger_and_leaves_out_other_content() {
    let project = swapped();
    project.write("recordings/early.play", PLAY.replace("30", "10"));
    project.write("recordings/other.play", PLAY.replace("mission", "other"));
    project.edit("mission.map", "<none>,Lose", "<none>,<b>*Lose*");
    project
        .run("diff old.map mission.map recordings")
        .has(1, &["Reinforce  mission.map:9", "and in 1 more", "in 2 of 2 recordings"]);
    let expected = "### Reinforce (mission.map:9)\n\n- **reordered**: \"Reinforce\" now fires before \"\\<b\\>\\*Lose\\*\"";
    project.run("diff old.map mission.map recordings --markdown").has(1, &[expected]);
}

#[test]
fn git_bisect_finds_the_commit_that_swapped() {
    let project = Project::blessed();
    project.commit("first");
    for number in 0..6 {
        project.edit("mission.map", "[Tags]", &format!("; {number}\n[Tags]"));
        if number == 3 {
            project.swap_tags();
        }
        project.commit(&format!("edit-{number}"));
    }
    project.git("tag good HEAD~6").has(0, &[]);
    for check in ["verify", "diff good ."] {
        project.git("bisect start HEAD good").has(0, &[]);
        project.git(&format!("bisect run '{}' {check}", crate::TICKPROOF)).has(0, &[]);
        assert_eq!(project.git("log -1 --format=%s refs/bisect/bad").out, "edit-3\n");
        project.git("bisect reset").has(0, &[]);
    }
}

#[test]
fn a_recording_that_an_edit_broke_does_not_hide_the_changes_in_the_rest() {
    let project = Project::new();
    project.write("recordings/tag.play", format!("{PLAY}5 damage(tag: \"G04\")\n"));
    project.commit("first");
    project.swap_tags();
    project.edit("mission.map", "G04=0,Never,T04\n", "");
    let compared = project.run("diff HEAD . --markdown");
    compared.has(2, &["**reordered**", "### Not compared", "- recordings/tag.play: "]);
    compared.refuses("tag.play:7");
}

#[test]
fn content_that_the_old_revision_lacks_is_left_out() {
    let project = Project::new();
    project.commit("first");
    project.write("new.map", MAP);
    project.write("recordings/new.play", PLAY.replace("mission.map", "new.map"));
    project.run("diff HEAD .").has(0, &["not compared recordings/new.play: its content is new"]);
    for options in ["", "--markdown", "--html page.html", "--explore"] {
        let alone = project.run(format!("diff HEAD . recordings/new.play {options}").trim());
        alone
            .has(0, &["its content is new", "No recording is of content that both versions have."]);
    }
    // The other way round, the recording has lost its content.
    project.run("diff . HEAD").refuses("new.map");
}

#[rstest]
#[case("why recordings/timer.play Lose --set rules_ini=rules.ini")]
#[case("diff rules_ini=rules.ini . recordings")]
fn a_typed_path_leads_from_the_current_folder(#[case] arguments: &str) {
    let project = Project::new();
    project.write("rules.ini", "[BuildingTypes]\n0=GAPOWR\n");
    project.run(arguments).has(0, &[]);
}
