//! The obvious debugger: it keeps every state of a run, made without the engine, and searches the list.

use std::cell::RefCell;
use std::io;
use std::rc::Rc;

use mipsmaze_checks::Checker;
use mipsmaze_emulator::{Host, Input, Machine, Stop, Stream};

use crate::{Direction, Motion, Target};

/// A world that never gives the same answer twice, so that asking it again during a replay shows.
#[derive(Clone, Default)]
pub(super) struct World {
    pub(super) clock: u64,
    pub(super) output: Vec<u8>,
    pub(super) console: Vec<u8>,
    lines_read: usize,
}

#[derive(Clone, Default)]
pub(super) struct Shared(pub(super) Rc<RefCell<World>>);

impl Host for Shared {
    fn write(&mut self, _: Stream, bytes: &[u8]) -> io::Result<()> {
        let mut world = self.0.borrow_mut();
        world.output.extend(bytes);
        world.console.extend(bytes);
        Ok(())
    }

    fn read_line(&mut self) -> Input {
        let mut world = self.0.borrow_mut();
        let Some(line) = super::INPUT.split_inclusive('\n').nth(world.lines_read) else { return Input::End };
        world.lines_read += 1;
        world.console.extend(line.bytes());
        Input::Bytes(line.into())
    }

    fn now(&mut self) -> u64 {
        self.0.borrow_mut().clock += 7;
        self.0.borrow().clock
    }

    fn random_seed(&mut self) -> u64 {
        self.now()
    }
}

#[derive(Clone)]
pub(super) struct State {
    pub(super) machine: Machine,
    pub(super) checker: Checker,
    pub(super) world: World,
    pub(super) follows_a_skip: bool,
}

impl State {
    fn read(&self, target: Target) -> Vec<Option<u32>> {
        let cpu = self.machine.cpu();
        match target {
            Target::Register(slot) => vec![Some(cpu.get(slot))],
            Target::Memory(start, bytes) => (0..bytes).map(|index| cpu.byte(start + index).map(u32::from)).collect(),
        }
    }
}

pub(super) type Breakpoint = Box<dyn Fn(&Machine) -> bool>;

#[derive(Default)]
pub(super) struct Model {
    pub(super) states: Vec<State>,
    pub(super) breakpoints: Vec<Breakpoint>,
    pub(super) watched: Vec<Target>,
}

impl Model {
    /// Replaces everything from this state's step on with a run from it.
    pub(super) fn run_from(&mut self, mut state: State) {
        self.states.truncate(state.machine.steps() as usize);
        let mut host = Shared(Rc::new(RefCell::new(state.world.clone())));
        while state.machine.end().is_none() {
            self.states.push(state.clone());
            state.follows_a_skip = matches!(state.checker.run(&mut state.machine, &mut host, 1), Stop::Skipped(_));
            state.checker.run(&mut state.machine, &mut host, 0);
            state.world = host.0.borrow().clone();
        }
        self.states.push(state);
    }

    /// The step at which a move ends. `ToWrite` must be of something that every write changes.
    pub(super) fn landing(&self, now: usize, frame: usize, direction: Direction, motion: &Motion) -> usize {
        let (last, depth) = (self.states.len() - 1, self.states[now].checker.depth() - frame);
        let changes = |step: usize, target| self.states[step - 1].read(target) != self.states[step].read(target);
        let follows_an_event = |step: usize| match *motion {
            Motion::ToWrite(target) => changes(step, target),
            _ => {
                self.states[step].follows_a_skip
                    || self.states[step].checker.findings().len() > self.states[step - 1].checker.findings().len()
                    || self.watched.iter().any(|&target| changes(step, target))
            }
        };
        let is_a_stop = |step: usize| {
            let State { machine, checker, .. } = &self.states[step];
            let line = |address| machine.program().locate(address).map(|place| place.line);
            let starts_line = line(machine.pc()) != line(machine.pc() - 4);
            let is_the_goal = match motion {
                Motion::ToWrite(_) => return false,
                Motion::Instruction => true,
                Motion::NextInstruction => checker.depth() <= depth,
                Motion::Step => starts_line,
                Motion::Next => starts_line && checker.depth() <= depth,
                Motion::Finish => checker.depth() < depth && (starts_line || direction == Direction::Forward),
                Motion::Until(addresses) => addresses.contains(&machine.pc()),
                Motion::Continue | Motion::ToStep(_) => false,
            };
            is_the_goal || self.breakpoints.iter().any(|holds| holds(machine))
        };
        match (motion, direction) {
            (_, Direction::Backward) if now == 0 => 0,
            (&Motion::ToStep(step), _) => last.min(step as usize),
            (_, Direction::Forward) => {
                (now + 1..last).find(|&step| is_a_stop(step) || follows_an_event(step)).unwrap_or(last)
            }
            (_, Direction::Backward) => {
                (0..now).rfind(|&step| is_a_stop(step) || follows_an_event(step + 1)).unwrap_or(0)
            }
        }
    }
}
