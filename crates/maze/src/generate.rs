//! Randomised Kruskal. The order of the walls, the shuffle and the sampling together define what a seed means, so
//! none of them may change. That is why rand's own sampling, which varies between its versions, is not used.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::grid::SizeError;
use crate::sets::DisjointSets;
use crate::square::{SquareMaze, Wall};

/// How many walls have their cells fetched from memory together.
const BATCH: usize = 128;

impl SquareMaze {
    /// A random perfect maze. A seed gives the same maze on every platform and in every release.
    ///
    /// ```
    /// use mipsmaze_maze::{Grid, SquareMaze};
    ///
    /// let maze = SquareMaze::generate(30, 20, 1)?;
    /// assert_eq!(Grid::try_from(&maze)?.verify(), Ok(()));
    /// # Ok::<(), mipsmaze_maze::SizeError>(())
    /// ```
    pub fn generate(width: u64, height: u64, seed: u64) -> Result<SquareMaze, SizeError> {
        let mut maze = SquareMaze::walled(width, height)?;
        let mut walls = inner_walls(&maze);
        shuffle(&mut walls, &mut Xoshiro256PlusPlus::seed_from_u64(seed));

        let sides = |&wall: &u32| {
            let cell = wall as usize / 2;
            if wall % 2 == 0 { (cell, Wall::Right, cell + 1) } else { (cell, Wall::Bottom, cell + width as usize) }
        };
        let mut sets = DisjointSets::new(maze.cell_count());
        for batch in walls.chunks(BATCH) {
            sets.prefetch(batch.iter().map(sides).map(|(cell, _, neighbour)| (cell, neighbour)));
            for (cell, wall, neighbour) in batch.iter().map(sides) {
                if sets.join(cell, neighbour) {
                    maze.walls.set(cell, wall, false);
                }
            }
        }
        Ok(maze)
    }

    /// Replaces this maze with a [generated](SquareMaze::generate) one. If the size is refused, it stays as it was.
    ///
    /// ```
    /// let mut maze = mipsmaze_maze::SquareMaze::new();
    /// maze.make_maze(4, 3, 99)?;
    /// assert_eq!((maze.width(), maze.height()), (4, 3));
    /// # Ok::<(), mipsmaze_maze::SizeError>(())
    /// ```
    pub fn make_maze(&mut self, width: u64, height: u64, seed: u64) -> Result<(), SizeError> {
        *self = SquareMaze::generate(width, height, seed)?;
        Ok(())
    }
}

/// Each wall between two cells, as twice its cell's index, plus one for a bottom wall.
fn inner_walls(maze: &SquareMaze) -> Vec<u32> {
    let mut walls = Vec::with_capacity(2 * maze.cell_count());
    for (index, cell) in (0..).zip(maze.cells()) {
        walls.extend((cell.x + 1 < maze.width()).then_some(2 * index));
        walls.extend((cell.y + 1 < maze.height()).then_some(2 * index + 1));
    }
    walls
}

/// Fisher-Yates, from the end.
fn shuffle(walls: &mut [u32], random: &mut Xoshiro256PlusPlus) {
    for last in (1..walls.len()).rev() {
        // Scaling 64 bits to a range under 2^26 is biased by less than 2^-38.
        let chosen = (u128::from(random.next_u64()) * (last as u128 + 1)) >> 64;
        walls.swap(last, chosen as usize);
    }
}
