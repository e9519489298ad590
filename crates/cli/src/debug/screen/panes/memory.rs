//! Memory at an expression, as words and as characters.

use mipsmaze_debugger::{Error, Session, Target};
use mipsmaze_isa::Address;
use ratatui::text::{Line, Span};

use super::Canvas;
use crate::debug::screen::state::{Pane, Radix, View};
use crate::debug::screen::text::clean;
use crate::debug::screen::theme;

/// The place that an expression names, or else the address that it comes to.
pub(in crate::debug::screen) fn address(session: &Session, expression: &str) -> Result<Address, Error> {
    let value = session.evaluate(expression)?;
    Ok(if let Some(Target::Memory(address, _)) = value.source { address } else { Address(value.number) })
}

pub(super) fn draw(canvas: &mut Canvas<'_>, view: &mut View, session: &Session) -> String {
    let start = match address(session, &view.memory) {
        Ok(start) => start,
        Err(error) => {
            canvas.note(&error.to_string());
            return view.memory.clone();
        }
    };
    let words = if canvas.area.width >= 76 { 4 } else { 2 };
    let (cpu, scroll) = (session.machine().cpu(), *view.scroll(Pane::Memory) as u32);
    let word = |address: Address| {
        let text = match cpu.word(address) {
            Some(value) if view.radix == Radix::Decimal => format!("{:>11}", value as i32),
            Some(value) => format!("{value:08x}"),
            None => format!("{:>1$}", "--------", if view.radix == Radix::Decimal { 11 } else { 8 }),
        };
        if cpu.word(address).unwrap_or(0) == view.before.word(address).unwrap_or(0) {
            Span::from(format!(" {text}"))
        } else {
            Span::styled(format!("*{text}"), theme::CHANGED)
        }
    };
    let character = |address| cpu.byte(address).filter(|byte| (b' '..=b'~').contains(byte)).map_or('·', char::from);
    canvas.lines((0u32..).map(|row| {
        let first = Address(start.0 & !3) + scroll.wrapping_add(row).wrapping_mul(4 * words);
        let mut line = Line::from(Span::styled(format!("{first} "), theme::NAME));
        line.extend((0..words).map(|index| word(first + 4 * index)));
        line.push_span(format!("  {} ", (0..4 * words).map(|index| character(first + index)).collect::<String>()));
        line.push_span(Span::styled(clean(&session.program().name_of(first).unwrap_or_default()), theme::FAINT));
        line
    }));
    let place = if view.memory == start.to_string() { String::new() } else { format!(" at {start}") };
    format!("{}{place} · a: another address", view.memory)
}
