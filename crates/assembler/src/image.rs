//! Lays bytes and labels out in the four sections, and fills in addresses once every label is known.

use mipsmaze_isa::{Address, DataKind, Diagnostic, Dialect, Origin, Program, Section, Span, SymbolId};

use crate::expression::{self, Expression, Unresolved, Value};
use crate::limits::{self, MAX_DATA_BYTES, MAX_DECLARED_BYTES, MAX_LABEL_USES, MAX_TEXT_BYTES};
use crate::report::{Fallible, Report};
use crate::symbols::Symbols;

/// Which part of a value goes into the bytes that wait for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Patch {
    /// All of it, as data of this many bytes.
    Data(u8),
    /// The upper half, to be joined by `ori`.
    High,
    /// The upper half, to be joined by a sign-extended offset.
    HighForOffset,
    Low,
    /// Its distance from this base, which must fit a signed 16-bit operand.
    OffsetFrom(Address),
    Branch,
    Jump,
}

struct Fixup {
    section: Section,
    address: Address,
    patch: Patch,
    expression: Expression,
    origin: Option<Origin>,
}

pub(crate) struct Image {
    pub(crate) program: Program,
    pub(crate) section: Section,
    cursors: [Address; 4],
    /// Labels that nothing follows yet. They move if what follows is aligned.
    waiting: Vec<SymbolId>,
    /// In each section, the labels that the next bytes belong to.
    owners: [Vec<SymbolId>; 4],
    /// For each data section, which bytes hold declared values.
    initialised: [Vec<bool>; 4],
    declared_bytes: usize,
    fixups: Vec<Fixup>,
    label_uses: usize,
}

impl Image {
    pub(crate) fn new(program: Program) -> Image {
        let layout = program.layout;
        Image {
            program,
            section: Section::Text,
            cursors: [
                layout.first_instruction,
                layout.first_data,
                layout.first_kernel_instruction,
                layout.first_kernel_data,
            ],
            waiting: Vec::new(),
            owners: Default::default(),
            initialised: Default::default(),
            declared_bytes: 0,
            fixups: Vec::new(),
            label_uses: 0,
        }
    }

    pub(crate) fn here(&self) -> Address {
        self.cursors[self.section as usize]
    }

    pub(crate) fn attach(&mut self, label: SymbolId) {
        self.waiting.push(label);
    }

    pub(crate) fn switch(&mut self, section: Section) {
        self.settle_labels();
        self.section = section;
    }

    fn settle_labels(&mut self) {
        if !self.waiting.is_empty() {
            self.owners[self.section as usize] = std::mem::take(&mut self.waiting);
        }
    }

    fn capacity(&self) -> u32 {
        let layout = &self.program.layout;
        match self.section {
            Section::Data => MAX_DATA_BYTES.min(layout.data_end.offset_from(layout.data)),
            _ if layout.is_compact() => 0x1000,
            Section::KernelData => MAX_DATA_BYTES,
            Section::Text | Section::KernelText => MAX_TEXT_BYTES,
        }
    }

    pub(crate) fn move_to(&mut self, address: Address, span: Span) -> Fallible {
        let base = self.program.segment(self.section).base;
        if address.offset_from(base) >= self.capacity() || self.section.is_text() && !address.0.is_multiple_of(4) {
            let error =
                Diagnostic::error("bad-address", format!("this section cannot start at {address}")).at(span, "");
            return Err(error
                .note(format!(
                    "it lies between {base} and {}, and code starts at a multiple of 4",
                    base + (self.capacity() - 1)
                ))
                .into());
        }
        self.cursors[self.section as usize] = address;
        self.owners[self.section as usize].clear();
        Ok(())
    }

    /// Moves to the next multiple of `bytes`, taking waiting labels along. Code is padded with `nop`.
    pub(crate) fn align(&mut self, bytes: u32, symbols: &mut Symbols<'_>, origin: Origin) -> Fallible {
        let padding = self.here().0.wrapping_neg() % bytes;
        if padding > 0 {
            self.advance(u64::from(padding), origin)?;
            for &label in &self.waiting {
                symbols.labels[label.0 as usize].address = self.cursors[self.section as usize];
            }
        }
        Ok(())
    }

