//! Mazes, with no knowledge of MIPS: the `#` [`Grid`], the [`cs200`] algorithm that the assembly must agree with, and
//! [`SquareMaze`], which is generated, solved and drawn.

mod animation;
mod bridge;
pub mod cs200;
mod edges;
mod generate;
mod grid;
mod picture;
mod scan;
mod sets;
mod solve;
mod square;
mod svg;
mod text;
mod verify;

pub use animation::Animation;
pub use grid::{Grid, Point, Size, SizeError};
pub use picture::{Colour, Picture};
pub use scan::PictureError;
pub use solve::{Solution, SolveError};
pub use square::{Direction, SquareMaze, Wall};
pub use text::TextError;
pub use verify::Flaw;
