//! The picture of a maze, pixel for pixel as CS 225 draws it. Rows are made on demand, so no bitmap is ever held.

use std::io::{self, Write};

use crate::edges::Edges;
use crate::grid::Point;
use crate::solve::{Solution, SolveError};
use crate::square::{SquareMaze, Wall};

/// The pixels from one wall to the next.
pub(crate) const PITCH: u32 = 10;
/// The pixels from a wall to the path.
pub(crate) const MIDDLE: u32 = PITCH / 2;

/// The colour of a pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Colour {
    /// A wall.
    Black = 0,
    /// The floor.
    White = 1,
    /// The path.
    Red = 2,
}

const PALETTE: [[u8; 3]; 3] = [[0, 0, 0], [255, 255, 255], [255, 0, 0]];

/// A maze drawn at ten pixels a cell, with an entrance at the top left.
#[derive(Clone, Debug)]
pub struct Picture<'a> {
    pub(crate) maze: &'a SquareMaze,
    solution: Option<Solution>,
    /// The sides of cells that the path crosses.
    crossed: Edges,
}

impl SquareMaze {
    /// The picture of the walls.
    ///
    /// ```
    /// use mipsmaze_maze::{Colour, SquareMaze};
    ///
    /// let maze = SquareMaze::generate(3, 2, 0)?;
    /// let picture = maze.draw();
    /// assert_eq!((picture.width(), picture.height()), (31, 21));
    /// assert_eq!(picture.row(0)[..2], [Colour::Black, Colour::White]);
    /// # Ok::<(), mipsmaze_maze::SizeError>(())
    /// ```
    pub fn draw(&self) -> Picture<'_> {
        Picture { maze: self, solution: None, crossed: Edges::filled(self.cell_count(), false) }
    }

    /// The picture of the walls, with the [solution](SquareMaze::solve) in red and an exit under its last cell.
    ///
    /// ```
    /// use mipsmaze_maze::{Colour, SquareMaze};
    ///
    /// let maze = SquareMaze::generate(3, 2, 0)?;
    /// assert_eq!(maze.draw_with_solution()?.row(5)[5], Colour::Red);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn draw_with_solution(&self) -> Result<Picture<'_>, SolveError> {
        let (solution, mut picture) = (self.solve()?, self.draw());
        for (owner, side) in solution.steps().map(|(cell, direction)| direction.crossing(cell)) {
            if let Some(index) = self.index(owner) {
                picture.crossed.set(index, side, true);
            }
        }
        Ok(Picture { solution: Some(solution), ..picture })
    }
}

impl Picture<'_> {
    /// The most cells across a PNG. Only the width is limited, because whole rows are held in memory.
    pub const MAX_COLUMNS: u32 = 1_000_000;

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        PITCH * self.maze.width() + 1
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        PITCH * self.maze.height() + 1
    }

    /// The solution that is drawn, if one is.
    pub fn solution(&self) -> Option<&Solution> {
        self.solution.as_ref()
    }

    /// The pixels of a row, from the left. A row below the picture has none.
    pub fn row(&self, y: u32) -> Vec<Colour> {
        if y >= self.height() {
            return Vec::new();
        }
        let mut pixels = vec![Colour::White; self.width() as usize];
        let mut paint = |first: u32, last: u32, colour| pixels[first as usize..=last as usize].fill(colour);
        let (is_wall_line, is_path_line) = (y.is_multiple_of(PITCH), y % PITCH == MIDDLE);
        let cell_row = y / PITCH;
        // The row of cells in which a downward step through this line starts.
        let step_row = y.checked_sub(MIDDLE).map(|y| y / PITCH);

        paint(0, 0, Colour::Black);
        for x in 0..self.maze.width() {
            let (left, right, middle) = (PITCH * x, PITCH * (x + 1), PITCH * x + MIDDLE);
            let cell = Point::new(x, cell_row);
            let above = cell.moved((0, -1));
            if self.maze.has_wall(cell, Wall::Right) || is_wall_line && self.maze.has_wall(above, Wall::Right) {
                paint(right, right, Colour::Black);
            }
            if is_wall_line && (y == 0 || self.maze.has_wall(above, Wall::Bottom)) {
                paint(left, right, Colour::Black);
                let is_entrance = (x, y) == (0, 0);
                if is_entrance || self.solution.as_ref().is_some_and(|solution| solution.exit() == above) {
                    paint(left + 1, right - 1, Colour::White);
                }
            }
            if is_path_line && self.crosses(cell, Wall::Right) {
                paint(middle, middle + PITCH, Colour::Red);
            }
            if step_row.is_some_and(|y| self.crosses(Point::new(x, y), Wall::Bottom))
                || is_path_line && self.crosses(above, Wall::Bottom)
            {
                paint(middle, middle, Colour::Red);
            }
        }
        pixels
    }

    fn crosses(&self, cell: Point, side: Wall) -> bool {
        self.maze.index(cell).is_some_and(|index| self.crossed.get(index, side))
    }

    /// Writes a PNG, row by row: 1-bit grey, or a 2-bit palette if there is a path.
    pub fn write_png(&self, out: impl Write) -> io::Result<()> {
        if self.maze.width() > Picture::MAX_COLUMNS {
            return Err(io::Error::other(format!("a PNG can be at most {} cells wide", Picture::MAX_COLUMNS)));
        }
        let mut out = FirstError { out, error: None };
        let encoded = self.encode_png(&mut out);
        out.error.map_or(encoded, Err)
    }

    fn encode_png(&self, out: impl Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(out, self.width(), self.height());
        let depth = if self.solution.is_some() { png::BitDepth::Two } else { png::BitDepth::One };
        encoder.set_depth(depth);
        if self.solution.is_some() {
            encoder.set_color(png::ColorType::Indexed);
            encoder.set_palette(PALETTE.as_flattened());
        }
        // Most rows repeat the one above, which this filter turns into zeros.
        encoder.set_deflate_compression(png::DeflateCompression::Level(3));
        encoder.set_filter(png::Filter::Up);

        let mut writer = encoder.write_header()?;
        let mut stream = writer.stream_writer_with_size(1 << 16)?;
        let mut packed = Vec::new();
        for y in 0..self.height() {
            // A row differs from the one above only on a line of walls or of path, and just after one.
            if y % MIDDLE <= 1 {
                packed = pack(&self.row(y), depth as usize);
            }
            stream.write_all(&packed)?;
        }
        stream.finish()?;
        Ok(writer.finish()?)
    }
}

fn pack(pixels: &[Colour], bits: usize) -> Vec<u8> {
    let byte =
        |group: &[Colour]| group.iter().fold(0, |byte, &pixel| byte << bits | pixel as u8) << (8 - bits * group.len());
    pixels.chunks(8 / bits).map(byte).collect()
}

/// Keeps a failure from the PNG encoder, which writes its last bytes while being dropped and would lose it there.
struct FirstError<W> {
    out: W,
    error: Option<io::Error>,
}

impl<W: Write> Write for FirstError<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.error.is_none() {
            self.error = self.out.write_all(bytes).err();
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        if self.error.is_none() {
            self.error = self.out.flush().err();
        }
        Ok(())
    }
}
