//! Breadth-first search for the farthest cell of the bottom row.

use crate::grid::Point;
use crate::square::{Direction, SquareMaze};

/// The way through a maze, from the cell (0, 0).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    path: Vec<Direction>,
    exit: Point,
}

/// Why a maze has no solution.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// The maze has no cells.
    #[error("the maze is empty")]
    Empty,
    /// Walls cut the bottom row off from the start.
    #[error("the bottom row is unreachable: no path from the top left cell gets below row {lowest_row} of the cells")]
    #[non_exhaustive]
    Unreachable {
        /// The lowest row that can be reached, from 0.
        lowest_row: u32,
    },
}

impl Solution {
    /// The steps.
    pub fn path(&self) -> &[Direction] {
        &self.path
    }

    /// The cell of the bottom row in which the path ends.
    pub fn exit(&self) -> Point {
        self.exit
    }

    /// Each step with the cell that it leaves.
    pub(crate) fn steps(&self) -> impl Iterator<Item = (Point, Direction)> {
        self.path.iter().scan(Point::default(), |cell, &direction| {
            Some((std::mem::replace(cell, cell.moved(direction.step())), direction))
        })
    }
}

impl SquareMaze {
    /// A shortest path from (0, 0) to the cell of the bottom row that is farthest from it; the smallest x wins a tie.
    /// It takes linear time, and the maze may have cycles.
    ///
    /// ```
    /// use mipsmaze_maze::Direction::{Down, Left, Right};
    /// use mipsmaze_maze::{Grid, SquareMaze};
    ///
    /// let maze = SquareMaze::try_from(&Grid::find("#####\n#   #\n### #\n#   #\n#####")?)?;
    /// assert_eq!(maze.solve()?.path(), [Right, Down, Left]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn solve(&self) -> Result<Solution, SolveError> {
        let bottom = self.height().checked_sub(1).ok_or(SolveError::Empty)?;
        let start = Point::default();
        let index = |cell: Point| cell.y as usize * self.width() as usize + cell.x as usize;
        // The step by which each cell was first reached. The start's only marks it as seen.
        let mut arrivals = vec![None; self.cell_count()];
        arrivals[0] = Some(Direction::Down);

        let (mut exit, mut lowest_row) = (None, 0);
        let (mut frontier, mut next_frontier) = (vec![start], Vec::new());
        while !frontier.is_empty() {
            exit = frontier.iter().copied().filter(|cell| cell.y == bottom).min_by_key(|cell| cell.x).or(exit);
            for cell in frontier.drain(..) {
                lowest_row = lowest_row.max(cell.y);
                for direction in Direction::ALL {
                    let neighbour = cell.moved(direction.step());
                    if self.can_travel(cell, direction) && arrivals[index(neighbour)].is_none() {
                        arrivals[index(neighbour)] = Some(direction);
                        next_frontier.push(neighbour);
                    }
                }
            }
            std::mem::swap(&mut frontier, &mut next_frontier);
        }

        let exit = exit.ok_or(SolveError::Unreachable { lowest_row })?;
        let (mut cell, mut path) = (exit, Vec::new());
        while let Some(direction) = arrivals[index(cell)].filter(|_| cell != start) {
            path.push(direction);
            cell = cell.moved(direction.opposite().step());
        }
        path.reverse();
        Ok(Solution { path, exit })
    }
}
