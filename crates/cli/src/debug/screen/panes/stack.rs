//! The calls that have not returned, the innermost first.

use mipsmaze_debugger::Session;
use ratatui::text::{Line, Span};

use super::{Canvas, keep_in_sight};
use crate::debug::screen::state::{Pane, View};
use crate::debug::screen::text::clean;
use crate::debug::screen::theme;

pub(super) fn draw(canvas: &mut Canvas<'_>, view: &mut View, session: &Session) -> String {
    let (count, selected) = (session.checker().frames().len(), session.selected_frame());
    let top = keep_in_sight(view.scroll(Pane::Stack), selected, count, canvas.height());
    canvas.lines((top..count).map_while(|number| {
        let (frame, reached) = session.frame(number)?;
        let (mark, style) = if number == selected { ("►", theme::STRONG) } else { (" ", theme::PLAIN) };
        let place = session.program().locate(reached).map(|place| format!(" :{}", place.line));
        Some(Line::from(vec![
            Span::styled(format!("{mark}#{number:<2} "), theme::NAME),
            Span::styled(clean(&session.checker().brief_call(frame).to_string()), style),
            Span::styled(place.unwrap_or_default(), theme::FAINT),
        ]))
    }));
    format!("depth {}", count.saturating_sub(1))
}
