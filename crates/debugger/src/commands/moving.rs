//! The commands that move through the run, and what is said when it stops.

use mipsmaze_checks::{Call, Place};
use mipsmaze_emulator::End;
use mipsmaze_isa::{Opcode, Severity, plural};

use super::{Context, Reply, count, format, looking, no_arguments};
use crate::call_tree::result_in;
use crate::motion::{Direction, Goal, Motion, Reason};
use crate::session::Session;
use crate::{Error, error};

impl Context<'_> {
    fn pursue(&mut self, direction: Direction, goal: Goal) -> Vec<Reason> {
        let reasons = self.debugger.session.pursue(direction, &goal, self.interrupt);
        self.debugger.suspended = reasons.contains(&Reason::NeedsInput).then_some(goal);
        reasons
    }

    fn travel(&mut self, direction: Direction, motion: Motion) -> Vec<Reason> {
        self.pursue(direction, self.session().goal(direction, motion))
    }

    /// As `continue`, but a breakpoint on the present instruction counts too.
    fn continue_from_start(&mut self) -> Vec<Reason> {
        let reasons = self.debugger.session.breakpoints_here(true);
        self.debugger.session.drop_temporary_points(&reasons);
        if reasons.is_empty() { self.travel(Direction::Forward, Motion::Continue) } else { reasons }
    }

    pub(super) fn repeat(&mut self, direction: Direction, motion: Motion, times: &str) -> Result<(), Error> {
        let passes = |reason: &Reason| {
            *reason == Reason::Arrived
                || motion == Motion::Continue && matches!(reason, Reason::Breakpoint(_) | Reason::Watchpoint(..))
        };
        // Whoever types `break main` and `continue` expects to stop there.
        let is_first_run = self.debugger.last_stop.is_none()
            && self.session().machine().steps() == 0
            && (direction, &motion) == (Direction::Forward, &Motion::Continue);
        let mut reasons = vec![Reason::Arrived];
        for round in 1..=count(times, 1)? {
            reasons = if is_first_run && round == 1 {
                self.continue_from_start()
            } else {
                self.travel(direction, motion.clone())
            };
            if !reasons.iter().all(passes) {
                break;
            }
            if round % 256 == 0 && (self.interrupt)(&self.debugger.session) {
                reasons = vec![Reason::Interrupted];
                break;
            }
        }
        self.report(reasons)
    }

    pub(super) fn finish(&mut self, direction: Direction, rest: &str) -> Result<(), Error> {
        no_arguments(rest)?;
        let session = self.session();
        let depth = session.selected_depth();
        let call = session
            .frame(session.selected_frame())
            .map(|(frame, _)| (session.checker().brief_call(frame), session.checker().signature(frame.entry()).result));
        let reasons = self.travel(direction, Motion::Finish);
        let session = self.session();
        if let Some((call, result)) =
            call.filter(|_| direction == Direction::Forward && session.checker().depth() < depth)
        {
            self.say(returned(session, &call, result))?;
        }
        self.report(reasons)
    }

    pub(super) fn until(&mut self, direction: Direction, place: &str) -> Result<(), Error> {
        if place.is_empty() {
            return error("say where to go: a label or a line");
        }
        let reasons = self.travel(direction, Motion::Until(self.session().locate(place)?));
        self.report(reasons)
    }

    pub(super) fn run_again(&mut self, rest: &str) -> Result<(), Error> {
        no_arguments(rest)?;
        self.travel(Direction::Backward, Motion::ToStep(0));
        self.debugger.session.points.all.iter_mut().for_each(|point| point.hits = 0);
        let reasons = self.continue_from_start();
        self.report(reasons)
    }

    pub(super) fn go_to(&mut self, step: &str) -> Result<(), Error> {
        let step = match step {
            "start" => 0,
            "end" => u64::MAX,
            _ => step.parse().or_else(|_| error("say which step to go to: a number, `start` or `end`"))?,
        };
        let reasons = self.travel(Direction::Forward, Motion::ToStep(step));
        self.report(reasons)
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
                self.debugger.suspended = None;
                return self.report(vec![reason]);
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
        let reasons = self.pursue(Direction::Forward, goal);
        self.report(reasons)
    }

    fn report(&mut self, reasons: Vec<Reason>) -> Result<(), Error> {
        let session = &self.debugger.session;
        let (machine, checker) = (session.machine(), session.checker());
        self.replies.extend(reasons.iter().flat_map(|reason| explain(session, reason)));
        match machine.end() {
            Some(End::Exited(status)) => {
                let exited = || format!("The program exited with status {status}.");
                self.replies.push(Reply::Text(return_of_opening_call(session).unwrap_or_else(exited)));
            }
            _ => self
                .replies
                .extend(checker.explain_end(machine).into_iter().map(Reply::Message).chain([self.debugger.location()])),
        }
        self.debugger.last_stop = reasons.into_iter().next();
        self.display("")
    }
}

fn returned(session: &Session, call: &Call, result: Option<Place>) -> String {
    let value = result.and_then(|place| result_in(place, session.machine(), session.checker()));
    format!("{call} returned{}.", value.map(|value| format!(" {value}")).unwrap_or_default())
}

/// A session that was opened at a call, instead of at the program's start, ends when that call returns.
fn return_of_opening_call(session: &Session) -> Option<String> {
    let (program, checker) = (session.program(), session.checker());
    let frame = checker.frames().first().filter(|frame| frame.entry() != program.entry)?;
    let has_returned = program.instruction(session.machine().pc())?.opcode() == Opcode::Jr;
    has_returned.then(|| returned(session, &checker.brief_call(frame), checker.signature(frame.entry()).result))
}

fn explain(session: &Session, reason: &Reason) -> Vec<Reply> {
    let point = |id| session.points().iter().find(|point| point.id == id);
    let text = |text: &str| Reply::Text(text.into());
    let with_failed_condition = |id, message: String| {
        let failure = point(id).and_then(|point| session.value_of(&point.condition.as_ref()?.1).err());
        [Reply::Text(message)].into_iter().chain(failure.map(Reply::Error)).collect()
    };
    match reason {
        Reason::Arrived | Reason::Ended(_) => Vec::new(),
        Reason::Breakpoint(id) => with_failed_condition(*id, format!("Breakpoint {id}")),
        Reason::Watchpoint(id, old, new) => {
            let (subject, width) = point(*id).map_or(("", 4), |point| {
                (&point.subject, point.target().map_or(4, |target| session.element_width(target)))
            });
            let show = |&value| format::number(session, value, width);
            let values = format!("Old value = {}\nNew value = {}", show(old), show(new));
            with_failed_condition(*id, format!("Watchpoint {id}: {subject}\n{values}"))
        }
        Reason::Finding(diagnostic) => vec![Reply::Message((**diagnostic).clone())],
        Reason::Skipped(fault) => {
            let mut message = session.machine().explain(*fault).note("the instruction was skipped");
            message.severity = Severity::Warning;
            vec![Reply::Message(message)]
        }
        Reason::Start => vec![text("This is the start of the run.")],
        Reason::NeedsInput => vec![Reply::NeedsInput],
        Reason::Interrupted => vec![text("Interrupted.")],
    }
}
