//! The `mipsmaze debug` commands that `diff` and `test` print.

use super::SEED;
use crate::support::{MAZE, Scratch, assert_contains, command, edited, finish, line_of};

/// Runs to its end the `mipsmaze debug` command that a report gives after `failure`.
#[track_caller]
fn follow_advice(scratch: &Scratch, report: &str, failure: &str) -> String {
    assert_contains(report, failure);
    let (_, advice) = report[report.find(failure).unwrap()..].split_once("mipsmaze ").unwrap();
    let parts = advice.lines().next().unwrap().split('"').enumerate();
    let words =
        parts.flat_map(|(index, part)| if index % 2 == 1 { vec![part] } else { part.split_whitespace().collect() });
    finish(command(&scratch.path("")).args(words), "continue\n").expect_status(0).stdout
}

#[test]
fn the_commands_that_diff_prints_reproduce_its_failures() {
    let report_on = |anchor: &str, old, new| {
        let scratch = Scratch::with("a.asm", edited(MAZE, anchor, old, new));
        (scratch.mipsmaze("diff a.asm", "").expect_status(1).stdout, scratch)
    };
    for (routine, old, new) in [
        ("IsInBounds", "lw $t1, GRID_HEIGHT", "li $t1, 24"),
        ("XYToIndex", "addu $t0, $t0, $t1", "subu $t0, $t0, $t1"),
        ("rand", "addu $t0, $t0, $t1", "addiu $t0, $t0, 900"),
    ] {
        let (report, scratch) = report_on(&format!("{routine}:"), old, new);
        let failure = format!("FAIL  {routine}");
        let answer = follow_advice(&scratch, &report, &failure);
        let result = |text: &str| -> i32 {
            let (_, rest) = text.split_once(" returned ").unwrap_or_else(|| panic!("{text}"));
            rest.split([',', '.', ' ', ';']).next().unwrap().parse().unwrap()
        };
        assert!(answer.starts_with(routine), "{answer}");
        assert_eq!(result(&answer), result(&report[report.find(&failure).unwrap()..]), "{report}");
    }

    let (report, scratch) = report_on("Visit_try:", "srl $t1, $t1, 1", "srl $t1, $t1, 2");
    let maze = scratch.mipsmaze("run a.asm", format!("{SEED}\n")).stdout;
    assert_contains(&follow_advice(&scratch, &report, "FAIL  maze"), &maze);

    let (report, scratch) = report_on("Visit_try:", "lb $t0, grid($t0)", "lb $t0, 0($t0)");
    let fault = format!("a.asm:{}", line_of(MAZE, "Visit_try:", "lb $t0"));
    assert_contains(&follow_advice(&scratch, &report, "FAIL  Visit"), &format!("\nVisit(x=1, y=1) at {fault}"));
}

#[test]
fn the_commands_that_test_prints_reproduce_its_failures() {
    let routines = include_str!("../../fixtures/spec/routines.asm");
    let scratch =
        Scratch::with("a.asm", edited(&edited(routines, "sixth", "subu", "addu"), "main", "$v0, 1", "$v0, 2"));
    scratch.write("routines.asm", routines);
    scratch.write("spec.toml", include_str!("../../fixtures/spec/version-1.toml"));
    let report = scratch.mipsmaze("test a.asm --spec spec.toml", "").expect_status(1).stdout;
    assert_contains(&follow_advice(&scratch, &report, "printed \"84\""), "\n84\nThe program exited");
    assert_contains(&follow_advice(&scratch, &report, "returned -61"), "returned -61.");
}
