//! `maze generate`, `maze solve`, `maze draw` and `reference --gif`.

use std::fs;

use serde_json::json;

use crate::support::{MAZE, Scratch, assert_contains, command, finish};

const HOOK: &str = "#####\n#   #\n### #\n#   #\n#####\n";
const SOLVED_HOOK: &str = "#####\n#...#\n###.#\n#...#\n#####\n";

fn solve(maze: impl AsRef<[u8]>) -> serde_json::Value {
    Scratch::new().mipsmaze("maze solve - --json", maze).expect_status(0).json()
}

#[test]
fn solve_reports_json() {
    let expected = json!({
        "version": 1, "width": 2, "height": 2, "perfect": true, "flaw": null, "exit": {"x": 0, "y": 1}, "path": [0, 1, 2],
    });
    assert_eq!(solve(HOOK), expected);
}

#[test]
fn solve_marks_the_path_and_reads_its_own_output_in_colour_or_not() {
    let scratch = Scratch::new();
    let plain = scratch.mipsmaze("maze solve -", HOOK).expect_status(0);
    assert_eq!(plain.stdout, format!("{SOLVED_HOOK}A perfect maze of 2 x 2 cells: 3 steps from (0, 0) to (0, 1)\n"));
    let mut forced = command(&scratch.path(""));
    let coloured = finish(forced.args(["maze", "solve", "-"]).env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1"), HOOK);
    assert_contains(&coloured.stdout, "\x1b[41m...\x1b[0m#");
    assert_eq!(solve(plain.stdout), solve(HOOK));
    assert_eq!(solve(coloured.stdout), solve(HOOK));
}

#[test]
fn text_is_read_however_it_was_saved() {
    let utf16: Vec<u8> = format!("\u{feff}{HOOK}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let notepad = format!("\u{feff}My maze\n\n{HOOK}\n").replace('\n', "  \r\n");
    for text in [utf16, notepad.into(), HOOK.replace('\n', "\r").into(), [b"Gr\xf6\xdfe: ", HOOK.as_bytes()].concat()] {
        assert_eq!(solve(text), solve(HOOK));
    }
}

#[test]
fn the_output_of_maze_asm_is_solved() {
    let run = Scratch::with("maze.asm", MAZE).mipsmaze("run maze.asm", "1234567891\n").expect_status(0);
    let report = solve(run.stdout);
    assert_eq!([&report["width"], &report["height"], &report["perfect"]], [&json!(39), &json!(11), &json!(true)]);
}

#[test]
fn an_imperfect_maze_is_solved_with_a_warning() {
    for (maze, flaw, steps) in [
        ("#####\n#   #\n# # #\n#   #\n#####\n", "cycle", 2),
        ("# ###\n#   #\n### #\n#   #\n# ###\n", "hole in the border at (1, 0)", 3),
        ("#####\n    #\n### #\n#    \n#####\n", "hole in the border at (0, 1)", 3),
        ("#####\n#.  #\n### #\n#   #\n#####\n", "stray `.` at (1, 1)", 3),
    ] {
        let report = solve(maze);
        assert_eq!((&report["perfect"], report["path"].as_array().unwrap().len()), (&json!(false), steps));
        assert_contains(report["flaw"]["message"].as_str().unwrap(), flaw);
        assert_contains(&Scratch::new().mipsmaze("maze solve -", maze).expect_status(0).stderr, flaw);
    }
}

#[test]
fn a_maze_survives_every_format_that_can_be_read() {
    let scratch = Scratch::new();
    let text = scratch.mipsmaze("maze generate --width 12 --height 7 --seed 5", "").expect_status(0).stdout;
    scratch.mipsmaze("maze generate --width 12 --height 7 --seed 5 -o maze.PNG", "").expect_status(0);
    for step in ["maze.PNG --solution -o solved.png", "solved.png --solution -o solved.txt", "solved.txt -o maze.txt"] {
        assert_eq!(scratch.mipsmaze(&format!("maze draw {step}"), "").expect_status(0).stderr, "");
    }
    assert_eq!(scratch.read("maze.txt"), text);
    assert_eq!(solve(fs::read(scratch.path("solved.png")).unwrap()), solve(&text));
    scratch.mipsmaze("maze draw maze.txt -o maze.svg", "").expect_status(0);
    assert_contains(&scratch.read("maze.svg"), r#"viewBox="0 0 121 71""#);
}

#[test]
fn a_picked_seed_is_reported_and_reproduces_the_maze() {
    let picked = Scratch::new().mipsmaze("maze generate --width 9 --height 9", "").expect_status(0);
    let seed = picked.stderr.strip_prefix("seed: ").unwrap();
    let again = Scratch::new().mipsmaze(&format!("maze generate --width 9 --height 9 --seed {seed}"), "");
    assert_eq!(again.stdout, picked.stdout);
}

#[test]
fn bad_input_gets_a_clear_error() {
    for (arguments, input, message) in [
        ("maze solve -", &b""[..], "it is empty"),
        ("maze solve -", b"hello", "no grid"),
        ("maze solve -", b"#####\n#  #\n#####\n", "line 2 has 4 characters"),
        ("maze solve -", b"###\n# #\n###\n# #\n###\n", "the bottom row is unreachable"),
        ("maze solve -", b"\x89PNG\r\n\x1a\n", "damaged"),
        ("maze solve -", b"GIF89a", "it is a GIF"),
        ("maze solve missing.txt", b"", "cannot read missing.txt"),
        ("maze draw - -o maze.jpg", b"", ".txt, .png or .svg"),
        ("maze generate --width 0 --height 5", b"", "at least 1"),
        ("maze generate --width 4294967296 --height 4294967296", b"", "limit"),
        ("maze generate --width 2 --height 2 -o missing/maze.png", b"", "cannot write missing/maze.png"),
        ("reference --gif maze.asm", b"", "must end in .gif"),
        ("reference --width 2003 --gif maze.gif", b"", "too large to animate"),
    ] {
        let finished = Scratch::new().mipsmaze(arguments, input).expect_status(2);
        assert_contains(&finished.stderr, message);
        assert_eq!(finished.stdout, "");
    }
}

#[test]
fn a_failure_leaves_the_old_file_intact() {
    let scratch = Scratch::with("old.png", "old");
    scratch.mipsmaze("maze draw - --solution -o old.png", "###\n# #\n###\n# #\n###\n").expect_status(2);
    // This one fails with the new file already open.
    scratch.mipsmaze("maze generate --width 1000001 --height 1 -o old.png", "").expect_status(2);
    assert_eq!(scratch.read("old.png"), "old");
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 1);
}

#[test]
fn reference_saves_an_animation_and_still_prints_the_maze() {
    let scratch = Scratch::new();
    let animated = scratch.mipsmaze("reference --seed 1234567891 --gif carving.gif", "").expect_status(0);
    assert_eq!(animated.stdout, scratch.mipsmaze("reference --seed 1234567891", "").stdout);
    assert!(fs::read(scratch.path("carving.gif")).unwrap().starts_with(b"GIF89a"));
}
