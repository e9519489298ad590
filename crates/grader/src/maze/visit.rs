//! The test of `Visit`: on a solid grid, by recursion and by chance, it must carve a perfect maze.

use mipsmaze_emulator::MemoryHost;
use mipsmaze_isa::plural;

use super::contract::{Contract, Routine};
use super::routine::{Complaint, Outcome, abnormal_end, check_manners, constants, failure, require_labels};
use super::trace::{self, Trace};
use crate::assessment::OutOfTime;
use crate::sandbox::Sandbox;

pub(super) fn test(contract: &Contract, broken_helpers: &[Routine], out_of_time: OutOfTime<'_>) -> Outcome {
    require_labels(contract, Routine::Visit)?;
    let size = contract.shape.size;
    let elsewhere = [(size.width() / 2) as i32 | 1, (size.height() / 2) as i32 | 1];
    let attempt = |stand_ins| {
        [[1, 1], elsewhere].into_iter().try_fold(0, |_, room| carve_from(contract, room, stand_ins, out_of_time))
    };
    let passed = |depth| format!("carves a perfect maze from two starting rooms, recursing {depth} deep");
    attempt(&[]).map(passed).or_else(|failure| match broken_helpers {
        [] => Err(failure),
        _ => attempt(broken_helpers)
            .map(|depth| format!("{}, {}", passed(depth), trace::standing_in(broken_helpers)))
            .map_err(|_| failure),
    })
}

/// Gives the depth of the recursion.
fn carve_from(
    contract: &Contract,
    room: [i32; 2],
    stand_ins: &[Routine],
    out_of_time: OutOfTime<'_>,
) -> Outcome<usize> {
    let setup = contract.call(Routine::Visit, &room);
    let mut sandbox = Sandbox::new(&contract.program, &setup, contract.limits());
    let constants = constants(contract, Routine::Visit, &sandbox.machine);
    let trace = trace::run(contract, &mut sandbox, &mut MemoryHost::new(""), stand_ins, out_of_time);
    let verdict = abnormal_end(&sandbox).map_or(Ok(()), Err);
    let verdict = verdict
        .and_then(|()| check_work(contract, &trace, &sandbox))
        .and_then(|()| check_manners(&setup, &constants, &sandbox.machine));
    verdict
        .map(|()| trace.deepest)
        .map_err(|complaint| failure(contract, Routine::Visit, &room, complaint, sandbox.messages()))
}

fn check_work(contract: &Contract, trace: &Trace, sandbox: &Sandbox) -> Result<(), Complaint> {
    let (shape, cpu) = (contract.shape, sandbox.machine.cpu());
    let Some(grid) = contract.read_grid(shape, cpu) else {
        return Err(("overruns the grid", "has a `grid` that is too small".into()));
    };
    let opened = grid.rows().map(|row| row.matches(' ').count()).sum::<usize>();
    if opened == 0 {
        return Err(("carves nothing", "carved nothing".into()));
    }
    if trace.deepest < shape.rooms().min(2) {
        return Err((
            "never recurses",
            format!("never called itself, and opened {}; Visit must be recursive", plural(opened, "square")),
        ));
    }
    if let Err(flaw) = grid.verify() {
        return Err(("carves no perfect maze", format!("carved no perfect maze: {flaw}")));
    }
    if trace.deepest < shape.rooms().min(3) {
        return Err(("never recurses", "never recursed past one level; Visit must be recursive".into()));
    }
    if contract.grid_bytes(shape, cpu).is_some_and(|bytes| !bytes.starts_with(&shape.in_memory(&grid))) {
        return Err(("carves no perfect maze", "overwrote a row's newline".into()));
    }
    if trace.draws.is_empty() {
        return Err(("does not shuffle", "never called rand, so it makes the same maze for every seed".into()));
    }
    Ok(())
}
