//! Times `grade` on 300 submissions, 30 of them endless loops, with every report written.

#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

#[allow(dead_code)]
#[path = "../cli/support.rs"]
mod support;

use std::time::Instant;

use support::{MAZE, Scratch, edited};

const COMMAND: &str = "grade class --jobs 2 --csv grades.csv --json grades.json --html pages --gradescope results.json";

/// How many students make an edit; its anchor, old text and new text; and the verdict that it must get.
const CLASS: [(usize, [&str; 3], &str); 9] = [
    (90, ["main:", "", ""], "identical"),
    (90, ["Visit_fill:", "sw $s2, 0($t0)", "xori $t1, $s2, 3; sw $t1, 0($t0)"], "valid"),
    (30, ["rand:", "mfhi $t0", "srl $t0, $t1, 16"], "valid"),
    (30, ["Visit_next:", "blt $s2, 4", "blt $s2, 3"], "wrong"),
    (15, ["Visit:", "sb $t1, grid($t0)", ""], "fault"),
    (15, ["Visit:", "jal XYToIndex", "jal XyToIndex"], "not-assembled"),
    (10, ["main:", "jal ResetGrid", "spin: j spin"], "limit"),
    (10, ["Visit_shuffle:", "addiu $s2, $s2, 1", ""], "limit"),
    (10, ["PrintGrid:", "syscall", "spin: syscall; j spin"], "limit"),
];

fn main() {
    let scratch = Scratch::new();
    let students = || CLASS.iter().flat_map(|student| std::iter::repeat_n(student, student.0)).enumerate();
    for (number, (_, [anchor, old, new], _)) in students() {
        let source = if old.is_empty() { MAZE.to_owned() } else { edited(MAZE, anchor, old, new) };
        scratch.write(&format!("class/student{number:03}.asm"), format!("{source}# student {number}\n"));
    }
    let timed = |_| {
        let started = Instant::now();
        scratch.mipsmaze(COMMAND, "").expect_status(0);
        started.elapsed()
    };
    let mut times = [0; 3].map(timed);
    times.sort();
    let report: serde_json::Value = serde_json::from_str(&scratch.read("grades.json")).unwrap();
    for (number, (.., verdict)) in students() {
        assert_eq!(report["submissions"][number]["verdict"], *verdict, "student {number}");
    }
    println!("{} submissions on 2 threads: median {:.2?} of {times:.2?}", students().count(), times[1]);
}
