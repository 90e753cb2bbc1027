//! The `tickproof` command, for the built-in engines.

fn main() -> std::process::ExitCode {
    tickproof::Harness::builtin().main()
}
