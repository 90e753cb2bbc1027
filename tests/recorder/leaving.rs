//! Every way that the recorder can end, and what is left of the recording and the terminal.

use std::os::unix::process::ExitStatusExt;

use rustix::process::Signal;

use crate::project::{FILE, JOURNAL, Project};
use crate::terminal::Terminal;

crate::trials![
    quitting_saves_and_offers_to_bless,
    quitting_at_once_writes_nothing,
    ctrl_c_and_signals_save_and_restore_the_terminal,
    closing_the_terminal_saves,
    a_kill_loses_no_input,
    a_killed_rec_is_refused_and_then_continued,
    a_journal_does_not_replace_a_later_edit,
    a_recording_in_progress_is_left_alone,
    an_edit_made_while_recording_is_not_overwritten,
    an_engines_panic_is_shown_and_recorded,
    a_panic_while_drawing_saves_and_restores_the_terminal,
    an_abort_keeps_the_input_that_caused_it,
    ctrl_c_gets_out_of_a_stuck_engine,
];

const PLAYED: [&str; 3] = ["ticks: 90", "0 walk(right)", "40 wind(ticks: 7)"];

/// Plays `PLAYED`, by way of a branch that is taken back.
fn play(mut terminal: Terminal) -> Terminal {
    terminal.send("iwalk(right)\rg60\r").stops_on(60).send("iwalk(left)\rg40\r").stops_on(40);
    terminal.send("iwind(ticks: 7)\rg90\r").stops_on(90);
    terminal
}

fn errors(project: &Project, arguments: &[&str]) -> String {
    let output = project.run(arguments, "");
    assert_eq!(output.status.code(), Some(2));
    String::from_utf8(output.stderr).unwrap()
}

fn recovered(project: &Project) -> Vec<String> {
    assert!(project.run(&["convert", JOURNAL, "recovered.play"], "").status.success());
    project.played("recovered.play")
}

fn quitting_saves_and_offers_to_bless() {
    for (answer, verify_status) in [("y\r", 0), ("\r", 1)] {
        let project = Project::new();
        let mut terminal = play(project.record());
        terminal.send("q").see("wrote recordings/a.play (2 inputs, 90 ticks)");
        terminal.see("Bless it, writing golden/a.trace?");
        assert_eq!(project.played(FILE), PLAYED, "it is saved before the question");
        assert!(terminal.send(answer).finish().success() && terminal.is_restored());
        assert_eq!(project.run(&["verify"], "").status.code(), Some(verify_status));
    }
}

fn quitting_at_once_writes_nothing() {
    let project = Project::new();
    assert!(project.record().send("q").see("nothing is written").finish().success());
    assert!(!project.path(FILE).exists() && !project.path(JOURNAL).exists());
}

fn ctrl_c_and_signals_save_and_restore_the_terminal() {
    for signal in [None, Some(Signal::INT), Some(Signal::TERM), Some(Signal::HUP)] {
        let project = Project::new();
        let mut terminal = play(project.record());
        assert!(!terminal.is_restored());
        match signal {
            Some(signal) => terminal.signal(signal),
            None => terminal.send("ihalf typed\x03"),
        };
        assert!(terminal.finish().success() && terminal.is_restored(), "{signal:?}");
        assert_eq!(project.played(FILE), PLAYED);
        assert!(!project.path(JOURNAL).exists());
    }
}

fn closing_the_terminal_saves() {
    let project = Project::new();
    assert_ne!(play(project.record()).hang_up().finish().code(), Some(101), "it panicked");
    assert_eq!(project.played(FILE), PLAYED);
}

fn a_kill_loses_no_input() {
    let project = Project::new();
    assert_eq!(play(project.record()).signal(Signal::KILL).finish().signal(), Some(9));
    assert!(errors(&project, &["verify"]).contains("cut short"));
    assert!(errors(&project, &["record", "-o", FILE]).contains(&format!("record {JOURNAL}`")));
    assert_eq!(recovered(&project), PLAYED);

    project.open(&[JOURNAL]).stops_on(90).see("47 fire Alarm").quit();
    assert_eq!(project.played(FILE), PLAYED);
    assert!(!project.path(JOURNAL).exists());
}

fn a_killed_rec_is_refused_and_then_continued() {
    let project = Project::new();
    play(project.open(&["-o", "a.rec"])).signal(Signal::KILL).finish();
    assert!(errors(&project, &["replay", "a.rec"]).contains("cut short"));
    project.open(&["a.rec"]).stops_on(90).quit();
    assert!(project.run(&["replay", "a.rec"], "").status.success());
    assert!(project.run(&["convert", "a.rec", "a.play"], "").status.success());
    assert_eq!(project.played("a.play"), PLAYED);
}

fn a_journal_does_not_replace_a_later_edit() {
    let project = Project::new();
    play(project.record()).signal(Signal::KILL).finish();
    let journal = std::fs::File::options().append(true).open(project.path(JOURNAL)).unwrap();
    journal.set_modified(std::time::UNIX_EPOCH).unwrap();
    project.write(FILE, "written by hand");
    assert!(errors(&project, &["record", JOURNAL]).contains("has changed since"));
    assert_eq!(project.read(FILE), "written by hand");
}

fn a_recording_in_progress_is_left_alone() {
    let project = Project::new();
    let mut terminal = play(project.record());
    for arguments in [&["record", JOURNAL][..], &["record", "-o", FILE, "--force"]] {
        assert!(errors(&project, arguments).contains("is being recorded now"));
    }
    terminal.quit();
    assert_eq!(project.played(FILE), PLAYED);
}

fn an_edit_made_while_recording_is_not_overwritten() {
    let project = Project::new();
    let mut terminal = play(project.record());
    project.write(FILE, "written by hand");
    assert_eq!(terminal.send("q").see("changed during the recording").finish().code(), Some(2));
    assert_eq!(project.read(FILE), "written by hand");
    assert_eq!(recovered(&project), PLAYED);
}

fn an_engines_panic_is_shown_and_recorded() {
    let project = Project::new();
    let mut terminal = play(project.record());
    terminal.send("ibreak(panic)\r").see("tick 90: the engine panicked: the floor gave way");
    terminal.send("\x15\r,").stops_on(89).quit();
    assert_eq!(project.played(FILE), ["ticks: 91", PLAYED[1], PLAYED[2], "90 break(panic)"]);
    assert_eq!(project.run(&["replay", FILE], "").status.code(), Some(1));
}

fn a_panic_while_drawing_saves_and_restores_the_terminal() {
    let project = Project::new();
    let mut terminal = play(project.record());
    assert_eq!(terminal.send("ibreak(picture)\r").finish().code(), Some(1));
    assert!(terminal.see("the picture tore").is_restored());
    assert_eq!(project.played(FILE)[3], "90 break(picture)");
}

fn an_abort_keeps_the_input_that_caused_it() {
    let project = Project::new();
    assert_eq!(play(project.record()).send("ibreak(abort)\r").finish().signal(), Some(6));
    assert_eq!(recovered(&project)[3], "90 break(abort)");
}

fn ctrl_c_gets_out_of_a_stuck_engine() {
    let project = Project::new();
    let mut terminal = play(project.record());
    assert_eq!(terminal.send("ibreak(hang)\r\x03").finish().code(), Some(2));
    assert!(terminal.see("the engine does not answer").is_restored());
    assert_eq!(recovered(&project)[3], "90 break(hang)");
}
