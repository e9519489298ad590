//! The debugger a line at a time, for scripts and for terminals that cannot do more.

use std::io::{self, BufRead, Read};

use mipsmaze_debugger::{Debugger, Reply, Session};

use super::World;
use crate::outcome::{Failure, Outcome, Status};
use crate::render::{self, harmless};
use crate::{interrupt, output};

const PROMPT: &str = "(mipsmaze) ";
const MAX_COMMAND_BYTES: u64 = 1 << 16;
const MAX_SKIPPED_BYTES: u64 = 16 << 20;

/// What is shown before each command's answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Echo {
    Nothing,
    /// A prompt, for a person. An empty line then repeats a move.
    Prompt,
    /// The prompt and the command.
    Transcript,
}

pub(crate) fn run(mut debugger: Debugger, world: &World, echo: Echo, reload: &dyn Fn() -> Outcome<Session>) -> Outcome {
    interrupt::catch();
    let problems = debugger.session().checker().annotation_problems().iter().cloned().map(Reply::Message);
    let mut replies: Vec<_> = problems.chain([debugger.location()]).collect();
    let mut repeated = String::new();
    loop {
        world.finish_line()?;
        for reply in std::mem::take(&mut replies) {
            match reply {
                Reply::Text(text) | Reply::Location(text) => output::print(|out| writeln!(out, "{}", harmless(&text)))?,
                Reply::Message(message) => output::print(|out| {
                    writeln!(out, "{}", render::styled(&message, &debugger.session().program().sources))
                })?,
                Reply::Error(error) => drop(Failure::new(error).report()),
                Reply::NeedsInput => output::print(|out| {
                    writeln!(out, "The program is waiting for input. Give it a line with `input TEXT`.")
                })?,
                Reply::Reload => match reload() {
                    Ok(session) => replies = debugger.replace(session),
                    Err(failure) => {
                        failure.report();
                        replies.push(Reply::Text("The program is as it was.".into()));
                    }
                },
                Reply::Quit => return Ok(Status::Success),
                _ => {}
            }
        }
        if !replies.is_empty() {
            continue;
        }
        if echo == Echo::Prompt {
            output::print(|out| write!(out, "{PROMPT}"))?;
        }
        let Some(mut line) = read_command()? else {
            if echo == Echo::Prompt {
                output::print(|out| writeln!(out))?;
            }
            return Ok(Status::Success);
        };
        match echo {
            Echo::Transcript => output::print(|out| writeln!(out, "{PROMPT}{}", harmless(&line)))?,
            Echo::Prompt if line.is_empty() => line.clone_from(&repeated),
            _ => {}
        }
        repeated = if Debugger::is_repeatable(&line) { line.clone() } else { String::new() };
        // A Ctrl-C at the prompt must not stop the next command.
        interrupt::take();
        let mut output_error = None;
        replies = debugger.execute(&line, &mut |_| {
            output_error = world.flush().err();
            output_error.is_some() || interrupt::take()
        });
        output_error.map_or(Ok(()), Err)?;
    }
}

/// The next line, or `None` at the end. One that is too long is reported, and read as a comment.
fn read_command() -> Outcome<Option<String>> {
    let (mut line, mut stdin) = (Vec::new(), io::stdin().lock());
    let cannot_read = || Failure::cannot("read", "standard input".as_ref());
    let length = (&mut stdin).take(MAX_COMMAND_BYTES).read_until(b'\n', &mut line).map_err(cannot_read())?;
    if length as u64 == MAX_COMMAND_BYTES && !line.ends_with(b"\n") {
        let too_long = Failure::new(format!("a command exceeds the limit of {MAX_COMMAND_BYTES} bytes"));
        // Input that has no lines at all is no script.
        if stdin.take(MAX_SKIPPED_BYTES).skip_until(b'\n').map_err(cannot_read())? as u64 == MAX_SKIPPED_BYTES {
            return Err(too_long);
        }
        too_long.report();
        return Ok(Some("#".into()));
    }
    Ok((length > 0).then(|| String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim_end().into()))
}
