//! `init`, `coverage`, `lint`, `races`, `shrink` and `diff --explore`, run as a user runs them.
//!
//! They need a command line for the toy engine, so this binary is that too when `TOY` is set.

mod project;
mod toy;

use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};

/// Declares the module's tests, which a binary with its own `main` must list itself.
macro_rules! tests {
    ($($(#[$doc:meta])* fn $name:ident() $body:block)*) => {
        $($(#[$doc])* fn $name() $body)*

        pub const TESTS: &[(&str, fn())] = &[$((stringify!($name), $name)),*];
    };
}

mod coverage;
mod init;
mod races;
mod shrink;

fn main() -> ExitCode {
    if std::env::var_os("TOY").is_some() {
        return tickproof::Harness::new::<toy::Toy>().main();
    }
    let trial = |&(name, test): &(&str, fn())| {
        Trial::test(name, move || {
            test();
            Ok(())
        })
    };
    let tests = [init::TESTS, coverage::TESTS, races::TESTS, shrink::TESTS].concat();
    libtest_mimic::run(&Arguments::from_args(), tests.iter().map(trial).collect()).exit_code()
}
