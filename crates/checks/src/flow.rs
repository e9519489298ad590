//! Follows taints through each instruction. This runs all the time, so a glance deals with the usual cases and says whether it did.

use mipsmaze_emulator::{Cpu, Effect, Observer, Op, Slot};
use mipsmaze_isa::{Address, Class, Opcode, Register};

use crate::bounds::Access;
use crate::checker::Checker;
use crate::shadow::{Cell, RELEASED, byte_mask};
use crate::taint::Taint;
use crate::values::Use;

impl Observer for Checker {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn glance(&mut self, opcode: Opcode, op: &Op, cpu: &Cpu) -> bool {
        let [s, t] = op.sources();
        match opcode.class() {
            Class::Load(width) => self.load(opcode, op, width, cpu),
            Class::Store(width) => self.store(opcode, op, width, cpu),
            Class::Branch | Class::Trap => !self.taint(s).either(self.taint(t)).is_doubtful(),
            Class::Jump | Class::Call => {
                // A bad `$ra` gets the better message of a wrong return.
                let is_sure = matches!(opcode, Opcode::J | Opcode::Jal)
                    || s == Register::RA.into()
                    || !self.taint(s).is_doubtful();
                if is_sure && opcode.class() == Class::Call {
                    self.set(op.destination(), Taint::PLAIN, op);
                }
                is_sure
            }
            Class::System | Class::MoveIf => false,
            _ if matches!(opcode, Opcode::Addi | Opcode::Addiu)
                && op.destination() == Register::SP.into()
                && s == op.destination() =>
            {
                let is_done = self.compute(opcode, op);
                if is_done {
                    self.shadow.release(address_of(op, cpu), op.immediate() as i32);
                }
                is_done
            }
            _ => self.compute(opcode, op),
        }
    }

    #[inline(never)]
    fn before(&mut self, opcode: Opcode, op: &Op, cpu: &Cpu) -> bool {
        match opcode.class() {
            _ if self.glance(opcode, op, cpu) => false,
            Class::Load(width) => self.load_with_care(opcode, op, width, cpu),
            Class::Store(width) => self.store_with_care(opcode, op, width, address_of(op, cpu)),
            Class::Branch | Class::Trap | Class::Jump | Class::Call => {
                let found = self.rely_on_sources(op, Use::Branch);
                self.set(op.destination(), Taint::PLAIN, op);
                found
            }
            Class::System => opcode == Opcode::Syscall && self.check_syscall(op.address(), cpu),
            Class::MoveIf => self.move_if(opcode, op),
            _ => self.compute_with_doubt(opcode, op),
        }
    }

    #[inline(always)]
    fn transferred(&mut self, opcode: Opcode, op: &Op, target: Address, cpu: &Cpu) -> bool {
        if opcode == Opcode::Jr { self.jumped_through_register(op, target, cpu) } else { self.called(op, target, cpu) }
    }

    fn went_on(&mut self, from: Address, to: Address, _: &Cpu) -> bool {
        self.check_running_on(from, to)
    }

    fn syscall_did(&mut self, address: Address, effect: Effect, cpu: &Cpu) -> bool {
        match effect {
            Effect::Register(slot) => (self.taints[slot.index()], self.writers[slot.index()]) = (Taint::PLAIN, address),
            Effect::Allocation(start, bytes) => self.allocated(address, start, bytes),
            Effect::Memory(start, bytes) => {
                self.shadow.write(start, bytes, address);
                let pointer = Slot::of(if cpu.get(Register::V0) == 8 { Register::A0 } else { Register::A1 });
                return bytes > 0
                    && self.check_bounds(address, pointer, Access { address: start, bytes, is_write: true });
            }
            _ => {}
        }
        false
    }
}

#[inline(always)]
fn address_of(op: &Op, cpu: &Cpu) -> Address {
    Address(cpu.get(op.sources()[0])) + op.immediate()
}

