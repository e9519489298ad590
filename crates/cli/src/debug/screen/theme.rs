//! Colours. Each only adds to a mark or a weight that says the same thing.

use std::env;

use ratatui::buffer::Buffer;
use ratatui::style::{Color, Modifier, Style};

pub(super) const PLAIN: Style = Style::new();
pub(super) const FAINT: Style = Style::new().add_modifier(Modifier::DIM);
pub(super) const STRONG: Style = Style::new().add_modifier(Modifier::BOLD);
pub(super) const INVERSE: Style = Style::new().add_modifier(Modifier::REVERSED);
pub(super) const NAME: Style = Style::new().fg(Color::Cyan);
pub(super) const KEY: Style = STRONG.fg(Color::Cyan);
pub(super) const FOCUSED: Style = KEY.add_modifier(Modifier::REVERSED);
pub(super) const CURRENT: Style = STRONG.fg(Color::Indexed(16)).bg(Color::Indexed(222));
pub(super) const CHANGED: Style = STRONG.fg(Color::Magenta);
pub(super) const WARNING: Style = STRONG.fg(Color::Yellow);
pub(super) const ERROR: Style = STRONG.fg(Color::Red);
pub(super) const WALL: Color = Color::Indexed(242);
pub(super) const PATH: Color = Color::Indexed(45);

/// How many colours the terminal shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Palette {
    None,
    Indexed,
    Full,
}

impl Palette {
    pub(super) fn from_environment() -> Palette {
        if env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) {
            Palette::None
        } else if cfg!(windows) || env::var("COLORTERM").is_ok_and(|value| value == "truecolor" || value == "24bit") {
            Palette::Full
        } else {
            Palette::Indexed
        }
    }

    pub(super) fn nearest(self, [red, green, blue]: [u8; 3]) -> Color {
        // The colour cube's levels are 0, 95, 135, 175, 215 and 255.
        let level = |value: u8| if value < 48 { 0 } else { ((value - 35) / 40).max(1) };
        match self {
            Palette::Full => Color::Rgb(red, green, blue),
            _ => Color::Indexed(16 + 36 * level(red) + 6 * level(green) + level(blue)),
        }
    }

    pub(super) fn restrict(self, buffer: &mut Buffer) {
        if self == Palette::None {
            buffer.set_style(buffer.area, Style::new().fg(Color::Reset).bg(Color::Reset));
        }
    }
}
