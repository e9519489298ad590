use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use clap::Args;

use crate::Assets;
use crate::assess::PartChoice;
use crate::outcome::{Failure, Outcome, Status};
use crate::output;

/// Write a starter maze.asm, with the routines to be written left empty
#[derive(Args)]
#[command(after_help = "\
Examples:
  mipsmaze new helpers --part 1
  mipsmaze new demo --model")]
pub(crate) struct New {
    /// The folder to write into; it is made if need be
    dir: PathBuf,

    /// Which part of the assignment to start
    #[arg(long, value_enum, default_value_t)]
    part: PartChoice,

    /// Write the finished model answer instead
    #[arg(long, conflicts_with = "part")]
    model: bool,
}

impl New {
    pub(crate) fn execute(self, assets: &Assets) -> Outcome {
        let (text, flags) = match self.part {
            _ if self.model => (assets.model, ""),
            PartChoice::One => (assets.starters[0], " --part 1"),
            PartChoice::Two => (assets.starters[1], ""),
        };
        fs::create_dir_all(&self.dir).map_err(Failure::cannot("make the folder", &self.dir))?;
        let path = self.dir.join("maze.asm");
        let mut file = File::create_new(&path).map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => {
                Failure::new(format!("{} exists already and is left as it is; choose another folder", path.display()))
            }
            _ => Failure::cannot("write", &path)(error),
        })?;
        if let Err(error) = file.write_all(text.as_bytes()) {
            // Half a starter would block the next try.
            let _ = fs::remove_file(&path);
            return Err(Failure::cannot("write", &path)(error));
        }
        output::print(|out| writeln!(out, "Wrote {0}. Check it with: mipsmaze diff {0}{flags}", path.display()))?;
        Ok(Status::Success)
    }
}
