use std::fmt;

use crate::{Animation, SquareMaze};

/// A position, with (0, 0) at the top left and y growing downward.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Point {
    /// The column.
    pub x: u32,
    /// The row.
    pub y: u32,
}

impl Point {
    /// The point in column `x` of row `y`.
    pub const fn new(x: u32, y: u32) -> Point {
        Point { x, y }
    }

    /// The point this far away. Past the top or left it wraps to a huge coordinate, which no size contains.
    pub(crate) const fn moved(self, (dx, dy): (i32, i32)) -> Point {
        Point { x: self.x.wrapping_add_signed(dx), y: self.y.wrapping_add_signed(dy) }
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

/// The size of a `#` grid: odd both ways, so that walls and rooms alternate with a wall at each edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    width: u32,
    height: u32,
}

/// Why a size was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SizeError {
    /// A grid's width or height is even, or less than 3.
    #[error("a grid of {0} x {1} characters cannot be a maze: its width and height must be odd, and at least 3")]
    NotOdd(u64, u64),
    /// A grid has more than [`Size::MAX_SQUARES`].
    #[error("a grid of {0} x {1} characters exceeds the limit of {max} characters", max = Size::MAX_SQUARES)]
    TooManySquares(u64, u64),
    /// A maze's width or height is zero.
    #[error("a maze of {0} x {1} cells is empty: its width and height must be at least 1")]
    NoCells(u64, u64),
    /// A maze has more than [`SquareMaze::MAX_CELLS`].
    #[error("a maze of {0} x {1} cells exceeds the limit of {max} cells", max = SquareMaze::MAX_CELLS)]
    TooManyCells(u64, u64),
    /// A grid is wider or higher than [`Animation::MAX_SIDE`].
    #[error("a grid of {0} characters is too large to animate: the limit is {max} each way", max = Animation::MAX_SIDE)]
    TooLargeToAnimate(Size),
}

impl Size {
    /// The assignment's 79 x 23.
    pub const CS200: Size = Size { width: 79, height: 23 };
    /// The most characters in a grid, which allows 10001 x 10001.
    pub const MAX_SQUARES: u64 = 250_000_000;

    /// Checks a width and a height.
    pub fn new(width: u64, height: u64) -> Result<Size, SizeError> {
        if width.saturating_mul(height) > Size::MAX_SQUARES {
            Err(SizeError::TooManySquares(width, height))
        } else if width.min(height) < 3 || (width & height).is_multiple_of(2) {
            Err(SizeError::NotOdd(width, height))
        } else {
            Ok(Size { width: width as u32, height: height as u32 })
        }
    }

    /// The number of columns.
    pub const fn width(self) -> u32 {
        self.width
    }

    /// The number of rows.
    pub const fn height(self) -> u32 {
        self.height
    }

    /// Whether a point is inside.
    pub const fn contains(self, point: Point) -> bool {
        point.x < self.width && point.y < self.height
    }

    /// Every point, row by row.
    pub fn points(self) -> impl Iterator<Item = Point> {
        (0..self.height).flat_map(move |y| (0..self.width).map(move |x| Point { x, y }))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} x {}", self.width, self.height)
    }
}

/// A maze drawn in characters. It displays as its rows, each with a newline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    size: Size,
    squares: Vec<u8>,
}

impl Grid {
    /// A square of wall.
    pub const WALL: u8 = b'#';
    /// A square that can be walked on.
    pub const OPEN: u8 = b' ';

    /// A grid that is all wall.
    pub fn solid(size: Size) -> Grid {
        Grid { size, squares: vec![Grid::WALL; size.width as usize * size.height as usize] }
    }

    /// Its size.
    pub fn size(&self) -> Size {
        self.size
    }

    fn index(&self, point: Point) -> Option<usize> {
        self.size.contains(point).then(|| point.y as usize * self.size.width as usize + point.x as usize)
    }

    /// The character at a point, if the point is inside.
    pub fn get(&self, point: Point) -> Option<u8> {
        self.index(point).map(|index| self.squares[index])
    }

    /// Sets the character at a point, if the point is inside. Whatever is not printable ASCII becomes `?`.
    pub fn set(&mut self, point: Point, square: u8) {
        if let Some(index) = self.index(point) {
            self.squares[index] = if square == Grid::OPEN || square.is_ascii_graphic() { square } else { b'?' };
        }
    }

    /// The rows from top to bottom, without newlines.
    pub fn rows(&self) -> impl Iterator<Item = &str> {
        self.squares.chunks(self.size.width as usize).map(|row| str::from_utf8(row).unwrap_or_default())
    }

    /// The points at which `other` has another character, row by row.
    pub fn differences(&self, other: &Grid) -> Vec<Point> {
        self.size.points().filter(|&point| self.get(point) != other.get(point)).collect()
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rows().try_for_each(|row| writeln!(f, "{row}"))
    }
}
