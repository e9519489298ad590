//! The maze as it is in memory, with the path of the Visit calls that are open.

use std::collections::HashSet;

use mipsmaze_debugger::Session;
use mipsmaze_isa::{Address, plural};
use ratatui::style::{Modifier, Style};

use super::Canvas;
use crate::debug::screen::state::{Pane, Picture, View};
use crate::debug::screen::theme::{self, Palette};

const MAX_SIDE: u32 = 1 << 14;

type Point = (i32, i32);

pub(in crate::debug::screen) struct Grid {
    start: Address,
    stride: u32,
    /// Without the column of newlines, unless something else has been written there.
    width: i32,
    height: i32,
}

impl Grid {
    pub(in crate::debug::screen) fn of(session: &Session) -> Option<Grid> {
        let (program, cpu) = (session.program(), session.machine().cpu());
        let side = |name| cpu.word(program.symbol(name)?.address).filter(|side| (1..=MAX_SIDE).contains(side));
        let (start, stride, height) = (program.symbol("grid")?.address, side("GRID_WIDTH")?, side("GRID_HEIGHT")?);
        let ends_rows = (1..=height).all(|row| matches!(cpu.byte(start + (row * stride - 1)), Some(b'\n' | 0) | None));
        Some(Grid { start, stride, width: stride as i32 - i32::from(ends_rows), height: height as i32 })
    }

