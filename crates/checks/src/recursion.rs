//! Calls that never come back.

use std::collections::HashMap;

use mipsmaze_emulator::{End, FaultKind, Limit};
use mipsmaze_isa::{Address, Diagnostic, Severity};

use crate::calls::Frame;
use crate::check::Check;
use crate::checker::{Checker, Evidence};

/// A run that is stopped at a limit counts as recursing endlessly from this depth.
const SUSPICIOUS_DEPTH: usize = 2000;
/// How many of the innermost frames are searched for the call that repeats.
const SAMPLE: usize = 256;

impl Checker {
    /// The call that occurs most often among the innermost frames, if any occurs often.
    fn repeating_call(&self) -> Option<&Frame> {
        let innermost = || self.calls.frames.iter().rev().take(SAMPLE);
        let mut counts = HashMap::new();
        innermost().for_each(|frame| *counts.entry(frame.call).or_insert(0) += 1);
        innermost().max_by_key(|frame| (counts[&frame.call], frame.call)).filter(|frame| counts[&frame.call] >= 4)
    }

    fn describe_recursion(&self, frame: &Frame) -> Diagnostic {
        let name = self.facts.routine_name(frame.entry);
        let message = format!(
            "endless recursion: `{name}` keeps being called before it has returned, and is {} calls deep",
            self.depth() - 1
        );
        Diagnostic::warning(Check::EndlessRecursion.name(), message)
            .at(self.span(frame.call), "this call repeats")
            .at(self.facts.label_at(frame.entry).map(|label| label.span), format!("`{name}` starts here"))
    }

    /// A better explanation than `plain` of a run that ran out of something while recursing.
    pub(crate) fn recursion_that_ended(&self, end: End, plain: &Diagnostic) -> Option<Diagnostic> {
        let is_exhausted = matches!(end, End::Fault(fault) if fault.kind == FaultKind::StackExhausted);
        let is_deep =
            matches!(end, End::Limit(Limit::Steps | Limit::Memory | Limit::Output)) && self.depth() > SUSPICIOUS_DEPTH;
        let mut diagnostic =
            self.describe_recursion(self.repeating_call().filter(|_| is_exhausted || is_deep)?).note(&plain.message);
        diagnostic.severity = Severity::Error;
        let flag = match end {
            End::Limit(Limit::Steps) => "--max-steps",
            End::Limit(Limit::Memory) => "--max-memory",
            End::Limit(_) => "--max-output",
            _ => "--max-stack",
        };
        let raise = format!("; if it really needs this depth, `{flag}` raises the limit");
        Some(
            diagnostic
                .help(format!("check that the routine has a base case, and that each call gets closer to it{raise}")),
        )
    }

    /// Calls that take no stack never overflow it, so they are reported when they pass the tracked depth.
    #[cold]
    pub(crate) fn check_calls_without_stack(&mut self, at: Address) -> bool {
        let frames = &self.calls.frames;
        let takes_no_stack =
            frames[frames.len().saturating_sub(SAMPLE)].stack_pointer() == self.calls.top().stack_pointer();
        let Some(frame) = self.repeating_call().filter(|_| takes_no_stack) else { return false };
        let diagnostic = self
            .describe_recursion(frame)
            .help("give the routine a base case, or use `j` instead of `jal` if this is meant as a loop");
        self.report(Check::EndlessRecursion, at, Evidence::Strong, diagnostic)
    }
}
