//! Whole programs print what they print in the real SPIM.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::{MAZE, Scratch, finish, resized_maze};

fn assert_same_output(scratch: &Scratch, name: &str, input: &[u8]) {
    // Ours goes first because it stops a program that keeps reading at the end of input, and SPIM never does.
    let ours = scratch.mipsmaze(&format!("run {name}"), input).expect_status(0);
    let spim = finish(Command::new("spim").args(["-file", name]).current_dir(scratch.path("")), input).expect_status(0);
    // SPIM's banner ends with a line that names its exception handler.
    let after_banner = spim.stdout.split_once("Loaded: ").and_then(|(_, rest)| rest.split_once('\n'));
    let (_, expected) = after_banner.unwrap_or_else(|| panic!("no banner: {spim:?}"));
    assert!(!expected.is_empty(), "{name} prints nothing in SPIM: {}", spim.stderr);
    assert_eq!(ours.stdout, expected, "{name}");
}

#[test]
#[ignore = "needs spim"]
fn the_maze_equals_spims() {
    for source in [MAZE.to_owned(), resized_maze(21, 41)] {
        let scratch = Scratch::with("maze.asm", source);
        for seed in ["1073741824", "1234567891", "2147483646", "7\n2000000000"] {
            assert_same_output(&scratch, "maze.asm", format!("{seed}\n").as_bytes());
        }
    }
}

#[test]
#[ignore = "needs spim"]
fn the_examples_in_the_spim_dialect_equal_spims() {
    let mut compared = 0;
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("asm/examples")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_none_or(|extension| extension != "asm") {
            continue;
        }
        let name = path.file_name().unwrap().to_str().unwrap();
        let scratch = Scratch::with(name, fs::read(&path).unwrap());
        if scratch.mipsmaze(&format!("assemble {name} --json"), "").json()["dialect"] == "spim" {
            assert_same_output(&scratch, name, &fs::read(path.with_extension("in")).unwrap_or_default());
            compared += 1;
        }
    }
    assert!(compared > 0, "no example is in the spim dialect");
}

#[test]
#[ignore = "needs spim"]
fn the_solver_equals_spims() {
    let scratch = Scratch::with("solver.asm", include_str!("../../asm/solver.asm"));
    for (width, height) in [(1, 1), (1, 9), (9, 1), (39, 11), (50, 50)] {
        let maze = scratch.mipsmaze(&format!("maze generate --width {width} --height {height} --seed 1"), "");
        assert_same_output(&scratch, "solver.asm", maze.expect_status(0).stdout.as_bytes());
    }
}
