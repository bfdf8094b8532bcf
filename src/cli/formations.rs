//! `linesman formations`.

use std::io::Write;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::backup::back_up;
use super::destination::{Destination, is_stdout};
use super::encoding::EncodingFlag;
use super::pipe::is_stdout_closed;
use super::playbook::{self, PlaybookFlag};
use super::readings::ReadingFlags;
use super::remedy::explained_row;
use super::{Console, ExitStatus, counter, keyword};
use crate::football::{FormationSpace, NamedFormation, Playbook, Rules, Side};
use crate::input::Loader;
use crate::output::csv::{CsvWriter, Text};
use crate::output::table::Table;
use crate::output::text::{counted, grouped, printable};
use crate::random::Seed;
use crate::report::formations::{over_at_once, show};

/// List, draw, counter, improve, check, count and sample Chess Football formations
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  linesman formations list
  linesman formations show trips blitz
  linesman formations counter trips
  linesman formations check plays.csv")]
pub struct Args {
    #[command(subcommand)]
    action: Action,

    #[command(flatten)]
    readings: ReadingFlags,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// List the named formations: the built-in ones, or those of a file
    #[command(
        after_help = "Examples:\n  linesman formations list\n  linesman formations list --csv plays.csv"
    )]
    List {
        /// Your formations files, as --formations takes them
        #[arg(value_name = "FILE")]
        files: Vec<PathBuf>,
        #[command(flatten)]
        playbook: PlaybookFlag,
        /// Write them as a formations file; `-` is standard output
        #[arg(long, value_name = "FILE")]
        csv: Option<PathBuf>,
    },

    /// Draw a formation, or an offense and a defense, as a board
    #[command(after_help = "\
Examples:
  linesman formations show trips blitz
  linesman formations show \"Kd2 Ra4 Rg4 Bh3 Nc2 Ne2 b4 c4 d4 e4 f4\"")]
    Show {
        /// A name, a piece list, a FEN or a diagram; a board with both sides is a pair
        #[arg(value_name = "F", required = true, num_args = 1..=2)]
        words: Vec<String>,
        #[command(flatten)]
        playbook: PlaybookFlag,
    },

    /// Find the formations that beat one, or a whole playbook, among all the legal ones
    Counter(counter::CounterArgs),

    /// Rank the formations that are one change away from a sketch
    Improve(counter::ImproveArgs),

    /// Say which set-up rules a file's formations break; exit 1 if any does
    #[command(after_help = "Examples:\n  linesman formations check plays.csv")]
    Check {
        /// A CSV file with the columns name, side and pieces
        file: PathBuf,
        #[command(flatten)]
        encoding: EncodingFlag,
    },

    /// Count the legal formations
    #[command(after_help = "Examples:\n  linesman formations count --ends anywhere")]
    Count,

    /// Draw formations uniformly from the legal ones
    #[command(
        after_help = "Examples:\n  linesman formations sample --side defense --count 20 --csv plays.csv"
    )]
    Sample {
        /// For this side only
        #[arg(long, value_parser = keyword::<Side>())]
        side: Option<Side>,
        /// How many for each side
        #[arg(long, short = 'n', value_name = "N", default_value_t = 5)]
        count: u32,
        /// The same seed gives the same formations
        #[arg(long, value_name = "N", default_value = "1")]
        seed: Seed,
        /// Write them as a formations file; `-` is standard output
        #[arg(long, value_name = "FILE")]
        csv: Option<PathBuf>,
    },
}

pub fn run(args: Args, console: &Console) -> anyhow::Result<ExitStatus> {
    let readings = args.readings.readings();
    match args.action {
        Action::List { files, mut playbook, csv } => {
            playbook.paths.extend(files);
            let named = if !playbook.paths.is_empty() {
                playbook.own(readings, console)?
            } else {
                Playbook::built_in().under(readings)
            };
            list(named.all().iter().cloned(), csv.as_deref(), &playbook.paths, console)?;
        }
        Action::Show { words, playbook } => {
            let shown = playbook
                .own(readings, console)?
                .and_built_in()
                .find_one_or_pair(&words, readings)?;
            show(&shown, readings, &mut console.out())?;
            console
                .warnings(shown.get(1).and_then(|other| over_at_once(&shown[0], other, readings)));
        }
        Action::Counter(args) => args.run(readings, console)?,
        Action::Improve(args) => args.run(readings, console)?,
        Action::Check { file, encoding } => return check(&file, encoding, readings, console),
        Action::Count => {
            for side in Side::BOTH {
                writeln!(
                    console.out(),
                    "{side}: {}",
                    grouped(FormationSpace::new(side, readings).count())
                )?;
            }
        }
        Action::Sample { side, count, seed, csv } => {
            let sides = Side::BOTH.into_iter().filter(|&each| side.is_none_or(|side| side == each));
            let drawn = sides.flat_map(|side| {
                let (space, mut rng) = (FormationSpace::new(side, readings), seed.rng(side as u64));
                (1..=count).map(move |n| NamedFormation {
                    name: format!("{side}-{n}"),
                    formation: space.sample(&mut rng),
                })
            });
            list(drawn, csv.as_deref(), &[], console)?;
        }
    }
    Ok(ExitStatus::Success)
}

#[derive(Debug, Default, Serialize)]
struct FormationRow {
    name: Text<String>,
    side: Side,
    pieces: String,
}

fn list(
    formations: impl Iterator<Item = NamedFormation>,
    csv: Option<&Path>,
    inputs: &[PathBuf],
    console: &Console,
) -> anyhow::Result<()> {
    let mut report = match csv {
        Some(path) => {
            let destination = Destination::open(path, inputs)?;
            let replaced = (inputs.is_empty() && path.is_file())
                .then(|| Loader::default().read_to_string(path));
            if replaced
                .is_some_and(|text| text.is_ok_and(|text| Playbook::has_original_work(&text)))
            {
                console.warning(format_args!(
                    "--csv replaces {}, whose formations are kept in {}; --formations reads a file",
                    path.display(),
                    back_up(path)?.display()
                ));
            }
            Some(CsvWriter::new(destination)?)
        }
        None => None,
    };
    let columns = ["name", "side", "pieces"];
    let mut table = (!csv.is_some_and(is_stdout)).then(|| Table::new(&columns, 0..0));
    for NamedFormation { name, formation } in formations.take_while(|_| !is_stdout_closed()) {
        let row = FormationRow {
            name: Text(name),
            side: formation.side(),
            pieces: formation.to_string(),
        };
        if let Some(table) = &mut table {
            table.push([&row.name.0, &row.side.to_string(), &row.pieces]);
        }
        report.as_mut().map(|report| report.push(&row)).transpose()?;
    }
    if let Some(report) = report {
        report.finish()?.finish()?;
    }
    table.map(|table| writeln!(console.out(), "{table}")).transpose()?;
    Ok(())
}

fn check(
    file: &Path,
    encoding: EncodingFlag,
    readings: Rules,
    console: &Console,
) -> anyhow::Result<ExitStatus> {
    let (playbook, faults) = playbook::read(file, encoding, readings, console)?;
    let mut out = console.out();
    for fault in &faults {
        writeln!(out, "{}", printable(&format!("{}:{}", file.display(), explained_row(fault))))?;
    }
    let [offenses, defenses] =
        Side::BOTH.map(|side| counted(playbook.of(side).count() as u64, &format!("legal {side}")));
    writeln!(out, "{offenses}, {defenses}, {}", counted(faults.len() as u64, "faulty row"))?;
    Ok(ExitStatus::findings_if(!faults.is_empty()))
}
