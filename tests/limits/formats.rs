//! Recordings and goldens.

use rstest::rstest;

use crate::project::{PLAY, Project};

const END: &str = "18446744073709551615";

#[rstest]
#[case::ticks("ticks: 900", "ticks: END", "over the limit")]
#[case::past_the_integer("ticks: 900", "ticks: END0", "takes a whole number")]
#[case::input("0 timer", "END timer", "at most 1000000000 ticks")]
#[case::input_of_an_open_run("ticks: 900\n\n0", "END", "at most 1000000000 ticks")]
fn a_tick_at_the_integers_end_is_refused(#[case] from: &str, #[case] to: &str, #[case] why: &str) {
    let project = Project::new();
    project.edit("recordings/timer.play", from, &to.replace("END", END));
    project.run("bless").refuses(why);
}

#[rstest]
fn no_option_overflows_at_the_integers_end(
    #[values(
        "replay recordings/timer.play --from",
        "replay recordings/timer.play --to",
        "replay recordings/timer.play --state",
        "replay recordings/timer.play --seed",
        "why recordings/timer.play Lose --tick",
        "why recordings/timer.play Never --tick",
        "check --ticks",
        "races mission.map --ticks",
        "init mission.map --ticks",
        "diff mission.map mission.map --ticks"
    )]
    command: &str,
) {
    Project::new().run(&format!("{command} {END}"));
}

#[test]
fn an_expectation_can_name_the_last_tick_there_is() {
    let project = Project::new();
    project.edit("recordings/timer.play", "\n\n", &format!("\nexpect: Lose fires by {END}\n"));
    project.run("bless").has(0, &["1 created"]);
}

#[rstest]
fn a_deeply_nested_input_is_refused(#[values("(", "[", "Some(", "/*", "{")] opener: &str) {
    let project = Project::new();
    let input = format!("1 timer_set(extra: {}", opener.repeat(200_000));
    project.write("recordings/timer.play", PLAY.to_owned() + &input);
    let ran = project.run("replay recordings/timer.play");
    ran.refuses("timer.play:7");
    assert!(ran.err.len() < 2000, "the error quotes {} bytes", ran.err.len());
}

#[rstest]
fn a_file_past_the_size_limit_is_not_read(
    #[values("mission.map", "recordings/timer.play")] name: &str,
) {
    let project = Project::new();
    std::fs::File::create(project.path(name)).unwrap().set_len(1 << 36).unwrap();
    project.run("bless").refuses("limit of 256 MiB");
}

#[test]
fn endless_content_is_not_read() {
    let project = Project::new();
    project.edit("recordings/timer.play", "../mission.map", "/dev/zero");
    project.run("bless").refuses("not an ordinary file");
}

#[test]
fn content_at_a_very_long_path_is_not_searched_for() {
    let project = Project::new();
    project.edit("recordings/timer.play", "../", &"a/../b/".repeat(200_000));
    project.run("bless").refuses("cannot be read");
}

#[test]
fn a_huge_length_in_a_rec_is_not_believed() {
    let project = Project::new();
    project.write("a.rec", [b"tickproof rec\0\x01\0", &[0xff; 8][..], b"\x7f"].concat());
    project.run("replay a.rec").refuses("cut short");
}

#[rstest]
#[case::ticks("END", "tick 1", "at most 1000000000 ticks")]
#[case::tick("9", "tick END", "out of order")]
#[case::repeat("9", "tick 0 to END every END", "out of order")]
#[case::no_step("9", "tick 0 to 8 every 0", "expected a tick")]
fn a_trace_with_a_wild_tick_is_refused(#[case] ticks: &str, #[case] tick: &str, #[case] why: &str) {
    let project = Project::new();
    let trace = format!(
        "tickproof trace 1\nengine: e\nrevision: 1\nticks: {ticks}\n{tick} 0\n  a fire b\ndigest: 0\n"
    );
    project.write("a.trace", trace.replace("END", END));
    project.run("diff a.trace a.trace").refuses(why);
}

#[test]
fn an_endless_line_of_a_trace_is_refused() {
    let project = Project::new();
    std::fs::File::create(project.path("a.trace")).unwrap().set_len(1 << 36).unwrap();
    project.run("diff a.trace a.trace").refuses("limit of 64 MiB");
}
