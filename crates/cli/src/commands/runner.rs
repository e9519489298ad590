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
        let labels = || machine.program().symbols.iter().filter(|label| label.section.is_text());
        let mut routines = Vec::new();
        for name in names {
            if !labels().any(|label| label.name == *name) {
                let nearest = mipsmaze_assembler::nearest(name, labels().map(|label| &*label.name));
                let hint = nearest.map(|nearest| format!("; did you mean `{nearest}`?")).unwrap_or_default();
                return Err(Failure::new(format!("there is no routine `{name}`{hint}")));
            }
            routines.extend(labels().filter(|label| label.name == *name).map(|label| label.address));
        }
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
        let mut new_lines = tree.take_lines();
        if new_lines.is_empty() {
            return Ok(stop);
        }
        *lines += new_lines.len();
        let is_full = *lines >= MAX_TREE_LINES;
        new_lines.extend(is_full.then(|| format!("(the call tree ends here, at its limit of {MAX_TREE_LINES} lines)")));
        host.make_way()?;
        // When nobody reads the tree any more, the program's own output and status still matter.
        if io::stderr().write_all((new_lines.join("\n") + "\n").as_bytes()).is_err() || is_full {
            *self = Runner::Checked(tree.checker().clone().into());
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