    /// Takes the next `length` bytes of the section, and gives their offset in it.
    fn advance(&mut self, length: u64, origin: Origin) -> Fallible<usize> {
        let (section, here, capacity) = (self.section, self.here(), self.capacity());
        let segment = self.program.segment_mut(section);
        let start = here.offset_from(segment.base) as usize;
        if start as u64 + length > u64::from(capacity) {
            let what = if section.is_text() { "the text segment" } else { "static data" };
            let limit =
                if capacity >> 20 > 0 { limits::mebibytes(capacity as usize) } else { format!("{capacity} bytes") };
            let error = limits::exceeded(what, limit, origin.span);
            return Err(if section.is_text() {
                error
            } else {
                error.help("ask for large amounts of memory at run time, with sbrk (syscall 9)")
            }
            .into());
        }
        let end = start + length as usize;
        segment.bytes.resize(segment.bytes.len().max(end), 0);
        self.cursors[section as usize] = here + length as u32;
        if section.is_text() {
            segment.origins.resize(segment.bytes.len() / 4, None);
            for slot in &mut segment.origins[start / 4..end / 4] {
                if let Some(earlier) = slot.replace(origin) {
                    return Err(overlap(Diagnostic::error, here, origin)
                        .at(earlier.span, "this is already there")
                        .into());
                }
            }
        }
        Ok(start)
    }

    /// Adds `length` zero bytes to the object under the last label.
    pub(crate) fn reserve(
        &mut self,
        length: u64,
        kind: DataKind,
        symbols: &mut Symbols<'_>,
        origin: Origin,
    ) -> Fallible<usize> {
        self.settle_labels();
        let start = self.advance(length, origin)?;
        if !self.section.is_text() {
            // More than a few labels on one object are alike for every purpose.
            for &owner in self.owners[self.section as usize].iter().rev().take(16) {
                let label = &mut symbols.labels[owner.0 as usize];
                label.size = self.cursors[self.section as usize].offset_from(label.address);
                label.kind.get_or_insert(kind);
            }
        }
        Ok(start)
    }

    /// Adds `count` copies of `bytes`, which must not be empty.
    pub(crate) fn data(
        &mut self,
        bytes: &[u8],
        count: u32,
        kind: DataKind,
        symbols: &mut Symbols<'_>,
        report: &mut Report,
        origin: Origin,
    ) -> Fallible {
        let here = self.here();
        let start = self.reserve(bytes.len() as u64 * u64::from(count), kind, symbols, origin)?;
        let range = start..start + bytes.len() * count as usize;
        self.declared_bytes += range.len();
        if self.declared_bytes > MAX_DECLARED_BYTES {
            let limit = limits::mebibytes(MAX_DECLARED_BYTES);
            return Err(limits::exceeded("the data declared at overlapping addresses", limit, origin.span).into());
        }
        let contents = &mut self.program.segment_mut(self.section).bytes;
        fill_with_copies(&mut contents[range.clone()], bytes);
        if !self.section.is_text() {
            let initialised = &mut self.initialised[self.section as usize];
            initialised.resize(contents.len(), false);
            if initialised[range.clone()].contains(&true) {
                report.add(overlap(Diagnostic::warning, here, origin));
            }
            initialised[range].fill(true);
        }
        Ok(())
    }

    /// Puts part of `value` into the bytes already laid out at `address`, now or when it is known.
    pub(crate) fn patch(&mut self, address: Address, patch: Patch, value: &Value, report: &mut Report) -> Fallible {
        let span = report.origin.map(|origin| origin.span);
        match value {
            Value::Number(number) => self.apply(self.section, address, patch, *number, span, report),
            _ if self.label_uses >= MAX_LABEL_USES => {
                return Err(limits::exceeded("the number of uses of labels", MAX_LABEL_USES, span).into());
            }
            Value::Symbolic { expression, .. } => {
                // A long expression is worked out anew for each word, so it counts as several uses.
                self.label_uses += expression.len().div_ceil(8);
                self.fixups.push(Fixup {
                    section: self.section,
                    address,
                    patch,
                    expression: expression.clone(),
                    origin: report.origin,
                });
            }
        }
        Ok(())
    }

