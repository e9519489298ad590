//! What each instruction does. Every way of running a program goes through this one `match`.

use mipsmaze_isa::{Address, Opcode};

use crate::cpu::{Registers, Slot};
use crate::op::Op;

/// Where control goes next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flow {
    Next,
    /// To the instruction's label.
    Label,
    Register(Address),
    /// Past the next instruction, as a branch-likely does when not taken.
    Skip,
    /// The instruction needs the host or a coprocessor's state, which only the whole machine has.
    System,
}

/// An exception that an instruction raises by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Raised {
    Overflow,
    Trap,
    Break,
}

/// The machine around the registers, as the fast and the careful path each provide it.
pub(crate) trait Bus {
    type Error: From<Raised>;

    fn load<const N: usize>(&mut self, address: u32) -> Result<u32, Self::Error>;
    fn store<const N: usize>(&mut self, address: u32, value: u32) -> Result<(), Self::Error>;
    /// How far past a call its return address lies.
    fn link_distance(&self) -> u32;
}

/// Runs `op`, whose opcode is passed apart so that a constant one reduces this function to a single arm.
/// An instruction that fails changes no register, so the careful path can run it again.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn execute<B: Bus>(opcode: Opcode, op: &Op, r: &mut Registers, bus: &mut B) -> Result<Flow, B::Error> {
    use Opcode::*;
    let Op { d, immediate, .. } = *op;
    let (s, t) = (r[op.s], r[op.t]);
    let (signed_s, signed_t) = (s as i32, t as i32);
    let (single_s, single_t) = (f32::from_bits(s), f32::from_bits(t));
    let address = s.wrapping_add(immediate);
    let flag = r[Slot::FLAGS] >> (op.extra & 7) & 1 == 1;
    let link = op.address.0.wrapping_add(bus.link_distance());
    // The byte lane, in bits, of the unaligned loads and stores.
    let lane = 8 * (address & 3);

    let branch = |taken| Ok(if taken { Flow::Label } else { Flow::Next });
    let likely = |taken| Ok(if taken { Flow::Label } else { Flow::Skip });
    let trap = |raised: bool| if raised { Err(Raised::Trap.into()) } else { Ok(Flow::Next) };
    let checked = |result: Option<i32>| result.map(|number| number as u32).ok_or(Raised::Overflow);
    let signed_product = || (i64::from(signed_s) * i64::from(signed_t)) as u64;
    let unsigned_product = || u64::from(s) * u64::from(t);

    match opcode {
        Add => r[d] = checked(signed_s.checked_add(signed_t))?,
        Addu => r[d] = s.wrapping_add(t),
        Addi => r[d] = checked(signed_s.checked_add(immediate as i32))?,
        Addiu => r[d] = s.wrapping_add(immediate),
        Sub => r[d] = checked(signed_s.checked_sub(signed_t))?,
        Subu => r[d] = s.wrapping_sub(t),
        Mul => {
            set_accumulator(r, signed_product());
            r[d] = signed_product() as u32;
        }
        Mult => set_accumulator(r, signed_product()),
        Multu => set_accumulator(r, unsigned_product()),
        Madd => set_accumulator(r, accumulator(r).wrapping_add(signed_product())),
        Maddu => set_accumulator(r, accumulator(r).wrapping_add(unsigned_product())),
        Msub => set_accumulator(r, accumulator(r).wrapping_sub(signed_product())),
        Msubu => set_accumulator(r, accumulator(r).wrapping_sub(unsigned_product())),
        Div | Divu if t == 0 => {}
        Div => {
            (r[Slot::LO], r[Slot::HI]) =
                (signed_s.wrapping_div(signed_t) as u32, signed_s.wrapping_rem(signed_t) as u32)
        }
        Divu => (r[Slot::LO], r[Slot::HI]) = (s / t, s % t),
        Mfhi | Mflo | Mthi | Mtlo | Mfc1 | Mtc1 | MovS => r[d] = s,

        And => r[d] = s & t,
        Or => r[d] = s | t,
        Xor => r[d] = s ^ t,
        Nor => r[d] = !(s | t),
        Andi => r[d] = s & immediate,
        Ori => r[d] = s | immediate,
        Xori => r[d] = s ^ immediate,
        Lui => r[d] = immediate << 16,
        Sll => r[d] = s.wrapping_shl(immediate),
        Srl => r[d] = s.wrapping_shr(immediate),
        Sra => r[d] = signed_s.wrapping_shr(immediate) as u32,
        Rotr => r[d] = s.rotate_right(immediate),
        Sllv => r[d] = s.wrapping_shl(t),
        Srlv => r[d] = s.wrapping_shr(t),
        Srav => r[d] = signed_s.wrapping_shr(t) as u32,
        Rotrv => r[d] = s.rotate_right(t),
        Clz => r[d] = s.leading_zeros(),
        Clo => r[d] = s.leading_ones(),
        Seb => r[d] = s as i8 as u32,
        Seh => r[d] = s as i16 as u32,
        Wsbh => r[d] = s.swap_bytes().rotate_left(16),
        Ext => r[d] = s.wrapping_shr(immediate) & low_bits(op.extra),
        Ins => r[d] = merge(r[d], s.wrapping_shl(immediate), low_bits(op.extra) & u32::MAX.wrapping_shl(immediate)),

        Slt => r[d] = u32::from(signed_s < signed_t),
        Sltu => r[d] = u32::from(s < t),
        Slti => r[d] = u32::from(signed_s < immediate as i32),
        Sltiu => r[d] = u32::from(s < immediate),
        Movz | MovzS => r[d] = if t == 0 { s } else { r[d] },
        Movn | MovnS => r[d] = if t != 0 { s } else { r[d] },
        Movf | MovfS => r[d] = if flag { r[d] } else { s },
        Movt | MovtS => r[d] = if flag { s } else { r[d] },

        Lb => r[d] = bus.load::<1>(address)? as i8 as u32,
        Lbu => r[d] = bus.load::<1>(address)?,
        Lh => r[d] = bus.load::<2>(address)? as i16 as u32,
        Lhu => r[d] = bus.load::<2>(address)?,
        Lw | Ll | Lwc1 => r[d] = bus.load::<4>(address)?,
        Lwl => r[d] = merge(r[d], bus.load::<4>(address & !3)? << (24 - lane), u32::MAX << (24 - lane)),
        Lwr => r[d] = merge(r[d], bus.load::<4>(address & !3)? >> lane, u32::MAX >> lane),
        Ldc1 => {
            r.set_pair(d, u64::from(bus.load::<4>(address)?) | u64::from(bus.load::<4>(address.wrapping_add(4))?) << 32)
        }
        Sb => bus.store::<1>(address, t)?,
        Sh => bus.store::<2>(address, t)?,
        Sw | Swc1 => bus.store::<4>(address, t)?,
        Sc => r[d] = bus.store::<4>(address, t).map(|()| 1)?,
        Swl => store_part(bus, address, t >> (24 - lane), u32::MAX >> (24 - lane))?,
        Swr => store_part(bus, address, t << lane, u32::MAX << lane)?,
        Sdc1 => {
            bus.store::<4>(address, t)?;
            bus.store::<4>(address.wrapping_add(4), r[op.t.partner()])?;
        }

        Beq => return branch(s == t),
        Bne => return branch(s != t),
        Blez => return branch(signed_s <= 0),
        Bgtz => return branch(signed_s > 0),
        Bltz => return branch(signed_s < 0),
        Bgez => return branch(signed_s >= 0),
        Bc1f => return branch(!flag),
        Bc1t => return branch(flag),
        Beql => return likely(s == t),
        Bnel => return likely(s != t),
        Blezl => return likely(signed_s <= 0),
        Bgtzl => return likely(signed_s > 0),
        Bltzl => return likely(signed_s < 0),
        Bgezl => return likely(signed_s >= 0),
        Bc1fl => return likely(!flag),
        Bc1tl => return likely(flag),
        J => return branch(true),
        Jr => return Ok(Flow::Register(Address(s))),
        Jal | Jalr | Bltzal | Bgezal | Bltzall | Bgezall => {
            r[d] = link;
            return match opcode {
                Jalr => Ok(Flow::Register(Address(s))),
                Bltzal => branch(signed_s < 0),
                Bgezal => branch(signed_s >= 0),
                Bltzall => likely(signed_s < 0),
                Bgezall => likely(signed_s >= 0),
                _ => branch(true),
            };
        }

        Teq => return trap(s == t),
        Tne => return trap(s != t),
        Tge => return trap(signed_s >= signed_t),
        Tgeu => return trap(s >= t),
        Tlt => return trap(signed_s < signed_t),
        Tltu => return trap(s < t),
        Teqi => return trap(s == immediate),
        Tnei => return trap(s != immediate),
        Tgei => return trap(signed_s >= immediate as i32),
        Tgeiu => return trap(s >= immediate),
        Tlti => return trap(signed_s < immediate as i32),
        Tltiu => return trap(s < immediate),
        Break => return Err(Raised::Break.into()),
        Syscall | Mfc0 | Mtc0 | Cfc0 | Ctc0 | Cfc1 | Ctc1 | Eret | Rfe => return Ok(Flow::System),
        Sync | Cache | Pref | Tlbr | Tlbwi | Tlbwr | Tlbp => {}

        AddS => r[d] = (single_s + single_t).to_bits(),
        SubS => r[d] = (single_s - single_t).to_bits(),
        MulS => r[d] = (single_s * single_t).to_bits(),
        DivS => r[d] = (single_s / single_t).to_bits(),
        SqrtS => r[d] = single_s.sqrt().to_bits(),
        AbsS => r[d] = single_s.abs().to_bits(),
        NegS => r[d] = (-single_s).to_bits(),
        RecipS => r[d] = single_s.recip().to_bits(),
        RsqrtS => r[d] = single_s.sqrt().recip().to_bits(),
        AddD => r.set_pair(d, (r.double(op.s) + r.double(op.t)).to_bits()),
        SubD => r.set_pair(d, (r.double(op.s) - r.double(op.t)).to_bits()),
        MulD => r.set_pair(d, (r.double(op.s) * r.double(op.t)).to_bits()),
        DivD => r.set_pair(d, (r.double(op.s) / r.double(op.t)).to_bits()),
        SqrtD => r.set_pair(d, r.double(op.s).sqrt().to_bits()),
        AbsD => r.set_pair(d, r.double(op.s).abs().to_bits()),
        NegD => r.set_pair(d, (-r.double(op.s)).to_bits()),
        RecipD => r.set_pair(d, r.double(op.s).recip().to_bits()),
        RsqrtD => r.set_pair(d, r.double(op.s).sqrt().recip().to_bits()),
        MovD => r.set_pair(d, r.pair(op.s)),
        MovzD => r.set_pair(d, r.pair(if t == 0 { op.s } else { d })),
        MovnD => r.set_pair(d, r.pair(if t != 0 { op.s } else { d })),
        MovfD => r.set_pair(d, r.pair(if flag { d } else { op.s })),
        MovtD => r.set_pair(d, r.pair(if flag { op.s } else { d })),

        RoundWS => r[d] = to_word(f64::from(single_s).round_ties_even()),
        RoundWD => r[d] = to_word(r.double(op.s).round_ties_even()),
        TruncWS | CvtWS => r[d] = to_word(single_s.into()),
        TruncWD | CvtWD => r[d] = to_word(r.double(op.s)),
        CeilWS => r[d] = to_word(f64::from(single_s).ceil()),
        CeilWD => r[d] = to_word(r.double(op.s).ceil()),
        FloorWS => r[d] = to_word(f64::from(single_s).floor()),
        FloorWD => r[d] = to_word(r.double(op.s).floor()),
        CvtSD => r[d] = (r.double(op.s) as f32).to_bits(),
        CvtSW => r[d] = (signed_s as f32).to_bits(),
        CvtDS => r.set_pair(d, f64::from(single_s).to_bits()),
        CvtDW => r.set_pair(d, f64::from(signed_s).to_bits()),

        CFS | CUnS | CEqS | CUeqS | COltS | CUltS | COleS | CUleS | CSfS | CNgleS | CSeqS | CNglS | CLtS | CNgeS
        | CLeS | CNgtS => {
            compare(r, op, single_s.into(), single_t.into());
        }
        CFD | CUnD | CEqD | CUeqD | COltD | CUltD | COleD | CUleD | CSfD | CNgleD | CSeqD | CNglD | CLtD | CNgeD
        | CLeD | CNgtD => {
            compare(r, op, r.double(op.s), r.double(op.t));
        }
    }
    Ok(Flow::Next)
}

