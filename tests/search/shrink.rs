use crate::project::Project;

const CONTENT: &str = "Key: press:key -> key=1
Door: press:door key=1 after:30 -> say:open panic?trap
Trap: press:trap -> trap=1";

/// 500 ticks of noise, with these inputs among it.
fn noisy(header: &str, presses: &[(u64, &str)]) -> String {
    let line = |tick| {
        let button = presses.iter().find(|press| press.0 == tick).map_or("a", |press| press.1);
        format!("{tick} press(\"{button}\")\n")
    };
    format!("{header}\n{}", (0..500).map(line).collect::<String>())
}

tests! {
    fn a_panic_shrinks_to_the_inputs_and_ticks_that_it_needs() {
        let project = Project::new(CONTENT);
        project.record("long.play", &noisy("", &[(100, "key"), (222, "trap"), (400, "door")]));
        let before = project.read("long.play");
        let shrunk = project.json("shrink long.play", 0);
        assert_eq!(shrunk["ticks"], 31);
        let inputs = [r#"0 press("key")"#, r#"0 press("trap")"#, r#"30 press("door")"#];
        assert_eq!(project.inputs("long-shrunk.play"), inputs);
        project.run("replay long-shrunk.play", 1);
        assert_eq!(project.read("long.play"), before);
        assert!(project.run("shrink long.play", 2).contains("exists already"));
    }

    fn a_failed_expectation_shrinks_and_still_fails() {
        let project = Project::new(CONTENT);
        let header = "expect: Key fires\nexpect: Door never fires";
        project.record("long.play", &noisy(header, &[(100, "key"), (400, "door")]));
        assert_eq!(project.json("shrink long.play -o recordings/short.play", 0)["ticks"], 31);
        assert_eq!(project.inputs("recordings/short.play").len(), 2);
        assert!(project.run("verify", 1).contains("Door never fires"));
    }

    fn a_late_firing_does_not_shrink_to_one_that_never_happens() {
        let project = Project::new(CONTENT);
        project.record("long.play", &noisy("expect: Key fires by 50", &[(100, "key")]));
        project.run("shrink long.play -o short.play", 0);
        assert_eq!(project.inputs("short.play"), [r#"51 press("key")"#]);
    }

    fn an_expectation_that_the_old_version_met_keeps_the_inputs_that_met_it() {
        let project = Project::new(&CONTENT.replace("-> key=1", "-> key=2"));
        project.write("old.toy", CONTENT);
        project.record("long.play", &noisy("expect: Door fires", &[(100, "key"), (400, "door")]));
        project.run("shrink long.play --old old.toy -o short.play", 0);
        assert_eq!(project.inputs("short.play"), [r#"0 press("key")"#, r#"30 press("door")"#]);
        assert!(project.run("shrink long.play", 0).contains("it fails with no inputs at all"));
    }

    fn a_difference_shrinks_and_a_load_keeps_its_save() {
        let project = Project::new("Back: loaded press:b -> say:new");
        project.write("old.toy", "Back: loaded press:b -> say:old");
        project.record("long.play", "5 press(\"a\")\n10 save(\"s\")\n20 load(\"s\")\n90 press(\"b\")");
        assert_eq!(project.json("shrink long.play --old old.toy -o short.play", 0)["ticks"], 1);
        assert_eq!(project.inputs("short.play"), [r#"0 save("s")"#, r#"0 load("s")"#, r#"0 press("b")"#]);
        project.run("diff old.toy game.toy short.play", 1);
    }

    fn a_recording_with_nothing_wrong_is_not_shrunk() {
        let project = Project::new(CONTENT);
        project.record("fine.play", "expect: Key fires\n1 press(\"key\")");
        project.run("shrink fine.play", 2);
        project.run("shrink fine.play --old game.toy", 2);
        assert_eq!(project.files(".").len(), 2);
    }
}
