//! Records what `Visit` does during a run: its calls, the random numbers that it draws and the squares that it carves.

use mipsmaze_checks::Place;
use mipsmaze_emulator::Host;
use mipsmaze_isa::{Address, Class, Field, Opcode, Register, Section};
use mipsmaze_maze::Point;

use super::contract::{Contract, Routine, Shape};
use crate::assessment::OutOfTime;
use crate::sandbox::Sandbox;

/// A store that changed a byte of the grid.
#[derive(Clone, Copy)]
pub(super) struct Carve {
    pub(super) point: Point,
    pub(super) square: u8,
    /// How many instructions ran before it.
    pub(super) step: u64,
}

pub(super) struct Trace {
    /// The maze's shape when `Visit` was first called, since a program may ask for it.
    pub(super) shape: Shape,
    pub(super) calls: usize,
    /// The most calls that were open at once, counted from the first call of `Visit` to another.
    pub(super) deepest: usize,
    pub(super) earlier_draws: usize,
    pub(super) draws: Vec<u32>,
    /// The first call of `rand` in `Visit` that was not `rand(0, 3)`, and its arguments.
    pub(super) odd_draw: Option<(Address, [i32; 2])>,
    pub(super) carves: Vec<Carve>,
    /// The checker's depth in the outermost call.
    base_depth: Option<usize>,
}

/// Runs to the end, with correct routines standing in for the submission's own `stand_ins`.
pub(super) fn run(
    contract: &Contract,
    sandbox: &mut Sandbox,
    host: &mut dyn Host,
    stand_ins: &[Routine],
    out_of_time: OutOfTime<'_>,
) -> Trace {
    let program = &contract.program;
    let code = || {
        program
            .segment(Section::Text)
            .statements()
            .filter_map(|(address, ..)| Some((address, program.instruction(address)?)))
    };
    let is_return = |instruction: mipsmaze_isa::Instruction| {
        instruction.opcode() == Opcode::Jr && instruction.get(Field::Rs) == Register::RA.number().into()
    };
    let any_return = code().find(|&(_, instruction)| is_return(instruction)).map(|(address, _)| address);
    let watched =
        code().filter(|&(_, instruction)| is_return(instruction) || instruction.opcode().class() == Class::Store(1));
    let entries = stand_ins.iter().chain([&Routine::Visit]).filter_map(|&routine| contract.entry(routine));
    sandbox.machine.set_breakpoints(watched.map(|(address, _)| address).chain(entries));

    let mut trace = Trace {
        shape: contract.shape,
        calls: 0,
        deepest: 0,
        earlier_draws: 0,
        draws: Vec::new(),
        odd_draw: None,
        carves: Vec::new(),
        base_depth: None,
    };
    let mut observe = |sandbox: &mut Sandbox| {
        let pc = sandbox.machine.pc();
        if Some(pc) == contract.entry(Routine::Visit) {
            trace.enter(contract, sandbox);
        }
        if let Some((&routine, exit)) =
            stand_ins.iter().find(|&&routine| contract.entry(routine) == Some(pc)).zip(any_return)
        {
            stand_in(routine, contract, trace.shape, sandbox);
            sandbox.machine.set_pc(exit);
        }
        match program.instruction(sandbox.machine.pc()) {
            Some(instruction) if is_return(instruction) => trace.leave(contract, sandbox),
            Some(store) if store.opcode().class() == Class::Store(1) => {
                let value = |field| sandbox.machine.cpu().get(Register::from_bits(store.get(field)));
                trace.store(
                    contract,
                    sandbox,
                    Address(value(Field::Rs)) + store.get(Field::Memory),
                    value(Field::Rt) as u8,
                );
            }
            _ => {}
        }
    };
    observe(sandbox);
    sandbox.run(host, out_of_time, observe);
    trace
}

impl Trace {
    fn is_in_visit(&self, sandbox: &Sandbox) -> bool {
        self.base_depth.is_some_and(|base| sandbox.checker.depth() >= base)
    }

    fn enter(&mut self, contract: &Contract, sandbox: &Sandbox) {
        let depth = sandbox.checker.depth();
        if self.base_depth.is_none() {
            let word = |label| sandbox.machine.cpu().word(contract.address(label)?);
            self.shape = word("GRID_WIDTH")
                .zip(word("GRID_HEIGHT"))
                .and_then(|(stride, height)| Shape::new(stride, height))
                .unwrap_or(self.shape);
        }
        self.calls += 1;
        self.deepest = self.deepest.max((depth + 1).saturating_sub(*self.base_depth.get_or_insert(depth)));
    }

    fn leave(&mut self, contract: &Contract, sandbox: &Sandbox) {
        let Some(frame) =
            sandbox.checker.frames().last().filter(|frame| Some(frame.entry()) == contract.entry(Routine::Rand))
        else {
            return;
        };
        if self.base_depth.is_none() {
            self.earlier_draws += 1;
        } else if self.is_in_visit(sandbox) && self.draws.len() < 16 * self.shape.rooms() {
            let range = [-8, -12].map(|offset| frame.at_entry(Place::Stack(offset)) as i32);
            let call = sandbox.checker.frame(1, sandbox.machine.pc()).map(|(_, call)| (call, range));
            self.odd_draw = self.odd_draw.or(call.filter(|_| range != [0, 3]));
            self.draws.extend(sandbox.machine.cpu().word(frame.stack_pointer() - 4));
        }
    }

    fn store(&mut self, contract: &Contract, sandbox: &Sandbox, address: Address, square: u8) {
        let index = contract.grid.map(|grid| address.offset_from(grid)).filter(|&index| index < self.shape.bytes());
        let changes =
            sandbox.machine.cpu().byte(address) != Some(square) && self.carves.len() < self.shape.bytes() as usize;
        if let Some(index) = index.filter(|_| changes && self.is_in_visit(sandbox)) {
            self.carves.push(Carve { point: self.shape.point(index), square, step: sandbox.machine.steps() });
        }
    }
}

/// Does a helper's work natively, at its first instruction.
fn stand_in(routine: Routine, contract: &Contract, shape: Shape, sandbox: &mut Sandbox) {
    let Some(frame) = sandbox.checker.frames().last() else { return };
    let (first, second, result_slot) =
        (frame.at_entry(Place::Stack(-8)), frame.at_entry(Place::Stack(-12)), frame.stack_pointer() - 4);
    let result = match routine {
        Routine::XyToIndex => second.wrapping_mul(shape.stride).wrapping_add(first),
        Routine::IsInBounds => shape.size.contains(Point::new(first, second)).into(),
        _ => {
            let seed_address = contract.address("rSeed").unwrap_or_default();
            let product = u64::from(contract.rgen) * u64::from(sandbox.machine.cpu().word(seed_address).unwrap_or(0));
            sandbox.machine.write(seed_address, &(product as u32).to_le_bytes());
            first.wrapping_add(((product >> 32) % (u64::from(second.wrapping_sub(first)) + 1)) as u32)
        }
    };
    sandbox.machine.write(result_slot, &result.to_le_bytes());
    sandbox.checker.assume_written(result_slot, 4);
}

/// How to say that correct routines were used.
pub(super) fn standing_in(stand_ins: &[Routine]) -> String {
    format!(
        "with a correct {} standing in",
        stand_ins.iter().map(|routine| routine.name()).collect::<Vec<_>>().join(" and ")
    )
}
