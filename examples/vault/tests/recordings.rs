//! Each file under `recordings/` is a test.

fn main() -> std::process::ExitCode {
    tickproof::Harness::new::<vault::Vault>().test()
}