/// Whether the instruction writes a pair of floating-point registers.
#[inline(always)]
fn writes_double(opcode: Opcode) -> bool {
    matches!(opcode.fields(), [first, ..] if first.is_double())
}

impl Checker {
    #[inline(always)]
    pub(crate) fn taint(&self, slot: Slot) -> Taint {
        self.taints[slot.index()]
    }

    #[inline(always)]
    fn set(&mut self, slot: Slot, taint: Taint, op: &Op) {
        (self.taints[slot.index()], self.writers[slot.index()]) = (taint, op.address());
    }

    #[inline(always)]
    fn set_result(&mut self, opcode: Opcode, op: &Op, taint: Taint) {
        use Opcode::*;
        self.set(op.destination(), taint, op);
        if writes_double(opcode) {
            self.set(op.destination().partner(), taint, op);
        } else if matches!(opcode, Mul | Mult | Multu | Div | Divu | Madd | Maddu | Msub | Msubu) {
            self.set(Slot::HI, taint, op);
            self.set(Slot::LO, taint, op);
        }
    }

    #[inline(always)]
    fn compute(&mut self, opcode: Opcode, op: &Op) -> bool {
        use Opcode::*;
        let [s, t] = op.sources();
        let has_one_source =
            matches!(opcode, Addi | Addiu | Andi | Ori | Xori | Slti | Sltiu | Sll | Srl | Sra | Mfhi | Mflo);
        let (a, b) = (self.taint(s), if has_one_source { Taint::PLAIN } else { self.taint(t) });
        let taint = match opcode {
            Lui => self.facts.pointers.get(self.facts.index(op.address())).copied().unwrap_or_default(),
            // A count that starts from a register's initial zero stays in doubt for the whole run, so it is kept quick.
            Add | Addu | Addi | Addiu if a.either(b).is_doubtful() && !a.either(b).is_clobbered() => a.max(b),
            _ if a.either(b).is_doubtful() => return false,
            // A pointer plus or minus a number points into the same object. Nothing else is a pointer.
            Addi | Addiu | Ori => a,
            Add | Addu | Or if a == Taint::PLAIN || b == Taint::PLAIN => a.either(b),
            Sub | Subu if b == Taint::PLAIN => a,
            _ => Taint::PLAIN,
        };
        self.set_result(opcode, op, taint);
        true
    }

    fn compute_with_doubt(&mut self, opcode: Opcode, op: &Op) -> bool {
        let [s, t] = op.sources();
        let is_zeroing = match opcode {
            Opcode::Xor | Opcode::Sub | Opcode::Subu | Opcode::SubS | Opcode::SubD => s == t,
            Opcode::And | Opcode::Mul => [s, t].contains(&Register::ZERO.into()),
            Opcode::Andi => op.immediate() == 0,
            _ => false,
        };
        let mut found = false;
        for source in [s, t] {
            found |= !is_zeroing && self.taint(source).is_clobbered() && self.rely_on(source, op.address(), Use::Value);
        }
        let worst = self.taint(s).max(self.taint(t));
        self.set_result(opcode, op, if worst.is_doubtful() && !is_zeroing { worst } else { Taint::PLAIN });
        found
    }

    /// Whether it moves is not worked out again here, so the result is in doubt only if both candidates are.
    fn move_if(&mut self, opcode: Opcode, op: &Op) -> bool {
        let [value, condition] = op.sources();
        let found = self.taint(condition).is_doubtful() && self.rely_on(condition, op.address(), Use::Branch);
        let (new, old) = (self.taint(value), self.taint(op.destination()));
        self.set_result(opcode, op, if new == old || new.min(old).is_doubtful() { new } else { Taint::PLAIN });
        found
    }

    /// Whether the base register is a number, or a pointer whose object holds the access.
    #[inline(always)]
    fn is_in_order(&self, base: Slot, address: Address, width: u8) -> bool {
        let taint = self.taint(base);
        taint == Taint::PLAIN
            || self.objects.get(taint.object()).is_some_and(|object| object.holds(address, width.into()))
    }

