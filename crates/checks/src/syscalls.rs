//! The arguments of system calls.

use mipsmaze_emulator::{Cpu, Slot};
use mipsmaze_isa::{Address, Class, DataKind, Diagnostic, FloatRegister, Opcode, Register};

use crate::bounds::Access;
use crate::check::Check;
use crate::checker::{Checker, Evidence};
use crate::shadow::byte_mask;
use crate::taint::Doubt;
use crate::values::Use;

const A0: Slot = Slot::of(Register::A0);
const A1: Slot = Slot::of(Register::A1);
const A2: Slot = Slot::of(Register::A2);
const F12: Slot = Slot::of_float(FloatRegister::from_bits(12));
const F13: Slot = F12.partner();

impl Checker {
    #[inline(never)]
    pub(crate) fn check_syscall(&mut self, at: Address, cpu: &Cpu) -> bool {
        let service = cpu.get(Register::V0);
        let (arguments, purpose): (&[Slot], _) = match service {
            1 | 11 | 34..=36 => (&[A0], Use::Output),
            2 => (&[F12], Use::Output),
            3 => (&[F12, F13], Use::Output),
            4 => (&[A0], Use::Address),
            9 | 16 | 17 | 32 => (&[A0], Use::SyscallArgument),
            8 | 13 => (&[A0, A1], Use::SyscallArgument),
            14 | 15 => (&[A0, A1, A2], Use::SyscallArgument),
            40 | 42 => (&[A1], Use::SyscallArgument),
            _ => (&[], Use::SyscallArgument),
        };
        let mut found = self.rely_on(Register::V0.into(), at, Use::SyscallArgument);
        for &argument in arguments {
            found |= self.rely_on(argument, at, purpose);
        }
        found
            | match service {
                1 | 11 => self.check_printed_number(at, service, cpu),
                4 | 8 | 13 if cpu.byte(Address(cpu.get(A0))).is_none() => self.report_not_an_address(at, service, cpu),
                4 => self.check_printed_string(at, cpu),
                15 if cpu.get(A2) as i32 > 0 => self.check_bounds(
                    at,
                    A1,
                    Access { address: Address(cpu.get(A1)), bytes: cpu.get(A2), is_write: false },
                ),
                _ => false,
            }
    }

    fn wrong_argument(&mut self, at: Address, evidence: Evidence, message: String, remark: &str, help: String) -> bool {
        let check = Check::SyscallArgument;
        let diagnostic = Diagnostic::warning(check.name(), message)
            .at(self.span(at), "")
            .at(self.span(self.writers[A0.index()]), remark);
        self.report(check, at, evidence, diagnostic.help(help))
    }

    fn report_not_an_address(&mut self, at: Address, service: u32, cpu: &Cpu) -> bool {
        let (value, writer) = (cpu.get(A0), self.writers[A0.index()]);
        let wanted = if service == 8 { "a buffer" } else { "a string" };
        let message =
            format!("syscall {service} needs the address of {wanted}, but $a0 holds the number {}", value as i32);
        let is_load = self
            .facts
            .program
            .instruction(writer)
            .is_some_and(|instruction| matches!(instruction.opcode().class(), Class::Load(_)));
        let (remark, help) = match self.facts.label_named_by(writer).filter(|_| is_load) {
            Some(label) if service == 4 && label.kind == Some(DataKind::Word) => {
                ("this loads the number that is stored at the label", "print a number with syscall 1".into())
            }
            Some(label) => (
                "this loads what is stored at the label, not its address",
                format!("load the address with `la $a0, {}`", label.name),
            ),
            None if service == 4 => (
                "$a0 was set here",
                "print a number with syscall 1 and a character with syscall 11, or load a string's address with `la`"
                    .into(),
            ),
            None => ("$a0 was set here", "load the address with `la`".into()),
        };
        self.wrong_argument(at, Evidence::Strong, message, remark, help)
    }

    fn check_printed_number(&mut self, at: Address, service: u32, cpu: &Cpu) -> bool {
        let Some((object, Some(label))) = self.pointee(A0) else { return false };
        if !object.holds(Address(cpu.get(A0)), 1) || !self.is_news(Check::SyscallArgument, at) {
            return false;
        }
        let name = &label.name;
        let message = format!(
            "this prints the address of `{name}` as a {}, not what is stored there",
            if service == 1 { "number" } else { "character" }
        );
        let help = match (label.kind, service) {
            (Some(DataKind::Text), _) => "print a string with syscall 4".into(),
            (Some(DataKind::Byte), _) | (_, 11) => format!("load the byte with `lb $a0, {name}`"),
            _ => format!("load the number with `lw $a0, {name}`"),
        };
        // Programs do print addresses on purpose, but seldom straight from `la`.
        let is_from_la = self.facts.label_named_by(self.writers[A0.index()]).is_some()
            && self.memory_opcode(self.writers[A0.index()]).is_none();
        self.wrong_argument(
            at,
            Evidence::strong_if(is_from_la || service == 11),
            message,
            "this puts an address in $a0",
            help,
        )
    }

