//! Slow and literal readings of the specification, to hold the crate against.

use std::collections::HashMap;

use mipsmaze_maze::{Direction, Point, SquareMaze, Wall};
use proptest::prelude::*;

pub(crate) fn cells(maze: &SquareMaze) -> Vec<Point> {
    (0..maze.height()).flat_map(|y| (0..maze.width()).map(move |x| Point::new(x, y))).collect()
}

pub(crate) fn moved(Point { x, y }: Point, direction: Direction) -> Point {
    [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))].map(|(x, y)| Point::new(x, y))
        [direction as usize]
}

/// Steps from (0, 0) to each cell that can be reached, by relaxing until nothing changes.
pub(crate) fn distances(maze: &SquareMaze) -> HashMap<Point, usize> {
    let mut distances = HashMap::from([(Point::new(0, 0), 0)]);
    let mut improved = vec![Point::new(0, 0)];
    while let Some(cell) = improved.pop() {
        for direction in Direction::ALL.into_iter().filter(|&direction| maze.can_travel(cell, direction)) {
            let (next, distance) = (moved(cell, direction), distances[&cell] + 1);
            if distances.get(&next).is_none_or(|&known| distance < known) {
                distances.insert(next, distance);
                improved.push(next);
            }
        }
    }
    distances
}

pub(crate) fn is_spanning_tree(maze: &SquareMaze) -> bool {
    let cells = cells(maze);
    let exits = |&cell: &Point| Direction::ALL.iter().filter(|&&direction| maze.can_travel(cell, direction)).count();
    distances(maze).len() == cells.len() && cells.iter().map(exits).sum::<usize>() == 2 * (cells.len() - 1)
}

/// Sides of 1 are common.
pub(crate) fn perfect_mazes() -> impl Strategy<Value = SquareMaze> {
    let side = || prop_oneof![1 => Just(1u64), 3 => 2..14u64];
    (side(), side(), any::<u64>()).prop_map(|(width, height, seed)| SquareMaze::generate(width, height, seed).unwrap())
}

/// Mazes with inner walls added and removed, which makes cycles, ties and islands.
pub(crate) fn edited_mazes() -> impl Strategy<Value = SquareMaze> {
    let edits = prop::collection::vec((any::<u32>(), any::<u32>(), any::<bool>(), prop::bool::weighted(0.2)), 0..40);
    (perfect_mazes(), edits).prop_map(|(mut maze, edits)| {
        for (x, y, is_right, exists) in edits {
            let cell = Point::new(x % maze.width(), y % maze.height());
            if is_right && cell.x + 1 < maze.width() {
                maze.set_wall(cell, Wall::Right, exists);
            } else if cell.y + 1 < maze.height() {
                maze.set_wall(cell, Wall::Bottom, exists);
            }
        }
        maze
    })
}

pub(crate) type Rgb = [u8; 3];
pub(crate) const WHITE: Rgb = [255; 3];
pub(crate) const BLACK: Rgb = [0; 3];
pub(crate) const RED: Rgb = [255, 0, 0];

/// Paints a whole bitmap, in the specification's order.
pub(crate) fn bitmap(maze: &SquareMaze, path: Option<&[Direction]>) -> Vec<Vec<Rgb>> {
    let (width, height) = (10 * maze.width(), 10 * maze.height());
    let mut rows = vec![vec![WHITE; width as usize + 1]; height as usize + 1];
    let mut line = |(x0, y0): (u32, u32), (x1, y1): (u32, u32), colour| {
        for y in y0.min(y1)..=y0.max(y1) {
            rows[y as usize][x0.min(x1) as usize..=x0.max(x1) as usize].fill(colour);
        }
    };
    line((0, 0), (0, height), BLACK);
    line((10, 0), (width, 0), BLACK);
    for cell @ Point { x, y } in cells(maze) {
        if maze.has_wall(cell, Wall::Right) {
            line((10 * x + 10, 10 * y), (10 * x + 10, 10 * y + 10), BLACK);
        }
        if maze.has_wall(cell, Wall::Bottom) {
            line((10 * x, 10 * y + 10), (10 * x + 10, 10 * y + 10), BLACK);
        }
    }
    if let Some(path) = path {
        let Point { x, y } = path.iter().fold(Point::new(0, 0), |from, &direction| {
            let to = moved(from, direction);
            line((10 * from.x + 5, 10 * from.y + 5), (10 * to.x + 5, 10 * to.y + 5), RED);
            to
        });
        line((10 * x + 1, 10 * y + 10), (10 * x + 9, 10 * y + 10), WHITE);
    }
    rows
}