    fn byte(&self, session: &Session, (x, y): Point) -> Option<u8> {
        let is_inside = (0..self.width).contains(&x) && (0..self.height).contains(&y);
        is_inside.then(|| session.machine().cpu().byte(self.start + (y as u32 * self.stride + x as u32)).unwrap_or(0))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Square {
    Open,
    Wall,
    Path,
    Current,
    /// The room of the selected frame, when that is an outer one.
    Selected,
    Unwritten,
    Other(u8),
}

/// Whether play mode goes by calls of Visit, as against by lines.
pub(in crate::debug::screen) fn is_played(view: &View, session: &Session) -> bool {
    view.picture == Picture::Maze && session.program().symbol("Visit").is_some_and(|label| label.section.is_text())
}

pub(super) fn rows_wanted(session: &Session) -> usize {
    Grid::of(session).map_or(2, |grid| (grid.height as usize).div_ceil(2))
}

/// The frame number and the room of each open Visit, the innermost first.
fn open_visits(session: &Session) -> Vec<(usize, Point)> {
    let Some(entry) = session.program().symbol("Visit").map(|label| label.address) else { return Vec::new() };
    let [(_, x), (_, y), ..] = session.checker().signature(entry).parameters[..] else { return Vec::new() };
    let frames = session.checker().frames().iter().rev().enumerate().filter(|(_, frame)| frame.entry() == entry);
    frames.map(|(number, frame)| (number, (frame.at_entry(x) as i32, frame.at_entry(y) as i32))).collect()
}

/// The rooms, and the square between each two that are neighbours.
fn path(visits: &[(usize, Point)]) -> HashSet<Point> {
    let doors = visits.windows(2).filter_map(|pair| {
        let ((x, y), (next_x, next_y)) = (pair[0].1, pair[1].1);
        matches!((x.abs_diff(next_x), y.abs_diff(next_y)), (2, 0) | (0, 2))
            .then(|| (x.midpoint(next_x), y.midpoint(next_y)))
    });
    visits.iter().map(|&(_, room)| room).chain(doors).collect()
}

/// The first square to show, so that `centre` is in the middle if the maze allows, and `pan` stays within it.
fn window(centre: i32, pan: &mut isize, shown: i32, size: i32) -> i32 {
    let last = (size - shown).max(0);
    let resting = centre.saturating_sub(shown / 2).clamp(0, last);
    *pan = (*pan).clamp(-resting as isize, (last - resting) as isize);
    resting + *pan as i32
}

pub(super) fn draw(canvas: &mut Canvas<'_>, view: &mut View, session: &Session) -> String {
    let Some(grid) = Grid::of(session) else {
        canvas.note(&format!("A maze needs `grid`, and GRID_WIDTH and GRID_HEIGHT from 1 to {MAX_SIDE}."));
        return String::new();
    };
    let visits = open_visits(session);
    let (path, current) = (path(&visits), visits.first().map(|&(_, room)| room));
    let selected = visits.iter().find(|(number, _)| *number == session.selected_frame()).map(|&(_, room)| room);
    let square = |point| match grid.byte(session, point) {
        None => Square::Open,
        _ if current == Some(point) => Square::Current,
        _ if selected == Some(point) => Square::Selected,
        // A wall that the path goes through is a bug, so it stays in sight.
        Some(b'#') => Square::Wall,
        Some(b' ') if path.contains(&point) => Square::Path,
        Some(b' ') => Square::Open,
        Some(0) => Square::Unwritten,
        Some(byte) => Square::Other(byte),
    };

    let area = canvas.area;
    let (columns, rows) = (i32::from(area.width), i32::from(area.height));
    let is_large = 2 * grid.width <= columns && grid.height <= rows;
    let centre = selected.or(current).unwrap_or_default();
    let left = window(centre.0, &mut view.picture_column, columns, grid.width);
    // Rows go in pairs, which keeps each room in a lower half.
    let top = 2 * window(centre.1 / 2, view.scroll(Pane::Picture), rows, (grid.height + 1) / 2);
    let margin = (columns - if is_large { 2 * grid.width } else { grid.width }).max(0) / 2;
    for position in area.positions() {
        let (column, row) = (i32::from(position.x - area.x) - margin, i32::from(position.y - area.y));
        let (upper, lower) = if is_large {
            (square((column.div_euclid(2), row)), square((column.div_euclid(2), row)))
        } else {
            (square((left + column, top + 2 * row)), square((left + column, top + 2 * row + 1)))
        };
        let (symbol, style) = glyph(upper, lower, view.palette);
        canvas.buffer[position].set_char(symbol).set_style(style);
    }

    let mut details = format!("{} x {}", grid.width, grid.height);
    if let Some(room @ (x, y)) = current {
        let outside = if grid.byte(session, room).is_none() { " is outside the grid" } else { "" };
        details += &format!(" · @ ({x}, {y}){outside} · {} open", plural(visits.len(), "Visit"));
    } else if square((0, 0)) == Square::Unwritten {
        details += " · not filled yet";
    }
    if grid.width > columns || grid.height > 2 * rows {
        details += &format!(" · shown from ({left}, {top})");
    }
    details
}

/// One character for two squares, one above the other.
fn glyph(upper: Square, lower: Square, palette: Palette) -> (char, Style) {
    use Square::*;
    let (wall, trail) = (Style::new().fg(theme::WALL), Style::new().fg(theme::PATH));
    let has_colour = palette != Palette::None;
    match (upper, lower) {
        (Current, _) | (_, Current) => ('@', theme::CURRENT),
        (Selected, _) | (_, Selected) => ('◆', theme::CURRENT),
        (Other(byte), _) | (_, Other(byte)) => (if byte.is_ascii_graphic() { byte.into() } else { '?' }, theme::ERROR),
        (Wall, Wall) => ('█', wall),
        (Wall, Path) if has_colour => ('▀', wall.bg(theme::PATH)),
        (Path, Wall) if has_colour => ('▄', wall.bg(theme::PATH)),
        (Path, Path) if has_colour => (' ', Style::new().bg(theme::PATH)),
        (_, Path) if has_colour => ('▄', trail),
        (Path, _) if has_colour => ('▀', trail),
        // Without colour the path is a line, drawn under the walls' half blocks.
        (Wall, Path) => ('▀', Style::new().add_modifier(Modifier::UNDERLINED)),
        (Path, Path) => (':', theme::STRONG),
        (Wall, _) => ('▀', wall),
        (_, Wall) => ('▄', wall),
        (_, Path) => ('_', theme::STRONG),
        (Path, _) => ('\'', theme::STRONG),
        (Unwritten, _) | (_, Unwritten) => ('·', theme::FAINT),
        (Open, Open) => (' ', theme::PLAIN),
    }
}