    /// The opcode of the instruction at `address`, if that instruction touches memory.
    fn memory_opcode(&self, address: Address) -> Option<Opcode> {
        let opcode = self.facts.program.instruction(address)?.opcode();
        (matches!(opcode.class(), Class::Load(_) | Class::Store(_)) || opcode == Opcode::Syscall).then_some(opcode)
    }

    fn check_printed_string(&mut self, at: Address, cpu: &Cpu) -> bool {
        let start = Address(cpu.get(A0));
        let length = cpu.string(start).map_or_else(|end| end.offset_from(start), |text| text.len() as u32);
        self.check_number_as_string(at, start, length, cpu)
            || self.check_terminator(at, start, length)
            || self.check_printed_bytes(at, start, length)
    }

    fn check_number_as_string(&mut self, at: Address, start: Address, length: u32, cpu: &Cpu) -> bool {
        let Some((object, Some(label))) = self.pointee(A0) else { return false };
        let is_number =
            matches!(label.kind, Some(DataKind::Word | DataKind::Half | DataKind::Float | DataKind::Double))
                && object.holds(start, 1);
        let holds_text = || {
            matches!(
                self.word_writer(start).and_then(|writer| self.memory_opcode(writer)),
                Some(Opcode::Sb | Opcode::Syscall)
            )
        };
        // A record that starts with a number may have text further in.
        let is_later_field = start != object.start && length >= 4;
        if !is_number || is_later_field || !self.is_news(Check::SyscallArgument, at) || holds_text() {
            return false;
        }
        let message = format!("this prints the number at `{}` as if it were a string", label.name);
        let help = format!("load it with `lw $a0, {}` and print it with syscall 1", label.name);
        // `.word 10` and `.word ' '` do serve as one-character strings.
        let evidence = Evidence::strong_if(!matches!(cpu.word(start), Some(10 | 32)));
        self.wrong_argument(at, evidence, message, "this loads the number's address", help)
    }

    fn check_terminator(&mut self, at: Address, start: Address, length: u32) -> bool {
        let check = Check::UnterminatedString;
        let Some((object, label)) = self.pointee(A0) else { return false };
        if !object.holds(start, 1) {
            return length > 0 && self.check_bounds(at, A0, Access { address: start, bytes: 1, is_write: false });
        }
        if object.holds(start, length) || !self.is_news(check, at) {
            return false;
        }
        let (name, origin, size) = self.describe_object(object, label);
        let next =
            self.facts.object_after(object.start).filter(|next| label.is_some() && next.address < start + length);
        let into = next.map_or("what follows it".into(), |next| format!("`{}`", next.name));
        let help = match label.and_then(|label| label.kind) {
            Some(DataKind::Text) => "use `.asciiz`, which adds the zero byte, instead of `.ascii`",
            Some(DataKind::Byte) => "add a 0 after the last byte, or print a single character with syscall 11",
            _ => "leave room for a zero byte after the text, and do not overwrite it",
        };
        let diagnostic = Diagnostic::warning(
            check.name(),
            format!("the string in {name} has no zero byte at its end, so printing runs on into {into}"),
        )
        .at(self.span(at), "")
        .at(origin, size)
        .at(self.span(self.writers[A0.index()]), "its address was loaded here")
        .help(help);
        self.report(check, at, Evidence::Strong, diagnostic)
    }

    /// The terminator counts too, since it decides where printing stops.
    fn check_printed_bytes(&mut self, at: Address, start: Address, length: u32) -> bool {
        let doubt = (0..=length).map(|index| start + index).find_map(|address| {
            let cell = *self.shadow.touch(address)?;
            let unread = Doubt::UnwrittenMemory { load: at, is_heap: self.shadow.is_heap(address) };
            (cell.unwritten & byte_mask(address, 1) != 0).then(|| (cell.taint.doubt().unwrap_or(unread), cell.writer))
        });
        doubt.is_some_and(|(doubt, writer)| self.report_doubt(doubt, at, Use::Output, writer))
    }
}
