//! The tests of part 1's routines.

use std::collections::BTreeSet;

use mipsmaze_isa::plural;
use mipsmaze_maze::Grid;
use mipsmaze_maze::cs200::{Generator, RGEN, Seed};

use super::MazeAssignment;
use super::contract::{Contract, Routine};
use super::routine::{Caller, Complaint, Outcome, require_labels};
use crate::assessment::OutOfTime;

const RANDOM_POINTS: usize = 40;
/// Enough draws that a fair generator all but certainly shows every value of a small range.
const DRAWS: usize = 200;

pub(super) fn test(routine: Routine, contract: &Contract, out_of_time: OutOfTime<'_>) -> Outcome {
    require_labels(contract, routine)?;
    let mut caller = Caller::new(contract, routine, out_of_time);
    let message = match routine {
        Routine::ResetGrid => reset_grid(&mut caller)?,
        Routine::XyToIndex => xy_to_index(&mut caller)?,
        Routine::IsInBounds => is_in_bounds(&mut caller)?,
        Routine::Rand => rand(contract, &mut caller, out_of_time)?,
        Routine::PrintGrid | Routine::Visit => print_grid(&mut caller)?,
    };
    let now = contract.grid_bytes(contract.shape, caller.machine.cpu());
    if routine != Routine::ResetGrid && now.is_some_and(|bytes| !bytes.starts_with(&contract.grid_before(routine))) {
        return Err(caller.fail(("overwrites other data", "changed the grid".into())));
    }
    caller.changed_registers.map_or(Ok(message), Err)
}

fn expect(expected: i32, mistake: &'static str) -> impl FnOnce(i32, &Caller<'_>) -> Result<(), Complaint> {
    move |result, _| {
        if result == expected { Ok(()) } else { Err((mistake, format!("returned {result}, expected {expected}"))) }
    }
}

/// Seeded points, up to `margin` outside the maze.
fn random_points(contract: &Contract, margin: i32) -> impl Iterator<Item = [i32; 2]> {
    let mut generator = Generator::new(Seed::from_bits(2024), RGEN);
    let size = contract.shape.size;
    (0..RANDOM_POINTS).map(move |_| {
        [size.width(), size.height()].map(|length| generator.rand(0, length - 1 + 2 * margin as u32) as i32 - margin)
    })
}

fn last_point(contract: &Contract) -> [i32; 2] {
    [contract.shape.size.width() as i32 - 1, contract.shape.size.height() as i32 - 1]
}

fn xy_to_index(caller: &mut Caller<'_>) -> Outcome {
    let ([right, bottom], stride) = (last_point(caller.contract), caller.contract.shape.stride as i32);
    let edges = [[1, 5.min(bottom)], [0, 0], [1, 0], [0, 1], [right, 0], [0, bottom], [right, bottom]];
    for [x, y] in edges.into_iter().chain(random_points(caller.contract, 0)) {
        caller.call(&[x, y], expect(y * stride + x, "gives a wrong index"))?;
    }
    Ok(format!("right on {} points", edges.len() + RANDOM_POINTS))
}

fn is_in_bounds(caller: &mut Caller<'_>) -> Outcome {
    let [right, bottom] = last_point(caller.contract);
    let (x, y) = (3.min(right), 3.min(bottom));
    let inside = [[x, y], [1, 1], [0, 0], [right, 0], [0, bottom], [right, bottom]];
    let near = [[x, bottom + 1], [x, bottom + 2], [x, -1], [-1, y], [right + 3, y], [-1, -1], [right + 3, bottom + 1]];
    let far = [[1000 + right, y], [x, 1000 + bottom], [-1000, y], [x, -1000], [0x1_0000 + x, y], [x, 0x1_0000 + y]];
    // The course's skeleton tells students to accept the two columns after the last, so either answer is right there.
    let is_open_question = |&[x, y]: &[i32; 2]| (right + 1..=right + 2).contains(&x) && (0..=bottom).contains(&y);
    let points: Vec<_> = inside
        .into_iter()
        .chain(near)
        .chain(far)
        .chain(random_points(caller.contract, 10))
        .filter(|point| !is_open_question(point))
        .collect();
    for &[x, y] in &points {
        let is_inside = (0..=right).contains(&x) && (0..=bottom).contains(&y);
        caller.call(
            &[x, y],
            expect(is_inside.into(), if is_inside { "rejects a square inside" } else { "accepts a square outside" }),
        )?;
    }
    Ok(format!("right on {} points", points.len()))
}

