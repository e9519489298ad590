//! Checkpoints of a run. Any other moment is reached by replaying from the one before it.

use mipsmaze_checks::Checker;
use mipsmaze_emulator::Machine;

use crate::recorder::Position;

const MAX_BYTES: usize = 128 << 20;
const MAX_CHECKPOINTS: usize = 128;

pub(crate) struct Checkpoint {
    pub(crate) machine: Machine,
    pub(crate) checker: Checker,
    pub(crate) position: Position,
    /// Whether no replay can make it again: the start, or a moment at which the user changed something.
    pub(crate) is_pinned: bool,
}

impl Checkpoint {
    pub(crate) fn step(&self) -> u64 {
        self.machine.steps()
    }

    fn bytes(&self) -> usize {
        self.machine.footprint() + self.checker.footprint()
    }
}

/// In order of step, starting with the run's first.
pub(crate) struct History(Vec<Checkpoint>);

impl History {
    pub(crate) fn new(first: Checkpoint) -> History {
        History(vec![first])
    }

    fn count_until(&self, step: u64) -> usize {
        self.0.partition_point(|checkpoint| checkpoint.step() <= step)
    }

    pub(crate) fn at_or_before(&self, step: u64) -> &Checkpoint {
        &self.0[self.count_until(step).saturating_sub(1)]
    }

    pub(crate) fn next_pinned(&self, step: u64) -> Option<u64> {
        self.0[self.count_until(step)..].iter().find(|checkpoint| checkpoint.is_pinned).map(Checkpoint::step)
    }

    pub(crate) fn bytes(&self) -> usize {
        self.0.iter().map(Checkpoint::bytes).sum()
    }

    /// Starts another future from this checkpoint.
    pub(crate) fn branch(&mut self, checkpoint: Checkpoint) {
        self.0.retain(|earlier| earlier.step() < checkpoint.step());
        self.0.push(checkpoint);
    }

    /// Adds a checkpoint at the present, and thins the others so that they grow sparser with their distance from it.
    pub(crate) fn add(&mut self, checkpoint: Checkpoint) {
        let now = checkpoint.step();
        self.0.insert(self.count_until(now), checkpoint);
        while self.0.len() > MAX_CHECKPOINTS || self.bytes() > MAX_BYTES {
            let loss = |&index: &usize| {
                let (before, step) = (self.0[index - 1].step(), self.0[index].step());
                let gap = self.0.get(index + 1).map_or(step, Checkpoint::step) - before;
                u128::from(gap) * 1024 / u128::from(step.abs_diff(now))
            };
            let spare = (1..self.0.len()).filter(|&index| !self.0[index].is_pinned && self.0[index].step() != now);
            let Some(least_missed) = spare.min_by_key(loss) else { break };
            self.0.remove(least_missed);
        }
    }
}