    pub(crate) fn link(&mut self, symbols: &mut Symbols<'_>, report: &mut Report) {
        for Fixup { section, address, patch, expression, origin } in std::mem::take(&mut self.fixups) {
            if report.is_abandoned() {
                break;
            }
            report.origin = origin;
            match expression::evaluate(&expression, |name| symbols.resolve(name)) {
                Ok(value) => {
                    self.program.references.extend(value.label.map(|label| (address, label)));
                    self.apply(section, address, patch, value.number, origin.map(|origin| origin.span), report);
                }
                Err(Unresolved::Undefined(name, span)) => report.add(symbols.undefined(name, span)),
                Err(Unresolved::DivisionByZero(span)) => report.add(expression::division_by_zero(span)),
            }
        }
        report.origin = None;
        self.program.references.sort_unstable();
    }

    fn apply(
        &mut self,
        section: Section,
        address: Address,
        patch: Patch,
        number: i32,
        span: Option<Span>,
        report: &mut Report,
    ) {
        let (target, next) = (Address(number as u32), address + 4);
        let unreachable =
            |what| Diagnostic::error("out-of-reach", format!("this {what} cannot reach {target}")).at(span, "");
        let bits = match patch {
            Patch::Data(width) => {
                let (spare, unit) = (32 - 8 * u32::from(width), if width == 1 { "a byte" } else { "a half-word" });
                if !matches!(number >> (31 - spare), -1..=1) {
                    let kept = number << spare >> spare;
                    report.add(
                        Diagnostic::warning("truncated", format!("{number} does not fit in {unit}"))
                            .at(span, format!("it becomes {kept}")),
                    );
                }
                target.0
            }
            Patch::High => target.0 >> 16,
            Patch::HighForOffset => (target + 0x8000).0 >> 16,
            Patch::Low => target.0 & 0xffff,
            Patch::OffsetFrom(base) => match i16::try_from(target.offset_from(base) as i32) {
                Ok(offset) => u32::from(offset as u16),
                Err(_) => return report.add(unreachable("16-bit offset")),
            },
            Patch::Branch | Patch::Jump if !target.0.is_multiple_of(4) => {
                return report.add(
                    unreachable("jump").note("instructions lie at multiples of 4").help("name a label in `.text`"),
                );
            }
            Patch::Branch => match i16::try_from(target.offset_from(next) as i32 >> 2) {
                Ok(words) => u32::from(words as u16),
                // MARS runs a program that branches between its handler and its text, as long as it never does.
                Err(_) if self.program.dialect == Dialect::Mars && (target.0 ^ next.0) >> 28 != 0 => {
                    let warning =
                        Diagnostic::warning("out-of-reach", format!("this branch cannot reach {target}")).at(span, "");
                    report.add(warning.help("to go to another section, use `la` and `jr`"));
                    target.offset_from(next) >> 2 & 0xffff
                }
                Err(_) => {
                    let error = unreachable("branch").note("a branch reaches 32,767 instructions either way");
                    return report.add(error.help("name a label in `.text`; to go further, branch to a `j`"));
                }
            },
            Patch::Jump => {
                // Only a warning, because both peers run such a program as long as it never takes the jump.
                if (target.0 ^ next.0) >> 28 != 0 {
                    let warning =
                        Diagnostic::warning("out-of-reach", format!("this jump cannot reach {target}")).at(span, "");
                    report.add(warning.help("`j` and `jal` stay within their own section; is the label in `.data`?"));
                }
                target.0 >> 2 & 0x03ff_ffff
            }
        };
        let width = if let Patch::Data(width) = patch { usize::from(width) } else { 4 };
        let segment = self.program.segment_mut(section);
        let start = address.offset_from(segment.base) as usize;
        for (byte, part) in segment.bytes[start..start + width].iter_mut().zip(bits.to_le_bytes()) {
            *byte |= part;
        }
    }
}

/// Fills `target`, which has room for one or more whole copies of `bytes`, by doubling.
fn fill_with_copies(target: &mut [u8], bytes: &[u8]) {
    target[..bytes.len()].copy_from_slice(bytes);
    let mut filled = bytes.len();
    while filled < target.len() {
        let more = filled.min(target.len() - filled);
        target.copy_within(..more, filled);
        filled += more;
    }
}

fn overlap(kind: fn(&'static str, String) -> Diagnostic, address: Address, origin: Origin) -> Diagnostic {
    kind("overlap", format!("this overwrites what was already assembled at {address}"))
        .at(origin.span, "")
        .help("check the address given to `.text` or `.data` above")
}
