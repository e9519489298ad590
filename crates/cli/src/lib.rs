//! The command line: the only crate that touches files, the terminal, the clock or threads.

#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

mod commands;
mod host;
mod interrupt;
mod load;
mod outcome;
mod output;
mod quantity;
mod render;

use std::process::ExitCode;

use clap::Parser;

/// Runs the command that the process's arguments give.
pub fn main() -> ExitCode {
    let status = commands::Cli::parse().execute().unwrap_or_else(outcome::Failure::report);
    ExitCode::from(status.code())
}
