use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use mipsmaze_maze::cs200::{self, Seed};
use mipsmaze_maze::{Animation, Size};

use crate::outcome::{Failure, Outcome, Status};
use crate::output;

/// Print the maze that a correct submission prints, computed natively
#[derive(Args)]
#[command(after_help = "\
Examples:
  mipsmaze reference --seed 1234567891
  mipsmaze reference --width 21 --height 11
  mipsmaze reference --gif carving.gif")]
pub(crate) struct Reference {
    /// From 1073741824 to 2147483646 [default: a random one, reported on standard error]
    #[arg(long, value_name = "N")]
    seed: Option<Seed>,

    /// Columns, without the newline; odd
    #[arg(long, default_value_t = Size::CS200.width().into())]
    width: u64,

    /// Rows; odd
    #[arg(long, default_value_t = Size::CS200.height().into())]
    height: u64,

    /// The random generator's multiplier; older handouts use 1073807359
    #[arg(long, default_value_t = cs200::RGEN)]
    rgen: u32,

    /// Also save the carving and backtracking as an animated GIF
    #[arg(long, value_name = "FILE")]
    gif: Option<PathBuf>,
}

impl Reference {
    pub(crate) fn execute(self) -> Outcome {
        let size = Size::new(self.width, self.height).map_err(Failure::new)?;
        let seed = self.seed.unwrap_or_else(|| announce(Seed::from_bits(rand::random())));
        if let Some(path) = &self.gif {
            // This also saves `--gif maze.asm` from overwriting the program.
            if path.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("gif")) {
                return Err(Failure::cannot("write", path)("an animation is a GIF, so its name must end in .gif"));
            }
            let animation = Animation::new(size, seed, self.rgen).map_err(Failure::new)?;
            output::write_file(path, |out| animation.write_gif(out))?;
        }
        output::print(|out| write!(out, "{}", cs200::maze(size, seed, self.rgen)))?;
        Ok(Status::Success)
    }
}

/// Tells the user a seed that was picked for them, so that they can have the same maze again.
pub(crate) fn announce<T: std::fmt::Display>(seed: T) -> T {
    let _ = writeln!(std::io::stderr(), "seed: {seed}");
    seed
}
