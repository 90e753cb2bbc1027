use serde_json::json;

use crate::project::Project;

tests! {
    fn two_writers_of_one_variable_race() {
        let project = Project::new("A: after:5 -> x=1\nOther: after:5 -> y=1\nB: after:5 -> x=2");
        let found = project.json("races game.toy", 1);
        assert_eq!(found["pairs"], 1, "only the pair that shares a variable is tried");
        assert_eq!(found["races"], json!([{
            "tick": 5, "subjects": ["A", "B"], "firings": null, "error": null,
            "state": [{ "name": "x", "written": 2, "swapped": 1 }],
        }]));
    }

    fn a_race_that_shows_only_in_a_later_firing_gives_both_outcomes() {
        let project =
            Project::new("A: after:5 -> x=1\nB: after:5 -> x=2\nWin: after:40 x=2 ->\nReset: after:50 -> x=0");
        let text = project.run("races game.toy", 1);
        assert!(text.contains("as written  \"Win\" fires on tick 40 (0:20)"), "{text}");
        assert!(text.contains("swapped     \"Win\" does not fire, then or later"), "{text}");
    }

    fn a_firing_that_comes_a_tick_later_says_so() {
        let project = Project::new("Set: after:5 -> x=1\nSee: x=1 ->");
        let firings = &project.json("races game.toy", 1)["races"][0]["firings"];
        let written = json!([{ "subject": "See", "otherwise": 6 }]);
        assert_eq!(*firings, json!({ "tick": 5, "written": written, "swapped": [] }));
    }

    fn a_pair_that_meets_on_every_tick_of_a_long_run_is_tried_on_the_first_ones() {
        let project = Project::new("A: again -> x+\nB: again -> x+");
        let found = project.json("races game.toy --ticks 150000", 0);
        assert_eq!((&found["pairs"], &found["pairs_cut_short"]), (&json!(1), &json!(1)));
    }

    fn an_order_that_leaves_no_mark_is_no_race() {
        for content in [
            "A: after:5 -> x+\nB: after:5 -> x+",
            "A: after:5 -> x=1\nB: after:5 -> x=2\nReset: after:90 -> x=0",
            "A: after:5 -> say:one\nB: after:5 -> say:two",
            "A: after:5 -> x=1\nB: after:6 -> x=2",
        ] {
            assert_eq!(Project::new(content).json("races game.toy", 0)["races"], json!([]), "{content}");
        }
    }

    fn a_pair_is_reported_once_on_the_first_tick_that_matters() {
        let project = Project::new(
            "A: again press:a -> x=1 n+\nB: again press:a -> x=2?late\nLate: after:20 -> late=1",
        );
        project.record("a.play", "3 press(\"a\")\n30 press(\"a\")");
        let races = &project.json("races a.play", 1)["races"];
        assert_eq!((races.as_array().unwrap().len(), &races[0]["tick"]), (1, &json!(30)));
    }

    fn a_difference_that_survives_only_in_a_save_is_found() {
        let project = Project::new("A: after:5 -> x=1\nB: after:5 -> x=2\nReset: press:a -> x=0");
        project.record("a.play", "6 save(\"s\")\n7 press(\"a\")\n90 load(\"s\")");
        assert_eq!(project.json("races a.play", 1)["races"][0]["subjects"], json!(["A", "B"]));
    }

    fn an_order_that_panics_is_a_race() {
        let project = Project::new("Check: after:5 -> panic?x\nSet: after:5 -> x=1");
        assert!(project.run("races game.toy", 1).contains("stops: tick 5: the engine panicked"));
    }
}
