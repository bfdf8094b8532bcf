//! The flags that say which games to read and how, and the run over them.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::bail;
use indicatif::ProgressBar;

use super::console::{Console, Unit};
use crate::input::Inputs;
use crate::pgn::{Item, Job, PieceLetters, Pipeline};

#[derive(Debug, clap::Args)]
pub struct Reading {
    /// Files, folders to search, or `-`; zstd, gzip, bzip2 and zip are unpacked [default: piped input]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// The letters for king, queen, rook, bishop and knight [default: English or German]
    #[arg(long, value_name = "KQRBN")]
    piece_letters: Option<PieceLetters>,
}

impl Reading {
    /// The files that the paths stand for. With no path, that is piped standard input.
    pub fn inputs(&self) -> anyhow::Result<Inputs> {
        match self.paths[..] {
            [] if io::stdin().is_terminal() => {
                bail!("name a PGN file or a folder, or pipe games in")
            }
            [] => Ok(Inputs::find(&["-".into()])),
            _ => Ok(Inputs::find(&self.paths)),
        }
    }

    pub fn letters(&self) -> &PieceLetters {
        self.piece_letters.as_ref().unwrap_or(PieceLetters::english())
    }

    /// Finds the files, and starts a progress bar for their bytes.
    pub fn open(&self, console: &Console) -> anyhow::Result<Archive<'_>> {
        let inputs = self.inputs()?;
        let progress = console.progress(inputs.total_bytes(), Unit::Bytes);
        Ok(Archive { inputs, progress, letters: self.letters() })
    }
}

/// All the games of a run, ready to be read.
#[derive(Debug)]
pub struct Archive<'a> {
    pub inputs: Inputs,
    pub progress: ProgressBar,
    letters: &'a PieceLetters,
}

impl Archive<'_> {
    /// Does a job on every game, and hands over the results in order.
    pub fn run<J: Job>(
        &self,
        job: &J,
        mut take: impl FnMut(Item<'_, J::Outcome>) -> io::Result<()>,
    ) -> io::Result<()> {
        let pipeline = Pipeline::new(job, self.letters);
        pipeline.run(&self.inputs.files, &|bytes| self.progress.inc(bytes), &mut take)?;
        self.progress.finish_and_clear();
        Ok(())
    }
}
