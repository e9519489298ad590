//! Every real instruction assembles to the word that GNU as gives it.

use std::fs;

use mipsmaze_isa::{Opcode, Section};
use rand::SeedableRng;

use crate::operands::{Random, Statement, Syntax, edgy};
use crate::tools::{build_with_gnu, build_with_ours, output_of, words};

/// Enough for a program in which branches reach as far as they can, both ways.
const SAMPLES_PER_OPCODE: usize = 400;

#[test]
#[ignore = "needs binutils-mipsel-linux-gnu"]
fn every_encoding_equals_gnu_as() {
    let mut random = Random::seed_from_u64(1);
    let registers: Vec<_> = (0..32).collect();
    let count = Opcode::ALL.len() * SAMPLES_PER_OPCODE;
    let draw = |(index, &opcode): (usize, &Opcode)| {
        let mut statement = Statement::random(&mut random, opcode, &registers);
        let distance = edgy(&mut random, -0x8000, 0x7fff) as isize;
        statement.aim_at((index + 1).saturating_add_signed(distance).min(count - 1));
        statement
    };
    let statements: Vec<_> = Opcode::ALL.iter().cycle().take(count).enumerate().map(draw).collect();
    let source = |syntax| {
        let line = |(index, statement): (usize, &Statement)| format!("L{index}: {}\n", statement.text(syntax));
        format!("main:\n{}", statements.iter().enumerate().map(line).collect::<String>())
    };

    let scratch = build_with_gnu(&source(Syntax::Gnu));
    output_of(&scratch, "mipsel-linux-gnu-objcopy -O binary -j .text program text.bin");
    let expected = words(&fs::read(scratch.path("text.bin")).unwrap());
    let actual = words(&build_with_ours(&source(Syntax::Ours), false).segment(Section::Text).bytes);

    for (index, statement) in statements.iter().enumerate() {
        let (ours, gnu) = (actual[index], expected[index]);
        assert!(ours == gnu, "L{index}: {} gives {ours:#010x}, not {gnu:#010x}", statement.text(Syntax::Ours));
    }
    assert_eq!(actual.len(), count);
}
