//! The native reference for the CS 200 assignment: recursive backtracking, driven by the course's generator.
//!
//! ```
//! use mipsmaze_maze::{Size, cs200};
//!
//! let maze = cs200::maze(Size::CS200, cs200::Seed::new(1234567891)?, cs200::RGEN);
//! assert_eq!(maze.to_string().matches(' ').count(), 857);
//! # Ok::<(), cs200::SeedError>(())
//! ```

use std::fmt;
use std::ops::RangeInclusive;

use crate::grid::{Grid, Point, Size};

/// The generator's multiplier in recent years.
pub const RGEN: u32 = 1_140_671_485;

/// A number that the assignment's `srand` accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seed(u32);

/// A number is not one that `srand` accepts.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a seed is a whole number from {} to {}", Seed::RANGE.start(), Seed::RANGE.end())]
#[non_exhaustive]
pub struct SeedError;

impl Seed {
    const RANGE: RangeInclusive<u32> = 1_073_741_824..=2_147_483_646;

    /// Checks a seed.
    pub fn new(number: u32) -> Result<Seed, SeedError> {
        if Seed::RANGE.contains(&number) { Ok(Seed(number)) } else { Err(SeedError) }
    }

    /// Makes a good seed of any bits. It is odd, because seeds with many low zero bits cycle almost at once.
    pub fn from_bits(bits: u32) -> Seed {
        let (first, last) = Seed::RANGE.into_inner();
        Seed((first + bits % (last - first)) | 1)
    }

    /// The number.
    pub fn get(self) -> u32 {
        self.0
    }
}

impl std::str::FromStr for Seed {
    type Err = SeedError;

    fn from_str(text: &str) -> Result<Seed, SeedError> {
        Seed::new(text.trim().parse().map_err(|_| SeedError)?)
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The assignment's random number generator.
#[derive(Clone, Debug)]
pub struct Generator {
    seed: u32,
    rgen: u32,
}

impl Generator {
    /// The generator just after `srand`.
    pub fn new(seed: Seed, rgen: u32) -> Generator {
        Generator { seed: seed.0, rgen }
    }

    /// A number from `min` to `max`, both included.
    pub fn rand(&mut self, min: u32, max: u32) -> u32 {
        let product = u64::from(self.rgen) * u64::from(self.seed);
        self.seed = product as u32;
        let high_word = product >> 32;
        min.wrapping_add((high_word % (u64::from(max.wrapping_sub(min)) + 1)) as u32)
    }
}

/// A direction, numbered as in the assignment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Compass {
    North,
    East,
    South,
    West,
}

impl Compass {
    /// The order that `Visit`'s array starts in.
    pub const ORDER: [Compass; 4] = [Compass::North, Compass::East, Compass::South, Compass::West];

    fn step(self) -> (i32, i32) {
        match self {
            Compass::North => (0, -1),
            Compass::East => (1, 0),
            Compass::South => (0, 1),
            Compass::West => (-1, 0),
        }
    }
}

impl fmt::Display for Compass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["NORTH", "EAST", "SOUTH", "WEST"][*self as usize])
    }
}

/// Something that the algorithm does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// `Visit` is called for this room, and opens it.
    Enter(Point),
    /// This square between two rooms is opened.
    Tunnel(Point),
    /// The call for this room returns.
    Leave(Point),
}

/// The maze that a correct submission prints.
pub fn maze(size: Size, seed: Seed, rgen: u32) -> Grid {
    let mut generator = Generator::new(seed, rgen);
    carve(size, Compass::ORDER, || generator.rand(0, 3), |_| {})
}

/// Carves a maze with a direction array that starts as `order`, and with `rand` standing for `rand(0, 3)`.
pub fn carve(size: Size, order: [Compass; 4], mut rand: impl FnMut() -> u32, mut observe: impl FnMut(Event)) -> Grid {
    let mut grid = Grid::solid(size);
    // The unfinished calls of Visit, each with the directions that it has yet to try. They are kept in a vector
    // because a large maze recurses a million deep.
    let mut calls = Vec::new();
    let mut next_room = Some(Point::new(1, 1));
    loop {
        if let Some(room) = next_room.take() {
            grid.set(room, Grid::OPEN);
            observe(Event::Enter(room));
            let mut directions = order;
            for i in 0..4 {
                directions.swap(i, rand() as usize % 4);
            }
            calls.push((room, directions.into_iter()));
        }
        let Some((room, untried)) = calls.last_mut() else { return grid };
        let Some(direction) = untried.next() else {
            observe(Event::Leave(*room));
            calls.pop();
            continue;
        };
        let between = room.moved(direction.step());
        let far = between.moved(direction.step());
        if grid.get(far) == Some(Grid::WALL) {
            grid.set(between, Grid::OPEN);
            observe(Event::Tunnel(between));
            next_room = Some(far);
        }
    }
}
