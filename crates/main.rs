//! The `mipsmaze` binary. It belongs to the root package, so that `asm/` and `tests/` travel with it.

fn main() -> std::process::ExitCode {
    let starters = [include_str!("../asm/starter/part1.asm"), include_str!("../asm/starter/part2.asm")];
    mipsmaze_cli::main(include_str!("../asm/maze.asm"), starters)
}
