//! Runs a few statements, separated by `;`, and reads the registers that they leave.

use crate::support::{Finished, Scratch};

pub(crate) const SPIM: &str = "--dialect spim";
pub(crate) const MARS: &str = "--dialect mars";

/// A program of `data`, under the label `d`, and `code`, under `main`.
pub(crate) fn program(data: &str, code: &str) -> String {
    format!(".data\nd: {data}\n.text\nmain: {code}\n")
}

/// The final values of what `show` names, in the syntax of `--show`.
#[track_caller]
pub(crate) fn values(source: &str, flags: &str, input: &str, show: &str) -> Vec<i32> {
    let scratch = Scratch::with("test.asm", source);
    let arguments = format!("run test.asm --show {show} --show-to shown {flags}");
    let finished = scratch.mipsmaze(&arguments, input);
    assert_eq!(finished.status, 0, "{flags}\n{source}\n{}", finished.stderr);
    let shown = scratch.read("shown");
    let words = shown.lines().flat_map(|line| line.split('\t').skip(1));
    words.map(|word| u32::from_str_radix(&word[2..], 16).unwrap() as i32).collect()
}

/// Checks what `code` leaves in `$t0`, `$t1` and so on.
#[track_caller]
pub(crate) fn assert_leaves(flags: &str, data: &str, code: &str, expected: &[i64]) {
    let show: Vec<_> = (0..expected.len()).map(|number| format!("t{number}")).collect();
    let expected: Vec<_> = expected.iter().map(|&value| value as i32).collect();
    assert_eq!(values(&program(data, code), flags, "", &show.join(",")), expected, "{flags}: {data} | {code}");
}

pub(crate) fn run_snippet(flags: &str, data: &str, code: &str, input: &str) -> Finished {
    crate::support::run(&program(data, code), flags, input)
}
