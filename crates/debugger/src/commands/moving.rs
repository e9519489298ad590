//! The commands that move through the run, and what is said when it stops.

use mipsmaze_emulator::End;
use mipsmaze_isa::{Severity, plural};

use super::{Context, Reply, count, format, looking, no_arguments};
use crate::call_tree::result_in;
use crate::motion::{Direction, Goal, Motion, Reason};
use crate::{Error, error};

impl Context<'_> {
    fn pursue(&mut self, direction: Direction, goal: Goal) -> Reason {
        let reason = self.debugger.session.pursue(direction, &goal, self.interrupt);
        self.debugger.suspended = (reason == Reason::NeedsInput).then_some(goal);
        reason
    }

    fn travel(&mut self, direction: Direction, motion: Motion) -> Reason {
        self.pursue(direction, self.session().goal(direction, motion))
    }

    pub(super) fn repeat(&mut self, direction: Direction, motion: Motion, times: &str) -> Result<(), Error> {
        let mut reason = Reason::Arrived;
        for round in 1..=count(times, 1)? {
            reason = self.travel(direction, motion.clone());
            let passes = reason == Reason::Arrived
                || motion == Motion::Continue && matches!(reason, Reason::Breakpoint(_) | Reason::Watchpoint(..));
            if !passes {
                break;
            }
            if round % 256 == 0 && (self.interrupt)(&self.debugger.session) {
                reason = Reason::Interrupted;
                break;
            }
        }
        self.report(reason)
    }

    pub(super) fn finish(&mut self, direction: Direction, rest: &str) -> Result<(), Error> {
        no_arguments(rest)?;
        let session = self.session();
        let depth = session.checker().depth() - session.selected_frame();
        let call = session
            .frame(session.selected_frame())
            .map(|(frame, _)| (session.checker().brief_call(frame), session.checker().signature(frame.entry()).result));
        let reason = self.travel(direction, Motion::Finish);
        let session = self.session();
        if let Some((call, result)) =
            call.filter(|_| direction == Direction::Forward && session.checker().depth() < depth)
        {
            let value = result.and_then(|place| result_in(place, session.machine(), session.checker()));
            self.say(format!("{call} returned{}.", value.map(|value| format!(" {value}")).unwrap_or_default()))?;
        }
        self.report(reason)
    }

    pub(super) fn until(&mut self, direction: Direction, place: &str) -> Result<(), Error> {
        if place.is_empty() {
            return error("say where to go: a label or a line");
        }
        let reason = self.travel(direction, Motion::Until(self.session().locate(place)?));
        self.report(reason)
    }

    pub(super) fn run_again(&mut self, rest: &str) -> Result<(), Error> {
        no_arguments(rest)?;
        self.travel(Direction::Backward, Motion::ToStep(0));
        let reason = self
            .debugger
            .session
            .breakpoint_here(true)
            .unwrap_or_else(|| self.travel(Direction::Forward, Motion::Continue));
        self.report(reason)
    }

    pub(super) fn go_to(&mut self, step: &str) -> Result<(), Error> {
        let step = match step {
            "start" => 0,
            "end" => u64::MAX,
            _ => step.parse().or_else(|_| error("say which step to go to: a number, `start` or `end`"))?,
        };
        let reason = self.travel(Direction::Forward, Motion::ToStep(step));
        self.report(reason)
    }

    pub(super) fn last_write(&mut self, what: &str, stays_there: bool) -> Result<(), Error> {
        let (target, now, selected) =
            (self.session().target(what)?, self.session().machine().steps(), self.session().selected_frame());
        let reason = self.debugger.session.travel(Direction::Backward, Motion::ToWrite(target), self.interrupt);
        let (step, place) = (self.session().machine().steps(), looking::location(self.session()));
        if reason == Reason::Arrived {
            self.say(format!(
                "{what} was last written at step {step}, {} ago{}",
                plural(now - step, "instruction"),
                if stays_there { "." } else { ", by" }
            ))?;
            if stays_there {
                return self.report(reason);
            }
        }
        self.debugger.session.timeline.go_to(now);
        self.debugger.session.selected = selected;
        match reason {
            Reason::Arrived => self.say(place),
            Reason::Interrupted => self.say("Interrupted."),
            _ => self.say(format!("Nothing has written {what} since the program started.")),
        }
    }

    /// `None` ends the input.
    pub(super) fn input(&mut self, line: Option<&str>) -> Result<(), Error> {
        match line {
            Some(line) => self.debugger.session.supply_input(format!("{line}\n").as_bytes()),
            None => self.debugger.session.end_input(),
        }
        let Some(goal) = self.debugger.suspended.take() else { return Ok(()) };
        let reason = self.pursue(Direction::Forward, goal);
        self.report(reason)
    }

    fn report(&mut self, reason: Reason) -> Result<(), Error> {
        let session = &self.debugger.session;
        let (machine, checker) = (session.machine(), session.checker());
        let point = |id| session.points().iter().find(|point| point.id == id);
        let text = |text: &str| Reply::Text(text.into());
        let failed_condition =
            |id| point(id).and_then(|point| session.value_of(&point.condition.as_ref()?.1).err()).map(Reply::Error);
        let mut replies = match &reason {
            Reason::Arrived | Reason::Ended(_) => Vec::new(),
            Reason::Breakpoint(id) => {
                [text(&format!("Breakpoint {id}"))].into_iter().chain(failed_condition(*id)).collect()
            }
            Reason::Watchpoint(id, old, new) => {
                let (subject, width) = point(*id).map_or(("", 4), |point| {
                    (&point.subject, point.target().map_or(4, |target| session.element_width(target)))
                });
                let show = |&value| format::number(session, value, width);
                vec![text(&format!("Watchpoint {id}: {subject}\nOld value = {}\nNew value = {}", show(old), show(new)))]
            }
            Reason::Finding(diagnostic) => vec![Reply::Message((**diagnostic).clone())],
            Reason::Skipped(fault) => {
                let mut message = machine.explain(*fault).note("the instruction was skipped");
                message.severity = Severity::Warning;
                vec![Reply::Message(message)]
            }
            Reason::Start => vec![text("This is the start of the run.")],
            Reason::NeedsInput => vec![text("The program is waiting for input. Give it a line with `input TEXT`.")],
            Reason::Interrupted => vec![text("Interrupted.")],
        };
        match machine.end() {
            Some(End::Exited(status)) => replies.push(text(&format!("The program exited with status {status}."))),
            _ => replies
                .extend(checker.explain_end(machine).into_iter().map(Reply::Message).chain([self.debugger.location()])),
        }
        self.replies.extend(replies);
        self.debugger.last_stop = Some(reason);
        self.display("")
    }
}
