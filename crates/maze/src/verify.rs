//! Whether a grid is a perfect maze and, if it is not, why and where.

use crate::grid::{Grid, Point};
use crate::sets::DisjointSets;

/// Why a grid is not a perfect maze. Points are columns and rows of the grid, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Flaw {
    /// A square holds this character, which is neither wall nor space.
    #[error("there is a stray `{1}` at {0}, where only `#` or a space belongs")]
    Stray(Point, char),
    /// A square of the outer wall is open.
    #[error("there is a hole in the border at {0}")]
    BorderHole(Point),
    /// A square with two even coordinates is open.
    #[error("the pillar at {0} is carved away, but a square whose x and y are both even must stay `#`")]
    CarvedPillar(Point),
    /// The first square with two odd coordinates that is still wall, and how many there are.
    #[error("the room at {0} was never carved{others}", others = and_others(*.1, "nor was", "nor were"))]
    SolidRoom(Point, usize),
    /// An opening between two rooms that are also joined another way.
    #[error("the opening at {0} closes a cycle: there is another way between the rooms on its two sides")]
    Cycle(Point),
    /// The first room that no path joins to (1, 1), and how many there are.
    #[error("the room at {0} is unreachable from (1, 1){others}", others = and_others(*.1, "as is", "as are"))]
    Unreachable(Point, usize),
}

fn and_others(rooms: usize, singular: &str, plural: &str) -> String {
    match rooms {
        0 | 1 => String::new(),
        2 => format!(", {singular} one other"),
        _ => format!(", {plural} {} others", rooms - 1),
    }
}

impl Flaw {
    /// The square at which the flaw shows.
    pub fn point(&self) -> Point {
        match *self {
            Flaw::Stray(point, _)
            | Flaw::BorderHole(point)
            | Flaw::CarvedPillar(point)
            | Flaw::SolidRoom(point, _)
            | Flaw::Cycle(point)
            | Flaw::Unreachable(point, _) => point,
        }
    }
}

impl Grid {
    /// Checks that the grid is a perfect maze: a closed border, and exactly one path between any two rooms.
    /// Of several flaws it reports the kind that [`Flaw`] lists first, at its first place in reading order.
    ///
    /// ```
    /// use mipsmaze_maze::{Grid, Point};
    ///
    /// assert_eq!(Grid::find("#####\n#   #\n#####")?.verify(), Ok(()));
    /// let flaw = Grid::find("#####\n# # #\n#####")?.verify().unwrap_err();
    /// assert_eq!(flaw.point(), Point::new(3, 1));
    /// assert_eq!(flaw.to_string(), "the room at (3, 1) is unreachable from (1, 1)");
    /// # Ok::<(), mipsmaze_maze::TextError>(())
    /// ```
    pub fn verify(&self) -> Result<(), Flaw> {
        self.verify_squares()?;
        self.verify_paths()
    }

    fn verify_squares(&self) -> Result<(), Flaw> {
        let (right, bottom) = (self.size().width() - 1, self.size().height() - 1);
        let (mut hole, mut pillar, mut solid, mut solid_count) = (None, None, None, 0);
        for (y, row) in (0..).zip(self.rows()) {
            for (x, square) in (0..).zip(row.bytes()) {
                let point = Point::new(x, y);
                match square {
                    Grid::OPEN if x == 0 || y == 0 || x == right || y == bottom => hole = hole.or(Some(point)),
                    Grid::OPEN if (x | y) % 2 == 0 => pillar = pillar.or(Some(point)),
                    Grid::WALL if (x & y) % 2 == 1 => (solid, solid_count) = (solid.or(Some(point)), solid_count + 1),
                    Grid::OPEN | Grid::WALL => {}
                    stray => return Err(Flaw::Stray(point, stray.into())),
                }
            }
        }
        let solid = solid.map(|room| Flaw::SolidRoom(room, solid_count));
        hole.map(Flaw::BorderHole).or(pillar.map(Flaw::CarvedPillar)).or(solid).map_or(Ok(()), Err)
    }

    fn verify_paths(&self) -> Result<(), Flaw> {
        let (columns, rows) = (self.size().width() / 2, self.size().height() / 2);
        let room = |x: u32, y: u32| (y / 2 * columns + x / 2) as usize;
        let mut sets = DisjointSets::new(columns as usize * rows as usize);
        for opening @ Point { x, y } in self.size().points() {
            let is_opening = (x + y) % 2 == 1 && self.get(opening) == Some(Grid::OPEN);
            // Halving rounds (x - 1, y - 1) and (x, y) to the rooms on the two sides, whichever way the wall runs.
            if is_opening && !sets.join(room(x - 1, y - 1), room(x, y)) {
                return Err(Flaw::Cycle(opening));
            }
        }
        let start = sets.root(0);
        let mut cut_off = (0..columns * rows).filter(|&room| sets.root(room as usize) != start);
        match cut_off.next() {
            Some(first) => {
                let room = Point::new(first % columns * 2 + 1, first / columns * 2 + 1);
                Err(Flaw::Unreachable(room, 1 + cut_off.count()))
            }
            None => Ok(()),
        }
    }
}
