//! Kills, full disks and two commands at once lose no file and pass nothing falsely.

use std::io::Write;
use std::process::Stdio;
use std::time::Instant;

use tickproof::Recording;

use crate::TICKPROOF;
use crate::project::{Project, finish};

/// Half of these kills are of `record`, and half of `bless`.
const KILLS: u32 = 200;

/// A golden of several blocks, as it was, and as `bless` will now make it.
fn stale() -> (Project, String, String) {
    let project = Project::new();
    project.edit("mission.map", "T01=1,14,0,0\nT02=1,14,0,0", "T01=1,8,0,0\nT02=1,51,0,0");
    project.edit("mission.map", "T03=1,13,0,40", "T03=1,13,0,1");
    project.edit("mission.map", "G03=0", "G03=2");
    project.edit("recordings/timer.play", "900", "5000");
    project.run("bless").has(0, &[]);
    let old = project.read("golden/timer.trace");
    project.swap_tags();
    project.run("bless").has(0, &["1 updated"]);
    let new = project.read("golden/timer.trace");
    assert!(new.len() > 64 << 10, "{}", new.len());
    project.write("golden/timer.trace", &old);
    (project, old, new)
}

/// Runs a command whole to learn its time, and then kills it at moments spread over that time.
fn kill_throughout(project: &Project, arguments: &str, input: &str, mut inspect: impl FnMut()) {
    let start = || {
        let mut child =
            project.command(TICKPROOF, arguments).stdout(Stdio::null()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child
    };
    let started = Instant::now();
    assert!(start().wait().unwrap().success());
    let whole = started.elapsed();
    inspect();
    for moment in 0..KILLS / 2 {
        let mut child = start();
        std::thread::sleep(whole * moment * 2 / KILLS);
        child.kill().unwrap();
        child.wait().unwrap();
        inspect();
    }
}

#[test]
fn a_killed_bless_leaves_the_old_golden_or_the_new() {
    let (project, old, new) = stale();
    kill_throughout(&project, "bless", "", || {
        assert!([&old, &new].contains(&&project.read("golden/timer.trace")));
        project.write("golden/timer.trace", &old);
    });
    project.run("verify").has(1, &["1 failed ("]);
}

#[test]
fn a_killed_record_leaves_a_whole_recording_or_a_journal_that_is_refused() {
    let project = Project::new();
    let input: String =
        (0..400).map(|tick| format!("{tick} timer_set(seconds: {tick})\n")).collect();
    let inputs = |text: String| text.lines().filter(|line| line.contains("timer_set")).count();
    kill_throughout(&project, "record mission.map -o a.play", &input, || {
        if project.path("a.play").exists() {
            assert_eq!(inputs(Recording::open(project.path("a.play")).unwrap().to_string()), 400);
        }
        if project.path("a.play.rec").exists() {
            match Recording::open(project.path("a.play.rec")) {
                Ok(whole) => assert_eq!(inputs(whole.to_string()), 400),
                Err(error) => assert!(error.to_string().contains("`tickproof convert"), "{error}"),
            }
        }
        for file in ["a.play", "a.play.rec"] {
            std::fs::remove_file(project.path(file)).ok();
        }
    });
}

/// A limit on file size makes writes fail part-way, as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk_is_an_error_and_loses_nothing() {
    let (project, old, _) = stale();
    let run = |arguments: &str, input: &str| {
        let script =
            format!("-c 'trap \"\" XFSZ; ulimit -f 2; exec \"$0\" {arguments}' '{TICKPROOF}'");
        finish(&mut project.command("sh", &script), input)
    };
    run("bless", "").refuses("golden/timer.trace: cannot be written");
    assert_eq!(project.read("golden/timer.trace"), old);
    assert_eq!(project.path("golden").read_dir().unwrap().count(), 1);

    let play = project.read("recordings/timer.play");
    let input: String = (0..900).map(|tick| format!("{tick} timer_stop\n")).collect();
    run("record mission.map -o recordings/timer.play --force", &input).refuses("cannot be written");
    assert_eq!(project.read("recordings/timer.play"), play);
    project.run("convert recordings/timer.play.rec saved.play").has(0, &[]);
    assert!(project.read("saved.play").contains("50   timer_stop"));
}

#[test]
fn two_blesses_at_once_agree_whatever_their_threads() {
    let (project, _, new) = stale();
    let start = |threads| {
        project.command(TICKPROOF, "bless").env("RAYON_NUM_THREADS", threads).spawn().unwrap()
    };
    for child in [start("1"), start("4")] {
        assert!(child.wait_with_output().unwrap().status.success());
    }
    assert_eq!(project.read("golden/timer.trace"), new);
}

#[test]
fn of_two_records_of_one_file_only_one_goes_on() {
    let project = Project::new();
    let mut first = project.command(TICKPROOF, "record mission.map -o a.play").spawn().unwrap();
    while !project.path("a.play.rec").exists() {
        assert!(first.try_wait().unwrap().is_none());
        std::thread::yield_now();
    }
    project.feed("record mission.map -o a.play", "2 timer_stop").refuses("a.play.rec");
    first.stdin.take().unwrap().write_all(b"1 timer_start").unwrap();
    assert!(first.wait().unwrap().success());
    assert!(project.read("a.play").ends_with("1  timer_start\n"));
}
