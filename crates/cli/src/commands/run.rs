use std::collections::HashSet;
use std::io::Write;
use std::time::Instant;

use clap::Args;
use mipsmaze_checks::Checker;
use mipsmaze_emulator::{End, Machine, Stop};
use mipsmaze_isa::{Diagnostic, Severity};

use super::final_state::FinalStateArgs;
use super::machine_args::MachineArgs;
use super::runner::{CallTreeArgs, Runner};
use crate::host::SystemHost;
use crate::load::{self, SourceArgs};
use crate::outcome::{Outcome, Status};
use crate::{interrupt, render};

/// Output is shown, and Ctrl-C noticed, after this many instructions.
const STEPS_PER_SLICE: u64 = 1 << 20;
/// How many of the instructions that `--keep-going` skips are reported.
const MAX_SKIPS_SHOWN: usize = 100;

/// Assemble and run a program
///
/// Standard output is the program's own and nothing else. Messages go to standard error.
#[derive(Args)]
#[command(after_help = "\
Examples:
  mipsmaze run maze.asm
  echo 1234567891 | mipsmaze run maze.asm --stats
  mipsmaze run main.asm library.asm --dialect mars -- first second
  mipsmaze run maze.asm --call-tree=Visit --call-depth 10
  mipsmaze run sum.asm --show v0 --show total")]
pub(crate) struct Run {
    #[command(flatten)]
    source: SourceArgs,

    #[command(flatten)]
    machine: MachineArgs,

    /// Say which dialect was chosen and why, and how many instructions ran
    #[arg(long, help_heading = "Reporting")]
    stats: bool,

    #[command(flatten)]
    call_tree: CallTreeArgs,

    #[command(flatten)]
    final_state: FinalStateArgs,
}

impl Run {
    pub(crate) fn execute(self) -> Outcome {
        let assembly = self.source.assemble()?;
        let dialect_reason = assembly.dialect_reason.clone();
        let program = load::report(assembly)?;
        let shown = self.final_state.resolve(&program)?;
        let mut host = SystemHost::new(&self.machine.allow_dir)?;
        let mut machine = Machine::new(program, self.machine.config());
        let runner = Runner::new(&mut machine, &self.machine, &self.call_tree)?;

        interrupt::catch();
        let started = Instant::now();
        let status = run(&mut machine, runner, &mut host)?;
        if self.stats {
            host.make_way()?;
            let (dialect, steps, seconds) =
                (machine.program().dialect, machine.steps(), started.elapsed().as_secs_f64());
            let _ = writeln!(
                std::io::stderr(),
                "dialect: {dialect} ({dialect_reason})\ninstructions: {steps}\nseconds: {seconds:.3}"
            );
        }
        if !shown.is_empty() {
            host.make_way()?;
            self.final_state.write(&shown, &machine)?;
        }
        Ok(status)
    }
}

fn run(machine: &mut Machine, mut runner: Runner, host: &mut SystemHost) -> Outcome {
    for problem in runner.checker().into_iter().flat_map(Checker::annotation_problems) {
        render::report(problem, &machine.program().sources);
    }
    let (mut skipped, mut findings_shown) = (HashSet::new(), 0);
    loop {
        let stop = runner.run(machine, host, STEPS_PER_SLICE)?;
        let mut messages: Vec<_> = host.take_refused_paths().iter().map(|path| refused(path)).collect();
        if let Some(checker) = runner.checker() {
            messages.extend(checker.findings().skip(findings_shown).map(|finding| finding.diagnostic.clone()));
            findings_shown = checker.findings().len();
        }
        let status = match stop {
            Stop::Ended(end) => {
                messages.extend(runner.explain_end(machine));
                Some(match end {
                    End::Exited(code) => Status::Program(code),
                    End::Limit(_) => Status::Limited,
                    _ => Status::Faulted,
                })
            }
            _ if interrupt::take() => {
                let message = machine.blame(
                    Diagnostic::error("interrupted", "stopped by Ctrl-C"),
                    machine.pc(),
                    "about to run this",
                );
                messages.push(runner.with_backtrace(message, machine.pc()));
                Some(Status::Interrupted)
            }
            Stop::Skipped(fault) if skipped.len() < MAX_SKIPS_SHOWN && skipped.insert(fault.address) => {
                let mut message = machine.explain(fault).note("the instruction was skipped, because of `--keep-going`");
                message.severity = Severity::Warning;
                if skipped.len() == MAX_SKIPS_SHOWN {
                    message = message.note(format!("no more skips are shown; the limit is {MAX_SKIPS_SHOWN}"));
                }
                messages.push(runner.with_backtrace(message, fault.address));
                None
            }
            Stop::Skipped(_) if messages.is_empty() => continue,
            _ => None,
        };
        host.flush()?;
        for message in messages {
            host.make_way()?;
            render::report(&message, &machine.program().sources);
        }
        if let Some(status) = status {
            return Ok(status);
        }
    }
}

fn refused(path: &str) -> Diagnostic {
    Diagnostic::warning(
        "file-refused",
        format!("the program may not open {path}, which is outside the working directory"),
    )
    .help("`--allow-dir DIR` lets it use another folder")
}
