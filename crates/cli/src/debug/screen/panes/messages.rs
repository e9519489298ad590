//! What the debugger has said, with all but the latest answer faint.

use ratatui::text::Line;

use super::Canvas;
use crate::debug::screen::state::{Pane, View};
use crate::debug::screen::theme;

const WELCOME: &str = "1-8 choose a pane, : takes a command, and ? lists every key.";

pub(super) fn answer(view: &View, width: u16) -> Vec<Line<'static>> {
    view.log.answer.iter().flat_map(|message| message.rows(width)).collect()
}

pub(super) fn draw(canvas: &mut Canvas<'_>, view: &mut View) -> String {
    if view.log.old.is_empty() && view.log.answer.is_empty() {
        canvas.note(WELCOME);
    }
    let (width, mut scroll) = (canvas.area.width, *view.scroll(Pane::Messages));
    let old = view.log.old.iter().rev().flat_map(|message| message.rows(width).into_iter().rev());
    let rows = answer(view, width).into_iter().rev().chain(old.map(|row| row.style(theme::FAINT)));
    let more = canvas.tail(rows, &mut scroll);
    *view.scroll(Pane::Messages) = scroll;
    more.into()
}
