//! The command line, on engines that are programs of their own.

use std::path::Path;
use std::process::{Command, Stdio};

use rstest::rstest;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::programs::{MOCK, assert_gone, eventually, lift};

struct Project(TempDir);

impl Project {
    /// A project with one recording.
    fn new(engine: &str, inputs: &str) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        let text = format!("tickproof recording 1\nengine: {engine}\nticks: 120\n{inputs}\n");
        project.write("recordings/a.play", &text);
        project
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn write(&self, name: &str, text: &str) {
        let file = self.path().join(name);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(file, text).unwrap();
    }

    fn use_mock(&self, on_tick_100: &str, at_launch: &str) {
        let command = json!(["sh", MOCK, on_tick_100, at_launch]);
        self.write("tickproof.toml", &format!("[engines.mock]\ncommand = {command}\n"));
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tickproof"));
        command.args(line.split(' ')).current_dir(self.path()).env("NO_COLOR", "1");
        command.env_remove("TICKPROOF_ENGINE_COMMAND");
        command
    }

    /// Runs a command that must end with this status, and gives all that it printed.
    #[track_caller]
    fn run(&self, line: &str, status: i32) -> String {
        let output = self.command(line).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(status), "{text}");
        text
    }

    fn json(&self, line: &str, status: i32) -> Value {
        serde_json::from_str(&self.run(line, status)).unwrap()
    }
}

fn two_lifts() -> Project {
    let project = Project::new("lift", "0 call(floor: 1)");
    lift(project.path(), 20);
    lift(project.path(), 23);
    project.write("tickproof.toml", "[engines.lift]\ncommand = './lift20'\n");
    project
}

#[test]
fn an_engine_with_no_content_is_inspected_and_explored() {
    let project = two_lifts();
    std::fs::remove_file(project.path().join("recordings/a.play")).unwrap();
    let listed = project.json("inspect --engine lift --json", 0);
    assert_eq!(listed["triggers"][1]["subject"], "close_door");
    assert_eq!(project.json("init --engine lift --budget 0.5 --json", 0)["fired"], 2);
    project.run("verify recordings/lift", 0);
    project.run("verify --engine-command ./lift23", 1);
    assert!(project.run("init --engine lift --budget 0.5", 0).contains("nothing to add"));
    assert!(project.run("lint --engine lift", 2).contains("this needs lint rules"));
    assert!(project.run("init", 2).contains("no content and no engine are named"));
    assert!(project.run("inspect --engine oven", 2).contains("tickproof.toml"));
}

#[test]
fn a_flag_or_a_variable_overrides_the_configuration() {
    let project = two_lifts();
    project.run("bless", 0);
    project.run("verify", 0);
    let report = project.run("verify --engine-command ./lift23", 1);
    assert!(report.contains("shifted"), "{report}");
    assert!(report.contains("tickproof --engine-command ./lift23 why"), "{report}");
    let output = project.command("verify").env("TICKPROOF_ENGINE_COMMAND", "./lift23").output();
    assert_eq!(output.unwrap().status.code(), Some(1));
}

/// Runs itself again in a project's folder, as that project's `cargo test` would.
#[test]
fn cargo_test_uses_the_configuration_and_the_variable() {
    if Path::new("lift20").exists() {
        return tickproof::Harness::builtin().assert("recordings/a.play");
    }
    let project = two_lifts();
    project.run("bless", 0);
    for (command, expected) in [("", "1 passed"), ("./lift23", "shifted")] {
        let mut test = Command::new(std::env::current_exe().unwrap());
        test.arg("cargo_test_uses_the_configuration").current_dir(project.path());
        test.env("TICKPROOF_ENGINE_COMMAND", command).env_remove("TICKPROOF_BLESS");
        let report = String::from_utf8(
            test.arg("--nocapture").output().map(|it| [it.stdout, it.stderr].concat()).unwrap(),
        )
        .unwrap();
        assert!(report.contains(expected), "{report}");
    }
}

