//! Finds a grid in text that also holds prompts, titles and other output.

use std::collections::HashMap;

use crate::grid::{Grid, Point, Size, SizeError};

/// Why no grid could be read from a text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TextError {
    /// No line looks like a row.
    #[error("there is no grid of `#` characters in it")]
    NoGrid,
    /// A row's length differs from the others'.
    #[error("the grid is ragged: line {line} has {length} characters, where the other rows have {width}")]
    Ragged {
        /// The line of the text, from 1.
        line: usize,
        /// Its length.
        length: usize,
        /// The length of most rows.
        width: usize,
    },
    /// The grid is not of the size that was asked for.
    #[error("the grid is {width} x {height} characters, not {expected}")]
    OtherSize {
        /// The grid's width.
        width: usize,
        /// The grid's height.
        height: usize,
        /// The size that was asked for.
        expected: Size,
    },
    /// No maze has the grid's size.
    #[error(transparent)]
    Size(#[from] SizeError),
}

/// A line of the text with its number, from 1.
type Line<'a> = (usize, &'a str);

impl Grid {
    /// Reads the largest grid in `text`. Its first row may follow a prompt on the same line.
    ///
    /// ```
    /// let grid = mipsmaze_maze::Grid::find("Seed: #####\r\n#   #\r\n#####\r\nBye")?;
    /// assert_eq!(grid.to_string(), "#####\n#   #\n#####\n");
    /// # Ok::<(), mipsmaze_maze::TextError>(())
    /// ```
    pub fn find(text: &str) -> Result<Grid, TextError> {
        let (width, blocks) = blocks(text)?;
        let rows = blocks.iter().max_by_key(|rows| rows.len()).ok_or(TextError::NoGrid)?;
        check_lengths(rows, width)?;
        Ok(from_rows(rows, Size::new(width as u64, rows.len() as u64)?))
    }

    /// Reads the last grid of this size in `text`, since a program may print test grids before its maze.
    pub fn find_sized(text: &str, expected: Size) -> Result<Grid, TextError> {
        let (width, blocks) = blocks(text)?;
        let height = expected.height() as usize;
        let rows = blocks.iter().max_by_key(|rows| rows.len().min(height)).ok_or(TextError::NoGrid)?;
        let wanted = if rows.len() >= 2 * height { &rows[rows.len() - height..] } else { rows };
        check_lengths(wanted, width)?;
        if (width, wanted.len()) != (expected.width() as usize, height) {
            return Err(TextError::OtherSize { width, height: rows.len(), expected });
        }
        Ok(from_rows(wanted, expected))
    }
}

fn length(line: &str) -> usize {
    line.chars().count()
}

fn is_plain(line: &str) -> bool {
    line.contains('#') && line.bytes().all(|byte| byte == Grid::WALL || byte == Grid::OPEN)
}

/// The usual length of a row, and each run of lines that look like rows.
fn blocks(text: &str) -> Result<(usize, Vec<Vec<Line<'_>>>), TextError> {
    let text = text.trim_start_matches('\u{feff}');
    let lines = || (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    let mut votes = HashMap::new();
    for (_, line) in lines().filter(|(_, line)| line.starts_with('#') && line.trim_end().ends_with('#')) {
        *votes.entry(length(line.trim_end())).or_insert(0usize) += 1 + usize::from(is_plain(line.trim_end()));
    }
    let (width, _) =
        votes.into_iter().max_by_key(|&(width, votes)| (width > 2, votes, width)).ok_or(TextError::NoGrid)?;

    let mut blocks = vec![Vec::new()];
    for (number, line) in lines() {
        let trimmed = line.trim_end();
        let is_inside = blocks.last().is_some_and(|rows| !rows.is_empty());
        // Inside a grid, a row may have stray characters. A first row with many is more likely a title.
        let is_walled = match is_inside {
            true => trimmed.starts_with('#') && (trimmed.ends_with('#') || length(trimmed) == width),
            false => length(trimmed) == width && 4 * trimmed.matches('#').count() > 3 * width,
        };
        if is_plain(trimmed) && (is_inside || trimmed.len() > 2) || is_walled {
            blocks.last_mut().into_iter().for_each(|rows| rows.push((number, line)));
        } else {
            let tail = trimmed.len().checked_sub(width).and_then(|start| trimmed.get(start..));
            blocks.push(
                tail.filter(|tail| is_plain(tail) && tail.starts_with('#'))
                    .map(|row| (number, row))
                    .into_iter()
                    .collect(),
            );
        }
    }
    blocks.retain(|rows| !rows.is_empty());
    Ok((width, blocks))
}

/// Spaces at the end of a line may be padding or may be a hole in the border.
fn check_lengths(rows: &[Line<'_>], width: usize) -> Result<(), TextError> {
    match rows.iter().find(|(_, row)| !(length(row.trim_end())..=length(row)).contains(&width)) {
        Some(&(line, row)) => Err(TextError::Ragged { line, length: length(row.trim_end()), width }),
        None => Ok(()),
    }
}

fn from_rows(rows: &[Line<'_>], size: Size) -> Grid {
    let mut grid = Grid::solid(size);
    for (y, (_, row)) in (0..).zip(rows) {
        for (x, square) in (0..size.width()).zip(row.chars()) {
            grid.set(Point::new(x, y), if square == '\u{a0}' { Grid::OPEN } else { u8::try_from(square).unwrap_or(0) });
        }
    }
    grid
}
