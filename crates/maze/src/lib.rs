//! Mazes, with no knowledge of MIPS: the `#` grid, and the CS 200 algorithm that the assembly must agree with.

pub mod cs200;
mod grid;
mod sets;
mod text;
mod verify;

pub use grid::{Grid, Point, Size, SizeError};
pub use text::TextError;
pub use verify::Flaw;
