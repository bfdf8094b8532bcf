//! `linesman validate`.

mod outputs;

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::bail;

use self::outputs::Outputs;
use super::console::Unit;
use super::{Console, Status};
use crate::input::Inputs;
use crate::pgn::{PieceLetters, Pipeline, Rule, Severity};
use crate::validate::{Filter, Format, Validation};

/// Check every move, tag and result in PGN files, and say why each fault is one
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Files, folders to search, or `-`; zstd, gzip, bzip2 and zip are unpacked [default: piped input]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// How to show the findings
    #[arg(long, default_value = "full")]
    format: Format,

    /// Also show departures from the standard's import format, and fail on any finding
    #[arg(long)]
    strict: bool,

    /// Leave out a rule; `linesman rules` lists them
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    ignore: Vec<Rule>,

    /// Write a row for each game; `-` puts it alone on standard output
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,

    /// Write the valid games in the standard's export format
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,

    /// Write all other games as they were
    #[arg(long, value_name = "FILE")]
    rejects: Option<PathBuf>,

    /// The letters for king, queen, rook, bishop and knight [default: English or German]
    #[arg(long, value_name = "KQRBN")]
    piece_letters: Option<PieceLetters>,
}

const EXAMPLES: &str = "\
Examples:
  linesman validate games.pgn
  linesman validate archive/ --format concise --csv report.csv
  linesman validate lichess.pgn.zst --export clean.pgn --rejects broken.pgn
  linesman validate --strict --ignore missing-tag --piece-letters RDTFC parties.pgn

Exit status: 0 no errors, 1 errors (with --strict, any finding), 2 could not run.";

pub fn run(args: Args, console: &Console) -> anyhow::Result<Status> {
    let inputs = inputs(&args.paths)?;
    let job = Validation {
        filter: Filter { strict: args.strict, ignored: args.ignore.clone() },
        wants_details: args.csv.is_some(),
        wants_export: args.export.is_some(),
    };
    let letters = args.piece_letters.as_ref().unwrap_or(PieceLetters::english());
    let progress = console.progress(inputs.total_bytes(), Unit::Bytes);
    let mut outputs = Outputs::open(&args, &inputs.files, &job.filter, console, &progress)?;
    inputs.problems.iter().for_each(|problem| outputs.fail(problem));

    let pipeline = Pipeline::new(&job, letters);
    pipeline.run(&inputs.files, &|bytes| progress.inc(bytes), &mut |item| outputs.take(item))?;
    progress.finish_and_clear();
    let (totals, status) = outputs.finish()?;
    let failing =
        if args.strict { totals.findings.total() } else { totals.findings[Severity::Error] };
    Ok(status.max(Status::findings_if(failing > 0)))
}

/// The files that some paths stand for. With no path, that is piped standard input.
pub(super) fn inputs(paths: &[PathBuf]) -> anyhow::Result<Inputs> {
    match paths {
        [] if io::stdin().is_terminal() => bail!("name a PGN file or a folder, or pipe games in"),
        [] => Ok(Inputs::find(&["-".into()])),
        _ => Ok(Inputs::find(paths)),
    }
}
