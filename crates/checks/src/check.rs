/// How much a [`Checker`](crate::Checker) reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Level {
    /// Nothing. The call stack and the writers are still tracked.
    Silent,
    /// What is very likely a bug. Weaker evidence is held back until the run faults or hits a limit.
    Default,
    /// Everything.
    Strict,
}

/// A kind of finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Check {
    /// A return to somewhere other than the call.
    WrongReturn,
    /// `$sp` differs between entry and return.
    UnbalancedStack,
    /// A caller relies on a register that a call changed.
    ClobberedRegister,
    /// One routine runs on into another.
    MissingReturn,
    /// Calls that never come back.
    EndlessRecursion,
    /// An access outside a labelled object or heap block.
    OutOfBounds,
    /// A printed string runs on into the next label.
    UnterminatedString,
    /// A never-written register decides something.
    UninitializedRegister,
    /// A never-written stack slot or heap word decides something.
    UninitializedMemory,
    /// A system call is given the wrong kind of argument.
    SyscallArgument,
}

impl Check {
    /// Every check.
    pub const ALL: &[Check] = &[
        Check::WrongReturn,
        Check::UnbalancedStack,
        Check::ClobberedRegister,
        Check::MissingReturn,
        Check::EndlessRecursion,
        Check::OutOfBounds,
        Check::UnterminatedString,
        Check::UninitializedRegister,
        Check::UninitializedMemory,
        Check::SyscallArgument,
    ];

    /// The stable name that messages show and that silences it.
    pub const fn name(self) -> &'static str {
        match self {
            Check::WrongReturn => "wrong-return",
            Check::UnbalancedStack => "unbalanced-stack",
            Check::ClobberedRegister => "clobbered-register",
            Check::MissingReturn => "missing-return",
            Check::EndlessRecursion => "endless-recursion",
            Check::OutOfBounds => "out-of-bounds",
            Check::UnterminatedString => "unterminated-string",
            Check::UninitializedRegister => "uninitialized-register",
            Check::UninitializedMemory => "uninitialized-memory",
            Check::SyscallArgument => "syscall-argument",
        }
    }

    /// The check of this name.
    pub fn from_name(name: &str) -> Option<Check> {
        Check::ALL.iter().copied().find(|check| check.name() == name)
    }

    /// Its bit in a set of checks.
    pub(crate) const fn bit(self) -> u16 {
        1 << self as u16
    }
}
