use std::fmt;

use crate::Address;

/// Whose behaviour to follow where SPIM and MARS conflict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dialect {
    /// SPIM 9, the engine of QtSpim.
    Spim,
    /// MARS 4.5.
    Mars,
}

impl Dialect {
    /// The bytes that stand for `text` in memory. MARS keeps one byte a character, so its dialect uses Latin-1
    /// wherever that loses nothing. Everything else is UTF-8.
    pub fn encode_text(self, text: &str) -> Vec<u8> {
        let latin1 = || text.chars().map(|c| u8::try_from(c).ok()).collect::<Option<Vec<u8>>>();
        let unambiguous = |bytes: &Vec<u8>| bytes.utf8_chunks().all(|chunk| chunk.valid().is_ascii());
        (self == Dialect::Mars).then(latin1).flatten().filter(unambiguous).unwrap_or_else(|| text.into())
    }
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Dialect::Spim => "spim",
            Dialect::Mars => "mars",
        })
    }
}

/// Where things lie in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layout {
    /// The bottom of the text segment.
    pub text: Address,
    /// Where `.text` starts, which in SPIM is after the start-up code.
    pub first_instruction: Address,
    /// The bottom of the data segment.
    pub data: Address,
    /// Where `.extern` starts.
    pub externs: Address,
    /// Where `.data` starts.
    pub first_data: Address,
    /// Where `sbrk` starts, unless static data reaches further.
    pub heap: Address,
    /// Data memory below this address is usable without `sbrk`.
    pub usable_data_end: Address,
    /// The address that neither static data nor the heap may pass.
    pub data_end: Address,
    /// The address above the stack.
    pub stack_end: Address,
    /// `$sp` at the start, before any arguments are pushed.
    pub stack_pointer: Address,
    /// `$gp` at the start.
    pub global_pointer: Address,
    /// `$ra` at the start. Returning there ends the program.
    pub exit: Address,
    /// The bottom of the kernel's text segment.
    pub kernel_text: Address,
    /// Where `.ktext` starts.
    pub first_kernel_instruction: Address,
    /// The bottom of the kernel's data segment.
    pub kernel_data: Address,
    /// Where `.kdata` starts.
    pub first_kernel_data: Address,
    /// The first register of the memory-mapped keyboard and display.
    pub devices: Address,
}

impl Layout {
    /// MARS's default.
    pub const MARS: Layout = Layout {
        text: Address(0x0040_0000),
        first_instruction: Address(0x0040_0000),
        data: Address(0x1000_0000),
        externs: Address(0x1000_0000),
        first_data: Address(0x1001_0000),
        heap: Address(0x1004_0000),
        usable_data_end: Address(0x1040_0000),
        data_end: Address(0x6000_0000),
        stack_end: Address(0x8000_0000),
        stack_pointer: Address(0x7fff_effc),
        global_pointer: Address(0x1000_8000),
        exit: Address(0),
        kernel_text: Address(0x8000_0000),
        first_kernel_instruction: Address(0x8000_0000),
        kernel_data: Address(0x9000_0000),
        first_kernel_data: Address(0x9000_0000),
        devices: Address(0xffff_0000),
    };

    /// SPIM's default, which leaves room for its start-up code and exception handler.
    pub const SPIM: Layout = Layout {
        first_instruction: Address(0x0040_0024),
        first_kernel_instruction: Address(0x8000_0250),
        first_kernel_data: Address(0x9000_0208),
        ..Layout::SPIM_WITHOUT_STARTUP
    };

    /// SPIM's under `-noexception`, for a program with its own `__start`.
    pub const SPIM_WITHOUT_STARTUP: Layout = Layout {
        heap: Address(0x1002_0000),
        usable_data_end: Address(0x1002_0000),
        exit: Address(0x0040_0018),
        ..Layout::MARS
    };

    /// SPIM's under `-bare`.
    pub const SPIM_BARE: Layout = Layout { first_data: Address(0x1000_0000), ..Layout::SPIM_WITHOUT_STARTUP };

    /// MARS's `CompactDataAtZero`.
    pub const COMPACT_DATA_AT_ZERO: Layout = Layout {
        text: Address(0x3000),
        first_instruction: Address(0x3000),
        data: Address(0),
        externs: Address(0x1000),
        first_data: Address(0),
        heap: Address(0x2000),
        usable_data_end: Address(0x3000),
        data_end: Address(0x3000),
        stack_end: Address(0x3000),
        stack_pointer: Address(0x2ffc),
        global_pointer: Address(0x1800),
        exit: Address(0),
        kernel_text: Address(0x4000),
        first_kernel_instruction: Address(0x4000),
        kernel_data: Address(0x5000),
        first_kernel_data: Address(0x5000),
        devices: Address(0x7f00),
    };

    /// MARS's `CompactTextAtZero`.
    pub const COMPACT_TEXT_AT_ZERO: Layout = Layout {
        text: Address(0),
        first_instruction: Address(0),
        data: Address(0x1000),
        first_data: Address(0x2000),
        heap: Address(0x3000),
        usable_data_end: Address(0x4000),
        data_end: Address(0x4000),
        stack_end: Address(0x4000),
        stack_pointer: Address(0x3ffc),
        ..Layout::COMPACT_DATA_AT_ZERO
    };

    /// Where an exception handler starts.
    pub fn handler(&self) -> Address {
        self.kernel_text + 0x180
    }

    /// Whether every address fits a 16-bit operand. The stack then shares the data segment.
    pub fn is_compact(&self) -> bool {
        self.devices < Address(0x8000)
    }
}
