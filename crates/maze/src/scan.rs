//! Reads the walls back from a picture, row by row.

use std::io::Cursor;

use crate::bridge::{WALL_STEPS, room};
use crate::grid::{Point, SizeError};
use crate::picture::{MIDDLE, PITCH, Picture};
use crate::square::{SquareMaze, Wall};

/// Why no maze could be read from a picture. Points are pixels.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PictureError {
    /// The bytes are not a whole PNG.
    #[error("the PNG is damaged or cut short: {0}")]
    Damaged(String),
    /// No maze has a picture of this width and height.
    #[error("the picture is no maze: it is {0} x {1} pixels, but w x h cells take (10w + 1) x (10h + 1)")]
    OtherSize(u32, u32),
    /// The maze is wider than [`Picture::MAX_COLUMNS`].
    #[error("the picture is {0} cells wide, which exceeds the limit of {max}", max = Picture::MAX_COLUMNS)]
    TooWide(u32),
    /// The maze has too many cells.
    #[error(transparent)]
    Size(#[from] SizeError),
    /// The top or left border is missing here.
    #[error("the picture is no maze: its border is not black at pixel {0}")]
    NoBorder(Point),
    /// The cell that starts here has something dark in it.
    #[error("the picture is no maze: the cell at pixel {0} is not white inside")]
    DarkCell(Point),
    /// The wall that starts here is drawn in part.
    #[error("the picture is no maze: the wall at pixel {0} is neither whole nor absent")]
    BrokenWall(Point),
}

impl From<png::DecodingError> for PictureError {
    fn from(error: png::DecodingError) -> PictureError {
        PictureError::Damaged(error.to_string())
    }
}

/// The first x and y, and the steps in x and y, of each pass over a picture.
const ONE_PASS: [[u32; 4]; 1] = [[0, 0, 1, 1]];
const ADAM7_PASSES: [[u32; 4]; 7] =
    [[0, 0, 8, 8], [4, 0, 8, 8], [0, 4, 4, 8], [2, 0, 4, 4], [0, 2, 2, 4], [1, 0, 2, 2], [0, 1, 1, 2]];
/// Enough for the widest row at 16 bits a channel.
const DECODER_BYTES: usize = 128 << 20;

impl SquareMaze {
    /// Reads a maze from its [picture](SquareMaze::draw), saved as a PNG of any colour type and depth. A path is
    /// ignored, whatever its colour, and a single gap in the bottom border is taken for its exit and closed.
    pub fn from_png(bytes: &[u8]) -> Result<SquareMaze, PictureError> {
        let mut decoder = png::Decoder::new_with_limits(Cursor::new(bytes), png::Limits { bytes: DECODER_BYTES });
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let header = decoder.read_header_info()?;
        let (width, height) = header.size();
        let passes = if header.interlaced { &ADAM7_PASSES[..] } else { &ONE_PASS };
        if width.min(height) <= PITCH || width % PITCH != 1 || height % PITCH != 1 {
            return Err(PictureError::OtherSize(width, height));
        }
        let mut maze = SquareMaze::walled((width / PITCH).into(), (height / PITCH).into())?;
        if maze.width() > Picture::MAX_COLUMNS {
            return Err(PictureError::TooWide(maze.width()));
        }

        let mut reader = decoder.read_info()?;
        let channels = reader.output_color_type().0.samples();
        let mut shades = Shades::new(&maze);
        for &[first_x, first_y, step_x, step_y] in passes {
            let (mut last_line, mut last_pixels) = (None, Vec::new());
            for y in (first_y..height).step_by(step_y as usize) {
                let row = reader.next_row()?.ok_or_else(|| PictureError::Damaged("rows are missing".into()))?;
                let Some(line) = square_of(y) else { continue };
                // Most rows repeat the one above, and have nothing to add.
                if last_line != Some(line) || last_pixels != row.data() {
                    let pixels = (first_x..width).step_by(step_x as usize).zip(row.data().chunks_exact(channels));
                    shades.add_row(line, pixels);
                    last_line = Some(line);
                    row.data().clone_into(&mut last_pixels);
                }
            }
        }
        reader.finish()?;

        shades.check()?;
        for cell in maze.cells() {
            for (wall, step) in WALL_STEPS {
                maze.set_wall(cell, wall, shades.get(room(cell).moved(step)) == DARK);
            }
        }
        close_exit(&mut maze);
        Ok(maze)
    }
}

fn close_exit(maze: &mut SquareMaze) {
    let bottom_row = (0..maze.width()).map(|x| Point::new(x, maze.height() - 1));
    let gaps: Vec<Point> = bottom_row.filter(|&cell| !maze.has_wall(cell, Wall::Bottom)).take(2).collect();
    if let [exit] = gaps[..] {
        maze.set_wall(exit, Wall::Bottom, true);
    }
}

/// The column or row of the `#` grid that a pixel's coordinate falls in, unless a path could run there.
fn square_of(pixel: u32) -> Option<u32> {
    (pixel % PITCH != MIDDLE).then_some(pixel / PITCH + pixel.div_ceil(PITCH))
}

fn first_pixel(square: Point) -> Point {
    Point::new(square.x / 2 * PITCH + square.x % 2, square.y / 2 * PITCH + square.y % 2)
}

const DARK: u8 = 1;
const LIGHT: u8 = 2;

/// The shade of an 8-bit pixel, seen against white.
fn shade(pixel: &[u8]) -> u8 {
    let (brightest, alpha) = match *pixel {
        [grey] => (grey, u8::MAX),
        [grey, alpha] => (grey, alpha),
        [red, green, blue] => (red.max(green).max(blue), u8::MAX),
        [red, green, blue, alpha] => (red.max(green).max(blue), alpha),
        _ => return LIGHT,
    };
    if u32::from(u8::MAX - brightest) * u32::from(alpha) > 255 * 255 / 2 { DARK } else { LIGHT }
}

/// The shades seen in each square of the `#` grid. Pixels may come in any order, as interlacing has them.
struct Shades {
    columns: usize,
    seen: Vec<u8>,
}

impl Shades {
    fn new(maze: &SquareMaze) -> Shades {
        let columns = 2 * maze.width() as usize + 1;
        Shades { columns, seen: vec![0; columns * (2 * maze.height() as usize + 1)] }
    }

    fn add_row<'a>(&mut self, line: u32, pixels: impl Iterator<Item = (u32, &'a [u8])>) {
        let seen = &mut self.seen[line as usize * self.columns..];
        for (x, pixel) in pixels {
            if let Some(column) = square_of(x) {
                seen[column as usize] |= shade(pixel);
            }
        }
    }

    fn get(&self, square: Point) -> u8 {
        self.seen[square.y as usize * self.columns + square.x as usize]
    }

    fn check(&self) -> Result<(), PictureError> {
        for (y, line) in (0..).zip(self.seen.chunks(self.columns)) {
            for (x, &seen) in (0..).zip(line) {
                let pixel = first_pixel(Point::new(x, y));
                let is_border = (x == 0 || y == 0) && (x, y) != (1, 0);
                if is_border && seen != DARK {
                    return Err(PictureError::NoBorder(pixel));
                } else if (x & y) % 2 == 1 && seen != LIGHT {
                    return Err(PictureError::DarkCell(pixel));
                } else if seen == DARK | LIGHT {
                    return Err(PictureError::BrokenWall(pixel));
                }
            }
        }
        Ok(())
    }
}
