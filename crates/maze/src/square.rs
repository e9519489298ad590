//! The cells and walls of a [`SquareMaze`].

use crate::edges::Edges;
use crate::grid::{Point, SizeError};

/// A step from a cell to its neighbour. `as u8` gives the number that CS 225 uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Direction {
    Right = 0,
    Down = 1,
    Left = 2,
    Up = 3,
}

impl Direction {
    /// The directions in the order of their numbers.
    pub const ALL: [Direction; 4] = [Direction::Right, Direction::Down, Direction::Left, Direction::Up];

    pub(crate) fn step(self) -> (i32, i32) {
        [(1, 0), (0, 1), (-1, 0), (0, -1)][self as usize]
    }

    pub(crate) fn opposite(self) -> Direction {
        Direction::ALL[(self as usize + 2) % 4]
    }

    /// The wall that a step from `cell` crosses, and the cell that owns it.
    pub(crate) fn crossing(self, cell: Point) -> (Point, Wall) {
        match self {
            Direction::Right => (cell, Wall::Right),
            Direction::Down => (cell, Wall::Bottom),
            Direction::Left => (cell.moved(self.step()), Wall::Right),
            Direction::Up => (cell.moved(self.step()), Wall::Bottom),
        }
    }
}

/// A wall that a cell owns. Its other two belong to its neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Wall {
    Right = 0,
    Bottom = 1,
}

/// A maze of square cells with thin walls, as in the CS 225 assignment. It takes two bits a cell.
///
/// ```
/// use mipsmaze_maze::SquareMaze;
///
/// let maze = SquareMaze::generate(20, 10, 7)?;
/// assert_eq!(maze.solve()?.exit().y, 9);
///
/// let mut png = Vec::new();
/// maze.draw_with_solution()?.write_png(&mut png)?;
/// assert_eq!(SquareMaze::from_png(&png)?, maze);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SquareMaze {
    width: u32,
    height: u32,
    pub(crate) walls: Edges,
}

impl SquareMaze {
    /// The most cells in a maze, which allows 5000 x 5000.
    pub const MAX_CELLS: u64 = 25_000_000;

    /// An empty maze, of 0 x 0 cells.
    ///
    /// ```
    /// assert_eq!(mipsmaze_maze::SquareMaze::new().width(), 0);
    /// ```
    pub fn new() -> SquareMaze {
        SquareMaze::default()
    }

    /// A maze in which every wall stands.
    pub fn walled(width: u64, height: u64) -> Result<SquareMaze, SizeError> {
        match width.saturating_mul(height) {
            0 => Err(SizeError::NoCells(width, height)),
            cells if cells > SquareMaze::MAX_CELLS => Err(SizeError::TooManyCells(width, height)),
            cells => Ok(SquareMaze {
                width: width as u32,
                height: height as u32,
                walls: Edges::filled(cells as usize, true),
            }),
        }
    }

    /// The number of columns of cells.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The number of rows of cells.
    pub fn height(&self) -> u32 {
        self.height
    }

    pub(crate) fn cell_count(&self) -> usize {
        self.width as usize * self.height as usize
    }

    /// Every cell, row by row.
    pub(crate) fn cells(&self) -> impl Iterator<Item = Point> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |y| (0..width).map(move |x| Point { x, y }))
    }

    pub(crate) fn index(&self, cell: Point) -> Option<usize> {
        (cell.x < self.width && cell.y < self.height).then(|| cell.y as usize * self.width as usize + cell.x as usize)
    }

    /// Whether a cell has this wall. A cell outside the maze has none.
    pub fn has_wall(&self, cell: Point, wall: Wall) -> bool {
        self.index(cell).is_some_and(|index| self.walls.get(index, wall))
    }

    /// Whether one step from a cell crosses no wall and stays inside.
    ///
    /// ```
    /// use mipsmaze_maze::{Direction, Point, SquareMaze};
    ///
    /// let corridor = SquareMaze::generate(2, 1, 0)?;
    /// assert!(corridor.can_travel(Point::new(0, 0), Direction::Right));
    /// assert!(!corridor.can_travel(Point::new(0, 0), Direction::Up));
    /// # Ok::<(), mipsmaze_maze::SizeError>(())
    /// ```
    #[inline]
    pub fn can_travel(&self, cell: Point, direction: Direction) -> bool {
        let (owner, wall) = direction.crossing(cell);
        self.index(cell).is_some() && self.index(cell.moved(direction.step())).is_some() && !self.has_wall(owner, wall)
    }

    /// Sets or clears a wall in constant time, even if that makes a cycle. A cell outside the maze is ignored.
    ///
    /// ```
    /// use mipsmaze_maze::{Direction, Point, SquareMaze, Wall};
    ///
    /// let mut maze = SquareMaze::walled(2, 2)?;
    /// maze.set_wall(Point::new(1, 0), Wall::Bottom, false);
    /// assert!(maze.can_travel(Point::new(1, 1), Direction::Up));
    /// # Ok::<(), mipsmaze_maze::SizeError>(())
    /// ```
    pub fn set_wall(&mut self, cell: Point, wall: Wall, exists: bool) {
        if let Some(index) = self.index(cell) {
            self.walls.set(index, wall, exists);
        }
    }
}
