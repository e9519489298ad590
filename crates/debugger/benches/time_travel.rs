//! What going back costs, 100 million instructions into a run. Each time is the best of several runs.

#![allow(clippy::disallowed_types)]

use std::time::{Duration, Instant};

use mipsmaze_checks::{Checker, Level};
use mipsmaze_debugger::{Direction, Motion, Reason, Session};
use mipsmaze_emulator::{Config, End, Limit, Machine, MemoryHost, Stop};

const STEPS: u64 = 100_000_000;
const RUNS: usize = 5;
/// The first step back has the longest replay, and the later ones show that nothing slower follows.
const STEPS_BACK: usize = 20;

const FIBONACCI: &str = "
main:   li $a0, 45
        jal fib
never:  b main
fib:    move $v0, $a0
        blt $a0, 2, done
        addiu $sp, $sp, -12
        sw $ra, 8($sp)
        sw $a0, 4($sp)
        addiu $a0, $a0, -1
        jal fib
        sw $v0, 0($sp)
        lw $a0, 4($sp)
        addiu $a0, $a0, -2
        jal fib
        lw $t0, 0($sp)
        addu $v0, $v0, $t0
        lw $ra, 8($sp)
        addiu $sp, $sp, 12
done:   jr $ra
";

/// Rewrites a block of the heap over and over.
fn sweep(bytes: u32) -> String {
    format!(
        "
main:   li $a0, {bytes}
        li $v0, 9
        syscall
        addu $t1, $v0, $a0
again:  move $t0, $v0
word:   sw $t0, 0($t0)
        lw $t2, 0($t0)
        addiu $t0, $t0, 4
        bne $t0, $t1, word
        b again
never:  jr $ra
"
    )
}

fn load(source: &str) -> (Machine, Checker) {
    let program = mipsmaze_assembler::assemble_text("bench.asm", source, &Default::default()).program;
    let mut config = Config::default();
    config.max_steps = STEPS;
    let mut machine = Machine::new(program.expect("it assembles"), config);
    let checker = Checker::new(&mut machine, Level::Default);
    (machine, checker)
}

fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

fn main() {
    println!("| Program | Checked run | `continue` | Speed ratio | Slowest `reverse-step` | History |");
    for (name, source) in
        [("recursive Fibonacci", FIBONACCI.into()), ("64 KiB array", sweep(64 << 10)), ("4 MiB array", sweep(4 << 20))]
    {
        let ([mut checked, mut forward, mut back], mut history) = ([Duration::MAX; 3], 0);
        for _ in 0..RUNS {
            let ((mut machine, mut checker), mut host) = (load(&source), MemoryHost::new(""));
            let run = || while !matches!(checker.run(&mut machine, &mut host, u64::MAX), Stop::Ended(_)) {};
            checked = checked.min(time(run));

            let (machine, checker) = load(&source);
            let mut session = Session::new(machine, checker, Box::new(MemoryHost::new("")));
            session.add_breakpoint("never", None).expect("the label exists");
            let mut travel = |direction, motion, expected| {
                time(|| assert_eq!(session.travel(direction, motion, &mut |_| false), expected))
            };
            forward =
                forward.min(travel(Direction::Forward, Motion::Continue, Reason::Ended(End::Limit(Limit::Steps))));
            let steps_back = (0..STEPS_BACK).map(|_| travel(Direction::Backward, Motion::Step, Reason::Arrived));
            back = back.min(steps_back.max().unwrap_or_default());
            history = session.history_bytes();
        }
        println!(
            "| {name} | {} ms | {} ms | {:.2} | {:.1} ms | {:.1} MiB |",
            checked.as_millis(),
            forward.as_millis(),
            checked.as_secs_f64() / forward.as_secs_f64(),
            back.as_secs_f64() * 1000.0,
            history as f64 / f64::from(1 << 20)
        );
    }
}
