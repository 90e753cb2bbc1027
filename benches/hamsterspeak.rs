//! The HamsterSpeak interpreter beside CPython, on the same loops, arithmetic, calls and recursion.
//!
//! Each side's time leaves out its start-up and compiling, and the two must give the same result.

#[path = "../tests/ohrrpgce/builder/mod.rs"]
mod builder;

use std::process::Command;
use std::time::Instant;

use tickproof::Recording;

const RUNS: usize = 5;
const NEW_GAME_SCRIPT: usize = 41;

/// Each leaves its result in local 0. `hamsterspeak.py` has a function of the same name.
const WORKLOADS: &[(&str, &str)] = &[
    ("for_loop", "(for l1 1 2000000 1 (do (:= l0 (xor l0 l1))))"),
    ("while_loop", "(:= l1 2000000) (while l1 (do (-= l1 1) (+= l0 3)))"),
    (
        "arithmetic",
        "(for l1 1 1000 1 (do (for l2 1 1000 1 (do
            (:= l0 (mod (+ (- (+ l0 (/ (+ (* l1 l2) 7) 3)) (mod l2 5)) 4) 65521))))))",
    ),
    (
        "branches",
        "(for l1 1 10000 1 (do (:= l2 l1) (:= l3 0)
            (while (<> l2 1) (do
                (if (and l2 1) (then (:= l2 (+ (* l2 3) 1))) (else (:= l2 (/ l2 2))))
                (+= l3 1)))
            (if (> l3 l0) (then (:= l0 l3)) (else))))",
    ),
    ("global_variables", "(for l1 1 1000000 1 (do (+= g2 (and l1 3)))) (:= l0 g2)"),
    ("calls", "(for l1 1 1000000 1 (do (:= l0 (mix l0 l1 65535))))"),
    ("recursion", "(:= l0 (fibonacci 28))"),
];

/// The result, and the seconds taken.
fn ours(source: &str) -> (String, f64) {
    let mut game = builder::Game::default();
    game.script("mix", "(return (and (+ l0 l1) l2))");
    game.script("fibonacci", "(if (<= l0 1) (then (return 1)) (else (return (+ (fibonacci (- l0 1)) (fibonacci (- l0 2))))))");
    game.hook(NEW_GAME_SCRIPT, "main", &format!("{source} (:= g1 l0)"));
    let mut replay = game.replay(Recording::new().ticks(1)).unwrap();
    let start = Instant::now();
    replay.events().unwrap();
    let seconds = start.elapsed().as_secs_f64();
    let (_, result) = replay.state().into_iter().find(|(name, _)| name == "global[1]").unwrap();
    (result.to_string(), seconds)
}

fn python(arguments: &[&str]) -> (String, String) {
    let output =
        Command::new("python3").args(arguments).output().expect("python3 must be installed");
    let text = String::from_utf8(output.stdout).unwrap();
    let (first, second) = text.trim().split_once(' ').expect("python3 printed two words");
    (first.into(), second.into())
}

fn main() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/hamsterspeak.py");
    println!(
        "| Workload | tickproof | CPython {} | Ratio |\n|---|---|---|---|",
        python(&["--version"]).1
    );
    let mut product = 1.0;
    for (name, source) in WORKLOADS {
        let (mut best, mut their_best) = (f64::MAX, f64::MAX);
        for _ in 0..RUNS {
            let ((result, seconds), (their_result, their_seconds)) =
                (ours(source), python(&[script, name]));
            assert_eq!(result, their_result, "{name}");
            (best, their_best) =
                (best.min(seconds), their_best.min(their_seconds.parse().unwrap()));
        }
        product *= their_best / best;
        println!(
            "| {} | {:.1} ms | {:.1} ms | {:.1}x |",
            name.replace('_', " "),
            best * 1e3,
            their_best * 1e3,
            their_best / best
        );
    }
    println!("| geometric mean | | | {:.1}x |", product.powf(1.0 / WORKLOADS.len() as f64));
}
