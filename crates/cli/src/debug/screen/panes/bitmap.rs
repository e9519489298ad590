//! MARS's bitmap display: rows of words, each the colour `0x00RRGGBB` of one unit.

use mipsmaze_debugger::{Session, Target};
use mipsmaze_isa::{Address, Program, Section};

use super::Canvas;
use crate::debug::screen::state::View;
use crate::debug::screen::theme::Palette;

const MAX_SIDE: u32 = 1024;
/// Where `$gp` points. Many courses put a display of 32 x 32 units there.
const GLOBAL_AREA: Address = Address(0x1000_8000);
const STATIC_DATA: Address = Address(0x1001_0000);
const SHADES: [char; 5] = [' ', '░', '▒', '▓', '█'];

#[derive(Clone, Copy)]
pub(in crate::debug::screen) struct Bitmap {
    base: Address,
    width: u32,
    height: u32,
}

impl Bitmap {
    /// A label of just a display's size, or else an address that the source gives, or else MARS's own defaults.
    pub(in crate::debug::screen) fn guess(program: &Program) -> Bitmap {
        let sizes = 4 * 16 * 16..=4 * MAX_SIDE * MAX_SIDE;
        let buffers =
            program.symbols.iter().filter(|label| label.size.is_power_of_two() && sizes.contains(&label.size));
        if let Some(label) = buffers.max_by_key(|label| label.size) {
            let height = 1 << ((label.size / 4).ilog2() / 2);
            Bitmap { base: label.address, width: label.size / 4 / height, height }
        } else if program.sources.files().any(|(_, file)| file.text().contains(&GLOBAL_AREA.to_string())) {
            Bitmap { base: GLOBAL_AREA, width: 32, height: 32 }
        } else {
            let first = program.symbols.iter().find(|label| label.section == Section::Data);
            Bitmap { base: first.map_or(STATIC_DATA, |label| label.address), width: 512, height: 256 }
        }
    }

    /// Reads `[BASE] [WIDTH HEIGHT]`.
    pub(in crate::debug::screen) fn changed_by(self, arguments: &str, session: &Session) -> Result<Bitmap, String> {
        let evaluate = |text| session.evaluate(text).map_err(|error| error.to_string());
        let side = |text| match evaluate(text)?.number {
            side @ 1..=MAX_SIDE => Ok(side),
            _ => Err(format!("a bitmap's width and height are from 1 to {MAX_SIDE} units, not `{text}`")),
        };
        // A variable may hold the display's address, or be its first word.
        let base = |text| match evaluate(text)? {
            value if value.number > 0 && session.machine().cpu().word(Address(value.number)).is_some() => {
                Ok(Address(value.number))
            }
            value => match value.source {
                Some(Target::Memory(address, _)) if address.0.is_multiple_of(4) => Ok(address),
                _ if value.number.is_multiple_of(4) => Ok(Address(value.number)),
                _ => Err(format!("a bitmap starts at a multiple of 4, and `{text}` is not one")),
            },
        };
        Ok(match arguments.split_whitespace().collect::<Vec<_>>()[..] {
            [] => self,
            [start] => Bitmap { base: base(start)?, ..self },
            [width, height] => Bitmap { width: side(width)?, height: side(height)?, ..self },
            [start, width, height] => Bitmap { base: base(start)?, width: side(width)?, height: side(height)? },
            _ => return Err("write it like `bitmap 0x10008000 32 32`".into()),
        })
    }

    pub(super) fn rows_wanted(self, columns: u16) -> usize {
        self.height.div_ceil(self.width.div_ceil(columns.max(1).into())).div_ceil(2) as usize
    }

    /// The mean colour of the units in a square, if it starts inside the display.
    fn colour(self, session: &Session, (left, top): (u32, u32), side: u32) -> Option<[u8; 3]> {
        let (mut sums, mut count) = ([0u32; 3], 0);
        for y in top..(top + side).min(self.height) {
            for x in left..(left + side).min(self.width) {
                let word = session.machine().cpu().word(self.base + 4 * (y * self.width + x)).unwrap_or(0);
                sums.iter_mut().zip(&word.to_be_bytes()[1..]).for_each(|(sum, &part)| *sum += u32::from(part));
                count += 1;
            }
        }
        (count > 0).then(|| sums.map(|sum| (sum / count) as u8))
    }
}

pub(super) fn draw(canvas: &mut Canvas<'_>, view: &View, session: &Session) -> String {
    let (bitmap, area) = (view.bitmap, canvas.area);
    let (columns, half_rows) = (u32::from(area.width.max(1)), 2 * u32::from(area.height.max(1)));
    let shrink = bitmap.width.div_ceil(columns).max(bitmap.height.div_ceil(half_rows));
    let grow = (columns / bitmap.width).min(half_rows / bitmap.height).max(1);
    let margin = (columns - bitmap.width.div_ceil(shrink) * grow) / 2;
    for position in area.positions() {
        let Some(column) = u32::from(position.x - area.x).checked_sub(margin) else { continue };
        let half = |row: u32| bitmap.colour(session, (column / grow * shrink, row / grow * shrink), shrink);
        let row = 2 * u32::from(position.y - area.y);
        let (Some(upper), lower, cell) = (half(row), half(row + 1), &mut canvas.buffer[position]) else { continue };
        if view.palette == Palette::None {
            cell.set_char(shade(upper, lower.unwrap_or_default()));
        } else {
            cell.set_char('▀').set_fg(view.palette.nearest(upper));
            cell.bg = lower.map_or(cell.bg, |lower| view.palette.nearest(lower));
        }
    }
    let scale = if shrink > 1 { format!(" · shrunk 1:{shrink}") } else { String::new() };
    format!("{} x {} at {}{scale} · :bitmap BASE W H", bitmap.width, bitmap.height, bitmap.base)
}

/// Two units without colour. Whatever is not black leaves a mark.
fn shade(upper: [u8; 3], lower: [u8; 3]) -> char {
    let light = |[red, green, blue]: [u8; 3]| 3 * usize::from(red) + 6 * usize::from(green) + usize::from(blue);
    match (light(upper), light(lower)) {
        (1.., 0) => '▀',
        (0, 1..) => '▄',
        (upper, lower) => SHADES[((upper + lower) * (SHADES.len() - 1)).div_ceil(2 * light([255; 3]))],
    }
}
