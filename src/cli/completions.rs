//! `linesman completions`.

use std::io::{self, Write};

use clap_complete::Shell;

use super::ExitStatus;

/// Print a shell's completion script
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  linesman completions bash > ~/.local/share/bash-completion/completions/linesman
  linesman completions zsh > ~/.zfunc/_linesman
  linesman completions fish > ~/.config/fish/completions/linesman.fish")]
pub struct Args {
    /// The shell to write it for
    shell: Shell,
}

pub fn run(args: &Args, mut command: clap::Command) -> anyhow::Result<ExitStatus> {
    // The generator panics if a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, env!("CARGO_PKG_NAME"), &mut script);
    io::stdout().write_all(&script)?;
    Ok(ExitStatus::Success)
}
