//! Two bits for each cell of a maze: one for its right side and one for its bottom.

use crate::square::Wall;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Edges(Vec<u8>);

impl Edges {
    pub(crate) fn filled(cells: usize, value: bool) -> Edges {
        Edges(vec![if value { u8::MAX } else { 0 }; cells.div_ceil(4)])
    }

    fn mask(cell: usize, side: Wall) -> u8 {
        1 << (cell % 4 * 2 + side as usize)
    }

    pub(crate) fn get(&self, cell: usize, side: Wall) -> bool {
        self.0[cell / 4] & Edges::mask(cell, side) != 0
    }

    pub(crate) fn set(&mut self, cell: usize, side: Wall, value: bool) {
        let (byte, mask) = (&mut self.0[cell / 4], Edges::mask(cell, side));
        *byte = if value { *byte | mask } else { *byte & !mask };
    }
}
