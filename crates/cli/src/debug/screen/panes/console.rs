//! What the program has printed and read so far.

use std::borrow::Cow;

use mipsmaze_debugger::Session;
use ratatui::text::Line;

use super::Canvas;
use crate::debug::screen::state::{Pane, View};
use crate::debug::screen::text::{Break, clean, wrap};

/// How far back the pane scrolls.
const KEPT_BYTES: usize = 256 << 10;
const PROMPT_BYTES: usize = 256;

fn latest(session: &Session, bytes: usize) -> Cow<'_, str> {
    String::from_utf8_lossy(&session.console()[session.console().len().saturating_sub(bytes)..])
}

/// The program's unfinished line, which is usually its question.
pub(super) fn prompt(session: &Session) -> String {
    let line = clean(latest(session, PROMPT_BYTES).rsplit('\n').next().unwrap_or_default());
    if line.trim().is_empty() { "input> ".into() } else { line }
}

pub(super) fn draw(canvas: &mut Canvas<'_>, view: &mut View, session: &Session) -> String {
    let (text, width) = (latest(session, KEPT_BYTES), canvas.area.width.into());
    let lines = text.strip_suffix('\n').unwrap_or(&text).rsplit('\n');
    let rows = lines.flat_map(|line| wrap(line, width, Break::Anywhere).into_iter().rev()).map(Line::from);
    canvas.tail(rows, view.scroll(Pane::Console)).into()
}
