//! `verify` on an engine in another process, beside the time that its output takes to parse.
//!
//! The engine is this program, run again with `serve`. The time of `verify` is the whole command's:
//! it includes starting both processes, the engine's own work, and checking the golden.

use std::fmt::Write as _;
use std::hint::black_box;
use std::io::{BufRead, BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde::Deserialize;

const TICKS: u64 = 500_000;

#[derive(Deserialize)]
struct Request<'a> {
    op: &'a str,
    #[serde(default)]
    tick: u64,
    #[serde(default)]
    ticks: u64,
}

/// Fires a trigger that sets a variable, once in every `period` ticks.
fn serve(period: u64, out: impl Write) -> std::io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    let (mut stdin, mut line) = (std::io::stdin().lock(), String::new());
    while stdin.read_line(&mut line)? > 0 {
        let Request { op, tick, ticks } = serde_json::from_str(&line)?;
        for tick in (tick..tick + ticks).filter(|tick| tick % period == 0) {
            writeln!(out, r#"{{"tick":{tick},"kind":"fire","subject":"timer"}}"#)?;
            writeln!(
                out,
                r#"{{"tick":{tick},"kind":"set","subject":"score","values":{{"value":{tick}}}}}"#
            )?;
        }
        match op {
            "flush" => out.flush()?,
            "hello" => {
                writeln!(out, r#"{{"ok":{{"protocol":1,"engine":"e","inputs":{{"a":[]}}}}}}"#)?
            }
            _ => writeln!(out, r#"{{"ok":true}}"#)?,
        }
        line.clear();
    }
    Ok(())
}

fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

fn compare(folder: &Path, period: u64, input_period: usize) {
    let mut recording = format!("tickproof recording 1\nticks: {TICKS}\n");
    (0..TICKS).step_by(input_period).for_each(|tick| writeln!(recording, "{tick} a").unwrap());
    std::fs::write(folder.join("a.play"), recording).unwrap();
    let engine = format!("'{}' serve {period}", std::env::current_exe().unwrap().display());
    let run = |command: &str, engine: &str| {
        let mut tickproof = Command::new(env!("CARGO_BIN_EXE_tickproof"));
        tickproof.args([command, "a.play", "--engine-command", engine]);
        assert!(tickproof.current_dir(folder).stdout(Stdio::null()).status().unwrap().success());
    };
    run("bless", &engine);
    run("verify", &format!("sh -c \"{engine} | tee output\""));
    let output = std::fs::read_to_string(folder.join("output")).unwrap();
    let parse = || {
        for line in output.lines() {
            black_box(serde_json::from_str::<serde_json::Value>(line).unwrap());
        }
    };
    let (mut ours, mut parsing) = (Duration::MAX, Duration::MAX);
    for _ in 0..7 {
        ours = ours.min(time(|| run("verify", &engine)));
        parsing = parsing.min(time(parse));
    }
    println!(
        "| Process engine, {} events and {} inputs | {ours:.0?} | serde_json parses its output in \
         {parsing:.0?} | {:.1}x the time |",
        2 * TICKS.div_ceil(period),
        TICKS.div_ceil(input_period as u64),
        ours.as_secs_f64() / parsing.as_secs_f64()
    );
}

fn main() {
    let arguments: Vec<_> = std::env::args().collect();
    if let [_, serve_word, period] = &arguments[..]
        && serve_word == "serve"
    {
        return serve(period.parse().unwrap(), std::io::stdout().lock()).unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    for (period, input_period) in [(1, 1000), (1, 1), (10, 30)] {
        compare(folder.path(), period, input_period);
    }
}
