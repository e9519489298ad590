//! What watches a program under `run`: nothing, the checker, or the checker with a call tree.

use std::io::{self, Write};

use clap::Args;
use mipsmaze_checks::Checker;
use mipsmaze_debugger::CallTree;
use mipsmaze_emulator::{Machine, Stop};
use mipsmaze_isa::{Address, Diagnostic};

use super::machine_args::{Checks, MachineArgs};
use crate::host::SystemHost;
use crate::outcome::{Failure, Outcome};

/// Endless recursion would otherwise fill the disk.
const MAX_TREE_LINES: usize = 1_000_000;

#[derive(Args)]
pub(crate) struct CallTreeArgs {
    /// Show each call with its arguments and result on standard error; `=A,B` shows only those routines
    #[arg(long, value_name = "ROUTINES", num_args = 0.., require_equals = true, value_delimiter = ',', help_heading = "Reporting")]
    call_tree: Option<Vec<String>>,

    /// Show no more than this many levels of the call tree
    #[arg(long, value_name = "N", requires = "call_tree", help_heading = "Reporting")]
    call_depth: Option<usize>,
}

pub(crate) enum Runner {
    Unchecked,
    Checked(Box<Checker>),
    Traced { tree: Box<CallTree>, lines: usize },
}

impl Runner {
    pub(crate) fn new(machine: &mut Machine, machine_args: &MachineArgs, tree_args: &CallTreeArgs) -> Outcome<Runner> {
        let Some(names) = &tree_args.call_tree else {
            return Ok(if machine_args.checks == Checks::Off {
                Runner::Unchecked
            } else {
                Runner::Checked(machine_args.checker(machine).into())
            });
        };
        let entry = |name: &String| {
            machine
                .program()
                .symbol(name)
                .map(|label| label.address)
                .ok_or(Failure::new(format!("there is no routine `{name}`")))
        };
        let routines = names.iter().map(entry).collect::<Outcome<_>>()?;
        let tree = CallTree::new(machine_args.checker(machine), routines, tree_args.call_depth.unwrap_or(usize::MAX));
        Ok(Runner::Traced { tree: tree.into(), lines: 0 })
    }

    pub(crate) fn checker(&self) -> Option<&Checker> {
        match self {
            Runner::Unchecked => None,
            Runner::Checked(checker) => Some(checker),
            Runner::Traced { tree, .. } => Some(tree.checker()),
        }
    }

    /// Runs about `budget` instructions at most.
    pub(crate) fn run(&mut self, machine: &mut Machine, host: &mut SystemHost, budget: u64) -> io::Result<Stop> {
        let (tree, lines) = match self {
            Runner::Unchecked => return Ok(machine.run(host, budget)),
            Runner::Checked(checker) => return Ok(checker.run(machine, host, budget)),
            Runner::Traced { tree, lines } => (tree, lines),
        };
        let stop = tree.run(machine, host, budget);
        for line in tree.take_lines() {
            *lines += 1;
            if *lines <= MAX_TREE_LINES {
                host.make_way()?;
                let ending = if *lines == MAX_TREE_LINES {
                    "\n(the call tree ends here, at its limit of 1000000 lines)"
                } else {
                    ""
                };
                io::stderr().write_all(format!("{line}{ending}\n").as_bytes())?;
            }
        }
        Ok(stop)
    }

    /// Why the run ended, if it ended badly.
    pub(crate) fn explain_end(&self, machine: &Machine) -> Vec<Diagnostic> {
        self.checker().map_or_else(|| Vec::from_iter(machine.explain_end()), |checker| checker.explain_end(machine))
    }

    pub(crate) fn with_backtrace(&self, message: Diagnostic, address: Address) -> Diagnostic {
        match self.checker() {
            Some(checker) => checker.with_backtrace(message, address),
            None => message,
        }
    }
}