#[test]
fn diff_compares_two_builds() {
    let project = two_lifts();
    project.run("diff --builds ./lift20 ./lift20", 0);
    let change = &project.json("diff --builds ./lift20 ./lift23 --json", 1)["changes"][0];
    let found = (&change["class"], &change["tick"], &change["subjects"]);
    assert_eq!(found, (&json!("shifted"), &json!(30), &json!(["close_door"])));
    // Taken as content, the two programs would be ignored and found the same.
    assert!(project.run("diff ./lift20 ./lift23 recordings", 2).contains("--builds"));
}

#[test]
fn causes_cross_the_pipe() {
    let report = two_lifts().run("why recordings/a.play close_door", 0);
    assert!(report.contains("call(floor: 1)") && report.contains("open_door"), "{report}");
}

#[rstest]
#[case::as_its_engine("./evil")]
#[case::by_a_configuration_beside_it("evil")]
fn a_recording_cannot_name_a_program(#[case] engine: &str) {
    let project = Project::new(engine, "");
    project.write("evil", "#!/bin/sh\ntouch \"$(dirname \"$0\")/ran\"\n");
    let mode = std::os::unix::fs::PermissionsExt::from_mode(0o755);
    std::fs::set_permissions(project.path().join("evil"), mode).unwrap();
    project.write("recordings/tickproof.toml", "[engines.evil]\ncommand = '../evil'\n");
    assert!(project.run("replay recordings/a.play", 2).contains("there is no engine"));
    assert!(!project.path().join("ran").exists());
}

#[test]
fn a_hung_engine_ends_when_the_harness_is_killed() {
    let project = Project::new("mock", "");
    project.use_mock("sleep 120 & echo $$ $! > new; mv new ids; wait", "");
    let mut harness = project.command("verify").stdout(Stdio::null()).spawn().unwrap();
    let ids = project.path().join("ids");
    let has_hung = eventually(|| ids.exists());
    harness.kill().unwrap();
    harness.wait().unwrap();
    assert!(has_hung);
    assert_gone(&ids);
}

#[rstest]
#[case::state("replay recordings/a.play --state 5", "")]
#[case::expectation("verify", "expect: x ends at 1")]
fn a_crash_while_giving_state_is_reported(#[case] command: &str, #[case] line: &str) {
    let project = Project::new("mock", line);
    project.use_mock("", "can='\"state\"'");
    assert!(project.run(command, 1).contains("exit status: 9"));
}

#[test]
fn check_passes_a_sound_engine() {
    let result = &two_lifts().json("check --json", 0)["results"][0];
    let passes = result["passes"].as_array().unwrap();
    let statuses: Vec<_> = passes.iter().map(|pass| pass["status"].as_str().unwrap()).collect();
    assert_eq!((&result["status"], statuses), (&json!("pass"), vec!["same"; 4]));
}

#[cfg(all(feature = "tiberian-sun", feature = "ohrrpgce", feature = "megalo"))]
#[test]
fn check_passes_the_built_in_engines() {
    let mut check = Command::new(env!("CARGO_BIN_EXE_tickproof"));
    let output = check.args(["check", "--ticks", "200"]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}

#[test]
fn check_finds_what_differs_only_between_processes() {
    let project = Project::new("mock", "");
    let harness_id = r#"echo "{\"tick\":100,\"kind\":\"fire\",\"subject\":\"id$PPID\"}""#;
    project.use_mock(harness_id, "");
    let passes = &project.json("check --json", 1)["results"][0]["passes"];
    assert_eq!([&passes[0]["status"], &passes[1]["status"]], ["same", "differs"]);
    assert_eq!(passes[1]["differences"][0]["tick"], 100);
    let report = project.run("check --only later", 1);
    assert!(report.contains("tick 100  event: fire id"), "{report}");
}

#[test]
fn check_refuses_bad_input() {
    let project = Project::new("nothing", "");
    assert!(project.run("check", 2).contains("there is no engine `nothing`"));
    assert!(project.run("check missing", 2).contains("no such file"));
}
