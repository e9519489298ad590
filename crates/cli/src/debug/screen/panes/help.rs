//! The list of keys.

use ratatui::text::{Line, Span};

use crate::debug::screen::keys::GROUPS;
use crate::debug::screen::screen_commands::COMMANDS;
use crate::debug::screen::theme;

const COLUMN_WIDTH: usize = 40;
const NAMED_KEYS: [(&str, &str); 3] = [
    ("1-8", "choose a pane; so does Tab"),
    ("↑ ↓", "move in it; also PgUp, Home"),
    ("Esc", "interrupt; so does Ctrl-C"),
];
const MARKS: &str = "► current line   ● breakpoint   * changed   @ the room being visited";

fn entry(keys: &str, what: &str) -> Line<'static> {
    Line::from(vec![Span::styled(format!(" {keys:<5}"), theme::KEY), what.to_owned().into()])
}

pub(super) fn lines(width: u16) -> Vec<Line<'static>> {
    let [mut lines, mut second] = GROUPS.map(|(title, bindings)| {
        let entries = bindings.iter().map(|(keys, what)| {
            entry(&keys.iter().map(|(letter, _)| letter.to_string()).collect::<Vec<_>>().join(" "), what)
        });
        [Line::from(Span::styled(format!(" {title}"), theme::STRONG))].into_iter().chain(entries).collect::<Vec<_>>()
    });
    second.splice(1..1, NAMED_KEYS.map(|(keys, what)| entry(keys, what)));
    if usize::from(width) >= 2 * COLUMN_WIDTH {
        lines.resize(lines.len().max(second.len()), Line::default());
        for (line, beside) in lines.iter_mut().zip(second) {
            line.push_span(" ".repeat(COLUMN_WIDTH.saturating_sub(line.width())));
            line.extend(beside);
        }
    } else {
        lines.extend(second);
    }
    lines.push(Line::default());
    lines.extend(COMMANDS.map(|(name, arguments, help)| {
        Line::from(vec![Span::styled(format!(" :{name} {arguments}"), theme::KEY), format!("  {help}").into()])
    }));
    lines.push(format!(" {MARKS}").into());
    lines
}
