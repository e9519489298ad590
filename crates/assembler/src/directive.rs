//! Directives: sections, data and declarations.

use mipsmaze_isa::{Address, DataKind, Diagnostic, Dialect, Layout, Section, Span, Symbol};

use crate::expression::Value;
use crate::image::Patch;
use crate::lexer::{Kind, Token};
use crate::limits;
use crate::literal;
use crate::operand::Parser;
use crate::pass::Pass;
use crate::report::Fallible;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Directive {
    Section(Section),
    /// GNU's `.section NAME`.
    NamedSection,
    /// A list of integers of this many bytes each.
    Integers(u8),
    /// A list of floating-point numbers of this many bytes each.
    Reals(u8),
    Strings {
        terminated: bool,
    },
    Space,
    Align,
    Global,
    Extern,
    /// Reserves memory among the static data, from any section.
    Common {
        global: bool,
    },
    Constant,
    Set,
    /// Carries information for other tools.
    Ignored,
}

/// Each directive, the names that SPIM knows it by, and further names.
pub(crate) const DIRECTIVES: &[(Directive, &[&str], &[&str])] = &[
    (Directive::Section(Section::Text), &[".text"], &[]),
    (Directive::Section(Section::Data), &[".data", ".rdata", ".sdata"], &[".bss", ".rodata"]),
    (Directive::Section(Section::KernelText), &[".ktext"], &[]),
    (Directive::Section(Section::KernelData), &[".kdata"], &[]),
    (Directive::NamedSection, &[], &[".section"]),
    (Directive::Integers(4), &[".word"], &[]),
    (Directive::Integers(2), &[".half"], &[]),
    (Directive::Integers(1), &[".byte"], &[]),
    (Directive::Integers(8), &[], &[".dword"]),
    (Directive::Reals(4), &[".float"], &[]),
    (Directive::Reals(8), &[".double"], &[]),
    (Directive::Strings { terminated: true }, &[".asciiz"], &[".asciz", ".string"]),
    (Directive::Strings { terminated: false }, &[".ascii"], &[]),
    (Directive::Space, &[".space"], &[]),
    (Directive::Align, &[".align"], &[]),
    (Directive::Global, &[".globl"], &[".global"]),
    (Directive::Extern, &[".extern"], &[]),
    (Directive::Common { global: true }, &[".comm"], &[]),
    (Directive::Common { global: false }, &[".lcomm"], &[]),
    (Directive::Constant, &[], &[".equ"]),
    (Directive::Set, &[".set"], &[]),
    (
        Directive::Ignored,
        &[
            ".ent",
            ".end",
            ".frame",
            ".mask",
            ".fmask",
            ".file",
            ".loc",
            ".alias",
            ".noalias",
            ".asm0",
            ".bgnb",
            ".endb",
            ".lab",
            ".livereg",
            ".option",
            ".verstamp",
            ".vreg",
            ".struct",
            ".endr",
        ],
        &[".type", ".size", ".ident", ".module", ".abicalls", ".nan", ".previous"],
    ),
];

impl Directive {
    pub(crate) fn name(self) -> &'static str {
        let row = DIRECTIVES.iter().find(|row| row.0 == self);
        row.and_then(|(_, spim, other)| spim.first().or(other.first())).unwrap_or(&"")
    }
}

/// The directive of this name in either letter case.
pub(crate) fn find(name: &str) -> Option<Directive> {
    let is_named = |names: &[&str]| names.iter().any(|known| known.eq_ignore_ascii_case(name));
    name.starts_with('.')
        .then(|| DIRECTIVES.iter().find(|(_, spim, other)| is_named(spim) || is_named(other)))?
        .map(|row| row.0)
}

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    let preprocessor = [".macro", ".end_macro", ".eqv", ".include"];
    DIRECTIVES.iter().flat_map(|(_, spim, other)| spim.iter().chain(*other)).copied().chain(preprocessor)
}

/// One item of a data list.
enum Item {
    Integer(Value),
    Bytes(Vec<u8>),
}

