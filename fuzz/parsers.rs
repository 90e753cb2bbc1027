//! The fuzzer. `FUZZ_TARGET` names one of the targets in `src/fuzzing/`, which share this build.

#![no_main]

use std::sync::LazyLock;

static TARGET: LazyLock<String> =
    LazyLock::new(|| std::env::var("FUZZ_TARGET").expect("FUZZ_TARGET names a target"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| tickproof::fuzzing::run(&TARGET, bytes));
