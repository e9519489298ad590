//! The selected frame's stack slots, each with what it holds.

use mipsmaze_debugger::{FrameSlot, Session};
use ratatui::text::{Line, Span};

use super::Canvas;
use crate::debug::screen::state::{Pane, View};
use crate::debug::screen::text::clean;
use crate::debug::screen::theme;

/// From this width on there is room for addresses.
const WIDE: u16 = 60;

pub(super) fn draw(canvas: &mut Canvas<'_>, view: &mut View, session: &Session) -> String {
    let number = session.selected_frame();
    let line = |slot: FrameSlot| {
        let has_changed = view.before.word(slot.address).unwrap_or(0) != slot.value;
        let (mark, style) = if has_changed { ('*', theme::CHANGED) } else { (' ', theme::PLAIN) };
        let address = if canvas.area.width >= WIDE { format!("{} ", slot.address) } else { String::new() };
        Line::from(vec![
            Span::styled(address, theme::FAINT),
            Span::styled(format!("{:>3}($sp)", slot.offset), theme::NAME),
            Span::styled(format!(" {:>11} ", format!("{mark}{}", view.radix.show(slot.value))), style),
            clean(&slot.label).into(),
        ])
    };
    let lines: Vec<_> = session.frame_slots(number).into_iter().map(line).collect();
    if lines.is_empty() {
        canvas.note("This call has nothing on the stack.");
    }
    let more = canvas.scrolled(lines, view.scroll(Pane::Frame));
    let call = session.frame(number).map(|(frame, _)| session.checker().brief_call(frame).to_string());
    format!("#{number} {} {more}", call.unwrap_or_default())
}
