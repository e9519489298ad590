//! Random code for two machines. Where mipsmaze differs from real MIPS on purpose, QEMU's side spells out what we do.
//! Both sides have the same length, so that return addresses and the addresses of exceptions can be compared.

use std::collections::HashSet;

use mipsmaze_isa::{Class, Field, Opcode};
use rand::{RngExt, SeedableRng};

use crate::operands::{Random, Statement, Syntax, pick};

/// All but `$k0`, `$k1` and `$sp`, which the harness needs.
pub(crate) const REGISTERS: [i32; 29] =
    [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 28, 30, 31];
pub(crate) const MEMORY_BYTES: u32 = 32;
/// The start of `.data`, where the targets of `jr` and `jalr` are listed.
const POINTERS: u32 = 0x1001_0000;
/// The condition flags in the floating-point status register. We keep no sticky flags and have one rounding mode.
const CONDITION_BITS: u32 = 0xfe80_0000;

pub(crate) struct Writer {
    pub(crate) random: Random,
    pub(crate) ours: String,
    pub(crate) gnu: String,
    /// The opcodes that were placed where they are sure to run.
    pub(crate) covered: HashSet<Opcode>,
    delayed_branches: bool,
    labels: usize,
    pointers: u32,
}

impl Writer {
    pub(crate) fn new(seed: u64, delayed_branches: bool) -> Writer {
        let (random, covered) = (Random::seed_from_u64(seed), HashSet::new());
        Writer { random, ours: String::new(), gnu: String::new(), covered, delayed_branches, labels: 0, pointers: 0 }
    }

    pub(crate) fn each(&mut self, ours: &str, gnu: &str) {
        self.ours.extend([ours, "\n"]);
        self.gnu.extend([gnu, "\n"]);
    }

    pub(crate) fn both(&mut self, text: &str) {
        self.each(text, text);
    }

    pub(crate) fn set(&mut self, register: i32, value: u32) {
        self.both(&format!("lui ${register}, {}\nori ${register}, ${register}, {}", value >> 16, value & 0xffff));
    }

    fn statement(&mut self, statement: &Statement) {
        self.each(&statement.text(Syntax::Ours), &statement.text(Syntax::Gnu));
    }

    /// Adds one instruction, with what it needs around it. Loads and stores use the bytes at `memory`.
    pub(crate) fn instruction(&mut self, opcode: Opcode, memory: u32) {
        use Opcode::*;
        let mut statement = Statement::random(&mut self.random, opcode, &REGISTERS);
        self.covered.insert(opcode);
        self.labels += 1;
        let (label, text) = (self.labels, statement.text(Syntax::Ours));
        match (opcode, opcode.class(), &statement.operands[..]) {
            (Mul, _, [_, s, t]) => {
                self.each("nop", &format!("mult ${s}, ${t}"));
                self.statement(&statement);
            }
            (Div | Divu, _, [_, t]) => {
                self.each("nop", &format!("bnel ${t}, $0, L{label}"));
                self.statement(&statement);
            }
            (CvtWS | CvtWD, ..) => self.each(&text, &text.replace("cvt", "trunc")),
            (Cfc1 | Ctc1, _, &[register, _]) => self.control(opcode, register),
            (_, Class::Load(width) | Class::Store(width), _) => self.access(statement, memory, width.into()),
            (_, Class::Branch | Class::Jump | Class::Call, _) => {
                statement.aim_at(label);
                self.transfer(statement, label);
            }
            _ => {
                self.statement(&statement);
                self.replace_nan(&statement);
            }
        }
        self.both(&format!("L{label}:"));
    }

    fn control(&mut self, opcode: Opcode, register: i32) {
        self.set(26, CONDITION_BITS);
        let flags_only = self.random.random();
        self.both(&match (opcode, flags_only) {
            (Opcode::Cfc1, true) => format!("cfc1 ${register}, $25"),
            (Opcode::Cfc1, false) => format!("cfc1 ${register}, $31\nand ${register}, ${register}, $26"),
            (_, true) => format!("andi $26, ${register}, 255\nctc1 $26, $25"),
            (_, false) => format!("and $26, $26, ${register}\nctc1 $26, $31"),
        });
    }

    fn access(&mut self, mut statement: Statement, memory: u32, width: u32) {
        let address = memory + width * self.random.random_range(0..MEMORY_BYTES / width);
        let (offset, base) = (statement.operands[1], pick(&mut self.random, &REGISTERS[1..]));
        statement.base = base;
        self.set(base, address.wrapping_sub(offset as u32));
        if statement.opcode == Opcode::Sc {
            self.both(&format!("ll $26, {offset}(${base})"));
        }
        self.statement(&statement);
    }

    /// Branches over instructions that leave a trace if they run.
    fn transfer(&mut self, mut statement: Statement, label: usize) {
        if let (Opcode::Jr | Opcode::Jalr, Some(target)) = (statement.opcode, statement.operands.last_mut()) {
            *target = if *target == 0 { 26 } else { *target };
            self.both(&format!(".data\n.word L{label}\n.text"));
            self.set(26, POINTERS + 4 * self.pointers);
            self.both(&format!("lw ${target}, 0($26)"));
            self.pointers += 1;
        }
        let mut trace = || {
            let register = pick(&mut self.random, &REGISTERS[1..]);
            format!("addiu ${register}, ${register}, {}", self.random.random_range(1..1000))
        };
        let (next, after) = (trace(), trace());
        if self.delayed_branches {
            self.statement(&statement);
            self.both(&next);
        } else {
            use Opcode::*;
            let is_likely = matches!(
                statement.opcode,
                Beql | Bnel | Blezl | Bgtzl | Bltzl | Bgezl | Bc1fl | Bc1tl | Bltzall | Bgezall
            );
            // A `nop` before our branch stands for the one in QEMU's delay slot.
            self.each("nop", &statement.text(Syntax::Gnu));
            self.each(&statement.text(Syntax::Ours), "nop");
            self.each(&next, if is_likely { "nop" } else { &next });
        }
        self.both(&after);
    }

    /// Machines differ in which NaN a calculation gives, so flag 7 records that it was one and a copy replaces it.
    fn replace_nan(&mut self, statement: &Statement) {
        let (name, format) = statement.opcode.mnemonic().split_once('.').unwrap_or_default();
        if ["add", "sub", "mul", "div", "sqrt", "recip", "rsqrt", "cvt"].contains(&name) {
            let (format, d) = (&format[..1], statement.operands[0]);
            let step = if statement.opcode.fields()[0] == Field::DoubleFd { 2 } else { 1 };
            let text =
                |flag| format!("c.un.{format} {flag}, $f{d}, $f{d}\nmovt.{format} $f{d}, $f{}, {flag}", d ^ step);
            self.each(&text("7"), &text("$fcc7"));
        }
    }
}
