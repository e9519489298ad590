//! asm/solver.asm against the native solver, and its spec against planted bugs.

use mipsmaze_maze::{Grid, Point, SquareMaze, Wall};

use crate::spec::failures;
use crate::support::{MAZE, Scratch, assert_contains, edited};

const SOLVER: &str = include_str!("../../asm/solver.asm");
const SPEC: &str = include_str!("../../asm/solver.toml");

fn text(maze: &SquareMaze) -> String {
    Grid::try_from(maze).unwrap().to_string()
}

fn native_answer(maze: &SquareMaze) -> String {
    let solution = maze.solve().unwrap();
    let path: String = solution.path().iter().map(|&direction| char::from(b'0' + direction as u8)).collect();
    format!("exit {}\nsteps {}\npath {path}\n", solution.exit().x, path.len())
}

/// What the solver prints, which must draw no finding from the strictest checks.
fn solved(scratch: &Scratch, input: &str, status: i32) -> String {
    let finished = scratch.mipsmaze("run solver.asm --checks strict", input).expect_status(status);
    assert_eq!(finished.stderr, "", "{input}");
    finished.stdout
}

#[test]
fn the_solver_agrees_with_the_native_one() {
    let scratch = Scratch::with("solver.asm", SOLVER);
    let small = (1..=6).flat_map(|width| (1..=6).flat_map(move |height| [(width, height); 4]));
    for (seed, (width, height)) in (0..).zip(small.chain([(1, 300), (300, 1), (39, 11), (50, 50), (255, 255)])) {
        let maze = SquareMaze::generate(width, height, seed).unwrap();
        assert_eq!(solved(&scratch, &text(&maze), 0), native_answer(&maze), "{width} x {height}, seed {seed}");
    }
}

#[test]
fn of_two_equally_distant_exits_the_left_one_wins() {
    let scratch = Scratch::with("solver.asm", SOLVER);
    for arm in 1..5 {
        // Two corridors, joined in the middle.
        let mut maze = SquareMaze::walled(2 * arm as u64 + 1, 2).unwrap();
        (0..4 * arm).for_each(|index| maze.set_wall(Point::new(index / 2, index % 2), Wall::Right, false));
        maze.set_wall(Point::new(arm, 0), Wall::Bottom, false);
        assert_eq!(solved(&scratch, &text(&maze), 0), native_answer(&maze));
        assert!(native_answer(&maze).starts_with("exit 0\n"));
    }
}

#[test]
fn in_a_maze_with_loops_the_path_is_a_shortest_one() {
    let scratch = Scratch::with("solver.asm", SOLVER);
    for seed in 0..10 {
        let mut maze = SquareMaze::generate(8, 8, seed).unwrap();
        (0..7).for_each(|at| maze.set_wall(Point::new(at, at), Wall::Right, false));
        let (ours, native) = (solved(&scratch, &text(&maze), 0), native_answer(&maze));
        assert_eq!((ours.split("path").next(), ours.len()), (native.split("path").next(), native.len()));
    }
}

#[test]
fn the_solver_reads_what_the_maze_program_prints() {
    let scratch = Scratch::with("solver.asm", SOLVER);
    scratch.write("maze.asm", MAZE);
    let printed = scratch.mipsmaze("run maze.asm", "1234567891\n").stdout;
    let expected = native_answer(&SquareMaze::try_from(&Grid::find(&printed).unwrap()).unwrap());
    for input in [printed.clone(), format!("Hello\n\n{}", printed.trim_end()), printed.replace('\n', "\r\n")] {
        assert_eq!(solved(&scratch, &input, 0), expected);
    }
}

#[test]
fn the_solver_refuses_what_is_no_maze() {
    let scratch = Scratch::with("solver.asm", SOLVER);
    let huge = text(&SquareMaze::generate(300, 300, 0).unwrap());
    for input in ["", "hello\n", "###\n", "#\n#\n#\n", "###\n#\n###\n", "###\n#  #\n###\n", "####\n#  #\n####\n", &huge]
    {
        assert_contains(&solved(&scratch, input, 1), "not a maze");
    }
}

#[test]
fn each_planted_bug_fails_the_cases_that_are_about_it() {
    let scratch = Scratch::with("solver.asm", SOLVER);
    scratch.write("solver.toml", SPEC);
    assert_contains(
        &scratch.mipsmaze("test solver.asm --spec solver.toml", "").expect_status(0).stdout,
        "20 of 20 points",
    );
    #[rustfmt::skip]
    let bugs = [
        ("find_exit_cell:", "ble", "blt", "find_exit: a tie, find_exit: none, no way out, a tie"),
        ("find_exit:", "li $v0, -1", "li $v0, 0", "find_exit: none, no way out"),
        ("can_travel:", "bgeu $t4, $a2", "bge $t4, $a2", "can_travel: the edge"),
        ("measure_next:", "blt $s6, 4", "blt $s6, 3", "every direction, a larger maze"),
        ("measure_next:", "lw $s6, 48($sp)", "nop", "measure: a loop"),
        ("trace_path:", "sb $zero, 0($t0)", "nop", "trace_path"),
        ("trace_path:", "xori $t0, $s6, 2", "move $t0, $s6", "trace_path, every direction, a tie, a larger maze"),
        ("read_maze_square:", "sb $zero, 0($t0)", "nop", "read_maze"),
    ];
    for (anchor, old, new, cases) in bugs {
        scratch.write("student.asm", edited(SOLVER, anchor, old, new));
        let finished = scratch.mipsmaze("test student.asm --spec solver.toml --json", "").expect_status(1);
        assert_eq!(
            failures(&finished).into_iter().map(|(name, _)| name).collect::<Vec<_>>().join(", "),
            cases,
            "{old}"
        );
    }
}
