//! Runs the two assemblers so that both put code and data at the same addresses.

use std::process::Command;

use mipsmaze_assembler::{Options, assemble_text};
use mipsmaze_isa::{Dialect, Program};

use crate::support::Scratch;

/// What an outside program prints. Fails if it is missing or unsuccessful.
pub(crate) fn output_of(scratch: &Scratch, command_line: &str) -> Vec<u8> {
    let words: Vec<_> = command_line.split_whitespace().collect();
    let output = Command::new(words[0]).args(&words[1..]).current_dir(scratch.path("")).output();
    let output = output.unwrap_or_else(|error| panic!("cannot run {}: {error}", words[0]));
    assert!(output.status.success(), "{command_line}: {}\n{}", output.status, String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// A folder with `source` built as the executable `program`, instruction for instruction.
pub(crate) fn build_with_gnu(source: &str) -> Scratch {
    let source = format!(".set noreorder\n.set nomacro\n.set noat\n.globl main\n{source}");
    let scratch = Scratch::with("program.s", source);
    scratch.write(
        "program.ld",
        "ENTRY(main) SECTIONS { .text 0x400000 : { *(.text) } .data 0x10010000 : { *(.data) } .MIPS.abiflags : {} }",
    );
    output_of(&scratch, "mipsel-linux-gnu-as -mips32r2 -mfp32 -mno-fix-loongson3-llsc -o program.o program.s");
    output_of(&scratch, "mipsel-linux-gnu-ld -T program.ld -o program program.o");
    scratch
}

pub(crate) fn build_with_ours(source: &str, delayed_branches: bool) -> Program {
    let mut options = Options::default();
    (options.dialect, options.delayed_branches) = (Some(Dialect::Mars), delayed_branches);
    let assembly = assemble_text("program.asm", source, &options);
    let first_problem = assembly.diagnostics.first().map(|diagnostic| {
        (diagnostic.message.clone(), diagnostic.span().map(|span| assembly.sources().text(span).to_owned()))
    });
    assembly.program.unwrap_or_else(|_| panic!("{first_problem:?}"))
}

pub(crate) fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}