#[inline(always)]
fn accumulator(r: &Registers) -> u64 {
    u64::from(r[Slot::HI]) << 32 | u64::from(r[Slot::LO])
}

#[inline(always)]
fn set_accumulator(r: &mut Registers, value: u64) {
    (r[Slot::HI], r[Slot::LO]) = ((value >> 32) as u32, value as u32);
}

/// Ones from bit 0 to bit `top`.
#[inline(always)]
fn low_bits(top: u8) -> u32 {
    u32::MAX >> (31 - (top & 31))
}

#[inline(always)]
fn merge(old: u32, new: u32, mask: u32) -> u32 {
    old & !mask | new & mask
}

#[inline(always)]
fn store_part<B: Bus>(bus: &mut B, address: u32, value: u32, mask: u32) -> Result<(), B::Error> {
    let old = bus.load::<4>(address & !3)?;
    bus.store::<4>(address & !3, merge(old, value, mask))
}

/// Truncates. Real MIPS gives the largest integer for whatever does not fit, of either sign, and for NaN.
#[inline(always)]
fn to_word(value: f64) -> u32 {
    if value > -2_147_483_649.0 && value < 2_147_483_648.0 { value as i32 as u32 } else { i32::MAX as u32 }
}

/// The instruction's low three bits say which of unordered, equal and less make the flag true.
#[inline(always)]
fn compare(r: &mut Registers, op: &Op, a: f64, b: f64) {
    let outcome = u32::from(a.is_nan() || b.is_nan()) | u32::from(a == b) << 1 | u32::from(a < b) << 2;
    let flag = u32::from(op.extra & 7);
    r[Slot::FLAGS] = merge(r[Slot::FLAGS], u32::from(outcome & op.immediate != 0) << flag, 1 << flag);
}
