//! A grid of (2w + 1) x (2h + 1) characters is a maze of w x h cells: rooms at odd coordinates, walls between.

use crate::grid::{Grid, Point, Size, SizeError};
use crate::solve::Solution;
use crate::square::{SquareMaze, Wall};

/// The square of a grid that stands for a cell.
pub(crate) fn room(cell: Point) -> Point {
    Point::new(2 * cell.x + 1, 2 * cell.y + 1)
}

/// Each wall of a cell, with the step from its room to its square.
pub(crate) const WALL_STEPS: [(Wall, (i32, i32)); 2] = [(Wall::Right, (1, 0)), (Wall::Bottom, (0, 1))];

/// Reads the walls of any grid, perfect or not; [`Grid::verify`] tells which. Only `#` is wall, and a solid room
/// becomes a cell with four walls. Pillars and the top and left borders are not read, since a maze has no bits for them.
impl TryFrom<&Grid> for SquareMaze {
    type Error = SizeError;

    fn try_from(grid: &Grid) -> Result<SquareMaze, SizeError> {
        let mut maze = SquareMaze::walled((grid.size().width() / 2).into(), (grid.size().height() / 2).into())?;
        for cell in maze.cells() {
            for (wall, step) in WALL_STEPS {
                let between = room(cell).moved(step);
                let squares = [room(cell), between, between.moved(step)];
                maze.set_wall(cell, wall, squares.iter().any(|&square| grid.get(square) == Some(Grid::WALL)));
            }
        }
        Ok(maze)
    }
}

/// Only the empty maze has no grid.
impl TryFrom<&SquareMaze> for Grid {
    type Error = SizeError;

    fn try_from(maze: &SquareMaze) -> Result<Grid, SizeError> {
        let mut grid = Grid::solid(Size::new(2 * u64::from(maze.width()) + 1, 2 * u64::from(maze.height()) + 1)?);
        for cell in maze.cells() {
            grid.set(room(cell), Grid::OPEN);
            for (wall, step) in WALL_STEPS {
                grid.set(room(cell).moved(step), if maze.has_wall(cell, wall) { Grid::WALL } else { Grid::OPEN });
            }
        }
        Ok(grid)
    }
}

impl Grid {
    /// A square on the path of a solution.
    pub const PATH: u8 = b'.';

    /// Marks a solution's path.
    ///
    /// ```
    /// use mipsmaze_maze::{Grid, SquareMaze};
    ///
    /// let mut grid = Grid::find("#####\n#   #\n#####")?;
    /// grid.mark(&SquareMaze::try_from(&grid)?.solve()?);
    /// assert_eq!(grid.to_string(), "#####\n#...#\n#####\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn mark(&mut self, solution: &Solution) {
        path_squares(solution).for_each(|square| self.set(square, Grid::PATH));
    }

    /// Undoes [`Grid::mark`], if the whole path is marked. Any other marks stay, as the stray characters that they are.
    pub fn unmark(&mut self, solution: &Solution) {
        if path_squares(solution).all(|square| self.get(square) == Some(Grid::PATH)) {
            path_squares(solution).for_each(|square| self.set(square, Grid::OPEN));
        }
    }
}

fn path_squares(solution: &Solution) -> impl Iterator<Item = Point> {
    let steps = solution.steps().flat_map(|(cell, direction)| [room(cell), room(cell).moved(direction.step())]);
    steps.chain([room(solution.exit())])
}
