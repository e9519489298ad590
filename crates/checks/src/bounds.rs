//! Accesses outside the object that a pointer came from.

use mipsmaze_emulator::Slot;
use mipsmaze_isa::{Address, Diagnostic, Register, Span, Symbol, plural};

use crate::check::Check;
use crate::checker::{Checker, Evidence};
use crate::taint::Taint;

/// Later heap blocks get no bounds of their own.
const MAX_OBJECTS: usize = 1 << 20;

/// A label's data, or a heap block.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Object {
    pub(crate) start: Address,
    pub(crate) size: u32,
    pub(crate) allocated_at: Option<Address>,
}

impl Object {
    #[inline(always)]
    pub(crate) fn holds(&self, address: Address, bytes: u32) -> bool {
        u64::from(address.offset_from(self.start)) + u64::from(bytes) <= u64::from(self.size)
    }

    pub(crate) fn end(&self) -> Address {
        self.start + self.size
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Access {
    pub(crate) address: Address,
    pub(crate) bytes: u32,
    pub(crate) is_write: bool,
}

impl Checker {
    pub(crate) fn allocated(&mut self, at: Address, start: Address, size: u32) {
        self.shadow.allocate(start, size);
        // `sbrk(0)` asks where the heap ends, and what follows is not a block.
        if size > 0 && self.objects.len() < MAX_OBJECTS {
            self.taints[Slot::of(Register::V0).index()] = Taint::pointer(self.objects.len());
            self.objects.push(Object { start, size, allocated_at: Some(at) });
        }
    }

    /// The object that a register points into, with its label unless it is a heap block.
    pub(crate) fn pointee(&self, pointer: Slot) -> Option<(Object, Option<&Symbol>)> {
        let index = self.taint(pointer).object();
        Some((*self.objects.get(index)?, self.facts.program.symbols.get(index)))
    }

    /// What to call an object, and where it came from.
    pub(crate) fn describe_object(&self, object: Object, label: Option<&Symbol>) -> (String, Option<Span>, String) {
        let size = plural(object.size, "byte");
        match label {
            Some(label) => (format!("`{}`", label.name), Some(label.span), format!("`{}` has {size}", label.name)),
            None => (
                "a heap block".into(),
                object.allocated_at.and_then(|at| self.span(at)),
                format!("the block was allocated here, with {size}"),
            ),
        }
    }

    pub(crate) fn check_bounds(&mut self, at: Address, pointer: Slot, access: Access) -> bool {
        let check = Check::OutOfBounds;
        let Some((object, label)) =
            self.pointee(pointer).filter(|(object, _)| !object.holds(access.address, access.bytes))
        else {
            return false;
        };
        if !self.would_report(check, at, Evidence::Strong) {
            return false;
        }
        let last = access.address + (access.bytes - 1);
        let is_before = access.address < object.start;
        let (distance, side) = if is_before {
            (object.start.offset_from(access.address), "before")
        } else {
            (last.offset_from(object.end()) + 1, "past")
        };
        let neighbour = self.facts.object_at(if is_before { access.address } else { last });
        let is_deliberate = match (label, neighbour) {
            // A label may as well mark the end of a buffer that is used backward.
            (Some(label), previous) if is_before => {
                !access.is_write
                    || previous.is_some_and(|buffer| label.size <= 8 || !self.facts.named.contains(&buffer.address))
            }
            // Rows of a table and fields of a record look alike, and often only the first is ever named.
            (Some(label), Some(next)) if label.kind == next.kind && label.size == next.size => {
                !self.facts.named.contains(&next.address) || !access.is_write && label.size <= 8
            }
            _ => false,
        };
        if is_deliberate && !self.is_news(check, at) {
            return false;
        }

        let (name, origin, size) = self.describe_object(object, label);
        let padded =
            label.and_then(|_| self.facts.object_after(object.start)).filter(|next| !is_before && last < next.address);
        let into = match (neighbour, padded) {
            (Some(neighbour), _) => format!(", into `{}`", neighbour.name),
            (None, Some(next)) => format!(", into the padding before `{}`", next.name),
            (None, None) => String::new(),
        };
        let message = format!(
            "{} {} {side} {name}{into}",
            if access.is_write { "wrote" } else { "read" },
            plural(distance, "byte")
        );
        let offset = access.address.offset_from(object.start) as i32;
        let diagnostic = Diagnostic::warning(check.name(), message)
            .at(self.span(at), format!("this uses {} at offset {offset}", plural(access.bytes, "byte")))
            .at(origin, size)
            .help(if is_before {
                "check for an index below zero"
            } else {
                "check the index or the loop's end condition, or make it larger"
            });
        self.report(check, at, Evidence::strong_if(!is_deliberate), diagnostic)
    }
}
