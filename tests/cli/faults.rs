//! How `run` ends when the program goes wrong, and how it treats its streams.

use std::io::{Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use crate::support::{Scratch, assert_contains, command, run};

const FAULTED: i32 = 4;
const LIMITED: i32 = 5;

/// Runs `main`, whose statements are separated by `;`. The last error must name the one marked `#!`, and hold `parts`.
#[track_caller]
fn assert_stops(status: i32, main: &str, flags: &str, parts: &[&str]) {
    let source = format!(".data\nvalues: .word 1, 2\n.text\nmain:\n{}\n", main.replace("; ", "\n"));
    let line = 1 + source.lines().position(|line| line.ends_with("#!")).unwrap();
    let stderr = run(&source, flags, "").expect_status(status).stderr;
    let error = &stderr[stderr.rfind("error[").unwrap_or_else(|| panic!("no error in:\n{stderr}"))..];
    assert_contains(error, &format!("--> test.asm:{line}:"));
    parts.iter().for_each(|part| assert_contains(error, part));
}

#[test]
fn overflow_names_its_operands() {
    assert_stops(FAULTED, "li $t0, 2147483647; addi $t0, $t0, 1 #!", "", &["overflow", "2147483647 + 1"]);
    assert_stops(FAULTED, "li $t0, 2000000000; add $t1, $t0, $t0 #!", "", &["2000000000 + 2000000000"]);
    assert_stops(FAULTED, "li $t0, -2147483648; li $t1, 5; sub $t0, $t0, $t1 #!", "", &["-2147483648 - 5"]);
    assert_stops(FAULTED, "li $t0, 65536; mulo $t1, $t0, $t0 #!", "", &["overflow", "product"]);
}

#[test]
fn division_by_zero_names_its_operands() {
    assert_stops(FAULTED, "li $t0, 17; li $t1, 0; div $t2, $t0, $t1 #!", "", &["division by zero", "17", "$t1"]);
}

#[test]
fn a_bad_address_is_named_with_its_register() {
    assert_stops(FAULTED, "li $t0, 8; lw $t1, 4($t0) #!", "", &["read from address 0x0000000c", "$t0 = 0x00000008"]);
    assert_stops(FAULTED, "li $t0, 0x20000000; sb $zero, ($t0) #!", "", &["write to address 0x20000000"]);
}

#[test]
fn an_unaligned_address_is_named_with_its_label() {
    assert_stops(FAULTED, "la $t0, values; lw $t1, 2($t0) #!", "", &["unaligned address 0x10010002", "values+2"]);
    assert_stops(FAULTED, "li $t0, 1; sh $zero, values($t0) #!", "", &["0x10010001", "half-word", "$t0 = 0x00000001"]);
}

#[test]
fn endless_recursion_exhausts_the_stack() {
    let main = "addiu $sp, $sp, -64; sw $ra, 0($sp) #!; jal main";
    assert_stops(FAULTED, main, "--max-stack 1M --checks off", &["stack overflow", "1 MiB", "$sp = 0x7fe"]);
}

#[test]
fn a_bad_jump_names_its_target() {
    assert_stops(FAULTED, "li $t0, 0x500000; jr $t0 #!", "", &["jump to address 0x00500000"]);
    assert_stops(FAULTED, "la $t0, values; jalr $t0 #!", "", &["0x10010000", "`values`"]);
    assert_stops(FAULTED, "la $t0, main + 2; jr $t0 #!", "", &["0x00400026", "multiple of 4"]);
}

#[test]
fn what_is_no_instruction_faults() {
    assert_stops(FAULTED, "nop; .word 0xffffffff #!", "", &["0xffffffff is not an instruction"]);
    assert_stops(FAULTED, "nop; mov.d $f1, $f2 #!", "", &["even-numbered register"]);
}

#[test]
fn traps_and_breaks_fault() {
    assert_stops(FAULTED, "li $t0, 9; tgei $t0, 10; tgei $t0, 9 #!", "", &["trap", "$t0 = 0x00000009"]);
    assert_stops(FAULTED, "break 3 #!; nop", "", &["`break`"]);
}

#[test]
fn a_bad_syscall_names_what_it_was_given() {
    assert_stops(FAULTED, "li $v0, 99; syscall #!", "", &["no syscall 99"]);
    assert_stops(FAULTED, "li $a0, 42; li $v0, 4; syscall #!", "", &["syscall 4", "0x0000002a"]);
    assert_stops(FAULTED, "li $a0, -8; li $v0, 9; syscall #!", "", &["-8"]);
    assert_stops(FAULTED, "li $a0, 0; li $a1, -3; li $v0, 42; syscall #!", "", &["-3"]);
}

#[test]
fn input_that_mars_refuses_faults() {
    let stderr = run("main: li $v0, 5\nsyscall\n", "--dialect mars", "five\n").expect_status(FAULTED).stderr;
    assert_contains(&stderr, "test.asm:2:");
    assert_contains(&stderr, "integer");
}

#[test]
fn each_limit_is_named_with_its_size() {
    assert_stops(LIMITED, "nop; spin: j spin #!", "--max-steps 1000", &["step limit", "1000 instructions"]);
    let print = "li $a0, 7; li $v0, 1; syscall #!; j main";
    assert_stops(LIMITED, print, "--max-output 100", &["output limit", "100 bytes"]);
    let allocate = "li $a0, 0x100000; li $v0, 9; syscall #!; j main";
    assert_stops(LIMITED, allocate, "--max-memory 4M", &["memory limit", "4 MiB"]);
    assert_stops(LIMITED, "li $v0, 5; syscall #!; beqz $v0, main", "", &["end of input"]);
}

#[test]
fn output_before_a_fault_is_kept_and_keep_going_runs_on() {
    let source = "main: li $a0, 7\nli $v0, 1\nsyscall\nteq $zero, $zero\nsyscall\njr $ra\n";
    assert_eq!(run(source, "", "").expect_status(FAULTED).stdout, "7");
    let finished = run(source, "--keep-going", "").expect_status(0);
    assert_eq!(finished.stdout, "77");
    assert_contains(&finished.stderr, "warning[trap]");
}

fn start(scratch: &Scratch) -> Child {
    let mut command = command(&scratch.path(""));
    command.args(["run", "test.asm"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.spawn().unwrap()
}

#[test]
fn a_prompt_appears_before_input_is_read() {
    let source = ".data\nask: .asciiz \"Number: \"\n.text\nmain: la $a0, ask\nli $v0, 4\nsyscall\nli $v0, 5\nsyscall
        move $a0, $v0\nli $v0, 1\nsyscall\njr $ra\n";
    let scratch = Scratch::with("test.asm", source);
    let mut child = start(&scratch);
    let (mut stdin, (prompted, wait)) = (child.stdin.take().unwrap(), mpsc::channel());
    // Without a prompt the input closes unanswered, so that the test fails rather than hangs.
    std::thread::spawn(move || wait.recv_timeout(Duration::from_secs(60)).map(|()| stdin.write_all(b"42\n")));
    let mut prompt = [0; 8];
    child.stdout.as_mut().unwrap().read_exact(&mut prompt).unwrap();
    prompted.send(()).unwrap();
    assert_eq!((&prompt, &child.wait_with_output().unwrap().stdout[..]), (b"Number: ", &b"42"[..]));
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let scratch = Scratch::with("test.asm", "main: li $a0, 1234567\nli $v0, 1\nsyscall\nj main\n");
    let mut child = start(&scratch);
    child.stdout.take().unwrap().read_exact(&mut [0; 7]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), String::from_utf8_lossy(&output.stderr).as_ref()), (Some(0), ""));
}
