use serde_json::json;

use crate::project::Project;

const CONTENT: &str = "Key: press:key -> key=1
Door: press:door key=1 -> say:open
Bell: press:bell -> say:ding
Unwired: alarm=1 -> say:never";

tests! {
    fn coverage_separates_the_dead_from_the_unreached() {
        let project = Project::new(CONTENT);
        project.record("recordings/a.play", "3 press(\"key\")");
        project.record("recordings/b/b.play", "7 press(\"door\")\n8 press(\"bell\")");
        let coverage = project.json("coverage", 0);
        assert_eq!((&coverage["triggers"], &coverage["fired"]), (&json!(4), &json!(2)));
        let [door, unwired] = &coverage["unreached"].as_array().unwrap()[..] else { panic!() };
        assert_eq!(*door, json!({
            "subject": "Door", "label": "Door", "location": "game.toy:2", "content": "game.toy",
            "dead": false, "reason": "`key=1` did not hold", "recording": "recordings/b/b.play", "tick": 7,
        }));
        assert_eq!((&unwired["dead"], &unwired["rule"]), (&json!(true), &json!("never-set")));
        assert_eq!(project.json("coverage recordings/a.play", 0)["fired"], 1);
    }

    fn a_minimum_counts_only_triggers_that_can_fire() {
        let project = Project::new(CONTENT);
        project.record("recordings/a.play", "3 press(\"key\")\n8 press(\"bell\")");
        assert!(project.run("coverage --min 66", 0).contains("2 of 4 triggers fire (66% of the 3 that can)"));
        project.run("coverage --min 67", 1);
    }

    fn an_empty_suite_or_a_broken_recording_has_no_coverage() {
        let project = Project::new(CONTENT);
        project.run("coverage", 2);
        project.record("recordings/a.play", "3 press(\"jammed\")");
        assert!(project.run("coverage", 2).contains("a.play:3"));
    }

    fn lint_gives_the_place_the_reason_and_the_fix() {
        let project = Project::new(CONTENT);
        assert_eq!(
            project.run("lint game.toy", 1),
            "never-set \"Unwired\"  game.toy:4\n  nothing sets `alarm`\n  fix: set `alarm` in some trigger\n\n\
             1 finding: 1 never-set\n"
        );
        let finding = &project.json("lint game.toy", 1)["findings"][0];
        assert_eq!((&finding["subject"], &finding["location"]), (&json!("Unwired"), &json!("game.toy:4")));
        assert_eq!(project.json("lint game.toy --allow never-set", 0), json!({ "findings": [] }));
    }

    fn a_missing_file_fails_lint_and_hides_no_finding() {
        let project = Project::new(CONTENT);
        assert!(project.run("lint gone.toy game.toy", 2).contains("Unwired"));
        assert!(project.run("lint gone.toy", 2).contains("no such file"));
    }

    fn a_label_cannot_drive_the_terminal() {
        let project = Project::new("Red\u{1b}[31m: alarm=1 ->\nBell\u{7}: press:a ->");
        for (command, status) in [("lint game.toy", 1), ("init game.toy --budget 0.01", 0), ("coverage", 0)] {
            let text = project.run(&format!("{command} --color always"), status);
            assert!(!text.contains("Red\u{1b}") && text.contains("Red\\u{1b}"), "{text}");
        }
        assert!(project.files("recordings").values().all(|text| !text.contains('\u{7}')));
    }
}
