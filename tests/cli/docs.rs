//! Runs the examples in the README and the docs.
//!
//! A block fenced as `LANGUAGE file=NAME` is saved under that name. In a `console` block each `$ mipsmaze ...` line,
//! perhaps after `echo TEXT |`, must print the lines below it, where `...` stands for any lines and `[..]` for any
//! text. Lines that start with the debugger's prompt are its input. `SNAPSHOTS=overwrite` updates the pages.

use std::fs::{self, File};
use std::path::Path;

use snapbox::IntoData;
use snapbox::filter::NormalizeToExpected;

use crate::support::{Scratch, command};

const PROMPT: &str = "(mipsmaze) ";

fn copy_folder(from: &Path, name: &str, scratch: &Scratch) {
    for entry in fs::read_dir(from.join(name)).unwrap().map(Result::unwrap) {
        let name = format!("{name}/{}", entry.file_name().to_string_lossy());
        if entry.path().is_dir() {
            copy_folder(from, &name, scratch)
        } else {
            scratch.write(&name, fs::read(entry.path()).unwrap())
        }
    }
}

/// What the command prints on both streams, with wildcards wherever `expected` has ones that match.
fn transcript(scratch: &Scratch, line: &str, expected: &str) -> String {
    let (input, line) = match line.strip_prefix("echo ").and_then(|line| line.split_once(" | ")) {
        Some((text, line)) => (format!("{text}\n"), line),
        None => (
            expected.lines().filter_map(|line| line.strip_prefix(PROMPT)).map(|line| format!("{line}\n")).collect(),
            line,
        ),
    };
    scratch.write(".input", input);
    let output = File::create(scratch.path(".output")).unwrap();
    command(&scratch.path(""))
        .args(line.strip_prefix("mipsmaze ").expect("an example runs mipsmaze").split_whitespace())
        .stdin(File::open(scratch.path(".input")).unwrap())
        .stdout(output.try_clone().unwrap())
        .stderr(output)
        .status()
        .unwrap();
    let actual: String =
        scratch.read(".output").trim_end().lines().map(|line| format!("{}\n", line.trim_end())).collect();
    NormalizeToExpected::new().redact().normalize(actual.into_data(), &expected.into_data()).to_string()
}

fn rewritten(page: &str, scratch: &Scratch) -> String {
    let rewrite = |(index, part): (usize, &str)| {
        let (fence, body) = part.split_once('\n').filter(|_| index % 2 == 1).unwrap_or(("", part));
        if let Some((_, name)) = fence.split_once(" file=") {
            scratch.write(name, body);
        }
        if fence != "console" {
            return part.to_owned();
        }
        let body = format!("\n{}", body.trim_end());
        let examples = body.split("\n$ ").skip(1).map(|example| {
            let example = format!("{example}\n");
            let (line, expected) = example.split_once('\n').unwrap();
            format!("$ {line}\n{}", transcript(scratch, line, expected))
        });
        format!("{fence}\n{}", examples.collect::<String>())
    };
    page.split("```").enumerate().map(rewrite).collect::<Vec<_>>().join("```")
}

#[test]
fn every_example_prints_what_its_page_shows() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages =
        fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path()).chain([root.join("README.md")]);
    for path in pages.filter(|path| path.extension().is_some_and(|extension| extension == "md")) {
        let scratch = Scratch::new();
        copy_folder(root, "asm", &scratch);
        let page = rewritten(&fs::read_to_string(&path).unwrap(), &scratch);
        snapbox::assert_data_eq!(page, snapbox::Data::read_from(&path, None).raw());
    }
}
