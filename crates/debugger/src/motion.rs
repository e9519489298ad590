//! Moving through a run. Going backward is a search: replay a stretch, and remember the last place worth stopping at.

use mipsmaze_emulator::{End, Fault, Stop};
use mipsmaze_isa::Address;

use crate::evaluate::Target;
use crate::points::PointId;
use crate::session::Session;

/// How many steps, or how many stops, go by before the user is asked whether to go on.
const STEPS_PER_SLICE: u64 = 100_000;
const STOPS_PER_SLICE: u64 = 1000;
/// A backward search starts with a stretch this short, since its goal is usually near, and lengthens it each time.
const FIRST_STRETCH: u64 = 16;
const STRETCH_GROWTH: u64 = 16;
const LONGEST_STRETCH: u64 = 16 << 20;

/// Called now and then during a long move. Returning `true` ends the move.
pub type Interrupt<'a> = &'a mut dyn FnMut(&Session) -> bool;

/// Which way time goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// As the program runs.
    Forward,
    /// Undoing it.
    Backward,
}

/// How far to go, unless a breakpoint, a watchpoint or a finding comes first.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Motion {
    /// One instruction.
    Instruction,
    /// One source statement, into calls.
    Step,
    /// One source statement, over calls.
    Next,
    /// Out of the selected frame: to just after its return, or back to its call.
    Finish,
    /// To one of these instructions.
    Until(Vec<Address>),
    /// As far as the run goes.
    Continue,
    /// To the moment at which this many instructions have run, whatever lies between.
    ToStep(u64),
    /// To the next or the latest instruction that writes this, whatever lies between.
    ToWrite(Target),
}

/// Why a move ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// It went as far as it was asked to.
    Arrived,
    /// At a breakpoint.
    Breakpoint(PointId),
    /// At a watchpoint, with the value before and after the write. Going backward, it stops just before the write.
    Watchpoint(PointId, u32, u32),
    /// At a finding of the checker. Going backward, it stops just before the instruction that showed it.
    Finding(Box<mipsmaze_isa::Diagnostic>),
    /// An instruction faulted and was skipped.
    Skipped(Fault),
    /// At the end of the run.
    Ended(End),
    /// At the start of the run.
    Start,
    /// The program needs input.
    NeedsInput,
    /// The user stopped it.
    Interrupted,
}

/// A motion, with what it depends on fixed at its start.
#[derive(Clone)]
pub(crate) enum Goal {
    Step(u64),
    Statement { max_depth: usize },
    Depth(usize),
    Addresses(Vec<Address>),
    Write(Target),
    None,
}

impl Goal {
    fn heeds_points(&self) -> bool {
        !matches!(self, Goal::Step(_) | Goal::Write(_))
    }
}

impl Session {
    /// Moves through the run. Output is never repeated, and input never asked for twice.
    pub fn travel(&mut self, direction: Direction, motion: Motion, interrupt: Interrupt<'_>) -> Reason {
        let goal = self.goal(direction, motion);
        self.pursue(direction, &goal, interrupt)
    }

    pub(crate) fn goal(&self, direction: Direction, motion: Motion) -> Goal {
        let depth = self.checker().depth().saturating_sub(self.selected);
        match motion {
            Motion::Instruction if direction == Direction::Backward => {
                Goal::Step(self.timeline.now().saturating_sub(1))
            }
            Motion::Instruction => Goal::Depth(usize::MAX),
            Motion::Step => Goal::Statement { max_depth: usize::MAX },
            Motion::Next => Goal::Statement { max_depth: depth },
            Motion::Finish if direction == Direction::Backward => Goal::Statement { max_depth: depth - 1 },
            Motion::Finish => Goal::Depth(depth - 1),
            Motion::Until(addresses) => Goal::Addresses(addresses),
            Motion::Continue => Goal::None,
            Motion::ToStep(step) => Goal::Step(step),
            Motion::ToWrite(target) => Goal::Write(target),
        }
    }

