//! The `mipsmaze` binary. It belongs to the root package, so that `asm/` and `tests/` travel with it.

fn main() -> std::process::ExitCode {
    mipsmaze_cli::main()
}
