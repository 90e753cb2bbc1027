//! The recorder, driven through a real pseudo-terminal.
//!
//! This binary is also the program under test: with `AS_GAME` set, it is the command line of the
//! engine in `game.rs`.

#[cfg(unix)]
mod game;
#[cfg(unix)]
mod leaving;
#[cfg(unix)]
mod playing;
#[cfg(unix)]
mod project;
#[cfg(unix)]
mod terminal;

use std::process::ExitCode;

#[cfg(unix)]
fn main() -> ExitCode {
    if std::env::var_os(project::AS_GAME).is_some() {
        return tickproof::Harness::new::<game::Corridor>().main();
    }
    let trials = [playing::trials(), leaving::trials()].into_iter().flatten().collect();
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), trials).exit_code()
}

#[cfg(not(unix))]
fn main() -> ExitCode {
    ExitCode::SUCCESS
}

/// Defines `trials`, which lists these functions as tests.
#[macro_export]
macro_rules! trials {
    ($($name:ident),* $(,)?) => {
        pub fn trials() -> Vec<libtest_mimic::Trial> {
            let trial = |name: &str, test: fn()| libtest_mimic::Trial::test(name, move || {
                test();
                Ok(())
            });
            vec![$(trial(stringify!($name), $name)),*]
        }
    };
}
