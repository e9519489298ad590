//! The picture as SVG, which at its own size has the pixels of the PNG.

use std::io::{self, Write};

use crate::grid::Point;
use crate::picture::{MIDDLE, PITCH, Picture};
use crate::solve::Solution;
use crate::square::Wall;

/// XML parsers refuse very long attributes, so the strokes are spread over many elements.
const STROKES_PER_ELEMENT: usize = 1000;

/// A straight line between the centres of two pixels, from left to right or from top to bottom.
type Stroke = (Point, Point);

impl Picture<'_> {
    /// Writes an SVG, in which each straight stretch of wall or path is one stroke.
    pub fn write_svg(&self, mut out: impl Write) -> io::Result<()> {
        let (width, height) = (self.width(), self.height());
        write!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}""#)?;
        writeln!(out, r#" viewBox="0 0 {width} {height}" shape-rendering="crispEdges">"#)?;
        writeln!(out, "<title>A maze of {} x {} cells</title>", self.maze.width(), self.maze.height())?;
        writeln!(out, r#"<rect width="{width}" height="{height}" fill="white"/>"#)?;
        writeln!(out, r#"<g transform="translate(0.5 0.5)" fill="none" stroke-linecap="square">"#)?;
        write_strokes(&mut out, "black", self.wall_strokes())?;
        if let Some(solution) = self.solution() {
            write_strokes(&mut out, "red", path_strokes(solution))?;
        }
        writeln!(out, "</g>")?;
        let exit = self.solution().map(|solution| (PITCH * solution.exit().x + 1, height - 1));
        for (x, y) in [(1, 0)].into_iter().chain(exit) {
            writeln!(out, r#"<rect x="{x}" y="{y}" width="{}" height="1" fill="white"/>"#, PITCH - 1)?;
        }
        writeln!(out, "</svg>")
    }

    fn wall_strokes(&self) -> impl Iterator<Item = Stroke> {
        let maze = self.maze;
        let corner = |x, y| Point::new(PITCH * x, PITCH * y);
        let across = (0..=maze.height()).flat_map(move |y| {
            runs(maze.width(), move |x| y == 0 || maze.has_wall(Point::new(x, y - 1), Wall::Bottom))
                .map(move |(start, end)| (corner(start, y), corner(end, y)))
        });
        let down = (0..=maze.width()).flat_map(move |x| {
            runs(maze.height(), move |y| x == 0 || maze.has_wall(Point::new(x - 1, y), Wall::Right))
                .map(move |(start, end)| (corner(x, start), corner(x, end)))
        });
        across.chain(down)
    }
}

/// The start and end of each stretch of `0..length` in which `holds` does.
fn runs(length: u32, holds: impl Fn(u32) -> bool) -> impl Iterator<Item = (u32, u32)> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = (end..length).find(|&position| holds(position))?;
        end = (start..length).find(|&position| !holds(position)).unwrap_or(length);
        Some((start, end))
    })
}

fn path_strokes(solution: &Solution) -> impl Iterator<Item = Stroke> {
    solution.path().chunk_by(PartialEq::eq).scan(Point::new(MIDDLE, MIDDLE), |pen, straight| {
        let ((dx, dy), length) = (straight[0].step(), straight.len() as i32 * PITCH as i32);
        let from = std::mem::replace(pen, pen.moved((dx * length, dy * length)));
        Some(if dx + dy > 0 { (from, *pen) } else { (*pen, from) })
    })
}

fn write_strokes(out: &mut impl Write, colour: &str, strokes: impl Iterator<Item = Stroke>) -> io::Result<()> {
    let mut strokes = strokes.peekable();
    while strokes.peek().is_some() {
        write!(out, r#"<path stroke="{colour}" d=""#)?;
        for (from, to) in strokes.by_ref().take(STROKES_PER_ELEMENT) {
            let (command, length) = if from.y == to.y { ('h', to.x - from.x) } else { ('v', to.y - from.y) };
            write!(out, "M{} {}{command}{length}", from.x, from.y)?;
        }
        writeln!(out, r#""/>"#)?;
    }
    Ok(())
}
