//! What the code above `main` is for. SPIM starts at `main` and MARS at the top, so it tells which the author used.

use std::collections::HashSet;

use mipsmaze_isa::{Address, Class, Field, Instruction, Opcode, Program, Register};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Opening {
    /// Routines, which would go wrong if a run started in them.
    Routines,
    /// Code that leads to `main` and sets registers that `main` relies on.
    SetUp,
    /// Nothing, a mere jump, or a program in its own right.
    Other,
}

/// Follows every path from `first`, stepping over calls, until it returns, exits or gets to `main`.
pub(crate) fn opening(program: &Program, first: Address, main: Address) -> Opening {
    let (mut paths, mut seen, mut reaches_main) = (vec![first], HashSet::new(), false);
    while let Some(address) = paths.pop() {
        reaches_main |= address == main;
        let Some(instruction) = program.instruction(address).filter(|_| address != main && seen.insert(address)) else {
            continue;
        };
        let target = instruction.target(address);
        match (instruction.opcode(), instruction.opcode().class()) {
            (Opcode::Jr, _) if names(instruction, Field::Rs, Register::RA) => return Opening::Routines,
            (Opcode::Syscall, _) if program.instruction(address - 4).is_some_and(asks_to_exit) => {}
            (Opcode::Bgez, _) if names(instruction, Field::Rs, Register::ZERO) => paths.extend(target),
            (_, Class::Call) if target == Some(main) => paths.push(main),
            (_, Class::Jump) => paths.extend(target),
            (_, Class::Branch) => paths.extend(target.into_iter().chain([address + 4])),
            _ => paths.push(address + 4),
        }
    }
    let file = |address| program.span(address).map(|span| span.file);
    match reaches_main {
        true if prepares_registers(program, first, main) => Opening::SetUp,
        false if file(first) != file(main) => Opening::Routines,
        _ => Opening::Other,
    }
}

/// Whether the code from `main` on reads a register, before writing it, that the code above `main` writes.
fn prepares_registers(program: &Program, first: Address, main: Address) -> bool {
    let from = |start: Address| (0..).map_while(move |index| program.instruction(start + 4 * index));
    let above = from(first).take(main.offset_from(first) as usize / 4);
    let is_given =
        |number| [Register::ZERO, Register::SP, Register::GP, Register::RA].contains(&Register::from_bits(number));
    let mut prepared: HashSet<u32> = above.filter_map(written).filter(|&number| !is_given(number)).collect();
    for instruction in from(main) {
        let fields = instruction.opcode().fields().iter().skip(written(instruction).is_some().into());
        let read = fields.map(|&field| if field == Field::Memory { Field::Rs } else { field });
        if read.filter(|field| field.is_register()).any(|field| prepared.contains(&instruction.get(field))) {
            return true;
        }
        // A call or a syscall may set any of the registers that carry results.
        if instruction.opcode() == Opcode::Syscall || instruction.opcode().class() == Class::Call {
            prepared.retain(|&number| ![Register::V0, Register::V1].contains(&Register::from_bits(number)));
        }
        prepared.retain(|&number| Some(number) != written(instruction));
    }
    false
}

fn written(instruction: Instruction) -> Option<u32> {
    let opcode = instruction.opcode();
    let field = opcode.fields().first().filter(|field| field.is_register())?;
    matches!(opcode.class(), Class::Compute | Class::Load(_)).then(|| instruction.get(*field))
}

fn names(instruction: Instruction, field: Field, register: Register) -> bool {
    instruction.get(field) == u32::from(register.number())
}

/// Whether this is `li $v0, 10` or `li $v0, 17`.
fn asks_to_exit(instruction: Instruction) -> bool {
    matches!(instruction.opcode(), Opcode::Addi | Opcode::Addiu | Opcode::Ori)
        && names(instruction, Field::Rt, Register::V0)
        && matches!(instruction.encode() & 0xffff, 10 | 17)
}
