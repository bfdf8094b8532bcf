//! Showing findings as they arrive, around a progress bar, and ending a run over games.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anstream::{AutoStream, ColorChoice};
use indicatif::ProgressBar;

use super::destination::{Destination, check_distinct, is_game_file, is_stdout};
use super::games::GameFiles;
use super::pipe::{ignore_closed, is_stdout_closed};
use super::{Console, ExitStatus};
use crate::output::text::printable;

/// Findings are written in blocks of this size, unless someone is watching them arrive.
const BLOCK_BYTES: usize = 1 << 16;

#[derive(Debug)]
pub struct Printer<'a> {
    /// Whether an output has taken standard output, so that findings go to standard error.
    is_displaced: bool,
    has_files: bool,
    /// Whether `--where` leaves games out.
    is_filtered: bool,
    has_stopped_early: bool,
    pub coloured: bool,
    /// Of the run so far.
    status: ExitStatus,
    block_bytes: usize,
    pending: Vec<u8>,
    console: &'a Console,
    progress: &'a ProgressBar,
}

impl<'a> Printer<'a> {
    /// For a run with these `outputs`. Starts by reporting the paths that gave no files.
    pub fn open(
        outputs: &[&Path],
        games: &'a GameFiles,
        console: &'a Console,
    ) -> anyhow::Result<Self> {
        check_distinct(outputs)?;
        let is_displaced = outputs.iter().any(|path| is_stdout(path));
        let (choice, watched) = match is_displaced {
            false => (AutoStream::choice(&io::stdout()), io::stdout().is_terminal()),
            true => (AutoStream::choice(&io::stderr()), io::stderr().is_terminal()),
        };
        let mut printer = Self {
            is_displaced,
            has_files: outputs.iter().any(|path| !is_stdout(path)),
            is_filtered: games.is_filtered(),
            has_stopped_early: false,
            coloured: choice != ColorChoice::Never,
            status: ExitStatus::Success,
            block_bytes: if watched { 0 } else { BLOCK_BYTES },
            pending: Vec::new(),
            console,
            progress: &games.progress,
        };
        games.inputs.problems.iter().try_for_each(|problem| printer.fail(problem))?;
        Ok(printer)
    }

    pub fn fail_run_if(&mut self, has_findings: bool) {
        self.status = self.status.max(ExitStatus::findings_if(has_findings));
    }

    /// Gives the error that stops [`GameFiles::run`], if going on would change nothing: the reader
    /// has left, there is no file to finish, and the run has failed already or was only wanted for
    /// its output.
    pub fn stop_if_unread(&mut self) -> io::Result<()> {
        let is_settled = self.is_displaced || self.status != ExitStatus::Success;
        self.has_stopped_early = is_stdout_closed() && !self.has_files && is_settled;
        if self.has_stopped_early { Err(io::ErrorKind::BrokenPipe.into()) } else { Ok(()) }
    }

    /// Shows the whole lines that `write` writes.
    pub fn show(&mut self, write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> io::Result<()> {
        write(&mut self.pending)?;
        if self.pending.len() > self.block_bytes { self.flush() } else { Ok(()) }
    }

    /// Reports a part of the input that could not be read. The run goes on.
    pub fn fail(&mut self, message: impl Display) -> io::Result<()> {
        self.flush()?;
        self.progress.suspend(|| self.console.error(printable(&message.to_string())));
        self.status = ExitStatus::Failure;
        Ok(())
    }

    /// Completes the outputs. One that lacks part of the input does not replace an existing file,
    /// and a run that `is_empty` of games does not replace a file of them.
    pub fn finish_files(
        &mut self,
        outputs: impl IntoIterator<Item = Destination>,
        is_empty: bool,
    ) -> io::Result<()> {
        self.flush()?;
        // All are written out before any is committed, so that a full disk replaces none.
        let files: Vec<_> =
            outputs.into_iter().map(Destination::close).collect::<Result<_, _>>()?;
        let is_partial = self.status == ExitStatus::Failure;
        if is_empty && self.is_filtered && !is_partial {
            self.console.warning(
                "no game passes --where; `=` compares a whole tag and `~` a part, and each test needs its own --where",
            );
        }
        for file in files.into_iter().flatten() {
            match file.replaces() {
                Some(path) if is_partial || is_empty && is_game_file(path) => {
                    let why = if is_partial {
                        "some input could not be read"
                    } else {
                        "there are no games to write"
                    };
                    self.console.warning(format_args!(
                        "{} is left as it was, because {why}",
                        printable(&path.to_string_lossy())
                    ));
                }
                None if is_partial && is_empty => {}
                _ => ignore_closed(file.commit())?,
            }
        }
        Ok(())
    }

    /// Prints the `totals` of a whole run, as a note if they would spoil what is on standard output.
    pub fn finish(self, totals: impl Display, as_note: bool) -> io::Result<ExitStatus> {
        match as_note || self.is_displaced {
            _ if self.has_stopped_early => {}
            true => self.console.note(totals),
            false => writeln!(self.console.out(), "{totals}")?,
        }
        Ok(self.status)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.progress.suspend(|| match self.is_displaced {
            false => self.console.out().write_all(&self.pending),
            true => ignore_closed(anstream::stderr().write_all(&self.pending)),
        })?;
        self.pending.clear();
        Ok(())
    }
}
