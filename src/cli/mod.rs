//! The command line: one file a subcommand. Only this module prints or picks an exit status.

mod console;
mod destination;
mod readings;

mod claims;
mod formations;
mod perft;
mod rules;
mod validate;

use std::io;
use std::process::{self, ExitCode};

use anyhow::Context;
use clap::{Parser, Subcommand};

use self::console::Console;
use crate::interrupt;

/// Batch chess work: validate PGN, rule on draw claims, count perft, and measure Chess Football.
#[derive(Debug, Parser)]
#[command(version, max_term_width = 100, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    #[command(flatten)]
    console: Console,
}

const EXAMPLES: &str = "\
Examples:
  linesman validate games.pgn
  linesman claims tournament.pgn
  linesman perft 6
  linesman simulate

Exit status: 0 all is well, 1 findings, 2 could not run, 130 interrupted.";

#[derive(Debug, Subcommand)]
enum Command {
    Validate(validate::Args),
    Rules(rules::Args),
    Claims(claims::Args),
    Perft(perft::Args),
    Formations(formations::Args),
}

/// How a run ended. The worse of two is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Success = 0,
    /// The job ran, and found something wrong with what it was given.
    Findings = 1,
    /// The job, or a part of it, could not run.
    Failure = 2,
    Interrupted = 130,
}

impl Status {
    fn findings_if(found: bool) -> Self {
        if found { Self::Findings } else { Self::Success }
    }
}

pub fn run() -> ExitCode {
    let Cli { command, console } = Cli::parse();
    let status = match dispatch(command, &console) {
        Ok(status) => status,
        Err(error) if is_broken_pipe(&error) => Status::Success,
        Err(error) => {
            console.error(format_args!("{error:#}"));
            Status::Failure
        }
    };
    ExitCode::from(status as u8)
}

fn dispatch(command: Command, console: &Console) -> anyhow::Result<Status> {
    console.apply()?;
    ctrlc::set_handler(|| interrupt::clean_up_then(|| process::exit(Status::Interrupted as i32)))
        .context("cannot watch for Ctrl-C")?;
    match command {
        Command::Validate(args) => validate::run(args, console),
        Command::Rules(args) => rules::run(args, console),
        Command::Claims(args) => claims::run(args, console),
        Command::Perft(args) => perft::run(args, console),
        Command::Formations(args) => formations::run(args, console),
    }
}

fn is_broken_pipe(error: &anyhow::Error) -> bool {
    let cause = error.downcast_ref::<io::Error>();
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
