//! The whole tickproof command line, for this game: `cargo run --example vault-harness -- verify`.

fn main() -> std::process::ExitCode {
    tickproof::Harness::new::<vault::Vault>().main()
}
