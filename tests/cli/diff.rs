//! `diff`, on maze.asm with bugs planted in it.

use crate::support::{Finished, MAZE, Scratch, assert_contains, edited, resized_maze};

fn diff(source: &str, flags: &str) -> Finished {
    Scratch::with("maze.asm", source).mipsmaze(&format!("diff maze.asm {flags}"), "")
}

#[test]
fn the_model_answer_is_identical_and_its_grid_is_shown() {
    let report = diff(MAZE, "").expect_status(0).stdout;
    assert_contains(&report, &Scratch::new().mipsmaze("reference --seed 1234567891", "").stdout);
    assert_contains(&report, "identical");
}

#[test]
fn rgen_and_the_size_come_from_the_submission() {
    diff(&edited(MAZE, "RGEN:", "1140671485", "1073807359"), "").expect_status(0);
    diff(&resized_maze(21, 11), "").expect_status(0);
}

#[test]
fn each_planted_bug_fails_with_its_seed() {
    for (anchor, old, new) in [
        ("rand:", "sw $t1, rSeed", "nop"),
        ("rand:", "addiu $t2, $t2, 1", "nop"),
        ("XYToIndex:", "addu $t0, $t0, $t1", "subu $t0, $t0, $t1"),
        ("IsInBounds:", "li $t0, 1", "li $t0, 0"),
        ("ResetGrid:", "'#'", "'*'"),
        ("Visit_try:", "sb $t1, grid($t0)", "nop"),
        ("Visit_next:", "lw $s0, 40($sp)", "nop"),
        ("Visit_next:", "lw $ra, 44($sp)", "nop"),
        ("Visit_next:", "blt $s2, 4", "blt $s2, 3"),
        ("PrintGrid:", "la $a0, grid", "lw $a0, grid"),
    ] {
        let report = diff(&edited(MAZE, anchor, old, new), "--seed 1999999999").expect_status(1);
        assert_contains(&(report.stdout + &report.stderr), "1999999999");
    }
}

#[test]
fn a_submission_that_does_not_assemble_fails_and_a_missing_one_is_bad_usage() {
    diff("main: ad $t0, $t0, 1", "").expect_status(1);
    Scratch::new().mipsmaze("diff missing.asm", "").expect_status(2);
}
