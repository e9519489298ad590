//! The source, with the current line, the cursor and breakpoints.

use std::path::Path;

use mipsmaze_debugger::Session;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::{Canvas, keep_in_sight};
use crate::debug::screen::state::{Pane, SourceLine, View};
use crate::debug::screen::text::{clean, split_at_column};
use crate::debug::screen::theme;

const MAX_COLUMNS: usize = 2000;

pub(super) fn draw(canvas: &mut Canvas<'_>, view: &mut View, session: &Session) -> String {
    let (cursor, current) = (view.cursor, SourceLine::current(session));
    let file = session.program().sources.file(cursor.file);
    let count = file.line_count();
    let top = keep_in_sight(view.scroll(Pane::Source), cursor.line as usize - 1, count as usize, canvas.height());
    let shown: Vec<_> = (top as u32 + 1..=count)
        .take(canvas.height())
        .map(|line| (line, clean(split_at_column(file.line(line), MAX_COLUMNS).0)))
        .collect();
    let longest = shown.iter().map(|(_, text)| text.width()).max().unwrap_or(0);
    view.source_column = view.source_column.min(longest / 8 * 8);

    let (digits, breakpoints) = (count.to_string().len(), breakpoints(session));
    canvas.lines(shown.iter().map(|(line, text)| {
        let here = SourceLine { line: *line, ..cursor };
        let mark = match breakpoints.iter().filter(|(place, _)| *place == here).map(|&(_, is_on)| is_on).max() {
            Some(true) => "●",
            Some(false) => "○",
            None => " ",
        };
        let is_current = current == Some(here);
        let arrow = match (is_current, here == cursor) {
            (true, _) if session.selected_frame() > 0 => "▷",
            (true, _) => "►",
            (false, true) => "›",
            (false, false) => " ",
        };
        let number_style = if here == cursor && !is_current { theme::INVERSE } else { theme::FAINT };
        let gutter = [Span::styled(mark, theme::ERROR), Span::styled(format!("{line:>digits$}"), number_style)];
        let mut row: Line<'_> = gutter.into_iter().chain([arrow.into()]).collect();
        let mut hidden = view.source_column;
        for piece in pieces(text) {
            let (skipped, rest) = split_at_column(&piece.content, hidden);
            hidden = if rest.is_empty() { hidden.saturating_sub(skipped.width()) } else { 0 };
            row.push_span(Span::styled(rest.to_owned(), if is_current { theme::PLAIN } else { piece.style }));
        }
        if is_current { row.style(theme::CURRENT) } else { row }
    }));

    let name = Path::new(file.name()).file_name().map_or(file.name().into(), |name| name.to_string_lossy());
    match session.frame(session.selected_frame()) {
        Some((_, reached)) if current.is_none() && session.machine().end().is_none() => {
            format!("{name} · no source at {reached}")
        }
        _ => name.into(),
    }
}

/// Each line with a breakpoint, and whether that is enabled.
fn breakpoints(session: &Session) -> Vec<(SourceLine, bool)> {
    let program = session.program();
    let mut lines = Vec::new();
    for point in session.points() {
        let origins = point.addresses().iter().filter_map(|&address| program.origin(address));
        for span in origins.flat_map(|origin| [Some(origin.span), origin.in_macro]).flatten() {
            lines.push((SourceLine { file: span.file, line: program.sources.locate(span).line }, point.is_enabled()));
        }
    }
    lines
}

/// A line's label, statement and comment.
fn pieces(text: &str) -> [Span<'_>; 3] {
    let (mut quote, mut is_escaped) = (None, false);
    let comment = text.find(|character| {
        let starts_comment = quote.is_none() && character == '#';
        match character {
            '"' | '\'' if quote.is_none() => quote = Some(character),
            _ if quote == Some(character) && !is_escaped => quote = None,
            _ => {}
        }
        is_escaped = character == '\\' && !is_escaped;
        starts_comment
    });
    let (code, comment) = text.split_at(comment.unwrap_or(text.len()));
    let label_end = code.find(':').filter(|&at| !code[..at].trim().contains([' ', '"', '\''])).map_or(0, |at| at + 1);
    [Span::styled(&code[..label_end], theme::KEY), code[label_end..].into(), Span::styled(comment, theme::FAINT)]
}