    pub(crate) fn pursue(&mut self, direction: Direction, goal: &Goal, interrupt: Interrupt<'_>) -> Reason {
        self.selected = 0;
        let now = self.timeline.now();
        let reason = match (direction, goal) {
            (Direction::Backward, _) if now == 0 => Reason::Start,
            (_, &Goal::Step(step)) if step <= now => {
                self.timeline.go_to(step);
                Reason::Arrived
            }
            (_, &Goal::Step(step)) => self.scan(goal, step, false, interrupt).unwrap_or(Reason::Arrived),
            (Direction::Forward, _) => self.scan(goal, u64::MAX, true, interrupt).unwrap_or(Reason::Arrived),
            (Direction::Backward, _) => self.search_backward(goal, interrupt),
        };
        if let Reason::Breakpoint(id) = reason {
            self.points.all.retain(|point| point.id != id || !point.is_temporary);
        }
        reason
    }

    fn search_backward(&mut self, goal: &Goal, interrupt: Interrupt<'_>) -> Reason {
        let origin = self.timeline.now();
        let (mut end, mut stretch) = (origin, FIRST_STRETCH);
        while end > 0 {
            let start = end.saturating_sub(stretch);
            self.timeline.go_to(start);
            let mut latest = None;
            while let Some(reason) = self.scan(goal, end, false, interrupt) {
                // These show once their instruction has run, and the place to stop is before it.
                let is_effect = matches!(reason, Reason::Watchpoint(..) | Reason::Finding(_) | Reason::Skipped(_))
                    || matches!(goal, Goal::Write(_));
                let step = self.timeline.now().saturating_sub(is_effect.into());
                match reason {
                    Reason::Interrupted => {
                        self.timeline.go_to(end);
                        return reason;
                    }
                    Reason::Ended(_) | Reason::NeedsInput => break,
                    _ if step < origin => latest = Some((step, reason)),
                    _ => {}
                }
            }
            if let Some((step, reason)) = latest {
                self.timeline.go_to(step);
                return reason;
            }
            (end, stretch) = (start, (stretch * STRETCH_GROWTH).min(LONGEST_STRETCH));
        }
        self.timeline.go_to(0);
        let stop = goal.heeds_points().then(|| self.breakpoint_here(false)).flatten();
        stop.unwrap_or(if self.has_reached(goal) { Reason::Arrived } else { Reason::Start })
    }

    /// Runs forward by at least one step, to the next reason to stop. `None` on reaching step `limit` without one.
    /// `counts` says whether this is a real run past the breakpoints, as against a search.
    fn scan(&mut self, goal: &Goal, limit: u64, counts: bool, interrupt: Interrupt<'_>) -> Option<Reason> {
        let points = || self.points.enabled().filter(|_| goal.heeds_points());
        let watched: Vec<_> = points().filter_map(|point| Some((point.id, point.target()?))).collect();
        let own_addresses = if let Goal::Addresses(addresses) = goal { &addresses[..] } else { &[] };
        let addresses: Vec<_> = points().flat_map(|point| point.addresses()).chain(own_addresses).copied().collect();
        let own_target = if let Goal::Write(target) = *goal { Some(target) } else { None };
        self.timeline.machine.set_breakpoints(addresses);
        self.timeline.tracker.watch(watched.iter().map(|&(_, target)| target).chain(own_target));
        let mut contents: Vec<_> = watched.iter().map(|&(_, target)| self.contents(target)).collect();

        let mut asked_at = self.timeline.now();
        for stops in 1.. {
            let (now, findings) = (self.timeline.now(), self.checker().findings().len());
            if now >= limit {
                break;
            }
            if now - asked_at >= STEPS_PER_SLICE || stops % STOPS_PER_SLICE == 0 {
                asked_at = now;
                if interrupt(self) {
                    return Some(Reason::Interrupted);
                }
            }
            // Deeper than the goal, nothing matters until a return. At its depth, any instruction may be the one.
            let depth = match *goal {
                Goal::Statement { max_depth: depth } | Goal::Depth(depth) => depth,
                _ => 0,
            };
            let budget = if self.checker().depth() <= depth { 1 } else { STEPS_PER_SLICE };
            self.timeline.tracker.pause_depth = depth;
            self.timeline.tracker.written.clear();
            let stop = self.timeline.advance(budget.min(limit - now));

            let has_moved = self.timeline.now() > now;
            let finding = self.checker().findings().nth(findings).filter(|_| goal.heeds_points());
            let finding = finding.map(|finding| Reason::Finding(finding.diagnostic.clone().into()));
            let reason = match stop {
                Stop::Ended(End::Fault(_)) => None,
                _ if own_target.is_some() && !self.timeline.tracker.written.is_empty() => Some(Reason::Arrived),
                _ => self.watchpoint_here(&watched, &mut contents, counts),
            };
            let reason = finding.or(reason).or_else(|| match stop {
                Stop::Ended(end) => Some(Reason::Ended(end)),
                Stop::NeedsInput => Some(Reason::NeedsInput),
                Stop::Skipped(fault) if goal.heeds_points() => Some(Reason::Skipped(fault)),
                _ if !has_moved || !goal.heeds_points() => None,
                _ => self.breakpoint_here(counts).or_else(|| self.has_reached(goal).then_some(Reason::Arrived)),
            });
            if reason.is_some() {
                return reason;
            }
        }
        None
    }

