//! The fast path: one function per opcode, each of which ends by calling the next instruction's.
//!
//! An optimised build turns those calls into jumps, so every opcode gets its own branch prediction. Nothing depends on
//! that: a run is at most `MAX_RUN` instructions, and so is the depth of the host's stack. Anything unusual leaves the
//! fast path before it has any effect, and the careful path deals with it.

use std::marker::PhantomData;

use mipsmaze_isa::{Address, Class, Opcode};

use crate::code::Code;
use crate::cpu::Cpu;
use crate::execute::{Bus, Flow, Raised, execute};
use crate::memory::Memory;
use crate::observer::Observer;
use crate::op::Op;

pub(crate) const MAX_RUN: usize = if cfg!(debug_assertions) { 256 } else { 1024 };

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reason {
    /// The run has used its instructions, or has jumped out of the text.
    Done,
    /// The next instruction needs the careful path.
    Careful,
    /// The same, and the observer has seen it and may have asked for a pause.
    Retry {
        pause: bool,
    },
    Pause,
}

pub(crate) struct Run<'a, O> {
    code: &'a [Op],
    text: Address,
    observer: &'a mut O,
    pub(crate) pc: Address,
    /// The last jump through a register, which is the only kind that can go astray here.
    pub(crate) last_jump: Address,
    pub(crate) reason: Reason,
}

/// `ops` starts at the instruction to run, and its length is the number of instructions that may still run. The
/// result is the number left over.
type Handler<O> = fn(&mut Cpu, &[Op], &mut Run<'_, O>) -> usize;

impl<'a, O: Observer> Run<'a, O> {
    pub(crate) fn new(code: &'a Code, text: Address, observer: &'a mut O, pc: Address, last_jump: Address) -> Self {
        Run { code: &code.ops, text, observer, pc, last_jump, reason: Reason::Done }
    }

    /// Runs up to `budget` instructions, and says how many ran.
    pub(crate) fn go(&mut self, cpu: &mut Cpu, budget: u64) -> u64 {
        let mut left = budget;
        while left > 0 && self.reason == Reason::Done {
            let (start, length) = (Code::index(self.text, self.pc), left.min(MAX_RUN as u64) as usize);
            match self.code.get(start..start + length) {
                Some(ops) => left -= (length - dispatch(cpu, ops, self)) as u64,
                None => self.reason = Reason::Careful,
            }
        }
        budget - left
    }

    #[inline(always)]
    fn leave(&mut self, pc: Address, reason: Reason, left: usize) -> usize {
        (self.pc, self.reason) = (pc, reason);
        left
    }
}

/// Any failure at all. The careful path finds out which.
struct Unusual;

impl From<Raised> for Unusual {
    fn from(_: Raised) -> Unusual {
        Unusual
    }
}

struct FastBus<'a>(&'a mut Memory);

impl Bus for FastBus<'_> {
    type Error = Unusual;

    #[inline(always)]
    fn load<const N: usize>(&mut self, address: u32) -> Result<u32, Unusual> {
        self.0.load::<N>(address).ok_or(Unusual)
    }

    #[inline(always)]
    fn store<const N: usize>(&mut self, address: u32, value: u32) -> Result<(), Unusual> {
        self.0.store::<N>(address, value).ok_or(Unusual)
    }

    #[inline(always)]
    fn link_distance(&self) -> u32 {
        4
    }
}

#[inline(always)]
fn dispatch<O: Observer>(cpu: &mut Cpu, ops: &[Op], run: &mut Run<'_, O>) -> usize {
    Handlers::<O>::ALL.as_flattened()[usize::from(ops[0].handler)](cpu, ops, run)
}

/// Runs the first of `ops`, which has the opcode with this discriminant, and goes on.
fn handler<O: Observer, const OPCODE: usize>(cpu: &mut Cpu, ops: &[Op], run: &mut Run<'_, O>) -> usize {
    let [op, rest @ ..] = ops else { return 0 };
    let Some(opcode) = (const { fast_opcode(OPCODE) }) else {
        return run.leave(op.address, Reason::Careful, ops.len());
    };
    let mut pause = run.observer.before(opcode, op, cpu);
    let (index, next) = match execute(opcode, op, &mut cpu.registers, &mut FastBus(&mut cpu.memory)) {
        Ok(Flow::Next) if pause => return run.leave(op.address + 4, Reason::Pause, rest.len()),
        Ok(Flow::Next) if rest.is_empty() => return run.leave(op.address + 4, Reason::Done, 0),
        Ok(Flow::Next) => return dispatch(cpu, rest, run),
        Ok(Flow::Label) => (op.immediate as usize, run.text + (op.immediate << 2)),
        Ok(Flow::Register(target)) => {
            run.last_jump = op.address;
            (Code::index(run.text, target), target)
        }
        Ok(Flow::Skip) => (Code::index(run.text, op.address + 8), op.address + 8),
        Ok(Flow::System) | Err(Unusual) => return run.leave(op.address, Reason::Retry { pause }, ops.len()),
    };
    if const { is_transfer(OPCODE) } {
        pause |= run.observer.transferred(opcode, op, next, cpu);
    }
    match run.code.get(index..index + rest.len()) {
        _ if pause => run.leave(next, Reason::Pause, rest.len()),
        Some(ops @ [_, ..]) => dispatch(cpu, ops, run),
        _ => run.leave(next, Reason::Done, rest.len()),
    }
}

/// The opcode with this discriminant, unless it always takes the careful path.
const fn fast_opcode(index: usize) -> Option<Opcode> {
    if index >= Opcode::ALL.len() {
        return None;
    }
    match Opcode::ALL[index] {
        // A syscall may have to wait for input before an observer sees it, and the others may skip without calling.
        Opcode::Syscall | Opcode::Bltzall | Opcode::Bgezall => None,
        opcode => Some(opcode),
    }
}

const fn is_transfer(index: usize) -> bool {
    matches!(fast_opcode(index), Some(opcode) if reports_transfer(opcode))
}

/// Whether an observer hears where this instruction went.
pub(crate) const fn reports_transfer(opcode: Opcode) -> bool {
    matches!(opcode, Opcode::Jr) || matches!(opcode.class(), Class::Call)
}

struct Handlers<O>(PhantomData<O>);

macro_rules! handler_table {
    ($($high:literal)*) => { [$(handler_table!($high: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)),*] };
    ($high:literal: $($low:literal)*) => { [$(handler::<O, { 16 * $high + $low }>),*] };
}

impl<O: Observer> Handlers<O> {
    const ALL: [[Handler<O>; 16]; 16] = handler_table!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
}
