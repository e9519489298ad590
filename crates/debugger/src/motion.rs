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
    /// One instruction, over calls.
    NextInstruction,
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
    /// Moves through the run. Output is never repeated, and input never asked for twice. Of several reasons to stop
    /// at one moment it gives the first: a finding, then a watchpoint, then a breakpoint.
    pub fn travel(&mut self, direction: Direction, motion: Motion, interrupt: Interrupt<'_>) -> Reason {
        let goal = self.goal(direction, motion);
        self.pursue(direction, &goal, interrupt).swap_remove(0)
    }

    pub(crate) fn goal(&self, direction: Direction, motion: Motion) -> Goal {
        let depth = self.selected_depth();
        match motion {
            Motion::Instruction => Goal::Depth(usize::MAX),
            Motion::NextInstruction => Goal::Depth(depth),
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

    /// Moves, and gives every reason for stopping where it did. There is at least one.
    pub(crate) fn pursue(&mut self, direction: Direction, goal: &Goal, interrupt: Interrupt<'_>) -> Vec<Reason> {
        self.selected = 0;
        let now = self.timeline.now();
        let reasons = match (direction, goal) {
            (Direction::Backward, _) if now == 0 => vec![Reason::Start],
            (_, &Goal::Step(step)) if step <= now => {
                self.timeline.go_to(step);
                Vec::new()
            }
            (_, &Goal::Step(step)) => self.scan(goal, step, false, interrupt),
            (Direction::Forward, _) => self.scan(goal, u64::MAX, true, interrupt),
            (Direction::Backward, _) => self.search_backward(goal, interrupt),
        };
        self.drop_temporary_points(&reasons);
        if reasons.is_empty() { vec![Reason::Arrived] } else { reasons }
    }

    pub(crate) fn drop_temporary_points(&mut self, reasons: &[Reason]) {
        self.points.all.retain(|point| !point.is_temporary || !reasons.contains(&Reason::Breakpoint(point.id)));
    }

    fn search_backward(&mut self, goal: &Goal, interrupt: Interrupt<'_>) -> Vec<Reason> {
        let origin = self.timeline.now();
        let (mut end, mut stretch) = (origin, FIRST_STRETCH);
        // These show once their instruction has run, and the place to stop is before it.
        let is_effect = |reason: &Reason| match reason {
            Reason::Arrived => matches!(goal, Goal::Write(_)),
            _ => matches!(reason, Reason::Watchpoint(..) | Reason::Finding(_) | Reason::Skipped(_)),
        };
        let mut latest = None;
        while end > 0 && latest.is_none() {
            let start = end.saturating_sub(stretch);
            self.timeline.go_to(start);
            for stops in 1.. {
                let (effects, others): (Vec<_>, Vec<_>) =
                    self.scan(goal, end, false, interrupt).into_iter().partition(is_effect);
                if others.contains(&Reason::Interrupted) || stops % STOPS_PER_SLICE == 0 && interrupt(self) {
                    self.timeline.go_to(end);
                    return vec![Reason::Interrupted];
                }
                let now = self.timeline.now();
                match others.first() {
                    Some(Reason::Breakpoint(_) | Reason::Arrived) if now < origin => latest = Some((now, Vec::new())),
                    _ if !effects.is_empty() => latest = Some((now - 1, effects)),
                    _ => break,
                }
            }
            (end, stretch) = (start, (stretch * STRETCH_GROWTH).min(LONGEST_STRETCH));
        }
        let found_nothing = latest.is_none();
        let (step, mut reasons) = latest.unwrap_or_default();
        self.timeline.go_to(step);
        if goal.heeds_points() {
            reasons.extend(self.breakpoints_here(false));
        }
        if found_nothing && reasons.is_empty() && !self.has_reached(goal) { vec![Reason::Start] } else { reasons }
    }

    /// Runs forward to the next moment with reasons to stop, or to step `limit`, where there may be none.
    /// `counts` says whether this is a real run past the breakpoints, as against a search.
    fn scan(&mut self, goal: &Goal, limit: u64, counts: bool, interrupt: Interrupt<'_>) -> Vec<Reason> {
        let points = || self.points.enabled().filter(|_| goal.heeds_points());
        let watched: Vec<_> = points().filter_map(|point| Some((point.id, point.target()?))).collect();
        let own_addresses = if let Goal::Addresses(addresses) = goal { &addresses[..] } else { &[] };
        let addresses: Vec<_> = points().flat_map(|point| point.addresses()).chain(own_addresses).copied().collect();
        let own_target = if let Goal::Write(target) = *goal { Some(target) } else { None };
        self.timeline.machine.set_breakpoints(addresses);
        self.timeline.tracker.watch(watched.iter().map(|&(_, target)| target).chain(own_target));
        let mut contents: Vec<_> = watched.iter().map(|&(_, target)| self.contents(target)).collect();
        // A delayed load changes its register during the next instruction, which the tracker does not see.
        let watches_each_step = self.program().delayed_loads && !watched.is_empty();

        let mut asked_at = self.timeline.now();
        for stops in 1.. {
            let (now, findings) = (self.timeline.now(), self.checker().findings().len());
            if now >= limit {
                break;
            }
            if now - asked_at >= STEPS_PER_SLICE || stops % STOPS_PER_SLICE == 0 {
                asked_at = now;
                if interrupt(self) {
                    return vec![Reason::Interrupted];
                }
            }
            // Deeper than the goal, nothing matters until a return. At its depth, any instruction may be the one.
            let depth = match *goal {
                Goal::Statement { max_depth: depth } | Goal::Depth(depth) => depth,
                _ => 0,
            };
            let budget = if watches_each_step || self.checker().depth() <= depth { 1 } else { STEPS_PER_SLICE };
            self.timeline.tracker.pause_depth = depth;
            self.timeline.tracker.written.clear();
            let stop = self.timeline.advance(budget.min(limit - now));

            let new_findings = self.checker().findings().skip(findings).filter(|_| goal.heeds_points());
            let mut reasons: Vec<_> =
                new_findings.map(|finding| Reason::Finding(finding.diagnostic.clone().into())).collect();
            reasons.extend(self.watchpoints_here(&watched, &mut contents, counts));
            match stop {
                Stop::Skipped(fault) if goal.heeds_points() => reasons.push(Reason::Skipped(fault)),
                Stop::NeedsInput => reasons.push(Reason::NeedsInput),
                Stop::Ended(End::Fault(_)) | Stop::Skipped(_) => {}
                _ if own_target.is_some() && !self.timeline.tracker.written.is_empty() => reasons.push(Reason::Arrived),
                _ => {}
            }
            if let Some(end) = self.machine().end() {
                reasons.push(Reason::Ended(end));
            } else if goal.heeds_points() && stop != Stop::NeedsInput {
                reasons.extend(self.breakpoints_here(counts));
                reasons.extend(self.has_reached(goal).then_some(Reason::Arrived));
            }
            if !reasons.is_empty() {
                return reasons;
            }
        }
        Vec::new()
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

    pub(crate) fn breakpoints_here(&mut self, counts: bool) -> Vec<Reason> {
        let pc = self.machine().pc();
        let here: Vec<_> =
            self.points.enabled().filter(|point| point.addresses().contains(&pc)).map(|point| point.id).collect();
        here.into_iter().filter(|&id| self.fires(id, counts)).map(Reason::Breakpoint).collect()
    }

    fn watchpoints_here(
        &mut self,
        watched: &[(PointId, Target)],
        contents: &mut [Vec<u8>],
        counts: bool,
    ) -> Vec<Reason> {
        let mut reasons = Vec::new();
        for (&(id, target), old) in watched.iter().zip(contents) {
            let may_have_changed = matches!(target, Target::Register(_))
                || self.timeline.tracker.written.contains(&target)
                || self.timeline.is_at_edit();
            let Some(new) = may_have_changed.then(|| self.contents(target)) else { continue };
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
                reasons.push(reason);
            }
        }
        reasons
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