    fn has_reached(&self, goal: &Goal) -> bool {
        let (program, pc, depth) = (self.program(), self.machine().pc(), self.checker().depth());
        match goal {
            Goal::Statement { max_depth } => {
                depth <= *max_depth && (program.span(pc).is_none() || program.span(pc) != program.span(pc - 4))
            }
            Goal::Depth(max_depth) => depth <= *max_depth,
            Goal::Addresses(addresses) => addresses.contains(&pc),
            _ => false,
        }
    }

    pub(crate) fn breakpoint_here(&mut self, counts: bool) -> Option<Reason> {
        let pc = self.machine().pc();
        let here: Vec<_> =
            self.points.enabled().filter(|point| point.addresses().contains(&pc)).map(|point| point.id).collect();
        here.into_iter().fold(None, |first, id| {
            let fires = self.fires(id, counts);
            first.or(fires.then_some(Reason::Breakpoint(id)))
        })
    }

    fn watchpoint_here(
        &mut self,
        watched: &[(PointId, Target)],
        contents: &mut [Vec<u8>],
        counts: bool,
    ) -> Option<Reason> {
        let mut first = None;
        for (&(id, target), old) in watched.iter().zip(contents) {
            let Some(new) = self.timeline.tracker.written.contains(&target).then(|| self.contents(target)) else {
                continue;
            };
            let Some(index) = old.iter().zip(&new).position(|(old, new)| old != new) else { continue };
            // Of a larger object, show the element that changed.
            let width = self.element_width(target) as usize;
            let element = |bytes: &[u8]| {
                bytes
                    .iter()
                    .skip(index / width * width)
                    .take(width)
                    .rev()
                    .fold(0, |value, &byte| value << 8 | u32::from(byte))
            };
            let reason = Reason::Watchpoint(id, element(old), element(&new));
            *old = new;
            if self.fires(id, counts) {
                first = first.or(Some(reason));
            }
        }
        first
    }

    /// A condition that cannot be worked out stops the run, so that the user finds out.
    fn fires(&mut self, id: PointId, counts: bool) -> bool {
        let condition = self.points.all.iter().find(|point| point.id == id).and_then(|point| point.condition.as_ref());
        if condition.is_some_and(|(_, condition)| self.value_of(condition).is_ok_and(|value| value.number == 0)) {
            return false;
        }
        let Some(point) = self.points.get_mut(id).ok().filter(|_| counts) else { return true };
        point.hits += 1;
        point.ignore.checked_sub(1).map(|left| point.ignore = left).is_none()
    }
}
