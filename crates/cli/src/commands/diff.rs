use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use mipsmaze_maze::cs200::Seed;

use crate::load::{self, DialectChoice};
use crate::outcome::{Failure, Outcome, Status};
use crate::output::{self, BAD, GOOD};
use crate::render;

/// Compare a submission's maze with the native reference's
#[derive(Args)]
pub(crate) struct Diff {
    /// The submission
    file: PathBuf,

    /// Use this seed; may be repeated
    #[arg(long, value_name = "N", default_values = ["1234567891", "1999999999", "1357924681"])]
    seed: Vec<Seed>,
}

impl Diff {
    pub(crate) fn execute(self) -> Outcome {
        let source = load::read_up_to(&self.file, mipsmaze_assembler::MAX_SOURCE_BYTES)
            .map_err(Failure::cannot("read", &self.file))?;
        let assembly =
            mipsmaze_assembler::assemble_text(&self.file.display().to_string(), source, &DialectChoice::Auto.options());
        let program = Arc::new(load::report(assembly).map_err(|_| Failure::Quiet(Status::TestFailed))?);
        for (index, &seed) in self.seed.iter().enumerate() {
            let comparison = mipsmaze_grader::compare(&program, seed);
            let mut actual = comparison.actual.map_err(|error| {
                render::report(&error.note(format!("the seed was {seed}")), &program.sources);
                Failure::Quiet(Status::TestFailed)
            })?;
            let differences = actual.differences(&comparison.expected);
            if !differences.is_empty() {
                differences.iter().for_each(|&point| actual.set(point, b'X'));
                output::print(|out| {
                    writeln!(
                        out,
                        "{actual}{BAD}different{BAD:#}: with seed {seed}, the {} squares marked X",
                        differences.len()
                    )
                })?;
                return Ok(Status::of_test(false));
            } else if index == 0 {
                output::print(|out| write!(out, "{actual}"))?;
            }
        }
        output::print(|out| {
            writeln!(out, "{GOOD}identical{GOOD:#}: the maze equals the native reference's on every seed")
        })?;
        Ok(Status::Success)
    }
}