/// The handout describes `rand` only loosely, so it is judged by its properties and not by its sequence.
fn rand(contract: &Contract, caller: &mut Caller<'_>, out_of_time: OutOfTime<'_>) -> Outcome {
    let draw = |caller: &mut Caller<'_>, min: i32, max: i32| {
        caller.call(&[min, max], |result, _| match result {
            _ if (min..=max).contains(&result) => Ok(()),
            _ if (0..=max - min).contains(&result) => {
                Err(("does not add min", format!("returned {result}, which is below {min}; is min added?")))
            }
            _ => Err(("leaves its range", format!("returned {result}, which is not from {min} to {max}"))),
        })
    };
    let seed = caller.seed();
    draw(caller, 0, 3)?;
    if caller.seed() == seed {
        return Err(caller.fail((
            "never advances the seed",
            "did not store a new seed in rSeed, so it returns the same number every time".into(),
        )));
    }
    for (min, max) in [(0, 99), (10, 20), (5, 5), (100, 1_000_000), (0, 0)] {
        (0..DRAWS / 10).try_for_each(|_| draw(caller, min, max).map(drop))?;
    }
    for (min, max) in [(0, 3), (1, 6)] {
        let seen = (0..DRAWS).map(|_| draw(caller, min, max)).collect::<Outcome<BTreeSet<_>>>()?;
        if let Some(missing) = (min..=max).find(|value| !seen.contains(value)) {
            return Err(
                caller.fail(("misses values of its range", format!("never returned {missing} in {DRAWS} calls")))
            );
        }
    }
    let mut sequences = BTreeSet::new();
    for seed in MazeAssignment::fixed_seeds().take(2) {
        let seeded = contract.with("rSeed", seed.get());
        let mut fresh = Caller::new(&seeded, Routine::Rand, out_of_time);
        if !sequences.insert((0..10).map(|_| draw(&mut fresh, 0, 999)).collect::<Outcome<Vec<_>>>()?) {
            return Err(fresh.fail(("ignores the seed", "returns the same numbers whatever rSeed holds".into())));
        }
    }
    Ok("stays in range, reaches every value, and follows and advances the seed".into())
}

fn character(byte: u8) -> String {
    match byte {
        b'\n' => "a newline".into(),
        0 => "a zero byte".into(),
        _ => format!("'{}'", byte.escape_ascii()),
    }
}

fn reset_grid(caller: &mut Caller<'_>) -> Outcome {
    let (contract, shape) = (caller.contract, caller.contract.shape);
    let mut expected = shape.in_memory(&Grid::solid(shape.size));
    expected.extend(contract.grid_bytes(shape, caller.machine.cpu()).and_then(|bytes| bytes.last().copied()));
    caller.call(&[], |_, caller| {
        let actual = contract.grid_bytes(shape, caller.machine.cpu()).unwrap_or_default();
        match (0..).zip(actual.into_iter().zip(expected)).find(|(_, (actual, expected))| actual != expected) {
            None => Ok(()),
            Some((index, _)) if index == shape.bytes() => {
                Err(("overruns the grid", format!("wrote to grid+{index}, which is past the last row")))
            }
            Some((index, (b'.', expected))) => Err((
                "leaves squares unset",
                format!("did not set {}, expected {}", shape.point(index), character(expected)),
            )),
            Some((index, (actual, expected))) => Err((
                "fills the grid wrongly",
                format!("put {} at {}, expected {}", character(actual), shape.point(index), character(expected)),
            )),
        }
    })?;
    Ok("fills every square and ends every row".into())
}

fn print_grid(caller: &mut Caller<'_>) -> Outcome {
    let expected = caller.contract.sample_maze().to_string();
    caller.call(&[], |_, caller| {
        let printed = String::from_utf8_lossy(&caller.output);
        // Blank lines around the grid are a matter of taste.
        let (printed, expected) = (printed.trim_matches('\n'), expected.trim_end());
        let (rows, wanted) = (printed.lines().count(), expected.lines().count());
        let wrong_row =
            (1..).zip(printed.lines().zip(expected.lines())).find(|(_, (printed, expected))| printed != expected);
        let shown = |row: &str| row.chars().take(100).collect::<String>();
        match wrong_row {
            _ if printed == expected => Ok(()),
            _ if printed.is_empty() => Err(("prints nothing", "printed nothing".into())),
            Some((line, (printed, expected))) => Err((
                "prints something else",
                format!("printed line {line} as {:?}, expected {:?}", shown(printed), shown(expected)),
            )),
            None => Err(("prints something else", format!("printed {}, expected {wanted}", plural(rows, "line")))),
        }
    })?;
    Ok("prints exactly the grid".into())
}
