//! The registers, with those that the last move changed marked.

use mipsmaze_debugger::Session;
use mipsmaze_emulator::Slot;
use mipsmaze_isa::{FloatRegister, Register};
use ratatui::text::{Line, Span};

use super::Canvas;
use crate::debug::screen::state::{Pane, View};
use crate::debug::screen::theme;

const COLUMN_WIDTH: usize = 16;
const FLOAT_WIDTH: usize = 40;

pub(super) fn draw(canvas: &mut Canvas<'_>, view: &mut View, session: &Session) -> String {
    let more = canvas.scrolled(lines(canvas.area.width, view, session), view.scroll(Pane::Registers));
    match session.selected_frame() {
        0 => more.into(),
        number => format!("as frame #{number} left them {more}"),
    }
}

fn entry(name: &str, value: &str, has_changed: bool, width: usize) -> [Span<'static>; 2] {
    let value = format!(" {value:<0$}", width.saturating_sub(name.len() + 2));
    if has_changed {
        [Span::styled(format!("*{name}"), theme::CHANGED), Span::styled(value, theme::CHANGED)]
    } else {
        [Span::styled(format!(" {name}"), theme::NAME), value.into()]
    }
}

pub(super) fn lines(width: u16, view: &View, session: &Session) -> Vec<Line<'static>> {
    let (cpu, width) = (session.machine().cpu(), usize::from(width));
    let has_changed = |slot: Slot| session.selected_frame() == 0 && cpu.get(slot) != view.before.get(slot);
    let value_of = |name: &str| session.evaluate(name).map_or(0, |value| value.number);
    let integer = |slot: Slot| {
        let name = slot.to_string();
        let value = if slot == Register::ZERO.into() { "0".into() } else { view.radix.show(value_of(&name)) };
        entry(&name, &value, has_changed(slot), COLUMN_WIDTH)
    };
    let mut integers: Vec<_> = Register::all().map(Slot::of).chain([Slot::HI, Slot::LO]).map(integer).collect();
    integers.push(entry("$pc", &format!("{:#010x}", value_of("$pc")), false, COLUMN_WIDTH));

    // Only the floating-point registers in use. Nothing says which are halves of doubles, so both readings show.
    let float = |number: u32| {
        let slot = Slot::of_float(FloatRegister::from_bits(number));
        let high = if number.is_multiple_of(2) { cpu.get(slot.partner()) } else { 0 };
        let mut value = format!("{:?}", f32::from_bits(cpu.get(slot)));
        if high != 0 {
            value += &format!(" (d: {:.6e})", f64::from_bits(u64::from(high) << 32 | u64::from(cpu.get(slot))));
        }
        let changed = has_changed(slot) || high != 0 && has_changed(slot.partner());
        (cpu.get(slot) != 0 || high != 0 || changed).then(|| entry(&slot.to_string(), &value, changed, FLOAT_WIDTH))
    };
    let floats: Vec<_> = (0..32).filter_map(float).collect();
    [in_columns(&integers, width / COLUMN_WIDTH), in_columns(&floats, width / FLOAT_WIDTH)].concat()
}

/// Entries read down each column, which keeps a family of registers together.
fn in_columns(entries: &[[Span<'static>; 2]], columns: usize) -> Vec<Line<'static>> {
    let rows = entries.len().div_ceil(columns.max(1));
    (0..rows).map(|row| entries.iter().skip(row).step_by(rows).flatten().cloned().collect()).collect()
}
