//! The native reference, and maze.asm against it.

use std::sync::Arc;

use mipsmaze_assembler::{Options, assemble_text};
use mipsmaze_emulator::{Config, End, Machine, MemoryHost};
use mipsmaze_maze::Size;
use mipsmaze_maze::cs200::{self, Seed};
use sha2::{Digest, Sha256};

use crate::support::{MAZE, Scratch, assert_contains, resized_maze};

const PROMPT: &str = "Enter a seed (1073741824 to 2147483646): ";

/// The hashes come from an independent model that a MIPS program under SPIM agrees with.
#[test]
fn the_reference_gives_the_published_hashes() {
    for (seed, rgen, hash) in [
        (1234567891, 1140671485, "940b31fd4b211586"),
        (1999999999, 1140671485, "352423ea30df8ee2"),
        (1234567891, 1073807359, "47ce2e7b0d47cf3a"),
        (1999999999, 1073807359, "0835a91d187bbb12"),
    ] {
        let maze = Scratch::new().mipsmaze(&format!("reference --seed {seed} --rgen {rgen}"), "").expect_status(0);
        assert_eq!(Sha256::digest(maze.stdout)[..8].iter().map(|byte| format!("{byte:02x}")).collect::<String>(), hash);
    }
}

fn assert_equals_reference(source: &str, size: Size, seeds: u32) {
    let program = Arc::new(assemble_text("maze.asm", source, &Options::default()).program.unwrap());
    for seed in (0..seeds).map(|index| Seed::from_bits(index.wrapping_mul(2_654_435_761))) {
        let mut host = MemoryHost::new(format!("{seed}\n"));
        assert_eq!(Machine::new(program.clone(), Config::default()).run_to_end(&mut host), End::Exited(0));
        let expected = format!("{PROMPT}{}", cs200::maze(size, seed, cs200::RGEN));
        assert_eq!(String::from_utf8_lossy(host.output()), expected, "seed {seed}");
    }
}

#[test]
fn maze_asm_equals_the_reference_on_a_thousand_seeds() {
    assert_equals_reference(MAZE, Size::CS200, 1000);
}

#[test]
fn maze_asm_takes_its_size_from_its_data() {
    for (width, height) in [(3, 3), (3, 41), (41, 3), (5, 5), (21, 11), (201, 101)] {
        assert_equals_reference(&resized_maze(width, height), Size::new(width.into(), height.into()).unwrap(), 5);
    }
}

#[test]
fn srand_asks_again_until_the_seed_is_in_range() {
    let run = Scratch::with("maze.asm", MAZE).mipsmaze("run maze.asm", "5\n1073741823\n2147483647\n2147483646\n");
    assert_eq!(run.expect_status(0).stdout.matches(PROMPT).count(), 4);
}

#[test]
fn a_picked_seed_is_reported_and_reproduces_the_maze() {
    let picked = Scratch::new().mipsmaze("reference", "").expect_status(0);
    let seed: u32 = picked.stderr.trim().strip_prefix("seed: ").unwrap().parse().unwrap();
    assert_eq!(seed % 2, 1);
    assert_eq!(Scratch::new().mipsmaze(&format!("reference --seed {seed}"), "").stdout, picked.stdout);
}

#[test]
fn a_huge_maze_does_not_overflow_the_stack() {
    let maze = Scratch::new().mipsmaze("reference --seed 1234567891 --width 2001 --height 2001", "").expect_status(0);
    // A spanning tree of a million rooms has one passage fewer.
    assert_eq!(maze.stdout.matches(' ').count(), 1_999_999);
}

#[test]
fn bad_sizes_and_seeds_are_refused() {
    for (flags, message) in [
        ("--width 80", "must be odd"),
        ("--height 1", "at least 3"),
        ("--width 99999 --height 99999", "limit"),
        ("--seed 7", "1073741824"),
    ] {
        assert_contains(&Scratch::new().mipsmaze(&format!("reference {flags}"), "").expect_status(2).stderr, message);
    }
}
