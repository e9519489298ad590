use std::fmt;

/// One of the 32 general-purpose registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Register(u8);

const NAMES: [&str; 32] = [
    "$zero", "$at", "$v0", "$v1", "$a0", "$a1", "$a2", "$a3", "$t0", "$t1", "$t2", "$t3", "$t4", "$t5", "$t6", "$t7",
    "$s0", "$s1", "$s2", "$s3", "$s4", "$s5", "$s6", "$s7", "$t8", "$t9", "$k0", "$k1", "$gp", "$sp", "$fp", "$ra",
];

#[expect(missing_docs, reason = "each constant is the register of that name")]
impl Register {
    pub const ZERO: Register = Register(0);
    pub const AT: Register = Register(1);
    pub const V0: Register = Register(2);
    pub const V1: Register = Register(3);
    pub const A0: Register = Register(4);
    pub const A1: Register = Register(5);
    pub const A2: Register = Register(6);
    pub const A3: Register = Register(7);
    pub const K0: Register = Register(26);
    pub const K1: Register = Register(27);
    pub const GP: Register = Register(28);
    pub const SP: Register = Register(29);
    pub const FP: Register = Register(30);
    pub const RA: Register = Register(31);
}

impl Register {
    /// The register that the low five bits of `bits` name.
    pub const fn from_bits(bits: u32) -> Register {
        Register((bits & 31) as u8)
    }

    /// Reads `$t0`, `$8`, or one of SPIM's aliases `$s8`, `$kt0` and `$kt1`.
    pub fn from_name(name: &str) -> Option<Register> {
        match name {
            "$s8" => Some(Register::FP),
            "$kt0" => Some(Register::K0),
            "$kt1" => Some(Register::K1),
            _ => register_number(name.strip_prefix('$')?)
                .map(Register)
                .or_else(|| Register::all().find(|register| register.name() == name)),
        }
    }

    /// Every register, in numerical order.
    pub fn all() -> impl Iterator<Item = Register> {
        (0..32).map(Register)
    }

    /// The number from 0 to 31.
    pub const fn number(self) -> u8 {
        self.0
    }

    /// The conventional name, with its `$`.
    pub const fn name(self) -> &'static str {
        NAMES[self.0 as usize]
    }

    /// Whether the o32 convention obliges a routine to leave this register as it found it.
    pub const fn is_preserved(self) -> bool {
        matches!(self.0, 16..=23 | 28..=30)
    }
}

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// One of the 32 floating-point registers. A double occupies an even one and its successor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FloatRegister(u8);

impl FloatRegister {
    /// The register that the low five bits of `bits` name.
    pub const fn from_bits(bits: u32) -> FloatRegister {
        FloatRegister((bits & 31) as u8)
    }

    /// Reads `$f0` to `$f31`.
    pub fn from_name(name: &str) -> Option<FloatRegister> {
        register_number(name.strip_prefix("$f")?).map(FloatRegister)
    }

    /// The number from 0 to 31.
    pub const fn number(self) -> u8 {
        self.0
    }
}

impl fmt::Display for FloatRegister {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("$f{}", self.0))
    }
}

fn register_number(digits: &str) -> Option<u8> {
    digits.parse().ok().filter(|number| *number < 32 && !digits.starts_with('+'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_numbers_and_aliases_are_read() {
        for (name, number) in [("$zero", 0), ("$t0", 8), ("$t8", 24), ("$31", 31), ("$s8", 30), ("$kt0", 26)] {
            assert_eq!(Register::from_name(name).map(Register::number), Some(number), "{name}");
        }
        for name in ["$T0", "t0", "$r8", "$32", "$", "$+1", "$f0"] {
            assert_eq!(Register::from_name(name), None, "{name}");
        }
        assert_eq!(FloatRegister::from_name("$f12").map(FloatRegister::number), Some(12));
        assert_eq!(FloatRegister::from_name("$fp"), None);
    }
}
