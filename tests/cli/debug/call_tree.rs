//! `run --call-tree`.

use super::{FACTORIAL, SEED};
use crate::support::{MAZE, Scratch, assert_contains, command};

#[test]
fn the_call_tree_can_be_limited_by_routine_and_depth() {
    let scratch = Scratch::with("a.asm", format!("{FACTORIAL}# mipsmaze: signature factorial(n) -> $v0\n"));
    let run = scratch.mipsmaze("run a.asm --call-tree", "1\n").expect_status(0);
    assert_eq!((&*run.stdout, &*run.stderr), ("1! = 1\n", "factorial(n=1)\n  factorial(n=0) -> 1\nfactorial -> 1\n"));
    assert_eq!(scratch.mipsmaze("run a.asm --call-tree --call-depth 1", "5\n").stderr, "factorial(n=5) -> 120\n");
    assert_contains(&scratch.mipsmaze("run a.asm --call-tree=factoral", "").expect_status(2).stderr, "`factorial`");
    scratch.mipsmaze("run a.asm --call-tree=equals", "").expect_status(2);

    let tree = crate::support::run(MAZE, "--call-tree=Visit,srand", &format!("{SEED}\n")).expect_status(0).stderr;
    assert!(tree.starts_with("srand()\nVisit(x=1, y=1)\n  Visit(x=3, y=1)\n"), "{tree}");
    assert_eq!(tree.lines().count(), 1 + 429);
}

#[test]
fn the_call_tree_survives_endless_recursion_and_a_closed_pipe() {
    let source = "main: addiu $sp, $sp, -512\n sw $ra, 0($sp)\n jal main";
    let run = crate::support::run(source, "--call-tree", "");
    assert!(matches!(run.status, 4 | 5) && run.stderr.contains("[10000] main()"), "{}", run.status);
    assert!(run.stderr.lines().all(|line| line.len() < 200));

    let scratch = Scratch::with("a.asm", FACTORIAL.replace("$v0, 10 ", "$v0, 17 "));
    scratch.write("input", "5\n");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let input = std::fs::File::open(scratch.path("input")).unwrap();
    let run = command(&scratch.path("")).args(["run", "a.asm", "--call-tree"]).stdin(input).stderr(writer).output();
    let run = run.unwrap();
    assert_eq!((&run.stdout[..], run.status.code()), (&b"5! = 120\n"[..], Some(10)));
}
