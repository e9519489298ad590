//! Compares a submission's maze with the native reference's.

mod assessment;
mod sandbox;
mod setup;

pub use assessment::{Assessment, Assignment, Mazes, OutOfTime, Submission, TestResult, Verdict};
pub use setup::Setup;

use mipsmaze_emulator::{Config, End, Machine, MemoryHost};
use mipsmaze_isa::{Diagnostic, Program};
use mipsmaze_maze::cs200::{self, Seed};
use mipsmaze_maze::{Grid, Size};
use std::sync::Arc;

/// What a submission printed for one seed.
#[derive(Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// The reference's maze.
    pub expected: Grid,
    /// The submission's maze, or why there is none.
    pub actual: Result<Grid, Diagnostic>,
}

/// Runs a submission on a seed, taking `RGEN` and the size from its own data.
pub fn compare(program: &Arc<Program>, seed: Seed) -> Comparison {
    let word = |name| program.word(program.symbol(name)?.address);
    // GRID_WIDTH counts each row's newline.
    let size = word("GRID_WIDTH")
        .zip(word("GRID_HEIGHT"))
        .and_then(|(width, height)| Size::new(u64::from(width).saturating_sub(1), height.into()).ok());
    let size = size.unwrap_or(Size::CS200);
    let mut config = Config::default();
    config.max_steps = 10_000 * u64::from(size.width()) * u64::from(size.height()).max(100);
    let (mut machine, mut host) = (Machine::new(program.clone(), config), MemoryHost::new(format!("{seed}\n")));
    let actual = match (machine.run_to_end(&mut host), machine.explain_end()) {
        (End::Exited(_), _) | (_, None) => Grid::find_sized(&String::from_utf8_lossy(host.output()), size)
            .map_err(|error| Diagnostic::error("no-maze", format!("the output is no maze: {error}"))),
        (_, Some(diagnostic)) => Err(diagnostic),
    };
    Comparison { expected: cs200::maze(size, seed, word("RGEN").unwrap_or(cs200::RGEN)), actual }
}
