//! The debugger a line at a time, for scripts and for terminals that cannot do more.

use std::io::{self, BufRead, Read};

use mipsmaze_debugger::{Debugger, Reply, Session};

use super::World;
use crate::outcome::{Failure, Outcome, Status};
use crate::render::{self, harmless};
use crate::{interrupt, output};

const PROMPT: &str = "(mipsmaze) ";
const MAX_COMMAND_BYTES: u64 = 1 << 16;

/// What is shown before each command's answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Echo {
    Nothing,
    /// A prompt, for a person. An empty line then repeats the last command.
    Prompt,
    /// The prompt and the command.
    Transcript,
}

pub(crate) fn run(mut debugger: Debugger, world: &World, echo: Echo, reload: &dyn Fn() -> Outcome<Session>) -> Outcome {
    interrupt::catch();
    let (mut replies, mut previous) = (vec![debugger.location()], String::new());
    loop {
        world.finish_line()?;
        for reply in std::mem::take(&mut replies) {
            match reply {
                Reply::Text(text) | Reply::Location(text) => output::print(|out| writeln!(out, "{}", harmless(&text)))?,
                Reply::Message(message) => output::print(|out| {
                    writeln!(out, "{}", render::styled(&message, &debugger.session().program().sources))
                })?,
                Reply::Error(error) => drop(Failure::new(error).report()),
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
        let Some(line) = read_command()? else { return Ok(Status::Success) };
        if echo == Echo::Transcript {
            output::print(|out| writeln!(out, "{PROMPT}{}", harmless(&line)))?;
        }
        if echo != Echo::Prompt || !line.is_empty() {
            previous = line;
        }
        // A Ctrl-C at the prompt must not stop the next command.
        interrupt::take();
        let mut output_error = None;
        replies = debugger.execute(&previous, &mut |_| {
            output_error = world.flush().err();
            output_error.is_some() || interrupt::take()
        });
        output_error.map_or(Ok(()), Err)?;
    }
}

fn read_command() -> Outcome<Option<String>> {
    let mut line = Vec::new();
    let length = io::stdin().lock().take(MAX_COMMAND_BYTES + 1).read_until(b'\n', &mut line);
    match length.map_err(Failure::cannot("read", "standard input".as_ref()))? as u64 {
        0 => Ok(None),
        1..=MAX_COMMAND_BYTES => {
            Ok(Some(String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim_end().into()))
        }
        _ => Err(Failure::new(format!("a command exceeds the limit of {MAX_COMMAND_BYTES} bytes"))),
    }
}