impl<'a> Pass<'a> {
    pub(crate) fn directive(&mut self, directive: Directive, head: Token<'a>, rest: &[Token<'a>]) -> Fallible {
        if DIRECTIVES.iter().any(|(_, _, other)| other.contains(&head.text)) {
            self.report.only_mars_accepts("a directive that SPIM lacks", head.span);
        }
        self.open_list = None;
        match directive {
            Directive::Section(section) => self.section(section, head, rest),
            Directive::NamedSection => {
                let name = self.parser(head, rest).expect(Kind::Name, "a section's name")?;
                self.section(if name.text.starts_with(".text") { Section::Text } else { Section::Data }, head, &[])
            }
            Directive::Integers(_) | Directive::Reals(_) | Directive::Strings { .. } => {
                self.list(directive, head, rest)
            }
            Directive::Space => {
                let (size, origin) = (self.size(head, rest)?, self.origin());
                self.require_data_section(head, size.is_multiple_of(4))?;
                self.image.reserve(size.into(), DataKind::Space, &mut self.symbols, origin).map(drop)
            }
            Directive::Align => match (self.size(head, rest)?, self.origin()) {
                (0, _) => {
                    self.auto_align = false;
                    Ok(())
                }
                (power @ 1..=24, origin) => self.image.align(1 << power, &mut self.symbols, origin),
                (power, origin) => {
                    let error = Diagnostic::error("out-of-range", format!("cannot align to 2 to the power of {power}"));
                    Err(error.at(origin.span, "").help("`.align 2` aligns to a word").into())
                }
            },
            Directive::Global => {
                let mut parser = self.parser(head, rest);
                loop {
                    let name = parser.expect(Kind::Name, "a label")?;
                    parser.symbols.export(&name);
                    if parser.next_item().is_none() {
                        return Ok(());
                    }
                }
            }
            Directive::Extern | Directive::Common { .. } | Directive::Constant => {
                let name = self.parser(head, rest).expect(Kind::Name, "a name")?;
                let after_name = &rest[rest.iter().position(|token| token.kind == Kind::Name).map_or(0, |at| at + 1)..];
                match directive {
                    Directive::Constant => self.constant(&name, after_name),
                    Directive::Common { global } => self.common(name, after_name, global),
                    _ if after_name.is_empty() => Ok(()),
                    _ => self.external(name, after_name),
                }
            }
            Directive::Set => {
                match rest {
                    [option] if option.is_word("noat") || option.is_word("at") => {
                        self.at_is_free = option.is_word("noat")
                    }
                    [name, comma, value @ ..] if name.kind == Kind::Name && comma.kind == Kind::Comma => {
                        self.constant(name, value)?
                    }
                    _ => {}
                }
                Ok(())
            }
            Directive::Ignored => Ok(()),
        }
    }

    fn section(&mut self, section: Section, head: Token<'a>, rest: &[Token<'a>]) -> Fallible {
        self.image.switch(section);
        self.auto_align = true;
        let mut parser = self.parser(head, rest);
        if parser.next_item().is_none() {
            return Ok(());
        }
        let (address, span) = parser.list_number()?;
        parser.expect_end()?;
        let address = Address(address as u32);
        if (Layout::SPIM.text..Layout::SPIM.first_instruction).contains(&address) {
            self.facts.uses_startup_area = Some(span);
        }
        self.image.move_to(address, span)
    }

    /// The single, non-negative operand of a directive.
    fn size(&mut self, head: Token<'a>, rest: &[Token<'a>]) -> Fallible<u32> {
        let mut parser = self.parser(head, rest);
        let (value, span) = parser.value()?;
        parser.expect_end()?;
        non_negative(value.required(span)?, span)
    }

    fn require_data_section(&self, head: Token<'_>, is_whole_words: bool) -> Fallible {
        if self.image.section.is_text() && !is_whole_words {
            let error = Diagnostic::error("data-in-text", "data cannot stand among instructions").at(head.span, "");
            return Err(error.help("put `.data` on a line above it, and `.text` before the code goes on").into());
        }
        Ok(())
    }

    fn list(&mut self, directive: Directive, head: Token<'a>, rest: &[Token<'a>]) -> Fallible {
        let (width, kind) = match directive {
            Directive::Integers(1) => (1, DataKind::Byte),
            Directive::Integers(2) => (2, DataKind::Half),
            Directive::Integers(width) => (width, DataKind::Word),
            Directive::Reals(4) => (4, DataKind::Float),
            Directive::Reals(_) => (8, DataKind::Double),
            _ => (1, DataKind::Text),
        };
        self.require_data_section(head, width >= 4)?;
        self.open_list = Some(directive).filter(|_| !self.image.section.is_text());
        self.last_list = directive;
        let (origin, dialect) = (self.origin(), self.dialect);
        if self.auto_align {
            self.image.align(width.into(), &mut self.symbols, origin)?;
        }
        if rest.is_empty() {
            self.report.only_mars_accepts("a data directive without values", head.span);
        }
        let mut parser = Parser::new(head, rest, dialect, &mut self.symbols, &mut self.report);
        while parser.next_item().is_some() {
            let item = read_item(&mut parser, directive, dialect)?;
            let count = match parser.eat(Kind::Colon) {
                Some(colon) => {
                    if matches!(directive, Directive::Reals(_)) {
                        parser.report.only_mars_accepts("repeating a floating-point number", colon.span);
                    }
                    parser.list_number().and_then(|(count, span)| non_negative(count, span))?
                }
                None => 1,
            };
            let (start, Parser { symbols, report, .. }) = (self.image.here(), &mut parser);
            match item {
                _ if count == 0 => {}
                Item::Bytes(bytes) if bytes.is_empty() => {}
                Item::Bytes(bytes) => self.image.data(&bytes, count, kind, symbols, report, origin)?,
                Item::Integer(value) => {
                    let bytes =
                        if let Value::Number(number) = value { i64::from(number).to_le_bytes() } else { [0; 8] };
                    self.image.data(&bytes[..width.into()], count, kind, symbols, report, origin)?;
                    // A number is in place already, and is patched once only to be checked against the width.
                    for index in 0..if matches!(value, Value::Number(_)) { 1 } else { count } {
                        self.image.patch(
                            start + index * u32::from(width),
                            Patch::Data(width.min(4)),
                            &value,
                            report,
                        )?;
                    }
                }
            }
        }
        Ok(())
    }

    fn external(&mut self, name: Token<'a>, operands: &[Token<'a>]) -> Fallible {
        let size = self.size(name, operands)?;
        let layout = self.image.program.layout;
        let address = Address(self.next_extern.0.next_multiple_of(size.clamp(1, 4).next_power_of_two()));
        let room = if layout.is_compact() { 0x1000 } else { 0x1_0000 };
        if u64::from(address.offset_from(layout.externs)) + u64::from(size) > room {
            return Err(limits::exceeded("`.extern` data", format!("{room} bytes"), name.span).into());
        }
        let mut symbol = Symbol::new(name.text.into(), address, Section::Data, name.span);
        (symbol.size, symbol.kind) = (size, Some(DataKind::Space));
        if self.symbols.define_extern(name.text, symbol) {
            self.next_extern = address + size;
        }
        Ok(())
    }

    fn common(&mut self, name: Token<'a>, operands: &[Token<'a>], global: bool) -> Fallible {
        let (size, span) = self.parser(name, operands).list_number()?;
        let (size, section, origin) = (non_negative(size, span)?, self.image.section, self.origin());
        if global {
            self.symbols.export(&name);
        }
        self.image.switch(Section::Data);
        let result = self.label(&name).and_then(|()| {
            self.image.align(4, &mut self.symbols, origin)?;
            self.image.reserve(size.into(), DataKind::Space, &mut self.symbols, origin).map(drop)
        });
        self.image.switch(section);
        result
    }
}

fn read_item(parser: &mut Parser<'_, '_>, directive: Directive, dialect: Dialect) -> Fallible<Item> {
    Ok(match directive {
        Directive::Strings { terminated } => {
            let token = parser.expect(Kind::String, "a string in double quotes")?;
            let mut bytes = literal::string(&token, dialect, parser.report);
            bytes.extend(terminated.then_some(0));
            Item::Bytes(bytes)
        }
        Directive::Reals(width) => {
            let (single, double, digits) = parser.real()?;
            if !digits.text.contains('.') || digits.text.starts_with('.') || digits.text.contains('E') {
                parser.report.only_mars_accepts("this way of writing a floating-point number", digits.span);
            }
            Item::Bytes(if width == 4 { single.to_le_bytes().into() } else { double.to_le_bytes().into() })
        }
        _ => Item::Integer(parser.list_value()?.0),
    })
}

fn non_negative(number: i32, span: Span) -> Fallible<u32> {
    let error =
        |_| Diagnostic::error("out-of-range", format!("a size or count cannot be negative ({number})")).at(span, "");
    Ok(u32::try_from(number).map_err(error)?)
}
