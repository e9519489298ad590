//! Source text to tokens.

use logos::Logos;
use mipsmaze_isa::{FileId, Span};

/// How far a string may run over line ends before it counts as unterminated.
const MAX_STRING_LINES: usize = 40;

/// How far the source is known to hold no straight quote that could close a string. It keeps a long line linear.
#[derive(Default)]
pub(crate) struct Searched(usize);

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(extras = Searched)]
#[logos(skip r"[ \t\x0b\x0c\u{a0}\u{2000}-\u{200d}\u{202f}\u{2060}\u{3000}\u{feff}]+")]
#[logos(skip(r"#[^\n]*", allow_greedy = true))]
// The gaps among the accented letters are the signs for multiplying and dividing.
#[logos(subpattern letter = r"[A-Za-z_.$\u{c0}-\u{d6}\u{d8}-\u{f6}\u{f8}-\u{1fff}\u{3040}-\u{d7ff}]")]
pub(crate) enum Kind {
    /// A mnemonic, directive, register or label.
    #[regex(r"(?&letter)((?&letter)|[0-9])*")]
    Name,
    #[regex(r"%[A-Za-z0-9_.$]+")]
    Parameter,
    #[regex(r"[0-9][0-9A-Za-z_]*")]
    Integer,
    #[regex(r"([0-9]+\.[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?[fFdD]?|[0-9]+[eE][+-]?[0-9]+", priority = 10)]
    Float,
    #[regex(r"['‘’]([^\\\n]|\\[^\n][0-9A-Fa-f]{0,2})['‘’]")]
    Character,
    #[regex(r#"["“”„]"#, finish_string)]
    String,
    #[token("\n")]
    Newline,
    #[token(";")]
    Semicolon,
    #[token(",")]
    Comma,
    #[token(":")]
    Colon,
    #[token("(")]
    Open,
    #[token(")")]
    Close,
    #[token("+")]
    Plus,
    /// Also the dashes that typesetting turns a minus sign into.
    #[regex(r"[-\u{2010}-\u{2014}\u{2212}]")]
    Minus,
    #[token("*")]
    Star,
    #[token("/")]
    Slash,
    #[token("=")]
    Equals,
    Invalid,
}

/// Extends the token to its closing quote, or else to the end of its line and fails.
fn finish_string(lexer: &mut logos::Lexer<'_, Kind>) -> bool {
    let rest = lexer.remainder();
    let line_length = || rest.find('\n').unwrap_or(rest.len());
    let mut end = None;
    if lexer.slice() == "\"" && lexer.span().end > lexer.extras.0 {
        end = closing_quote(rest, &['"'], false);
        if end.is_none() {
            lexer.extras.0 = lexer.span().end + line_length();
        }
    }
    let end = end.or_else(|| closing_quote(rest, &['"', '”', '“'], false)).or_else(|| end_on_later_line(rest));
    lexer.bump(end.unwrap_or_else(line_length));
    end.is_some()
}

/// SPIM lets a string hold raw newlines. A quote on a later line closes it only if nothing follows, because otherwise
/// it more likely opens the next string.
fn end_on_later_line(rest: &str) -> Option<usize> {
    let reach = rest.split_inclusive('\n').take(MAX_STRING_LINES).map(str::len).sum();
    let end = closing_quote(&rest[..reach], &['"'], true)?;
    let after = rest[end..].split('\n').next().unwrap_or_default().trim_start();
    let in_comment = rest[..end].rsplit('\n').next().is_some_and(|line| line.contains('#'));
    (!in_comment && (after.is_empty() || after.starts_with('#') && !after.contains('"'))).then_some(end)
}

fn closing_quote(text: &str, quotes: &[char], across_lines: bool) -> Option<usize> {
    let mut chars = text.char_indices().take_while(|&(_, c)| across_lines || c != '\n');
    while let Some((at, c)) = chars.next() {
        if c == '\\' {
            chars.next();
        } else if quotes.contains(&c) {
            return Some(at + c.len_utf8());
        }
    }
    None
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'a> {
    pub(crate) kind: Kind,
    pub(crate) text: &'a str,
    /// Where to point in a message. For the body of an `.eqv`, that is the use of its name.
    pub(crate) span: Span,
    pub(crate) follows_space: bool,
    /// For a label that a macro defines, the number of the expansion that it belongs to. Otherwise 0.
    pub(crate) expansion: u32,
}

impl<'a> Token<'a> {
    pub(crate) fn is_word(&self, word: &str) -> bool {
        self.kind == Kind::Name && self.text.eq_ignore_ascii_case(word)
    }

    /// What the token counts for against the limits on expansion. A long one costs as much as many short ones.
    pub(crate) fn weight(&self) -> usize {
        1 + self.text.len() / 16
    }

    /// The inside of a string or character literal.
    pub(crate) fn unquoted(&self) -> &'a str {
        let mut chars = self.text.chars();
        chars.next();
        chars.next_back();
        chars.as_str()
    }
}

pub(crate) struct Lexer<'a> {
    inner: logos::Lexer<'a, Kind>,
    file: FileId,
}

impl<'a> Lexer<'a> {
    pub(crate) fn new(file: FileId, text: &'a str) -> Lexer<'a> {
        Lexer { inner: Kind::lexer(text), file }
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let previous_end = self.inner.span().end;
        let kind = self.inner.next()?.unwrap_or(Kind::Invalid);
        let range = self.inner.span();
        let span = Span { file: self.file, start: range.start as u32, end: range.end as u32 };
        Some(Token { kind, text: self.inner.slice(), span, follows_space: range.start > previous_end, expansion: 0 })
    }
}

/// The span from the first token to the last.
pub(crate) fn span_of(tokens: &[Token<'_>]) -> Option<Span> {
    Some(tokens.first()?.span.to(tokens.last()?.span))
}

/// Splits the `name:` pairs off the front of a statement.
pub(crate) fn split_labels<'t, 'a>(tokens: &'t [Token<'a>]) -> (&'t [Token<'a>], &'t [Token<'a>]) {
    let is_label = |pair: &&[Token<'_>]| pair[0].kind == Kind::Name && pair[1].kind == Kind::Colon;
    tokens.split_at(2 * tokens.chunks_exact(2).take_while(is_label).count())
}
