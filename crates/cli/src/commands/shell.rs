//! What a shell wants beside the binary: completions and man pages, both made from the commands' own help.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Args, Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::roff::{Roff, roman};

use super::Cli;
use crate::outcome::{Failure, Outcome, Status};
use crate::output;

/// Print a script that lets a shell complete commands and flags
#[derive(Args)]
#[command(after_help = "\
Examples:
  source <(mipsmaze completions bash)
  mipsmaze completions zsh > ~/.zfunc/_mipsmaze
  mipsmaze completions fish > ~/.config/fish/completions/mipsmaze.fish
  mipsmaze completions powershell | Out-String | Invoke-Expression")]
pub(crate) struct Completions {
    /// The shell to write it for
    shell: Shell,
}

impl Completions {
    pub(crate) fn execute(self) -> Outcome {
        // The generator panics if its writer fails.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "mipsmaze", &mut script);
        output::print(|out| out.write_all(&script))?;
        Ok(Status::Success)
    }
}

/// Print the man page, which covers every command
#[derive(Args)]
#[command(after_help = "\
Examples:
  mipsmaze man | man -l -
  mipsmaze man --dir ~/.local/share/man/man1")]
pub(crate) struct Man {
    /// Save it in this folder as mipsmaze.1 instead; the folder is made if need be
    #[arg(long)]
    dir: Option<PathBuf>,
}

impl Man {
    pub(crate) fn execute(self) -> Outcome {
        match self.dir {
            None => output::print(write_page)?,
            Some(dir) => {
                fs::create_dir_all(&dir).map_err(Failure::cannot("make the folder", &dir))?;
                output::write_file(&dir.join("mipsmaze.1"), write_page)?;
            }
        }
        Ok(Status::Success)
    }
}

fn write_page(out: &mut dyn Write) -> io::Result<()> {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    let page = clap_mangen::Man::new(command.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    write_commands(&command, out)
}

/// Writes a section for `command`, and one for each command under it.
fn write_commands(command: &Command, out: &mut dyn Write) -> io::Result<()> {
    let page = clap_mangen::Man::new(command.clone());
    let mut parts = Vec::new();
    page.render_synopsis_section(&mut parts)?;
    page.render_description_section(&mut parts)?;
    page.render_options_section(&mut parts)?;
    let name = command.get_bin_name().unwrap_or(command.get_name());
    Roff::new().control("SH", [&*name.to_uppercase()]).to_writer(out)?;
    // The parts come as sections, which here belong under the command's own.
    out.write_all(String::from_utf8_lossy(&parts).replace("\n.SH ", "\n.SS ").as_bytes())?;
    if let Some(examples) = command.get_after_help() {
        let mut roff = Roff::new();
        roff.control("PP", []).control("nf", []).text([roman(examples.to_string())]).control("fi", []);
        roff.to_writer(out)?;
    }
    command.get_subcommands().filter(|inner| !inner.is_hide_set()).try_for_each(|inner| write_commands(inner, out))
}
