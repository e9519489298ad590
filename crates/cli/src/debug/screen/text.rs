//! Text from a program or a file, made fit for a grid of cells.

use mipsmaze_isa::{Diagnostic, Severity, SourceMap};
use ratatui::style::Style;
use ratatui::text::Line;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::theme;
use crate::render::{self, harmless};

const TAB_WIDTH: usize = 8;

/// One line with no tabs, and nothing that a terminal would obey.
pub(super) fn clean(line: &str) -> String {
    let (mut cleaned, mut column) = (String::new(), 0);
    for (index, piece) in harmless(line.trim_end_matches('\r')).replace('\n', " ").split('\t').enumerate() {
        let gap = if index == 0 { 0 } else { TAB_WIDTH - column % TAB_WIDTH };
        cleaned.extend(std::iter::repeat_n(' ', gap).chain(piece.chars()));
        column += gap + piece.width();
    }
    cleaned
}

/// The longest start of `text` that fits in `columns`, and the rest.
pub(super) fn split_at_column(text: &str, columns: usize) -> (&str, &str) {
    let mut used = 0;
    let overflow = text.char_indices().find(|(_, character)| {
        used += character.width().unwrap_or(0);
        used > columns
    });
    text.split_at(overflow.map_or(text.len(), |(at, _)| at))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Break {
    Anywhere,
    BetweenWords,
}

/// A line as cleaned rows of at most `width` columns.
pub(super) fn wrap(line: &str, width: usize, rule: Break) -> Vec<String> {
    let line = clean(line);
    let (mut rows, mut rest) = (Vec::new(), &*line);
    loop {
        // Two columns hold any character, so each row makes progress.
        let (row, after) = split_at_column(rest, width.max(2));
        let is_mid_word = rule == Break::BetweenWords && !after.is_empty() && !after.starts_with(' ');
        let space = row.rfind(' ').filter(|&at| is_mid_word && at >= row.len() / 2);
        let end = space.unwrap_or(row.len()).max(rest.chars().next().map_or(0, char::len_utf8));
        rows.push(rest[..end].to_owned());
        rest = if rule == Break::BetweenWords { rest[end..].trim_start() } else { &rest[end..] };
        if rest.is_empty() {
            return rows;
        }
    }
}

/// Something that the debugger says. The style is for its first line.
#[derive(Clone)]
pub(super) struct Message {
    text: String,
    style: Style,
}

impl Message {
    pub(super) fn new(text: impl Into<String>, style: Style) -> Message {
        Message { text: text.into(), style }
    }

    pub(super) fn plain(text: impl Into<String>) -> Message {
        Message::new(text, theme::PLAIN)
    }

    pub(super) fn error(error: impl std::fmt::Display) -> Message {
        Message::new(format!("error: {error}"), theme::ERROR)
    }

    pub(super) fn of(diagnostic: &Diagnostic, sources: &SourceMap) -> Message {
        let text = anstream::adapter::strip_str(&render::styled(diagnostic, sources)).to_string();
        Message::new(text, if diagnostic.severity == Severity::Error { theme::ERROR } else { theme::WARNING })
    }

    pub(super) fn rows(&self, width: u16) -> Vec<Line<'static>> {
        let rows_of = |(index, line)| {
            let style = if index == 0 { self.style } else { theme::PLAIN };
            wrap(line, width.into(), Break::BetweenWords).into_iter().map(move |row| Line::styled(row, style))
        };
        self.text.lines().enumerate().flat_map(rows_of).collect()
    }
}
