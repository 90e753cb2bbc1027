//! Faults planted in the project's own missions, against the goldens that are committed.

use std::path::Path;

use rstest::rstest;
use serde_json::Value;

use crate::mission::{Mission, VOLATILE, mission};
use crate::project::{Project, Ran, finish};

/// A copy of one mission's folder of recordings, with its goldens.
pub fn copy_of(mission: &str) -> Project {
    let project = Project::new();
    for folder in ["recordings", "golden"].map(|top| format!("{top}/{mission}")) {
        for file in Path::new(env!("CARGO_MANIFEST_DIR")).join(&folder).read_dir().unwrap() {
            let file = file.unwrap();
            let text = std::fs::read_to_string(file.path()).unwrap().replace('\r', "");
            project.write(&format!("{folder}/{}", file.file_name().display()), text);
        }
    }
    project
}

pub fn run(project: &Project, arguments: &str) -> Ran {
    finish(&mut project.command(env!("CARGO_BIN_EXE_tickproof"), arguments), "")
}

const LOSE_THEN_REINFORCE: &str = "02000003=2,Lose,01000003\n02000004=2,Reinforce,01000004\n";
const REINFORCE_THEN_LOSE: &str = "02000004=2,Reinforce,01000004\n02000003=2,Lose,01000003\n";

#[rstest]
#[case::first_tick("outpost/raid", &[("Nod,Landing,Dusk", "Nod,<none>,Dusk"), ("Nod,<none>,The raiders", "Nod,Dusk,The raiders"), ("Start,Dusk", "Start,Landing")], "reordered", 0, "Dusk")]
#[case::last_tick("bridge/last-tick", &[(LOSE_THEN_REINFORCE, REINFORCE_THEN_LOSE)], "reordered", 60, "01000004")]
#[case::swap("bridge/late-timer", &[(LOSE_THEN_REINFORCE, REINFORCE_THEN_LOSE)], "reordered", 450, "01000004")]
#[case::delay("bridge/late-timer", &[("=1,13,0,2 ", "=1,13,0,3 ")], "shifted", 30, "01000001")]
#[case::drop("bridge/late-timer", &[("Reinforce,0,", "Reinforce,1,")], "dropped", 450, "01000004")]
#[case::a_tag_that_now_dies_drops_the_next("bridge/late-timer", &[("=2,Lose", "=0,Lose")], "dropped", 450, "01000004")]
#[case::another_parameter("bridge/late-timer", &[("01000003=2,11,0,2,", "01000003=2,11,0,9,")], "changed", 450, "01000003")]
fn a_planted_fault_fails_with_its_class(
    #[case] recording: &str,
    #[case] edits: &[(&str, &str)],
    #[case] class: &str,
    #[case] tick: u64,
    #[case] subject: &str,
) {
    let mission = recording.split('/').next().unwrap();
    let (project, verify) =
        (copy_of(mission), format!("verify --json recordings/{recording}.play"));
    run(&project, &verify).has(0, &[]);
    for (from, to) in edits {
        project.edit(&format!("recordings/{mission}/{mission}.map"), from, to);
    }
    let report: Value = serde_json::from_str(&run(&project, &verify).has(1, &[]).out).unwrap();
    let first = &report["results"][0]["changes"][0];
    assert_eq!((&first["class"], &first["tick"]), (&class.into(), &tick.into()), "{report:#}");
    assert!(first["subjects"].as_array().unwrap().contains(&subject.into()), "{report:#}");
}

#[test]
fn the_swap_is_reported_in_the_authors_names() {
    let project = copy_of("bridge");
    project.edit("recordings/bridge/bridge.map", LOSE_THEN_REINFORCE, REINFORCE_THEN_LOSE);
    let expected = [
        "tick 450",
        "\"Reinforce\" now fires before \"Lose\"",
        "timer_set(seconds: 30)",
        "timer expired",
    ];
    run(&project, "verify recordings/bridge/late-timer.play").has(1, &expected);
}

#[rstest]
#[case::a_comment("[Events]\n", "; a note\n\n[Events] ; and another\n")]
#[case::a_triggers_label(",Alarm,", ",Sirens,")]
#[case::a_variables_label("1=Guards alerted", "1=Alert")]
#[case::a_teams_label("[Raiders]\n", "[Raiders]\nName=Buggies\n")]
#[case::crlf("\n", "\r\n")]
#[case::junk_in_a_field_that_the_action_ignores("1,27,0,120,0,0,0,0,A", "1,27,0,120,7,7,7,7,ZZ")]
#[case::an_unrelated_object(
    "[Units]\n",
    "[Units]\n9=Nod,BIKE,256,5,5,0,Guard,None,0,-1,0,-1,1,0\n"
)]
#[case::an_unrelated_trigger(
    "[Houses]\n",
    "[Triggers]\nNew=GDI,<none>,New,0\n[Events]\nNew=1,36,0,9\n[Tags]\nNewTag=0,New,New\n[Houses]\n"
)]
fn a_harmless_edit_changes_nothing(#[case] from: &str, #[case] to: &str) {
    let project = copy_of("bridge");
    project.edit("recordings/bridge/bridge.map", from, to);
    run(&project, "verify recordings/bridge").has(0, &[]);
}

#[rstest]
fn the_projects_missions_are_sound_and_init_fires_all_their_triggers(
    #[values("bridge", "outpost")] mission: &str,
) {
    let (project, map) = (copy_of(mission), format!("recordings/{mission}/{mission}.map"));
    run(&project, &format!("lint {map}")).has(0, &[]);
    let report = run(&project, &format!("init {map} --dry-run --json --budget 0.02"));
    let report: Value = serde_json::from_str(&report.has(0, &[]).out).unwrap();
    assert_eq!(report["fired"], report["triggers"], "{report:#}");
}

#[test]
fn init_follows_a_chain_longer_than_one_plan() {
    let link = |all: Mission, n| {
        let all = all.disabled(&format!("Link{n}"), VOLATILE, "6", &format!("53:Link{}", n + 1));
        all.vehicle("Nod", &format!("Link{n}"))
    };
    let project = Project::new();
    project.write("mission.map", (0..70).rfold(mission(), link).at(1, "Start", "53:Link0").text);
    let report = run(&project, "init mission.map --dry-run --json --budget 0.1");
    let report: Value = serde_json::from_str(&report.has(0, &[]).out).unwrap();
    assert_eq!(report["fired"], 71, "{report:#}");
}
