//! Each of the project's own recordings, as a test against its golden.

fn main() -> std::process::ExitCode {
    tickproof::Harness::builtin().test()
}
