use serde_json::json;

use crate::project::Project;

const MISSION: &str = "
    Intro: after:4 -> say:hello
    Take key: press:key -> key=1
    Open door: press:door key=1 -> door=1
    Win: press:exit door=1 -> say:won end
    Time is up: after:2000 -> end
    Early bird: press:worm before:3 -> say:early
    Elite guard: hard press:gate -> say:halt
    Welcome back: loaded -> say:again
    Unwired: alarm=1 -> say:never";

tests! {
    fn init_fires_all_that_can_fire_and_leaves_a_passing_suite() {
        let project = Project::new(MISSION);
        let made = project.init();
        assert_eq!((&made["triggers"], &made["fired"], &made["dead"]), (&json!(9), &json!(8), &json!(1)));
        assert!(made["recordings"].as_array().unwrap().len() <= 5, "{made:#}");
        project.run("verify", 0);
        assert_eq!(project.json("coverage", 0)["fired"], 8);
    }

    fn the_suite_tests_the_authors_file_where_it_is() {
        let project = Project::new(MISSION);
        project.init();
        project.write("game.toy", &format!("; a comment\n{MISSION}\nNew: press:new -> say:new"));
        project.run("verify", 0);
        for (from, to) in [("after:2000", "after:2001"), (" say:halt", ""), ("door=1 ->", "door=0 ->")] {
            project.write("game.toy", &MISSION.replace(from, to));
            project.run("verify", 1);
        }
    }

    fn recordings_are_named_for_what_they_reach_and_have_only_the_inputs_needed() {
        let project = Project::new("Arm: secret:a -> armed=1\n../Big Boom!: secret:b armed=1 -> end");
        project.init();
        let names: Vec<_> = project.files("recordings").into_keys().collect();
        assert_eq!(names, ["recordings/game/big-boom.play", "recordings/game/idle.play"]);
        assert_eq!(project.inputs(&names[0]), [r#"0 press("a")"#, r#"1 press("b")"#]);
        assert!(project.read(&names[0]).contains("# fires \"Arm\"\n0 "));
    }

    fn the_result_does_not_depend_on_the_number_of_threads() {
        let suites = [1, 2, 7].map(|threads| {
            let mut project = Project::new(&format!("{MISSION}\nLuck: secret:a n=3 ->\nN: again secret:b -> n+"));
            project.threads = threads;
            project.init();
            project.files(".")
        });
        assert!(suites[0] == suites[1] && suites[1] == suites[2]);
    }

    fn a_second_init_adds_only_what_is_new_and_overwrites_nothing() {
        let content = format!("{MISSION}\nHidden: secret:z ->");
        let project = Project::new(&content);
        project.init();
        let before = project.files(".");
        assert_eq!(project.init()["recordings"], json!([]));
        assert_eq!(project.files("."), before);

        // The new trigger's name is taken, and an edit has made an old golden stale.
        let edited = content.replace("say:hello", "say:hi") + "\nIdle: press:new -> say:new";
        project.write("game.toy", &edited);
        let made = project.init();
        assert_eq!(made["recordings"].as_array().unwrap().len(), 1);
        assert_eq!(made["recordings"][0]["recording"], "recordings/game/idle-2.play");
        let after = project.files(".");
        assert!(before.iter().all(|(name, text)| name == "./game.toy" || after[name] == *text));
        project.run("verify", 1);
    }

    fn guidance_opens_a_lock_that_random_input_does_not() {
        let mut lock = "Open: pin=12 -> say:open\nWrong: again secret:c -> pin=0\n".to_owned();
        for pin in (0..12).rev() {
            let button = ["a", "b"][pin % 2];
            lock += &format!("Pin {pin}: secret:{button} pin={pin} -> pin+\n");
        }
        let project = Project::new(&lock);
        assert_eq!(project.init()["unreached"], json!([]));
        let random = project.json("init game.toy --budget 0.03 --random", 0);
        let fired = random.as_array().unwrap();
        assert!(fired.contains(&json!("Pin 0")) && !fired.contains(&json!("Open")), "{random}");
    }

    fn a_branch_inside_a_trigger_that_already_fires_is_kept() {
        let content = "Greet: press:talk -> say:plain say:royal?crown end\nCrown: press:crown -> crown=1";
        let project = Project::new(content);
        project.init();
        project.write("game.toy", &content.replace("royal", "regal"));
        project.run("verify", 1);
    }

    fn a_panic_is_shrunk_and_kept_out_of_the_suite() {
        let project = Project::new("Arm: secret:a -> armed=1\nBoom: secret:b -> panic?armed");
        let made = project.init();
        project.run("verify", 0);
        let [fault] = &made["faults"].as_array().unwrap()[..] else { panic!("{made:#}") };
        let file = fault["recording"].as_str().unwrap();
        assert_eq!(project.inputs(file), [r#"0 press("a")"#, r#"0 press("b")"#]);
        assert!(project.run(&format!("replay {file}"), 1).contains("press"));
        assert!(fault["error"].as_str().unwrap().contains("the toy broke"));
        project.init();
        assert_eq!(project.files("faults").len(), 1);
    }

    fn content_that_cannot_run_one_tick_makes_no_suite() {
        let project = Project::new("Boom: again -> panic");
        assert!(project.run("init game.toy --budget 0.01", 1).contains("the toy broke"));
        assert_eq!(project.files(".").len(), 1);
    }

    fn the_users_settings_and_length_stand() {
        let project = Project::new(MISSION);
        let made = project.json("init game.toy --budget 0.1 --set difficulty=normal --ticks 50", 0);
        let unreached = made["unreached"].as_array().unwrap().iter().map(|one| &one["subject"]);
        assert_eq!(unreached.collect::<Vec<_>>(), ["Time is up", "Elite guard", "Unwired"]);
        let recordings = made["recordings"].as_array().unwrap();
        assert!(recordings.iter().all(|made| made["ticks"].as_u64() <= Some(50)), "{made:#}");
    }

    fn a_dry_run_writes_nothing() {
        let project = Project::new(MISSION);
        assert!(project.run("init game.toy --budget 0.3 --dry-run", 0).contains("8 of 9 triggers fire"));
        assert_eq!(project.files(".").len(), 1);
    }

    fn exploring_tells_apart_versions_that_idle_alike() {
        let project = Project::new(MISSION);
        project.write("new.toy", &MISSION.replace("say:won", "say:victory"));
        project.run("diff game.toy new.toy", 0);
        let found = project.json("diff game.toy new.toy --explore --save found.play", 1);
        assert_eq!(found["changes"][0]["class"], "changed");
        assert_eq!(project.inputs("found.play").len(), 3);
        project.run("diff game.toy new.toy found.play", 1);
        project.run("diff game.toy new.toy --explore --save found.play", 2);
    }

    fn exploring_sees_a_trigger_that_only_the_old_version_has_under_another_setting() {
        let project = Project::new(MISSION);
        project.write("new.toy", &MISSION.replace("Elite guard: ", ""));
        let text = project.run("diff game.toy new.toy --explore", 1);
        assert!(text.contains("difficulty=hard") && text.contains(r#"press("gate")"#), "{text}");
    }

    fn exploring_finds_nothing_in_a_harmless_edit() {
        let project = Project::new(MISSION);
        project.write("new.toy", &format!("; a comment\n{MISSION}"));
        project.run("diff game.toy new.toy --explore --budget 0.1", 0);
    }
}
