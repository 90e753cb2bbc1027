//! Tests `Harness::test` by running this same program as a user's test file in a scratch project.

#[path = "support/project.rs"]
mod project;

use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};
use project::{PLAY, Project, Ran, finish};

const AS_USER: &str = "TICKPROOF_AS_USERS_TEST_FILE";
const BLESS: (&str, &str) = ("TICKPROOF_BLESS", "1");

fn cargo_test(project: &Project, arguments: &str, variables: &[(&str, &str)]) -> Ran {
    let mut command = project.command(std::env::current_exe().unwrap(), arguments);
    finish(command.env(AS_USER, "1").envs(variables.iter().copied()), "")
}

fn blessed() -> Project {
    let project = Project::new();
    cargo_test(&project, "", &[BLESS]).has(0, &["1 passed"]);
    project
}

fn a_swap_fails_and_says_which_trigger_now_fires_first() {
    let project = blessed();
    cargo_test(&project, "", &[]).has(0, &["test recordings/timer.play ... ok"]);
    project.swap_tags();
    cargo_test(&project, "", &[]).has(101, &["tick 450", r#""Reinforce" now fires before "Lose""#]);
}

fn a_new_recording_is_a_test_with_no_rebuild() {
    let project = blessed();
    project.write("recordings/deep/new.play", PLAY.replace("../", "../../"));
    let listed = "recordings/deep/new.play: test\nrecordings/timer.play: test\n";
    assert_eq!(cargo_test(&project, "--list --format terse", &[]).out, listed);
    cargo_test(&project, "", &[])
        .has(101, &["golden/deep/new.trace is missing", "1 passed; 1 failed"]);
    cargo_test(&project, "--exact recordings/timer.play", &[]).has(0, &["1 passed"]);
}

fn nothing_is_written_under_ci() {
    let project = Project::new();
    cargo_test(&project, "", &[BLESS, ("CI", "true")]).has(101, &["is ignored, because CI is set"]);
    assert!(!project.path("golden").exists());
}

fn an_empty_suite_and_a_golden_with_no_recording_fail() {
    let project = blessed();
    project.write("golden/gone.trace", project.read("golden/timer.trace"));
    cargo_test(&project, "", &[]).has(101, &["golden/gone.trace", "its recording is gone"]);
    std::fs::remove_file(project.path("recordings/timer.play")).unwrap();
    cargo_test(&project, "", &[]).has(101, &["there are no recordings here"]);
}

macro_rules! trials {
    ($($test:ident),*) => {
        vec![$(Trial::test(stringify!($test), || {
            $test();
            Ok(())
        })),*]
    };
}

fn main() -> ExitCode {
    if std::env::var_os(AS_USER).is_some() {
        return tickproof::Harness::builtin().test();
    }
    let trials = trials![
        a_swap_fails_and_says_which_trigger_now_fires_first,
        a_new_recording_is_a_test_with_no_rebuild,
        nothing_is_written_under_ci,
        an_empty_suite_and_a_golden_with_no_recording_fail
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
