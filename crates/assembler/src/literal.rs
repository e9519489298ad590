//! The values of number, character and string literals.

use mipsmaze_isa::{Diagnostic, Dialect, Layout};

use crate::lexer::Token;
use crate::report::{Fallible, Report};

pub(crate) fn integer(token: &Token<'_>, dialect: Dialect, report: &mut Report) -> Fallible<i32> {
    let text = token.text;
    let (digits, radix) = match text.get(..2) {
        Some("0x" | "0X") => (&text[2..], 16),
        Some("0b" | "0B") => (&text[2..], 2),
        Some(_) if dialect == Dialect::Mars && text.starts_with('0') && !text.contains(['8', '9']) => (text, 8),
        _ => (text, 10),
    };
    if text.starts_with("0X") {
        report.only_mars_accepts("an upper-case `0X`", token.span);
    }
    let malformed = || {
        Diagnostic::error("bad-number", format!("`{text}` is not a number"))
            .at(token.span, "")
            .help("numbers look like `42`, `-7` or `0x2a`, and a label cannot start with a digit")
    };
    if digits.is_empty() {
        return Err(malformed().into());
    }
    let (mut value, mut wrapped) = (0u32, false);
    for digit in digits.chars() {
        let wide = u64::from(value) * u64::from(radix) + u64::from(digit.to_digit(radix).ok_or_else(malformed)?);
        (value, wrapped) = (wide as u32, wrapped || wide >> 32 != 0);
    }
    if value & 0xffc0_ffff == 0x1000_0000 && value >= Layout::MARS.heap.0
        || (0xffff_0010..=0xffff_0014).contains(&value)
    {
        report.only_mars_accepts("this fixed address", token.span);
    }
    if wrapped {
        let warning = Diagnostic::warning("truncated", format!("`{text}` does not fit in 32 bits"));
        report.add(warning.at(token.span, format!("this becomes {}", value as i32)));
    }
    Ok(value as i32)
}

pub(crate) fn character(token: &Token<'_>, report: &mut Report) -> Fallible<i32> {
    warn_of_curly_quotes(token, '\'', report);
    let inside = token.unquoted();
    let first = |text: &str| text.chars().next().unwrap_or_default();
    let value = match inside.strip_prefix('\\') {
        None => Some(first(inside) as i32),
        Some(escape) if escape.len() == 1 => {
            if matches!(escape, "0" | "'") {
                report.only_mars_accepts("this character escape", token.span);
            }
            mars_escape(first(escape)).map(|c| c as i32)
        }
        Some(escape) if escape.starts_with('x') => i32::from_str_radix(&escape[1..], 16).ok(),
        Some(escape) => {
            report.only_mars_accepts("an octal character", token.span);
            i32::from_str_radix(escape, 8).ok()
        }
    };
    let error = || Diagnostic::error("bad-character", format!("{} is not a character", token.text)).at(token.span, "");
    Ok(value.ok_or_else(|| error().help(r"the escapes are \n, \t, \r, \0, \\, \' and \x41"))?)
}

/// The bytes of a string literal, without a terminator.
pub(crate) fn string(token: &Token<'_>, dialect: Dialect, report: &mut Report) -> Vec<u8> {
    warn_of_curly_quotes(token, '"', report);
    match dialect {
        Dialect::Mars => mars_string(token.unquoted()),
        _ => spim_string(token.unquoted()),
    }
}

fn mars_escape(letter: char) -> Option<char> {
    Some(match letter {
        'n' => '\n',
        't' => '\t',
        'r' => '\r',
        'b' => '\x08',
        'f' => '\x0c',
        '0' => '\0',
        '\\' | '\'' | '"' => letter,
        _ => return None,
    })
}

fn mars_string(source: &str) -> Vec<u8> {
    let mut text = String::new();
    let mut chars = source.chars();
    while let Some(c) = chars.next() {
        text.extend(if c == '\\' { chars.next().map(|letter| mars_escape(letter).unwrap_or(letter)) } else { Some(c) });
    }
    Dialect::Mars.encode_text(&text)
}

/// SPIM keeps the backslash of an escape that it does not know, and reads on from the next character.
fn spim_string(source: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut rest = source.as_bytes();
    while let Some(&first) = rest.first() {
        let number = |digits: &[u8], radix| u8::from_str_radix(str::from_utf8(digits).ok()?, radix).ok();
        let (byte, length) = match rest {
            [b'\\', b'n', ..] => (Some(b'\n'), 2),
            [b'\\', b't', ..] => (Some(b'\t'), 2),
            [b'\\', b'"', ..] => (Some(b'"'), 2),
            [b'\\', b'X', _, _, ..] => (number(&rest[2..4], 16), 4),
            [b'\\', b'0'..=b'3', b'0'..=b'7', b'0'..=b'7', ..] => (number(&rest[1..4], 8), 4),
            [b'\\', b'0', ..] => (Some(0), 2),
            _ => (None, 1),
        };
        bytes.push(byte.unwrap_or(first));
        rest = &rest[if byte.is_some() { length } else { 1 }..];
    }
    bytes
}

fn warn_of_curly_quotes(token: &Token<'_>, straight: char, report: &mut Report) {
    if !token.text.starts_with(straight) || !token.text.ends_with(straight) {
        let warning = Diagnostic::warning("typographic", "curly quotes work here, but not in SPIM or MARS");
        report.add(warning.at(token.span, "").help(format!("retype them as straight quotes: {straight}")));
    }
}
