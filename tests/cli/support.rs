//! Runs the binary as a user would, in a scratch folder.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub(crate) const MAZE: &str = include_str!("../../asm/maze.asm");

/// What a command printed, and how it ended.
#[derive(Debug)]
pub(crate) struct Finished {
    pub(crate) status: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Finished {
    /// Fails, showing everything, unless the command ended with `status`.
    #[track_caller]
    pub(crate) fn expect_status(self, status: i32) -> Finished {
        assert_eq!(self.status, status, "\n--- stdout\n{}\n--- stderr\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub(crate) fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

#[track_caller]
pub(crate) fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}

/// A working directory that is removed afterwards.
pub(crate) struct Scratch(tempfile::TempDir);

impl Scratch {
    pub(crate) fn new() -> Scratch {
        Scratch(tempfile::tempdir().unwrap())
    }

    /// A folder that holds one file.
    pub(crate) fn with(name: &str, contents: impl AsRef<[u8]>) -> Scratch {
        let scratch = Scratch::new();
        scratch.write(name, contents);
        scratch
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs `mipsmaze` with arguments that are separated by spaces, and with `input` on standard input.
    pub(crate) fn mipsmaze(&self, arguments: &str, input: impl AsRef<[u8]>) -> Finished {
        finish(command(self.0.path()).args(arguments.split_whitespace()), input)
    }
}

pub(crate) fn command(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_mipsmaze"));
    command.current_dir(folder).env_remove("CLICOLOR_FORCE");
    command
}

pub(crate) fn finish(command: &mut Command, input: impl AsRef<[u8]>) -> Finished {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
    let output = std::thread::scope(|scope| {
        // The command need not read all of its input.
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap()
    });
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    Finished { status: output.status.code().unwrap_or(-1), stdout: text(&output.stdout), stderr: text(&output.stderr) }
}

/// Runs `source`, saved as `test.asm`, with extra flags.
pub(crate) fn run(source: &str, flags: &str, input: &str) -> Finished {
    Scratch::with("test.asm", source).mipsmaze(&format!("run test.asm {flags}"), input)
}

/// `source` with the first `old` after `anchor` replaced. Runs of spaces count as one, and no line moves.
#[track_caller]
pub(crate) fn edited(source: &str, anchor: &str, old: &str, new: &str) -> String {
    let source = squeezed(source);
    let at = position(&source, anchor, old);
    format!("{}{new}{}", &source[..at], &source[at + old.len()..])
}

/// The line, from 1, of the first `text` after `anchor`.
#[track_caller]
pub(crate) fn line_of(source: &str, anchor: &str, text: &str) -> usize {
    let source = squeezed(source);
    source[..position(&source, anchor, text)].matches('\n').count() + 1
}

fn squeezed(source: &str) -> String {
    source
        .lines()
        .map(|line| line.split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ") + "\n")
        .collect()
}

/// An anchor starts a line.
#[track_caller]
fn position(source: &str, anchor: &str, text: &str) -> usize {
    let start = source.find(&format!("\n{anchor}")).unwrap_or_else(|| panic!("no line starts with {anchor:?}"));
    start + source[start..].find(text).unwrap_or_else(|| panic!("no {text:?} after {anchor:?}"))
}

/// maze.asm with its data words set for another size.
pub(crate) fn resized_maze(width: u32, height: u32) -> String {
    let bytes = (width + 1) * height;
    let source = edited(MAZE, "GRID_WIDTH:", "80", &(width + 1).to_string());
    let source = edited(&source, "GRID_HEIGHT:", "23", &height.to_string());
    let source = edited(&source, "GRID_SIZE:", "1840", &bytes.to_string());
    edited(&source, "grid:", "1841", &(bytes + 1).to_string())
}