    fn check_address(&mut self, op: &Op, access: Access) -> bool {
        let [base, _] = op.sources();
        if self.taint(base).is_doubtful() {
            self.rely_on(base, op.address(), Use::Address)
        } else {
            self.check_bounds(op.address(), base, access)
        }
    }

    #[inline(always)]
    fn load(&mut self, opcode: Opcode, op: &Op, width: u8, cpu: &Cpu) -> bool {
        let [base, _] = op.sources();
        let address = address_of(op, cpu);
        match self.shadow.get(address) {
            Some(cell) if cell.unwritten & byte_mask(address, width) == 0 && self.is_in_order(base, address, width) => {
                self.set_result(opcode, op, if width >= 4 { cell.taint } else { Taint::PLAIN });
                true
            }
            _ => false,
        }
    }

    fn load_with_care(&mut self, opcode: Opcode, op: &Op, width: u8, cpu: &Cpu) -> bool {
        let address = address_of(op, cpu);
        let found = !self.is_in_order(op.sources()[0], address, width)
            && self.check_address(op, Access { address, bytes: width.into(), is_write: false });
        let cell = self.shadow.touch(address).copied().unwrap_or_default();
        // Results are passed below `$sp`, and some routines restore registers after giving their frame back.
        let is_left_below = cell.unwritten & RELEASED != 0 && address.0 < cpu.get(Register::SP);
        let unwritten = if is_left_below { 0 } else { cell.unwritten };
        let taint = match unwritten & byte_mask(address, width) {
            0 if width >= 4 => cell.taint,
            0 => Taint::PLAIN,
            _ if cell.taint.is_doubtful() => cell.taint,
            _ => Taint::unwritten_memory(op.address(), self.shadow.is_heap(address)),
        };
        self.set_result(opcode, op, taint);
        found
    }

    #[inline(always)]
    fn store(&mut self, opcode: Opcode, op: &Op, width: u8, cpu: &Cpu) -> bool {
        let [base, value] = op.sources();
        let address = address_of(op, cpu);
        let taint = self.taint(value);
        let is_usual =
            !matches!(opcode, Opcode::Sdc1 | Opcode::Sc | Opcode::Swl | Opcode::Swr) && !taint.is_clobbered();
        if is_usual
            && self.is_in_order(base, address, width)
            && let Some(cell) = self.shadow.get_mut(address)
        {
            overwrite(cell, byte_mask(address, width), taint, op.address());
            return true;
        }
        false
    }

    fn store_with_care(&mut self, opcode: Opcode, op: &Op, width: u8, address: Address) -> bool {
        let [base, value] = op.sources();
        let mut found = !self.is_in_order(base, address, width)
            && self.check_address(op, Access { address, bytes: width.into(), is_write: true });
        found |= self.taint(value).is_clobbered() && self.store_clobbered(op);
        let taint = self.taint(value);
        for word in (0..u32::from(width)).step_by(4).map(|offset| address + offset) {
            let is_partial = matches!(opcode, Opcode::Swl | Opcode::Swr);
            if let Some(cell) = self.shadow.touch(word) {
                overwrite(cell, byte_mask(word, if is_partial { 4 } else { width }), taint, op.address());
            }
        }
        self.set(op.destination(), Taint::PLAIN, op);
        found
    }
}

/// A whole word keeps any taint. Part of a word keeps only a doubt, which its bytes then carry as being unwritten.
#[inline(always)]
fn overwrite(cell: &mut Cell, bytes: u8, taint: Taint, writer: Address) {
    *cell = match bytes {
        0b1111 => Cell { taint, writer, unwritten: 0 },
        _ if taint.is_doubtful() => Cell { taint, writer, unwritten: cell.unwritten | bytes },
        _ if cell.unwritten & !bytes == 0 => Cell { taint: Taint::PLAIN, writer, unwritten: 0 },
        _ => Cell { taint: cell.taint, writer, unwritten: cell.unwritten & !bytes },
    };
}
